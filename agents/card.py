"""Making a card, and playing by one."""

import os
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, lru_cache
from typing import Any, NamedTuple, cast

from ..bouts.bout import Bout
from ..files.scenario import ScenarioSource, load_scenario
from ..rules import BadInput, Move, Side
from ..rules.errors import pick
from ..solver.bidding.batch import BatchPolicy, Positions
from ..solver.kernels.arrays import Rows
from ..solver.motives import Motives
from ..solver.progress import Progress
from ..solver.scenario import BhakashalScenario, bhakashal_only
from ..solver.solved import BiddingGame, SolvedGame, floors
from .cards.following import Follower
from .cards.habits import find_lines
from .cards.maker import Card, CardMaker, Teacher
from .cards.policy import Bidder
from .cards.stakes import is_last
from .cards.tactics import Habits, Rule, Tactics, in_round, load_tactics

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
    """Search for `side`'s card: by default, one for the scenario's read or `typical` that is hard to exploit.

    `against` tunes it for one opponent alone. With `held`, its last contest starts held, as it does anyway where the
    fight starts held or has binding. With a `teacher`, an agent from `load_agent`, its spending rules are those that
    best match the agent's. `progress` is told the share that is done.
    """
    if teacher and against is not None:
        raise BadInput("a card is made from an agent or tuned for an opponent, not both. Leave out `against`")
    found = bhakashal_only(load_scenario(scenario), "card")
    own = Side(pick(str(side), map(str, Side), "side"))
    return CardMaker(found, own, held if held or teacher else None).card(against, progress, teacher)


def card_policy(source: str | os.PathLike[str], bout: Bout) -> "CardPolicy":
    """How `card`, or a stored card, plays `bout`. A seat that has no stored card gets the default one."""
    scenario = bhakashal_only(bout.scenario, "A card")
    tactics = None if source == CARD else load_tactics(source)
    game = SolvedGame(cast(BiddingGame[Any], bout.engine), bout.motives)
    return (ContestCardPolicy if bout.is_contest else CardPolicy)(scenario, game, tactics)


@lru_cache(maxsize=256)
def _for_a_contest(scenario: BhakashalScenario, side: Side, held: bool) -> tuple[tuple[Rule, ...], Habits]:
    return CardMaker(scenario, side, held).rules(), Habits()


@lru_cache(maxsize=128)
def _for_a_fight(scenario: BhakashalScenario, side: Side) -> tuple[tuple[Rule, ...], Habits]:
    lines = find_lines(scenario, side)
    return CardMaker(scenario, side).rules(fight=lines.contests), lines.habits


class _Seat(NamedTuple):
    bidders: tuple[Bidder, Bidder]  # before the last round, and in it
    follower: Follower


class CardPolicy:
    """A `Policy` that plays each side by its tactics card."""

    def __init__(self, scenario: BhakashalScenario, game: SolvedGame[Any], tactics: Tactics | None) -> None:
        self.scenario, self.game, self.tactics = scenario, game, tactics
        self._seat = cache(self._new_seat)

    def _default(self, side: Side) -> tuple[tuple[Rule, ...], Habits]:
        return _for_a_fight(self.scenario, side)

    def _new_seat(self, side: Side) -> _Seat:
        game, least = self.game, self.game.floors
        if (card := self.tactics) and card.side is side:
            target, grapplers = (self.scenario.motives[each] for each in Side)
            own = Motives(replace(target, floor=card.target_floor), replace(grapplers, floor=card.grapplers_floor))
            rules, habits, least = card.rules, card.habits, tuple(map(max, floors(game.setup, own), least))
        else:
            rules, habits = self._default(side)
        earlier, last = (Bidder(game, side, in_round(rules, each), least) for each in (False, True))
        return _Seat((earlier, last), Follower(game, habits, least))

    def choices(self, state: Any) -> Sequence[tuple[Move, float]]:
        seat = self._seat(cast(Side, self.game.mover(state)))
        if bidding := self.game.bidding(state):
            return seat.bidders[state is bidding or is_last(self.game.setup, state)].choices(bidding)
        return [(seat.follower.move(state), 1.0)]


class ContestCardPolicy(CardPolicy, BatchPolicy):
    """A `CardPolicy` for one contest, which also answers in batches."""

    by_reach = True

    def _default(self, side: Side) -> tuple[tuple[Rule, ...], Habits]:
        return _for_a_contest(self.scenario, side, self.game.start().held)

    def choose(self, positions: Positions) -> Rows:
        return self._seat(positions.turn).bidders[-1].choose(positions)
