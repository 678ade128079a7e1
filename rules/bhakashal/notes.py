"""What was assumed about the fighters, and what looks like a slip. Every answer shows these."""

from collections.abc import Iterator, Sequence

from .bonus import class_note
from .fighter import Fighter
from .house_rules import HouseRules

_LIKE_A_SCORE = 8  # a huge monster's STR is +7
_WORST_AC = 10


def _notes(fighter: Fighter, rules: HouseRules) -> Iterator[str]:
    if note := class_note(fighter, rules):
        yield note
    if "str" in fighter.as_written:
        yield f"STR {fighter.str_mod:+} is assumed from the size, {fighter.size}".replace("-", "−")
    abilities = {"str": fighter.str_mod, "dex": fighter.dex_mod, "con": fighter.con_mod, "int": fighter.int_mod}
    for key, number in abilities.items():
        if number >= _LIKE_A_SCORE:
            yield f"{key} = {number} looks like a score, and is used as a modifier of +{number}"
    if fighter.ac > _WORST_AC:
        yield f"ac = {fighter.ac} looks like an ascending AC, and is used as a descending one, where 10 is no armour"


def reading_notes(fighters: Sequence[Fighter], rules: HouseRules) -> tuple[str, ...]:
    """One sentence for each note, with everyone that it is about."""
    about: dict[str, list[str]] = {}
    for fighter in fighters:
        for note in _notes(fighter, rules):
            about.setdefault(note, []).append(fighter.name)
    return tuple(f"{', '.join(names)}: {note}." for note, names in about.items())
