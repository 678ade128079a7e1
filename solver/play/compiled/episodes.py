"""Episodes of whole fights, one at a time and many in a call. Importing this loads Numba."""

import ctypes
from typing import Annotated, Final

from ....rules.bhakashal.extras import MOST_EXTRAS
from ....rules.bhakashal.fight.engine import settle
from ....rules.bhakashal.fight.state import Player, Step, Timed, Why
from ....rules.compiled import Byte, Flag, Int, Long, Real, Record, clear, compiled, copy, linked, new, record, view
from ...fight.match import Forecast, add, as_it_is, worth
from ...fight.play import Play, play_on, take
from .seen import BoutFacts, move_for, observe, observe_bidding, write_mask

ENDINGS: Final = len(Why) << MOST_EXTRAS
_REASONS = len(Why)


@record
class EpisodeState(Record):
    """A fight, and what an environment asks about it. It holds no address, so a copy of its bytes plays on."""

    gains: Annotated[list[Real], 2]  # each side's so far, the target's first
    mover: Byte  # a `Player`
    masked: Flag  # the last action was
    ending: Int  # below `ENDINGS`, and the same for a bout's endings that have the same words
    at_start: Forecast
    play: Play


@compiled
def _take_stock(bout: BoutFacts, episode: EpisodeState) -> None:
    state, change = episode.play.state, new(Forecast)
    as_it_is(bout.match, state, change)
    add(change, episode.at_start, -1)
    add(change, episode.play.blows, 1)
    for side in (Player.TARGET, Player.GRAPPLERS):
        episode.gains[side - Player.TARGET] = worth(bout.match, side, change)
    episode.mover, episode.ending = state.waiting.mover, state.now.why
    for place in range(MOST_EXTRAS if state.now.why == Why.SPELL else 0):
        episode.ending += (_REASONS << place) * (state.timed[place] == Timed.DONE)


@linked
def begin(bout: BoutFacts, episode: EpisodeState, seed: int, search: int) -> None:
    """Start again, with the ways that the episode has been given, and play on."""
    play = episode.play
    copy(play.state, bout.start)
    clear(play.blows)
    play.every_move, play.rng.counter, play.steps = bout.every_move, seed, 0
    as_it_is(bout.match, play.state, episode.at_start)
    play_on(bout.match, play, search)
    _take_stock(bout, episode)


@linked
def go_on(bout: BoutFacts, episode: EpisodeState, entry: int, search: int) -> None:
    """Make a legal move or take a roll, and play on."""
    take(bout.match, episode.play, entry)
    play_on(bout.match, episode.play, search)
    _take_stock(bout, episode)


@linked
def act(bout: BoutFacts, episode: EpisodeState, seen_as: BoutFacts, bids_only: bool, action: int, search: int) -> bool:
    """Take an action of the bout that the mover sees, and play on. It says whether the action was masked."""
    if episode.mover == Player.NOBODY:
        return action != 0
    code = move_for(seen_as, bids_only, episode.play.state, action)
    go_on(bout, episode, max(code, ~code), search)
    return code < 0


@record
class Row(Record):
    """One episode's part in a call. The first three are addresses."""

    episode: Long
    bout: Long
    seen_as: Long
    number: Long  # its seed, or its action


ROW: Final = ctypes.sizeof(Row)


@linked
def begin_all(rows: int, count: int, search: int) -> None:
    """`begin` for each of so many rows, which are at this address."""
    for place in range(count):
        row = view(Row, rows + place * ROW)
        begin(view(BoutFacts, row.bout), view(EpisodeState, row.episode), row.number, search)


@linked
def act_all(rows: int, count: int, bids_only: bool, search: int) -> None:
    """`act` for each."""
    for place in range(count):
        row = view(Row, rows + place * ROW)
        bout, episode = view(BoutFacts, row.bout), view(EpisodeState, row.episode)
        episode.masked = act(bout, episode, view(BoutFacts, row.seen_as), bids_only, row.number, search)


@linked
def settle_all(rows: int, count: int) -> None:
    """List the legal moves in each, after its state was written by hand."""
    for place in range(count):
        row = view(Row, rows + place * ROW)
        settle(view(BoutFacts, row.bout).match.facts, view(EpisodeState, row.episode).play.state)


@linked
def show_all(rows: int, count: int, bids_only: bool, seen: int, seen_step: int, masks: int, mask_step: int) -> None:
    """Write each one's observation and mask, so many bytes after the last."""
    for place in range(count):
        row = view(Row, rows + place * ROW)
        seen_as, state = view(BoutFacts, row.seen_as), view(EpisodeState, row.episode).play.state
        if not bids_only:
            observe(seen_as, state, seen + place * seen_step)
        elif state.now.step == Step.BIDDING:
            observe_bidding(seen_as, state, seen + place * seen_step)
        write_mask(seen_as, bids_only, state, masks + place * mask_step)
