"""Random fights, as scenario tables: most as tables play them, and some with every odd key and house rule."""

from collections.abc import Mapping
from dataclasses import fields
from random import Random
from typing import Any, Literal, get_args, get_origin, get_type_hints

from ...rules.bhakashal import HouseRules
from ...rules.bhakashal.bidding import MOST_ROLLING
from ...rules.bhakashal.extras import Affliction
from ...rules.bhakashal.fighter import Size
from ...rules.bhakashal.templates import MONSTERS
from ...rules.bhakashal.weapons import Weapon
from ..motives import MOTIVES

Table = dict[str, Any]

MOST_LEVEL, MOST_HP = 12, 110
_CLASSES = {None: 3, "Spider": 3, "Spellbinder": 2, "Mercenary": 6, "Myrmidon": 2, "Slayer": 0.7, "Spartan": 0.4}
_USUAL_WEAPONS = ("dagger", "club", "sword", "short sword", "mace", "spear")
_GANGS = {1: 32, 2: 20, 3: 22, 4: 18, 5: 5, 6: 4, 7: 1.5, 8: 3, 9: 0.5, 10: 1, 12: 1}
_STORIES = {None: 9, "brawl": 2, "subdue": 3, "prey": 1, "death": 3}
_ARMOURS = ("leather", "plate")


def _other_values(hint: Any, default: object) -> tuple[Any, ...]:
    values = get_args(hint) if get_origin(hint) is Literal else (False, True) if hint is bool else ()
    return tuple(value for value in values if value != default)


_SWITCHES: Mapping[str, tuple[Any, ...]] = {
    **{each.name: _other_values(get_type_hints(HouseRules)[each.name], each.default) for each in fields(HouseRules)},
    "hp_cap": (0, 1, 2, 3, 5, 10),
    "critical": (20, 22, 23, 27, 30),
    "usual_speed": ("none", 9),
    "mobs": (),
}


