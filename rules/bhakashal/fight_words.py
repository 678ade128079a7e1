"""A Bhakashal fight's own words, behind the interface that every system's words have."""

from ..game import Move
from ..words import Words
from .fight import Fight, State


class FightWords(Words[State]):
    game: Fight

    def round(self, state: State) -> int:
        return state.round

    def deed(self, state: State, move: Move) -> str:
        return self.game.words(state, move)

    move = deed  # its clauses say who acts

    def dice(self, state: State) -> str:
        return self.game.prompt(state).text

    asks = dice

    def narrate(self, before: State, entry: Move | int, after: State) -> list[str]:
        return self.game.narrate(before, entry, after)
