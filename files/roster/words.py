"""The words that rosters use."""

import re
from functools import lru_cache

from ...rules.bhakashal import HouseRules
from ...rules.bhakashal.bonus import CLASSES, MULTIPLIERS, PEOPLES, known_class
from ...rules.bhakashal.templates import MONSTERS
from ...rules.bhakashal.weapons import Weapon
from ...rules.errors import BadInput, fold, nearest, quote

ABILITIES = ("str", "dex", "con", "int")
HP_KEYS = ("hp", "current", "max_hp")
ALIKE = 0.8  # how alike two words must be before one is taken for a slip of the other


def _words(text: str) -> list[str]:
    return text.split("|")


def _spellings(by_key: dict[str, str]) -> dict[str, str]:
    return {word: key for key, words in by_key.items() for word in _words(words)}


# Labels that go with a number.
NUMBERED = _spellings(
    {
        "hp": "hp|hps|h p|hit points|hit point|hitpoints|hit pts|hits|htk|health",
        "current": "current hp|hp current|cur hp|curr hp|hp cur|hp now|hp left|hp remaining|remaining hp|current"
        "|currently|cur|curr|now|down to|current hit points|hit points left",
        "max_hp": "max hp|hp max|maxhp|hpmax|maximum hp|hp maximum|max|maximum|max hit points|hit points max"
        "|maximum hit points|hit point maximum|total hp|hp total|full hp",
        "level": "level|lvl|lv|lev|l",
        "hd": "hd|hit dice|hit die",
        "ac": "ac|a c|armor class|armour class|dac|descending ac",
        "str": "str|strength|s",
        "dex": "dex|dexterity|d",
        "con": "con|constitution|c",
        "int": "int|intelligence|i",
        "situational": "situational|sit",
        "attack_bonus": "attack bonus|atk bonus|att bonus|ab|bab",
        "count": "count|qty|quantity|no appearing|number appearing|#app|how many",
    }
)
# Labels that go with a word.
WORDED = _spellings(
    {
        "name": "name|npc|npcs|character|char|pc|who|combatant|creature|monster|npc name|character name|names"
        "|full name|fighter name",
        "class": "class|cls|cl|character class",
        "people": "people|race|species|ancestry|folk|kin",
        "weapon": "weapon|weapons|wpn|armed with",
        "proficient": "proficient|grappling proficiency|grapple proficiency|martial arts|martial arts proficiency"
        "|grappling prof|grapple prof",
    }
)
_HEADINGS = _spellings({"number": "#|no|nr|num|number|n", "stats": "stats|stat line|statline|stat block|statblock"})
# Stats of no use here. They are listed so that their numbers are never taken for a neighbour's.
OTHER = _words(
    "mv|move|movement|speed|#at|#att|#atk|at|att|atk|attack|attacks|dmg|dam|damage|thac0|thaco|to hit|sv|save|saves"
    "|save as|ml|morale|xp|exp|sa|sd|special|mr|sz|size|aac|ascending ac|wis|wisdom|w|cha|chr|ch|charisma|init"
    "|initiative|age|tt|treasure|gear|equipment|spells|note|notes|mount|temp hp|spell level|grapple|bonus"
)
FILLERS = _words(
    "a|an|the|is|are|has|have|he|she|they|it|with|who|each|of|apiece|respectively|all|both|armed|wielding|or"
)
# A stat in the same breath as one of these may not always apply, or may be an animal's.
CONDITIONS = _words(
    "vs|versus|against|if|when|while|unless|per|regenerates|regenerate|regains|heals|heal|healing|drains|drain|potion"
    "|deals|does|inflicts|causes|grants|gives|rides|riding|horse|pony|mule|pet|familiar"
)
# A number beside one of these changes HP in a way that we would have to guess.
WOUNDS = _words("wounded|wounds|wound|hurt|injured|lost|taken|took|left|remaining|down")
NOTHING = _words("|-|--|---|none|nil|n/a|na|null|.")
NUMBER_WORDS = _words("zero|one|two|three|four|five|six|seven|eight|nine|ten")
ORDINALS = _words("zeroth|first|second|third|fourth|fifth|sixth|seventh|eighth|ninth|tenth")

_SHORT_CLASSES = _spellings(
    {
        "Mercenary": "merc|mercs|mercenaries",
        "Myrmidon": "myr|myrm",
        "Cavaral": "cav",
        "Theurgist": "theu|theur",
        "Phantasmist": "phan|phant",
        "Vox": "voxes",
        "Spartan": "spart",
        "Spider": "spid",
        "Necromancer": "necro",
        "Thaumaturge": "thaum",
        "Chimerist": "chim",
        "Conjuror": "conj",
    }
)
_COMMON_PEOPLES = _words("Human|Dwarf|Elf|Half-elf|Halfling|Gnome|Half-orc")
_WEAPONS = {fold(name): name for name in Weapon.PRESETS}
_OTHER_GAMES = {"fighter": "Mercenary", "paladin": "Justiciar", "ranger": "Slayer", "monk": "Spartan"}
_OTHER_CLASSES = _words("thief|cleric|magic-user|mu|wizard|mage|druid|assassin|bard|rogue|barbarian")


