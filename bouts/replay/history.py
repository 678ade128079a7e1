"""A log replayed on the engine, with every move and die checked."""

from collections.abc import Iterator
from typing import NamedTuple

from ...files.log.acts import Act, Entry, Moved, Overrule, Redo, Rolled, Settings, Undo
from ...rules import PASS, BadInput, Move
from ...rules.errors import quote
from ...solver.scenario import BhakashalScenario, Scenario
from .moment import MOVES, Moment


class Beat(NamedTuple):
    """One point, move, die or overrule, and the act that it is part of."""

    before: Moment
    what: Move | int | Overrule
    after: Moment
    act: Act

    @property
    def leaves_turn_open(self) -> bool:
        return isinstance(self.what, Move) and self.what != PASS and self.before.same_turn(self.after)


def beats(moment: Moment, act: Act) -> Iterator[Beat]:
    parts: list[Move | int | Overrule]
    if isinstance(act, Moved):
        if unknown := [move for move in act.moves if move not in MOVES]:
            raise BadInput(f"unknown move {quote(unknown[0])}")
        parts = [MOVES[move] for move in act.moves]
    else:
        parts = list(act.dice) if isinstance(act, Rolled) else [act]
    for part in parts:
        if isinstance(act, Moved | Rolled) and act.step is not moment.state.step:
            raise BadInput(f"this is for the step {act.step}, and the fight is at {moment.state.step}")
        beat = Beat(moment, part, moment.after(part), act)
        moment = beat.after
        yield beat


Played = tuple[Beat, ...]


class History(NamedTuple):
    """`number` counts the log's entries, undos too. `played` has those in force, and `undone` those to redo."""

    first: BhakashalScenario
    settings: Settings
    start: Moment
    number: int = 0
    played: tuple[Played, ...] = ()
    undone: tuple[Played, ...] = ()
    last: Entry = ()

    @classmethod
    def of(cls, scenario: BhakashalScenario, settings: Settings) -> "History":
        fight = scenario.setup.fight()
        return cls(scenario, settings, Moment(fight, fight.start()))

    @property
    def now(self) -> Moment:
        return self.played[-1][-1].after if self.played else self.start

    def mid_turn(self, entries: int) -> bool:
        """Whether the first so many entries in force end part-way through a turn of points."""
        return entries > 0 and self.played[entries - 1][-1].leaves_turn_open

    def scenario_at(self, moment: Moment) -> BhakashalScenario:
        """With those who had joined by then."""
        return Scenario(moment.fight.setup, self.first.motives, self.first.title)

    def then(self, entry: Entry) -> "History":
        later = self._replace(number=self.number + 1, last=entry)
        if isinstance(entry, Settings):
            return later._replace(settings=entry)
        if isinstance(entry, Undo):
            if not self.played:
                raise BadInput("there is nothing to undo")
            return later._replace(played=self.played[:-1], undone=(*self.undone, self.played[-1]))
        if isinstance(entry, Redo):
            if not self.undone:
                raise BadInput("there is nothing to redo")
            return later._replace(played=(*self.played, self.undone[-1]), undone=self.undone[:-1])
        played: list[Beat] = []
        for act in entry:
            played += beats(played[-1].after if played else self.now, act)
        return later._replace(played=(*self.played, tuple(played)), undone=())
