"""Ten fights at once through `serve`, on loopback: errors, lost entries, the waits, taps, and the first start."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from functools import partial
from http.client import HTTPConnection
from pathlib import Path
from random import Random
from statistics import mean, median, quantiles
from typing import Any

from grapplewise.files.log import find_log
from grapplewise.files.replay import Journal

TABLES = 10
ENTRIES = 60  # at each table, in as many fights as that takes
PAUSE = 0.5  # between a table's taps, on average: several times as fast as people play
SCENARIO = "alley"
TAPPED = ["alley", "mercenaries", "spiders", "zero-levels"]
TAPPED_FIGHTS = 15
CHIPS = 3  # the moves that the page shows above the dice


@dataclass
class Tally:
    advice: list[float] = field(default_factory=list)
    entry: list[float] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    numbers: dict[str, int] = field(default_factory=dict)  # by fight: how many entries its log should have


@contextmanager
def server(data: Path, **folders: Path) -> Iterator[int]:
    """Its port. It is killed, not stopped, so that only what was on the disk is counted."""
    environment = os.environ | {name: str(path) for name, path in {"GRAPPLEWISE_DATA": data, **folders}.items()}
    command = [sys.executable, "-P", "-m", "grapplewise", "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as process:
        try:
            yield int(re.findall(r":(\d+)/", process.stdout.readline())[0])
        finally:
            process.kill()


def call(line: HTTPConnection, tally: Tally, path: str, body: object = None, status: int = 200) -> tuple[Any, float]:
    began = time.perf_counter()
    line.request(
        "POST" if body else "GET", f"/api/{path}", body and json.dumps(body), {"content-type": "application/json"}
    )
    response = line.getresponse()
    text = response.read()
    if response.status != status:
        tally.errors.append(f"{path}: {response.status} {text.decode()}")
    return json.loads(text) if response.status == status else None, time.perf_counter() - began


def play(port: int, tally: Tally, pause: float, table: int) -> None:
    """Tap each die and take the advice, as the page would. Every tenth entry is sent twice."""
    rng, view = Random(table), None
    line_up = {"scenario": SCENARIO, "changes": {"house_rules.critical": str(20 + table)}}
    with closing(HTTPConnection("127.0.0.1", port, timeout=60)) as line:
        for count in range(ENTRIES):
            time.sleep(rng.uniform(0, 2 * pause))
            if view is None or view["ending"]:
                view, _ = call(line, tally, "fights", {"line_up": line_up, "settings": {"ai": "none"}}, 201)
                tally.numbers[view["id"]] = 0
            path = f"fights/{view['id']}"
            if view["side"]:
                tip, seconds = call(line, tally, f"{path}/advice")
                tally.advice.append(seconds)
                # Grapplers who gave up would leave nothing to measure.
                act = {"act": "move", "moves": ["pass"] if view["step"] == "give_up" else tip["moves"]}
            else:
                act = {"act": "dice", "dice": [rng.choice(view["rolls"][0]["keys"])["die"]]}
            entry, name = {"number": view["number"], "acts": [act]}, view["id"]
            view, seconds = call(line, tally, path, entry)
            tally.entry.append(seconds)
            tally.numbers[name] += view is not None
            if count % 10 == 0:
                call(line, tally, path, entry, 409)


def wait_until_ready(port: int) -> list[tuple[float, float]]:
    """When each share of the compiling was first seen to be done, in seconds."""
    began, seen = time.perf_counter(), {}
    with closing(HTTPConnection("127.0.0.1", port, timeout=600)) as line:
        while True:
            state, _ = call(line, Tally(), "ready")
            seen.setdefault(state["progress"], time.perf_counter() - began)
            if state["ready"]:
                return list(seen.items())
            time.sleep(0.2)


def measure(title: str, pause: float) -> None:
    tally = Tally()
    with tempfile.TemporaryDirectory() as folder:
        data = Path(folder)
        with server(data) as port, ThreadPoolExecutor(TABLES) as tables:
            wait_until_ready(port)
            list(tables.map(partial(play, port, tally, pause), range(TABLES)))
        saved = {path.stem: Journal(path).history.number for path in (data / "fights").glob("*.jsonl")}
    astray = sum(abs(number - saved.get(name, 0)) for name, number in tally.numbers.items())
    times = [
        f"{median(each):.3f} {quantiles(each, n=20)[-1]:.3f} {max(each):.3f}" for each in (tally.advice, tally.entry)
    ]
    print(f"{title:24}{len(tally.entry):8}{len(tally.errors):7}{astray:9}{times[0]:>20}{times[1]:>20}", flush=True)
    for error in tally.errors[:3]:
        print(f"  {error}")


def taps_for(view: Any, moves: list[str]) -> int:
    """What the page needs for this turn of a player's: nothing if the next tap says it, a key, or Advice and Do it."""
    if moves == ["pass"] and (view["dice_skip"] or view["offers"][0]["pass"]):
        return 0
    keys = [offer["moves"] for offer in (view["offers"][1 : 1 + CHIPS] if view["dice_skip"] else view["offers"])]
    return 1 if ([move for move in moves if move != "pass"] or moves) in keys else 2


