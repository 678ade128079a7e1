"""What a card tells a side to do."""

import math
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum, auto
from typing import Annotated, Any, Literal

from ...files.card import read_card
from ...files.tables import from_table, keys_of
from ...rules import BadInput, Side
from ...rules.bhakashal.bidding import MOST_GRAPPLERS
from ...rules.bhakashal.extras import MOST_EXTRAS
from ...rules.bhakashal.fight.actions import CHOICES
from ...rules.errors import pick
from ...rules.fields import HitPoints, Limits
from ...solver.kernels.bidding import NO_LEAD
from ...solver.motives import Motive

_MOST_RULES, _MOST_CONDITIONS = 6, 3  # on a card that was stored or edited
LIMITS = (1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 24)  # that a new rule may have

ANY = 10_000  # as a last round or a most HP

Count = Annotated[int, Limits(0, ANY)]
Number = Annotated[int, Limits(-10_000, 10_000)]


class Action(StrEnum):
    """What a rule pays for."""

    TAKE = auto()  # the lead, with HP and excess, so that it costs the rule's number of HP to take back
    KEEP = auto()  # the same, so that it can't be taken back


class Fact(StrEnum):
    """What a condition looks at. The first nine are as they will be once the action is done.

    A side's points are what its scores have above the highest miss.
    """

    OWN_PAID = auto()  # on this roll
    WOUNDS = auto()  # own fighters whom the action takes below half
    OWN_POINTS = auto()
    OWN_CRITICALS = auto()
    OWN_SPARE = auto()  # of those who have a critical
    SPARE_EDGE = auto()  # that, less the same for the other side
    LEAD = auto()
    THEIR_PRICE = auto()  # HP that the other side needs to have more points
    THEY_BLEED = auto()  # 1 if that would leave the target below half, or he can't
    EDGE = auto()  # the lead if both sides paid all their spare HP
    THEIR_CRITICALS = auto()
    THEIR_POINTS = auto()
    THEIR_MOST = auto()  # points, if they paid all their spare HP
    THEIR_PAID = auto()
    WINNING = auto()
    HELD = auto()
    ANSWERING = auto()  # in open bidding, only until the turn's first point
    LAST = auto()  # the fight would end if the target were held after this round. So would a game of one contest
    CHASED = auto()  # the grapplers would catch the target up if he ran. Not in a game of one contest
    TARGET_HP = auto()
    ROUND = auto()  # a game of one contest is later than any
    TIMED = auto()  # the target has begun a timed action


@dataclass(frozen=True)
class Condition:
    """A bound on one fact."""

    fact: Fact
    test: Literal["at_least", "at_most"]
    number: Number

    def met_by(self, seen: Any) -> Any:
        """For a number, or for an array of them."""
        return seen >= self.number if self.test == "at_least" else seen <= self.number


@dataclass(frozen=True)
class Rule:
    """`limit` is the most HP that the action may cost."""

    action: Action
    by: Count = 0
    limit: Count = 0
    when: Annotated[tuple[Condition, ...], Limits(0, _MOST_CONDITIONS)] = ()

    def __post_init__(self) -> None:
        if self.by and self.action is not Action.TAKE:
            raise BadInput("by goes only with the action take")

    @classmethod
    def for_price(cls, price: int, limit: int, when: tuple[Condition, ...] = ()) -> "Rule":
        """The rule that has this `price`."""
        return cls(Action.KEEP, 0, limit, when) if price == NO_LEAD else cls(Action.TAKE, price, limit, when)

    @property
    def price(self) -> int:
        """The least HP that it must cost to take the lead back."""
        return self.by if self.action is Action.TAKE else NO_LEAD


Rules = tuple[Rule, ...]

ONE_CONTEST: Mapping[Fact, int] = {Fact.LAST: True, Fact.CHASED: False, Fact.ROUND: ANY, Fact.TIMED: False}


def most_worth_paying(motive: Motive) -> int:
    """Past what a win is worth, paying only makes sense to make the other side pay too."""
    return max(1, min(LIMITS[-1], math.ceil(motive.stake * (1 + max(0, motive.spite))) - 1))


