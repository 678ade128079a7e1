"""Advice in the players' words: one instruction, and under it the reasons."""

from collections.abc import Callable
from itertools import groupby

from ..agents.advisor.advice import Advice, Guess, Moves, Reasons, WhatIf
from ..rules import Result, Side
from ..rules.bhakashal.bidding import NO_ROLL, Bidding, Stage, resolve
from ..rules.game import WIN
from ..solver.answer import Option
from ..solver.bidding.turn import Turn
from ..solver.motives import Motive
from ..solver.outlook import TOLERANCE, Outlook
from ..solver.reads import TYPICAL
from ..solver.stories import STORIES
from .bidding import is_many, result_text, said, scores_text, side_does, side_name, standing_text, turn_text
from .words import (
    LabelledLine,
    assumed,
    basis_text,
    gap_text,
    house_rules_text,
    hp_text,
    labelled,
    listed,
    paragraphs,
    percent,
    read_text,
)

_NOTICEABLE = 0.5  # HP
_LIKELY = 0.75


def instruction(advice: Advice) -> str:
    """The one line that a GM needs."""
    setup, state = advice.scenario.setup, _root(advice)
    result, reason = resolve(advice.turn.scores(state.scores), state.held, setup.house_rules)
    if result is not WIN[advice.side]:
        reason = f"{result_text(setup, result, state.held)} ({reason})"
    unusual = advice.bidding.contest and not advice.exact  # one contest is expected to be exact
    return _say(advice, f"{_turn(advice, advice.turn)}: {reason}" + " (an estimate)" * unusual)


def advice_text(advice: Advice, what_ifs: bool = False, why: bool = False) -> str:
    """Advice for a terminal: the instruction, why, and what is assumed. `why` or `what_ifs` adds the working."""
    setup, state = advice.scenario.setup, _root(advice)
    short = [f"==> {instruction(advice)}", f"Why: {because_of_bid(advice)}", *filter(None, [depends_line(advice)])]
    if not (why or what_ifs):
        notes = (("Note", note) for note in advice.notes)
        return "\n".join([*short, f"Assumes: {assumptions_line(advice)}", *labelled(notes)])
    turn = side_does(setup, advice.side, "answer" if state.stage is Stage.ANSWERING else "open")
    above = [*scores_text(setup, advice.bidding.position), _say(advice, standing_text(setup, state), turn)]
    rest = [*assumed(advice.scenario, advice.weighs == "fight"), ("Basis", _basis(advice))]
    return paragraphs(above, short, labelled([*details(advice, what_ifs), *rest]))


def because_of_bid(advice: Advice) -> str:
    """Why the bid is made, in one sentence. It says what the other side could do, and never guesses what it will."""
    setup, bid, state, side = advice.scenario.setup, advice.bidding, _root(advice), advice.side
    own, other, turn = side_name(setup, side), side_name(setup, side.other), advice.turn
    before, after = (
        resolve(it, state.held, setup.house_rules).result for it in (state.scores, turn.scores(state.scores))
    )
    answer = None if bid.price is None else bid.price - bid.shown.paid
    worth = f"{'about ' * (not advice.exact)}{hp_text(round(bid.worth) if bid.worth >= 1 else bid.worth, advice.exact)}"
    if turn.points and after is WIN[side]:
        lead = "that keeps the lead" if before is after else "that takes the lead"
        if turn.hp and bid.lead and turn.hp == bid.lead.move.hp and bid.worth >= turn.hp + _NOTICEABLE:
            clause = f"{lead} for {turn.hp} HP, and this contest is worth {worth} to {own}"
        elif answer is None:
            clause = f"{lead}, and {other} can't spare the HP to answer"
        else:
            clause = f"{lead}, and {other} would have to pay {answer} HP to answer" if answer else lead
    elif turn.points:
        clause = (
            "it does better in the end than spending nothing" if before is after else f"that takes the win from {other}"
        )
    elif after is WIN[side]:
        clause = f"{own} {'are' if is_many(setup, side) else 'is'} winning as it stands"
    elif not bid.lead:
        clause = f"{own} can't take the lead {_limits(advice)}"
    else:
        cost = f"the lead would cost {f'{bid.lead.move.hp} HP' if bid.lead.move.hp else 'only excess'}"
        if bid.worth < _NOTICEABLE:
            clause = f"{cost}, and {_little_to_gain(advice, bid.lead.outlook)}"
        elif round(bid.worth) <= bid.lead.move.hp:
            clause = f"{cost}, and this contest is worth only {worth} to {own}"
        elif answer is not None:
            clause = f"{cost}, and {other} could take it back {f'for {answer} HP' if answer else 'with excess alone'}"
        else:
            clause = f"{cost}, which is more than it would win"
    return _say(advice, clause)


