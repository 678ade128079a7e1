"""A Bhakashal fight's own words, behind the interface that every system's words have."""

from ..game import Move
from ..words import Words
from .fight import Fight, Position


class FightWords(Words[Position]):
    """A Bhakashal fight's words, behind the interface that every system's words have."""

    game: Fight

    def round(self, state: Position) -> int:
        return state.round

    def deed(self, state: Position, move: Move) -> str:
        return self.game.words(state, move)

    move = deed  # its clauses say who acts

    def dice(self, state: Position) -> str:
        return self.game.prompt(state).text

    asks = dice

    def narrate(self, before: Position, entry: Move | int, after: Position) -> list[str]:
        return self.game.narrate(before, entry)
