"""All that never changes in a fight, as one record. Its numbers come from the rules that `Setup` follows."""

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from typing import Annotated, Any, Final

from ...compiled import Byte, Flag, Int, Long, Record, Short, record
from ...errors import fold
from ..bidding import MOST_ROLLING, verdicts
from ..bonus import grapple_bonus, group_bonus
from ..extras import MOST_EXTRAS, Manoeuvre, TimedAction
from ..fighter import Fighter
from ..groups import group_of, listed
from ..house_rules import HouseRules
from ..setup import Setup
from ..weapons import Against, Dice, Weapon, read_dice
from .conditions import Condition
from .criticals import EFFECTS, KEYS, OWN_KEYS, effect_of
from .events import Log
from .state import SEATS

FISTS: Final = Weapon("1d3", "fist")
MOST_THROWN: Final = 4
NONE: Final = -1  # for a limit or a speed that there isn't

MARTIAL = ("Mercenary", "Justiciar", "Slayer", "Spartan")
_QUICK_HANDED = ("Mercenary", "Spider")


@record
class DiceFacts(Record):
    """A roll of dice, as the engine reads it. With no dice, `count` is 0."""

    count: Long
    sides: Long
    plus: Long


@record
class WeaponFacts(Record):
    """A weapon, as the engine reads it. A fighter who lacks one has a blank, which is not `present`."""

    present: Flag
    fist: Flag
    small: Flag
    thrusting: Flag
    missile: Flag
    disarms: Flag
    pole_arm: Flag
    natural: Flag
    has_criticals: Flag
    meets_a_charge: Flag  # whether it can make something of one
    reach: Byte
    dice: DiceFacts
    effects: Long  # the group that a critical with it may have
    against: Annotated[list[Short], SEATS]  # what it adds to hit each fighter's armour


@record
class Form(Record):
    """The numbers that a potion can change. The grappling bonuses are before the Jack."""

    str_mod: Byte
    dex_mod: Byte
    ac: Byte
    grapple: Annotated[list[Short], 1 + MOST_ROLLING]  # by how many grapplers roll
    boosted: Short


@record
class FighterFacts(Record):
    """One fighter's numbers that never change in a fight, as the engine reads them."""

    form: Form
    max_hp: Short
    half: Short
    level: Byte
    con_mod: Byte
    int_mod: Byte
    to_hit: Byte
    situational: Byte
    size: Byte  # his place among the sizes, or 0 for all where size doesn't matter
    speed: Short
    martial: Flag  # he saves against criticals
    quick_handed: Flag  # he strikes at once with a weapon that he has snatched
    mounted: Flag
    armoured: Flag
    own_effects: Long  # the group of the GM's criticals that he may choose
    coils: DiceFacts
    weapon: WeaponFacts
    second_weapon: WeaponFacts
    fists: WeaponFacts


@record
class EffectFacts(Record):
    """An `Effect`, with `groups` for its needs and conditions."""

    number: Byte
    of_weapon: Flag
    times: Long
    lasts: Byte
    takes: Byte
    follows: Byte
    damage: DiceFacts
    dice: DiceFacts
    needs: Int
    victim: Long
    bystander: Long
    attacker: Long


@record
class TimedFacts(Record):
    """A `TimedAction`, as the engine reads it."""

    delay: Byte
    spell: Flag
    wins: Flag
    heals: DiceFacts


@record
class Rules(Record):
    """The house rules that the engine looks at as it goes. The others are in the numbers of the other records."""

    full_effects: Flag
    open_bidding: Flag
    keeps_initiative: Flag
    natural_criticals: Flag
    any_free_action: Flag
    leaver_rolls: Flag
    hp_on_initiative: Flag
    blind_stops_spells: Flag
    overbearing_dismounts: Flag
    second_weapon_strikes: Flag
    second_rank_grapples: Flag
    hp_lowers_delay: Flag
    hp_cap: Short
    critical: Short
    verdicts: Annotated[list[Annotated[list[Annotated[list[Byte], 4]], 2]], 2]  # free and held: see `bidding.verdicts`


@record
class Facts(Record):
    """All that never changes in a fight. Only whoever has his own copy may turn on its `log`."""

    rules: Rules
    rounds: Byte
    morale: Byte  # 0 for none
    secure: Byte
    melee: Flag
    surprise: Flag
    boost_tries: Byte
    second_rank: Int  # a group
    fighters: Annotated[list[FighterFacts], SEATS]
    thrown: Annotated[list[WeaponFacts], MOST_THROWN + 1]  # the target's, and then blanks
    timed: Annotated[list[TimedFacts], MOST_EXTRAS]
    forms: Annotated[list[Form], 1 << MOST_EXTRAS]  # the target's, by the group of timed actions that are done
    effects: Annotated[list[EffectFacts], len(KEYS)]
    log: Log


def facts_of(setup: Setup) -> Facts:
    """The record that the engine plays this fight by."""
    rules, encounter, target = setup.house_rules, setup.encounter, setup.target
    actions = encounter.timed_actions
    potions = ([actions[place] for place in listed(done)] for done in range(1 << len(actions)))
    return Facts(
        rules=_rules(rules),
        rounds=encounter.rounds,
        morale=encounter.morale or 0,
        secure=NONE if encounter.secure is None else encounter.secure,
        melee=encounter.melee,
        surprise=encounter.start == "surprised",
        boost_tries=target.boost_tries,
        second_rank=setup.second_rank,
        fighters=tuple(_fighter(setup, who) for who in range(len(setup.fighters))),
        thrown=tuple(_weapon(setup, weapon, weapon.against) for weapon in target.thrown),
        timed=tuple(TimedFacts(each.delay, each.spell, each.wins, _dice(each.heals)) for each in actions),
        forms=tuple(_form(changed_by(target, done), rules, grappler=False) for done in potions),
        effects=_effects(encounter.criticals, rules),
    )


