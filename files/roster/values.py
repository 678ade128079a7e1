"""One stat's text as a number. Whatever could mean two things is refused."""

import calendar
import re
from decimal import Decimal
from typing import Any, NamedTuple

from ...rules.bhakashal import HouseRules
from ...rules.bhakashal.bonus import classic_modifier
from ...rules.bhakashal.weapons import Weapon, read_dice
from ...rules.errors import BadInput, pick, quote
from .words import NOTHING, NUMBER_WORDS, ORDINALS, PRONOUNS, SIZES, WEAPONS, check_slip

_MOST_UNSIGNED = 3  # above this, a number with no sign may be an ability score
_UNARMOURED = 10  # whether AC descends or ascends
_AC_SUMS = (19, 20)  # of a descending AC and its ascending twin
_YES = ("yes", "y", "true", "1", "x", "✓", "✔", "✅")
_MONTHS = [name.casefold() for name in calendar.month_abbr]

_ROLL = re.compile(r"(\d*)d\d+(?: ?[+-] ?\d+)?|\d+ ?(?:-|to) ?\d+", re.I)
_WEAPON = re.compile(rf"\b({'|'.join(sorted(WEAPONS, key=len, reverse=True))})s?\b", re.I)
_NUMBER = re.compile(r"[+-]?\d{1,40}(?:\.\d{1,20}|,00?)?(?:e[+-]?\d{1,2})?", re.I)
_ASIDE = re.compile(r"([^()\[\]]+?) ?[(\[]([^()\[\]]*)[)\]]")
_MONTH = rf"(?:{'|'.join(_MONTHS[1:])}|mär|mrz|mai|okt|dez|ene|abr|ago|dic|fév|avr|jui|aoû|déc)[^\W\d]{{0,6}}"
_DATE = re.compile(
    rf"\d\d?[-./ ]{{0,2}}{_MONTH}\.?(?:[-/ ]\d{{2,4}})?|{_MONTH}[-./ ]{{1,2}}\d{{1,4}}|\d+月\d+日|[2-7]\d{{4}}(?:\.0+)?"
    r"|\d{1,4}([-./])\d\d?\1\d{1,4}(?:[ t]\d\d?:.*)?"
)


class HitPoints(NamedTuple):
    """A fighter's HP now, and his maximum if it was given."""

    now: int
    most: int | None = None


class Read(NamedTuple):
    """The value read from a stat's text, with any part that was ignored and a note for the user."""

    value: Any
    ignored: str = ""
    note: str = ""


def unwrapped(text: str) -> str:
    """A cell without the marks that keep a spreadsheet from changing it: `'+1`, `="7/9"`, or the `=` of `=+1`."""
    if text.startswith("#") and text.endswith(("!", "?", "N/A")):
        raise BadInput(f"the cell holds the spreadsheet error {quote(text)}. Format it as text and type it again")
    if found := re.fullmatch(r"""="(.*)"|'([^']*)|=([+-]?\d+)""", text):
        return found[found.lastindex or 0].strip()
    if text.startswith("="):
        raise BadInput(f"the formula {quote(text)} has no saved result. Type its value in its place")
    return text


def without_point(text: str) -> str:
    """`1.0`, as a spreadsheet may save it, as `1`."""
    return re.sub(r"^([+-]?\d+)[.,]00?$", r"\1", text)


def is_nothing(text: str) -> bool:
    """Whether the text is one of the ways to write that there is no value."""
    return text.casefold() in NOTHING


def whole(text: str) -> int:
    """The whole number in a text, in digits or in words."""
    text = re.sub(r"^\+ ", "+", text).removesuffix(".")
    for spelt in (NUMBER_WORDS, ORDINALS):
        if text.casefold() in spelt:
            return spelt.index(text.casefold())
    if _NUMBER.fullmatch(text) and (number := Decimal(text.replace(",", "."))) == int(number):
        return int(number)
    raise BadInput(f"needs a whole number, not {quote(text)}")


def _aside(text: str) -> tuple[str, str]:
    """`6 [13]` as `6` and `13`."""
    found = _ASIDE.fullmatch(text)
    return (found[1], found[2].strip()) if found else (text, "")


