"""The conversation: show the fight, read a line, enter it."""

from collections.abc import Callable, Iterator, Mapping

from ...agents.advisor.fight_advisor import notices
from ...agents.advisor.review import review
from ...reports.review import review_text
from ...reports.story import settings_words
from ...reports.words import house_rules_text, motives_text
from ...rules import BadInput
from ...rules.bhakashal.fight import Step
from ..running import Dice, Play, Redo, Request, RunningFight, Skip, Tip, Undo
from . import screen
from .commands import ENTRIES, joining
from .console import Console
from .moves import VERBS, LineReader, detail_name, names_at
from .words import Words, plain

_ADVICE_SECONDS = 0.5
_RECALLED = 3  # entries shown on resuming
_LONGEST_LINE = 2000
_ALSO = {
    "?": "help",
    "exit": "quit",
    "show": "status",
    "log": "story",
    "join": "add",
    "yes": "ok",
    "y": "ok",
    "u": "undo",
}


class Session:
    def __init__(self, running: RunningFight) -> None:
        self.running, self.view = running, running.view()
        self.console = Console(self._completions, self._notice)
        self.tip: Tip | None = None
        self._standing = ""
        self._ask_again = self._playing = True
        self._commands: Mapping[str, Callable[[Words], None]] = {
            "ok": lambda _: self._accept(),
            "roll": lambda _: self._enter(Dice()),
            "skip": lambda _: self._enter(Skip()),
            "undo": lambda words: self._repeat(Undo(), words),
            "redo": lambda words: self._repeat(Redo(), words),
            "why": lambda _: self._why(),
            "advice": lambda _: self._show(),
            "moves": lambda _: self._say(*screen.moves(self.view)),
            "status": lambda _: self._status(),
            "story": lambda _: self._say(*(line for entry in self.view.story for line in entry)),
            "review": lambda _: self._say(review_text(review(self.running.path, notices("Solving the fight")))),
            "help": lambda _: self._say(screen.HELP),
            "quit": lambda _: self._quit(),
        }
        self._reserved = {**{word: word for word in (*self._commands, *ENTRIES, "add")}, **_ALSO}

    def introduce(self) -> None:
        scenario = self.view.scenario
        self.console.say(scenario.title or f"{scenario.setup.target.name}'s fight", strong=True)
        self._say(*self._assumptions(), f"Saving to {self.running.path}")
        if story := self.view.story:
            self._say("", f"Resumed after {len(story)} entries. The last of them:")
            self._told(*(line for entry in story[-_RECALLED:] for line in entry))

    def run(self) -> None:
        """Until the GM quits or input ends. A fight that needs nobody is only told."""
        known, self.view = len(self.view.story), self.running.view()
        unattended = self.view.settings.unattended and self.view.ending
        self._say("" if unattended else "Type help for all that you can enter.\n")
        self._told(*(line for entry in self.view.story[known:] for line in entry))
        if unattended:
            self._say(screen.standing(self.view), self.view.prompt, *screen.after_the_end(self.view))
        while self._playing and not unattended:
            if self._ask_again:
                self._show()
            try:
                if (line := self.console.ask()) is None:
                    return
                self.take(line)
            except BadInput as error:
                self.console.say(f"Not entered: {error}", indent="  ")
                self._ask_again = self.running.view().number != self.view.number

    def _say(self, *lines: str) -> None:
        for line in lines:
            self.console.say(line)

    def _told(self, *lines: str) -> None:
        for line in lines:
            self.console.say(line, indent="  ")

    def _assumptions(self) -> Iterator[str]:
        scenario = self.view.scenario
        yield settings_words(self.view.settings, scenario.setup.target.name)
        yield f"Motives: {motives_text(scenario.motives)}."
        if changed := house_rules_text(scenario.setup.house_rules):
            yield f"House rules: {changed}."

    def _show(self) -> None:
        view = self.view = self.running.view()
        self._ask_again = False
        if (standing := screen.standing(view)) != self._standing:
            self._standing = standing
            self._say(standing)
        self.console.say(screen.question(view), strong=view.side is None)
        try:
            self.tip = self.running.advice(_ADVICE_SECONDS)
        except BadInput as error:  # an agent may not know a fight that someone has joined
            self.tip = None
            self._say(f"No advice: {error}")
        if self.tip:
            self.console.say(f"==> {self.tip.line}", strong=True)
            for line in screen.under_advice(view, self.tip):
                self.console.say(line, indent="    ")
        elif view.ending:
            self._say(*screen.after_the_end(view), "Enter leaves. Or: review | undo")

    def _notice(self) -> str | None:
        """Advice never changes under the GM's finger: he is only told that there is better."""
        if not (self.tip and self.tip.provisional):
            return None
        later = self.running.advice(0)
        if later is None or later.provisional or later.number != self.tip.number:
            return None
        return (
            "Solved: the advice stands" if later.moves == self.tip.moves else "Solved, with other advice: type advice"
        )

    def _completions(self, typed: str = "") -> list[str]:
        """A name is followed by a move, and anything else mostly by a name."""
        moment = self.view.moment
        names = [*names_at(moment), *(detail_name(moment, move) for move, _ in self.view.choices if move.detail)]
        *before, _ = typed.lstrip().split(" ")
        if not before:
            return [*self._commands, *ENTRIES, "add", *VERBS, *names]
        return [*VERBS] if Words(before[-1]).fitting(names)[0] and plain(before[-1]) not in VERBS else names

    def take(self, line: str) -> None:
        """Do what one line says, or raise `BadInput` and change nothing."""
        if len(line) > _LONGEST_LINE:
            raise BadInput(f"the line is over {_LONGEST_LINE} characters")
        words = Words(line)
        command = self._command(words) if words.left else "ok"
        if command is None:
            self._enter(*LineReader(self.view.history, words, self._reserved).read())
            return
        words.left = words.left[1:]
        if command == "add":
            self._enter(*joining("".join(line.split(maxsplit=1)[1:]), self.view))
        elif command in ENTRIES:
            request = ENTRIES[command](words, self.view)
            words.end()
            self._enter(request)
        else:
            if command not in ("undo", "redo", "help"):
                words.end()
            self._commands[command](words)

    def _command(self, words: Words) -> str | None:
        """The command that the line starts with, unless its first word could as well be a move or a name."""
        word = plain(words.next) or words.next
        if word == "roll" and self.view.step is Step.EFFECT:
            return None
        if word in self._reserved:
            return self._reserved[word]
        starting = {command for known, command in self._reserved.items() if known.startswith(word)}
        rivals = (*VERBS, *map(plain, self._completions()))
        clear = len(starting) == 1 and all(each in self._reserved for each in rivals if each.startswith(word))
        return starting.pop() if clear else None

    def _enter(self, *requests: Request) -> None:
        before = self.view
        view = self.view = self.running.enter(*requests, number=before.number)
        if view.number == before.number:
            raise BadInput("that is so already")
        if view.number > before.number + 1:  # the AI played on, an entry at a time
            if view.settings != before.settings:
                self._told(settings_words(view.settings, view.scenario.setup.target.name))
            self._told(*(line for entry in view.story[len(before.story) :] for line in entry))
        else:
            self._told(*view.said)
        self._ask_again = True

    def _accept(self) -> None:
        if self.view.ending:
            self._quit()
        elif self.view.side and not self.tip:
            raise BadInput("there is no advice to take. Type moves for a list")
        else:
            self._enter(Play(self.tip.moves) if self.tip else Dice())

    def _repeat(self, request: Undo | Redo, words: Words) -> None:
        times = words.number("the number of entries") if words.left else 1
        words.end()
        if times < 1:
            raise BadInput(f"the number of entries must be 1 or more, not {times}")
        self._enter(request)
        left = self.view.history.played if isinstance(request, Undo) else self.view.history.undone
        for _ in range(min(times - 1, len(left))):
            self._enter(request)

    def _why(self) -> None:
        if self.tip is None:
            raise BadInput("there is no advice to explain: nobody has a decision to make just now")
        self._told(*(f"{label}: {text}" for label, text in self.tip.why()))

    def _status(self) -> None:
        self._say(*screen.status(self.view), *self._assumptions(), f"Saving to {self.running.path}")

    def _quit(self) -> None:
        self._playing = False