def plain_label(text: str) -> str:
    return " ".join(re.sub(r"[._():?*\[\]-]", " ", text.casefold()).split())


@lru_cache(maxsize=4096)
def label_key(text: str) -> str | None:
    """What a label stands for. Joined labels give joined keys (`str/dex/con`), and `STR mod` gives `str+`."""
    label = plain_label(text)
    if key := NUMBERED.get(label) or WORDED.get(label) or _HEADINGS.get(label):
        return key
    bare = re.sub(r" ?\b(mods?|modifiers?|bonus(es)?|adj|adjustment)$|(?<=[a-z]{3})mod$", "", label)
    if bare != label and (key := label_key(bare)):
        return "/".join(f"{part}+" if part in ABILITIES else part for part in key.split("/"))
    if label.endswith(" score") and (key := NUMBERED.get(label.removesuffix(" score"))) in ABILITIES:
        return f"{key}!"
    if label in ("sdc", "class level", "class lvl"):
        return "str/dex/con" if label == "sdc" else "class"
    return _joined_key([part.strip() for part in re.split(r"[/&,]| and ", label)])


def _joined_key(labels: list[str]) -> str | None:
    keys = [NUMBERED.get(label) or WORDED.get(label) or ("other" if label in OTHER else "") for label in labels]
    found = set(keys)
    if len(keys) < 2 or "" in found:
        return None
    if found <= {"level", "hd"}:
        return "level"
    if found <= {"name", "class", "level", "hd", "people"}:
        return "name" if "name" in found else "class"
    if len(keys) == 2 and keys[0] in ("hp", "current") and keys[1] == "max_hp":
        return "hp"
    return "/".join(keys) if found != {"other"} else None


@lru_cache(maxsize=4096)
def check_label(text: str) -> None:
    """Refuse a word that looks like a slip for a label, since ignoring it would change a fighter."""
    label = plain_label(text)
    if len(label) < 3 or label in OTHER or label_key(label):
        return
    known = [word for word in (*NUMBERED, "class") if len(word) > 2 and NUMBERED.get(word) not in ("current", "count")]
    swapped = [word for word in known if word[0] == label[0] and sorted(word) == sorted(label)]
    if likely := swapped[0] if swapped else nearest(label, known, ALIKE):
        raise BadInput(f"unknown label {quote(text)}. Did you mean {quote(likely)}?")


@lru_cache(maxsize=16)
def kinds(rules: HouseRules) -> dict[str, tuple[str, str]]:
    """Each word for a class or a people, with its key and its own spelling."""
    found = {name.casefold(): ("class", name) for name, _ in rules.multipliers if name not in MULTIPLIERS}
    found |= {word: ("class", name) for word, name in _SHORT_CLASSES.items()}
    for key, names in (("class", [*CLASSES]), ("people", [*PEOPLES, *_COMMON_PEOPLES])):
        found |= {name.casefold() + ending: (key, name) for name in names for ending in ("", "s")}
    return found


def unknown_class(word: str, rules: HouseRules) -> BadInput:
    if ours := _OTHER_GAMES.get(word.casefold()):
        return BadInput(f"unknown class {quote(word)}. Bhakashal's name for it is {quote(ours)}")
    try:
        return BadInput(f"write the class {quote(known_class(word, rules))} apart from other words")
    except BadInput as error:
        return error


@lru_cache(maxsize=4096)
def like_class(word: str) -> bool:
    """Whether a word is a slip for a class, or a class of another game."""
    is_foreign = word.casefold() in (*_OTHER_GAMES, *_OTHER_CLASSES)
    return is_foreign or (len(word) > 3 and nearest(word, CLASSES, ALIKE) is not None)


def monster_named(text: str) -> str | None:
    word = re.sub(r"(?i)^(?:\d+ ?[x×]? ?|an? )| ?[x×] ?\d+$", "", text).casefold()
    return next((name for name in MONSTERS if word in (name, f"{name}s")), None)


def weapon_named(text: str) -> str | None:
    return _WEAPONS.get(fold(text))


@lru_cache(maxsize=4096)
def check_people(word: str) -> None:
    if likely := nearest(word, [name for name, factor in PEOPLES.items() if factor != 1], ALIKE):
        raise BadInput(f"unknown people {quote(word)}. Did you mean {quote(likely)}?")
