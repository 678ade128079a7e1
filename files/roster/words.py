"""The words that rosters use."""

import re
from collections.abc import Iterable
from functools import lru_cache

from ...rules.bhakashal import HouseRules
from ...rules.bhakashal.bonus import CLASSES, MULTIPLIERS, OTHER_CLASSES, PEOPLES
from ...rules.bhakashal.fighter import MARTIAL_CLASSES
from ...rules.bhakashal.templates import MONSTERS
from ...rules.bhakashal.weapons import Weapon
from ...rules.errors import BadInput, nearest, quote

ABILITIES = ("str", "dex", "con", "int")
HP_KEYS = ("hp", "current", "max_hp")


def _words(text: str) -> list[str]:
    return text.split("|")


def _spellings(**by_key: str) -> dict[str, str]:
    return {word: key for key, words in by_key.items() for word in _words(words)}


# Labels that go with a number.
NUMBERED = _spellings(
    hp="hp|hps|h p|hit points|hit point|hitpoints|hit pts|hits|htk|health",
    current="current hp|hp current|cur hp|curr hp|hp cur|hp now|hp left|hp remaining|remaining hp|current"
    "|currently|cur|curr|now|down to|current hit points|hit points left",
    max_hp="max hp|hp max|maxhp|hpmax|maximum hp|hp maximum|max|maximum|max hit points|hit points max"
    "|maximum hit points|hit point maximum|total hp|hp total|full hp",
    level="level|lvl|lv|lev|l",
    hd="hd|h d|hit dice|hit die",
    ac="ac|a c|armor class|armour class|dac|descending ac",
    aac="aac|ascending ac|ac ascending|ac asc",
    str="str|strength|s",
    dex="dex|dexterity|dx|d",
    con="con|constitution|co|cn|c",
    int="int|intelligence|i",
    situational="situational|sit",
    attack_bonus="attack bonus|atk bonus|att bonus|ab|bab|base atk",
    count="count|qty|quantity|no appearing|number appearing|#app|how many",
    hold_damage="hold damage|hold dmg|hold|coils|constriction|constrict|constricts|squeeze|hug|crush",
)
# Labels that go with a word.
WORDED = _spellings(
    name="name|npc|npcs|character|char|pc|who|combatant|creature|monster|npc name|character name|names|full name"
    "|fighter name",
    people="people|race|species|ancestry|folk|kin",
    weapon="weapon|weapons|wpn|armed with",
    proficient="proficient|grappling proficiency|grapple proficiency|martial arts|martial arts proficiency"
    "|grappling prof|grapple prof",
    size="size|sz",
    pronoun="pronoun|pronouns",
    player="player|played by|player name",
) | dict.fromkeys(_words("class|cls|cl|character class"), "class")
_HEADINGS = _spellings(number="#|no|nr|num|number|n", stats="stats|stat line|statline|stat block|statblock")

