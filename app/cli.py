"""The `grapplewise` command."""

import atexit
import errno
import gc
import io
import logging
import os
import pkgutil
import sys
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from ..rules.compiled.loading import BEFORE_LOADING
from ..rules.errors import BadInput, pick, printable, quote
from . import commands
from .compiling import compile_with_notices
from .flags import with_flags
from .output import sparing_inputs

_FIRST = (
    "advise",
    "odds",
    "solve",
    "play",
    "serve",
    "review",
    "fights",
    "players",
    "roster",
    "card",
    "report",
    "compare",
    "sweep",
    "results",
    "study",
)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"grapplewise {version('grapplewise')}")
        raise typer.Exit


_Version = Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")]


class _Command(TyperCommand):
    """Words that are left over nearly always come from a list or a stat line that the shell has split."""

    allow_extra_args = True

    def invoke(self, ctx: Any) -> Any:
        if ctx.args:
            raise BadInput(
                f"{quote(' '.join(ctx.args))} was not expected. Put quotes round anything with spaces in it, "
                "and write a list of numbers with commas, as in 19,19,18,5"
            )
        return super().invoke(ctx)


def _app(arguments: list[str]) -> typer.Typer:
    app = typer.Typer(add_completion=False, no_args_is_help=True, rich_markup_mode=None, pretty_exceptions_enable=False)

    @app.callback()
    def grapplewise(version: _Version = False) -> None:
        """An AI opponent and strategy solver for tabletop grappling.

        Try: grapplewise advise alley --rolls 19,19,18,5 --opens target

        To see a command's own flags: grapplewise advise --help
        """

    found = {module.name for module in pkgutil.iter_modules(commands.__path__)}
    names = [name for name in _FIRST if name in found] + sorted(found.difference(_FIRST))
    if arguments[:1] == ["help"]:
        arguments[:] = [*arguments[1:2], "--help"]
    if arguments[:1] == ["--version"]:
        names = []
    elif arguments and not arguments[0].startswith("-"):
        # Only the command that was asked for is imported: someone is waiting.
        names = [pick(arguments[0], names, "command")]
        arguments[0] = names[0]
    for name in names:
        command = sparing_inputs(import_module(f".{name}", commands.__name__).command)
        # Typer would cut a summary off at the end of its first line on the screen.
        app.command(name, cls=_Command, short_help=(command.__doc__ or "").partition("\n")[0])(command)
    return app


class _Printable(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return printable(super().format(record))


def _set_up_the_process() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # before NumPy loads: more only spin on products this small
    # Importing Numba makes very many objects and no garbage. Python would search them as it goes, and as it exits.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    BEFORE_LOADING.append(compile_with_notices)


def main(arguments: list[str] | None = None) -> None:
    """Run the command line, and print any error as a plain message. Without `arguments`, it takes the process's own."""
    if arguments is None:
        _set_up_the_process()
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # not every terminal has an arrow, or a fighter's accents
    log, notices = logging.getLogger("grapplewise"), logging.StreamHandler(sys.stderr)
    notices.setFormatter(_Printable())
    log.setLevel(logging.INFO)
    log.addHandler(notices)
    flags: list[str] = []
    try:
        group: Any = typer.main.get_command(_app(arguments))
        flags = [flag for command in group.commands.values() for each in command.params for flag in each.opts]
        try:
            group(arguments, prog_name="grapplewise")
        finally:
            sys.stdout.flush()  # here, where a full disk can still be reported
    except BadInput as error:
        print(f"Error: {printable(with_flags(str(error), flags))}", file=sys.stderr)
        sys.exit(2)
    except OSError as error:
        if not isinstance(error, BrokenPipeError):
            what = error.filename or ("the output can't be written" if error.errno == errno.ENOSPC else "stopped")
            print(printable(f"Error: {what}: {error.strerror or error}"), file=sys.stderr)
        _drop_unwritten()
        sys.exit(1)
    finally:
        log.removeHandler(notices)


def _drop_unwritten() -> None:
    """Python would try to write it again as it exits, and print a second error."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
