"""What a name says besides who it is: how many, and sometimes a class."""

import re
from collections import Counter
from collections.abc import Sequence

from ...rules.bhakashal import HouseRules
from ...rules.bhakashal.bonus import MULTIPLIERS
from ...rules.errors import BadInput, fold, quote
from .model import Entry, Stat
from .words import HP_KEYS, NUMBER_WORDS, kinds

_MARKED = r"(?:[x×] ?(\d{1,9})|(\d{1,9}) ?[x×])"
_BEFORE = re.compile(rf"\(?{_MARKED}\)?(?:(?<=×)| |$)", re.I)
_AFTER = re.compile(rf"(?:,? |(?=[×(]))(?:\(?{_MARKED}\)?|\((\d{{1,9}})\))$", re.I)
BARE_COUNT = re.compile(rf"(\d{{1,3}}|{'|'.join(NUMBER_WORDS[2:])})(?: |$)", re.I)


def take_count(entry: Entry) -> None:
    """Move the count of `2x Thug`, `Thug ×2`, `Thug (2)` or `two thugs` from the name to the stats."""
    if found := _BEFORE.match(entry.name) or _AFTER.search(entry.name):
        count = found[found.lastindex or 0]
    elif (found := BARE_COUNT.match(entry.name)) and not entry.name.isdecimal() and not entry.has("count"):
        count, rest = found[1], entry.name[found.end() :]
        listed = any(stat.key in HP_KEYS and re.search(r"[,;&]|and|each", stat.text) for stat in entry.stats)
        is_plural = re.search(r"(?:s|men)\b", rest, re.I) and (count.isdecimal() or not rest[0].isupper())
        if not (listed or is_plural or count == "1"):
            raise BadInput(
                f"is the {count} of {quote(entry.name)} a count? If so, write it as in 2x Thug. "
                "If it is part of the name, put the name in quotes"
            )
    else:
        return
    entry.name = (entry.name[: found.start()] + entry.name[found.end() :]).strip()
    entry.stats.append(Stat("count", "count", count))


def take_kinds(entry: Entry, rules: HouseRules) -> None:
    """Give `Chitin guard` his people, and `Byam the Myrmidon` his class, if nothing else does."""
    words = re.findall(r"[^\W\d_]+", re.sub(r"[\"“].*[\"”]", "", entry.name).casefold())
    known = kinds(rules)
    for index, word in enumerate(words):
        if word not in known or entry.has(known[word][0]):
            continue
        key, name = known[word]
        is_title = words[index - 1 : index] == ["the"] or all(each in known for each in words)
        # Jinx, Vox and Slayer are also what people are called, and a giant spider is no thief.
        if is_title or (MULTIPLIERS.get(name, 1) != 1 and name != "Vox"):
            entry.stats.append(Stat(key, key, name))
            entry.notes.append(f"the {key} {name} is taken from the name")


def singular(name: str) -> str:
    """`Thugs` as `Thug`. Only the plainest plurals change, so that Marcus and Silas keep their names."""
    return re.sub(r"(?i)(?<=[a-z]{2}[bcdfghklmnprtw])s$", "", name)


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
