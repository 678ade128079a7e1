"""Who plays against the learner in each episode of a batch, and what each has seen of it."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...rules import BadInput, Move, Policy
from ...solver.play.bout import Bout
from ...solver.play.observation import Ints, Masks
from ...solver.play.policies import Remembering
from ..opponents import Opponent

NOBODY = 0  # as an opponent's number


class Opponents:
    """Each new episode draws one of `sources`, a list that may be changed, unless its place has been given its own."""

    def __init__(self, sources: Sequence[Any], bout: Bout, count: int) -> None:
        self.sources, self._bout = sources, bout
        self._known: dict[int, Opponent] = {}  # those that episodes may draw, and any that one is still playing
        self._drawn: Ints = np.zeros(0, np.int64)
        self._playing, self._given = np.zeros((2, count), np.int64)
        self._moves: dict[int, list[tuple[Any, Move]]] = {}  # by place, where the opponent remembers
        self._policies: dict[int, Remembering] = {}  # that have seen those moves

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_policies": {}}  # they may hold solutions, and are made again from the moves

    def load(self) -> None:
        """Notice a change to `sources`. One that can't play this game is refused."""
        if isinstance(self.sources, str) or not isinstance(self.sources, Sequence) or not self.sources:
            raise BadInput('`opponents` must be a list of at least one, such as ["random"]')
        if [id(self._known[number].source) for number in self._drawn.tolist()] != [*map(id, self.sources)]:
            self._drawn = self._numbers(self.sources)

    def replace(self, sources: Sequence[Any]) -> None:
        """Every place draws from these from now on. If they are refused, nothing changes."""
        before, self.sources = self.sources, sources
        try:
            self.load()
        except BadInput:
            self.sources = before
            raise
        self._given[:] = NOBODY

    def give(self, place: int, source: Any) -> None:
        """Every later episode at this place is against `source`."""
        same = (number for number, known in self._known.items() if known.is_from(source))
        self._given[place] = next(same, NOBODY) or self._numbers([source])[0]

    def source(self, place: int) -> Any:
        """The one that this place was given, or else the one that it has drawn."""
        number = int(self._given[place] or self._playing[place])
        return self._known[number].source if number else self.sources[0]

    def _numbers(self, sources: Sequence[Any]) -> Ints:
        new = {
            number: Opponent(source, self._bout)
            for number, source in enumerate(sources, start=max(self._known, default=NOBODY) + 1)
        }
        in_use = self._known.keys() & {*self._playing.tolist(), *self._given.tolist(), *self._drawn.tolist()}
        self._known = {number: self._known[number] for number in sorted(in_use)} | new
        return np.array(list(new))

    def draw(self, which: Ints, opposed: Masks, shares: NDArray[np.float64]) -> None:
        """Seat an opponent in each new episode that is `opposed`, chosen by a number from 0 up to 1."""
        numbers = self._given[which]
        if (opposed & (numbers == NOBODY)).any():
            self.load()
            numbers = np.where(numbers, numbers, self._drawn[(shares * len(self._drawn)).astype(np.int64)])
        self._playing[which] = numbers * opposed
        for place in self._moves.keys() & which.tolist() if self._moves else ():
            del self._moves[place]
            self._policies.pop(place, None)

    def at(self, place: int) -> Opponent | None:
        """None in self-play."""
        return self._known.get(int(self._playing[place]))

    def among(self, which: Ints) -> Iterator[tuple[Opponent, Masks]]:
        """Each opponent that plays in some of these episodes, and in which of them."""
        playing = self._playing[which]
        for number, opponent in self._known.items():
            if (own := playing == number).any():
                yield opponent, own

    @property
    def remembering(self) -> list[Opponent]:
        """Those that must be shown every move."""
        return [opponent for opponent in self._known.values() if opponent.remembers]

    def policy(self, place: int, bout: Bout) -> Policy[Any]:
        """The opponent's policy in one episode, with whatever it remembers of it."""
        if place in self._policies:
            return self._policies[place]
        policy = self._known[int(self._playing[place])].policy(bout)
        if isinstance(policy, Remembering):
            self._policies[place] = policy = policy.new_game()
            for state, move in self._moves.setdefault(place, []):
                policy.see(state, move)
        return policy

    def show(self, place: int, bout: Bout, state: Any, move: Move) -> None:
        """Tell the opponent of a move that is about to be made, if it remembers."""
        if isinstance(policy := self.policy(place, bout), Remembering):
            policy.see(state, move)
            self._moves[place].append((state, move))
