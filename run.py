"""Run Grapplewise from a checkout with nothing but Python: `python3 run.py advise alley --rolls ...`.

It makes `.venv` and installs into it as needed, and then compiles the solver.
Besides the `grapplewise` commands it knows:

    test [PYTEST ARGS]    run the tests
    benchmark [NAME...]   run the benchmarks
    install EXTRA         add `rl`, `cluster`, `openspiel` or `dev` to `.venv`
"""

from __future__ import annotations  # so that an older Python gets as far as being told so

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
EXTRAS = ("rl", "cluster", "openspiel", "dev")
NO_SOLVER = ("--help", "--version", "fights", "players", "roster")


def install(extra: str = "", and_compile: bool = True) -> None:
    """Install the project with `extra`, unless that was already done for this `pyproject.toml` in this place."""
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)).hexdigest()
    stamps = [VENV / f"installed-{name or 'base'}" for name in {extra, ""}]
    if PYTHON.exists() and all(stamp.exists() and stamp.read_text() == wanted for stamp in stamps):
        return
    print(f"Installing Grapplewise{f'[{extra}]' if extra else ''} into .venv. This happens once.", file=sys.stderr)
    try:
        if not any(PYTHON.parent.glob("pip*")) or not PYTHON.exists():
            venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
        pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--editable"]
        subprocess.run([*pip, f".[{extra}]" if extra else "."], cwd=ROOT, stdout=sys.stderr, check=True)
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"The install failed: {error}\nIt needs the network, and Python's venv module (Debian: python3-venv).")
    for stamp in stamps:
        stamp.write_text(wanted)
    if and_compile:  # if this fails or is stopped, the first command that needs the engine goes on with it
        subprocess.call([str(PYTHON), "-P", "-m", "grapplewise.app.compiling"], stdout=sys.stderr)


def become(*arguments: str) -> None:
    """Hand over to the virtual environment's Python, with these arguments. It never returns."""
    command = [str(PYTHON), *arguments]
    if os.name == "nt":
        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)


def main(arguments: list[str]) -> None:
    """Install what is needed, then run the tests, the benchmarks or the program."""
    if sys.version_info < (3, 11):  # noqa: UP036 (this file is the one that an older Python may meet)
        sys.exit("Grapplewise needs Python 3.11 or later.")
    first, rest = arguments[:1], arguments[1:]
    if first == ["install"]:
        if len(rest) != 1 or rest[0] not in EXTRAS:
            print("Name one extra to install: " + ", ".join(EXTRAS), file=sys.stderr)
            sys.exit(2)
        install(rest[0])
    elif first in (["test"], ["benchmark"]):
        install("dev", and_compile=False)  # the tests keep their own compiled code
        os.chdir(ROOT)
        become("-m", "pytest" if first == ["test"] else "benchmarks", *rest)
    else:
        install(and_compile=bool(first) and first[0] not in NO_SOLVER and "--help" not in rest)
        become("-P", "-m", "grapplewise", *arguments)


if __name__ == "__main__":
    main(sys.argv[1:])
