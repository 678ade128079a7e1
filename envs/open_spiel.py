"""Every system as an OpenSpiel game. Importing this registers `grapplewise`, which takes a `task` or a `scenario`.

Player 0 is the target. Actions are the environments' own, and a chance action is a roll's place in `chances`.
Returns are the sides' values, in HP, and come at the end.
"""

from typing import Any

import numpy as np

from ..rules import CHANCE, BadInput
from ..rules.errors import missing_extra
from ..rules.game import SIDES
from ..solver.outlook import blow_discount_in_step
from ..solver.play.bout import Bout
from ..solver.play.episode import action_number
from ..solver.play.tasks import get_task, scenario_task

try:
    import pyspiel  # type: ignore[import-not-found]
except ImportError:
    raise missing_extra("OpenSpiel", "openspiel") from None

_PARAMETERS = {"task": "", "bout": 0, "scenario": "", "game": ""}
# OpenSpiel asks for bounds, and the game interface has none. No scenario comes near these.
_MOST_OUTCOMES, _MOST_MOVES = 10_000, 1_000_000
_PLAYERS = {None: pyspiel.PlayerId.TERMINAL, CHANCE: pyspiel.PlayerId.CHANCE} | {
    side: n for n, side in enumerate(SIDES)
}


def _game_type(constant_sum: bool) -> Any:
    kinds = pyspiel.GameType
    return kinds(
        short_name="grapplewise",
        long_name="Grapplewise",
        dynamics=kinds.Dynamics.SEQUENTIAL,
        chance_mode=kinds.ChanceMode.EXPLICIT_STOCHASTIC,
        information=kinds.Information.PERFECT_INFORMATION,
        utility=kinds.Utility.CONSTANT_SUM if constant_sum else kinds.Utility.GENERAL_SUM,
        reward_model=kinds.RewardModel.TERMINAL,
        max_num_players=2,
        min_num_players=2,
        provides_information_state_string=True,
        provides_information_state_tensor=True,
        provides_observation_string=True,
        provides_observation_tensor=True,
        parameter_specification=_PARAMETERS,
    )


def _bout(task: str, bout: int, scenario: str, game: str) -> Bout:
    if task and (scenario or game):
        raise BadInput("give a `task`, or a `scenario` and its `game`, and not both")
    bouts = (scenario_task(scenario, game) if scenario else get_task(task or "alley-bid-v0")).bouts
    if not 0 <= bout < len(bouts):
        raise BadInput(f"`bout` must be from 0 to {len(bouts) - 1}, not {bout}")
    return bouts[bout]


class SpielGame(pyspiel.Game):  # type: ignore[misc]
    """`pyspiel.load_game("grapplewise", parameters)`, or `SpielGame(bout=...)` for a `Bout` that has no name."""

    def __init__(self, params: dict[str, Any] | None = None, bout: Bout | None = None) -> None:
        self.bout = bout = bout or _bout(**_PARAMETERS | (params or {}))  # type: ignore[arg-type]
        constant_sum, motives = bout.motives.constant_sum, [bout.motives[side] for side in SIDES]
        hp = sum(bout.game.health(bout.start, side).hp + bout.scenario.max_hp(side) for side in SIDES)
        # Every HP lost or healed, each with a wound, at the highest price that either side puts on it.
        most = max(own.stake + hp * (1 + own.wound) * max(1, own.hurt, abs(own.spite)) for own in motives)
        info = pyspiel.GameInfo(
            num_distinct_actions=len(bout.actions.moves),
            max_chance_outcomes=_MOST_OUTCOMES,
            num_players=2,
            min_utility=-most,
            max_utility=most,
            utility_sum=bout.motives.target.stake if constant_sum else None,
            max_game_length=_MOST_MOVES,
        )
        super().__init__(_game_type(constant_sum), info, params or {})

    def __reduce__(self) -> tuple[Any, ...]:
        """OpenSpiel's own pickle holds only the name and the parameters, and never calls `__init__`."""
        return SpielGame, (self.get_parameters(), self.bout)

    def new_initial_state(self) -> "SpielState":
        return SpielState(self, self.bout.start)

    def make_py_observer(self, iig_obs_type: Any = None, params: Any = None) -> "_Observer":
        return _Observer(self.bout, recalls=bool(iig_obs_type and iig_obs_type.perfect_recall))


