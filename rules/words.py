"""A game's moves, rolls and endings in words. These serve any game; a system may have its own, in a subclass."""

from collections.abc import Sequence
from typing import Any, Generic

from .errors import BadInput
from .game import CHANCE, PASS, Game, Move, Side, State


class Words(Generic[State]):
    """Clauses have no full stop. `asks`, `ending` and `narrate` give whole sentences."""

    def __init__(self, setup: Any, game: Game[State]) -> None:
        self.setup, self.game = setup, game

    def side(self, side: Side) -> str:
        """A fighter's name, or "the grapplers"."""
        fighters = [self.setup.target] if side is Side.TARGET else self.setup.grapplers
        return "the grapplers" if len(fighters) > 1 else str(fighters[0].name)

    def round(self, state: State) -> int | None:
        """The round that is being played, from 1, or None if the game doesn't say."""
        return None

    def chooser(self, state: State) -> str:
        """Who makes the next move."""
        return self.side(Side(str(self.game.mover(state))))

    def deed(self, state: State, move: Move) -> str:
        """A legal move as a player would type it. No two moves of a position have the same words."""
        if move == PASS:
            return "do nothing"
        names = dict(enumerate(fighter.name for fighter in (self.setup.target, *self.setup.grapplers)))
        at = None if move.at is None else names.get(move.at, str(move.at))
        by = None if move.by is None else f"by {names.get(move.by, move.by)}"
        return " ".join(filter(None, (move.verb.replace("_", " "), at, move.detail and f"({move.detail})", by)))

    def move(self, state: State, move: Move) -> str:
        """Who makes a legal move, and what it is."""
        return f"{self.chooser(state)}: {self.deed(state, move)}"

    def dice(self, state: State) -> str:
        """What to roll, and which numbers to give back to `outcome`."""
        rolls = sorted(roll for roll, _ in self.game.chances(state))
        unbroken = len(rolls) > 2 and rolls[-1] - rolls[0] == len(rolls) - 1
        return f"What do the dice show ({f'{rolls[0]} to {rolls[-1]}' if unbroken else ', '.join(map(str, rolls))})?"

    def outcome(self, state: State, dice: Sequence[int]) -> int:
        """Which of the game's `chances` these numbers come to."""
        if len(dice) != 1:
            raise BadInput(f"give one number. {self.dice(state)}")
        if dice[0] not in dict(self.game.chances(state)):
            raise BadInput(f"{dice[0]} is not possible. {self.dice(state)}")
        return dice[0]

    def roll(self, state: State, roll: int) -> str:
        """What one of the game's `chances` means."""
        return f"The dice show {roll}"

    def asks(self, state: State) -> str:
        """What the game is waiting for, or how it ended."""
        mover = self.game.mover(state)
        if mover is None:
            return self.ending(state)
        return self.dice(state) if mover is CHANCE else f"Turn: {self.chooser(state)}."

    def ending(self, state: State) -> str:
        """How a finished game ended, and why."""
        result, reason = self.game.ending(state)
        return f"Result: {self.setup.RESULT_NAMES[result]} ({reason})."

    def narrate(self, before: State, entry: Move | int, after: State) -> list[str]:
        """What a move or a roll did."""
        told = [self.move(before, entry) if isinstance(entry, Move) else self.roll(before, entry)]
        for side in Side:
            was, now = self.game.health(before, side).hp, self.game.health(after, side).hp
            if was != now:
                told.append(f"HP of {self.side(side)}: {was} → {now}")
        return [f"{clause[:1].upper()}{clause[1:]}." for clause in told]
