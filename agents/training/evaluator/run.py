"""A training run of the evaluator, in stages. Everything that a stage makes is a file, so a run goes on from any."""

import logging
from itertools import product
from pathlib import Path
from typing import NamedTuple

from ....files.text import write_whole
from ....rules import BadInput
from ....solver.fight.estimated.network import load_weights, save_weights
from ...jobs import Job, run_jobs
from . import learning
from .examples import Examples, write_examples

_log = logging.getLogger(__name__)

WEIGHTS = "evaluator.safetensors"  # in a run's folder
_PARTS = 4  # files of self-play in a stage
_KEPT = 10  # stages whose self-play is learned from
_RATES = (5e-3, 4e-4)  # of learning, in the first stage and the last
_RAMP = 5  # the first stages are shorter, since their play is soon out of date


class Schedule(NamedTuple):
    """How many stages the evaluator is trained for, and on how many scenarios in each. Each is fought several times."""

    stages: int = 46
    scenarios: int = 9000
    seed: int = 0


def _weights_after(folder: Path, stages: int) -> Path:
    return folder / f"stage-{stages}.safetensors"


def _examples(folder: Path, stage: int, part: int) -> Path:
    return folder / f"examples-{stage}-{part}.safetensors"


def _gather(folder: Path, schedule: Schedule, stage: int, workers: int | None) -> None:
    scenarios = max(1, schedule.scenarios * min(stage, _RAMP) // _RAMP // _PARTS)
    shared, jobs = {"weights": str(_weights_after(folder, stage - 1)), "scenarios": scenarios}, []
    for part in range(_PARTS):
        if not (out := _examples(folder, stage, part)).exists():
            arguments = {"out": str(out), "seed": f"{schedule.seed} {stage} {part}", **shared}
            jobs.append(Job(write_examples, arguments, keep=False))
    for _, _, error in run_jobs(jobs, workers=workers, fresh=True, title=f"Stage {stage}"):
        if error:
            raise BadInput(f"stage {stage} failed, and the same command goes on from it: {error}")


def stage_examples(folder: Path, stage: int) -> Examples:
    """The latest self-play. Older self-play is deleted."""
    first = max(1 + stage // 3, stage - _KEPT + 1)
    for each, part in product(range(1, first), range(_PARTS)):
        _examples(folder, each, part).unlink(missing_ok=True)
    kept = product(range(first, stage + 1), range(_PARTS))
    return Examples.joined([Examples.load(_examples(folder, *part)) for part in kept])


def train_evaluator(folder: Path, schedule: Schedule, workers: int | None = None) -> Path:
    """Run the stages that `folder` doesn't have yet, and give the path of the weights."""
    folder.mkdir(parents=True, exist_ok=True)
    if not _weights_after(folder, 0).exists():
        write_whole(_weights_after(folder, 0), save_weights(learning.first_weights(schedule.seed)))
    for stage in range(1, schedule.stages + 1):
        if _weights_after(folder, stage).exists():
            continue
        _gather(folder, schedule, stage, workers)
        weights, examples = load_weights(_weights_after(folder, stage - 1)), stage_examples(folder, stage)
        unseen = learning.error(weights, Examples.load(_examples(folder, stage, 0)))
        rate, passes = _RATES[0] * (_RATES[1] / _RATES[0]) ** (stage / schedule.stages), 6 if stage <= _RAMP else 2
        weights = learning.fit(weights, examples, passes, rate, schedule.seed + stage)
        write_whole(_weights_after(folder, stage), save_weights(weights))
        _log.info(
            "Stage %d of %d: %s examples. Error on new fights %.4f.",
            stage,
            schedule.stages,
            f"{len(examples.last):,}",
            unseen,
        )
    write_whole(folder / WEIGHTS, _weights_after(folder, schedule.stages).read_bytes())
    return folder / WEIGHTS
