"""A summary's short list of actions. Each stands for some moves, and a fixed rule picks one of those that are legal.

Trained networks depend on all of this. A change needs a new version in `solver/play/summary.py`.
"""

from typing import Annotated, Final

from ....rules.bhakashal.bidding import MOST_ROLLING
from ....rules.bhakashal.fight import sheet
from ....rules.bhakashal.fight.criticals import EFFECT_COUNT
from ....rules.bhakashal.fight.grapple import bidders
from ....rules.bhakashal.fight.moves import Verb, act_of
from ....rules.bhakashal.fight.state import TARGET, State, Step, is_grappler, side_of
from ....rules.bhakashal.groups import among, only
from ....rules.compiled import Byte, Int, Long, Record, compiled, linked, record
from ...fight.match import Match, is_allowed, margin

PLACES: Final = MOST_ROLLING + 1
# A verb's own number is its action. After those come the verbs that have one for each place or effect.
_STRIKE_AT_PLACE = len(Verb)
_STRIKE_AT_ALLY = _STRIKE_AT_PLACE + PLACES
_STEP_OUT_FROM_PLACE = _STRIKE_AT_ALLY + 1
_EFFECT = _STEP_OUT_FROM_PLACE + PLACES
ACTIONS: Final = _EFFECT + EFFECT_COUNT
NO_MOVE: Final = -1


@record
class LineUp(Record):
    """The grappler in each place, or 0. Those who roll come first, and among equals the one with the fewest HP."""

    rolling: Long  # a group
    at: Annotated[list[Byte], PLACES]


@record
class ShortList(Record):
    """The code of the move that each action makes, or `NO_MOVE`."""

    move: Annotated[list[Int], ACTIONS]


@linked
def line_up(match: Match, state: State, line: LineUp) -> None:
    """Fill a blank record."""
    line.rolling = bidders(state) if state.now.step == Step.BIDDING else sheet.rollers(match.facts, state)
    left = state.standing
    for place in range(PLACES):
        least = 1 << 30
        for who in range(1, state.first_ally):
            rank = state.hp[who] - (among(who, line.rolling) << 16)
            if among(who, left) and rank < least:
                line.at[place], least = who, rank
        left &= ~only(line.at[place])


@compiled
def _place_of(line: LineUp, who: int) -> int:
    """The last place also stands for everyone who has none."""
    place = 0
    while place < PLACES - 1 and line.at[place] != who:
        place += 1
    return place


@linked
def action_for(state: State, line: LineUp, code: int) -> int:
    """The action that stands for a move."""
    move = act_of(code)
    if move.verb == Verb.EFFECT:
        return _EFFECT + move.at
    if move.verb == Verb.STEP_OUT:
        return _STEP_OUT_FROM_PLACE + _place_of(line, move.by)
    if move.verb == Verb.STRIKE and move.at != TARGET:
        return _STRIKE_AT_PLACE + _place_of(line, move.at) if is_grappler(state, move.at) else _STRIKE_AT_ALLY
    return move.verb


@compiled
def _drawback(match: Match, state: State, code: int) -> float:
    """Of the moves that share an action, the first with the least of this is made."""
    move, fight = act_of(code), match.facts
    if move.verb == Verb.PAY:  # whoever adds a point most cheaply, and then whoever is furthest from a wound
        short = max(0, -margin(match, state, move.by)) if state.now.step == Step.BIDDING else 0
        room = state.hp[move.by] - fight.fighters[move.by].half
        return short + (0 <= room <= short) * match.wants[side_of(state, move.by)].wound - room / 10_000
    if move.verb == Verb.LOWER:  # he lowers the lowest critical, and they spend from the highest
        points = margin(match, state, move.at + move.by)
        return points if move.by == TARGET and points > 0 else 10_000 - points
    if move.verb == Verb.HAUL:
        return -sheet.contest_bonus(fight, state, move.at)
    if move.verb == Verb.USE:
        return -int(fight.timed[move.at].wins)
    if move.verb in (Verb.STRIKE, Verb.THROW):
        return state.hp[move.at] - sheet.save_bonus(fight, state, move.by, False) / 1000
    return 0


@linked
def list_actions(match: Match, state: State, line: LineUp, short: ShortList) -> None:
    """Fill in the short list from the moves that the mover's motive allows."""
    for action in range(ACTIONS):
        short.move[action] = NO_MOVE
    for place in range(state.waiting.count):
        code = state.waiting.moves[place]
        if is_allowed(match, state, code):
            action = action_for(state, line, code)
            rival = short.move[action]
            if rival == NO_MOVE or _drawback(match, state, code) < _drawback(match, state, rival):
                short.move[action] = code
