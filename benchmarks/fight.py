"""The whole fight in the alley, with one pursuit: the time and memory to solve it exactly."""

import json
import os
from tempfile import TemporaryDirectory
from unittest.mock import patch

from grapplewise.cache import cache_folder

from ._measure import grapplewise

ROUNDS = (5, 10, 20, 40)


def _solving(rounds: int, grapplers: str) -> None:
    question = ("--rounds", str(rounds), "--set", "encounter.pursuits=1", "--grapplers-motive", grapplers)
    # No solved fight is in the cache, but the compiled code is.
    compiled = os.environ.get("NUMBA_CACHE_DIR") or str(cache_folder() / "compiled")
    with TemporaryDirectory() as empty, patch.dict(os.environ, GRAPPLEWISE_CACHE=empty, NUMBA_CACHE_DIR=compiled):
        first, again = (grapplewise("solve", "alley", *question, "--exact", "--json") for _ in range(2))
    seconds, cached = (json.loads(each.out)["seconds"] for each in (first, again))
    figures = f"{seconds:9.1f}{seconds / rounds:11.2f}{first.megabytes / 1000:8.2f}{cached:12.2f}{again.seconds:15.2f}"
    print(f"{grapplers:12}{rounds:7}{figures}", flush=True)


def run() -> None:
    grapplewise("solve", "alley", "--rounds", "2")  # compiles, if need be
    print("grapplers    rounds  seconds  s a round      GB  from cache  whole command")
    for rounds, grapplers in ((4, "hired"), (4, "determined"), *((rounds, "hired") for rounds in ROUNDS)):
        _solving(rounds, grapplers)
