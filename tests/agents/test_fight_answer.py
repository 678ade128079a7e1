"""`solve` and `advise --round`."""

import logging
from itertools import count

import pytest
from support import scenario

from grapplewise.agents.advisor import fight_advisor, fight_answer
from grapplewise.agents.advisor.questions import advise, odds, solve
from grapplewise.files.scenario import change_scenario, load_scenario
from grapplewise.solver import Search, progress, solved_game
from grapplewise.solver.budget import Work
from grapplewise.solver.search import TooLarge

SIMPLE = {"effects": "simple"}
SMALL = ("--set", "encounter.rounds=2", "--set", "target.hp=5", "--set", "target.max_hp=5")
ROLLED = ("--rolls", "19,19,18,5", "--opens", "target")


def pair(target=(), rules=SIMPLE, **encounter):
    return scenario(
        {"level": 8, "str": 1, "con": 3, **dict(target)},
        [{"hp": 4, "level": 6, "con": 5, "weapon": "knife"}, {"hp": 5, "level": 5}],
        house_rules=rules,
        motives={"target": "determined", "grapplers": "desperate"},
        encounter={"rounds": 3, "pursuits": 1, **encounter},
    )


def vast(hp=300):
    gang = [{"hp": hp, "level": 5}] * 4
    return scenario({"hp": hp, "level": 9}, gang, motives={"grapplers": "desperate"}, encounter={"rounds": 2})


@pytest.fixture
def nothing_fits(monkeypatch):
    monkeypatch.setattr(fight_advisor, "_BUDGET_A_ROUND", Work(0, 0))


def test_one_round_with_nothing_else_in_it_equals_odds():
    changes = {"house_rules.hp_on_initiative": False, "encounter.rounds": 1}
    alley = change_scenario(load_scenario("alley"), changes)
    whole, one = solve(alley), odds(alley)
    assert whole.exact
    assert whole.p == pytest.approx(one.p, abs=1e-9)
    assert whole.value == pytest.approx(one.value, abs=1e-9)
    assert whole.hp_lost == pytest.approx(one.hp_spent, abs=1e-9)


def test_the_command_gives_the_promised_keys_and_names_what_it_assumes(cli):
    answer = cli("solve", "alley", *SMALL, "--rounds", 1, "--json").json
    assert set(answer["p"]) == {"escaped", "standoff", "held"}
    assert set(answer["value"]) == set(answer["hp_lost"]) == {"target", "grapplers"}
    assert (answer["exact"], answer["interval"], answer["effects"], answer["rounds"]) == (True, None, "simple", 1)
    assert answer["seconds"] > 0
    assert [len(own) for own in answer["hp_worth"]] == [5, 8, 5, 12]
    text = cli("solve", "alley", *SMALL).out
    assert "Exact for the whole fight: it has simple effects" in text
    assert "Round 2, if Byam is held" in text
    assert "What one HP is worth" in text


@pytest.mark.parametrize(("name", "result"), [("swarm", "pinned"), ("mecha", "held")])
def test_the_command_serves_the_other_systems(cli, name, result):
    answer = cli("solve", name, "--rounds", 1, "--json").json
    assert (answer["rounds"], result in answer["p"]) == (1, True)
    assert result in cli("solve", name, "--rounds", 1, "--exact").out


@pytest.mark.parametrize("rounds", [0, -1, 101])
def test_impossible_rounds_are_refused(cli, rounds):
    ran = cli("solve", "alley", "--rounds", rounds)
    assert (ran.status, ran.out) == (2, "")
    assert "--rounds" in ran.err


def test_an_hp_is_worth_the_difference_that_it_makes():
    worth = solve(pair()).hp_worth[0]
    whole, hurt = (solve(pair({"hp": hp, "max_hp": 6})).value["target"] for hp in (6, 2))
    lost, wound = 4, 2
    assert sum(worth[hp] for hp in (6, 5, 4, 3)) == pytest.approx(whole - hurt + lost + wound)
    assert worth[3] > worth[4] > 1


