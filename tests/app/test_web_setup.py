"""Setting a fight up, and the library, through the routes."""

import shutil
import tomllib

import pytest
from support import DATA
from web_support import BYAM, DUEL, KUTYA, begin, served

from grapplewise.app.running import strengths
from grapplewise.app.web.labels import _STRENGTHS, _SWITCHES
from grapplewise.app.web.switches import switches
from grapplewise.files import load_scenario
from grapplewise.files.replay import Journal
from grapplewise.files.roster import load_roster
from grapplewise.rules.systems import TABLE

PARTY = f"{BYAM}, player Sam\nAnsa, Mercenary 3, hp 14, STR +1, player Kim"


@pytest.fixture
def page(tmp_path, monkeypatch):
    monkeypatch.setenv("GRAPPLEWISE_DATA", str(tmp_path))
    with served() as client:
        yield client


def read(page, form, status=200):
    answer = page.post("/api/line-up", json=form)
    assert answer.status_code == status, answer.text
    return answer.json()


def library(page, act, name, kind="group", status=200, **keys):
    answer = page.post("/api/library", json={"act": act, "kind": kind, "name": name, **keys})
    assert answer.status_code == status, answer.text
    return answer.json()


def roles(reading):
    return [(each["role"], each["name"]) for each in reading["fighters"]]


def picks(**names):
    return [{"role": role, "group": "Party", "name": name} for role, name in names.items()]


def test_a_line_up_is_echoed_with_its_doubts_motives_and_rules(page):
    changes = {"motives.grapplers": "desperate", "house_rules.hp_cap": "2"}
    found = read(page, {"target": f"{BYAM}, XP 65", "grapplers": KUTYA, "changes": changes})
    assert [each["bonus"] for each in found["fighters"]] == [11, 7, 6, 8]
    assert found["ignored"] == ["Byam: ignored XP 65."]
    assert (found["story"], found["motives"]["grapplers"].startswith("desperate")) == ("arrest", True)
    assert (found["switches"]["house_rules.hp_cap"], found["switches"]["encounter.rounds"]) == ("2", "6")


def test_all_that_the_form_offers_is_taken(page):
    home = page.get("/api/home").json()
    assert {"alley", "byam", "swarm", "mecha"} <= {each["name"] for each in home["scenarios"]}
    forms = [{"scenario": each["name"]} for each in home["scenarios"]]
    for name in ("alley", "swarm", "mecha"):
        for control in read(page, {"scenario": name})["controls"]:
            values = [value for value, _ in control["values"]] or ["3", *["none"] * bool(control["empty"])]
            forms += [{"scenario": name, "changes": {control["place"]: value}} for value in values]
    forms += [DUEL | {"changes": {"motives.target": name}} for name in home["motives"]]
    forms += [DUEL | {"changes": {"story": story["name"]}} for story in home["stories"]]
    forms += [DUEL | {"picks": [{"role": "grapplers", "name": each["name"]}]} for each in home["monsters"]]
    for form in forms:
        read(page, form)


def test_every_switch_value_and_agent_has_a_plain_label():
    for system in TABLE:
        for place, values in switches(system).items():
            assert _SWITCHES[place].help
            assert set(_SWITCHES[place].values) in ({*values}, {*values, "none"}), place
    assert set(strengths()) <= set(_STRENGTHS)


def test_a_bad_value_is_named_by_its_label_and_another_systems_switch_is_set_aside(page):
    assert read(page, DUEL | {"changes": {"house_rules.hp_cap": "x"}}, 400)["error"].startswith("Most HP on one roll: ")
    found = read(page, DUEL | {"scenario": "swarm", "changes": {"house_rules.hp_cap": "2", "encounter.rounds": "2"}})
    assert (found["unused"], found["switches"]["encounter.rounds"]) == (["Most HP on one roll"], "2")
    assert (found["fighters"], found["forms"]["target"]["tables"][0]["name"]) == ([], "Sir Aldous")


def test_half_a_line_up_is_read_as_far_as_it_goes(page):
    found = read(page, {"grapplers": KUTYA, "grabbed": ""}, 400)
    assert (found["error"], found["missing"]) == ("choose who is grabbed", True)
    assert roles(found) == [("grapplers", name) for name in ("Myk", "Bambel", "Loga")]
    assert roles(read(page, {"grapplers": KUTYA}))[0] == ("target", "Myk")  # as the first release read it
    found = read(page, DUEL | {"allies": "5x Porter, hp 3"}, 400)
    assert (list(found["problems"]), "#" in found["error"]) == (["allies"], False)


