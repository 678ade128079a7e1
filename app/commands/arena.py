"""`grapplewise arena`."""

from pathlib import Path
from typing import Annotated

import typer

from ...rules import BadInput
from ..job_options import Cluster, Fresh, Workers
from ..options import Json, Rules, Story, print_json, ruled_scenario
from ..output import Force, Writer

_TASK = "alley-bid-v0"
_AGENTS = (
    "Names, with commas between: a built-in agent (see --list), a trained policy's or a card's file, or "
    "module:callable for your own function of an observation and a mask, or your own model."
)


def command(
    task: Annotated[
        str | None, typer.Option(metavar="NAME", help=f"The task to play. --list lists them. Default: {_TASK}.")
    ] = None,
    scenario: Annotated[
        str | None, typer.Option("--scenario", metavar="SCENARIO", help="A file or a built-in, in place of a task.")
    ] = None,
    game: Annotated[
        str | None, typer.Option("--game", metavar="GAME", help="With --scenario: contest, encounter, full or general.")
    ] = None,
    rule: Rules = None,
    story: Story = None,
    agents: Annotated[str, typer.Option(metavar="NAMES", help=_AGENTS)] = "never,cheapest-lead:2,exact",
    rival: Annotated[
        str | None, typer.Option(metavar="NAME", help="Play each agent against this one, not against each other.")
    ] = None,
    exploitability: Annotated[bool, typer.Option(help="Find each agent's exact best response: the slow part.")] = True,
    train_response: Annotated[
        int, typer.Option(metavar="STEPS", help="If no exact one is found, train one for this many steps.")
    ] = 0,
    unmasked: Annotated[
        bool, typer.Option("--unmasked", help="Your agents ignore the masks: a masked action is played as a pass.")
    ] = False,
    time_limit: Annotated[float, typer.Option(metavar="SECONDS", help="For one answer from your own code.")] = 30,
    sample: Annotated[bool, typer.Option("--sample", help="Play games even where the answer could be exact.")] = False,
    games: Annotated[int, typer.Option(metavar="N", help="Games from each seat, for an estimate.")] = 1000,
    seed: Annotated[int, typer.Option(metavar="N", help="Fixes the dice of those games.")] = 0,
    csv: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write a row for each agent here.")] = None,
    force: Force = False,
    json: Json = False,
    show: Annotated[bool, typer.Option("--list", help="List the tasks and the built-in agents.")] = False,
    workers: Workers = None,
    cluster: Cluster = None,
    fresh: Fresh = False,
) -> None:
    """Score agents against best play, and against each other.

    An agent that fails is reported by name, and the others' results are kept. If all fail, the exit status is 1.

    Example: grapplewise arena --task duel-bid-v0 --agents never,ppo,exact
    """
    from ...agents.arena import arena
    from ...reports.arena import arena_rows, arena_text
    from ...reports.spreadsheet import write_csv

    if show:
        _list(json)
        return
    names = [name for name in agents.split(",") if name.strip()]
    if not names:
        raise BadInput("--agents needs at least one name, as in never,exact")
    writer = Writer("arena", force, "--csv")
    if csv is not None:  # found out now, not after the run
        if csv.is_dir() or not csv.parent.is_dir():
            raise BadInput(f"--csv: {csv} is a folder, or is not in one that exists")
        writer.check(csv)
    if scenario is None and (rule or story):
        raise BadInput("a task is frozen: --rule and --story go with --scenario")
    standings = arena(
        _TASK if task is None and scenario is None else task,
        names,
        rival=rival,
        exploitability=exploitability,
        sample=sample,
        games=games,
        seed=seed,
        workers=workers,
        cluster=cluster,
        fresh=fresh,
        scenario=None if scenario is None else ruled_scenario(scenario, rule, story),
        game=game,
        unmasked=unmasked,
        time_limit=time_limit,
        train_response=train_response,
    )
    if json:
        print_json(standings.to_json())
    else:
        print(arena_text(standings))
    if csv is not None:
        with writer.writing(csv):
            write_csv(csv, *arena_rows(standings))
    if all(each.error for each in standings.agents.values()):
        raise typer.Exit(1)


def _list(json: bool) -> None:
    from ...agents.registry import agent_names
    from ...reports.columns import columns
    from ...solver.play.tasks import TASKS

    if json:
        print_json({"tasks": {name: task.about for name, task in TASKS.items()}, "agents": agent_names()})
        return
    print("\n".join(columns([(name, task.about) for name, task in TASKS.items()], "<", indent=0)))
    print(f"\nAgents: {', '.join(agent_names())}")
