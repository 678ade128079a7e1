"""Everything that a scenario's report shows, as numbers."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from ...agents.advisor.contest_odds import Odds, odds
from ...agents.advisor.fight_answer import FightAnswer, advisor_to_solve, answer_of
from ...rules import Side
from ...solver.answer import Answer, Basis
from ...solver.budget import BUDGET
from ...solver.progress import Progress, part
from ...solver.scenario import BhakashalScenario
from .fights import Played, boost_worths, by_opener, play_fights
from .spending import Situation, SpendingMap, situations, spending_maps, widest_gap

FIGHTS = 1000
_STAKES = (1, 2, 3, 4, 6, 8, 12, 20)
_FOR_A_STAKE = BUDGET.part(0.2)


class AtStake(NamedTuple):
    """One side's play if a win were worth `stake` to it."""

    stake: float
    odds: Odds
    gaps: dict[Situation, int]  # the widest that is worth paying for
    gaps_exact: bool


@dataclass(frozen=True)
class Findings:
    """What `findings` found."""

    scenario: BhakashalScenario
    contest: Odds  # it and the next three are for those who roll first
    contest_by_opener: dict[Side, Odds]
    maps: list[SpendingMap]
    stakes: dict[Side, list[AtStake]]
    fight: FightAnswer
    worths: Basis  # of the fight's `hp_worth`, and of the next two
    fight_by_opener: dict[Side, Answer]
    boosts: list[float]
    played: Played


def findings(scenario: BhakashalScenario, progress: Progress | None = None) -> Findings:
    """Solve the contest and the whole fight, and play the fight many times."""
    advisor, contest = advisor_to_solve(scenario), scenario.one_contest()
    fight = answer_of(scenario, advisor, part(progress, 0, 0.3))
    played = play_fights(advisor, FIGHTS, part(progress, 0.3, 0.55))
    worths = fight.basis if fight.exact else advisor.method()
    return Findings(
        scenario=scenario,
        contest=odds(scenario),
        contest_by_opener={side: odds(contest, side) for side in Side},
        maps=spending_maps(contest),
        stakes=_stakes(contest, part(progress, 0.65, 1)),
        fight=fight,
        worths=worths,
        fight_by_opener={side: replace(fight, outlook=each, basis=worths) for side, each in by_opener(advisor).items()},
        boosts=boost_worths(advisor),
        played=played,
    )


def _stakes(scenario: BhakashalScenario, progress: Progress) -> dict[Side, list[AtStake]]:
    found = {side: list[AtStake]() for side in Side}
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
    return AtStake(stake, odds(staked, budget=_FOR_A_STAKE), {each: gap for each, (gap, _) in gaps.items()}, exact)
