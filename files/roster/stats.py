"""The stats in the phrases that follow a name.

Nothing is dropped: each phrase is read, or listed as ignored, or refused. A number may be ignored only beside words
that show it to be of no use, and so may no word that looks like a slip for one that is used.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise, takewhile
from typing import NamedTuple

from ...rules.bhakashal import HouseRules
from ...rules.bhakashal.bonus import known_class
from ...rules.errors import BadInput, quote
from . import words
from .fields import with_fields
from .grammar import UNUSED, Phrase, is_conditional
from .model import Entry, Stat
from .values import two_classes
from .words import check_slip

_NEEDS_NUMBER = re.compile(r"hps?|h\W+p|hit.?points|ac|armou?r.class|hd|str|dex|lvl|sz", re.I)
_STRAY = re.compile(r"[a-z]|(?:[sdc]|sz|str|dex|con|ac|hd|hp)-.", re.I)  # what a slip leaves of a stat


class _Clause(NamedTuple):
    phrases: list[Phrase]
    is_aside: bool  # it is part of something that is ignored, as in `horse (AC 7)`
    is_listed: bool  # it goes on from something that is ignored, as in `Skills Climb +4, Hide +2` or `MV 12 (4)`


def read_stats(found: Sequence[Phrase], line: str, rules: HouseRules) -> Entry:
    """A nameless entry with the stats that `found` gives, and the rest of its text as ignored."""
    entry = Entry("")
    runs: list[list[Phrase]] = []
    for word, after in pairwise(found):  # a slip in one of these changes what the next phrase means
        if word.key == "word" and (after.text == ":" or after.key in ("class", "weapon")):
            check_slip(word.text, "label" if after.text == ":" else "denial")
    found = with_fields(found, line)
    for first, slash, second in zip(found, found[1:], found[2:], strict=False):
        if slash.text == "/" and first.key == second.key == "class" and first.label != second.label:
            raise two_classes(line[first.start : second.end])
    for clause in _clauses(found):
        settled = _settled(clause, line, rules)
        for is_unused, group in groupby(settled, lambda each: each.key in UNUSED):
            run = list(group)
            if not is_unused:
                entry.stats += [stat._replace(doubt=each.doubt) for each in run for stat in _stats(each, rules)]
            elif any(each.text.casefold() not in words.FILLERS for each in run) or settled[-1].text == "a":
                if not (clause.is_aside or is_conditional(clause.phrases)):
                    if not (clause.is_listed or any(each.key == "class" for each in found)):
                        _check_no_class(run, found)
                    _check_unused(run, settled, line, clause.is_listed)
                runs.append(run)
    entry.ignored = _ignored(runs, line)
    entry.is_modern = any(words.plain_label(each.label) in words.MODERN and each.value for each in found)
    return entry


def _text(found: Sequence[Phrase], line: str) -> str:
    return line[found[0].start : found[-1].end]


def _has(found: Sequence[Phrase], among: Sequence[str]) -> bool:
    return any(each.text.casefold() in among for each in found)


def _clauses(found: Sequence[Phrase]) -> Iterator[_Clause]:
    outer: list[_Clause] = []  # the clause before each open bracket
    clause = _Clause([], False, False)
    for phrase in found:
        if phrase.key != "mark":
            clause.phrases.append(phrase)
            continue
        if clause.phrases:
            yield clause
        keys = [each.key for each in clause.phrases]
        is_list = "list" in keys or (clause.is_listed and not any(each.is_stat for each in clause.phrases))
        if phrase.text in "([":
            outer.append(clause._replace(phrases=[], is_listed=is_list))
            is_known = bool({"other", "gear", "weapon"}.intersection(keys)) and not clause.phrases[-1].is_stat
            clause = _Clause([], clause.is_aside or is_conditional(clause.phrases), is_list or is_known)
        elif phrase.text in ")]":
            clause = outer.pop() if outer else _Clause([], False, False)
        else:
            clause = _Clause([], clause.is_aside, is_list and phrase.text not in ";|")
    if clause.phrases:
        yield clause


def _settled(clause: _Clause, line: str, rules: HouseRules) -> list[Phrase]:
    """A clause's phrases, with each that only looks like one of his stats marked as unused."""
    found, text = clause.phrases, quote(_text(clause.phrases, line))
    if _has(found, words.WOUNDS) and re.search(r"\d", text) and not any(each.key in ("gear", "list") for each in found):
        raise BadInput(f"can't tell what {text} leaves him. Write HP now and at most, as in 7/9")
    if clause.is_aside or is_conditional(found):
        if not clause.is_aside and sum(each.is_stat for each in found) > 1:
            raise BadInput(f"can't tell which stats in {text} always apply. Put commas between them")
        return [each if each.key == "hold_damage" else each._replace(key="word") for each in found]
    settled: list[Phrase] = []
    for phrase, after in zip(found, [*found[1:], None], strict=True):
        before = list(takewhile(lambda each: each.key in UNUSED, reversed(settled)))
        beside = [each for each in (*before, after) if each and each.text.casefold() not in words.FILLERS]
        is_in_prose = any(each.key in UNUSED and not each.value for each in beside)
        if settled and settled[-1].key == "tag" and phrase.key in ("word", "template"):
            is_class, is_blank = settled[-1].label.casefold() == "class", _has([phrase], words.NOTHING)
            name = known_class(phrase.text, rules) if is_class and not is_blank else phrase.text
            phrase = phrase._replace(key="class" if is_class else "people", label=name)
        elif phrase.key == "proficient" and is_in_prose:
            raise BadInput(f"can't tell from {text} whether he is proficient. Write 'proficient' or 'not proficient'")
        elif phrase.key == "count" and not (phrase.label or phrase.doubt):
            is_of_things = (
                clause.is_listed or is_in_prose or "weapon" in (each.key for each in (*settled[-1:], after) if each)
            )
            if line[: phrase.start].endswith("/") or (is_of_things and after and after.key == "weapon"):
                phrase = phrase._replace(key="gear", value="")  # as in `axe 1d8/x3`, or `1 × bite`
            elif is_of_things:
                phrase = phrase._replace(key="number")
        elif phrase.key not in UNUSED and not phrase.value and phrase.key != "proficient":
            is_material = phrase.key != "weapon" and after is not None and after.key == "gear"
            is_object = (
                beside and phrase.key == "class" and re.fullmatch(r"\w+s \w+s", _text([beside[0], phrase], line))
            )
            if _has(before, words.MENTIONS) or is_object or is_material or (phrase.key == "template" and is_in_prose):
                check_slip(phrase.text.split()[0], "phrase")
                phrase = phrase._replace(key="gear")
        settled.append(phrase)
    return settled


