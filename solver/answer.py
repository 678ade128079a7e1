"""What every answer is made of: its figures, its ranked options, and how they were got."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, fields, is_dataclass
from typing import Any, Generic, NamedTuple, TypeVar

from ..rules import Result, Side
from .motives import Motive
from .outlook import TOLERANCE, Outlook
from .scenario import AnyScenario

MoveT = TypeVar("MoveT")
_DIGITS = 13  # past these is only the noise of adding floats


def tidy(figure: float) -> float:
    """A number rounded to drop the noise of adding floats, and never -0."""
    return round(float(figure), _DIGITS) + 0.0 if abs(figure) > 1e-12 else 0.0


def by_side(figure: Callable[[Side], float]) -> dict[str, float]:
    """A figure for each side, keyed by the side's name, for JSON."""
    return {side.value: tidy(figure(side)) for side in Side}


class Basis(NamedTuple):
    """How a figure was got.

    `method` is one plain clause: how an estimate was made, or what an exact figure covers. `margin` is how far a
    sampled chance may be off, at 95%. `left_out` is what the scenario says and the figure ignores. `untrained` is
    what the fight has that an estimate's training did not.
    """

    exact: bool
    method: str = ""
    margin: float | None = None
    left_out: tuple[str, ...] = ()
    untrained: tuple[str, ...] = ()

    @property
    def estimated(self) -> str | None:
        """The method of an estimate, or None if the figure is exact."""
        return None if self.exact else self.method

    @staticmethod
    def weakest(bases: Iterable["Basis"]) -> "Basis":
        """The basis of a figure that rests on all of these: an estimate if any is, with the widest margin."""
        return max(bases, key=lambda basis: (not basis.exact, basis.margin or 0), default=EXACT)


EXACT = Basis(True)


class Option(NamedTuple, Generic[MoveT]):
    """One thing that a side could do: a `Move`, the moves of a turn, or a `Turn` of bidding."""

    move: MoveT
    outlook: Outlook
    value: float  # in HP, to the side that chooses
    gap: float  # the HP that it gives away against the best, never below 0
    words: str = ""  # as a player would say it, where it has been put into words
    reply: MoveT | None = None  # the other side's next turn, where that is known


def gap(best: float, value: float) -> float:
    """What `value` gives away against `best`."""
    return tidy(best - value) if best - value > TOLERANCE else 0.0


def ranked(
    outlooks: Iterable[tuple[MoveT, Outlook]], best: MoveT, side: Side, motive: Motive, since: Outlook
) -> list[Option[MoveT]]:
    """`best` first, which must be among them, then the others by what they give away."""
    valued = [(move, outlook, tidy(outlook.value(side, motive, since))) for move, outlook in outlooks]
    top = next(value for move, _, value in valued if move == best)
    options = [Option(move, outlook, value, gap(top, value)) for move, outlook, value in valued]
    return sorted(options, key=lambda option: (option.move != best, option.gap))


@dataclass(frozen=True)
class Answer:
    """How a question about `scenario` comes out. Losses and values count from `since`, the position asked about."""

    scenario: AnyScenario
    outlook: Outlook
    since: Outlook
    basis: Basis
    seconds: float

    @property
    def p(self) -> dict[str, float]:
        """The chance of each result."""
        return self.chances(self.outlook)

    @property
    def value(self) -> dict[str, float]:
        """What it is worth to each side, in HP."""
        return by_side(lambda side: self.outlook.value(side, self.scenario.motives[side], self.since))

    @property
    def hp_lost(self) -> dict[str, float]:
        """What each side loses on average, by paying and to blows."""
        return by_side(lambda side: self.outlook.hp_lost(side, self.since))

    @property
    def exact(self) -> bool:
        """Whether it is exact, and not an estimate."""
        return self.basis.exact

    @property
    def method(self) -> str | None:
        """How an estimate was made."""
        return self.basis.estimated

    @property
    def notes(self) -> list[str]:
        """What was assumed in reading the scenario."""
        return self.scenario.notes

    def chances(self, outlook: Outlook) -> dict[str, float]:
        """By the system's own names for the results."""
        names: Mapping[Result, str] = self.scenario.setup.RESULT_NAMES
        return {name: min(1.0, tidy(outlook.p[result])) for result, name in names.items()}

    def option_json(self, option: Option[Any]) -> dict[str, Any]:
        """One ranked option, for the JSON."""
        return {"move": option.words, "p": self.chances(option.outlook), "value": option.value, "gap": option.gap}

    def to_json(self) -> dict[str, Any]:
        """The command's JSON. These are the keys that every answer has."""
        return {
            "system": self.scenario.system,
            **{key: getattr(self, key) for key in ("p", "value", "exact", "method", "seconds")},
            "margin": self.basis.margin,
            "left_out": list(self.basis.left_out),
            **assumptions(self.scenario),
            "notes": self.notes,
        }


@dataclass(frozen=True, kw_only=True)
class Solution(Answer):
    """What `solve` found, in any system."""

    within: Mapping[Result, tuple[float, float]] | None = None  # a sample's chances at 95%
    gives_up: bool = False  # whether the grapplers leave before any die

    @property
    def rounds(self) -> int:
        """The most that the fight can last."""
        return int(self.scenario.setup.encounter.rounds)

    @property
    def interval(self) -> dict[str, tuple[float, float]] | None:
        """For an estimate from a sample, the ends of each chance's 95% interval."""
        names = self.scenario.setup.RESULT_NAMES
        return {names[result]: ends for result, ends in self.within.items()} if self.within else None

    def to_json(self) -> dict[str, Any]:
        own = ("hp_lost", "interval", "rounds", "gives_up")
        return super().to_json() | {key: plain(getattr(self, key)) for key in own}


def assumptions(scenario: AnyScenario) -> dict[str, Any]:
    """What every answer rests on, for its JSON."""
    switches = vars(scenario.setup.house_rules).items()
    return {
        "story": scenario.story,
        "encounter": {key: on for key, on in vars(scenario.setup.encounter).items() if not isinstance(on, tuple)},
        "motives": plain(scenario.motives),
        "house_rules": {key: dict(on) if isinstance(on, tuple) else on for key, on in switches if on is not None},
        "notes": scenario.notes,
    }


def plain(value: Any) -> Any:
    """Dataclasses as dicts and tuples as lists, for JSON."""
    if is_dataclass(value):
        return {field.name: plain(getattr(value, field.name)) for field in fields(value)}
    if isinstance(value, Mapping):
        return {str(key): plain(entry) for key, entry in value.items()}
    return [plain(entry) for entry in value] if isinstance(value, tuple | list) else value
