"""The grappling bonus."""

import math
from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache

from ..errors import BadInput, fold, nearest, pick, quote
from .fighter import MARTIAL_CLASSES, Fighter
from .house_rules import HouseRules

_PLAIN = (
    "Beastial Chimerist Conjuror Gyre Jinx Justiciar Necromancer Seer Slayer Spellbinder Spider Thaumaturge Warlock"
)
_TRAINED = "Mercenary Myrmidon Cavaral Theurgist Vox Phantasmist"
CLASSES: Mapping[str, float] = (
    dict.fromkeys(_PLAIN.split(), 1.0) | dict.fromkeys(_TRAINED.split(), 1.5) | {"Spartan": 3.0}
)
# Classes of other games that are none of the martial four. They are ×1.
_OTHERS = "Assassin Barbarian Bard Cavalier Cleric Druid Illusionist Mage Magic-User Priest Rogue Sorcerer Thief Wizard"
OTHER_CLASSES = tuple(_OTHERS.split())
PEOPLES: Mapping[str, float] = {"Chitin": 1.5, "Yalan": 1.5, "Emberi": 1.0, "Kutya": 1.0}
PROFICIENCY: Mapping[str, float] = {"proficient": 1.5, "trained_and_proficient": 2.0}
MULTIPLIERS: Mapping[str, float] = {**CLASSES, **PEOPLES, **PROFICIENCY}

_SLIP = 0.75  # how alike two names must be before one is taken for a slip of the other


def _added(rules: HouseRules) -> list[str]:
    built_in = {fold(name) for name in MULTIPLIERS}
    return [name for name, _ in rules.multipliers if fold(name) not in built_in]


def known_class(name: str, rules: HouseRules) -> str:
    """The class's own spelling. An unknown class is an error, never ×1 in silence."""
    own = [*CLASSES, *_added(rules)]
    others = {fold(other): other for other in (*MARTIAL_CLASSES, *OTHER_CLASSES)}
    return others[fold(name)] if fold(name) in others.keys() - map(fold, own) else pick(name, own, "class")


def with_known_class(fighter: Fighter, rules: HouseRules) -> Fighter:
    """The fighter with his class in its own spelling, or as the martial class that another game's name means."""
    name = fighter.class_name and known_class(fighter.class_name, rules)
    if name in MARTIAL_CLASSES and name not in _added(rules):
        return replace(fighter, class_name=MARTIAL_CLASSES[name], class_given=name)
    return replace(fighter, class_name=name)


def class_note(fighter: Fighter, rules: HouseRules) -> str | None:
    """A note for the user if a fighter's class is read as another, or as ×1."""
    if given := fighter.as_written.get("class"):
        return f"{given} is read as {fighter.class_name}"
    if fighter.class_name in OTHER_CLASSES and fighter.class_name not in _added(rules):
        return f"{fighter.class_name} is no Bhakashal class, and is read as ×1"
    return None


def classic_modifier(score: int) -> int:
    """The modifier for an ability score from 3 to 18, under `ability_scores = "classic"`."""
    return sum(score >= least for least in (4, 6, 9, 13, 16, 18)) - 3


def known_people(name: str, rules: HouseRules) -> str:
    """The people's own spelling. The texts list only a few, so any name will do that is no slip for one of them."""
    known = [*PEOPLES, *_added(rules)]
    return pick(name, known, "people") if nearest(name, known, _SLIP) else name


def check_multipliers(rules: HouseRules, used: set[str]) -> None:
    """Refuse an entry that nobody has and that looks like a slip, since it would change nothing."""
    for name in _added(rules):
        if name not in used and (likely := nearest(name, MULTIPLIERS, _SLIP)):
            raise BadInput(f"house_rules: multipliers: nobody is a {quote(name)}. Did you mean {quote(likely)}?")


@lru_cache(maxsize=256)
def multiplier(fighter: Fighter, rules: HouseRules) -> float:
    """What a fighter's grappling bonus is multiplied by, for his class, people and proficiency."""
    table = {fold(name): value for name, value in (*MULTIPLIERS.items(), *rules.multipliers)}
    best = max((table.get(fold(name), 1.0) for name in (fighter.class_name, fighter.people) if name), default=1.0)
    if fighter.proficient:
        return max(best, table["trained_and_proficient" if best > 1 else "proficient"])
    return best


@lru_cache(maxsize=1024)
def _times(number: int, factor: float) -> int:
    # Through its decimal, so that 10 × 1.1 is not rounded up to 12.
    return math.ceil(number * Fraction(str(factor))) if number > 0 else number


def group_bonus(rolling: int, rules: HouseRules) -> int:
    """What each of `rolling` grapplers gets for their numbers."""
    return {"count": rolling, "others": rolling - 1, "none": 0}[rules.group_bonus] if rolling > 1 else 0


def grapple_bonus(fighter: Fighter, rules: HouseRules, hp: int, group: int = 0, boosted: bool = False) -> int:
    """What he adds to his d20 at `hp`, with `group` from `group_bonus`."""
    base = fighter.str_mod + fighter.dex_mod + fighter.level + fighter.situational + group
    factor = multiplier(fighter, rules)
    bonus = _times(base, factor)
    if boosted:
        stepped = factor + (1 if factor >= 3 else 0.5)
        by_switch = {"step": (base, stepped), "example": (bonus, 1.5), "stacked": (bonus, stepped)}
        bonus = _times(*by_switch[rules.boost])
    return bonus - fighter.jack(hp)
