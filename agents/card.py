"""Making a card, and playing by one."""

import os
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any, cast

from ..bouts.bout import Bout
from ..files.scenario import ScenarioSource, load_scenario
from ..rules import PASS, BadInput, Move, Side
from ..rules.bhakashal.bidding import PAY
from ..rules.bhakashal.fight import State, Step
from ..rules.bhakashal.fight.rounds import BOOST, GIVE_UP
from ..rules.errors import pick
from ..solver.bidding.batch import BatchPolicy, Positions
from ..solver.fight.scripted import Scripted
from ..solver.kernels.arrays import Rows
from ..solver.motives import Motives
from ..solver.progress import Progress
from ..solver.scenario import BhakashalScenario, bhakashal_only
from ..solver.solved import BiddingGame, SolvedGame, floors
from .cards.habits import find_habits
from .cards.maker import Card, CardMaker, Teacher
from .cards.policy import Bidder
from .cards.tactics import Habits, Rule, Tactics, load_tactics

__all__ = ["CARD", "Card", "card_policy", "load_tactics", "make_card"]

CARD = "card"  # the agent that makes its own card for each side
_ON_THE_CARD = (Step.GIVE_UP, Step.BOOST, Step.HOLDER, Step.OUTSIDER, Step.SAVE_TOP_UP)


def make_card(
    scenario: ScenarioSource,
    side: Side | str = Side.GRAPPLERS,
    against: str | None = None,
    held: bool = False,
    progress: Progress | None = None,
    teacher: Teacher | None = None,
) -> Card:
    """Search for `side`'s card: by default, one for the scenario's read or `typical` that is hard to exploit.

    `against` tunes it for one opponent alone. With `held`, it is for a contest that starts held. With a `teacher`, an
    agent from `load_agent`, its spending rules are those that best match the agent's. `progress` is told
    the share that is done.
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
def _default_rules(scenario: BhakashalScenario, side: Side, held: bool) -> tuple[Rule, ...]:
    return CardMaker(scenario, side, held).rules()


@lru_cache(maxsize=16)
def _default_habits(scenario: BhakashalScenario) -> Habits:
    return find_habits(scenario)[0]


class CardPolicy:
    """Where a card is silent, it plays as the scripted fighter does."""

    def __init__(self, scenario: BhakashalScenario, game: SolvedGame[Any], tactics: Tactics | None) -> None:
        self.scenario, self.game, self.tactics = scenario, game, tactics
        self._bidders: dict[Side, Bidder] = {}
        self._floors, self._scripted = game.floors, Scripted(game)
        if tactics:
            motives = scenario.motives
            own = Motives(
                replace(motives.target, floor=tactics.target_floor),
                replace(motives.grapplers, floor=tactics.grapplers_floor),
            )
            self._floors = tuple(map(max, floors(game.setup, own), game.floors))

    def _bidder(self, side: Side) -> Bidder:
        if side not in self._bidders:
            if self.tactics and self.tactics.side is side:
                self._bidders[side] = Bidder(self.game, side, self.tactics.rules, self._floors)
            else:
                self._bidders[side] = Bidder(
                    self.game, side, _default_rules(self.scenario, side, self.game.start().held)
                )
        return self._bidders[side]

    def choices(self, state: Any) -> Sequence[tuple[Move, float]]:
        if bidding := self.game.bidding(state):
            return self._bidder(bidding.turn).choices(bidding)
        moves = self.game.moves(state)
        wanted = moves[0] if len(moves) == 1 else self._habit(state)
        return self._scripted.choices(state) if wanted is None else [(wanted if wanted in moves else moves[0], 1.0)]

    def _habit(self, state: State) -> Move | None:
        side, step, number = self.game.mover(state), state.step, state.round
        if step not in _ON_THE_CARD:
            return None
        stored = self.tactics if self.tactics and self.tactics.side is side else None
        habits = stored.habits if stored else _default_habits(self.scenario)
        if step is Step.GIVE_UP:
            return (
                GIVE_UP
                if habits.give_up and habits.give_up.fits(number, sum(state.hp[who] for who in self.game.setup.gang))
                else PASS
            )
        if step is Step.BOOST:
            return BOOST if habits.boost and habits.boost.fits(number, state.hp[0]) else PASS
        if step is Step.HOLDER:
            if not ((habit := habits.step_out) and habit.fits(number, state.hp[0])):
                return PASS
            return Move("strike", habit.who, 0) if habit.one_handed else Move("step_out", habit.who)
        if step is Step.OUTSIDER and habits.stay_out:
            return Move("strike", state.now.who, 0)
        if step is Step.SAVE_TOP_UP:
            who, short = state.now.who, state.now.need - state.now.total
            spare = state.hp[who] - (self._floors if stored else self.game.floors)[who]
            return (
                PAY[who]
                if short <= min(spare, habits.grapplers_saves if side is Side.GRAPPLERS else habits.target_saves)
                else PASS
            )
        return None


class ContestCardPolicy(CardPolicy, BatchPolicy):
    """In one contest, it also answers in batches."""

    by_reach = True

    def choose(self, positions: Positions) -> Rows:
        return self._bidder(positions.turn).choose(positions)
