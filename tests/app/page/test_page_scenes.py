"""Several grapples at once."""

import re

from web_support import DUEL

THREE_ROUNDS = {"encounter.rounds": "3", "encounter.pursuits": "0"}
ANSA = DUEL | {"target": f"{DUEL['target']}, player Kim", "changes": THREE_ROUNDS}
TOR = {"target": "Tor, hp 3", "grapplers": "Oska, Spider 6, hp 3", "changes": THREE_ROUNDS}


def tab(phone, name):
    phone.page.locator("#scene a", has_text=name).last.click()
    phone.page.wait_for_selector(f"#scene [aria-current]:has-text('{name}')")


def ansa_escapes(phone):
    phone.enter(1, 6, 19, 2, "Ansa pays 1 HP.", "Brel spends nothing.", "Ansa flees.")


def test_one_who_is_sent_to_help_acts_at_once_and_keeps_the_player(phone):
    phone.fight(ANSA)
    phone.tap("GM: overrules and settings")
    phone.page.get_by_role("link", name="Add another grapple").click()
    phone.start(TOR)
    phone.begin()
    assert phone.texts("#scene b") == ["Ansa", "Tor"]
    phone.enter(1, 6, 2, 20, "Tor spends nothing.", "Oska spends nothing.", "Do it")
    assert phone.page.inner_text("#headline").startswith("Round 1 is over here")
    phone.tap("On to Ansa")
    phone.page.wait_for_selector("#scene [aria-current]:has-text('Ansa')")
    ansa_escapes(phone)
    phone.enter("Ansa helps Tor")

    tab(phone, "Tor")
    phone.page.wait_for_selector("#fighters :text('Ansa')")
    assert (phone.hp, phone.page.inner_text("#round")) == ([3, 3, 3], "Round 2/3")
    assert phone.get(f"fights/{phone.name}")["fighters"][2]["player"] == "Kim"
    phone.enter("Ansa hauls at Oska.", 20, "Tor flees.")
    assert (phone.texts("#scene .note"), phone.spoilt) == (["escaped", "escaped"], [])


def test_one_who_has_escaped_is_grabbed_again_with_the_same_wounds_and_player(phone):
    phone.fight(ANSA)
    ansa_escapes(phone)
    phone.tap("Ansa is grabbed again")
    phone.start({"grapplers": "Oska, hp 3"})
    phone.begin()
    assert (phone.texts("#scene b"), phone.hp) == (["Ansa", "Ansa"], [3, 3])
    assert phone.get(f"fights/{phone.name}")["settings"]["players"] == {"Ansa": "Kim"}


def test_deleting_one_grapple_leaves_the_rest_of_its_scene(phone):
    page, first = phone.page, phone.fight(ANSA)
    phone.fight(TOR, beside=first)
    phone.fight({"target": "Orla, hp 3", "grapplers": "Hob, hp 3"}, beside=first)
    phone.go("")
    phone.tap("Run again, rename or delete: Tor against Oska")
    page.get_by_label("Its name").fill("The ferry")
    phone.tap("Rename", "Run again, rename or delete: The ferry", "Delete this grapple")
    page.wait_for_selector("#home-notice:has-text('Deleted: The ferry')")
    assert [each["name"] for each in phone.get(f"fights/{first}")["scene"]["grapples"]] == ["Ansa", "Orla"]

    phone.tap("Run again, rename or delete: Orla against Hob", re.compile("^Delete the scene: all 2 grapples"))
    page.wait_for_selector("#home-notice:has-text('Deleted: all 2 grapples')")
    assert "Orla" not in page.inner_text("#going")
    page.locator("#home-notice button").click()
    page.wait_for_selector("#going a:has-text('Orla')")
