"""Scenario files, and the built-in scenarios."""

import os
import re
import tomllib
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal

from ..rules import Side
from ..rules.errors import BadInput, fold, nearest, pick, quote
from ..rules.fields import FORMAT, Limits
from ..rules.systems import DEFAULT_SYSTEM, TABLE, setup_class
from ..solver.motives import Motives, Price
from ..solver.reads import TYPICAL
from ..solver.scenario import AnyScenario, Scenario, Written
from ..solver.stories import DEFAULT_STORY, STORIES, SizedMotive
from .changes import put
from .motives import motive_table, read_motive
from .reads import read_reads, reads_table
from .tables import Table, Typed, from_table, keys_of, read_at, spelt_keys, to_table
from .text import check_format, decode, read_bytes, write_whole

ScenarioSource = AnyScenario | Mapping[str, Any] | str | os.PathLike[str]

# For rosters to replace.
STAND_INS = {"format": FORMAT, "target": {"name": "Target", "hp": 1}, "grapplers": [{"name": "Grappler", "hp": 1}]}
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
    return sorted(path.stem for path in _BUILT_IN.glob("*.toml"))


def load_scenario(source: ScenarioSource) -> AnyScenario:
    """A scenario from a built-in's name, a TOML file, or a dict laid out like the file."""
    if isinstance(source, Scenario):
        return source
    if isinstance(source, Mapping):
        return _from_table(source)
    try:
        return _from_table(_parse(decode(read_bytes(_find(os.fspath(source))))))
    except BadInput as error:
        raise error.at(os.fspath(source)) from None


def scenario_table(scenario: AnyScenario, fixed: bool = False) -> Table:
    """The scenario as plain data that `load_scenario` reads.

    A record of what was played or solved is `fixed`: it has both motives in HP, whatever becomes of the stories.
    """
    format, written = scenario.setup.format, scenario.written
    table: Table = {
        "format": format,
        "system": scenario.system,
        "title": scenario.title,
        **to_table(scenario.setup, format),
    }
    if scenario.story:
        table["story"] = scenario.story
    if reads := reads_table(scenario.reads):
        table["reads"] = reads
    usual = bool(scenario.story and STORIES[scenario.story].melee)
    if not fixed and not (written and written.melee) and table.get("encounter", {}).get("melee") == usual:
        del table["encounter"]["melee"]
    own = [side for side in Side if fixed or not scenario.from_story(side)]
    return table | ({"motives": {side.value: _motive(scenario, side, fixed) for side in own}} if own else {})


def _motive(scenario: AnyScenario, side: Side, fixed: bool = False) -> Table:
    source = scenario.source(side) if scenario.as_written(side) and not fixed else SizedMotive(scenario.motives[side])
    return motive_table(source, scenario.max_hp(side), scenario.setup.format)


def save_scenario(scenario: AnyScenario, path: str | os.PathLike[str]) -> None:
    import tomli_w

    write_whole(Path(path), tomli_w.dumps(scenario_table(scenario)))


def change_scenario(scenario: ScenarioSource, changes: Mapping[str, Any]) -> AnyScenario:
    """A copy with values replaced, each named by its dotted place in the file.

    `{"house_rules.bidding": "single", "motives.target": "timid", "grapplers.2.level": 3}`. Without its number,
    `grapplers.level` changes every grappler. A change of `story` replaces both motives and makes it format 2, and
    the other changes apply on top.
    """
    found = load_scenario(scenario)
    paths = {place: [*map(fold, place.split("."))] for place in changes}
    for place in [place for place, keys in paths.items() if keys == ["story"]]:
        found = _from_table(scenario_table(found) | {"format": FORMAT, "story": changes[place], "motives": {}})
        del paths[place]
    # One key of a story's motive is changed last, since the rest of that motive is sized to the changed fighters.
    last = [place for place, keys in paths.items() if keys[0] == "motives" and keys[2:]]
    for places in ([place for place in paths if place not in last], last):
        found = _changed(found, {place: changes[place] for place in places}) if places else found
    return found


def _changed(scenario: AnyScenario, changes: Mapping[str, Any]) -> AnyScenario:
    table = scenario_table(scenario)
    if scenario.story == DEFAULT_STORY and any(map(scenario.from_story, Side)):
        del table["story"]  # it comes back by default, if a side still needs it and the format has stories
    for place, value in changes.items():
        keys = [*map(fold, place.split("."))]
        for side in Side:
            if keys[:2] == ["motives", side] and keys[2:]:
                table.setdefault("motives", {}).setdefault(side.value, _motive(scenario, side))
            if keys[:2] == ["reads", side] and keys[2:] and table.get("reads", {}).get(side.value) == "typical":
                table["reads"][side.value] = TYPICAL.habits
        put(table, place.split("."), value)
    changed = _from_table(table)
    if scenario.written and changed.written and "format" not in map(fold, changes):
        return replace(changed, written=changed.written._replace(format=scenario.written.format))
    return changed


def _find(name: str) -> Path:
    if os.path.exists(name) and not os.path.isdir(name):  # noqa: PTH110, PTH112 (pathlib raises on a name too long)
        return Path(name)
    known = built_in_scenarios()
    if fold(name) in map(fold, known):
        return _BUILT_IN / f"{pick(name, known, 'scenario')}.toml"
    likely = nearest(name, known)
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


def _from_table(table: Mapping[str, Any]) -> AnyScenario:
    folded = {fold(str(key)): value for key, value in table.items()}
    format = folded.get("format", FORMAT)
    format = int(format) if isinstance(format, Typed) and format.isdecimal() else format
    check_format(format, FORMAT)  # first, since a later format may have keys that we don't know
    own = {key: read_at(key, hint, folded[key]) for key, hint in _OWN_KEYS.items() if key in folded}
    if format == 1 and "story" in own:
        raise BadInput("story needs format = 2. Change the format, or leave it out")
    cls = setup_class(read_at("system", Literal[tuple(TABLE)], own.get("system", DEFAULT_SYSTEM)))
    given = spelt_keys(table, [*_OWN_KEYS, "motives", "reads", *keys_of(cls)])
    target, grapplers = _motives(given.pop("motives", {}), format)
    reads = read_reads(given.pop("reads", {}))
    setup: Any = from_table(cls, {key: value for key, value in given.items() if key not in _OWN_KEYS})
    story = own.get("story", None if target and grapplers else DEFAULT_STORY)
    says_melee = "melee" in map(fold, given.get("encounter", ()))
    if story and STORIES[story].melee and not says_melee and "melee" in to_table(setup).get("encounter", ()):
        setup = replace(setup, encounter=replace(setup.encounter, melee=True))
    written = Written(target, grapplers, says_melee, format="format" in folded or "story" in own)
    scenario = Scenario(setup, Motives(), own.get("title", ""), story, written, reads=reads)
    motives = Motives(*(scenario.source(side).sized(scenario.max_hp(side)) for side in Side))
    for side in Side:  # a record has the stake in HP, and must open again
        read_at(f"motives: {side}: stake", Price, motives[side].stake)
    return replace(scenario, motives=motives)


def _motives(table: object, format: int) -> list[SizedMotive | None]:
    """Each side's own. Format 1 has no stories, and gives a side that has none the first release's default."""
    found, place = [], "motives"
    try:
        given = spelt_keys(table, map(str, Side))
        for side in Side:
            place, default = f"motives: {side}", SizedMotive(Motives()[side]) if format == 1 else None
            found.append(read_motive(given[side], format) if side in given else default)
    except BadInput as error:
        raise error.at(place) from None
    return found
