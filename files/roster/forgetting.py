"""Taking a player's name out of a roster, and nothing else."""

import re
from contextlib import suppress
from pathlib import Path

from ...rules.bhakashal import HouseRules
from ...rules.errors import BadInput, fold
from ..text import decode, read_bytes, write_whole
from .model import Roster
from .reading import load_roster, parse_roster


def without_player(path: Path, name: str, rules: HouseRules) -> bool:
    """Rewrite a roster that gives him as a player, and say whether it did. A fighter of the same name keeps it."""
    try:
        roster = load_roster(path, rules)
    except BadInput:  # then it names nobody's player
        return False
    if not _played(roster, name):
        return False
    with suppress(BadInput):  # a workbook is no text
        text = decode(read_bytes(path))
        spelt = r"[\s_-]+".join(map(re.escape, fold(name).split("_")))
        mention = re.compile(rf"(?:[,;]? ?\**\b(?:player|played by)\b[*:= ]*)?(?<!\w){spelt}(?!\w)", re.I)
        for found in [*mention.finditer(text)][::-1]:
            with suppress(BadInput):
                edited = parse_roster(shorter := text[: found.start()] + text[found.end() :], rules)
                if edited.fighters == roster.fighters and _played(edited, name) < _played(roster, name):
                    text, roster = shorter, edited
    if _played(roster, name):
        raise BadInput(f"{path}: it gives him as a player, and can be changed only by hand")
    write_whole(path, text.encode("ascii" if text.isascii() else "utf-8-sig"))  # Excel needs the mark for accents
    return True


def _played(roster: Roster, name: str) -> int:
    return sum(fold(each.player) == fold(name) for each in roster.readings)
