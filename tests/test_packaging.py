"""The wheel, built from a copy of the tracked files and run away from the checkout."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from support import ROOT

FOLDERS = ("rules", "solver", "files", "envs", "agents", "reports", "app")


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    source, out = tmp_path_factory.mktemp("build") / "source", tmp_path_factory.mktemp("wheel")
    shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns(".*", "__pycache__", "*.egg-info", "build", "dist"))
    wanted = {path.relative_to(source).as_posix() for name in FOLDERS for path in (source / name).rglob("*.*")}
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", out, source]
    subprocess.run(build, check=True, capture_output=True)
    with zipfile.ZipFile(next(out.glob("*.whl"))) as wheel:
        wheel.extractall(out / "site")
        return wanted, set(wheel.namelist()), out / "site"


def test_the_wheel_holds_every_module_and_data_file_and_no_more(built):
    wanted, names, site = built
    shipped = {name.removeprefix("grapplewise/") for name in names if name.startswith("grapplewise/")}
    published = {name for name in wanted if name.startswith("reports/published/") and ".html" not in name}
    assert shipped == wanted - published | {"__init__.py", "__main__.py", "cache.py", "py.typed", "run.py"}
    assert "grapplewise = grapplewise.app.cli:main" in next(site.glob("*.dist-info/entry_points.txt")).read_text()


def test_it_answers_outside_the_checkout_and_says_once_that_it_compiles(built, tmp_path):
    program = "import sys, grapplewise.app.cli as cli; print(cli.__file__, file=sys.stderr); cli.main()"
    ask = [sys.executable, "-c", program, "advise", "alley", "--rolls", "19,19,18,5", "--opens", "target"]
    ask += ["--contest", "--json"]  # a whole fight would compile for a minute
    env = {**os.environ, "PYTHONPATH": str(built[2]), "GRAPPLEWISE_CACHE": str(tmp_path), "NUMBA_CACHE_DIR": ""}
    first, second = (
        subprocess.run(ask, env=env, cwd=tmp_path, capture_output=True, text=True, check=True) for _ in "12"
    )
    assert json.loads(first.stdout)["result"] == json.loads(second.stdout)["result"] == "escaped"
    assert Path(first.stderr.splitlines()[0]).is_relative_to(built[2])
    assert (first.stderr.count("Compiling"), second.stderr.count("Compiling")) == (1, 0)
    assert list(tmp_path.rglob("*.nbc"))
    assert not list(built[2].rglob("*.nb[ci]"))
