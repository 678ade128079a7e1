"""`grapplewise roster`."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ...files.scenario import save_scenario
from ...files.text import MOST_BYTES, decode
from ...rules.bhakashal import HouseRules
from ...rules.errors import BadInput, at, printable
from ..options import Json, Rules, Story, print_json, ruled_scenario
from ..output import Force, Writer

if TYPE_CHECKING:
    from ...files.roster import Roster

_FILE = "Stat lines, CSV, TSV, xlsx or a Markdown table: a file, - for standard input, or a stat line itself."
_TARGET = "The scenario's target: a name in FILE, a stat line or another roster. By default, the first in FILE."
_GANG = "Its grapplers: names in FILE, stat lines or another roster. By default, the rest of FILE. Repeatable."


def command(
    file: Annotated[str, typer.Argument(metavar="FILE", help=_FILE)],
    out: Annotated[Path | None, typer.Option(metavar="FILE.toml", help="Write a scenario of these fighters.")] = None,
    target: Annotated[list[str] | None, typer.Option(metavar="WHO", help=_TARGET)] = None,
    grapplers: Annotated[list[str] | None, typer.Option(metavar="WHO", help=_GANG)] = None,
    allies: Annotated[list[str] | None, typer.Option(metavar="WHO", help="The target's allies, likewise.")] = None,
    story: Story = None,
    force: Force = False,
    rule: Rules = None,
    as_json: Json = False,
) -> None:
    """Show how your stat lines or table are read, and save them as a scenario.

    Example: grapplewise roster "Korr, Mercenary 6, hp 38" --grapplers ogre --out korr.toml
    """
    from ...files.roster import Roster, parse_roster, roster_scenario
    from ...files.roster.reading import file_or_line
    from ...files.roster.sides import both_sides
    from ...reports.roster import roster_json, roster_text

    base = ruled_scenario(None, rule, story)
    rules, scenario = base.setup.house_rules, None
    roster = (
        parse_roster(decode(sys.stdin.buffer.read(MOST_BYTES)), rules) if file == "-" else file_or_line(file, rules)
    )
    if out or target or grapplers or allies or story:
        flags = {"--target": target, "--grapplers": grapplers, "--allies": allies}
        chosen = [_side(flag, texts or [], roster, rules) for flag, texts in flags.items()]
        one, others = both_sides(roster, *chosen)
        scenario = roster_scenario(one, others, base, chosen[-1])
        roster = Roster.joined(replace(roster, readings=()), one, others, chosen[-1])
        if out:
            if out.suffix.casefold() != ".toml":
                raise BadInput(f"--out: a scenario's name must end in .toml, and {out} does not")
            with Writer("roster", force).writing(out):
                save_scenario(scenario, out)
    setup = scenario.setup if scenario else None
    if as_json:
        print_json(roster_json(roster, rules, setup))
        return
    print(roster_text(roster, rules, setup))
    if scenario and setup:
        sides = {"Target": [setup.target], "Grapplers": setup.grapplers, "Allies": setup.allies}
        names = [f"{title}: {', '.join(each.name for each in side)}." for title, side in sides.items() if side]
        print(f"\n{' '.join(names)} Story: {scenario.story}." + (f"\nWrote {printable(out)}" if out else ""))


def _side(flag: str, texts: list[str], roster: "Roster", rules: HouseRules) -> "Roster | None":
    from ...files.roster.lines import is_stat_line
    from ...files.roster.reading import is_file
    from ..roster_options import read_side

    # A name in FILE wins over the stock monster of that name.
    others = [text for text in texts if not roster.named(text)]
    if texts and not any(is_file(text, rules) or is_stat_line(text, rules) for text in others):
        with at(flag):
            return replace(roster, readings=tuple(each for text in texts for each in roster.only(text).readings))
    return read_side(flag, texts, rules)
