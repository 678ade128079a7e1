"""What `vary` trains on, beside a task's own fights."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from random import Random
from typing import TypeVar

from ...rules import BadInput, bhakashal
from ...solver.fight.random_fights import random_fight
from ...solver.motives import MOTIVES, Motive, Motives
from ...solver.play.bout import Bout
from ...solver.play.episode import one_of
from ...solver.play.task_rosters import Rosters

_Item = TypeVar("_Item")
_OWN, _CHANGED, _SMALL, _ANY = range(4)
_CONTESTS = (_OWN, _OWN, _CHANGED, _CHANGED, _CHANGED, _CHANGED, _SMALL, _ANY)
_FIGHTS = (_OWN, _OWN, _OWN, _OWN, _SMALL, _ANY, _ANY, _ANY)
_A_STEP, _MOST = 0.002, 24_000  # scenarios, each of which takes as long to make as 100 steps


def with_others(bouts: Sequence[Bout], steps: int, seed: int) -> Sequence[Bout]:
    """A quarter are of `bouts`, or half in whole fights. The rest have the line-ups and stories that tables play."""
    first = bouts[0]
    if not (first.is_contest or first.general):
        raise BadInput("training can vary a contest, or a fight in the general layout: use `game` general")
    kinds = _CONTESTS if first.is_contest else _FIGHTS

    @cache
    def make(number: int) -> Bout:
        rng, kind = Random(f"{seed} {number}"), kinds[number % len(kinds)]
        if kind in (_OWN, _CHANGED):
            return one_of(bouts, rng) if kind == _OWN else varied_contest(one_of(bouts, rng), rng)
        scenario, held = random_fight(rng, solvable=kind == _SMALL), rng.random() < 0.3
        if first.is_contest:
            return Bout.contest(scenario, held=held, opens=None if held else 0.5)
        return Bout.encounter(scenario, rules="full", general=True)

    return Rosters(make, range(min(_MOST, max(len(kinds), int(steps * _A_STEP)))))


def varied_contest(bout: Bout, rng: Random) -> Bout:
    """The same fighters with other motives, house rules and HP."""

    def any_of(items: Sequence[_Item]) -> _Item:
        return one_of(items, rng)

    def motive() -> Motive:
        preset = any_of(list(MOTIVES.values()))
        return any_of([preset, preset, replace(preset, stake=any_of(range(1, 21)), wound=any_of(range(5)))])

    def fighter(usual: bhakashal.Fighter) -> bhakashal.Fighter:
        hp = min(100, usual.hp * times + any_of(range(times)))
        return replace(
            usual, hp=hp, max_hp=hp + (usual.max_hp - usual.hp) * times, situational=any_of(range(2 * times))
        )

    times, setup, engine = any_of([1, 1, 2, 3, 5]), bout.scenario.setup, bout.engine
    assert isinstance(engine, bhakashal.Contest)
    rules = replace(
        setup.house_rules,
        bidding=any_of(["open"] * 5 + ["single"]),
        tie=any_of(["standoff"] * 8 + ["target", "grapplers"]),
        no_critical_while_held=any_of(["hold"] * 5 + ["release"]),
        one_critical_each=any_of(["higher"] * 5 + ["held_target"]),
    )
    setup = replace(
        setup, target=fighter(setup.target), grapplers=tuple(map(fighter, setup.grapplers)), house_rules=rules
    )
    motives = any_of([Motives(), Motives(motive(), motive()), Motives(motive(), motive())])
    return Bout.contest(
        replace(bout.scenario, setup=setup, motives=motives), held=engine.held, opens=engine.target_opens
    )