def test_a_whole_sheet_as_the_target_asks_which_is_grabbed(page):
    found = read(page, DUEL | {"target": KUTYA, "grabbed": "Loga"})
    assert (found["candidates"], roles(found)[0]) == (["Myk", "Bambel", "Loga"], ("target", "Loga"))
    assert found["ignored"] == ["Only Loga is grabbed, so this fight leaves out Myk and Bambel."]
    assert [role for role, _ in roles(read(page, {"target": KUTYA}))] == ["target", "grapplers", "grapplers"]


def test_a_new_target_leaves_out_the_old_ones_own_critical_and_says_so(page):
    found = read(page, {"scenario": "byam", "target": DUEL["target"]})
    assert found["ignored"] == ["Throw was Byam's own critical, so it is left out."]


def test_the_party_is_an_ordinary_roster_whose_players_reach_the_fight(page, tmp_path):
    library(page, "save", "Party", text=PARTY)
    assert [each.player for each in load_roster(tmp_path / "library/Party.txt").readings] == ["Sam", "Kim"]
    ogres = [{"role": "grapplers", "name": "ogre"}] * 2
    view = page.get(begin(page, {"picks": picks(target="Byam", allies="Ansa") + ogres})).json()
    assert [(row["name"], row["role"], row["player"]) for row in view["fighters"]] == [
        ("Byam", "target", "Sam"),
        ("Ogre 1", "grappler", ""),
        ("Ogre 2", "grappler", ""),
        ("Ansa", "ally", "Kim"),
    ]


def test_nothing_saved_is_lost_by_replacing_or_deleting(page):
    def texts(found):
        return {name: page.get(f"/api/library/{name}").json()["text"] for name in found["groups"]}

    library(page, "save", "Dock thugs", text="2x Thug, hp 4")
    assert "already" in library(page, "save", "dock THUGS", status=400, text="Oska, hp 2")["error"]
    assert "no fighters" in library(page, "save", "Dock thugs", status=400, text="oops", replace=True)["error"]
    assert texts(library(page, "save", "Dock thugs", text="Oska, hp 2", replace=True)) == {"Dock thugs": "Oska, hp 2\n"}
    found = library(page, "delete", "Dock thugs")
    assert (found["groups"], {each["name"] for each in found["deleted"]}) == ([], {"Dock thugs", "Dock thugs #2"})
    assert texts(library(page, "restore", "Dock thugs #2")) == {"Dock thugs": "Oska, hp 2\n"}
    found = library(page, "restore", "Dock thugs")
    assert (texts(found), len(found["deleted"])) == ({"Dock thugs": "2x Thug, hp 4\n"}, 1)


@pytest.mark.parametrize("name", ["../up", "a/b", "a\\b", "", ".hidden", "NUL", "gang#2", "x" * 61, "a\0b"])
def test_a_name_that_is_no_plain_file_name_is_refused(page, tmp_path, name):
    library(page, "save", name, status=400, text="Oska, hp 2")
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == []


def test_files_put_in_the_folder_by_hand_are_offered_or_say_why_not(page, tmp_path):
    (tmp_path / "library").mkdir()
    (tmp_path / "library/party.csv").write_bytes("Name;Player;HP\r\nZoë;Sam;9\r\n".encode("cp1252"))
    (tmp_path / "library/notes.txt").write_text("Buy dice.")
    home = page.get("/api/home").json()
    (zoe,) = home["party"]["characters"]
    assert (home["library"]["groups"], zoe["name"], zoe["player"]) == (["Party", "notes"], "Zoë", "Sam")
    assert page.get("/api/library/notes").json()["error"].startswith("no fighters were found")
    gone = read(page, DUEL | {"picks": picks(allies="Byam")}, 400)
    assert (gone["lost_picks"], "no longer in" in gone["problems"]["allies"]) == ([0], True)


def test_a_saved_line_up_is_an_ordinary_scenario(page, tmp_path):
    form = DUEL | {"allies": "Tor, hp 5", "changes": {"story": "brawl", "house_rules.bidding": "single"}}
    library(page, "save", "Tavern", "line-up", line_up=form)
    saved = load_scenario(tmp_path / "library/Tavern.toml")
    assert (saved.story, saved.setup.house_rules.bidding, saved.setup.allies[0].name) == ("brawl", "single", "Tor")
    assert roles(read(page, {"scenario": "Tavern"})) == roles(read(page, form))
    assert "a scenario already" in library(page, "save", "Alley", "line-up", 400, line_up=form)["error"]


