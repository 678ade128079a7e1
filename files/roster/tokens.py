"""A stat line cut into labels, values and words."""

import re
from collections.abc import Iterable, Sequence
from enum import Enum, auto
from typing import NamedTuple

from ...rules.bhakashal import HouseRules
from .words import FILLERS, HP_KEYS, NUMBER_WORDS, NUMBERED, ORDINALS, OTHER, kinds, label_key


class Kind(Enum):
    STAT = auto()  # whole in itself, as in "2nd level"
    LABEL = auto()
    OTHER = auto()  # the label of a stat that we don't use
    VALUE = auto()
    CLASS = auto()
    PEOPLE = auto()
    WORD = auto()
    FILLER = auto()
    BREAK = auto()


LABELS = (Kind.LABEL, Kind.OTHER)


class Token(NamedTuple):
    kind: Kind
    text: str
    start: int
    end: int
    key: str = ""
    value: str = ""


def _any_of(labels: Iterable[str]) -> str:
    return "|".join(re.escape(label).replace(r"\ ", r"[ ._-]{1,2}") for label in sorted(labels, key=len, reverse=True))


_END = r"(?![^\W\d_]|['’]\w|-[^\W\d_])"
_ABILITY = r"(?:str|dex|con|int|wis|cha|[sdciw])"
_LEVEL = r"(?:level|lvl|lv)\b\.?"
_SKILL = r"(?:grappl(?:ing|e)|martial[ -]arts?)"
_ALONE = r"(?= ?(?:[,;.)]|and\b|$))"
_PATTERNS = {
    # A name that looks like a tag, a style or a formula is still only a name.
    "odd_name": r"<(?P<element>[a-z]\w*)[^<>]{0,80}>(?:[^<>]{0,80}</(?P=element)>)?|^\[[a-z/][a-z ]{0,40}\]|^=[^\s,;]+",
    "quoted": r"(?<!\S)(?:[\"“„«][^\W\d][^\"“”»]{0,60}[\"“”»]|['\u2018][^\W\d][^'’]{0,60}['’](?!\w))",
    "level": rf"(?:\d{{1,3}}(?:st|nd|rd|th)[ -]?|\d{{1,3}}-|(?:{'|'.join([*ORDINALS, 'zero'])})[ -]){_LEVEL}",
    "level_word": rf"{_LEVEL}:? (?:{'|'.join(NUMBER_WORDS)})\b",
    "unskilled": rf"(?:not |non-?|no )(?:{_SKILL} )?proficien(?:t|cy)(?: in {_SKILL})?|proficient[:=]? ?(?:no|false)\b",
    "skilled": rf"(?:proficien(?:t|cy)|prof\.?)(?: in|:)? {_SKILL}|{_SKILL} prof(?:icien(?:t|cy)|\b)(?:[:=] ?yes\b)?"
    rf"(?![:=])|proficient[:=]? ?(?:yes|true)\b|(?:proficient|martial[ -]art(?:s|ist)){_ALONE}",
    "tag": r"(?:class(?: ?/ ?(?:level|lvl))?|race|people|species)(?: ?[:=]|(?= \w))",
    "weapon_tag": r"weapons? ?[:=]",
    "count": r"[x×] ?\d{1,9}(?![\w/+-])|\d{1,9} ?(?:×|x(?![^\W\d_]))",
    "joined": rf"{_ABILITY}(?:/{_ABILITY}){{1,5}}{_END}(?: ?[:=])?",
    "label": rf"(?!(?-i:d)\d)(?:to (?={_ABILITY}))?(?P<word>{_any_of([*NUMBERED, *OTHER])}){_END}(?:\.(?= ?[+\d-]))?"
    r"(?:(?:(?<=level)|(?<=lvl))-(?=\d))?"
    rf"(?P<mod> (?:bonus|modifier|mod|adj|penalty){_END})?(?: (?:of|is)(?= [+\d-])| ?[:=])?",
    "value": r"(?:\+ ?|-|d(?=\d)|-/(?:-/)?[+-]?)?[\d½]++(?:(?:[d.+-]| ?/ ?[+-]?| (?:out )?of )\d++|/-(?!\d))*+"
    r"(?:['’\"”%]|-(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\b| ?[(\[][+-]?\d++[)\]])?",
    "stop": r"[,;:=|()\[\]{}/&•·-]|\.(?!\S)|and\b",
    "plain": r"n/a\b|[^\W\d_]++(?:['’-][^\W\d_]++)*+|\S",
}
_TOKEN = re.compile("|".join(f"(?P<{name}>{pattern})" for name, pattern in _PATTERNS.items()), re.I)
_MATERIAL = re.compile(r" (?:armou?r|shield|plate|mail|helm|silk|venom)", re.I)


