"""Servers and a browser for the page's tests. Everything listens and connects on loopback only."""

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


_BROKEN_WORDS = """() => {
    const broken = [], root = document.querySelector("dialog[open]") ?? document.body;
    const texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT), range = document.createRange();
    while (texts.nextNode()) {
        if (texts.currentNode.parentElement.closest(".unseen, code")) continue;
        for (const word of texts.currentNode.data.matchAll(/[\\p{L}\\d]+/gu)) {
            range.setStart(texts.currentNode, word.index);
            range.setEnd(texts.currentNode, word.index + word[0].length);
            if (new Set([...range.getClientRects()].map(({ top }) => top)).size > 1) broken.push(word[0]);
        }
    }
    const wide = [...document.querySelectorAll("html, main, #table, #pad, #choice, #sheet-body")];
    return [...broken, ...wide.filter((node) => node.scrollWidth > node.clientWidth).map((node) => `#${node.id}`)];
}"""
_GO = """(to) => new Promise((done) => {
    if (location.hash.slice(1) === to) return done();
    addEventListener("hashchange", () => done());
    location.hash = to;
})"""
# Stamped by the test, so that a slow machine makes no double tap into two, and a quick one no two taps into one.
_STAMPS = """
    window.sinceLastTap = 1000;
    let now = 0;
    addEventListener("click", () => (now += window.sinceLastTap), true);
    Object.defineProperty(PointerEvent.prototype, "timeStamp", { get: () => now });
"""


class Phone:
    """A GM's thumb on one tab of a small phone. It notes script errors, policy breaches and requests to elsewhere."""

    def __init__(self, browser, link, touch=True):
        size = {"width": 320, "height": 568} if touch else {"width": 1200, "height": 800}
        self.context = browser.new_context(viewport=size, has_touch=touch, is_mobile=touch)
        self.context.add_init_script(_STAMPS)
        self.context.set_default_timeout(_MOST_MS)
        self.link, self.faults, self.taps = link, [], 0
        self.open(link)

    def open(self, link):
        """A new tab."""
        self.page, own = self.context.new_page(), link[: link.index("/", len("http://"))]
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
        """In the sheet, if one is open. A line of the story can be named only by a pattern."""
        top = self.page.locator("dialog[open], body:not(:has(dialog[open]))")
        able = ":not([aria-disabled], .story *)" if isinstance(name, str) else ":not([aria-disabled])"
        return top.get_by_role("button", name=name, exact=isinstance(name, str)).and_(self.page.locator(able))

    def tap(self, *names):
        for name in names:
            self.button(name).first.click()
            self.taps += 1

    def enter(self, *names):
        """Tap buttons that each make one entry. A number is a die."""
        for name in names:
            number = self.number
            self.tap(str(name) if isinstance(name, int) else name)
            self.page.wait_for_selector(f'#fight:not([data-number="{number}"]) #deck[aria-busy="false"]')

    def fighter(self, name):
        self.page.locator("#fighters button", has_text=name).click()

    def other(self, words):
        """A move from the list of them all, where each also says what it does."""
        self.tap("Other")
        self.enter(re.compile(f"^{words}"))

    def spend(self, points):
        """A turn from the sheet that has a box for each kind of point."""
        self.tap("Other")
        for label, count in points.items():
            self.page.get_by_label(label, exact=True).fill(str(count))
        self.enter("Play this turn")

    def reach(self, number):
        self.page.wait_for_selector(f'#fight[data-number="{number}"] #deck[aria-busy="false"]')

    def go(self, fragment):
        self.page.evaluate(_GO, fragment)
        self.page.wait_for_selector({"": "#home", "/new": "#setup"}.get(fragment, f'#fight[data-id="{fragment}"]'))

    def get(self, path):
        return self.context.request.get(self.link.replace("/?", f"/api/{path}?")).json()

    def post(self, path, **body):
        """As another device would."""
        answer = self.context.request.post(self.link.replace("/?", f"/api/{path}?"), data=body)
        assert answer.ok, answer.text()
        return answer.json()

    def fight(self, line_up, beside=None, **settings):
        """Open a new fight, without the form."""
        name = self.post("fights", line_up=line_up, settings={"ai": "none", **settings}, beside=beside)["id"]
        self.go(name)
        return name

    def start(self, line_up, ai="none", scenario=None):
        """Fill in the form for a new fight."""
        if "/new" not in self.page.evaluate("location.hash"):
            self.go("/new")
        self.read()
        if scenario is not None:
            self.page.get_by_label("Start from a line-up").select_option(scenario)
            self.read()
        self.more(True)
        for role in ("target", "grapplers", "allies"):
            if role in line_up:
                self.page.locator(f"textarea[name={role}]").fill(line_up[role])
        self.page.locator("#settings").get_by_label("The AI runs").select_option(ai)
        self.read()
        for place, value in line_up.get("changes", {}).items():
            box = self.page.locator(f'[name="{place}"]')
            box.fill(value) if box.evaluate("(box) => box.tagName") == "INPUT" else box.select_option(value)
            self.read()
        self.more(False)

    def more(self, shown):
        self.page.locator("#more").evaluate("(more, shown) => (more.open = shown)", shown)

    def pick(self, role, name):
        self.page.locator(f"#role-{role} .chips").get_by_role("button", name=name, exact=True).click()
        self.read()

    def read(self):
        """Wait for the server to read the line-up."""
        self.page.wait_for_selector('#line-up[aria-busy="false"]')

    def begin(self):
        self.page.locator("#start").click()
        self.page.wait_for_selector("#fight:not([hidden]) #fighters li")

    @property
    def name(self):
        return self.page.get_attribute("#fight", "data-id")

    def sees(self, selector):
        """Whether all that match are wholly on the screen, with nothing over them."""
        return self.page.locator(selector).evaluate_all(
            """(nodes) => nodes.length > 0 && nodes.every((node) => {
                const { left, right, top, bottom } = node.getBoundingClientRect();
                const shows = (y) => node.contains(document.elementFromPoint((left + right) / 2, y));
                return shows(top + 2) && shows(bottom - 2);
            })"""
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
    def spoilt(self):
        """The words that are broken across lines, and the parts of the page that scroll sideways."""
        return self.page.evaluate(_BROKEN_WORDS)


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
