"""A whole fight's observations and masks. Each is written at an address, so that a batch can fill one array."""

from typing import Annotated, Final

from ....rules.bhakashal.bidding import MOST_ROLLING, NO_ROLL
from ....rules.bhakashal.fight.features import Layout, Numbers, write_features
from ....rules.bhakashal.fight.grapple import as_it_stands
from ....rules.bhakashal.fight.moves import Verb, act_of
from ....rules.bhakashal.fight.state import SEATS, TARGET, Player, State, Step
from ....rules.compiled import Byte, Flag, Long, Record, Short, Single, compiled, linked, record, view
from ...fight.match import Match, is_allowed, margin, spare_hp

# The parts of a bidding's numbers, which `BiddingEncoder` describes.
BIDDING_SEATS: Final = 1 + MOST_ROLLING
_STANDING, _CONTEST, _EACH = 8, 13, 8
BIDDING_SIZE: Final = _STANDING + _CONTEST + BIDDING_SEATS * _EACH
_MOST_AIMS, _MOST_ACTIONS = 64, 512
_BYTES = 4  # of a number


@record
class Numbering(Record):
    """Each move's action, by its `Act`."""

    action: Annotated[list[Annotated[list[Annotated[list[Short], _MOST_AIMS]], SEATS]], len(Verb)]


@record
class _Mask(Record):
    at: Annotated[list[Byte], _MOST_ACTIONS]


@record
class BoutFacts(Record):
    """All that never changes in a bout. An observation is its `blank`, with what changes written over it."""

    every_move: Flag
    size: Short
    features_at: Short
    numbering: Long  # the address of one that like bouts share
    contest: Annotated[list[Single], _CONTEST]
    start: State
    match: Match
    layout: Layout
    blank: Numbers


@linked
def observe(bout: BoutFacts, state: State, where: int) -> None:
    """Write the whole observation."""
    out, blank = view(Numbers, where).at, bout.blank.at
    for place in range(bout.size):
        out[place] = blank[place]
    out[0], out[1] = state.waiting.mover == Player.TARGET, state.waiting.mover == Player.GRAPPLERS
    write_features(bout.layout, state, view(Numbers, where + _BYTES * bout.features_at))
    if state.now.step == Step.BIDDING:
        observe_bidding(bout, state, where + _BYTES * (bout.size - BIDDING_SIZE))


@compiled
def _bidding_seat(state: State, who: int) -> int:
    """In a mob, the seats go to those who roll."""
    if state.now.rolled <= BIDDING_SEATS:
        return who
    seat = 0
    for earlier in range(who):
        seat += state.now.scores[earlier] != NO_ROLL
    return seat


@linked
def observe_bidding(bout: BoutFacts, state: State, where: int) -> None:
    """Write the bidding's numbers over zeros."""
    out, match, now = view(Numbers, where).at, bout.match, state.now
    own = total = greatest = 0
    for who in range(now.rolled):
        budget, over = spare_hp(match, state, who), margin(match, state, who) - 1
        reach = over + 1 + budget
        if reach <= 0:
            continue
        if who == TARGET:
            own = reach
        else:
            total, greatest = total + reach, max(greatest, reach)
        at = _STANDING + _CONTEST + _EACH * _bidding_seat(state, who)
        out[at], out[at + 1], out[at + 2] = 1, budget / 5, reach / 5
        out[at + 3], out[at + 4], out[at + 5] = over >= 0, over / 5, max(over, 0) / 5
        to_wound = state.hp[who] - match.facts.fighters[who].half + 1
        if 0 < to_wound <= budget:
            out[at + 6], out[at + 7] = to_wound / 5, to_wound == 1
    out[0], out[1], out[2] = now.turn == Player.TARGET, now.answering, state.holders != 0
    out[3 + as_it_stands(match.facts, state)] = 1
    out[6], out[7] = (own - total) / 5, (own - greatest) / 5
    for place in range(_CONTEST):
        out[_STANDING + place] = bout.contest[place]


@compiled
def _action_of(bout: BoutFacts, bids_only: bool, state: State, code: int) -> int:
    """A legal move's action, or −1 if it is not offered. With `bids_only`, the actions are one contest's."""
    if (bids_only or not bout.every_move) and not is_allowed(bout.match, state, code):
        return -1
    move = act_of(code)
    if not bids_only:
        return view(Numbering, bout.numbering).action[move.verb][move.by][move.at]
    if state.now.step != Step.BIDDING or move.verb == Verb.PASS:
        return 0
    if move.verb == Verb.PAY:
        return 1 + _bidding_seat(state, move.by)
    return BIDDING_SEATS + (_bidding_seat(state, move.by) + MOST_ROLLING if move.by else _bidding_seat(state, move.at))


@linked
def write_mask(bout: BoutFacts, bids_only: bool, state: State, where: int) -> None:
    """Write the mask over zeros. A fight that is over has only the first action."""
    mask = view(_Mask, where).at
    mask[0] = state.waiting.mover == Player.NOBODY
    for place in range(state.waiting.count):
        action = _action_of(bout, bids_only, state, state.waiting.moves[place])
        if action >= 0:
            mask[action] = 1


@linked
def move_for(bout: BoutFacts, bids_only: bool, state: State, action: int) -> int:
    """The code of an action's move. For a masked action it is the first legal move's, with its bits inverted."""
    first = -1
    for place in range(state.waiting.count):
        code = state.waiting.moves[place]
        own = _action_of(bout, bids_only, state, code)
        if own == action:
            return code
        if own >= 0 and first < 0:
            first = code
    return ~first
