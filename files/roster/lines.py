"""Stat lines: where each fighter starts, and where his name ends."""

import re
from collections.abc import Iterable, Sequence

from ...rules.bhakashal import HouseRules
from ...rules.errors import BadInput, quote
from .model import Entry, Stat, at
from .names import BARE_COUNT, take_kinds
from .pairing import unlabelled
from .phrases import read_stats
from .tidy import tidy
from .tokens import Kind, Token, tokens
from .values import whole
from .words import CONDITIONS, HP_KEYS, WORDED, like_class, unknown_class

LONGEST_LINE = 2000

_BULLET = re.compile(r"(?:> ?)*(?:#{1,6} |[-+•·◦▪] (?:\[[ x]\] )?|•|\(?\d{1,3}[.)] |[a-z][.)] )?")
_NAME_TAG = re.compile(rf"(?:{'|'.join(word for word, key in WORDED.items() if key == 'name')}) ?[:=] ?", re.I)
_MORE = re.compile(r"(?:he|she|they|it|each|all) (?:has|have|is|are)\b|\(|(?:al|alignment|weapons?|armou?r) ?:", re.I)
_DATE = re.compile(r"\d{1,4}([-./])\d\d?\1\d{1,4}|\d\d?:\d\d(?::\d\d)?|\b(?:19|20)\d\d\b")
_LABELS = (Kind.LABEL, Kind.OTHER)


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
            for entry in _entries(text, found, rules):
                entry.place = place
                entries.append(entry)
    return entries, skipped


def gives_hp(found: Sequence[Token]) -> bool:
    return any(token.key in HP_KEYS and _beside_value(found, index) for index, token in enumerate(found))


def is_stat_line(text: str, rules: HouseRules) -> bool:
    """Whether a line that stands beside a table is one more fighter."""
    found = tokens(text[:LONGEST_LINE], rules)
    return gives_hp(found) and not any(token.text.casefold() in CONDITIONS for token in found)


def _beside_value(found: Sequence[Token], index: int) -> bool:
    near = [*found[max(index - 1, 0) : index], *[each for each in found[index + 1 : index + 3] if each.text != "-"][:1]]
    return any(token.kind is Kind.VALUE for token in near)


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
            found = tokens(text, rules)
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
    has_stats = _has_stats(last)
    if after_blank and has_stats:
        return False
    if _is_open(before) or _MORE.match(text):
        return True
    first = found[0]
    if first.kind in _LABELS:
        return first.text.endswith((":", "=")) or (_beside_value(found, 0) and not _is_name(found))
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
    return kinds[0] in _LABELS and kinds[1:3] == [Kind.VALUE, Kind.LABEL] and kinds[3:] != [Kind.VALUE]


def _has_stats(found: Sequence[Token]) -> bool:
    return any(
        token.key == "level" if token.kind is Kind.STAT else _beside_value(found, index)
        for index, token in enumerate(found)
        if token.kind in (Kind.LABEL, Kind.CLASS, Kind.STAT)
    )


def _is_title(text: str, found: list[Token], is_heading: bool, after_fighter: bool) -> bool:
    if gives_hp(found):
        return False
    keys = {token.key for token in found if token.kind in (Kind.LABEL, Kind.CLASS, Kind.STAT)}
    if _has_stats(found):  # which must not be lost, unless this is only "# Level 2"
        return keys <= {"level", "count"} and is_heading
    if is_heading or text.endswith(":"):
        return True
    numbers = re.findall(r"[+-]?\d+", _DATE.sub("", text))
    if not re.search(r"[^\W\d]{2}", text[re.search(r"\d|$", text).end() :]):  # type: ignore[union-attr]
        if len(numbers) > 1 or (numbers and after_fighter):
            raise unlabelled(text)
    return not any(
        token.kind is Kind.CLASS and before.kind is Kind.BREAK for before, token in zip(found, found[1:], strict=False)
    )


def _entries(line: str, found: list[Token], rules: HouseRules) -> list[Entry]:
    pieces = _pieces(found)
    shared = _shared(pieces)
    entries = [_entry(piece, line, rules) for piece in pieces]
    for entry in entries:
        if shared:
            entry.take(read_stats(shared, line, rules))
        take_kinds(entry, rules)
    return entries


def _pieces(found: list[Token]) -> list[list[Token]]:
    """One line as its fighters: `Myk (8 HP), Loga (12 HP)`, or `Myk, hp 8; Loga, hp 12`."""
    cuts, depth = [], 0
    for index, token in enumerate(found):
        depth = max(0, depth + (token.text == "(") - (token.text == ")"))
        if not depth and token.text in (")", ";", "|", ".", "and", "&"):
            cuts.append(index + 1)
    pieces, start = [], 0
    for cut, end in zip(cuts, [*cuts[1:], len(found)], strict=False):
        if gives_hp(found[start:cut]) and _starts_fighter(found[cut:end]):
            pieces.append(found[start:cut])
            start = cut
    return [*pieces, found[start:]]


def _starts_fighter(found: Sequence[Token]) -> bool:
    found = _trimmed(found)
    if not found or not _has_stats(found) or any(token.text.casefold() in CONDITIONS for token in found):
        return False
    is_named = found[0].kind is Kind.WORD and not found[0].text.islower()
    return (is_named and any(token.text in "(,:" for token in found)) or (
        any(token.key == "hp" for token in found)
        and (is_named or not _starts_stat(found, 0) or found[0].key == "count")
    )


