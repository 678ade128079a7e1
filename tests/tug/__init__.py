"""A toy rule system, with nothing but a setup and a `Game`: a tug of war over a rope with five knots.

Each round the target and then the grapplers pull or heave. A pull gains a knot on 4 or more on a d6, plus strength. A
heave needs 2 less, and costs 1 HP. Whoever has gained two knots has won.
"""

from dataclasses import dataclass, field
from typing import Annotated, ClassVar, NamedTuple

from grapplewise.rules import CHANCE, Ending, Health, Move, Result, Side
from grapplewise.rules.dice import D6
from grapplewise.rules.fields import HitPoints, Limits, Modifier, Name

PULL, HEAVE = Move("pull"), Move("heave")
SIDES = tuple(Side)


@dataclass(frozen=True)
class Puller:
    name: Name
    hp: HitPoints
    strength: Modifier = 0


@dataclass(frozen=True)
class HouseRules:
    knots: Annotated[int, Limits(1, 50)] = 2


@dataclass(frozen=True)
class Encounter:
    rounds: Annotated[int, Limits(1, 100)] = 3


class Rope(NamedTuple):
    turns: int  # taken so far
    lead: int  # the target's, in knots
    hp: tuple[int, int]
    trying: Move | None = None


class Tug:
    actions = (PULL, HEAVE)

    def __init__(self, setup):
        self.pullers = (setup.target, *setup.grapplers)
        self.knots, self.turns = setup.house_rules.knots, 2 * setup.encounter.rounds

    def start(self):
        return Rope(0, 0, tuple(puller.hp for puller in self.pullers))

    def mover(self, rope):
        if rope.turns == self.turns or abs(rope.lead) == self.knots:
            return None
        return CHANCE if rope.trying else SIDES[rope.turns % 2]

    def moves(self, rope):
        return self.actions if rope.hp[rope.turns % 2] > 1 else (PULL,)

    def chances(self, rope):
        return D6

    def after(self, rope, move):
        hp = tuple(left - (move == HEAVE and who == rope.turns % 2) for who, left in enumerate(rope.hp))
        return rope._replace(hp=hp, trying=move)

    def after_roll(self, rope, roll):
        who = rope.turns % 2
        gains = roll + self.pullers[who].strength + 2 * (rope.trying == HEAVE) >= 4
        return Rope(rope.turns + 1, rope.lead + gains * (-1 if who else 1), rope.hp)

    def ending(self, rope):
        if abs(rope.lead) < self.knots:
            return Ending(Result.STANDOFF, "time is up")
        return Ending(Result.ESCAPED if rope.lead > 0 else Result.HELD, "the last knot is over the line")

    def health(self, rope, side):
        who = SIDES.index(side)
        return Health(rope.hp[who], int(2 * rope.hp[who] < self.pullers[who].hp))

    def features(self, rope):
        hp = [left / puller.hp for left, puller in zip(rope.hp, self.pullers, strict=True)]
        return [rope.turns / self.turns, rope.turns % 2, rope.lead / self.knots, *hp, float(rope.trying == HEAVE)]

    def describe(self, rope):
        return f"The target leads by {rope.lead}. HP: {rope.hp[0]} and {rope.hp[1]}."


@dataclass(frozen=True)
class Setup:
    target: Puller
    grapplers: Annotated[tuple[Puller, ...], Limits(1, 1)]
    house_rules: HouseRules = field(default_factory=HouseRules)
    encounter: Encounter = field(default_factory=Encounter)

    SYSTEM: ClassVar = "tug"
    RESULT_NAMES: ClassVar = {Result.ESCAPED: "the winner", Result.STANDOFF: "level", Result.HELD: "in the mud"}
    notes: ClassVar = ()

    def fight(self):
        return Tug(self)
