"""A card's lines on the fight outside the bidding: for each, the plain choice that gives away least to the advisor."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from enum import StrEnum
from itertools import combinations, product
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from ...rules import Side
from ...rules.bhakashal.fight import Position, Step
from ...rules.bhakashal.fight.actions import EXTRA_DAMAGE
from ...rules.bhakashal.fight.state import Why
from ...solver.kernels.arrays import Ints
from ..advisor.advisor import Advisor
from ..advisor.fight_answer import gives_up
from .decisions import Decisions
from .following import Follower, watched
from .tactics import ALWAYS, ANY, Habit, Habits

_PRICE = 0.003  # of the stake: what a change from the plainest choice must gain in a fight
_A_CONDITION = 2  # times that, since a condition is more to read
_LIMITS = (0, 1, 2, 3, 4, 6, 8, 10, 12, 15, 20)
_MOST_CUTS = 8
_BLOWS = (Step.FREE_ATTACK, Step.ESCAPE, Step.ALLY, Step.MELEE, Step.OUTSIDER, Step.EXTRA_ATTACK, Step.PARTING)


class Topic(StrEnum):
    """A line of a card, by its label."""

    INITIATIVE = "Initiative"
    BOOSTS = "Boosts"
    STEPPING_OUT = "Stepping out"
    OUTSIDERS = "Outsiders"
    VICTIM = "Whom to strike"
    EFFECTS = "Critical blows"
    BLOWS = "HP on blows"
    SAVES = "Saves"
    RUNNING = "Running"
    BREAKING_OFF = "Breaking off"
    GIVING_UP = "Giving up"
    ACTION = "Timed action"
    MELEE = "Weapons"
    HAULING = "Allies"
    RECOVERING = "Recovering"


# The steps at which each of a card's choices can change a move.
STEPS: Mapping[str, tuple[Step, ...]] = {
    "initiative": (Step.RACE,),
    "action_initiative": (Step.RACE,),
    "boost": (Step.BOOST,),
    "step_out": (Step.HOLDER,),
    "stay_out": (Step.OUTSIDER,),
    "victim": _BLOWS,
    "effects": (Step.EFFECT,),
    "effects_at_back": (Step.EFFECT,),
    "hits": (Step.ATTACK_TOP_UP,),
    "criticals": (Step.ATTACK_TOP_UP,),
    "target_saves": (Step.SAVE_TOP_UP,),
    "grapplers_saves": (Step.SAVE_TOP_UP,),
    "resists": (Step.SAVE_TOP_UP,),
    "stay": (Step.ESCAPE,),
    "break_off": (Step.BREAK_OFF,),
    "give_up": (Step.GIVE_UP,),
    "action": (Step.FREE_ATTACK, Step.ESCAPE),
    "melee": (Step.APPROACH,),
    "haul_holders": (Step.ALLY,),
    "hauls": (Step.HAUL_TOP_UP,),
    "keeps": (Step.ATTACK_TOP_UP,),
    "effects_in_hold": (Step.EFFECT,),
    "fresh_effects": (Step.EFFECT,),
    "slips_away": (Step.BREAK_OFF,),
    "recovers": (Step.RECOVER,),
}
# What a line's worth is measured from: not doing it.
_WITHOUT: Mapping[Topic, Mapping[str, Any]] = {
    Topic.INITIATIVE: {"initiative": 0, "action_initiative": 0},
    Topic.BOOSTS: {"boost": None, "target_saves": 0},
    Topic.STEPPING_OUT: {"step_out": None, "grapplers_saves": 0},
    Topic.OUTSIDERS: {"stay_out": False},
    Topic.BLOWS: {"hits": 0, "criticals": 0},
    Topic.SAVES: {"resists": 0},
    Topic.RUNNING: {"stay": ALWAYS},
    Topic.BREAKING_OFF: {"break_off": None, "slips_away": False},
    Topic.GIVING_UP: {"give_up": None},
    Topic.ACTION: {"action": None},
    Topic.MELEE: {"melee": None},
    Topic.HAULING: {"haul_holders": 0, "hauls": 0},
    Topic.RECOVERING: {"recovers": False},
}


class Lines(NamedTuple):
    """`worths` are in HP a fight, for each topic that came up in the fights played. All are estimates."""

    habits: Habits
    worths: Mapping[Topic, float]
    exact: bool  # whether the advice behind them is
    gives_up: bool  # whether the grapplers leave before any die


class Fitter:
    """Changes one of a side's habits at a time, to whatever gains most over its `decisions`."""

    def __init__(self, decisions: Decisions) -> None:
        self.decisions, self.setup, self._price = decisions, decisions.game.setup, _PRICE * max(1, decisions.stake)
        target = decisions.side is Side.TARGET
        self.habits = Habits(boost=ALWAYS if target else None, resists=0, victim="weakest" if target else 0)

    def lines(self, advisor: Advisor) -> Lines:
        """Fit the habits, and find what each topic is worth."""
        self._fit()
        at, worths = self.decisions.at, {}
        for topic, changes in _WITHOUT.items():
            if any(self._comes_up(topic, state) for name in changes for state, _ in at(STEPS[name])):
                worths[topic] = 0 - self.gain(**changes)
        # These two are choices that have to be made, so they are set against choosing blindly.
        if any(len({move.at for move in self.decisions.game.moves(state)} - {None}) > 1 for state, _ in at(_BLOWS)):
            worths[Topic.VICTIM] = -fmean(self.gain(victim=each) for each in self._victims())
        if keys := self._effects():
            worths[Topic.EFFECTS] = -fmean(
                self.gain(effects=(key,), effects_at_back=(), effects_in_hold=()) for key in keys
            )
        return Lines(self.habits, worths, advisor.method().exact, gives_up(advisor))

    def _comes_up(self, topic: Topic, state: Position) -> bool:
        if state.step is Step.SAVE_TOP_UP:
            return topic is Topic.SAVES and state.state.now.why == Why.RESIST
        verbs = {move.verb for move in self.decisions.game.moves(state)}
        return {Topic.ACTION: "use" in verbs, Topic.RUNNING: "flee" in verbs, Topic.HAULING: bool(state.holders)}.get(
            topic, True
        )

    def _gains(self, changes: Mapping[str, Any]) -> Iterator[float]:
        """What the changes would gain at each decision that they can reach, in a fight."""
        found, steps = self.decisions, dict.fromkeys(step for name in changes for step in STEPS[name])
        old, new = (Follower(found.game, each) for each in (self.habits, replace(self.habits, **changes)))
        for state, weight in found.at(steps):
            turn, other = old.turn(state), new.turn(state)
            yield 0 if turn == other else weight * (found.value(state, other) - found.value(state, turn))

    def gain(self, **changes: Any) -> float:
        """What these changes to the habits would gain, in HP a fight."""
        return sum(self._gains(changes))

    def _fit(self) -> None:
        setup, target = self.setup, self.decisions.side is Side.TARGET
        self._choose("victim", self._victims())
        for name in ("initiative", "action_initiative", "criticals", "hits", "resists", "hauls"):
            self._choose(name, _LIMITS)
        self._choose("target_saves" if target else "grapplers_saves", _LIMITS)
        if self.habits.criticals or self.habits.hits:
            most = max(setup.fighters[who].hp for who in setup.members(self.decisions.side))
            self._choose("keeps", sorted({most * fifth // 5 for fifth in range(1, 5)}))
            self._choose("criticals", _LIMITS)
        self._choose("recovers", [True])
        self._choose("slips_away", [True])
        self._choose("haul_holders", range(1, 5))
        self._set("fresh_effects", True)
        for name in ("effects", "effects", "effects_at_back", "effects_in_hold"):
            chosen = getattr(self.habits, name)
            self._choose(name, [(*chosen, key) for key in self._effects() if key not in chosen])
        self._set("fresh_effects", self.gain(fresh_effects=False) < -self._price)
        self._choose_when("action", [replace(ALWAYS, who=n) for n in range(len(setup.encounter.timed_actions))])
        for name in ("boost", "stay", "break_off", "melee", "give_up"):
            self._choose_when(name, [ALWAYS])
        ways = product((0, *setup.first_to_roll(setup.gang)), (False, True), (0, 3, 4))
        self._choose_when("step_out", [Habit(0, ANY, 0, ANY, *way) for way in ways])
        self._choose("stay_out", [True])

    def _victims(self) -> list[Any]:
        if self.decisions.side is Side.GRAPPLERS:
            return ["weakest", *self.setup.members(Side.TARGET)]
        unlike = {replace(self.setup.fighters[who], name=""): who for who in reversed(self.setup.gang)}
        return ["weakest", "healthiest", "holder", *(sorted(unlike.values()) if len(unlike) > 1 else ())]

    def _effects(self) -> list[str]:
        moves = (move for state, _ in self.decisions.at([Step.EFFECT]) for move in self.decisions.game.moves(state))
        keys = dict.fromkeys(move.detail for move in moves if move.verb == EXTRA_DAMAGE.verb)
        return sorted(keys, key=lambda key: key != EXTRA_DAMAGE.detail)

    def _set(self, name: str, choice: Any) -> None:
        self.habits = replace(self.habits, **{name: choice})

    def _choose(self, name: str, options: Sequence[Any]) -> None:
        """The first option that gains nearly as much as the best, if that is worth a change."""
        gains = [self.gain(**{name: option}) for option in options]
        if gains and max(gains) > self._price:
            near = next(place for place, gain in enumerate(gains) if gain >= max(gains) - self._price / 2)
            self._set(name, options[near])

    def _choose_when(self, name: str, ways: Sequence[Habit]) -> None:
        """One of `ways`, under up to two conditions, where it gains; or none of them."""
        if not (states := [state for state, _ in self.decisions.at(STEPS[name])]):
            return
        before = getattr(self.habits, name)
        self._set(name, None)
        seen = np.array([watched(self.decisions.solver.fight, state) for state in states]).T
        families = [_bounds(seen[0], "first_round", "last_round"), _bounds(seen[1], "least_hp", "most_hp")]
        if name in ("stay", "break_off", "melee", "action"):
            families += [_bounds(seen[2], "least_gang_hp", "most_gang_hp"), [{"chased": True}, {"chased": False}]]
        pairs = (one | other for two in combinations(families, 2) for one, other in product(*two))
        whens = [{}, *(each for family in families for each in family), *pairs]
        fits = np.array([replace(ALWAYS, **when).fits(*seen) for when in whens])
        best: tuple[float, Habit | None] = (self._price * (-1 if before else 1), None)
        for way in ways:
            length = np.array([*map(len, whens)]) + bool(way.least_holders) + (way.who > 0 and name == "step_out")
            merits = fits @ np.array([*self._gains({name: way})], float) - self._price * _A_CONDITION * length
            if merits.max() > best[0]:
                best = merits.max(), replace(way, **whens[int(merits.argmax())])
        self._set(name, best[1] or before)  # a boost that is never tried is wasted


def _bounds(seen: Ints, least: str, most: str) -> list[dict[str, Any]]:
    """A lower or an upper bound, by its name in a `Habit`, at a few of the numbers seen."""
    levels = sorted(set(seen.tolist()))[1:]
    cuts = sorted({levels[len(levels) * step // _MOST_CUTS] for step in range(_MOST_CUTS)}) if levels else []
    return [*({least: cut} for cut in cuts), *({most: cut - 1} for cut in cuts)]
