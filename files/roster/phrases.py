"""The stats in the words that follow a name."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise, zip_longest

from ...rules.bhakashal import HouseRules
from ...rules.errors import BadInput, quote
from .model import Entry, Stat
from .pairing import Step, clauses, pair
from .tokens import Kind, Token
from .words import (
    ABILITIES,
    CONDITIONS,
    NOTHING,
    WOUNDS,
    check_label,
    check_people,
    kinds,
    like_class,
    unknown_class,
    weapon_named,
)

_UNUSED = (Kind.WORD, Kind.OTHER, Kind.VALUE)
_SHORT_PHRASE = 3  # words: a longer one is prose, and no attempt at a class


def read_stats(tokens: Sequence[Token], line: str, rules: HouseRules) -> Entry:
    """A nameless entry with the stats that `tokens` give, and the rest of their text as ignored."""
    settled: list[Token] = []
    is_first = True
    for clause in clauses(_without_asides(tokens)):
        settled += _settled(clause, line, rules, is_first)
        is_first = is_first and all(token.kind is Kind.BREAK for token in clause)
    groups: list[list[Step]] = [[]]
    for step in pair(settled, line):
        if step.head.kind is not Kind.BREAK:
            groups[-1].append(step)
        elif groups[-1]:
            groups.append([])
    entry = Entry("")
    unused: list[tuple[int, int]] = []
    weapons = [_weapon(group) for group in groups]
    entry.stats += [Stat("weapon", "weapon", weapon) for weapon in weapons if weapon]
    groups = [[] if weapon else group for group, weapon in zip(groups, weapons, strict=True)]
    for group in groups:
        for is_unused, run in groupby(group, lambda step: step.head.kind in (*_UNUSED, Kind.FILLER)):
            steps = list(run)
            if not is_unused:
                entry.stats += [stat for step in steps for stat in _stats(step)]
            elif any(step.head.kind is not Kind.FILLER for step in steps):
                unused.append((steps[0].tokens[0].start, steps[-1].tokens[-1].end))
    entry.ignored = _ignored(unused, line)
    for number, group in enumerate(groups):
        _check_unused(group, entry, rules, is_first=not number)
    return entry


def _without_asides(tokens: Sequence[Token]) -> list[Token]:
    """No stats in the brackets of `horse (AC 7)`, `SV D13 (Mercenary 1)` and `dagger (×2)`."""
    found: list[Token] = []
    is_aside = False
    for clause in clauses(tokens):
        if found[1:] and found[-2].kind is Kind.WORD and found[-1].text == "(" and clause and clause[0].key == "count":
            is_aside = True
        found += [_as(Kind.OTHER, token) if is_aside and token.kind is not Kind.BREAK else token for token in clause]
        end = clause[-1].text if clause else ""
        if end in ("(", ")"):
            words = [token.text.casefold() for token in clause if token.kind in (Kind.WORD, Kind.OTHER)]
            is_aside = end == "(" and (_saves(words) or any(word in CONDITIONS for word in words))
    return found


def _weapon(group: list[Step]) -> str | None:
    """The weapon that a clause names, if it says no more. Chain alone is armour."""
    words = [token.text for step in group for token in step.tokens if token.kind is not Kind.FILLER]
    weapon = weapon_named(" ".join(words)) if 0 < len(words) <= _SHORT_PHRASE else None
    return None if weapon == "chain" else weapon


def _settled(clause: list[Token], line: str, rules: HouseRules, is_first: bool) -> list[Token]:
    """One clause, with each token that only looks like a stat made a plain word."""
    if all(token.kind is Kind.BREAK for token in clause):
        return clause
    clause = _tagged(clause, rules)
    words = {token.text.casefold() for token in clause if token.kind is Kind.WORD}
    labels = [token for token in clause if token.kind is Kind.LABEL]
    text = line[clause[0].start : clause[-1].end].rstrip(",;() ")
    if words.intersection(WOUNDS) and any(token.kind is Kind.VALUE for token in clause):
        raise BadInput(f"can't tell what {quote(text)} leaves him. Write HP now and at most, as in 7/9")
    is_conditional = not words.isdisjoint(CONDITIONS)
    if is_conditional and len(labels) > 1:
        raise BadInput(f"can't tell which stats in {quote(text)} always apply. Put commas between them")
    is_prose = bool(words) and not is_first and not any(token.kind in (Kind.LABEL, Kind.STAT) for token in clause)
    found: list[Token] = []
    others: set[str] = set()
    for index, (token, after) in enumerate(zip_longest(clause, clause[1:])):
        before = found[-1] if found else None
        if token.kind is Kind.LABEL:
            is_word = bool(words) and not any(each.kind is Kind.VALUE for each in clause[index + 2 : index + 3])
            token = _as(Kind.WORD, token) if is_conditional else _label(token, before, after, others, is_word)
        elif token.kind in (Kind.CLASS, Kind.PEOPLE):
            has_level = after is not None and after.text.isdecimal()
            if (others and not labels) or (is_prose and not has_level) or _saves(others):
                token = _as(Kind.WORD, token)
        elif token.key == "count" and (words or others) and not (is_first and not index):
            token = _as(Kind.WORD, token)  # as in "dagger ×2"
        found.append(token)
        others |= {token.value.casefold()} if token.kind is Kind.OTHER else set()
    return found


def _as(kind: Kind, token: Token) -> Token:
    return token._replace(kind=kind, key="")


def _saves(others: Iterable[str]) -> bool:
    return any(re.fullmatch(r"(?:sv|saves?|save as)[ :=]*", label) for label in others)


def _tagged(clause: list[Token], rules: HouseRules) -> list[Token]:
    """The word after `Class:` must be a class, and any word after `Race:` is a people."""
    clause = list(clause)
    for index, (tag, token) in enumerate(pairwise(clause), start=1):
        if tag.kind is Kind.FILLER and tag.key and token.kind is Kind.WORD:
            if token.text.casefold() in NOTHING:
                clause[index] = _as(Kind.FILLER, token)
            elif tag.key == "class":
                raise unknown_class(token.text, rules)
            else:
                clause[index] = token._replace(kind=Kind.PEOPLE, key="people", value=token.text)
    return clause


def _label(token: Token, before: Token | None, after: Token | None, others: set[str], is_word: bool) -> Token:
    """`is_word` says that a label with no number may be an ordinary word here, as in `con man`."""
    value = after.text if after and after.kind is Kind.VALUE else ""
    if len(token.value) == 1 and token.key in ABILITIES:
        if value[:1] in ("+", "-") or value == "0":
            return _as(Kind.WORD, token) if _saves(others) else token
        if _saves(others) or (token.key == "dex" and not re.match(r"\d+($| ?[(\[])", value)):
            return _as(Kind.OTHER, token)  # a saving throw such as D12, or damage such as D 1-6
        if value.isdecimal() and int(value) <= 3:
            raise BadInput(
                f"{quote(f'{token.value} {value}')} could be several things. "
                f"Write {token.key.upper()} +{value} for the modifier, or spell the word out"
            )
    if value or (before and before.kind is Kind.VALUE and (len(token.value) > 1 or before.text[0] in "+-")):
        return token
    if after and after.text == "-":
        return token
    needs_number = token.key in (*ABILITIES, "ac") and len(token.value) > 1 and not is_word
    return token if needs_number else _as(Kind.WORD, token)


def _stats(step: Step) -> list[Stat]:
    head = step.head
    if head.kind is Kind.LABEL:
        return [Stat(head.key, head.value, ", ".join(step.values))]
    return [Stat(head.key, head.key, head.value), *(Stat("level", "level", value) for value in step.values)]


def _ignored(spans: list[tuple[int, int]], line: str) -> list[str]:
    """The unused text, with an aside such as the 40' of `MV 120' (40')` kept beside what it follows."""
    joined: list[tuple[int, int]] = []
    for start, end in spans:
        between = line[joined[-1][1] : start].strip() if joined else ""
        if between in ("(", "[", "/", ":", "and"):
            start = joined.pop()[0]
        closes = line[end : end + 1] in (")", "]") and any(mark in line[start:end] for mark in "([")
        joined.append((start, end + closes))
    return [line[start:end] for start, end in joined]


def _check_unused(group: list[Step], entry: Entry, rules: HouseRules, is_first: bool) -> None:
    """Refuse words that were probably meant as a class or a label, since ignoring them would change the bonus."""
    heads = [step.head for step in group]
    words = [head for head in heads if head.kind is Kind.WORD and head.text[0].isalpha()]
    if not words or len(words) > _SHORT_PHRASE or heads[0].kind is Kind.OTHER:
        return
    has_number = any(head.kind is Kind.VALUE for head in heads)
    for word in words:
        if not entry.has("class") and word.text.casefold() not in kinds(rules) and like_class(word.text):
            raise unknown_class(word.text, rules)
        if not entry.has("people") and word.text.istitle() and (is_first or any(head.key for head in heads)):
            check_people(word.text)
        if has_number:
            check_label(word.text)
    if entry.has("class"):
        return
    has_level = any(stat.key == "level" and stat.text != "0" for stat in entry.stats)
    ends_in_level = heads[-2:-1] == words[-1:] and re.fullmatch(r"\d\d?", heads[-1].text)
    beside_level = any(head.key == "level" for head in heads) and not any(head.key == "hp" for head in heads)
    if (ends_in_level and (is_first or not entry.has("level", "hd"))) or (
        has_level and (beside_level or (is_first and words[-1].text.istitle()))
    ):
        raise unknown_class(words[-1].text, rules)
