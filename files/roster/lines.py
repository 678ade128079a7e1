"""Lines of text: which are titles, which are stat lines, and which carry on the one above."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from ...rules.bhakashal import HouseRules
from ...rules.errors import BadInput, at, quote
from . import words
from .fields import starts_field
from .grammar import Phrase, is_conditional, phrases
from .model import MOST_FIGHTERS, Entry
from .names import is_stock, take_kinds
from .stat_line import read_line
from .stats import read_stats
from .tidy import tidy

LONGEST_LINE = 2000

_BULLET = re.compile(r"(?:> ?)*(?:(#{1,6} |// ?)|[-+•·◦▪] (?:\[[ x]\] )?|•|\(?\d{1,3}[a-z]?[.)] |[a-z][.)] )?")
_NAME_TAG = re.compile(rf"(?:{'|'.join(word for word, key in words.WORDED.items() if key == 'name')}) ?[:=] ?", re.I)
_MORE = re.compile(r"(?:he|she|they|it|each|all) (?:has|have|is|are|carr\w+|wears?)\b|\(|weapons?\b", re.I)
_TITLE_NUMBER = re.compile(
    r"\d{1,4}([-./])\d\d?\1\d{1,4}|\d\d?:\d\d(?::\d\d)?|\b(?:19|20)\d\d\b|\b(?:room|area|encounter|fight|wave|round|"
    r"session|level|floor|page|p\.|table|chapter|part|scene|act|day|night|group|v|version) ?#?\d+",
    re.I,
)
_SPELL_LEVEL = re.compile(
    rf"(?:(?:\d(?:st|nd|rd|th)|{'|'.join(words.ORDINALS)})(?:[ -]level)?"
    rf"|(?:level|lvl|l) ?(?:\d|{'|'.join(words.NUMBER_WORDS)}))"
    r"(?: spells)? ?[:(-](?! ?\d+$)",
    re.I,
)
_TOTAL = re.compile(r"totals?:? (?:(?:hp|hit points):? \d+|\d+ ?(?:hp|hit points))\.?", re.I)
_ABILITY_ROW = re.compile(r"(?:[ |;]*(?:str|dex|con|int|wis|cha)\b)+[ |;]*", re.I)
_ABILITY_VALUE = re.compile(r"[+-]?\d+(?:/\d+)?(?: ?\([+-]?\d+\))?|-")


class _Line(NamedTuple):
    place: str
    text: str
    is_heading: bool
    after_blank: bool


def read_lines(lines: Iterable[tuple[str, str]], rules: HouseRules) -> tuple[list[Entry], list[str]]:
    """The entries in lines that each come with their place, and the lines that were skipped."""
    entries: list[Entry] = []
    skipped: list[_Line] = []
    title: _Line | None = None  # the line above, if it was skipped: it may be the name over a stat block
    for line in _unwrapped(lines):
        tag = _NAME_TAG.match(line.text)
        text = line.text[tag.end() :] if tag else line.text
        found, last = phrases(text, rules), entries[-1] if entries else None
        with at(line.place):
            is_total = last and entries[1:] and last.has("hp") and _TOTAL.fullmatch(text)
            if is_total or (last and last.is_modern and _is_description(text, found[0])):
                skipped.append(line)
                title = None
            elif not (tag or line.is_heading) and (title or last) and _carries_on(line, found, None if title else last):
                if title and (any(each.is_stat for each in found) or not last):
                    entries += _placed(read_line(skipped.pop().text.rstrip(":"), rules), title.place)
                    title = None
                entries[-1].take(_placed([read_stats(found, text, rules)], line.place)[0])
            elif not tag and _is_title(line, found):
                words.check_slip(text if text.islower() and not words.monster_named(text) else "", "monster")
                skipped.append(title := line)
            else:
                entries += _placed(read_line(text, rules), line.place)
                title = None
        if len(entries) > MOST_FIGHTERS:
            break  # already too many, as `fighters` will say
    is_name = title and re.fullmatch(r"[^\W\d]+(?: [^\W\d]+)?", title.text)
    if title and is_name and entries and not (entries[-1].is_modern or title.after_blank or title.is_heading):
        entries.append(Entry(title.place, skipped.pop().text))  # with nothing under it, it is no title
    for entry in entries:
        take_kinds(entry, rules)
    return entries, [f"{line.place}: {quote(line.text)}" for line in skipped]


def _placed(entries: list[Entry], place: str) -> list[Entry]:
    for entry in entries:
        entry.place, entry.stats = place, [stat._replace(place=f"{place}, {stat.label}") for stat in entry.stats]
    return entries


def is_stat_line(text: str, rules: HouseRules) -> bool:
    """Whether text that stands beside a table, or in place of a file's name, is meant as a fighter."""
    found = phrases(text[:LONGEST_LINE], rules)
    gives_stats = any(each.is_stat and each.key in (*words.HP_KEYS, "ac", "hd", "class") for each in found)
    return (gives_stats and not is_conditional(found)) or bool(re.search(r"(?i), hp$", text)) or _lists_stock(text)


