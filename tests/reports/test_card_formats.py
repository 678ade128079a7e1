import json
import re
from dataclasses import replace
from html import unescape

import pytest
from markdown_it import MarkdownIt
from support import DATA, scenario

from grapplewise.agents.cards.habits import Lines, Topic
from grapplewise.agents.cards.maker import Card
from grapplewise.agents.cards.rivals import Cost, Gain
from grapplewise.agents.cards.tactics import Action, Condition, Fact, Rule, load_tactics
from grapplewise.files import load_scenario
from grapplewise.files.scenario import save_scenario
from grapplewise.reports.card import card_html, card_markdown, card_text
from grapplewise.reports.card.face import face
from grapplewise.reports.studies import cards
from grapplewise.rules import BadInput, Side
from grapplewise.solver.reads import TYPICAL

STORED = DATA / "formats" / "card-1.json"
NAMES = ["<b>Ann</b>", "[red]", "=1+1", "*a*|_b_"]


def card_for(found, exact=True, gives_up=False):
    rules = (Rule(Action.TAKE, 1, 2, (Condition(Fact.THEIR_CRITICALS, "at_least", 1),)),)
    tactics, figures = replace(load_tactics(STORED), rules=rules), (Gain(0.1), Cost(0.02, 0.12), Gain(-0.03))
    worths = {Topic.INITIATIVE: 0, Topic.EFFECTS: 0.1, Topic.STEPPING_OUT: 0.9}
    lines = Lines(tactics.habits, worths, {}, exact, gives_up)
    return Card(found, tactics, None, False, TYPICAL, *figures, 0.3, lines, None, dict)


def shown(html):
    return unescape(re.sub(r"<[^>]*>", "", html))


@pytest.fixture
def duel(tmp_path):
    path = tmp_path / "duel.toml"
    save_scenario(scenario({"hp": 4, "level": 8}, [{"hp": 6, "level": 8}], encounter={"rounds": 2}), path)
    return path


def test_the_alleys_dice():
    grapplers, target = face(card_for(load_scenario("alley"))).grids
    assert grapplers.header == ["Grapplers", "HP", "Half", "Floor", "Three", "Two", "Alone"]
    assert grapplers.rows[2:4] == [
        ["Bambel", "5", "3", "3", "+6/19", "+5/20", "+3/–"],
        ["Jack", "≤2", "", "", "+5/20", "+4/–", "+2/–"],
    ]
    assert target.rows == [["Byam", "12", "6", "1", "+11/14", "+14/11"], ["Jack", "≤5", "", "", "+10/15", "+13/12"]]


def test_fighters_who_are_alike_share_a_row():
    assert [row[0] for row in face(card_for(load_scenario("zero-levels"))).grids[0].rows] == ["Recruit 1–4", "Jack"]


def test_names_stay_text():
    card = card_for(scenario({"name": NAMES[0]}, [{"name": name, "level": len(name)} for name in NAMES[1:]]))
    pages = [card_html(card), MarkdownIt("commonmark").enable("table").render(card_markdown(card))]
    for text in (card_text(card), *map(shown, pages)):
        assert all(name in text for name in NAMES)
        assert f"{NAMES[0]} has a critical" in " ".join(text.split())
    assert not any("<b>Ann" in page or "<em>" in page for page in pages)


def test_an_estimate_says_so_in_every_format():
    exact = card_for(load_scenario("alley"))
    rough = replace(card_for(exact.scenario, exact=False), gain=Gain(0.1, 0.01), worst_case=Gain(-0.03, 0.01))
    for layout in (card_text, card_markdown, card_html):
        sure, unsure = (" ".join(layout(card).split()) for card in (exact, rough))
        assert "it does 0.03 HP worse" in sure
        assert "estimated" not in sure
        assert all("A figure is an estimate" in each for each in (sure, unsure))
        assert "an estimated 0.10 HP against a typical player" in unsure
        assert "it does an estimated 0.03 HP worse" in unsure
        assert "exact" not in unsure.rpartition("</style>")[2]


def test_a_card_says_first_when_giving_up_decides_it_and_names_its_story():
    found = load_scenario(DATA / "fights" / "mob.toml")
    for layout in (card_text, card_markdown, card_html):
        attack, leave = (
            shown(layout(card_for(found, gives_up=each)).rpartition("</style>")[2]) for each in (False, True)
        )
        assert f"{found.story} (if held, " in attack
        assert "give up before" not in attack
        assert leave.index("give up before") < leave.index("story") < leave.index("Pay up to 2 HP")
    assert face(card_for(found)).grids[0].header[4:] == ["Four", "Three", "Two", "Alone"]


