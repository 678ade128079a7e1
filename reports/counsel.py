"""Advice in a running fight, in words: the instruction, what it rests on, and why."""

from itertools import groupby

from ..agents.advisor.live import Basis, Counsel
from ..agents.advisor.live.doubt import Case, Hedge
from ..agents.advisor.live.judges import FightJudge
from ..rules import Result, Side
from ..rules.bhakashal.bidding import resolve
from ..rules.game import WIN
from ..solver.bidding.turn import Turn
from ..solver.outlook import Outlook
from .advice import Line, details, instruction
from .bidding import result_text, said, side_name
from .story import turn_words
from .words import house_rules_text, listed, motives_text, number, percent, sentence

_RUNNERS_UP = 3


def counsel_line(counsel: Counsel, mid_turn: bool = False) -> str:
    """The one line that a GM needs."""
    setup, words = counsel.scenario.setup, turn_words(counsel.moment, counsel.moves, mid_turn)
    if bidding := counsel.moment.state.now.bidding:
        result, reason = resolve(
            Turn.of(bidding, counsel.moves).scores(bidding.scores), bidding.held, setup.house_rules
        )
        won = result is WIN[bidding.turn]
        words += f": {reason}" if won else f": {result_text(setup, result, bidding.held)} ({reason})"
    return said(setup, words)


def basis_line(counsel: Counsel) -> str:
    how = "An estimate" if counsel.note else "Exact"
    rests = {
        Basis.FIGHT: f"{how} for the whole fight",
        Basis.CONTEST: f"{how} for this one contest",
        Basis.THUMB: "A rule of thumb",
        Basis.AGENT: f"What the agent {counsel.note} would do",
    }[counsel.basis]
    if counsel.solving:
        return f"{rests}, while the whole fight is being solved."
    return sentence(f"{rests}, and not the whole fight: {counsel.unsolved}" if counsel.unsolved else rests)


def depends_line(counsel: Counsel) -> str | None:
    """Whether the advice depends on HP that are known only within a range."""
    hedge, setup = counsel.hedge, counsel.scenario.setup
    if hedge is None:
        return None
    whose = listed([f"{setup.fighters[who].name}'s" for who in hedge.fighters])
    tried = "" if hedge.whole else f" (tried at {len(hedge.cases)} values)"
    if not hedge.depends:
        return f"It does not depend on {whose} HP, at {_hp_words(hedge, list(hedge.cases))}{tried}."
    instead = []
    for best, alike in groupby(hedge.cases, key=lambda case: case.best if case.gives_away else None):
        cases = list(alike)
        if best:
            gain = number(max(case.gives_away for case in cases))
            better = f"{'up to ' * (len(cases) > 1)}{gain} HP better"
            instead.append(f"At {_hp_words(hedge, cases)}: {turn_words(counsel.moment, best)} ({better}).")
    return f"It depends on {whose} HP, and is the best on average{tried}. {' '.join(instead)}"


def _hp_words(hedge: Hedge, cases: list[Case]) -> str:
    spans = (sorted({case.hp[who] for case in cases}) for who in hedge.fighters)
    return listed([f"{hp[0]} to {hp[-1]}" if len(hp) > 1 else str(hp[0]) for hp in spans])


def reasons(counsel: Counsel) -> list[Line]:
    """The reason and the runners-up, as labels and sentences."""
    judge, scenario = counsel.judge, counsel.scenario
    if judge is None:
        why = f"It is a rule of thumb: {counsel.note}."
        if counsel.basis is Basis.AGENT:
            why = f"It is what {counsel.note} does. Only the strength exact has reasons."
        return [("Why", why), ("Basis", basis_line(counsel))]
    if advice := judge.advice:
        same = advice.turn == Turn.of(advice.position.bidding, counsel.moves)
        lines = [*[("Knowing everything", instruction(advice))] * (not same), *details(advice)]
        if same and lines[0][0] != "Why":
            lines.insert(0, ("Why", "It is the cheapest way to lead, and nothing dearer does better."))
    else:
        changed = house_rules_text(scenario.setup.house_rules)
        rules = [("House rules", f"{changed}.")] if changed else []
        lines = [*_rivals(counsel), ("Motives", f"{motives_text(scenario.motives)}."), *rules]
    how = f" {sentence(counsel.note)}" if counsel.note else ""
    return [*(line for line in lines if line[0] != "Basis"), ("Basis", basis_line(counsel) + how)]


def _rivals(counsel: Counsel) -> list[Line]:
    assert isinstance(counsel.judge, FightJudge)
    setup, (advised, *others) = counsel.scenario.setup, counsel.rivals()
    lines = [("Why", f"With best play after it, {_prospect(counsel, advised.outlook)}.")]
    for rival in others[:_RUNNERS_UP]:
        gap = number(rival.gives_away) if rival.gives_away >= 0.005 else "under 0.01"
        cost = f"it gives away {gap} HP" if rival.gives_away else "it is worth the same"
        then = f" Then {_prospect(counsel, rival.outlook)}." if rival.outlook != advised.outlook else ""
        lines.append(("Runner-up", said(setup, f"{turn_words(counsel.moment, rival.moves)}: {cost}") + then))
    return lines if others else [*lines, ("Runner-up", "None, without spending below the motive's floor.")]


def _prospect(counsel: Counsel, outlook: Outlook) -> str:
    setup, since = counsel.scenario.setup, Outlook.at(counsel.moment.fight, counsel.moment.state)
    results = [result for result in Result if outlook.p[result] > 1e-12]
    odds = listed([f"{result_text(setup, result, False)} {percent(outlook.p[result])}" for result in results])
    costs = listed([f"{side_name(setup, side)} {number(outlook.hp_lost(side, since))} HP" for side in Side])
    return f"{odds} of the time, which costs {costs} on average"