def _trimmed(found: Sequence[Token]) -> list[Token]:
    start = next((index for index, token in enumerate(found) if token.kind is not Kind.BREAK), len(found))
    return list(found[start:])


def _shared(pieces: list[list[Token]]) -> list[Token]:
    """Cut off what `three 2nd level Spiders: Myk (8 HP), Bambel (5 HP), Loga (12 HP)` says of them all."""
    first = pieces[0]
    if len(pieces) < 2 or not BARE_COUNT.fullmatch(first[0].text) or whole(first[0].text) != len(pieces):
        return []
    opening = next((index for index, token in enumerate(first) if token.text == "("), 0)
    ends = [index for index, token in enumerate(first[:opening]) if token.text in (",", ":")]
    if not ends or any(token.kind is not Kind.WORD for token in first[ends[-1] + 1 : opening]):
        return []
    pieces[0] = first[ends[-1] + 1 :]
    return first[1 : ends[-1]]


def _entry(found: list[Token], line: str, rules: HouseRules) -> Entry:
    found = _trimmed(found) if found[0].text != "(" else found
    counted = []
    if found[0].key == "count" and found[0].kind is Kind.STAT:
        counted, found = [Stat("count", "count", found[0].value)], found[1:]
    elif found[1:] and BARE_COUNT.fullmatch(found[0].text) and found[1].key in ("class", "people", "level"):
        if found[1].kind is not Kind.LABEL or found[2:3] and found[2].kind is Kind.VALUE:
            counted, found = [Stat("count", "count", found[0].text)], found[1:]
    errors = []
    for end in _name_ends(found, bool(counted)):
        try:
            entry = _split(found[:end], found[end:], line, rules)
        except BadInput as error:
            errors.append(error)
            continue
        entry.stats += counted
        return entry
    raise errors[0]


def _starts_stat(found: Sequence[Token], index: int) -> bool:
    token, after = found[index], found[index + 1 : index + 2]
    if token.kind is Kind.PEOPLE:
        return bool(after) and after[0].kind in (Kind.CLASS, Kind.STAT) and _starts_stat(found, index + 1)
    if token.kind is Kind.CLASS:
        return bool(after) and (after[0].kind is Kind.VALUE or after[0].key in ("level", "hp"))
    if token.kind in _LABELS:
        return bool(after) and (after[0].kind is Kind.VALUE or token.text.endswith(":") or after[0].text == "-")
    if token.kind is Kind.VALUE:  # a count starts a name, as in "2 thugs"
        return bool(index) or not after or after[0].kind is not Kind.WORD
    if token.kind is Kind.BREAK:  # a full stop may end a title, as in "Sgt. Vell"
        return token.text not in (".", "and", "&") or (bool(after) and after[0].kind is not Kind.WORD)
    return token.kind is Kind.STAT or bool(token.key)


def _name_ends(found: Sequence[Token], is_counted: bool) -> list[int]:
    """Where the name may end, the likeliest first. The 1 of `Thug 1 hp 4` is part of it, and that of `Thug 1 hp` not."""
    end = next((index for index in range(len(found)) if _starts_stat(found, index)), len(found))
    if end + 1 >= len(found):
        return [end]
    token, after = found[end : end + 2]
    if token.text.isdecimal() and end:
        is_last = after.kind is Kind.BREAK and not is_counted and not BARE_COUNT.fullmatch(found[0].text)
        return [end + 1] if is_last else [end, end + 1]
    if token.kind in _LABELS and token.text.istitle() and (not end or len(token.value) == 1):
        return [end + 1] if token.text.endswith(":") and after.kind is not Kind.VALUE else [end, end + 1]
    return [end]


def _split(name: list[Token], rest: list[Token], line: str, rules: HouseRules) -> Entry:
    while len(name) > 1 and name[-1].kind is Kind.FILLER and name[-1].text.islower():
        name = name[:-1]
    if len(name) == 1 and name[0].text.casefold() in ("a", "an") and rest and rest[0].kind is not Kind.BREAK:
        name = []
    if len(name) > 2 and name[-1].text.isdecimal() and name[-2].kind is Kind.WORD and like_class(name[-2].text):
        raise unknown_class(name[-2].text, rules)
    counted = []
    if name and rest[2:] and (rest[0].text, rest[2].text) in (("(", ")"), ("[", "]")) and rest[1].text.isdecimal():
        counted, rest = [Stat("count", "count", rest[1].text)], rest[3:]
    entry = read_stats(rest, line, rules)
    entry.stats += counted
    entry.name = line[name[0].start : name[-1].end] if name else _name_from_class(entry)
    return entry


def _name_from_class(entry: Entry) -> str:
    """`Spider 3, hp 7` is a nameless Spider of level 3."""
    kinds = [stat.text for key in ("class", "people") for stat in entry.stats if stat.key == key]
    if not kinds:
        raise BadInput(f"no name is given. Start the line with one, as in {quote('Oska, Mercenary 2, hp 11')}")
    entry.notes.append("no name is given")
    return kinds[0]
