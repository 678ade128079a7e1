"""A side's whole turn in compiled code, and the turn that takes the lead in a bidding for the fewest HP."""

from typing import Annotated, Final

from ...rules import Move
from ...rules.bhakashal.bidding import MOST_GRAPPLERS
from ...rules.bhakashal.fight.moves import Verb, act_of, code_for, move_of
from ...rules.bhakashal.fight.state import TARGET, Player, State
from ...rules.compiled import Byte, Int, Long, Record, as_array, clear, compiled, linked, new, record
from ..kernels.bidding import NO_LEAD, cheapest_lead
from .match import Match, margin, spare_hp

PASS: Final = 0
_MOST_RUNS = 80
_Row = Annotated[list[Long], 1 + MOST_GRAPPLERS]


@record
class Plan(Record):
    """Moves in order, each made so many times."""

    count: Byte
    move: Annotated[list[Int], _MOST_RUNS]
    times: Annotated[list[Int], _MOST_RUNS]

    @property
    def moves(self) -> list[Move]:
        """One for each point."""
        return [move_of(self.move[run]) for run in range(self.count) for _ in range(self.times[run])]


@compiled
def append(plan: Plan, move: int, times: int) -> None:
    """Add a move to the end of a plan, to be made so many times."""
    if plan.count and plan.move[plan.count - 1] == move and move != PASS:
        plan.times[plan.count - 1] += times
    elif times and plan.count < _MOST_RUNS:
        plan.move[plan.count], plan.times[plan.count] = move, times
        plan.count += 1


@compiled
def lowering(side: int, grappler: int) -> int:
    """The move that spends 1 of a side's excess between the target and this grappler."""
    return code_for(Verb.LOWER, TARGET, grappler) if side == Player.TARGET else code_for(Verb.LOWER, grappler, TARGET)


@compiled
def hp_paid(plan: Plan) -> int:
    """How many HP a plan's moves pay in all."""
    paid = 0
    for run in range(plan.count):
        paid += plan.times[run] if act_of(plan.move[run]).verb == Verb.PAY else 0
    return paid


@record
class _Lead(Record):
    """What the kernel takes."""

    verdicts: Annotated[list[Annotated[list[Long], 4]], 2]
    reach: _Row
    budget: _Row
    turn: Annotated[list[_Row], 2]


@linked
def plan_lead(match: Match, state: State, plan: Plan) -> bool:
    """The cheapest lead for the side that is to bid, without the closing pass. It says whether there is one."""
    lead, side, rolled = new(_Lead), state.now.turn, state.now.rolled
    for row in range(2):
        for column in range(4):
            lead.verdicts[row][column] = match.facts.rules.verdicts[int(state.holders != 0)][row][column]
    for who in range(rolled):
        lead.budget[who] = spare_hp(match, state, who)
        lead.reach[who] = max(0, margin(match, state, who) + lead.budget[who])
    reach, budget = as_array(lead.reach)[:rolled], as_array(lead.budget)[:rolled]
    if cheapest_lead(as_array(lead.verdicts), reach, budget, side - Player.TARGET, as_array(lead.turn)) == NO_LEAD:
        return False
    clear(plan)
    for who in range(rolled):
        append(plan, code_for(Verb.PAY, who, 0), lead.turn[0][who])
    for who in range(1, rolled):
        append(plan, lowering(side, who), lead.turn[1][who])
    return True
