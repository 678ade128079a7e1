"""A training run, in stages that each end with a checkpoint."""

import gc
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, replace
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from ...rules import BadInput
from ...rules.errors import missing_extra, quote
from ...solver.play.bout import Bout
from ..networks.files import RUN_POLICY, save_network, versions
from ..registry import make_policy
from .checkpoint import CHECKPOINT, Run, Tensors, load_checkpoint, save_checkpoint
from .curve import Examiner, against_rival
from .plan import SELF_PLAY, Plan

if TYPE_CHECKING:
    from .learner import Learner

Progress = Callable[[int], None]
Checkpointed = Callable[[Run], None]


def train(plan: Plan, folder: Path, progress: Progress, checkpointed: Checkpointed, force: bool = False) -> Run:
    """Begin a run in `folder`. With `force`, its first checkpoint replaces any run that is there."""
    plan = plan.checked()
    if not force and any(each.is_file() for each in [*_made(folder), folder / "curve.png"]):
        raise BadInput(f"{folder} already holds a run. Add `resume` to go on with it, or `force` to replace it")
    training, scoring = plan.bouts()
    run = Run(plan, training[0].encoder.version, training[0].actions.version)
    return _go_on(run, {}, training, scoring, folder, progress, checkpointed)


def resume(plan: Plan, folder: Path, progress: Progress, checkpointed: Checkpointed) -> Run:
    """Go on from the checkpoint in `folder`. `plan` may differ from the run's only by more steps."""
    (run, tensors), plan = load_checkpoint(folder), plan.checked()
    for key, old in asdict(replace(run.plan, steps=max(plan.steps, run.plan.steps))).items():
        if (new := getattr(plan, key)) != old:
            raise BadInput(f"the run in {folder} has the {key} {quote(old)}, so it can't go on with {quote(new)}")
    training, scoring = plan.bouts()
    if (run.observation, run.actions) != (now := (training[0].encoder.version, training[0].actions.version)):
        raise BadInput(
            f"the run in {folder} has observations {quote(run.observation)} and actions {quote(run.actions)}, "
            f"and this game now has {quote(now[0])} and {quote(now[1])}. Begin a new run"
        )
    return _go_on(replace(run, plan=plan), tensors, training, scoring, folder, progress, checkpointed)


def check_extra() -> None:
    """Refuse to train unless the packages of the `rl` extra are installed."""
    for name in ("torch", "stable_baselines3", "sb3_contrib"):
        try:
            import_module(name)
        except ImportError:
            raise missing_extra("training", "rl") from None


def _made(folder: Path) -> list[Path]:
    return [folder / CHECKPOINT, folder / RUN_POLICY, (folder / RUN_POLICY).with_suffix(".json"), folder / "curve.csv"]


def _go_on(
    run: Run,
    tensors: Tensors,
    training: Sequence[Bout],
    scoring: Sequence[Bout],
    folder: Path,
    progress: Progress,
    checkpointed: Checkpointed,
) -> Run:
    plan, examiner = run.plan, Examiner(scoring)
    if plan.opponent != SELF_PLAY:
        make_policy(plan.opponent, training[0])  # a bad name is refused before any folder is made
    check_extra()
    with lean_torch():
        learner = _learner(plan, training, tensors)
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise BadInput(f"{folder}: can't be made: {error.strerror}") from None
        if tensors:
            _save_policy(run, learner, folder)  # it may be a stage behind, if the run was killed as it saved
        while run.steps < plan.steps:
            stage = run.steps * plan.checkpoints // plan.steps + 1
            seed = int(np.random.SeedSequence([plan.seed, run.steps]).generate_state(1)[0]) >> 1
            began = time.process_time()
            steps, figures = learner.learn(run.steps, -(-stage * plan.steps // plan.checkpoints), seed, progress)
            seconds = round(run.cpu_seconds + time.process_time() - began, 2)
            figures |= examiner.measure(network := learner.network())
            # Self-play's own reward is the same however well it plays, and the full rules have no regret.
            if plan.opponent == SELF_PLAY and (plan.method == "ppo" or scoring[0].full):
                figures |= against_rival(scoring, network)
            run.curve.append({"steps": steps, "cpu_seconds": seconds, **figures})
            save_checkpoint(folder, run, learner.tensors())
            _save_policy(run, learner, folder)
            checkpointed(run)
    return run


def _save_policy(run: Run, learner: "Learner", folder: Path) -> None:
    network, about = learner.network(), {"plan": asdict(run.plan), "reached": run.curve[-1], "versions": versions()}
    about |= {"start": dict(network.about)} if run.plan.start else {}
    save_network(replace(network, about=about), folder / RUN_POLICY)


def _learner(plan: Plan, bouts: Sequence[Bout], tensors: Tensors) -> "Learner":
    from .ppo import Ppo
    from .taught import Taught

    learner = Ppo(plan, bouts) if plan.method == "ppo" else Taught(plan, bouts)
    if tensors:
        try:
            learner.restore(tensors)
        except (KeyError, RuntimeError, ValueError):
            raise BadInput("the checkpoint's tensors don't fit this learner. Begin a new run") from None
    return learner


@contextmanager
def lean_torch() -> Iterator[None]:
    """One thread, since the networks are small, few sweeps for garbage, since states hold no cycles, and no checks."""
    import torch

    threads, thresholds = torch.get_num_threads(), gc.get_threshold()
    torch.set_num_threads(1)
    gc.set_threshold(100_000)
    torch.distributions.Distribution.set_default_validate_args(False)
    try:
        yield
    finally:
        torch.set_num_threads(threads)
        gc.set_threshold(*thresholds)
        torch.distributions.Distribution.set_default_validate_args(__debug__)
