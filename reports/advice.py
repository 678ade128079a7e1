"""Advice in the players' words: one instruction, and under it the reasons."""

from ..agents.advisor.advice import Advice, Reasons, WhatIf
from ..agents.advisor.typed_position import Position
from ..rules import Side
from ..rules.bhakashal.bidding import Stage, resolve
from ..rules.game import WIN
from ..solver.answer import Option
from ..solver.bidding.turn import Turn
from ..solver.outlook import TOLERANCE, Outlook
from .bidding import is_many, result_text, said, scores_text, side_does, side_name, standing_text, turn_text
from .words import Line, assumed, basis_text, gap_text, hp_text, labelled, listed, percent, read_text


def instruction(advice: Advice) -> str:
    """The one line that a GM needs."""
    setup, state = advice.scenario.setup, advice.bid.root
    result, reason = resolve(advice.turn.scores(state.scores), state.held, setup.house_rules)
    if result is not WIN[advice.side]:
        reason = f"{result_text(setup, result, state.held)} ({reason})"
    return _say(advice, f"{_turn(advice, advice.turn)}: {reason}" + ("" if advice.exact else " (an estimate)"))


def why(advice: Advice) -> str | None:
    """The reason, where best play is not simply the cheapest lead."""
    if advice.reasons is None:
        return None
    setup, state, best, lead = advice.scenario.setup, advice.bid.root, advice.bid.best, advice.reasons.cheapest_lead
    if lead is None:
        return _say(advice, f"{side_name(setup, advice.side)} can't take the lead {_limits(advice)}")
    if lead.move == best.move:
        return None
    cheapest = (
        f"the cheapest lead: {_turn(advice, lead.move)}" if lead.move.points else "the lead costs nothing to keep"
    )
    answer = f"the answer would be: {_reply(advice, lead)}" if lead.reply and lead.reply.points else None
    if resolve(best.move.scores(state.scores), state.held, setup.house_rules).result is not WIN[advice.side]:
        return _say(advice, cheapest, answer or "that is not worth its price", _ending(advice, lead.outlook))
    if not answer:
        return _say(advice, cheapest, f"it {gap_text(lead.gap, advice.exact)}")
    shuts = best.reply != lead.reply
    return _say(
        advice, cheapest, f"but {answer}", f"the advised turn {'shuts that out' if shuts else 'meets it better'}"
    )


def details(advice: Advice, what_ifs: bool = False) -> list[Line]:
    """What goes under the instruction, as labels and sentences. Advice that is not explained has no reasons."""
    setup, best, reasons = advice.scenario.setup, advice.bid.best, advice.reasons or Reasons()
    lines = [("Why", reason)] if (reason := why(advice)) else []
    over = best.move.after(advice.bid.root, setup.house_rules).stage is Stage.OVER
    reply = "none, as the bidding ends" if over else _reply(advice, best) if best.reply else "it can't be foreseen"
    lines.append(("Expected reply", _say(advice, reply, _ending(advice, best.outlook))))
    for each in reasons.runners_up:
        lines.append(("Runner-up", _say(advice, f"{_turn(advice, each.move)}: it {gap_text(each.gap, advice.exact)}")))
    if reasons.sure_win and not over:
        sure = "the advised turn" if reasons.sure_win == best.move else _turn(advice, reasons.sure_win)
        lines.append(("To win whatever the other side spends", _say(advice, sure)))
    if typical := reasons.typical:
        lines.append(("Against a typical player", _instead(advice, typical)))
    if what_ifs and reasons.fights_on:
        fights = side_does(setup, advice.side.other, "fight", "on regardless")
        lines.append((f"If {fights}", _fights_on(advice, reasons.fights_on, over)))
    lines += _what_ifs(advice, reasons) if what_ifs else []
    return [*lines, *assumed(advice.scenario, advice.weighs == "fight"), ("Basis", _basis(advice))]


def _basis(advice: Advice) -> str:
    weighs = "this one contest" if advice.weighs == "contest" else "the whole fight"
    against = read_text(advice.read) if advice.read else advice.against
    play = f"against {against}" if against else "with best play on both sides"
    if advice.round:
        weighs += f" from round {advice.round} of {advice.scenario.setup.encounter.rounds}"
    if advice.against and advice.weighs == "fight":
        play += " in this bidding, with best play after it"
    return basis_text(advice.basis, f"{weighs}, {play}")


