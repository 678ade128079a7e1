"""A way to play a fight that is too large to solve.

The choice at hand is searched in the engine, with everyone's true HP. What follows it is judged by a plain fight in
which nobody strikes or boosts, and every contest has the odds and the price that a sample of rolls shows.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from random import Random
from typing import NamedTuple

import numpy as np

from ...rules import Move, Result, Side, bhakashal
from ...rules.bhakashal.bidding import NO_ROLL, Bidding, Stage
from ...rules.bhakashal.bonus import grapple_bonus
from ...rules.bhakashal.fight import Fight, State, sheet
from ...rules.dice import D20
from ...rules.game import SIDES
from ..bidding.endings import RESULTS, Endings, Floats, contest_endings, contest_endings_work
from ..bidding.position import SolvedPosition
from ..bidding.turn import Turn
from ..budget import BUDGET, Work
from ..motives import Motive, Motives
from ..outlook import ANY_MARK, Outlook
from ..search import TooLarge, best_of
from ..solved import SolvedGame
from .exact.grid import COLUMNS, Gang, every_gang
from .exact.points import At, Next, Point
from .exact.solution import Progress
from .lookahead import POINT_BY_POINT, Aftermath, Lookahead, rollers_in

_QUICK = Work(1.5e-3, BUDGET.memory)  # for one bidding of the many in a sample
_FOR_ADVICE = Work(0.1, BUDGET.memory)
_SAMPLES = 2 * len(D20)
_HORIZON = 12  # rounds: a longer fight is judged as one of this length
_ONE_BLOW = 6  # HP that a single blow might well take
_LEAST_STAKE = 1e-6
_RESULT_COLUMNS = len(Result)


class _Shape(NamedTuple):
    """All that the plain fight knows of HP."""

    standing: Gang
    wounded: bool  # the target is


def _then(contest: Floats, changes: Floats) -> Floats:
    """A contest's outlooks, carried on by what each of its results goes on to change."""
    carried: Floats = contest[..., :_RESULT_COLUMNS] @ changes
    carried[..., _RESULT_COLUMNS:] += contest[..., _RESULT_COLUMNS:]
    return carried


class _Bid(NamedTuple):
    """A bidding solved alone, for stakes that stand for the rest of the fight."""

    alone: SolvedPosition
    changes: Floats

    def outlook(self, state: Bidding) -> Outlook:
        return Outlook(*_then(np.array(self.alone.outlook(state)), self.changes).tolist())

    def turn(self, state: Bidding) -> Turn:
        return self.alone.turn(state)


