"""The text that belongs to a field such as `Spells:` or `SA`, and so gives none of the fighter's own stats.

A field runs to the next semicolon or full stop. Many lines have only commas, so a clause of stats ends it too.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from . import words
from .grammar import UNUSED, Phrase

_COUNTED = (*words.HP_KEYS, "level", "hd", "count")  # what a spell or a special attack has too
_FIGHTER = re.compile(r"[A-Z][a-z][\w' -]*\([^()]*\b(?i:hp):? ?\d")  # as in `Korr (F3, hp 20)`
_AS = re.compile(r"as|like", re.I)
_OF_ITS_CLAUSE = re.compile(r"(?:sv|saves?|save as|dmg|dam|damage|dg|att|atk|#at+)\W*", re.I)


class _Clause(NamedTuple):
    phrases: list[Phrase]
    mark: Phrase | None  # the one that ends it

    @property
    def ending(self) -> str:
        return self.mark.text if self.mark else ";"


class _Place(NamedTuple):
    field: Phrase | None = None  # the label of the field that is open
    is_closed: bool = False  # in brackets, where no stat ends the field
    doubt: str = ""  # the words before the brackets, if the stats in them may be something else's


def starts_field(found: Sequence[Phrase]) -> bool:
    """Whether these start with a field's label, and not with a name such as Special Agent."""
    first, *rest = found[:2]
    is_name = first.text.istitle() and first.text.isalpha() and rest and (rest[0].text.istitle() or rest[0].text == ",")
    return first.key == "list" and not (is_name and any(each.key == "hp" for each in found))


def with_fields(found: Sequence[Phrase], line: str) -> list[Phrase]:
    """`found`, with what belongs to a field marked as unused, and what may belong to one given its `doubt`."""
    done: list[Phrase] = []
    place, outer, spells, given = _Place(), [], None, set[str]()
    for clause in _clauses(found):
        own = clause.phrases
        if spells and not place.is_closed and _is_spell_level(clause):
            place = place._replace(field=spells)
        elif own and not place.is_closed and _FIGHTER.match(line, own[0].start):
            place = place._replace(field=None)
        elif [each.key for each in own] == ["count"] and not own[0].label and (attack := _attack_before(done, place)):
            own = [_doubted(own[0], line[attack.start : done[-1].start])]
        elif place.field and not place.is_closed and own and done[-1].text != ":" and _is_only_stats(own, place.field):
            if _is_power(place.field) and not _is_labelled(own[0]):
                own = [_doubted(each, line[place.field.start : done[-1].start]) for each in own]
            if not own[0].doubt:
                place = place._replace(field=None)
        text, settled = line[own[0].start : own[-1].end] if own else "", []
        for index, phrase in enumerate(own):
            if phrase.key == "list" and not place.is_closed:
                place = place._replace(field=phrase)
                spells = phrase if _is_spells(phrase) else spells
            elif place.field and _ends_unpunctuated(own, index, place):
                place = place._replace(field=None)
            elif place.field and not phrase.doubt:
                phrase = _in_field(phrase, place.field)
            elif not place.field:
                marked = _outside(own, index, place.doubt, text if given else "")
                # More HP may be another fighter's, so they are never passed over on a doubt.
                phrase = phrase if marked.doubt and phrase.key == "hp" and "hp" in given else marked
            settled.append(phrase)
        given |= {each.key for each in settled if each.is_stat and not each.doubt} & {"hp", "ac", "hd"}
        done += [*settled, *filter(None, [clause.mark])]
        if clause.ending in "([":
            outer.append(place)
            keys = {each.key for each in settled if each.text.casefold() not in words.FILLERS}
            is_prose = given and keys - {"gear"} and keys <= {*UNUSED, "weapon", "template"}
            place = _Place(place.field, place.field is not None, text if is_prose else place.doubt)
        elif clause.ending in ")]":
            place = outer.pop() if outer else _Place()
        elif clause.ending in ";|." and not place.is_closed:
            place = place._replace(field=None)
    return done


def _clauses(found: Sequence[Phrase]) -> Iterator[_Clause]:
    start = 0
    for index, phrase in enumerate(found):
        if phrase.key == "mark":
            yield _Clause(list(found[start:index]), phrase)
            start = index + 1
    yield _Clause(list(found[start:]), None)


