"""What the routes are sent. An act's own keys are checked by the type that a log records it as."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from ...rules import Side
from ...rules.errors import quote
from .library import Kind

Role = Literal["target", "grapplers", "allies"]
NOT_JSON = "the request is not a valid JSON object"
_MOST_ACTS = 8
_MOST_PICKS = 100


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Pick(Body):
    """A fighter from a saved group. With no group, he is a stock monster."""

    role: Role
    group: str = ""
    name: str


class LineUp(Body):
    """With no `grabbed`, not even an empty one, a lone text of either side may hold the target and then the rest."""

    scenario: str = ""
    target: str = ""
    grapplers: str = ""
    allies: str = ""
    picks: Annotated[list[Pick], Field(max_length=_MOST_PICKS)] = []
    grabbed: str | None = None
    hp: dict[str, int] = {}
    players: dict[str, str] = {}
    carry: bool = False
    changes: dict[str, str] = {}


class NewFight(Body):
    line_up: LineUp = LineUp()
    settings: dict[str, Any] = {}
    beside: str | None = None


class Entry(Body):
    number: int
    acts: Annotated[list[dict[str, Any]], Field(min_length=1, max_length=_MOST_ACTS)]
    tap: Annotated[str, Field(pattern=r"^[a-z0-9]{0,32}$")] = ""


class Joiner(Body):
    line: str
    ally: bool = False


class Subject(Body):
    """What a document is about."""

    fight: str | None = None
    line_up: LineUp = LineUp()
    side: Side = Side.GRAPPLERS


class LibraryChange(Body):
    act: Literal["save", "delete", "restore"]
    kind: Kind
    name: str
    text: str = ""
    line_up: LineUp = LineUp()
    replace: bool = False


def fault(errors: Sequence[Any]) -> str:
    """The first of pydantic's complaints, as a place and a cause."""
    error = errors[0]
    place = [str(part).encode(errors="replace").decode() for part in error["loc"] if part not in ("body", "query")]
    *within, key = place or [""]
    if error["type"] == "json_invalid" or not key:
        return NOT_JSON
    causes = {"missing": f"{key} is missing", "extra_forbidden": f"unknown key {quote(key)}"}
    return ": ".join([*within, causes.get(error["type"], f"{key}: {error['msg'].lower()}")])
