"""The choice among the whole-fight solver, the one-contest solver, a rule of thumb and a named agent."""

import threading
from collections.abc import Callable
from concurrent.futures import CancelledError, Future
from contextlib import suppress
from dataclasses import replace
from random import Random
from typing import Any

from ....bouts.bout import Bout
from ....bouts.replay import Moment
from ....files.log.acts import SetHp
from ....rules import BadInput, Policy, Side
from ....rules.bhakashal.bidding import Bidding, Stage
from ....rules.game import draw
from ....solver.budget import Work
from ....solver.scenario import BhakashalScenario
from ...registry import EXACT, NamedAgent
from ..fight_advisor import Cancelled, FightAdvisor
from .background import Background
from .counsel import Basis, Counsel
from .doubt import Hp, guesses, hedge, unknown
from .judges import ContestJudge, FightJudge
from .thumb import rule_of_thumb
from .turns import whole_turn

_AT_ONCE = Work(0.4, 3e8)
_one_solve_at_a_time = threading.Lock()
_warm = threading.Event()


class Counsellor:
    """Advice for one line-up. Threads may share it."""

    def __init__(self, scenario: BhakashalScenario) -> None:
        self.scenario = scenario
        self._advisor = FightAdvisor(scenario)
        self._background: Background[Counsel | None] = Background()
        self._closed = threading.Event()
        self._lock = threading.Lock()
        self._asked: tuple[Moment, Future[Counsel | None]] | None = None
        self._quick: Counsel | None = None
        self._policies: dict[str, Policy[Any]] = {}

    def begin(self) -> None:
        """Start to solve the whole fight."""
        with self._lock:
            if self._asked is None:
                self._background.ask(self._prepare)

    def close(self) -> None:
        self._closed.set()

    def wait(self, progress: Callable[[float], None] | None = None) -> None:
        """Solve the whole fight now."""
        self._advisor.prepare(progress, self._closed)

    def policy(self, agent: NamedAgent) -> Policy[Any]:
        """`BadInput` if the agent can't play this fight."""
        if agent.name not in self._policies:
            self._policies[agent.name] = agent.policy(Bout.encounter(self.scenario, rules="full"))
        return self._policies[agent.name]

    def counsel(self, moment: Moment, agent: NamedAgent, rng: Random, patience: float | None) -> Counsel:
        """The best that can be had within `patience` seconds. With None, the clock plays no part."""
        if agent.name != EXACT:
            policy = self.policy(agent)
            moves = whole_turn(moment, lambda state: draw(policy.choices(state), rng))
            return Counsel(self.scenario, moment, moves, Basis.AGENT, agent.name)
        try:
            found = self._whole(moment) if patience is None else self._soon(moment, patience)
        except Cancelled:
            found = None
        except (BadInput, MemoryError) as error:
            return replace(self._at_once(moment), unsolved=str(error) or "there is not enough memory to solve it")
        return found or replace(self._at_once(moment), solving=True)

    def _soon(self, moment: Moment, patience: float) -> Counsel | None:
        with self._lock:
            if self._asked is None or self._asked[0] != moment:
                self._asked = moment, self._background.ask(lambda: self._prepare() or self._whole(moment))
            else:
                patience = 0  # it has been waited for once
            future = self._asked[1]
        with suppress(TimeoutError, CancelledError):
            return future.result(patience if self._advisor.ready else 0)
        return None

    def _warm_up(self) -> None:
        """Have the one-contest solver compiled or loaded before the first dice fall, and before the longer solve."""
        setup = self.scenario.setup
        level, unspent = (setup.house_rules.critical,) * len(setup.hp), (0,) * len(setup.hp)
        bidding = Bidding(level, setup.hp, unspent, Side.TARGET, Stage.SPENDING, held=False)
        ContestJudge(self.scenario, bidding, _AT_ONCE.part(0.05))
        _warm.set()

    def _prepare(self) -> Counsel | None:
        if not _warm.is_set():
            self._warm_up()
        while not self._advisor.ready:
            # In short waits, since the solve under way may be this very fight's.
            if _one_solve_at_a_time.acquire(timeout=0.2):
                try:
                    self._advisor.prepare(cancel=self._closed)
                    break
                finally:
                    _one_solve_at_a_time.release()
            if self._closed.is_set():
                raise Cancelled
        return None

    def _judge(self, moment: Moment) -> FightJudge:
        self._advisor.prepare(cancel=self._closed, state=moment.state)  # an overrule may call for more solving
        return FightJudge(self.scenario, self._advisor, moment)

    def _whole(self, moment: Moment) -> Counsel:
        judge = self._judge(moment)
        found = Counsel(self.scenario, moment, judge.best, Basis.FIGHT, judge.estimate, judge)
        if not (ranges := unknown(moment)):
            return found
        most = {who: self.scenario.setup.fighters[who].max_hp for who in ranges}
        if moment.state.now.bidding and any(hp[-1] > most[who] for who, hp in ranges.items()):
            return replace(self._at_once(moment), unsolved="the range runs past the maximum HP that it is solved for")

        def judge_at(hp: Hp) -> FightJudge:
            guessed = moment
            for who in ranges:
                guessed = guessed.after(SetHp(who, hp[who]))
            return self._judge(guessed)

        within = {who: range(min(hp[0], most[who]), min(hp[-1], most[who]) + 1) for who, hp in ranges.items()}
        hedged = hedge(moment, within, judge_at)
        return replace(found, moves=hedged.moves, note=hedged.estimate, hedge=hedged)

    def _at_once(self, moment: Moment) -> Counsel:
        found = self._quick
        if found is None or found.moment != moment:
            found = self._quick = self._one_contest(moment) or self._by_thumb(moment)
        return found

    def _by_thumb(self, moment: Moment) -> Counsel:
        moves, rule = rule_of_thumb(moment, self.scenario.motives)
        return Counsel(self.scenario, moment, moves, Basis.THUMB, rule)

    def _one_contest(self, moment: Moment) -> Counsel | None:
        if (bidding := moment.state.now.bidding) is None:
            return None
        judge = ContestJudge(self.scenario, bidding, _AT_ONCE)
        found = Counsel(self.scenario, moment, judge.best, Basis.CONTEST, judge.estimate, judge)
        if not (ranges := unknown(moment)):
            return found
        budget = _AT_ONCE.part(2 / max(2, len(guesses(moment, ranges))))
        hedged = hedge(moment, ranges, lambda hp: ContestJudge(self.scenario, bidding._replace(hp=hp), budget))
        return replace(found, moves=hedged.moves, note=hedged.estimate, hedge=hedged)
