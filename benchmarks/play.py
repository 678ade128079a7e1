"""What one entry in `play` costs, as its log grows."""

import io
import os
import tempfile
import time
from contextlib import redirect_stdout
from pathlib import Path
from statistics import median

from grapplewise.app.running import Settings
from grapplewise.app.terminal.session import Session
from grapplewise.app.terminal.table import Table
from grapplewise.files import load_scenario

_LENGTHS = (50, 200, 1000, 3000)
_TIMED = 40


def run() -> None:
    """The GM overrules a fighter's HP again and again in a bidding, so each entry is told and then advised on."""
    with tempfile.TemporaryDirectory() as folder:
        os.environ["GRAPPLEWISE_DATA"] = folder
        settings = Settings(ai="none", strength="adaptive", seed=1)
        with redirect_stdout(io.StringIO()):
            session = Session(Table.start([load_scenario("alley")], Path(folder) / "fight.jsonl", settings, None))
            for line in ("1 6", "19 19 18 5"):
                session.take(line)
        seconds = []
        for number in range(1, _LENGTHS[-1] + 1):
            began = time.process_time()
            with redirect_stdout(io.StringIO()):
                session.take(f"hp loga {10 + number % 2}")
                if any(0 <= length - number < _TIMED for length in _LENGTHS):
                    session.take("advice")
            seconds.append(time.process_time() - began)
            if number in _LENGTHS:
                print(
                    f"{number:5} entries: {1000 * median(seconds[-_TIMED:]):.1f} ms of CPU for an entry and its advice"
                )