def refuse_date(text: str, key: str) -> None:
    """Raise `BadInput` if a spreadsheet has turned this value into a date."""
    if _DATE.fullmatch(folded := text.casefold()):
        month = next((number for number, name in enumerate(_MONTHS) if name and name in folded), 0)
        day = int(re.findall(r"\d+", text)[0])
        typed = "{}/{}".format(*sorted((day, month))) if month and key == "hp" else "what was typed"
        raise BadInput(
            f"a spreadsheet turned {typed} into a date ({quote(text)}). Format the cell as text and retype it"
        )


def two_classes(text: str) -> BadInput:
    """The error for a fighter who is given two classes."""
    return BadInput(
        f"{quote(text)} is two classes, and a fighter has one here. "
        "Write the class and level that he grapples with, as in Fighter 3"
    )


def count(text: str) -> Read:
    """How many fighters there are, from a text such as `4`, `x4` or `four`."""
    if _ROLL.fullmatch(text):
        raise BadInput(f"{text} is a roll. Roll it, and give the number of fighters")
    text = re.sub(r",(?=\d{3}\b)", "", text)
    return Read(whole(text.strip("xX× ") if re.search(r"\d", text) else text))


def without_half(text: str, is_sheet: bool) -> Read:
    """Bhakashal's sheets give the maximum, half of it and each level's roll, as in `19/10 [6/3/5/5]`."""
    found = re.fullmatch(r"((\d{1,4})(?: ?/ ?(\d{1,4}))?)(?: ?(\[\d+(?: ?[/,+] ?\d+)*\]|\(\d+(?:/\d+)+\)))?", text)
    if not found:
        return Read(text)
    typed, most, half, rolls = found.groups()
    if half and abs(2 * int(half) - int(most)) < 2 and (rolls or is_sheet):
        return Read(f"{most}/{most}", rolls and f"{rolls} after HP", f"HP {typed} is the maximum and half of it")
    is_rolls = rolls and (is_sheet or sum(map(int, re.findall(r"\d+", rolls))) == int(half or most))
    return Read(typed, f"{rolls} after HP") if is_rolls else Read(text)


def hit_points(text: str, count: int | None) -> tuple[list[HitPoints], str]:
    """One value for all, or one for each fighter; and what stood in brackets after them."""
    text = re.sub(r"(?i)^hp:? ?| ?(?:hp\b|each\b|ea\b\.?|apiece\b|respectively\b)", "", text).strip()
    if re.fullmatch(rf"\d{{1,3}}(?: ?/ ?\d{{1,3}}){{{(count or 3) - 1}{'' if count else ','}}}", text):
        first, *rest = map(int, text.split("/"))  # `4/3/5` for three fighters
        if len(rest) == 1 and first < rest[0]:
            raise BadInput(f"HP {text} may be one value each, or HP now and at most. Use a comma, or 'of'")
        text = text.replace("/", ",")
    text = re.sub(r"(?i) ?\(?\b(?:out of|of|max) (\d+)\)?", r"/\1", text)
    text = re.sub(r"(?i)([\d/]+) ?\(?[x×] ?([1-9]\d?)\b\)?", lambda found: ", ".join([found[1]] * int(found[2])), text)
    text, aside = _aside(text)
    if re.search(r"\d", aside) and not re.fullmatch(r"\d*d\d+(?: ?[+-] ?\d+)?", aside, re.I):
        raise BadInput(f"in {quote(f'{text} ({aside})')}, which is the maximum? Write HP now and at most, as in 7/9")
    refuse_date(text, "hp")
    if re.fullmatch(r"0[.,]\d+", text):
        raise BadInput(f"{quote(text)} is a fraction: a spreadsheet divided HP such as 7/9. Format the cell as text")
    parts = [text] if _NUMBER.fullmatch(text) else re.split(r"(?i) ?(?:, ?and|[,;&]|and) ?", text)
    found = [_one_hit_points(part) for part in parts]
    if count and len(found) not in (1, count):
        whom = "one fighter" if count == 1 else f"{count} fighters"
        raise BadInput(f"{quote(text)} is {len(parts)} HP values for {whom}. Give one each, as in Thug ×2, hp 4, 3")
    return found, aside


