"""Everything on a card, as plain text that each format lays out."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from ...agents.cards.maker import Card
from ...agents.cards.rivals import BEST_PLAY, Cost
from ...rules import Side, bhakashal
from ...rules.bhakashal.bonus import grapple_bonus, group_bonus
from ...rules.bhakashal.fight import sheet
from ...rules.bhakashal.fighter import Fighter
from ...rules.dice import D20
from ...solver.solved import floors
from ..bidding import side_name
from ..words import counted, house_rules_text, listed, motives_text
from .habits import HabitWords
from .wording import RuleWords

HOW = "Before each HP or excess that you spend, take the first rule that fits. When none fits, stop."
NO_RULES = "Spend nothing: no rule was found that is worth following."
_OPPONENTS = {BEST_PLAY: "best play", "all-in": "all-in (never backs down)", "never": "never (spends nothing)"}
_SIZES = ("Alone", "Two", "Three", "Four")
Lines = Sequence[tuple[str, str]]


class Grid(NamedTuple):
    """A table. `jack` marks the rows for a fighter below half."""

    header: list[str]
    rows: list[list[str]]
    jack: list[bool]


@dataclass(frozen=True)
class Face:
    title: str
    subtitle: str
    grids: list[Grid]  # the card's own side first
    key: str
    how: str
    rules: list[str]
    terms: Lines
    fight: str
    habits: Lines
    costs_are: str
    costs: Lines
    assumes: str


def face(card: Card) -> Face:
    setup, plan = card.scenario.setup, card.plan
    words, house = RuleWords(setup, plan.side), house_rules_text(setup.house_rules)
    tuned = f"tuned against {opponent_text(card.against)}" if card.against else ""
    whose = side_name(setup, plan.side)
    solved = ", solved with simple effects" if card.habits_exact else ": an estimate, as it is too large to solve"
    return Face(
        title=card.scenario.title or f"{setup.target.name} against {listed([each.name for each in setup.grapplers])}",
        subtitle=", ".join(filter(None, [f"Card for {whose}", tuned])),
        grids=[_grid(card, side) for side in (plan.side, plan.side.other)],
        key=_key(setup),
        how=HOW if plan.rules else NO_RULES,
        rules=[words.rule(rule) for rule in plan.rules],
        terms=list(words.terms(plan.rules)),
        fight=f"Rules of thumb from the whole fight of {counted(setup.encounter.rounds, 'round')}{solved}.",
        habits=HabitWords(setup, plan.side).lines(plan.habits),
        costs_are=_costs_are(card),
        costs=[(f"Gives away against {opponent_text(name)}", _cost_text(cost)) for name, cost in card.costs.items()],
        assumes=f"Motives: {motives_text(card.scenario.motives)}." + (f" House rules: {house}." if house else ""),
    )


def opponent_text(name: str) -> str:
    return _OPPONENTS.get(name, name)


def _key(setup: bhakashal.Setup) -> str:
    rules = setup.house_rules
    cap = "" if rules.hp_cap is None else f", up to {rules.hp_cap} a roll"
    by = ", by how many roll" * (len(setup.grapplers) > 1)
    return f"Bonus/lowest die for a critical ({rules.critical}){by}. Spare HP are those above the floor{cap}."


def _costs_are(card: Card) -> str:
    target = card.scenario.setup.target.name
    contest = f"{target} held" if card.held else f"{target} free and either side opening"
    if card.exact:
        return f"In one contest, with {contest}. Exact, over every roll."
    return f"In one contest, with {contest}. Too large to solve: estimates are from sampled rolls."


def _cost_text(cost: Cost) -> str:
    own = f"{cost.given_away:.3f} HP" if cost.exact else f"an estimated {cost.given_away:.2f} ± {cost.margin:.2f} HP"
    return f"{own} (never spending: {cost.gap:.{3 if cost.exact else 2}f})"


def _grid(card: Card, side: Side) -> Grid:
    setup = card.scenario.setup
    if side is Side.TARGET:
        columns = {"Plain": (0, False)} | ({"Boosted": (0, True)} if sheet.boost_tries(setup) > 0 else {})
    else:
        sizes = range(len(setup.grapplers), 0, -1)
        columns = {_SIZES[size - 1]: (group_bonus(size), False) for size in sizes}
    alike: dict[tuple[Fighter, int], list[str]] = {}
    for who, (fighter, floor) in enumerate(zip(setup.fighters, floors(setup, card.scenario.motives), strict=True)):
        if bool(who) == (side is Side.GRAPPLERS):
            alike.setdefault((replace(fighter, name="alike"), floor), []).append(fighter.name)
    grid = Grid([side.value.capitalize(), "HP", "Half", "Floor", *columns], [], [])
    for (fighter, floor), names in alike.items():
        own, wounded = ([_cell(setup, fighter, hp, *way) for way in columns.values()] for hp in (fighter.half, 0))
        grid.rows.append([_names(names), str(fighter.hp), str(fighter.half), str(floor), *own])
        grid.jack.append(False)
        if fighter.half > 1:
            grid.rows.append(["Jack", f"≤{fighter.half - 1}", "", "", *wounded])
            grid.jack.append(True)
    return grid


def _names(names: list[str]) -> str:
    stem = names[0].removesuffix(" 1")
    numbered = len(names) > 1 and names == [f"{stem} {number}" for number in range(1, len(names) + 1)]
    return f"{stem} 1–{len(names)}" if numbered else ", ".join(names)


def _cell(setup: bhakashal.Setup, fighter: Fighter, hp: int, group: int, boosted: bool) -> str:
    bonus = grapple_bonus(fighter, setup.house_rules, hp, group, boosted)
    die = setup.house_rules.critical - bonus
    return f"{bonus:+}/{'any' if die <= D20[0][0] else '–' if die > D20[-1][0] else die}"
