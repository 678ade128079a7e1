"""A fight's log graded: what each decision gave away, apart from what the dice did."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal, NamedTuple

from ...bouts.replay import Beat, History, Journal, Moment
from ...files.log import find_log
from ...files.log.acts import Chooser, Join, Moved, Overrule, Remove, spelt
from ...rules import Move, Side
from ...rules.bhakashal import Setup
from ...rules.bhakashal.fight import Step
from ...rules.game import Ending
from ...solver.outlook import TOLERANCE, Outlook
from ...solver.scenario import BhakashalScenario, Scenario
from .answers import assumptions, by_side
from .fight_advisor import FightAdvisor
from .live.judges import FightJudge
from .live.turns import Moves

Part = Literal["expected", "luck", "own_decisions", "other_sides_decisions", "overrules", "rest", "outcome"]
PARTS: tuple[Part, ...] = ("expected", "luck", "own_decisions", "other_sides_decisions", "overrules", "rest", "outcome")
Worth = dict[Side, float]


class Decision(NamedTuple):
    """One real decision: a whole turn, where it was one of points. `better` is None if nothing was given away."""

    moment: Moment
    side: Side
    by: Chooser
    played: Moves
    better: Moves | None
    given_away: float


class Throw(NamedTuple):
    """The dice of one step, and the HP by which they changed each side's prospects."""

    beats: tuple[Beat, ...]
    luck: Worth


@dataclass(frozen=True)
class Review:
    """In each side's `account`, the parts before `outcome` add up to it. `method` is None if all is exact."""

    scenario: BhakashalScenario
    ending: Ending | None
    decisions: tuple[Decision, ...]
    throws: tuple[Throw, ...]
    account: dict[Part, Worth]
    method: str | None
    cut_off: bool

    @property
    def exact(self) -> bool:
        return self.method is None

    def given_away(self, side: Side) -> float:
        return sum(decision.given_away for decision in self.decisions if decision.side is side)

    def to_json(self) -> dict[str, Any]:
        return {
            "decisions": [_decision_json(decision) for decision in self.decisions],
            "given_away": by_side(self.given_away),
            "luck": by_side(self.account["luck"].__getitem__),
            "rolls": [_throw_json(throw) for throw in self.throws],
            "account": {part: by_side(worth.__getitem__) for part, worth in self.account.items()},
            "result": self.ending and self.ending.result.value,
            "exact": self.exact,
            "method": self.method,
            "cut_off": self.cut_off,
            **assumptions(self.scenario),
        }


def _decision_json(decision: Decision) -> dict[str, Any]:
    return {
        "round": decision.moment.state.round,
        "step": decision.moment.state.step.value,
        "side": decision.side.value,
        "by": decision.by,
        "played": [*map(spelt, decision.played)],
        "better": decision.better and [*map(spelt, decision.better)],
        "given_away": decision.given_away,
    }


def _throw_json(throw: Throw) -> dict[str, Any]:
    state, dice = throw.beats[0].before.state, [beat.what for beat in throw.beats]
    return {"round": state.round, "step": state.step.value, "dice": dice, "luck": by_side(throw.luck.__getitem__)}


def review(log: str | os.PathLike[str], progress: Callable[[float], None] | None = None) -> Review:
    """Grade a fight, finished or not, from its log's file or a built-in's name. It solves the whole fight first."""
    journal = Journal(find_log(log))
    history = journal.history
    books = _Books(history, progress)
    for event in _events(history):
        books.enter(event)
    now = history.now
    books.account["outcome"] = books.worth(now)
    ending = now.fight.ending(now.state) if now.state.step is Step.OVER else None
    graded = tuple(books.decisions), tuple(books.throws), books.account
    return Review(history.first, ending, *graded, books.method, journal.cut_off)


def _events(history: History) -> Iterator[list[Beat]]:
    """Whole turns, whole groups of dice and runs of overrules, however they were entered."""
    event: list[Beat] = []
    for beat in (beat for entry in history.played for beat in entry):
        if event and not _continues(event[-1], beat):
            yield event
            event = []
        event.append(beat)
    if event:
        yield event


