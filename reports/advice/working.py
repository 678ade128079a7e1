"""The working under advice, for whoever asks: the reply, the odds, the runners-up and the what-ifs."""

from collections.abc import Iterator

from ...agents.advisor.advice import Advice, Moves, Reasons, WhatIf
from ...rules import Side
from ...rules.bhakashal.bidding import Stage, resolve
from ...rules.game import WIN
from ...solver.answer import Option
from ...solver.bidding.turn import Turn
from ...solver.outlook import TOLERANCE, Outlook
from ...solver.reads import TYPICAL
from ..bidding import is_many, losing_text, result_text, side_does, side_name, turn_text
from ..moves import what_it_does
from ..players import chances_text
from ..words import LabelledLine, assumed, basis_text, gap_text, hp_text, listed, number, percent
from .assumptions import weighed_text
from .clauses import bid_text, bidding_of, moves_text, sentences, situation_of
from .opponent import read_line
from .why import because_of_bid

_RUNNERS_UP = 3


def details(advice: Advice, what_ifs: bool = False) -> list[LabelledLine]:
    """The working under a bid, as labels and sentences: the reply, the odds, and the other turns that were weighed."""
    bid, reasons = advice.bidding, advice.reasons or Reasons()
    setup, best = advice.scenario.setup, bid.option
    over = best.move.after(bidding_of(advice), setup.house_rules).stage is Stage.OVER
    # On a typed bidding, nothing says who runs the other side.
    by_ai = "The AI's reply" if advice.live else f"The reply, if the AI runs {side_name(setup, advice.side.other)}"
    lines = [(by_ai if bid.by_ai else "Expected reply", sentences(advice, _reply(advice, best)))] if best.reply else []
    lines.append(("Outlook", sentences(advice, *_ending(advice, best.outlook))))
    for each in reasons.runners_up:
        answer = [f"{'the AI would answer' if bid.by_ai else 'the answer would be'}: {_reply(advice, each)}"]
        told = f"{bid_text(advice, each.move)}: it {gap_text(each.gap, advice.exact)}"
        lines.append(("Runner-up", sentences(advice, told, *answer * bool(each.reply and each.reply.points))))
    if reasons.sure_win and not over and reasons.sure_win.hp <= max(best.move.hp, bid.worth):
        sure = "the advised turn" if reasons.sure_win == best.move else bid_text(advice, reasons.sure_win)
        lines.append(("To win whatever the other side spends", sentences(advice, sure)))
    if (typical := reasons.typical) and bid.read != TYPICAL:
        lines.append(("Against a typical player", _instead(advice, typical)))
    if what_ifs and reasons.fights_on:
        fights = side_does(setup, advice.side.other, "fight", "on regardless")
        lines.append((f"If {fights}", _fights_on(advice, reasons.fights_on, over)))
    return lines + (_what_ifs(advice, reasons) if what_ifs else [])


def _reply(advice: Advice, option: Option[Turn]) -> str:
    setup = advice.scenario.setup
    after = option.move.after(bidding_of(advice), setup.house_rules)
    return turn_text(setup, after, option.reply or Turn.of(after))


def _ending(advice: Advice, outlook: Outlook) -> tuple[str, str]:
    """Two clauses: the likeliest result, and the HP that it costs."""
    setup, whole = advice.scenario.setup, advice.weighs == "fight"
    result = result_text(setup, outlook.likeliest, bidding_of(advice).held and not whole)
    if (chance := outlook.p[outlook.likeliest]) < 1 - TOLERANCE:
        result += f" {percent(chance, advice.exact)} of the time"
    lost = {side: hp for side in Side if (hp := outlook.hp_lost(side, advice.since)) >= 0.005}
    costs = listed([losing_text(setup, side, hp_text(hp, advice.exact)) for side, hp in lost.items()])
    average = "" if all(abs(hp - round(hp)) < TOLERANCE for hp in lost.values()) else "on average "
    return f"{'over the whole fight' if whole else 'in the end'} {result}", average + (costs or "nobody loses any HP")


def _label(advice: Advice, exact: bool) -> str:
    """For an estimate within an answer that is otherwise exact."""
    return " (An estimate.)" if advice.exact and not exact else ""


def _instead(advice: Advice, what_if: WhatIf) -> str:
    better = f"{bid_text(advice, what_if.best.move)}, which is {hp_text(what_if.advised.gap, what_if.exact)} better"
    return sentences(advice, "the same" if what_if.holds else better) + _label(advice, what_if.exact)


def _fights_on(advice: Advice, what_if: WhatIf, over: bool) -> str:
    advised = what_if.advised
    if advised.reply and advised.reply.points:
        clauses = [_reply(advice, advised), *_ending(advice, advised.outlook)]
    elif over:
        clauses = ["no change, as there is no turn left"]
    else:
        setup, root, other = advice.scenario.setup, bidding_of(advice), advice.side.other
        leads = resolve(advice.turn.scores(root.scores), root.held, setup.house_rules).result is WIN[other]
        reason = (
            side_does(setup, other, "lead", "already") if leads else f"{side_name(setup, other)} can't take the lead"
        )
        clauses = [f"no change, as {reason}"]
    if not what_if.holds:
        better = f"another turn is {hp_text(advised.gap, what_if.exact)} better"
        clauses.append(f"against such a player {better}: {bid_text(advice, what_if.best.move)}")
    return sentences(advice, *clauses) + _label(advice, what_if.exact)


