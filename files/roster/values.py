"""One stat's text as a number. Whatever could mean two things is refused."""

import calendar
import re
from decimal import Decimal
from typing import NamedTuple

from ...rules.errors import BadInput, quote
from .words import NOTHING, NUMBER_WORDS

_MOST_UNSIGNED = 3  # above this, a number with no sign may be an ability score
_AC_SUMS = (19, 20)  # of a descending AC and its ascending twin
_DATE_SERIALS = range(20_000, 80_000)
_MONTHS = {name.casefold(): number for number, name in enumerate(calendar.month_abbr) if name}

_NUMBER = re.compile(r"[+-]?\d{1,9}(?:\.\d{1,20}|,00?)?(?:e[+-]?\d{1,2})?", re.I)
_ASIDE = re.compile(r"([^()\[\]]+?) ?[(\[]([^()\[\]]*)[)\]]")
_WORDED_DATE = re.compile(r"(\d{1,2})[-./ ]{0,2}([^\W\d]{3,9})\.?(?:[-/ ]\d{2,4})?|([^\W\d]{3,9})[-./ ]{1,2}(\d{1,4})")
_NUMBERED_DATE = re.compile(r"\d{1,4}([-./])\d{1,2}\1\d{1,4}(?:[ T]\d\d?:.*)?|\d+月\d+日")
_FOREIGN_MONTHS = ("mär", "mrz", "mai", "okt", "dez", "ene", "abr", "ago", "dic", "fév", "avr", "jui", "aoû", "déc")


class HitPoints(NamedTuple):
    now: int
    most: int | None = None


class Read(NamedTuple):
    value: int
    ignored: str = ""


def unwrapped(text: str) -> str:
    """A cell without the marks that keep a spreadsheet from changing it: `'+1`, `="7/9"`, or the `=` of `=+1`."""
    if text.startswith("#") and text.endswith(("!", "?", "N/A")):
        raise BadInput(f"the cell holds the spreadsheet error {quote(text)}. Format it as text and type it again")
    if found := re.fullmatch(r"""="(.*)"|'([^']*)|=([+-]?\d+)""", text):
        return found[found.lastindex or 0].strip()
    if text.startswith("="):
        raise BadInput(f"the formula {quote(text)} has no saved result. Type its value in its place")
    return text


def is_nothing(text: str) -> bool:
    return text.casefold() in NOTHING


def whole(text: str) -> int:
    text = re.sub(r"^\+ ", "+", text).removesuffix(".")
    if text.casefold() in NUMBER_WORDS:
        return NUMBER_WORDS.index(text.casefold())
    if _NUMBER.fullmatch(text) and (number := Decimal(text.replace(",", "."))) == int(number):
        return int(number)
    raise BadInput(f"needs a whole number, not {quote(text)}")


def _aside(text: str) -> tuple[str, str]:
    """`6 [13]` as `6` and `13`."""
    found = _ASIDE.fullmatch(text)
    return (found[1], found[2].strip()) if found else (text, "")


def refuse_date(text: str, example: str) -> None:
    if found := _WORDED_DATE.fullmatch(text):
        month, day = (found[2] or found[3]).casefold()[:3], int(found[1] or found[4])
        if month not in _MONTHS and month not in _FOREIGN_MONTHS:
            return
        if month in _MONTHS and example == "7/9":
            example = "{}/{}".format(*sorted((day, _MONTHS[month])))
    elif _NUMBERED_DATE.fullmatch(text) or (re.fullmatch(r"\d{5}(\.0+)?", text) and whole(text) in _DATE_SERIALS):
        example = f"something like {example}"
    else:
        return
    raise BadInput(
        f"a spreadsheet turned {example} into a date ({quote(text)}). Format the cell as text and type it again"
    )


def hit_points(text: str, count: int) -> tuple[list[HitPoints], str]:
    """One value, or one for each of `count` fighters; and any words that were ignored."""
    text = re.sub(r"(?i)^hp:? ?| ?(?:hp\b|each\b|ea\b\.?|apiece\b|respectively\b)", "", text).strip()
    if re.fullmatch(rf"\d{{1,3}}(?: ?/ ?\d{{1,3}}){{{count - 1}}}", text):
        text = _slashed_list(text)
    text = re.sub(r"(?i) ?\(?\b(?:out of|of|max) (\d+)\)?", r"/\1", text)
    text, aside = _aside(text)
    if re.search(r"\d", aside) and not re.fullmatch(r"\d*d\d+(?: ?[+-] ?\d+)?", aside, re.I):
        raise BadInput(f"in {quote(f'{text} ({aside})')}, which is the maximum? Write HP now and at most, as in 7/9")
    refuse_date(text, "7/9")
    if re.fullmatch(r"0[.,]\d+", text):
        raise BadInput(f"{quote(text)} is a fraction: a spreadsheet divided HP such as 7/9. Format the cell as text")
    parts = [text] if _NUMBER.fullmatch(text) else re.split(r"(?i) ?(?:, ?and|[,;&]|and) ?", text)
    if len(parts) not in (1, count) and all(re.fullmatch(r"[\d/ ]+", part) for part in parts):
        whom = "one fighter" if count == 1 else f"{count} fighters"
        raise BadInput(f"{quote(text)} is {len(parts)} HP values for {whom}. Give one each, as in Thug ×2, hp 4, 3")
    if len(parts) not in (1, count):
        parts = [text]
    return [_one_hit_points(part) for part in parts], aside


