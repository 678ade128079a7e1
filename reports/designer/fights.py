"""What initiative and boosts are worth in a whole fight, and how played fights turn out."""

import math
from collections import Counter
from itertools import pairwise
from random import Random
from typing import NamedTuple

from ...agents.advisor.advisor import Advisor
from ...agents.advisor.fight_answer import quick_player
from ...rules import Policy, Result, Side
from ...rules.bhakashal.fight import Fight, Position, Step
from ...rules.game import policy_steps
from ...solver.answer import Basis
from ...solver.outlook import Z95, Outlook
from ...solver.progress import Progress

_MOST_TURNS = 20_000


class Played(NamedTuple):
    """How many of the fights had each figure."""

    player: str
    results: Counter[Result]
    rounds_held: Counter[int]  # rounds that ended with the target held
    hp_lost: dict[Side, Counter[int]]

    @property
    def fights(self) -> int:
        """How many were played."""
        return self.results.total()

    @property
    def basis(self) -> Basis:
        """How the figures were got, with the widest margin that a chance can have."""
        return Basis(False, f"{self.fights:,} fights played by {self.player}", Z95 * 0.5 / math.sqrt(self.fights))

    def mean(self, counts: Counter[int]) -> float:
        """The mean of one of its counted figures."""
        return sum(figure * fights for figure, fights in counts.items()) / self.fights


def play_fights(advisor: Advisor, most: int, progress: Progress) -> Played:
    """Long fights are fewer. They are counted in turns and the seed is fixed, so every machine plays the same ones."""
    fight, rng, (policy, player) = advisor.bhakashal.fight, Random(0), quick_player(advisor)
    played = Played(player.method, Counter(), Counter(), {side: Counter() for side in Side})
    start, turns = fight.start(), 0
    while (done := max(played.fights / most, turns / _MOST_TURNS)) < 1:
        progress(done)
        end, rounds, taken = _play(fight, policy, rng)
        turns += taken
        played.results[fight.ending(end).result] += 1
        played.rounds_held[rounds] += 1
        for side, lost in played.hp_lost.items():
            lost[fight.health(start, side).hp - fight.health(end, side).hp] += 1
    return played


def _play(fight: Fight, policy: Policy[Position], rng: Random) -> tuple[Position, int, int]:
    """The last state, the rounds held and the turns taken."""
    state, rounds, turns = fight.start(), 0, 0
    for before, move, state in policy_steps(fight, fight.start(), dict.fromkeys(Side, policy), rng):
        turns += bool(move) and (state.step is not before.step or fight.mover(state) is not fight.mover(before))
        rounds += state.round > before.round and state.held
    return state, rounds + (fight.ending(state).result is Result.HELD), turns


def by_opener(advisor: Advisor) -> dict[Side, Outlook]:
    """How the fight ends once each side has won the first round's initiative, with no HP lost yet."""
    fight = advisor.bhakashal.fight
    return {side: advisor.valuer().outlook(fight.at_step(fight.start(), Step.CONTEST, side)) for side in Side}


def boost_worths(advisor: Advisor) -> list[float]:
    """What his first try at a boost, his second and so on are worth to a target who is held as round 2 starts."""
    fight, motive = advisor.bhakashal.fight, advisor.scenario.motives.target
    setup, since = fight.setup, Outlook.at(fight, fight.start())
    tries, holders = setup.target.boost_tries, setup.first_to_roll(setup.gang)
    if setup.encounter.rounds == 1:
        return []
    states = (fight.at_round(2, holders=holders, boosts=tries - left) for left in range(tries + 1))
    values = (advisor.valuer().outlook(state).value(Side.TARGET, motive, since) for state in states)
    return [more - fewer for fewer, more in pairwise(values)]
