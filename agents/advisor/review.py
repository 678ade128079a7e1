"""A fight's log graded: what each decision gave away, apart from what the dice did."""

import os
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from time import perf_counter
from typing import Any, Literal, NamedTuple

from ...files.log import find_log
from ...files.log.acts import Chooser, Join, Moved, Overrule, Remove, spelt
from ...files.replay import Beat, History, Journal, Moment
from ...rules import Move, Side
from ...rules.game import Ending
from ...rules.systems import system_of
from ...solver.answer import EXACT, Answer, Basis, by_side, gap
from ...solver.outlook import TOLERANCE, Outlook, blow_discount_in_step
from ...solver.progress import Progress, part
from .advice import Moves
from .advisor import Advisor
from .decide import assumed_scenario, decide
from .decision import Decision
from .live import LiveAdvisor
from .ranges import OnAverage

Part = Literal["expected", "luck", "own_decisions", "other_sides_decisions", "overrules", "rest", "outcome"]
PARTS: tuple[Part, ...] = ("expected", "luck", "own_decisions", "other_sides_decisions", "overrules", "rest", "outcome")
Worth = dict[Side, float]


class Graded(NamedTuple):
    """One real decision: a whole turn, where it was one of points.

    `given_away` is what it cost against the advice, which is `better` if that is anything. `against_best_play` is
    what it would cost if both sides then played perfectly.
    """

    moment: Moment
    side: Side
    by: Chooser
    played: Moves
    better: Moves | None
    advised: bool
    given_away: float
    against_best_play: float


class Throw(NamedTuple):
    """The dice of one step, and the HP by which they changed each side's prospects."""

    beats: tuple[Beat, ...]
    luck: Worth


@dataclass(frozen=True)
class Review(Answer):
    """A fight's graded decisions and dice, and what each side won or lost by them.

    In each side's `account`, the parts before `outcome` add up to it. `outlook` is from the log's end on.
    """

    ending: Ending | None
    decisions: tuple[Graded, ...]
    throws: tuple[Throw, ...]
    account: dict[Part, Worth]
    cut_off: bool

    @property
    def result(self) -> str | None:
        """In the system's own word, or None if the fight is not over."""
        return self.ending and self.scenario.setup.RESULT_NAMES[self.ending.result]

    def given_away(self, side: Side) -> float:
        """The HP that all of a side's decisions cost against the advice."""
        return sum(decision.given_away for decision in self.decisions if decision.side is side)

    def to_json(self) -> dict[str, Any]:
        return super().to_json() | {
            "decisions": [_decision_json(decision) for decision in self.decisions],
            "given_away": by_side(self.given_away),
            "luck": by_side(self.account["luck"].__getitem__),
            "rolls": [_throw_json(throw) for throw in self.throws],
            "account": {part: by_side(worth.__getitem__) for part, worth in self.account.items()},
            "result": self.result,
            "cut_off": self.cut_off,
        }


def _decision_json(decision: Graded) -> dict[str, Any]:
    return {
        "round": decision.moment.round,
        "step": str(decision.moment.step),
        "side": decision.side.value,
        "played": [*map(spelt, decision.played)],
        "better": decision.better and [*map(spelt, decision.better)],
        **{key: getattr(decision, key) for key in ("by", "given_away", "advised", "against_best_play")},
    }


def _throw_json(throw: Throw) -> dict[str, Any]:
    moment, dice = throw.beats[0].before, [beat.what for beat in throw.beats]
    return {"round": moment.round, "step": str(moment.step), "dice": dice, "luck": by_side(throw.luck.__getitem__)}


def review(log: str | os.PathLike[str], progress: Progress | None = None, estimate: bool = False) -> Review:
    """Grade a fight, finished or not, from its log's file or a built-in's name.

    It waits for exact tables under simple effects, or if the fight did. With `estimate` it never uses them.
    """
    journal, began = Journal(find_log(log)), perf_counter()
    history = journal.history
    books = _Books(history, estimate, part(progress, 0, 0.5))
    for at, event in _events(history):
        part(progress, 0.5, 1)(at / len(books.beats))
        books.enter(at, event)
    now, account = history.now, books.account
    account["outcome"] = books.valued(books.outlook)
    answer = history.first, books.outlook, books.mark, books.basis, perf_counter() - began
    ending = now.fight.ending(now.state) if now.over else None
    return Review(*answer, ending, tuple(books.decisions), tuple(books.throws), account, journal.cut_off)


def _events(history: History) -> Iterator[tuple[int, list[Beat]]]:
    """Whole turns, whole groups of dice and runs of overrules, however they were entered, each after its place."""
    beats, first = history.beats, 0
    for at in range(1, len(beats) + 1):
        if at == len(beats) or not _continues(beats[at - 1], beats[at]):
            yield first, beats[first:at]
            first = at


def _continues(last: Beat, beat: Beat) -> bool:
    if isinstance(last.what, int) and isinstance(beat.what, int):
        return len(last.before.rolls) > 1
    return beat.continues(last) or (isinstance(last.what, Overrule) and isinstance(beat.what, Overrule))


