"""A fighter who strikes, boosts and flees sensibly, by fixed rules and with no search. It is a baseline."""

from collections.abc import Sequence

from ...rules import PASS, Move, Side
from ...rules.bhakashal.bidding import PAY, Bidding, members
from ...rules.bhakashal.fight import EXTRA_DAMAGE, State, Step, sheet
from ...rules.bhakashal.fight.state import TOP_UPS
from ..bidding.leads import cheapest_lead
from ..solved import SolvedGame

_BID_SHARE = 0.4  # of the stake: the most that it pays in one contest
_TOP_UP_SHARE = 0.15
_FIRST_CHOICES = ("rejoin", "boost", "use")


class Scripted:
    """A `Policy` for both sides. It never gives up, and keeps to its motive's floors."""

    def __init__(self, game: SolvedGame[State]) -> None:
        self.game, self.setup = game, game.setup

    def choices(self, state: State) -> Sequence[tuple[Move, float]]:
        return [(self._move(state), 1.0)]

    def _move(self, state: State) -> Move:
        moves, step, side = self.game.moves(state), state.now.step, Side(str(self.game.mover(state)))
        motive = self.game.motives[side]
        if bidding := state.now.bidding:
            return self._bid(bidding, motive.stake * _BID_SHARE)
        if step in TOP_UPS:
            return self._top_up(state, moves, motive.stake * _TOP_UP_SHARE)
        if step is Step.EFFECT:
            return EXTRA_DAMAGE
        if step is Step.ESCAPE and moves[0].verb == "flee":
            return moves[0]
        if step is Step.BREAK_OFF:
            return moves[-1] if state.melee or state.hp[0] >= self.setup.target.half else PASS
        if step is Step.APPROACH:  # armed men who are out for blood use their weapons
            return moves[-1] if motive.spite > 0 and sheet.weapon(self.setup, state, state.standing[0]) else PASS
        if step is Step.RECOVER:  # a grappler has no use for a weapon that is worth his place in the contest
            wanted = ("prone", "impaled") if state.now.who in self.setup.gang and not state.melee else None
            return next((move for move in moves[1:] if not wanted or move.detail in wanted), PASS)
        if step is Step.OVERBEAR:
            return moves[-1] if sheet.mounted(self.setup, state, 0) else PASS
        if step is Step.HOLDER and not (motive.spite > 0 or len(state.holders) > 2):
            return PASS
        first = next((move for verb in _FIRST_CHOICES for move in moves if move.verb == verb), None)
        hauls = [move for move in moves if move.verb == "haul"] if len(state.holders) == 1 else []
        blows = [move for move in moves if move.verb in ("strike", "throw", "step_out")]
        if hauls and sheet.grapple_bonus(self.setup, state, state.now.who) + 10 >= self.game.rules.critical:
            return hauls[0]
        return first or min(blows, key=lambda move: state.hp[move.at or 0], default=moves[0])

    def _bid(self, bidding: Bidding, most: float) -> Move:
        lead = cheapest_lead(bidding, self.game.budgets(bidding), self.game.rules)
        paid = sum(bidding.spent[who] for who in members(bidding.turn, len(bidding.spent)))
        return lead.first_move if lead and paid + lead.hp <= most else PASS

    def _top_up(self, state: State, moves: Sequence[Move], most: float) -> Move:
        """It buys a save or a haul that is within `most`, and never a blow."""
        who, short = state.now.who, state.now.need - state.now.total
        affordable = short <= min(most, state.hp[who] - self.game.floors[who])
        return PAY[who] if affordable and state.now.step is not Step.ATTACK_TOP_UP and PAY[who] in moves else PASS
