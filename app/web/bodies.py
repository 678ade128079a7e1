"""What the routes are sent. An act's own keys are checked by the type that a log records it as."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from ...rules import Side
from ...rules.errors import quote

Role = Literal["target", "grapplers", "allies"]
Kind = Literal["group", "line-up"]
NOT_JSON = "the request is not a valid JSON object"
_MOST_ACTS = 8
_MOST_PICKS = 100


class Body(BaseModel):
    """The JSON of a request. Unknown keys are refused."""

    model_config = ConfigDict(extra="forbid")


class Pick(Body):
    """A fighter from a saved `group`, or as he came out of a `fight`. With neither, he is a stock monster."""

    role: Role = "grapplers"
    group: str = ""
    fight: str = ""
    name: str


class LineUp(Body):
    """With no `grabbed`, not even an empty one, a lone text of either side may hold the target and then the rest.

    `hp` and `players` give, by name, what a fighter was read with and what the GM set in its place. They lapse once
    he is read with something else. `tables` has the fighters of a system with no stat lines, as its files do.
    """

    scenario: str = ""
    target: str = ""
    grapplers: str = ""
    allies: str = ""
    picks: Annotated[list[Pick], Field(max_length=_MOST_PICKS)] = []
    grabbed: str | None = None
    hp: dict[str, tuple[int, int]] = {}
    players: dict[str, tuple[str, str]] = {}
    tables: dict[Role, list[dict[str, Any]]] = {}
    changes: dict[str, str] = {}


class NewFight(Body):
    """A request to start a fight, alone or `beside` another in a scene."""

    line_up: LineUp = LineUp()
    settings: dict[str, Any] = {}
    beside: str | None = None


class Entry(Body):
    """A request to add acts to a fight's log. `tap` lets a repeated request count once."""

    number: int
    acts: Annotated[list[dict[str, Any]], Field(min_length=1, max_length=_MOST_ACTS)]
    tap: Annotated[str, Field(pattern=r"^[a-z0-9]{0,32}$")] = ""


class Joiner(Body):
    """A stat line, or a saved fighter. With `classic`, the line's ability scores are read by the classic table."""

    line: str = ""
    pick: Pick | None = None
    ally: bool = False
    classic: bool = False


class Deletion(Body):
    """A request to delete a fight, or its whole scene."""

    scene: bool = False


class PartyChange(Body):
    """`version` is that of the party as it was last seen."""

    version: str
    hp: dict[str, int] = {}
    rest: bool = False


class Subject(Body):
    """What a document is about."""

    fight: str | None = None
    line_up: LineUp = LineUp()
    side: Side = Side.GRAPPLERS


class LibraryChange(Body):
    """With a `version`, a group is replaced only if it still has that one."""

    act: Literal["save", "rename", "delete", "restore"]
    kind: Kind
    name: str
    text: str = ""
    line_up: LineUp = LineUp()
    replace: bool = False
    version: str | None = None
    to: str = ""


def fault(errors: Sequence[Any]) -> str:
    """The first of pydantic's complaints, as a place and a cause."""
    error = errors[0]
    place = [str(part).encode(errors="replace").decode() for part in error["loc"] if part not in ("body", "query")]
    *within, key = place or [""]
    if error["type"] == "json_invalid" or not key:
        return NOT_JSON
    causes = {"missing": f"{key} is missing", "extra_forbidden": f"unknown key {quote(key)}"}
    return ": ".join([*within, causes.get(error["type"], f"{key}: {error['msg'].lower()}")])
