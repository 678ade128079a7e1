"""An entry as the page sends it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any

from ...bouts.replay import MOVES
from ...files.log.acts import MOST_POINTS
from ...files.roster import parse_roster
from ...files.tables import from_table, read_value, spelt_keys
from ...rules import BadInput
from ...rules.bhakashal import HouseRules
from ...rules.bhakashal.bidding import MOST_ROLLING
from ...rules.errors import pick
from ...rules.fields import Limits
from .. import running
from .line_up import pasted_text

_MOST_ACTS = 8
_PLAIN: Mapping[str, type[running.Request]] = {
    "dice": running.Dice,
    "skip": running.Skip,
    "undo": running.Undo,
    "redo": running.Redo,
    "settings": running.Settings,
    "hp": running.SetHp,
    "bonus": running.SetBonus,
    "score": running.SetScore,
    "first": running.SetFirst,
    "remove": running.Remove,
    "range": running.HpRange,
}


@dataclass(frozen=True)
class _Turn:
    moves: Annotated[tuple[str, ...], Limits(1, MOST_POINTS)]
    done: bool = True


def read_entry(body: object, rules: HouseRules) -> tuple[int, list[running.Request]]:
    """The number of the entry that its sender last saw, and what is to be done."""
    given = spelt_keys(body, ("number", "acts"))
    if "number" not in given:
        raise BadInput("number is missing")
    acts = given.get("acts")
    if not isinstance(acts, list) or not 1 <= len(acts) <= _MOST_ACTS:
        raise BadInput(f"acts must be a list of 1 to {_MOST_ACTS}")
    return read_value(int, given["number"]), [request for act in acts for request in _requests(act, rules)]


def _requests(act: Any, rules: HouseRules) -> list[running.Request]:
    if not isinstance(act, dict) or "act" not in act:
        raise BadInput("each act is an object with the key 'act'")
    name = pick(read_value(str, act["act"]), [*_PLAIN, "move", "join"], "act")
    keys = {key: value for key, value in act.items() if key != "act"}
    if name == "move":
        turn = from_table(_Turn, keys)
        return [
            running.Play(tuple(MOVES.get(move) or MOVES[pick(move, MOVES, "move")] for move in turn.moves), turn.done)
        ]
    if name == "join":
        fighters = parse_roster(pasted_text(spelt_keys(keys, ["line"]).get("line")), rules).fighters
        if len(fighters) > MOST_ROLLING:
            raise BadInput(f"at most {MOST_ROLLING} grapplers can fight one target, and these are {len(fighters)}")
        return [running.Join(fighter) for fighter in fighters]
    return [from_table(_PLAIN[name], keys)]
