"""The exact best response to a policy over a small Bhakashal fight.

Plain search follows the rounds. The biddings hold nearly all of the positions, so each contest's are followed for every
roll at once, by the compiled code that the batch environment plays.
"""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple, cast

import numpy as np

from ...rules import CHANCE, PASS, Side
from ...rules.bhakashal.bidding import BIDS, NO_ROLL, Bidding, Stage
from ...rules.bhakashal.fight import Fight, Position, Step
from ...rules.dice import D20
from ...rules.game import SIDES
from ...solver.bidding.endings import Floats
from ...solver.kernels import many_biddings as kernels
from ...solver.kernels.many_biddings import BUDGET, FIXED_SIDE, LIMIT, REACH, SHORT, STAGE, TURN
from ...solver.outlook import TOLERANCE, Outlook, preference
from ...solver.play.biddings import contests_of, new_rows, row_state
from ...solver.play.bout import Bout
from ...solver.play.observation import SEATS, BiddingEncoder, Ints, Masks, Observations
from ...solver.play.policies import InFight, NamedAgent, Observing
from ...solver.search import Branch, Search

_MOST_ROLLS = 1_500_000  # in all of a fight's contests, at every HP that they may begin with
_FIELDS = Outlook(*np.eye(len(Outlook._fields)))


def fits(bout: Bout) -> bool:
    """Whether a best response takes at most a few minutes."""
    setup = bout.scenario.setup
    contests = setup.encounter.rounds * (1 + setup.encounter.pursuits) * 2 ** len(setup.grapplers) * math.prod(setup.hp)
    return not bout.full and contests * len(D20) ** len(setup.fighters) <= _MOST_ROLLS


def exploited(bout: Bout, agent: NamedAgent, side: Side) -> float:
    """What `agent` gets from `side` against a best response."""
    return bout.worth(_Response(bout, agent, side).outlook(bout.start), side)


class _Response(Search[Position]):
    def __init__(self, bout: Bout, agent: NamedAgent, side: Side) -> None:
        super().__init__(bout.game, bout.motives, {side: agent.policy(bout)})
        self.bout, self.agent, self.side = bout, agent, side
        self._biddings: dict[Position, _Biddings] = {}

    def _branches(self, state: Position) -> list[Branch[Position]]:
        if state.step is not Step.CONTEST:
            return super()._branches(state)
        self._biddings[state] = biddings = _Biddings(self, state)
        return [(later, 1.0, None) for later in biddings.endings]

    def _back_up(self, state: Position, branches: list[Branch[Position]]) -> Outlook:
        if state.step is not Step.CONTEST:
            return super()._back_up(state, branches)
        return self._biddings.pop(state).back_up(np.array([self.solved[later] for later, _, _ in branches]))


class _Level(NamedTuple):
    """The positions that are some number of choices from the dice, and the moves that lead from them to the next."""

    ending: Ints  # its place in `endings`, or -1
    responds: Masks
    parents: Ints
    moves: Ints
    chances: Floats  # of the agent's moves
    children: Ints


