"""`grapplewise play`."""

import logging
import shlex
import sys
from dataclasses import replace
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ...rules.errors import BadInput, pick, printable
from ...solver.scenario import AnyScenario
from ..options import key_and_value, read_scenario, ruled_scenario, takes_scenario

if TYPE_CHECKING:
    from ..terminal.table import Table

_log = logging.getLogger(__name__)
_INTERRUPTED = 130

_AI = "Who the AI runs: target, grapplers (the default), both, or none, to only advise."
_STRENGTH = (
    "How the AI plays. The default is adaptive, which learns how each player bids; with --ai both it is exact, which "
    "is best play. Or give all-in, cheapest-lead:N, never, random, or any agent that arena takes."
)
_DICE = "With typed, the default, you type the dice or press Enter to roll them. With rolled, all are rolled for you."
_PLAYER = (
    "Who plays a fighter, as in Byam=Sam, so that the AI remembers how Sam bids. In place of a name, you may say "
    "cautious, typical or stubborn. Repeatable."
)
_LOG = "Where to save the fight. By default, a new file in your data folder."
_RESUME = "Go on with the last fight played. For another, give its name or its file in place of SCENARIO."
_AGAIN = "Run the last fight again from its start. For another, give its name or its file in place of SCENARIO."
_WITH = "Run another fight beside this one, under the same --rule and --story. Repeatable."
_WAIT = "Wait up to about a minute for exact advice. That needs a small fight, and --rule effects=simple."


@takes_scenario
def _flags(
    scenario: AnyScenario,
    ai: Annotated[str | None, typer.Option(metavar="SIDE", help=_AI)] = None,
    strength: Annotated[str | None, typer.Option(metavar="AGENT", help=_STRENGTH)] = None,
    dice: Annotated[str | None, typer.Option(metavar="HOW", help=_DICE)] = None,
    seed: Annotated[int | None, typer.Option(metavar="N", min=0, help="The seed for dice that are rolled.")] = None,
    player: Annotated[list[str] | None, typer.Option(metavar="FIGHTER=NAME", help=_PLAYER)] = None,
    log: Annotated[Path | None, typer.Option(metavar="FILE", help=_LOG)] = None,
    resume: Annotated[bool, typer.Option("--resume", help=_RESUME)] = False,
    again: Annotated[bool, typer.Option("--again", help=_AGAIN)] = False,
    beside: Annotated[list[str] | None, typer.Option("--with", metavar="SCENARIO", help=_WITH)] = None,
    wait: Annotated[bool, typer.Option("--wait", help=_WAIT)] = False,
) -> None:
    """Run a fight at the table, against the AI or with its advice.

    Example: grapplewise play alley --player Byam=Sam
    """


@wraps(_flags)
def command(
    *, player: list[str] | None, log: Path | None, resume: bool, again: bool, beside: list[str] | None, **given: Any
) -> None:
    # The scenario is read here, and not by `takes_scenario`, since a log holds its own.
    from ...agents.advisor.live import default_strength
    from ...agents.registry import load_agent
    from ...files.replay import Journal
    from ...reports.words import assumed, labelled
    from ..running import Settings
    from ..terminal.table import Table

    if resume and again:
        raise BadInput("--resume goes on with a fight and --again starts it afresh, so give only one")
    changes = _changes(*(given.pop(flag) for flag in ("ai", "strength", "dice", "seed", "wait")))
    agent = load_agent(changes["strength"]) if "strength" in changes else None
    changes |= {"strength": agent.name} if agent else {}
    pairs = (key_and_value(each, "FIGHTER=NAME, as in --player Byam=Sam") for each in player or ())
    players = tuple((fighter, str(name)) for fighter, name in pairs)
    others = [ruled_scenario(name, given["rule"], given["story"]) for name in beside or ()]
    if resume:
        table = Table.resume(_saved(log, given), agent, changes, players)
        if any(fight.cut_off for fight in table.fights):
            _log.info("The log's last line was cut off. Every whole entry before it is kept.")
        for other in others:
            table.open(other)
        return _run(table, None)
    if again:
        old = Journal(_saved(None, given)).history
        scenario, settings = old.rerun()
    else:
        scenario, settings = read_scenario(**given), Settings(strength=default_strength(changes.get("ai", "grapplers")))
    settings = replace(settings, **changes, players=(*settings.players, *players))
    table = Table.start([scenario, *others], log, settings, agent)
    return _run(table, table.fight.view().notes if again else labelled(assumed(scenario)))


def _changes(ai: str | None, strength: str | None, dice: str | None, seed: int | None, wait: bool) -> dict[str, Any]:
    ai = ai if ai is None else pick(ai, ("target", "grapplers", "both", "none"), "--ai")
    dice = dice if dice is None else pick(dice, ("typed", "rolled"), "--dice")
    if ai and not dice:
        dice = "rolled" if ai == "both" else "typed"
    given = {"ai": ai, "strength": strength, "dice": dice, "seed": seed, "wait": wait or None}
    return {key: value for key, value in given.items() if value is not None}


def _saved(log: Path | None, given: dict[str, Any]) -> Path:
    """The log or scene that is named; or else the last played, of the scenario if one is given."""
    from ...files.log import find_log, recent_logs
    from ...files.replay import Journal
    from ...files.scenario import built_in_scenarios

    name = given["scenario"]
    if log is None and name and name not in built_in_scenarios() and not name.casefold().endswith(".toml"):
        if any(value for key, value in given.items() if key != "scenario"):
            raise BadInput("a log holds its own scenario, rules and motives, so flags can't change them")
        return find_log(name, built_in=False, scenes=True)
    wanted = read_scenario(**given) if any(given.values()) else None

    def fits(path: Path) -> bool:
        first = Journal(path).history.first
        return wanted is None or first == wanted

    if log is not None:
        if wanted and not fits(log):
            raise BadInput(f"{log} is a fight with another scenario or other rules. Resume it with none given")
        return log
    for path in recent_logs():
        try:
            if fits(path):
                return path
        except BadInput as error:
            _log.info("Passing over %s", error)
    raise BadInput(
        f"there is no fight{' of that scenario' if wanted else ''} to go back to. Name its log, or start one"
    )


def _run(table: "Table", notes: list[str] | None) -> None:
    """`notes` are a new fight's."""
    from ...files.log import remember
    from ...solver.progress import notices
    from ..terminal.session import Session

    remember(table.fight.path)
    session, status = Session(table), 0
    try:
        session.introduce(notes)
        table.begin(notices("Solving the fight"))
        session.run()
    except KeyboardInterrupt:
        status = _INTERRUPTED
    print("\nSaved.", end=" ")
    if all(fight.history.now.over for fight in table.fights):
        print(*(f"Next: grapplewise review {shlex.quote(printable(fight.path))}" for fight in table.fights), sep="\n")
    else:
        print(f"Next: grapplewise play --resume {shlex.quote(printable((table.scene or table.fight).path))}")
    if status:
        sys.exit(status)
