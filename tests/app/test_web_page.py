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
    phone.fighter("Bambel")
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
    assert phone.texts("#fighters .who .note")[:2] == ["held, bound if still held when round 4 ends", "holding"]
    phone.enter("Loga tries to step out and strike", 13, *["Loga pays 1 HP"] * 3, 7, "Loga lets the attack stand", 2)
    assert phone.hp == [8, 8, 5, 9]
    assert phone.page.locator("#pad .dice").count() == 0  # a d20 here could be the save or the grapple roll
    phone.enter("Byam tries to boost his bonus", 12, *["Byam pays 1 HP"] * 2, 16, 7, 19)
    assert phone.scores == [30, 13, 25, None]
    phone.enter("The grapplers spend no more", "Byam spends no more", "Byam flees")


def the_potion_and_the_throw(phone):
    phone.other("The grapplers press on")
    phone.other("Byam begins: Potion of Stone Giant Strength")
    phone.enter(3, 4, 4, 6)
    phone.other("Byam pays 1 HP to lower initiative")
    phone.enter("Byam pays 1 HP")  # his die is down to 1, which ends his turn
    assert phone.hp[0] == 4
    assert phone.texts("#fighters .jack") == ["Jack"]
    phone.enter(17, 12, 7, 17, *["Lower Loga with 1 excess"] * 5)
    assert phone.scores == [28, 19, 14, 20]
    phone.enter("Byam spends no more", "The grapplers spend no more", "Byam strikes Loga with his fist", 14)
    phone.enter(re.compile("^Byam chooses Throw .+"), 8, 4, "Byam lets them go")


def test_byams_fight_on_a_phone_from_the_stat_lines_to_the_review(browser, tmp_path):
    with Server(tmp_path, "--lan", "--address", "127.0.0.1") as server, Phone(browser, server.link) as phone:
        page = phone.page
        phone.start({"target": BYAM, "grapplers": KUTYA}, scenario="byam")
        assert phone.texts("#roles .bonus") == ["+11", "+7", "+6", "+8"]
        page.get_by_text("The odds of one contest").tap()
        page.wait_for_selector("#contest-odds:not(.stale) table")
        assert phone.texts("#contest-odds td b") == ["37.5%", "22.0%", "40.5%"]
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
        shows_it_as_text(page.locator("#roles"))
        page.wait_for_selector("#fight-odds table")
        shows_it_as_text(page.locator("#odds"))
        phone.begin()
        phone.enter(1, 6, 19, 20)
        page.wait_for_selector(".advice")
        for part in ("#fighters", "#story", "#call", "#pad", "#spoken"):
            shows_it_as_text(page.locator(part))
        assert phone.fits
        for button, ready in (("Why", "dl"), ("Other", ".moves"), ("Story", ".story"), ("Review", ".review")):
            phone.tap(button)
            page.wait_for_selector(f"#sheet {ready}")
            shows_it_as_text(page.locator("#sheet-body"))
            phone.tap("Close")
        for button in ("Card", "Report"):
            if button == "Report":
                phone.tap("GM: overrules and settings")
            phone.tap(button)
            printed = page.frame_locator("iframe").locator("body")
            printed.get_by_text(MARKUP).first.wait_for(state="attached")
            shows_it_as_text(printed)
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
            problem = asleep.page.inner_text("#fight-problem:not(:empty)")
            assert problem == "Not entered: Ansa: initiative 2 (the fight had already moved on)."
            assert asleep.number == Journal(log_of(server, phone)).history.number == 1

        terminal = RunningFight.resume(log_of(server, phone))
        terminal.enter(Dice((6,)), Dice((19, 20)))
        phone.reach(2)
        assert phone.scores == [27, 28]


def test_the_ai_takes_over_a_side_and_its_move_can_be_explained_and_replaced(browser, server):
    with Phone(browser, server.link) as phone:
        phone.start(DUEL)
        phone.begin()
        phone.enter(1, 6, 19, 20)
        phone.tap("GM: overrules and settings")
        phone.tap("AI and dice")
        phone.page.locator("#sheet").get_by_label("The AI runs").select_option("grapplers")
        phone.enter("Apply", "Ansa spends no more")
        assert "Ansa is held" in phone.page.locator("#story .latest .ai").first.inner_text()
        assert phone.texts("#call .line") == ["Held"]

        phone.fighter("Brel")
        assert "Nothing can be overruled" in phone.page.inner_text("#sheet-body")
        assert phone.page.locator("#sheet input").count() == 0
        phone.tap("Close")

        phone.tap(re.compile("^AI: Brel"))
        assert "Motives" in phone.page.inner_text("#sheet dl")
        phone.tap("Play another move in its place")
        phone.tap("Brel pays 1 HP")
        phone.enter("Play this turn")
        assert (phone.hp, phone.scores) == ([4, 2], [27, 29])


