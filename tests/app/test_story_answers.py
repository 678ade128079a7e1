"""What stories and the start do to every answer."""

import pytest
from support import DATA, scenario

from grapplewise.agents import advise, odds, solve
from grapplewise.agents.advisor.advisor import Advisor
from grapplewise.agents.advisor.fight_answer import _hp_worth
from grapplewise.app.options import read_scenario
from grapplewise.files import change_scenario, load_scenario
from grapplewise.files.scenario import built_in_scenarios, scenario_table
from grapplewise.reports.designer import findings, spending
from grapplewise.reports.words import assumed, story_text
from grapplewise.rules import CHANCE, BadInput
from grapplewise.solver.stories import STORIES

DUEL = ("--target", "Ansa, Mercenary 5, hp 3", "--grapplers", "Brel, Spider 9, hp 3", "--story", "brawl")
STAKE = "brawl (if held, Ansa loses face)"
WHOLE = f"{STAKE}: 4 rounds, 1 round to bind, no pursuit, morale 11, knocked out at 0 HP."
HERO = "Korr, Mercenary 7, hp 45, STR +2, DEX +1, AC 4, sword"


@pytest.fixture
def little_work(monkeypatch):
    monkeypatch.setattr("grapplewise.solver.fight.estimated.fight._MOST_FIGHTS", 2)
    monkeypatch.setattr("grapplewise.agents.cards.decisions._MOST_FIGHTS", 3)
    for module, name, size in ((findings, "FIGHTS", 3), (findings, "_STAKES", (1,)), (spending, "_MOST_TOTALS", 2)):
        monkeypatch.setattr(module, name, size)


def said(ran):
    assert ran.status == 0, ran.err
    return " ".join(ran.out.split())


@pytest.mark.parametrize(
    ("command", "line"),
    [
        (
            "advise --rolls 18,18 --opens target",
            "brawl (4 rounds, 1 round to bind, no pursuit, morale 11)",
        ),
        ("advise --contest --why --rolls 18,18 --opens target", f"Story: {STAKE}."),
        ("advise --why --rolls 18,18 --opens target", f"Story: {WHOLE}"),
        ("odds", f"Story: {STAKE}."),
        ("solve", f"Story: {WHOLE}"),
        ("card", "Brawl: if held, Ansa loses face. At 0 HP a fighter is knocked out."),
        ("card", "Round 4 ends the fight"),
        ("report", f"Story: {WHOLE}"),
        ("sweep --vary tie --workers 0", f"Story, unless varied: {STAKE}."),
        ("sweep --vary tie=target --fight --workers 0", f"Story, unless varied: {WHOLE}"),
    ],
    ids=lambda each: each[:30],
)
def test_every_answer_says_what_its_story_set(cli, little_work, command, line):
    name, *flags = command.split()
    assert line in said(cli(name, *DUEL, *flags))


def test_play_and_review_say_what_the_story_set(cli, tmp_path):
    assert WHOLE in said(cli("play", *DUEL, "--ai", "both", "--seed", 1, "--log", tmp_path / "log"))
    assert WHOLE in said(cli("review", tmp_path / "log"))


def test_the_json_has_what_the_story_set(cli):
    answer = cli("odds", *DUEL, "--json").json
    expected = {"rounds": 4, "pursuits": 0, "morale": 11, "melee": False, "secure": 1, "start": "free"}
    assert (answer["story"], answer["encounter"]) == ("brawl", expected)


def test_the_story_line_has_the_fight_as_it_is_played_and_names_a_motive_that_is_not_the_storys():
    changes = {"story": "death", "encounter.start": "held", "encounter.morale": "none", "motives.target": "timid"}
    assert story_text(change_scenario("alley", changes)) == (
        "death (if held, Byam dies): starts held, 10 rounds, 1 pursuit, melee allowed, dead at 0 HP; "
        "the motive of the target is not the story's."
    )


def starting(start):
    return scenario({"level": 9}, [{"level": 8}], encounter={"start": start}, house_rules={"effects": "simple"})


