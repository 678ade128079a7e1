"""Scenario files, and the built-in scenarios."""

import os
import re
import tomllib
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal

from ..rules import Side
from ..rules.errors import BadInput, at, fold, nearest, pick, quote
from ..rules.fields import Limits
from ..rules.systems import DEFAULT_SYSTEM, TABLE, setup_class
from ..solver.motives import Price
from ..solver.reads import TYPICAL
from ..solver.scenario import AnyScenario, Said, Scenario, scenario_of
from ..solver.stories import STORIES, SizedMotive
from .brief import brief, with_preset
from .changes import put
from .migrations import SCENARIO_FORMAT, current_scenario
from .motives import motive_table, read_motive
from .reads import read_reads, reads_table
from .tables import Table, from_table, keys_of, read_at, spelt_keys, to_table
from .text import decode, read_bytes, write_whole

ScenarioSource = AnyScenario | Mapping[str, Any] | str | os.PathLike[str]

# For rosters to replace.
STAND_INS = {"target": {"name": "Target", "hp": 1}, "grapplers": [{"name": "Grappler", "hp": 1}]}
_BUILT_IN = Path(__file__).with_name("scenarios")
_OWN_KEYS = {"system": str, "title": Annotated[str, Limits(0, 200)], "story": Literal[tuple(STORIES)]}
_SLIPS = {
    "[“”]": "It has curly quotes: use straight ones",
    "[−–]": "Use a plain hyphen for a minus",
    "^```": "Remove the code fence",
    r"^[\w-]+\s*=\s*[A-Za-z]": "Put text in quotes, and write true and false in small letters",
    "^[^=[]*[,;\t][^=]*$": "If this is a roster, give it as the `target` or the `grapplers`",
}


def built_in_scenarios() -> list[str]:
    """The names of the scenarios that come with the package."""
    return sorted(path.stem for path in _BUILT_IN.glob("*.toml"))


def load_scenario(source: ScenarioSource) -> AnyScenario:
    """A scenario from a built-in's name, a TOML file, or a dict laid out like the file."""
    if isinstance(source, Scenario):
        return source
    if isinstance(source, Mapping):
        return _from_table(source)
    with at(os.fspath(source)):
        path = _find(os.fspath(source))
        built_in = frozenset(("story", *Side) if path.parent == _BUILT_IN else ())
        return _from_table(_parse(decode(read_bytes(path))), built_in)


def scenario_table(scenario: AnyScenario, fixed: bool = False) -> Table:
    """The scenario as plain data that `load_scenario` reads. What its story gave is left to the story.

    A record of what was played or solved is `fixed`: it has everything filled in, whatever becomes of the stories.
    """
    said, setup = scenario.said, scenario.setup
    table: Table = {"format": SCENARIO_FORMAT, "system": scenario.system, "title": scenario.title}
    if story := scenario.story if fixed else said.story:
        table["story"] = story
    table |= to_table(setup)
    told = STORIES[scenario.story].encounter(setup) if scenario.story else {}
    if not fixed:
        table["target"] = with_preset(setup.target, table["target"])  # a template can make him a monster
        for key in table.keys() & {"grapplers", "allies"}:
            table[key] = [*map(with_preset, getattr(setup, key), table[key])]
        # A story, now or chosen later, may set the rest
        usual = to_table(type(setup.encounter)())
        table["encounter"] = {
            key: value
            for key, value in table["encounter"].items()
            if key in said.encounter or isinstance(value, list) or (key not in told and value != usual.get(key))
        }
    for key in told if fixed else sorted(said.encounter):
        table["encounter"].setdefault(key, "none")
    if reads := reads_table(scenario.reads):
        table["reads"] = reads
    own = {side: SizedMotive(scenario.motives[side]) if fixed else said.motive(side) for side in Side}
    motives = {side.value: motive_table(motive, scenario.max_hp(side)) for side, motive in own.items() if motive}
    return table | ({"motives": motives} if motives else {})


def brief_table(scenario: AnyScenario) -> Table:
    """What was said, and no defaults."""
    table, setup = scenario_table(scenario), scenario.setup
    short = {key: brief(getattr(setup, key)) for key in keys_of(type(setup))}
    said = {key: value for key, value in table["encounter"].items() if not isinstance(value, list)}
    lists = {key: value for key, value in short["encounter"].items() if isinstance(value, list)}
    short["encounter"] = said | lists
    for side, motive in table.get("motives", {}).items():
        own = scenario.motives[Side(side)]
        share = {"stake": motive["stake"]} if isinstance(motive["stake"], str) else {}
        table["motives"][side] = own.preset if own.preset and not share else brief(own) | share
    return {
        key: value for key, value in (table | short).items() if value and (key, value) != ("system", DEFAULT_SYSTEM)
    }


def save_scenario(scenario: AnyScenario, path: str | os.PathLike[str]) -> None:
    """Write what the scenario says as TOML, with no defaults."""
    import tomli_w

    write_whole(Path(path), tomli_w.dumps(brief_table(scenario)))


