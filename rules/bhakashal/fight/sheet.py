"""A fighter's numbers as the fight stands: what he wields, and what he adds to each roll."""

from typing import Final

from ...compiled import compiled
from ..extras import MOST_EXTRAS
from ..groups import among, nth, only, size
from ..house_rules import may_pay
from ..ranks import covered, first_four
from .conditions import NO_WEAPON, Condition, Modifier, able, has, modifier, stuck, value
from .facts import MOST_THROWN, NONE, Facts, Form, WeaponFacts
from .state import TARGET, Player, State, Timed, has_begun, holds, is_grappler, timed_action

SAVE: Final = 20
_TO_GRAPPLE = 1  # on ordinary initiative


@compiled
def form(fight: Facts, state: State, who: int) -> Form:
    """A fighter's STR, DEX, AC and grappling bonus, with what his potions have done for him."""
    if who != TARGET:
        return fight.fighters[who].form
    done = 0
    for place in range(MOST_EXTRAS):
        done |= only(place) if state.timed[place] == Timed.DONE else 0
    return fight.forms[done]


@compiled
def jack(fight: Facts, state: State, who: int) -> int:
    """The Jack, which is a fighter's penalty for wounds: 1 while he is below half, and otherwise 0."""
    return int(state.hp[who] < fight.fighters[who].half)


@compiled
def budget(fight: Facts, state: State, who: int, floor: int) -> int:
    """How many more HP a fighter can put on the roll that is under way, and keep `floor`."""
    return may_pay(state.hp[who], state.now.spent[who], floor, fight.rules.hp_cap)


@compiled
def _usable(fight: Facts, state: State, who: int, weapon: WeaponFacts, lost: bool) -> WeaponFacts:
    """Inside a net, only a thrusting weapon is of use."""
    useless = lost or (has(state, who, Condition.NETTED) and not weapon.thrusting)
    return fight.thrown[MOST_THROWN] if useless else weapon


@compiled
def owner(state: State, who: int) -> int:
    """The fighter whose weapon `who` has, if he has one."""
    return value(state, who, Condition.WIELDING) - 1 if has(state, who, Condition.WIELDING) else who


@compiled
def first_weapon(fight: Facts, state: State, who: int) -> WeaponFacts:
    """A fighter's own weapon or one that he has snatched, if he can use it."""
    return _usable(fight, state, who, fight.fighters[owner(state, who)].weapon, state.conditions[who] & NO_WEAPON != 0)


@compiled
def other_weapon(fight: Facts, state: State, who: int) -> WeaponFacts:
    """The weapon in a dual-wielder's other hand, if he can use it."""
    return _usable(fight, state, who, fight.fighters[who].second_weapon, has(state, who, Condition.NO_SECOND_WEAPON))


@compiled
def weapon(fight: Facts, state: State, who: int) -> WeaponFacts:
    """The weapon that a fighter strikes with."""
    own = first_weapon(fight, state, who)
    return own if own.present or not fight.rules.second_weapon_strikes else other_weapon(fight, state, who)


@compiled
def dual_wields(fight: Facts, state: State, who: int) -> bool:
    """Whether a fighter has a weapon to parry with, beside the one that he strikes with."""
    spare = first_weapon(fight, state, who).present or not fight.rules.second_weapon_strikes
    return other_weapon(fight, state, who).present and spare and not holds(state, who)


@compiled
def to_throw(fight: Facts, state: State, place: int) -> WeaponFacts:
    """One of the weapons that the target has left to throw."""
    return fight.thrown[min(place + value(state, TARGET, Condition.FEWER_THROWN), MOST_THROWN)]


@compiled
def mounted(fight: Facts, state: State, who: int) -> bool:
    """Whether a fighter has a mount and is still on it."""
    return fight.fighters[who].mounted and not has(state, who, Condition.DISMOUNTED)


@compiled
def surprised(fight: Facts, state: State) -> bool:
    """Whether this is the first round of a fight that starts with the target surprised."""
    return fight.surprise and state.round == 1


@compiled
def catches(fight: Facts, state: State, who: int) -> bool:
    """Whether this grappler can run the target down."""
    if stuck(state, who) or (mounted(fight, state, TARGET) and not mounted(fight, state, who)):
        return False
    target_speed, speed = fight.fighters[TARGET].speed, fight.fighters[who].speed
    return target_speed == NONE or speed == NONE or speed > target_speed


