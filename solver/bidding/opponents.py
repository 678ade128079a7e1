"""The fixed opponents: `never`, `cheapest-lead:N`, `all-in` and `random`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from ...rules import BadInput, Game, Move, Policy, Side
from ...rules.bhakashal.bidding import Bidding, paid_by
from ...rules.errors import pick
from ..reads import HABITS, NEVER, NO_LIMIT, Read, habit_limit, habit_name
from ..solved import SolvedGame
from .leads import cheapest_lead
from .turn import Turn

FIXED_NAMES = (*HABITS, "random")


@dataclass(frozen=True)
class Opponent:
    """A way of bidding that never changes.

    Outside a contest's bidding, all but `random` make the first legal move, which is not to act.
    """

    kind: Literal["never", "lead", "random"]
    limit: int = NO_LIMIT  # for a lead: the most HP that the side spends in one contest

    @property
    def name(self) -> str:
        """As `fixed_opponent` takes it."""
        return habit_name(self.limit) if self.kind == "lead" else self.kind

    @property
    def read(self) -> Read | None:
        """Certainty of this habit. `random` is not one."""
        return None if self.kind == "random" else Read((self.limit if self.kind == "lead" else NEVER,), (1,))

    def policy(self, game: Game[Any]) -> Policy[Any]:
        """This opponent in one solved game."""
        return FixedPolicy(self, game)

    def turn(self, game: SolvedGame[Any], state: Bidding) -> Turn:
        """Its whole turn in the bidding. `random` has no one turn, and this gives it none."""
        lead = cheapest_lead(state, game.budgets(state), game.rules) if self.kind == "lead" else None
        return lead if lead and lead.hp <= self.allowance(state, state.turn) else Turn.of(state)

    def allowance(self, state: Bidding, side: Side) -> int:
        """What is left of the limit."""
        return max(0, self.limit - paid_by(state, side))


ALL_IN, RANDOM = Opponent("lead"), Opponent("random")


def with_habit(limit: int) -> Opponent:
    """The fixed opponent who pays up to `limit` HP for the lead."""
    return Opponent("never") if limit == NEVER else Opponent("lead", limit)


def fixed_opponent(name: str) -> Opponent:
    """The opponent that a name such as `random` or `cheapest-lead:2` stands for."""
    word, colon, _ = name.partition(":")
    if pick(word, [each.partition(":")[0] for each in FIXED_NAMES], "opponent") != "random":
        return with_habit(habit_limit(name))
    if colon:
        raise BadInput("'random' takes no number")
    return RANDOM


class FixedPolicy:
    """A fixed opponent in one game."""

    def __init__(self, opponent: Opponent, game: Game[Any]) -> None:
        self.opponent = opponent
        self.game = game

    def choices(self, state: Any) -> Sequence[tuple[Move, float]]:
        """Its one move, or for `random` every legal one."""
        game, kind = self.game, self.opponent.kind
        if kind == "lead" and isinstance(game, SolvedGame) and (bidding := game.bidding(state)):
            return [(self.opponent.turn(game, bidding).first_move, 1.0)]
        moves = game.moves(state)
        return [(move, 1 / len(moves)) for move in moves] if kind == "random" else [(moves[0], 1.0)]
