"""Compiling everything at once, on all the cores, so that no later command waits.

Each piece is compiled in a worker process and left in the cache. Units call one another through pointers, so they can
be compiled in any order. A kernel is compiled by a small question that needs it.
"""

import json
import logging
import sys
from contextlib import closing
from importlib import import_module
from pathlib import Path
from typing import Any

from ..cache import digest
from ..rules.compiled.disk import check_files, compiled_folder, in_our_cache
from ..rules.compiled.functions import UNITS, is_disabled
from ..solver.budget import cores
from ..solver.progress import Progress

_log = logging.getLogger(__name__)
_PACKAGE = Path(__file__).parents[1]
_WITH_UNITS = ("rules", "solver", "bouts", "agents/cards")
_MOST_WORKERS = 4  # more would only wait for the longest piece

# As small as a fight can be and still use every kernel.
_DUEL = {
    "target": {"name": "Target", "hp": 3, "level": 6, "str": 1, "weapon": "dagger"},
    "grapplers": [{"name": "Grappler", "hp": 3, "level": 8}],
    "house_rules": {"effects": "simple"},
    "motives": {"target": "ruthless", "grapplers": "ruthless"},
    "encounter": {"rounds": 2},
}


def compile_all(progress: Progress) -> None:
    """Fill the cache, unless that has been done. Of two processes, one waits for the other."""
    if is_disabled():
        return
    import numba

    with in_our_cache() as can_be_kept:
        # Numba keeps its files apart by these three.
        done = compiled_folder() / f"done-{digest(numba.__version__, sys.version, str(_PACKAGE))}"
    if done.exists() or not can_be_kept:
        return
    from filelock import FileLock

    _log.info("Compiling the solver. It takes about a minute, and happens once on a computer.")
    with FileLock(done.with_suffix(".lock")):
        if not done.exists() and _compile_in_workers(progress):
            done.touch()


def _compile_in_workers(progress: Progress) -> bool:
    """Whether all went well. What didn't is compiled when it is needed."""
    from .jobs import Job
    from .jobs.local import run_locally

    names = [unit.name for unit in _every_unit()]
    engine = [name for name in names if ".engine." in name]  # together, since they share most of their helpers
    pieces = [
        (Job(_compile_units, {"names": engine}), 15),  # with about how many seconds each takes
        (Job(_compile_odds), 10),
        (Job(_compile_advice), 12),
        (Job(_compile_cards), 12),
        *((Job(_compile_units, {"names": [name]}), 1) for name in names if name not in engine),
    ]
    jobs = {job.request: job for job, _ in pieces}
    left, whole, errors = {job.request: part for job, part in pieces}, sum(part for _, part in pieces), []
    with closing(run_locally(jobs, min(cores(), _MOST_WORKERS))) as finished:
        for request, reply in finished:
            del left[request]
            errors += [error] if (error := json.loads(reply).get("error")) else []
            progress(1 - sum(left.values()) / whole)
    check_files(compiled_folder())
    if errors:
        _log.warning("Part of the solver wasn't compiled ahead, and will be when it is needed: %s", errors[0])
    return not errors


def _every_unit() -> list[Any]:
    for folder in _WITH_UNITS:
        for path in sorted((_PACKAGE / folder).rglob("*.py")):
            if b"\n@linked" in path.read_bytes():
                import_module(".".join(("grapplewise", *path.relative_to(_PACKAGE).with_suffix("").parts)))
    return UNITS


def _compile_units(names: list[str]) -> None:
    from ..rules.compiled.to_numba import compile_unit

    for unit in UNITS if {*names} <= {unit.name for unit in UNITS} else _every_unit():
        if unit.name in names:
            compile_unit(unit)


def _compile_odds() -> None:
    from ..files import load_scenario
    from ..solver.fight.exact.points import At, Point
    from ..solver.fight.exact.solution import Solution

    duel = load_scenario(_DUEL)
    Solution(duel.setup, duel.motives).outlooks(Point(1, At.FREE, 1, 0))


def _compile_advice() -> None:
    from numba import uint32, uint64

    from ..solver.kernels.one_position import equilibrium, shortest_turn
    from .advisor.questions import advise

    for against in ("exact", "typical"):
        advise(_DUEL, scores=[27, 26], opens="target", against=against, contest=True)
    advise(_DUEL, scores=[25, 25], hp=[3, 1], opens="target", contest=True)
    kernel: Any
    for kernel in (equilibrium, shortest_turn):  # a bidding with very many endings has longer keys
        short = kernel.signatures[0]
        kernel.compile((*(each.copy(uint64) if getattr(each, "dtype", 0) == uint32 else each for each in short),))


def _compile_cards() -> None:
    from ..files import load_scenario
    from ..rules import Side
    from .cards.maker import CardMaker

    maker = CardMaker(load_scenario(_DUEL), Side.GRAPPLERS)
    maker.judge.cost(rules := maker.contest_rules(), None)
    maker.judge.worst_case(rules)
