"""Advice for a fight in progress. It depends on the log alone, and never on the clock."""

import threading
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from random import Random
from typing import Any

from ....bouts.bout import Bout
from ....bouts.policies import NamedAgent, Remembering
from ....bouts.replay import History, Moment
from ....files.log.acts import Settings
from ....rules import PASS, Move, Policy, Side
from ....rules.game import draw
from ....solver.answer import Basis, ranked
from ....solver.bidding.turn import Turn
from ....solver.outlook import Outlook
from ....solver.progress import Progress
from ....solver.scenario import AnyScenario
from ..advice import Advice, Moves
from ..advisors import Advisor, advisor_for
from ..learning import Reader, lead_in_reach, price_of_lead, without_broken_floor
from ..players import reader_at
from .decision import Decision
from .ranges import best_on_average, dependence, guessed
from .situation import Reading, Situation

EXACT, ESTIMATE, ADAPTIVE = "exact", "estimate", "adaptive"
_BEST_PLAY = (EXACT, ESTIMATE)
_ADVISORS_KEPT = 8


def default_strength(ai: str) -> str:
    """Best play suits only a perfect opponent, so a person is read."""
    return EXACT if ai == "both" else ADAPTIVE


def strength_for(settings: Settings, side: Side | None) -> str:
    """The agent whose turn is advised. Whoever plays against the AI is advised as well as can be."""
    against_ai = settings.ai != "none" and side is not None and not settings.runs(side)
    return ADAPTIVE if against_ai and settings.strength not in _BEST_PLAY else settings.strength


def is_advisor(strength: str) -> bool:
    return strength in (*_BEST_PLAY, ADAPTIVE)


