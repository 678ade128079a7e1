"""The running fight: it takes entries, saves them, lets the AI reply, and gives advice."""

import re
import secrets
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from random import Random

from ...agents.advisor.live import Counsel, Counsellor
from ...agents.registry import EXACT, NamedAgent, agent_names, load_agent
from ...bouts.replay import History, Journal, Moment
from ...files.log import Stale
from ...files.log.acts import Redo, Settings, Undo
from ...files.tables import from_table, to_table
from ...rules import BadInput
from ...rules.errors import pick, quote
from ...solver.bidding.opponents import FIXED_NAMES
from ...solver.scenario import AnyScenario, bhakashal_only
from .draft import Draft, Interrupted, rng_at
from .requests import Request
from .view import Tip, View

_ADVICE_SECONDS = 0.15
_REPLY_SECONDS = 0.5
_SEEDS = 1_000_000


def strengths() -> list[str]:
    """The built-in agents, as a menu would list them."""
    usual = ["random", "never", "all-in", "cheapest-lead:2"]
    return [*usual, *(name for name in agent_names() if name not in (*FIXED_NAMES, EXACT)), EXACT]


def built_in_agent(name: str) -> NamedAgent:
    """A log or a page may name only these, since a user's own agent is code to run."""
    word, colon, number = name.partition(":")
    try:
        word = pick(word, [each.partition(":")[0] for each in agent_names()], "strength")
        if colon and f"{word}:N" not in agent_names():
            raise BadInput(f"the strength {word} takes no number")
    except BadInput:
        if re.search(r"[:./\\]", name):
            raise BadInput(f"{quote(name)} is not built in, and is run only if --strength names it") from None
        raise
    return load_agent(word + colon + number)