def count_taps() -> None:
    """The AI runs the grapplers, and the player takes the advice."""
    rounds: list[int] = []
    with tempfile.TemporaryDirectory() as folder, server(Path(folder)) as port:
        line, tally, rng = HTTPConnection("127.0.0.1", port, timeout=120), Tally(), Random(1)
        for scenario in TAPPED * TAPPED_FIGHTS:
            view, _ = call(line, tally, "fights", {"line_up": {"scenario": scenario}, "settings": {"seed": 1}}, 201)
            path, taps = f"fights/{view['id']}", Counter[int]()
            while not view["ending"]:
                act = (
                    {"act": "dice", "dice": [rng.choice(view["rolls"][0]["keys"])["die"]]} if not view["side"] else None
                )
                tip = None if act else call(line, tally, f"{path}/advice")[0]
                taps[view["round"]] += taps_for(view, tip["moves"]) if tip else 0
                act = act or {"act": "move", "moves": tip["moves"]}
                view, _ = call(line, tally, path, {"number": view["number"], "acts": [act]})
            rounds += taps.values()
    within = sum(count <= 2 for count in rounds) / len(rounds)
    print(f"Taps beside the dice, in {len(rounds)} rounds: mean {mean(rounds):.1f}, at most two in {within:.0%}")


def first_screen() -> None:
    """The first and the second load, with many fights and groups saved."""
    for saved in (10, 1000):
        with tempfile.TemporaryDirectory() as folder:
            data = Path(folder)
            (data / "fights").mkdir()
            (data / "library").mkdir()
            for number in range(saved):
                shutil.copy(find_log("byam"), data / "fights" / f"{number}.jsonl")
                (data / "library" / f"{number}.txt").write_text("3x Guard, Mercenary 1, hp 6\n")
            with server(data) as port, closing(HTTPConnection("127.0.0.1", port, timeout=600)) as line:
                wait_until_ready(port)
                first, second = (call(line, Tally(), "home")[1] for _ in range(2))
        print(f"The first screen, with {saved} fights and {saved} groups: {first:.2f} s, then {second:.2f} s")


def first_start() -> None:
    with tempfile.TemporaryDirectory() as folder:
        data = Path(folder)
        for title in ("On a new machine", "At a later start"):
            with server(data, GRAPPLEWISE_CACHE=data / "cache", NUMBA_CACHE_DIR=data / "compiled") as port:
                steps = ", ".join(f"{share:.0%} at {seconds:.1f} s" for share, seconds in wait_until_ready(port))
            print(f"{title}, the solver is prepared: {steps}", flush=True)


def run() -> None:
    print(f"{TABLES} tables. Astray: entries lost or made twice. Seconds: median, 95th percentile, longest")
    print(f"{'':24}{'entries':>8}{'errors':>7}{'astray':>9}{'advice':>20}{'entry':>20}")
    measure(f"a tap each {PAUSE} s", PAUSE)
    measure("no pause", 0)
    count_taps()
    first_screen()
    first_start()
