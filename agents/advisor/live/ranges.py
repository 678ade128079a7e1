"""Advice for a side that knows the other's HP only within a range."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from ....bouts.replay import Moment
from ....files.log.acts import SetHp
from ....rules.systems import words_for
from ....solver.answer import gap
from ..advice import Moves
from .decision import Decision

_MOST_GUESSES = 16


class Guess(NamedTuple):
    """HP for each fighter who has a range, and the turn that would be better there than the advised one, if any."""

    hp: tuple[int, ...]
    better: Moves | None


class Ranges(NamedTuple):
    """How advice depends on the HP of `fighters`. `whole` says whether every HP in their ranges was tried."""

    fighters: tuple[int, ...]
    guesses: tuple[Guess, ...]
    whole: bool


def unknown(moment: Moment) -> dict[int, range]:
    """The ranges that the side to move has to go by."""
    believed = {who: hp for who in range(len(moment.hp)) if (hp := moment.believed(who))}
    return {who: hp for who, hp in believed.items() if moment.setup.side_of(who) is not moment.side}


def guessed(moment: Moment) -> list[Moment]:
    """The fight at every mix of HP in the ranges; of too many, at some that are evenly spread."""
    ranges = unknown(moment)
    most = max(2, int(_MOST_GUESSES ** (1 / max(1, len(ranges))) + 1e-9))
    spread = [
        sorted({hp[round(place * (len(hp) - 1) / (most - 1))] for place in range(most)}) for hp in ranges.values()
    ]
    mixes = list(product(*spread))
    # Past four ranges even their ends make too many. The step is odd so that the last fighter's HP still varies.
    mixes = mixes[:: (len(mixes) - 1) // _MOST_GUESSES + 1 | 1] if len(mixes) > _MOST_GUESSES else mixes
    return [_with_hp(moment, dict(zip(ranges, mix, strict=True))) for mix in mixes]


def _with_hp(moment: Moment, guess: dict[int, int]) -> Moment:
    """A guess above a man's maximum raises it, since the side that guesses doesn't know that either."""
    setup = moment.setup
    if over := {who: hp for who, hp in guess.items() if hp > setup.fighters[who].max_hp}:
        all_ = tuple(replace(each, max_hp=over.get(who, each.max_hp)) for who, each in enumerate(setup.fighters))
        larger = replace(setup, target=all_[0], grapplers=all_[1 : setup.gang.stop], allies=all_[setup.gang.stop :])
        moment = replace(moment, words=words_for(larger))
    for who, hp in guess.items():
        moment = moment.after(SetHp(who, hp))
    return moment


def best_on_average(decisions: Sequence[Decision]) -> Moves:
    """Of the turns that are best at some guess. Among equals it is the shortest."""
    turns = dict.fromkeys(each.best for each in decisions)
    if len(turns) == 1:
        return decisions[0].best
    return max(turns, key=lambda moves: (round(sum(each.value(moves) for each in decisions), 9), -len(moves)))


def dependence(moment: Moment, decisions: Sequence[Decision], moves: Moves) -> Ranges | None:
    if not (ranges := unknown(moment)):
        return None
    guesses = tuple(
        Guess(
            tuple(each.moment.hp[who] for who in ranges),
            each.best if gap(each.value(each.best), each.value(moves)) else None,
        )
        for each in decisions
    )
    whole = all({each.moment.hp[who] for each in decisions} == set(hp) for who, hp in ranges.items())
    return Ranges(tuple(ranges), guesses, whole)