@compiled
def attackers(state: State) -> int:
    """The group of grapplers who have an action to take."""
    group = 0
    for who in range(1, state.first_ally):
        group |= only(who) if able(state, who) else 0
    return group


@compiled
def behind(fight: Facts, state: State) -> int:
    """The group of grapplers in the second rank, from which they strike and don't grapple."""
    return 0 if fight.rules.second_rank_grapples else covered(fight.second_rank, state.standing)


@compiled
def rollers(fight: Facts, state: State) -> int:
    """The group of grapplers who roll in the coming contest."""
    if state.holders:
        return state.standing & (state.holders | only(state.leaver))
    return first_four(attackers(state) & ~behind(fight, state))


@compiled
def grapple_bonus(fight: Facts, state: State, who: int, rolling: int) -> int:
    """What a fighter adds to his d20 in a contest in which so many grapplers roll."""
    own = form(fight, state, who)
    bonus = own.boosted if who == TARGET and state.boosted else own.grapple[rolling]
    conditions = modifier(state, who, Modifier.GRAPPLE) + value(state, who, Condition.GM_GRAPPLE)
    return bonus - jack(fight, state, who) + conditions


@compiled
def contest_bonus(fight: Facts, state: State, who: int) -> int:
    """What a fighter adds to his d20 in the coming contest, or on a haul."""
    return grapple_bonus(fight, state, who, size(rollers(fight, state)) if is_grappler(state, who) else 0)


@compiled
def _slowed(fight: Facts, state: State, who: int) -> int:
    conditions = modifier(state, who, Modifier.INITIATIVE) + value(state, who, Condition.GM_INITIATIVE)
    return jack(fight, state, who) + conditions


@compiled
def initiative_modifier(fight: Facts, state: State, side: int) -> int:
    """What a side adds to its initiative for a grapple. A group uses its worst member's."""
    worst, group = -1000, state.standing if side == Player.GRAPPLERS else only(TARGET)
    for who in range(state.first_ally):
        if among(who, group):
            worst = max(worst, _slowed(fight, state, who) - form(fight, state, who).dex_mod)
    return worst


@compiled
def is_ordinary(state: State) -> bool:
    """Whether initiative is the ordinary kind, on which each fighter rolls: in a melee, or against a timed action."""
    return state.melee or has_begun(state)


@compiled
def racers(fight: Facts, state: State) -> int:
    """The group of grapplers whom this round's initiative is for."""
    return attackers(state) if state.melee else rollers(fight, state)


@compiled
def initiative_dice(fight: Facts, state: State) -> int:
    """How many initiative dice are rolled this round. The first is the target's."""
    return 1 + size(racers(fight, state)) if is_ordinary(state) else 2


@compiled
def initiative_bonus(fight: Facts, state: State, die: int) -> int:
    """What is added to one of the `initiative_dice`, counted from 0."""
    if not is_ordinary(state):
        return initiative_modifier(fight, state, Player.GRAPPLERS if die else Player.TARGET)
    if die:
        return _slowed(fight, state, nth(racers(fight, state), die - 1)) + (0 if state.melee else _TO_GRAPPLE)
    delay = fight.timed[timed_action(state, Timed.BEGUN)].delay if has_begun(state) else 0
    return _slowed(fight, state, TARGET) + delay


@compiled
def save_bonus(fight: Facts, state: State, who: int, breath: bool) -> int:
    """What a fighter adds to a save against paralyzation, or against breath weapon."""
    fighter, own = fight.fighters[who], form(fight, state, who)
    abilities = own.dex_mod + fighter.int_mod if breath else own.str_mod + fighter.con_mod
    return fighter.level + abilities - jack(fight, state, who) + value(state, who, Condition.GM_SAVE)


@compiled
def pending_save_bonus(fight: Facts, state: State) -> int:
    """The bonus on the save that is to be rolled. One against a combat effect is against breath weapon."""
    now = state.now
    return save_bonus(fight, state, now.who, now.has_blow and not fight.effects[now.blow.effect].of_weapon)
