"""The party's present HP, which are kept beside its roster, and the fights that may change them."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from ..rules import BadInput
from ..rules.errors import at
from ..rules.fields import Limits
from .log.lines import parsed
from .tables import from_table, to_table
from .text import check_format, decode, read_bytes, write_whole

FORMAT = 1
_KIND = "grapplewise party"
_Hp = Annotated[int, Limits(0, 1000)]


@dataclass(frozen=True)
class Character:
    """One character's present HP.

    `max_hp` and `written` are the maximum and present HP that the roster gave when `hp` was set.
    """

    name: str
    hp: _Hp
    max_hp: _Hp
    written: _Hp


@dataclass(frozen=True)
class Followed:
    """A fight, by its log's name, and each character's HP when it and the party last agreed."""

    fight: str
    agreed: tuple[tuple[str, _Hp], ...]


@dataclass(frozen=True)
class PartyHp:
    """The fight that was last begun or joined comes last."""

    characters: tuple[Character, ...] = ()
    fights: tuple[Followed, ...] = ()


def load_party_hp(path: Path) -> PartyHp:
    """The party's present HP from its file. With no file, nobody has been hurt."""
    if not path.exists():
        return PartyHp()
    with at(path):
        table = parsed(decode(read_bytes(path)))
        if table is None or table.pop("kind", None) != _KIND:
            raise BadInput("it is damaged. Mend it, or delete it to give everyone the roster's HP")
        check_format(table.pop("format", None), FORMAT)
        return from_table(PartyHp, table)


def save_party_hp(party: PartyHp, path: Path) -> None:
    """All of it is written, or none."""
    write_whole(path, json.dumps({"kind": _KIND, "format": FORMAT, **to_table(party)}, indent=1) + "\n")
