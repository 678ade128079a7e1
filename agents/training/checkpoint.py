"""A run's folder: its latest checkpoint, its policy and its learning curve."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

from ...files.migrations import as_played
from ...files.text import check_format, write_whole
from ...rules import BadInput
from ..networks.files import read_file, read_json, read_tensors
from .plan import Plan

FORMAT = 2  # a plan of format 1 has no `start`
CHECKPOINT = "checkpoint.safetensors"
_RUN = "run.json"  # the one tensor that is text, so that a checkpoint is a single file and is replaced whole

Tensors = dict[str, NDArray[Any]]
Row = dict[str, float]


@dataclass
class Run:
    """A training run's plan and progress.

    `curve` has a row for each checkpoint, with `steps`, `cpu_seconds` and what was measured.
    """

    plan: Plan
    observation: str
    actions: str
    curve: list[Row] = field(default_factory=list)

    @property
    def steps(self) -> int:
        """Those taken up to the last checkpoint."""
        return int(self.curve[-1]["steps"]) if self.curve else 0

    @property
    def cpu_seconds(self) -> float:
        """The time spent learning, without that spent on the curve."""
        return self.curve[-1]["cpu_seconds"] if self.curve else 0.0


def save_checkpoint(folder: Path, run: Run, tensors: Tensors) -> None:
    """Write a run's record and its tensors to `folder`, as one file."""
    text = np.frombuffer(json.dumps({"format": FORMAT, **asdict(run)}).encode(), np.uint8)
    write_whole(folder / CHECKPOINT, safetensors.numpy.save(tensors | {_RUN: text}))


def load_checkpoint(folder: Path) -> tuple[Run, Tensors]:
    """The run and the tensors that were last saved in `folder`."""
    data = read_file(folder / CHECKPOINT)
    try:
        tensors = read_tensors(data)
        if _RUN not in tensors:
            raise BadInput("this is not a Grapplewise checkpoint")
        table = read_json(tensors.pop(_RUN).tobytes())
        check_format(table.pop("format", None), FORMAT)
        return _run(table), tensors
    except BadInput as error:
        raise error.at(str(folder / CHECKPOINT)) from None


def _run(table: dict[str, Any]) -> Run:
    try:
        curve = [
            {key: float(number) for key, number in row.items()} | {"steps": int(row["steps"])} for row in table["curve"]
        ]
        plan = table["plan"] | {"scenario": table["plan"].get("scenario") and as_played(table["plan"]["scenario"])}
        run = Run(Plan(**plan).checked(), table["observation"], table["actions"], curve)
        if run.cpu_seconds < 0:
            raise ValueError
    except BadInput:
        raise
    except (AttributeError, KeyError, OverflowError, TypeError, ValueError):
        raise BadInput("its record of the run is damaged") from None
    return run
