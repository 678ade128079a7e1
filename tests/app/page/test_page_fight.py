"""Running one fight."""

import re

from web_support import DUEL, Phone

from grapplewise.files.replay import Journal

MARKUP = "<img><mark>Ann"


def in_view(phone):
    """Whether every fighter's HP and score can be read, and no word is broken."""
    return phone.sees("#fighters .hp b") and phone.sees("#fighters li") and phone.spoilt == []


def first_contest(phone):
    """With the example's +7 for Bambel, and a slip of the thumb."""
    phone.fighter("Bambel")
    phone.tap("Bonus from now on (0 clears it): one more")
    phone.enter("Apply", 2, 4, 9)
    assert phone.scores == [20, None, None, None]
    phone.enter("Undo")
    assert phone.scores == [None] * 4
    for die, whose in ((19, "Byam"), (19, "Myk"), (18, "Bambel"), (5, "Loga")):
        assert phone.page.inner_text("#ask b").endswith(f"{whose}: grapple")
        phone.enter(die)
    assert phone.texts("#fighters .critical") == ["critical 30", "critical 26", "critical 25"]
    phone.spend({"Excess spent on Bambel": 1})
    assert phone.scores == [29, 26, 24, 13]
    phone.enter("The grapplers spend nothing.", "Byam flees.")


def the_hold(phone):
    phone.enter("Byam spends nothing.", "The grapplers spend nothing.", "Do it")  # they keep him on his feet
    assert phone.texts("#fighters .place")[:2] == [" held", " holding"]
    phone.enter("Loga tries to step out and strike.", 13, re.compile("^Loga pays 3 HP"), 7, 2)
    assert phone.hp == [8, 8, 5, 9]
    phone.enter("Byam tries a boost.", 12, re.compile("^Byam pays 2 HP"), 16, 7, 19)
    assert phone.scores == [30, 13, 25, None]
    phone.enter("The grapplers spend nothing.", "Byam flees.")  # he leads, so he needs no tap to pass


def the_potion_and_the_throw(phone):
    phone.other("The grapplers press on")
    phone.other("Byam begins: Potion of Stone Giant Strength")
    phone.enter(3, 4, 4, 6, re.compile("^Byam pays 2 HP to lower"))
    assert (phone.hp[0], phone.texts("#fighters .jack")) == (4, [" Jack"])
    phone.enter(17, 12, 7, 17)
    phone.spend({"Excess spent on Loga": 5})
    assert phone.scores == [28, 19, 14, 20]
    phone.enter("The grapplers spend nothing.", re.compile("^Byam strikes Loga .* fist"), 14)
    phone.enter(re.compile("^Byam chooses Throw"), 8, 4, "Byam lets them go.")


def test_byams_fight_from_the_stat_lines_to_the_review(phone, server):
    page = phone.page
    phone.start({}, scenario="byam")
    assert phone.texts(".role .bonus") == ["+11", "+7", "+6", "+8"]
    page.locator("#odds:not(.stale)").click()
    page.get_by_text("The odds of one contest").click()
    page.wait_for_selector("#contest-odds table")
    assert (phone.texts("#contest-odds td b"), phone.spoilt) == (["37.5%", "22.0%", "40.5%"], [])
    phone.tap("Close")
    phone.begin()
    first_contest(phone)
    phone.enter(4, 5, 10, 5, 13, 18)
    assert (phone.scores, in_view(phone)) == ([21, 12, 20, 26], True)
    the_hold(phone)
    the_potion_and_the_throw(phone)
    assert phone.texts("#headline p") == ["Escaped", "The grapplers' morale breaks."]
    history = Journal(server.data / "fights" / f"{phone.name}.jsonl").history
    assert (history.number, tuple(history.now.hp), phone.hp) == (phone.number, (4, 8, 5, 0), [4, 8, 5, 0])

    phone.tap("Review the fight")
    review = page.inner_text(".review")
    assert all(words in review for words in ("Result: escaped", "ESTIMATE", "Luck of the dice"))
    assert re.search(r"(HP given away|Best)\s+Loga tries to step out", review)
    assert phone.spoilt == []


def test_the_npcs_move_is_the_headline_with_its_reason_in_a_sentence(phone):
    page = phone.page
    phone.fight({"scenario": "alley", "changes": DUEL["changes"] | {"motives.grapplers": "desperate"}}, ai="grapplers")
    phone.enter(6, 1, 1, 17, 3, 3)  # Myk is a point short, and Byam can't reach a critical
    assert page.inner_text("#headline .line") == "Myk pays 1 HP."
    assert re.fullmatch(r"[^.%]+\. An estimate\. Why", page.inner_text("#headline .because:has(.note)"))
    assert (in_view(phone), phone.sees("#headline > *"), phone.sees("#pad button")) == (True, True, True)


