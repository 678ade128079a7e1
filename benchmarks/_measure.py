"""Timing that benchmarks share."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from statistics import fmean, median, stdev
from typing import NamedTuple, TypeVar

from grapplewise.solver.outlook import Z95

T = TypeVar("T")


def timed(work: Callable[[], T], repeats: int = 5) -> tuple[T, float]:
    """The answer and the median time. With repeats, one run goes first to compile and warm up."""
    if repeats > 1:
        work()
    seconds = []
    for _ in range(repeats):
        start = time.perf_counter()
        answer = work()
        seconds.append(time.perf_counter() - start)
    return answer, median(seconds)


class Process(NamedTuple):
    out: str
    seconds: float
    megabytes: float
    cpu: float  # seconds, with those of the processes that it waited for


def process(*arguments: str) -> Process:
    """One whole Python process, with its peak memory."""
    # Through a small parent, since Linux counts a child's peak from the size of the process that forked it.
    launcher = subprocess.run(
        [sys.executable, "-P", __file__, *arguments], stdout=subprocess.PIPE, text=True, check=True
    )
    out, _, figures = launcher.stdout.rpartition("\0")
    return Process(out, *map(float, figures.split()))


def grapplewise(*arguments: str) -> Process:
    return process("-m", "grapplewise", *arguments)


if __name__ == "__main__":
    began = time.perf_counter()
    _, status, usage = os.wait4(os.spawnv(os.P_NOWAIT, sys.executable, [sys.executable, *sys.argv[1:]]), 0)
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    print(f"\0{time.perf_counter() - began} {megabytes} {usage.ru_utime + usage.ru_stime}")
    sys.exit(os.waitstatus_to_exitcode(status))


def with_interval(numbers: list[float]) -> str:
    return f"{fmean(numbers):5.1f} ± {Z95 * stdev(numbers) / len(numbers) ** 0.5:.1f}"