class _Books:
    """Follows what the fight is worth to each side, and books every change to its cause."""

    def __init__(self, history: History, estimate: bool, progress: Progress) -> None:
        start, setup = history.start, history.start.setup
        self._history, self.beats, self._motives = history, history.beats, history.first.motives
        wait = history.settings.wait or (system_of(setup).bidding and setup.house_rules.effects == "simple")
        self._live = LiveAdvisor()
        self._advisors = partial(self._live.advisor, wait=wait, estimate=estimate)
        self._advisor(start).prepare(progress)
        self.mark = Outlook.at(start.fight, start.state)  # what losses are counted from
        self.decisions: list[Graded] = []
        self.throws: list[Throw] = []
        self.basis = EXACT
        self.account: dict[Part, Worth] = {part: dict.fromkeys(Side, 0.0) for part in PARTS}
        self.outlook = self._outlook_at(start)
        self.account["expected"] = self.valued(self.outlook)

    def _advisor(self, moment: Moment) -> Advisor:
        return self._advisors(self._history.scenario_at(moment))

    def valued(self, outlook: Outlook) -> Worth:
        """Counting all that has been lost since the start."""
        return {side: outlook.value(side, self._motives[side], self.mark) for side in Side}

    def _outlook_at(self, moment: Moment) -> Outlook:
        if moment.over:
            return Outlook.at(moment.fight, moment.state, moment.fight.ending(moment.state).result)
        advisor = self._advisor(moment)
        self.basis = Basis.weakest([self.basis, advisor.method(moment.state)])
        return advisor.valuer(moment.state).outlook(moment.state)  # as its decisions are valued

    def enter(self, at: int, event: list[Beat]) -> None:
        first, before = event[0], self.valued(self.outlook)
        booked = self._grade(at, event, first.act.by) if isinstance(first.act, Moved) else dict.fromkeys(Side, 0.0)
        for beat in event:
            self._move_mark(beat)
        self.outlook = self._outlook_at(event[-1].after)
        change = {side: hp - before[side] - booked[side] for side, hp in self.valued(self.outlook).items()}
        if isinstance(first.what, int):
            self.throws.append(Throw(tuple(event), change))
        cause: Part = "rest" if isinstance(first.what, Move) else "luck" if isinstance(first.what, int) else "overrules"
        for side, hp in change.items():
            self.account[cause][side] += hp

    def _move_mark(self, beat: Beat) -> None:
        before, after = beat.before, beat.after
        if isinstance(beat.what, Join | Remove):  # his HP are neither gained nor lost
            was, now = (Outlook.at(moment.fight, moment.state) for moment in (before, after))
            self.mark = Outlook(*(mark + new - old for mark, new, old in zip(self.mark, now, was, strict=True)))
        else:  # an outlook discounts only the blows to come, so the mark carries those that have fallen
            move = beat.what if isinstance(beat.what, Move) else None
            target, grapplers = blow_discount_in_step(before.fight, self._motives, before.state, move, after.state)
            self.mark = self.mark.after_blows(-target, -grapplers)

    def _grade(self, at: int, event: list[Beat], by: Chooser) -> Worth:
        """This gives what it has booked to each side's account."""
        moment, played = event[0].before, tuple(beat.what for beat in event if isinstance(beat.what, Move))
        history, unfinished = self._history.before(at), event[-1].leaves_turn_open
        # The advice is what the table was given. What a turn cost is then judged on the true HP.
        given, question = self._live.decision(history), self._live.question(history)._replace(advisors=self._advisors)
        advice, decision = given.best, given if self._serves(given) else decide(question)
        advised = Counter(played) <= Counter(advice) if unfinished else Counter(played) == Counter(advice)
        side, whole = decision.side, advice if advised else played
        if unfinished and not advised:
            whole += decide(question._replace(state=event[-1].after.state)).best
        best, got = (self.valued(decision.outlook(moves)) for moves in (advice, whole))
        lost, self.basis = gap(best[side], got[side]), Basis.weakest([self.basis, decision.basis])
        perfect = decide(question._replace(against=None)) if question.against else decision
        against_best_play = perfect.option(whole).gap
        if lost or against_best_play or self._matters(moment, perfect, whole):
            better = advice if lost else None
            self.decisions.append(Graded(moment, side, by, played, better, advised, lost, against_best_play))
        booked = {side: -lost, side.other: got[side.other] - best[side.other]}
        self.account["own_decisions"][side] += booked[side]
        self.account["other_sides_decisions"][side.other] += booked[side.other]
        return booked

    def _serves(self, given: Decision) -> bool:
        """Whether the table's decision was made on the true HP, and by the valuer that the review uses."""
        if isinstance(given, OnAverage) or not (advisors := given.question.advisors):
            return False
        scenario, state = assumed_scenario(given.question), given.question.state
        return advisors(scenario).method(state) == self._advisors(scenario).method(state)

    def _matters(self, moment: Moment, decision: Decision, played: Moves) -> bool:
        """Whether the moves differ in value."""
        outlooks = [decision.outlook(played), *(each for _, each in self._advisor(moment).options(moment.state))]
        values = [*map(decision.value, outlooks)]
        return len(moment.moves) > 1 and max(values) - min(values) > TOLERANCE