class RunningFight:
    """Make one with `start` or `resume`. Threads may share it, and several may follow one log.

    `agent` plays in place of the strength that the settings name. A `patient` fight waits for the whole-fight solver.
    """

    def __init__(self, journal: Journal, agent: NamedAgent | None = None, patient: bool = False) -> None:
        self.path = journal.path
        self._journal, self._patient = journal, patient
        self._agents = {agent.name: agent} if agent else {}
        self._writing, self._choosing = threading.RLock(), threading.Lock()
        self._counsellor: Counsellor | None = None

    @classmethod
    def start(cls, scenario: AnyScenario, log: Path | None = None, settings: Settings | None = None) -> "RunningFight":
        return cls.new(scenario, log, settings or Settings()).begun()

    @classmethod
    def resume(cls, log: Path) -> "RunningFight":
        return cls(Journal(log)).begun()

    @classmethod
    def new(
        cls,
        scenario: AnyScenario,
        log: Path | None,
        settings: Settings,
        agent: NamedAgent | None = None,
        patient: bool = False,
    ) -> "RunningFight":
        """A fight whose log has been made, and in which the AI has not yet moved."""
        found = bhakashal_only(scenario, "play")
        player = agent or built_in_agent(settings.strength)
        if player.name != EXACT:
            Counsellor(found).policy(player)  # refused before there is a file
        seed = secrets.randbelow(_SEEDS) if settings.seed is None else settings.seed
        settings = _checked(replace(settings, strength=player.name, seed=seed))
        return cls(Journal.create(History.of(found, settings), log), agent, patient)

    def begun(self, progress: Callable[[float], None] | None = None) -> "RunningFight":
        """Start the solver, and let the AI move if it is to. After an undo, it is for the table to go on."""
        with self._writing:
            agent = self._agent(self._history.settings)
            if self._history.now.fight.mover(self._history.now.state) is not None:
                if not self._patient:
                    self._counsellor_at(self._history.now).begin()
                elif agent.name == EXACT:
                    self.solve(progress)
                if not self._history.undone:
                    self._go_on()
        return self

    def close(self) -> None:
        """Stop solving. The log is complete already."""
        with self._choosing:
            if self._counsellor:
                self._counsellor.close()
            self._counsellor = None

    def solve(self, progress: Callable[[float], None] | None = None) -> None:
        """Wait for the whole fight to be solved."""
        self._counsellor_at(self._history.now).wait(progress)

    def view(self) -> View:
        if self._writing.acquire(blocking=False):
            try:
                with suppress(BadInput):  # the next entry will meet it, and say so
                    self._journal.refresh()
            finally:
                self._writing.release()
        return View(self._history)

    def advice(self, seconds: float = _ADVICE_SECONDS) -> Tip | None:
        """For the side that is to decide, waiting no longer than `seconds` for the whole-fight solver."""
        history = self._history
        if history.now.side is None:
            return None
        counsel = self._counsel(history.now, rng_at(history), seconds)
        return Tip(history.number, counsel, history.mid_turn(len(history.played)))

    def enter(self, *requests: Request, number: int | None = None) -> View:
        """Make one entry, with the AI's replies. If `number` is given, the log must still be at that entry."""
        with self._writing:
            self._journal.refresh()
            if number is not None and number != self._history.number:
                raise Stale
            match requests:
                case [Undo() | Redo() as request]:
                    self._journal.add(request)
                case [Settings() as settings]:
                    self.change(settings)
                    self._go_on()
                case _:
                    return self._act(requests)
            return View(self._history)

    def change(self, settings: Settings) -> None:
        """Save new settings, if they differ."""
        with self._writing:
            agent, old = self._agent(settings), self._history.settings
            if agent.name != EXACT:
                self._counsellor_at(self._history.now).policy(agent)
            seed = old.seed if settings.seed is None else settings.seed
            if (settings := _checked(replace(settings, strength=agent.name, seed=seed))) != old:
                self._journal.add(settings)

    @property
    def _history(self) -> History:
        return self._journal.history

    def _act(self, requests: Sequence[Request]) -> View:
        acts = [request for request in requests if not isinstance(request, Undo | Redo | Settings)]
        if not acts or len(acts) < len(requests):
            raise BadInput(
                "an undo, a redo or a change of settings is entered alone" if requests else "nothing was entered"
            )
        draft, interrupted = Draft(self._history, self._reply), False
        try:
            for request in acts:
                draft.add(request)
        except Interrupted:
            interrupted = True
            trial = Draft(self._history)  # a slip further on must still cost nothing
            for request in acts:
                trial.add(request)
        while not self._history.settings.unattended and draft.go_on():
            pass
        self._journal.add(tuple(draft.acts))
        self._go_on()
        return View(self._history, interrupted)

    def _go_on(self) -> None:
        """With nobody at the table, each turn and roll is an entry of its own."""
        while (draft := Draft(self._history, self._reply)).go_on():
            while not self._history.settings.unattended and draft.go_on():
                pass
            self._journal.add(tuple(draft.acts))

    def _reply(self, moment: Moment, rng: Random) -> Counsel:
        return self._counsel(moment, rng, _REPLY_SECONDS)

    def _counsel(self, moment: Moment, rng: Random, seconds: float) -> Counsel:
        """The chosen strength is the AI's own. Whoever plays against it is advised as well as can be."""
        settings = self._history.settings
        against = settings.ai != "none" and moment.side is not None and not settings.runs(moment.side)
        agent = load_agent(EXACT) if against else self._agent(settings)
        return self._counsellor_at(moment).counsel(moment, agent, rng, None if self._patient else seconds)

    def _agent(self, settings: Settings) -> NamedAgent:
        if settings.strength not in self._agents:
            self._agents[settings.strength] = built_in_agent(settings.strength)
        return self._agents[settings.strength]

    def _counsellor_at(self, moment: Moment) -> Counsellor:
        with self._choosing:
            if self._counsellor is None or self._counsellor.scenario.setup != moment.fight.setup:
                if self._counsellor:
                    self._counsellor.close()
                self._counsellor = Counsellor(self._history.scenario_at(moment))
            return self._counsellor


def _checked(settings: Settings) -> Settings:
    """As a log's reader will check them, so that no log is written that can't be read."""
    return from_table(Settings, to_table(settings))
