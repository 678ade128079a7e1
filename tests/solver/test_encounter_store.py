"""Solved fights on disk and in memory."""

import shutil
from dataclasses import replace

import numpy as np
import pytest
from support import scenario

from grapplewise.solver import Motive
from grapplewise.solver.fight.exact import solution, store
from grapplewise.solver.fight.exact.points import At, Point
from grapplewise.solver.fight.exact.solution import Solution

START = Point(1, At.FREE, 1, 1)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("GRAPPLEWISE_CACHE", str(tmp_path))
    monkeypatch.setattr(solution, "_WORTH_STORING", 0)
    return tmp_path / "fights"


def fresh(rounds=3, target=(), **rules):
    """A solution that shares nothing in memory, as in a new process."""
    case = scenario(
        {"hp": 4, "level": 8, "str": 1, **dict(target)},
        [{"hp": 3, "level": 8}, {"hp": 2, "level": 5}],
        house_rules={"effects": "simple", **rules},
        encounter={"rounds": rounds, "pursuits": 1},
    )
    return Solution(case.setup, case.motives)


def steps_to_solve(solver):
    shares = []
    solver.solve([START], shares.append)
    assert shares == sorted(shares)
    return len(shares)


def has(solved, point):
    return solved._in_memory(point) is not None or solved._store._path(repr(point)).exists()


def test_a_second_run_solves_nothing(folder):
    first, second = fresh(), fresh()
    assert not has(second, START)
    assert steps_to_solve(first) > 10
    assert has(second, START)
    assert steps_to_solve(second) == 0
    assert np.array_equal(first.outlooks(START), second.outlooks(START))


def test_any_change_to_the_question_is_solved_afresh(folder, monkeypatch):
    solved = fresh()
    solved.outlooks(START)
    setup, motives = solved.grid.setup, solved.grid.motives
    others = [fresh(rounds=4), fresh(tie="target"), fresh(target={"weapon": "dagger"}), fresh(target={"ac": 9})]
    others.append(Solution(setup, replace(motives, grapplers=Motive(stake=4))))
    assert has(fresh(), START)
    assert not any(has(other, START) for other in others)
    monkeypatch.setattr(store, "_logic", lambda: "a later release")
    assert not has(fresh(), START)


def flip_a_byte(path, _):
    data = bytearray(path.read_bytes())
    data[len(data) // 2] ^= 0x40
    path.write_bytes(data)


DAMAGE = {
    "emptied": lambda path, _: path.write_bytes(b""),
    "cut short": lambda path, _: path.write_bytes(path.read_bytes()[:900]),
    "garbled": lambda path, _: path.write_bytes(b"not an array" * 50),
    "one byte": flip_a_byte,
    "another's": lambda path, other: path.write_bytes(other),
    "pickled": lambda path, _: np.savez(path, **{path.stem: np.array([{}], object)}),
    "wrong shape": lambda path, _: np.savez(path, **{path.stem: np.zeros(3)}),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_cache_is_only_solved_again(folder, damage):
    fresh(tie="target").outlooks(START)
    other = max(folder.iterdir(), key=lambda path: path.stat().st_mtime_ns).read_bytes()
    shutil.rmtree(folder)
    right = fresh().outlooks(START)
    for path in folder.iterdir():
        DAMAGE[damage](path, other)
    again = fresh()
    assert steps_to_solve(again) > 10
    assert np.array_equal(again.outlooks(START), right)
    assert steps_to_solve(fresh()) == 0


def test_a_cache_that_cannot_be_written_is_no_error(folder):
    folder.write_text("a file where the folder should be")
    assert fresh().outlooks(START)[-1, :3].sum() == pytest.approx(1)


def test_the_cache_stays_within_its_size_and_keeps_the_newest(folder, monkeypatch):
    monkeypatch.setattr(store, "MOST_BYTES", 60_000)
    fresh(tie="target").outlooks(START)
    fresh().outlooks(START)
    assert 0 < sum(path.stat().st_size for path in folder.iterdir()) <= 60_000
    assert has(fresh(), START)
    assert not has(fresh(tie="target"), START)


def test_what_memory_cannot_hold_is_worked_out_again(folder, monkeypatch):
    monkeypatch.setattr(solution, "_STORED_BYTES", 0)
    late = Point(3, At.CONTEST, 0, 1, (1, 2), last=3)
    roomy = fresh()
    monkeypatch.setattr(solution, "_RECENT_BYTES", 0)
    monkeypatch.setattr(solution, "_RECENT_LEAST", 4)
    cramped = fresh()
    assert np.array_equal(cramped.outlooks(START), roomy.outlooks(START))
    assert has(roomy, late)
    assert not has(cramped, late)
    assert np.array_equal(cramped.outlooks(late), roomy.outlooks(late))


def test_the_work_grows_by_the_same_for_each_later_round():
    seconds = [fresh(rounds).work(START).seconds for rounds in (5, 10, 15, 40)]
    assert seconds[2] - seconds[1] == pytest.approx(seconds[1] - seconds[0])
    assert seconds[3] - seconds[2] == pytest.approx(5 * (seconds[1] - seconds[0]))