# What is known to be of no use here: stats with one value, stats with a list, and belongings or the like.
MODERN = _words("challenge rating|challenge|cr|flat footed")  # only games with ascending AC have these
OTHER = MODERN + _words(
    "mv|move|movement|speed|spd|fly|swim|climb|burrow|#at|#att|#atk|#attacks|no of attacks|at|att|atk|dmg|dam|damage"
    "|dg|dm|da|dmg/att|dam/att|damage/attack"
    "|thac0|thaco|to hit|sv|save|saves|save as|fort|ref|will|ml|morale|xp|exp|x p|mr|magic resistance|wis|wisdom|w"
    "|cha|chr|ch|charisma|com|init|initiative|age|height|weight|al|align|alignment|na|tt|treasure type|temp hp|touch"
    "|spell level|caster level|dungeon level|monster level"
    "|grapple|bonus|proficiency bonus|pb|cmb|cmd|dc|reach|range|space|perception|darkvision|% in lair"
    "|stealth|athletics|acrobatics|hide|listen|spot"
)
# A spell or a special attack has levels, HP and counts of its own.
POWERS = _words(
    "sa|sd|sq|special|special attack|special attacks|special defenses|special defences|special abilities|powers"
    "|special qualities|spell like abilities|spellcasting"
    "|spell|spells|spellbook|cast|casts|summon|summons|breath|breath weapon|gaze"
)
LISTS = POWERS + _words(
    "attack|attacks|melee|ranged|treasure|loot|faction|deity"
    "|note|notes|description|skills|feats|senses|languages|saving throws|damage resistances|damage immunities"
    "|damage vulnerabilities|condition immunities|resistances|immunities|proficient in|proficient with"
    "|weapon proficiency"
)
GEAR = _words(
    "gear|equipment|carries|carrying|wears|wearing|owes|gp|sp|cp|ep|pp|gold|silver|copper|coin|gem|ft|feet|foot|lb|year"
    "|armor|armour|leather|chain|chainmail|mail|plate|shield|helm|helmet|silk|venom|ring|cloak|bracer|boot|amulet|wand"
    "|scroll|rope|torch|torche|ration|arrow|bolt|quarrel|dart|flask|oil|key|grappling hook|con man|con artist|tall|long"
    "|waterskin|sack|spike|candle|bottle|lawful|neutral|chaotic|good|evil|room|page|see"
)
FILLERS = _words(
    "a|an|the|is|are|has|have|he|she|they|it|with|who|each|apiece|respectively|all|both|armed|wielding|wields|or"
    "|weapon|weapons|knows|trained|skilled|expert|in|named|called"
)
# A stat in the same breath as one of these may not always apply, or may be an animal's.
CONDITIONS = _words(
    "vs|vs.|v.|versus|against|if|when|while|unless|per|regenerates|regenerate|regeneration|regains|heals|heal|healing|drains"
    "|drain|potion|potions|deals|does|inflicts|causes|grants|gives|rides|riding|mount|horse|pony|mule|pet|familiar"
)
NEGATIONS = _words("no|not|non|never|lacks|lacking|without|untrained|unskilled")
# After one of these, a class or a weapon is not his own.
MENTIONS = NEGATIONS + _words("of|to|by|for|from|like|hates|fears|hunts|serves|likes|loves|seeks|wants|lost|former")
# A number beside one of these changes HP in a way that we would have to guess.
WOUNDS = _words("wounded|wounds|wound|hurt|injured|lost|taken|took|left|remaining|down")
NOTHING = _words("|-|--|---|none|nil|n/a|na|null|.")
NUMBER_WORDS = _words("zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve")
ORDINALS = _words("zeroth|first|second|third|fourth|fifth|sixth|seventh|eighth|ninth|tenth|eleventh|twelfth")
SIZES = _spellings(
    tiny="tiny|t", small="small|s", medium="medium|med|m|man-sized", large="large|l", huge="huge|h|gargantuan|g"
)
PRONOUNS = _spellings(he="he|him|his", she="she|her|hers", they="they|them|their|theirs", it="it|its")
CREATURE_TYPES = _words(
    "humanoid|beast|giant|monstrosity|undead|fiend|dragon|construct|aberration|elemental|fey|ooze|plant|celestial|animal"
)
CLASS_LETTERS = {"F": "Fighter", "P": "Paladin", "R": "Ranger", "T": "Thief", "C": "Cleric", "M": "Magic-User"}

_CUT_SHORT = _words("merc|myr|myrm|cav|theu|theur|phan|phant|spart|spid|necro|thaum|chim|conj")
_SHORT_CLASSES = (
    {short: name for short in _CUT_SHORT for name in CLASSES if name.casefold().startswith(short)}
    | _spellings(Mercenary="mercs|mercenaries", Vox="voxes", Fighter="ftr|fighting man", Ranger="rgr", Cleric="clr")
    | _spellings(Thief="thf|thieves", **{"Magic-User": "mu|m-u|magic user"})
)
_COMMON_PEOPLES = _words(
    "Garudin|Jugyi|Malu|Rakasta|Saan|Togmu|Urdyll|Vodnik"  # Bhakashal's own
    "|Human|Dwarf|Elf|Half-elf|Halfling|Gnome|Half-orc|Orc|Goblin|Hobgoblin|Kobold|Gnoll"
)
# Each weapon's name, with the kind that the rules know it as.
WEAPONS = {name: name for name in Weapon.PRESETS} | _spellings(
    sword="broadsword|broad sword|greatsword|two handed sword|bastard sword|scimitar|sabre|saber|rapier|cutlass|katana",
    axe="battleaxe|battle axe|greataxe",
    spear="javelin",
    club="cudgel|truncheon|greatclub|great club",
    mace="flail|morning star|morningstar|maul",
    bow="longbow|shortbow|sling",
    **{"short sword": "shortsword", "hand axe": "handaxe|hatchet", "war hammer": "hammer|warhammer"},
    **{"quarterstaff": "staff", "pole arm": "polearm|halberd|pike|glaive", "light crossbow": "crossbow"},
)


def plain_label(text: str) -> str:
    """A label in lower case, without punctuation or extra spaces."""
    return " ".join(re.sub(r"[._():?*\[\]-]", " ", text.casefold()).split())


