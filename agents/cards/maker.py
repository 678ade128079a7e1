"""Cards for one side of one scenario."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from ...files.card import Habits, Plan, Rule
from ...rules import Side, bhakashal
from ...rules.errors import fold, pick
from ...solver.bidding.contest import SolvedContest
from ...solver.bidding.opponents import ALL_IN, FIXED_NAMES, Opponent, fixed_opponent
from ...solver.scenario import BhakashalScenario
from .habits import find_habits
from .rivals import BEST_PLAY, Cost, Rival
from .search import Trial, find_rules
from .vocabulary import Vocabulary

_log = logging.getLogger(__name__)

Opponents = tuple[Opponent | None, ...]  # None is best play
USUAL: Opponents = (None, ALL_IN)
_MINOR_EFFORT = 0.25


@dataclass(frozen=True)
class Card:
    """What `make_card` found. `costs` are by opponent, for one contest that starts `held`, or free."""

    scenario: BhakashalScenario
    plan: Plan
    against: str | None
    held: bool
    costs: Mapping[str, Cost]
    habits_exact: bool  # whether the whole fight was solved exactly, for simple effects

    @property
    def exact(self) -> bool:
        return all(cost.exact for cost in self.costs.values())


def opponents_named(against: str | None) -> Opponents:
    if against is None:
        return USUAL
    if fold(against) in (BEST_PLAY, "best", "best_play", "equilibrium"):
        return (None,)
    pick(against.partition(":")[0], [BEST_PLAY, *(name.partition(":")[0] for name in FIXED_NAMES)], "opponent")
    return (fixed_opponent(against),)


class CardMaker:
    """Several cards from one maker share their work. In a free contest, either side opens with equal chance."""

    def __init__(self, scenario: BhakashalScenario, side: Side, held: bool = False) -> None:
        self.scenario, self.side, self.held = scenario, side, held
        self._contests = {
            each: SolvedContest(
                bhakashal.Contest(scenario.setup, held=each, opens=None if each else 0.5), scenario.motives
            )
            for each in (False, True)
        }
        self._words = Vocabulary(self._contests[held].game, side)
        self._rivals: dict[tuple[bool, Opponent | None], Rival] = {}
        self._rules: dict[Opponents, tuple[Rule, ...]] = {}

    def _rival(self, held: bool, opponent: Opponent | None) -> Rival:
        return self._rivals.setdefault((held, opponent), Rival(self._contests[held], self.side, opponent))

    def rules(self, opponents: Opponents = USUAL) -> tuple[Rule, ...]:
        if opponents not in self._rules:
            # Starting from the usual card too keeps a tuned one from being the worse of the two.
            seeded = opponents != USUAL and self._rival(self.held, None).exact
            self._rules[opponents] = find_rules(self._words, self._trials(opponents), self.rules() if seeded else ())
        return self._rules[opponents]

    def _trials(self, opponents: Opponents) -> list[Trial]:
        """The GM will use a card in both kinds of contest, so the other kind counts a little too."""
        return [
            Trial(self._rival(self.held != minor, opponent).paths(self._words, _MINOR_EFFORT if minor else 1), minor)
            for minor in (False, True)
            for opponent in opponents
        ]

    def costs(self, rules: tuple[Rule, ...], opponents: Opponents = USUAL) -> dict[str, Cost]:
        rivals = [self._rival(self.held, opponent) for opponent in dict.fromkeys(opponents)]
        return {rival.name: rival.cost(rules, self._words) for rival in rivals}

    @cached_property
    def _habits(self) -> tuple[Habits, bool]:
        return find_habits(self.scenario)

    def card(self, opponents: Opponents = USUAL) -> Card:
        if not self._rival(self.held, None).exact:
            _log.info("This contest is too large to solve exactly. Searching on sampled rolls, for up to a minute.")
        rules, motives, (habits, exact) = self.rules(opponents), self.scenario.motives, self._habits
        plan = Plan(self.side, motives.target.floor, motives.grapplers.floor, rules, habits)
        against = None if opponents == USUAL else self._rival(self.held, opponents[0]).name
        return Card(self.scenario, plan, against, self.held, self.costs(rules, (*USUAL, *opponents)), exact)
