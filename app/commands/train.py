"""`grapplewise train`."""

import re
import sys
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ...files.scenario import scenario_table
from ...rules import BadInput
from ...rules.errors import fold, printable
from ...rules.systems import system_of
from ..job_options import Workers
from ..options import Json, Rules, Story, print_json, ruled_scenario

if TYPE_CHECKING:
    from ...agents.training.checkpoint import Run
    from ...agents.training.plan import Plan

_TASK = "alley-bid-v0"
_EVALUATORS = re.compile(r"evaluator|(?:stage|examples|afresh)(?:-\d+)+")  # the files of its run


def _option(name: str, metavar: str, text: str) -> Any:
    return typer.Option(name, metavar=metavar, help=text, show_default=False)


def command(
    task: Annotated[str | None, _option("--task", "TASK", f"One from arena --list. Default: {_TASK}.")] = None,
    scenario: Annotated[
        str | None, _option("--scenario", "SCENARIO", "A file or a built-in, in place of a task.")
    ] = None,
    game: Annotated[
        str | None,
        _option("--game", "GAME", "With --scenario: contest (the default for bhakashal), encounter, full or general."),
    ] = None,
    rule: Rules = None,
    story: Story = None,
    method: Annotated[str | None, _option("--method", "METHOD", "ppo (the default), taught or evaluator.")] = None,
    opponent: Annotated[str | None, _option("--opponent", "AGENT", "Any agent, or self (the default).")] = None,
    side: Annotated[str | None, _option("--side", "SIDE", "target, grapplers, or either (the default).")] = None,
    start: Annotated[
        str | None, _option("--start", "NETWORK", "Improve this network by ppo: a run's folder, ppo or taught.")
    ] = None,
    vary: Annotated[bool, typer.Option("--vary", help="Also train on other line-ups and motives.")] = False,
    width: Annotated[int | None, _option("--width", "N", "Units in each hidden layer. Default: 128.")] = None,
    steps: Annotated[int | None, _option("--steps", "N", "Decisions to learn from. Default: 1000000.")] = None,
    seed: Annotated[int | None, _option("--seed", "N", "Fixes the whole run. Default: 0.")] = None,
    checkpoints: Annotated[int | None, _option("--checkpoints", "N", "How many to make. Default: 10.")] = None,
    stages: Annotated[int | None, _option("--stages", "N", "With evaluator: how many to run. Default: 46.")] = None,
    workers: Workers = None,
    out: Annotated[Path, typer.Option(metavar="FOLDER", help="Where the run is kept.")] = Path("run"),
    resume: Annotated[bool, typer.Option("--resume", help="Go on with the run in --out, to --steps if given.")] = False,
    force: Annotated[bool, typer.Option("--force", help="Replace the run in --out with a new one.")] = False,
    json: Json = False,
) -> None:
    """Train a network. Its folder is then an agent's name.

    Example: grapplewise train --task duel-bid-v0 --steps 200000 --out duel
    """
    from ...agents.networks.files import RUN_POLICY
    from ...agents.training.checkpoint import load_checkpoint
    from ...agents.training.plan import EVALUATOR, Plan

    if resume and force:
        raise BadInput("--resume goes on with a run and --force replaces it, so give only one")
    given: dict[str, Any] = {"task": task, "game": game, "method": method, "opponent": opponent, "side": side}
    given |= {"vary": vary or None, "width": width, "steps": steps, "seed": seed, "checkpoints": checkpoints}
    given |= {"start": start}
    if fold(method or "") == EVALUATOR:
        others = given | {"method": None, "seed": None, "scenario": scenario, "rule": rule or None, "story": story}
        if unused := next((key for key, value in others.items() if value is not None), None):
            raise BadInput(f"the evaluator learns from fights of its own, in stages: leave out --{unused}")
        _train_evaluator(out, resume, force, {"stages": stages, "seed": seed}, workers, json)
        return
    if stages is not None or workers is not None:
        raise BadInput("--stages and --workers go with --method evaluator")
    if scenario is not None:
        found = ruled_scenario(scenario, rule, story)
        given["scenario"] = scenario_table(found, fixed=True)
        plan = Plan(game="contest" if system_of(found.setup).bidding else "encounter")
    elif rule or story or (game and not resume):
        raise BadInput("a task is frozen: --rule, --story and --game go with --scenario")
    else:
        plan = Plan(_TASK)
    plan = load_checkpoint(out)[0].plan if resume else plan
    run = _run(replace(plan, **{key: value for key, value in given.items() if value is not None}), out, resume, force)
    if json:
        print_json({"policy": str(out / RUN_POLICY), "steps": run.steps, "cpu_seconds": run.cpu_seconds, **asdict(run)})
    else:
        policy, curve = printable(out / RUN_POLICY), printable(out / "curve.png")
        print(f"Trained for {run.steps:,} steps. The policy is {policy}, and its curve {curve}.")
        print(f"Give {printable(out)} as an agent's name to arena, play or --opponent.")


def _train_evaluator(
    folder: Path, resuming: bool, force: bool, given: dict[str, Any], workers: int | None, json: bool
) -> None:
    from ...agents.training.run import check_extra

    made = [path for path in folder.glob("*.safetensors") if _EVALUATORS.fullmatch(path.stem)]
    if resuming and not any(folder.glob("stage-*.safetensors")):
        raise BadInput(f"{folder} holds no run of the evaluator")
    if made and not (resuming or force):
        raise BadInput(f"{folder} already holds a run. Add --resume to go on with it, or --force to replace it")
    if given["stages"] is not None and given["stages"] < 1:
        raise BadInput(f"--stages must be 1 or more, not {given['stages']}")
    if given["seed"] is not None and given["seed"] < 0:
        raise BadInput(f"--seed must be 0 or more, not {given['seed']}")
    check_extra()
    from ...agents.training.evaluator.run import Schedule, train_evaluator

    schedule = Schedule(**{key: value for key, value in given.items() if value is not None})
    for path in made if force else ():  # a stage that stayed would be taken for the new run's
        path.unlink()
    weights = train_evaluator(folder, schedule, workers)
    if json:
        print_json({"weights": str(weights), "stages": schedule.stages})
    else:
        print(f"Trained for {schedule.stages} stages. The evaluator's weights are {printable(weights)}.")


def _run(plan: "Plan", folder: Path, resuming: bool, force: bool) -> "Run":
    from rich.console import Console
    from rich.progress import Progress

    from ...agents.training.checkpoint import CHECKPOINT
    from ...agents.training.run import resume, train
    from ...reports.training import row_text, write_curve_chart, write_curve_table

    console = Console(stderr=True, markup=False, highlight=False, soft_wrap=True)
    bar = Progress(console=console, transient=True, disable=not console.is_terminal)
    steps = bar.add_task("Training", total=plan.steps)

    def checkpointed(run: "Run") -> None:
        write_curve_table(run, folder)
        console.print(row_text(run.curve[-1]))

    try:
        with bar:
            run = (resume if resuming else partial(train, force=force))(
                plan, folder, lambda done: bar.update(steps, completed=done), checkpointed
            )
    except KeyboardInterrupt:
        kept = f"Go on with: grapplewise train --resume --out {printable(folder)}"
        print(f"Stopped. {kept if (folder / CHECKPOINT).exists() else 'It had no checkpoint yet.'}", file=sys.stderr)
        raise typer.Exit(130) from None
    write_curve_table(run, folder)
    write_curve_chart(run, folder)
    return run
