import json
import re
from dataclasses import replace
from html import unescape

import pytest
from markdown_it import MarkdownIt
from support import DATA, scenario

from grapplewise.agents.cards.habits import Lines, Topic
from grapplewise.agents.cards.maker import Card
from grapplewise.agents.cards.spending import Spending
from grapplewise.agents.cards.tactics import Action, Condition, Fact, Rule, load_tactics
from grapplewise.files import change_scenario, load_scenario
from grapplewise.files.scenario import save_scenario
from grapplewise.reports.card import card_html, card_markdown, card_text
from grapplewise.reports.card.face import face
from grapplewise.reports.studies import cards
from grapplewise.rules import BadInput, Side
from grapplewise.solver.reads import TYPICAL

STORED = DATA / "formats" / "card-1.json"
NAMES = ["<b>Ann</b>", "[red]", "=1+1", "*a*|_b_"]


def card_for(found, gives_up=False):
    rules = (Rule(Action.TAKE, 0, 2, (Condition(Fact.THEIR_CRITICALS, "at_least", 1),)),)
    tactics = replace(load_tactics(STORED), rules=rules)
    tactics = replace(tactics, habits=replace(tactics.habits, step_out=None))
    lines = Lines(tactics.habits, {Topic.INITIATIVE: 0}, False, gives_up)
    return Card(found, tactics, None, False, TYPICAL, lines, Spending(rules, 0.9, 0.3), None, dict)


def shown(html):
    return unescape(re.sub(r"<[^>]*>", "", html))


@pytest.fixture
def duel(tmp_path):
    path = tmp_path / "duel.toml"
    save_scenario(scenario({"hp": 4, "level": 8}, [{"hp": 6, "level": 8}], encounter={"rounds": 2}), path)
    return path


def test_a_card_gives_each_fighters_grapple_bonus_attack_and_damage():
    alley, watch = (face(card_for(load_scenario(each))) for each in ("alley", DATA / "fights" / "watch.toml"))
    assert alley.header[5:8] == ["Grapple (3/2/1 rolling)", "Attack", "Damage"]
    assert alley.rows[1][:8] == ["Bambel", "5", "3", "8", "+1", "+6/+5/+3", "+1", "1d3 fist"]
    assert alley.rows[3] == ["Byam", "12", "6", "8", "+2", "+11, Boosted +14", "+4", "1d3+2 fist", "+6", "+5"]
    assert [(row[0], row[7]) for row in watch.rows] == [("Guard 1–3", "1d6+1 club"), ("Tam", "1d6 short sword")]


def test_the_steps_come_in_the_order_of_a_round():
    parts = face(card_for(load_scenario(DATA / "fights" / "watch.toml"))).parts
    assert [[step.label for step in part.steps] for part in parts[:3]] == [
        ["Free attack", "Initiative"],
        ["Outsiders", "Striking", "Boost", "Initiative"],
        ["Roll", "Bid"],
    ]
    assert [bool(step.orders) for step in parts[1].steps] == [True, True, False, False]


@pytest.mark.parametrize(
    ("rule", "value", "words"),
    [
        ("tie", "grapplers", "A tie goes to the grapplers."),
        ("bidding", "single", "Each side has one turn."),
        ("hp_cap", 3, "up to 3 HP each on a roll"),
        ("critical", 22, "A score of 22 is a critical."),
        ("no_critical_while_held", "release", "any hold is broken"),
        ("held_initiative", "keep", "Whoever had it keeps it."),
        ("effects", "simple", "The damage dice are doubled."),
    ],
)
def test_a_house_rule_is_in_words(rule, value, words):
    usual, changed = (
        " ".join(card_text(card_for(change_scenario(load_scenario("alley"), each))).replace("==>", "").split())
        for each in ({}, {f"house_rules.{rule}": value})
    )
    assert (words in usual, words in changed) == (False, True)
    assert not re.search("=|--|`|_", changed)


