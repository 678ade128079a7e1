"""The advisor's play, `solve`, one contest and a warm `advise`, each beside release 0.2.0, in CPU time.

It takes the release from the repository's history.
"""

import json
import os
import subprocess
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

from grapplewise.cache import cache_folder
from grapplewise.files.migrations import as_played

from ._measure import Process, process

RELEASE = "c9f9e66"
ROOT = Path(__file__).parents[1]
FIGHTS = Path("tests/data/fights")
BID = ("--rolls", "12,14,16,5", "--opens", "target")
ADVICE = {"the whole fight": ("alley", *BID, "--round", "1")}  # the release weighs the fight only with --round


class Release:
    def __init__(self, folder: Path) -> None:
        self.root = folder / "grapplewise"
        self.root.mkdir()
        archive = subprocess.run(["git", "archive", RELEASE], cwd=ROOT, capture_output=True, check=True).stdout
        subprocess.run(["tar", "-x"], cwd=self.root, input=archive, check=True)

    def process(self, *arguments: str) -> Process:
        # It deletes others' folders from its cache, so it has one of its own.
        with patch.dict(os.environ, PYTHONPATH=str(self.root.parent), NUMBA_CACHE_DIR=str(cache_folder() / RELEASE)):
            return process(*arguments)


def measured(run: Any, *arguments: str) -> Any:
    return json.loads(run(str(Path(__file__).with_name("_either.py")), *arguments).out)


def self_play(release: Release) -> None:
    tables = measured(release.process, "tables", str(release.root / FIGHTS))
    (stored := release.root / "stored.json").write_text(json.dumps(tables))
    (same := release.root / "same.json").write_text(json.dumps({name: as_played(tables[name]) for name in tables}))
    then, now = measured(release.process, "self_play", str(stored)), measured(process, "self_play", str(same))
    print("Fights a second    0.2.0     now   times (target: 10)")
    for name in then:
        print(f"{name:16}{then[name]:8.0f}{now[name]:8.0f}{now[name] / then[name]:8.1f}", flush=True)


def solving(release: Release) -> None:
    """Each version solves its own file, as its stories have it."""

    def figures(run: Any, path: Path) -> str:
        if not path.exists():
            return " " * 24
        ran = run("-m", "grapplewise", "solve", str(path), "--json")
        margin = max(50 * (high - low) for low, high in json.loads(ran.out)["interval"].values())
        return f"{ran.cpu:10.1f}{margin:8.1f}{ran.megabytes:6.0f}"

    print("solve           " + "   0.2.0 s       ±    MB     now s       ±    MB (targets: 5 s, 2 for watch; ±2; 400)")
    for path in sorted((ROOT / FIGHTS).glob("*.toml")):
        print(f"{path.stem:16}{figures(release.process, release.root / FIGHTS / path.name)}{figures(process, path)}")


def one_contest(release: Release) -> None:
    then, now = (measured(run, "contest") for run in (release.process, process))
    for name in then:
        print(f"{name}: {now[name] * 1e3:.1f} ms; 0.2.0 {then[name] * 1e3:.1f} ms")
    for name, asked in ADVICE.items():
        runs = [
            [run("-m", "grapplewise", "advise", *asked).cpu for run in (process, release.process)] for _ in range(3)
        ]
        print("Whole `advise`, warm, {}: {:.2f} s; 0.2.0 {:.2f} s".format(name, *map(median, zip(*runs, strict=True))))


def run() -> None:
    # BLAS's threads spin on a busy machine, which would count against the release several times over.
    with TemporaryDirectory() as folder, patch.dict(os.environ, OPENBLAS_NUM_THREADS="1"):
        release = Release(Path(folder))
        one_contest(release)
        self_play(release)
        solving(release)
