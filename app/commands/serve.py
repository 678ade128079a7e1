"""`grapplewise serve`."""

from pathlib import Path
from typing import Annotated

import typer

from ...rules.errors import BadInput

_FILES = "Scenario files (.toml) and fight logs to offer, beside the built-in scenarios and your saved fights."
_ADDRESS = "With --lan: listen on this one of the computer's addresses, not on all."


def command(
    files: Annotated[list[Path] | None, typer.Argument(metavar="FILE", help=_FILES, show_default=False)] = None,
    port: Annotated[
        int, typer.Option(min=0, max=65535, metavar="N", help="The port to listen on. 0 picks a free one.")
    ] = 8520,
    lan: Annotated[bool, typer.Option("--lan", help="Let a phone in, by a secret link and its QR code.")] = False,
    address: Annotated[str | None, typer.Option(metavar="IP", help=_ADDRESS)] = None,
    new_token: Annotated[
        bool, typer.Option("--new-token", help="With --lan: make a new link, and end the old.")
    ] = False,
) -> None:
    """Run fights from a web page, on this computer or a phone.

    Example: grapplewise serve --lan
    """
    if not lan and (address is not None or new_token):
        raise BadInput(f"{'--new-token' if new_token else '--address'} needs --lan")
    from ..web.network import EVERY_ADDRESS, LOOPBACK, lan_token, listen
    from ..web.routes import make_app
    from ..web.server import run, welcome

    if address is None:
        address = EVERY_ADDRESS if lan else LOOPBACK
    with listen(address, port) as listener:
        token = lan_token(new_token) if lan else None
        app = make_app(files or (), token, compile_first=True)
        print(welcome(address, listener.getsockname()[1], token), flush=True)
        run(app, listener)
