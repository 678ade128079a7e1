"""A fighter's numbers as the fight stands: what he wields, and what he adds to each roll."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, wraps
from typing import Final, NamedTuple, TypeVar

from ...errors import fold
from ...game import SIDES, Side
from .. import bonus, initiative
from ..extras import TimedAction
from ..fighter import Fighter
from ..setup import Setup
from ..weapons import Dice, Weapon, read_dice
from .conditions import able, find, set_up_by, stuck, suffered, value
from .criticals import Effect, effect_of
from .state import FIST, IN_HAND, SECOND_WEAPON, Blow, Grade, State, Timed

HALF_HIT, FULL_HIT, CRITICAL_HIT = 15, 20, 25
SAVE: Final = 20
FISTS: Final = Weapon("1d3", "fist")

_HELD, _FLEEING, _BEHIND, _SET_UP = 4, 4, 2, 4
_SECOND_RANK = 7
_UNARMOURED = 10
_TO_GRAPPLE = 1  # on ordinary initiative
_MARTIAL = ("Mercenary", "Justiciar", "Slayer", "Spartan")


_Found = TypeVar("_Found")
_MOST_REMEMBERED = 4096


def _remembered(work_out: Callable[[Setup, State], _Found]) -> Callable[[Setup, State], _Found]:
    """For numbers that each die of a roll asks for. They may depend only on the fields in the key."""

    @wraps(work_out)
    def recall(setup: Setup, state: State) -> _Found:
        key = (
            work_out.__name__,
            state.hp,
            state.holders,
            state.boosted,
            state.leaver,
            state.marks,
            state.timed,
            state.melee,
        )
        found: _Found | None = (known := setup.remembered).get(key)
        if found is None:
            if len(known) > _MOST_REMEMBERED:
                known.clear()
            found = known[key] = work_out(setup, state)
        return found

    return recall


def full(setup: Setup) -> bool:
    return setup.house_rules.effects == "full"


def fighter(setup: Setup, state: State, who: int) -> Fighter:
    """The fighter, with what his potions have done for him."""
    found = setup.fighters[who]
    if not who and state.timed:
        for action, progress in zip(setup.encounter.timed_actions, state.timed, strict=False):
            if progress is Timed.DONE:
                found = changed_by(found, action)
    return found


@lru_cache(maxsize=64)
def changed_by(before: Fighter, action: TimedAction) -> Fighter:
    return replace(
        before,
        str_mod=before.str_mod if action.str_mod is None else action.str_mod,
        dex_mod=before.dex_mod if action.dex_mod is None else action.dex_mod,
        ac=before.ac if action.ac is None else action.ac,
    )


def begun(setup: Setup, state: State) -> TimedAction | None:
    """The timed action that the target is in the middle of."""
    return setup.encounter.timed_actions[state.timed.index(Timed.BEGUN)] if Timed.BEGUN in state.timed else None


def owner(state: State, who: int) -> int:
    """Whose weapon he has, if he has one."""
    return (value(state, who, "wielding") or who + 1) - 1


def first_weapon(setup: Setup, state: State, who: int) -> Weapon | None:
    """His own or one that he has snatched, if he can use it."""
    if not state.marks:
        return setup.fighters[who].weapon
    found = setup.fighters[owner(state, who)].weapon
    if not found or any(condition.no_weapon for condition in suffered(state, who)):
        return None
    return None if find(state, who, "netted") and not found.thrusting else found


def other_weapon(setup: Setup, state: State, who: int) -> Weapon | None:
    """The one in a dual-wielder's other hand, if he can use it."""
    found = setup.fighters[who].second_weapon
    if not found or find(state, who, "no_second_weapon"):
        return None
    return None if find(state, who, "netted") and not found.thrusting else found


def weapon(setup: Setup, state: State, who: int) -> Weapon | None:
    """The weapon that he strikes with."""
    return first_weapon(setup, state, who) or (
        other_weapon(setup, state, who) if setup.house_rules.second_weapon_strikes else None
    )


def second_weapon(setup: Setup, state: State, who: int) -> Weapon | None:
    """The weapon that he parries with, beside the one that he strikes with."""
    found = other_weapon(setup, state, who)
    spare = not setup.house_rules.second_weapon_strikes or first_weapon(setup, state, who)
    return found if found and who not in state.holders and spare else None


def reach(setup: Setup, state: State, who: int) -> int:
    found = weapon(setup, state, who)
    return found.reach if found else 0


def coils(own: Fighter) -> float:
    """The mean damage of his hold."""
    return read_dice(own.hold_damage).mean if own.hold_damage else 0.0


def thrown(setup: Setup, state: State, who: int) -> tuple[Weapon, ...]:
    return setup.fighters[who].thrown[value(state, who, "fewer_thrown") :]


def struck_with(setup: Setup, state: State, blow: Blow) -> Weapon:
    if blow.arm == IN_HAND:
        return weapon(setup, state, blow.by) or FISTS
    if blow.arm == SECOND_WEAPON:
        return setup.fighters[blow.by].second_weapon or FISTS
    return FISTS if blow.arm == FIST else thrown(setup, state, blow.by)[blow.arm]


