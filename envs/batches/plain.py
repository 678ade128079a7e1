"""A batch of any game, with an `Episode` for each."""

from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...rules.game import SIDES
from ...solver.play.episode import Episode
from ...solver.play.observation import Ints, Masks, Observations
from ..opponents import Opponent
from ..options import Options
from .batch import OVER, Batch, Floats

_MOVERS = {None: OVER} | {side: number for number, side in enumerate(SIDES)}


class PlainBatch(Batch):
    """An episode plays its own opponent, unless that can answer for the whole batch."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._episodes: dict[int, Episode] = {}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        for place, episode in self._episodes.items():
            episode.seat(self._policies(place))

    def _plays(self, opponent: Opponent) -> bool:
        return not opponent.decide

    def _policies(self, place: int) -> dict[Any, Any]:
        if (opponent := self.opponents.at(place)) is None or not self._plays(opponent):
            return {}
        return {SIDES[int(self.seat_of[place])].other: opponent.policy(self.bout(place))}

    def _deal(self, which: Ints, options: Options) -> None:
        for place, seed in zip(which.tolist(), self.dice.seeds(which).tolist(), strict=True):
            bout = self.bout(place)
            self._episodes[place] = Episode(bout, Random(seed), self._policies(place), rolls=options.dice(bout))

    def _among(self, which: Ints) -> list[Episode]:
        return [self._episodes[place] for place in which.tolist()]

    def _play(self, which: Ints, actions: Ints) -> Masks:
        return np.array([*map(Episode.play, self._among(which), actions.tolist())], np.bool_)

    def _gains(self) -> Floats:
        return np.array([[*map(episode.gain, SIDES)] for episode in self._among(self.every)])

    def position(self, place: int) -> Any:
        return self._episodes[place].state

    def movers(self, which: Ints) -> Ints:
        return np.array([_MOVERS[episode.mover] for episode in self._among(which)], np.int64)

    def observe(self, which: Ints) -> tuple[Observations, Masks]:
        episodes, first = self._among(which), self.bouts[0]
        seen = bytearray().join([episode.bout.encoder.pack(episode.state) for episode in episodes])
        masks = np.array([episode.mask() for episode in episodes], np.bool_).reshape(-1, len(first.actions.moves))
        return np.frombuffer(seen, np.float32).reshape(-1, first.encoder.size), masks

    def endings(self, which: Ints) -> NDArray[np.object_]:
        return np.array([[*episode.ending.values()] for episode in self._among(which)], object).reshape(-1, 2)
