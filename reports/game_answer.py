"""A whole fight in any system, in words."""

from collections.abc import Mapping, Sequence

from ..agents.advisor.game_answer import Decision, GameAnswer
from ..rules import Side
from ..solver.answer import Answer
from .columns import columns
from .words import assumed, basis_text, counted, hp_text, labelled, listed, number, paragraphs, percent

_RARE = 0.05  # a choice that is made less often than this in a round is left to the JSON
_MOST_OPTIONS = 6
_MOST_ROUNDS = 10


def solve_text(answer: GameAnswer, facts: Sequence[str] | None = None, *more: Sequence[str]) -> str:
    """A system may give its own `facts` under the odds, in place of the endings, and `more` paragraphs at the end."""
    how = "with best play" if answer.exact else "as an estimate"
    odds = listed([f"{result} {chance}" for result, chance in _chances(answer, answer.p).items()])
    if facts is None:
        facts = columns([reason, percent(chance, answer.exact)] for reason, chance in answer.endings.items())
    lost = (hp_text(answer.hp_lost[side], answer.exact) for side in Side)
    worth = [f"{number(hp, answer.exact)} HP to the {side}" for side, hp in answer.value.items()]
    return paragraphs(
        [answer.scenario.title] if answer.scenario.title else [],
        [
            f"After {counted(answer.rounds, 'round')}, {how}, {answer.scenario.setup.target.name} is {odds}.",
            *facts,
            "On average the target loses {} and the grapplers lose {}.".format(*lost),
            f"Counting the stakes and those HP, the fight is worth {listed(worth)}.",
        ],
        *(_decision(answer, decision) for decision in answer.opening),
        _by_round(answer),
        _choices(answer),
        *more,
        closing(answer),
    )


def closing(answer: Answer) -> list[str]:
    """The last lines of an answer: what it assumes, and how it was worked out."""
    return labelled([*assumed(answer.scenario), ("Basis", basis_text(answer.basis))])


def _chances(answer: Answer, p: Mapping[str, float]) -> dict[str, str]:
    """The grapplers' win comes first."""
    return {result: percent(p[result], answer.exact) for result in reversed(list(p))}


def _decision(answer: GameAnswer, decision: Decision) -> list[str]:
    lines = [f"Round 1. {decision.options[0].words}."]
    if decision.chance < 1 - 1e-9:
        lines.append(f"  In the likeliest position ({percent(decision.chance, answer.exact)}):")
        lines += [f"    {line}" for line in decision.position.splitlines()]
    rows = [["", *_chances(answer, answer.p), "HP given away"]]
    for option in decision.options[:_MOST_OPTIONS]:
        chances = _chances(answer, answer.chances(option.outlook)).values()
        gap = number(option.gap, answer.exact) if option.gap else "-"
        rows.append([option.words.rpartition(": ")[2], *chances, gap])
    return lines + columns(rows)


def _by_round(answer: GameAnswer) -> list[str]:
    rounds = answer.by_round
    shown = rounds if len(rounds) <= _MOST_ROUNDS else (*rounds[: _MOST_ROUNDS - 1], rounds[-1])
    rows = [[str(each.round), *_chances(answer, each.p).values()] for each in shown]
    return ["At each round's end:", *columns([["round", *_chances(answer, answer.p)], *rows])] if rows else []


def _choices(answer: GameAnswer) -> list[str]:
    rounds = answer.by_round[:_MOST_ROUNDS]
    common = sorted({(each.side, each.move) for round in rounds for each in round.choices if each.times >= _RARE})
    if not common or len(rounds) == 1:
        return []
    times = [{each.move: f"{each.times:.2f}" for each in round.choices} for round in rounds]
    rows = [[move, *(made.get(move, "-") for made in times)] for _, move in common]
    header = ["round", *(str(round.round) for round in rounds)]
    return ["How many times each choice is made in a round, on average:", *columns([header, *rows])]
