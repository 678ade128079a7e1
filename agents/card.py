"""Making a card, and playing by one."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from typing import Any, NamedTuple, cast

from ..files.scenario import ScenarioSource, load_scenario
from ..rules import BadInput, Move, Side
from ..rules.bhakashal.fight import Fight
from ..rules.errors import pick
from ..solver.bidding.batch import BatchPolicy, Positions
from ..solver.kernels.arrays import Rows
from ..solver.motives import Motives
from ..solver.play.bout import Bout
from ..solver.progress import Progress
from ..solver.scenario import BhakashalScenario, bhakashal_only
from ..solver.solved import BiddingGame, SolvedGame, floors
from .cards.contests import situation
from .cards.following import Follower
from .cards.maker import Card, CardMaker, Teacher
from .cards.policy import Bidder
from .cards.tactics import ONE_CONTEST, Fact, Habits, Rules, Tactics, fitting, load_tactics

__all__ = ["CARD", "Card", "card_policy", "load_tactics", "make_card"]

CARD = "card"  # the agent that makes its own card for each side


def make_card(
    scenario: ScenarioSource,
    side: Side | str = Side.GRAPPLERS,
    against: str | None = None,
    held: bool = False,
    progress: Progress | None = None,
    teacher: Teacher | None = None,
) -> Card:
    """Make `side`'s card for the whole fight, by default against the scenario's read or `typical`.

    `against` tunes it for another opponent. With a `teacher`, an agent from `load_agent`, its spending rules are those
    that best match the agent's in one contest. That contest, and the one of a stored card's figures, starts `held` or
    free. `progress` is told the share that is done.
    """
    if teacher and against is not None:
        raise BadInput("a card is made from an agent or tuned for an opponent, not both. Leave out `against`")
    found = bhakashal_only(load_scenario(scenario), "card")
    return CardMaker(found, Side(pick(str(side), map(str, Side), "side")), held).card(against, progress, teacher)


def card_policy(source: str | os.PathLike[str], bout: Bout) -> "CardPolicy":
    """How `card`, or a stored card, plays `bout`. A seat that has no stored card gets the default one."""
    scenario = bhakashal_only(bout.scenario, "A card")
    tactics = None if source == CARD else load_tactics(source)
    game = SolvedGame(cast(BiddingGame[Any], bout.engine), bout.motives)
    return (ContestCardPolicy if bout.is_contest else CardPolicy)(scenario, game, tactics)


@lru_cache(maxsize=256)
def _for_a_contest(scenario: BhakashalScenario, side: Side, held: bool) -> tuple[Rules, Habits]:
    return CardMaker(scenario, side, held).contest_rules(), Habits()


@lru_cache(maxsize=128)
def _for_a_fight(scenario: BhakashalScenario, side: Side) -> tuple[Rules, Habits]:
    tactics = CardMaker(scenario, side).card().tactics
    return tactics.rules, tactics.habits


class _Seat(NamedTuple):
    bidder: Callable[..., Bidder]  # by the facts of the `situation`, in pairs
    follower: Follower


class CardPolicy:
    """A `Policy` that plays each side by its tactics card."""

    def __init__(self, scenario: BhakashalScenario, game: SolvedGame[Any], tactics: Tactics | None) -> None:
        self.scenario, self.game, self.tactics = scenario, game, tactics
        self._seat = cache(self._new_seat)

    def _default(self, side: Side) -> tuple[Rules, Habits]:
        return _for_a_fight(self.scenario, side)

    def _new_seat(self, side: Side) -> _Seat:
        game, least = self.game, self.game.floors
        if (card := self.tactics) and card.side is side:
            target, grapplers = (self.scenario.motives[each] for each in Side)
            own = Motives(replace(target, floor=card.target_floor), replace(grapplers, floor=card.grapplers_floor))
            rules, habits, least = card.rules, card.habits, tuple(map(max, floors(game.setup, own), least))
        else:
            rules, habits = self._default(side)

        @cache
        def bidder(*known: tuple[Fact, int]) -> Bidder:
            return Bidder(game, side, fitting(rules, dict(known)), least)

        return _Seat(bidder, Follower(game, habits, least))

    def choices(self, state: Any) -> Sequence[tuple[Move, float]]:
        """The one move that the mover's card asks for."""
        side = cast(Side, self.game.mover(state))
        if bidding := self.game.bidding(state):
            return self.bidder(state, side).choices(bidding)
        return [(self._seat(side).follower.move(state), 1.0)]

    def bidder(self, state: Any, side: Side) -> Bidder:
        """How a side bids in the contest that `state` is in."""
        known = ONE_CONTEST if state is self.game.bidding(state) else situation(cast(Fight, self.game.engine), state)
        return self._seat(side).bidder(*known.items())


class ContestCardPolicy(CardPolicy, BatchPolicy):
    """A `CardPolicy` for one contest, which also answers in batches."""

    by_reach = True

    def _default(self, side: Side) -> tuple[Rules, Habits]:
        return _for_a_contest(self.scenario, side, self.game.start().held)

    def choose(self, positions: Positions) -> Rows:
        """The next point in each of many positions."""
        return self._seat(positions.turn).bidder(*ONE_CONTEST.items()).choose(positions)
