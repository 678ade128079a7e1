"""Each tap counts once, whatever becomes of the thumb, the network, the tab or the server."""

from web_support import BYAM, DUEL, KUTYA, Phone, Server

from grapplewise.app.running import Dice, RunningFight
from grapplewise.files.replay import Journal


def log_of(server, name):
    return server.data / "fights" / f"{name}.jsonl"


def tap_twice(phone, name, gap):
    """The second tap comes `gap` ms after the first, on whatever is there once the server has answered."""
    box = phone.button(name).bounding_box()
    spot, number = (box["x"] + box["width"] / 2, box["y"] + box["height"] / 2), phone.number
    phone.page.touchscreen.tap(*spot)
    phone.reach(number + 1)
    phone.page.evaluate("(gap) => (window.sinceLastTap = gap)", gap)
    phone.page.touchscreen.tap(*spot)
    phone.page.evaluate("window.sinceLastTap = 1000")


def test_a_double_tap_counts_once_and_dice_that_the_page_rolled_are_marked(phone):
    phone.fight(DUEL | {"grapplers": "3x Thug, hp 1"})
    tap_twice(phone, "Do it", 500)
    assert (phone.sees("#double-tap"), phone.number, phone.texts("#queued")) == (True, 1, [])
    phone.enter(1, 6)
    tap_twice(phone, "19", 150)
    assert phone.scores == [27, None, None, None]
    tap_twice(phone, "2", 400)  # two equal dice
    phone.reach(6)
    phone.enter("Roll for me")
    assert [text.partition(",")[0] for text in phone.texts("#story li:has(.rolled)")] == ["Rolled for you: Thug 3"]


def test_quick_dice_all_count_and_a_lost_answer_makes_nothing_twice(phone):
    page, held = phone.page, []
    phone.fight(DUEL | {"grapplers": "3x Thug, hp 1"})
    phone.enter(1, 6)
    page.route("**/api/fights/*", lambda sent: held.append(sent) if sent.request.post_data else sent.continue_())
    for die, whose in (("19", "Ansa"), ("2", "Thug 1"), ("8", "Thug 2"), ("14", "Thug 3")):
        assert page.inner_text("#ask b").endswith(f"{whose}: grapple")
        phone.tap(die)
    assert len(held) == 1
    held[0].fetch()
    held[0].abort()
    page.unroute("**/api/fights/*")
    phone.reach(6)
    assert (phone.scores, page.inner_text("#fight-problem")) == ([27, 5, 11, 17], "")


def test_a_phone_that_slept_is_told_of_a_stale_tap_and_catches_up_as_it_wakes(phone, server):
    page, terminal = phone.page, RunningFight.resume(log_of(server, phone.fight(DUEL)))
    page.evaluate("Object.defineProperty(document, 'hidden', { value: true, configurable: true })")
    page.wait_for_load_state("networkidle")
    terminal.enter(Dice((2,)))
    phone.tap("2")
    assert page.inner_text("#fight-problem:not(:empty)") == (
        "Not entered: Ansa: initiative 2 (the fight had already moved on)."
    )
    terminal.enter(Dice((6,)), Dice((19, 20)))
    page.evaluate("delete document.hidden; document.dispatchEvent(new Event('visibilitychange'))")
    phone.reach(2)
    assert phone.scores == [27, 28]


def test_taps_outlive_a_dead_server_a_closed_tab_and_a_new_token(browser, tmp_path):
    flags = ("--lan", "--address", "127.0.0.1")
    with Server(tmp_path, *flags) as server, Phone(browser, server.link) as phone:
        fight = phone.fight({"target": BYAM, "grapplers": KUTYA})
        phone.enter(1, 6)
        server.kill()
        phone.tap("19", "7", "Undo", "19")
        phone.fighter("Loga")
        phone.tap("HP, of 12: one less", "Apply")
        phone.page.wait_for_selector("#sheet", state="hidden")
        assert phone.page.inner_text("#queued") == "On its way: Byam: grapple 19 · Myk: grapple 19 · Overrule Loga"
        assert all(map(phone.sees, ("#offline", "#fight > header *:visible", "#fighters li", "#queued")))

        server.flags = (*flags, "--new-token")
        server.start()
        phone.page.wait_for_selector("#offline:has-text('This link has ended')")
        phone.page.close()
        assert Journal(log_of(server, fight)).history.number == 2
        phone.open(server.link)  # on the first screen, which sends them too
        phone.page.wait_for_function("() => localStorage['grapplewise.taps'] === '{}'")
        phone.go(fight)
        assert (phone.scores, phone.hp) == ([30, 26, None, None], [12, 8, 5, 11])
        assert phone.page.is_hidden("#offline")
