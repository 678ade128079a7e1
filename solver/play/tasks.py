"""The ladder of tasks. Each is frozen and constant-sum: a change to one needs a new version in its name."""

import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from statistics import fmean
from typing import Any

from ...files.scenario import ScenarioSource, change_scenario, load_scenario
from ...rules import BadInput, Move, Side
from ...rules.errors import pick
from ...rules.systems import system_of
from ..scenario import AnyScenario
from .bout import Bout
from .task_fights import fight_bout
from .task_rosters import HELD_OUT, TRAINING, Rosters, roster_bout

GAMES = ("contest", "encounter", "full", "general")
_TRAINING_FIGHTS = 2000

_log = logging.getLogger(__name__)


class ChoiceBout(Bout):
    """A contest that an environment deals again until the learner has a choice to make."""

    def __reduce__(self) -> tuple[Any, ...]:
        return ChoiceBout, (self.scenario, self.engine)


@dataclass(frozen=True)
class Task:
    """Agents are scored on `bouts` and trained on `training`. With a fixed roster, both are the one `bout`."""

    name: str
    about: str
    _make: Callable[[], Sequence[Bout]]
    _training: Sequence[Bout] = ()
    replaced: str = ""  # by what, and why

    @cached_property
    def bouts(self) -> Sequence[Bout]:
        """The games to score on."""
        return self._make()

    @property
    def training(self) -> Sequence[Bout]:
        """The games to train on."""
        return self._training or self.bouts

    @property
    def choices_only(self) -> bool:
        """Whether its environments deal again until the learner has a choice to make."""
        return isinstance(self.bouts[0], ChoiceBout)

    @property
    def bout(self) -> Bout:
        """The only game. A task that has several refuses."""
        if len(self.bouts) > 1:
            raise BadInput(f"{self.name} has {len(self.bouts)} rosters: take one of its bouts")
        return self.bouts[0]

    def split(self, name: str) -> Sequence[Bout]:
        """The bouts for `training`, or those `held-out`."""
        return self.training if pick(str(name), ("training", "held-out"), "split") == "training" else self.bouts

    def value(self, side: Side | str) -> float:
        """The exact value to `side` under best play, in HP, averaged over `bouts`."""
        return fmean(bout.value(Side(pick(side, map(str, Side), "side"))) for bout in self.bouts)

    def action_values(self, state: Any) -> dict[Move, float]:
        """Each legal move's exact value to the side that moves, from `state` on."""
        return self.bout.action_values(state)


def _ruthless(scenario: ScenarioSource, rules: Mapping[str, Any] | None = None, **changes: float) -> AnyScenario:
    motives = {f"motives.{side}": {"preset": "ruthless", **changes} for side in Side}
    return change_scenario(scenario, motives | {f"house_rules.{key}": value for key, value in (rules or {}).items()})


def _contest(name: str, about: str, scenario: ScenarioSource, kind: type[Bout] = Bout) -> Task:
    return Task(name, about, lambda: [kind.contest(_ruthless(scenario), opens=0.5)])


@cache
def _choice_roster(number: int) -> Bout:
    return ChoiceBout(roster_bout(number).scenario, roster_bout(number).engine)


def _encounter(name: str, about: str, scenario: ScenarioSource, stake: float = 6, **rules: Any) -> Task:
    """`rules` are the house rules that the task was frozen with, where they are not the defaults."""
    game = "full" if rules.get("effects") == "full" else "solved"
    return Task(name, about, lambda: [Bout.encounter(_ruthless(scenario, rules, stake=stake), rules=game)])


def _alley() -> list[Bout]:
    scenario = _ruthless("alley", {"effects": "full"}, stake=6)
    return [Bout.for_npcs(change_scenario(scenario, {"motives.grapplers.retreats": False}))]


def _varied(name: str, about: str, make: Callable[[int], Bout], training: int) -> Task:
    return Task(
        name, about, lambda: Rosters(make, range(HELD_OUT)), Rosters(make, range(HELD_OUT, HELD_OUT + training))
    )


