"""One stat line: which fighters it holds, and where each name ends."""

import re
from dataclasses import replace
from itertools import pairwise, takewhile

from ...rules.bhakashal import HouseRules
from ...rules.errors import BadInput, at, quote
from . import words
from .fields import starts_field, with_fields
from .grammar import Phrase, is_conditional, phrases
from .model import Entry, Stat
from .names import COUNT, is_stock
from .stats import read_stats
from .values import whole

_COUNTED = re.compile(rf"(?i:({COUNT}) (?!(?:hps?|hit points|hd|ac)\b|[x×] |of \d|and \d))")
# What a module says before it comes to the fighters: `GUARD ROOM: 3 guards (`, or `…, led by a sergeant (`.
_LEAD_IN = re.compile(
    rf"[^()]*(?:[:.]|\b(?:are|is|by|stand|sit|lurk|wait|live|contains|holds)) (?={_COUNTED.pattern}\w)"
    r"|(?:[^a-z()]{4,}[:.]|[^(),\d]* [^(), \d]+ [^\W\d]{4,}\.|[a-z][^()]*\b(?:by|with|and|are|is)) (?=\w[^(),;:.]*\()"
)
_BRACKETED_COUNT = r" ?[(\[](?:[xX×] ?)?\d+(?:[-d]\d+)?[xX×]?[)\]]"


def read_line(line: str, rules: HouseRules) -> list[Entry]:
    """An entry for each fighter or group in one stat line."""
    starts = _starts(line, phrases(line, rules))
    shared = Entry("")
    # As in `three 2nd level Spiders: Myk (8 HP), Bambel (5 HP), Loga (12 HP)`.
    group = re.match(rf"(\d+|{'|'.join(words.NUMBER_WORDS)}) ([^()]*)[,:] (?=[^(),:]+\()", line, re.I)
    if group and starts[1:] and whole(group[1]) == len(starts):
        shared, starts[0] = read_stats(phrases(line, rules, *group.span(2)), line, rules), group.end()
    entries = [_entry(line[start:end], rules) for start, end in zip(starts, [*starts[1:], None], strict=True)]
    for entry in entries:
        entry.take(shared)
    return entries


def _starts(line: str, found: list[Phrase]) -> list[int]:
    """Where each fighter starts in `Myk (8 HP), Loga (12 HP)`, `Myk, hp 8; Loga, hp 12` or `ogre, 2x bear`."""
    parts: list[list[Phrase]] = [[]]
    depth = 0
    named = next((index for index, each in enumerate(found) if each.is_stat), len(found))
    marked = zip(found[named:], with_fields(found[named:], line), strict=True)
    in_fields = {phrase.start for phrase, settled in marked if settled.key != phrase.key}
    for phrase, after in zip(found, [*found[1:], None], strict=True):
        depth = max(0, depth + (phrase.text == "(") - (phrase.text == ")"))
        parts[-1] += [phrase] if parts[-1] or phrase.key != "mark" else []
        before_stock = phrase.text == "," and after and is_stock(re.split(r"[,;(]| and ", line[after.start :])[0])
        is_title = phrase.text == "." and len(parts[-1]) == 2 and parts[-1][0].key == "word"  # as in `Sgt. Vell`
        if (
            not depth
            and parts[-1]
            and not is_title
            and (phrase.text in (")", ";", "|", ".", "and", "&") or before_stock)
        ):
            parts.append([])
    starts, is_whole = [0], False
    for before, part in pairwise([found[:0], *filter(None, parts)]):
        text = line[part[0].start : part[-1].end]
        stock = is_stock(re.split(r"[,;(&]|\band$", text)[0])
        own = [each for each in part if each.start not in in_fields]
        # In a list of stats, `swallow (20 hp)` is one more of them.
        is_listed = (
            before and before[0].value and starts[-1] < before[0].start and re.match(r"(?!an? |the )[a-z]", text)
        )
        if starts_field(part) or part[0].start in in_fields or (is_listed and not stock):
            is_whole = is_whole or any(each.key in words.HP_KEYS for each in own)
            continue
        is_counted = stock and part[0].start and part[0].key in ("count", "number")  # `Grok, ogre` is one fighter
        if is_counted or (is_whole and (stock or _starts_fighter(own, text))):
            starts.append(part[0].start)
            is_whole = False
        is_whole = (
            is_whole or any(each.key in words.HP_KEYS for each in part) or (stock and part[0].start == starts[-1])
        )
    return starts


def _starts_fighter(part: list[Phrase], text: str) -> bool:
    if is_conditional(part) or part[0].is_stat:
        return False
    is_named = part[0].key == "word" and not part[0].text.islower() and re.search(r"[(,:]", text)
    has_stats = any(each.is_stat or each.key == "label" for each in part[1:])
    return any(each.key == "hp" for each in part) or bool(is_named and has_stats)


