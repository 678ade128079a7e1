"""The table of rule systems. What a system has beyond the `Game` interface is declared here."""

from collections.abc import Callable, Mapping, Sequence
from pkgutil import resolve_name
from typing import Any, ClassVar, Generic, NamedTuple, Protocol, TypeVar

from .errors import BadInput
from .game import Game, Result
from .words import Words

PartT = TypeVar("PartT")


class Setup(Protocol):
    """Who fights, and by which rules: a frozen dataclass, whose fields are the keys of a scenario file."""

    SYSTEM: ClassVar[str]  # its name in the table
    RESULT_NAMES: ClassVar[Mapping[Result, str]]

    @property
    def target(self) -> Any:
        """A dataclass with `name` and `hp`, like each grappler."""

    @property
    def grapplers(self) -> Sequence[Any]:
        """Those who attack the target, in file order."""

    @property
    def house_rules(self) -> Any:
        """A dataclass of switches, each with a default."""

    @property
    def encounter(self) -> Any:
        """A dataclass with `rounds`."""

    @property
    def notes(self) -> tuple[str, ...]:
        """What was assumed in reading it, as sentences."""

    def fight(self) -> Game[Any]:
        """The whole encounter."""


class Answered(Protocol):
    """What the answer to a question has, in every system."""

    @property
    def p(self) -> dict[str, float]:
        """The chance of each result."""

    @property
    def exact(self) -> bool:
        """Whether it is exact, and not an estimate."""

    def to_json(self) -> dict[str, Any]:
        """The command's JSON."""


class Part(NamedTuple, Generic[PartT]):
    """Where a class or function is, as `module:name`. It is imported on use, so no command pays for another system."""

    place: str

    def load(self) -> PartT:
        """Import it."""
        found: PartT = resolve_name(self.place)
        return found


def _ours(place: str) -> Part[Any]:
    return Part(f"grapplewise.{place}")


class System(NamedTuple):
    """The parts of one rule system.

    Only `setup` is needed. Every other part has a default that knows nothing but the `Game` interface.
    """

    setup: Part[type[Setup]]
    words: Part[Callable[[Setup, Game[Any]], Words[Any]]] = _ours("rules.words:Words")
    # Its contests are Bhakashal's biddings, which `advise`, cards, rosters, reports and the page are about.
    # Its fights are judged by the exact tables and the evaluator, and any other's by search and practice.
    bidding: bool = False
    # Its game is a `RoundGame`, which is solved a whole round at a time.
    alike_rounds: bool = False
    # Each question is a function that answers it, and one that puts that answer into words.
    solve: Part[Callable[..., Answered]] = _ours("agents.advisor.game_answer:solve")
    solve_text: Part[Callable[[Any], str]] = _ours("reports.game_answer:solve_text")
    odds: Part[Callable[..., Answered]] | None = None  # of one contest, if it has such a thing
    odds_text: Part[Callable[[Any], str]] | None = None
    contest: str = "one contest"  # what `odds` is about
    contest_results: tuple[Result, ...] = tuple(Result)


DEFAULT_SYSTEM = "bhakashal"  # of a scenario that names none
TABLE: dict[str, System] = {
    "bhakashal": System(
        _ours("rules.bhakashal:Setup"),
        _ours("rules.bhakashal.fight.game:FightWords"),
        bidding=True,
        solve=_ours("agents.advisor.fight_answer:solve"),
        solve_text=_ours("reports.fight_answer:solve_text"),
        odds=_ours("agents.advisor.contest_odds:odds"),
        odds_text=_ours("reports.odds:odds_text"),
    ),
    "swarm": System(
        _ours("rules.swarm:Setup"),
        _ours("rules.swarm.words:SwarmWords"),
        alike_rounds=True,
        solve=_ours("agents.advisor.swarm:solve"),
        solve_text=_ours("reports.swarm:solve_text"),
    ),
    "mecha": System(
        _ours("rules.mecha:Setup"),
        _ours("rules.mecha.words:MechaWords"),
        alike_rounds=True,
        solve_text=_ours("reports.mecha:solve_text"),
        odds=_ours("agents.advisor.mecha:odds"),
        odds_text=_ours("reports.mecha:odds_text"),
        contest="one grab by the first machine",
        contest_results=(Result.STANDOFF, Result.HELD),
    ),
}


def system_of(setup: Setup) -> System:
    """The rule system that a setup belongs to."""
    return TABLE[setup.SYSTEM]


def setup_class(system: str) -> type[Setup]:
    """The class that a scenario of `system` is read into."""
    return TABLE[system].setup.load()


def words_for(setup: Setup, game: Game[Any] | None = None) -> Words[Any]:
    """The words for `game`, which is by default the setup's fight."""
    return system_of(setup).words.load()(setup, game or setup.fight())


def need_bidding(setup: Setup, what: str) -> None:
    """Refuse `what` for a scenario whose system has no HP bidding."""
    if not system_of(setup).bidding:
        served = " or ".join(name for name, system in TABLE.items() if system.bidding)
        raise BadInput(f"{what} serves only the {served} system, and this scenario is {setup.SYSTEM}. Try solve")
