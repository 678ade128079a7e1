"""The GM's overrules and settings as they are typed."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace

from ...rules import BadInput
from ...rules.bhakashal.fight import overrules
from ...rules.errors import quote
from ..running import HpRange, Remove, Request, SetBonus, SetFirst, SetHp, SetScore, View
from .moves import names_at, side_named
from .words import Words, complete, is_number


def _fighter(words: Words, view: View) -> int:
    return words.name(names_at(view.moment))


def _hp(words: Words, view: View) -> Request:
    who = _fighter(words, view)
    change = words.next[:1] in ("+", "-")
    hp = words.number("the HP")
    return SetHp(who, max(0, view.fighters[who].hp + hp) if change else hp)


def _bonus(words: Words, view: View) -> Request:
    who = _fighter(words, view)
    change = words.number("the change") if is_number(words.next) else None
    words.skip("on", "to")
    roll = (
        complete(words.take("the roll"), {roll: roll for roll in overrules.ROLLS}, "roll") if words.left else "grapple"
    )
    return SetBonus(who, roll, words.number("the change") if change is None else change)


def _range(words: Words, view: View) -> Request:
    who = _fighter(words, view)
    rest, words.left = " ".join(words.left), []
    if rest.casefold() in ("off", "none", "known"):
        return HpRange(who, 0, 0)
    found = re.fullmatch(r"(\d{1,9})(?:(?:\s*(?:-|to|\.\.)\s*|\s+)(\d{1,9}))?", rest)
    if not found or not int(found[1]):
        raise BadInput(f"a range is like 6-10, from 1 up, or off{f', not {quote(rest)}' if rest else ''}")
    return HpRange(who, int(found[1]), int(found[2] or found[1]))


def _ai(words: Words, view: View) -> Request:
    if words.left and not words.fitting(["both", "none"])[0]:
        return replace(view.settings, ai="target" if side_named(words, view.moment) == "target" else "grapplers")
    wanted = "the side that the AI runs (target, grapplers, both or none)"
    return replace(view.settings, ai="both" if words.take(wanted).casefold().startswith("b") else "none")


def _dice(words: Words, view: View) -> Request:
    rolled = complete(words.take("typed or rolled"), {"typed": False, "rolled": True}, "choice")
    return replace(view.settings, dice="rolled" if rolled else "typed")


ENTRIES: Mapping[str, Callable[[Words, View], Request]] = {
    "hp": _hp,
    "bonus": _bonus,
    "score": lambda words, view: SetScore(_fighter(words, view), words.number("the score")),
    "first": lambda words, view: SetFirst(side_named(words, view.moment)),
    "remove": lambda words, view: Remove(_fighter(words, view)),
    "range": _range,
    "ai": _ai,
    "strength": lambda words, view: replace(view.settings, strength=words.take("the strength")),
    "dice": _dice,
}
