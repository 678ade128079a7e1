"""The routes, called as the page calls them."""

import json
import re
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import reduce
from itertools import product
from math import prod
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import ROOT
from web_support import DUEL, KUTYA, begin, dice, enter, served, until

from grapplewise.agents import odds
from grapplewise.agents.advisor.questions import outlook
from grapplewise.app.running import RunningFight, Settings, saved_logs
from grapplewise.app.web import fights
from grapplewise.app.web.offers import thrown
from grapplewise.files import change_scenario, load_scenario, save_scenario
from grapplewise.files.replay import Journal
from grapplewise.files.roster import parse_roster, roster_scenario

SCENARIO = change_scenario(
    roster_scenario(parse_roster(DUEL["target"]), parse_roster(DUEL["grapplers"])), {"encounter.rounds": 1}
)


@pytest.fixture
def page(tmp_path, monkeypatch):
    monkeypatch.setenv("GRAPPLEWISE_DATA", str(tmp_path))
    with served() as client:
        yield client


def worked_out(page, kind):
    def finished():
        answer = page.post(f"/api/papers/{kind}", json={"line_up": DUEL}).json()
        assert not answer["error"]
        return answer["result"]

    return until(finished)


def test_the_page_can_never_name_a_file_or_code(page, tmp_path):
    scenario, roster = tmp_path / "mine.toml", tmp_path / "gang.txt"
    save_scenario(load_scenario("alley"), scenario)
    roster.write_text(KUTYA)
    RunningFight.start(SCENARIO, tmp_path / "outside.jsonl", Settings(ai="none"))
    for body, cause in (
        ({"line_up": {"scenario": str(scenario)}}, "unknown scenario"),
        ({"line_up": DUEL | {"picks": [{"role": "allies", "group": str(roster), "name": "Myk"}]}}, "no saved group"),
        ({"line_up": {"scenario": "alley", "grapplers": str(roster)}}, "grapplers: "),
        ({"line_up": DUEL, "settings": {"strength": "json:loads"}}, "not built in"),
        ({"line_up": DUEL, "log": str(tmp_path / "new.jsonl")}, "unknown key"),
    ):
        answer = page.post("/api/fights", json=body)
        assert (answer.status_code, cause in answer.json()["error"]) == (400, True), answer.text
    assert saved_logs() == []
    for name in ("../outside", str(tmp_path / "outside"), "outside"):
        assert page.post("/api/papers/review", json={"fight": name}).status_code == 404
    for path in ("/page/..%2Froutes.py", "/page/routes.py", "/docs", "/openapi.json", "/papers/odds/x"):
        assert page.get(path).status_code == 404


def test_files_named_on_the_command_line_are_offered(page, tmp_path):
    save_scenario(SCENARIO, tmp_path / "docks.toml")
    RunningFight.start(SCENARIO, tmp_path / "tuesday.jsonl", Settings(ai="none"))
    with served(tmp_path / "docks.toml", tmp_path / "tuesday.jsonl") as client:
        home = client.get("/api/home").json()
        assert (home["scenarios"][0]["name"], home["fights"][0]["id"]) == ("docks", "tuesday")
        enter(client, "/api/fights/tuesday", dice(3))
    assert Journal(tmp_path / "tuesday.jsonl").history.number == 1


def test_the_same_entry_from_many_tabs_at_once_is_made_once(page):
    fight = begin(page)
    with ThreadPoolExecutor(8) as tabs:
        answers = list(tabs.map(lambda _: page.post(fight, json={"number": 0, "acts": [dice(3)]}), range(8)))
    assert sorted(answer.status_code for answer in answers) == [200] + [409] * 7
    assert Journal(saved_logs()[0]).history.number == 1


def test_advice_can_be_sent_back_as_it_came(page):
    fight = begin(page)
    view = enter(page, fight, dice(1, 6, 19, 20))
    assert [row["score"] for row in view["fighters"]] == [27, 28]
    tip = page.get(f"{fight}/advice?why=true").json()
    assert (tip["number"], tip["side"]) == (view["number"], "target")
    assert re.fullmatch(rf"{re.escape(tip['instruction'])}: {re.escape(tip['outcome'])}", tip["line"])
    assert "Motives" in dict(tip["why"])
    assert enter(page, fight, {"act": "move", "moves": tip["moves"]})["side"] == "grapplers"


