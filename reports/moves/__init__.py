"""What a move does and what it changes, in the engine's own numbers."""

import re
from collections.abc import Sequence

from ...files.replay import Moment
from ...rules import CHANCE, Move
from ...rules.systems import system_of, words_for
from ..words import said, sentence
from .turns import turn_clauses


def does(moment: Moment, moves: Move | Sequence[Move]) -> str:
    """A legal move, or a whole turn of points, in a few sentences. A bid has none: its scores say it all."""
    return " ".join(what_it_does(moment, (moves,) if isinstance(moves, Move) else tuple(moves)))


def what_it_does(moment: Moment, turn: tuple[Move, ...]) -> list[str]:
    """Sentences on what a turn would do, in the numbers of this fight."""
    if not system_of(moment.setup).bidding:
        return _in_any_game(moment, turn[0])
    return [said(moment.setup, clause) for clause in turn_clauses(moment.fight, moment.state, turn)]


def _in_any_game(moment: Moment, move: Move) -> list[str]:
    """What follows at once, and the roll that it leads to, less the question that asks for the dice."""
    game, words = moment.fight, words_for(moment.setup, moment.fight)
    later = game.after(moment.state, move)
    told = words.narrate(moment.state, move, later)[1:]
    if game.mover(later) is None:
        told.append(sentence(f"that ends the fight: {game.ending(later).reason}"))
    elif game.mover(later) is CHANCE:
        told += [each for each in re.split(r"(?<=[.?]) ", words.dice(later)) if not each.endswith("?")]
    return told