@lru_cache(maxsize=4096)
def label_key(text: str) -> str | None:
    """What a label stands for. Joined labels give joined keys (`str/dex/con`), and `STR mod` gives `str+`."""
    label = plain_label(text)
    if key := NUMBERED.get(label) or WORDED.get(label) or _HEADINGS.get(label):
        return key
    bare = re.sub(r" ?\b(mods?|modifiers?|bonus(es)?|adj|adjustment|penalty)$|(?<=[a-z]{3})mod$", "", label)
    if bare != label and (key := label_key(bare)):
        return "/".join(f"{part}+" if part in ABILITIES else part for part in key.split("/"))
    if label.endswith(" score") and (key := NUMBERED.get(label.removesuffix(" score"))) in ABILITIES:
        return f"{key}!"
    if re.fullmatch(r"(?:level|lvl) ?/ ?x ?p(?: value)?", label):  # a monster's level in the dungeon
        return None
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


@lru_cache(maxsize=16)
def kinds(rules: HouseRules) -> dict[str, tuple[str, str]]:
    """Each word for a class or a people, with its key and its own spelling."""
    found = {word: ("class", name) for word, name in _SHORT_CLASSES.items()}
    classes, peoples = [*CLASSES, *MARTIAL_CLASSES, *OTHER_CLASSES], [*PEOPLES, *_COMMON_PEOPLES]
    for key, names in (("class", classes), ("people", peoples)):
        found |= {name.casefold() + ending: (key, name) for name in names for ending in ("", "s")}
    return {name.casefold(): ("class", name) for name, _ in rules.multipliers if name not in MULTIPLIERS} | found


def monster_named(text: str) -> str | None:
    """The built-in monster that a name such as "the trolls" stands for, if any."""
    word = re.sub(r"^(?:[Aa]n?|[Tt]he|[A-Z]\S+ the) ", "", text).casefold()
    return next((name for name in MONSTERS if word in (name, f"{name}s", f"{name}es")), None)


def _near(word: str) -> list[str]:
    """Two words that share one of these differ by one letter, or by two that are swapped."""
    return [word[:index] + word[index + 1 :] for index in range(len(word), -1, -1)]


def _by_near(kind: str, known: Iterable[str]) -> dict[str, tuple[str, str]]:
    return {near: (kind, word) for word in known for near in _near(word.casefold())}


_LABELS = [word for word, key in NUMBERED.items() if key in ("hp", "max_hp", "level", "hd", "ac", *ABILITIES)]
_WORDY = _words("class|size|weapon|hold damage|pronoun")
_SKILLS = _words("martial arts|grappling|wrestling|proficient|proficiency|hold damage|constriction")
_SLIPS = {
    "denial": _by_near("word", ["without", "save", "saves"]) | {"no": ("word", "no")},
    "label": _by_near("label", [*(word for word in _LABELS if word[4:]), "STR", "DEX", "CON", "INT", "lvl", *_WORDY]),
    "kind": _by_near("class", [name for name in (*CLASSES, *MARTIAL_CLASSES) if name[4:]])
    | _by_near("people", [name for name, factor in PEOPLES.items() if factor != 1]),
    "phrase": _by_near("phrase", _SKILLS),
    "weapon": _by_near("weapon", [name + s for name in WEAPONS if name[3:] and name != "chain" for s in ("s", "")])
    | _by_near("size", ["large"]),
    "monster": _by_near("monster", [name for name in MONSTERS if name[4:] or name == "ogre"]),
}
_NO_SLIPS = {*OTHER, *LISTS, *GEAR, *NUMBERED, *WORDED} - {*_SKILLS[:-1]}
_NO_SLIPS |= set(_words("player|prayer|layer|danger|anger|lighter|tighter|male|pace|pole|stiff|side|site|sarge|droll"))


def check_slip(text: str, *groups: str) -> None:
    """Refuse what looks like a slip for a word of these groups, since ignoring it would change a fighter."""
    word = text.casefold()
    if not 2 < len(word) < 20 or {word, word.removesuffix("s")} & _NO_SLIPS:
        return
    for group in groups:
        if found := next(filter(None, map(_SLIPS[group].get, _near(word))), None):
            hint = f"Did you mean {quote(found[1])}?" if word != found[1] else "Give it alone, or after 'notes:'"
            raise BadInput(f"unknown {found[0]} {quote(text)}. {hint}")
    if "kind" in groups and word[6:] and (likely := nearest(word, CLASSES, 0.8)):
        raise BadInput(f"unknown class {quote(text)}. Did you mean {quote(likely)}?")