def test_a_round_with_a_bid_takes_the_dice_and_two_taps(phone):
    phone.fight({"scenario": "alley"}, ai="grapplers", strength="never")
    phone.enter(*(dice := (6, 1, 14, 20, 3, 3)))
    assert (phone.scores[:2], phone.texts("#pad .amounts .note")) == ([25, 27], ["tie", "lead"])
    phone.enter("Byam pays 3 HP.")
    assert phone.page.inner_text("#headline .line") == "The grapplers spend nothing. Byam wins the contest."
    phone.enter("Byam flees.")
    assert (phone.taps, phone.texts("#headline .line")) == (len(dice) + 2, ["Escaped"])


def test_advice_is_behind_a_tap_and_the_figures_behind_another(phone):
    page = phone.page
    phone.fight(DUEL, ai="grapplers")
    phone.enter(1, 6, 19, 20)
    assert phone.button("Do it").count() == 0
    phone.tap("Advice")
    page.wait_for_selector("#sheet .sentence")
    assert "%" not in page.inner_text("#sheet")
    page.get_by_text("The figures").click()
    assert (all(label in page.inner_text("#sheet dl") for label in ("The AI's reply", "Motives")), phone.spoilt) == (
        True,
        [],
    )
    advised = page.inner_text("#sheet .line")
    phone.enter("Do it")
    assert advised.removesuffix(".") in re.sub(r" \(.*?\)", "", page.inner_text("#story"))


def test_what_was_learned_of_a_player_is_shown_and_is_named_when_it_changes_a_move(phone):
    def bids(line_up, **settings):
        phone.fight(line_up, **settings)
        phone.enter(6, 1, 19, 18)
        return phone.page.inner_text("#headline")

    rules = {"motives.grapplers": "desperate", "motives.target": "desperate", "house_rules.hp_on_initiative": "false"}
    duel = {"target": "Ansa, Spider 6, hp 30", "grapplers": "Brel, Spider 6, hp 30", "changes": rules | DUEL["changes"]}
    sams = duel | {"target": f"{duel['target']}, player Sam"}
    assert bids(duel, ai="grapplers").startswith("Brel pays")
    turns = (["pay 1"] * 9, ["pay 0"] * 9, ["pass"])
    acts = [{"act": "dice", "dice": [6, 1, 19, 18]}, *({"act": "move", "moves": moves} for moves in turns)]
    for _ in range(8):
        name = phone.post("fights", line_up=sams, settings={"ai": "none"})["id"]
        phone.post(f"fights/{name}", number=0, acts=acts)
    assert bids(sams, ai="grapplers").startswith("Brel spends nothing.")
    assert phone.page.inner_text(".because.learned").startswith(
        "Sam has never given up a lead, so Brel doesn't chase it."
    )
    phone.fighter("Ansa")
    seen = phone.page.inner_text("#sheet .learned:not(:empty)")
    assert seen.startswith("Sam: has paid up to 9 HP; has never declined a lead; 8 contests seen.")


def test_the_ai_takes_over_a_side_and_its_move_can_be_replaced(phone):
    phone.fight(DUEL)
    phone.enter(1, 6, 19, 20)
    phone.tap("GM: overrules and settings", "AI and dice")
    phone.page.locator("#sheet").get_by_label("The AI runs").select_option("grapplers")
    phone.enter("Apply", "Ansa spends nothing.")
    assert phone.texts("#headline .line") == ["Held"]
    phone.fighter("Brel")
    assert "Nothing can be overruled" in phone.page.inner_text("#sheet-body")
    phone.tap("Close", re.compile("^AI: Brel"), "Play another move in its place", "HP paid by Brel: one more")
    assert phone.page.inner_text("#sheet [role=status]") == "Ansa 27 · Brel 29"
    phone.enter("Play this turn")
    assert (phone.hp, phone.scores) == ([4, 2], [27, 29])


def test_a_mended_die_keeps_legal_turns_overrules_and_reinforcements_and_tells_the_story_once(phone):
    def mend(die):
        phone.tap("Story", re.compile("^Ansa, grapple"))
        phone.enter(die)

    fight = phone.fight(DUEL)
    phone.enter(1, 6, 19, 20)
    acts = [
        {"act": "move", "moves": ["lower 0 1", "pay 0"]},
        {"act": "join", "line": "Oska, hp 2"},
        {"act": "hp", "who": 1, "hp": 2},
    ]
    phone.post(f"fights/{fight}", number=4, acts=acts)
    phone.page.reload()
    mend(17)  # now it is the HP that buys the excess
    assert (phone.scores[:2], phone.hp, phone.texts("#left-out")) == ([25, 27], [3, 2, 2], [])
    mend(10)
    assert (phone.scores[:2], phone.hp) == ([18, 28], [4, 2, 2])
    assert ("excess on Brel" in phone.page.inner_text("#left-out"), phone.sees("#left-out b")) == (True, True)
    story = phone.texts("#story li")
    assert len(story) == len(set(story)) > 5
    phone.enter("Undo")
    assert (phone.scores[:2], phone.texts("#left-out")) == ([25, 27], [])


