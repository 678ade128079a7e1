"""A scenario made ready to play: its game, what a learner sees of it, and its optimum."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, Protocol

from ..files.scenario import ScenarioSource, load_scenario
from ..rules import BadInput, Game, Move, Result, Side, bhakashal
from ..rules.bhakashal.fight import Fight
from ..rules.errors import pick, quote
from ..solver.budget import EXACT_BUDGET, Work
from ..solver.outlook import Outlook
from ..solver.scenario import AnyScenario, bhakashal_only
from ..solver.search import Search, TooLarge
from ..solver.solved import SolvedGame, solved_game
from .observation import Actions, BiddingEncoder, Encoder, FeatureEncoder


class Solution(Protocol):
    """Best play. As a `Policy` it is the `exact` agent."""

    def outlook(self, state: Any, /) -> Outlook: ...

    def options(self, state: Any, /) -> list[tuple[Move, Outlook]]: ...

    def choices(self, state: Any, /) -> Sequence[tuple[Move, float]]: ...


class Bout:
    """One game between the two sides of a scenario. Make one with `Bout.contest` or `Bout.encounter`.

    `game` is what is played: `solved`, or under the full rules the `engine` itself.
    """

    def __init__(self, scenario: AnyScenario, engine: Game[Any], *, full: bool = False) -> None:
        self.scenario = scenario
        self.motives = scenario.motives
        self.engine = engine
        self.full = full
        self.solved = solved_game(engine, self.motives)
        self.game = engine if full else self.solved
        self.start = self.game.start()
        self.mark = Outlook.at(self.game, self.start)  # what losses are counted from
        self.actions = Actions(self.game.actions)
        self.is_contest = isinstance(engine, bhakashal.Contest)
        self._gains: dict[tuple[Any, ...], float] = {}
        self.encoder: Encoder
        if self.is_contest and isinstance(self.game, SolvedGame):
            self.encoder = BiddingEncoder(self.game)
        else:
            self.encoder = FeatureEncoder(self.solved, self.motives, scenario.system)

    @classmethod
    def contest(
        cls, scenario: ScenarioSource, *, held: bool = False, opens: Side | str | float | None = None
    ) -> "Bout":
        """One contest of the solved game. `opens` is a side or the target's chance; left out, the rules decide."""
        found = bhakashal_only(load_scenario(scenario), "A single contest").one_contest()
        if isinstance(opens, str):
            opens = Side(pick(opens, map(str, Side), "side"))
        elif opens is not None and not (isinstance(opens, int | float) and 0 <= opens <= 1):
            raise BadInput(f"opens is a side, or the target's chance from 0 to 1, not {quote(opens)}")
        return cls(found, bhakashal.Contest(found.setup, held=held, opens=opens))

    @classmethod
    def encounter(cls, scenario: ScenarioSource, *, rules: str = "solved") -> "Bout":
        """The whole fight: the `solved` game, with simple effects, or the `full` engine with the scenario's own."""
        found, full = load_scenario(scenario), pick(str(rules), ("solved", "full"), "rules") == "full"
        if not full and isinstance(found.setup, bhakashal.Setup):
            simple = replace(found.setup.house_rules, effects="simple")
            found = replace(found, setup=replace(found.setup, house_rules=simple))
        engine = found.setup.fight()
        # A system whose solved game loses no moves has nothing fuller.
        return cls(found, engine, full=full and solved_game(engine, found.motives) is not engine)

    def gain(self, state: Any, side: Side, result: Result | None) -> float:
        """`side`'s value so far: the costs up to `state`, and its share of the stake if there is a `result`."""
        if not self.is_contest:
            return self.worth(Outlook.at(self.game, state, result), side)
        key = (state.hp, side, result)  # a contest has few of these, and asks at every step
        if key not in self._gains:
            self._gains[key] = self.worth(Outlook.at(self.game, state, result), side)
        return self._gains[key]

    @cached_property
    def solution(self) -> Solution:
        """Best play, solved as it is asked about."""
        if self.full:
            raise BadInput("the full rules have no exact solution. Use the solved game")
        if isinstance(self.engine, bhakashal.Contest):
            from ..solver.bidding.contest import SolvedContest

            contest = SolvedContest(self.engine, self.motives)
            _check_size(contest.odds_work())
            return contest
        if isinstance(self.engine, Fight):
            from ..solver.fight.exact.solved import SolvedFight

            fight = SolvedFight(self.engine, self.motives)
            _check_size(fight.work())
            return fight
        return Search(self.game, self.motives)

    @cached_property
    def optimum(self) -> Outlook:
        """How the bout ends under best play, before any dice."""
        odds = getattr(self.solution, "odds", None)
        return odds() if odds else self.solution.outlook(self.start)

    def worth(self, outlook: Outlook, side: Side, since: Any = None) -> float:
        """What `outlook` is worth to `side`, in HP, with losses counted from the state `since`, or the start."""
        return outlook.value(side, self.motives[side], self.mark if since is None else Outlook.at(self.game, since))

    def value(self, side: Side) -> float:
        """The exact value of the bout to `side`."""
        return self.worth(self.optimum, side)

    def action_values(self, state: Any) -> dict[Move, float]:
        """Each legal move's exact value to the side that moves, from `state` on, with best play after it."""
        side = self.game.mover(state)
        if not isinstance(side, Side):
            raise BadInput("no side is to move here")
        return {move: self.worth(outlook, side, state) for move, outlook in self.solution.options(state)}


def _check_size(work: Work) -> None:
    if not work.fits(EXACT_BUDGET):
        raise TooLarge(
            f"an exact solution would take about {work}. Use fewer HP, grapplers or rounds, or higher floors"
        )
