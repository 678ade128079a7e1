"""What is known of a player, in plain words."""

from typing import Any

from ..agents.advisor.learning import chance_to_pay
from ..agents.advisor.players import Player
from ..solver.reads import Read
from .words import counted, listed, percent

_PRICES = (1, 2, 4, 8)


def times(count: int) -> str:
    """A count as "once", "twice" or "3 times"."""
    return {1: "once", 2: "twice"}.get(count, f"{count} times")


def player_line(player: Player) -> str:
    """What has been seen of a player, as in: has paid up to 4 HP; declined a lead at 5 HP twice."""
    if not player.contests:
        return "not seen bidding yet, so taken to be typical"
    paid = f"has paid up to {player.most_paid} HP" if player.most_paid else "has never paid"
    stops = listed([f"at {price} HP {times(count)}" for price, count in player.stops.items()])
    stopped = f"declined a lead {stops}" if stops else "has never declined a lead"
    return f"{paid}; {stopped}; {counted(len(player.contests), 'contest')} seen"


def chances_text(name: str, read: Read, paid: int = 0) -> str:
    """A sentence on how likely a player is to pay each of a few prices for the lead, counting what he has `paid`."""
    chances = [f"{percent(chance_to_pay(read, paid + price), False)} at {paid + price} HP" for price in _PRICES]
    return f"The chance that {name} would pay for a lead is {listed(chances)}{' in all' * bool(paid)}."


def players_text(players: list[Player]) -> str:
    """What is known of each player's bidding, for a terminal."""
    if not players:
        return "No log names a player yet. Name one when you play, as in: grapplewise play alley --player Byam=Sam"
    return "\n".join(f"{each.name}: {player_line(each)}.\n  {chances_text(each.name, each.read)}" for each in players)


def player_json(player: Player) -> dict[str, Any]:
    """What is known of one player's bidding, as JSON."""
    return {
        "name": player.name,
        "words": player_line(player),
        "contests": len(player.contests),
        "most_paid": player.most_paid,
        "stops": {str(price): count for price, count in player.stops.items()},
        "read": player.read.habits,
        "logs": [str(path) for path in player.logs],
    }
