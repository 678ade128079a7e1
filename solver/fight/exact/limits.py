"""What a scenario can say that the exact solver has no place for."""

from ....rules import bhakashal


def cannot_solve(setup: bhakashal.Setup) -> tuple[str, ...]:
    """What is part of the fight even under simple effects, and so rules out an exact answer."""
    parts = [part for part in setup.extensions if not part.startswith(("spell", "binding"))]
    ranked = not setup.house_rules.second_rank_grapples and any(one.second_rank for one in setup.grapplers)
    return (*parts, *["second rank"] * ranked)


def left_out(setup: bhakashal.Setup) -> tuple[str, ...]:
    """What the scenario says that only full effects have, and so an exact answer leaves out."""
    encounter, fighters = setup.encounter, setup.fighters
    weapons = [weapon for one in fighters for weapon in (one.weapon, one.second_weapon) if weapon]
    speeds = setup.speeds[0] is not None and any(setup.speeds[who] is not None for who in setup.gang)
    has = {
        "speed": speeds and encounter.pursuits,
        "mounts": any(one.mounted for one in fighters),
        "timed actions": encounter.timed_actions,
        "morale": encounter.morale is not None,
        "weapon criticals": any(weapon.criticals or weapon.disarms for weapon in weapons),
        "second weapons' blows": any(one.second_weapon for one in fighters),
        "thrown weapons": setup.target.thrown,
        "the GM's own criticals": encounter.criticals,
    }
    return tuple(name for name, there in has.items() if there)
