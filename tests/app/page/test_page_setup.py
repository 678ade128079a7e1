"""Setting a fight up, and the library."""

import re

from web_support import DUEL, KUTYA


def names(phone):
    return phone.texts("#line-up .echoes .name")


def pressed(phone, part):
    return phone.texts(f"{part} [aria-pressed=true]")


def test_the_form_is_who_by_whom_the_story_and_start_with_the_odds_in_sight(phone):
    page = phone.page
    page.get_by_role("link", name="New fight").click()
    phone.read()
    assert page.locator("#line-up h2:visible").all_text_contents() == [
        "Who is grabbed",
        "By whom",
        "The story",
        "The start",
    ]
    assert (phone.sees("#stories button"), phone.sees("#start"), page.is_hidden("#switches")) == (True, True, True)

    phone.start({"target": "Ansa, Mercenary 3, hp 9, STR 16", "grapplers": DUEL["grapplers"]})
    assert "`" not in page.inner_text("#role-target .problem")
    phone.tap("Read the scores by the classic table")
    assert "STR 16 is read as +2" in page.inner_text("#role-target .echoes")
    before = page.inner_text("#odds:not(.stale) .shares")
    page.locator("textarea[name=grapplers]").fill(f"{KUTYA}\nOska, hp 2, XP 65")
    phone.read()
    assert re.match(r"Escaped \d+%", after := page.inner_text("#odds:not(.stale) .shares")) and after != before
    assert (page.inner_text("#ignored"), page.inner_text("#start")) == ("Oska: ignored XP 65.", "Start anyway")
    assert (phone.sees("#ignored"), phone.sees("#odds"), phone.spoilt) == (True, True, [])


def test_a_saved_line_up_opens_as_it_was_saved_with_its_players_and_can_be_renamed(phone):
    page = phone.page
    phone.post("library", act="save", kind="group", name="Thugs", text="2x Thug, hp 4")
    phone.start(DUEL | {"target": f"{DUEL['target']}, player Kim"})
    phone.more(True)
    phone.tap("Save this line-up")
    page.get_by_label("Its name").fill("Ferry")
    phone.tap("Save")
    page.wait_for_selector("#sheet-title:has-text('Saved')")
    page.go_back()  # Back closes a sheet, and no more
    page.wait_for_selector("#sheet", state="hidden")
    phone.start({"target": "Tor, hp 5", "changes": {"encounter.rounds": "3"}})

    phone.go("")
    phone.tap("Library")
    for old, new in (("Ferry", "The ford"), ("Thugs", "Toughs")):
        phone.tap(old)
        page.get_by_label("Its name").fill(new)
        phone.tap("Rename")
        phone.button(new).wait_for()
    assert phone.get("library/Toughs")["text"] == "2x Thug, hp 4\n"
    phone.tap("Close")

    phone.start({})
    phone.tap("Toughs")
    page.wait_for_selector("#role-grapplers .name:text-is('Thug 2')")
    phone.start({}, scenario="The ford")
    assert (names(phone), page.input_value('[name="encounter.rounds"]')) == (["Ansa", "Brel"], "1")
    phone.tap("Put it back")
    page.wait_for_selector("#role-target .name:text-is('Tor')")
    phone.start({}, scenario="The ford")
    phone.begin()
    assert phone.get(f"fights/{phone.name}")["settings"]["players"] == {"Ansa": "Kim"}


def test_a_fight_can_start_held(phone):
    phone.start(DUEL)
    assert (phone.texts("#starts button"), pressed(phone, "#starts")) == (["Free", "Surprised", "Held"], ["Free"])
    phone.tap("Held")
    phone.begin()
    assert phone.texts("#fighters .place") == [" held", " holding"]


def test_no_rounds_and_a_reload_leave_the_form_open_to_be_mended(phone):
    phone.start(DUEL | {"changes": {"encounter.rounds": "0"}})
    phone.page.reload()
    assert phone.page.inner_text("#line-up-problem:not(:empty)").startswith("Rounds: 0 is outside")
    assert (names(phone), phone.page.is_disabled("#start")) == (["Ansa", "Brel"], True)
    phone.page.locator('[name="encounter.rounds"]').fill("2")
    phone.begin()
    assert phone.page.inner_text("#round") == "Round 1/2"