def test_the_keyboard_alone_runs_a_fight(browser, server):
    with Phone(browser, server.link, touch=False) as desk:
        page, keys = desk.page, desk.page.keyboard
        desk.start(DUEL)
        page.reload()  # the form keeps what was typed
        page.get_by_label("Start from a scenario").focus()
        page.wait_for_selector("#roles :text-is('Brel')")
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
        desk.button("Add a fighter").press("Enter")
        keys.type("Oska, hp 2, XP 65\n")
        desk.button("Add anyway").wait_for()
        assert "Ignored: XP 65" in page.inner_text("#sheet .echoes")
        assert "Assumed: " in page.inner_text("#sheet .echoes")
        assert desk.number == 5
        keys.press("Enter")
        desk.reach(6)
        assert desk.texts("#fighters .name") == ["Ansa", "Brel", "Oska"]


def test_different_taps_wait_through_an_outage_in_sight_and_all_go_in(browser, tmp_path):
    with Server(tmp_path) as server, Phone(browser, server.link) as phone:
        page = phone.page
        phone.start({"target": BYAM, "grapplers": KUTYA, "changes": {"encounter.rounds": "1"}})
        phone.begin()
        phone.enter(1, 6, 19, 19, 18, 5)
        assert phone.sees("#fighters .target")  # it is his turn

        server.kill()
        for tap in ("Lower Myk with 1 excess", "Lower Loga with 1 excess", "Undo", "Byam pays 1 HP"):
            phone.tap(tap)
        phone.fighter("Loga")
        phone.tap("HP, of 12: one less")
        phone.tap("Apply")
        page.wait_for_selector("#sheet", state="hidden")
        phone.tap("Byam spends no more")
        waiting = "Lower Myk with 1 excess · Byam pays 1 HP · Overrule Loga · Byam spends no more"
        assert page.inner_text("#queued") == f"On its way: {waiting}"
        assert phone.sees("#queued")
        assert page.locator("#pad button").count() == 0  # only the server knows what follows
        server.start()
        phone.reach(10)
        assert (phone.scores, phone.hp) == ([30, 25, 24, 13], [11, 8, 5, 11])
        assert (page.inner_text("#fight-problem"), page.is_hidden("#queued")) == ("", True)

        # On a slow link, and with the answer to the first of them lost.
        held = []
        page.route("**/api/fights/*", lambda sent: held.append(sent) if sent.request.post_data else sent.continue_())
        for _ in range(4):
            phone.button("Undo").tap()
        held[0].fetch()
        held[0].abort()
        page.unroute("**/api/fights/*")
        phone.reach(14)
        assert (phone.scores, phone.hp, page.inner_text("#fight-problem")) == ([30, 26, 24, 13], [12, 8, 5, 12], "")


def test_a_mended_die_keeps_what_came_after_and_lists_what_no_longer_fits(browser, server):
    with Phone(browser, server.link) as phone:
        page = phone.page
        phone.start(DUEL | {"grapplers": f"{DUEL['grapplers']}\nOska, hp 2"})
        phone.begin()
        phone.enter(1, 6, 19, 20, 4, "Lower Brel with 1 excess", "Ansa pays 1 HP")
        assert phone.scores == [27, 29, 6]

        def mend(whose, die):
            phone.tap("Story")
            phone.tap(re.compile(f"^{whose}, grapple"))
            phone.enter(die)

        mend("Oska", 14)
        assert (phone.scores, phone.hp, page.is_hidden("#left-out")) == ([27, 29, 16], [3, 3, 2], True)
        mend("Ansa", 10)  # so he never had the excess
        assert phone.scores[1:] == [30, 16]
        assert "excess on Brel" in page.inner_text("#left-out")
        assert phone.sees("#left-out b")
        phone.enter("Undo")
        assert (phone.scores, page.is_hidden("#left-out")) == ([27, 29, 16], True)


def test_a_scene_of_two_grapples_with_a_rescue_outlives_a_crash(browser, tmp_path):
    with Server(tmp_path) as server, Phone(browser, server.link) as phone:
        page = phone.page

        def tab(name):
            page.locator("#scene a", has_text=name).tap()
            page.wait_for_selector(f"#scene [aria-current]:has-text('{name}')")

        phone.start(DUEL | {"changes": {"encounter.rounds": "3", "encounter.pursuits": "0"}})
        phone.begin()
        phone.tap("GM: overrules and settings")
        page.get_by_role("link", name="Add another grapple").tap()
        page.wait_for_selector("#beside")
        phone.start({"target": "Tor, hp 3", "grapplers": "Oska, Spider 6, hp 3"})
        phone.begin()
        assert phone.texts("#scene b") == ["Ansa", "Tor"]

        phone.enter(1, 6, 2, 20, "Tor spends no more", "The grapplers spend no more", "Do it")
        assert page.inner_text("#call .line") == "Round 1 is over here"
        phone.tap("On to Ansa")
        page.wait_for_selector("#scene [aria-current]:has-text('Ansa')")
        phone.enter(1, 6, 19, 2, "Ansa pays 1 HP", "Ansa spends no more", "The grapplers spend no more", "Ansa flees")
        phone.enter("Ansa helps Tor")
        assert page.get_attribute("#fighters .target", "data-place") == "gone"

        server.kill()
        server.start()
        page.reload()
        tab("Tor")
        assert (phone.texts("#fighters .name"), phone.hp) == (["Tor", "Oska", "Ansa"], [3, 3, 3])
        assert page.inner_text("#round") == "Round 2/3"
        while not phone.button("Ansa hauls at Oska").count():
            phone.enter("Do it" if phone.texts("[data-key=do]") else 2)
        phone.enter("Ansa hauls at Oska", 20)
        assert "hauls" in page.inner_text("#story")
        phone.enter("Tor flees")
        assert phone.texts("#scene .note") == ["escaped", "escaped"]
        assert phone.fits


