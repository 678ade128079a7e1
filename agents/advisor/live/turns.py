"""Whole turns: one move, or every point of a bid, a race or a top-up."""

from collections.abc import Callable, Iterable
from functools import reduce

from ....bouts.replay import Moment
from ....rules import PASS, Move
from ....rules.bhakashal.fight import State

Moves = tuple[Move, ...]


def after(moment: Moment, moves: Iterable[Move]) -> Moment:
    return reduce(Moment.after, moves, moment)


def whole_turn(moment: Moment, choose: Callable[[State], Move]) -> Moves:
    """What `choose` does until the turn is over."""
    moves = [choose(moment.state)]
    later = moment.after(moves[0])
    while moves[-1] != PASS and moment.same_turn(later):
        moves.append(choose(later.state))
        later = later.after(moves[-1])
    return tuple(moves)


def closed(moment: Moment, moves: Moves) -> Moves:
    """With the pass that ends the turn, if it needs one."""
    return (*moves, PASS) if PASS not in moves and moment.same_turn(after(moment, moves)) else moves


def plain_turns(moment: Moment, legal: Callable[[State], Iterable[Move]]) -> list[Moves]:
    """Each move, and each number of times that it can be made in one turn."""
    turns = []
    for move in legal(moment.state):
        moves: Moves = (move,)
        turns.append(closed(moment, moves))
        while move != PASS and moment.same_turn(later := after(moment, moves)) and move in legal(later.state):
            moves += (move,)
            turns.append(closed(moment, moves))
    return turns
