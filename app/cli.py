"""The `grapplewise` command."""

import io
import logging
import os
import pkgutil
import sys
from importlib import import_module

import typer

from ..rules.errors import BadInput, pick
from . import commands

_FIRST = ("advise", "odds", "solve", "play", "review", "serve", "card", "report", "compare", "sweep", "roster")


def _app(arguments: list[str]) -> typer.Typer:
    app = typer.Typer(add_completion=False, no_args_is_help=True, rich_markup_mode=None, pretty_exceptions_enable=False)

    @app.callback()
    def grapplewise() -> None:
        """An AI opponent and strategy solver for tabletop grappling.

        Try: grapplewise advise alley --rolls 19,19,18,5 --opens target
        """

    found = {module.name for module in pkgutil.iter_modules(commands.__path__)}
    names = [name for name in _FIRST if name in found] + sorted(found.difference(_FIRST))
    if arguments and not arguments[0].startswith("-"):
        # Only the command that was asked for is imported: someone is waiting.
        names = [pick(arguments[0], names, "command")]
        arguments[0] = names[0]
    for name in names:
        app.command(name)(import_module(f".{name}", commands.__name__).command)
    return app


def main(arguments: list[str] | None = None) -> None:
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # not every terminal has an arrow, or a fighter's accents
    log, notices = logging.getLogger("grapplewise"), logging.StreamHandler(sys.stderr)
    log.setLevel(logging.INFO)
    log.addHandler(notices)
    try:
        _app(arguments)(arguments, prog_name="grapplewise")
    except BadInput as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    finally:
        log.removeHandler(notices)
