"""The compiled play loop: it rolls the dice, makes forced moves and plays each side that has a `Way` of its own."""

from typing import Annotated, Final

from ...rules.bhakashal.fight.state import Player, State, Step
from ...rules.compiled import Byte, Flag, Long, Record, Short, compiled, linked, new, record, view
from ..reads import NEVER, TYPICAL
from .dice import Rng, below, scrambled, throw, uniform
from .estimated.lookahead import Search, best_turn
from .match import Forecast, Match, Moves, list_moves, take_step
from .plans import Plan
from .scripted import lead_move, scripted_move
from .ways import Way

_STEPS: Final = len(Step)
_TYPICAL_LIMITS: Final = TYPICAL.limits
_TYPICAL_SHARES: Final = tuple(weight / sum(TYPICAL.weights) for weight in TYPICAL.weights)


@record
class Play(Record):
    """One fight as it is played."""

    way: Annotated[list[Byte], Player.DICE]  # by `Player`
    limit: Annotated[list[Short], Player.DICE]
    every_move: Flag  # whether a side that is asked may make the moves that the solved game leaves out
    stops_at_dice: Flag
    stops_at_forced: Flag
    shares_luck: Flag  # each kind of roll has its own dice in each round, so that one more roll shifts no others
    seed: Long  # of those dice
    round: Long  # the one that `rolls` counts
    rolls: Annotated[list[Short], _STEPS]
    steps: Long  # moves and rolls so far
    rng: Rng
    blows: Forecast  # what each side doesn't mind of those so far
    state: State

    def random(self) -> float:
        """The fight's next random number, from 0 up to 1."""
        return uniform(self.rng)


@compiled
def typical_limit(rng: Rng) -> int:
    """The limit of one `typical` habit, drawn by weight."""
    left = uniform(rng)
    for place in range(len(_TYPICAL_LIMITS)):
        left -= _TYPICAL_SHARES[place]
        if left < 0:
            return _TYPICAL_LIMITS[place]
    return _TYPICAL_LIMITS[-1]


@compiled
def draw_for(play: Play, number: int) -> None:
    """Set the random numbers to those that the seed has for this round, this step and `number`."""
    play.rng.counter = scrambled(scrambled(play.seed) ^ (play.state.round << 24 | play.state.now.step << 16 | number))


@compiled
def roll(play: Play) -> int:
    """Roll the dice that the fight is waiting for."""
    if play.shares_luck:
        for step in range(_STEPS if play.round != play.state.round else 0):
            play.rolls[step] = 0
        play.round = play.state.round
        play.rolls[play.state.now.step] += 1
        draw_for(play, play.rolls[play.state.now.step])
    return throw(play.state, play.rng)


@compiled
def take(match: Match, play: Play, entry: int) -> None:
    """Make one legal move, or take one roll."""
    if play.state.now.step == Step.CONTEST and not play.state.now.rolled:
        for side in (Player.TARGET, Player.GRAPPLERS):
            if play.way[side] == Way.TYPICAL:
                play.limit[side] = typical_limit(play.rng)
    take_step(match, play.state, entry, play.blows)
    play.steps += 1


@compiled
def take_best_turn(match: Match, play: Play, search: Search) -> None:
    """Make all the moves of the evaluator's turn."""
    plan = new(Plan)
    best_turn(search, match, play.state, plan)
    for run in range(plan.count):
        for _ in range(plan.times[run]):
            take(match, play, plan.move[run])


@compiled
def _choice(match: Match, play: Play, moves: Moves) -> int:
    """Outside the bidding, a habit makes the first legal move, which is not to act."""
    state = play.state
    way, limit = play.way[state.waiting.mover], play.limit[state.waiting.mover]
    if way == Way.RANDOM:
        return moves.at[below(play.rng, moves.count)]
    if way == Way.SCRIPTED:
        return scripted_move(match, state)
    return lead_move(match, state, limit) if state.now.step == Step.BIDDING and limit != NEVER else moves.at[0]


@linked
def play_on(match: Match, play: Play, search: int) -> None:
    """Until the end, or a choice of a side that is asked. `search` is the address of a `Search`, if a way needs one."""
    state, moves = play.state, new(Moves)
    while state.waiting.mover != Player.NOBODY:
        if state.waiting.mover == Player.DICE:
            if play.stops_at_dice:
                return
            take(match, play, roll(play))
            continue
        way = play.way[state.waiting.mover]
        if way == Way.ASKED and (play.stops_at_forced or (play.every_move and state.waiting.count > 1)):
            return
        list_moves(match, state, moves)
        if moves.count == 1:
            take(match, play, moves.at[0])
        elif way == Way.ASKED:
            return
        elif way == Way.ESTIMATE:
            take_best_turn(match, play, view(Search, search))
        else:
            take(match, play, _choice(match, play, moves))
