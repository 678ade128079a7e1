"""`python3 run.py benchmark [NAME...]`: every benchmark, or those named."""

import os
import pkgutil
import platform
import sys
from importlib import import_module
from pathlib import Path


def main(wanted: list[str]) -> None:
    names = [module.name for module in pkgutil.iter_modules([str(Path(__file__).parent)]) if module.name[0] != "_"]
    if unknown := set(wanted).difference(names):
        sys.exit(f"No benchmark is named {', '.join(sorted(unknown))}. There are: {', '.join(names)}")
    print(f"Python {platform.python_version()} on {platform.machine()}, {os.cpu_count()} cores")
    for name in wanted or names:
        print(f"\n== {name}", flush=True)
        import_module(f"benchmarks.{name}").run()


if __name__ == "__main__":
    main(sys.argv[1:])