def test_a_party_saved_in_one_browser_is_used_in_another_with_its_wounds(browser, server):
    with Phone(browser, server.link, touch=False) as desk:
        desk.read()
        desk.button("Library").click()
        desk.button("Add the party").click()
        desk.page.locator("#sheet textarea").fill("Ysolde, Mercenary 3, hp 5, player Kim\nTam, hp 4, player Sam")
        desk.button("Save").click()
        assert desk.page.locator("#sheet .echoes .heading").first.text_content() == "Ysolde+5Kim"

    with Phone(browser, server.link) as phone:
        page = phone.page
        phone.start({"grapplers": "Brel, hp 2", "changes": {"encounter.rounds": "1"}})
        for role, name in (("target", "Ysolde"), ("allies", "Tam")):
            page.locator(f"#role-{role}").get_by_role("button", name=name, exact=True).tap()
        phone.read()
        assert page.is_hidden("#carry")
        phone.begin()
        assert dict(Journal(log_of(server, phone)).history.settings.players) == {"Ysolde": "Kim", "Tam": "Sam"}
        phone.fighter("Ysolde")
        phone.tap("HP, of 5: one less")
        phone.enter("Apply")

        page.get_by_label("All fights").tap()
        page.get_by_label("Carry HP over").check()
        assert page.inner_text("#carry .note") == "Ysolde left “Ysolde against Brel” with 4 HP."
        phone.begin()
        assert (phone.texts("#fighters .name"), phone.hp) == (["Ysolde", "Brel", "Tam"], [4, 2, 4])

        page.get_by_label("All fights").tap()
        page.locator("#going button").first.tap()
        page.get_by_label("Its name").fill("The ferry")
        phone.tap("Rename")
        page.get_by_label("Run again, rename or delete: The ferry").tap()
        phone.tap("Delete")
        page.wait_for_selector("#just-deleted:has-text('The ferry')")
        assert "The ferry" not in page.inner_text("#going")
        page.locator("#just-deleted button").tap()
        page.wait_for_selector("#going a:has-text('The ferry')")


def test_set_up_hides_nothing_and_starts_nothing_by_accident(browser, server):
    with Phone(browser, server.link) as phone:
        page = phone.page
        phone.start(DUEL | {"grapplers": f"{KUTYA}\nOska, hp 2, XP 65"})
        assert page.is_checked("[name=story][value=arrest]")
        assert (page.inner_text("#ignored"), page.inner_text("#start")) == ("Oska: ignored XP 65.", "Start anyway")
        assert phone.sees("#ignored")

        for place, digit in (("house_rules.hp_cap", "2"), ("encounter.rounds", "3")):
            page.locator(f'[name="{place}"]').focus()
            page.keyboard.type(f"{digit}\n")
            phone.read()
        page.get_by_label("A brawl").check()
        page.get_by_label("Start from a scenario").select_option("spiders")
        phone.read()
        assert page.inner_text("#changed span") == "You changed: Rounds: 3; Most HP on one roll: 2."
        assert (page.is_checked("[name=story][value=brawl]"), "#" in page.url) == (True, False)

        phone.tap("Save this line-up")
        page.go_back()
        page.wait_for_selector("#sheet", state="hidden")
        assert page.is_visible("#line-up")


def test_a_mob_and_the_other_systems_fit_a_small_phone(browser, server):
    with Phone(browser, server.link) as phone:
        page = phone.page
        phone.start(DUEL | {"grapplers": "12x Dockhand, hp 1", "allies": "Tam, hp 2"})
        phone.begin()
        phone.enter("The grapplers press on")
        page.wait_for_selector(".advice")
        assert (len(phone.hp), phone.fits) == (14, True)
        assert phone.sees("#fighters li:last-child .name")  # Tam acts first

        for scenario in ("swarm", "mecha"):
            page.get_by_label("All fights").tap()
            phone.start({"changes": {"encounter.rounds": "1"}}, ai="grapplers", scenario=scenario)
            assert page.is_hidden("textarea[name=target]")
            phone.begin()
            while not phone.texts("#actions .most"):
                phone.enter(re.compile("^(Do it|Roll for me)$"))
                assert phone.fits
            assert Journal(log_of(server, phone)).history.now.over
