"""What initiative and boosts are worth in a whole fight, and how played fights turn out."""

import math
from collections import Counter
from itertools import pairwise
from random import Random
from typing import NamedTuple

from ...agents.advisor.answers import values
from ...agents.advisor.fight_advisor import FightAdvisor
from ...rules import CHANCE, PASS, Move, Policy, Result, Side, bhakashal
from ...rules.bhakashal.bidding import Bidding, Stage
from ...rules.bhakashal.fight import Fight, State, Step, sheet
from ...rules.game import draw
from ...solver.bidding.table import table_work
from ...solver.fight.exact.solution import Progress
from ...solver.fight.rough import RoughFight, RoughHabits
from ...solver.outlook import Z95, Outlook
from ...solver.playouts import WholeTurns
from ...solver.solved import SolvedGame

_SLOWEST_BIDDING = 0.1  # seconds, for a high roll: past this, playing many fights perfectly takes too long
_HIGH_ROLL = 16
_MOST_TURNS = 20_000


class Player(NamedTuple):
    policy: Policy[State]
    solved: bool  # whether it plays the exact solution, or only looks one step ahead


class Played(NamedTuple):
    """How many of the fights had each figure."""

    solved: bool
    results: Counter[Result]
    rounds_held: Counter[int]  # rounds that ended with the target held
    hp_lost: dict[Side, Counter[int]]

    @property
    def fights(self) -> int:
        return self.results.total()

    @property
    def margin(self) -> float:
        """Any share of the fights is within this, at 95%."""
        return Z95 * 0.5 / math.sqrt(self.fights)

    def mean(self, counts: Counter[int]) -> float:
        return sum(figure * fights for figure, fights in counts.items()) / self.fights


def player(advisor: FightAdvisor) -> Player:
    """The best play for both sides that is quick enough for many fights."""
    fight, motives = advisor.fight, advisor.scenario.motives
    setup, game = fight.setup, SolvedGame(bhakashal.Contest(fight.setup), motives)
    scores = tuple(_HIGH_ROLL + bonus for bonus in setup.bonuses(setup.hp))
    high = Bidding(scores, setup.hp, (0,) * len(scores), Side.TARGET, Stage.SPENDING, False)
    if isinstance(advisor.solver, RoughFight) or table_work(game, high).seconds > _SLOWEST_BIDDING:
        return Player(WholeTurns(fight, RoughHabits(fight, motives).turn), False)
    return Player(WholeTurns(fight, advisor.turn), True)


def play_fights(advisor: FightAdvisor, most: int, progress: Progress) -> Played:
    """Long fights are fewer. They are counted in turns and the seed is fixed, so every machine plays the same ones."""
    fight, rng, (policy, solved) = advisor.fight, Random(0), player(advisor)
    played, start, turns = Played(solved, Counter(), Counter(), {side: Counter() for side in Side}), fight.start(), 0
    while (done := max(played.fights / most, turns / _MOST_TURNS)) < 1:
        progress(done)
        end, rounds, taken = _play(fight, policy, rng)
        turns += taken
        played.results[fight.ending(end).result] += 1
        played.rounds_held[rounds] += 1
        for side, lost in played.hp_lost.items():
            lost[fight.health(start, side).hp - fight.health(end, side).hp] += 1
    return played


def _play(fight: Fight, policy: Policy[State], rng: Random) -> tuple[State, int, int]:
    """The last state, the rounds held and the turns taken."""
    state, rounds, turns = fight.start(), 0, 0
    while (mover := fight.mover(state)) is not None:
        before = state
        if mover is CHANCE:
            state = fight.after_roll(state, draw(fight.chances(state), rng))
        else:
            state = fight.after(state, draw(policy.choices(state), rng))
            turns += state.step is not before.step or fight.mover(state) is not mover
        rounds += state.round > before.round and state.held
    return state, rounds + (fight.ending(state).result is Result.HELD), turns


def by_opener(advisor: FightAdvisor) -> dict[Side, Outlook]:
    """How the fight ends once each side has won the first round's initiative, with no HP lost yet."""
    start = advisor.fight.start()
    return {side: advisor.outlook(start._replace(first=side).go(Step.CONTEST)) for side in Side}


def boost_worths(advisor: FightAdvisor) -> list[float]:
    """What his first try at a boost, his second and so on are worth to a target whom all hold as round 2 starts.

    An estimate looks no further than the try at hand, so it gives only the first.
    """
    fight, motives = advisor.fight, advisor.scenario.motives
    tries, since = sheet.boost_tries(fight.setup), Outlook.at(fight, fight.start())
    if not tries or fight.setup.encounter.rounds == 1:
        return []

    def held(left: int) -> State:
        return fight.at_round(2, holders=fight.start().standing, boosts=tries - left)

    if advisor.method().exact:
        outlooks = [advisor.outlook(held(left)) for left in range(tries + 1)]
    else:
        options = dict(advisor.options(held(tries).go(Step.BOOST)))
        outlooks = [options[PASS], options[Move("boost", 0)]]
    return [more - fewer for fewer, more in pairwise(values(each, motives, since)[Side.TARGET] for each in outlooks)]
