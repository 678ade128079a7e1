"""One stat line: which fighters it holds, and where each name ends."""

from collections.abc import Sequence
from itertools import takewhile

from ...rules.bhakashal import HouseRules
from ...rules.errors import BadInput, quote
from .model import Entry, Stat
from .names import BARE_COUNT, take_kinds
from .phrases import read_stats
from .tokens import LABELS, Kind, Token, gives_hp, gives_stats
from .values import whole
from .words import CONDITIONS, like_class, unknown_class


def read_line(line: str, found: list[Token], rules: HouseRules) -> list[Entry]:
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
        if _starts_fighter(found[cut:end]) and gives_hp(found[start:cut]):
            pieces.append(found[start:cut])
            start = cut
    return [*pieces, found[start:]]


def _starts_fighter(found: Sequence[Token]) -> bool:
    found = _trimmed(found)
    if not found or not gives_stats(found) or any(token.text.casefold() in CONDITIONS for token in found):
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
    elif found[1:] and BARE_COUNT.fullmatch(found[0].text) and _starts_kind(found[1:]):
        counted, found = [Stat("count", "count", found[0].text)], found[1:]
    ends = _name_ends(found, bool(counted))
    _check_name(found[: ends[-1]], rules)
    errors = []
    for end in ends:
        try:
            entry = _split(found[:end], found[end:], line, rules)
        except BadInput as error:
            errors.append(error)
            continue
        entry.stats += counted
        return entry
    raise errors[0]


def _starts_kind(found: Sequence[Token]) -> bool:
    """Whether these start with a class, a people or a level, so that a number before them is a count."""
    return found[0].key in ("class", "people", "level") and (found[0].kind is not Kind.LABEL or _starts_stat(found, 0))


def _check_name(name: Sequence[Token], rules: HouseRules) -> None:
    """Refuse `Oska Mercenery 2` as a name."""
    if len(name) > 2 and name[-1].text.isdecimal() and name[-2].kind is Kind.WORD and like_class(name[-2].text):
        raise unknown_class(name[-2].text, rules)


def _starts_stat(found: Sequence[Token], index: int) -> bool:
    token, after = found[index], found[index + 1 : index + 2]
    if index and _is_glued(found, index):
        return False
    if token.kind is Kind.PEOPLE:
        return bool(after) and after[0].kind in (Kind.CLASS, Kind.STAT) and _starts_stat(found, index + 1)
    if token.kind is Kind.CLASS:
        return bool(after) and (after[0].kind is Kind.VALUE or after[0].key in ("level", "hp"))
    if token.kind in LABELS:
        return bool(after) and (after[0].kind is Kind.VALUE or token.text.endswith(":") or after[0].text == "-")
    if token.kind is Kind.VALUE:  # a count starts a name, as in "2 thugs"
        return bool(index) or not after or after[0].kind is not Kind.WORD
    if token.kind is Kind.BREAK:  # a full stop may end a title, as in "Sgt. Vell"
        return token.text not in (".", "and", "&") or (bool(after) and after[0].kind is not Kind.WORD)
    return token.kind is Kind.STAT or bool(token.key)


def _is_glued(found: Sequence[Token], index: int) -> bool:
    """Whether a digit, a hyphen or a letter is only the middle of a name such as R2-D2."""
    before, token = found[index - 1 : index + 1]
    if token.text == "-":
        return before.end == token.start and any(each.start == token.end for each in found[index + 1 : index + 2])
    is_short = token.text.isdecimal() or (token.kind is Kind.LABEL and len(token.text) == 1)
    return is_short and before.end == token.start and len(before.text) == 1


def _name_ends(found: Sequence[Token], is_counted: bool) -> list[int]:
    """Where the name may end, the likeliest first: `Thug 1 hp 4` has a number in it, and `Thug 1 hp` none."""
    end = next((index for index in range(len(found)) if _starts_stat(found, index)), len(found))
    if end + 1 >= len(found):
        return [end]
    token, after = found[end : end + 2]
    if token.text.isdecimal() and end:
        is_last = after.kind is Kind.BREAK and not is_counted and not BARE_COUNT.fullmatch(found[0].text)
        return [end + 1] if is_last else [end, end + 1]
    if token.kind in LABELS and token.text.istitle() and (not end or len(token.value) == 1):
        return [end + 1] if token.text.endswith(":") and after.kind is not Kind.VALUE else [end, end + 1]
    return [end]


def _split(name: list[Token], rest: list[Token], line: str, rules: HouseRules) -> Entry:
    while len(name) > 1 and name[-1].kind is Kind.FILLER and name[-1].text.islower():
        name = name[:-1]
    if len(name) == 1 and name[0].text.casefold() in ("a", "an") and rest and rest[0].kind is not Kind.BREAK:
        name = []
    if not name:
        name, rest = _later_name(rest, rules)
    counted = []
    if name and rest[2:] and (rest[0].text, rest[2].text) in (("(", ")"), ("[", "]")) and rest[1].text.isdecimal():
        counted, rest = [Stat("count", "count", rest[1].text)], rest[3:]
    entry = read_stats(rest, line, rules)
    entry.stats += counted
    entry.name = line[name[0].start : name[-1].end].rstrip(":") if name else _name_from_class(entry)
    return entry


def _later_name(found: list[Token], rules: HouseRules) -> tuple[list[Token], list[Token]]:
    """The name in `2nd level Spider Myk (8 HP)` or `0-level thugs`, and the tokens without it."""
    start = next((index for index, token in enumerate(found) if token.kind in (Kind.WORD, Kind.BREAK)), 0)
    name = list(takewhile(lambda token: token.kind is Kind.WORD, found[start:]))
    rest = found[:start] + found[start + len(name) :]
    before = found[start - 1] if start else None
    name = name[1:] if name and name[0].text in ("named", "called") else name
    if not (name and before):
        return [], found
    if like_class(name[0].text) and before.kind is not Kind.CLASS:
        raise unknown_class(name[0].text, rules)
    is_name = not name[0].text.islower() if before.kind is Kind.CLASS else (before.key, before.value) == ("level", "0")
    return (name, rest) if is_name else ([], found)


def _name_from_class(entry: Entry) -> str:
    """`Spider 3, hp 7` is a nameless Spider of level 3."""
    kinds = [stat.text for key in ("class", "people") for stat in entry.stats if stat.key == key]
    if not kinds:
        raise BadInput(f"no name is given. Start the line with one, as in {quote('Oska, Mercenary 2, hp 11')}")
    entry.notes.append("no name is given")
    return kinds[0]
