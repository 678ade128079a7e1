"""Initiative over the whole grid: the dice, then the race to lower them."""

from collections import Counter
from itertools import product

import numpy as np

from ....rules import Side
from ....rules.bhakashal.initiative import Race, after_race_move, race_moves, score, start_race, target_first
from ....rules.dice import D6
from ...bidding.endings import Floats, Ints, Keys
from .grid import Grid, Mask

_LEADERS = (Side.TARGET, None, Side.GRAPPLERS)
_MOST_RACES = 300
_PLENTY = 1 << 20  # of HP: the rules say who may pay, and the grid says who can


class Initiative:
    """How the fight goes from the roll for initiative, given how it goes from the contest with each opener."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self._can_pay = grid.hp > np.array(grid.floors)[:, None]
        # The modifiers depend only on who is standing and who is below half.
        kinds = np.ravel_multi_index(tuple(grid.up * (1 + grid.jacks)), (3,) * len(grid.shape))
        alike: dict[tuple[int, int], list[Ints]] = {}
        for kind in np.unique(kinds):
            cells = np.flatnonzero(kinds == kind)
            hp = grid.hp[:, cells[0]].tolist()
            if hp[0] and any(hp[1:]):
                target, grapplers = (grid.setup.initiative_modifier(hp, side) for side in Side)
                alike.setdefault((target, grapplers), []).append(cells)
        self._tie_to_target = np.zeros((grid.size, 1))
        self._starts: dict[tuple[int, int], Floats] = {}  # the chance of each pair of scores, by cell
        for (target, grapplers), parts in alike.items():
            cells = np.concatenate(parts)
            self._tie_to_target[cells] = target_first(target, grapplers)
            scores: Counter[tuple[int, int]] = Counter()
            for (one, p), (other, q) in product(D6, D6):
                scores[score(one, target), score(other, grapplers)] += p * q  # type: ignore[assignment]
            for pair, chance in scores.items():
                self._starts.setdefault(pair, np.zeros((grid.size, 1)))[cells] = chance

    def outlooks(self, target_opens: Floats, grapplers_open: Floats) -> Floats:
        """The outlook before the d6s, in every cell."""
        grid = self.grid
        tied = self._tie_to_target * target_opens + (1 - self._tie_to_target) * grapplers_open
        endings = grid.endings([target_opens, tied, grapplers_open], [*map(range, grid.shape)])
        races = _Races(grid, endings.keys, self._can_pay)
        total, fighters, last = grid.blank(), len(grid.shape), None
        for (target, grapplers), chances in sorted(self._starts.items(), key=lambda start: start[0][::-1]):
            if grapplers != last and len(races.solved) > _MOST_RACES:
                races.solved.clear()  # with a cap, races from other dice share little
            last = grapplers
            keys = races.keys(start_race(target, grapplers, (_PLENTY,) * fighters, grid.rules))
            total += chances * endings.ranked.take(keys >> endings.half, axis=0)
        return total


class _Races:
    """Each position of the race, as the target's key for its ending in every cell."""

    def __init__(self, grid: Grid, ends: Keys, can_pay: Mask) -> None:
        self.grid, self.ends, self.can_pay = grid, ends, can_pay
        self.solved: dict[Race, Keys] = {}

    def keys(self, race: Race) -> Keys:
        if race.turn is None:
            return self.ends[_LEADERS.index(race.leader)]  # type: ignore[no-any-return]
        race = race._replace(hp=(_PLENTY,) * len(race.hp), spent=self._spent_that_matters(race))
        if race not in self.solved:
            self.solved[race] = self._chosen(race)
        return self.solved[race]

    def _spent_that_matters(self, race: Race) -> tuple[int, ...]:
        """The HP spent, as far as it matters: only if the cap could stop a fighter before his score is down to 1."""
        cap = self.grid.rules.hp_cap
        if cap is None:
            return (0,) * len(race.spent)
        return tuple(max(spent, cap - race.scores[who > 0]) for who, spent in enumerate(race.spent))

    def _chosen(self, race: Race) -> Keys:
        stop, *paying = race_moves(race, self.grid.rules)
        best = self._as_ranked_by(race.turn, self.keys(after_race_move(race, stop))).copy()
        for move in paying:
            who = move.by or 0
            stride = self.grid.strides[who]
            offer = self._as_ranked_by(race.turn, self.keys(after_race_move(race, move)))
            np.maximum(best[stride:], offer[:-stride] * self.can_pay[who, stride:], out=best[stride:])
        return self._as_ranked_by(race.turn, best)

    @staticmethod
    def _as_ranked_by(side: Side | None, keys: Keys) -> Keys:
        half = keys.dtype.type(4 * keys.itemsize)
        return keys if side is Side.TARGET else keys << half | keys >> half