def advice_text(advice: Advice, what_ifs: bool = False) -> str:
    """All of it, for a terminal."""
    setup, state = advice.scenario.setup, advice.bid.root
    turn = side_does(setup, advice.side, "answer" if state.stage is Stage.ANSWERING else "open")
    above = [*scores_text(setup, advice.position or Position(state)), _say(advice, standing_text(setup, state), turn)]
    return "\n".join([*above, "", f"==> {instruction(advice)}", "", *labelled(details(advice, what_ifs))])


def _say(advice: Advice, *clauses: str) -> str:
    return " ".join(said(advice.scenario.setup, clause) for clause in clauses)


def _turn(advice: Advice, turn: Turn) -> str:
    return turn_text(advice.scenario.setup, advice.bid.root, turn)


def _reply(advice: Advice, option: Option[Turn]) -> str:
    setup = advice.scenario.setup
    after = option.move.after(advice.bid.root, setup.house_rules)
    return turn_text(setup, after, option.reply or Turn.of(after))


def _limits(advice: Advice) -> str:
    floor, cap = advice.scenario.motives[advice.side].floor, advice.scenario.setup.house_rules.hp_cap
    capped = "" if cap is None else f" or past the cap of {cap} HP"
    return f"without going below {'half' if floor == 'half' else floor} HP{capped}"


def _ending(advice: Advice, outlook: Outlook) -> str:
    setup, whole = advice.scenario.setup, advice.weighs == "fight"
    result = result_text(setup, outlook.likeliest, advice.bid.root.held and not whole)
    if (chance := outlook.p[outlook.likeliest]) < 1 - TOLERANCE:
        result += f" {percent(chance, advice.exact)} of the time"
    lost = {side: outlook.hp_lost(side, advice.since) for side in Side}
    costs = listed(
        [f"{side_name(setup, side)} {hp_text(hp, advice.exact)}" for side, hp in lost.items() if hp >= 0.005]
    )
    average = "" if all(abs(hp - round(hp)) < TOLERANCE for hp in lost.values()) else " on average"
    paid = f"which costs {costs}{average}" if costs else f"and nobody {'loses' if whole else 'pays'} any HP"
    return f"{'over the whole fight' if whole else 'in the end'} {result}, {paid}"


def _instead(advice: Advice, what_if: WhatIf) -> str:
    better = f"{_turn(advice, what_if.best.move)}, which is {hp_text(what_if.advised.gap, what_if.exact)} better"
    return _say(advice, "the same" if what_if.holds else better) + ("" if what_if.exact else " (An estimate.)")


def _fights_on(advice: Advice, what_if: WhatIf, over: bool) -> str:
    advised = what_if.advised
    if advised.reply and advised.reply.points:
        clauses = [_reply(advice, advised), f"answered as well as can be, {_ending(advice, advised.outlook)}"]
    elif over:
        clauses = ["no change, as there is no turn left"]
    else:
        setup, root, other = advice.scenario.setup, advice.bid.root, advice.side.other
        leads = resolve(advice.turn.scores(root.scores), root.held, setup.house_rules).result is WIN[other]
        reason = (
            side_does(setup, other, "lead", "already") if leads else f"{side_name(setup, other)} can't take the lead"
        )
        clauses = [f"no change, as {reason}"]
    if not what_if.holds:
        better = f"{hp_text(advised.gap, what_if.exact)} better"
        clauses.append(f"against such a player, this is {better}: {_turn(advice, what_if.best.move)}")
    return _say(advice, *clauses) + ("" if what_if.exact else " (An estimate.)")


def _what_ifs(advice: Advice, reasons: Reasons) -> list[Line]:
    """Guesses that lead to the same turn share a line, and those that leave the instruction standing come first."""
    by_turn: dict[Turn | None, list[WhatIf]] = {None: []}
    for what_if in reasons.what_ifs:
        by_turn.setdefault(None if what_if.holds else what_if.best.move, []).append(what_if)
    return [
        (
            f"If {_guesses(advice, alike)}",
            _say(advice, f"instead, {_turn(advice, turn)}" if turn else "the instruction holds")
            + ("" if all(what_if.exact for what_if in alike) else " (An estimate.)"),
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
