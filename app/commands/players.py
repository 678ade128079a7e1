"""`grapplewise players`."""

from typing import Annotated

import typer

from ..options import Json, print_json

_FORGET = "Take this player's name off his logs, so that he is read as typical again. The fights are kept."


def command(
    forget: Annotated[str | None, typer.Option(metavar="NAME", help=_FORGET)] = None,
    as_json: Json = False,
) -> None:
    """Show what the AI has learned of each player from the logs, or forget one.

    Example: grapplewise players
    """
    from ...agents.advisor import players
    from ...reports.players import player_json, players_text
    from ...reports.words import counted

    gone = None if forget is None else players.forget(forget)
    if as_json:
        known = [*map(player_json, players.known_players())]
        print_json({"players": known, "forgotten": gone and player_json(gone)})
    elif gone:
        print(f"{gone.name} is forgotten. No fight was lost: the name is off {counted(len(gone.logs), 'log')}.")
    else:
        print(players_text(players.known_players()))
