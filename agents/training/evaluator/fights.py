"""Random fights of the kinds that tables play, and random moments in them."""

from random import Random
from typing import Any

from ....files.scenario import load_scenario
from ....rules.bhakashal.bidding import MOST_ROLLING
from ....rules.bhakashal.fight import Fight, State, sheet
from ....rules.bhakashal.fight.conditions import give
from ....rules.bhakashal.templates import MONSTERS
from ....rules.bhakashal.weapons import Weapon
from ....solver.fight.estimated import limits
from ....solver.motives import MOTIVES
from ....solver.scenario import BhakashalScenario

Table = dict[str, Any]

_CLASSES = {None: 3, "Spider": 3, "Spellbinder": 2, "Mercenary": 6, "Myrmidon": 2, "Slayer": 0.7, "Spartan": 0.4}
_USUAL_WEAPONS = ("dagger", "club", "sword", "short sword", "mace", "spear")
_GANGS = {1: 22, 2: 22, 3: 22, 4: 18, 5: 5, 6: 4, 7: 1.5, 8: 3, 9: 0.5, 10: 1, 12: 1}
_SWITCHES: dict[str, tuple[Any, ...]] = {
    "bidding": ("single",),
    "tie": ("target", "grapplers"),
    "no_critical_while_held": ("release",),
    "one_critical_each": ("held_target",),
    "held_initiative": ("keep",),
    "boost": ("example", "stacked"),
    "leaver_rolls": (True,),
    "hp_on_initiative": (False,),
    "hp_cap": (0, 1, 2, 3, 5, 10),
    "critical": (20, 22, 23, 27, 30),
    "attack_critical": ("natural",),
}
_CONDITIONS = ("numbed", "prone", "disoriented", "stunned", "winded", "blinded", "disarmed", "off_balance", "netted")


def _weighted(rng: Random, weights: dict[Any, Any]) -> Any:
    return rng.choices(list(weights), list(weights.values()))[0]


def _fighter(rng: Random, name: str, level: int, armed: float, plain: bool) -> Table:
    if not plain and level > 3 and rng.random() < 0.07:
        return {"template": rng.choice(list(MONSTERS)), "name": name, "proficient": rng.random() < 0.6}
    hp = min(limits.MOST_HP, max(2, round((level + rng.uniform(0, 1.5)) * rng.uniform(2.2, 7.5))))
    table = {
        "name": name,
        "level": level,
        "hp": hp,
        "class": _weighted(rng, _CLASSES),
        "ac": round(rng.triangular(0, 11, 8)),
    }
    table |= {key: rng.choice((-1, 0, 0, 0, 1, 1, 1, 2, 2, 3)) for key in ("str", "dex")}
    table |= {"con": rng.choice((0, 0, 0, 1, 2)), "proficient": rng.random() < 0.06}
    if rng.random() < armed:
        table["weapon"] = rng.choice(_USUAL_WEAPONS if plain or rng.random() < 0.8 else list(Weapon.PRESETS))
    if not plain and rng.random() < 0.1:  # a monster of the GM's own
        table |= {
            "class": None,
            "str": rng.randint(3, 7),
            "weapon": rng.choice((None, {"damage": f"1d{rng.randint(6, 12)}"})),
        }
        table["hold_damage"] = rng.choice((None, None, "1d4", "1d6", "2d4", "2d6"))
    if not plain and table.get("weapon") and rng.random() < 0.04:
        table["second_weapon"] = "dagger"
    return table | {"mounted": not plain and rng.random() < 0.02}


def _motive(rng: Random, hp: int) -> Any:
    if rng.random() < 0.35:
        return rng.choice(list(MOTIVES))
    stake = rng.randint(2, 18) if rng.random() < 0.88 else round(hp * rng.uniform(0.1, 2), 1)
    table = {"stake": stake, "wound": rng.choice((0, 1, 2, 2, 2, 4)), "floor": rng.choice((1, 1, "half", "half", 3))}
    table |= {"spite": rng.choice((0,) * 6 + (0.5, 1)), "standoff": rng.choice((0.5,) * 16 + (0, 0.25, 1))}
    stays = rng.random() < 0.2
    return table | {"retreats": not stays, "hurt": rng.choice((0, 0, 0.5, 1) if stays else (1,) * 9 + (0.5, 0))}


