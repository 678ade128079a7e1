"""The library, the party and the players, as the page is sent them."""

from typing import get_args

from ...agents.advisor.players import known_players
from ...files.roster import Roster
from ...files.tables import Table
from ...reports.players import chances_text, player_line
from ...reports.roster import echoes
from ...rules import BadInput
from ...rules.bhakashal import HouseRules
from .bodies import Kind
from .labels import plain
from .library import PARTY, USUAL_RULES, Library
from .party import Party, party_version


def library_json(library: Library) -> Table:
    """Only names, so that no file is read."""
    return {
        "folder": str(library.folder()),
        "party": PARTY,
        "groups": list(library.saved("group")),
        "line_ups": list(library.saved("line-up")),
        "deleted": [{"kind": kind, "name": name} for kind in get_args(Kind) for name in library.saved(kind, True)],
    }


def group_json(library: Library, name: str) -> Table:
    """One that can't be read still has its text, to be mended."""
    text, version = library.text(name)
    found: Table = {"name": name, "text": text, "version": version, "fighters": [], "skipped": [], "error": None}
    try:
        return found | roster_json(library.group(name))
    except BadInput as error:
        return found | {"error": plain(str(error).removeprefix(f"{name}: "))}


def roster_json(roster: Roster, rules: HouseRules = USUAL_RULES) -> Table:
    """How each fighter was read."""
    read = zip(echoes(roster, rules), roster.readings, strict=True)
    return {"fighters": [echo._asdict() | {"player": each.player} for echo, each in read], "skipped": roster.skipped}


def party_json(party: Party) -> Table:
    """Each character with his present HP, or why they can't be read."""
    try:
        members = party.members()
    except BadInput as error:
        return {"characters": [], "version": "", "error": plain(str(error))}
    read = roster_json(Roster(tuple((each.ready() if each.hp else each.reading) for each in members.values())))
    characters = [
        shown | {"hp": member.hp, "max_hp": member.reading.fighter.max_hp}
        for shown, member in zip(read["fighters"], members.values(), strict=True)
    ]
    return {"characters": characters, "version": party_version(members), "error": None}


def players_json() -> list[Table]:
    """What the AI has learned of each player. It takes a replay of every log, so nothing waits for it."""
    return [
        {"name": each.name, "seen": player_line(each), "expected": chances_text(each.name, each.read)}
        for each in known_players()
    ]
