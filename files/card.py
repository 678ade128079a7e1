"""The file that stores a card."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ..rules import BadInput
from ..rules.errors import fold
from .migrations import current_card
from .tables import Table
from .text import check_format, decode, read_bytes

FORMAT = 3


def read_card(path: str | os.PathLike[str]) -> Mapping[str, Any]:
    """The keys of a stored card, as today's format would have them."""
    table = _parse(decode(read_bytes(Path(path))))
    check_format(table.get("format", FORMAT), FORMAT)
    if "format" not in table or "rules" not in table:
        raise BadInput("this is not a card. Make one with the card command, and store it in a .json file")
    return current_card(table)


def _parse(text: str) -> Mapping[str, Any]:
    try:
        found = json.loads(text, object_pairs_hook=_once_each)
    except json.JSONDecodeError as error:
        raise BadInput(f"this is not valid JSON: {error}") from None
    except BadInput:
        raise
    except (RecursionError, ValueError):
        raise BadInput("this is not valid JSON: a value is nested too deeply, or is too long") from None
    return {fold(key): value for key, value in found.items()} if isinstance(found, dict) else {}


def _once_each(pairs: list[tuple[str, Any]]) -> Table:
    table = dict(pairs)
    if len(table) < len(pairs):
        raise BadInput("a key is given twice")
    return table
