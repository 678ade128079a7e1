"""A contest before the dice: its exact outlook over every roll, from many HP totals at once."""

import math
import threading
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from itertools import combinations, pairwise
from typing import NamedTuple

import numpy as np

from ...rules import Side, bhakashal
from ...rules.dice import D20
from ...rules.game import SIDES
from ..budget import Work, cores
from ..kernels.every_roll import Gang, sweep_blocks
from ..outlook import Outlook
from .endings import Endings, Floats, Ints, verdicts

_SMALL_RING_BYTES = 50_000_000
_STATES_A_TILE = 1_000_000


class Entrant(NamedTuple):
    """A fighter in a sweep: for each HP that he may start with, his bonus, or None if he doesn't roll."""

    bonuses: Mapping[int, int | None]
    floor: int
    dice: Sequence[tuple[int, float]] = D20  # one sure face, if he has already rolled
    # Equal grapplers of one kind, with one starting HP, are twins: no ending may depend on which of them is which.
    kind: int | None = None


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
    """Solves a contest over every roll, from many HP totals at once.

    `entrants` run target first. `also` gives other bonuses that he might roll with, such as a boosted one.
    """

    def __init__(
        self, entrants: Sequence[Entrant], rules: bhakashal.HouseRules, also: Sequence[Mapping[int, int]] = ()
    ) -> None:
        self.entrants, self.rules = entrants, rules
        self._ways = [entrants[0].bonuses, *also]
        self._target, *self._ladders = (_Ladder(entrant, rules) for entrant in entrants)
        self._rows = max(map(self._target.top, self._ways)) + 1
        self._spans = [ladder.top(each.bonuses) + 1 for ladder, each in zip(self._ladders, entrants[1:], strict=True)]
        self._rungs = [len(ladder.hp) for ladder in self._ladders]
        gang = list(entrants[1:])
        self._eldest = [who if each.kind is None else gang.index(each) for who, each in enumerate(gang)]
        self._cells, self._blocks = math.prod(self._spans), self._count_blocks(0)
        payers = [who for who, ladder in enumerate(self._ladders) if ladder.budgets.any()]
        self._ring = 1 + (self._count_blocks(payers[0] + 1) if payers else 0)
        self.states = len(self._target.hp) * self._blocks * self._rows * self._cells

    def work(self, openers: int = 1, key_bytes: int = 4) -> Work:
        """What `solve` would take on two cores."""
        runs = openers if self.rules.bidding == "single" else 1
        seconds = runs * self.states * (4e-10 * key_bytes + 8e-8 / self._cells)
        block = self._rows * self._cells * key_bytes
        tables = (self._blocks + _most_threads(self._ring * block) * self._ring) * block
        return Work(seconds, tables + math.prod(self._rungs) * 150 + self._cells * 220)

    def solve(self, endings: Endings, held: bool, openers: Sequence[Side]) -> dict[Side, Floats]:
        """For each opener, outlooks by [the target's own bonus, then `also`][each fighter's starting HP, rising]."""
        grapplers = zip(self._ladders, endings.offsets[1:], self._gang.rungs.T, strict=True)
        places = np.sum([offsets[ladder.hp[rungs]] for ladder, offsets, rungs in grapplers], axis=0)
        gang = self._gang._replace(places=places)
        starts = [len(ladder.starts) for ladder in (self._target, *self._ladders)]
        answer = np.zeros((starts[0], math.prod(starts[1:]), len(self._ways), len(Side), len(Outlook._fields)))
        if self.rules.bidding == "open":
            self._run(gang, endings, held, openers, SIDES, answer)
        else:
            for opener in openers:
                self._run(gang, endings, held, [opener], [opener], answer)
        shaped = np.moveaxis(answer.reshape(*starts, *answer.shape[2:]), -3, 0)
        return {opener: shaped[..., SIDES.index(opener), :] for opener in openers}

    def _count_blocks(self, first: int) -> int:
        """For the grapplers from `first` on. Twins count once for each set of HP, in whatever order they have it."""
        twins = Counter(self._eldest[first:])
        return math.prod(math.comb(self._rungs[eldest] + count - 1, count) for eldest, count in twins.items())

    @cached_property
    def _gang(self) -> Gang:
        grapplers = range(len(self._rungs))
        twins = [pair for pair in combinations(grapplers, 2) if self._eldest[pair[0]] == self._eldest[pair[1]]]
        rungs = np.indices(self._rungs).reshape(len(grapplers), -1)
        reaches = np.indices(self._spans, np.int32).reshape(len(grapplers), -1)
        cell_steps = np.array(_steps(self._spans))
        exchanges = np.zeros((len(grapplers), len(grapplers), self._cells * bool(twins)), np.int32)
        for elder, younger in twins:
            rungs = rungs[:, rungs[elder] <= rungs[younger]]
            gap = (reaches[younger] - reaches[elder]) * (cell_steps[elder] - cell_steps[younger])
            exchanges[elder, younger] = np.arange(self._cells) + gap
        # Of twins with equal HP it is the first who pays, which keeps them in order.
        stand_ins = np.tile(grapplers, (self._blocks, 1))
        for elder, younger in reversed(twins):
            stand_ins[rungs[elder] == rungs[younger], younger] = elder
        block_steps = np.array(_steps(self._rungs))
        numbers: Ints = block_steps @ rungs
        slots = np.full(self._rungs, -1)
        starts = [list(ladder.starts.values()) for ladder in self._ladders]
        slots[np.ix_(*starts)] = np.arange(math.prod(map(len, starts))).reshape([*map(len, starts)])
        most, ladders = (max(self._rungs), max(self._spans) - 1), zip(self._ladders, self.entrants[1:], strict=True)
        return Gang(
            budgets=np.stack([ladder.budgets[own] for ladder, own in zip(self._ladders, rungs, strict=True)], axis=1),
            rungs=np.ascontiguousarray(rungs.T),
            places=np.zeros(0, np.int64),
            slots=slots.ravel()[numbers],
            paid=np.searchsorted(numbers, numbers[:, None] - block_steps[stand_ins]),
            stand_ins=stand_ins,
            exchanges=exchanges,
            cell_steps=cell_steps,
            reaches=reaches,
            chances=np.stack([ladder.chances(entrant.bonuses, *most) for ladder, entrant in ladders]),
        )

    def _run(
        self, gang: Gang, endings: Endings, held: bool, openers: Sequence[Side], handing: Sequence[Side], answer: Floats
    ) -> None:
        target, row = self._target, self._rows * self._cells
        chances = np.stack([target.chances(way, len(target.hp), self._rows - 1) for way in self._ways], axis=1)
        answers = dict(zip(target.starts.values(), answer, strict=True))
        sides = np.array([side in handing for side in Side], np.int64), np.array([*map(SIDES.index, openers)])
        game = (endings.keys, endings.ranked, verdicts(self.rules, held), *sides)
        room = _most_threads(self._ring * row * endings.keys.itemsize)
        threads = min(cores(), room, len(target.hp), 1 + self.states // _STATES_A_TILE)
        target_best = np.empty(self._cells + self._blocks * row, endings.keys.dtype)
        rings = np.empty((threads, self._cells + self._ring * row), endings.keys.dtype)
        tiles = min(self._blocks, 32, max(2 * threads, self._blocks * row // _STATES_A_TILE)) if threads > 1 else 1
        bounds = list(pairwise(self._blocks * tile // tiles for tile in range(tiles + 1)))

        def solve_tile(rung: int, tile: int) -> None:
            own = int(target.budgets[rung]), int(endings.offsets[0][target.hp[rung]]), chances[rung]
            arguments = (
                gang,
                *bounds[tile],
                *own,
                *game,
                target_best,
                rings[rung % threads],
                answers.get(rung, answer[0, :0]),
            )
            sweep_blocks(*arguments)

        _pipeline(solve_tile, len(target.hp), tiles, threads)


def _most_threads(ring_bytes: int) -> int:
    """Each has a ring of its own, and memory is soon what they wait for."""
    return 4 if ring_bytes < _SMALL_RING_BYTES else 2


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
