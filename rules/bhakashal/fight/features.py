"""A state as a list of numbers, the same length for every fight."""

from collections.abc import Hashable, Iterable
from itertools import count
from typing import TypeVar

from ...game import Side
from ..bidding import MOST_ROLLING, NO_ROLL, Stage
from ..extras import MOST_EXTRAS
from ..setup import Setup
from .conditions import CONDITIONS
from .effects import CHOICES
from .state import Blow, State, Step, Task, Timed, Why

_Key = TypeVar("_Key", bound=Hashable)
_next = count()


def _places(keys: Iterable[_Key]) -> dict[_Key, int]:
    return {key: next(_next) for key in keys}


_FIGHTERS = range(1 + MOST_ROLLING)
_ROUND, _ROUNDS_LEFT, _BOOSTS, _PURSUITS, _BOOSTED, _HELD, _ANSWERING = _places(range(7)).values()
_TOTAL, _NEED, _THROWN, _THEN_WHO, _ROUTED = _places(range(5)).values()
_ARM, _FLEEING, _BEHIND, _CHARGE, _GRADE, _WINDED = _places(range(6)).values()
_FIRST, _TURN = _places(Side), _places(Side)
_HP, _HALF, _JACK, _HOLDING, _LEAVER, _ROLLED, _SCORE, _SPENT, _WHO, _BY, _AT = (_places(_FIGHTERS) for _ in range(11))
_STEP, _THEN, _WHY, _EFFECT = _places(Step), _places(Step), _places(Why), _places(CHOICES)
_TIMED = _places((index, progress) for index in range(MOST_EXTRAS) for progress in Timed)
_MARKS = _places((who, name) for who in _FIGHTERS for name in CONDITIONS)
LENGTH = next(_next)


class Features:
    """Most of the numbers are 0 at any time, so only the others are written."""

    def __init__(self, setup: Setup) -> None:
        self._rounds = setup.encounter.rounds
        self._critical = setup.house_rules.critical
        self._halves = [fighter.half for fighter in setup.fighters]
        self._blank = [0.0] * LENGTH
        for who, half in enumerate(self._halves):
            self._blank[_HALF[who]] = half / 10

    def of(self, state: State) -> list[float]:
        numbers = self._blank.copy()
        numbers[_ROUND] = state.round / self._rounds
        numbers[_ROUNDS_LEFT] = (self._rounds - state.round) / 10
        numbers[_BOOSTS], numbers[_PURSUITS] = state.boosts / 2, state.pursuits / 2
        numbers[_BOOSTED], numbers[_HELD] = float(state.boosted), float(state.held)
        for who, hp in enumerate(state.hp):
            numbers[_HP[who]], numbers[_JACK[who]] = hp / 10, float(hp < self._halves[who])
        for who in state.holders:
            numbers[_HOLDING[who]] = 1.0
        if state.leaver:
            numbers[_LEAVER[state.leaver]] = 1.0
        if state.first:
            numbers[_FIRST[state.first]] = 1.0
        for timed in enumerate(state.timed):
            numbers[_TIMED[timed]] = 1.0
        for mark in state.marks:
            numbers[_MARKS[mark.who, mark.name]] = (mark.value or mark.left) / 2
        if then := state.then:
            numbers[_THEN[then.step]], numbers[_THEN_WHO] = 1.0, then.who / 4
            numbers[_ROUTED] = float(then.why is Why.ROUTED)
        numbers[_THROWN] = (then or state.now).thrown / 2
        self._task(numbers, state.now)
        return numbers

    def _task(self, numbers: list[float], now: Task) -> None:
        numbers[_STEP[now.step]] = numbers[_WHY[now.why]] = numbers[_WHO[now.who]] = 1.0
        numbers[_TOTAL], numbers[_NEED], numbers[_SPENT[now.who]] = now.total / 20, now.need / 20, now.spent / 10
        scores = now.scores
        if bids := now.bidding or now.race:
            scores = bids.scores
            answering = now.race.answering if now.race else now.bidding and now.bidding.stage is Stage.ANSWERING
            numbers[_ANSWERING] = float(bool(answering))
            if bids.turn:
                numbers[_TURN[bids.turn]] = 1.0
            for who, spent in enumerate(bids.spent):
                numbers[_SPENT[who]] = spent / 10
        par = self._critical if now.step in (Step.CONTEST, Step.BIDDING) else 0
        for who, score in enumerate(scores):
            if score != NO_ROLL:
                numbers[_ROLLED[who]], numbers[_SCORE[who]] = 1.0, (score - par) / 10
        if now.blow:
            _blow(numbers, now.blow)


def _blow(numbers: list[float], blow: Blow) -> None:
    numbers[_BY[blow.by]] = numbers[_AT[blow.at]] = 1.0
    numbers[_ARM], numbers[_GRADE], numbers[_WINDED] = blow.arm / 3, blow.grade / 3, float(blow.winded)
    numbers[_FLEEING], numbers[_BEHIND], numbers[_CHARGE] = float(blow.fleeing), float(blow.behind), float(blow.charge)
    if blow.effect:
        numbers[_EFFECT[blow.effect]] = 1.0
