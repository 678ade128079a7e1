"""A card's lines on saves, boosts, stepping out and giving up, fitted to the whole-fight advice.

The advisor is asked what each choice gains, round by round and over the HP that matter to it, with everyone else as
the fight starts. A habit is the span of rounds and HP that agrees with it best.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations_with_replacement, product

import numpy as np

from ...rules import CHANCE, PASS, Move, Side
from ...rules.bhakashal.bidding import MOST_ROLLING, PAY
from ...rules.bhakashal.fight import State, Step
from ...rules.bhakashal.fight.rounds import BOOST, GIVE_UP
from ...solver.fight.lookahead import Lookahead
from ...solver.outlook import ANY_MARK, TOLERANCE
from ...solver.progress import Progress, part
from ...solver.scenario import BhakashalScenario
from ..advisor.fight_advisor import FightAdvisor
from ..advisor.fight_answer import gives_up
from .tactics import Habit, Habits

ANY_HP = 10_000
_MOST_ROUNDS = 4
_MOST_LEVELS = 6
_MOST_ON_A_SAVE = 8
_CLEAR_GAIN = 0.1  # HP: a larger gain counts no more, so that one case can't outvote the rest


def find_habits(scenario: BhakashalScenario, progress: Progress | None = None) -> tuple[Habits, bool, bool]:
    """The habits, whether the advice behind them is exact, and whether the grapplers give up before any die."""
    advisor = FightAdvisor(scenario)
    return _Asker(advisor.solver).habits(part(progress, 0, 1)), advisor.method().exact, gives_up(advisor)


def _spread(numbers: Sequence[int], most: int) -> list[int]:
    """Evenly through `numbers`, with both ends."""
    return (
        [numbers[place] for place in sorted(set(np.linspace(0, len(numbers) - 1, most).round().astype(int)))]
        if numbers
        else []
    )


class _Asker:
    def __init__(self, solver: Lookahead) -> None:
        self.solver, self.fight, self.game, self.setup = solver, solver.fight, solver.game, solver.setup
        self.holders = self.setup.first_to_roll(self.setup.gang, self.setup.gang)
        self.last = self.setup.encounter.rounds
        self.held_rounds = _spread(range(2, self.last + 1), _MOST_ROUNDS)

    def habits(self, progress: Progress) -> Habits:
        progress(0)
        holding = self._held(2, self.setup.hp, Step.HOLDER) if self.held_rounds else None
        tries = [move for move in (self.game.moves(holding)[1:] if holding else []) if (move.by or 0) <= MOST_ROLLING]
        # Only the try that gains most as the hold begins is followed through the rounds.
        move = max(tries, key=lambda move: self._gain(holding, [move]), default=PASS)
        step_out = self._held_habit(Step.HOLDER, move) if tries else None
        progress(0.3)
        boost, give_up = self._held_habit(Step.BOOST, BOOST), self._giving_up()
        progress(0.6)
        saves = self._saves(Step.BOOST, BOOST), self._saves(Step.HOLDER, move)
        stay_out = bool(step_out) and move.verb == "step_out" and self._stays_out(move.by or 0)
        progress(1)
        step_out = step_out and replace(step_out, who=move.by or 0, one_handed=move.verb == "strike")
        return Habits(*saves, boost, step_out, stay_out, give_up)

    def _held(self, number: int, hp: tuple[int, ...], step: Step) -> State | None:
        """The choice at `step` in a round that starts with all who can holding, if there is one."""
        state = self.fight.at_round(number, hp, holders=self.holders)
        while state.step is not step:
            if self.fight.mover(state) in (CHANCE, None):
                return None
            moves = self.fight.moves(state)
            state = self.fight.after(state, PASS if PASS in moves else moves[0])
        return state

    def _gain(self, state: State | None, moves: Sequence[Move]) -> float:
        """What `moves` gain over the first legal move, which is not to act, for the side that is to move."""
        side = state and self.game.mover(state)
        if state is None or not isinstance(side, Side):
            return 0
        acted = state
        for move in moves:
            if move not in self.game.moves(acted):
                return 0
            acted = self.game.after(acted, move)
        values = [
            self.solver.outlook(each).value(side, self.game.motives[side], ANY_MARK)
            for each in (acted, self.game.after(state, self.game.moves(state)[0]))
        ]
        return float(np.clip(round(values[0] - values[1], 9), -_CLEAR_GAIN, _CLEAR_GAIN))

    def _held_habit(self, step: Step, move: Move) -> Habit | None:
        target, *others = self.setup.hp
        levels = _spread(range(1, target + 1), _MOST_LEVELS)
        return _fitted(
            self.held_rounds, levels, lambda number, hp: self._gain(self._held(number, (hp, *others), step), [move])
        )

    def _stays_out(self, who: int) -> bool:
        others = [each for each in self.holders if each != who]
        outside = (self.fight.at_round(number, holders=others) for number in self.held_rounds[1:])
        return sum(self._gain(state, [Move("strike", who, 0)]) for state in outside) > 0

    def _giving_up(self) -> Habit | None:
        if not self.game.motives.grapplers.retreats:
            return None
        start, gang = self.setup.hp, self.setup.gang
        most = max(start[who] for who in gang)
        # They are all still standing, and have been worn down alike.
        worn = [
            [-(-hp * left // most) if who in gang else hp for who, hp in enumerate(start)]
            for left in range(1, most + 1)
        ]
        totals = {sum(hp[who] for who in gang): hp for hp in worn}
        rounds, levels = _spread(range(1, self.last + 1), _MOST_ROUNDS), _spread(list(totals), _MOST_LEVELS)
        return _fitted(
            rounds, levels, lambda number, hp: self._gain(self.fight.at_round(number, totals[hp]), [GIVE_UP])
        )

    def _saves(self, step: Step, move: Move) -> int:
        """The most HP worth putting on the save that `move` calls for."""
        gains = np.zeros(_MOST_ON_A_SAVE + 1)
        for number in _spread(self.held_rounds, 2) if move != PASS else ():
            if state := self._held(number, self.setup.hp, step):
                for short, failed in self._near_misses(self.fight.after(state, move)):
                    gains[short] += self._gain(failed, [PAY[failed.now.who]] * short)
        return int(gains.cumsum().round(9).argmax())

    def _near_misses(self, saving: State) -> Iterator[tuple[int, State]]:
        for die, _ in self.fight.chances(saving):
            rolled = self.fight.after_roll(saving, die)
            if rolled.step is Step.SAVE_TOP_UP and (short := rolled.now.need - rolled.now.total) <= _MOST_ON_A_SAVE:
                yield short, rolled


def _fitted(rounds: Sequence[int], levels: Sequence[int], gain: Callable[[int, int], float]) -> Habit | None:
    """The best span, if any gains. The last of `levels` is the fight's own start, so it counts for more."""
    gains = np.array([[gain(number, hp) for hp in levels] for number in rounds]).reshape(len(rounds), len(levels))
    gains[:, -1] *= len(levels)
    best: tuple[float, Habit | None] = (0, None)
    spans = (combinations_with_replacement(range(len(each)), 2) for each in (rounds, levels))
    # The widest first, so that a bound is only set where it gains something.
    for (first, last), (least, most) in sorted(product(*spans), key=lambda ends: sum(low - high for low, high in ends)):
        if (total := float(gains[first : last + 1, least : most + 1].sum())) > best[0] + TOLERANCE:
            bounds = levels[least] if least else 0, levels[most] if most + 1 < len(levels) else ANY_HP
            best = total, Habit(rounds[first], rounds[last], *bounds)
    return best[1]