class _Biddings:
    """All that can follow the dice of the contest that begins at `state`."""

    def __init__(self, response: _Response, state: Position) -> None:
        self.bout, self.side, policy = response.bout, response.side, response.fixed[response.side]
        self.policy = policy = policy.bids if isinstance(policy, InFight) else policy
        self.game = self.bout.bidding_game
        rolls = list(self._rolls(state, 1.0))
        self.root, self.chances = rolls[0][0], np.array([chance for _, chance in rolls])
        self.start: Bidding = self.game.bidding(self.root)  # type: ignore[assignment]
        self.contests, self.count = contests_of([(self.game, self.start)]), len(self.start.hp)
        scores = np.array([self.game.bidding(root).scores for root, _ in rolls])  # type: ignore[union-attr]
        margins = np.pad(scores - self.game.rules.critical + 1, ((0, 0), (0, SEATS - self.count)))
        rows = new_rows(self.contests, np.zeros(len(rolls), np.int64), margins, np.array(SIDES.index(self.start.turn)))
        if (habits := response.agent.habits) and len(habits.limits) == 1:
            rows[:, FIXED_SIDE], rows[:, LIMIT] = SIDES.index(self.side), habits.limits[0]
        self.at_random = response.agent.at_random
        self._sight = _Sight(self, policy.bout) if isinstance(policy, Observing) and not policy.bids_only else None
        self.endings: list[Position] = []
        self._ending_of: dict[tuple[int, ...], int] = {}
        self.levels: list[_Level] = []
        rows, self.roots = self._after(rows, np.full(len(rows), kernels.NO_MOVE))
        while len(rows):
            rows = self._follow(rows)

    def _rolls(self, state: Position, chance: float) -> Iterator[tuple[Position, float]]:
        if self.game.mover(state) is not CHANCE:
            yield state, chance
            return
        for roll, own in self.game.chances(state):
            yield from self._rolls(self.game.after_roll(state, roll), chance * own)

    def state(self, bidding: Bidding) -> Position:
        return cast(Fight, self.bout.engine).with_bidding(self.root, bidding)

    def _bidding(self, row: Ints) -> Bidding:
        return row_state(self.game, self.start, self.contests, row)

    def _after(self, rows: Ints, moves: Ints) -> tuple[Ints, Ints]:
        """The distinct rows that the moves lead to, and which of them each one does."""
        kernels.advance(self.contests, rows, np.arange(len(rows)), moves, np.zeros(len(rows), np.int64))
        varying = rows[:, : STAGE + 1] - rows[:, : STAGE + 1].min(axis=0)
        keys = np.ravel_multi_index(tuple(varying.T), varying.max(axis=0) + 1)
        _, firsts, among = np.unique(keys, return_index=True, return_inverse=True)
        return rows[firsts], among

    def _follow(self, rows: Ints) -> Ints:
        seen, masks = kernels.observe(self.contests, rows, np.arange(len(rows)))
        over = rows[:, STAGE] == kernels.OVER
        asked = ~over & (rows[:, TURN] == SIDES.index(self.side))
        chances = (masks & ~over[:, None]).astype(np.float64)
        if asked.any():
            chances[asked] = self._ask(rows[asked], seen[asked], masks[asked])
        ending = np.full(len(rows), -1)
        ending[over] = self._endings(rows[over], seen[over, 3:6].argmax(axis=1))
        parents, moves = np.nonzero(chances)
        later, children = self._after(rows[parents], moves.copy()) if len(moves) else (rows[:0], parents)
        self.levels.append(_Level(ending, ~over & ~asked, parents, moves, chances[parents, moves], children))
        return later

    def _endings(self, rows: Ints, results: Ints) -> list[int]:
        """Under simple effects, the fight goes on from nothing but the result and the HP."""
        keys = [*map(tuple, np.column_stack([results, rows[:, BUDGET : BUDGET + self.count]]).tolist())]
        for place, key in enumerate(keys):
            if key not in self._ending_of:
                self._ending_of[key] = len(self.endings)
                last = self._bidding(rows[place])._replace(stage=Stage.ANSWERING)
                self.endings.append(self.game.after(self.state(last), PASS))
        return [self._ending_of[key] for key in keys]

    def _ask(self, rows: Ints, seen: Observations, masks: Masks) -> Floats:
        if self.at_random:
            return np.asarray(masks / masks.sum(axis=1, keepdims=True))
        if not isinstance(self.policy, Observing):
            chances = np.zeros(masks.shape)
            for own, row in zip(chances, rows, strict=True):
                for move, chance in self.policy.choices(self.state(self._bidding(row))):
                    own[BIDS.index(move)] += chance
            return chances
        numbers = np.arange(len(BIDS))
        if self._sight:
            actions = self._sight.bout.actions
            numbers = np.array([actions.numbers[move] for move in BIDS])
            wide = np.zeros((len(rows), len(actions.moves)), np.bool_)
            wide[:, numbers] = masks
            seen, masks = self._sight.of(rows, seen), wide
        answers = self.policy.answers(seen, masks)
        return np.asarray(answers[:, None] == numbers if answers.ndim == 1 else answers[:, numbers], np.float64)

    def back_up(self, endings: Floats) -> Outlook:
        """The outlook before the dice, from that of each of `endings`."""
        motives, responder = self.bout.motives, self.side.other
        prefers = np.array(preference(_FIELDS, responder, motives[responder], motives[self.side]))
        later = endings[:0]
        for ending, responds, parents, moves, chances, children in reversed(self.levels):
            reached, places = later[children], np.full((len(ending), len(BIDS)), -1)
            here = np.where(ending[:, None] >= 0, endings[ending], 0)
            np.add.at(here, parents, reached * chances[:, None])
            places[parents, moves] = np.arange(len(moves))
            places = places[responds]
            best = places >= 0
            for measure in prefers[: 1 if motives.constant_sum else None] if len(places) else ():
                worth = np.where(best, (reached @ measure)[places], -np.inf)
                best = worth >= worth.max(axis=1, keepdims=True) - TOLERANCE
            here[responds] = reached[places[np.arange(len(places)), best.argmax(axis=1)]]
            later = here
        return Outlook(*(self.chances @ later[self.roots]).tolist())


