"""A whole Bhakashal encounter in the players' words."""

from ..agents.advisor.fight_answer import Choice, FightAnswer
from ..rules import Result, Side
from .bidding import losing_text, result_text, side_name
from .columns import columns
from .words import (
    assumed,
    basis_text,
    decimals,
    encounter_text,
    gap_text,
    gives_up_text,
    labelled,
    listed,
    number,
    paragraphs,
    percent,
    said,
)


def solve_text(answer: FightAnswer) -> str:
    """What `solve` found for a Bhakashal fight, for a terminal."""
    closing = labelled([*assumed(answer.scenario), ("Basis", basis_text(answer.basis, "the whole fight"))])
    return paragraphs(_heading(answer), _odds(answer), _costs(answer), _choices(answer), _hp_worth(answer), closing)


def _heading(answer: FightAnswer) -> list[str]:
    scenario = answer.scenario
    length = f"The whole fight: {encounter_text(scenario.setup.encounter)}."
    return [*([scenario.title] if scenario.title else []), length, *[gives_up_text()] * answer.gives_up]


def _odds(answer: FightAnswer) -> list[str]:
    setup, interval = answer.scenario.setup, answer.interval
    rows = [["", "Estimate", "95% interval"] if interval else ["", "Best play"]]
    for result in Result:
        within = [" to ".join(percent(end, exact=False) for end in interval[result])] if interval else []
        rows.append(
            [
                said(setup, result_text(setup, result, False)).rstrip("."),
                percent(answer.p[result], answer.exact),
                *within,
            ]
        )
    return columns(rows)


def _costs(answer: FightAnswer) -> list[str]:
    setup, lines = answer.scenario.setup, []
    for side in Side:
        lost, worth = (number(figures[side], answer.exact) for figures in (answer.hp_lost, answer.value))
        loses = said(setup, losing_text(setup, side, f"{lost} HP on average"))
        lines.append(f"{loses} The fight is worth {worth} HP to {side_name(setup, side)}.")
    return lines


def _estimated(answer: FightAnswer) -> str:
    return "" if answer.exact else ", as an estimate,"


def _choices(answer: FightAnswer) -> list[str]:
    lines = [line for choice in answer.choices for line in _choice(choice, answer.exact)]
    return [f"Best choices{_estimated(answer)} with everyone on starting HP:", *lines] if lines else []


def _choice(choice: Choice, exact: bool) -> list[str]:
    best, second, *_ = choice.options
    return [
        f"  Round {choice.round}, {choice.when}: {best.words}.",
        f"    Next best: {second.words}, which {gap_text(second.gap, exact)}.",
    ]


def _hp_worth(answer: FightAnswer) -> list[str]:
    """That of the first HP which each fighter would lose. The JSON and the report have every total."""
    setup, worths = answer.scenario.setup, []
    for side in Side:
        own = sorted(worth[max(worth)] for who in setup.members(side) if (worth := answer.hp_worth[who]))
        span = "–".join(dict.fromkeys(decimals(worth, 1) for worth in (own[0], own[-1])))
        name = side_name(setup, side) + "'s side" * bool(side is Side.TARGET and setup.allies)
        worths.append(f"{span} to {name}")
    return [f"What one HP is worth{_estimated(answer)} at the start of this fight: {listed(worths)}."]
