"""Lines of text: which are titles, which are stat lines, and which carry on the one above."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise

from ...rules.bhakashal import HouseRules
from ...rules.errors import BadInput, quote
from .model import MOST_FIGHTERS, Entry, at
from .pairing import unlabelled
from .stat_line import read_line
from .tidy import tidy
from .tokens import LABELS, Kind, Token, beside_value, gives_hp, gives_stats, tokens
from .words import CONDITIONS, WORDED, monster_named

LONGEST_LINE = 2000

_BULLET = re.compile(r"(?:> ?)*(?:#{1,6} |[-+•·◦▪] (?:\[[ x]\] )?|•|\(?\d{1,3}[.)] |[a-z][.)] )?")
_NAME_TAG = re.compile(rf"(?:{'|'.join(word for word, key in WORDED.items() if key == 'name')}) ?[:=] ?", re.I)
_MORE = re.compile(
    r"(?:he|she|they|it|each|all) (?:has|have|is|are)\b|\(|(?:al|alignment|weapons?|armou?r) ?[:=]", re.I
)
_DATE = re.compile(r"\d{1,4}([-./])\d\d?\1\d{1,4}|\d\d?:\d\d(?::\d\d)?|\b(?:19|20)\d\d\b")


def read_lines(lines: Iterable[tuple[str, str]], rules: HouseRules) -> tuple[list[Entry], list[str]]:
    """The entries in lines that each come with their place, and the lines that were skipped."""
    entries: list[Entry] = []
    skipped = []
    for place, text, is_heading in _joined(lines, rules):
        with at(place):
            found = tokens(text, rules)
            if _is_title(text, found, is_heading, bool(entries)):
                skipped.append(f"{place}: {quote(text)}")
                continue
            for entry in read_line(text, found, rules):
                entry.place = place
                entries.append(entry)
        if len(entries) > MOST_FIGHTERS:
            break  # already too many, as `fighters` will say
    return entries, skipped


def is_stat_line(text: str, rules: HouseRules) -> bool:
    """Whether a line that stands beside a table is one more fighter."""
    found = tokens(text[:LONGEST_LINE], rules)
    return bool(gives_hp(found) or monster_named(text)) and not any(
        token.text.casefold() in CONDITIONS for token in found
    )


def _joined(lines: Iterable[tuple[str, str]], rules: HouseRules) -> list[tuple[str, str, bool]]:
    """Each line with those that carry it on, as in a stat block or a wrapped paragraph; and whether it is a heading."""
    joined: list[tuple[str, str, bool]] = []
    last: list[Token] = []
    after_blank = False
    for place, raw in lines:
        line = tidy(raw)
        bullet = _BULLET.match(line)
        text = line[bullet.end() if bullet else 0 :]
        if not any(map(str.isalnum, text)) or raw.lstrip().startswith("```"):
            after_blank = True
            continue
        if len(text) > LONGEST_LINE:
            raise BadInput(f"{place}: the line is longer than {LONGEST_LINE:,} characters. Give each fighter a line")
        found = tokens(text, rules)
        is_heading = bool(re.match(r"#+ |//", line))
        if joined and not is_heading and _carries_on(joined[-1][1], last, text, found, after_blank):
            place, start, _ = joined.pop()
            is_wrapped = _is_open(start) and not raw.lstrip().startswith(("-", "*"))
            text = f"{start}{' ' if is_wrapped or start.endswith((',', ';', ':')) else '; '}{text}"
            if len(text) > LONGEST_LINE:
                raise BadInput(f"{place}: the stats run on for over {LONGEST_LINE:,} characters. Is a ')' missing?")
            found = last + found
        joined.append((place, text, is_heading))
        last, after_blank = found, False
    return [
        (place, text[tag.end() :] if (tag := _NAME_TAG.match(text)) else text, is_heading)
        for place, text, is_heading in joined
    ]


def _is_open(text: str) -> bool:
    return text.count("(") > text.count(")")


def _carries_on(before: str, last: list[Token], text: str, found: list[Token], after_blank: bool) -> bool:
    if (gives_hp(last) and any(token.key == "hp" for token in found)) or _NAME_TAG.match(text):
        return False
    has_stats = gives_stats(last)
    if after_blank and has_stats:
        return False
    if _is_open(before) or _MORE.match(text):
        return True
    first = found[0]
    if first.key == "level" and any(token.kind is Kind.WORD for token in found[1:3]):
        return False  # a heading, such as "Level 1 guards"
    if first.kind in LABELS:
        return first.text.endswith((":", "=")) or (beside_value(found, 0) and not _is_name(found))
    if first.kind is Kind.FILLER:
        return bool(first.key)
    if first.kind is Kind.VALUE:
        return found[1:2] != [] and found[1].kind is Kind.LABEL
    # "Spider 3, hp 7" is a fighter in himself, unless a bare name stands just above.
    is_kind = first.key in ("class", "people", "level", "proficient")
    return is_kind and not (has_stats or after_blank or before.endswith(":")) and not _is_name(found)


def _is_name(found: Sequence[Token]) -> bool:
    """Whether a line's first word is a name, though it is also a label or a class: `Max 7 HP`, `Jinx, Spider 3`."""
    kinds = [token.kind for token in found[:4]]
    if kinds[0] is Kind.CLASS:
        return sum(token.kind is Kind.CLASS for token in found) > 1 or kinds[1:2] == [Kind.WORD]
    return kinds[0] in LABELS and kinds[1:3] == [Kind.VALUE, Kind.LABEL] and kinds[3:] != [Kind.VALUE]


def _is_title(text: str, found: list[Token], is_heading: bool, after_fighter: bool) -> bool:
    if gives_hp(found) or (monster_named(text) and not is_heading):
        return False
    keys = {token.key for token in found if token.kind in (Kind.LABEL, Kind.CLASS, Kind.STAT)}
    if gives_stats(found):  # which must not be lost, unless this is only "# Level 2"
        return keys <= {"level", "count"} and is_heading
    if is_heading or text.endswith(":"):
        return True
    numbers = re.findall(r"[+-]?\d+", _DATE.sub("", text))
    has_later_words = re.search(r"[^\W\d]{2}", re.sub(r"^\D*", "", text))
    if not has_later_words and len(numbers) > (0 if after_fighter else 1):
        raise unlabelled(text)
    return not any(token.kind is Kind.CLASS and before.kind is Kind.BREAK for before, token in pairwise(found))
