"""The conversation: show the fight, read a line, enter it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain
from pathlib import Path

from ...agents.advisor.advice import Advice
from ...agents.advisor.review import review
from ...files import load_scenario
from ...files.replay import History
from ...reports.advice import basis_line, depends_line, live_details, live_instruction, read_line
from ...reports.review import review_text
from ...reports.story import settings_words, story
from ...rules import BadInput
from ...rules.bhakashal.fight import Step
from ...solver.progress import notices
from ..running import Dice, Mend, Play, Redo, Rename, Replay, Request, Skip, Undo, View, joining
from . import screen
from .choices import is_yes_or_no, read_choices
from .commands import ENTRIES
from .console import LONGEST_LINE, Console
from .moves import VERBS, LineReader, detail_name, names_at
from .table import Table
from .words import Words, parts, plain

_RECALLED = 3  # entries shown on resuming
_ALSO = {
    "?": "help",
    "exit": "quit",
    "show": "status",
    "log": "story",
    "join": "add",
    "fights": "fight",
    "yes": "ok",
    "y": "ok",
    "u": "undo",
}


class Session:
    """Play in a terminal: it reads each typed line, acts on it, and prints what changed."""

    def __init__(self, table: Table) -> None:
        self.table, self.view = table, table.fight.view()
        self.console = Console(self._completions)
        self.advice: Advice | None = None
        self._shown: View | None = None
        self._ask_again = self._playing = True
        self._seen: dict[Path, View] = {}  # each fight as it was last told
        self._plain: Mapping[str, Callable[[], None]] = {
            "ok": self._accept,
            "roll": lambda: self._enter(Dice()),
            "skip": lambda: self._enter(Skip()),
            "replay": lambda: self._enter(Replay()),
            "advice": self._show,
            "moves": lambda: self._say(*screen.moves(self.view)),
            "status": lambda: self._say(*screen.status(self.view), *self._assumptions(self.view.notes)),
            "story": self._story,
            "review": lambda: self._say(review_text(review(self.table.fight.path, notices("Solving the fight")))),
            "quit": self._quit,
        }
        self._worded: Mapping[str, Callable[[Words], None]] = {
            "undo": lambda words: self._repeat(Undo(), words),
            "redo": lambda words: self._repeat(Redo(), words),
            "why": self._why,
            "mend": self._mend,
            "player": self._player,
            "fight": self._fight,
            "send": self._send,
            "help": lambda _: self._say(screen.help_text(self.view)),
        }
        self._verbatim: Mapping[str, Callable[[str], None]] = {
            "add": self._add,
            "open": self._open,
            "rename": lambda title: self._enter(Rename(title)),
        }
        self._commands = [*self._plain, *self._worded, *self._verbatim, *ENTRIES]
        self._reserved = {**{word: word for word in self._commands}, **_ALSO}

    def introduce(self, notes: Sequence[str] | None = None) -> None:
        """`notes` are a new scenario's, which has more to say of how it was read than its log has."""
        self.console.say(self.view.title, strong=True)
        self._say(*self._assumptions(self.view.notes if notes is None else notes))
        if self.view.lines and notes is None:
            recalled = sum(map(len, self.view.lines[:-_RECALLED]))
            self._say("", f"Resumed after {len(self.view.lines)} entries. The last of them:")
            self._say(*screen.story(screen.numbered(self.view), recalled))
        for index, fight in enumerate(self.table.fights):
            view = self._seen[fight.path] = fight.view()
            if fight is not self.table.fight and notes is not None:
                self.console.say(f"Fight {index + 1}: {view.title}", strong=True)
                self._say(*view.notes, f"Saving to {fight.path}")

    def run(self) -> None:
        """Until the GM quits or input ends. Fights that need nobody are only told."""
        views = [fight.view() for fight in self.table.fights]
        unattended = all(view.settings.unattended and view.ending for view in views)
        if scene := self.table.scene:
            self._say("", *screen.fights(scene, self.table.index))
        self._say("" if unattended else "Type help for all that you can enter.\n")
        self._tell_the_rest()
        for view in views if unattended else ():
            self._say(screen.standing(view), view.prompt, *screen.after_the_end(view))
        self._move_on()
        while self._playing and not unattended:
            if self._ask_again:
                self._show()
            try:
                if (line := self.console.ask()) is None:
                    return
                self.take(line)
            except BadInput as error:
                self.console.say(f"Not entered: {error}", indent="  ")
                self._ask_again = self.table.fight.view().number != self.view.number

    def _say(self, *lines: str) -> None:
        for line in lines:
            self.console.say(line)

    def _told(self, lines: Iterable[str]) -> None:
        for line in lines:
            self.console.say(line, indent="  ")

    def _assumptions(self, notes: Sequence[str]) -> list[str]:
        settings = settings_words(self.view.settings, self.view.fighters[0].name)
        return [settings, *notes, f"Saving to {self.table.fight.path}"]

    def _show(self) -> None:
        view = self.view = self._seen[self.table.fight.path] = self.table.fight.view()
        scene, self._ask_again, self.advice = self.table.scene, False, None
        if standing := screen.standing(view, self._shown):
            self._say(f"[{self.table.index + 1}] " * bool(scene) + standing)
        self._shown = view
        if scene and scene.waiting(self.table.index):
            self._say(f"This fight has finished round {scene.round}. Enter goes to one that has not.")
            return
        self.console.say(screen.question(view), strong=view.side is None)
        try:
            self.advice = self.table.fight.advice(view.history)
        except BadInput as error:  # an agent may not know a fight that someone has joined
            self._say(f"No advice: {error}")
        if self.advice:
            self.console.say(f"==> {live_instruction(self.advice)}", strong=True)
            under = [read_line(self.advice), basis_line(self.advice), depends_line(self.advice)]
            under.append(f"Enter takes it. Or: {screen.other_entries(view)}")
            for line in filter(None, under):
                self.console.say(line, indent="    ")
        elif view.ending:
            onward = "Enter goes to the next fight" if self._next_fight() is not None else "Enter leaves"
            self._say(*screen.after_the_end(view), f"{onward}. Or: review | undo | mend{' | send' * bool(scene)}")
        if view.can_replay:
            self._told(["Some of what the mend left out fits here. Type replay to put it back."])

    def _completions(self, typed: str = "") -> list[str]:
        """A name is followed by a move, and anything else mostly by a name."""
        moment, verbs = self.view.moment, [*VERBS]
        if screen.has_verbs(self.view):
            names = [*names_at(moment), *(detail_name(moment, move) for move in moment.moves if move.detail)]
        else:
            verbs = names = [word for move in moment.moves for word in parts(moment.words.deed(moment.state, move))]
        *before, _ = typed.lstrip().split(" ")
        if not before:
            return [*self._commands, *verbs, *names]
        return verbs if Words(before[-1]).fitting(names)[0] and plain(before[-1]) not in verbs else names

    def take(self, line: str) -> None:
        """Do what one line says, or raise `BadInput` and change nothing."""
        if len(line) > LONGEST_LINE:
            raise BadInput(f"the line is over {LONGEST_LINE} characters")
        words = Words(line)
        command = self._command(words) if words.left else "ok"
        if command is None:
            self._enter(*self._read(self.view.history, words))
            return
        words.left = words.left[1:]
        if command in self._verbatim:
            self._verbatim[command]("".join(line.split(maxsplit=1)[1:]).strip())
        elif command in self._worded:
            self._worded[command](words)
        elif command in ENTRIES:
            request = ENTRIES[command](words, self.view)
            words.end()
            self._enter(request)
        else:
            words.end()
            self._plain[command]()

    def _read(self, history: History, words: Words) -> list[Dice | Play]:
        if screen.has_verbs(self.view):
            return LineReader(history, words, self._reserved).read()
        return read_choices(history, words)

    def _command(self, words: Words) -> str | None:
        """The command that the line starts with, unless its first word could as well be a move or a name."""
        word, verbs = plain(words.next) or words.next, screen.has_verbs(self.view)
        if (word == "roll" and self.view.step is Step.EFFECT) or (not verbs and is_yes_or_no(word, self.view.moment)):
            return None
        if word in self._reserved:
            return self._reserved[word]
        starting = {command for known, command in self._reserved.items() if known.startswith(word)}
        rivals = map(plain, self._completions())
        clear = len(starting) == 1 and all(each in self._reserved for each in rivals if each.startswith(word))
        return starting.pop() if clear else None

    def _enter(self, *requests: Request) -> None:
        self._entered(self.table.enter(*requests, number=self.view.number))

    def _entered(self, view: View) -> None:
        before, self.view = self.view, view
        if view.number == before.number:
            raise BadInput("that is so already")
        if view.number == before.number + 1:
            self._told(view.said)
            self._seen[self.table.fight.path] = view
        elif view.settings != before.settings:  # and then the AI played on, an entry at a time
            self._told([settings_words(view.settings, view.fighters[0].name)])
        self._tell_the_rest()
        if not isinstance(view.history.last, Undo):
            self._move_on()
        self._ask_again = True

    def _tell_the_rest(self) -> None:
        """Whatever has happened in any fight since it was last told."""
        for index, fight in enumerate(self.table.fights):
            view, seen = fight.view(), self._seen.get(fight.path)
            shared = view.history.shared_with(seen.history) if seen else 0
            lines, known = ([*chain(*story(each.history, shared))] if each else [] for each in (view, seen))
            same = next((place for place, pair in enumerate(zip(lines, known, strict=False)) if len({*pair}) > 1), None)
            news = [line.text for line in lines[len(known) if same is None else same :]]
            if not news and seen and seen.number != view.number and isinstance(view.history.last, Undo):
                news = [*view.said]
            self._told(f"[{index + 1}] " * bool(self.table.scene) + line for line in news)
            self._seen[fight.path] = view

    def _next_fight(self) -> int | None:
        """Another fight, if the table is wanted there and not here."""
        scene, index = self.table.scene, self.table.index
        return scene.next_fight(index) if scene and scene.next_fight(index) != index else None

    def _move_on(self) -> None:
        """A fight that has just ended stays in view, since its fighters may go to another."""
        if not self.table.fight.history.now.over and (index := self._next_fight()) is not None:
            self._go_to(index)

    def _go_to(self, index: int) -> None:
        self.table.fight = self.table.fights[index]
        self.view, self._ask_again, self._shown = self.table.fight.view(), True, None
        self.console.say(f"Fight {index + 1}: {self.view.title}", strong=True)

    def _accept(self) -> None:
        if (index := self._next_fight()) is not None:
            self._go_to(index)
        elif self.view.ending:
            self._quit()
        elif self.view.side and not self.advice:
            raise BadInput("there is no advice to take. Type moves for a list")
        else:
            self._enter(Play(self.advice.moves) if self.advice else Dice())

    def _repeat(self, request: Undo | Redo, words: Words) -> None:
        times = words.number("the number of entries") if words.left else 1
        words.end()
        if times < 1:
            raise BadInput(f"the number of entries must be 1 or more, not {times}")
        fight = self.table.fight
        self._enter(request)
        for _ in range(
            min(times - 1, len(fight.history.changes if isinstance(request, Undo) else fight.history.undone))
        ):
            if self.table.fight is fight:
                self._enter(request)

    def _story(self) -> None:
        left_out = (f"     Left out by a mend: {line}" for line in self.view.left_out)
        self._say(*screen.story(screen.numbered(self.view)), *left_out)

    def _line(self, words: Words) -> int:
        """Where the story's line with the next number is in the fight."""
        lines, number = screen.numbered(self.view), words.number("the line's number")
        if not 1 <= number <= len(lines):
            raise BadInput(f"the story has no line {number}. Type story to see its lines")
        if (at := lines[number - 1].at) is None:
            raise BadInput(f"line {number} is neither a die nor a move: {lines[number - 1].text}")
        return at

    def _why(self, words: Words) -> None:
        if plain(words.next) == "ai":
            words.take("ai")
            numbers = [number for number, line in enumerate(screen.numbered(self.view), start=1) if line.kind == "ai"]
            if not numbers:
                raise BadInput("the AI has not moved yet")
            words.left.insert(0, str(numbers[-1]))
        if words.left:
            number, at = words.next, self._line(words)
            words.end()
            reasons = self.table.fight.why(at)
            self._say(*screen.story(screen.numbered(self.view)[: int(number)], int(number) - 1))
            hint = [f"To play another move in its place: mend {number} MOVE"]
        elif self.advice and (advice := self.table.fight.advice(self.view.history, why=True)):
            reasons, hint = live_details(advice), []
        else:
            raise BadInput("there is no advice to explain just now. For the AI's last move, type: why ai")
        self._told([*(f"{label}: {text}" for label, text in reasons), *hint])

    def _mend(self, words: Words) -> None:
        if not words.left:
            self._story()
            self._say("Type mend, a line's number, and the die or the move that it should have been.")
            return
        number, at = words.next, self._line(words)
        then = self.table.fight.view(at)
        words.skip("to")
        if not words.left:
            choices = f" Type: {screen.other_entries(then)}" if then.side else ""
            raise BadInput(f"what should line {number} have been? {then.prompt}{choices}")
        first, *rest = self._read(then.history, words)
        self._enter(Mend(at, first, tuple(rest)))

    def _add(self, text: str) -> None:
        first, _, rest = text.partition(" ")
        ally = plain(first) in ("ally", "allies")
        requests, notes = joining(rest if ally else text, self.view, ally)
        self._enter(*requests)
        self._told(f"Note: {note}" for note in notes)

    def _player(self, words: Words) -> None:
        who = words.name(names_at(self.view.moment))
        words.skip("is", "=")
        player = " ".join([words.take("the player's name"), *words.left]).removeprefix("=")
        self._entered(self.table.fight.name_player(who, "" if plain(player) in ("none", "off") else player))

    def _open(self, name: str) -> None:
        if not name:
            raise BadInput("the scenario is missing. As in: open gate.toml")
        scenario = load_scenario(name.strip("\"'"))
        self._go_to(self.table.open(scenario))
        self._say(*self._assumptions(self.view.notes))
        self._tell_the_rest()

    def _fight(self, words: Words) -> None:
        if words.left:
            index = self.table.fight_named(words)
            words.end()
            self._go_to(index)
        else:
            self._say(*screen.fights(self.table.the_scene(), self.table.index))

    def _send(self, words: Words) -> None:
        index = self.table.send(words)
        self._tell_the_rest()
        self._go_to(index)

    def _quit(self) -> None:
        self._playing = False
