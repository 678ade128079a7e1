"""A whole Bhakashal encounter in the players' words."""

from ..agents.advisor.fight_answer import Choice, FightAnswer
from ..rules import Result, Side
from .bidding import result_text, said, side_does, side_name
from .columns import columns
from .words import (
    assumed,
    basis_text,
    counted,
    decimals,
    gap_text,
    gives_up_text,
    labelled,
    number,
    paragraphs,
    percent,
)

_TOTALS_A_LINE = 14


def solve_text(answer: FightAnswer) -> str:
    closing = labelled([*assumed(answer.scenario), ("Basis", basis_text(answer.basis, "the whole fight"))])
    return paragraphs(_heading(answer), _odds(answer), _costs(answer), _choices(answer), _hp_worth(answer), closing)


def _heading(answer: FightAnswer) -> list[str]:
    scenario, encounter = answer.scenario, answer.scenario.setup.encounter
    pursuits = counted(encounter.pursuits, "pursuit") if encounter.pursuits else "no pursuit"
    length = f"The whole fight: up to {counted(encounter.rounds, 'round')}, with {pursuits}."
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
    setup = answer.scenario.setup
    return [
        said(setup, side_does(setup, side, "lose", f"{number(answer.hp_lost[side], answer.exact)} HP on average"))
        + f" The fight is worth {number(answer.value[side], answer.exact)} HP to {side_name(setup, side)}."
        for side in Side
    ]


def _choices(answer: FightAnswer) -> list[str]:
    lines = [line for choice in answer.choices for line in _choice(choice, answer.exact)]
    return ["Best choices, with everyone on starting HP:", *lines] if lines else []


def _choice(choice: Choice, exact: bool) -> list[str]:
    best, second, *_ = choice.options
    return [
        f"  Round {choice.round}, {choice.when}: {best.words}.",
        f"    Next best: {second.words}, which {gap_text(second.gap, exact)}.",
    ]


def _hp_worth(answer: FightAnswer) -> list[str]:
    if not answer.hp_worth:
        return []
    fighters, top = answer.scenario.setup.fighters, max(map(len, answer.hp_worth))
    lines = ["What one HP is worth at each HP total (what losing it before the fight would cost his side):"]
    for highest in range(top, 0, -_TOTALS_A_LINE):
        totals = range(highest, max(0, highest - _TOTALS_A_LINE), -1)
        rows = [
            [fighter.name, *(decimals(worth[hp], 1) if hp in worth else "" for hp in totals)]
            for fighter, worth in zip(fighters, answer.hp_worth, strict=True)
            if totals[-1] in worth
        ]
        lines += columns([["HP", *map(str, totals)], *rows])
    return lines
