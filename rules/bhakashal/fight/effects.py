"""A critical's one thing more: choosing it, saving against it, and the mechanisms that carry it out."""

from collections.abc import Callable, Mapping, Sequence
from typing import Final

from ...errors import fold
from ...game import PASS, Move
from ..setup import Setup
from . import sheet
from .conditions import find, give, remove, value
from .criticals import BY_NUMBER, EFFECTS, OWN_KEYS, Effect, Follows, Need, Takes, effect_of
from .state import FIST, IN_HAND, SECOND_WEAPON, Blow, Grade, State, Step, Task, Timed, Why
from .steps import Choice, Throw, foes, hurt, rule_for, shaken, strike

CHOICES: Final = {key: Move("effect", detail=key) for key in (*EFFECTS, *OWN_KEYS)}
EXTRA_DAMAGE: Final = CHOICES["extra_damage"]
ROLL_FOR_EFFECT: Final = Move("roll_effect")

_QUICK_HANDED = ("Mercenary", "Spider")
_ON_HIS_WEAPON = ("jammed", "disarmed", "weaponless", "wielding", "weapon_damaged")


def _bystander(state: State, blow: Blow) -> int | None:
    """Whom the victim is knocked into: the first other grappler."""
    return next((who for who in state.standing if who not in (blow.by, blow.at)), None)


def _robbed(setup: Setup, state: State, who: int) -> State | None:
    """The state after he loses the first of a potion, a second weapon and a weapon to throw. None if he has none."""
    if not who and Timed.READY in state.timed:
        return state.with_timed(state.timed.index(Timed.READY), Timed.LOST)
    if sheet.other_weapon(setup, state, who) and who not in state.holders:
        return give(state, who, "no_second_weapon")
    if not who and sheet.thrown(setup, state, who):
        return give(state, who, "fewer_thrown", value(state, who, "fewer_thrown") + 1)
    return None


def _can_lose_weapon(setup: Setup, state: State, who: int) -> bool:
    found = sheet.first_weapon(setup, state, who)
    return found is not None and not found.natural


_MET: Mapping[Need, Callable[[Setup, State, Blow], object]] = {
    Need.ARMED: lambda setup, state, blow: _can_lose_weapon(setup, state, blow.at),
    Need.HANDS: lambda setup, state, blow: not ((own := setup.fighters[blow.by].weapon) and own.natural),
    Need.ARMOURED: lambda setup, state, blow: (
        setup.fighters[blow.at].armour or sheet.fighter(setup, state, blow.at).ac < sheet.bare_ac(setup, state, blow.at)
    ),
    Need.BELOW_AC_10: lambda setup, state, blow: sheet.armour_class(setup, state, Blow(blow.by, blow.at)) < 10,
    Need.CARRYING: lambda setup, state, blow: _robbed(setup, state, blow.at),
    Need.LOOSE: lambda setup, state, blow: not state.holders,
    Need.ENTANGLED: lambda setup, state, blow: find(state, blow.at, "entangled") or find(state, blow.at, "untangling"),
    Need.RIDER: lambda setup, state, blow: sheet.mounted(setup, state, blow.at),
    Need.BYSTANDER: lambda setup, state, blow: _bystander(state, blow),
    Need.ALLY: lambda setup, state, blow: (
        (side := state.side_of(blow.by)) is not state.side_of(blow.at)
        and any(state.hp[who] for who in setup.members(side) if who != blow.by)
    ),
    Need.SECOND_WEAPON: lambda setup, state, blow: (
        blow.arm == IN_HAND and sheet.weapon(setup, state, blow.by) and sheet.second_weapon(setup, state, blow.by)
    ),
    Need.CHARGING_MOUNT: lambda setup, state, blow: (
        sheet.mounted(setup, state, blow.by) and (blow.fleeing or (blow.charge and blow.by))
    ),
    Need.MOUNT_IN_A_CHARGE: lambda setup, state, blow: (
        sheet.mounted(setup, state, blow.by) and (blow.charge or blow.fleeing)
    ),
    Need.CHARGED: lambda setup, state, blow: blow.charge and not blow.by,
    Need.BARE_HANDS: lambda setup, state, blow: sheet.struck_with(setup, state, blow) is sheet.FISTS,
    Need.MOVABLE: lambda setup, state, blow: sheet.sizes_larger(setup, blow) < 2,
}


