"""The page, in real Chromium."""

import re

import pytest
from web_support import BYAM, DUEL, KUTYA, Phone, Server, chromium

from grapplewise.app.running import Dice, RunningFight
from grapplewise.bouts.replay import Journal

MARKUP = "<img><mark>Ann"


@pytest.fixture(scope="module")
def browser():
    with chromium() as started:
        yield started


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("served")) as started:
        yield started


def log_of(server, phone):
    return server.data / "fights" / f"{phone.page.url.partition('#')[2]}.jsonl"


def first_contest(phone):
    """With the example's +7 for Bambel, and a slip of the thumb."""
    phone.tap(re.compile("^Bambel"))
    phone.tap("Bonus from now on (0 clears it): one more")
    phone.enter("Apply", 2, 4, 9)
    assert phone.scores == [20, None, None, None]
    phone.enter("Undo")
    assert phone.scores == [None] * 4

    for die, whose in ((19, "Byam"), (19, "Myk"), (18, "Bambel"), (5, "Loga")):  # four dice, four taps
        assert re.search(f"{whose}[:,] grapple", phone.page.inner_text("#deck"))
        phone.enter(die)
    assert phone.scores == [30, 26, 25, 13]
    assert phone.texts("#fighters .critical") == ["critical 30", "critical 26", "critical 25"]

    phone.tap("Why")
    assert "Expected reply" in phone.page.inner_text("#sheet dl")
    assert phone.fits
    phone.tap("Close")
    phone.enter("Lower Bambel with 1 excess")
    assert phone.scores == [29, 26, 24, 13]
    phone.enter("Byam spends no more", "The grapplers spend no more", "Byam flees")


def the_hold(phone):
    phone.enter("Byam spends no more", "The grapplers spend no more", "Do it")  # they keep him on his feet
    assert phone.texts("#fighters .who .note")[:2] == ["held", "holding"]
    phone.tap("Other")
    phone.enter("Loga tries to step out and strike", 13, *["Loga pays 1 HP"] * 3, 7, "Loga lets the attack stand", 2)
    assert phone.hp == [8, 8, 5, 9]
    phone.tap("Other")
    phone.enter("Byam tries to boost his bonus", 12, *["Byam pays 1 HP"] * 2, 16, 7, 19)
    assert phone.scores == [30, 13, 25, None]
    phone.enter("The grapplers spend no more", "Byam spends no more", "Byam flees")


def the_potion_and_the_throw(phone):
    phone.tap("Other")
    phone.enter("The grapplers press on")
    phone.tap("Other")
    phone.enter("Byam begins: Potion of Stone Giant Strength", 3, 4, 4, 6)
    phone.tap("Other")
    phone.enter("Byam pays 1 HP to lower initiative", "Byam pays 1 HP", "Byam spends no more on initiative")
    assert phone.hp[0] == 4
    assert phone.texts("#fighters .jack") == ["Jack"]
    phone.enter("The grapplers spend no more on initiative", 17, 12, 7, 17, *["Lower Loga with 1 excess"] * 5)
    assert phone.scores == [28, 19, 14, 20]
    phone.enter("Byam spends no more", "The grapplers spend no more", "Byam strikes Loga with his fist", 14)
    phone.enter("Byam chooses Throw", 8, 4, "Byam lets them go")


def test_byams_fight_on_a_phone_from_the_stat_lines_to_the_review(browser, tmp_path):
    with Server(tmp_path, "--lan", "--address", "127.0.0.1") as server, Phone(browser, server.link) as phone:
        page = phone.page
        phone.start({"target": BYAM, "grapplers": KUTYA}, scenario="byam")
        assert phone.texts("#echoes .bonus") == ["+11", "+7", "+6", "+8"]
        assert phone.texts("#odds td b") == ["42.9%", "28.9%", "28.1%"]
        assert phone.fits
        phone.begin()
        first_contest(phone)
        phone.enter(4, 5, 10, 5)

        # A die that is tapped while the server is dead goes in when it is back, and the link still works.
        number = phone.number
        server.kill()
        phone.tap("13")
        page.wait_for_selector("#offline")
        server.start()
        phone.reach(number + 1)
        assert page.is_hidden("#offline")
        page.reload()
        phone.reach(number + 1)
        phone.enter(18)
        assert phone.scores == [21, 12, 20, 26]
        assert phone.fits

        the_hold(phone)
        the_potion_and_the_throw(phone)
        assert phone.texts("#call p") == ["Escaped", "The grapplers' morale breaks."]
        assert phone.hp == [4, 8, 5, 0]
        history = Journal(log_of(server, phone)).history
        assert (history.number, history.now.state.hp) == (phone.number, (4, 8, 5, 0))

        phone.tap("Review the fight")
        review = page.inner_text(".review")
        assert "Result: escaped" in review
        assert "ESTIMATE" in review
        assert "Luck of the dice" in review
        assert re.search(r"HP given away\s+Loga tries to step out and strike|Best\s+Loga tries to step out", review)
        assert phone.fits


