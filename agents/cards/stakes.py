"""What a contest is worth inside a whole fight. Only the last one is for the whole stake."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...rules import Result, Side, bhakashal
from ...rules.bhakashal.bidding import members
from ...rules.bhakashal.fight import Position, overrules
from ...rules.game import WIN
from ...solver.fight.solver import FightSolver
from ...solver.motives import Motive, Motives
from ...solver.outlook import ANY_MARK
from .decisions import Decision, Decisions

_MOST_VALUED = 60  # contests of each kind
_PAID, _DEAREST = 2, 3  # the HP over which the cost of one is measured, and the most that it is taken to be


class Kind(NamedTuple):
    held: bool
    last: bool


class Stakes(NamedTuple):
    times: float  # that such a contest comes up in a fight
    motives: Motives  # for one of them, as if it were the whole game


def is_last(setup: bhakashal.Setup, state: Position) -> bool:
    """Whether the fight would end if the target were held after this round."""
    encounter = setup.encounter
    return state.round >= encounter.rounds or (
        encounter.secure is not None and state.state.held_for >= encounter.secure
    )


def decided_in_a_hold(setup: bhakashal.Setup) -> bool:
    """Whether the contest for the whole stake mostly starts with the target held."""
    encounter = setup.encounter
    return encounter.start == "held" or 0 < (encounter.secure or 0) < encounter.rounds


def contest_stakes(decisions: Decisions) -> Mapping[Kind, Stakes]:
    solver, kinds = decisions.solver, defaultdict[Kind, list[Decision]](list)
    for each in decisions.contests:
        kinds[Kind(each.state.held, is_last(solver.setup, each.state))].append(each)
    found = {}
    for kind, contests in kinds.items():
        valued = contests[:_MOST_VALUED]
        motives = solver.motives if kind.last else Motives(*(_motive(solver, side, valued) for side in Side))
        found[kind] = Stakes(sum(weight for _, weight in contests), motives)
    return found


def _motive(solver: FightSolver, side: Side, contests: Sequence[Decision]) -> Motive:
    """The stake is what a win gains over a loss, in HP that are paid now."""
    motive, rows = solver.motives[side], []
    for state, _ in contests:
        payer = max(members(side, solver.setup.gang.stop), key=state.hp.__getitem__)
        paid = overrules.set_hp(solver.fight, state, payer, max(1, state.hp[payer] - _PAID))
        ends = [(state, WIN[side.other]), (state, Result.STANDOFF), (state, WIN[side]), (paid, WIN[side])]
        rows.append([solver.after_result(start, result).value(side, motive, ANY_MARK) for start, result in ends])
    lost, drawn, won, poorer = np.average(rows, axis=0, weights=[weight for _, weight in contests]).tolist()
    if won <= lost:
        return replace(motive, stake=0)
    cost = min(max((won - poorer) / _PAID, 1), _DEAREST)
    return replace(
        motive, stake=round((won - lost) / cost, 1), standoff=round(min(max((drawn - lost) / (won - lost), 0), 1), 2)
    )
