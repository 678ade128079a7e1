"""Random whole fights at the sizes that tables play. They are frozen: a change needs a new version of the tasks."""

from collections.abc import Sequence
from functools import lru_cache
from random import Random
from typing import Any, TypeVar

from .bout import Bout
from .episode import one_of

_Item = TypeVar("_Item")
_CLASSES = ("Mercenary", "Mercenary", "Myrmidon", "Spartan", "Slayer", "Spider", "Spider", "Spellbinder")
_WEAPONS = (None, None, None, "dagger", "club", "short sword", "sword", "quarterstaff", "chain", "spear")
_EXTRAS = (
    {"name": "Potion of strength", "delay": 2, "str": 5},
    {"name": "Potion of healing", "delay": 2, "heals": "2d4+2"},
    {"name": "Sleep", "delay": 2, "spell": True, "wins": True},
)


def fight_table(number: int, crowded: bool) -> dict[str, Any]:
    """One to four grapplers; or if `crowded`, up to twelve or a beast, with allies, melee, binding and spells."""
    rng = Random(2 * number + crowded)

    def any_of(items: Sequence[_Item]) -> _Item:
        return one_of(items, rng)

    def fighter(name: str, level: int) -> dict[str, Any]:
        hp = sum(any_of(range(3, 9)) for _ in range(level + 1))
        keys = {"name": name, "class": any_of(_CLASSES), "level": level, "hp": hp, "ac": any_of(range(3, 10))}
        keys |= {ability: any_of((0, 0, 1, 1, 2, 3)) for ability in ("str", "dex", "con")}
        return keys | {"speed": any_of((9, 12, 12)), "weapon": any_of(_WEAPONS)}

    level, count = any_of(range(3, 11)), any_of((1, 1, 2, 3, 4, 5, 6, 8, 12) if crowded else (1, 2, 3, 4))
    target = fighter("Target", level)
    # The more of them, the lower their level, so that most fights can go either way.
    grapplers = [fighter(f"Grappler {n + 1}", max(1, level + any_of((0, 1, 2)) - count)) for n in range(count)]
    encounter = {"rounds": any_of(range(3, 7)), "pursuits": any_of((0, 1, 2)), "morale": any_of((None, 8, 11))}
    extras = any_of([[], [], *([extra] for extra in _EXTRAS[: 2 + crowded])])
    allies = []
    if crowded:
        allies = [fighter(f"Ally {n + 1}", max(1, level - 2)) for n in range(any_of((0, 0, 1, 2)))]
        encounter |= {"melee": any_of((False, False, True)), "secure": any_of((None, 2, 3))}
        if count == 1:
            grapplers[0] |= {"class": None, "size": "large", "str": 5, "proficient": True, "hold_damage": "1d6"}
    # Constant-sum, and worth about as much to win as to be knocked out. The grapplers have decided to attack.
    motive = {"stake": target["hp"], "wound": 2, "spite": 1}
    return {
        "title": f"Fight {number}",
        "target": target,
        "grapplers": grapplers,
        "allies": allies,
        "house_rules": {"numbing_blow": "actions", "size_matters": False},
        "encounter": encounter | {"timed_actions": extras},
        "motives": {"target": motive, "grapplers": motive | {"retreats": False}},
    }


@lru_cache(maxsize=2048)
def fight_bout(number: int, crowded: bool) -> Bout:
    """The fight with this number, in the general layout."""
    return Bout.encounter(fight_table(number, crowded), rules="full", general=True)