def test_names_stay_text():
    card = card_for(scenario({"name": NAMES[0]}, [{"name": name, "level": len(name)} for name in NAMES[1:]]))
    pages = [card_html(card), MarkdownIt("commonmark").enable("table").render(card_markdown(card))]
    for text in (card_text(card), *map(shown, pages)):
        assert all(name in text for name in NAMES)
        assert f"{NAMES[0]} has a critical" in " ".join(text.split())
    assert not any("<b>Ann" in page or "<em>" in page for page in pages)


def test_the_figures_are_one_line_at_the_foot_and_say_that_they_are_estimates():
    card = card_for(load_scenario("alley"))
    foot = face(card).foot
    assert foot.startswith("Estimated against a typical player")
    assert re.findall(r"[\d.]+(?:%| HP)", foot) == ["90%", "0.3 HP"]
    for layout in (card_text, card_markdown, card_html):
        assert " ".join(shown(layout(card)).split()).endswith(foot)


def test_a_card_says_first_when_giving_up_decides_it_and_names_its_story():
    found = load_scenario(DATA / "fights" / "mob.toml")
    for layout in (card_text, card_markdown, card_html):
        attack, leave = (
            shown(layout(card_for(found, gives_up=each)).rpartition("</style>")[2]) for each in (False, True)
        )
        assert "Arrest: if held, " in attack
        assert "give up before" not in attack
        assert leave.index("give up before") < leave.index("Arrest: if held") < leave.index("pay up to 2 HP")


def test_the_ending_picks_the_format(cli, duel, tmp_path):
    printed = cli("card", duel).out
    for name, start in {"a.txt": printed, "a.MD": "# Ansa against Brel", "a.html": "<!doctype html>"}.items():
        assert cli("card", duel, "--out", tmp_path / name)[:2] == (0, "")
        assert (tmp_path / name).read_text(encoding="utf-8").startswith(start)
    assert "==> " in printed


def test_a_stored_card_is_what_json_prints_and_play_loads_it(cli, duel, tmp_path):
    path = tmp_path / "card.json"
    answer = cli("card", duel, "--side", "target", "--against", "cheapest-lead:1", "--out", path, "--json").json
    assert json.loads(path.read_text(encoding="utf-8")) == answer
    assert list(answer["costs"]) == ["exact", "all-in", "cheapest-lead:1"]
    assert load_scenario(answer["scenario"]) == load_scenario(duel)
    plan = load_tactics(path)
    assert plan.side is Side.TARGET
    assert 0 < len(plan.rules) == len(answer["words"]["rules"]) <= 5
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
        (["--screen", "--side", "target"], "takes only SCENARIO, --rule"),
        (["--screen", "--story", "brawl"], "takes only SCENARIO, --rule"),
        (["--screen", "--out", "a.json"], "must end in one of"),
        (["swarm", "--screen"], "only the bhakashal system"),
        (["swarm"], "only the bhakashal system"),
    ],
)
def test_bad_input_names_its_cause(cli, arguments, cause):
    ran = cli("card", *arguments)
    assert (ran.status, ran.out) == (2, "")
    assert cause in ran.err


def test_the_third_format_opens():
    tactics = load_tactics(STORED.with_stem("card-3"))
    assert Fact.CHASED in {each.fact for rule in tactics.rules for each in rule.when}
    assert tactics.habits.slips_away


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
        ({"format": 4, "rules": "new"}, "later Grapplewise"),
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


def test_the_study_publishes_each_cards_orders(monkeypatch, tmp_path):
    run_jobs = cards.run_jobs
    monkeypatch.setattr(cards, "run_jobs", lambda jobs, title: run_jobs(jobs, workers=0, title=title))
    monkeypatch.setattr(cards, "CELLS", [("spartan", 1), ("ogre", 1)])
    monkeypatch.setattr("grapplewise.agents.cards.decisions._MOST_FIGHTS", 30)
    cards.build(tmp_path)
    page = (tmp_path / "cards.md").read_text(encoding="utf-8")
    assert re.search(r"## Ogre\n\n\*\*Against level 1\.\*\* Estimated .*\n\n- Initiative: ", page)
    assert page.count("- Bid: ") == 2
