"""A user's OpenSpiel policy or bot, as a policy of ours."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ..envs.open_spiel import SpielGame
from ..files.scenario import scenario_table
from ..rules import BadInput, Move
from ..solver.bidding.batch import checked
from ..solver.play.bout import Bout
from .histories import ByHistory, History

Guard = Callable[..., Any]  # calls a function with its arguments, and says whose code failed


class _Follower(ByHistory):
    """It keeps an OpenSpiel state in step with the histories that it is asked about."""

    def __init__(self, bout: Bout, guard: Guard) -> None:
        self._bout, self._guard, self._game = bout, guard, SpielGame(bout=bout)
        self._state = self._game.new_initial_state()

    def choices_after(self, history: History) -> Sequence[tuple[Move, float]]:
        actions, legal = self._bout.actions, self._bout.game.moves(history.position)

        def answer() -> Any:
            return checked([self._answer(history.actions)], actions.mask(legal)[None], actions.moves)[0]

        found = self._guard(answer)
        if found.ndim == 0:
            return [(actions.moves[found], 1.0)]
        return [(move, float(chance)) for move in legal if (chance := found[actions.numbers[move]])]

    @abstractmethod
    def _answer(self, actions: tuple[int, ...]) -> Any:
        """An action, or a probability for each, after these actions."""


class SpielPolicy(_Follower):
    """Plays by an OpenSpiel policy: anything with `action_probabilities(state)`, such as CFR's average policy."""

    def __init__(self, policy: Any, bout: Bout, guard: Guard) -> None:
        super().__init__(bout, guard)
        self._policy = policy
        made_for = getattr(getattr(policy, "game", None), "bout", None)
        # A table's keys are lists of numbers, which another game would match with other meanings.
        if made_for and hasattr(policy, "state_lookup") and _contents(made_for) != _contents(bout):
            raise BadInput(f"this table was made for another game: {policy.game}")

    def restart(self) -> None:
        self._state = self._game.new_initial_state()

    def _answer(self, actions: tuple[int, ...]) -> Any:
        known = tuple(self._state.history())
        if actions[: len(known)] != known:
            self.restart()
        for action in actions[len(self._state.history()) :]:
            self._state.apply_action(action)
        chances = np.zeros(len(self._bout.actions.moves))
        for action, chance in self._policy.action_probabilities(self._state.clone()).items():
            chances[action] = chance
        return chances


class SpielBots(_Follower):
    """A `pyspiel.Bot` for each seat. It is restarted for each game, and told of every action but its own."""

    weighable = False

    def __init__(self, bots: Sequence[Any], bout: Bout, guard: Guard) -> None:
        super().__init__(bout, guard)
        self._bots = bots
        self.restart()

    def restart(self) -> None:
        self._state = self._game.new_initial_state()
        self._bot: Any = None

    def _answer(self, actions: tuple[int, ...]) -> Any:
        state, later = self._state, self._state.clone()
        missed = actions[len(state.history()) :]
        for action in missed:
            later.apply_action(action)
        if self._bot is None:
            self._bot = self._bots[later.current_player()]
            self._bot.restart()
        for action in missed:
            self._bot.inform_action(state.clone(), state.current_player(), action)
            state.apply_action(action)
        if (action := self._bot.step(later)) in state.legal_actions():
            state.apply_action(action)
        return action


def _contents(bout: Bout) -> tuple[Any, ...]:
    return scenario_table(bout.scenario, fixed=True) | {"title": ""}, bout.start, bout.actions.version, bout.full
