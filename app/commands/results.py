"""`grapplewise results`."""

from pathlib import Path
from typing import Annotated

import typer

from ...files.sweep import load_results
from .. import sweep_options as flags
from ..options import Json
from ..output import Force, Writer


def command(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The .json file of a sweep or a comparison.")],
    out: flags.Out = None,
    force: Force = False,
    measure: flags.Measure = None,
    as_json: Json = False,
) -> None:
    """Open the stored results of sweep or compare, to show or chart them again."""
    results = load_results(file)
    flags.Output(out or [], Writer("results", force), measure, as_json).checked(results).give(results)
