"""The first minute: compiling everything into an empty cache, and then a command that must compile nothing."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from ._measure import grapplewise, process

BID = ("--rolls", "19,19,18,5", "--opens", "target")
COMMANDS = (
    ("advise", "alley", *BID),
    ("advise", "byam", *BID, "--round", "1"),
    ("odds", "alley"),
    ("solve", "alley", "--rounds", "2", "--exact"),
    ("card", "alley"),
)


def run() -> None:
    with TemporaryDirectory() as empty, patch.dict(os.environ, NUMBA_CACHE_DIR=empty):
        first = process("-m", "grapplewise.app.compiling")
        print(
            f"Compiling everything: {first.seconds:.0f} s, and {first.cpu:.0f} s of CPU (target: about 45 s on 2 cores)"
        )
        compiled = set(Path(empty).rglob("*.nbc"))
        for command in COMMANDS:
            grapplewise(*command)
        print(
            f"Compiled by later commands: {[path.name for path in Path(empty).rglob('*.nbc') if path not in compiled]}"
        )
