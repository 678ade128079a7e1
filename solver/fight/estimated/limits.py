"""How far the evaluator's training went."""

from ....rules import Side, bhakashal
from ...motives import Motives
from ..random_fights import MOST_HP, MOST_LEVEL
from .rough_odds import MOST_PURSUITS, MOST_ROUNDS

LEAST_CRITICAL, MOST_CRITICAL = 20, 30
_MOST_ABILITY, _MOST_STAKE = 7, 3  # the stake in multiples of the side's HP


def unfamiliar(setup: bhakashal.Setup, motives: Motives) -> tuple[str, ...]:
    """What this fight has that none of those which the evaluator was trained on did."""
    fighters, encounter = setup.fighters, setup.encounter
    hp = {side: sum(fighters[who].max_hp for who in setup.members(side)) for side in Side}
    beyond = {
        f"levels above {MOST_LEVEL}": any(one.level > MOST_LEVEL for one in fighters),
        f"more than {MOST_HP} HP": any(one.max_hp > MOST_HP for one in fighters),
        f"modifiers above +{_MOST_ABILITY}": any(
            max(one.str_mod, one.dex_mod, abs(one.situational)) > _MOST_ABILITY for one in fighters
        ),
        f"more than {MOST_ROUNDS} rounds": encounter.rounds > MOST_ROUNDS,
        f"more than {MOST_PURSUITS} pursuits": min(encounter.pursuits, encounter.rounds) > MOST_PURSUITS,
        f"a critical outside {LEAST_CRITICAL} to {MOST_CRITICAL}": not (
            LEAST_CRITICAL <= setup.house_rules.critical <= MOST_CRITICAL
        ),
        "stakes so high": any(motives[side].stake > max(20, _MOST_STAKE * hp[side]) for side in Side),
        "such spite, hurt or price of a wound": any(
            not 0 <= motives[side].spite <= 1 or motives[side].hurt > 1 or motives[side].wound > 4 for side in Side
        ),
    }
    return tuple(name for name, there in beyond.items() if there)
