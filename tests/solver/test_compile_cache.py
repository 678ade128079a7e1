"""Compiled code on disk, with a small kernel that is quick to compile."""

import logging
import shutil
import subprocess
import sys

import numba
import pytest
from support import ROOT

from grapplewise.cache import digest, source_digest
from grapplewise.solver.kernels.compiled import compiled


def twice(number):
    return 2 * number


def was_compiled():
    kernel = compiled(twice)
    assert kernel(21) == 42
    return bool(kernel.stats.cache_misses)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(numba.config, "CACHE_DIR", "")
    monkeypatch.setenv("GRAPPLEWISE_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.mark.parametrize(
    "damage", [lambda code: code[:1024] + bytes(4096) + code[5120:], lambda code: code[:-9], lambda code: b""]
)
def test_a_damaged_file_is_compiled_again_and_replaced(folder, damage):
    assert (was_compiled(), was_compiled()) == (True, False)
    (path,) = folder.rglob("*.nbc")
    path.write_bytes(damage(path.read_bytes()))
    assert (was_compiled(), was_compiled()) == (True, False)


def test_a_folder_that_cannot_be_written_is_named_once(folder, caplog, monkeypatch):
    folder.write_text("a file in the folder's place")
    monkeypatch.setattr(logging.getLogger("grapplewise"), "propagate", True)
    assert (was_compiled(), was_compiled()) == (True, True)
    (message,) = [record.message for record in caplog.records if record.levelno == logging.WARNING]
    assert f"can't be kept in {folder / 'compiled'} (Not a directory)" in message


def test_a_change_to_any_kernel_file_starts_a_new_cache(tmp_path):
    package = tmp_path / "grapplewise"
    for name in ("rules", "solver"):
        shutil.copytree(ROOT / name, package / name, ignore=shutil.ignore_patterns("__pycache__", "*.safetensors"))
    (package / "__init__.py").touch()

    def version():
        asked = "from grapplewise.solver.kernels.disk import _folder; print(_folder().name)"
        return subprocess.run([sys.executable, "-c", asked], cwd=tmp_path, capture_output=True, check=True).stdout

    before = version()
    with (package / "solver/kernels/bidding.py").open("a") as file:
        file.write("PAY = 2\n")
    assert version() != before


def test_digests_tell_parts_apart_and_ignore_line_ends(tmp_path):
    assert digest("ab", "c") != digest("a", "bc") == digest(b"a", b"bc")
    for name, text in (("unix", b"a\nb"), ("windows", b"a\r\nb"), ("other", b"a\nc")):
        (tmp_path / name).write_bytes(text)
    unix, windows, other = (source_digest([tmp_path / name]) for name in ("unix", "windows", "other"))
    assert unix == windows != other
