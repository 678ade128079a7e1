"""A batch of whole Bhakashal fights, played by compiled code. Tests hold it to the plain loop."""

import ctypes
from typing import Any, cast
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from ...rules.bhakashal.fight import Position
from ...rules.bhakashal.fight.state import Player
from ...rules.compiled import address, load
from ...rules.game import SIDES
from ...solver.fight.ways import Way
from ...solver.play.bout import Bout
from ...solver.play.compiled.episodes import ENDINGS, EpisodeState, act_all, begin_all
from ...solver.play.compiled.seen import BoutFacts
from ...solver.play.fight_episode import FightEpisode, ending_of, position_of, search_address
from ...solver.play.observation import FightEncoder, Ints, Masks, Observations
from ...solver.play.policies import Observing
from ...solver.play.rows import shown
from ...solver.play.summary import Summarising, summaries
from ..opponents import Opponent
from ..options import Options
from .batch import Batch, Floats

_SIZE = ctypes.sizeof(EpisodeState)
_NOT_COPIED = ("_states", "_addresses", "_in_use", "_viewpoints")


def _facts(bout: Bout) -> BoutFacts:
    return cast(FightEncoder, bout.encoder).facts


class _Viewpoints:
    """For one opponent, by bout: which of its `networks` answers, and what that sees."""

    def __init__(self, bouts: int) -> None:
        self.network, self.seen_as = np.zeros((2, bouts), np.int64)
        self.networks: list[Observing] = []
        self._numbers: dict[object, int] = {}
        self._in_use: list[BoutFacts] = []

    def add(self, opponent: Opponent, number: int, bout: Bout) -> None:
        policy = cast(Observing, opponent.agent.policy(bout))
        # A user's model is wrapped anew for each bout. A built-in agent may have another network for it.
        key = opponent.agent.own_code or policy.decide, policy.bids_only
        if key not in self._numbers:
            self._numbers[key] = len(self.networks)
            self.networks.append(policy)
        self._in_use.append(facts := _facts(policy.bout))
        self.network[number], self.seen_as[number] = self._numbers[key], address(facts)