def test_advice_in_the_middle_of_a_turn_is_for_the_rest_of_it(page):
    fight = begin(page, DUEL | {"grapplers": "Brel, hp 1"})
    enter(page, fight, dice(1, 6, 19, 2), {"act": "move", "moves": ["pay 0"], "done": False})
    tip = page.get(f"{fight}/advice").json()
    assert (tip["instruction"], tip["outcome"]) == ("Ansa spends no more", "one critical beats none.")


def test_the_pad_marks_the_dice_that_make_a_critical(page):
    fight = begin(page)
    rolls = enter(page, fight, dice(1, 6))["rolls"]
    assert [(roll["whose"], roll["sum"]) for roll in rolls] == [("Ansa", "d20 + 8"), ("Brel", "d20 + 8")]
    assert [key["die"] for key in rolls[0]["keys"] if key["meets"]] == [17, 18, 19, 20]


def test_every_overrule_reaches_the_fight(page):
    fight = begin(page)
    enter(
        page, fight, {"act": "bonus", "who": 1, "roll": "grapple", "change": -2}, {"act": "first", "side": "grapplers"}
    )
    enter(page, fight, dice(19, {"total": 26}))
    enter(page, fight, {"act": "hp", "who": 0, "hp": 1}, {"act": "score", "who": 0, "score": 31})
    view = enter(page, fight, {"act": "range", "who": 0, "low": 1, "high": 3}, {"act": "join", "line": "2x Oska, hp 2"})
    ansa, brel, *joined = view["fighters"]
    assert (view["side"], ansa["score"], ansa["jack"], ansa["believed"]) == ("grapplers", 31, True, [1, 3])
    assert (brel["score"], [row["name"] for row in joined]) == (26, ["Oska 1", "Oska 2"])
    places = [enter(page, fight, act)["fighters"][2]["place"] for act in ({"act": "remove", "who": 2}, {"act": "undo"})]
    assert [*places, enter(page, fight, {"act": "redo"})["fighters"][2]["place"]] == ["gone", "free", "gone"]
    assert enter(page, fight, {"act": "settings", "ai": "none", "strength": "never"})["settings"]["strength"] == "never"


_WORDS = st.sampled_from(["pass", "pay 0", "target", "grapple", "alley", "Oska, hp 2", "\ud800", "", "none"])
_KEYS = st.sampled_from(
    "who hp dice total moves done line side roll change low high score ai seed strength "  # noqa: SIM905
    "scenario target grapplers changes encounter.rounds motives.target fight line_up at to ally player "
    "title picks role group name allies kind text act pick tables rest".split()
)
_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 6) | st.integers() | st.floats() | _WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(_KEYS, inner, max_size=3),
    max_leaves=5,
)
_ACTS = st.sampled_from(
    [
        "dice",
        "move",
        "join",
        "hp",
        "bonus",
        "score",
        "first",
        "remove",
        "range",
        "settings",
        "mend",
        "replay",
        "rename",
        "player",
        "send",
        "throw",
        "x",
    ]
)


def test_any_request_gets_an_answer_or_a_reason(page):
    fight = begin(page, strength="never")

    @settings(max_examples=80)
    @given(_ACTS, st.dictionaries(_KEYS, _VALUES, max_size=3), _VALUES)
    def check(act, keys, anything):
        number = page.get(fight).json()["number"]
        entry = {"number": number, "acts": [keys | {"act": act}]}
        for path, body in (
            (fight, anything),
            ("/api/line-up", keys),
            ("/api/fights", anything),
            ("/api/library", keys),
            ("/api/party", keys),
            (fight, entry),
        ):
            answer = page.post(path, content=json.dumps(body), headers={"content-type": "application/json"})
            assert answer.status_code == 200 or (answer.status_code in (400, 404) and answer.json()["error"])
        assert answer.status_code == 200 or page.get(fight).json()["number"] == number

    check()
    for broken in (b"", b"{", b"\xff\xfe\xfd", b"[" * 100_000, b"9" * 5000):
        answer = page.post(fight, content=broken, headers={"content-type": "application/json"})
        assert answer.json() == {"error": "the request is not a valid JSON object"}


def test_a_damaged_log_is_listed_with_its_cause_and_left_alone(page):
    begin(page)
    later = saved_logs()[0].with_name("later.jsonl")
    later.write_text(text := saved_logs()[0].read_text().replace('"format": 3', '"format": 99', 1))
    standings = {each["id"]: each["standing"] for each in page.get("/api/home").json()["fights"]}
    assert "format 99" in standings.pop("later")
    assert list(standings.values()) == ["round 1 of 1"]
    assert "format 99" in page.get("/api/fights/later").json()["error"]
    assert later.read_text() == text