def changed_by(fighter: Fighter, actions: Iterable[TimedAction]) -> Fighter:
    """The fighter, with what these potions do for him."""
    for action in actions:
        changes = {key: getattr(action, key) for key in ("str_mod", "dex_mod", "ac")}
        fighter = replace(fighter, **{key: number for key, number in changes.items() if number is not None})
    return fighter


@lru_cache(maxsize=64)
def _rules(rules: HouseRules) -> Rules:
    named: dict[str, Any] = {name: getattr(rules, name) for name in Rules.__annotations__ if hasattr(rules, name)}
    return Rules(
        **named | {"hp_cap": NONE if rules.hp_cap is None else rules.hp_cap},
        full_effects=rules.effects == "full",
        open_bidding=rules.bidding == "open",
        keeps_initiative=rules.held_initiative == "keep",
        natural_criticals=rules.attack_critical == "natural",
        any_free_action=rules.free_action == "any",
        verdicts=(verdicts(rules, held=False), verdicts(rules, held=True)),
    )


def _dice(dice: Dice | str | None) -> DiceFacts:
    return DiceFacts(*(read_dice(dice) if isinstance(dice, str) else dice or ()))


def _form(fighter: Fighter, rules: HouseRules, grappler: bool) -> Form:
    groups = (group_bonus(rolling, rules) * grappler for rolling in range(1 + MOST_ROLLING))
    bonuses = tuple(grapple_bonus(fighter, rules, fighter.max_hp, group) for group in groups)
    boosted = grapple_bonus(fighter, rules, fighter.max_hp, boosted=True)
    return Form(fighter.str_mod, fighter.dex_mod, fighter.ac, bonuses, boosted)


def _fighter(setup: Setup, who: int) -> FighterFacts:
    fighter, rules, speed = setup.fighters[who], setup.house_rules, setup.speeds[who]
    own = zip(OWN_KEYS, setup.encounter.criticals, strict=False)
    weapons = {key: getattr(fighter, key) for key in ("weapon", "second_weapon")}
    return FighterFacts(
        **{key: getattr(fighter, key) for key in ("max_hp", "half", "level", "con_mod", "int_mod", "to_hit")},
        **{key: _weapon(setup, weapon, weapon.against) for key, weapon in weapons.items() if weapon},
        fists=_weapon(setup, FISTS, fighter.fists_against),
        form=_form(fighter, rules, who in setup.gang),
        situational=fighter.situational,
        size=fighter.size_rank * rules.size_matters,
        speed=NONE if speed is None else speed,
        martial=fighter.class_name in MARTIAL,
        quick_handed=fighter.class_name in _QUICK_HANDED,
        mounted=fighter.mounted,
        armoured=bool(fighter.armour),
        own_effects=group_of(
            KEYS.index(key) for key, each in own if not each.by or fold(each.by) == fold(fighter.name)
        ),
        coils=_dice(fighter.hold_damage),
    )


def _weapon(setup: Setup, weapon: Weapon, against: Against) -> WeaponFacts:
    table = {fold(armour): modifier for armour, modifier in against}
    charges = {"set_against_charge", "charge" * (setup.house_rules.charge_needs == "any_charge")}
    return WeaponFacts(
        **{key: getattr(weapon, key) for key in ("small", "thrusting", "missile", "disarms", "pole_arm", "natural")},
        present=True,
        fist=weapon is FISTS,
        has_criticals=bool(weapon.criticals),
        meets_a_charge=bool(charges & set(weapon.criticals)),
        reach=weapon.reach,
        dice=_dice(weapon.dice),
        effects=_allowed(weapon.criticals),
        against=tuple(table.get(fold(each.armour or ""), 0) for each in setup.fighters) if table else (),
    )


@lru_cache(maxsize=64)
def _allowed(criticals: tuple[str, ...]) -> int:
    traits = ("", "dual_wield", *criticals)
    return group_of(KEYS.index(key) for key, effect in EFFECTS.items() if effect.of_weapon in traits)


@lru_cache(maxsize=64)
def _effects(own: tuple[Manoeuvre, ...], rules: HouseRules) -> tuple[EffectFacts, ...]:
    def conditions(names: Iterable[str]) -> int:
        return group_of(Condition[name.upper()] for name in names)

    return tuple(
        EffectFacts(
            number=effect.number or 0,
            of_weapon=bool(effect.of_weapon),
            times=effect.times,
            lasts=Condition[effect.lasts.upper()] if effect.lasts else 0,
            takes=effect.takes or 0,
            follows=effect.follows or 0,
            damage=_dice(effect.damage),
            dice=_dice(effect.dice),
            needs=group_of(effect.needs),
            victim=conditions(effect.victim),
            bystander=conditions(effect.bystander),
            attacker=conditions(effect.attacker),
        )
        for effect in (effect_of(key, own, rules) for key in KEYS[: len(KEYS) - MOST_EXTRAS + len(own)])
    )
