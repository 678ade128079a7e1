"""Where the server listens, and the token that lets a phone in."""

import errno
import ipaddress
import os
import re
import secrets
import socket
import sys
import tempfile
from pathlib import Path

import psutil

from ...files.folders import data_folder
from ...rules.errors import BadInput, quote

LOOPBACK = "127.0.0.1"
EVERY_ADDRESS = "0.0.0.0"

_TOKEN = re.compile(r"[\w-]{22}", re.ASCII)
# Containers, virtual machines and VPNs: a phone on the Wi-Fi is unlikely to reach these.
_VIRTUAL = re.compile(r"docker|br-|bridge|veth|virbr|virtual|vmnet|vmware|vbox|u?tun|tap|wg|tailscale|zt", re.I)


def listen(address: str, port: int) -> socket.socket:
    """A socket that listens at this IPv4 address and port. If it can't, the error says why."""
    try:
        ipaddress.IPv4Address(address)
    except ValueError:
        raise BadInput(f"--address: {quote(address)} is not an IPv4 address, such as 192.168.1.20") from None
    listener = socket.socket(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP)
    try:
        # So that a restart gets its port back at once. On Windows this would let two servers share one.
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, sys.platform != "win32")
        listener.bind((address, port))
        listener.listen()
    except OSError as error:
        listener.close()
        raise BadInput(_why_not(error, address, port)) from None
    return listener


def _why_not(error: OSError, address: str, port: int) -> str:
    if error.errno == errno.EADDRINUSE:
        return (
            f"port {port} is in use, perhaps by another `grapplewise serve`. Stop that, or choose another with --port"
        )
    if error.errno == errno.EADDRNOTAVAIL:
        return f"--address: {address} is not one of this computer's"
    return f"port {port} can't be opened: {error.strerror}. Choose another with --port"


def lan_addresses() -> list[str]:
    """This computer's addresses, the likeliest for a phone first. They are read from the system: nothing is sent."""
    up = {name for name, stats in psutil.net_if_stats().items() if stats.isup}
    found = [
        (name, ipaddress.IPv4Address(each.address))
        for name, addresses in psutil.net_if_addrs().items()
        for each in addresses
        if name in up and each.family == socket.AF_INET
    ]
    found.sort(key=lambda pair: (bool(_VIRTUAL.match(pair[0])), pair[1].is_link_local, not pair[1].is_private))
    return [str(address) for _, address in found if not address.is_loopback]


def lan_token(renew: bool = False) -> str:
    """128 random bits, kept where only this user can read them, so that a phone's link outlives the server."""
    path = data_folder() / "serve-token"
    try:
        if not renew and path.exists() and _TOKEN.fullmatch(kept := path.read_text("ascii", "replace").strip()):
            return kept
        token = secrets.token_urlsafe(16)
        path.parent.mkdir(parents=True, exist_ok=True)
        handle, private = tempfile.mkstemp(dir=path.parent)  # `write_whole` would leave it readable by others
        with os.fdopen(handle, "w") as file:
            file.write(token)
        Path(private).replace(path)
    except OSError as error:
        raise BadInput(f"{path}: the token can't be kept there: {error.strerror}") from None
    return token
