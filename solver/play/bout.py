"""A scenario made ready to play: its game, what a learner sees of it, and its optimum."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, Protocol, cast

from ...files.scenario import ScenarioSource, load_scenario
from ...rules import BadInput, Game, Move, Result, Side, bhakashal
from ...rules.bhakashal.fight import Fight
from ...rules.compiled import load
from ...rules.errors import pick, quote
from ...rules.systems import need_bidding, system_of
from ..budget import EXACT_BUDGET, Work
from ..outlook import Outlook
from ..scenario import AnyScenario, bhakashal_only
from ..search import Search, TooLarge
from ..solved import SolvedGame, solved_game
from .observation import BID_ACTIONS, Actions, BiddingEncoder, Encoder, FeatureEncoder, FightEncoder

if TYPE_CHECKING:
    from ..bidding.contest import SolvedContest

_MOST_GAINS = 20_000
_MOST_SEARCHED = 1_000_000


class Solution(Protocol):
    """Best play. As a `Policy` it is the `exact` agent."""

    def outlook(self, state: Any, /) -> Outlook: ...

    def options(self, state: Any, /) -> list[tuple[Move, Outlook]]: ...

    def choices(self, state: Any, /) -> Sequence[tuple[Move, float]]: ...


class Bout:
    """One game between the two sides of a scenario. Make one with `Bout.contest` or `Bout.encounter`.

    `game` is what is played: `solved`, which leaves out the moves that the solver never makes, or with `every_move` the
    `engine` itself. A `full` bout has the scenario's own effects, and so no exact solution.
    """

    def __init__(
        self, scenario: AnyScenario, engine: Game[Any], *, full: bool = False, every_move: bool = False
    ) -> None:
        self.scenario = scenario
        self.motives = scenario.motives
        self.engine = engine
        self.full = full
        self.solved = solved_game(engine, self.motives)
        self.game = engine if every_move else self.solved
        self.start = self.game.start()
        self.mark = Outlook.at(self.game, self.start)  # what losses are counted from
        self.has_bidding = system_of(scenario.setup).bidding
        self.is_contest = isinstance(engine, bhakashal.Contest)
        self.is_fight = self.has_bidding and not self.is_contest  # a whole Bhakashal one
        self.minds_all = self.is_contest or all(self.motives[side].hurt == 1 for side in Side)
        self._gains: dict[tuple[Any, ...], float] = {}
        self.encoder: Encoder
        if self.is_contest:
            self.encoder, self.actions = BiddingEncoder(self.bidding_game), BID_ACTIONS
        elif self.is_fight:
            load()
            self.encoder = encoder = FightEncoder(self.bidding_game, every_move)
            self.actions = encoder.actions
        else:
            self.encoder, self.actions = FeatureEncoder(engine, self.motives, scenario.system), Actions(engine.actions)

    def __reduce__(self) -> tuple[Any, ...]:
        """Without its solution, which is large and holds locks."""
        return partial(Bout, full=self.full, every_move=self.game is not self.solved), (self.scenario, self.engine)

    def __deepcopy__(self, _: object) -> "Bout":
        return self  # it never changes, so copies of an environment share it and its solution

    @property
    def bidding_game(self) -> SolvedGame[Any]:
        """`solved`, in a system that has bidding."""
        return cast(SolvedGame[Any], self.solved)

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
    def encounter(cls, scenario: ScenarioSource, *, rules: str = "solved", general: bool = False) -> "Bout":
        """The whole fight: the `solved` game, with simple effects, or the `full` engine with the scenario's own.

        A `general` bout has the observations and actions that every Bhakashal fight shares, and under either rules each
        side keeps to its motive's `floor` and `retreats`.
        """
        found, full = load_scenario(scenario), pick(str(rules), ("solved", "full"), "rules") == "full"
        if general:
            need_bidding(found.setup, "The general fight")
        if not system_of(found.setup).bidding:  # its solved game loses no moves, so it has nothing fuller
            return cls(found, found.setup.fight())
        if not full:
            simple = replace(found.setup.house_rules, effects="simple")
            found = replace(found, setup=replace(found.setup, house_rules=simple))
        return cls(found, Fight(found.setup, general), full=full, every_move=full and not general)

    @classmethod
    def for_npcs(cls, scenario: AnyScenario) -> "Bout":
        """The whole fight as a table plays it, with each side kept to its motive's `floor` and `retreats`."""
        return cls(scenario, scenario.setup.fight(), full=system_of(scenario.setup).bidding)

    @property
    def general(self) -> bool:
        """Whether it has the observations and actions that every Bhakashal fight shares."""
        return isinstance(self.engine, Fight) and self.engine.general

    def gain(self, state: Any, side: Side, result: Result | None, blow_discount: float = 0) -> float:
        """`side`'s value so far: the costs up to `state`, and its share of the stake if there is a `result`.

        A state doesn't say which HP were lost to blows. `blow_discount` is what `side`'s `hurt` takes off their cost.
        """
        if not self.has_bidding:
            return self.worth(Outlook.at(self.game, state, result), side) + blow_discount
        key = (state.hp, side, result)  # environments ask at every step
        if (gain := self._gains.get(key)) is None:
            if len(self._gains) > _MOST_GAINS:
                self._gains.clear()
            gain = self._gains[key] = self.worth(Outlook.at(self.game, state, result), side)
        return gain + blow_discount

    @cached_property
    def solution(self) -> Solution:
        """Best play, solved as it is asked about. It raises `BadInput` if there is no exact solution."""
        if self.full:
            raise BadInput("the full rules have no exact solution. Use the solved game")
        if self.is_contest:
            from ..bidding.contest import SolvedContest

            contest = SolvedContest(cast(bhakashal.Contest, self.engine), self.motives)
            _check_size(contest.odds_work())
            return contest
        if self.has_bidding:
            from ..fight.exact.limits import cannot_solve
            from ..fight.exact.solved import SolvedFight

            if parts := cannot_solve(self.scenario.setup):
                raise BadInput(f"this fight has no exact solution, since it has: {', '.join(parts)}")
            fight = SolvedFight(cast(Fight, self.engine), self.motives)
            _check_size(fight.work())
            return fight
        search = Search(self.game, self.motives, most_states=_MOST_SEARCHED)
        search.outlook(self.start)  # only searching it shows whether it is too large
        return search

    @cached_property
    def solvable(self) -> bool:
        """Whether it has a `solution`."""
        try:
            return bool(self.solution)
        except BadInput:
            return False

    @cached_property
    def optimum(self) -> Outlook:
        """How the bout ends under best play, before any dice."""
        return cast("SolvedContest", self.solution).odds() if self.is_contest else self.solution.outlook(self.start)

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
