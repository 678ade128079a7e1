"""The party is one record, and nothing changes it unasked."""

import re

import pytest
from web_support import Phone

PARTY = "Ysolde, Mercenary 3, hp 9, player Kim\nTam, hp 4, player Ray"
YSOLDE = {"picks": [{"role": "target", "group": "Party", "name": "Ysolde"}], "grapplers": "Brel, hp 2"}


@pytest.fixture
def server(server):
    (server.data / "library").mkdir()
    (server.data / "library/Party.txt").write_text(PARTY)
    return server


def party_hp(phone):
    phone.go("")
    return phone.texts("#party .hp")


def wound(phone, name, hp):
    phone.fighter(name)
    phone.page.locator("#sheet [name=hp]").fill(str(hp))
    phone.enter("Apply")


def edit_party(phone, text):
    phone.tap("Edit")
    phone.page.locator("#sheet textarea").fill(text)
    phone.tap("Save")
    phone.page.wait_for_selector("#sheet .echoes")
    phone.tap("Close")


def test_a_save_from_a_phone_that_was_already_open_does_not_overwrite_the_laptops(phone, browser, server):
    phone.tap("Edit")
    phone.page.locator("#sheet textarea").fill(mine := PARTY.replace("hp 4", "hp 5"))
    with Phone(browser, server.link, touch=False) as laptop:
        edit_party(laptop, theirs := f"{PARTY}\nOrla, hp 7")
    phone.tap("Save")
    assert "changed elsewhere" in phone.page.inner_text("#sheet-problem:not(:empty)")
    assert (server.data / "library/Party.txt").read_text() == f"{theirs}\n"
    assert (phone.texts("#sheet pre"), phone.page.input_value("#sheet textarea")) == ([f"{theirs}\n"], mine)
    phone.tap("Save mine in its place")
    phone.page.wait_for_selector("#sheet .echoes")
    assert phone.texts("#party .hp") == ["9/9 HP", "5/5 HP"]


def test_wounds_last_through_a_new_start_a_rerun_a_removal_and_a_new_maximum_until_a_rest(phone):
    phone.start({"grapplers": "Brel, hp 2"})
    phone.pick("target", "Ysolde")
    phone.more(True)
    phone.pick("allies", "Tam")
    phone.begin()
    wound(phone, "Ysolde", 5)
    wound(phone, "Tam", 3)
    phone.fighter("Tam")
    phone.enter("Remove")
    assert party_hp(phone) == ["5/9 HP", "3/4 HP"]

    phone.start({})
    phone.begin()
    first = phone.name
    assert phone.hp == [5, 2, 3]
    wound(phone, "Ysolde", 4)
    phone.tap("GM: overrules and settings", "Run it again")
    phone.page.wait_for_selector(f'#fight:not([data-id="{first}"])')
    assert (phone.hp, party_hp(phone)) == ([4, 2, 3], ["4/9 HP", "3/4 HP"])

    edit_party(phone, PARTY.replace("hp 9", "hp 12").replace("Tam", "Tamsin"))
    assert (phone.texts("#party .hp"), phone.spoilt) == (["4/12 HP", "3/4 HP"], [])
    phone.tap("Rest")
    phone.page.wait_for_selector("#party .hp:has-text('12/12')")
    phone.tap("Undo")
    phone.page.wait_for_selector("#party .hp:has-text('4/12')")


def test_a_stale_write_of_hp_is_refused_and_shown(phone):
    fight = phone.fight(YSOLDE)
    party_hp(phone)
    phone.tap(re.compile("^Ysolde"))
    phone.post(f"fights/{fight}", number=0, acts=[{"act": "hp", "who": 0, "hp": 6}])  # on another device
    phone.tap("HP, of 9: one less", "Save")
    assert "Ysolde now has 6 HP" in phone.page.inner_text("#sheet-problem:not(:empty)")
    phone.tap("Save")
    phone.page.wait_for_selector("#party .hp:has-text('8/9')")

    phone.go(fight)
    wound(phone, "Ysolde", 5)
    assert phone.texts(".differs span") == ["Ysolde has 5 HP here, but 8 in the party."]
    assert party_hp(phone)[0] == "8/9 HP"
    phone.go(fight)
    phone.enter("Use 8")
    wound(phone, "Ysolde", 7)
    assert (phone.texts(".differs"), party_hp(phone)[0]) == ([], "7/9 HP")


def test_a_downed_character_is_headed_down_and_is_not_healed_by_the_next_fight(phone):
    phone.fight(YSOLDE)
    wound(phone, "Ysolde", 0)
    assert phone.texts("#headline p") == ["Down", "Ysolde is down."]
    phone.tap("Review the fight")
    assert phone.page.inner_text(".review p") == "Result: Ysolde is down."
    phone.tap("Close")
    phone.start({"grapplers": "Brel, hp 2"})
    phone.pick("target", "Ysolde")
    assert phone.page.is_disabled("#start")
    phone.tap("HP of Ysolde: 0", "HP, of 9: one more", "Save")
    phone.begin()
    assert phone.hp == [1, 2]


def test_saved_characters_join_in_mid_fight_with_their_hp_and_players(phone):
    phone.post("library", act="save", kind="group", name="Watch", text="Oska, hp 6")
    phone.post("party", version=phone.get("home")["party"]["version"], hp={"Tam": 3})
    fight = phone.fight(YSOLDE)
    phone.tap("GM: overrules and settings", "Add a fighter")
    phone.enter("Tam helps")
    phone.tap("GM: overrules and settings", "Add a fighter", "Saved…")
    phone.enter("Oska")
    rows = phone.get(f"fights/{fight}")["fighters"]
    assert [(row["name"], row["role"], row["hp"], row["player"]) for row in rows[2:]] == [
        ("Oska", "grappler", 6, ""),
        ("Tam", "ally", 3, "Ray"),
    ]
    wound(phone, "Tam", 2)
    assert party_hp(phone) == ["9/9 HP", "2/4 HP"]