def _what_ifs(advice: Advice, reasons: Reasons) -> list[LabelledLine]:
    """Guesses that lead to the same turn share a line, and those that leave the instruction standing come first."""
    by_turn: dict[Turn | None, list[WhatIf]] = {None: []}
    for what_if in reasons.what_ifs:
        by_turn.setdefault(None if what_if.holds else what_if.best.move, []).append(what_if)
    return [
        (
            f"If {_guesses(advice, alike)}",
            sentences(advice, f"instead, {bid_text(advice, turn)}" if turn else "the instruction holds")
            + _label(advice, all(what_if.exact for what_if in alike)),
        )
        for turn, alike in by_turn.items()
        if alike
    ]


def _guesses(advice: Advice, what_ifs: list[WhatIf]) -> str:
    setup, other = advice.scenario.setup, advice.side.other
    guesses = []
    if motives := [what_if.change for what_if in what_ifs if what_if.fighter is None]:
        guesses.append(f"{side_name(setup, other)} {'are' if is_many(setup, other) else 'is'} {listed(motives, 'or')}")
    if changes := [(what_if.fighter, what_if.hp) for what_if in what_ifs if what_if.fighter is not None]:
        which = listed(["more" if hp > 0 else "less" for _, hp in changes], "or")
        guesses.append(f"{setup.fighters[changes[0][0]].name} has 1 HP {which}")
    return ", or ".join(guesses)


def live_details(advice: Advice) -> list[LabelledLine]:
    """The reason and the runners-up, as labels and sentences. Each turn's cost is given once."""
    if advice.reasons and not situation_of(advice).agent:
        # Against a typical player the same turns have other costs, and two figures for one turn would only confuse.
        working = [each for each in details(advice) if each[0] != "Against a typical player"]
        first, *others = [("Why", because_of_bid(advice)), *working]
    else:
        first, *others = _options(advice)
    units = [("Figures", _units(advice))] if any(option.gap for option in advice.options) else []
    basis = ("Basis", basis_text(advice.basis, weighed_text(advice)))
    return [first, *_read(advice), *others, *units, *assumed(advice.scenario), basis]


def _read(advice: Advice) -> Iterator[LabelledLine]:
    if (bid := advice.bid) and bid.read_now and not bid.by_ai:
        guess = chances_text(situation_of(advice).moment.words.side(advice.side.other), bid.read_now, bid.shown.paid)
        yield "Read", " ".join(filter(None, [read_line(advice), guess]))


def _units(advice: Advice) -> str:
    stake, whom = advice.scenario.motives[advice.side].stake, situation_of(advice).moment.words.side(advice.side)
    return f"Better and worse count the stake as well as wounds. A win is worth {number(stake)} HP to {whom}."


def _options(advice: Advice) -> Iterator[LabelledLine]:
    """Nothing is said of a runner-up that has been said of the first option."""
    situation = situation_of(advice)
    first, *others = advice.options
    does_first, prospect = what_it_does(situation.moment, first.move), _prospect(advice, first)
    agent = [f"It is what {situation.agent} does. {situation.caution}".rstrip()] * bool(situation.agent)
    why = [*agent, *does_first, *[f"It {gap_text(first.gap, advice.exact)}."] * (first.move != advice.best)]
    yield from [("Why", " ".join(why)), ("Outlook", prospect)] if why else [("Why", prospect)]
    # Turns that differ only in who pays are one runner-up.
    unlike = {
        (option.gap, len(option.move)) if situation.moment.by_points else option.move: option for option in others[::-1]
    }
    for option in [each for each in others if each in unlike.values() or each.move == advice.best][:_RUNNERS_UP]:
        better = option.move == advice.best
        words = moves_text(advice, option.move) + ("." if better else f": it {gap_text(option.gap, advice.exact)}.")
        told = [*what_it_does(situation.moment, option.move), _prospect(advice, option)]
        yield (
            "Advised" if better else "Runner-up",
            " ".join([words, *(new for new in told if new not in (*does_first, prospect))]),
        )
    if not others:
        yield "Runner-up", "None: the motive allows no other move."


def _prospect(advice: Advice, option: Option[Moves]) -> str:
    words, outlook = situation_of(advice).moment.words, option.outlook
    odds = [f"{result} {percent(p, advice.exact)}" for result, p in advice.chances(outlook).items() if p]
    lost = {side: max(0, outlook.hp_lost(side, advice.since)) for side in Side}
    costs = [f"{words.side(side)} {hp_text(hp, advice.exact)}" for side, hp in lost.items() if hp > 1e-9]
    return f"The fight then ends: {', '.join(odds)}." + f" Lost on average: {listed(costs)}." * bool(costs)
