"""An entry as the page sends it. Fighters are numbered from the target, 0. Each act's other keys are:

- `dice`: `dice`; with none, they are rolled.
- `move`: `moves`, from the fight's `choices` or the advice; `done`, false to leave a turn of points open.
- `mend`: `at`, and `dice` or `moves`.
- `hp`, `score`, `player`: `who`, and the key of that name.
- `bonus`: `who`, `roll`, `change`. `range`: `who`, `low`, `high`. `first`: `side`. `remove`: `who`.
- `throw`: `dice`, a sum for each of the fight's `throws`, and 0 for one that a miss leaves out.
- `join`: a stat `line` or a `pick` of `group` and `name`, and `ally`.
- `send`: `who`, `to` (a fight of the scene), `ally`.
- `rename`: `title`. `settings`: `ai`, `strength`, `dice`, `seed`.
- `skip`, `undo`, `redo`, `replay`: none.
"""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Annotated, Any

from ...agents.advisor.live import default_strength
from ...files.log.acts import MOST_POINTS
from ...files.tables import Table, from_table, read_value
from ...rules import BadInput
from ...rules.errors import pick
from ...rules.fields import Limits
from .. import running
from ..running import Settings, View
from .bodies import Entry, Joiner
from .fights import OpenFight
from .offers import thrown
from .picks import Arrival, Stores, arrivals_of

_PLAIN: Mapping[str, type[running.Request]] = {
    "dice": running.Dice,
    "skip": running.Skip,
    "undo": running.Undo,
    "redo": running.Redo,
    "replay": running.Replay,
    "rename": running.Rename,
    "hp": running.SetHp,
    "bonus": running.SetBonus,
    "score": running.SetScore,
    "first": running.SetFirst,
    "remove": running.Remove,
    "range": running.HpRange,
}
_OTHERS = ("move", "throw", "join", "mend", "settings", "player", "send")
_Moves = Annotated[tuple[str, ...], Limits(1, MOST_POINTS)]


@dataclass(frozen=True)
class _Turn:
    moves: _Moves
    done: bool = True


@dataclass(frozen=True)
class _Mend:
    at: int
    dice: tuple[int | running.Total, ...] = ()
    moves: _Moves | None = None


@dataclass(frozen=True)
class _Throw:
    dice: Annotated[tuple[int, ...], Limits(0, 8)]


@dataclass(frozen=True)
class _Player:
    who: int
    player: str


@dataclass(frozen=True)
class _Send:
    who: int
    to: str
    ally: bool | None = None


def read_settings(table: Table) -> Settings:
    """With no strength named, the one that suits who the AI runs."""
    settings = from_table(Settings, table)
    return settings if "strength" in table else replace(settings, strength=default_strength(settings.ai))


def make_entry(stores: Stores, fight: OpenFight, entry: Entry) -> View:
    """Carry out the acts that the page has sent, and give the fight's new view."""
    tap = entry.tap or None
    # Before the acts are read, since what they name may have gone with the position that they were meant for.
    if repeated := fight.running.repeated(entry.number, tap):
        return repeated
    view, acts = fight.running.view(), [_named(act) for act in entry.acts]
    match acts:
        case [("send", keys)]:
            send = from_table(_Send, keys)
            other = stores.fights.fight(send.to)
            if not (fight.scene and other.scene and other.scene.path == fight.scene.path):
                raise BadInput("a fighter can go only to another fight of the same scene")
            fight.scene.move(fight.place, send.who, other.place, send.ally)
            with suppress(BadInput):  # he has moved, and the answer will say that the party is not being kept
                stores.party.enter(other, stores.party.members_in(fight.name) & {view.fighters[send.who].name})
            return fight.running.view()
        case [("player", keys)]:
            named = from_table(_Player, keys)
            return fight.running.name_player(named.who, named.player)
    requests: list[running.Request] = []
    arrivals: list[Arrival] = []
    for name, keys in acts:
        if name == "join":
            arrivals += (joined := arrivals_of(stores, view, Joiner.model_validate(keys)))
            requests += [each.join for each in joined]
        else:
            requests += _requests(fight, view, name, keys)
    view = fight.enter(*requests, number=entry.number, tap=tap)
    return _welcomed(stores, fight, view, arrivals)


def _welcomed(stores: Stores, fight: OpenFight, view: View, arrivals: list[Arrival]) -> View:
    """Those who have joined keep their players, and their place in the party."""
    stores.party.enter(fight, {each.join.fighter.name for each in arrivals if each.in_party})
    players = {each.join.fighter.name: each.player for each in arrivals}
    for row in view.fighters:
        if players.get(row.name):
            view = fight.running.name_player(row.who, players[row.name])
    return view


def _named(act: dict[str, Any]) -> tuple[str, Table]:
    if "act" not in act:
        raise BadInput("each act is an object with the key 'act'")
    name = pick(read_value(str, act["act"]), [*_PLAIN, *_OTHERS], "act")
    return name, {key: value for key, value in act.items() if key != "act"}


def _requests(fight: OpenFight, view: View, name: str, keys: Table) -> list[running.Request]:
    match name:
        case "move":
            turn = from_table(_Turn, keys)
            return [running.Play(tuple(map(view.move, turn.moves)), turn.done)]
        case "throw":
            return [running.Dice((thrown(view.moment, from_table(_Throw, keys).dice),))]
        case "mend":
            mend = from_table(_Mend, keys)
            if bool(mend.dice) == bool(mend.moves):
                raise BadInput("a mend has either dice or moves")
            then = fight.running.view(at=mend.at)
            to = running.Play(tuple(map(then.move, mend.moves))) if mend.moves else running.Dice(mend.dice)
            return [running.Mend(mend.at, to)]
        case "settings":
            return [read_settings(keys)]
        case "player" | "send":
            raise BadInput(f"the act {name} is entered alone")
    return [from_table(_PLAIN[name], keys)]