def tokens(line: str, rules: HouseRules) -> list[Token]:
    """Marks are only ever swapped one for one here, so that each token's span is its span in `line`."""
    if re.search(r"[^\d ] / | / [^\d+-]", line):  # slashes part the stats here, so `Spider 3 / 7 HP` holds no 3/7
        line = line.replace(" / ", " ; ")
    line = re.sub(r"\b([^\W\d]++)(?:\.(?= ?\d)|-(?=\d))", lambda found: _unmarked(found, rules), line)
    line = re.sub(r"(?i)(?<!\d )\b((?:str|dex|con|hp|ac) ?)\(([+-]?[\d/]+)\)", r"\1 \2 ", line)
    return [_token(found, rules) for found in _TOKEN.finditer(line)]


def _unmarked(found: re.Match[str], rules: HouseRules) -> str:
    """`Merc. 2` and `Spider-3` with a space for the mark. A class in full may end a sentence."""
    word = found[1].casefold()
    _, name = kinds(rules).get(word, ("", ""))
    return f"{found[1]} " if name and (found[0].endswith("-") or len(word) < len(name)) else found[0]


def _token(found: re.Match[str], rules: HouseRules) -> Token:
    def token(kind: Kind, key: str = "", value: str = "") -> Token:
        return Token(kind, found[0], found.start(), found.end(), key, value)

    text = found[0].casefold()
    digits = "".join(filter(str.isdecimal, text))
    match found.lastgroup:
        case "level":
            return token(Kind.STAT, "level", digits or _spelt_number(re.split("[ -]", text)[0]))
        case "level_word":
            return token(Kind.STAT, "level", _spelt_number(text.split()[-1]))
        case "skilled" | "unskilled":
            return token(Kind.STAT, "proficient", "yes" if found["skilled"] else "no")
        case "count":
            return token(Kind.STAT, "count", digits)
        case "tag":
            return token(Kind.FILLER, "class" if text.startswith("class") else "people")
        case "weapon_tag":
            return token(Kind.FILLER)
        case "joined" | "label":
            word = found["word"] or text.rstrip(" :=")
            key = label_key(f"{word} mod" if found["mod"] else word)
            return token(Kind.LABEL if key else Kind.OTHER, key or "", word)
        case "value":
            return token(Kind.VALUE)
        case "stop":
            return token(Kind.BREAK)
    if text in kinds(rules) and not _MATERIAL.match(found.string, found.end()):
        key, name = kinds(rules)[text]
        return token(Kind.CLASS if key == "class" else Kind.PEOPLE, key, name)
    return token(Kind.FILLER if text in FILLERS else Kind.WORD)


def _spelt_number(word: str) -> str:
    return str(next((words.index(word) for words in (ORDINALS, NUMBER_WORDS) if word in words), word))


def gives_hp(found: Sequence[Token]) -> bool:
    return any(token.key in HP_KEYS and beside_value(found, index) for index, token in enumerate(found))


def gives_stats(found: Sequence[Token]) -> bool:
    return any(
        token.key == "level" if token.kind is Kind.STAT else beside_value(found, index)
        for index, token in enumerate(found)
        if token.kind in (Kind.LABEL, Kind.CLASS, Kind.STAT)
    )


def beside_value(found: Sequence[Token], index: int) -> bool:
    near = [*found[max(index - 1, 0) : index], *[each for each in found[index + 1 : index + 3] if each.text != "-"][:1]]
    return any(token.kind is Kind.VALUE for token in near)