def possible(setup: Setup, state: State, blow: Blow) -> list[str]:
    """The effects that this critical can have: combat effects, then the weapon's, then the GM's own."""
    traits = ("", "dual_wield", *sheet.struck_with(setup, state, blow).criticals)
    keys = [key for key, effect in EFFECTS.items() if effect.of_weapon in traits]
    name = fold(setup.fighters[blow.by].name)
    own = zip(OWN_KEYS, setup.encounter.criticals, strict=False)
    keys += [key for key, manoeuvre in own if not manoeuvre.by or fold(manoeuvre.by) == name]
    criticals, rules = setup.encounter.criticals, setup.house_rules
    return [
        key for key in keys if all(_MET[need](setup, state, blow) for need in effect_of(key, criticals, rules).needs)
    ]


def disarms(setup: Setup, state: State, blow: Blow) -> bool:
    """Whether a plain hit with this weapon disarms."""
    return sheet.struck_with(setup, state, blow).disarms and _can_lose_weapon(setup, state, blow.at)


def chosen(setup: Setup, state: State, blow: Blow) -> State:
    """The effect is known. A martial or larger victim saves against it before the damage, which it may change."""
    if blow.effect and sheet.resists(setup, blow):
        return state.doing(Task(Step.SAVE, blow.at, Why.RESIST, blow=blow))
    return state.doing(Task(Step.DAMAGE, blow.by, blow=blow))


@rule_for(Step.EFFECT)
class ChooseEffect(Choice):
    def skip(self, setup: Setup, state: State) -> None:
        """There is always a choice."""

    def moves(self, setup: Setup, state: State) -> Sequence[Move]:
        return (PASS, *(CHOICES[key] for key in possible(setup, state, state.blow)), ROLL_FOR_EFFECT)

    def after(self, setup: Setup, state: State, move: Move) -> State:
        if move == ROLL_FOR_EFFECT:
            return state.doing(state.now._replace(step=Step.EFFECT_ROLL))
        return chosen(setup, state, state.blow._replace(effect=move.detail))


@rule_for(Step.EFFECT_ROLL)
class RollEffect(Throw):
    """A d20, rolled again on a 4 or on an effect that can't apply."""

    def chances(self, setup: Setup, state: State) -> Sequence[tuple[int, float]]:
        keys = possible(setup, state, state.blow)
        numbers = [number for number, key in BY_NUMBER.items() if key in keys]
        return [(number, 1 / len(numbers)) for number in numbers]

    def after(self, setup: Setup, state: State, roll: int) -> State:
        return chosen(setup, state, state.blow._replace(effect=BY_NUMBER[roll]))


@rule_for(Step.EFFECT_DICE)
class EffectDice(Throw):
    def chances(self, setup: Setup, state: State) -> Sequence[tuple[int, float]]:
        dice = sheet.effect(setup, state.blow).dice
        assert dice is not None
        return dice.chances

    def after(self, setup: Setup, state: State, roll: int) -> State:
        blow = state.blow
        total = roll + sheet.effect_dice_bonus(setup, state, blow)
        if total > 0:
            lasts = sheet.effect(setup, blow).lasts
            state = give(state, blow.at, lasts, uses=total) if lasts else hurt(state, blow.at, total)
        return land(setup, state, blow)


