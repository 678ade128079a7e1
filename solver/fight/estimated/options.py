"""Which turns the lookahead tries, outside the bidding. The plainest comes first."""

from typing import Annotated

from ....rules.bhakashal.fight import sheet
from ....rules.bhakashal.fight.blows import next_goal
from ....rules.bhakashal.fight.criticals import EXTRA_DAMAGE, KEYS
from ....rules.bhakashal.fight.flight import would_be_caught
from ....rules.bhakashal.fight.moves import Verb, act_of, code_for
from ....rules.bhakashal.fight.state import MOST_MOVES, TOP_UPS, Player, State, Step, is_grappler, other_side
from ....rules.bhakashal.groups import among
from ....rules.compiled import Byte, Int, Record, Short, compiled, linked, new, record
from ..match import Match, Moves, list_moves, spare_hp
from ..plans import PASS
from ..scripted import scripted_move

_DISORIENT = KEYS.index("disorient")


@record
class Options(Record):
    """The turns to try. Each is a move, made so many times. A top-up then passes, if the engine asks again."""

    count: Byte
    move: Annotated[list[Int], MOST_MOVES]
    times: Annotated[list[Short], MOST_MOVES]


@compiled
def _try(options: Options, move: int, times: int) -> None:
    options.move[options.count], options.times[options.count] = move, times
    options.count += 1


@compiled
def gets_away(match: Match, state: State) -> bool:
    """Whether the target has won the contest, and can have all that he wants by fleeing now."""
    wants = match.wants[Player.TARGET]
    may_flee = state.now.step == Step.ESCAPE and act_of(state.waiting.moves[0]).verb == Verb.FLEE
    return may_flee and wants.retreats and wants.spite <= 0 and not would_be_caught(match.facts, state)


@compiled
def behind_in_race(state: State) -> int:
    """By how much the mover's initiative is the higher."""
    return state.now.race[state.now.turn] - state.now.race[other_side(state.now.turn)]


@compiled
def _top_ups(match: Match, state: State, ahead: bool, options: Options) -> None:
    """Let it stand, or pay for each better result that could be worth it. Blows further `ahead` are not bought."""
    now, wants = state.now, match.wants[state.waiting.mover]
    attack = now.step == Step.ATTACK_TOP_UP
    _try(options, PASS, 1)
    if ahead and attack:
        return
    most = (0.6 if attack else 1) * wants.stake + 8 * max(0, wants.spite)
    goal = next_goal(state, now.total)
    while goal and goal - now.total <= min(most, spare_hp(match, state, now.who)):
        _try(options, code_for(Verb.PAY, now.who, 0), goal - now.total)
        goal = next_goal(state, goal)


@compiled
def _races(match: Match, state: State, moves: Moves, options: Options) -> None:
    """Pass; or pay, unless the side leads already. The one with the most to spare pays."""
    _try(options, PASS, 1)
    payer, most = PASS, -(1 << 30)
    for place in range(1, moves.count):
        who = act_of(moves.at[place]).by
        if state.hp[who] - match.facts.fighters[who].half > most:
            payer, most = moves.at[place], state.hp[who] - match.facts.fighters[who].half
    if state.melee or behind_in_race(state) >= 0:
        _try(options, payer, 1)


@compiled
def _are_alike(match: Match, state: State, one: int, other: int) -> bool:
    """Whether two moves differ only in which of two like grapplers they are by or at."""
    first, second = act_of(one), act_of(other)
    a, b = (first.by, second.by) if state.now.step == Step.HOLDER else (first.at, second.at)
    aimed = first.verb == second.verb and first.verb in (Verb.STRIKE, Verb.THROW, Verb.HAUL, Verb.STEP_OUT)
    if not (aimed and is_grappler(state, a) and match.twins[a] == match.twins[b]):
        return False
    for group in (state.holders + 0, state.queue + 0, sheet.rollers(match.facts, state)):
        if among(a, group) != among(b, group):
            return False
    return state.hp[a] == state.hp[b] and state.conditions[a] == state.conditions[b]


@linked
def list_options(match: Match, state: State, ahead: bool, options: Options) -> None:
    """Fill a blank record with the turns to try. For a decision further `ahead`, there are fewer."""
    step, moves = state.now.step, new(Moves)
    list_moves(match, state, moves)
    if moves.count == 1 or gets_away(match, state):
        _try(options, moves.at[0], 1)
    elif step in TOP_UPS:
        _top_ups(match, state, ahead, options)
    elif step == Step.RACE:
        _races(match, state, moves, options)
    elif ahead and step == Step.EFFECT:
        _try(options, code_for(Verb.EFFECT, 0, EXTRA_DAMAGE), 1)
        _try(options, code_for(Verb.EFFECT, 0, _DISORIENT), 1)
    else:
        _try(options, scripted_move(match, state), 1)
        for place in range(0 if ahead and step not in (Step.BREAK_OFF, Step.ESCAPE) else moves.count):
            move = moves.at[place]
            known = step == Step.EFFECT and act_of(move).verb != Verb.EFFECT  # no better than the best effect
            for earlier in range(options.count):
                known |= move == options.move[earlier] or _are_alike(match, state, move, options.move[earlier])
            if not known:
                _try(options, move, 1)
