"""Answers about a swarm: best play, and how many attackers a pin takes."""

import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from ...rules import Move, Policy, Result, Side
from ...rules.swarm import Fight, Pile, Setup, rolls
from ...rules.swarm.fight import DIVE, FORCE, HOLD_BACK, Step
from ...solver.answer import Basis, plain
from ...solver.motives import Motives
from ...solver.outlook import TOLERANCE
from ...solver.progress import Progress
from ...solver.rounds.chain import fate
from ...solver.rounds.graph import OverBudget
from ...solver.rounds.search import RoundSearch
from ...solver.scenario import AnyScenario
from .advisor import Advisor
from .game_answer import GameAnswer, answer_of
from .game_valuers import GameValuers

LIKELY = 0.5  # a pin "takes" as many attackers as make it at least this likely
_WHAT_IF_BUDGET = 250_000
PLAIN_DEFENCE = "the defender keeps the biggest at bay and hurts the weakest, and any allies dive in when they can"


@dataclass(frozen=True)
class Plan:
    """What comes of the swarm's doing the same every round, against `RuleOfThumb`."""

    approach: str
    pinned_by_attackers: tuple[float, ...]  # the chance of a pin within the rounds, for 1 attacker, 2, ...
    attackers_needed: int | None  # None if none of those numbers makes a pin `LIKELY`
    pinned_in_the_end: float | None  # for this swarm with no round limit; None if that is too slow or large to work out
    rounds_to_the_end: float | None  # the mean; None also if the fight may never end


@dataclass(frozen=True, kw_only=True)
class SwarmAnswer(GameAnswer):
    """What `solve` found for a swarm, with some simple plans to compare."""

    forcing_never_pays: bool  # its wounds alone would cost the swarm more than winning is worth
    plans: tuple[Plan, ...]

    @property
    def casualties(self) -> float:
        """Attackers killed, on average."""
        return float(sum(state.hp.count(0) * chance for state, chance in self.ends))

    def to_json(self) -> dict[str, Any]:
        own = ("casualties", "forcing_never_pays", "plans")
        return super().to_json() | {key: plain(getattr(self, key)) for key in own}


@dataclass(frozen=True)
class RuleOfThumb:
    """A policy for either side, the same in every round.

    The defender keeps the biggest at bay, and wounds or attacks the weakest. Allies dive in when they can.
    """

    game: Fight
    approach: Move = HOLD_BACK

    def choices(self, state: Pile) -> Sequence[tuple[Move, float]]:
        """Its one move."""
        if state.step is Step.APPROACH:
            return [(self.approach, 1.0)]
        moves = self.game.moves(state)
        if DIVE in moves:
            return [(DIVE, 1.0)]
        places = {move: move.at - 1 for move in moves if move.at}
        if state.step is not Step.BAY:
            return [(min(places, key=lambda move: state.hp[places[move]]), 1.0)]
        dice = {move: rolls.grapple_dice(self.game.setup.grapplers[place]) for move, place in places.items()}
        return [(max(dice, key=lambda move: dice[move][0] * (dice[move][1] + 1)), 1.0)]


def solve(
    scenario: AnyScenario, exact: bool = False, estimate: bool = False, progress: Progress | None = None
) -> SwarmAnswer:
    """How a swarm's fight ends under best play.

    Where the whole encounter is too large, it may still fit with the defender's side playing by `RuleOfThumb`.
    """
    setup, started = scenario.setup, time.perf_counter()
    thumb, never = RuleOfThumb(setup.fight()), forcing_never_pays(setup, scenario.motives)
    fixed: dict[Side, Policy[Pile]] = {Side.GRAPPLERS: thumb} if never else {}
    advisor = Advisor(scenario, exact, estimate=estimate, valuers=GameValuers(scenario, fixed))
    plainer = Advisor(scenario, estimate=estimate, valuers=GameValuers(scenario, {**fixed, Side.TARGET: thumb}))
    if not advisor.method().exact and plainer.method().exact:
        basis = Basis(False, f"it is too large to solve exactly, so {PLAIN_DEFENCE}")
        found = replace(answer_of(plainer, started, progress), basis=basis)
    else:
        found = answer_of(advisor, started, progress)
    approaches = (HOLD_BACK, FORCE) if setup.target.fends_off else (HOLD_BACK,)
    plans = tuple(plan for approach in approaches if (plan := _plan(setup, approach)))
    return SwarmAnswer(**vars(found), forcing_never_pays=never, plans=plans)


def forcing_never_pays(setup: Setup, motives: Motives) -> bool:
    """Whether the swarm is sure to do better by always holding back, so that no wound needs to be searched.

    If nothing else can hurt it, holding back for ever is worth at least 0. Forcing through is worth at most the stake
    less what its wounds cost at once, and the defender has no HP at risk.
    """
    if setup.allies or setup.target.attacks or not setup.target.fends_off:
        return False
    front = setup.grapplers[: setup.house_rules.most_grappling]
    motive = motives.grapplers
    costs = sorted(
        sum(p * (lost + motive.wound * (2 * lost > attacker.hp)) for lost, p in rolls.damage(1, attacker.hp))
        for attacker in front
    )
    return sum(costs[: setup.target.fends_off]) >= motive.stake


def _plan(setup: Setup, approach: Move) -> Plan | None:
    """None if the plan is too large to work out on the side."""
    room = setup.house_rules.most_grappling
    lined_up = setup.grapplers + setup.grapplers[-1:] * room

    def with_so_many(count: int) -> float:
        return _pinned(replace(setup, grapplers=lined_up[:count]), approach)

    try:
        # The largest first, so that little is wasted if it is too large.
        pinned = [with_so_many(count) for count in range(room, 0, -1)][::-1]
    except OverBudget:
        return None
    # Those who have no room to grapple matter only where they can replace the dead.
    if approach == FORCE or setup.allies or setup.target.attacks:
        with suppress(OverBudget):
            while len(pinned) < len(setup.grapplers) and pinned[-1] < LIKELY - TOLERANCE:
                pinned.append(with_so_many(len(pinned) + 1))
    needed = next((count for count, chance in enumerate(pinned, start=1) if chance > LIKELY - TOLERANCE), None)
    game = setup.fight()
    try:
        end = fate(game, dict.fromkeys(Side, RuleOfThumb(game, approach)), _WHAT_IF_BUDGET)
    except OverBudget:
        end = None
    if end is None:
        return Plan(approach.verb, tuple(pinned), needed, None, None)
    return Plan(approach.verb, tuple(pinned), needed, end.p[Result.HELD], end.rounds)


def _pinned(setup: Setup, approach: Move) -> float:
    game = setup.fight()
    search = RoundSearch(game, Motives(), dict.fromkeys(Side, RuleOfThumb(game, approach)), _WHAT_IF_BUDGET)
    return min(1.0, search.outlook(game.start()).held)