class _Point:
    """A position, and what `hurt` has taken off the blows so far. It never changes, so clones share it."""

    def __init__(self, bout: Bout, position: Any, blow_discount: tuple[float, ...]) -> None:
        self.bout, self.position, self.blow_discount = bout, position, blow_discount
        self.mover = bout.game.mover(position)

    def __deepcopy__(self, _: object) -> "_Point":
        return self


class SpielState(pyspiel.State):  # type: ignore[misc]
    """The game from `position` on."""

    def __init__(self, game: SpielGame, position: Any) -> None:
        super().__init__(game)
        self._at = _Point(game.bout, position, (0.0, 0.0))

    @property
    def position(self) -> Any:
        """The state as `bout.game` and our policies take it."""
        return self._at.position

    def current_player(self) -> int:
        return int(_PLAYERS[self._at.mover])

    def is_terminal(self) -> bool:
        return self._at.mover is None

    def _legal_actions(self, player: int) -> list[int]:
        bout = self._at.bout
        return sorted(bout.actions.numbers[move] for move in bout.game.moves(self.position))

    def chance_outcomes(self) -> list[tuple[int, float]]:
        return [(place, chance) for place, (_, chance) in enumerate(self._at.bout.game.chances(self.position))]

    def _apply_action(self, action: int) -> None:
        bout, before, blow_discount = self._at.bout, self.position, self._at.blow_discount
        game, move = bout.game, None
        mover, moves = self._at.mover, bout.actions.moves
        if mover is CHANCE and 0 <= action < len(rolls := game.chances(before)):
            later = game.after_roll(before, rolls[action][0])
        elif mover in SIDES and 0 <= action < len(moves) and moves[action] in game.moves(before):
            later = game.after(before, move := moves[action])
        else:
            raise BadInput(f"action {action} is not legal in:\n{self}")
        if not bout.minds_all:
            blow_discount = tuple(
                np.add(blow_discount, blow_discount_in_step(game, bout.motives, before, move, later)).tolist()
            )
        self._at = _Point(bout, later, blow_discount)

    def _action_to_string(self, player: int, action: int) -> str:
        bout = self._at.bout
        if player != pyspiel.PlayerId.CHANCE:
            action = action_number(action, len(bout.actions.moves))
            return " ".join(str(part) for part in bout.actions.moves[action] if part not in (None, ""))
        rolls = bout.game.chances(self.position) if self._at.mover is CHANCE else ()
        return f"roll {rolls[action][0]}" if 0 <= action < len(rolls) else f"outcome {action}"

    def returns(self) -> list[float]:
        bout, position = self._at.bout, self.position
        if self._at.mover is not None:
            return [0.0, 0.0]
        result = bout.game.ending(position).result
        return [bout.gain(position, side, result, own) for side, own in zip(SIDES, self._at.blow_discount, strict=True)]

    def __str__(self) -> str:
        return self._at.bout.game.describe(self.position)


class _Observer:
    """The environments' observation, which has all that the future depends on. An information state is the history."""

    def __init__(self, bout: Bout, recalls: bool) -> None:
        self._bout, self._recalls = bout, recalls
        self.tensor = np.zeros(bout.encoder.size, np.float32)
        self.dict = {"observation": self.tensor}

    def set_from(self, state: SpielState, player: int) -> None:
        rolling = self._bout.is_contest and state.is_chance_node()  # a contest is observed only once its dice are down
        self.tensor[:] = 0 if rolling else self._bout.encoder.encode(state.position)

    def string_from(self, state: SpielState, player: int) -> str:
        return str(state.history_str() if self._recalls else state)


pyspiel.register_game(_game_type(constant_sum=True), SpielGame)
