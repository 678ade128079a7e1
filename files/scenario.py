"""Scenario files, and the built-in scenarios."""

import os
import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

from ..rules.errors import BadInput, fold, nearest, pick, quote
from ..rules.fields import Limits
from ..rules.systems import SYSTEMS, setup_class
from ..solver.motives import Motives
from ..solver.scenario import AnyScenario, Scenario
from .tables import Table, from_table, keys_of, read_value, spelt_keys, to_table
from .text import check_format, decode, read_bytes, write_whole

FORMAT = 1
ScenarioSource = AnyScenario | Mapping[str, Any] | str | os.PathLike[str]

_BUILT_IN = Path(__file__).with_name("scenarios")
_OWN_KEYS = {"format": int, "system": Literal[SYSTEMS], "title": Annotated[str, Limits(0, 200)], "motives": Motives}
_SLIPS = {
    "[“”]": "It has curly quotes: use straight ones",
    "[−–]": "Use a plain hyphen for a minus",
    "^```": "Remove the code fence",
    r"^[\w-]+\s*=\s*[A-Za-z]": "Put text in quotes, and write true and false in small letters",
    "^[^=[]*[,;\t][^=]*$": "If this is a roster, give it with --target or --grapplers",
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


def scenario_table(scenario: AnyScenario) -> Table:
    """The scenario as plain data that `load_scenario` reads."""
    own = {"format": FORMAT, "system": scenario.system, "title": scenario.title}
    return {**own, **to_table(scenario.setup), "motives": to_table(scenario.motives)}


def save_scenario(scenario: AnyScenario, path: str | os.PathLike[str]) -> None:
    import tomli_w

    write_whole(Path(path), tomli_w.dumps(scenario_table(scenario)))


def change_scenario(scenario: ScenarioSource, changes: Mapping[str, Any]) -> AnyScenario:
    """A copy with values replaced, each named by its dotted place in the file.

    `{"house_rules.bidding": "single", "motives.target": "timid", "grapplers.2.level": 3}`. Without its number,
    `grapplers.level` changes every grappler.
    """
    table = scenario_table(load_scenario(scenario))
    for place, value in changes.items():
        _put(table, place.split("."), value)
    return _from_table(table)


def _put(holder: Any, keys: list[str], value: object) -> None:
    first, *rest = keys
    if isinstance(holder, list) and not first.isdecimal():
        for entry in holder:
            _put(entry, keys, value)
        return
    key: str | int
    if isinstance(holder, list):
        key = int(pick(first, [str(number + 1) for number in range(len(holder))], "number")) - 1
    elif isinstance(holder, dict):
        key = next((known for known in holder if fold(known) == fold(first)), first)
        holder.setdefault(key, {})
    else:
        raise BadInput(f"{quote(holder)} has no key {quote(first)}")
    if rest:
        _put(holder[key], rest, value)
    else:
        holder[key] = dict(value) if isinstance(value, Mapping) else value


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
    check_format(folded.get("format", FORMAT), FORMAT)  # first, since a later format may have keys that we don't know
    own = {}
    for key, hint in _OWN_KEYS.items():
        if key in folded:
            try:
                own[key] = read_value(hint, folded[key])
            except BadInput as error:
                raise error.at(key) from None
    cls = setup_class(own.get("system", "bhakashal"))
    given = spelt_keys(table, [*_OWN_KEYS, *keys_of(cls)])
    setup = from_table(cls, {key: value for key, value in given.items() if key not in _OWN_KEYS})
    return Scenario(setup, own.get("motives", Motives()), own.get("title", ""))
