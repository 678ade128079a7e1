"""Advice for any fight under any rules: a short search of the engine, with the evaluator at its ends."""

from collections.abc import Sequence
from functools import lru_cache

from ....rules import PASS, Move, Result, Side, bhakashal
from ....rules.bhakashal.bidding import NO_ROLL, PAY, Bidding
from ....rules.bhakashal.fight import Fight, State, Step, sheet
from ....rules.bhakashal.fight.effects import CHOICES, ROLL_FOR_EFFECT
from ....rules.bhakashal.fight.flight import FLEE
from ....rules.bhakashal.fight.grapple import after_result, race_of, settled
from ....rules.bhakashal.fight.state import TOP_UPS, Timed, Why
from ....rules.bhakashal.fight.steps import settle
from ...bidding.endings import Endings
from ...bidding.turn import Turn
from ...motives import Motives
from ...outlook import ANY_MARK, Outlook
from ...solved import SolvedGame
from ..lookahead import Branch, Lookahead, Moves
from ..scripted import Scripted
from .bidding import EstimatedBidding, Hp
from .inputs import PHASES
from .network import Evaluator, Weights
from .rolls import WITHIN_REACH, roll_groups

# The evaluator can't tell apart values closer than this share of the stake, so the plainer move is taken.
_NOISE = 0.002
_GIVING_UP = 0.15  # it ends the fight, and its value is compared with one that is only estimated
_EFFECTS_AHEAD = [(CHOICES[key],) for key in ("extra_damage", "numb")]


