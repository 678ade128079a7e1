"""Best play from any state of the engine: a search of its next few steps, down to points whose outlooks are known."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

from ...rules import PASS, Move, Side, bhakashal
from ...rules.bhakashal.bidding import NO_ROLL, Bidding, after_bid
from ...rules.bhakashal.fight import EXTRA_DAMAGE, Fight, State, Step, sheet
from ...rules.bhakashal.fight.conditions import find
from ...rules.bhakashal.fight.state import Timed
from ..bidding.endings import Endings
from ..bidding.turn import Turn
from ..motives import Motives
from ..outlook import Outlook
from ..search import Branch, Search, best_of
from ..solved import SolvedGame
from .exact.points import At, Course, Next, Point
from .exact.solution import Progress

_MOST_REMEMBERED = 200_000
_POINTS = {
    Step.GIVE_UP: At.FREE,
    Step.INITIATIVE: At.INITIATIVE,
    Step.OUTSIDER: At.OUTSIDER,
    Step.HOLDER: At.HOLDER,
    Step.BOOST: At.BOOST,
    Step.CONTEST: At.CONTEST,
}
POINT_BY_POINT = (Step.RACE, Step.SAVE_TOP_UP, Step.ATTACK_TOP_UP)
_FREE_BLOWS = (Step.EXTRA_ATTACK, Step.OPPORTUNITY, Step.PARTING)


class Position(Protocol):
    """A bidding, solved from one position on."""

    def outlook(self, state: Bidding, /) -> Outlook: ...

    def turn(self, state: Bidding, /) -> Turn: ...


class Aftermath(NamedTuple):
    """Where each result of a contest leads."""

    escaped: Next
    standoff: Next
    held: Next


def usual_move(game: SolvedGame[State], state: State) -> Move | None:
    """What is taken for granted further ahead, at the choices that only full effects have. It keeps searches short."""
    step = state.step
    if step is Step.EFFECT:
        return EXTRA_DAMAGE
    if step in _FREE_BLOWS:
        return game.moves(state)[1]
    if step is Step.BREAK_OFF and find(state, 0, "clear"):
        return None
    at_his_back = step is Step.ATTACK_TOP_UP and state.blow.fleeing
    return PASS if at_his_back or step in (Step.RECOVER, Step.OVERBEAR, Step.BREAK_OFF) else None


class _Cut(Search[State]):
    """A search that goes no further where the outlook is `known`."""

    game: SolvedGame[State]

    def __init__(self, game: SolvedGame[State], known: Callable[[State], Outlook | None]) -> None:
        super().__init__(game, game.motives)
        self._known = known

    def _branches(self, state: State) -> list[Branch[State]]:
        if (outlook := self._known(state)) is not None:
            self.solved[state] = outlook
            return []
        if move := usual_move(self.game, state):
            return [(self.game.after(state, move), 1.0, move)]
        return super()._branches(state)

    def _back_up(self, state: State, branches: list[Branch[State]]) -> Outlook:
        return self.solved.get(state) or super()._back_up(state, branches)


class Lookahead(ABC):
    """A `Policy` for both sides. Subclasses say what a point, a contest's dice and its bidding lead to."""

    def __init__(self, fight: Fight, motives: Motives) -> None:
        self.fight, self.setup, self.motives = fight, fight.setup, motives
        self.game = SolvedGame(fight, motives)
        self.course = Course(fight.setup)
        self._search = _Cut(self.game, self._known)
        self._last: tuple[object, Bidding, Position] | None = None

    @property
    @abstractmethod
    def ready(self) -> bool:
        """Whether the long work is done."""

    @abstractmethod
    def prepare(self, progress: Progress | None = None, state: State | None = None) -> None:
        """Do the long work for the fight from `state` on now, rather than at the first question."""

    @abstractmethod
    def outlook_at(self, point: Point, hp: tuple[int, ...], way: int = 0) -> Outlook:
        """A contest has two ways: by opener if the target is free, and without or with his boost if he is held."""

    @abstractmethod
    def outlook_while_rolling(self, state: State) -> Outlook:
        """For a contest in which some have rolled."""

    @abstractmethod
    def endings(self, state: State, bidding: Bidding) -> Endings:
        """How the fight goes on from each way that this bidding can end."""

    @abstractmethod
    def solve_position(self, state: State, bidding: Bidding) -> Position: ...

    def position(self, state: State, bidding: Bidding) -> Position:
        """A bidding is solved once for all of its turns."""
        context = state.round, state.holders, state.boosts, state.pursuits, state.first
        if (last := self._last) and last[0] == context and _follows(last[1], bidding, self.game.rules):
            return last[2]
        position = self.solve_position(state, bidding)
        self._last = context, bidding, position
        return position

    def outlook(self, state: State) -> Outlook:
        """How the fight ends from here."""
        side = self.game.mover(state)
        if isinstance(side, Side) and not state.now.bidding and not self.is_plain(state):
            # What the search takes for granted further ahead is a real choice here.
            return self._best(state, side)[1]
        return self._searched(state)

    def options(self, state: State) -> list[tuple[Move, Outlook]]:
        """Each move of the solved game, and how the fight ends after it."""
        moves = self.game.moves(state)
        if bidding := state.now.bidding:
            position = self.position(state, bidding)
            return [(move, position.outlook(after_bid(bidding, move, self.game.rules))) for move in moves]
        return self._search.options(state)

    def choices(self, state: State) -> Sequence[tuple[Move, float]]:
        side = self.game.mover(state)
        if not isinstance(side, Side):
            raise ValueError("no side is to move")
        if bidding := state.now.bidding:
            return [(self.position(state, bidding).turn(bidding).first_move, 1.0)]
        moves = self.game.moves(state)
        return [(moves[0] if len(moves) == 1 else self._best(state, side)[0], 1.0)]

    def turn(self, state: State) -> list[Move]:
        """The best move; or every point of the best bid or top-up, with the closing pass if the engine asks for one."""
        if bidding := state.now.bidding:
            return [*self.position(state, bidding).turn(bidding).moves, PASS]
        step, side, moves = state.step, self.game.mover(state), [self.choices(state)[0][0]]
        while step in POINT_BY_POINT and moves[-1] != PASS:
            state = self.game.after(state, moves[-1])
            if state.step is not step or self.game.mover(state) is not side:
                break
            moves.append(self.choices(state)[0][0])
        return moves

    def is_plain(self, state: State) -> bool:
        """Whether the fight goes on from here just as the points say: by simple effects, with no condition."""
        return not state.marks and not sheet.full(self.setup)

    def _best(self, state: State, side: Side) -> tuple[Move, Outlook]:
        options = self.options(state)
        # Most conditions are not weighed, so among equals take the sure damage, and be rid of a condition.
        options.sort(key=lambda option: option[0] != EXTRA_DAMAGE and option[0].verb != "recover")
        return options[best_of([outlook for _, outlook in options], side, self.motives)]

    def _searched(self, state: State) -> Outlook:
        if len(self._search.solved) > _MOST_REMEMBERED:
            self._search = _Cut(self.game, self._known)
        return self._search.outlook(state)

    def _known(self, state: State) -> Outlook | None:
        now = state.now
        if now.bidding:
            return self.position(state, now.bidding).outlook(now.bidding)
        if now.step not in _POINTS:
            return None
        if now.step is Step.CONTEST:
            if any(score != NO_ROLL for score in now.scores):
                return self.outlook_while_rolling(state)
            way = state.boosted if state.held else state.first is not Side.TARGET
            return self.outlook_at(self.course.contest(self.point(state, At.CONTEST)), state.hp, int(way))
        if now.scores or Timed.BEGUN in state.timed:
            return None
        return self.outlook_at(self.point(state, _POINTS[now.step]), state.hp)

    def point(self, state: State, at: At) -> Point:
        who = state.now.who if at is At.OUTSIDER else state.leaver or 0
        tries = max(0, sheet.boost_tries(self.setup) - state.boosts)
        edges = self._edges(state) if state.marks or Timed.DONE in state.timed else ()
        return self.course.plain(Point(state.round, at, tries, state.pursuits, state.holders, state.first, who, edges))

    def _edges(self, state: State) -> tuple[int | None, ...]:
        all_in = state._replace(holders=tuple(state.standing), boosted=False)
        bare, rolling = all_in._replace(marks=(), timed=()), (0, *sheet.rollers(self.setup, state))
        edges = tuple(
            sheet.grapple_bonus(self.setup, all_in, who) - sheet.grapple_bonus(self.setup, bare, who)
            if state.held or who in rolling or not hp
            else None
            for who, hp in enumerate(state.hp)
        )
        return edges if set(edges) != {0} else ()

    def aftermath(self, state: State, rollers: Sequence[int]) -> Aftermath:
        """For the contest that `state` is in."""
        contest = self.point(state._replace(marks=(), timed=()), At.CONTEST)
        return Aftermath(*self.course.after_contest(contest, tuple(rollers), state.first or Side.GRAPPLERS))


def rollers_in(bidding: Bidding) -> list[int]:
    return [who for who, score in enumerate(bidding.scores) if who and score != NO_ROLL]


def _follows(root: Bidding, state: Bidding, rules: bhakashal.HouseRules) -> bool:
    """Whether moves could lead from the one bidding to the other."""
    paid = [before - now for before, now in zip(root.hp, state.hp, strict=True)]
    lowered = [before + hp - now for before, hp, now in zip(root.scores, paid, state.scores, strict=True)]
    if min(*paid, *lowered) < 0 or lowered[0] != sum(lowered[1:]):
        return False
    if any(before + hp != now for before, hp, now in zip(root.spent, paid, state.spent, strict=True)):
        return False
    return rules.bidding == "open" or state.stage - root.stage == (state.turn is not root.turn)