def _slashed_list(text: str) -> str:
    """`4/3/5` for three fighters. For two, `3/4` may also be what each has left of his maximum."""
    numbers = [int(part) for part in text.split("/")]
    listed = ", ".join(map(str, numbers))
    if len(numbers) == 2 and numbers[0] < numbers[1]:
        both = "{} of {}".format(*numbers)
        raise BadInput(f"HP {text} may be one value each, or HP now and at most. Write '{listed}' or '{both}'")
    return listed


def _one_hit_points(text: str) -> HitPoints:
    if re.fullmatch(r"\d*d\d+(?: ?[+-] ?\d+)?|\d+-\d+", text, re.I):
        raise BadInput(f"HP {text} is a roll. Roll it, and give the HP as a number")
    now, slash, most = (part.strip() for part in text.partition("/"))
    if now.startswith("+"):
        raise BadInput(f"{quote(text)} is a modifier, and the HP themselves are needed")
    return HitPoints(whole(now), whole(most) if slash else None)


def level(text: str) -> Read:
    refuse_date(text, "1-1")
    bare = re.sub(r"(?i)^(?:level|lvl|lv|l)\.? ?|(?<=\d)(?:st|nd|rd|th)?(?:[ -]?(?:level|lvl))?$", "", text)
    if re.fullmatch(r"\d+ ?[+-] ?\d+|\d*d\d.*|½|1/[248]|.* ?hd", bare, re.I):
        return hit_dice(re.sub(r"(?i) ?hd$", "", bare))
    return Read(whole(bare))


def hit_dice(text: str) -> Read:
    """Whole hit dice count as levels."""
    refuse_date(text, "1-1")
    if re.fullmatch(r"½|1/[248]|0[.,]\d+", text):
        return Read(0)
    if found := re.fullmatch(r"(\d{1,3})((?:d\d+)?(?: ?[+-] ?\d+)?)", text, re.I):
        return Read(int(found[1]), f"the {found[2].strip()} of HD {text}" if found[2] else "")
    return Read(whole(text))


def ability(name: str, text: str, is_modifier: bool) -> Read:
    """A modifier. `is_modifier` says that the label rules out a score."""
    first, aside = _aside(text)
    signed = [part for part in (first, aside) if re.fullmatch(r"[+-] ?\d+|0|-", part)]
    if aside and len(signed) == 1:
        return Read(0 if signed[0] == "-" else whole(signed[0]), f"{name} {aside if signed[0] == first else first}")
    if found := re.fullmatch(r"([+-]\d+) ?/ ?([+-]\d+)", text):
        if found[1] != found[2]:
            raise BadInput(f"{name} {text} is two modifiers. Give the one that counts for grappling")
        text = found[1]
    exceptional = re.fullmatch(r"18 ?[/(] ?\d\d\)?%?", text)
    if exceptional or (text[0] not in "+-" and not is_modifier and whole(text) > _MOST_UNSIGNED):
        raise score_error(name, text)
    return Read(whole(text))


def score_error(name: str, text: str) -> BadInput:
    return BadInput(
        f"{name} {text} is a score, and a modifier is needed. "
        f"Write the modifier with its sign, as in {name} +1, or label it '{name} mod'"
    )


def armour_class(text: str) -> Read:
    """Descending AC, from `6`, `6 [13]`, `13 [6]`, `6/13` or `6 (chain)`."""
    refuse_date(text, "6/13")
    first, aside = _aside(text)
    if found := re.fullmatch(r"(-?\d{1,2}) ?/ ?(-?\d{1,2})", text):
        first, aside = found.groups()
        if whole(first) + whole(aside) not in _AC_SUMS:
            raise BadInput(f"AC {text} is two armour classes. Give the one that counts now")
    if first.startswith("+"):
        raise BadInput(f"AC {text} is a modifier, and the armour class itself is needed")
    value = whole(first)
    if re.fullmatch(r"-?\d{1,2}", aside) and value + int(aside) in _AC_SUMS:
        descending, ascending = (int(aside), value) if value > 10 else (value, int(aside))
        return Read(descending, f"ascending AC {ascending}")
    return Read(value, f"({aside}) after AC" if aside else "")


def yes_or_no(text: str) -> bool:
    word = text.casefold()
    if word in ("yes", "y", "true", "1", "x", "✓", "✔", "✅"):
        return True
    if word in ("no", "n", "false", "0"):
        return False
    raise BadInput(f"needs yes or no, not {quote(text)}")
