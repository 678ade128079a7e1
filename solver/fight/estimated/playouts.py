"""Fights played to their end by the evaluator, with most of the luck taken out.

After each roll, the evaluator's outlook for what came up, less its mean over all that could have, is taken off the
fight's ending. That averages to nothing however good the evaluator is, so it narrows the estimate without moving it.
"""

from typing import Annotated, Final

from ....rules.bhakashal.fight.engine import advance
from ....rules.bhakashal.fight.state import BY_POINTS, SEATS, Player, State, Step
from ....rules.compiled import Byte, Long, Real, Record, clear, compiled, copy, linked, new, record
from ..dice import below, uniform
from ..match import Forecast, Match, Moves, add, as_it_is, list_moves
from ..play import Play, roll, take, take_best_turn
from .inputs import Inputs, write_inputs
from .lookahead import Search, is_judged, look, look_after
from .rolls import Groups, group_rolls

MOST_SEEN: Final = 256
_OTHER_ROLLS, _SPREAD = 11, 3  # a prime, and a factor whose powers spread several dice evenly over their faces


@record
class Seen(Record):
    """A state that the evaluator judges, and what to add to the next one's outlook to have its own."""

    inputs: Inputs
    health: Forecast
    addition: Forecast


@record
class Lesson(Record):
    """What a playout records for training. It `explores` with this chance at each decision."""

    explores: Real
    room: Long
    count: Long
    seen: Annotated[list[Seen], MOST_SEEN]


@linked
def _take_out_luck(search: Search, match: Match, state: State, shown: int, total: Forecast) -> None:
    groups, part, found = new(Groups), new(Forecast), False
    group_rolls(match.facts, state, groups)
    for group in range(groups.count if groups.count > 1 else 0):
        look_after(search, match, state, groups.roll[group], 1, part)
        came_up = not found and shown <= groups.highest[group]
        add(total, part, groups.chance[group] - came_up)
        found |= came_up


@record
class _Shown(Record):
    """The dice of initiative or of a contest."""

    count: Byte
    at: Annotated[list[Byte], SEATS]


@linked
def _take_out_luck_of_all(search: Search, match: Match, before: State, shown: _Shown, total: Forecast) -> None:
    """So many dice have too many ways to fall, so the mean is over a few rolls.

    In each, every die is moved on by a fixed number of faces. That roll is as likely as the one that came up.
    """
    state, part, sides = new(State), new(Forecast), before.waiting.sides
    for number in range(_OTHER_ROLLS):
        copy(state, before)
        moved = number
        for die in range(shown.count):
            face = (shown.at[die] - 1 + moved * sides // _OTHER_ROLLS) % sides + 1
            moved = moved * _SPREAD % _OTHER_ROLLS
            if die < shown.count - 1:
                advance(match.facts, state, face)
            else:
                look_after(search, match, state, face, 1, part)
        add(total, part, 1 / _OTHER_ROLLS - (number == 0))


@compiled
def _roll_all(search: Search, match: Match, play: Play) -> None:
    before, shown = new(State), new(_Shown)
    copy(before, play.state)
    while not shown.count or (play.state.now.step == before.now.step and play.state.now.rolled):
        shown.at[shown.count] = roll(play)
        take(match, play, shown.at[shown.count])
        shown.count += 1
    _take_out_luck_of_all(search, match, before, shown, play.blows)


@compiled
def _explore(search: Search, match: Match, play: Play) -> None:
    """Make a random move. What it is thought to give away is taken out like luck."""
    moves, forecast = new(Moves), new(Forecast)
    list_moves(match, play.state, moves)
    move = moves.at[below(play.rng, moves.count)]
    look(search, match, play.state, forecast)
    add(play.blows, forecast, 1)
    look_after(search, match, play.state, move, 1, forecast)
    add(play.blows, forecast, -1)
    take(match, play, move)


@compiled
def _book(play: Play, lesson: Lesson, outlook: Forecast) -> None:
    """Move what has been added up since the last state that was seen to that state, and to the whole fight."""
    if lesson.count:
        copy(lesson.seen[lesson.count - 1].addition, play.blows)
    add(outlook, play.blows, 1)
    clear(play.blows)


@compiled
def _see(search: Search, match: Match, state: State, lesson: Lesson) -> None:
    seen = lesson.seen[lesson.count]
    clear(seen)
    write_inputs(match, state, search.known_points, seen.inputs)
    as_it_is(match, state, seen.health)
    lesson.count += 1


@linked
def play_out(search: Search, match: Match, start: State, seed: int, lesson: Lesson, outlook: Forecast) -> int:
    """Play one fight, and fill in `outlook` with its ending less its luck. It gives the number of steps.

    A `lesson` with room is given the states on the way.
    """
    play, ending = new(Play), new(Forecast)
    state = play.state
    copy(state, start)
    clear(outlook)
    play.shares_luck, play.seed, play.rng.counter, lesson.count = True, seed, seed, 0
    while state.now.step != Step.OVER:  # luck is taken out by way of the play's `blows`
        if lesson.count < lesson.room and not state.now.rolled and is_judged(match, state):
            _book(play, lesson, outlook)
            _see(search, match, state, lesson)
        if state.now.step in (Step.CONTEST, Step.INITIATIVE):
            _roll_all(search, match, play)
        elif state.waiting.mover == Player.DICE:
            shown = roll(play)
            _take_out_luck(search, match, state, shown, play.blows)
            take(match, play, shown)
        elif lesson.explores and state.now.step not in BY_POINTS and uniform(play.rng) < lesson.explores:
            _explore(search, match, play)
        else:
            take_best_turn(match, play, search)
    as_it_is(match, state, ending)
    add(play.blows, ending, 1)
    _book(play, lesson, outlook)
    return play.steps