def mounted(setup: Setup, state: State, who: int) -> bool:
    return setup.fighters[who].mounted and not find(state, who, "dismounted")


def martial(setup: Setup, who: int) -> bool:
    """Whether he saves against criticals."""
    return setup.fighters[who].class_name in _MARTIAL


def sizes_larger(setup: Setup, blow: Blow) -> int:
    """By how many sizes the victim is larger than his attacker, where size matters."""
    return (setup.fighters[blow.at].size_rank - setup.fighters[blow.by].size_rank) * setup.house_rules.size_matters


def resists(setup: Setup, blow: Blow) -> bool:
    """Whether the victim saves against a critical's effect."""
    return martial(setup, blow.at) or sizes_larger(setup, blow) > 0


def surprised(setup: Setup, state: State) -> bool:
    return state.round == 1 and setup.encounter.start == "surprised"


def catches(setup: Setup, state: State, who: int) -> bool:
    """Whether this grappler can run the target down."""
    if stuck(state, who) or (mounted(setup, state, 0) and not mounted(setup, state, who)):
        return False
    his, theirs = setup.speeds[0], setup.speeds[who]
    return his is None or theirs is None or theirs > his


def attackers(state: State) -> list[int]:
    """The grapplers who have an action to take."""
    return [who for who in state.standing if able(state, who)] if state.marks else state.standing


def rollers(setup: Setup, state: State) -> list[int]:
    """The grapplers who roll in the coming contest."""
    if state.holders:
        return [who for who in state.standing if who in state.holders or who == state.leaver]
    return setup.first_to_roll(state.standing, attackers(state))


def behind(setup: Setup, state: State, who: int) -> bool:
    """Whether this grappler is in the second rank, from which he strikes and doesn't grapple."""
    return not setup.house_rules.second_rank_grapples and setup.in_second_rank(who, state.standing)


def grapple_bonus(setup: Setup, state: State, who: int, rolling: int | None = None) -> int:
    """`rolling` is how many grapplers roll, if not those of the coming contest."""
    group = 0
    if who in setup.gang:
        group = bonus.group_bonus(len(rollers(setup, state)) if rolling is None else rolling, setup.house_rules)
    boosted = state.boosted and not who
    own = bonus.grapple_bonus(fighter(setup, state, who), setup.house_rules, state.hp[who], group, boosted)
    if not state.marks:
        return own
    return own + sum(condition.grapple for condition in suffered(state, who)) + value(state, who, "gm_grapple")


@_remembered
def contest_bonuses(setup: Setup, state: State) -> tuple[int | None, ...]:
    """The target's bonus and each grappler's in the coming contest, with None for one who doesn't roll."""
    rolling = rollers(setup, state)
    return tuple(
        [
            grapple_bonus(setup, state, who, len(rolling)) if not who or who in rolling else None
            for who in range(state.first_ally)
        ]
    )


def boost_tries(setup: Setup) -> int:
    return max(0, setup.target.str_mod, setup.target.dex_mod)


def _slowed(state: State, who: int) -> int:
    return sum(condition.initiative for condition in suffered(state, who)) + value(state, who, "gm_initiative")


def own_initiative(setup: Setup, state: State, who: int) -> int:
    return initiative.modifier([(fighter(setup, state, who), state.hp[who])]) + _slowed(state, who)


def initiative_modifier(setup: Setup, state: State, side: Side) -> int:
    """For a grapple. A group uses its worst member's."""
    return max(own_initiative(setup, state, who) for who in (state.standing if side is Side.GRAPPLERS else [0]))


@_remembered
def initiative_modifiers(setup: Setup, state: State) -> tuple[int, ...]:
    """The target's, then the grapplers'."""
    return tuple(initiative_modifier(setup, state, side) for side in SIDES)


@_remembered
def initiative_dice(setup: Setup, state: State) -> list[tuple[int | None, int]]:
    """Who rolls each d6 (None for the grapplers together), and what he adds. On ordinary initiative all roll."""
    action = begun(setup, state)
    if action is None and not state.melee:
        return [*zip((0, None), initiative_modifiers(setup, state), strict=True)]
    gang = dict.fromkeys(attackers(state), 0) if state.melee else dict.fromkeys(rollers(setup, state), _TO_GRAPPLE)
    delays = {0: action.delay if action else 0, **gang}
    return [
        (who, delay + setup.fighters[who].jack(state.hp[who]) + _slowed(state, who)) for who, delay in delays.items()
    ]


def save_bonus(setup: Setup, state: State, who: int, breath: bool = False) -> int:
    """Against paralyzation, or against breath weapon."""
    own = fighter(setup, state, who)
    abilities = own.dex_mod + own.int_mod if breath else own.str_mod + own.con_mod
    return own.level + abilities - own.jack(state.hp[who]) + value(state, who, "gm_save")


def pending_save_bonus(setup: Setup, state: State) -> int:
    """For the save that the fight is waiting on. One against a combat effect is against breath weapon."""
    blow = state.now.blow
    return save_bonus(setup, state, state.now.who, blow is not None and not effect(setup, blow).of_weapon)


