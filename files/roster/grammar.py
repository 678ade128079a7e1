"""The grammar of a stat line: its phrases, tried in order from left to right. Every character falls in one."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from ...rules.bhakashal import HouseRules
from ...rules.bhakashal.templates import MONSTERS
from . import words
from .words import ABILITIES, HP_KEYS, NUMBERED, kinds, label_key

# The keys of phrases that give no stat. `label` is a stat's label with no number, and `mark` ends a clause.
UNUSED = ("other", "list", "gear", "label", "number", "word", "symbol", "mark")


class Phrase(NamedTuple):
    """A piece of a stat line that was recognised, such as `hp 14`, and where it starts."""

    key: str
    label: str
    value: str
    start: int
    text: str
    doubt: str = ""  # the words that it may belong to, if it may not be the fighter's own

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def is_stat(self) -> bool:
        """Whether it is surely a stat that is used. A class or a weapon with no number may be a name, or prose."""
        return (bool(self.value) and self.key not in (*UNUSED, "count")) or self.key == "classes"


def _any(choices: Iterable[str]) -> str:
    spelt = (re.escape(word).replace(r"\ ", r"[ ._-]{1,2}") for word in sorted(choices, key=len, reverse=True))
    return f"(?:{'|'.join(spelt)})"


def _labels(*keys: str) -> str:
    return _any(word for word, key in NUMBERED.items() if key in keys)


_END = r"(?![^\W\d_]|['’]\w|-[^\W\d_])"  # of a word
_ALONE = r"(?= ?(?:[,;.)|]|and\b|$))"
_IS = r"\.?(?: (?:of|is|for)\b| ?[:=])? ?"  # between a label and its value
_MOD = r"(?: (?:bonus|modifier|mod|adj|penalty|score)\b)?"
_CORE = r"(?:hps?|hit points|ac|hd|str|dex|con|level|lvl)"
_LABEL = _any(word for word in NUMBERED if word[1:])
_ABILITY = r"(?:str|dex|con|int|wis|cha|[sdciw])"
# A number takes any letters that stick to it, so that `1O` is refused whole.
_NUMBER = (
    r"(?:\+ ?|-)?[\d½]++(?:(?:[d.+-]| ?/ ?[+-]?| (?:out )?of )\d++)*+"
    rf"(?:(?!-?{_CORE}{_END})[^\s,;:|()\[\]/&.!])*+"
)
_DICE = r"(?:\d*d\d+(?: ?[+-] ?\d+\b(?! ?(?:str|dex|con)\b(?! ?[+-])))?|\d+-\d+)"
_BLANK = rf"(?:-|none|n/a)(?={_ALONE}| [^\W\d])"
# A number that stands before a label with none of its own belongs to that label.
_NOT_LED = r"(?! ?(?:hps?|hit points|ac|hd)\b(?![-.:= (]*\d))"
# And a label that has a number after it needs none from before, as in `Thug 1 hp 4`.
_NOT_FOLLOWED = rf"(?![ :]*+\d++(?![\w-]| ?(?:{_CORE}|gp|xp)\b(?![ :]*[+-]?\d)))"
_SIGNED = r"[+-] ?\d++(?! ?(?:str|dex|con|int)\b(?![.:= (]*[+-]?\d))"
_LEVELS = rf"(?!-){_NUMBER}(?: (?=. ){_SIGNED}(?:[-d]\d+)?)?"
_ASIDE = r"(?: ?[(\[](?![^()\[\]]*(?:(?<![a-z])(?:hp|ac|hd|str|dex|con|max|now|current\w*)\b|points))[^()\[\]]*[)\]])?"
_HP = r"\d++(?:(?: ?/ ?| of )\d++)?"
_TIMES = r"(?: ?[x×] ?\d++| ?\([x×] ?\d++\))?"
_AND = r" ?(?:, ?and|[,&]|and) ?"
_EACH = r"(?: (?:each|ea|apiece|respectively)\b)?"
_LISTED = rf"(?:{_AND}{_HP}{_TIMES}(?={_ALONE}| ?&| (?:each|resp)| [#a-z]{{1,5}}[ :]*[+-]?\d))*"
_HIT_POINTS = _NUMBER + _TIMES + _LISTED + _EACH + _ASIDE
_MODIFIERS = r"[(\[][+-]?\d+(?: to hit)?(?:[/,] ?[+-]\d+(?: damage| dmg)?)?[)\]]"
_SHARE = r"(?: ?/ ?[+-]?\d+%)?"  # what charisma adds to reactions
_SCORED = rf"(?:[4-9]|[12]\d)(?: {_SIGNED}){{1,2}}|{_NUMBER}(?:(?: ?{_MODIFIERS}){{1,2}}{_SHARE})?"
_FIGURE = r"[+-]?d?[\d½](?:/hp\b|[\d½+/'’\"”%×-]|[dx.]\d|,\d{3}\b)*+"  # of a stat that is not used
_LEVEL = r"(?:level|lvl|lv)\b\.?"
_FIGURES = rf"{_FIGURE}(?: (?:or|to|[+x×]) {_FIGURE})*+(?: ?[x×] | ?ft\b\.?)?(?!\w*[ -]{_LEVEL}(?![ :]*\d))"
_DAMAGE = rf"(?=(?:\d+/)*{_DICE}){_FIGURE}{_TIMES}(?! ?hps?\b)"
_SHEET_SCORE = (
    rf"(?:[3-9]|[12]\d)(?:/\d\d)? ?(?=.[+0-]){_MODIFIERS}{_SHARE}|(?<= )(?:[4-9]|1\d)(?![\w/+-])"  # after a dash
)
_SAVES = r"(?:paraly[sz]ation|poison|death(?: magic)?|petrifi?c?a[ct]+ion|polymorph|breath(?: weapon)?|spells?|rod)"
_CODE = rf"(?-i:{_any([*words.CLASS_LETTERS, 'MU', 'M-U', 'I', 'A', 'D'])})"
_PRONOUN = _any(words.PRONOUNS)
_SKILL = r"(?:grappl(?:ing|e)|wrestling|martial[ -]arts?)"
_PROFICIENT = r"prof(?:icien(?:t|cy)\b|\b\.?)"
_WEAPON = _any(words.WEAPONS.keys() - {"chain"})  # which alone is armour
_DEALT = rf"(?:{_DICE}|\({_DICE}(?: \+ [a-z ]+)?\))"
_ARMED = rf"(?: ?(?:\({_DICE}\)|{_DICE}|{_SIGNED}))*"

# Each rule has a key, or None for that of its label.
_RULES: list[tuple[str | None, str]] = [
    # A name that looks like a tag, a style or a formula is still only a name, and so is whatever is in quotes.
    ("word", r"<(?P<tag>[a-z]\w*)[^<>]{0,80}>(?:[^<>]{0,80}</(?P=tag)>)?|^\[[a-z/][a-z ]{0,40}\]|^=[^\s,;]+"),
    ("word", r"(?<!\S)(?:[\"“„«][^\W\d][^\"“”»]{0,60}[\"“”»]|['\u2018][^\W\d][^'’]{0,60}['’](?!\w))"),
    ("word", r"^(?-i:[A-Z]\d+-?[A-Z]\w*)|^(?-i:Max|Dex|Con|Will)(?=: [+-]?\d+ ?[a-z].*\bhp\b)"),  # R2-D2, `Max: +1 STR`
    ("word", r"vs?\.(?= )"),
    ("other", rf"(?:level|lvl) ?/ ?x\.?p\b\.?(?: value)?{_IS}(?P<value>(?:\d+|[ivx]+) ?/ ?{_FIGURES})"),
    ("other", rf"{_SAVES}[ :-]*(?:[a-z]{{3}} and [a-z]{{3}} )?(?P<value>\[[+-]?\d+\])"),
    ("other", r"^(?:skills|feats|senses|languages|\w+ immunities)\b(?!.*\bhp\b)(?P<value>[^;]+)"),
    ("other", rf"(?:sv|saves?|saving throws?){_IS}(?P<value>(?:,? ?(?:str|dex|con|int|wis|cha) [+-]\d+)+)"),
    (
        "other",
        rf"(?:sv|saves?)(?: as)?{_IS}(?P<value>(?:[dwpbs] ?\d+,? ?){{5}}|[a-z-]+[: ]*\d+\b{_NOT_LED}){_ASIDE}",
    ),
    ("other", rf"(?:tt|treasure type)\b{_IS}(?P<value>(?-i:[A-Z](?:, ?[A-Z])*)\b(?! ?\d)(?: \+ [\d,]+ ?gp)?)"),
    (
        "other",
        rf"(?P<label>d|dg|dm|da|dam|dmg|damage|(?:dmg|dam|damage)/att(?:ack)?){_IS}"
        rf"(?P<value>{_DAMAGE}(?:(?:[,/]|,? (?:or|and|then)) ?(?={_DICE}){_DAMAGE})*+(?: \+ [a-z]+)?"
        r"|by weapon|special\b|nil\b)",
    ),
    ("other", rf"int(?:elligence)?{_IS}(?P<value>(?!{_CORE}\b)[a-z-]{{3,}}{_ASIDE})"),
    ("list", rf"(?:\d(?:st|nd|rd|th)|{_any(words.ORDINALS)})[ -]level (?P<label>spells?)\b(?!-):?"),
    ("level", rf"(?P<value>\d{{1,3}}|{_any([*words.ORDINALS, 'zero'])})(?:(?:st|nd|rd|th)[ -]?|-|(?<!\d) ){_LEVEL}"),
    ("level", rf"{_LEVEL}:? (?P<value>{_any(words.NUMBER_WORDS)})\b"),
    ("hd", rf"(?P<label>{_labels('hd')}){_IS}(?P<value>1[-d][2-8] ?hp\b(?![ :]*\d))"),
    (
        None,
        rf"(?!(?-i:l)\d)(?P<label>{_labels('level', 'hd')})(?:{_IS}(?:- )?|-)(?P<value>{_LEVELS}){_NOT_LED}",
    ),
    (None, rf"(?P<label>{_labels(*HP_KEYS)}){_IS}(?:- )?(?P<value>{_HIT_POINTS}){_NOT_LED}"),
    (None, rf"(?P<label>{_labels('ac', 'aac')}){_IS}(?P<value>{_NUMBER}{_ASIDE}){_NOT_LED}"),
    ("hold_damage", rf"(?P<label>{_labels('hold_damage')}){_IS}(?P<value>{_DICE}|\({_DICE}\))(?!\w)"),
    (None, rf"(?P<label>{_ABILITY}(?:/{_ABILITY})+){_IS}(?P<value>(?:[+-]?\d*/)++(?:[+-]?\d+|-))"),
    ("classes", rf"(?:{_CODE}\d\d?(?:/{_CODE}\d\d?)+|{_CODE}(?:/{_CODE})+ ?\d\d?(?:/\d\d?)*)(?![\w/])"),
    (None, rf"(?P<label>{_labels(*ABILITIES)}|w|wis|ch[ar]?) ?- ?(?P<value>{_SHEET_SCORE}){_NOT_LED}"),
    ("code", rf"(?P<label>(?-i:{_any(words.CLASS_LETTERS)}))(?P<value>[1-9]\d?)(?![\w/+-])"),
    (None, rf"(?!(?-i:[di])\d)(?P<label>{_labels(*ABILITIES)}{_MOD}){_IS}(?P<value>{_SCORED}){_NOT_LED}"),
    (None, rf"(?P<label>{_labels('situational', 'attack_bonus', 'count')}){_IS}(?P<value>{_NUMBER}){_NOT_LED}"),
    (None, rf"(?P<label>{_labels('level', 'ac', *ABILITIES)})(?<=\w\w){_IS}(?P<value>{_BLANK})"),
    ("size", rf"(?:size|sz){_IS}(?P<value>[^\W\d]+)(?: ?\(\d[^()]*\))?"),
    (
        "size",
        rf"(?P<label>{_any(each for each in words.SIZES if each[3:])})(?: {_any(words.CREATURE_TYPES)}\b|{_ALONE})",
    ),
    ("pronoun", rf"(?P<label>pronouns?)\b{_IS}(?P<value>[^\W\d]+(?:/[^\W\d]+)*)"),
    ("pronoun", rf"(?P<value>{_PRONOUN}(?:/{_PRONOUN})+\b)"),
    ("pronoun", rf"(?:(?<=[,;] )|(?<= \()|(?<=^\())(?P<value>he|she|they|it){_ALONE}"),
    ("player", rf"(?:player|played by)\b{_IS}(?P<value>[^\W\d][\w'’-]*(?: (?-i:[A-Z][a-z'’-]+)\b(?![ :]*[+-]?\d))*)"),
    (
        "proficient",
        rf"(?P<label>(?:{_any(words.NEGATIONS)}\b(?: \w+){{0,2}}?[ -])?(?:{_PROFICIENT}(?: in|:)? {_SKILL}"
        rf"|{_SKILL} {_PROFICIENT}|martial[ -]art(?:s|ist)|proficient(?! in| with)|(?:grappling|wrestling){_ALONE}))"
        rf"{_END}(?:[:=]? ?(?P<value>yes|no|true|false|none)\b(?! [^\W\d]+{_ALONE})|(?![:=]))",
    ),
    ("tag", r"(?P<label>class|race|people|species)(?: ?/ ?(?:level|lvl))?(?: ?[:=]|(?= \w))"),
    ("weapon", rf"(?:(?:\d ?[x×]|(?:\d|two)(?=(?: \w+)+s\b)) )?(?P<label>(?:\+\d )?{_WEAPON}s?{_END}{_ARMED})"),
    ("weapon", rf"weapons? ?[:=] ?(?![^,;()]*\b{_WEAPON}s?\b)(?P<value>[a-z'-]++(?: [a-z'-]++(?!\d))*+{_ARMED})"),
    ("list", rf"(?P<label>{_any(words.LISTS)}){_END}(?!\d)(?: ?[:=])?"),
    ("other", rf"(?P<label>{_any(words.OTHER)}){_END}(?:{_IS}(?P<value>{_FIGURES}){_NOT_LED}| ?[:=])?"),
    ("number", r"- \d+(?= (?:str|dex|con)\b)"),  # a minus, or only a dash?
    (None, rf"(?P<value>(?:{_HP}{_AND})++{_HP}) ?(?P<label>{_labels('hp')}){_END}{_EACH}"),
    (None, rf"(?P<value>{_NUMBER}) ?(?:to )?(?P<label>{_LABEL}{_MOD}){_END}{_NOT_FOLLOWED}{_EACH}"),
    (None, r"(?P<value>[+-]\d+) (?P<label>(?-i:[SDC]))\b(?! ?[+-]?\d)"),
    ("other", rf"(?P<value>{_FIGURE}) ?(?:xp|exp|ml|morale|mv|move|attacks?|damage|dmg|to hit|wis|cha)\b(?![ :]*\d)"),
    ("count", r"(?P<value>[x×] ?\d++(?![\w/+-])|\d++ ?(?:×|x(?![^\W\d_])))"),
    ("other", r"(?P<value>\d'\d+\"?|p\. ?\d+)"),  # a height, or a page
    ("number", rf"{_FIGURE}(?:st|nd|rd|th)?|(?<!\w){_DICE}|[+]"),
    ("mark", r"[,;:=|()\[\]{}/&•·!-]|\.(?!\S)|and\b"),
    ("template", rf"(?P<label>{_any(MONSTERS)}){_END}"),
    ("gear", rf"{_any(words.GEAR)}s?{_END}"),
    (
        "weapon",
        rf"(?!(?:{_CORE}|then|plus|for)\b)(?P<label>(?-i:[a-z])[a-z]{{2,}} {_DEALT})(?!\w)",
    ),  # as in `claws 1d4`
    ("label", rf"(?:{_LABEL}|size|sz){_END}"),
]


@lru_cache(maxsize=16)
def _grammar(rules: HouseRules) -> tuple[list[str | None], re.Pattern[str]]:
    """Each rule's key, and all the rules as one pattern, in which a rule's groups end in its number."""
    level = rf"[ .:-]{{0,2}}(?P<value>\d++)(?![\w'’\"%+]|[.-]\d| ?/ ?\d| of \d|-{_LEVEL}){_NOT_LED}"
    own = [("kind", rf"(?P<label>{_any(kinds(rules))}){_END}(?:{level})?")]
    rest = [("word", r"n/a\b|[^\W\d_]++(?:['’-][^\W\d_]++)*+"), ("symbol", r"\S")]
    keys, patterns = zip(*_RULES, *own, *rest, strict=True)
    numbered = (re.sub(r"<(rule|label|value)>", rf"<\g<1>{n}>", f"(?P<rule>{each})") for n, each in enumerate(patterns))
    return list(keys), re.compile(f"(?! )(?:{'|'.join(numbered)})", re.I)


@lru_cache(maxsize=4)  # a line is looked at more than once
def phrases(line: str, rules: HouseRules, start: int = 0, end: int | None = None) -> list[Phrase]:
    """The phrases of `line[start:end]`. Marks are only swapped one for one here, so that places stay as in `line`."""
    if re.search(r"[^\d ] / | / [^\d+-]", line):  # slashes part the stats here, so `Spider 3 / 7 HP` holds no 3/7
        line = line.replace(" / ", " ; ")
    line = re.sub(r"(?i)(?<![\d.] )(?<!\d)\b((?:str|dex|con|hp|ac) ?)\(([+-]?[\d/]+)\)", r"\1\2  ", line)[:end]
    found: list[Phrase] = []
    keys, grammar = _grammar(rules)
    for match in grammar.finditer(line, start):
        key = keys[number := int(str(match.lastgroup).removeprefix("rule"))]
        groups = (f"label{number}", f"value{number}")
        label, value = (match[group] or "" if group in grammar.groupindex else "" for group in groups)
        if key == "kind":
            key, label = kinds(rules).get(re.sub(r"[ ._]+", " ", label.casefold()), ("class", label))
        elif key == "code":  # C3 is a cleric only where no other ability stands beside it
            is_con = label == "C" and (len(value) > 1 or any(each.key in (*ABILITIES, "class") for each in found))
            key, label = ("con", label) if is_con else ("class", words.CLASS_LETTERS[label])
        elif label == "D" and key is None and _is_damage(value, found, line[match.end() :]):
            key = "other"
        found.append(Phrase(key or label_key(label) or "other", label, value, match.start(), match[0].rstrip()))
    return found


def _is_damage(value: str, before: list[Phrase], rest: str) -> bool:
    """Whether the D of `#AT 1; D 1` is damage. Beside other abilities, or after the damage, it is DEX."""
    stats = [each for each in before if each.value]
    labels = {words.plain_label(each.label) for each in before}
    is_scored = (stats and (stats[-1].key in ABILITIES or stats[-1].label == "W")) or re.match(
        r"\W*C(?i:o|on)?\W*\d", rest
    )
    is_module = labels & {"#at", "#att", "at", "att", "attacks"} or ("hd" in labels and value in ("1", "2", "3"))
    return bool(is_module and re.fullmatch(r"[\d/]+", value) and not is_scored and not labels & {"d", "dmg", "dam"})


def is_conditional(found: Iterable[Phrase]) -> bool:
    """Whether any of these phrases is a word that makes a stat apply only sometimes."""
    return any(each.text.casefold() in words.CONDITIONS for each in found)
