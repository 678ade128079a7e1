"""The agents `adaptive`, which bids against what it has seen of the other side, and `typical`."""

from collections.abc import Sequence
from copy import copy
from functools import cache
from typing import Any, Self

from ..rules import PASS, Move
from ..rules.bhakashal.bidding import Bidding, Stage, paid_by
from ..solver.play.bout import Bout
from ..solver.play.policies import Remembering
from ..solver.reads import TYPICAL, Read
from .advisor.advice import Moves
from .advisor.advisor import Advisor
from .advisor.decide import decide
from .advisor.decision import Question
from .advisor.learning import Reader, chance_to_pay, lead_in_reach, stated_reads

_TURNS_KEPT = 1 << 14


class _Reading(Remembering):
    def __init__(self, bout: Bout) -> None:
        self.bout, self.scenario = bout, bout.scenario
        self.reader = Reader(stated_reads(self.scenario))

    def _bidding(self, state: Any) -> Bidding | None:
        return self.bout.bidding_game.bidding(state) if self.bout.has_bidding else None

    def see(self, state: Any, move: Move) -> None:
        self.reader.see(self.scenario, self._bidding(state), move)

    def new_game(self) -> Self:
        fresh = copy(self)
        fresh.reader = Reader(stated_reads(self.scenario))
        return fresh


class Adaptive(_Reading):
    """The advisor, bidding against a read. If it is shown no moves, it reads what the position shows and no more."""

    def __init__(self, bout: Bout) -> None:
        super().__init__(bout)
        self._advisors = None if bout.is_contest else cache(Advisor)
        self._turns: dict[tuple[Any, Read], Moves] = {}
        self._rest: tuple[Any, Moves] = None, ()

    def _turn(self, state: Any, bidding: Bidding) -> Moves:
        if (asked := (state, self.reader.now(self.scenario, bidding))) not in self._turns:
            if len(self._turns) >= _TURNS_KEPT:
                self._turns.clear()
            question = Question(self.scenario, state if self._advisors else bidding, self.reader, self._advisors)
            self._turns[asked] = decide(question).best
        return self._turns[asked]

    def choices(self, state: Any) -> Sequence[tuple[Move, float]]:
        if (bidding := self._bidding(state)) is None:
            assert self._advisors, "a contest has only bids"
            return self._advisors(self.scenario).choices(state)
        reached, moves = self._rest
        if reached != state or not moves:
            moves = self._turn(state, bidding)
        self._rest = self.bout.game.after(state, moves[0]), moves[1:]
        return [(moves[0], 1.0)]


class Typical(_Reading):
    """A policy that bids as a typical player does.

    In each contest it follows one of the `typical` habits, drawn by weight. Outside the bidding it doesn't act.

    The draw is put off: each turn has its chance among the habits that fit the earlier ones.
    """

    def choices(self, state: Any) -> Sequence[tuple[Move, float]]:
        if (bidding := self._bidding(state)) is None:
            return [(self.bout.solved.moves(state)[0], 1.0)]
        if (lead := lead_in_reach(self.scenario, bidding)) is None:
            return [(PASS, 1.0)]
        paid, single = paid_by(bidding, bidding.turn), self.scenario.setup.house_rules.bidding == "single"
        if paid and (single or bidding.stage is Stage.SPENDING):  # it has begun this lead already
            return [(lead.first_move, 1.0)]
        chance = chance_to_pay(TYPICAL.given(paid, self.reader.shown[bidding.turn].declined), paid + lead.hp)
        return [(move, p) for move, p in ((PASS, 1 - chance), (lead.first_move, chance)) if p]