def _stats(phrase: Phrase, rules: HouseRules) -> list[Stat]:
    key, label, value = phrase.key, phrase.label, phrase.value
    if key == "classes":
        raise two_classes(phrase.text)
    if key in ("class", "people"):
        return [Stat(key, key, label), *([Stat("level", "level", value)] if value else [])]
    if key == "proficient":
        is_denied = re.split(r"[ -]", label.casefold())[0] in words.NEGATIONS or value.casefold() == "none"
        return [Stat(key, key, "no" if is_denied else value or "yes")]
    is_no_score = value in ("1", "2") or (value == "3" and rules.ability_scores != "classic")
    if len(label) == 1 and key in words.ABILITIES and is_no_score:
        other = f", or Dmg {value} for damage" * (key == "dex")
        raise BadInput(
            f"{quote(phrase.text)} could be several things. Write {key.upper()} +{value} for the modifier{other}"
        )
    return [] if key == "tag" else [Stat(key, label if label and value else key, value or label)]


def _check_unused(run: list[Phrase], clause: list[Phrase], line: str, is_listed: bool) -> None:
    """Refuse unused text that may have been meant as a stat or a fighter."""
    text = quote(_text(run, line))
    is_known = is_listed or any(each.key in ("gear", "list", "other") and not each.value for each in run)
    is_prose = sum(each.key in ("word", "gear", "label") and bool(each.text[1:]) for each in run) > 3
    for before, phrase, after in zip([None, *run], run, [*run[1:], None], strict=False):
        word, is_alone = phrase.text, not is_prose and not is_known
        beside = [each for each in (before, after) if each and each.key == "number"]
        is_bare = is_alone and (word == "level" or not before) and word not in ("hits", "hold", "now", "currently")
        is_bare |= words.label_key(word) == "hold_damage" and word != "hold" and bool(re.search(r"\d[-d]", text))
        if phrase.key == "label" and (_NEEDS_NUMBER.fullmatch(word) or word.isupper() or is_bare):
            where = f" of its own in {text}" if run[1:] else ""
            raise BadInput(f"{word} has no number{where}. Write it as in hp 11, STR +1, AC 6")
        if phrase.key == "word" and beside and (not is_known or word.isupper() or beside[-1].text[0] in "+-"):
            check_slip(word, "label")
        check_slip(word if beside else "", "phrase")
        # A slip may have cut a word in two, so the text that follows is tried with it.
        for edge in re.finditer(r"\w\b", rest := line[phrase.start : phrase.start + 20]):
            if (phrase.key == "word" and is_alone) or (edge.end() > len(word) > 1 and not (is_prose or is_listed)):
                is_all = (
                    all(each.key != "weapon" for each in clause)
                    and phrase is run[0]
                    and edge.end() >= len(_text(run, line))
                )
                check_slip(rest[: edge.end()], "kind", "phrase", *["weapon", "monster"] * is_all)
        is_letter = _STRAY.fullmatch(word) and (word.casefold() != "a" or phrase is clause[-1])
        is_stray = is_letter or (phrase.key == "symbol" and word.isascii() and not before and word not in "#\"'")
        is_known_letter = word in "MFNLC" and not clause[1:]  # a sex or an alignment
        if is_stray and not is_known_letter and (is_alone or any(each.text[0] in "+-" for each in beside)):
            raise BadInput(f"can't tell what {quote(word)} means in {quote(_text(clause, line))}")
    for before, phrase in zip([None, *run], run, strict=False):
        is_count = before and before.text.casefold() in words.NUMBER_WORDS[2:] and phrase.text.endswith(("s", "men"))
        is_kept = phrase.key == "number" and phrase.text[0] in "x×" and clause[0].key == "weapon"
        if ((phrase.key == "number" and not is_kept) or (is_count and not is_prose)) and not is_known:
            if not any(each.key == "word" for each in run):
                raise BadInput(f"the numbers have no labels in {text}. Label each one, as in level 2, hp 11, STR +1")
            raise BadInput(f"can't tell what {text} is. If it is no stat and no fighter, put it after 'notes:'")


