"""`grapplewise players`."""

from pathlib import Path
from typing import Annotated

import typer

from ...rules.errors import printable
from ..options import Json, print_json

_FORGET = "Take this player's name out of every log and saved group, deleted ones too. The fights are kept."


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

    gone, groups = (None, []) if forget is None else players.forget(forget, _saved_groups())
    if as_json:
        known = [*map(player_json, players.known_players())]
        print_json({"players": known, "forgotten": gone and player_json(gone)})
    elif gone:
        places = counted(len(gone.logs), "log") + f" and {counted(len(groups), 'saved group')}" * bool(groups)
        print(f"{printable(gone.name)} is forgotten. No fight was lost: the name is off {places}.")
    else:
        print(players_text(players.known_players()))


def _saved_groups() -> list[Path]:
    from ..web.library import Library

    library = Library()
    return [path for deleted in (False, True) for path in library.saved("group", deleted).values()]
