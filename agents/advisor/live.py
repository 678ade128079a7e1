"""Advice for a fight in progress. It depends on the log alone, and never on the clock."""

import threading
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from random import Random
from typing import Any

from ...files.log.acts import Moved, Settings, spelt
from ...files.replay import History, Moment
from ...rules import PASS, Game, Move, Policy, Side
from ...rules.game import draw
from ...solver.bidding.turn import Turn
from ...solver.play.bout import Bout
from ...solver.play.policies import NamedAgent, Remembering
from ...solver.progress import Progress
from ...solver.scenario import AnyScenario
from .advice import Advice, Moves, Situation
from .advisor import Advisor
from .decision import Decision, Question
from .players import reader_at
from .ranges import decide_within
from .reasons import advice_on

EXACT, ESTIMATE, ADAPTIVE = "exact", "estimate", "adaptive"
_BEST_PLAY = (EXACT, ESTIMATE)
_ADVISORS_KEPT = 8


def default_strength(ai: str) -> str:
    """The AI's strength if none is named: adaptive against a person, and best play against itself."""
    return EXACT if ai == "both" else ADAPTIVE


def strength_for(settings: Settings, side: Side | None) -> str:
    """The agent whose turn is advised. Whoever plays against the AI is advised as well as can be."""
    against_ai = settings.ai != "none" and side is not None and not settings.runs(side)
    return ADAPTIVE if against_ai and settings.strength not in _BEST_PLAY else settings.strength


def is_advisor(strength: str) -> bool:
    """Whether the agent of this name is the advisor itself."""
    return strength in (*_BEST_PLAY, ADAPTIVE)


class LiveAdvisor:
    """Gives advice and the AI's turns in one running fight, with whoever joins it.

    Threads may share it. `agent` is always the settings' strength.
    """

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self.advisor = lru_cache(_ADVISORS_KEPT)(Advisor)
        self._policy = lru_cache(_ADVISORS_KEPT)(_new_policy)

    def check(self, history: History, agent: NamedAgent) -> None:
        """`BadInput` if the agent can't play this fight."""
        if not is_advisor(agent.name):
            self._policy(scenario := history.scenario_at(history.now), agent)
            agent.warn(scenario)

    def prepare(self, history: History, progress: Progress | None = None) -> None:
        """Do now whatever long work the first advice would need."""
        with self._lock:
            self._advisor_for(history.settings, history.scenario_at(history.now)).prepare(progress)

    def turn(self, history: History, agent: NamedAgent, rng: Random) -> Moves:
        """The moves of `advise`, without the work of weighing an agent's turn."""
        with self._lock:
            return self._agents_turn(history, agent, rng) or self.best(history)

    def best(self, history: History) -> Moves:
        """The advisor's own turn, whichever agent is playing."""
        with self._lock:
            return self.decision(history).best

    def advise(self, history: History, agent: NamedAgent, rng: Random, why: bool = False) -> Advice:
        """For the side that is to decide. `why` adds the runners-up."""
        with self._lock:
            return self._advice(history, agent, self._agents_turn(history, agent, rng), why)

    def explain(self, history: History, agent: NamedAgent, played: Sequence[Move]) -> Advice:
        """The turn that was `played` next, weighed as advice would have weighed it then."""
        with self._lock:
            return self._advice(history, agent, history.now.closed(tuple(played)), why=True)

    def question(self, history: History) -> Question:
        """What the side that is to decide asks, if it knows everyone's HP."""
        moment, settings = history.now, history.settings
        reads = settings.strength == ADAPTIVE or (settings.strength not in _BEST_PLAY and settings.ai != "both")
        reader = reader_at(history) if reads and moment.bidding else None
        return Question(history.scenario_at(moment), moment.state, reader, partial(self._advisor_for, settings))

    def _advisor_for(self, settings: Settings, scenario: AnyScenario) -> Advisor:
        return self.advisor(scenario, wait=settings.wait, estimate=settings.strength == ESTIMATE)

    def decision(self, history: History) -> Decision:
        """The advisor's decision, for a side that knows the other's HP only as the log says."""
        moment = history.now
        believed = {who: hp for who in range(len(moment.hp)) if (hp := moment.believed(who))}
        unknown = {who: hp for who, hp in believed.items() if moment.setup.side_of(who) is not moment.side}
        return decide_within(self.question(history), unknown)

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

    def _ai_reply(self, history: History, turn: Turn) -> Turn | None:
        """What the AI will answer, found as it will find it. Another agent's answer is not foreseen."""
        later = history.then((Moved(str(history.now.step), tuple(map(spelt, (*turn.moves, PASS)))),))
        bidding = later.now.bidding
        return Turn.of(bidding, self.best(later)) if bidding and is_advisor(history.settings.strength) else None

    def _advice(self, history: History, agent: NamedAgent, chosen: Moves | None, why: bool) -> Advice:
        moment, settings, decision = history.now, history.settings, self.decision(history)
        scenario, strength = history.scenario_at(moment), strength_for(settings, decision.side)
        others = _plain_turns(moment, self._advisor_for(settings, scenario).game) if why else ()
        replies = partial(self._ai_reply, history) if settings.runs(decision.side.other) else None
        live = Situation(moment, history.mid_turn(len(history.played)))
        if not is_advisor(strength):
            live = live._replace(agent=strength, caution=agent.caution(scenario))
        advice = advice_on(decision, chosen, others, ai_replies=replies, why=why)
        return replace(advice, scenario=scenario, round=moment.round, live=live)


def _new_policy(scenario: AnyScenario, agent: NamedAgent) -> Policy[Any]:
    return agent.policy(Bout.for_npcs(scenario))


def _plain_turns(start: Moment, game: Game[Any]) -> Iterator[Moves]:
    """Each move, and each number of times that it can be made in one turn. A top-up must reach a better result."""
    prompt = start.fight.prompt(start.state) if start.by_points else None
    goals = [need - prompt.total for need, _ in prompt.needs] if prompt else []
    for move in game.moves(start.state):
        later = start.after(move)
        moves: Moves = (move,)
        turns = [moves]
        while move != PASS and start.same_turn(later) and move in game.moves(later.state):
            later, moves = later.after(move), (*moves, move)
            turns.append(moves)
        yield from (start.closed(turn) for turn in turns if move == PASS or not goals or len(turn) in goals)