def _lists_stock(text: str) -> bool:
    return any(map(is_stock, re.split(r"[,;&]| and ", text)))


def _unwrapped(lines: Iterable[tuple[str, str]]) -> Iterator[_Line]:
    """Each line without its markup, and with the next if it breaks off in a bracket or after a label."""
    last, after_blank = None, False
    for place, raw in lines:
        text = tidy(raw)
        bullet = _BULLET.match(text)
        text = text[bullet.end() if bullet else 0 :]
        if not any(map(str.isalnum, text)) or raw.lstrip().startswith("```"):
            after_blank = True
            continue
        with at(place):
            joined = last and _joined(last.text, text, after_blank)
            if len(joined or text) > LONGEST_LINE:
                raise BadInput(f"the line runs on for over {LONGEST_LINE:,} characters. Give each fighter a line")
        if last and not joined:
            yield last
        is_heading = bool(bullet and bullet[1])
        last = last._replace(text=joined) if last and joined else _Line(place, text, is_heading, after_blank)
        after_blank = False
    if last:
        yield last


def _joined(before: str, text: str, after_blank: bool) -> str | None:
    if _ABILITY_ROW.fullmatch(before):  # a modern block has the abilities in one row, and their values in the next
        labels, values = re.findall(r"\w+", before), _ABILITY_VALUE.findall(text)
        if len(labels) != len(values) or _ABILITY_VALUE.sub("", text).strip(" |;"):
            raise BadInput(f"{quote(text)} needs one value for each of {', '.join(labels)}")
        return ", ".join(map(" ".join, zip(labels, values, strict=True)))
    if words.plain_label(before) in (*words.NUMBERED, *words.OTHER) and re.match(r"[+-]?\d+\b(?! ?[a-z]{3})", text):
        return f"{before} {text}"
    if _SPELL_LEVEL.match(text) and re.search(r"(?i)\bspell", before) and not re.search(r"(?i)(?<![a-z])hp\b", text):
        return f"{before}; {text}"
    is_closing = re.match(r"[^(]*\)", text) or not (after_blank or re.search(r"(?i)\(|(?<![a-z])hp\b", text))
    return f"{before} {text}" if before.count("(") > before.count(")") and is_closing else None


def _is_description(text: str, first: Phrase) -> bool:
    """Whether this is one of the traits and actions that end a modern block."""
    if first.value and text[0].isupper():
        return False
    return (text.endswith(".") or text.count(" ") > 6) and not re.search(r"(?i)(?<![a-z])hp\b|hit points:? \d", text)


def _carries_on(line: _Line, found: list[Phrase], last: Entry | None) -> bool:
    """Whether a line gives more stats of `last`, or else of the name in the line above."""
    first, keys = found[0], [each.key for each in found]
    if starts_field(found):
        return True
    is_whole = last is not None and last.has(*words.HP_KEYS)
    if is_whole and ("hp" in keys and last and last.has("hp")):
        return False
    if first.key in ("class", "people", "level"):  # `Spider 3, hp 7` may be a fighter in himself
        is_heading = keys[:2] == ["level", "word"]  # as in `Level 1 guards`
        is_name = keys.count("class") > 1 or (not first.value and "hp" in keys and not {"level", "class"} & {*keys[1:]})
        is_new = (line.after_blank or bool(last and last.has(first.key))) and (is_whole or "hp" in keys)
        return not (is_heading or is_name or is_new or (is_whole and first.key == "class" and len(keys) > 1))
    if first.value or first.key == "tag" or _MORE.match(line.text):
        return first.key != "count" or bool(first.label)
    is_gear = first.key in ("weapon", "gear") and (first.text.islower() or line.text[first.end :].startswith(":"))
    is_word = first.key in ("other", "list", "size", "proficient") or is_gear
    return (is_word and "hp" not in keys) or (first.key == "label" and len(keys) > 1 and first.text.isupper())


def _is_title(line: _Line, found: list[Phrase]) -> bool:
    """Whether a line may be skipped, since nothing in it may be a stat or a fighter's."""
    text = line.text
    is_sentence = text.count(" ") > 3 and text.rstrip('"”)').endswith((".", "!", "?"))
    if is_sentence and is_conditional(found) and not re.search(r"[(;]", text):
        return not any(each.is_stat for each in found[:4])
    if any(each.is_stat and each.key != "level" for each in found):
        return False
    has_label = re.search(r"(?i) (?:hp|ac|hd)\b", text) or any(each.key == "level" for each in found[2:])
    if line.is_heading or is_sentence or re.match(r"(?i)totals?\b", text) or (text.endswith(":") and not has_label):
        return not any(each.key == "level" for each in found[1:]) or line.is_heading
    is_marked = any(
        each.key in ("class", "weapon", "label") and before.key == "mark" for before, each in pairwise(found)
    )
    return not (is_marked or has_label or _lists_stock(text) or re.search(r"\d", _TITLE_NUMBER.sub("", text)))
