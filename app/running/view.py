"""A fight as it is shown, whatever its system. Names are users' text, so escape them."""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from ...files.log.acts import Mended, Redo, Rename, Settings, Undo
from ...files.replay import Beat, History, Moment
from ...reports.bidding import standing_text
from ...reports.moves import does
from ...reports.story import StoryLine, settings_words, story, tell
from ...reports.words import assumed, labelled, said
from ...rules import Move
from ...rules.errors import fold, quote
from .draft import rival_roll
from .mending import replayed
from .transfers import last_transfers, transfers


class Choice(NamedTuple):
    """A legal move, with its label and its explanation."""

    move: Move
    words: str
    help: str  # what it does, in the numbers of this fight


class View:
    """The fight after entry `number`. `rolls` are those wanted now, or next if the decisions before them are skipped.

    `interrupted` says that the AI acted first, and so the rest of what was entered was left out.
    """

    def __init__(self, history: History, interrupted: bool = False) -> None:
        self.history: History = history
        self.settings: Settings = history.settings
        self.interrupted = interrupted
        moment = self.moment = history.now
        self.fight, self.state, self.move, self.board = moment.fight, moment.state, moment.move, moment.board
        self.number, self.scenario = history.number, history.scenario_at(moment)
        setup, bidding = moment.setup, moment.bidding
        self.title: str = history.name
        self.round, self.rounds, self.step = moment.round, moment.round and setup.encounter.rounds, moment.step
        self.side, self.prompt, self.by_points = moment.side, moment.prompt, moment.by_points
        self.standing = said(setup, standing_text(setup, bidding)) if bidding else None
        self.critical: int | None = getattr(setup.house_rules, "critical", None)
        self.ending = self.fight.ending(self.state) if moment.over else None
        self.result: str | None = setup.RESULT_NAMES[self.ending.result] if self.ending else None
        self.can_undo, self.can_redo = bool(history.changes), bool(history.undone)
        self.overrules, self.mid_turn = moment.overrules, history.mid_turn(len(history.played))
        *self._skipped, next_roll = moment.ahead()
        self.rolls = tuple(next_roll.rolls)
        players = {fold(fighter): player for fighter, player in self.settings.players}
        self.fighters = tuple(row._replace(player=players.get(fold(row.name))) for row in moment.rows)

    @cached_property
    def choices(self) -> tuple[Choice, ...]:
        moment = self.moment
        return tuple(Choice(move, moment.words.move(self.state, move), does(moment, move)) for move in moment.moves)

    @property
    def progress(self) -> str:
        """A few words on where the fight has got to: its round, or how it ended."""
        if self.ending:
            return str(self.ending.reason)
        return f"round {self.round} of {self.rounds}" if self.round else "under way"

    @property
    def notes(self) -> list[str]:
        """The story, the motives, the house rules and what was assumed."""
        return labelled(assumed(self.history.first))

    @property
    def dice_skip(self) -> bool:
        """Whether one die is taken for the first of `rolls`, and not refused because it could be a skipped move's."""
        return bool(self.rolls) and rival_roll(self.history) is None

    @property
    def way_to_dice(self) -> list[Moment]:
        """The decisions that dice would skip, and last the roll itself."""
        return [*self.moment.ahead()]

    @cached_property
    def lines(self) -> tuple[tuple[StoryLine, ...], ...]:
        """What each entry in force did."""
        return story(self.history)

    @property
    def story(self) -> tuple[tuple[str, ...], ...]:
        return tuple(tuple(line.text for line in entry) for entry in self.lines)

    @property
    def left_out(self) -> tuple[str, ...]:
        """What a mend could not replay, until the fight has gone past it."""
        beats = self.history.left_out
        if self.ending and not isinstance(self.history.last, Mended):
            return ()
        return _texts(beat for beat in beats if isinstance(self.history.last, Mended) or self._to_come(beat))

    def _to_come(self, beat: Beat) -> bool:
        return (beat.before.round or 0) >= (self.round or 0)

    @cached_property
    def can_replay(self) -> bool:
        """Whether `Replay` would put back some of what a mend left out."""
        return bool(self.history.left_out) and replayed(self.history, None, None) is not None

    @property
    def _this_round(self) -> list[Beat]:
        return [beat for beat in self.history.beats if beat.before.round == self.round]

    @cached_property
    def said(self) -> tuple[str, ...]:
        """What the last entry did."""
        history = self.history
        match history.last:
            case Settings():
                return (settings_words(history.settings, self.moment.setup.target.name),)
            case Rename(title):
                return (f"The fight is now called {quote(title)}.",)
            case Undo() if last_transfers(history.undone):
                return ("The move between fights is undone.",)
            case Undo() if history.undone[-1].mend:
                return ("The mend is undone.",)
            case Undo():
                undone = _texts(history.undone[-1].added[0], self.mid_turn)
                return tuple(f"Undone: {line}" for line in undone or ("a skip.",))
            case Mended() if arrivals := last_transfers(history.changes):
                return _texts([transfers(history.beats)[arrivals[0]]]) + _texts(self._this_round)
            case Mended() | Redo() if history.changes[-1].mend:
                told = self.story[len(history.played) - len(history.changes[-1].added) :]
                left_out = (f"No longer fits: {line}" for line in _texts(history.left_out))
                return (
                    "Mended. From there the fight now goes:",
                    *(line for entry in told for line in entry),
                    *left_out,
                )
        dropped = ("The AI acted first, so the rest was not entered.",) * self.interrupted
        return (
            (*_texts(history.played[-1], history.mid_turn(len(history.played) - 1)), *dropped) if history.played else ()
        )


def _texts(beats: Iterable[Beat], mid_turn: bool = False) -> tuple[str, ...]:
    return tuple(line.text for line in tell(list(beats), mid_turn))
