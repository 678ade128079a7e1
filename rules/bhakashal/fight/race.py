"""Initiative: the dice, the HP that lower them, and a timed action that gets in first."""

from ...compiled import compiled
from .. import initiative
from ..groups import among, only, size
from . import sheet
from .conditions import ON_INITIATIVE, use_for_all
from .events import Event, note
from .facts import Facts
from .melee import by_reach, open_melee
from .moves import Act, Verb, ask, offer, roll
from .state import (
    TARGET,
    Player,
    State,
    Step,
    Timed,
    Why,
    afterwards,
    end_fight,
    go,
    has_begun,
    other_side,
    resume,
    side_of,
    timed_action,
)
from .steps import pay, set_hp, set_timed


@compiled
def settled(fight: Facts, state: State, side: int) -> None:
    """Give one whole side the initiative. A target who has it finishes his timed action before they reach him."""
    if state.melee:
        open_melee(fight, state, state.standing if side == Player.GRAPPLERS else 0)
        return
    use_for_all(fight.log, state, ON_INITIATIVE)
    state.first = side
    if side == Player.TARGET and has_begun(state):
        afterwards(state, Step.CONTEST, TARGET)
        go(state, Step.HEALING, TARGET)
    else:
        go(state, Step.CONTEST, TARGET)


@compiled
def _won(fight: Facts, state: State, side: int) -> None:
    note(fight.log, Event.INITIATIVE, side, 0, 0)
    settled(fight, state, side)


@compiled
def begin_initiative(fight: Facts, state: State) -> None:
    """Wait for the next initiative die, or go on if all are rolled or none is needed."""
    racers = sheet.racers(fight, state)
    if not racers or state.first:
        settled(fight, state, state.first if racers else Player.TARGET)
    elif state.melee and by_reach(fight, state, True) | by_reach(fight, state, False) == racers:
        open_melee(fight, state, 0)
    elif state.now.rolled < sheet.initiative_dice(fight, state):
        roll(state, 1, 6)
    else:
        _start_race(fight, state)


@compiled
def after_initiative(fight: Facts, state: State, die: int) -> None:
    """Record the next initiative score: the d6 plus its modifier."""
    now = state.now
    now.scores[now.rolled] = initiative.score(die, sheet.initiative_bonus(fight, state, now.rolled))
    now.rolled += 1


@compiled
def _quickest(state: State) -> int:
    """Which of the grapplers' dice for initiative gave their lowest score."""
    best = 1
    for die in range(2, state.now.rolled):
        best = die if state.now.scores[die] < state.now.scores[best] else best
    return best


@compiled
def _start_race(fight: Facts, state: State) -> None:
    """The side behind opens, and the target on a tie. On ordinary initiative HP lowers the die, and never the delay."""
    now, best = state.now, _quickest(state)
    now.step, now.race[Player.TARGET], now.race[Player.GRAPPLERS] = Step.RACE, now.scores[0], now.scores[best]
    now.least[Player.TARGET] = now.least[Player.GRAPPLERS] = 1
    if sheet.is_ordinary(state) and not fight.rules.hp_lowers_delay:
        die = min(best, sheet.initiative_dice(fight, state) - 1)
        now.least[Player.TARGET] = initiative.score(1, sheet.initiative_bonus(fight, state, 0))
        now.least[Player.GRAPPLERS] = initiative.score(1, sheet.initiative_bonus(fight, state, die))
    if fight.rules.hp_on_initiative:
        now.turn = Player.TARGET if now.scores[0] >= now.scores[best] else Player.GRAPPLERS
    while now.rolled and not state.melee:  # only a melee's order depends on the other dice
        now.rolled -= 1
        now.scores[now.rolled] = 0


@compiled
def begin_race(fight: Facts, state: State) -> None:
    """Ask a side whether it pays HP to lower its initiative. Once both have stopped, settle who is first."""
    now = state.now
    target, grapplers = now.race[Player.TARGET], now.race[Player.GRAPPLERS]
    if now.turn:
        ask(state, now.turn)
        for who in range(state.first_ally if now.race[now.turn] > now.least[now.turn] else 0):
            if side_of(state, who) == now.turn and sheet.budget(fight, state, who, 1):
                offer(state, Verb.PAY, who, 0)
    elif state.melee:
        open_melee(fight, state, _quicker_than_target(state))
    elif grapplers < target:
        _won(fight, state, Player.GRAPPLERS)
    elif target < grapplers or has_begun(state):  # only a lower roll gets in ahead of a timed action
        _won(fight, state, Player.TARGET)
    else:
        go(state, Step.TIE, TARGET)


@compiled
def _quicker_than_target(state: State) -> int:
    """The grapplers whose initiative beats his. Their HP have lowered only their best score."""
    now, attackers, quicker = state.now, sheet.attackers(state), 0
    best = now.race[Player.GRAPPLERS]
    for who in range(1, state.first_ally):
        die = 1 + size(attackers & only(who) - 1)
        if among(who, attackers) and die < now.rolled:
            score = best if die == _quickest(state) else max(best, now.scores[die])
            quicker |= only(who) if score < now.race[Player.TARGET] else 0
    return quicker


@compiled
def stop_spending(state: State) -> None:
    """End a side's turn of spending, so that the other answers. An answer that spends nothing ends the bidding."""
    now = state.now
    now.turn, now.answering = Player.NOBODY if now.answering else other_side(now.turn), True


@compiled
def after_race(fight: Facts, state: State, move: Act) -> None:
    """Pay 1 HP to lower a side's initiative, or end its turn."""
    if move.verb == Verb.PASS:
        stop_spending(state)
    else:
        pay(fight, state, move.by)
        state.now.race[state.now.turn] -= 1
        state.now.answering = False


@compiled
def begin_tie(fight: Facts, state: State) -> None:
    """Wait for one roll that breaks a tie on initiative, with no HP spent: 0 for the target, or 1."""
    target = sheet.initiative_modifier(fight, state, Player.TARGET)
    grapplers = sheet.initiative_modifier(fight, state, Player.GRAPPLERS)
    wins, losses = initiative.ways_to_win(target, grapplers), initiative.ways_to_win(grapplers, target)
    roll(state, 1, wins + losses or 2)
    state.waiting.target_ways = wins if wins + losses else 1


@compiled
def after_tie(fight: Facts, state: State, winner: int) -> None:
    """Give the initiative to the side that has won the tie: 0 for the target, or 1."""
    _won(fight, state, Player.GRAPPLERS if winner else Player.TARGET)


@compiled
def begin_healing(fight: Facts, state: State) -> None:
    """Have a timed action take effect. Only one that heals waits for a roll."""
    heals = fight.timed[timed_action(state, Timed.BEGUN)].heals
    if heals.count:
        roll(state, heals.count, heals.sides)
    else:
        _take_effect(fight, state)


@compiled
def after_healing(fight: Facts, state: State, dice: int) -> None:
    """Heal the target by the dice, up to his maximum, and finish his timed action."""
    healed = max(0, dice + fight.timed[timed_action(state, Timed.BEGUN)].heals.plus)
    set_hp(fight, state, TARGET, min(fight.fighters[TARGET].max_hp, state.hp[TARGET] + healed))
    _take_effect(fight, state)


@compiled
def _take_effect(fight: Facts, state: State) -> None:
    place = timed_action(state, Timed.BEGUN)
    set_timed(fight, state, place, Timed.DONE)
    if fight.timed[place].wins:
        end_fight(state, Why.SPELL)
    else:
        resume(state)
