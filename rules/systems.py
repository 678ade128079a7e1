"""The rule systems by name."""

from collections.abc import Mapping
from importlib import import_module
from typing import Any, ClassVar, Protocol

from .game import Game, Result

SYSTEMS = ("bhakashal", "swarm", "mecha")


class Setup(Protocol):
    """Who fights, and by which rules: a frozen dataclass with `target`, `grapplers`, `house_rules` and `encounter`."""

    SYSTEM: ClassVar[str]
    RESULT_NAMES: ClassVar[Mapping[Result, str]]

    @property
    def format(self) -> int:
        """The scenario format whose rules it is played by."""

    @property
    def notes(self) -> tuple[str, ...]:
        """What was assumed in reading it, as sentences."""

    def fight(self) -> Game[Any]:
        """The whole encounter."""


def setup_class(system: str) -> type[Setup]:
    """A system's `Setup`, imported only when it is used."""
    found: type[Setup] = import_module(f".{system}.setup", __package__).Setup
    return found