class _Maker:
    """`odd` multiplies the chance of each thing that tables seldom have."""

    def __init__(self, rng: Random, odd: float, solvable: bool) -> None:
        self.rng, self.odd, self.solvable = rng, odd, solvable

    def sometimes(self, chance: float) -> bool:
        return self.rng.random() < chance * self.odd

    def extra(self, chance: float) -> bool:
        """For what the exact solver has no place for."""
        return self.sometimes(chance) and not self.solvable

    def weighted(self, weights: Mapping[Any, float]) -> Any:
        return self.rng.choices(list(weights), list(weights.values()))[0]

    def weapon(self) -> Table:
        kind = self.rng.choice(list(Weapon.PRESETS) if self.extra(0.15) else _USUAL_WEAPONS)
        against = {armour: self.rng.randint(-3, 3) for armour in _ARMOURS if self.sometimes(0.02)}
        return {"kind": kind, "against": against}

    def fighter(self, name: str, level: int, armed: float) -> Table:
        rng, level = self.rng, min(MOST_LEVEL, max(0, level))
        hp = min(MOST_HP, max(2, round((level + rng.uniform(0, 1.5)) * rng.uniform(2.5, 7.5))))
        table = {"name": name, "level": level, "hp": hp, "class": self.weighted(_CLASSES)}
        table |= {key: rng.choice((-1, 0, 0, 0, 0, 1, 1, 1, 2, 2, 3)) for key in ("str", "dex")}
        table |= {"ac": min(10, round(rng.triangular(0, 13, 8))), "con": rng.choice((0, 0, 0, 0, 1, 2))}
        if rng.random() < armed:
            table["weapon"] = self.weapon()
            if self.extra(0.04):
                table["second_weapon"] = rng.choice(("dagger", "sai", "club"))
        for key, chance, values in (
            ("proficient", 0.05, (True,)),
            ("situational", 0.02, (-2, -1, 1, 2)),
            ("armour", 0.05, _ARMOURS),
            ("fists_against", 0.02, ({"plate": -2},)),
            ("size", 0.03, get_args(Size)),
            ("max_hp", 0.06, (min(MOST_HP, hp + hp // 2), min(MOST_HP, 2 * hp), min(MOST_HP, 2 * hp + 2))),
        ):
            if self.sometimes(chance):
                table[key] = rng.choice(values)
        return table | {"mounted": self.extra(0.02)}

    def monster(self, name: str, level: int) -> Table:
        """A stock one, or one of the GM's own."""
        rng = self.rng
        if rng.random() < 0.75:
            return {"template": rng.choice(list(MONSTERS)), "name": name}
        weapon = rng.choice((None, {"damage": f"1d{rng.randint(4, 12)}", "natural": rng.random() < 0.5}))
        own = {"class": None, "str": rng.randint(3, 7), "size": rng.choice(("large", "large", "huge"))}
        own |= {"hold_damage": rng.choice((None, None, "1d4", "1d6", "2d4", "2d6")), "proficient": rng.random() < 0.4}
        return self.fighter(name, max(3, level), 0) | own | {"weapon": weapon}

    def gang(self, count: int, level: int) -> list[Table]:
        """The more of them, the lower their level, so that most fights can go either way."""
        rng = self.rng
        usual = round(level * rng.uniform(0.3, 1.3) + rng.uniform(-1, 2.5) - min(count, 5) * 0.6 + (count == 1) * 1.5)
        beasts = not self.solvable and rng.random() < (0.6, 0.1, 0.02)[min(count, 3) - 1]
        gang, alike = [self.monster("", level) if beasts else self.fighter("", usual, 0.5)], rng.random() < 0.65
        for number in range(2, count + 1):
            same = alike and (number > 2 or rng.random() < 0.75)
            gang.append(gang[-1] if same else self.fighter("", usual + rng.randint(-2, 1), 0.5))
        if self.solvable:  # with fewer HP for their levels, so that more of them fit
            most = (60, 18, 10, 7)[count - 1]
            gang = [each | {"hp": min(each["hp"], rng.randint(most // 2, most))} for each in gang]
        if count > 1 and self.extra(0.03):
            gang[-1] = gang[-1] | {"weapon": "pole arm", "second_rank": True}
        return [each | {"name": f"Grappler {number}"} for number, each in enumerate(gang, start=1)]

    def motive(self, hp: int) -> Any:
        rng = self.rng
        if rng.random() < 0.3:
            return rng.choice(list(MOTIVES))
        stake = rng.randint(2, 18) if rng.random() < 0.75 else round(hp * rng.uniform(0.1, 2), 1)
        table = {
            "stake": stake,
            "wound": rng.choice((0, 1, 2, 2, 2, 4)),
            "floor": rng.choice((1, 1, "half", "half", 3)),
        }
        table |= {"spite": rng.choice((0,) * 6 + (0.5, 1, 1)), "standoff": rng.choice((0.5,) * 16 + (0, 0.25, 1))}
        stays = rng.random() < 0.2
        return table | {"retreats": not stays, "hurt": rng.choice((0, 0, 0.5, 1, 1) if stays else (1,) * 9 + (0.5, 0))}

    def timed_action(self, number: int) -> Table:
        rng = self.rng
        does = ({"wins": True}, {"wins": True}, {"str": rng.randint(3, 7)}, {"heals": "2d4+2"}, {"ac": 2}, {"dex": 4})
        return {"name": f"Action {number}", "delay": rng.randint(0, 4), "spell": rng.random() < 0.7, **rng.choice(does)}

    def critical(self, number: int) -> Table:
        rng = self.rng
        does = ({"damage": "1d12"}, {"extra_damage": "1d4-1"}, {"conditions": rng.sample(get_args(Affliction), 2)})
        whose = {"by": rng.choice((None, "Target", "Grappler 1")), "unarmed": rng.random() < 0.3}
        return {"name": f"Critical {number}", **whose, **rng.choice(does)}

    def encounter(self, has_story: bool) -> Table:
        rng, table = self.rng, Table()
        for key, chance, values in (
            ("rounds", 0.2 if has_story else 0.8, (1, 2, 2, 3, 3, 4, 4, 5, 6, 6, 8, 10, 12)),
            ("pursuits", 0.12 if has_story else 0.45, (0, 1, 1, 1, 2, 2, 3, 4)),
            ("morale", 0.1 if has_story else 0.25, ("none", "none", *range(6, 17))),
            ("secure", 0.12 if has_story else 0.25, ("none", 0, 1, 2, 2, 3, 3, 4)),
            ("start", 0.12, ("surprised", "held")),
        ):
            if rng.random() < chance:
                table[key] = rng.choice(values)
        if self.solvable or self.sometimes(0.04):
            table["melee"] = not self.solvable and rng.random() < 0.7
        for key, chance, make in (("timed_actions", 0.25, self.timed_action), ("criticals", 0.02, self.critical)):
            if self.extra(chance):
                table[key] = [make(number) for number in range(rng.choice((1, 1, 1, 2, 4)))]
        return table

    def fight(self) -> Table:
        rng = self.rng
        level = round(rng.triangular(0, MOST_LEVEL + 0.4, 4))
        count = rng.choice((1, 1, 2, 2, 2, 3, 3, 4)) if self.solvable else self.weighted(_GANGS)
        hunted = not self.solvable and count > 1 and rng.random() < 0.08
        target = self.monster("Target", level) if hunted else self.fighter("Target", level, 0.6)
        gang = self.gang(count, target.get("level", 6) + 4 * hunted)
        if self.extra(0.03):
            target["thrown"] = [self.weapon() for _ in range(rng.randint(1, 4))]
        if self.extra(0.12):
            target["speed"], speed = rng.choice((None, 9, 12, 15)), rng.choice((None, 9, 12, 15))
            gang = [each | {"speed": speed} if speed else each for each in gang]
        table: Table = {"target": target, "grapplers": gang}
        if not self.solvable and rng.random() < 0.2:
            numbers = range(1, 1 + rng.choice((1, 1, 1, 2, 2, 3, 4)))
            table["allies"] = [self.fighter(f"Ally {number}", level + rng.randint(-2, 2), 0.7) for number in numbers]
        if has_story := rng.random() < (0.5 if self.solvable else 0.8):
            table |= {"story": story} if (story := self.weighted(_STORIES)) else {}
        else:
            sizes = target.get("hp", 25), sum(each.get("hp", 25) for each in gang[:MOST_ROLLING])
            table["motives"] = {"target": self.motive(sizes[0]), "grapplers": self.motive(sizes[1])}
        rules = {key: rng.choice(values) for key, values in _SWITCHES.items() if values and self.sometimes(0.025)}
        rules["effects"] = "simple" if self.solvable or rng.random() < 0.05 else "full"
        return table | {"encounter": self.encounter(has_story), "house_rules": rules}


def random_fight(rng: Random, odd: float = 1, solvable: bool = False) -> Table:
    """A scenario's table. `odd` multiplies the chance of each key and house rule that tables seldom use.

    One that is `solvable` has simple effects and nothing that the exact solver has no place for, but may be too large.
    """
    return _Maker(rng, odd, solvable).fight()
