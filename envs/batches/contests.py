"""A batch of contests, played by compiled code. Tests hold it to the plain one."""

from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from ...rules import bhakashal
from ...rules.bhakashal.bidding import Bidding
from ...rules.dice import D20
from ...solver.kernels import many_biddings as kernels
from ...solver.kernels.many_biddings import CONTEST, FIXED_SIDE, LIMIT, SHORT, STAGE, TURN
from ...solver.play.biddings import contests_of, new_rows, row_state
from ...solver.play.observation import SEATS, Ints, Masks, Observations
from ..opponents import Opponent
from ..options import Options
from .batch import OVER, Batch, Floats

_MOST_REMEMBERED = 500_000


class ContestBatch(Batch):
    """Each episode is a row of numbers, which the kernels in `many_biddings` step."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        engines = [cast(bhakashal.Contest, bout.engine) for bout in self.bouts]
        self._contests = contests_of([(bout.bidding_game, bout.start) for bout in self.bouts])
        self._rows = np.zeros((len(self.every), kernels.WIDTH), np.int32)
        self._target_opens = np.array([engine.target_opens for engine in engines])
        self._rolling = np.arange(SEATS) < np.array([[len(engine.bonuses)] for engine in engines])
        self._margins = np.zeros(self._rolling.shape, np.int32)  # before the die
        self._margins[self._rolling] = [own - each.rules.critical + 1 for each in engines for own in each.bonuses]
        # Contests with the same rules, and held alike, give the same criticals the same words.
        kinds: dict[Any, int] = {}
        self._kinds = np.array([kinds.setdefault((each.rules, each.held), len(kinds)) for each in engines])
        self._words: dict[int, tuple[str, str]] = {}
        self._answers: dict[tuple[Opponent, bytes], Floats] = {}

    def _plays(self, opponent: Opponent) -> bool:
        return opponent.agent.at_random or bool(opponent.agent.habits)

    def _deal(self, which: Ints, options: Options) -> None:
        shares, contest = self.dice.uniform(which, SEATS + 1), self.bout_of[which]
        dice = (shares[:SEATS].T * len(D20)).astype(np.int32) + D20[0][0]
        opener = (shares[SEATS] >= self._target_opens[contest]).astype(np.int32)
        if options.rolls or options.opens:
            for number in np.unique(contest).tolist():
                given = options.dice(self.bouts[number])
            dice[:, : len(options.rolls)] = options.rolls
            opener[:] = given[-1] if options.opens else opener
        rows = new_rows(self._contests, contest, (dice + self._margins[contest]) * self._rolling[contest], opener)
        for opponent, own in self.opponents.among(which):
            if self._plays(opponent):
                rows[own, FIXED_SIDE], rows[own, LIMIT] = 1 - self.seat_of[which[own]], kernels.AT_RANDOM
            if habits := opponent.agent.habits:
                rows[own, LIMIT] = np.take(habits.limits, self.dice.weighted(which[own], np.array(habits.weights)))
        self._rows[which] = rows
        self._play(which, np.full(len(which), kernels.NO_MOVE))

    def saved(self) -> Ints:
        """Each episode's position, as a row for `restore`."""
        return self._rows.copy()

    def restore(self, which: Ints, saved: Ints) -> None:
        """Go on from these positions, with the same seats. Rewards count from there."""
        self._rows[which], self.bout_of[which] = saved, saved[:, CONTEST]
        self._paid[which] = kernels.settle(self._contests, self._rows, which)[0]

    def _play(self, which: Ints, actions: Ints) -> Masks:
        return kernels.advance(self._contests, self._rows, which, actions, self.dice.seeds(which))

    def _gains(self) -> Floats:
        return kernels.settle(self._contests, self._rows, self.every)[0]

    def _ask(self, opponent: Opponent, which: Ints) -> NDArray[Any]:
        """Our own agents are asked once about a position. They ignore the score of one who is out of the bidding."""
        if opponent.agent.own_code or opponent.remembers:
            return super()._ask(opponent, which)
        if len(self._answers) > _MOST_REMEMBERED:
            self._answers.clear()
        rows = self._rows[which]
        rows[:, SHORT:TURN] = 0
        keys = [(opponent, row.tobytes()) for row in rows]
        new = {key: place for key, place in zip(keys, which.tolist(), strict=True) if key not in self._answers}
        self._answers.update(zip(new, super()._ask(opponent, np.array([*new.values()], np.int64)), strict=True))
        return np.array([self._answers[key] for key in keys])

    def position(self, place: int) -> Bidding:
        bout = self.bout(place)
        return row_state(bout.bidding_game, bout.start, self._contests, self._rows[place])

    def movers(self, which: Ints) -> Ints:
        return np.where(self._rows[which, STAGE] == kernels.OVER, OVER, self._rows[which, TURN])

    def observe(self, which: Ints) -> tuple[Observations, Masks]:
        return kernels.observe(self._contests, self._rows, which)

    def endings(self, which: Ints) -> NDArray[np.object_]:
        criticals = kernels.settle(self._contests, self._rows, which)[1] | self._kinds[self.bout_of[which]] << 44
        keys, firsts, among = np.unique(criticals, return_index=True, return_inverse=True)
        for key, place in zip(keys.tolist(), which[firsts].tolist(), strict=True):
            if key not in self._words:
                result, reason = self.bout(place).game.ending(self.position(place))
                self._words[key] = result.value, reason
        return np.array([self._words[key] for key in keys.tolist()], object).reshape(-1, 2)[among]
