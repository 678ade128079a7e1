"""The arguments that commands share."""

import inspect
import json
from collections.abc import Callable, Iterable
from functools import wraps
from typing import Annotated, Any

import typer

from ..files.scenario import STAND_INS, change_scenario, load_scenario
from ..files.tables import Typed, keys_of
from ..rules.errors import BadInput, at, fold, pick, quote
from ..solver.scenario import AnyScenario
from ..solver.stories import STORIES

Json = Annotated[bool, typer.Option("--json", help="Print one JSON object and nothing else.")]
_RULE = "Set a house rule, as in hp_cap=2. Repeatable."
Rules = Annotated[list[str] | None, typer.Option("--rule", metavar="KEY=VALUE", help=_RULE)]
_STORY = f"What is at stake: {', '.join(STORIES)}. It sets how hard each side tries, and how the fight can end."
Story = Annotated[str | None, typer.Option(metavar="NAME", help=_STORY)]

_SCENARIO = "A scenario file, or a built-in's name such as alley. Or give both --target and --grapplers."
_TARGET = 'The one who is grabbed: a stat line such as "Byam, Myrmidon 3, hp 12, STR +2", or a roster file.'
_GANG = (
    "Those who grab the target: stat lines, a stock monster such as ogre, or a roster file. FILE#NAME picks one "
    "fighter from a file. Repeatable."
)
_ALLIES = "Those who help the target, given in the same way."
_MOTIVE = (
    "What the target wants, in place of what the story says: timid, hired, determined, desperate or ruthless. "
    "You may also change its keys, as in hired,stake=4,floor=2."
)
_SET = "Change any key of the scenario for this run, as in encounter.pursuits=1. Repeatable."


def print_json(answer: object) -> None:
    """Print an answer as indented JSON."""
    print(json.dumps(answer, indent=2, allow_nan=False))


def key_and_value(text: str, form: str = "KEY=VALUE") -> tuple[str, Typed]:
    """The two halves of a typed KEY=VALUE. An error shows the `form`."""
    key, equals, value = text.partition("=")
    if not (equals and key.strip() and value.strip()):
        raise BadInput(f"{quote(text)} needs the form {form}")
    return key.strip(), Typed(value.strip())


def _changed(scenario: AnyScenario, flag: str, table: str, settings: Iterable[str], presets: bool) -> AnyScenario:
    with at(flag):
        changes: dict[str, object] = {}
        for setting in settings:
            if presets and "=" not in setting:
                changes[table.rstrip(".")] = {"preset": setting}
            else:
                key, value = key_and_value(setting)
                _check_place(scenario, table, key, value)
                changes[table + key] = value
        return change_scenario(scenario, changes) if changes else scenario


def _check_place(scenario: AnyScenario, table: str, key: str, value: str) -> None:
    """Say where a key goes that `--set` or `--rule` gives without its table, as in `--set rounds=2`."""
    setup = scenario.setup
    parts = {"house_rules": setup.house_rules, "encounter": setup.encounter, "target": setup.target}
    part = next((part for part, its in parts.items() if fold(key) in keys_of(type(its))), None)
    if part and table in ("", "house_rules.") and table != f"{part}.":
        tables = ("target", "grapplers") if part == "target" else (part,)
        ways = " or ".join(f"`{each}.{fold(key)}={value}`" for each in tables)
        raise BadInput(f"{quote(key)} is in the wrong place. Write {ways}")


def ruled_scenario(scenario: str | None, rule: list[str] | None, story: str | None = None) -> AnyScenario:
    """The scenario under the house rules and story given. With none, it has stand-ins for rosters to replace."""
    found = load_scenario(STAND_INS if scenario is None else scenario)
    if story is not None:
        with at("--story"):
            found = change_scenario(found, {"story": pick(story, STORIES, "story")})
    return _changed(found, "--rule", "house_rules.", rule or (), presets=False)


def read_scenario(
    scenario: Annotated[str | None, typer.Argument(metavar="SCENARIO", help=_SCENARIO, show_default=False)] = None,
    target_roster: Annotated[list[str] | None, typer.Option("--target", metavar="WHO", help=_TARGET)] = None,
    grapplers_roster: Annotated[list[str] | None, typer.Option("--grapplers", metavar="WHO", help=_GANG)] = None,
    allies_roster: Annotated[list[str] | None, typer.Option("--allies", metavar="WHO", help=_ALLIES)] = None,
    story: Story = None,
    rule: Rules = None,
    settings: Annotated[list[str] | None, typer.Option("--set", metavar="PLACE=VALUE", help=_SET)] = None,
    target_motive: Annotated[str | None, typer.Option(metavar="MOTIVE", help=_MOTIVE)] = None,
    grapplers_motive: Annotated[str | None, typer.Option(metavar="MOTIVE", help="The same, for the grapplers.")] = None,
) -> AnyScenario:
    """The scenario that the command line names, with its flags' changes made."""
    if scenario is None and not (target_roster and grapplers_roster):
        raise BadInput("give a SCENARIO (a file, or a built-in such as alley), or both --target and --grapplers")
    found = ruled_scenario(scenario, rule, story)
    if target_roster or grapplers_roster or allies_roster:
        from .roster_options import with_sides  # most runs have no use for the roster reader

        found = with_sides(found, target_roster or [], grapplers_roster or [], allies_roster or [])
    found = _changed(found, "--set", "", settings or (), presets=False)
    for side, motive in (("target", target_motive), ("grapplers", grapplers_motive)):
        if motive is not None:
            found = _changed(found, f"--{side}-motive", f"motives.{side}.", motive.split(","), presets=True)
    return found


def takes_scenario(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the arguments of `read_scenario` in place of its first one, which gets the scenario."""
    first, *shared = inspect.signature(read_scenario).parameters.values()
    _, *own = inspect.signature(command).parameters.values()

    @wraps(command)
    def with_scenario(**given: Any) -> None:
        command(read_scenario(**{each.name: given.pop(each.name) for each in (first, *shared)}), **given)

    parameters = [each.replace(kind=inspect.Parameter.KEYWORD_ONLY) for each in (first, *own, *shared)]
    with_scenario.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    with_scenario.__annotations__ = {each.name: each.annotation for each in parameters}
    return with_scenario
