"""A fight as it is shown. Names are users' text, so escape them."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ...agents.advisor.live import Counsel
from ...bouts.replay import BY_POINTS, History
from ...files.log.acts import Settings, Undo
from ...reports.counsel import basis_line, counsel_line, depends_line, reasons
from ...reports.story import settings_words, tell
from ...rules import Move
from ...rules.bhakashal.bidding import NO_ROLL
from ...rules.bhakashal.fight import Step
from .requests import ahead


class Row(NamedTuple):
    """`score` is his score in the contest. `believed` is the range of HP that the other side thinks he has."""

    who: int
    name: str
    hp: int
    max_hp: int
    jack: bool
    place: str
    conditions: tuple[str, ...]
    score: int | None
    believed: tuple[int, int] | None


class Choice(NamedTuple):
    move: Move
    words: str


class View:
    """The fight after entry `number`. `rolls` are those wanted now, or next if the decisions before them are skipped.

    `interrupted` says that the AI acted first, and so the rest of what was entered was left out.
    """

    def __init__(self, history: History, interrupted: bool = False) -> None:
        self.history, self.moment, self.interrupted = history, history.now, interrupted
        self.fight, self.state, _ = self.moment
        fight, state = self.fight, self.state
        self.number, self.settings, self.scenario = history.number, history.settings, history.scenario_at(self.moment)
        self.round, self.rounds, self.step = state.round, fight.setup.encounter.rounds, state.step
        self.side, self.prompt = self.moment.side, fight.prompt(state).text
        self.ending = fight.ending(state) if state.step is Step.OVER else None
        self.can_undo, self.can_redo = bool(history.played), bool(history.undone)
        self.by_points = state.step in BY_POINTS
        self.choices = tuple(Choice(move, fight.words(state, move)) for move in fight.moves(state)) if self.side else ()
        *_, next_roll = ahead(self.moment)
        self.rolls = fight.prompt(next_roll.state).rolls
        self.fighters = tuple(map(self._row, range(len(state.hp))))

    def _row(self, who: int) -> Row:
        now, believed = self.state.now, self.moment.believed(who)
        scores = now.bidding.scores if now.bidding else now.scores if now.step is Step.CONTEST else ()
        score = scores[who] if who < len(scores) and scores[who] != NO_ROLL else None
        return Row(who, *self.fight.status(self.state, who), score, (believed[0], believed[-1]) if believed else None)

    @cached_property
    def said(self) -> tuple[str, ...]:
        """What the last entry did."""
        history = self.history
        if isinstance(history.last, Settings):
            return (settings_words(history.last, self.scenario.setup.target.name),)
        if isinstance(history.last, Undo):
            undone = tell(history.undone[-1], history.mid_turn(len(history.played)))
            return tuple(f"Undone: {line}" for line in undone or ("a skip.",))
        dropped = ("The AI acted first, so the rest was not entered.",) * self.interrupted
        return (*self._told(len(history.played) - 1), *dropped) if history.played else ()

    @cached_property
    def story(self) -> tuple[tuple[str, ...], ...]:
        """What each entry in force did."""
        return tuple(map(self._told, range(len(self.history.played))))

    def _told(self, place: int) -> tuple[str, ...]:
        return tell(self.history.played[place], self.history.mid_turn(place))


@dataclass(frozen=True)
class Tip:
    """Advice for the fight after entry `number`."""

    number: int
    counsel: Counsel
    mid_turn: bool = False

    @property
    def side(self) -> str:
        return str(self.counsel.moment.side)

    @property
    def moves(self) -> tuple[Move, ...]:
        return self.counsel.moves

    @property
    def line(self) -> str:
        return counsel_line(self.counsel, self.mid_turn)

    @property
    def basis(self) -> str:
        return basis_line(self.counsel)

    @property
    def provisional(self) -> bool:
        """Whether the whole fight is still being solved, so that asking again may give better advice."""
        return self.counsel.solving

    @property
    def depends(self) -> str | None:
        return depends_line(self.counsel)

    def why(self) -> list[tuple[str, str]]:
        return reasons(self.counsel)
