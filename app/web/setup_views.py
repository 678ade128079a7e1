"""The first screen as the page is sent it: what is on offer, the library, and a line-up as it was read."""

from dataclasses import replace
from functools import cache
from typing import Any, get_args

from ...agents.advisor.players import known_players
from ...files.roster import Reading, Roster, parse_roster
from ...files.tables import Table, to_table
from ...reports.players import player_line
from ...reports.roster import echoes
from ...reports.words import motive_text, number
from ...rules import BadInput, Side
from ...rules.bhakashal.templates import MONSTERS
from ...rules.systems import DEFAULT_SYSTEM
from ...solver.motives import MOTIVES
from ...solver.scenario import AnyScenario
from ...solver.stories import STORIES
from ..running import strengths
from .documents import documents_of
from .labels import story_words, strengths_json, switch_json
from .library import ANY_RULES, PARTY, Kind, Library
from .line_up import ROLES, ReadLineUp, fighters_of
from .switches import switch_values, switches


def offers_json() -> Table:
    return {
        "strengths": strengths(),
        "agents": strengths_json(strengths()),
        "players": [[player.name, player_line(player)] for player in known_players()],
        "motives": {name: motive_text(motive) for name, motive in MOTIVES.items()},
        "stories": [
            {"name": name, "words": story_words(name), "help": "If held, " + story.if_held.format(name="the target")}
            for name, story in STORIES.items()
        ],
        "switches": switches(DEFAULT_SYSTEM),
        "monsters": _monsters(),
    }


@cache
def _monsters() -> list[Table]:
    roster = parse_roster("\n".join(MONSTERS))
    return [
        {"name": name, "words": echo.name, "stats": f"{fighter.hp} HP, bonus {echo.bonus:+}"}
        for name, fighter, echo in zip(MONSTERS, roster.fighters, echoes(roster, ANY_RULES), strict=True)
    ]


def scenarios_json(library: Library) -> list[Table]:
    """A saved line-up goes by the name that it was saved under. One that can't be read says why when it is chosen."""
    saved = library.saved("line-up")
    return [
        {"name": name, "title": name if name in saved else library.scenario(name).title or name}
        for name in library.scenario_names()
    ]


def library_json(library: Library) -> Table:
    return {
        "folder": str(library.folder()),
        "party": PARTY,
        "groups": [_group_json(library, name) for name in library.saved("group")],
        "line_ups": list(library.saved("line-up")),
        "deleted": [{"kind": kind, "name": name} for kind in get_args(Kind) for name in library.saved(kind, True)],
    }


def _group_json(library: Library, name: str) -> Table:
    found: Table = {"name": name, "text": None, "fighters": [], "error": None}
    try:
        found["text"] = library.text(name)
        found["fighters"] = [
            {"name": each.fighter.name, "player": each.player} for each in library.group(name).readings
        ]
    except BadInput as error:
        found["error"] = str(error).removeprefix(f"{name}: ")
    return found


def roster_json(roster: Roster, rules: Any = ANY_RULES) -> Table:
    read = zip(echoes(roster, rules), roster.readings, strict=True)
    return {
        "fighters": [echo._asdict() | {"player": each.player} for echo, each in read],
        "skipped": roster.skipped,
    }


def line_up_json(read: ReadLineUp) -> Table:
    scenario, base, fighters = read.scenario, read.base, _fighters_json(read)
    typed = (each for each in fighters if each["pick"] is None)  # a saved group was checked when it was saved
    ignored = [f"{each['name']}: ignored {'; '.join(each['ignored'])}." for each in typed if each["ignored"]]
    return {
        "title": scenario.title,
        "fighters": fighters,
        "skipped": read.skipped,
        "ignored": [*read.left_out, *ignored, *(f"Skipped {line}." for line in read.skipped)],
        "problems": read.problems,
        "missing": bool(read.missing and not read.problems),
        "lost_picks": read.lost_picks,
        "candidates": read.candidates,
        "carried": read.carried,
        "takes_rosters": read.takes_rosters,
        "story": scenario.story if any(map(scenario.from_story, Side)) else "",
        "own_motives": bool(base and not any(map(base.from_story, Side))),
        "stakes": "" if read.error else _stakes(scenario),
        "motives": {side: motive_text(scenario.motives[side]) for side in Side},
        "switches": switch_values(scenario),
        "controls": [switch_json(place, values) for place, values in switches(scenario.system).items()],
        "unused": read.unused,
        "documents": documents_of(scenario),
    }


def _stakes(scenario: AnyScenario) -> str:
    own, theirs = (number(round(scenario.motives[side].stake, 1)) for side in Side)
    return f"Winning is worth {own} HP to {scenario.setup.target.name}, and {theirs} HP to the other side."


def _fighters_json(read: ReadLineUp) -> list[Table]:
    scenario, players, found = read.scenario, read.players, []
    given = {each.fighter.name: each for role in ROLES for each in read.readings[role]}
    for role in ROLES:
        if role in read.problems:  # those who were picked must stay on show, to be taken out again
            fighters = [each.fighter for each in read.readings[role]]
        else:
            fighters = [] if role in read.missing else list(fighters_of(scenario, role))
        for fighter in fighters:
            left = read.last_fight(fighter)
            shown = {
                "role": role,
                "side": Side.GRAPPLERS if role == "grapplers" else Side.TARGET,
                "hp": fighter.hp,
                "max_hp": getattr(fighter, "max_hp", fighter.hp),
                "player": players.get(fighter.name, ""),
                "pick": read.picked.get(fighter.name),
                "left": left and left._asdict(),
            }
            found.append(shown | (_echo(fighter, given, scenario) if read.takes_rosters else _keys(fighter)))
    return found


def _echo(fighter: Any, given: dict[str, Reading], scenario: AnyScenario) -> Table:
    reading = replace(given.get(fighter.name) or Reading(fighter, "", (), (), ()), fighter=fighter)
    return echoes(Roster((reading,)), scenario.setup.house_rules, scenario.setup)[0]._asdict()


def _keys(fighter: Any) -> Table:
    """For a system that has no stat lines: the numbers and words that its scenario gives him."""
    table = to_table(fighter)
    plain = {key.replace("_", " "): value for key, value in table.items() if value and isinstance(value, int | str)}
    stats = ", ".join(key if value is True else f"{key} {value}" for key, value in plain.items() if key != "name")
    return {"name": fighter.name, "stats": stats, "bonus": None, "defaults": [], "ignored": [], "notes": []}
