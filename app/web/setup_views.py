"""Setting a fight up, as the page is sent it: what is on offer, and a line-up as it was read."""

from dataclasses import replace
from functools import cache

from ...files.roster import Reading, Roster, parse_roster
from ...files.tables import Table
from ...reports.roster import echoes
from ...reports.words import if_held_text, motive_text, number, with_own_motive
from ...rules import Side
from ...rules.bhakashal import Fighter
from ...rules.bhakashal.templates import MONSTERS
from ...rules.systems import DEFAULT_SYSTEM, TABLE
from ...solver.motives import MOTIVES
from ...solver.scenario import AnyScenario
from ...solver.stories import STORIES
from ..running import strengths
from .bodies import Role
from .documents import documents_of
from .fighter_forms import forms_json
from .labels import offers_scores, plain, story_words, strengths_json, switch_json
from .library import USUAL_RULES
from .line_up import ROLES, ReadLineUp, fighters_of
from .switches import switch_values, switches


@cache
def offers_json() -> Table:
    """All that the setup screen offers: strengths, motives, stories, systems, settings and monsters."""
    return {
        "strengths": strengths(),
        "agents": strengths_json(strengths()),
        "motives": {name: motive_text(motive) for name, motive in MOTIVES.items()},
        "stories": [{"name": name, "words": story_words(name)} for name in STORIES],
        "systems": [name for name in TABLE if name != DEFAULT_SYSTEM],
        "switches": switches(DEFAULT_SYSTEM),
        "monsters": _monsters(),
    }


def _monsters() -> list[Table]:
    roster = parse_roster("\n".join(MONSTERS))
    return [
        {"name": name, "words": echo.name, "stats": f"{fighter.hp} HP, bonus {echo.bonus:+}"}
        for name, fighter, echo in zip(MONSTERS, roster.fighters, echoes(roster, USUAL_RULES), strict=True)
    ]


def line_up_json(read: ReadLineUp) -> Table:
    """A line-up as it was understood, as JSON for the setup screen."""
    scenario, base, fighters = read.scenario, read.base, _fighters_json(read) if read.takes_rosters else []
    story = scenario.story or ""
    typed = (each for each in fighters if each["pick"] is None)  # a saved group was checked when it was saved
    ignored = [f"{each['name']}: ignored {'; '.join(each['ignored'])}." for each in typed if each["ignored"]]
    return {
        "title": scenario.title,
        "fighters": fighters,
        "skipped": read.skipped,
        "ignored": [*read.left_out, *ignored, *(f"Skipped {line}." for line in read.skipped)],
        "problems": {role: plain(cause) for role, cause in read.problems.items()},
        "scores": [role for role, cause in read.problems.items() if offers_scores(cause)],
        "refused": read.refused,
        "missing": bool(read.missing and not (read.problems or read.refused)),
        "lost_picks": read.lost_picks,
        "candidates": read.candidates,
        "forms": None if read.takes_rosters else forms_json(scenario),
        "story": story,
        "own_motives": bool(base and not base.story and ("story" in read.form.changes or not story)),
        "stakes": "" if read.error else _stakes(scenario),
        "motives": {
            side: motive_text(scenario.motives[side], named=side in with_own_motive(scenario)) for side in Side
        },
        "switches": switch_values(scenario),
        "controls": [switch_json(place, values) for place, values in switches(scenario.system).items()],
        "unused": read.unused,
        "documents": documents_of(scenario),
    }


def _stakes(scenario: AnyScenario) -> str:
    target, grapplers = (number(round(scenario.motives[side].stake, 1)) for side in Side)
    worth = f"Winning is worth {target} HP to {scenario.setup.target.name}, and {grapplers} HP to the other side."
    held = if_held_text(scenario) if scenario.story else ""
    return f"{held[:1].upper()}{held[1:]}. {worth}" if held else worth


def _fighters_json(read: ReadLineUp) -> list[Table]:
    found = []
    for role in ROLES:
        if role in read.problems:  # those who were picked must stay on show, to be taken out again
            fighters = [each.fighter for each in read.readings[role]]
        else:
            fighters = [] if role in read.missing else list(fighters_of(read.scenario, role))
        found += [_fighter_json(read, role, fighter) for fighter in fighters]
    return found


def _fighter_json(read: ReadLineUp, role: Role, fighter: Fighter) -> Table:
    name, setup = fighter.name, read.scenario.setup
    given = next((each for each in read.readings[role] if each.fighter.name == name), Reading(fighter, "", (), (), ()))
    (echo,) = echoes(Roster((replace(given, fighter=fighter),)), setup.house_rules, setup)
    namesake = [f"this is not the party's {name}, so the party's HP are not used or changed"] * (name in read.namesakes)
    return echo._asdict() | {
        "role": role,
        "side": Side.GRAPPLERS if role == "grapplers" else Side.TARGET,
        "hp": read.in_party[name].hp if name in read.in_party else fighter.hp,
        "max_hp": fighter.max_hp,
        "player": read.players.get(name, ""),
        "as_read": read.as_read.get(name, (fighter.hp, "")),
        "pick": read.picked.get(name),
        "in_party": name in read.in_party,
        "notes": [*namesake, *echo.notes],
    }