def _entry(text: str, rules: HouseRules) -> Entry:
    text = re.sub(r"^[,;:/()-]+ ?(?=[^\W\d]{2})", "", text)
    lead = _LEAD_IN.match(text)
    if lead and not any(each.is_stat and each.start < lead.end() for each in phrases(text, rules)):
        rest = re.sub(r"(?i)^(?:an?|the|their) ", "", text[lead.end() :])
        if not {"weapon", "gear", "other", "hp"}.intersection(each.key for each in phrases(rest, rules)[:1]):
            entry = _entry(rest, rules)
            entry.ignored.insert(0, lead[0].strip())
            return entry
    count = _COUNTED.match(text)
    found = phrases(text, rules, count.end()) if count else phrases(text, rules)
    name = found[: next((index for index in range(len(found)) if _ends_name(found, index)), None)]
    if all(each.key == "count" for each in name):
        return _nameless(found, text, count[1] if count else "", rules)
    # With no count, the 47 of `Agent 47, 7 HP` starts no list of HP.
    number = _BRACKETED_COUNT + r"| \d+(?=,)" * (not count and name[0].key != "count") + "|"
    end = name[-1].end + len(re.findall(number, text[name[-1].end :])[0])
    _check_name(text[:end], rules)
    typed = re.sub(rf"(?: (?:{'|'.join(words.FILLERS)}))+$", "", text[:end]).rstrip(": ")
    with at(typed if typed.isprintable() and len(typed) < 60 else ""):
        return replace(read_stats(phrases(text, rules, end), text, rules), name=typed)


def _ends_name(found: list[Phrase], index: int) -> bool:
    is_first, (phrase, *rest) = not index, found[index : index + 4]
    if phrase.key == "mark":  # a full stop may end a title, as in `Sgt. Vell`
        return phrase.text not in (".", "and", "&") or not rest or rest[0].key != "word"
    if phrase.key == "number":
        return not is_first and (not phrase.text.isdecimal() or any(each.key == "number" for each in rest[:1]))
    if phrase.value or phrase.key in ("tag", "classes"):
        return phrase.key != "count"
    if phrase.key in ("class", "people"):  # it is no name before a level, as in `Oska mercenary L2`
        stat = next((each for each in rest if each.is_stat or each.key not in ("class", "people")), phrase)
        return stat.is_stat and stat.key in ("class", "level", *["hp"] * (not is_first))
    is_his = phrase.key == "label" or (phrase.key in ("weapon", "proficient") and phrase.text.islower())
    return is_his and not is_first and not phrase.text.istitle()


def _check_name(name: str, rules: HouseRules) -> None:
    """Refuse a name that ends in a stat gone wrong: `Oska Mercenery 2`, `Oska DEZ 2`, `Oska Mercenary l`."""
    *before, last = re.sub(r"[.:]? ?(\d+)$", r" \1", name).split(" ")
    word, known = before[-1] if before else "", words.kinds(rules)
    if last.isdecimal() and before[1:]:
        words.check_slip(word, "label", "kind")
        words.check_slip(" ".join(before[1:][-2:]), "kind")
    elif name[0].isdecimal() and last[7:] and last.casefold() not in known:  # as in `3 Sparxans`
        words.check_slip(re.sub(r"ies$", "y", last).removesuffix("s"), "kind")
    words.check_slip(next(iter(re.findall(r"^([^\W\d]{4,}) +\d+ \w", name)), ""), "label")  # as in `Levl 2 Spider`
    is_label = re.search(r" [A-Z]{1,3} ?\d+$|^\d+[x×]? .* \d+$", name) and not name.isupper()
    is_glued = last.isdecimal() and re.sub(r"^.+(?=[A-Z])|^.*", "", word, count=1).casefold() in known
    if is_label or is_glued or (before[1:] and len(last) == 1 and word.casefold() in known):
        raise BadInput(f"is {quote(f'{word} {last}')} a stat, or part of the name? Put such a name in quotes")


def _nameless(found: list[Phrase], text: str, count: str, rules: HouseRules) -> Entry:
    """`2nd level Spider Myk (8 HP)` and `0-level thugs` give the name late, and `Spider 3, hp 7` gives none."""
    lead = list(takewhile(lambda each: each.key in ("count", "level", "hd", "class", "people"), found))
    name = list(takewhile(lambda each: each.key in ("word", "template"), found[len(lead) :]))
    is_name = lead and name and (lead[-1].key != "class" or not name[-1].text.islower())
    if is_name and lead[-1].key == "level" and lead[-1].value != "0":
        words.check_slip(name[0].text, "kind")
    entry = read_stats([each for each in found if not (is_name and each in name)], text, rules)
    entry.stats += [Stat("count", "count", count)] if count else []
    if is_name:
        entry.name = re.sub(r"^(?:named|called) ", "", text[name[0].start : name[-1].end])
    elif kinds := [stat.text for key in ("class", "people") for stat in entry.stats if stat.key == key]:
        entry.name = kinds[0]
        entry.notes.append("no name is given")
    else:
        raise BadInput(f"no name is given. Start the line with one, as in {quote('Oska, Mercenary 2, hp 11')}")
    return entry
