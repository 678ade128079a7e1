"""A contest before the dice: its exact outlook over every roll, from many HP totals at once."""

import math
import threading
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..rules import Side, bhakashal
from ..rules.dice import D20
from .budget import Work, cores
from .endings import Endings, Floats, verdicts
from .lanes import Gang, sweep_blocks
from .outlook import Outlook

_SIDES = tuple(Side)
_MOST_THREADS = 4  # each has a ring of its own, and memory is soon what they wait for
_STATES_A_TILE = 1_000_000


class Entrant(NamedTuple):
    """A fighter in a sweep: for each HP that he may start with, his bonus, or None if he doesn't roll."""

    bonuses: Mapping[int, int | None]
    floor: int
    dice: Sequence[tuple[int, float]] = D20  # one sure face, if he has already rolled


class _Ladder:
    """A fighter's HP totals as rungs, so that paying is always one rung down."""

    def __init__(self, entrant: Entrant, rules: bhakashal.HouseRules) -> None:
        self.rules, self.dice = rules, entrant.dice
        self.starts: dict[int, int] = {}
        rungs: dict[tuple[int, int], int] = {}
        for hp, bonus in sorted(entrant.bonuses.items()):
            budget = 0 if bonus is None else rules.may_pay(hp, 0, entrant.floor)
            for left in range(budget + 1):
                rungs.setdefault((hp - budget + left, left), len(rungs))
            self.starts[hp] = rungs[hp, budget]
        self.hp, self.budgets = np.array(list(rungs), np.int64).T

    def _reach(self, hp: int, bonus: int | None, die: int) -> int:
        return (
            0 if bonus is None else max(0, die + bonus + int(self.budgets[self.starts[hp]]) - self.rules.critical + 1)
        )

    def top(self, bonuses: Mapping[int, int | None]) -> int:
        return max(self._reach(hp, bonus, self.dice[-1][0]) for hp, bonus in bonuses.items())

    def chances(self, bonuses: Mapping[int, int | None], rungs: int, top: int) -> Floats:
        chances = np.zeros((rungs, top + 1))
        for hp, bonus in bonuses.items():
            for die, chance in self.dice:
                chances[self.starts[hp], self._reach(hp, bonus, die)] += chance
        return chances


