"""`grapplewise play`."""

import logging
import shlex
import sys
from dataclasses import replace
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ...rules.errors import BadInput, pick
from ...solver.scenario import AnyScenario
from ..options import read_scenario, takes_scenario

if TYPE_CHECKING:
    from ..running import RunningFight

_log = logging.getLogger(__name__)
_INTERRUPTED = 130

_AI = "Who the AI runs: target, grapplers (the default), both, or none, to only advise."
_STRENGTH = "The AI's agent: exact (the default), all-in, cheapest-lead:N, never, random, or any that arena takes."
_DICE = "typed (the default, but for --ai both; Enter rolls them) or rolled."
_LOG = "Where to save the fight. By default, a new file in your data folder."
_RESUME = "Go on with a log, given in place of SCENARIO or by --log; without one, with the last fight played."
_WAIT = "Solve the whole fight first, so that no move rests on quick advice. --ai both always does."


@takes_scenario
def _start(
    scenario: AnyScenario,
    ai: Annotated[str | None, typer.Option(metavar="SIDE", help=_AI)] = None,
    strength: Annotated[str | None, typer.Option(metavar="AGENT", help=_STRENGTH)] = None,
    dice: Annotated[str | None, typer.Option(metavar="HOW", help=_DICE)] = None,
    seed: Annotated[int | None, typer.Option(metavar="N", min=0, help="The seed for dice that are rolled.")] = None,
    log: Annotated[Path | None, typer.Option(metavar="FILE", help=_LOG)] = None,
    resume: Annotated[bool, typer.Option("--resume", help=_RESUME)] = False,
    wait: Annotated[bool, typer.Option("--wait", help=_WAIT)] = False,
) -> None:
    """Run a fight at the table, against the AI or with its advice.

    Example: grapplewise play alley --ai grapplers
    """
    from ...agents.registry import load_agent
    from ..running import RunningFight, Settings

    settings = replace(Settings(), **_changes(ai, strength, dice, seed))
    agent = load_agent(settings.strength)
    _run(RunningFight.new(scenario, log, settings, agent, patient=wait or settings.unattended))


@wraps(_start)
def command(**given: Any) -> None:
    # A log holds its own scenario, so with --resume there may be none to read.
    (_resume if given["resume"] else _start)(**given)


def _changes(ai: str | None, strength: str | None, dice: str | None, seed: int | None) -> dict[str, Any]:
    ai = ai if ai is None else pick(ai, ("target", "grapplers", "both", "none"), "--ai")
    dice = dice if dice is None else pick(dice, ("typed", "rolled"), "--dice")
    if ai and not dice:
        dice = "rolled" if ai == "both" else "typed"
    given = {"ai": ai, "strength": strength, "dice": dice, "seed": seed}
    return {key: value for key, value in given.items() if value is not None}


def _resume(
    ai: str | None,
    strength: str | None,
    dice: str | None,
    seed: int | None,
    log: Path | None,
    resume: bool,
    wait: bool,
    **scenario: Any,
) -> None:
    from ...agents.registry import load_agent
    from ...bouts.replay import Journal
    from ..running import RunningFight

    journal = Journal(_log_to_resume(log, scenario))
    if journal.cut_off:
        _log.info("The log's last line was cut off. Every whole entry before it is kept.")
    agent = None if strength is None else load_agent(strength)
    settings = replace(journal.history.settings, **_changes(ai, agent.name if agent else None, dice, seed))
    running = RunningFight(journal, agent, patient=wait or settings.unattended)
    running.change(settings)
    _run(running)


def _log_to_resume(log: Path | None, given: dict[str, Any]) -> Path:
    """The one named; or else the last played, of the scenario if one is given."""
    from ...bouts.replay import Journal
    from ...files.log import find_log, recent_logs
    from ...files.scenario import built_in_scenarios

    name = given["scenario"]
    if log is None and name and name not in built_in_scenarios() and not name.casefold().endswith(".toml"):
        if any(value for key, value in given.items() if key != "scenario"):
            raise BadInput("a log holds its own scenario, rules and motives, so --resume can't change them")
        return find_log(name, built_in=False)
    wanted = read_scenario(**given) if any(given.values()) else None
    if log is not None:
        if wanted not in (None, Journal(log).history.first):
            raise BadInput(f"{log} is a fight with another scenario or other rules. Resume it with none given")
        return log
    for path in recent_logs():
        try:
            if wanted is None or Journal(path).history.first == wanted:
                return path
        except BadInput as error:
            _log.info("Passing over %s", error)
    raise BadInput(f"there is no fight{' of that scenario' if wanted else ''} to resume. Name its log, or start one")


def _run(running: "RunningFight") -> None:
    from ...agents.advisor.fight_advisor import notices
    from ...files.log import remember
    from ..terminal.session import Session
    from ..terminal.table import Table

    remember(running.path)
    table = Table(running)
    session, status = Session(table), 0
    try:
        session.introduce()
        table.begin(notices("Solving the fight"))
        session.run()
    except KeyboardInterrupt:
        status = _INTERRUPTED
    finally:
        running.close()
    onward = "review" if running.view().ending else "play --resume"
    print(f"\nSaved. Next: grapplewise {onward} {shlex.quote(str(running.path))}")
    if status:
        sys.exit(status)
