"""A fighter who strikes, boosts and flees sensibly, by fixed rules and with no search. It is a baseline."""

from collections.abc import Sequence

from ...rules import Move, Side
from ...rules.bhakashal.fight import Fight, Position, sheet
from ...rules.bhakashal.fight.conditions import Condition
from ...rules.bhakashal.fight.criticals import EXTRA_DAMAGE
from ...rules.bhakashal.fight.moves import Verb, act_of, code_for, move_of
from ...rules.bhakashal.fight.state import TARGET, TOP_UPS, State, Step, is_grappler, side_of
from ...rules.bhakashal.groups import first, size
from ...rules.compiled import compiled, linked, load, new
from ..bidding.opponents import Opponent, with_habit
from ..motives import Motives
from .match import Match, Moves, list_moves, match_of
from .plans import PASS, Plan, hp_paid, plan_lead

_BID_SHARE = 0.4  # of the stake: the most that it pays in one contest
_TOP_UP_SHARE = 0.15
_NONE = -1


class Scripted:
    """A `Policy` for both sides by rules of thumb. It never gives up, and keeps to its motive's floors."""

    def __init__(self, fight: Fight, motives: Motives) -> None:
        load()
        self._match, self._motives = match_of(fight, motives), motives

    def choices(self, position: Position) -> Sequence[tuple[Move, float]]:
        """Its one move."""
        return [(move_of(scripted_move(self._match, position.state)), 1.0)]

    def bidder(self, _: Position, side: Side) -> Opponent:
        """The fixed opponent who bids as it does."""
        return with_habit(int(self._motives[side].stake * _BID_SHARE))


@linked
def lead_move(match: Match, state: State, most: float) -> int:
    """The first point of the cheapest lead, if the side then has paid at most so many HP on this roll."""
    plan, paid = new(Plan), 0
    for who in range(state.now.rolled):
        paid += state.now.spent[who] if side_of(state, who) == state.now.turn else 0
    return plan.move[0] if plan_lead(match, state, plan) and paid + hp_paid(plan) <= most else PASS


@compiled
def _first_with(moves: Moves, verb: int) -> int:
    for place in range(moves.count):
        if act_of(moves.at[place]).verb == verb:
            return moves.at[place]
    return _NONE


@compiled
def _recovery(state: State, moves: Moves) -> int:
    """A grappler has no use for a weapon that is worth his place in the contest."""
    for place in range(1, moves.count):
        trouble = act_of(moves.at[place]).at
        if state.melee or not is_grappler(state, state.now.who) or trouble in (Condition.PRONE, Condition.IMPALED):
            return moves.at[place]
    return PASS


@compiled
def _action(match: Match, state: State, moves: Moves) -> int:
    """Rejoin, boost or begin a timed action; or haul off the last holder, if that is likely; or strike the weakest."""
    for verb in (Verb.REJOIN, Verb.BOOST, Verb.USE):
        if _first_with(moves, verb) != _NONE:
            return _first_with(moves, verb)
    haul = _first_with(moves, Verb.HAUL) if size(state.holders) == 1 else _NONE
    if haul != _NONE and sheet.contest_bonus(match.facts, state, state.now.who) + 10 >= match.facts.rules.critical:
        return haul
    best, least = moves.at[0], 1 << 30
    for place in range(moves.count):
        move = act_of(moves.at[place])
        if move.verb in (Verb.STRIKE, Verb.THROW, Verb.STEP_OUT) and state.hp[move.at] < least:
            best, least = moves.at[place], state.hp[move.at]
    return best


@linked
def scripted_move(match: Match, state: State) -> int:
    """The code of the move that the rules of thumb choose in this state."""
    fight, now, wants, moves = match.facts, state.now, match.wants[state.waiting.mover], new(Moves)
    if now.step == Step.BIDDING:
        return lead_move(match, state, wants.stake * _BID_SHARE)
    list_moves(match, state, moves)
    last = moves.at[moves.count - 1]
    if now.step in TOP_UPS:  # it buys a save or a haul that is cheap, and never a blow
        most = min(wants.stake * _TOP_UP_SHARE, state.hp[now.who] - match.floors[now.who])
        return last if now.step != Step.ATTACK_TOP_UP and now.need - now.total <= most else PASS
    match now.step:
        case Step.EFFECT:
            return code_for(Verb.EFFECT, 0, EXTRA_DAMAGE)
        case Step.ESCAPE if act_of(moves.at[0]).verb == Verb.FLEE:
            return moves.at[0]
        case Step.BREAK_OFF:
            return last if state.melee or not sheet.jack(fight, state, TARGET) else PASS
        case Step.APPROACH:  # those who are out for blood use their weapons, unless they have coils
            leader = first(state.standing)
            armed = sheet.weapon(fight, state, leader).present and not fight.fighters[leader].coils.count
            return last if wants.spite > 0 and armed else PASS
        case Step.RECOVER:
            return _recovery(state, moves)
        case Step.OVERBEAR:
            return last if sheet.mounted(fight, state, TARGET) else PASS
        case Step.HOLDER if wants.spite <= 0 and size(state.holders) <= 2:
            return PASS
    return _action(match, state, moves)