class _Sight:
    """A whole fight's observations of one contest's rows, without a state for each.

    Outside the bidding's own block, each number depends on the stage, or on one fighter's score or HP. So the encoder
    is asked once what each of those changes.
    """

    def __init__(self, biddings: _Biddings, bout: Bout) -> None:
        self.biddings, self.bout = biddings, bout
        self._start = biddings.start._replace(turn=biddings.side, stage=Stage.SPENDING)
        self._plain = self._encoded(self._start)
        self._changed: dict[tuple[str, int, int], Observations] = {}

    def _encoded(self, bidding: Bidding) -> Observations:
        return self.bout.encoder.encode(self.biddings.state(bidding))[: -BiddingEncoder.size]

    def _with(self, field: str, who: int, number: int) -> Observations:
        def put(numbers: tuple[int, ...], new: int) -> tuple[int, ...]:
            return (*numbers[:who], new, *numbers[who + 1 :])

        if (field, who, number) not in self._changed:
            start = self._start
            changes: dict[str, Any] = {
                "stage": {"stage": Stage(number > 0)},
                "score": {"scores": put(start.scores, number)},
                "spent": {"spent": put(start.spent, number), "hp": put(start.hp, start.hp[who] - number)},
            }
            self._changed[field, who, number] = self._encoded(start._replace(**changes[field]))
        return self._changed[field, who, number]

    def of(self, rows: Ints, biddings_seen: Observations) -> Observations:
        seen = np.empty((len(rows), len(self._plain) + BiddingEncoder.size), np.float32)
        seen[:, : len(self._plain)], seen[:, len(self._plain) :] = self._plain, biddings_seen
        scores = (
            self.biddings.game.rules.critical - 1 + rows[:, REACH:BUDGET] - rows[:, BUDGET:SHORT] - rows[:, SHORT:TURN]
        )
        spent = self.biddings.contests.budgets[0] - rows[:, BUDGET:SHORT]
        rolling = [who for who, score in enumerate(self._start.scores) if score != NO_ROLL]
        parts = [(field, who, each[:, who]) for field, each in (("score", scores), ("spent", spent)) for who in rolling]
        for field, who, numbers in [("stage", 0, rows[:, STAGE]), *parts]:
            distinct, among = np.unique(numbers, return_inverse=True)
            table = np.array([self._with(field, who, number) for number in distinct.tolist()])
            changed = np.flatnonzero((table != self._plain).any(axis=0))
            seen[:, changed] = table[:, changed][among]
        return seen