def test_the_largest_fight_keeps_every_fighter_in_view(phone):
    phone.fight(DUEL | {"grapplers": "12x Dockhand, Mercenary 4, hp 11", "allies": "4x Porter, hp 12"})
    phone.enter("Do it")
    assert (len(phone.hp), in_view(phone), phone.sees("#pad [data-key=pass]")) == (17, True, True)
    phone.post(f"fights/{phone.name}", number=1, acts=[{"act": "skip"}, {"act": "dice", "dice": [1, 6, *[17] * 5]}])
    phone.page.reload()
    phone.reach(2)
    assert (in_view(phone), phone.sees("#fighters .score:not(:empty)"), phone.sees("#pad button")) == (True, True, True)


def test_markup_in_a_name_stays_text_and_documents_are_dark_and_name_no_flag(phone):
    page = phone.page

    def shows_it_as_text(where):
        assert MARKUP in where.text_content()
        assert where.locator("mark").count() == 0

    # By this motive they give up, of which a card and a report warn.
    phone.start(
        {
            "target": f"{MARKUP}, Mercenary 3, hp 4, STR +2",
            "grapplers": "Brel, hp 2",
            "changes": DUEL["changes"] | {"motives.grapplers": "timid"},
        }
    )
    shows_it_as_text(page.locator("#role-target"))
    phone.begin()
    phone.enter(1, 6, 19, 20)
    for part in ("#fighters", "#story", "#deck", "#spoken"):
        shows_it_as_text(page.locator(part))
    for buttons, ready in (
        (["Advice"], "dl"),
        (["Other"], "form"),
        (["Story"], ".story"),
        (["GM: overrules and settings", "Review"], ".review"),
    ):
        phone.tap(*buttons)
        page.wait_for_selector(f"#sheet {ready}", state="attached")
        shows_it_as_text(page.locator("#sheet-body"))
        assert "--" not in page.text_content("#sheet-body")
        phone.tap("Close")
    for button in ("Card", "Report"):
        phone.tap("GM: overrules and settings", button)
        printed = page.frame_locator("iframe").locator("body")
        printed.get_by_text(MARKUP).first.wait_for(state="attached")
        shows_it_as_text(printed)
        assert not re.search(r"--[a-z]", printed.inner_text())
        assert phone.spoilt == []
        paper = printed.evaluate("(body) => getComputedStyle(body).backgroundColor")
        assert max(map(int, re.findall(r"\d+", paper))) < 40
        phone.tap("Close")
    phone.go("")
    shows_it_as_text(page.locator("#going"))


def test_a_fighter_has_her_own_pronoun_and_a_beast_is_it(phone):
    line_up = {"target": "Ansa, Mercenary 3, hp 9, STR +2, pronoun she", "grapplers": "bear\nOska, hp 4"}
    phone.fight(line_up | {"changes": {"encounter.start": "held"}})
    told = ""
    for _ in range(2):  # a holder's choice, and then her boost
        phone.tap("Other")
        told += phone.page.inner_text("#sheet-body")
        phone.enter(re.compile("^(The holders all|Ansa tries no)"))
    assert re.search(r"With it outside.*She keeps", told, re.S)
    assert not re.search(r"(?i)\b(he|him|his)\b", told + phone.page.inner_text("#fight"))


def test_the_keyboard_alone_runs_a_fight(browser, server):
    with Phone(browser, server.link, touch=False) as desk:
        page, keys = desk.page, desk.page.keyboard
        desk.start(DUEL)
        page.reload()  # the form keeps what was typed
        page.wait_for_selector(".role :text-is('Brel')")
        desk.button("Start").press("Enter")
        desk.reach(0)

        keys.type("7\n")
        assert "must be from 1 to 6, not 7" in page.inner_text("#sheet-problem:not(:empty)")
        keys.press("Backspace")
        keys.type("1 6 19 =28\n")
        desk.reach(1)
        assert desk.scores == [27, 28]
        desk.button("Ansa pays 2 HP.").press("Space")
        page.wait_for_selector("#ask [data-key=do]")
        page.locator("#round").press("Enter")
        desk.reach(3)
        for number in (4, 5):
            keys.press("u")
            desk.reach(number)
        assert desk.scores == [27, 28]

        keys.press("g")
        desk.button("Add a fighter").press("Enter")
        page.get_by_label("A stat line").press_sequentially("Oska, hp 2, DEX 16, XP 65\n")
        desk.button("Read the scores by the classic table").press("Enter")
        desk.button("Add anyway").wait_for()
        assert ("Ignored: XP 65" in page.inner_text("#sheet .echoes"), desk.number) == (True, 5)
        desk.button("Add anyway").press("Enter")
        desk.reach(6)
        assert desk.texts("#fighters .name") == ["Ansa", "Brel", "Oska"]