@pytest.mark.parametrize(
    ("hp", "story", "preset"), [(12, "arrest", "determined"), (24, "arrest", "desperate"), (12, "brawl", "hired")]
)
def test_a_storys_motive_never_goes_by_the_name_of_a_preset_that_it_happens_to_match(hp, story, preset):
    fighters = {"target": {"name": "Tam", "hp": hp}, "grapplers": [{"name": "Guard", "hp": 9}]}
    told = load_scenario({**fighters, "story": story})
    assert told.motives.target.preset == preset
    for found in (told, load_scenario(scenario_table(told, fixed=True))):  # as a log holds it
        assert dict(assumed(found))["Motives"].startswith("target (a win is worth")
    assert dict(assumed(change_scenario(told, {"motives.target": "timid"})))["Motives"].startswith("target timid (")


def test_nor_does_it_in_a_sweep(cli):
    fight = "--target", "Tam, Spider 6, hp 12", "--grapplers", "Guard, Mercenary 3, hp 9"
    text = cli("sweep", *fight, "--vary", "target.level=1,2", "--workers", "1").out
    assert "target (a win is worth 6 HP" in text and "determined" not in text


def test_odds_are_for_the_contest_that_the_fight_starts_with():
    free = starting("free")
    assert odds(starting("held")).p == odds(free, held=True).p != odds(free).p
    assert odds(starting("surprised")).p == odds(free, opens="grapplers").p != odds(free).p
    assert odds(starting("surprised"), opens="target").p == odds(free, opens="target").p


@pytest.mark.parametrize("round", [None, 1])
def test_advice_on_the_first_round_knows_how_the_fight_starts(round):
    for start in ("held", "surprised"):
        advice = advise(starting(start), scores=[25, 25], round=round)
        told = advise(starting("free"), scores=[25, 25], opens="grapplers", held=start == "held", round=round)
        assert (advice.side, advice.p, advice.value) == ("grapplers", told.p, told.value)


def test_in_a_later_round_the_start_settles_nothing():
    held, free = (advise(starting(start), scores=[5, 5], opens="target", round=2) for start in ("held", "free"))
    assert held.p == free.p
    with pytest.raises(BadInput, match="whose turn"):
        advise(starting("surprised"), scores=[5, 5], round=2)


def test_solve_is_exact_with_binding_and_a_start_and_each_matters():
    answers = [
        solve(change_scenario(starting(start), {"encounter.secure": secure}))
        for start, secure in (("free", "none"), ("free", 1), ("held", 1))
    ]
    assert all(each.exact for each in answers)
    assert answers[0].p["held"] < answers[1].p["held"] < answers[2].p["held"]


def rolls_a_die(found):
    advisor, game = Advisor(found), found.setup.fight()
    state = game.start()
    while (mover := game.mover(state)) not in (None, CHANCE):
        state = game.after(state, advisor.choices(state)[0][0])
    return mover is CHANCE


@pytest.mark.parametrize("name", built_in_scenarios())
def test_no_built_in_ends_before_a_die(name):
    assert rolls_a_die(load_scenario(name))
    if name not in ("swarm", "mecha"):
        assert rolls_a_die(read_scenario(name, target_roster=[HERO]))


@pytest.mark.parametrize("story", STORIES)
def test_no_story_ends_before_a_die_however_hopeless(story):
    for target, grapplers in ((HERO, "Urchin, hp 2"), ("Urchin, hp 2", "hill giant")):
        assert rolls_a_die(read_scenario(story=story, target_roster=[target], grapplers_roster=[grapplers]))


@pytest.mark.parametrize("name", ["ogre", "take-alive", "octopus", "watch"])
def test_no_hp_has_a_negative_worth(name):
    worths = _hp_worth(Advisor(load_scenario(DATA / "fights" / f"{name}.toml")))
    assert min(worth for own in worths for worth in own.values()) >= 0
    assert all(max(own.values()) > 0 for own in worths[:1])
