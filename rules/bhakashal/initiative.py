"""Initiative for a grapple: a d6 a side, low wins, and HP may lower it."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

from ..compiled import compiled
from ..game import PASS, SIDES, Move, Side
from .bidding import PAY, members, side_of
from .fighter import Fighter
from .house_rules import HouseRules


def modifier(side: Iterable[tuple[Fighter, int]]) -> int:
    """What a side adds to its d6, given each standing fighter and his HP. A group uses its worst member's."""
    return max(fighter.jack(hp) - fighter.dex_mod for fighter, hp in side)


@compiled
def score(die: int, modifier: int) -> int:
    """An initiative score: the d6 plus its modifier, and at least 1. Lower is better."""
    return max(1, die + modifier)


@compiled
def ways_to_win(own: int, other: int) -> int:
    """On how many of the 36 rolls the side with the modifier `own` is lower."""
    ways = 0
    for own_die in range(1, 7):
        for other_die in range(1, 7):
            ways += score(own_die, own) < score(other_die, other)
    return ways


@cache
def target_first(target: int, grapplers: int) -> float:
    """The chance that the target wins, from the two modifiers, with no HP spent and ties rolled again."""
    wins, losses = ways_to_win(target, grapplers), ways_to_win(grapplers, target)
    return wins / (wins + losses) if wins + losses else 0.5


class Race(NamedTuple):
    """The bidding on initiative. `turn` is None once it is over."""

    scores: tuple[int, int]
    hp: tuple[int, ...]
    spent: tuple[int, ...]
    turn: Side | None
    answering: bool = False
    least: tuple[int, int] = (1, 1)  # the lowest that HP can bring each score to

    @property
    def leader(self) -> Side | None:
        """The side with the lower score, or None on a tie."""
        target, grapplers = self.scores
        return None if target == grapplers else Side.TARGET if target < grapplers else Side.GRAPPLERS


def start_race(
    target: int, grapplers: int, hp: tuple[int, ...], rules: HouseRules, least: tuple[int, int] = (1, 1)
) -> Race:
    """The bidding on initiative as it begins. The side behind opens, and the target on a tie."""
    opener = Side.TARGET if target >= grapplers else Side.GRAPPLERS
    return Race((target, grapplers), hp, (0,) * len(hp), opener if rules.hp_on_initiative else None, least=least)


def race_moves(race: Race, rules: HouseRules) -> Sequence[Move]:
    """The legal moves in the bidding on initiative: to pass, or for one fighter to pay 1 HP."""
    scores, hp, spent, turn, _, least = race
    if turn is None or scores[place := SIDES.index(turn)] <= least[place]:
        return (PASS,)
    return (PASS, *[PAY[who] for who in members(turn, len(hp)) if rules.may_pay(hp[who], spent[who])])


def after_race_move(race: Race, move: Move) -> Race:
    """The bidding on initiative after 1 HP is paid, or after a pass."""
    if move.by is None:
        turn = None if race.answering or race.turn is None else race.turn.other
        return Race(race.scores, race.hp, race.spent, turn, True, race.least)
    (target, grapplers), hp, spent = race.scores, list(race.hp), list(race.spent)
    hp[move.by] -= 1
    spent[move.by] += 1
    scores = (target - 1, grapplers) if side_of(move.by) is Side.TARGET else (target, grapplers - 1)
    return Race(scores, tuple(hp), tuple(spent), race.turn, least=race.least)