class Sweep:
    """`entrants` run target first. `also` gives other bonuses that he might roll with, such as a boosted one."""

    def __init__(
        self, entrants: Sequence[Entrant], rules: bhakashal.HouseRules, also: Sequence[Mapping[int, int]] = ()
    ) -> None:
        self.entrants, self.rules = entrants, rules
        self._ways = [entrants[0].bonuses, *also]
        self._target, *self._ladders = (_Ladder(entrant, rules) for entrant in entrants)
        self._rows = max(map(self._target.top, self._ways)) + 1
        self._spans = [ladder.top(each.bonuses) + 1 for ladder, each in zip(self._ladders, entrants[1:], strict=True)]
        self._rungs = [len(ladder.hp) for ladder in self._ladders]
        self._lanes, self._blocks = math.prod(self._spans), math.prod(self._rungs)
        steps = zip(_steps(self._rungs), self._ladders, strict=True)
        self._ring = 1 + max((step for step, ladder in steps if ladder.budgets.any()), default=0)
        self.states = len(self._target.hp) * self._blocks * self._rows * self._lanes

    def work(self, openers: int = 1, key_bytes: int = 4) -> Work:
        """What `solve` would take on two cores."""
        runs = openers if self.rules.bidding == "single" else 1
        seconds = runs * self.states * (4e-10 * key_bytes + 8e-8 / self._lanes)
        tables = (self._blocks + _MOST_THREADS * self._ring) * self._rows * self._lanes * key_bytes
        return Work(seconds, tables + self._blocks * 150 + self._lanes * 150)

    def solve(self, endings: Endings, held: bool, openers: Sequence[Side]) -> dict[Side, Floats]:
        """For each opener, outlooks by [the target's own bonus, then `also`][each fighter's starting HP, rising]."""
        places = np.zeros((), np.int64)
        for ladder, offsets in zip(self._ladders, endings.offsets[1:], strict=True):
            places = np.add.outer(places, offsets[ladder.hp])
        gang = self._gang._replace(places=places.ravel())
        starts = [len(ladder.starts) for ladder in (self._target, *self._ladders)]
        answer = np.zeros((starts[0], math.prod(starts[1:]), len(self._ways), len(Side), len(Outlook._fields)))
        if self.rules.bidding == "open":
            self._run(gang, endings, held, openers, _SIDES, answer)
        else:
            for opener in openers:
                self._run(gang, endings, held, [opener], [opener], answer)
        shaped = np.moveaxis(answer.reshape(*starts, *answer.shape[2:]), -3, 0)
        return {opener: shaped[..., _SIDES.index(opener), :] for opener in openers}

    @cached_property
    def _gang(self) -> Gang:
        rungs = np.indices(self._rungs).reshape(len(self._rungs), -1)
        ladders = list(zip(self._ladders, self.entrants[1:], strict=True))
        slots = np.full(self._rungs, -1)
        starts = [list(ladder.starts.values()) for ladder in self._ladders]
        slots[np.ix_(*starts)] = np.arange(math.prod(map(len, starts))).reshape([*map(len, starts)])
        most = max(self._rungs), max(self._spans) - 1
        return Gang(
            budgets=np.stack([ladder.budgets[own] for ladder, own in zip(self._ladders, rungs, strict=True)], axis=1),
            rungs=np.ascontiguousarray(rungs.T),
            places=np.zeros(0, np.int64),
            slots=slots.ravel(),
            block_steps=np.array(_steps(self._rungs)),
            lane_steps=np.array(_steps(self._spans)),
            reaches=np.indices(self._spans, np.int32).reshape(len(self._spans), -1),
            chances=np.stack([ladder.chances(entrant.bonuses, *most) for ladder, entrant in ladders]),
        )

    def _run(
        self, gang: Gang, endings: Endings, held: bool, openers: Sequence[Side], handing: Sequence[Side], answer: Floats
    ) -> None:
        target, row = self._target, self._rows * self._lanes
        chances = np.stack([target.chances(way, len(target.hp), self._rows - 1) for way in self._ways], axis=1)
        answers = dict(zip(target.starts.values(), answer, strict=True))
        sides = np.array([side in handing for side in Side], np.int64), np.array([*map(_SIDES.index, openers)])
        game = (endings.keys, endings.ranked, verdicts(self.rules, held), *sides)
        threads = min(cores(), _MOST_THREADS, len(target.hp), 1 + self.states // _STATES_A_TILE)
        his = np.empty(self._lanes + self._blocks * row, endings.keys.dtype)
        rings = np.empty((threads, self._lanes + self._ring * row), endings.keys.dtype)
        tiles = min(self._blocks, 32, max(2 * threads, self._blocks * row // _STATES_A_TILE)) if threads > 1 else 1
        bounds = list(pairwise(self._blocks * tile // tiles for tile in range(tiles + 1)))

        def solve_tile(rung: int, tile: int) -> None:
            own = int(target.budgets[rung]), int(endings.offsets[0][target.hp[rung]]), chances[rung]
            arguments = (gang, *bounds[tile], *own, *game, his, rings[rung % threads], answers.get(rung, answer[0, :0]))
            sweep_blocks(*arguments)

        _pipeline(solve_tile, len(target.hp), tiles, threads)


def _steps(sizes: Sequence[int]) -> list[int]:
    return [math.prod(sizes[index + 1 :]) for index in range(len(sizes))]


def _pipeline(solve_tile: Callable[[int, int], None], rungs: int, tiles: int, threads: int) -> None:
    """Threads take the rungs in turn, each keeping behind the rung below, whose tiles it overwrites."""
    done = [threading.Semaphore(0) for _ in range(rungs)]
    failed = threading.Event()

    def climb(first: int) -> None:
        try:
            for rung in range(first, rungs, threads):
                for tile in range(tiles):
                    if rung:
                        done[rung - 1].acquire()
                    if failed.is_set():
                        return
                    solve_tile(rung, tile)
                    done[rung].release()
        except BaseException:  # Ctrl-C too: no thread may be left waiting
            failed.set()
            for waiting in done:
                waiting.release(tiles)
            raise

    with ThreadPoolExecutor(threads) as pool:
        others = [pool.submit(climb, first) for first in range(1, threads)]
        climb(0)
        for other in others:
            other.result()