def test_markup_in_a_name_stays_text(browser, server):
    with Phone(browser, server.link) as phone:
        page = phone.page

        def shows_it_as_text(where):
            assert MARKUP in where.text_content()
            assert where.locator("mark").count() == 0

        phone.start(DUEL | {"target": f"{MARKUP}, Mercenary 3, hp 4, STR +2"})
        shows_it_as_text(page.locator("#echoes"))
        shows_it_as_text(page.locator("#odds"))
        phone.begin()
        phone.enter(1, 6, 19, 20)
        page.wait_for_selector(".advice")
        for part in ("#fighters", "#story", "#call", "#pad", "#spoken"):
            shows_it_as_text(page.locator(part))
        assert phone.fits
        for button, ready in (("Why", "dl"), ("Other", ".moves"), ("Review", ".review")):
            phone.tap(button)
            page.wait_for_selector(f"#sheet {ready}")
            shows_it_as_text(page.locator("#sheet-body"))
            phone.tap("Close")
        for button in ("Card", "Report"):
            phone.tap(button)
            paper = page.frame_locator("iframe").locator("body")
            paper.get_by_text(MARKUP).first.wait_for(state="attached")
            shows_it_as_text(paper)
            phone.tap("Close")
        page.get_by_label("All fights").tap()
        page.wait_for_selector("#going a")
        shows_it_as_text(page.locator("#saved"))


def test_a_double_tap_counts_once_and_quick_dice_all_count(browser, server):
    with Phone(browser, server.link) as phone:
        phone.start(DUEL | {"grapplers": "3x Thug, hp 1"})
        phone.begin()
        phone.enter(1, 6)
        page, touches = phone.page, phone.context.new_cdp_session(phone.page)
        (x, y), now = phone.middle("19"), page.evaluate("Date.now()") / 1000
        for delay in (0, 0.15):  # stamped, so that a slow machine doesn't make two taps of it
            for kind, points, lag in (("touchStart", [{"x": x, "y": y}], 0), ("touchEnd", [], 0.03)):
                touch = {"type": kind, "touchPoints": points, "timestamp": now + delay + lag}
                touches.send("Input.dispatchTouchEvent", touch)
            phone.reach(3)
        page.wait_for_selector("#double-tap")

        held = []
        page.route("**/api/fights/*", lambda sent: held.append(sent) if sent.request.post_data else sent.continue_())
        for die, whose in (("2", "Thug 1"), ("8", "Thug 2"), ("14", "Thug 3")):
            assert page.inner_text("#call .line") == f"{whose}: grapple"
            phone.tap(die)
        assert len(held) == 1
        page.unroute("**/api/fights/*")
        phone.reach(6)
        assert phone.scores == [27, 5, 11, 17]


def test_a_second_tab_and_the_terminal_share_the_fight(browser, server):
    with Phone(browser, server.link) as phone:
        phone.start(DUEL)
        phone.begin()
        with Phone(browser, phone.page.url) as asleep:
            asleep.reach(0)
            asleep.page.evaluate("Object.defineProperty(document, 'hidden', { value: true })")
            phone.enter(2)
            asleep.tap("2")
            assert "already moved on" in asleep.page.inner_text("#fight-problem:not(:empty)")
            assert asleep.number == Journal(log_of(server, phone)).history.number == 1

        terminal = RunningFight.resume(log_of(server, phone))
        terminal.enter(Dice((6,)), Dice((19, 20)))
        terminal.close()
        phone.reach(2)
        assert phone.scores == [27, 28]


def test_the_ai_takes_over_a_side_and_its_move_stands_out(browser, server):
    with Phone(browser, server.link) as phone:
        phone.start(DUEL)
        phone.begin()
        phone.enter(1, 6, 19, 20)
        phone.tap("GM: overrules and settings")
        phone.tap("AI and dice")
        phone.page.locator("#sheet").get_by_label("The AI runs").select_option("grapplers")
        phone.enter("Apply", "Ansa spends no more")
        assert "Ansa is held" in phone.page.locator("#story .latest b").first.inner_text()
        assert phone.texts("#call .line") == ["Held"]


def test_the_keyboard_alone_runs_a_fight(browser, server):
    with Phone(browser, server.link, touch=False) as desk:
        page, keys = desk.page, desk.page.keyboard
        desk.start(DUEL)
        page.reload()  # the form keeps what was typed
        page.get_by_label("Start from").focus()
        page.wait_for_selector("#echoes :text-is('Brel')")
        desk.button("Start the fight").press("Enter")
        desk.reach(0)

        keys.type("7\n")
        assert "must be from 1 to 6, not 7" in page.inner_text("#sheet-problem:not(:empty)")
        keys.press("Backspace")
        keys.type("1 6 19 =28\n")
        desk.reach(1)
        assert desk.scores == [27, 28]
        page.wait_for_selector("#spoken:has-text('Advice: Ansa')")
        keys.press("Enter")
        desk.reach(2)
        keys.press("u")
        desk.reach(3)
        assert desk.scores == [27, 28]

        desk.button("Ansa pays 1 HP").focus()
        for number in (4, 5):  # the focus stays on the key, though the pad is drawn again
            keys.press("Space")
            desk.reach(number)
        assert desk.hp == [2, 3]

        keys.press("g")
        desk.button("Add a grappler").press("Enter")
        keys.type("Oska, hp 2\n")
        desk.reach(6)
        assert desk.texts("#fighters .name") == ["Ansa", "Brel", "Oska"]