def test_renaming_never_takes_anothers_name(page):
    for name in ("Thugs", "Guards"):
        library(page, "save", name, text=f"2x {name}, hp 4")
    library(page, "save", "Tavern", "line-up", line_up=DUEL)
    assert "already" in library(page, "rename", "Thugs", status=400, to="guards")["error"]
    assert "a scenario already" in library(page, "rename", "Tavern", "line-up", 400, to="alley")["error"]
    library(page, "rename", "Thugs", status=400, to="../up")
    assert library(page, "rename", "Thugs", to="THUGS v1.2")["groups"] == ["Guards", "THUGS v1.2"]


def test_a_saved_group_with_ability_scores_fights_as_it_was_shown(page):
    shown = library(page, "save", "Party", text="Byam, hp 9, STR 16")["fighters"][0]["bonus"]
    assert read(page, {"picks": picks(target="Byam"), "grapplers": "Brel, hp 3"})["fighters"][0]["bonus"] == shown == 2


@pytest.mark.parametrize("system", ["swarm", "mecha"])
def test_another_systems_fighters_come_back_from_its_forms_unchanged(page, tmp_path, system):
    forms = read(page, {"scenario": system})["forms"]
    tables = {role: form["tables"] for role, form in forms.items()}
    library(page, "save", "Mine", "line-up", line_up={"scenario": system, "tables": tables})
    assert load_scenario(tmp_path / "library/Mine.toml").setup == load_scenario(system).setup


def test_the_first_screen_reads_only_the_newest_fights_and_no_group(page, tmp_path, monkeypatch):
    begin(page)
    (log,) = (tmp_path / "fights").iterdir()
    (tmp_path / "library").mkdir()
    for number in range(44):
        shutil.copy(log, log.with_stem(f"copy-{number}"))
        (tmp_path / f"library/{number}.txt").write_text("Oska, hp 2")
    opened, real = [], Journal.__init__
    monkeypatch.setattr(Journal, "__init__", lambda journal, path: opened.append(path) or real(journal, path))
    monkeypatch.setattr("grapplewise.app.web.library.load_roster", None)
    home = page.get("/api/home").json()
    assert (len(opened), len(home["fights"]), home["older"], len(home["library"]["groups"])) == (20, 20, 25, 44)
    older = [page.get(f"/api/fights?skip={skip}").json() for skip in (20, 40)]
    assert len({each["id"] for part in (home, *older) for each in part["fights"]}) == 45


def test_what_a_killed_server_left_half_written_is_removed_at_the_next_start(page, tmp_path):
    library(page, "save", "Thugs", text="2x Thug, hp 4")
    parts = [tmp_path / "library/.Thugs.txt.77.part", tmp_path / "library/deleted/.Thugs.txt.77.part"]
    for part in parts:
        part.write_text("2x Th")
    with served() as restarted:
        assert restarted.get("/api/library/Thugs").json()["text"] == "2x Thug, hp 4\n"
    assert not any(part.exists() for part in parts)


def test_a_built_ins_motives_go_with_its_fighters_and_a_chosen_one_stays(page):
    form = {"scenario": "alley", "target": "Korr, Mercenary 6, hp 40, sword"}
    assert read(page, {"scenario": "alley"})["story"] == ""
    found = read(page, form)
    assert (found["story"], found["switches"]["encounter.secure"]) == ("arrest", "2")
    assert read(page, {"scenario": "spiders", "grapplers": "bear"})["story"] == "prey"
    motives = read(page, form | {"changes": {"motives.target": "timid"}})["motives"]
    assert (motives["target"].startswith("timid"), motives["grapplers"]) == (True, found["motives"]["grapplers"])


def test_a_line_up_is_saved_with_no_defaults(page, tmp_path):
    library(page, "save", "Duel", "line-up", line_up=DUEL)
    saved = tomllib.loads((tmp_path / "library" / "Duel.toml").read_text())
    assert (saved.keys(), saved["encounter"]) == (
        {"format", "title", "target", "grapplers", "encounter"},
        {"rounds": 1},
    )
    assert saved["grapplers"] == [{"name": "Brel", "hp": 3, "class": "Spider", "level": 5, "str": 3}]


def test_a_line_up_that_an_earlier_release_saved_is_offered_whole(page, tmp_path):
    (tmp_path / "library").mkdir()
    shutil.copy(DATA / "released" / "0.2.0" / "saved.toml", tmp_path / "library")
    found = read(page, {"scenario": "saved"})
    assert (len(found["fighters"]), found["story"], found["switches"]["encounter.rounds"]) == (4, "arrest", "4")