def fitting(rules: Iterable[Rule], known: Mapping[Fact, int]) -> Rules:
    """Those that can fit where these facts are `known`, with nothing more to ask about them."""
    kept = (rule for rule in rules if all(each.met_by(known[each.fact]) for each in rule.when if each.fact in known))
    return tuple(replace(rule, when=tuple(each for each in rule.when if each.fact not in known)) for rule in kept)


@dataclass(frozen=True)
class Habit:
    """When to do a thing: in these rounds, at these HP. They are the gang's for giving up, and else the target's."""

    first_round: Count
    last_round: Count
    least_hp: Count
    most_hp: Count
    who: Annotated[int, Limits(0, MOST_GRAPPLERS)] = 0  # who steps out, or 0 for the weakest; or which timed action
    one_handed: bool = False  # he strikes with a small weapon and keeps his hold
    least_holders: Count = 0
    least_gang_hp: Count = 0
    most_gang_hp: Count = ANY
    chased: bool | None = None  # whether the grapplers would catch the target up if he ran

    def fits(self, number: Any, hp: Any, gang_hp: Any, chased: Any) -> Any:
        """For numbers, or for arrays of them."""
        return (
            (self.first_round <= number)
            & (number <= self.last_round)
            & (self.least_hp <= hp)
            & (hp <= self.most_hp)
            & (self.least_gang_hp <= gang_hp)
            & (gang_hp <= self.most_gang_hp)
            & ((self.chased is None) | (chased == self.chased))
        )


ALWAYS = Habit(0, ANY, 0, ANY)


@dataclass(frozen=True)
class Habits:
    """A side's choices outside the bidding. What has no habit is never done, and a number is the most HP to pay."""

    target_saves: Count = 0
    grapplers_saves: Count = 0
    boost: Habit | None = None
    step_out: Habit | None = None
    stay_out: bool = False  # one who is out of the hold goes on striking, and does not join it
    give_up: Habit | None = None
    resists: Count | None = None  # on a save against a critical, if that differs from other saves
    initiative: Count = 0
    action_initiative: Count = 0  # once the target has begun a timed action
    hits: Count = 0  # to raise an attack to a half hit or a hit
    criticals: Count = 0
    victim: Count | Literal["weakest", "healthiest", "holder"] = "weakest"  # whom to strike first: by HP, or by number
    effects: tuple[str, ...] = ()  # the first that can apply, or else extra damage
    effects_at_back: tuple[str, ...] = ()  # before those, against one who flees
    stay: Habit | None = None  # having won a contest, he doesn't run
    break_off: Habit | None = None
    action: Habit | None = None
    melee: Habit | None = None
    haul_holders: Count = 0  # allies haul if at most so many hold him
    hauls: Count = 0
    recovers: bool = False
    keeps: Count = 0  # the HP that he won't go below to raise an attack
    effects_in_hold: tuple[str, ...] = ()  # before `effects`, while the target is held
    fresh_effects: bool = False  # an effect that the victim is still under is passed over
    slips_away: bool = False  # he breaks off whenever nobody could strike his back

    def __post_init__(self) -> None:
        for name in ("effects", "effects_at_back", "effects_in_hold"):
            keys = (key if key in CHOICES else pick(key, CHOICES, "effect") for key in getattr(self, name))
            object.__setattr__(self, name, tuple(keys))
        if self.action and self.action.who >= MOST_EXTRAS:
            raise BadInput(f"action: who is the timed action's place, from 0 to {MOST_EXTRAS - 1}")


@dataclass(frozen=True)
class Tactics:
    """All that it takes to play a card. The floors say which HP are spare."""

    side: Side
    target_floor: HitPoints | Literal["half"]
    grapplers_floor: HitPoints | Literal["half"]
    rules: Annotated[tuple[Rule, ...], Limits(0, _MOST_RULES)]
    habits: Habits


def load_tactics(path: str | os.PathLike[str]) -> Tactics:
    """From a stored card. The file's other keys are a record for people, and are not read."""
    try:
        return from_table(Tactics, {key: value for key, value in read_card(path).items() if key in keys_of(Tactics)})
    except BadInput as error:
        raise error.at(os.fspath(path)) from None
