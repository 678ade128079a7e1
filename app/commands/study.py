"""`grapplewise study`."""

import pkgutil
import re
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from types import ModuleType
from typing import Annotated

import typer

from ...files.text import write_whole
from ...reports import studies
from ...reports.columns import columns
from ...rules.errors import BadInput, pick, printable
from ..output import Force, Writer

_OUT = "The folder to write to. Default: reports/published in a checkout, and otherwise the current folder."


def command(
    name: Annotated[str | None, typer.Argument(metavar="NAME", help="Leave it out to list them.")] = None,
    out: Annotated[Path | None, typer.Option(metavar="FOLDER", help=_OUT)] = None,
    force: Force = False,
) -> None:
    """Rebuild one of the published studies. Most take a minute or more."""
    found = pkgutil.iter_modules(studies.__path__)
    names = [module.name.replace("_", "-") for module in found if not module.name.startswith("_")]
    if name is None:
        rows = ([each, str(_study(each).__doc__).splitlines()[0]] for each in names)
        print("\n".join(columns(rows, "<", indent=0)))
        return
    name, published = pick(name, names, "study"), Path(studies.__file__).parent.with_name("published")
    folder = out or (published if (published / "README.md").exists() else Path())
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise BadInput(f"--out: {folder} can't be used as a folder: {error.strerror}") from None
    writer = Writer("study", force or folder.resolve() == published.resolve())  # those are its own, as released
    for path in folder.iterdir():
        if re.fullmatch(rf"{name}(?:\.md|\.html|(?:-\d+)?\.png)", path.name):
            writer.check(path)
    with TemporaryDirectory() as scratch:
        _study(name).build(Path(scratch))
        for made in sorted(Path(scratch).iterdir()):
            with writer.writing(folder / made.name):
                write_whole(folder / made.name, made.read_bytes())
    print(f"Wrote {name} to {printable(folder)}")


def _study(name: str) -> ModuleType:
    return import_module(f".{name.replace('-', '_')}", studies.__name__)