def test_what_was_set_for_a_fighter_yields_to_a_retyped_line_and_leaves_with_the_fighter(phone):
    def retype(line):
        phone.page.locator("textarea[name=target]").fill(line)
        phone.read()
        return phone.texts("#role-target .heading .note") + phone.texts("#role-target .echoes button")

    phone.start(DUEL)
    phone.tap("HP of Ansa: 4", "HP at the start: one less")
    phone.page.get_by_label("Played by").fill("Kim")
    phone.tap("Apply")
    phone.button("HP of Ansa: 3").wait_for()
    assert retype("Ansa, hp 9") == ["Kim", "9/9 HP"]
    assert retype("Ansa, hp 9, player Sam") == ["Sam", "9/9 HP"]
    assert retype("Tor, hp 4") == retype("Ansa, hp 4") == ["4/4 HP"]


def test_tapping_a_story_keeps_a_motive_and_says_so(phone):
    phone.start(DUEL | {"changes": {"motives.grapplers": "timid"}})
    phone.tap("A brawl")
    phone.read()
    assert pressed(phone, "#stories") == ["A brawl"]
    assert phone.texts("#changed span") == ["You changed: The grapplers’ motive: Timid."]
    assert phone.page.inner_text("#motives").endswith("1 HP to the other side.")


def test_a_gm_sets_up_a_swarm_with_an_ally_and_taps_its_real_dice(phone):
    page, sheet = phone.page, phone.page.locator("#sheet")
    phone.start({"changes": {"encounter.rounds": "1"}}, scenario="swarm")
    phone.tap("Take Ogre out")
    page.wait_for_selector(".name:text-is('Ogre')", state="detached")
    phone.tap("Edit Orc")
    for label, value in (("Name", "Rat"), ("How many", "2"), ("HP", "0")):
        sheet.get_by_label(label, exact=True).fill(value)
    phone.tap("Apply")
    assert "0 is outside the range" in page.inner_text("#sheet-problem:not(:empty)")
    sheet.get_by_label("HP", exact=True).fill("2")
    phone.tap("Apply")
    page.wait_for_selector(".name:text-is('2 × Rat')")
    phone.more(True)
    page.locator("#role-allies").get_by_role("button", name="Add another").click()
    sheet.get_by_label("Name").fill("Squire")
    phone.tap("Apply")
    page.wait_for_selector("#role-allies .name")
    phone.begin()

    phone.enter("Squire will attack Rat (2 HP).")
    phone.tap("10")
    phone.enter(5, "The swarm will force through.")
    phone.enter(1)  # the wound that forcing through costs
    assert "Rat: 1 HP" in page.inner_text("#board")
    phone.tap("20")
    assert page.inner_text("#ask b") == "The swarm's size dice"
    phone.enter(4)
    assert ("The Pin Total is 4" in page.inner_text("#story"), phone.spoilt) == (True, [])


def test_a_gm_arms_a_mecha_and_taps_each_die_of_a_contest(phone):
    sheet = phone.page.locator("#sheet")
    phone.start({"changes": {"encounter.rounds": "1"}}, scenario="mecha")
    phone.tap("Edit Ox")
    sheet.get_by_label("Roll needed to close in").fill("")
    phone.tap("Add to weapons")
    sheet.get_by_label("Name").last.fill("pile driver")
    sheet.get_by_label("Damage", exact=True).last.fill("6")
    assert phone.spoilt == []
    phone.tap("Apply")
    phone.page.wait_for_selector("#role-grapplers :text('pile driver')")
    phone.begin()
    phone.enter("Ox will restrain the right arm.")
    phone.tap("3", "Undo", "19")
    assert phone.page.inner_text("#ask b") == "Kestrel resists"
    phone.enter(2)
    assert "Ox restrains the right arm." in phone.page.inner_text("#story")
