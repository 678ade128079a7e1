"""Making a card, and playing by one."""

import os
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

from ..bouts.bout import Bout
from ..files.card import Habits, Plan, Rule, load_plan
from ..files.scenario import ScenarioSource, load_scenario
from ..rules import PASS, Move, Side
from ..rules.bhakashal.bidding import PAY
from ..rules.bhakashal.fight import State, Step
from ..rules.bhakashal.fight.rounds import BOOST, GIVE_UP
from ..rules.errors import pick
from ..solver.bidding.batch import BatchPolicy, Positions
from ..solver.fight.lookahead import usual_move
from ..solver.kernels.arrays import Rows
from ..solver.motives import Motives
from ..solver.scenario import BhakashalScenario, bhakashal_only
from ..solver.solved import SolvedGame, floors
from .cards.habits import find_habits
from .cards.maker import Card, CardMaker, opponents_named
from .cards.policy import Bidder

__all__ = ["CARD", "Card", "card_policy", "make_card"]

CARD = "card"  # the agent that makes its own card for each side


def make_card(
    scenario: ScenarioSource, side: Side | str = Side.GRAPPLERS, against: str | None = None, held: bool = False
) -> Card:
    """Search for `side`'s card: by default one that does well against both best play and `all-in`.

    `against` tunes it for `exact` or one fixed opponent. With `held`, it is for a contest that starts held.
    """
    found, opponents = bhakashal_only(load_scenario(scenario), "card").one_contest(), opponents_named(against)
    return CardMaker(found, Side(pick(str(side), map(str, Side), "side")), held).card(opponents)


def card_policy(source: str | os.PathLike[str], bout: Bout) -> "CardPolicy":
    """How `card`, or a stored card, plays `bout`. A seat that has no stored card gets the default one."""
    scenario = bhakashal_only(bout.scenario, "A card")
    plan = None if source == CARD else load_plan(source)
    return (ContestCardPolicy if bout.is_contest else CardPolicy)(scenario, SolvedGame(bout.engine, bout.motives), plan)  # type: ignore[arg-type]


@lru_cache(maxsize=256)
def _default_rules(scenario: BhakashalScenario, side: Side, held: bool) -> tuple[Rule, ...]:
    return CardMaker(scenario, side, held).rules()


@lru_cache(maxsize=16)
def _default_habits(scenario: BhakashalScenario) -> Habits:
    return find_habits(scenario)[0]


class CardPolicy:
    """Where a card is silent, it takes any free blow and the sure damage, and otherwise doesn't act."""

    def __init__(self, scenario: BhakashalScenario, game: SolvedGame[Any], plan: Plan | None) -> None:
        self.scenario, self.game, self.plan = scenario, game, plan
        self._bidders: dict[Side, Bidder] = {}
        self._floors = game.floors
        if plan:
            motives = scenario.motives
            own = Motives(
                replace(motives.target, floor=plan.target_floor), replace(motives.grapplers, floor=plan.grapplers_floor)
            )
            self._floors = tuple(map(max, floors(game.setup, own), game.floors))

    def _bidder(self, side: Side) -> Bidder:
        if side not in self._bidders:
            if self.plan and self.plan.side is side:
                self._bidders[side] = Bidder(self.game, side, self.plan.rules, self._floors)
            else:
                self._bidders[side] = Bidder(
                    self.game, side, _default_rules(self.scenario, side, self.game.start().held)
                )
        return self._bidders[side]

    def choices(self, state: Any) -> Sequence[tuple[Move, float]]:
        if bidding := self.game.bidding(state):
            return self._bidder(bidding.turn).choices(bidding)
        moves, wanted = self.game.moves(state), self._habit(state)
        return [(wanted if wanted and wanted in moves else moves[0], 1.0)]

    def _habit(self, state: State) -> Move | None:
        side, step, number = self.game.mover(state), state.step, state.round
        stored = self.plan if self.plan and self.plan.side is side else None
        habits = stored.habits if stored else _default_habits(self.scenario)
        if step is Step.GIVE_UP:
            return GIVE_UP if habits.give_up and habits.give_up.fits(number, sum(state.hp[1:])) else PASS
        if step is Step.BOOST:
            return BOOST if habits.boost and habits.boost.fits(number, state.hp[0]) else PASS
        if step is Step.HOLDER and (habit := habits.step_out) and habit.fits(number, state.hp[0]):
            return Move("strike", habit.who, 0) if habit.one_handed else Move("step_out", habit.who)
        if step is Step.OUTSIDER and habits.stay_out:
            return Move("strike", state.now.who, 0)
        if step is Step.SAVE_TOP_UP:
            who, short = state.now.who, state.now.need - state.now.total
            spare = state.hp[who] - (self._floors if stored else self.game.floors)[who]
            return PAY[who] if short <= min(spare, habits.grapplers_saves if who else habits.target_saves) else PASS
        if step is Step.FREE_ATTACK:
            blows = [move for move in self.game.moves(state) if move.verb == "strike"]
            return min(blows, key=lambda move: state.hp[move.at or 0], default=None)
        return usual_move(self.game, state)


class ContestCardPolicy(CardPolicy, BatchPolicy):
    """In one contest, it also answers in batches."""

    by_reach = True

    def choose(self, positions: Positions) -> Rows:
        return self._bidder(positions.turn).choose(positions)