def _one_hit_points(text: str) -> HitPoints:
    if _ROLL.fullmatch(text):
        raise BadInput(f"HP {text} is a roll. Roll it, and give the HP as a number")
    now, slash, most = (part.strip() for part in text.partition("/"))
    if now.startswith("+"):
        raise BadInput(f"{quote(text)} is a modifier, and the HP themselves are needed")
    return HitPoints(whole(now), whole(most) if slash else None)


def level(text: str) -> Read:
    """A level, from a text such as `3rd level` or from hit dice."""
    bare = re.sub(r"(?i)^(?:level|lvl|lv|l)\.? ?|(?<=\d)(?:st|nd|rd|th)?(?:[ -]?(?:level|lvl))?$", "", text)
    if re.fullmatch(r"\d+ ?[+-] ?\d+|\d*d\d.*|½|1/[248]|.* ?hd", bare, re.I):
        return hit_dice(re.sub(r"(?i) ?hd$", "", bare))
    return Read(whole(bare))


def hit_dice(text: str) -> Read:
    """Whole hit dice count as levels."""
    if re.fullmatch(r"½|1/[248]|0[.,]\d+|1[-d][2-8] ?hp", text, re.I):
        return Read(0)
    if (span := re.fullmatch(r"(\d{1,3}) ?- ?(\d{1,3})", text)) and int(span[2]) > max(int(span[1]), 2):
        raise BadInput(f"HD {text} is a range. Give this one's hit dice")
    if found := re.fullmatch(r"(\d{1,3})((?:d\d+)?(?: ?\+ ?\d+[-d]\d+| ?[+-] ?\d+)?)", text, re.I):
        return Read(int(found[1]), f"the {found[2].strip()} of HD {text}" if found[2] else "")
    return Read(whole(text))


def ability(key: str, text: str, rules: HouseRules) -> Read:
    """A modifier, from `+1`, `13 (+1)` or `18/50 (+1/+3)`. A key's + rules out a score, and its ! says it is one."""
    name, classic = key.rstrip("+!").upper(), rules.ability_scores == "classic"
    score = r"(?P<score>\d\d?)(?:(?<=18) ?[/(] ?\d\d\)?%?)?"
    modifier = r"(?P<modifier>[+-] ?\d+|0|-)(?: to hit)?(?:[/, ]+[+-]\d+(?: damage| dmg)?)?"
    both = re.fullmatch(rf"{score} ?[ (\[]{modifier}[)\]]?", text) or re.fullmatch(rf"{modifier} ?\({score}\)", text)
    if both:
        given, scored = 0 if both["modifier"] == "-" else whole(both["modifier"].replace(" ", "")), int(both["score"])
        if given * (scored - 10.5) >= -1:
            is_pair = len(re.findall(r"[+-]", text)) > 1
            return Read(given, f"the score in {name} {text}", f"of {name} {text}, the {given:+} counts" * is_pair)
        if not classic:  # old modules print what DEX does to a descending AC
            raise BadInput(f"in {name} {text}, the score and the modifier disagree. Give the modifier alone")
    elif pair := re.fullmatch(r"([+-]\d+) ?/ ?([+-]\d+)", text):
        if pair[1] != pair[2]:
            raise BadInput(f"{name} {text} is two modifiers. Give the one that counts for grappling")
        return Read(whole(pair[1]))
    else:
        alone = re.fullmatch(score, text)
        scored = int(alone["score"]) if alone else whole(text)
        if text[0] in "+-" or key.endswith("+") or (scored <= _MOST_UNSIGNED - classic and not key.endswith("!")):
            return Read(whole(text))
    if not classic:
        verb = "is" if scored > _MOST_UNSIGNED else "may be"
        raise BadInput(
            f"{name} {text} {verb} a score, and a modifier is needed. Write the modifier with its sign, "
            f"as in {name} +1, or read scores from 3 to 18 with `house_rules.ability_scores=classic`"
        )
    if not 3 <= scored <= 18:
        raise BadInput(f"{name} {text} is no score from 3 to 18. Write the modifier with its sign, as in {name} +4")
    return Read(classic_modifier(scored), note=f"{name} {text} is read as {classic_modifier(scored):+}")


