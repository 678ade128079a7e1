"""Servers and a browser for the page's tests. Everything listens and connects on loopback only."""

import math
import os
import re
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest

BYAM = "Byam, Myrmidon 3, hp 12, STR +2, DEX +2, CON +1, AC 8"
KUTYA = (
    "Myk, Spider 2 (8HP, +2 DEX, AC 7)\n"
    "Bambel, Spider 2 (5 HP, +1 DEX, AC 8)\n"
    "Loga, Spider 2 (12 HP, +1 DEX, +2 STR, AC 8)"
)
# Small enough for the whole fight to be solved in a moment.
DUEL = {
    "target": "Ansa, Mercenary 3, hp 4, STR +2",
    "grapplers": "Brel, Spider 5, hp 3, STR +3",
    "changes": {"encounter.rounds": "1"},
}

_MOST_MS = 180_000  # only there to end a test that would hang
_QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


class Server:
    """`grapplewise serve` in a process of its own."""

    def __init__(self, data, *flags):
        self.data, self.flags, self.port = data, flags, 0
        self.start()

    def start(self):
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "grapplewise", "serve", "--port", str(self.port), *map(str, self.flags)],
            stdout=subprocess.PIPE,
            encoding="utf-8",
            env=os.environ | {"GRAPPLEWISE_DATA": str(self.data), "PYTHONIOENCODING": "utf-8"},
        )
        self.link, port = re.search(r"http://127\.0\.0\.1:(\d+)/\S*", self.process.stdout.readline()).group(0, 1)
        self.port = int(port)

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("the page's tests need chromium on PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=_QUIET)
        yield browser
        browser.close()


def until(found, seconds=180):
    """The first true answer. The limit is only there to end a test that would hang."""
    deadline = time.monotonic() + seconds
    while not (answer := found()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.1)
    return answer


class Phone:
    """A GM's thumb on one tab. It notes every script error, policy breach, and request to anywhere else."""

    def __init__(self, browser, link, touch=True):
        size = {"width": 375, "height": 553} if touch else {"width": 1200, "height": 800}
        self.context = browser.new_context(viewport=size, has_touch=touch, is_mobile=touch)
        self.page, self.faults, self._last = self.context.new_page(), [], (0, 0)
        own = link[: link.index("/", len("http://"))]
        self.page.set_default_timeout(_MOST_MS)
        self.page.on("pageerror", lambda error: self.faults.append(str(error)))
        self.page.on("console", lambda line: "Policy" in line.text and self.faults.append(line.text))
        self.page.on("request", lambda sent: sent.url.startswith((own, "data:")) or self.faults.append(sent.url))
        self.page.goto(link)

    def __enter__(self):
        return self

    def __exit__(self, failed, *_):
        self.context.close()
        assert failed or self.faults == []

    def button(self, name):
        top = self.page.locator("#sheet") if self.page.locator("#sheet").is_visible() else self.page
        return top.get_by_role("button", name=name, exact=isinstance(name, str)).and_(
            self.page.locator(":not([aria-disabled])")
        )

    def middle(self, name):
        (button := self.button(name)).scroll_into_view_if_needed()
        box = button.bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def tap(self, name):
        spot = self.middle(name)
        if math.dist(spot, self._last) < 40:
            self.page.wait_for_timeout(300)  # any sooner, and it would be a double tap
        self.button(name).tap()
        self._last = spot

    def enter(self, *names):
        """Tap buttons that each make one entry. A number is a die."""
        for name in names:
            number = self.number
            self.tap(str(name) if isinstance(name, int) else name)
            self.reach(number + 1)

    def fighter(self, name):
        self.page.wait_for_timeout(300)  # or it might be a double tap
        self.page.locator("#fighters button", has_text=name).tap()

    def other(self, words):
        """A move from the list of them all, where each also says what it does."""
        self.tap("Other")
        self.enter(re.compile(f"^{words}"))

    def reach(self, number):
        self.page.wait_for_selector(f'#fight[data-number="{number}"] #deck[aria-busy="false"]')

    def start(self, line_up, ai="none", scenario=""):
        self.page.wait_for_selector("#roles textarea", state="attached")
        self.page.get_by_label("Start from a scenario").select_option(scenario)
        for role in ("target", "grapplers", "allies"):
            if role in line_up:
                self.page.locator(f"textarea[name={role}]").fill(line_up[role])
        self.page.get_by_label("The AI runs").select_option(ai)
        if changes := line_up.get("changes"):
            self.page.locator("#more").evaluate("(more) => (more.open = true)")
            for place, value in changes.items():
                self.page.locator(f'[name="{place}"]').fill(value)
        self.read()

    def read(self):
        """Wait for the server to read the line-up."""
        self.page.wait_for_selector('#line-up[aria-busy="false"]')

    def begin(self):
        self.page.locator("#start").click()
        self.page.wait_for_selector("#fighters li")

    @property
    def name(self):
        return self.page.get_attribute("#fight", "data-id")

    def sees(self, selector):
        """Whether it is wholly on the screen, with nothing over it."""
        return self.page.locator(selector).first.evaluate(
            """(node) => {
                const { left, right, top, bottom } = node.getBoundingClientRect();
                const shows = (y) => node.contains(document.elementFromPoint((left + right) / 2, y));
                return shows(top + 2) && shows(bottom - 2);
            }"""
        )

    @property
    def number(self):
        return int(self.page.get_attribute("#fight", "data-number"))

    def texts(self, selector):
        return self.page.locator(selector).all_text_contents()

    @property
    def hp(self):
        return [int(text) for text in self.texts("#fighters .hp b")]

    @property
    def scores(self):
        return [int(text.split()[-1]) if text else None for text in self.texts("#fighters .score")]

    @property
    def fits(self):
        """Whether nothing needs scrolling to sideways."""
        return self.page.evaluate(
            """[document.documentElement, ...document.querySelectorAll("#fighters, #told, #sheet-body")]
            .every((node) => node.scrollWidth <= Math.min(node.clientWidth, 375))"""
        )


def served(*files):
    """The routes, in this process."""
    from fastapi.testclient import TestClient

    from grapplewise.app.web.routes import make_app

    return TestClient(make_app(files), base_url="http://localhost")


def begin(page, line_up=DUEL, beside=None, **settings):
    body = {"line_up": line_up, "settings": {"ai": "none", **settings}, "beside": beside and beside.rpartition("/")[2]}
    answer = page.post("/api/fights", json=body)
    assert answer.status_code == 201, answer.text
    return f"/api/fights/{answer.json()['id']}"


def enter(page, fight, *acts):
    answer = page.post(fight, json={"number": page.get(fight).json()["number"], "acts": acts})
    assert answer.status_code == 200, answer.text
    return answer.json()


def dice(*shown):
    return {"act": "dice", "dice": shown}
