"""Compiled code on disk, with a copy of the package and two small functions that are quick to compile."""

import os
import shutil
import subprocess
import sys

import pytest
from support import ROOT

from grapplewise.cache import digest, source_digest

PROGRAM = """
from numba.core import event
from grapplewise.rules.compiled import functions, linked, to_numba
from grapplewise.solver.kernels.compiled import kernel

@linked
def twice(number: int) -> int:
    return 2 * number

@kernel
def thrice(number):
    return 3 * number

with event.install_recorder("numba:run_pass") as passes:
    assert (to_numba.compile_unit(functions.UNITS[-1])(21), thrice(2)) == (42, 6)
print(*(name for name in ("twice", "thrice") if any(each.data["qualname"] == name for _, each in passes.buffer)))
"""
BOTH = ["twice", "thrice"]


class Machine:
    """Each run is a new process."""

    def __init__(self, home):
        self.home, self.cache = home, home / "cache"
        self.env = os.environ | {"GRAPPLEWISE_CACHE": str(self.cache), "NUMBA_CACHE_DIR": "", "NUMBA_DISABLE_JIT": "0"}
        (home / "program.py").write_text(PROGRAM)

    def start(self, *arguments):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        return subprocess.Popen([sys.executable, *(arguments or ["program.py"])], cwd=self.home, env=self.env, **pipes)

    def finish(self, process):
        out, self.said = process.communicate()
        assert process.returncode == 0, self.said
        return out.split()

    def compiles(self):
        return self.finish(self.start())


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path)


def test_two_processes_may_compile_at_once_and_damaged_files_are_compiled_again(machine):
    assert {name for process in [machine.start(), machine.start()] for name in machine.finish(process)} == set(BOTH)
    assert machine.compiles() == []
    for kind, damages in (
        ("nbc", [lambda code: code[:1024] + bytes(512) + code[1536:], lambda code: code[:-9]]),
        ("nbi", [lambda _: b"", lambda index: index[::-1]]),
    ):
        for path, damage in zip(sorted(machine.cache.rglob(f"*.{kind}")), damages, strict=True):
            path.write_bytes(damage(path.read_bytes()))
        assert machine.compiles() == BOTH
    assert machine.compiles() == []


def test_only_our_own_oldest_folders_are_deleted(machine):
    theirs = ["kernels-0123456789abcdef", "grapplewise-notes", "grapplewise-0123456789abcdef0", "other"]
    ours = [f"grapplewise-{number:016x}" for number in range(5)]
    for age, name in enumerate([*theirs, *ours]):
        (machine.home / "numba" / name).mkdir(parents=True)
        os.utime(machine.home / "numba" / name, (age, age))
    machine.env["NUMBA_CACHE_DIR"] = str(machine.home / "numba")
    machine.compiles()
    left = {path.name for path in (machine.home / "numba").iterdir()}
    assert left & {*theirs, *ours} == {*theirs, *ours[2:]}
    assert len(left) == len(theirs) + 4 and not machine.cache.exists()


def test_a_folder_that_cannot_be_written_is_named_once(machine):
    machine.cache.write_text("a file in the folder's place")
    assert machine.compiles() == BOTH
    assert machine.said.count(f"can't be kept in {machine.cache / 'compiled'} (Not a directory)") == 1


def test_a_change_to_any_compiled_source_or_constant_starts_a_new_cache(machine):
    package = machine.home / "grapplewise"
    for name in ("rules", "solver"):
        shutil.copytree(ROOT / name, package / name, ignore=shutil.ignore_patterns("__pycache__", "*.safetensors"))
    shutil.copy(ROOT / "cache.py", package)
    (package / "__init__.py").touch()
    asked = "from grapplewise.rules.compiled.disk import compiled_folder; print(compiled_folder().name)"
    versions = machine.finish(machine.start("-c", asked))
    for name in ("solver/kernels/bidding", "solver/outlook", "solver/fight/estimated/rolls", "rules/bhakashal/extras"):
        with (package / f"{name}.py").open("a") as file:
            file.write("MORE = 2\n")
        versions += machine.finish(machine.start("-c", asked))
    assert len(set(versions)) == 5


def test_digests_tell_parts_apart_and_ignore_line_ends(tmp_path):
    assert digest("ab", "c") != digest("a", "bc") == digest(b"a", b"bc")
    for name, text in (("unix", b"a\nb"), ("windows", b"a\r\nb"), ("other", b"a\nc")):
        (tmp_path / name).write_bytes(text)
    unix, windows, other = (source_digest([tmp_path / name]) for name in ("unix", "windows", "other"))
    assert unix == windows != other
