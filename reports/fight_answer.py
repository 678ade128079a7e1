"""A whole Bhakashal encounter in the players' words."""

from ..agents.advisor.fight_answer import Choice, FightAnswer
from ..rules import Result, Side
from .bidding import losing_text, result_text, side_name, worth_text
from .columns import columns
from .words import (
    assumed,
    basis_text,
    decimals,
    encounter_text,
    gap_text,
    gives_up_text,
    hp_text,
    labelled,
    listed,
    paragraphs,
    percent,
    said,
)


def solve_text(answer: FightAnswer) -> str:
    """What `solve` found for a Bhakashal fight, for a terminal."""
    closing = labelled([*assumed(answer.scenario), ("Basis", basis_text(answer.basis, "the whole fight"))])
    return paragraphs(_heading(answer), _odds(answer), _costs(answer), _choices(answer), closing)


def _heading(answer: FightAnswer) -> list[str]:
    scenario = answer.scenario
    length = f"The whole fight: {encounter_text(scenario.setup.encounter)}."
    return [*([scenario.title] if scenario.title else []), length, *[gives_up_text()] * answer.gives_up]


def _odds(answer: FightAnswer) -> list[str]:
    setup, interval = answer.scenario.setup, answer.interval
    rows = [["", "Estimate", "95% interval"] if interval else ["", "Best play"]]
    for result in Result:
        name = said(setup, result_text(setup, result, False)).rstrip(".")
        rows.append([name, percent(answer.p[result], answer.exact), *([_span(*interval[result])] if interval else [])])
    return columns(rows)


def _span(low: float, high: float) -> str:
    ends = [percent(end, exact=False) for end in (low, high)]
    return ends[1] if ends[1] == "<1%" else ends[0] if ends[0] == ">99%" else " to ".join(ends)


def _costs(answer: FightAnswer) -> list[str]:
    setup = answer.scenario.setup
    lost = listed([losing_text(setup, side, hp_text(answer.hp_lost[side], answer.exact)) for side in Side])
    return [f"On average {lost}.", worth_text(setup, "fight", answer.value, answer.exact), _hp_worth(answer)]


def _choices(answer: FightAnswer) -> list[str]:
    lines = [line for choice in answer.choices for line in _choice(choice, answer.exact)]
    heading = f"The best choices with everyone on starting HP{', as estimated' * (not answer.exact)}:"
    return [heading, *lines] if lines else []


def _choice(choice: Choice, exact: bool) -> list[str]:
    best, second, *_ = choice.options
    return [
        f"  Round {choice.round}, {choice.when}: {best.words}.",
        f"    Next best: {second.words}, which {gap_text(second.gap, exact)}.",
    ]


def _hp_worth(answer: FightAnswer) -> str:
    """That of the first HP which each fighter would lose. The JSON and the report have every total."""
    setup, worths = answer.scenario.setup, []
    for side in Side:
        own = sorted(worth[max(worth)] for who in setup.members(side) if (worth := answer.hp_worth[who]))
        span = "–".join(dict.fromkeys(decimals(worth, 1) for worth in (own[0], own[-1])))
        name = side_name(setup, side) + "'s side" * bool(side is Side.TARGET and setup.allies)
        worths.append(f"{span} HP to {name}")
    return f"One HP at the start is worth {'an estimated ' * (not answer.exact)}{listed(worths)}."