class EstimatedFight(Lookahead):
    """`weights` are the evaluator's, by default the shipped ones. `work` counts what it has judged and solved."""

    def __init__(self, fight: Fight, motives: Motives, weights: Weights | None = None) -> None:
        super().__init__(fight, motives)
        self.evaluator, self.work = Evaluator(self.game, weights), 0
        self._contest = SolvedGame(bhakashal.Contest(fight.setup), motives)
        self._scripted = Scripted(self.game)
        self.bidding = lru_cache(maxsize=8)(self._new_bidding)

    def knows(self, state: State) -> bool:
        now = state.now
        if state.then or now.step not in PHASES:
            return False
        if now.scores:  # only the many dice of ordinary initiative are too many to search
            return now.step is Step.INITIATIVE and (state.melee or Timed.BEGUN in state.timed)
        if now.step is Step.GIVE_UP:
            return self.motives.grapplers.retreats
        if now.step is Step.BREAK_OFF:
            return self.motives.target.retreats
        return not (now.step is Step.ESCAPE and self._gets_away(state))

    def _gets_away(self, state: State) -> bool:
        """Whether he can have all that he wants by fleeing now."""
        target = self.motives.target
        if not target.retreats or target.spite > 0 or FLEE not in self.fight.moves(state):
            return False
        later = self.game.after(state, FLEE)
        return later.now.why is Why.GOT_AWAY

    def known_outlooks(self, states: Sequence[State]) -> Sequence[Outlook]:
        self.work += 3 + len(states)
        return self.evaluator.outlooks(states)

    def rolls(self, state: State) -> Sequence[tuple[int, float]]:
        return roll_groups(self.fight, state).searched

    def candidates(self, state: State, ahead: bool) -> Sequence[Moves]:
        """The plainest comes first."""
        step = state.now.step
        if step in TOP_UPS:
            return self._top_ups(state, ahead)
        if ahead and step is Step.EFFECT:
            return _EFFECTS_AHEAD
        if len(moves := self.game.moves(state)) == 1:
            return [(moves[0],)]
        if step is Step.RACE:
            return self._races(state, moves, ahead)
        if step is Step.ESCAPE and self._gets_away(state):
            return [(FLEE,)]
        plain = self._scripted.choices(state)[0][0]
        if ahead and step is not Step.BREAK_OFF:
            return [(plain,)]
        unlike = {self._kind(state, move): move for move in (*reversed(moves), plain)}
        pointless = (PASS, ROLL_FOR_EFFECT) if step is Step.EFFECT else ()
        return [
            (plain,),
            *((move,) for move in moves if move != plain and move not in pointless and move in unlike.values()),
        ]

    def _kind(self, state: State, move: Move) -> object:
        """Moves of one kind differ only in which of two like grapplers they are by or at."""
        who = move.at
        if not who or who not in self.setup.gang:
            who = move.by if state.now.step is Step.HOLDER else None
        if not who:
            return move
        marks = [mark[1:] for mark in state.marks if mark.who == who]
        place = who in state.holders, who in state.queue, who in sheet.rollers(self.setup, state)
        return move.verb, self.evaluator.inputs.twins[who], state.hp[who], *place, *marks

    def _top_ups(self, state: State, ahead: bool) -> list[Moves]:
        """Let it stand, or pay for each better result that is within reach."""
        now, turns = state.now, list[Moves]([(PASS,)])
        attack = now.step is Step.ATTACK_TOP_UP
        if ahead and (attack or now.why is Why.RESIST):
            return turns
        side = state.side_of(now.who)
        motive, spare = (
            self.motives[side],
            self.game.rules.may_pay(state.hp[now.who], now.spent, self.game.floors[now.who]),
        )
        most = min(spare, WITHIN_REACH if ahead else (0.6 if attack else 1) * motive.stake + 8 * max(0, motive.spite))
        for goal in sorted({sheet.HALF_HIT, sheet.FULL_HIT, now.need} if attack else {now.need}):
            if 0 < goal - now.total <= most and goal <= now.need:
                points = (PAY[now.who],) * (goal - now.total)
                still_open = goal < now.need and self.branch(state, points).later.now.step is now.step
                turns.append(points + (PASS,) * still_open)
        return turns

    def _races(self, state: State, moves: Sequence[Move], ahead: bool) -> list[Moves]:
        """Pass; or pay, if going first could be worth it. The one with the most to spare pays."""
        race, setup = race_of(state), self.setup
        side = race.turn or Side.TARGET
        behind = (race.scores[0] - race.scores[1]) * (1 if side is Side.TARGET else -1)
        if behind < 0 and not state.melee:
            return [(PASS,)]
        if not ahead:
            ends = self.searched([settle(setup, settled(setup, state, first)) for first in (side, side.other)])
            first, second = (end.value(side, self.motives[side], ANY_MARK) for end in ends)
            if first - second <= max(behind, 1):
                return [(PASS,)]
        payer = max(moves[1:], key=lambda move: state.hp[move.by or 0] - setup.fighters[move.by or 0].half)
        return [(PASS,), (payer,)]

    def choose(self, state: State, side: Side, branches: Sequence[Branch], outlooks: Sequence[Outlook]) -> int:
        motive = self.motives[side]
        values = [outlook.value(side, motive, ANY_MARK) for outlook in outlooks]
        values[0] += (_GIVING_UP if state.now.step is Step.GIVE_UP else _NOISE) * motive.stake + 1e-9
        return values.index(max(values))

    def _new_bidding(self, state: State) -> EstimatedBidding:
        assert state.now.bidding is not None
        return EstimatedBidding(self._contest, state, state.now.bidding, self._after_bidding)

    def _after_bidding(self, state: State, endings: Sequence[tuple[Result, Hp]]) -> list[Outlook]:
        branches = []
        for result, hp in endings:
            paid = state._replace(hp=hp + state.hp[len(hp) :])
            branches.append(self.step(paid, after_result(self.setup, paid, result), 1.0))
        return self.seen(branches)

    def bid(self, state: State, bidding: Bidding) -> Turn:
        position = self.bidding(state)
        turn = position.turn()
        self.work += 40 * position.searched
        return turn

    def bidding_outlook(self, state: State, bidding: Bidding) -> Outlook:
        return self.bidding(state).outlook()

    def endings(self, state: State, bidding: Bidding) -> Endings:
        rolled = zip(map(self.game.rules.may_pay, bidding.hp, bidding.spent), bidding.scores, strict=True)
        with self._lock:
            return self.bidding(state).endings([budget * (score != NO_ROLL) for budget, score in rolled])