class RoughFight(Lookahead):
    """`effort` is for each bidding. A change is an outlook whose health is counted from where it starts."""

    def __init__(self, fight: Fight, motives: Motives, effort: Work = _FOR_ADVICE) -> None:
        super().__init__(fight, motives)
        self.effort = effort
        self._prepared = False
        self._contest = SolvedGame(bhakashal.Contest(fight.setup), motives)
        self._change = lru_cache(maxsize=None)(self._new_change)
        self._sampled = lru_cache(maxsize=None)(self._new_sampled)

    @property
    def ready(self) -> bool:
        return self._prepared

    def prepare(self, progress: Progress | None = None, state: State | None = None) -> None:
        gangs = every_gang(self.course.grapplers)
        for done, gang in enumerate(gangs):
            if progress:
                progress(done / len(gangs))
            for boosted in (False, True):
                self._sampled(_Shape(gang, self._shape(self.setup.hp).wounded), True, Side.GRAPPLERS, boosted)
        self.outlook(self.fight.start())
        self._prepared = True

    def _shape(self, hp: Sequence[int]) -> _Shape:
        return _Shape(tuple([who for who in self.course.grapplers if hp[who]]), bool(self.setup.target.jack(hp[0])))

    def outlook_at(self, point: Point, hp: tuple[int, ...], way: int = 0) -> Outlook:
        near = point._replace(round=max(point.round, self.course.rounds - _HORIZON), edges=())
        *chances, his, theirs, wounded, their_wounded, _, _ = self._change(
            self.course.plain(near), self._shape(hp), way
        )
        target, gang = self.setup.health(hp, Side.TARGET), self.setup.health(hp, Side.GRAPPLERS)
        health = target.hp + his, gang.hp + theirs, target.wounded + wounded, gang.wounded + their_wounded
        return Outlook._make((*chances, *health, 0.0, 0.0))

    def _new_change(self, point: Next, shape: _Shape, way: int = 0) -> Outlook:
        course = self.course
        if isinstance(point, Result):
            return Outlook(*np.eye(COLUMNS)[RESULTS.index(point)].tolist())
        if point.at is At.FREE:
            return self._chosen(Side.GRAPPLERS, shape, course.on(point, At.INITIATIVE), Result.ESCAPED)
        if point.at is At.ESCAPE:
            return self._chosen(Side.TARGET, shape, course.fled(point), course.next_round(point))
        if point.at is At.INITIATIVE:
            first = float(point.first is Side.TARGET) if point.first else self.setup.target_first(self._typical(shape))
            ways = (self._change(course.contest(point), shape, way) for way in (0, 1))
            return Outlook.mixed(zip(ways, (first, 1 - first), strict=True))
        if point.at is At.OUTSIDER:
            return self._change((course.rejoined if point.who in shape.standing else course.stayed_out)(point), shape)
        if point.at is not At.CONTEST:
            return self._change(course.contest(point), shape)
        rollers, held = course.rollers(point, shape.standing), bool(point.holders)
        opener = (point.first or Side.GRAPPLERS) if held else SIDES[way]
        contest = self._sampled(_Shape(rollers, shape.wounded), held, opener, held and bool(way))
        aftermath = Aftermath(*course.after_contest(point, rollers, opener))
        return Outlook(*_then(contest, self._changes(aftermath, shape)).tolist())

    def _chosen(self, side: Side, shape: _Shape, *options: Next) -> Outlook:
        changes = [self._change(option, shape) for option in options]
        return changes[best_of(changes, side, self.motives)]

    def _changes(self, aftermath: Aftermath, shape: _Shape) -> Floats:
        near = self.course.rounds - _HORIZON
        points = (
            self.course.plain(each._replace(round=near)) if isinstance(each, Point) and each.round < near else each
            for each in aftermath
        )
        return np.array([self._change(point, shape) for point in points])

    def _typical(self, shape: _Shape) -> tuple[int, ...]:
        target = self.setup.target
        his = min(target.hp, max(1, 2 * target.half // 3)) if shape.wounded else max(target.hp, target.half)
        return (his, *(self.setup.hp[who] * (who in shape.standing) for who in self.course.grapplers))

    def _new_sampled(self, rolling: _Shape, held: bool, opener: Side, boosted: bool) -> Floats:
        hp = self._typical(rolling)
        _, *theirs = self.setup.bonuses(hp)
        his = grapple_bonus(self.setup.target, self.game.rules, hp[0], boosted=boosted)
        bonuses = [bonus if left else None for bonus, left in zip((his, *theirs), hp, strict=True)]
        roots = list(_rolled(Bidding((), hp, (0,) * len(hp), opener, Stage.SPENDING, held), bonuses))
        outlooks = [SolvedPosition(self._contest, root, _QUICK).outlook(root) for root in roots]
        change: Floats = np.mean(outlooks, axis=0) - Outlook.at(self._contest, roots[0])
        return change

    def outlook_while_rolling(self, state: State) -> Outlook:
        rollers, hp = sheet.rollers(self.setup, state), state.hp
        bonuses = [sheet.grapple_bonus(self.setup, state, who) if who in rollers else None for who in range(len(hp))]
        so_far = Bidding(
            state.now.scores, hp, (0,) * len(hp), state.first or Side.GRAPPLERS, Stage.SPENDING, state.held
        )
        roots = _rolled(so_far, bonuses)
        return Outlook.mixed((self._bid(state, root, _QUICK).outlook(root), 1 / _SAMPLES) for root in roots)

    def solve_position(self, state: State, bidding: Bidding) -> _Bid:
        return self._bid(state, bidding, self.effort)

    def _bid(self, state: State, bidding: Bidding, effort: Work) -> _Bid:
        changes = self._changes(self.aftermath(state, rollers_in(bidding)), self._shape(state.hp))
        motives = Motives(*(self._staked(side, changes) for side in Side))
        return _Bid(SolvedPosition(SolvedGame(self._contest.engine, motives), bidding, effort), changes)

    def _staked(self, side: Side, changes: Floats) -> Motive:
        """The motive that ranks a contest's results as the rest of the fight does."""
        motive = self.motives[side]
        escaped, standoff, held = (Outlook(*change).value(side, motive, ANY_MARK) for change in changes.tolist())
        win, loss = (escaped, held) if side is Side.TARGET else (held, escaped)
        stake = win - loss if abs(win - loss) > _LEAST_STAKE else _LEAST_STAKE
        return replace(motive, stake=stake, standoff=(standoff - loss) / stake)

    def endings(self, state: State, bidding: Bidding) -> Endings:
        budgets = self._contest.budgets(bidding)
        if not contest_endings_work(budgets)[0].fits(BUDGET):
            raise TooLarge("too many HP are in play to weigh the whole fight. Cap them, as in --rule hp_cap=20")
        alone = contest_endings(self.setup, self.motives, bidding.hp, budgets)
        changes = self._changes(self.aftermath(state, rollers_in(bidding)), self._shape(state.hp))
        return Endings(_then(alone.ranked[alone.keys >> alone.half], changes), alone.offsets, self.motives)


class RoughHabits(RoughFight):
    """For many simulated fights: bids are quick, and a choice of action is made once for all HP that are much alike."""

    def __init__(self, fight: Fight, motives: Motives) -> None:
        super().__init__(fight, motives, _QUICK)
        self._habits: dict[object, list[Move]] = {}

    def turn(self, state: State) -> list[Move]:
        if state.now.bidding or state.step in POINT_BY_POINT:
            return super().turn(state)
        fighters = zip(self.setup.fighters, state.hp, strict=True)
        alike = state._replace(hp=tuple(hp and 1 + (hp >= fighter.half) + (hp > _ONE_BLOW) for fighter, hp in fighters))
        if alike not in self._habits:
            self._habits[alike] = super().turn(state)
        return self._habits[alike]


def _rolled(so_far: Bidding, bonuses: Sequence[int | None]) -> Iterator[Bidding]:
    """A sample of the dice still to come, in which each fighter rolls each face equally often, and always alike."""
    columns = []
    for who, bonus in list(enumerate(bonuses))[len(so_far.scores) :]:
        dice = Random(who).sample([die for die, _ in D20] * (_SAMPLES // len(D20)), _SAMPLES)
        columns.append([NO_ROLL if bonus is None else die + bonus for die in dice])
    return (so_far._replace(scores=so_far.scores + scores) for scores in zip(*columns, strict=True))
