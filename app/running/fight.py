"""The running fight: it takes entries, saves them, lets the AI reply, and gives advice."""

import re
import secrets
import threading
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

from ...agents.advisor.advice import Advice
from ...agents.advisor.live import LiveAdvisor
from ...agents.advisor.players import is_name, known_players, reader_at, with_reads
from ...agents.registry import EXACT, NamedAgent, agent_names, load_agent
from ...files.log import Stale
from ...files.log.acts import Entry, Join, Mended, Reads, Redo, Remove, Rename, Settings, Undo
from ...files.replay import History, Journal
from ...files.tables import from_table, to_table
from ...reports.advice import learned_reason, live_details
from ...rules import BadInput, Move
from ...rules.errors import fold, pick, quote
from ...solver.bidding.opponents import FIXED_NAMES
from ...solver.progress import Progress
from ...solver.scenario import AnyScenario
from .draft import Draft, Interrupted, rng_at
from .mending import in_time_to_act, mended, replayed
from .requests import Action, Mend, Replay, Request
from .transfers import last_transfers, transfers, traveller
from .view import View

_SEEDS = 1_000_000


def strengths() -> list[str]:
    """The built-in agents, as a menu would list them."""
    usual = ["random", "never", "all-in", "cheapest-lead:2"]
    left_out = (*FIXED_NAMES, EXACT, *["mcts:N"] * (not find_spec("pyspiel")))
    others = (name.replace(":N", ":100") for name in agent_names() if name not in left_out)
    return [*usual, *others, EXACT]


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

    `agent` plays in place of the strength that the settings name.
    A scene sets `last_round`, after which nothing is played.
    """

    def __init__(self, journal: Journal, agent: NamedAgent | None = None) -> None:
        self.path = journal.path
        self.last_round: int | None = None
        self._journal, self._advisor = journal, LiveAdvisor()
        self._agents = {agent.name: agent} if agent else {}
        self._writing = threading.RLock()

    @classmethod
    def start(cls, scenario: AnyScenario, log: Path | None = None, settings: Settings | None = None) -> "RunningFight":
        """A new fight, in which the AI has made its first moves."""
        return cls.new(scenario, log, settings or Settings()).begun()

    @classmethod
    def resume(cls, log: Path) -> "RunningFight":
        """The fight in a log, with any move that the AI still had to make."""
        return cls(Journal(log)).begun()

    @classmethod
    def new(
        cls, scenario: AnyScenario, log: Path | None, settings: Settings, agent: NamedAgent | None = None
    ) -> "RunningFight":
        """A fight whose log has been made, and in which the AI has not yet moved."""
        player = agent or built_in_agent(settings.strength)
        seed = secrets.randbelow(_SEEDS) if settings.seed is None else settings.seed
        settings = with_reads(scenario, _checked(replace(settings, strength=player.name, seed=seed)))
        history, advisor = History.of(scenario, settings), LiveAdvisor()
        advisor.check(history, player)  # refused before there is a file
        fight = cls(Journal.create(history, log), agent)
        fight._advisor = advisor
        return fight

    def again(self, scenario: AnyScenario | None = None) -> "RunningFight":
        """A new fight with the same settings and other dice, by default from the same start. The AI has not moved."""
        first, settings = self.history.rerun()
        return self.new(scenario or first, None, settings, self._agent(settings))

    @property
    def agent(self) -> NamedAgent:
        return self._agent(self.history.settings)

    @property
    def cut_off(self) -> bool:
        """Whether part of a line follows the log's last whole entry."""
        return self._journal.cut_off

    def begun(self, progress: Progress | None = None) -> "RunningFight":
        """Let the AI move if it is to. After an undo, it is for the table to go on."""
        with self._writing:
            history = self.history
            self._agent(history.settings)  # refused here if the log names a user's own
            if history.settings.wait and not history.now.over:
                self._advisor.prepare(history, progress)
            if not history.undone:
                self._go_on()
        return self

    @property
    def history(self) -> History:
        return self._journal.history

    def refresh(self) -> None:
        """Take up what another process has entered."""
        with self._writing:
            self._journal.refresh()

    def view(self, at: int | None = None) -> View:
        """The fight now, or as it stood before the story's line `at`."""
        if self._writing.acquire(blocking=False):
            try:
                with suppress(BadInput):  # the next entry will meet it, and say so
                    self._journal.refresh()
            finally:
                self._writing.release()
        history = self.history
        return View(history if at is None else history.before(history.turn_start(at)))

    def advice(self, history: History | None = None, why: bool = False) -> Advice | None:
        """For the side that is to decide, now or in the `history` of an earlier view. `why` adds the runners-up."""
        history = history or self.history
        if history.now.side is None:
            return None
        return self._advisor.advise(history, self._agent(history.settings), rng_at(history), why)

    def explained(self, at: int) -> tuple[History, Advice]:
        """The fight before the turn on the story's line `at`, and that turn as advice would have weighed it."""
        history = self.history
        if not (moves := [beat.what for beat in history.turn(at) if isinstance(beat.what, Move)]):
            raise BadInput("that line is no decision, so it has no reason")
        then = history.before(history.turn_start(at))
        return then, self._advisor.explain(then, self._agent(history.settings), moves)

    def why(self, at: int) -> list[tuple[str, str]]:
        """The reasons for and against the turn on the story's line `at`, as labels and sentences."""
        return live_details(self.explained(at)[1])

    def learned(self, history: History, advice: Advice) -> str | None:
        """The reason for an advised bid, if it would be another against a player of whom nothing is known."""
        if not advice.read or advice.moves != advice.best:
            return None
        beats = history.beats
        start = max((place for place, beat in enumerate(beats) if not beat.before.bidding), default=0)
        unknown = history._replace(played=(tuple(beats[start:]),), settings=replace(history.settings, reads=Reads()))
        if (
            reader_at(unknown).reads == reader_at(history).reads
            or (usual := self._advisor.best(unknown)) == advice.moves
        ):
            return None
        bidders = (row for row in View(history).fighters if row.side is not advice.side and row.score is not None)
        row = next(bidders)
        person = row.player if row.player and is_name(row.player) else None
        known = {fold(player.name): player for player in known_players()} if person else {}
        return learned_reason(advice, usual, person or row.name, known.get(fold(person or "")))

    def enter(self, *requests: Request, number: int | None = None, tap: str | None = None) -> View:
        """Make one entry, with the AI's replies. If `number` is given, the log must still be at that entry.

        `tap` is an id for the entry, so that it is made only once however often it is sent.
        """
        with self._writing:
            if repeated := self.repeated(number, tap):
                return repeated
            history, interrupted = self.history, False
            entry: Entry
            match requests:
                case [Undo() | Redo() as entry]:
                    if last_transfers(history.changes if isinstance(entry, Undo) else history.undone):
                        raise BadInput("that entry moved a fighter between fights. Make the move again, in their scene")
                    self._journal.add(entry, tap)
                    return View(self.history)
                case [Rename() as entry]:
                    self._journal.add(entry, tap)
                    return View(self.history)
                case [Settings() as settings]:  # players are named by `name_player`
                    self.change(replace(settings, players=history.settings.players, wait=history.settings.wait), tap)
                case [Mend() | Replay() as request]:
                    self._journal.add(self._mended(request), tap)
                case _:
                    entry, interrupted = self._drafted(requests)
                    if transfers(history.then(entry).played[-1]):
                        raise BadInput("only a scene moves a fighter between fights")
                    self._journal.add(entry, tap)
            self._go_on()
            return View(self.history, interrupted)

    def repeated(self, number: int | None, tap: str | None) -> View | None:
        """The fight now, if this tap was entered already. `Stale` if some other entry has followed `number`."""
        self.refresh()
        if number is None or number == self.history.number:
            return None
        if (number + 1, tap) == self.history.tap:
            return View(self.history)
        raise Stale

    def transfer(self, request: Join | Remove | Undo) -> None:
        """This fight's half of a fighter's move in a scene, or of taking that back."""
        with self._writing:
            if isinstance(request, Undo):
                self._journal.add(request)
                return
            early = isinstance(request, Join) and in_time_to_act(self.history, request, self._reply, self.last_round)
            self._journal.add(early or self._drafted([request])[0])

    def change(self, settings: Settings, tap: str | None = None) -> None:
        """Save new settings, if they differ."""
        with self._writing:
            history = self.history
            agent, old = self._agent(settings), history.settings
            self._advisor.check(history, agent)
            seed = old.seed if settings.seed is None else settings.seed
            settings = _checked(replace(settings, strength=agent.name, seed=seed, reads=old.reads))
            if settings.players != old.players:
                names = [row.name for row in history.now.rows]
                # One who has left the fight needs no player.
                players = tuple(pair for pair in settings.players if pair[0] in names or pair not in old.players)
                settings = with_reads(history.scenario_at(history.now), replace(settings, players=players), self.path)
            if settings != old:
                self._journal.add(settings, tap)

    def name_player(self, who: int, player: str) -> View:
        """Say who plays a fighter, or that he is cautious, typical or stubborn. With "", nobody is named."""
        with self._writing:
            self.refresh()
            rows, settings = self.history.now.rows, self.history.settings
            if not 0 <= who < len(rows):
                raise BadInput(f"there is no fighter number {who}")
            players = {**dict(settings.players), rows[who].name: player.strip()}
            self.change(replace(settings, players=tuple(pair for pair in players.items() if pair[1])))
            return View(self.history)

    def _drafted(self, requests: Sequence[Request]) -> tuple[Entry, bool]:
        """The entry, and whether the AI acted before all of it was made."""
        actions = [request for request in requests if isinstance(request, Action)]
        if not actions or len(actions) < len(requests):
            alone = "an undo, a redo, a mend or a change of settings is entered alone"
            raise BadInput(alone if requests else "nothing was entered")
        draft, interrupted = Draft(self.history, self._reply, self.last_round), False
        try:
            for action in actions:
                draft.add(action)
        except Interrupted:
            interrupted = True
            trial = Draft(self.history)  # a slip further on must still cost nothing
            for action in actions:
                trial.add(action)
        while not self.history.settings.unattended and draft.go_on():
            pass
        return tuple(draft.acts), interrupted

    def _mended(self, request: Mend | Replay) -> Mended:
        history = self.history
        last_round = self.last_round and max(self.last_round, history.now.round or 0)
        if isinstance(request, Mend):
            entry = mended(history, request, self._reply, last_round)
        elif (found := replayed(history, self._reply, last_round)) is None:
            raise BadInput(
                "nothing that was left out fits here" if history.left_out else "no mend has left anything out"
            )
        else:
            entry = found
        moved = transfers(history.then(entry).beats)
        for transfer, beat in transfers(history.beats).items():
            if transfer not in moved or traveller(beat) != traveller(moved[transfer]):
                raise BadInput(
                    f"that would change how {traveller(beat).fighter.name} moved between fights. "
                    "Undo as far as that move first, or overrule the HP"
                )
        return entry

    def _go_on(self) -> None:
        """With nobody at the table, each turn and roll is an entry of its own."""
        while (draft := Draft(self.history, self._reply, self.last_round)).go_on():
            while not self.history.settings.unattended and draft.go_on():
                pass
            self._journal.add(tuple(draft.acts))

    def _reply(self, history: History) -> Sequence[Move]:
        return self._advisor.turn(history, self._agent(history.settings), rng_at(history))

    def _agent(self, settings: Settings) -> NamedAgent:
        if settings.strength not in self._agents:
            self._agents[settings.strength] = built_in_agent(settings.strength)
        return self._agents[settings.strength]


def _checked(settings: Settings) -> Settings:
    """As a log's reader will check them, so that no log is written that can't be read."""
    return from_table(Settings, to_table(settings))
