"""Who may use the server, and how much they may send."""

import socket
import threading

import httpx
import pytest
from fastapi.testclient import TestClient
from web_support import DUEL

from grapplewise.app.running import saved_logs
from grapplewise.app.web import guard
from grapplewise.app.web.network import LOOPBACK, listen
from grapplewise.app.web.routes import make_app
from grapplewise.app.web.server import make_server

TOKEN = "right-token-of-22-sign"
ROUTES = [
    ("GET", "/"),
    ("GET", "/page/main.js"),
    ("GET", "/api/home"),
    ("GET", "/api/fights/x"),
    ("GET", "/api/fights/x/advice"),
    ("GET", "/papers/card/x"),
    ("GET", "/no/such/route"),
    ("POST", "/api/line-up"),
    ("POST", "/api/fights"),
    ("POST", "/api/fights/x"),
    ("POST", "/api/fights/x/delete"),
    ("POST", "/api/library"),
    ("POST", "/api/papers/odds"),
]


@pytest.fixture(autouse=True)
def no_fight_is_begun(tmp_path, monkeypatch):
    monkeypatch.setenv("GRAPPLEWISE_DATA", str(tmp_path))
    yield
    assert saved_logs() == []


def client(token=None):
    """It calls the app directly, so no name in a header is ever looked up or connected to."""
    return TestClient(make_app(token=token), base_url="http://127.0.0.1:8520")


@pytest.mark.parametrize(
    "query", ["", "?token=", "?token=wrong", f"?token={TOKEN[:-1]}", f"?token={TOKEN}x", "?token=é"]
)
def test_a_wrong_token_is_refused_everywhere(query):
    phone = client(TOKEN)
    for method, path in ROUTES:
        answer = phone.request(method, path + query, json={"line_up": DUEL} if method == "POST" else None)
        assert (answer.status_code, "token is missing or wrong" in answer.text) == (403, True), path
        assert TOKEN not in answer.text
        assert "set-cookie" not in answer.headers


def test_the_link_leaves_a_cookie_that_lets_the_page_in():
    phone = client(TOKEN)
    assert phone.get("/api/home", headers={"cookie": "grapplewise-8520=wrong"}).status_code == 403
    opened = phone.get(f"/?token={TOKEN}")
    assert opened.status_code == 200
    assert {"HttpOnly", "SameSite=Strict"} <= set(opened.headers["set-cookie"].split("; "))
    assert phone.get("/api/home").status_code == 200
    assert phone.get("/?token=wrong").status_code == 403


@pytest.mark.parametrize(
    ("host", "on_loopback", "on_lan"),
    [
        ("localhost:8520", 200, 200),
        ("[::1]:8520", 200, 200),
        ("192.0.2.7:8520", 403, 200),
        ("rebound.example:8520", 403, 403),
        ("127.0.0.1.example", 403, 403),
        ("localhost.example", 403, 403),
        ("", 403, 403),
    ],
)
def test_another_sites_name_is_refused(host, on_loopback, on_lan):
    assert client().get("/api/home", headers={"host": host}).status_code == on_loopback
    assert client(TOKEN).get(f"/api/home?token={TOKEN}", headers={"host": host}).status_code == on_lan


@pytest.mark.parametrize(
    "headers",
    [
        {"origin": "http://other.example"},
        {"origin": "http://127.0.0.1:9999"},
        {"origin": "null"},
        {"sec-fetch-site": "cross-site"},
        {"sec-fetch-site": "same-site", "sec-fetch-dest": "document"},
    ],
)
def test_other_sites_can_neither_post_nor_read(headers):
    browser = client()
    assert browser.post("/api/fights", json={"line_up": DUEL}, headers=headers).status_code == 403
    assert browser.get("/api/home", headers=headers).status_code == 403
    assert "access-control-allow-origin" not in browser.options("/api/fights", headers=headers).headers


def test_our_own_page_may_post_and_others_may_link_to_it():
    ours = {"origin": "http://127.0.0.1:8520", "sec-fetch-site": "same-origin"}
    assert client().post("/api/line-up", json=DUEL, headers=ours).status_code == 200
    assert client().get("/", headers={"sec-fetch-site": "cross-site", "sec-fetch-dest": "document"}).status_code == 200


@pytest.mark.parametrize("kind", ["text/plain", "application/x-www-form-urlencoded", "multipart/form-data", ""])
def test_what_a_form_can_send_is_refused(kind):
    sent = '{"line_up": {"scenario": "alley"}}'
    assert client().post("/api/fights", content=sent, headers={"content-type": kind}).status_code == 415


def test_the_page_runs_only_its_own_scripts():
    policy = client().get("/").headers["content-security-policy"]
    assert {"default-src 'none'", "script-src 'self'", "frame-ancestors 'none'"} <= set(policy.split("; "))
    assert "unsafe" not in policy


@pytest.fixture
def port():
    server = make_server(make_app())
    with listen(LOOPBACK, 0) as listener:
        number, serving = listener.getsockname()[1], threading.Thread(target=server.run, args=([listener],))
        serving.start()
        yield number
        server.should_exit = True
        serving.join()


def first_line_back(port, headers, body):
    with socket.create_connection((LOOPBACK, port), timeout=60) as line:
        head = f"POST /api/line-up HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n{headers}\r\n\r\n"
        line.sendall(head.encode() + body)
        return line.makefile("rb").readline()


def test_a_request_is_cut_off_at_the_limit_with_or_without_its_length(port):
    """Neither body ever ends, so the answer can't have waited for all of it."""
    spaces = b" " * (guard.MOST_BYTES + 1)
    assert b" 413 " in first_line_back(port, "Content-Length: 1000000000", spaces)
    assert b" 413 " in first_line_back(port, "Transfer-Encoding: chunked", b"%x\r\n%b" % (len(spaces) + 1, spaces))
    full = b'{"scenario": "alley"}'.ljust(guard.MOST_BYTES)
    link, kind = f"http://{LOOPBACK}:{port}/api/line-up", {"content-type": "application/json"}
    assert httpx.post(link, content=iter([full[:9], full[9:]]), headers=kind, trust_env=False).status_code == 200


def test_a_request_that_stalls_is_ended(port, monkeypatch):
    monkeypatch.setattr(guard, "_BODY_SECONDS", 0.1)
    assert b" 408 " in first_line_back(port, "Content-Length: 100", b"{")