def _check_no_class(run: list[Phrase], found: Sequence[Phrase]) -> None:
    """A lone word where the class would stand, with a level, is an unknown class and never ×1 in silence."""
    word, *rest = [each for each in run if each.text.casefold() not in words.FILLERS] or run
    place = next(index for index, each in enumerate(found) if each.start == word.start)
    levels = [index for index, each in enumerate(found) if each.key == "level" and each.value != "0"]
    is_first = word.text.istitle() and all(each.key == "mark" or each in run for each in found[:place])
    is_before_level = word.text.istitle() and len(rest) == 1 and re.fullmatch(r"\d\d?", rest[0].text)
    is_by_level = not rest and any(is_first or abs(index - place) == 1 for index in levels)
    if found[place].key == "word" and word.text.isalpha() and (is_before_level or is_by_level):
        check_slip(word.text, "label", "kind")
        raise BadInput(f"unknown class {quote(word.text)}. To add it, use `house_rules.multipliers.{word.text}=1`")


def _ignored(runs: list[list[Phrase]], line: str) -> list[str]:
    """The unused text, with an aside such as the 40' of `MV 120' (40')` kept beside what it follows."""
    spans: list[tuple[int, int]] = []
    for run in runs:
        start, end = run[0].start, run[-1].end
        if spans and line[spans[-1][1] : start].strip() in ("(", "[", "/", ":", "and"):
            start = spans.pop()[0]
        spans.append((start, end + (line[end : end + 1] in (")", "]") and bool(re.search(r"[(\[]", line[start:end])))))
    return [line[start:end] for start, end in spans]
