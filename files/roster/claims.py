"""Which of an entry's stats count, where two claim the same thing or one shows how to read another."""

import re

from ...rules.bhakashal import HouseRules
from ...rules.errors import BadInput, at, quote
from . import values
from .model import Entry, Stat
from .words import ABILITIES, HP_KEYS

# A block with its own level is no stock monster, whatever its name.
_REPLACED_BY = {"aac": {"ac"}, "template": {"level", "hd", "class"}}
_RIVALS = {"level": {"hd"}, "hd": {"level"}, "class": {"hd"}, "max_hp": {"hp"}, "current": {"hp"}}


def used_stats(entry: Entry, rules: HouseRules) -> list[Stat]:
    """Joined ones are parted and blanks are dropped. Each other one that does not count is listed as ignored."""
    stats = []
    for stat in entry.stats:
        with at(entry.place_of(stat)):
            parts = _parted(stat._replace(text=values.unwrapped(stat.text)))
        stats += [_without_point(part) for part in parts if not values.is_nothing(part.text)]
    stats = _with_scores_marked(_as_on_a_sheet(entry, _undoubted(entry, stats)))
    keys = {stat.key for stat in stats}
    rolled = (re.search(r"\((\d+)d\d", stat.text) for stat in stats if stat.key == "hp")
    if not keys & {"level", "hd"} and (dice := next(filter(None, rolled), None)):  # as in `Hit Points 11 (2d8 + 2)`
        stats.append(Stat("hd", "hit dice", dice[1]))
        keys.add("hd")
    # An INT in words, a height or a dwarf's hold plays no part in a fight, and is not worth refusing a roster for.
    scores = r"[3-9]|1[0-8]" if rules.ability_scores == "classic" else "0"
    usable = {"int": rf"[+-]\d+|[0-3]|.*[(\[][+-]\d+[)\]]|{scores}", "int!": scores}
    usable |= {"size": r"\D.*", "hold_damage": r".*\d.*"} | ({"hd": r"(?!d\d).*"} if "level" in keys else {})
    used: list[Stat] = []
    for stat in stats:
        key = stat.key.rstrip("!")
        is_replaced = keys & _REPLACED_BY.get(key, set()) or (f"{key}+" in keys and stat.text[0] not in "+-")
        is_spare = key == "weapon" and any(each.key == key for each in used)  # the first is the one in hand
        is_unusable = not re.fullmatch(usable.get(stat.key, ".*"), stat.text)
        if not (key == "other" or is_replaced or is_spare or is_unusable):
            used.append(stat._replace(key="int!") if _may_be_an_animals(stat, stats) else stat)
        elif stat.label != "name":
            entry.ignored.append(stat.text if key in ("weapon", "template") else f"{stat.label} {stat.text}")
    return used


def _parted(stat: Stat) -> list[Stat]:
    """`S/D/C +1/–/+2` as three stats."""
    keys = stat.key.split("/")
    if len(keys) == 1:
        return [stat]
    if values.is_nothing(stat.text) or stat.text == "0":
        return [stat._replace(key=key) for key in keys]
    texts = stat.text.split("/") if "/" in stat.text else stat.text.replace(",", " ").split()
    if len(texts) != len(keys) or any(len(text.strip()) > 3 and text.strip().isdecimal() for text in texts):
        values.refuse_date(stat.text, stat.key)
        raise BadInput(f"needs {len(keys)} values with slashes between, not {quote(stat.text)}")
    labels = stat.label.split("/") if stat.label.count("/") == len(keys) - 1 else keys
    return [Stat(key, label, text.strip(), stat.place) for key, label, text in zip(keys, labels, texts, strict=True)]


def _without_point(stat: Stat) -> Stat:
    return stat._replace(text=values.without_point(stat.text)) if stat.key.rstrip("+!") in ABILITIES else stat


def _undoubted(entry: Entry, stats: list[Stat]) -> list[Stat]:
    """A stat that may be a spell's or an attack's gives way to the fighter's own. With none, it is refused."""
    sure = [stat for stat in stats if not stat.doubt]
    keys = {stat.key for stat in sure}
    for stat in (stat for stat in stats if stat.doubt):
        what = "HP" if stat.key in HP_KEYS else stat.key.upper() if len(stat.key) < 4 else stat.key
        if not keys & {stat.key, *_RIVALS.get(stat.key, ())}:
            raise BadInput(
                f"{entry.place_of(stat)}: can't tell whether {quote(stat.text)} is his own {what} or belongs to "
                f"{quote(stat.doubt)}. Give his {what} apart from those words, or put them after 'notes:'"
            )
        entry.ignored.append(f"{stat.label} {stat.text}")
    return sure


def _as_on_a_sheet(entry: Entry, stats: list[Stat]) -> list[Stat]:
    """Bhakashal's sheets list S I W D C C. The last is charisma, and the modifiers come from the game's own table."""
    scores = [stat for stat in stats if stat.key in ABILITIES]
    is_sheet = [stat.label.upper() for stat in scores] == [*"SIDCC"]
    read = []
    for stat in stats:
        given = re.fullmatch(r"(\d+) ?[(\[]([+-]\d+|0)[)\]].*", stat.text)
        if is_sheet and stat is scores[-1]:
            entry.ignored.append(f"charisma {stat.text}")
        elif is_sheet and stat in scores and given:
            entry.ignored.append(f"the score in {stat.key.upper()} {stat.text}")
            read.append(stat._replace(text=f"{int(given[2]):+}"))
        elif stat.key == "hp":
            hit_points = values.without_half(stat.text, is_sheet)
            entry.ignored += filter(None, [hit_points.ignored])
            entry.notes += filter(None, [hit_points.note])
            read.append(stat._replace(text=hit_points.value))
        else:
            read.append(stat)
    return read


def _with_scores_marked(stats: list[Stat]) -> list[Stat]:
    """Beside a score, a 1, 2 or 3 with no sign is a score too."""
    if not any(stat.key in ABILITIES and re.fullmatch(r"[4-9]|[12]\d", stat.text) for stat in stats):
        return stats
    return [stat._replace(key=f"{stat.key}!") if _is_small(stat) else stat for stat in stats]


def _is_small(stat: Stat) -> bool:
    return stat.key in ABILITIES and stat.text in ("1", "2", "3")


def _may_be_an_animals(stat: Stat, stats: list[Stat]) -> bool:
    """Animals have INT scores of 1 to 3, so those are modifiers only beside others that have no sign."""
    others = (each for each in stats if each.key in ABILITIES[:3] and each.text in ("0", "1", "2", "3"))
    return stat.key == "int" and _is_small(stat) and not any(others)