def armour_class(text: str) -> Read:
    """Descending AC, from `6`, `6 [13]`, `13 [6]`, `6/13` or `6 (chain)`."""
    first, aside = _aside(text)
    if found := re.fullmatch(r"(-?\d{1,2}) ?/ ?(-?\d{1,2})", text):
        first, aside = found.groups()
        if whole(first) + whole(aside) not in _AC_SUMS:
            raise BadInput(f"AC {text} is two armour classes. Give the one that counts now")
    if first.startswith("+"):
        raise BadInput(f"AC {text} is a modifier, and the armour class itself is needed")
    value = whole(first)
    if re.fullmatch(r"-?\d{1,2}", aside) and value + int(aside) in _AC_SUMS:
        descending, ascending = (int(aside), value) if value > _UNARMOURED else (value, int(aside))
        return Read(descending, f"ascending AC {ascending}")
    return Read(value, f"({aside}) after AC" if aside else "")


def ascending_armour_class(text: str) -> Read:
    """The descending AC that an ascending one stands for."""
    given = armour_class(text)
    if given.ignored.startswith("ascending"):  # both were given
        return given
    descending = 2 * _UNARMOURED - given.value
    return Read(descending, given.ignored, f"ascending AC {given.value} is read as AC {descending}")


def check_descending(ac: int, dex: int) -> None:
    """Refuse an AC so high that it must be an ascending one."""
    if ac > _UNARMOURED - min(0, dex):
        raise BadInput(f"AC {ac} looks ascending: here less is better. Give the descending AC, or label it AAC")


def dice(text: str) -> Read:
    """`2d4`, or an old module's `2-8`."""
    text = text.strip("()").replace(" ", "").casefold()
    if found := re.fullmatch(r"([1-9]\d?)-(\d{1,3})", text):
        least, most = int(found[1]), int(found[2])
        text = f"{least}d{most // least}" if most % least == 0 else f"1d{most - least + 1}+{least - 1}"
    read_dice(text)
    return Read(text)


def size(text: str) -> Read:
    """The size that a word or its abbreviation names."""
    word = _aside(text)[0].casefold()
    return Read(SIZES.get(word) or pick(word, dict.fromkeys(SIZES.values()), "size"))


def pronoun(text: str) -> Read:
    """The first of `she/her` or `she/they`."""
    first = re.split(r"[/, ]", text.casefold())[0]
    return Read(PRONOUNS.get(first) or pick(first, dict.fromkeys(PRONOUNS.values()), "pronoun"))


def weapon(text: str) -> Read:
    """The first of `sword +1, dagger`, `rusty sword (1d6)` or `pitchfork 1d6`, as a table of its keys."""
    text = re.sub(r" \+ [a-z ]+(?=\))", "", text)  # as in `claw (1d3 + poison)`
    parts = re.split(r"(?i) ?(?:[,;&/]|\band\b|\bor\b) ?", text)
    first = next(filter(_WEAPON.search, parts), parts[0])
    parts.remove(first)
    roll, known = _ROLL.search(first), _WEAPON.search(first.casefold().replace("two-", "two "))
    magic = re.search(r"[+-] ?\d+", bare := _ROLL.sub("", first))
    name = known[1] if known else " ".join(re.sub(r"[+-] ?\d+|[()]", " ", bare.casefold()).split())
    if name in ("no", "unarmed", "fist", "fists", "shield", *NOTHING):
        return Read(None, text)
    check_slip("" if known else name, "phrase", "weapon")
    table = {"damage": "1d6", **Weapon.PRESETS.get(WEAPONS.get(name, ""), {}), "name": name}
    note = "" if known or roll else f"{quote(name)} is no known weapon, and is given 1d6"
    if roll:
        table["damage"], parts = dice(roll[0]).value, [f"the {magic[0]} of the {name}", *parts] if magic else parts
    elif magic:
        number, sides, plus = read_dice(table["damage"])
        table["damage"] = f"{number}d{sides}{plus + whole(magic[0].replace(' ', '')):+}"
        note = f"the {magic[0]} of the {name} counts for damage only"
    return Read(table, ", ".join(parts), note)


def yes_or_no(text: str) -> Read:
    """True or false, from any of the usual ways to write them."""
    word = text.casefold()
    if word not in (*_YES, "no", "n", "false", "0"):
        raise BadInput(f"needs yes or no, not {quote(text)}")
    return Read(word in _YES)
