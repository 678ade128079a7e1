"""The arguments of every command that runs many jobs."""

from typing import Annotated

import typer

Workers = Annotated[
    int | None, typer.Option(min=0, metavar="N", help="Local processes to use. Default: one a core. 0: no others.")
]
Cluster = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Run on an existing Dask cluster, as in tcp://HOST:8786.")
]
Fresh = Annotated[bool, typer.Option("--fresh", help="Ignore results saved by earlier runs.")]