_ANSA = {"name": "Ansa", "class": "Mercenary", "level": 4, "str": 2, "dex": 2, "hp": 8}
_BREL = {"name": "Brel", "class": "Mercenary", "level": 4, "str": 3, "dex": 1, "hp": 8}
_CORM = {"name": "Corm", "class": "Spider", "level": 4, "str": 1, "dex": 2, "hp": 7}
_DULO = {"name": "Dulo", "class": "Spider", "level": 3, "str": 2, "dex": 1, "hp": 6}
_DUEL = {"title": "Duel", "target": _ANSA, "grapplers": [_BREL], "encounter": {"rounds": 2}}
_PAIR = {"title": "Two on one", "target": _ANSA, "grapplers": [_CORM, _DULO]}
_ELKA = {"name": "Elka", "level": 2, "str": 1, "dex": 1, "hp": 3}
_TINY = {"title": "Tiny duel", "target": _ELKA, "grapplers": [_ELKA | {"name": "Fenn"}]}
_ALLEY = _contest("alley-bid-v0", "One contest of the alley, three on one", "alley")
_ROSTERS = _varied("rosters-bid-v0", "One contest, with random rosters", roster_bout, TRAINING)
_OLD_ALLEY = _encounter(
    "alley-full-v0",
    "The whole alley fight by the full rules, replaced by alley-full-v1",
    "alley",
    effects="full",
    numbing_blow="actions",
    knock_back_clears="everyone",
    free_action="blow",
)

TASKS = {
    task.name: task
    for task in (
        _contest("tiny-bid-v0", "One contest, small enough for CFR", _TINY),
        _contest("duel-bid-v0", "One contest, one on one", _DUEL),
        _contest("pair-bid-v0", "One contest, two on one", _PAIR),
        _ALLEY,
        _ROSTERS,
        _contest("alley-choice-v1", f"{_ALLEY.about}, always with a choice", "alley", ChoiceBout),
        _varied("rosters-choice-v1", f"{_ROSTERS.about}, always with a choice", _choice_roster, TRAINING),
        _encounter("duel-encounter-v0", "A fight of two rounds, one on one", _DUEL, stake=12),
        _encounter("alley-encounter-v0", "The whole alley fight", "alley"),
        replace(_OLD_ALLEY, replaced="by alley-full-v1. Here the grapplers may give up at once, which tests nothing"),
        Task("alley-full-v1", "The whole alley fight by the full rules, in which the grapplers must fight", _alley),
        _encounter("swarm-encounter-v0", "Four attackers try to pin a knight", "swarm", stake=80),
        _encounter("mecha-encounter-v0", "One machine tries to catch another", "mecha", stake=12, kicks=False),
        _varied(
            "rosters-full-v1",
            "Whole fights at levels 3 to 10 by the full rules, with one to four grapplers",
            partial(fight_bout, crowded=False),
            _TRAINING_FIGHTS,
        ),
        _varied(
            "crowds-full-v1",
            "Whole fights at levels 3 to 10 by the full rules, with mobs, allies, beasts, melee and spells",
            partial(fight_bout, crowded=True),
            _TRAINING_FIGHTS,
        ),
    )
}


def get_task(name: str) -> Task:
    """A task by its name. One that has been replaced still plays, and says so."""
    task = TASKS[pick(name, TASKS, "task")]
    if task.replaced:
        _say_once(f"{task.name} is replaced {task.replaced}.")
    return task


@cache
def _say_once(warning: str) -> None:
    _log.warning(warning)


def scenario_task(scenario: ScenarioSource, game: str | None = None) -> Task:
    """One of `GAMES` of any scenario. By default it is one contest, or the encounter in a system that has none."""
    found = load_scenario(scenario)
    game = pick(game or ("contest" if system_of(found.setup).bidding else "encounter"), GAMES, "game")
    if game == "contest":
        bout = Bout.contest(found)
    else:
        bout = Bout.encounter(found, rules="solved" if game == "encounter" else "full", general=game == "general")
    about = "One contest" if bout.is_contest else "The whole fight" + " by the full rules" * bout.full
    return Task(found.title or "The scenario", about, lambda: [bout])
