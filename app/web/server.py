"""Running the server, and telling the GM where it is."""

import io
import socket
import sys
from contextlib import suppress

import segno
import uvicorn
from starlette.types import ASGIApp

from .network import EVERY_ADDRESS, LOOPBACK, lan_addresses

_MOST_CONNECTIONS = 200
_WHITE_ON_BLACK, _PLAIN = "\x1b[97;40m", "\x1b[0m"


def welcome(address: str, port: int, token: str | None) -> str:
    """The message printed at the start: where to open the page, and who can."""

    def link(host: str) -> str:
        return f"http://{host}:{port}/" + (f"?token={token}" if token else "")

    if token is None:
        lines = [f"Grapplewise is at {link(address)}", "Only this computer can open it. For a phone, add --lan."]
    elif hosts := lan_addresses() if address == EVERY_ADDRESS else [address]:
        lines = [f"Grapplewise is at {link(hosts[0])}", "On a phone on the same network, open that or scan this:"]
        lines += [_qr_code(link(hosts[0]))]
        lines += [f"If the phone can't reach that, try {link(host)}" for host in hosts[1:]]
        lines += [f"On this computer: {link(LOOPBACK)}"] * (address == EVERY_ADDRESS)
        lines += ["Whoever has the link can run your fights. It still works after a restart; --new-token ends it."]
    else:
        lines = [
            f"Grapplewise is at {link(LOOPBACK)}",
            "This computer is on no network. Join the phone's, and restart.",
        ]
    return "\n".join([*lines, "Every entry is saved as it is made. Ctrl-C stops the server."])


def _qr_code(link: str) -> str:
    drawn = io.StringIO()
    segno.make_qr(link).terminal(drawn, compact=True, border=2)
    # Its blocks are the light squares, so on a light terminal it would come out as a negative.
    start, end = (_WHITE_ON_BLACK, _PLAIN) if sys.stdout.isatty() else ("", "")
    return "\n".join(f"{start}{line}{end}" for line in drawn.getvalue().splitlines())


def make_server(app: ASGIApp) -> uvicorn.Server:
    """A uvicorn server for `app`, with limited connections and no access log."""
    config = uvicorn.Config(
        app,
        ws="none",
        log_level="warning",
        access_log=False,  # it would show the token
        proxy_headers=False,
        server_header=False,
        limit_concurrency=_MOST_CONNECTIONS,
        timeout_graceful_shutdown=2,
    )
    return uvicorn.Server(config)


def run(app: ASGIApp, listener: socket.socket) -> None:
    """Serve `app` until Ctrl-C."""
    with suppress(KeyboardInterrupt):
        make_server(app).run([listener])
