"""One play of a whole Bhakashal fight, by the compiled loop. Importing this loads Numba."""

import ctypes
from collections.abc import Mapping, Sequence
from typing import Any, cast

import numpy as np

from ...rules import CHANCE, Side
from ...rules.bhakashal.fight import Position
from ...rules.bhakashal.fight.moves import code_of, move_of
from ...rules.bhakashal.fight.position import MOVERS
from ...rules.bhakashal.fight.state import State
from ...rules.compiled import address, load
from ..fight.estimated.fight import search_with
from ..fight.estimated.network import shipped_network
from ..fight.ways import CompiledPolicy, Way
from .bout import Bout
from .compiled.episodes import EpisodeState, act, begin, go_on
from .compiled.seen import move_for, write_mask
from .episode import AnyEpisode, action_number
from .observation import FightEncoder, Masks, Observations


def search_address() -> int:
    """Where this thread's `Search` is, for the way that estimates."""
    return address(search_with(shipped_network()))


def position_of(episode: EpisodeState) -> Position:
    """Later moves don't change it."""
    return Position(State.from_buffer_copy(episode.play.state))


def ending_of(bout: Bout, episode: EpisodeState) -> tuple[str, str]:
    """The result and the reason, of an episode that is over."""
    known = cast(FightEncoder, bout.encoder).endings
    if episode.ending not in known:
        result, reason = bout.game.ending(position_of(episode))
        known[episode.ending] = bout.scenario.setup.RESULT_NAMES[result], reason
    return known[episode.ending]


class FightEpisode(AnyEpisode):
    """The loop plays each `CompiledPolicy` itself, and stops for any other. `now` may be a blank part of a batch."""

    def __init__(
        self,
        bout: Bout,
        seed: int,
        policies: Mapping[Side, Any],
        rolls: Sequence[int] = (),
        now: EpisodeState | None = None,
    ) -> None:
        load()
        self.now = now or EpisodeState()
        self._estimates = False
        play, asked = self.now.play, {}
        for side, policy in policies.items():
            if type(policy) is CompiledPolicy:
                play.way[player := MOVERS.index(side)], play.limit[player] = policy
                self._estimates |= policy.way is Way.ESTIMATE
            else:
                asked[side] = policy
        AnyEpisode.__init__(self, bout, asked, rolls)
        play.stops_at_dice, play.stops_at_forced = bool(rolls), bool(self._remembering)
        self._encoder = cast(FightEncoder, bout.encoder)
        begin(self._encoder.facts, self.now, seed, self._search())
        self._run_on()

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"_encoder": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        load()
        self.__dict__.update(state, _encoder=state["bout"].encoder)

    def _search(self) -> int:
        return search_address() if self._estimates else 0

    def _run_on(self) -> None:
        """Give the loop what it has stopped for, until it stops for the learner."""
        now = self.now
        while (mover := MOVERS[now.mover]) is CHANCE or (mover and (mover in self._policies or self._remembering)):
            state = self.state
            if mover is CHANCE:
                entry = self._given_roll(state)
                now.play.stops_at_dice = bool(self._rolls)
            else:
                legal = self.bout.game.moves(state)
                if len(legal) > 1 and mover not in self._policies:
                    break
                move = self._ask(mover, state, legal, now.play) if len(legal) > 1 else legal[0]
                if self._remembering:
                    self._show(state, move)
                entry = code_of(move)
            go_on(self._encoder.facts, now, entry, self._search())
        self.mover = mover
        if mover is None:
            result, reason = ending_of(self.bout, now)
            self.ending = {"result": result, "reason": reason}

    @property
    def state(self) -> Position:
        return position_of(self.now)

    def play(self, action: Any) -> bool:
        facts, number = self._encoder.facts, action_number(action, len(self.bout.actions.moves))
        if self._remembering and self.mover:
            code = move_for(facts, False, self.now.play.state, number)
            self._show(self.state, move_of(max(code, ~code)))
        masked = act(facts, self.now, facts, False, number, self._search())
        self._run_on()
        return masked

    def gain(self, side: Side) -> float:
        return self.now.gains[side is Side.GRAPPLERS]

    def observation(self) -> Observations:
        return self._encoder.observe(self.now.play.state)

    def mask(self) -> Masks:
        flags: Any = (ctypes.c_bool * len(self.bout.actions.moves))()
        write_mask(self._encoder.facts, False, self.now.play.state, ctypes.addressof(flags))
        return np.frombuffer(flags, np.bool_)