def _attack_before(done: Sequence[Phrase], place: _Place) -> Phrase | None:
    """What a count after a comma may be of, as in `Dmg 1d4, x2`."""
    if len(done) < 2 or done[-1].text != "," or place.is_closed:
        return None
    attacks = (each for each in done[-3:] if each.key == "other" and re.match(r"(?i)d(?!c)|#?at", each.label))
    return place.field or next(attacks, None)


def _is_power(field: Phrase) -> bool:
    return words.plain_label(field.label) in words.POWERS


def _is_spells(field: Phrase) -> bool:
    return field.label.casefold().startswith(("spell", "cast"))


def _is_spell_level(clause: _Clause) -> bool:
    """As in `2nd level: web` or `level 2 web`, which may follow a semicolon."""
    keys = [each.key for each in clause.phrases]
    if keys[:1] != ["level"]:
        return keys == ["number"] and clause.ending in ":-("
    return keys[1] in UNUSED and not clause.phrases[1].value if keys[1:] else clause.ending in ":-("


def _is_only_stats(clause: Sequence[Phrase], field: Phrase) -> bool:
    first, label = clause[0], field.label.casefold()
    if first.value and _is_labelled(first) and first.key not in ("level", *UNUSED):
        return True
    rest = [each for each in clause if each.text.casefold() not in words.FILLERS]
    if not all(each.key not in UNUSED or (each.key == "other" and each.value) for each in rest):
        return first.key == "tag"
    is_listed = label.startswith(("summon", "language", "treasure", "loot"))
    return any(each.value for each in rest) or not is_listed


def _is_labelled(phrase: Phrase) -> bool:
    """Whether its label comes first, as a module prints a stat. `max 12` could be the most of anything."""
    is_vague = phrase.key in ("max_hp", "current") and not re.search(r"(?i)hp|hit", phrase.label)
    return not phrase.value or (phrase.text[0] not in "+-0123456789x×" and not is_vague)


def _ends_unpunctuated(clause: Sequence[Phrase], index: int, place: _Place) -> bool:
    """As in `Oska Merc 2 SA backstab hp 11`, where only a label shows that the field has ended."""
    phrase = clause[index]
    is_run_on = clause[0].is_stat and not place.is_closed and place.field in clause
    return is_run_on and phrase.is_stat and phrase.key != "level" and _is_labelled(phrase)


def _in_field(phrase: Phrase, field: Phrase) -> Phrase:
    is_armed = field.label.casefold().startswith(("att", "melee", "ranged"))
    is_kept = phrase.key in (*UNUSED, "hold_damage", "proficient", "pronoun") and not (
        phrase.key == "number" and _is_spells(field)
    )
    if is_kept or (phrase.key == "weapon" and is_armed):
        return phrase
    words.check_slip(phrase.text.split()[0], "phrase")
    return _unused(phrase)


def _outside(clause: Sequence[Phrase], index: int, doubt: str, text: str) -> Phrase:
    """A phrase in no field. `text` is its clause, if the fighter's own stats have begun."""
    phrase, before = clause[index], clause[:index]
    if phrase.key not in (*_COUNTED, "class"):
        return phrase
    if phrase.key == "count" and not phrase.label and before and before[-1].key in ("other", "hold_damage"):
        return _unused(phrase)
    is_number_first = bool(phrase.value) and not _is_labelled(phrase)
    label = next((each for each in before if each.key == "other" and not each.value), None)
    if label and _OF_ITS_CLAUSE.fullmatch(label.text) and (is_number_first or phrase.key == "class"):
        return _unused(phrase)
    beside = [each for each in clause if each.key in ("word", "template") and each.text.casefold() not in words.FILLERS]
    is_classed = phrase.key == "level" and any(each.key == "class" for each in clause[index:])
    is_his_level = is_classed and sum(each.start < phrase.start for each in beside) < 2
    if any(_AS.fullmatch(each.text) for each in before) or (is_number_first and beside and not is_his_level):
        doubt = doubt or text
    elif not phrase.value:
        return phrase
    return phrase if phrase.key == "count" else _doubted(phrase, doubt)


def _doubted(phrase: Phrase, doubt: str) -> Phrase:
    return phrase if phrase.key in UNUSED else phrase._replace(doubt=doubt)


def _unused(phrase: Phrase) -> Phrase:
    return phrase._replace(key="gear", value="")
