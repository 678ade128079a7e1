"""Rolls that lead to much the same thing, grouped so that one of each group is searched for all of it."""

from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from ....rules.bhakashal.fight import Fight, State, Step, sheet
from ....rules.bhakashal.fight.blows import in_reach
from ....rules.bhakashal.fight.rounds import coils
from ....rules.bhakashal.fight.state import Why
from ....rules.dice import D20

Chances = Sequence[tuple[int, float]]
_NEAR, WITHIN_REACH = 2, 5  # how far short a roll may fall and still be worth HP


class Groups(NamedTuple):
    """The rolls to search with their groups' chances, and for every roll the place of its group."""

    searched: Chances
    places: dict[int, int]


def _grouped(chances: Chances, kind: Callable[[int], Hashable], halves: bool = False) -> Groups:
    """Runs of one kind, each stood for by its middle. With `halves`, a run is split so that its mean is kept."""
    searched, places = list[tuple[int, float]](), dict[int, int]()
    for _, alike in groupby(chances, lambda pair: kind(pair[0])):
        run = list(alike)
        split = len(run) // 2 if halves and (len(run) > 3 or len(run) == 2) else 0
        for part, rounded in ((run[:split], -0.01), (run[split:], 0.01)):
            if chance := sum(p for _, p in part):
                mean = sum(roll * p for roll, p in part) / chance + rounded
                places |= {roll: len(searched) for roll, _ in part}
                searched.append((min((roll for roll, _ in part), key=lambda roll: abs(roll - mean)), chance))
    return Groups(searched, places)


@lru_cache(maxsize=4096)
def _attack(bonus: int, critical: int) -> Groups:
    return _grouped(D20, lambda die: sheet.grade(die + bonus, critical))


@lru_cache(maxsize=512)
def _test(need: int, may_buy: bool) -> Groups:
    return _grouped(D20, lambda die: sum(need - die > short for short in (0, _NEAR, WITHIN_REACH)[: 1 + 2 * may_buy]))


@lru_cache(maxsize=16384)
def _damage(harm: sheet.Harm, hp: int, to_wound: int) -> Groups:
    chances = harm.dice.chances

    def outcome(roll: int) -> tuple[bool, bool]:
        dealt = harm.of(roll)
        return dealt >= hp, dealt >= to_wound

    groups = _grouped(chances, outcome)
    return (
        _grouped(chances, outcome, halves=True)
        if len(groups.searched) == 1 and not outcome(chances[0][0])[0]
        else groups
    )


def roll_groups(fight: Fight, state: State) -> Groups:
    setup, now = fight.setup, state.now
    match now.step:
        case Step.ATTACK:
            return _attack(*sheet.aim(setup, state, state.blow))
        case Step.DAMAGE | Step.COILS:
            if now.blow:
                harm, at = sheet.harm(setup, state, now.blow), now.blow.at
            else:
                dice = coils(setup, state)
                harm, at = sheet.Harm(dice, 1, dice.plus, 0), 0
            beyond = harm.of(harm.dice.number * harm.dice.sides) + 1  # all more HP than this are alike
            to_wound = state.hp[at] - setup.fighters[at].half + 1
            return _damage(harm, min(state.hp[at], beyond), min(to_wound, beyond) if to_wound > 0 else beyond)
        case Step.SAVE:
            return _test(sheet.SAVE - sheet.pending_save_bonus(setup, state), now.why is not Why.RESIST)
        case Step.HAUL:
            return _test(setup.house_rules.critical - sheet.grapple_bonus(setup, state, now.who), True)
        case Step.MORALE:
            return _test(setup.encounter.morale or 0, False)
        case Step.STRAY:
            reach = in_reach(state)
            return _grouped(fight.chances(state), lambda roll: state.side_of(reach[roll - 1]))
        case Step.CONTEST:  # only when some of its dice are down
            waiting = sum(who >= len(now.scores) for who in sheet.rollers(setup, state))
            return _grouped(D20, lambda die: (die - 1) // (1, 1, 5, 10, 10)[waiting])
        case Step.HEALING | Step.EFFECT_DICE:
            return _grouped(fight.chances(state), lambda _: 0, halves=True)
    return _grouped(fight.chances(state), lambda roll: roll)