def land(setup: Setup, state: State, blow: Blow) -> State:
    """The damage is done: the rest of the effect follows, and the grapplers may lose heart."""
    effect = sheet.effect(setup, blow)
    for name in effect.attacker:
        state = give(state, blow.by, name)
    if state.hp[blow.at]:
        state = _take(setup, _afflict(setup, state, blow, effect), blow, effect)
    elif blow.at in setup.gang and shaken(setup, state):
        return state.doing(Task(Step.MORALE, blow=blow if effect.follows else None))
    return follow_up(setup, state, blow)


def follow_up(setup: Setup, state: State, blow: Blow) -> State:
    following = _following(setup, state, blow, sheet.effect(setup, blow))
    return state.doing(following) if following else state.resume()


def _afflict(setup: Setup, state: State, blow: Blow, effect: Effect) -> State:
    for name in effect.victim:
        if name != "dismounted" or setup.fighters[blow.at].mounted:
            state = give(state, blow.at, name, {"set_up": blow.by or -1, "knocked_back": 1 + blow.by}.get(name, 0))
    if effect.bystander and (other := _bystander(state, blow)):
        for name in effect.bystander:
            state = give(state, other, name)
    return state


def _take(setup: Setup, state: State, blow: Blow, effect: Effect) -> State:
    by, at = blow.by, blow.at
    if effect.takes is Takes.OBJECT:
        return _robbed(setup, state, at) or state
    if effect.takes is Takes.WEAPON:
        owner, damaged = sheet.owner(state, at), find(state, at, "weapon_damaged")
        state = give(remove(state, by, *_ON_HIS_WEAPON), by, "wielding", owner + 1)
        return _empty_handed(give(state, by, "weapon_damaged") if damaged else state, at)
    if effect.takes is Takes.OWN_WEAPON:
        weapon = sheet.struck_with(setup, state, blow)
        state = give(state, at, "impaled", max(1, weapon.dice.least))
        if blow.arm != IN_HAND or weapon.missile:
            return state
        return _empty_handed(state, by) if sheet.first_weapon(setup, state, by) else give(state, by, "no_second_weapon")
    return state


def _empty_handed(state: State, who: int) -> State:
    return give(remove(state, who, *_ON_HIS_WEAPON), who, "weaponless")


def _following(setup: Setup, state: State, blow: Blow, effect: Effect) -> Task | None:
    again = Blow(blow.by, blow.at, fleeing=blow.fleeing, behind=blow.fleeing)
    if effect.follows is Follows.ANY_ATTACK:
        return Task(Step.EXTRA_ATTACK, blow.by, blow=again._replace(at=0))
    if effect.follows is Follows.BREAK_OFF:
        # Only the free attack has no chance to run coming anyway.
        before_contest = state.then is not None and state.then.step is Step.RECOVER
        return Task(Step.BREAK_OFF) if before_contest and not blow.by else None
    if not state.hp[blow.at]:
        return None
    match effect.follows:
        case Follows.PUNCH:
            return strike(again._replace(arm=FIST))
        case Follows.AT_HIS_BACK:
            return strike(again._replace(behind=True))
        case Follows.WITH_HIS_WEAPON if setup.fighters[blow.by].class_name in _QUICK_HANDED:
            return strike(again)
        case Follows.SECOND_WEAPON:
            hit = Blow(blow.by, blow.at, SECOND_WEAPON, grade=Grade.HIT, winded=blow.winded)
            return Task(Step.DAMAGE, blow.by, blow=hit)
    return None


@rule_for(Step.EXTRA_ATTACK)
class ExtraAttack(Choice):
    """On any opponent. A run of these ends, since each takes a hit and every hit does damage."""

    def moves(self, setup: Setup, state: State) -> Sequence[Move]:
        by = state.now.who
        only_the_target = by in state.holders or (by in setup.gang and state.blow.fleeing)
        return (PASS, *(Move("strike", by, at) for at in ([0] if only_the_target else foes(state, by))))

    def after(self, setup: Setup, state: State, move: Move) -> State:
        return state.resume() if move.at is None else state.doing(strike(state.blow._replace(at=move.at)))
