"""What a name says besides who it is: how many, and sometimes a class."""

import re
from collections import Counter
from collections.abc import Sequence

from ...rules.bhakashal import HouseRules
from ...rules.bhakashal.bonus import MULTIPLIERS
from ...rules.errors import BadInput, fold, quote
from .model import Entry, Stat
from .words import HP_KEYS, NUMBER_WORDS, kinds, monster_named

# A range or a roll is matched too, so that it is refused and never taken for part of a name.
COUNT = rf"\d{{0,3}}d\d+(?:\+\d+)?|\d++(?:,\d{{3}})*+(?: ?(?:-|to) ?\d+)?|{'|'.join(NUMBER_WORDS[1:])}"
_FIGURE = r"[+-]?\d++(?:[.,de+-]\d++)*+"
_MARKED = rf"(?:[x×] ?({_FIGURE})|({_FIGURE}) ?[x×])"
_BEFORE = re.compile(rf"\(?{_MARKED}\)?(?:(?<=×)| |$|(?-i:(?<=x)(?=[A-Z][a-z])))", re.I)
_AFTER = re.compile(rf"(?:,? |(?=[×(]))(?:[(\[]?{_MARKED}[)\]]?|[(\[](\d++(?:[-d]\d+)?)[)\]])$", re.I)
_BARE = re.compile(rf"({COUNT}) ", re.I)


def _count_in(name: str) -> tuple[re.Match[str] | None, str]:
    """The count in `2x Thug`, `Thug ×2`, `Thug (2)` or `two thugs`, and the rest of the name."""
    found = _BEFORE.match(name) or _AFTER.search(name) or _BARE.match(name)
    return found, (name[: found.start()] + name[found.end() :]).strip() if found else name


def is_stock(text: str) -> bool:
    """Whether this names stock monsters, with a count if it is plural."""
    count, name = _count_in(text.strip())
    monster = monster_named(name)
    return monster is not None and (bool(count) or name.casefold().endswith(monster))


def is_plural(name: str) -> bool:
    """Whether a name looks like that of several fighters, as "guards" does."""
    return bool(
        re.search(r"(?:(?<![aisu])(?<!jame|arle)s|men)\b", name, re.I) or (monster_named(name) and name.endswith("s"))
    )


def take_count(entry: Entry) -> None:
    """Move a count from the name to the stats."""
    found, rest = _count_in(entry.name)
    if not found:
        return
    count = found[found.lastindex or 0]
    if found.re is _BARE:
        if entry.has("count") or (count.casefold() == "one" and rest[0].isupper() and not monster_named(rest)):
            return
        listed = any(stat.key in HP_KEYS and re.search(r"[,;&]|and|each", stat.text) for stat in entry.stats)
        is_group = re.search(r"(?:s|men)\b", rest, re.I) and (count[0].isdecimal() or not rest[0].isupper())
        if not (listed or is_group or monster_named(rest) or count.casefold() in ("1", "one")):
            raise BadInput(
                f"is the {count} of {quote(entry.name)} a count? If so, write it as in 2x Thug. "
                "If it is part of the name, put the name in quotes"
            )
    entry.name = rest
    entry.stats.append(Stat("count", "count", count))


def take_kinds(entry: Entry, rules: HouseRules) -> None:
    """Give `Chitin guard` his people, and `Byam the Myrmidon` his class, if nothing else does."""
    words = re.findall(r"[^\W\d_]+(?:-[^\W\d_]+)?", re.sub(r"[\"“].*[\"”]", "", entry.name).casefold())
    known = kinds(rules)
    for index, word in enumerate(words):
        if word not in known or entry.has(known[word][0]):
            continue
        key, name = known[word]
        is_title = words[index - 1 : index] == ["the"] or all(each in (*known, *NUMBER_WORDS, "x") for each in words)
        # Jinx, Vox and Slayer are also what people are called, and a giant spider is no thief.
        if is_title or (MULTIPLIERS.get(name, 1) != 1 and name != "Vox"):
            entry.stats.append(Stat(key, key, name))
            entry.notes.append(f"the {key} {name} is taken from the name")


def singular(name: str) -> str:
    """`Thugs` as `Thug`. Only the plainest plurals change, so that Marcus and Silas keep their names."""
    return (
        name if "men-" in name else re.sub(r"(?i)(?<=[a-z]{2}[bcdfghklmnprtw])s$|(?<=[a-z][bcdglmnprt]e)s$", "", name)
    )


def numbered(names: Sequence[str]) -> list[str]:
    """The names, with those that repeat numbered from 1."""
    times = Counter(map(fold, names))
    spelling = {fold(name): name for name in sorted(names, key=str.isupper)[::-1]}  # the first that isn't all capitals
    last: Counter[str] = Counter()
    found = []
    for name in names:
        key = fold(name)
        if times[key] > 1:
            last[key] += 1
            while fold(f"{name} {last[key]}") in times:
                last[key] += 1
            name = f"{spelling[key]} {last[key]}"
        found.append(name)
    return found
