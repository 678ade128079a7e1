import shutil

import pytest
from web_support import Phone, Server, chromium


@pytest.fixture(scope="package")
def browser():
    with chromium() as started:
        yield started


@pytest.fixture(scope="package")
def shared_server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("served"), "--lan", "--address", "127.0.0.1") as started:
        yield started


@pytest.fixture
def server(shared_server):
    """With an empty library. It asks for the token, as it does of a real phone."""
    shutil.rmtree(shared_server.data / "library", ignore_errors=True)
    return shared_server


@pytest.fixture(scope="package")
def shared_phone(browser, shared_server):
    with Phone(browser, shared_server.link) as opened:
        yield opened


@pytest.fixture
def phone(shared_phone, server):
    """On the first screen, with nothing kept in the browser."""
    shared_phone.page.evaluate("localStorage.clear()")
    shared_phone.page.goto(server.link)
    shared_phone.faults.clear()
    shared_phone.taps = 0
    yield shared_phone
    assert shared_phone.faults == []
