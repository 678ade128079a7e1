"""What an arena found."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ...rules import Side
from ...solver.play.bout import Bout
from .figures import Figure, Score

Figures = Mapping[str, Figure]


@dataclass(frozen=True)
class Standing:
    """One agent's `figures`, by the names in `Score` and `rating`; or else its `error`."""

    figures: Figures = field(default_factory=dict)
    error: str | None = None
    note: str | None = None


@dataclass(frozen=True)
class Pairing:
    """How `agent` did against `rival`. Its figures are `value_as_target`, `value_as_grapplers` and `margin`.

    Where all play one rival, `behind_as_target` and `behind_as_grapplers` are how much more the first agent got.
    """

    agent: str
    rival: str
    figures: Figures


@dataclass(frozen=True)
class Standings:
    """The results of one run of the arena.

    `games` are played from each seat for an estimate. `optimum` is each side's value, if it is known.
    """

    task: str
    optimum: Mapping[Side, float] | None
    agents: Mapping[str, Standing]
    pairings: tuple[Pairing, ...]
    rival: str | None
    games: int
    seed: int
    about: str = ""
    bout: Bout | None = field(default=None, compare=False)  # if a scenario was played, and not a task
    origin: Mapping[str, Any] = field(default_factory=dict, compare=False)  # our version, the arguments and the games
    sources: Mapping[str, Any] = field(default_factory=dict, compare=False)  # of each agent, and of the rival

    @property
    def exact(self) -> bool:
        """Whether no figure is an estimate."""
        return all(_exact(each.figures) for each in self.agents.values()) and all(
            _exact(each.figures) for each in self.pairings
        )

    def to_json(self) -> dict[str, Any]:
        """What `arena --json` prints."""
        unknown = dict.fromkeys([*Score._fields, "rating"])
        return {
            "task": self.task,
            "exact": self.exact,
            "notes": self.bout.scenario.notes if self.bout else [],
            "optimum": self.optimum and {side.value: value for side, value in self.optimum.items()},
            "games": None if self.exact else self.games,
            "seed": None if self.exact else self.seed,
            "agents": {
                name: unknown | _plain(each.figures) | {"error": each.error, "note": each.note}
                for name, each in self.agents.items()
            },
            "pairings": [{"agent": each.agent, "rival": each.rival} | _plain(each.figures) for each in self.pairings],
            "sources": dict(self.sources),
            **self.origin,
        }


def _exact(figures: Figures) -> bool:
    return not any(each.interval for each in figures.values())


def _plain(figures: Figures) -> dict[str, Any]:
    intervals = {name: list(each.interval) for name, each in figures.items() if each.interval}
    return {name: each.mean for name, each in figures.items()} | {"intervals": intervals}
