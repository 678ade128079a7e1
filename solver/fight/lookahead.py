"""Best play from any state of the engine: a search of its next few steps, down to states whose outlooks are known."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ...rules import CHANCE, PASS, Move, Side
from ...rules.bhakashal.bidding import Bidding
from ...rules.bhakashal.fight import Fight, State, Step
from ...rules.bhakashal.fight.state import BY_POINTS
from ..bidding.endings import Endings
from ..bidding.turn import Turn
from ..motives import Motives
from ..outlook import Outlook, unminded_in_step
from ..search import best_of
from ..solved import SolvedGame

Moves = tuple[Move, ...]
_MOST_REMEMBERED = 50_000


class Branch(NamedTuple):
    """Where some moves or a roll lead, and what each side doesn't mind of the blows on the way."""

    later: State
    moves: Moves
    chance: float
    unminded: Sequence[float] | None


class Lookahead(ABC):
    """A `Policy` for both sides, which threads may share.

    A subclass says which states it `knows` and what their outlooks are, and solves the biddings. It may also search
    fewer of the moves and rolls on the way.
    """

    def __init__(self, fight: Fight, motives: Motives) -> None:
        self.fight, self.setup, self.motives = fight, fight.setup, motives
        self.game = SolvedGame(fight, motives)
        self._minds_all = motives.target.hurt == motives.grapplers.hurt == 1
        self._searched: dict[State, Outlook] = {}
        self._planned: dict[State, Move] = {}
        self._lock = threading.RLock()

    @abstractmethod
    def knows(self, state: State) -> bool:
        """Whether the search stops here."""

    @abstractmethod
    def known_outlooks(self, states: Sequence[State]) -> Sequence[Outlook]: ...

    @abstractmethod
    def bid(self, state: State, bidding: Bidding) -> Turn:
        """The best turn in a bidding."""

    @abstractmethod
    def bidding_outlook(self, state: State, bidding: Bidding) -> Outlook: ...

    @abstractmethod
    def endings(self, state: State, bidding: Bidding) -> Endings:
        """How the fight goes on from each way that this bidding can end."""

    def rolls(self, state: State) -> Sequence[tuple[int, float]]:
        """The rolls to search, with their chances."""
        return self.game.chances(state)

    def candidates(self, state: State, ahead: bool) -> Sequence[Moves]:
        """The moves to search, for the decision at hand or for one further `ahead`."""
        return [(move,) for move in self.game.moves(state)]

    def choose(self, state: State, side: Side, branches: Sequence[Branch], outlooks: Sequence[Outlook]) -> int:
        return best_of(outlooks, side, self.motives)

    def outlook(self, state: State) -> Outlook:
        """How the fight ends from any state, a roll or the end included."""
        with self._lock:
            if bidding := state.now.bidding:
                return self.bidding_outlook(state, bidding)
            if isinstance(side := self.game.mover(state), Side):
                return self._decide(state, side)[1]
            return self.searched([state])[0]

    def after_turn(self, state: State, moves: Iterable[Move]) -> Outlook:
        """How the fight ends after any legal moves, seen from `state`."""
        branch = self.branch(state, tuple(moves))
        outlook = self.outlook(branch.later) if self._goes_on(state, branch) else self.searched([branch.later])[0]
        return _seen(branch, outlook)

    def options(self, state: State) -> list[tuple[Move, Outlook]]:
        """Each move of the solved game, and how the fight ends after it."""
        return [(move, self.after_turn(state, [move])) for move in self.game.moves(state)]

    def turn(self, state: State) -> list[Move]:
        """The best move; or every point of the best bid or top-up, with the closing pass if the engine asks for one."""
        side = self.game.mover(state)
        if not isinstance(side, Side):
            raise ValueError("no side is to move")
        with self._lock:
            if bidding := state.now.bidding:
                return [*self.bid(state, bidding).moves, PASS]
            if len(turns := self.candidates(state, ahead=False)) == 1:
                branch = self.branch(state, turns[0])
            else:
                branch = self._decide(state, side, turns)[0]
            return [*branch.moves, *(self.turn(branch.later) if self._goes_on(state, branch) else ())]

    def choices(self, state: State) -> Sequence[tuple[Move, float]]:
        """A turn is worked out once, and then played a point at a time."""
        planned = self._planned
        if state not in planned:
            planned, here = {}, state
            *points, last = self.turn(state)
            for move in points:
                planned[here], here = move, self.game.after(here, move)
            planned[here], self._planned = last, planned
        return [(planned[state], 1.0)]

    def _goes_on(self, state: State, branch: Branch) -> bool:
        """Whether the same turn of points is still open, or the same bidding."""
        step, later = state.now.step, branch.later
        if step not in BY_POINTS or later.now.step is not step:
            return False
        return step is Step.BIDDING or (PASS not in branch.moves and self.game.mover(later) is self.game.mover(state))

    def _decide(self, state: State, side: Side, turns: Sequence[Moves] = ()) -> tuple[Branch, Outlook]:
        branches = [self.branch(state, moves) for moves in turns or self.candidates(state, ahead=False)]
        outlooks = [*map(_seen, branches, self.searched([branch.later for branch in branches]))]
        best = self.choose(state, side, branches, outlooks)
        return branches[best], outlooks[best]

    def branch(self, state: State, moves: Moves) -> Branch:
        unminded, later = None, state
        for move in moves:
            state, later = later, self.game.after(later, move)
            if not self._minds_all and later.hp != state.hp and move.verb != "pay":
                more = unminded_in_step(self.game, self.motives, state, move, later)
                unminded = [*map(sum, zip(unminded, more, strict=True))] if unminded else more
        return Branch(later, moves, 1.0, unminded)

    def step(self, state: State, later: State, chance: float) -> Branch:
        """A branch on which nothing is paid."""
        same = self._minds_all or later.hp == state.hp
        return Branch(
            later, (), chance, None if same else unminded_in_step(self.game, self.motives, state, None, later)
        )

    def roll_branches(self, state: State, rolls: Iterable[tuple[int, float]]) -> list[Branch]:
        return [self.step(state, self.game.after_roll(state, roll), chance) for roll, chance in rolls]

    def seen(self, branches: Sequence[Branch]) -> list[Outlook]:
        """The outlook of each branch, from before it."""
        return [*map(_seen, branches, self.searched([branch.later for branch in branches]))]

    def searched(self, states: Sequence[State]) -> list[Outlook]:
        """Their outlooks as states further ahead. All the known states that they lead to are asked about at once."""
        with self._lock:
            if len(self._searched) > _MOST_REMEMBERED:
                self._searched = {}
            searched, game = self._searched, self.game
            known: list[State] = []
            waiting: dict[State, list[Branch]] = {}
            order: list[tuple[State, list[Branch]]] = []

            def grow(state: State) -> None:
                if state in searched or state in waiting:
                    return
                if (mover := game.mover(state)) is None:
                    searched[state] = Outlook.at(game, state, self.fight.result(state))
                elif bidding := state.now.bidding:
                    searched[state] = self.bidding_outlook(state, bidding)
                elif self.knows(state):
                    waiting[state] = []
                    known.append(state)
                else:
                    if mover is CHANCE:
                        branches = self.roll_branches(state, self.rolls(state))
                    else:
                        branches = [self.branch(state, moves) for moves in self.candidates(state, ahead=True)]
                    waiting[state] = branches
                    for branch in branches:
                        grow(branch.later)
                    order.append((state, branches))

            for state in states:
                grow(state)
            if known:
                searched.update(zip(known, self.known_outlooks(known), strict=True))
            for state, branches in order:
                outlooks = [_seen(branch, searched[branch.later]) for branch in branches]
                if len(outlooks) == 1:
                    searched[state] = outlooks[0]
                elif isinstance(side := game.mover(state), Side):
                    searched[state] = outlooks[self.choose(state, side, branches, outlooks)]
                else:
                    searched[state] = Outlook.mixed(zip(outlooks, [branch.chance for branch in branches], strict=True))
            return [searched[state] for state in states]


def _seen(branch: Branch, outlook: Outlook) -> Outlook:
    return outlook.after_blows(*branch.unminded) if branch.unminded else outlook