def _little_to_gain(advice: Advice, with_the_lead: Outlook) -> str:
    """Why a contest is worth next to nothing."""
    name, result = advice.scenario.setup.target.name, advice.outlook.likeliest
    foregone = min(advice.outlook.p[result], with_the_lead.p[result]) >= _LIKELY
    if advice.bidding.contest or not foregone or result is Result.STANDOFF:
        return f"winning this contest would gain {side_name(advice.scenario.setup, advice.side)} little"
    return f"{name} will probably {'get away' if result is Result.ESCAPED else 'be held'} in the end either way"


def assumptions_line(advice: Advice) -> str:
    """The story, the round, the scores that the dice make, the opponent, the house rules, and whether it is exact."""
    scenario, position = advice.scenario, advice.bidding.position
    setup, story = scenario.setup, STORIES.get(str(scenario.story))
    own = (
        side for side in Side if not story or story.motive(side).sized(scenario.max_hp(side)) != scenario.motives[side]
    )
    first, *rest = (str(score) for score in position.bidding.scores if score != NO_ROLL)
    parts = (
        story and f"the story is {scenario.story}",
        *(f"{side_name(setup, side)} {_motive(scenario.motives[side])}" for side in own),
        f"round {advice.round} of {setup.encounter.rounds}" if advice.round else "this contest decides the fight",
        f"scores of {first} against {listed(rest)}" if position.dice else None,
        _against(advice),
        house_rules_text(setup.house_rules),
    )
    left_out = f" It leaves out {listed(advice.basis.left_out)}." if advice.basis.left_out else ""
    rough = f"A rough estimate: the evaluator was not trained on {listed(advice.basis.untrained, 'or')}"
    basis = "Exact" if advice.exact else rough if advice.basis.untrained else "An estimate"
    return f"{'; '.join(filter(None, parts))}. {basis}.{left_out}"


def _motive(motive: Motive) -> str:
    return motive.preset or f"with a stake of {hp_text(motive.stake)}"


def _against(advice: Advice) -> str:
    against = read_text(advice.read) if advice.read else advice.against
    return f"against {against}" if against else "best play on both sides"


def depends_line(advice: Advice, words: Callable[[Moves], str] | None = None) -> str | None:
    """Whether the advice depends on HP that are known only within a range. `words` words a turn; by default, a bid."""
    if (ranges := advice.ranges) is None or advice.moves != advice.best:
        return None
    words = words or (lambda moves: _turn(advice, Turn.of(_root(advice), moves)))
    whose = listed([f"{advice.scenario.setup.fighters[who].name}'s" for who in ranges.fighters])
    tried = "" if ranges.whole else f" (tried at {len(ranges.guesses)} values)"
    instead = [
        f"At {_hp_words(list(alike))}: {words(better)}."
        for better, alike in groupby(ranges.guesses, key=lambda guess: guess.better)
        if better
    ]
    if not instead:
        return f"It does not depend on {whose} HP, at {_hp_words(list(ranges.guesses))}{tried}."
    return f"It depends on {whose} HP, and is the best on average{tried}. {' '.join(instead)}"


def _hp_words(guesses: list[Guess]) -> str:
    each = zip(*(guess.hp for guess in guesses), strict=True)
    return listed([f"{min(hp)} to {max(hp)}" if min(hp) < max(hp) else str(hp[0]) for hp in each])


def details(advice: Advice, what_ifs: bool = False) -> list[LabelledLine]:
    """The working under a bid, as labels and sentences: the reply, the odds, and the other turns that were weighed."""
    bid, reasons = advice.bidding, advice.reasons or Reasons()
    best, over = bid.option, bid.option.move.after(_root(advice), advice.scenario.setup.house_rules).stage is Stage.OVER
    lines = [("The AI's reply" if bid.by_ai else "Expected reply", _say(advice, _reply(advice, best)))] * bool(
        best.reply
    )
    lines.append(("Outlook", _say(advice, _ending(advice, best.outlook))))
    for each in reasons.runners_up:
        answer = [f"{'the AI would answer' if bid.by_ai else 'the answer would be'}: {_reply(advice, each)}"]
        told = f"{_turn(advice, each.move)}: it {gap_text(each.gap, advice.exact)}"
        lines.append(("Runner-up", _say(advice, told, *answer * bool(each.reply and each.reply.points))))
    if reasons.sure_win and not over and reasons.sure_win.hp <= max(best.move.hp, bid.worth):
        sure = "the advised turn" if reasons.sure_win == best.move else _turn(advice, reasons.sure_win)
        lines.append(("To win whatever the other side spends", _say(advice, sure)))
    if (typical := reasons.typical) and bid.read != TYPICAL:
        lines.append(("Against a typical player", _instead(advice, typical)))
    if what_ifs and reasons.fights_on:
        fights = side_does(advice.scenario.setup, advice.side.other, "fight", "on regardless")
        lines.append((f"If {fights}", _fights_on(advice, reasons.fights_on, over)))
    return lines + (_what_ifs(advice, reasons) if what_ifs else [])


