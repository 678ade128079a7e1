"""A fight of any system, at one point of its log."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any, Literal, NamedTuple, Self

from ...rules import CHANCE, PASS, BadInput, Move, Side
from ...rules.bhakashal.bidding import Bidding
from ...rules.bhakashal.fight import Roll, Step
from ...rules.errors import pick, quote
from ...rules.words import Words
from ..log.acts import Overrule, spelt


class Row(NamedTuple):
    """One fighter. `score` is his in the contest, and `believed` the range of HP that the other side thinks he has."""

    who: int
    name: str
    hp: int
    max_hp: int
    jack: bool
    place: str
    conditions: tuple[str, ...]
    side: Side
    role: Literal["target", "grappler", "ally"]
    score: int | None = None
    believed: tuple[int, int] | None = None
    player: str | None = None


@dataclass(frozen=True)
class Moment:
    """One point in a fight that is being played or replayed.

    It knows only the `Game` interface and the system's words. `FightMoment` adds what a Bhakashal fight has.
    """

    words: Words[Any]
    state: Any

    @property
    def fight(self) -> Any:
        return self.words.game

    @property
    def setup(self) -> Any:
        return self.words.setup

    @property
    def side(self) -> Side | None:
        """Who is to decide."""
        mover = self.fight.mover(self.state)
        return mover if isinstance(mover, Side) else None

    @property
    def over(self) -> bool:
        return self.fight.mover(self.state) is None

    @property
    def round(self) -> int | None:
        return self.words.round(self.state)

    @property
    def step(self) -> Step | str:
        """What the fight is waiting for. A log names it by its `str`."""
        return "over" if self.over else "move" if self.side else "roll"

    @property
    def prompt(self) -> str:
        return self.words.asks(self.state)

    @property
    def moves(self) -> Sequence[Move]:
        return self.fight.moves(self.state) if self.side else ()

    @property
    def rolls(self) -> Sequence[Roll]:
        """The roll that is wanted now, then those that belong with it."""
        if self.fight.mover(self.state) is not CHANCE:
            return ()
        faces = tuple((roll, self.words.roll(self.state, roll)) for roll, _ in sorted(self.fight.chances(self.state)))
        return (Roll(None, "roll", 1, len(faces), faces=faces),)

    @property
    def hp(self) -> tuple[int, ...]:
        """For each of the `rows`."""
        return tuple(self.fight.health(self.state, side).hp for side in Side)

    @property
    def rows(self) -> list[Row]:
        """A game tells only each side's HP, so the grapplers share a row."""
        most = (self.fight.health(self.fight.start(), side).hp for side in Side)
        return [
            Row(who, self.words.side(side), hp, max_hp, False, "free", (), side, "grappler" if who else "target")
            for who, (side, hp, max_hp) in enumerate(zip(Side, self.hp, most, strict=True))
        ]

    @property
    def board(self) -> list[str]:
        """What the `rows` and the prompt leave out of the position."""
        known = (self.prompt, f"Round {self.round} of {self.setup.encounter.rounds}")
        return [line for line in self.fight.describe(self.state).splitlines() if line not in known]

    @property
    def bidding(self) -> Bidding | None:
        return None

    @property
    def by_points(self) -> bool:
        """Whether a turn here is any number of single points."""
        return False

    @property
    def contest_dice(self) -> int | None:
        """How many dice the coming contest takes, if they may be given in place of initiative."""
        return None

    @property
    def overrules(self) -> tuple[str, ...]:
        """What the GM may overrule here, as a log names it."""
        return ()

    @property
    def question(self) -> tuple[object, ...]:
        """What is being asked, and of whom. An answer given at one moment can be replayed at another that asks it."""
        return self.round, self.step, self.words.chooser(self.state) if self.side else self.prompt

    def believed(self, who: int) -> range | None:
        """The HP that the other side thinks he may have."""
        return None

    def idle(self, on_purpose: bool = False) -> Move | None:
        """What happens if this decision is skipped. Some are skipped only `on_purpose`, and never by dice alone."""
        return PASS if on_purpose and PASS in self.moves else None

    def ahead(self, on_purpose: bool = False) -> Iterator[Self]:
        """This moment, and each that follows if nobody acts."""
        moment = self
        yield moment
        while move := moment.idle(on_purpose):
            moment = moment.after(move)
            yield moment

    def same_turn(self, later: "Moment") -> bool:
        """Whether a turn of points that is open here is still open then."""
        return self.by_points and later.step == self.step and later.side is self.side

    def closed(self, moves: tuple[Move, ...]) -> tuple[Move, ...]:
        """A turn, with the pass that ends it if it needs one."""
        return (*moves, PASS) if PASS not in moves and self.same_turn(reduce(Moment.after, moves, self)) else moves

    def move(self, spelling: str) -> Move:
        """The move that `spelt` writes so. It need not be legal here."""
        legal = next((move for move in self.moves if spelt(move) == spelling), None)
        if legal:
            return legal
        known: dict[str, Move] = {spelt(move): move for move in self.fight.actions}
        return known[pick(spelling, known, "move")]

    def after(self, what: Move | int | Overrule) -> Self:
        """The fight after a move, a die or an overrule, or `BadInput` if that is not possible now."""
        fight, state = self.fight, self.state
        if not isinstance(what, Move | int):
            return self._overruled(what)
        if self.over:
            raise BadInput("the fight is over")
        if isinstance(what, Move):
            if what not in self.moves:
                raise BadInput(f"{quote(spelt(what))} is not a legal move here. {self.prompt}")
            return replace(self, state=fight.after(state, what))
        if self.side:
            raise BadInput(f"no dice are wanted here. {self.prompt}")
        if what not in (faces := sorted(dict(fight.chances(state)))):
            unbroken = len(faces) > 2 and faces[-1] - faces[0] == len(faces) - 1
            shows = f"from {faces[0]} to {faces[-1]}" if unbroken else f"one of {', '.join(map(str, faces))}"
            raise BadInput(f"{self._roll_name} must be {shows}, not {quote(what)}")
        return replace(self, state=fight.after_roll(state, what))

    @property
    def _roll_name(self) -> str:
        return "the number"

    def _overruled(self, overrule: Overrule) -> Self:
        raise BadInput(f"a {self.setup.SYSTEM} fight has no overrules. Use undo or mend")