def test_a_card_leads_with_what_is_worth_most():
    lines = face(card_for(load_scenario("alley"))).habits
    assert [(line.label, line.worth) for line in lines] == [
        ("Stepping out", "+0.9"),
        ("Contests", "+0.3"),
        ("Critical blows", "+0.1"),
        ("Never", ""),
    ]
    assert lines[-1].words == "Pay for initiative."


def test_the_ending_picks_the_format(cli, duel, tmp_path):
    printed = cli("card", duel).out
    for name, start in {"a.txt": printed, "a.MD": "# Ansa against Brel", "a.html": "<!doctype html>"}.items():
        assert cli("card", duel, "--out", tmp_path / name)[:2] == (0, "")
        assert (tmp_path / name).read_text(encoding="utf-8").startswith(start)
    assert "1. " in printed


def test_a_stored_card_is_what_json_prints_and_play_loads_it(cli, duel, tmp_path):
    path = tmp_path / "card.json"
    answer = cli("card", duel, "--side", "target", "--against", "cheapest-lead:1", "--out", path, "--json").json
    assert json.loads(path.read_text(encoding="utf-8")) == answer
    assert list(answer["costs"]) == ["exact", "all-in", "cheapest-lead:1"]
    assert load_scenario(answer["scenario"]) == load_scenario(duel)
    plan = load_tactics(path)
    assert plan.side is Side.TARGET
    assert 0 < len(plan.rules) == len(answer["words"]["rules"]) <= 3
    assert cli("play", duel, "--ai", "both", "--strength", path, "--seed", 1, "--log", tmp_path / "log").status == 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["alley", "--out", "card.pdf"], "must end in one of .txt, .md, .html"),
        (["alley", "--out", "no/such/card.md"], "is not a folder"),
        (["alley", "--side", "grapler"], "Did you mean 'grapplers'"),
        (["alley", "--against", "exakt"], "Did you mean 'exact'"),
        (["alley", "--against", "cheapest-lead"], "needs a limit"),
        (["alley", "--from", "never", "--against", "exact"], "not both"),
        (["swarm"], "only the bhakashal system"),
    ],
)
def test_bad_input_names_its_cause(cli, arguments, cause):
    ran = cli("card", *arguments)
    assert (ran.status, ran.out) == (2, "")
    assert cause in ran.err


def test_the_second_format_opens():
    path = STORED.with_stem("card-2")
    stored, tactics = json.loads(path.read_bytes()), load_tactics(path)
    assert {rule.action for rule in tactics.rules} <= {Action.TAKE, Action.KEEP}
    assert list(tactics.habits.effects) == stored["habits"]["effects"] != []


def test_the_first_format_still_opens():
    plan = load_tactics(STORED)
    assert (plan.side, plan.grapplers_floor, plan.habits.step_out.who) == (Side.GRAPPLERS, "half", 3)
    assert [(rule.action, rule.limit) for rule in plan.rules[:2]] == [(Action.KEEP, 2), (Action.TAKE, 1)]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format": 3, "rules": "new"}, "later Grapplewise"),
        ({"rules": [{"action": "win", "limit": 1}] * 7}, "from 0 to 6"),
        ({"rules": [{"action": "win", "limit": "a"}]}, "limit: needs a whole number"),
        ({"rules": [{"action": "keep", "by": 1}]}, "by goes only with the action take"),
        ({"rules": [{"action": "tak", "limit": 1}]}, "Did you mean 'take'"),
        ("[1, 2]", "not a card"),
        ('{"format": 1,', "not valid JSON"),
        ('{"format": 1, "format": 1}', "given twice"),
    ],
)
def test_a_bad_card_is_refused_untouched(tmp_path, change, cause):
    text = change if isinstance(change, str) else json.dumps(json.loads(STORED.read_bytes()) | change)
    (path := tmp_path / "card.json").write_text(text)
    with pytest.raises(BadInput, match=cause):
        load_tactics(path)
    assert path.read_text() == text


def test_the_study_publishes_each_cards_figures(monkeypatch, tmp_path):
    run_jobs = cards.run_jobs
    monkeypatch.setattr(cards, "run_jobs", lambda jobs, title: run_jobs(jobs, workers=0, title=title))
    monkeypatch.setattr(cards, "CELLS", [("spartan", 1), ("ogre", 1)])
    monkeypatch.setattr("grapplewise.agents.cards.decisions._MOST_FIGHTS", 30)
    cards.build(tmp_path)
    page = (tmp_path / "cards.md").read_text(encoding="utf-8")
    assert len(re.findall(r"(?m)^\d\. .*[+-]\d\.\d\d HP\)?\.$", page)) == 5
    assert re.search(r"## Ogre\n\n\*\*Against level 1,\*\* a win is worth 13 HP\.\n\n- ", page)
    assert "- Contests: Pay " in page