class FightBatch(Batch):
    """An episode that needs Python, for its opponent or for given rolls, has a `FightEpisode` over its state."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        # Kept as plain words, since NumPy doesn't copy the gaps between a record's fields.
        self._memory = np.zeros((len(self.every), _SIZE // 8), np.int64)
        self._episodes: dict[int, FightEpisode] = {}
        self._has_episode = np.zeros(len(self.every), np.bool_)
        self._estimates = False
        # Each ending's words once, with their row, and that row for each bout's endings. Row 0 is for those not met.
        self._endings = {("", ""): 0}
        self._ending_table: NDArray[np.object_] = np.array([*self._endings], object)
        self._ending_rows = np.zeros(len(self.bouts) * ENDINGS, np.int32)
        self._open()

    def _open(self) -> None:
        load()
        self._states = self._memory.view(np.dtype(EpisodeState))[:, 0]
        self._addresses = np.zeros(len(self.bouts), np.int64)  # of each bout's facts, once it has been dealt
        self._in_use: dict[int, Bout] = {}
        self._viewpoints: WeakKeyDictionary[Opponent, _Viewpoints] = WeakKeyDictionary()

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name not in _NOT_COPIED}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _memory=state["_memory"].copy())
        self._open()
        for place, episode in self._episodes.items():
            episode.now = self._state(place)
            episode.seat(self._policies(place))

    def _state(self, place: int) -> EpisodeState:
        return EpisodeState.from_buffer(self._memory.data, place * _SIZE)

    def rows(self, which: Ints, numbers: Ints | int = 0, seen_as: Ints | None = None) -> Ints:
        """A `Row` for each of these episodes."""
        rows, bouts = np.empty((len(which), 4), np.int64), self.bout_of[which]
        if not (addresses := self._addresses[bouts]).all():
            for number in np.unique(bouts[addresses == 0]).tolist():
                self._in_use[number] = self.bouts[number]
                self._addresses[number] = address(_facts(self._in_use[number]))
            addresses = self._addresses[bouts]
        rows[:, 0], rows[:, 1] = self._memory.ctypes.data + _SIZE * which.astype(np.int64), addresses
        rows[:, 2], rows[:, 3] = addresses if seen_as is None else seen_as, numbers
        return rows

    def _search(self) -> int:
        return search_address() if self._estimates else 0

    def _plays(self, opponent: Opponent) -> bool:
        return not opponent.observes

    def _policies(self, place: int) -> dict[Any, Any]:
        opponent = self.opponents.at(place)
        return {SIDES[int(self.seat_of[place])].other: opponent.player(self.bout(place))} if opponent else {}

    def _deal(self, which: Ints, options: Options) -> None:
        plays, seeds = self._states["play"], self.dice.seeds(which)
        for place in which[self._has_episode[which]].tolist():
            self._memory[place], self._has_episode[place] = 0, False
            self._episodes.pop(place, None)
        plays["way"][which], in_python = Way.ASKED, np.full(len(which), bool(options.rolls or options.opens))
        for opponent, own in self.opponents.among(which):
            if policy := opponent.agent.compiled:
                at = which[own], Player.GRAPPLERS - self.seat_of[which[own]]
                plays["way"][at], plays["limit"][at] = policy
                self._estimates |= policy.way is Way.ESTIMATE
            elif not opponent.observes:
                in_python |= own
        rows = self.rows(which[~in_python], seeds[~in_python])
        begin_all(rows.ctypes.data, len(rows), self._search())
        for place, seed in zip(which[in_python].tolist(), seeds[in_python].tolist(), strict=True):
            bout, self._has_episode[place] = self.bout(place), True
            self._episodes[place] = FightEpisode(
                bout, seed, self._policies(place), options.dice(bout), self._state(place)
            )

    def _play(self, which: Ints, actions: Ints) -> Masks:
        masked, in_python = self._states["masked"], self._has_episode[which]
        rows = self.rows(which[~in_python], actions[~in_python])
        act_all(rows.ctypes.data, len(rows), False, self._search())
        for place, action in zip(which[in_python].tolist(), actions[in_python].tolist(), strict=True):
            masked[place] = self._episodes[place].play(action)
        return np.asarray(masked[which])

    def _answer(self, which: Ints) -> None:
        for opponent, own in self.opponents.among(which):
            places = which[own] if opponent.observes else which[:0]
            while len(places := places[self.movers(places) == 1 - self.seat_of[places]]):
                self._ask_networks(opponent, places)

    def _ask_networks(self, opponent: Opponent, which: Ints) -> None:
        """One move in each of these episodes, with each network asked once."""
        if opponent not in self._viewpoints:
            self._viewpoints[opponent] = _Viewpoints(len(self.bouts))
        known, bouts = self._viewpoints[opponent], self.bout_of[which]
        for number in np.unique(bouts[known.seen_as[bouts] == 0]).tolist():
            known.add(opponent, number, self._in_use.get(number) or self.bouts[number])
        for number, network in enumerate(known.networks):
            if not (own := known.network[bouts] == number).any():
                continue
            rows = self.rows(which[own], seen_as=known.seen_as[bouts[own]])
            if isinstance(network, Summarising):
                seen, actions = summaries(rows)
                rows[:, 3] = actions[np.arange(len(rows)), network.decide(seen, actions >= 0, self.rng)]
            else:
                seen, masks = shown(rows, network.bout, network.bids_only)
                rows[:, 3] = masks.argmax(axis=1)
                if (asked := masks.sum(axis=1) > 1).any():
                    answers = network.decide(seen if asked.all() else seen[asked], masks[asked], self.rng)
                    rows[asked, 3] = answers if answers.ndim == 1 else self.dice.weighted(which[own][asked], answers)
            act_all(rows.ctypes.data, len(rows), network.bids_only, self._search())

    def _gains(self) -> Floats:
        return np.array(self._states["gains"])

    def position(self, place: int) -> Position:
        return position_of(self._state(place))

    def movers(self, which: Ints) -> Ints:
        return np.asarray(self._states["mover"][which], np.int64) - int(Player.TARGET)  # nobody is `OVER`

    def observe(self, which: Ints) -> tuple[Observations, Masks]:
        return shown(self.rows(which), self.bouts[0], bids_only=False)

    def endings(self, which: Ints) -> NDArray[np.object_]:
        keys = self.bout_of[which] * ENDINGS + self._states["ending"][which]
        new = self._ending_rows[keys] == 0
        for key, place in dict(zip(keys[new].tolist(), which[new].tolist(), strict=True)).items():
            words = ending_of(self.bout(place), self._state(place))
            self._ending_rows[key] = self._endings.setdefault(words, len(self._endings))
        if len(self._ending_table) < len(self._endings):
            self._ending_table = np.array([*self._endings], object)
        return np.asarray(self._ending_table[self._ending_rows[keys]])