class LiveAdvisor:
    """It serves one fight, with whoever joins it. Threads may share it. `agent` is always the settings' strength."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self.advisor = lru_cache(_ADVISORS_KEPT)(_new_advisor)
        self._policy = lru_cache(_ADVISORS_KEPT)(_new_policy)

    def check(self, history: History, agent: NamedAgent) -> None:
        """`BadInput` if the agent can't play this fight."""
        if not is_advisor(agent.name):
            self._policy(scenario := history.scenario_at(history.now), agent)
            agent.warn(scenario)

    def prepare(self, history: History, progress: Progress | None = None) -> None:
        """Do now whatever long work the first advice would need."""
        with self._lock:
            self._advisor_for(history.scenario_at(history.now), history.settings).prepare(progress)

    def turn(self, history: History, agent: NamedAgent, rng: Random) -> Moves:
        """The moves of `advise`, without the work of weighing an agent's turn."""
        with self._lock:
            return self._agents_turn(history, agent, rng) or self.best(history)

    def best(self, history: History) -> Moves:
        """The advisor's own turn, whichever agent is playing."""
        with self._lock:
            return best_on_average(self._decisions(history, self._reader(history)))

    def advise(self, history: History, agent: NamedAgent, rng: Random, why: bool = False) -> Advice:
        """For the side that is to decide. `why` adds the runners-up."""
        with self._lock:
            return self._advice(history, agent, self._agents_turn(history, agent, rng), why)

    def explain(self, history: History, agent: NamedAgent, played: Sequence[Move]) -> Advice:
        """The turn that was `played` next, weighed as advice would have weighed it then."""
        with self._lock:
            return self._advice(history, agent, history.now.closed(tuple(played)), why=True)

    def _advisor_for(self, scenario: AnyScenario, settings: Settings) -> Advisor:
        estimate = settings.strength == ESTIMATE
        return self.advisor(scenario, settings.wait and not estimate, estimate)

    def _agents_turn(self, history: History, agent: NamedAgent, rng: Random) -> Moves | None:
        """None where the advisor itself plays."""
        start = history.now
        if is_advisor(strength_for(history.settings, start.side)):
            return None
        policy = self._policy(history.scenario_at(start), agent)
        if isinstance(policy, Remembering):
            policy = policy.new_game()
            for beat in history.beats:
                if isinstance(beat.what, Move) and beat.before.setup == start.setup:
                    policy.see(beat.before.state, beat.what)
        moves: Moves = ()
        moment = start
        while not moves or (moves[-1] != PASS and start.same_turn(moment)):
            moves += (draw(policy.choices(moment.state), rng),)
            if isinstance(policy, Remembering):
                policy.see(moment.state, moves[-1])
            moment = moment.after(moves[-1])
        return moves

    def _reader(self, history: History) -> Reader | None:
        reads = history.now.bidding and strength_for(history.settings, history.now.side) == ADAPTIVE
        return reader_at(history) if reads else None

    def _decisions(self, history: History, reader: Reader | None) -> list[Decision]:
        """The decision, at each guess at the HP that its side doesn't know."""
        moments, decisions = guessed(history.now), []
        for moment in reversed(moments):  # a solution for the most HP serves for less
            scenario, settings, read = history.scenario_at(moment), history.settings, None
            if reader and moment.bidding:
                scenario = without_broken_floor(scenario, moment.bidding, moment.bidding.turn.other)
                read = reader.now(scenario, moment.bidding)
            if moment.setup is not history.now.setup:  # tables for a fighter who is only imagined aren't worth a wait
                settings = replace(settings, strength=ESTIMATE)
            decisions.append(Decision(self._advisor_for(scenario, settings), moment, read, min(1, 2 / len(moments))))
        return decisions[::-1]

    def _advice(self, history: History, agent: NamedAgent, chosen: Moves | None, why: bool) -> Advice:
        moment, reader = history.now, self._reader(history)
        decisions = self._decisions(history, reader)
        best, middle = best_on_average(decisions), decisions[len(decisions) // 2]
        scenario, side, chosen = history.scenario_at(moment), middle.side, chosen or best

        def mean(outlooks: Sequence[Outlook]) -> Outlook:
            return Outlook.mixed((outlook, 1 / len(outlooks)) for outlook in outlooks)

        turns = dict.fromkeys([best, chosen, *(middle.turns if why else ())])
        outlooks = [(moves, mean([each.outlook(moves) for each in decisions])) for moves in turns]
        since = mean([each.since for each in decisions])
        options = sorted(ranked(outlooks, best, side, scenario.motives[side], since), key=lambda o: o.move != chosen)
        strength, ranges = strength_for(history.settings, side), dependence(moment, decisions, best)
        situation = Situation(
            moment,
            history.mid_turn(len(history.played)),
            best,
            None if is_advisor(strength) else strength,
            _reading(reader, middle, best) if reader else None,
            ranges,
            "" if is_advisor(strength) else agent.caution(scenario),
        )
        basis = Basis.weakest(each.basis for each in decisions)
        advice = Advice.of(scenario, side, options, since, basis, live=situation)
        # A bidding's own reasons are for its best turn, at HP that are known.
        if why and (bid := middle.explained) and chosen == best == bid.moves and not ranges:
            return replace(advice, weighing=bid.weighing, position=bid.position, reasons=bid.reasons)
        return advice


def _new_advisor(scenario: AnyScenario, wait: bool, estimate: bool) -> Advisor:
    return advisor_for(scenario, wait=wait, estimate=estimate)


def _new_policy(scenario: AnyScenario, agent: NamedAgent) -> Policy[Any]:
    return agent.policy(Bout.for_npcs(scenario))


def _reading(reader: Reader, decision: Decision, best: Moves) -> Reading:
    moment: Moment = decision.moment
    scenario, bidding = decision.advisor.scenario, moment.bidding
    assert bidding is not None
    turn, lead = Turn.of(bidding, best), lead_in_reach(scenario, bidding)
    after = (turn if turn.points or not lead else lead).after(bidding, scenario.setup.house_rules)
    shown = reader.shown[decision.side.other]
    return Reading(reader.now(scenario, bidding), shown, lead is not None, price_of_lead(scenario, after))
