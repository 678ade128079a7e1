"""The party's HP, through the routes."""

import shutil

import pytest
from support import DATA
from web_support import BYAM, begin, enter, served

from grapplewise.app.running import RunningFight, SetHp, saved_logs

PARTY = f"{BYAM}, player Sam\nAnsa, Mercenary 3, hp 14, STR +1, player Kim"


def grabbed(name, by="Brel"):
    return {"picks": [{"role": "target", "group": "Party", "name": name}], "grapplers": f"{by}, hp 3"}


def save(page, text):
    answer = page.post(
        "/api/library", json={"act": "save", "kind": "group", "name": "Party", "text": text, "replace": True}
    )
    assert answer.status_code == 200, answer.text


@pytest.fixture
def page(tmp_path, monkeypatch):
    monkeypatch.setenv("GRAPPLEWISE_DATA", str(tmp_path))
    with served() as client:
        save(client, PARTY)
        yield client


def party(page):
    return page.get("/api/home").json()["party"]


def hp(page):
    return [each["hp"] for each in party(page)["characters"]]


def change(page, **keys):
    return page.post("/api/party", json={"version": party(page)["version"], **keys})


def wound(page, fight, points, who=0):
    return enter(page, fight, {"act": "hp", "who": who, "hp": points})


def test_an_undo_and_a_terminals_entry_reach_the_party_and_deleting_the_fight_heals_nobody(page):
    fight = begin(page, grabbed("Byam"))
    wound(page, fight, 7)
    assert hp(page) == [7, 14]
    enter(page, fight, {"act": "undo"})
    assert hp(page) == [12, 14]
    RunningFight.resume(saved_logs()[0]).enter(SetHp(0, 5))
    page.post(f"{fight}/delete", json={})
    assert hp(page) == [5, 14]


def test_of_two_open_fights_the_one_that_is_behind_cannot_write(page):
    first, second = (begin(page, grabbed("Byam")) for _ in range(2))
    wound(page, second, 4)
    (differs,) = wound(page, first, 11)["party"]["differ"]
    assert (differs["here"], differs["party"], hp(page)) == (11, 4, [4, 14])
    change(page, hp={"Byam": 11})
    assert page.get(first).json()["party"]["differ"] == []
    wound(page, first, 10)
    assert hp(page) == [10, 14]


def test_undoing_an_old_fight_does_not_undo_a_rest(page):
    fight = begin(page, grabbed("Byam"))
    for points in (9, 0):
        wound(page, fight, points)
    assert "Byam is down" in page.post(f"{fight}/again", json={}).json()["error"]
    change(page, rest=True)
    assert page.get(fight).json()["party"]["differ"] == []
    assert (len(enter(page, fight, {"act": "undo"})["party"]["differ"]), hp(page)) == (1, [12, 14])


def test_a_stale_or_impossible_change_is_refused_whole(page):
    seen = party(page)["version"]
    change(page, hp={"Ansa": 3})
    assert page.post("/api/party", json={"version": seen, "rest": True}).status_code == 409
    assert "from 0 to 14" in change(page, hp={"Byam": 2, "Ansa": 15}).json()["error"]
    assert hp(page) == [12, 3]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("hp 12", "hp 16", [7, 14]),
        ("hp 12", "hp 6", [6, 14]),
        ("hp 14", "hp 18", [7, 18]),
        ("hp 12", "hp 9/12", [9, 14]),
    ],
)
def test_an_edit_changes_present_hp_only_where_it_must(page, old, new, expected):
    change(page, rest=True, hp={"Byam": 7})
    save(page, PARTY.replace(old, new))
    assert hp(page) == expected


def test_wounds_that_the_roster_gives_can_be_rested_away(page):
    save(page, "Byam, hp 5/12")
    assert hp(page) == [5]
    change(page, rest=True)
    assert hp(page) == [12]


def test_a_typed_namesake_is_not_the_partys_and_is_said_not_to_be(page):
    change(page, hp={"Byam": 7})
    form = {"target": BYAM, "grapplers": "Brel, hp 3"}
    assert "not the party's Byam" in page.post("/api/line-up", json=form).json()["fighters"][0]["notes"][0]
    wound(page, begin(page, form), 2)
    assert hp(page) == [7, 14]


def test_a_saved_line_up_takes_the_party_as_it_is_on_the_day(page):
    change(page, hp={"Byam": 7})
    page.post("/api/library", json={"act": "save", "kind": "line-up", "name": "Ford", "line_up": grabbed("Byam")})
    save(page, PARTY.replace("hp 12", "hp 16").replace("Sam", "Lee"))
    fight = begin(page, {"scenario": "Ford"})
    byam = page.get(fight).json()["fighters"][0]
    assert (byam["hp"], byam["max_hp"], byam["player"]) == (7, 16, "Lee")
    wound(page, fight, 6)
    assert hp(page) == [6, 14]


def test_a_character_who_is_sent_to_another_grapple_is_followed_there(page):
    first = begin(
        page,
        grabbed("Byam") | {"picks": [*grabbed("Byam")["picks"], {"role": "allies", "group": "Party", "name": "Ansa"}]},
    )
    second = begin(page, {"target": "Tor, hp 5", "grapplers": "Oska, hp 3"}, beside=first)
    wound(page, first, 10, who=2)
    enter(page, first, {"act": "send", "who": 2, "to": second.rpartition("/")[2]})
    wound(page, second, 8, who=2)
    assert (hp(page), page.get(first).json()["party"]["differ"]) == ([12, 8], [])


def test_the_sample_of_format_1_opens_and_a_damaged_file_heals_nobody(page, tmp_path):
    path = shutil.copy(DATA / "formats/party-1.json", tmp_path / "library/party-hp.json")
    assert hp(page) == [7, 14]
    fight = begin(page, grabbed("Byam"))
    path.write_text(damaged := path.read_text()[:-20])
    assert "it is damaged" in party(page)["error"]
    assert "it is damaged" in page.post("/api/fights", json={"line_up": grabbed("Byam")}).json()["error"]
    assert ("not being kept" in wound(page, fight, 3)["party"]["error"], path.read_text()) == (True, damaged)
