"""`grapplewise serve`: where it listens, and what it prints."""

import io
import re
import signal
import socket
import sys
from types import SimpleNamespace

import httpx
import psutil
import pytest
import segno
from web_support import Server

from grapplewise.app.web import network, server
from grapplewise.app.web.network import LOOPBACK, lan_addresses, listen


@pytest.fixture
def serve(cli, tmp_path, monkeypatch):
    """The command up to the point of serving. Whatever address it asks for, it gets loopback."""
    asked = []
    monkeypatch.setenv("GRAPPLEWISE_DATA", str(tmp_path))
    monkeypatch.setattr(network, "listen", lambda address, port: asked.append(address) or listen(LOOPBACK, port))
    monkeypatch.setattr(server, "run", lambda *_: None)
    monkeypatch.setattr(server, "lan_addresses", lambda: ["192.0.2.7", "198.51.100.7"])
    return lambda *flags: (cli("serve", "--port", 0, *flags), asked.pop() if asked else None)


def token_in(ran):
    (token,) = set(re.findall(r"token=(\S+)", ran.out))
    return token


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_by_default_it_listens_on_loopback_alone_and_stops_at_ctrl_c(tmp_path, capfd):
    with Server(tmp_path) as served:
        assert "<title>Grapplewise" in httpx.get(served.link, trust_env=False, timeout=120).text
        listening = [each.laddr for each in psutil.Process(served.process.pid).net_connections() if not each.raddr]
        assert listening == [(LOOPBACK, served.port)]
        served.process.send_signal(signal.SIGINT)
        assert served.process.wait(120) == 0
    assert "Traceback" not in capfd.readouterr().err
    assert not (tmp_path / "serve-token").exists()


def test_lan_prints_a_link_and_its_qr_code(serve):
    ran, address = serve("--lan")
    link, *others = re.findall(r"http://\S+", ran.out)
    assert address == "0.0.0.0"
    assert re.fullmatch(r"http://192\.0\.2\.7:\d+/\?token=[\w-]{22}", link)
    assert [each.split(":")[1] for each in others] == ["//198.51.100.7", "//127.0.0.1"]
    segno.make_qr(link).terminal(code := io.StringIO(), compact=True, border=2)
    assert code.getvalue() in ran.out


def test_the_token_is_private_and_lasts_until_it_is_renewed(serve, tmp_path):
    first, again, renewed, after = (token_in(serve("--lan", *flags)[0]) for flags in ((), (), ["--new-token"], ()))
    assert first == again != renewed == after
    assert sys.platform == "win32" or (tmp_path / "serve-token").stat().st_mode & 0o077 == 0
    (tmp_path / "serve-token").write_text("\n")
    assert len(token_in(serve("--lan")[0])) == 22


def test_with_no_network_it_says_so(serve, monkeypatch):
    monkeypatch.setattr(server, "lan_addresses", list)
    assert "on no network" in serve("--lan")[0].out


def test_the_wifi_comes_first_and_no_socket_is_opened_to_find_it(monkeypatch):
    cards = {
        "lo": "127.0.0.1",
        "docker0": "172.17.0.1",
        "eth0": "10.0.0.2",
        "en5": "169.254.1.1",
        "wlan0": "192.168.1.9",
    }
    addresses = {name: [SimpleNamespace(family=socket.AF_INET, address=each)] for name, each in cards.items()}
    addresses["wlan0"].append(SimpleNamespace(family=socket.AF_INET6, address="fe80::1"))
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: addresses)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: {name: SimpleNamespace(isup=name != "eth0") for name in cards})
    monkeypatch.setattr(socket, "socket", None)
    assert lan_addresses() == ["192.168.1.9", "169.254.1.1", "172.17.0.1"]


def test_a_busy_port_is_named(cli):
    with listen(LOOPBACK, 0) as taken:
        port = taken.getsockname()[1]
        ran = cli("serve", "--port", port)
    assert (ran.status, ran.out) == (2, "")
    assert f"port {port} is in use" in ran.err


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--port", "70000"], "--port"),
        (["--address", "127.0.0.1"], "--address needs --lan"),
        (["--new-token"], "--new-token needs --lan"),
        (["--lan", "--address", "laptop"], "not an IPv4 address"),
        (["missing.toml"], "missing.toml"),
        (["missing.jsonl"], "missing.jsonl"),
    ],
)
def test_bad_flags_are_named(cli, flags, cause):
    ran = cli("serve", *flags)
    assert (ran.status, cause in ran.err) == (2, True), ran.err
