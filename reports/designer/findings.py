"""Everything that a scenario's report shows, as numbers."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from ...agents.advisor.contest_odds import Odds, odds
from ...agents.advisor.fight_advisor import FightAdvisor, notices
from ...agents.advisor.fight_answer import hp_worth, simply, solve
from ...rules import Result, Side
from ...solver.budget import BUDGET, Work
from ...solver.outlook import Outlook
from ...solver.scenario import BhakashalScenario
from .fights import Played, boost_worths, by_opener, play_fights
from .spending import Situation, SpendingMap, situations, spending_map, widest_gap

FIGHTS = 1000
_STAKES = (1, 2, 3, 4, 6, 8, 12, 20)
_FOR_A_STAKE = BUDGET.part(0.2)


class AtStake(NamedTuple):
    """One side's play if a win were worth `stake` to it."""

    stake: float
    odds: Odds
    gaps: dict[Situation, int]  # the widest that is worth paying for
    gaps_exact: bool


class FightOdds(NamedTuple):
    """The solver's if they are exact, and otherwise those of the fights that were played."""

    p: Mapping[str, float]
    hp_lost: Mapping[str, float]
    exact: bool


@dataclass(frozen=True)
class Findings:
    scenario: BhakashalScenario
    contest: Odds
    contest_by_opener: dict[Side, Odds]
    maps: list[SpendingMap]
    stakes: dict[Side, list[AtStake]]
    fight: FightOdds  # the next three are exact if this is
    fight_by_opener: dict[Side, Outlook]  # empty if not: an estimate's noise would be larger than the difference
    hp_worth: tuple[dict[int, float], ...]
    boosts: list[float]
    played: Played


def findings(scenario: BhakashalScenario) -> Findings:
    advisor = FightAdvisor(simply(scenario))
    solved = solve(scenario) if advisor.method().exact else None
    played = play_fights(advisor, FIGHTS, notices("Playing fights"))
    return Findings(
        scenario=scenario,
        contest=_odds(scenario, BUDGET),
        contest_by_opener={side: _odds(scenario, BUDGET, side) for side in Side},
        maps=[spending_map(scenario, situation) for situation in situations(scenario.setup)],
        stakes=_stakes(scenario),
        fight=FightOdds(solved.p, solved.hp_lost, True) if solved else _as_played(played),
        fight_by_opener=by_opener(advisor) if solved else {},
        hp_worth=hp_worth(advisor),
        boosts=boost_worths(advisor),
        played=played,
    )


def _as_played(played: Played) -> FightOdds:
    p = {result.value: played.results[result] / played.fights for result in Result}
    return FightOdds(p, {side.value: played.mean(lost) for side, lost in played.hp_lost.items()}, False)


def _odds(scenario: BhakashalScenario, budget: Work, opens: Side | None = None) -> Odds:
    return odds(scenario, opens, budget=budget)


def _stakes(scenario: BhakashalScenario) -> dict[Side, list[AtStake]]:
    progress, found = notices("Trying other stakes"), {side: list[AtStake]() for side in Side}
    tried = [(side, stake) for side in Side for stake in sorted({*_STAKES, scenario.motives[side].stake})]
    for done, (side, stake) in enumerate(tried):
        progress(done / len(tried))
        found[side].append(_at_stake(scenario, side, stake))
    return found


def _at_stake(scenario: BhakashalScenario, side: Side, stake: float) -> AtStake:
    motives = scenario.motives
    staked = replace(scenario, motives=motives.changed(side, replace(motives[side], stake=stake)))
    own = [each for each in situations(scenario.setup) if each.side is side and each.whose_hp == each.who]
    gaps = {each: widest_gap(staked, each) for each in own}
    exact = all(exact for _, exact in gaps.values())
    return AtStake(stake, _odds(staked, _FOR_A_STAKE), {each: gap for each, (gap, _) in gaps.items()}, exact)