def test_a_fight_that_made_room_for_others_opens_again(page, monkeypatch):
    monkeypatch.setattr(fights, "_MOST_OPEN", 1)
    first, second = begin(page), begin(page)
    assert [enter(page, fight, dice(2))["number"] for fight in (first, second, first)] == [1, 1, 2]


def test_the_odds_are_those_of_the_command(page):
    found = worked_out(page, "odds")
    assert {each["result"]: each["p"] for each in found["results"]} == odds(SCENARIO).p
    assert [note.partition(":")[0] for note in found["notes"][-2:]] == ["Motives", "Basis"]


def test_the_whole_fights_odds_are_the_advisors(page):
    found = worked_out(page, "fight-odds")
    assert {each["result"]: each["p"] for each in found["results"]} == pytest.approx(outlook(SCENARIO).p)
    assert found["notes"][0].startswith("Story: arrest")


def test_a_tap_whose_answer_was_lost_is_made_once_even_after_a_restart(page):
    fight, entry = begin(page), {"number": 0, "acts": [dice(3)], "tap": "a1"}
    first = page.post(fight, json=entry).json()
    with served() as restarted:
        assert restarted.post(fight, json=entry).json() == first
        assert restarted.post(fight, json=entry | {"tap": "b2"}).status_code == 409
    assert Journal(saved_logs()[0]).history.number == 1


def test_every_unfinished_fight_is_listed_and_any_can_be_renamed_run_again_deleted_and_brought_back(page):
    def listed(key):
        return {each["id"]: each["title"] for each in page.get("/api/home").json()[key]}

    first, *_ = (begin(page) for _ in range(14))
    name = enter(page, first, dice(1, 6, 19, 20))["id"]
    enter(page, first, {"act": "rename", "title": "At the docks"})
    assert (len(listed("fights")), listed("fights")[name]) == (14, "At the docks")

    again = page.post(f"{first}/again", json={}).json()
    assert (again["title"], again["number"], again["id"] != name) == ("At the docks", 0, True)

    before = page.get(first).json()
    deleted = page.post(f"{first}/delete", json={}).json()["id"]
    assert (page.get(first).status_code, name in listed("fights")) == (404, False)
    assert listed("deleted") == {deleted: "At the docks"}
    assert page.post(f"/api/fights/{deleted}/restore", json={}).status_code == 200
    assert (page.get(first).json(), listed("deleted")) == (before, {})


def test_a_scene_refuses_one_fighter_in_two_fights_and_can_be_deleted_whole(page):
    first = begin(page)
    refused = page.post("/api/fights", json={"line_up": DUEL, "beside": first.rpartition("/")[2]})
    assert ("Ansa is in fight 1 already" in refused.json()["error"], page.get(first).json()["scene"]) == (True, None)
    second = begin(page, {"target": "Tor, hp 5", "grapplers": "Oska, hp 2"}, beside=first)
    assert [each["name"] for each in page.get(first).json()["scene"]["grapples"]] == ["Ansa", "Tor"]
    lone = page.get(begin(page)).json()["id"]
    astray = page.post(first, json={"number": 0, "acts": [{"act": "send", "who": 1, "to": lone}]})
    assert "only to another fight of the same scene" in astray.json()["error"]

    deleted = page.post(f"{second}/delete", json={"scene": True}).json()["id"]
    assert [each["id"] for each in page.get("/api/home").json()["fights"]] == [lone]
    page.post(f"/api/fights/{deleted}/restore", json={})
    assert len(page.get(second).json()["scene"]["grapples"]) == 2


def test_each_critical_effect_says_what_it_does_where_it_is_offered(page):
    fight = begin(page, {"target": "Ansa, Mercenary 9, hp 4, STR +4, weapon: dagger", "grapplers": "Brel, hp 30"})
    enter(page, fight, {"act": "move", "moves": ["pass"]})  # the grapplers don't give up
    enter(page, fight, {"act": "move", "moves": ["strike 0 1"]})
    view = enter(page, fight, dice(19))
    while view["step"] != "effect":
        view = enter(page, fight, dice(1) if view["rolls"] and not view["side"] else {"act": "skip"})
    assert len(view["choices"]) > 1
    assert all(choice["help"].endswith(".") for choice in view["choices"] if choice["verb"] == "effect")


