"""The decisions outside the bidding that one side meets in a fight, and what the advisor thinks of each choice."""

from collections import defaultdict
from collections.abc import Iterable
from random import Random
from typing import NamedTuple

from ...rules import PASS, Move, Side
from ...rules.bhakashal.fight import Position, Step
from ...rules.bhakashal.fight.actions import GIVE_UP
from ...rules.game import fair_dice, play_steps
from ...solver.fight.scripted import Scripted
from ...solver.fight.solver import FightSolver
from ...solver.outlook import ANY_MARK
from ...solver.progress import Progress

_MOST_MOVES, _MOST_STEPS, _MOST_FIGHTS = 4000, 50_000, 200  # it stops at whichever comes first
_HELD_STARTS = 5  # one fight in so many starts with the target held, so that the card covers a hold that is rare
_IDLE = 1 / 3  # of the fights: the other side only bids and runs, since not every player uses all that he could
_RARE = 0.1  # the weight of those, and of what follows once the advisor would have given up


class Decision(NamedTuple):
    """A position that comes up."""

    state: Position
    weight: float  # times a fight


class Decisions:
    """`side` follows the advisor against the scripted fighter, or an idle one.

    `contests` are as they stand before their dice.
    """

    def __init__(self, solver: FightSolver, side: Side, progress: Progress) -> None:
        self.solver, self.game, self.side = solver, solver.game, side
        self.stake = self.game.motives[side].stake
        self._scripted = Scripted(solver.fight, solver.motives)
        self._values: dict[tuple[Position, tuple[Move, ...]], float] = {}
        met, work, started, fights = defaultdict[Position, float](float), 0, 0, 0
        self._contests, self._steps = list[Decision](), 0
        while (done := max(work / _MOST_MOVES, self._steps / _MOST_STEPS, started / _MOST_FIGHTS)) < 1:
            progress(done)
            started += 1
            setup = self.game.setup
            held = started % _HELD_STARTS == 2 and setup.encounter.rounds > 1
            start = solver.fight.at_round(2, holders=setup.first_to_roll(setup.gang)) if held else None
            fights += not held
            for state, weight in self._played(start or self.game.start(), _RARE if held else 1, Random(started)):
                work += len(self.game.moves(state)) * (state not in met)
                met[state] += weight
        self.contests = [Decision(state, weight / fights) for state, weight in self._contests]
        self._by_step = defaultdict[Step, list[Decision]](list)
        for state, weight in met.items():
            self._by_step[state.step].append(Decision(state, weight / fights))

    def _played(self, start: Position, weight: float, rng: Random) -> list[Decision]:
        game, grapples = self.game, rng.random() < 0.5  # the scripted fighter would always use his weapon
        idle = rng.random() < _IDLE
        met, turn = list[Decision](), list[Move]()

        def choose(side: Side, state: Position) -> Move:
            nonlocal weight, turn
            if idle and side is not self.side and not state.bidding:
                return game.moves(state)[0]
            if not turn and (side is not self.side or state.bidding or len(game.moves(state)) == 1):
                return PASS if grapples and state.step is Step.APPROACH else self._scripted.choices(state)[0][0]
            if not turn:
                met.append(Decision(state, weight))
                if (turn := self.solver.turn(state)) == [GIVE_UP]:
                    turn, weight = [PASS], weight * _RARE
            move, *turn = turn
            return move

        for state, _, _ in play_steps(game, start, choose, fair_dice(game, rng)):
            self._steps += 1
            self._contests += [Decision(state, weight)] * (state.step is Step.CONTEST and not state.scores)
        return met

    def at(self, steps: Iterable[Step]) -> list[Decision]:
        """Those that come up at any of these steps."""
        return [decision for step in steps for decision in self._by_step[step]]

    def value(self, state: Position, turn: tuple[Move, ...]) -> float:
        """Giving up never looks the better choice where the advisor would fight on."""
        if (value := self._values.get((state, turn))) is None:
            value = self.solver.after_turn(state, turn).value(self.side, self.game.motives[self.side], ANY_MARK)
            if turn == (GIVE_UP,) and self.solver.turn(state) != [GIVE_UP]:
                value = min(value, self.value(state, (PASS,)) - 0.01 * self.stake)
            self._values[state, turn] = value
        return value