def test_listed_choices_are_ranked_from_the_fights_own_value():
    answer = solve(pair({"weapon": "dagger"}))
    assert [each.side for each in answer.choices] == ["grapplers", "target", "target", "grapplers", "target"]
    assert answer.choices[0].options[0].value == pytest.approx(answer.value["grapplers"])
    for choice in answer.choices:
        best = choice.options[0].value
        assert [each.gap for each in choice.options] == pytest.approx(sorted(best - o.value for o in choice.options))


def test_the_estimate_is_labelled_and_near_the_exact_answer(monkeypatch):
    monkeypatch.setattr(fight_answer, "FIGHTS", 200)
    exact = solve(pair())
    monkeypatch.setattr(fight_advisor, "_BUDGET_A_ROUND", Work(0, 0))
    rough = solve(pair())
    assert (rough.exact, rough.hp_worth) == (False, ())
    assert sum(rough.p.values()) == pytest.approx(1)
    for result, (low, high) in rough.interval.items():
        assert low <= rough.p[result] <= high
        assert low <= exact.p[result] <= high
        assert 0 < high - low < 0.15


def test_the_estimate_says_so_in_words(cli, nothing_fits, monkeypatch):
    monkeypatch.setattr(fight_answer, "FIGHTS", 20)
    text = cli("solve", "alley", "--rounds", 1).out
    assert "An ESTIMATE" in text
    assert "95% interval" in text


def test_a_vast_fight_is_refused_under_exact_and_advised_on_without():
    with pytest.raises(TooLarge, match=r"leave out .*exact"):
        solve(vast(), exact=True)
    advice = advise(vast(40), rolls=[15, 14, 1, 1, 1], opens="grapplers", round=1)
    assert (advice.weighs, advice.exact) == ("fight", False)
    assert "too large" in advice.method


def test_advice_in_a_round_equals_the_generic_search():
    case = scenario({"hp": 3, "level": 4, "str": 1}, [{"hp": 2, "level": 4}], house_rules=SIMPLE)
    case = change_scenario(case, {"encounter.rounds": 3, "encounter.pursuits": 2})
    asked = {"scores": [24, 25], "opens": "target", "held": True}
    advice = advise(case, **asked, round=2, boosts=1, pursuits=1)
    engine = case.setup.fight()
    state = engine.in_bidding(2, advice.position.bidding, boosts=1, pursuits=1)
    plain = Search(solved_game(engine, case.motives), case.motives).outlook(state)
    assert (advice.weighs, advice.exact, advice.round) == ("fight", True, 2)
    assert advice.outlook == pytest.approx(plain, abs=1e-9)
    assert advice.value != advise(case, **asked).value


def test_advice_says_what_it_weighs_and_is_an_estimate_under_full_effects(cli):
    assert "Exact for this one contest" in cli("advise", "alley", *ROLLED).out
    assert "An ESTIMATE for the whole fight from round 4 of 4" in cli("advise", "alley", *ROLLED, "--round", 4).out
    answer = cli("advise", "alley", *ROLLED, "--round", 4, "--rule", "effects=simple", "--json").json
    assert (answer["weighs"], answer["exact"], answer["round"]) == ("fight", True, 4)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (("--round", 0), "--round"),
        (("--round", 5), "encounter.rounds"),
        (("--round", 2, "--boosts", 3), "--boosts"),
        (("--round", 2, "--pursuits", 1), "encounter.pursuits"),
        (("--boosts", 1), "--round N"),
        (("--round", 2, "--exact"), "effects=simple"),
    ],
)
def test_an_impossible_place_in_the_fight_is_refused(cli, flags, cause):
    ran = cli("advise", "alley", *ROLLED, *flags)
    assert ran.status == 2
    assert cause in ran.err


def test_long_work_is_noted_in_the_log(caplog, monkeypatch):
    clock = count()
    monkeypatch.setattr(progress, "monotonic", lambda: next(clock))
    with caplog.at_level(logging.INFO, "grapplewise"):
        solve(pair({"ac": 2}))
    assert sum("Solving the whole fight" in message for message in caplog.messages) > 3
