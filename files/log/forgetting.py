"""Taking a player's name out of a log. It is the one change that is not made by adding a line."""

import json
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from ...rules.errors import BadInput, fold
from ..tables import from_table, to_table
from .acts import Reads, Settings
from .file import LogFile
from .lines import json_line, parsed

_PAIR = re.compile(r'"players": *\{([^{}]*)')
_VALUE = re.compile(r'(?<=: )"(?:[^"\\]|\\.)*"')


def without_player(path: Path, name: str, reads: Callable[[Settings], Reads]) -> bool:
    """Rewrite each line that names the player, and say whether any did. `reads` gives those of settings that name him.

    The fight is not replayed, so a damaged log loses the name too.
    """

    def edited(line: str) -> str:
        if '"players"' not in line:
            return line
        table = parsed(line)
        try:
            settings = from_table(Settings, (table or {}).get("settings"))
        except BadInput:
            return _PAIR.sub(lambda players: _VALUE.sub(unnamed, players[0]), line)
        others = tuple(pair for pair in settings.players if fold(pair[1]) != fold(name))
        if table is None or others == settings.players:
            return line
        return json_line(table | {"settings": to_table(replace(settings, players=others, reads=reads(settings)))})[:-1]

    def unnamed(value: re.Match[str]) -> str:
        return '"typical"' if fold(value[0]) in (fold(json.dumps(name)), fold(f'"{name}"')) else value[0]

    return LogFile(path).rewrite(lambda text: "\n".join(map(edited, text.split("\n"))))