def _continues(last: Beat, beat: Beat) -> bool:
    if isinstance(last.what, Move) and isinstance(beat.what, Move):
        return last.leaves_turn_open
    if isinstance(last.what, Overrule) and isinstance(beat.what, Overrule):
        return True
    step = last.before.state.step
    grouped = step in (Step.INITIATIVE, Step.CONTEST) and bool(beat.before.state.now.scores)
    return isinstance(last.what, int) and isinstance(beat.what, int) and grouped and beat.before.state.step is step


class _Books:
    """Follows what the fight is worth to each side, and books every change to its cause."""

    def __init__(self, history: History, progress: Callable[[float], None] | None) -> None:
        self._first, self._progress = history.first, progress
        self._advisor = cache(self._new_advisor)
        self._mark = Outlook.at(history.start.fight, history.start.state)  # what losses are counted from
        self.decisions: list[Decision] = []
        self.throws: list[Throw] = []
        self.method: str | None = None
        self.account: dict[Part, Worth] = {part: dict.fromkeys(Side, 0.0) for part in PARTS}
        self._worth = self.account["expected"] = self.worth(history.start)

    def _new_advisor(self, setup: Setup) -> FightAdvisor:
        return FightAdvisor(Scenario(setup, self._first.motives))

    def _solving(self, share: float) -> None:
        if self._progress and share < 1:  # nearly every position is solved already, which is no news
            self._progress(share)

    def _valued(self, outlook: Outlook) -> Worth:
        return {side: outlook.value(side, self._first.motives[side], self._mark) for side in Side}

    def worth(self, moment: Moment) -> Worth:
        """With best play from here, and counting all that has been lost since the start."""
        fight, state, _ = moment
        if state.step is Step.OVER:
            return self._valued(Outlook.at(fight, state, fight.ending(state).result))
        advisor = self._advisor(fight.setup)
        advisor.prepare(self._solving, state=state)
        self.method = self.method or advisor.method(state).estimated
        return self._valued(advisor.outlook(state))

    def enter(self, event: list[Beat]) -> None:
        first, after = event[0], event[-1].after
        for beat in event:
            if isinstance(beat.what, Join | Remove):  # his HP are neither gained nor lost
                was, now = (Outlook.at(moment.fight, moment.state) for moment in (beat.before, beat.after))
                self._mark = Outlook(*(mark + new - old for mark, new, old in zip(self._mark, now, was, strict=True)))
        before, self._worth = self._worth, self.worth(after)
        change = {side: self._worth[side] - before[side] for side in Side}
        if isinstance(first.act, Moved):
            self._grade(event, first.act.by, change)
        elif isinstance(first.what, int):
            self.throws.append(Throw(tuple(event), change))
            self._book("luck", change)
        else:
            self._book("overrules", change)

    def _book(self, part: Part, change: Worth) -> None:
        for side, hp in change.items():
            self.account[part][side] += hp

    def _grade(self, event: list[Beat], by: Chooser, change: Worth) -> None:
        moment, played = event[0].before, tuple(beat.what for beat in event if isinstance(beat.what, Move))
        advisor = self._advisor(moment.fight.setup)
        judge = FightJudge(advisor.scenario, advisor, moment)
        side, lost = judge.side, judge.gives_away(played)
        gift = self._worth[side.other] - self._valued(judge.outlook(judge.best))[side.other]
        self._book("own_decisions", {side: -lost})
        self._book("other_sides_decisions", {side.other: gift})
        self._book("rest", {side: change[side] + lost, side.other: change[side.other] - gift})
        values = [self._worth[side], *(self._valued(outlook)[side] for _, outlook in advisor.options(moment.state))]
        if lost or max(values) - min(values) > TOLERANCE:
            self.decisions.append(Decision(moment, side, by, played, judge.best if lost else None, lost))