def bare_ac(setup: Setup, state: State, who: int) -> int:
    """His AC if his armour counts for nothing."""
    own = fighter(setup, state, who)
    return max(own.ac, _UNARMOURED - own.dex_mod)


def _guard(setup: Setup, state: State, blow: Blow) -> int:
    """How much the defender's own weapons better his AC. They don't in a hold, or from behind."""
    at = blow.at
    if not setup.can_parry or blow.behind or at in state.holders or (state.holders and not at):
        return 0
    guard = int(second_weapon(setup, state, at) is not None)
    if (own := weapon(setup, state, at)) and own.pole_arm:
        if setup.in_second_rank(at, state.standing):
            return guard + _SECOND_RANK
        theirs = struck_with(setup, state, blow)
        guard += not (theirs.pole_arm or theirs.missile or blow.arm >= 0)
    return guard


def armour_class(setup: Setup, state: State, blow: Blow) -> int:
    at = blow.at
    if not state.marks:
        return fighter(setup, state, at).ac - _guard(setup, state, blow)
    ac = bare_ac(setup, state, at) if find(state, at, "weak_spot") else fighter(setup, state, at).ac
    ac += sum(condition.ac for condition in suffered(state, at)) - _guard(setup, state, blow)
    return max(ac, _UNARMOURED) if find(state, at, "stunned") else ac


def _against_armour(setup: Setup, state: State, blow: Blow) -> int:
    worn = setup.fighters[blow.at].armour
    if not worn or find(state, blow.at, "weak_spot"):
        return 0
    arm = struck_with(setup, state, blow)
    table = setup.fighters[blow.by].fists_against if arm is FISTS else arm.against
    return sum(modifier for armour, modifier in table if fold(armour) == fold(worn))


def _from_conditions(setup: Setup, state: State, blow: Blow) -> int:
    by, at = blow.by, blow.at
    total = sum(condition.attack for condition in suffered(state, by)) + value(state, by, "gm_attack")
    total += sum(condition.exposed for condition in suffered(state, at))
    if set_up_by(state, at) not in (None, by):
        total += _SET_UP
    return total - bool(find(state, by, "weapon_damaged") and blow.arm == IN_HAND and weapon(setup, state, by))


class Aim(NamedTuple):
    """What is added to an attack's d20, and the total that is a critical."""

    bonus: int
    critical: int


def aim(setup: Setup, state: State, blow: Blow) -> Aim:
    own = fighter(setup, state, blow.by)
    natural = armour_class(setup, state, blow) + own.to_hit
    rest = own.str_mod + own.situational - own.jack(state.hp[blow.by]) + _against_armour(setup, state, blow)
    rest += _HELD * (state.held and not blow.at) + _FLEEING * blow.fleeing + _BEHIND * blow.behind
    if state.marks:
        rest += _from_conditions(setup, state, blow)
    return Aim(natural + rest, CRITICAL_HIT + (rest if setup.house_rules.attack_critical == "natural" else 0))


def grade(total: int, critical: int) -> Grade:
    if total >= critical:
        return Grade.CRITICAL
    return Grade.HIT if total >= FULL_HIT else Grade.HALF if total >= HALF_HIT else Grade.MISS


def effect(setup: Setup, blow: Blow) -> Effect:
    return effect_of(blow.effect, setup.encounter.criticals, setup.house_rules)


def damage_dice(setup: Setup, state: State, blow: Blow) -> Dice:
    return effect(setup, blow).damage or struck_with(setup, state, blow).dice


class Harm(NamedTuple):
    """A blow's damage: its dice, what they are multiplied by and what is added, and how often that is halved."""

    dice: Dice
    times: int
    bonus: int
    halvings: int

    def of(self, roll: int) -> int:
        total = roll * self.times + self.bonus
        for _ in range(self.halvings):
            total = (total + 1) // 2
        return max(1, total)


def harm(setup: Setup, state: State, blow: Blow) -> Harm:
    own, chosen = fighter(setup, state, blow.by), effect(setup, blow)
    dice = chosen.damage or struck_with(setup, state, blow).dice
    rest = own.str_mod - own.jack(state.hp[blow.by]) + value(state, blow.by, "gm_damage")
    return Harm(dice, chosen.times, dice.plus * chosen.times + rest, (blow.grade is Grade.HALF) + blow.winded)


def damage_bonus(setup: Setup, state: State, blow: Blow) -> int:
    return harm(setup, state, blow).bonus


def damage(setup: Setup, state: State, blow: Blow, roll: int) -> int:
    return harm(setup, state, blow).of(roll)


def effect_dice_bonus(setup: Setup, state: State, blow: Blow) -> int:
    """What is added to an effect's own dice. A net holds for fewer rounds the more DEX its victim has."""
    chosen = effect(setup, blow)
    assert chosen.dice is not None
    return chosen.dice.plus - (fighter(setup, state, blow.at).dex_mod if chosen.lasts else 0)