def _basis(advice: Advice) -> str:
    weighs, play = "this one contest", "with " * (not advice.against) + _against(advice)
    if advice.round:
        weighs = f"the whole fight from round {advice.round} of {advice.scenario.setup.encounter.rounds}"
        play += " in this bidding, with best play after it" * bool(advice.against)
    return basis_text(advice.basis, f"{weighs}, {play}")


def _root(advice: Advice) -> Bidding:
    return advice.bidding.position.bidding


def _say(advice: Advice, *clauses: str) -> str:
    return " ".join(said(advice.scenario.setup, clause) for clause in clauses)


def _turn(advice: Advice, turn: Turn) -> str:
    return turn_text(advice.scenario.setup, _root(advice), turn)


def _reply(advice: Advice, option: Option[Turn]) -> str:
    setup = advice.scenario.setup
    after = option.move.after(_root(advice), setup.house_rules)
    return turn_text(setup, after, option.reply or Turn.of(after))


def _limits(advice: Advice) -> str:
    floor, cap = advice.scenario.motives[advice.side].floor, advice.scenario.setup.house_rules.hp_cap
    capped = "" if cap is None else f" or past the cap of {cap} HP"
    return f"without going below {'half' if floor == 'half' else floor} HP{capped}"


def _ending(advice: Advice, outlook: Outlook) -> str:
    setup, whole = advice.scenario.setup, advice.weighs == "fight"
    result = result_text(setup, outlook.likeliest, _root(advice).held and not whole)
    if (chance := outlook.p[outlook.likeliest]) < 1 - TOLERANCE:
        result += f" {percent(chance, advice.exact)} of the time"
    lost = {side: outlook.hp_lost(side, advice.since) for side in Side}
    costs = listed(
        [f"{side_name(setup, side)} {hp_text(hp, advice.exact)}" for side, hp in lost.items() if hp >= 0.005]
    )
    average = "" if all(abs(hp - round(hp)) < TOLERANCE for hp in lost.values()) else " on average"
    paid = f"which costs {costs}{average}" if costs else f"and nobody {'loses' if whole else 'pays'} any HP"
    return f"{'over the whole fight' if whole else 'in the end'} {result}, {paid}"


def _label(advice: Advice, exact: bool) -> str:
    """For an estimate within an answer that is otherwise exact."""
    return " (An estimate.)" if advice.exact and not exact else ""


def _instead(advice: Advice, what_if: WhatIf) -> str:
    better = f"{_turn(advice, what_if.best.move)}, which is {hp_text(what_if.advised.gap, what_if.exact)} better"
    return _say(advice, "the same" if what_if.holds else better) + _label(advice, what_if.exact)


def _fights_on(advice: Advice, what_if: WhatIf, over: bool) -> str:
    advised = what_if.advised
    if advised.reply and advised.reply.points:
        clauses = [_reply(advice, advised), f"answered as well as can be, {_ending(advice, advised.outlook)}"]
    elif over:
        clauses = ["no change, as there is no turn left"]
    else:
        setup, root, other = advice.scenario.setup, _root(advice), advice.side.other
        leads = resolve(advice.turn.scores(root.scores), root.held, setup.house_rules).result is WIN[other]
        reason = (
            side_does(setup, other, "lead", "already") if leads else f"{side_name(setup, other)} can't take the lead"
        )
        clauses = [f"no change, as {reason}"]
    if not what_if.holds:
        better = f"{hp_text(advised.gap, what_if.exact)} better"
        clauses.append(f"against such a player, this is {better}: {_turn(advice, what_if.best.move)}")
    return _say(advice, *clauses) + _label(advice, what_if.exact)


def _what_ifs(advice: Advice, reasons: Reasons) -> list[LabelledLine]:
    """Guesses that lead to the same turn share a line, and those that leave the instruction standing come first."""
    by_turn: dict[Turn | None, list[WhatIf]] = {None: []}
    for what_if in reasons.what_ifs:
        by_turn.setdefault(None if what_if.holds else what_if.best.move, []).append(what_if)
    return [
        (
            f"If {_guesses(advice, alike)}",
            _say(advice, f"instead, {_turn(advice, turn)}" if turn else "the instruction holds")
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