@pytest.mark.parametrize("scenario", ["swarm", "mecha"])
def test_other_systems_run_to_their_end(page, scenario):
    fight = begin(page, {"scenario": scenario, "changes": {"encounter.rounds": "1"}}, ai="grapplers", seed=1)
    view = page.get(fight).json()
    assert (view["overrules"], view["documents"]) == ([], ["fight-odds", "review"])
    while not view["ending"]:
        advice = page.get(f"{fight}/advice").json()
        act = {"act": "move", "moves": advice["moves"]} if advice else dice(view["rolls"][0]["keys"][-1]["die"])
        view = enter(page, fight, act)
    assert view["ending"]["name"] in load_scenario(scenario).setup.RESULT_NAMES.values()
    assert "has no card" in page.post("/api/papers/card", json={"fight": view["id"]}).json()["error"]


def test_the_first_screen_links_to_the_gms_screen(page):
    assert 'href="/papers/screen"' in page.get("/").text
    assert "when NPCs spend HP" in page.get("/papers/screen").text


@pytest.mark.parametrize(
    ("scenario", "opening"),
    [
        ({"scenario": "swarm", "changes": {"encounter.pin_total": "3"}}, []),
        ({"scenario": "mecha"}, ["restrain 0 right_arm"]),
    ],
)
def test_real_throws_give_each_outcome_as_often_as_the_game_does(page, scenario, opening):
    fight = begin(page, scenario)
    for move in opening:
        enter(page, fight, {"act": "move", "moves": [move]})
    moment = Journal(saved_logs()[0]).history.now

    def sums(throw):
        handfuls = [(int(count or 1), int(sides)) for count, sides in re.findall(r"(\d*)d(\d+)", throw["dice"])]
        return Counter(map(sum, product(*(range(1, sides + 1) for count, sides in handfuls for _ in range(count)))))

    found, throws = Counter(), [sums(throw) for throw in page.get(fight).json()["throws"]]
    for shown in product(*throws):
        found[thrown(moment, shown)] += prod(
            each[total] / each.total() for each, total in zip(throws, shown, strict=True)
        )
    assert found == pytest.approx(dict(moment.fight.chances(moment.state)))
    refused = page.post(fight, json={"number": len(opening), "acts": [{"act": "throw", "dice": [21] * len(throws)}]})
    assert "must be from 1 to 20, not 21" in refused.json()["error"]


@pytest.mark.parametrize("ai", ["target", "grapplers"])
def test_every_turn_on_offer_can_be_played_and_every_headline_has_a_reason(page, ai):
    rng, fight = Random(1), begin(page, {"scenario": "byam"}, ai=ai, seed=1)
    view, reasons = page.get(fight).json(), []
    while not view["ending"]:
        moment = Journal(saved_logs()[0]).history.now
        for offer in view["offers"]:
            reduce(lambda now, move: now.after(now.move(move)), ["pass"] * offer["pass"] + offer["moves"], moment)
        if view["headline"]:
            reasons.append(page.get(f"{fight}/advice?at={view['headline']['at']}").json()["because"])
        act = {"act": "move", "moves": [rng.choice(view["choices"][:2])["move"]]} if view["side"] else dice()
        view = enter(page, fight, {"act": "skip"} if view["step"] == "give_up" else act)
    assert reasons and all(re.fullmatch(r"[A-Z][^.%]+\.", reason) for reason in reasons)


def test_the_docs_list_every_route_and_no_other():
    routes = set()
    for source in (ROOT / "app/web/routes").glob("*.py"):
        for block in source.read_text().split("APIRouter(")[1:]:
            prefix = re.match(r'(?:prefix="(.*?)")?', block)[1] or ""
            for method, path in re.findall(r'@router\.(\w+)\("(.*?)"', block):
                routes.add(("POST" if method == "post" else "GET", prefix + path))
    listed = re.findall(r"`(GET|POST) (\S+)`", (ROOT / "docs/serve.md").read_text(), re.MULTILINE)
    assert routes == set(listed)
    assert len(routes) > 5


def test_no_script_builds_markup_from_text():
    scripts = list((ROOT / "app/web/page").glob("*.js"))
    assert scripts
    for script in scripts:
        assert not re.search(r"(inner|outer|Adjacent)HTML|document\.write|srcdoc|https?:", script.read_text()), script