def change_scenario(scenario: ScenarioSource, changes: Mapping[str, Any]) -> AnyScenario:
    """A copy with values replaced, each named by its dotted place in the file.

    `{"house_rules.bidding": "single", "motives.target": "timid", "grapplers.2.level": 3}`. Without its number,
    `grapplers.level` changes every grappler. A change of `story` replaces both motives, and the other changes apply
    on top.
    """
    found = load_scenario(scenario)
    paths = {place: [*map(fold, place.split("."))] for place in changes}
    for place in [place for place, keys in paths.items() if keys == ["story"]]:
        found = _from_table(scenario_table(found) | {"story": changes[place], "motives": {}})
        del paths[place]
    # One key of a story's motive is changed last, since the rest of that motive is sized to the changed fighters.
    last = [place for place, keys in paths.items() if keys[0] == "motives" and keys[2:]]
    for places in ([place for place in paths if place not in last], last):
        found = _changed(found, {place: changes[place] for place in places}) if places else found
    return found


def _changed(scenario: AnyScenario, changes: Mapping[str, Any]) -> AnyScenario:
    table, built_in = scenario_table(scenario), scenario.said.built_in
    for place, value in changes.items():
        keys = [*map(fold, place.split("."))]
        built_in -= {*(keys[1:2] or Side)} if keys[0] == "motives" else set()
        for side in Side:
            if keys[:2] == ["motives", side] and keys[2:] and side.value not in table.setdefault("motives", {}):
                told = STORIES[str(scenario.story)].motive(side)
                table["motives"][side.value] = motive_table(told, scenario.max_hp(side))
                table["story"] = scenario.story  # a changed key of its motive doesn't end the story
            if keys[:2] == ["reads", side] and keys[2:] and table.get("reads", {}).get(side.value) == "typical":
                table["reads"][side.value] = TYPICAL.habits
        put(table, place.split("."), value)
    return _from_table(table, built_in)


def _find(name: str) -> Path:
    if os.path.exists(name) and not os.path.isdir(name):  # noqa: PTH110, PTH112 (pathlib raises on a name too long)
        return Path(name)
    known = built_in_scenarios()
    if fold(name) in map(fold, known):
        return _BUILT_IN / f"{pick(name, known, 'scenario')}.toml"
    if re.search(r"(?i)\bhp\b", name):
        raise BadInput("there is no such file. If this is a stat line, give it as the `target` or the `grapplers`")
    likely = f"{name}.toml" if os.path.isfile(f"{name}.toml") else nearest(name, known)  # noqa: PTH113 (as above)
    hint = f"Did you mean {quote(likely)}?" if likely else f"The built-in ones are: {', '.join(known)}"
    raise BadInput(f"there is no such file or built-in scenario. {hint}")


def _parse(text: str) -> Table:
    if not text.strip():
        raise BadInput("the file is empty")
    try:
        return tomllib.loads(text.replace("\N{NO-BREAK SPACE}", " "))
    except tomllib.TOMLDecodeError as error:
        place = re.search(r"at line (\d+)", str(error))
        line = text.split("\n")[int(place[1]) - 1].strip() if place else ""
        hint = next((f". {hint}" for slip, hint in _SLIPS.items() if re.search(slip, line)), "")
        raise BadInput(f"this is not valid TOML: {error}{f': {quote(line)}' if line else ''}{hint}") from None
    except (RecursionError, ValueError):
        raise BadInput("this is not valid TOML: a value is nested too deeply, or is too long") from None


def _from_table(stored: Mapping[str, Any], built_in: frozenset[str] = frozenset()) -> AnyScenario:
    table = current_scenario(stored)  # first, since a later format may have keys that we don't know
    folded = {fold(str(key)): value for key, value in table.items()}
    own = {key: read_at(key, hint, folded[key]) for key, hint in _OWN_KEYS.items() if key in folded}
    cls = setup_class(read_at("system", Literal[tuple(TABLE)], own.get("system", DEFAULT_SYSTEM)))
    given = spelt_keys(table, ["format", *_OWN_KEYS, "motives", "reads", *keys_of(cls)])
    target, grapplers = _motives(given.pop("motives", {}))
    reads = read_reads(given.pop("reads", {}))
    setup = from_table(cls, {key: value for key, value in given.items() if key not in _OWN_KEYS})
    named = frozenset(fold(str(key)) for key in given.get("encounter", ()))
    scenario = scenario_of(setup, Said(own.get("story"), target, grapplers, named, built_in))
    for side in Side:  # a record has the stake in HP, and must open again
        read_at(f"motives: {side}: stake", Price, scenario.motives[side].stake)
    return replace(scenario, title=own.get("title", ""), reads=reads)


def _motives(table: object) -> list[SizedMotive | None]:
    """Each side's own, if it has one."""
    found = []
    with at("motives"):
        given = spelt_keys(table, map(str, Side))
        for side in Side:
            with at(side):
                found.append(read_motive(given[side]) if side in given else None)
    return found
