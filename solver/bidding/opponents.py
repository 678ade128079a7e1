"""The fixed opponents: `never`, `cheapest-lead:N`, `all-in` and `random`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from ...rules import BadInput, Game, Move, Policy, Side
from ...rules.bhakashal.bidding import Bidding, members
from ...rules.errors import pick, quote
from ..solved import SolvedGame
from .leads import cheapest_lead
from .turn import Turn

FIXED_NAMES = ("never", "cheapest-lead:N", "all-in", "random")
_ALL_HP = 10_000


@dataclass(frozen=True)
class Opponent:
    """Outside a contest's bidding, all but `random` make the first legal move, which is not to act."""

    kind: Literal["never", "lead", "random"]
    limit: int = _ALL_HP  # for a lead: the most HP that the side spends in one contest

    @property
    def name(self) -> str:
        return (
            self.kind if self.kind != "lead" else "all-in" if self.limit == _ALL_HP else f"cheapest-lead:{self.limit}"
        )

    def policy(self, game: Game[Any]) -> Policy[Any]:
        """This opponent in one solved game."""
        return FixedPolicy(self, game)

    def turn(self, game: SolvedGame[Any], state: Bidding) -> Turn:
        """Its whole turn in the bidding. `random` has no one turn, and this gives it none."""
        lead = cheapest_lead(state, game.budgets(state), game.rules) if self.kind == "lead" else None
        return lead if lead and lead.hp <= self.allowance(state, state.turn) else Turn.of(state)

    def allowance(self, state: Bidding, side: Side) -> int:
        """What is left of the limit."""
        return max(0, self.limit - sum(state.spent[who] for who in members(side, len(state.spent))))


ALL_IN = Opponent("lead")


def fixed_opponent(name: str) -> Opponent:
    word, colon, number = name.partition(":")
    word = pick(word, [each.partition(":")[0] for each in FIXED_NAMES], "opponent")
    if word == "cheapest-lead":
        number = number.strip()
        if not (number.isascii() and number.isdigit() and len(number) <= 4):
            raise BadInput(f"{quote(name)} needs a limit in HP, from 0 to 9999, as in cheapest-lead:2")
        return Opponent("lead", int(number))
    if colon:
        raise BadInput(f"{quote(word)} takes no number")
    return ALL_IN if word == "all-in" else Opponent("never" if word == "never" else "random")


class FixedPolicy:
    """A fixed opponent in one game."""

    def __init__(self, opponent: Opponent, game: Game[Any]) -> None:
        self.opponent = opponent
        self.game = game

    def choices(self, state: Any) -> Sequence[tuple[Move, float]]:
        game, kind = self.game, self.opponent.kind
        if kind == "lead" and isinstance(game, SolvedGame) and (bidding := game.bidding(state)):
            return [(self.opponent.turn(game, bidding).first_move, 1.0)]
        moves = game.moves(state)
        return [(move, 1 / len(moves)) for move in moves] if kind == "random" else [(moves[0], 1.0)]