def _extras(rng: Random, table: Table) -> None:
    """What the exact solver leaves out."""
    encounter, level = table["encounter"], table["target"].get("level", 5)
    if rng.random() < 0.22:
        levels = [max(0, level + rng.randint(-2, 2)) for _ in range(rng.choice((1, 1, 1, 2, 2, 3, 4)))]
        table["allies"] = [
            _fighter(rng, f"Ally {n}", min(limits.MOST_LEVEL, own), 0.7, False) for n, own in enumerate(levels)
        ]
    for key, chance, values in (
        ("morale", 0.3, range(6, 17)),
        ("secure", 0.3, (0, 1, 2, 2, 2, 3, 3, 4)),
        ("melee", 0.08, (True, True, False)),
    ):
        if rng.random() < chance:
            encounter[key] = rng.choice(values)
    if rng.random() < 0.25:
        table["target"]["speed"], speed = rng.choice((9, 12, 15)), rng.choice((9, 12, 15))
        table["grapplers"] = [each | {"speed": speed} for each in table["grapplers"]]
    if rng.random() < 0.14:
        does = rng.choice(({"wins": True}, {"wins": True}, {"str": rng.randint(3, 7)}, {"heals": "2d4+2"}, {"ac": 2}))
        encounter["timed_actions"] = [
            {"name": "Action", "delay": rng.randint(0, 4), "spell": rng.random() < 0.7, **does}
        ]
    if len(table["grapplers"]) > 1 and rng.random() < 0.04:
        table["grapplers"][-1] |= {"weapon": "pole arm", "second_rank": True}


def random_fight(rng: Random, solvable: bool = False) -> BhakashalScenario:
    """One that is `solvable` has simple effects and nothing that the exact solver leaves out, but may be too large."""
    count = rng.choice((1, 1, 2, 2, 2, 3, 3, 4)) if solvable else _weighted(rng, _GANGS)
    level = round(rng.triangular(0, 12.4, 4))
    usual = max(
        0, round(level * rng.uniform(0.3, 1.3) + rng.uniform(-1, 2.5) - min(count, 5) * 0.6 + (count == 1) * 1.5)
    )
    first = _fighter(rng, "Grappler 1", min(limits.MOST_LEVEL, usual), 0.5, solvable)
    gang, alike = [first], rng.random() < 0.55
    for number in range(2, count + 1):
        own = _fighter(rng, "", min(limits.MOST_LEVEL, max(0, usual + rng.randint(-2, 1))), 0.5, solvable)
        same = gang[-1] if alike and (number > 2 or rng.random() < 0.7) else own
        gang.append(same | {"name": f"Grappler {number}"})
    table: Table = {"target": _fighter(rng, "Target", level, 0.55, solvable), "grapplers": gang}
    if solvable:  # with fewer HP for their levels, so that more of them fit
        most = (60, 18, 10, 7)[count - 1]
        table["grapplers"] = [each | {"hp": min(each["hp"], rng.randint(most // 2, most))} for each in gang]
    rounds = rng.choice((1, 2, 2, 3, 3, 4, 4, 4, 5, 6) if solvable else (2, 3, 4, 4, 4, 4, 5, 6, 6, 8, 8, 10, 12))
    table["encounter"] = {"rounds": rounds, "pursuits": rng.choice((0, 0, 0, 0, 0, 1, 1, 1, 2, 2, 3, 4))}
    table["house_rules"] = {key: rng.choice(values) for key, values in _SWITCHES.items() if rng.random() < 0.05}
    table["house_rules"]["effects"] = "simple" if solvable or rng.random() < 0.12 else "full"
    if rng.random() < (0.25 if solvable else 0.72):
        table["story"] = _weighted(rng, {"arrest": 10, "brawl": 2, "subdue": 3, "death": 4})
    else:
        sizes = table["target"].get("hp", 25), sum(each.get("hp", 25) for each in table["grapplers"][:MOST_ROLLING])
        table["motives"] = {"target": _motive(rng, sizes[0]), "grapplers": _motive(rng, sizes[1])}
    if solvable:
        table["encounter"]["melee"] = False
    else:
        _extras(rng, table)
    return load_scenario(table)


def random_start(rng: Random, fight: Fight) -> State:
    """The start of any round, with wounds, holds and conditions that play alone would seldom come to."""
    setup, encounter = fight.setup, fight.setup.encounter
    hurt = rng.choice((0.1, 0.3, 0.7))
    hp = [rng.randint(0 if who else 1, left) if rng.random() < hurt else left for who, left in enumerate(setup.hp)]
    hp[1] = hp[1] or (0 if any(hp[who] for who in setup.gang) else 1)
    standing = [who for who in setup.gang if hp[who]]
    holders = [who for who in setup.first_to_roll(standing, standing) if rng.random() < 0.85] * (rng.random() < 0.5)
    boosts, pursuits = (
        rng.randint(0, sheet.boost_tries(setup)) * (rng.random() < 0.4),
        rng.randint(0, encounter.pursuits),
    )
    state = fight.at_round(rng.randint(1, encounter.rounds), hp, holders, boosts, pursuits)
    if holders and encounter.secure:
        state = state._replace(held_for=rng.randint(1, encounter.secure))
    return state


def with_a_condition(rng: Random, fight: Fight, state: State) -> State:
    """Only at the start of a free round, where no condition can have taken a move away."""
    who = rng.choice([0, *state.standing[:MOST_ROLLING]])
    return give(state, who, rng.choice(_CONDITIONS)) if sheet.full(fight.setup) and not state.holders else state
