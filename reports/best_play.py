"""The parts of an answer that swarms and mecha word alike."""

from collections.abc import Iterable, Sequence

from ..agents.advisor.rounds_answer import Answer, BestPlay, Decision
from .words import house_rules_text, listed, motives_text, number, percent

_RARE = 0.05  # a choice that is made less often than this in a round is left to the JSON
_MOST_OPTIONS = 6
_MOST_ROUNDS = 10


def paragraphs(*parts: Sequence[str]) -> str:
    return "\n\n".join("\n".join(lines) for lines in parts if lines)


def columns(rows: Iterable[Sequence[str]]) -> list[str]:
    """A table, with the first column to the left and the rest to the right."""
    rows = list(rows)
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  " + "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in rows]


def chances(answer: Answer) -> str:
    return listed([f"{result} {percent(chance)}" for result, chance in answer.p.items()])


def worth(answer: BestPlay) -> str:
    sides = [
        f"the {side} {number(answer.value[side])} ({number(lost)} HP lost)" for side, lost in answer.hp_lost.items()
    ]
    return f"Value in HP: {', '.join(sides)}."


def opening(answer: BestPlay) -> list[list[str]]:
    return [_decision(decision) for decision in answer.opening]


def by_round(answer: BestPlay) -> list[str]:
    rounds = answer.by_round
    shown = rounds if len(rounds) <= _MOST_ROUNDS else (*rounds[: _MOST_ROUNDS - 1], rounds[-1])
    rows = [[str(each.round), *map(percent, each.p.values())] for each in shown]
    return ["At each round's end:", *columns([["round", *answer.p], *rows])]


def choices(answer: BestPlay) -> list[str]:
    """How often each choice is made in each round, as a table."""
    rounds = answer.by_round[:_MOST_ROUNDS]
    common = sorted({(each.side, each.move) for round in rounds for each in round.choices if each.times >= _RARE})
    if not common or len(rounds) == 1:
        return []
    times = [{each.move: f"{each.times:.2f}" for each in round.choices} for round in rounds]
    rows = [[move, *(made.get(move, "-") for made in times)] for _, move in common]
    header = ["round", *(str(round.round) for round in rounds)]
    return ["Best choices, and how many times each is made in a round, on average:", *columns([header, *rows])]


def assumptions(answer: Answer) -> list[str]:
    changed = house_rules_text(answer.scenario.setup.house_rules)
    return [f"Motives: {motives_text(answer.scenario.motives)}.", f"House rules: {changed or 'the defaults'}."]


def _decision(decision: Decision) -> list[str]:
    best, lines = decision.options[0], []
    if decision.chance < 1 - 1e-9:
        lines = [f"  In the likeliest position ({percent(decision.chance)}):"]
        lines += [f"    {line}" for line in decision.position.splitlines()[1:-1]]
    rows = [
        [option.move.rpartition(": ")[2], *map(percent, option.p.values()), number(option.gap) if option.gap else "-"]
        for option in decision.options[:_MOST_OPTIONS]
    ]
    return [f"Round 1. {best.move}.", *lines, *columns([["", *best.p, "HP given away"], *rows])]
