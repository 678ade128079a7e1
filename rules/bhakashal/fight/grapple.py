"""The contest, its bidding, and what its winner does next."""

from ...compiled import compiled
from ..bidding import NO_ROLL
from ..groups import among, only
from . import sheet
from .conditions import Condition, able, give, has, stuck
from .events import Event, note
from .facts import Facts
from .flight import flee
from .moves import Act, Verb, ask, offer, offer_attacks, roll
from .race import stop_spending
from .rounds import offer_recoveries, offer_timed_actions, recover
from .state import TARGET, Outcome, Player, State, Step, Timed, afterwards, go, has_begun, side_of, timed_action
from .steps import pay, release, set_timed, strike


@compiled
def begin_contest(fight: Facts, state: State) -> None:
    """Wait for the contest's dice: a d20 for each fighter who rolls, in file order."""
    now, rollers = state.now, sheet.rollers(fight, state)
    if not now.rolled and not rollers:
        end_contest(fight, state, Outcome.STANDOFF)
        return
    while TARGET < now.rolled < state.first_ally and not among(now.rolled, rollers):
        now.scores[now.rolled] = NO_ROLL
        now.rolled += 1
    if now.rolled < state.first_ally:
        roll(state, 1, 20)
        return
    now.step, now.turn = Step.BIDDING, state.first or Player.GRAPPLERS
    state.first = now.turn if fight.rules.keeps_initiative else Player.NOBODY
    state.boosted, state.leaver, state.met = False, 0, fight.melee


@compiled
def after_contest(fight: Facts, state: State, die: int) -> None:
    """Record the next fighter's score in the contest: his d20 plus his bonus."""
    now = state.now
    now.scores[now.rolled] = die + sheet.contest_bonus(fight, state, now.rolled)
    now.rolled += 1


@compiled
def bidders(state: State) -> int:
    """The group of grapplers who have rolled in this contest."""
    group = 0
    for who in range(1, state.now.rolled):
        group |= only(who) if state.now.scores[who] != NO_ROLL else 0
    return group


@compiled
def as_it_stands(fight: Facts, state: State) -> int:
    """The `Outcome` if the scores stand, by the table of `bidding.verdicts`."""
    scores, critical, criticals, rival = state.now.scores, fight.rules.critical, 0, 0
    for who in range(1, state.now.rolled):
        if scores[who] >= critical:
            criticals, rival = criticals + 1, scores[who]
    target = scores[TARGET] if scores[TARGET] >= critical else 0
    standing = 3 if criticals > 1 else int(rival >= target) + int(rival > target)
    return fight.rules.verdicts[int(state.holders != 0)][int(target > 0)][standing]


@compiled
def begin_bidding(fight: Facts, state: State) -> None:
    """Ask a side for its bid: to stop, pay 1 HP for +1, or spend 1 excess to lower its score and an opponent's."""
    now = state.now
    if not now.turn:
        note(fight.log, Event.CONTEST, TARGET, 0, 0)
        end_contest(fight, state, as_it_stands(fight, state))
        return
    ask(state, now.turn)
    rolled = bidders(state)
    for who in range(now.rolled):
        if side_of(state, who) == now.turn and among(who, rolled | only(TARGET)) and sheet.budget(fight, state, who, 1):
            offer(state, Verb.PAY, who, 0)
    for who in range(1, now.rolled):
        by, at = (TARGET, who) if now.turn == Player.TARGET else (who, TARGET)
        if among(who, rolled) and now.scores[by] > fight.rules.critical:
            offer(state, Verb.LOWER, by, at)


@compiled
def after_bid(fight: Facts, state: State, move: Act) -> None:
    """Spend one HP or one point of excess in the contest, or end the side's turn."""
    now = state.now
    if move.verb == Verb.PASS:
        stop_spending(state)
        return
    if move.verb == Verb.PAY:
        pay(fight, state, move.by)
        now.scores[move.by] += 1
    else:
        now.scores[move.by] -= 1
        now.scores[move.at] -= 1
    now.answering = now.answering and not fight.rules.open_bidding


@compiled
def end_contest(fight: Facts, state: State, result: int) -> None:
    """Apply a contest's result.

    If the grapplers win, all who rolled hold the target, and his timed action is interrupted. If not, it takes effect.
    """
    if result == Outcome.HELD and state.holders:
        go(state, Step.END_OF_ROUND, TARGET)
    elif result == Outcome.HELD and bidders(state):
        if has_begun(state):
            place = timed_action(state, Timed.BEGUN)
            set_timed(fight, state, place, Timed.LOST if fight.timed[place].spell else Timed.READY)
        state.holders = bidders(state)
        go(state, Step.OVERBEAR, TARGET)
    else:
        release(fight, state)
        go(state, Step.ESCAPE if result == Outcome.ESCAPED else Step.BREAK_OFF, TARGET)
        if has_begun(state):
            afterwards(state, state.now.step, TARGET)
            go(state, Step.HEALING, TARGET)


@compiled
def begin_overbear(fight: Facts, state: State) -> None:
    """Ask whether the grapplers bear the target to the ground.

    It brings a rider off his mount. The text gives it no other effect, so it is recorded.
    """
    ask(state, Player.GRAPPLERS)
    if fight.rules.full_effects:
        offer(state, Verb.OVERBEAR, 0, 0)


@compiled
def after_overbear(fight: Facts, state: State, move: Act) -> None:
    """Bear the target to the ground if the grapplers chose to, and end the round."""
    if move.verb == Verb.OVERBEAR:
        if fight.rules.overbearing_dismounts and sheet.mounted(fight, state, TARGET):
            give(fight.log, state, TARGET, Condition.DISMOUNTED)
        give(fight.log, state, TARGET, Condition.OVERBORNE)
    go(state, Step.END_OF_ROUND, TARGET)


@compiled
def begin_escape(fight: Facts, state: State) -> None:
    """Ask what the target does with his win: flee, or take one free action."""
    acts, runs = able(state, TARGET), not stuck(state, TARGET)
    state.waiting.mover = Player.TARGET
    offer(state, Verb.FLEE if runs else Verb.PASS, TARGET, 0)
    offer_attacks(state, Verb.STRIKE, TARGET, state.standing if acts else 0)
    offer_recoveries(state, TARGET)
    if acts and fight.rules.any_free_action:
        offer_timed_actions(fight, state)
    # One who never retreats must have something else to do.
    if runs and (has(state, TARGET, Condition.NUMB_ARM) if acts else fight.rules.any_free_action):
        offer(state, Verb.PASS, 0, 0)


@compiled
def after_escape(fight: Facts, state: State, move: Act) -> None:
    """Carry out what the target has chosen to do with his win."""
    if move.verb == Verb.FLEE:
        flee(fight, state)
    elif move.verb == Verb.STRIKE:
        afterwards(state, Step.BREAK_OFF, TARGET)
        strike(state, TARGET, move.at)
    elif move.verb == Verb.USE:
        set_timed(fight, state, move.at, Timed.BEGUN)
        afterwards(state, Step.BREAK_OFF, TARGET)
        go(state, Step.HEALING, TARGET)
    else:
        if move.verb == Verb.RECOVER:
            recover(fight, state, move)
        go(state, Step.END_OF_ROUND, TARGET)
