"""A log replayed on the engine, with every move and die checked."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from ...rules import PASS, BadInput, Move
from ...rules.systems import system_of, words_for
from ...solver.scenario import AnyScenario
from ..log.acts import Act, Entry, Mended, Moved, Overrule, Redo, Rename, Rolled, Settings, Undo
from .fight_moment import FightMoment
from .moment import Moment


class Beat(NamedTuple):
    """One point, move, die or overrule, the act that it is part of, and the settings that it was entered under."""

    before: Moment
    what: Move | int | Overrule
    after: Moment
    act: Act
    settings: Settings

    @property
    def leaves_turn_open(self) -> bool:
        return isinstance(self.what, Move) and self.what != PASS and self.before.same_turn(self.after)

    def continues(self, last: "Beat") -> bool:
        """Whether this is a further point of the turn that `last` left open."""
        return last.leaves_turn_open and last.after is self.before and isinstance(self.what, Move)


Played = tuple[Beat, ...]


def _beats(moment: Moment, acts: Iterable[Act], settings: Settings) -> Iterator[Beat]:
    for act in acts:
        parts = act.moves if isinstance(act, Moved) else act.dice if isinstance(act, Rolled) else [act]
        for part in parts:
            if isinstance(act, Moved | Rolled) and act.step != str(moment.step):
                raise BadInput(f"this is for the step {act.step}, and the fight is at {moment.step}")
            what = moment.move(part) if isinstance(part, str) else part
            beat = Beat(moment, what, moment.after(what), act, settings)
            moment = beat.after
            yield beat


class Change(NamedTuple):
    """What one undo takes back: the entries `added` took the place of those `removed`, at the end of the fight so far.

    `left_out` is the other value of `History.left_out`: the earlier one while the change is in force.
    """

    added: tuple[Played, ...]
    removed: tuple[Played, ...] = ()
    left_out: Played = ()
    mend: bool = False


class History(NamedTuple):
    """A fight as its log has it so far. `number` counts the log's entries, undos too, and `played` has those in force.

    `left_out` has what a mend could not replay. `tap` is the last id that came with an entry, after its number.
    """

    first: AnyScenario
    settings: Settings
    start: Moment
    title: str
    number: int = 0
    played: tuple[Played, ...] = ()
    changes: tuple[Change, ...] = ()
    undone: tuple[Change, ...] = ()
    left_out: Played = ()
    last: Entry = ()
    tap: tuple[int, str] | None = None

    @classmethod
    def of(cls, scenario: AnyScenario, settings: Settings) -> "History":
        """A fight in which nothing has been entered yet."""
        words, kind = words_for(scenario.setup), FightMoment if system_of(scenario.setup).bidding else Moment
        return cls(scenario, settings, kind(words, words.game.start()), scenario.title)

    @property
    def name(self) -> str:
        """Its title, or else whose fight it is."""
        return self.title or f"{self.first.setup.target.name}'s fight"

    @property
    def now(self) -> Moment:
        return self.played[-1][-1].after if self.played else self.start

    @property
    def beats(self) -> list[Beat]:
        """All that are in force."""
        return [beat for entry in self.played for beat in entry]

    def mid_turn(self, entries: int) -> bool:
        """Whether the first so many entries in force end part-way through a turn of points."""
        return entries > 0 and self.played[entries - 1][-1].leaves_turn_open

    def shared_with(self, other: "History") -> int:
        """How many entries in force the two are known to start with. An entry is the same only after the same ones."""
        count = min(len(self.played), len(other.played))
        while count and self.played[count - 1] is not other.played[count - 1]:
            count -= 1
        return count

    def settings_at(self, entry: int) -> Settings:
        """The settings under which an entry in force was made."""
        return self.played[entry][0].settings

    def scenario_at(self, moment: Moment) -> AnyScenario:
        """With those who had joined by then."""
        return replace(self.first, setup=moment.setup)

    def rerun(self) -> tuple[AnyScenario, Settings]:
        """What the same fight would start from again, with no seed."""
        names = [row.name for row in self.start.rows]
        players = tuple(pair for pair in self.settings.players if pair[0] in names)
        return replace(self.first, title=self.title), replace(self.settings, seed=None, players=players)

    def find(self, at: int) -> tuple[int, int]:
        """The entry that holds the beat `at` of `beats`, and its place in that entry."""
        for entry, beats in enumerate(self.played):
            if 0 <= at < len(beats):
                return entry, at
            at -= len(beats)
        raise BadInput("the story has no such line")

    def turn_start(self, at: int) -> int:
        """The first beat of the turn that the beat `at` is part of."""
        self.find(at)
        beats = self.beats
        while at and beats[at].continues(beats[at - 1]):
            at -= 1
        return at

    def turn(self, at: int) -> list[Beat]:
        """The whole turn that the beat `at` is part of, or that beat alone."""
        first, *later = self.beats[self.turn_start(at) :]
        turn = [first]
        while later and later[0].continues(turn[-1]):
            turn.append(later.pop(0))
        return turn

    def before(self, at: int) -> "History":
        """The fight as it stood before one of its `beats`. It can't be undone from there."""
        entry, place = self.find(at)
        played = (*self.played[:entry], *[self.played[entry][:place]] * bool(place))
        return History(self.first, self.settings_at(entry), self.start, self.title, self.number, played)

    def then(self, entry: Entry) -> "History":
        """The fight after one more entry, or `BadInput` if that entry is not possible."""
        later = self._replace(number=self.number + 1, last=entry)
        match entry:
            case Settings():
                return later._replace(settings=entry)
            case Rename(title):
                return later._replace(title=title)
            case Undo():
                if not self.changes:
                    raise BadInput("there is nothing to undo")
                change = self.changes[-1]
                later, change = later._swapped(change, change.added, change.removed)
                return later._replace(changes=self.changes[:-1], undone=(*self.undone, change))
            case Redo():
                if not self.undone:
                    raise BadInput("there is nothing to redo")
                change, undone = self.undone[-1], self.undone[:-1]
            case Mended():
                change, undone = self._mend(entry), ()
            case _:
                change, undone = Change((tuple(_beats(self.now, entry, self.settings)),), (), self.left_out), ()
        later, change = later._swapped(change, change.removed, change.added)
        return later._replace(changes=(*self.changes, change), undone=undone)

    def _swapped(self, change: Change, old: tuple[Played, ...], new: tuple[Played, ...]) -> tuple["History", Change]:
        played = (*self.played[: len(self.played) - len(old)], *new)
        return self._replace(played=played, left_out=change.left_out), change._replace(left_out=self.left_out)

    def replaceable(self, kept: int) -> list[Beat]:
        """What a mend that keeps so many entries must replay or leave out, in the order that it numbers them."""
        return [*self.left_out, *(beat for entry in self.played[kept:] for beat in entry)]

    def _mend(self, mended: Mended) -> Change:
        old = self.replaceable(mended.kept)
        if mended.kept > len(self.played) or any(place >= len(old) for place in mended.left_out):
            raise BadInput("this mends something that is not in the fight")
        moment, added = self.played[mended.kept - 1][-1].after if mended.kept else self.start, []
        for acts in mended.entries:
            added.append(tuple(_beats(moment, acts, self.settings)))
            moment = added[-1][-1].after
        return Change(tuple(added), self.played[mended.kept :], tuple(old[at] for at in mended.left_out), mend=True)
