"""`solve`, and `advise` on a whole fight."""

import logging
import re
from itertools import count

import pytest
from support import SIMPLE, pair, scenario

from grapplewise.agents.advisor.questions import advise, odds, solve
from grapplewise.files.scenario import change_scenario, load_scenario
from grapplewise.reports.fight_answer import solve_text
from grapplewise.solver import Search, progress, solved_game
from grapplewise.solver.search import TooLarge

SMALL = ("--set", "encounter.rounds=2", "--set", "target.hp=5", "--set", "target.max_hp=5")
ROLLED = ("--rolls", "19,19,18,5", "--opens", "target")


def vast(hp=300):
    gang = [{"hp": hp, "level": 5}] * 4
    return scenario({"hp": hp, "level": 9}, gang, motives={"grapplers": "desperate"}, encounter={"rounds": 2})


@pytest.fixture
def few_fights(monkeypatch):
    monkeypatch.setattr("grapplewise.solver.fight.estimated.fight._MOST_FIGHTS", 20)


def test_one_round_with_nothing_else_in_it_equals_odds():
    changes = {"house_rules.hp_on_initiative": False, "encounter.rounds": 1}
    alley = change_scenario(load_scenario("alley"), changes)
    whole, one = solve(alley, exact=True), odds(alley)
    assert whole.exact
    assert whole.p == pytest.approx(one.p, abs=1e-9)
    assert whole.value == pytest.approx(one.value, abs=1e-9)
    assert whole.hp_lost == pytest.approx(one.hp_spent, abs=1e-9)


def test_the_command_gives_the_promised_keys_and_names_what_it_assumes(cli):
    answer = cli("solve", "alley", *SMALL, "--rounds", 1, "--exact", "--json").json
    assert set(answer["p"]) == {"escaped", "standoff", "held"}
    assert set(answer["value"]) == set(answer["hp_lost"]) == {"target", "grapplers"}
    assert (answer["exact"], answer["interval"], answer["effects"], answer["rounds"]) == (True, None, "simple", 1)
    assert answer["seconds"] > 0
    assert [len(own) for own in answer["hp_worth"]] == [5, 8, 5, 12]
    text = cli("solve", "alley", *SMALL, "--exact").out
    assert "Exact for the whole fight: it has simple effects" in text
    assert "Round 2, if Byam is held" in text
    (worth,) = re.findall(r"\nOne HP at the start is worth (.*)\.\n\n", text)  # one line, and no grid
    assert re.fullmatch(r"\d\.\d HP to Byam and \d\.\d(–\d\.\d)? HP to the grapplers", worth)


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


def test_an_estimate_is_near_the_exact_answer_and_has_all_its_parts(monkeypatch):
    monkeypatch.setattr("grapplewise.solver.fight.estimated.fight._MOST_FIGHTS", 200)
    exact, found = solve(pair()), solve(pair(), estimate=True)
    assert (found.exact, sum(found.p.values())) == (False, pytest.approx(1))
    for result, (low, high) in found.interval.items():
        assert low <= found.p[result] <= high < low + 0.15
        assert found.p[result] == pytest.approx(exact.p[result], abs=0.05)
    assert [own.keys() for own in found.hp_worth] == [own.keys() for own in exact.hp_worth]
    assert found.hp_worth[0][3] > found.hp_worth[0][4]  # the HP that takes him below half
    assert [each[:3] for each in found.choices] == [each[:3] for each in exact.choices]


def test_an_estimate_says_so_and_is_in_whole_points(cli, few_fights):
    text = cli("solve", "alley", "--rounds", 1, "--estimate").out
    assert all(words in text for words in ("An ESTIMATE", "95% interval", "is worth an estimated"))
    assert not re.search(r"\.\d%", text)
    assert "--exact and --estimate" in cli("solve", "alley", "--estimate", "--exact").err


def test_what_the_exact_solver_lacks_is_estimated_or_listed(few_fights):
    nervous = pair(rules={}, morale=15, rounds=1)
    written = solve(nervous)
    assert (written.exact, written.effects, written.basis.left_out) == (False, "full", ())
    simple, asked = solve(change_scenario(nervous, {"house_rules.effects": "simple"})), solve(nervous, exact=True)
    assert (simple.exact, asked.exact, simple.basis.left_out) == (True, True, ("morale",))
    assert {"critical effects", "morale"} < set(asked.to_json()["left_out"])
    assert simple.p == asked.p == solve(pair(rounds=1)).p
    assert "It leaves out critical effects" in solve_text(asked)
    assert not solve(pair(rules={}, rounds=1)).exact  # nothing but its critical effects is beyond the exact solver
    with pytest.raises(TooLarge, match="no exact solver for a fight with melee"):
        solve(pair(melee=True), exact=True)


@pytest.mark.parametrize("estimate", [False, True])
def test_an_answer_that_is_decided_by_giving_up_says_so_first(few_fights, estimate):
    armed = change_scenario(pair({"weapon": "sword"}, rounds=1), {"motives.grapplers": "timid"})
    answer = solve(armed, estimate=estimate)
    assert (answer.to_json()["gives_up"], answer.p["escaped"]) == (True, 1)
    assert all(words in solve_text(answer).splitlines()[1] for words in ("give up before any die", "--story"))
    attacked = solve(change_scenario(armed, {"story": "arrest"}), estimate=estimate)
    assert not attacked.gives_up
    assert "never retreats, doesn't mind blows" in solve_text(attacked)


def test_a_vast_fight_is_refused_under_exact_and_advised_on_without():
    with pytest.raises(TooLarge, match=r"leave out .*exact"):
        solve(vast(), exact=True)
    advice = advise(vast(40), rolls=[15, 14, 1, 1, 1], opens="grapplers", round=1)
    assert (advice.weighs, advice.exact) == ("fight", False)
    assert "evaluator" in advice.method


def test_advice_in_a_round_equals_the_generic_search():
    case = scenario({"hp": 3, "level": 4, "str": 1}, [{"hp": 2, "level": 4}], house_rules=SIMPLE)
    case = change_scenario(case, {"encounter.rounds": 3, "encounter.pursuits": 2})
    asked = {"scores": [24, 25], "opens": "target", "held": True, "against": "best"}
    advice = advise(case, **asked, round=2, boosts=1, pursuits=1)
    engine = case.setup.fight()
    state = engine.in_bidding(2, advice.bid.position.bidding, boosts=1, pursuits=1)
    plain = Search(solved_game(engine, case.motives), case.motives).outlook(state)
    assert (advice.weighs, advice.exact, advice.round) == ("fight", True, 2)
    assert advice.outlook == pytest.approx(plain, abs=1e-9)
    assert advice.value != advise(case, **asked, contest=True).value


def test_advice_says_what_it_weighs_and_is_an_estimate_under_full_effects(cli):
    assert "Exact for this one contest" in cli("advise", "alley", *ROLLED, "--contest", "--why").out
    assert (
        "An ESTIMATE for the whole fight from round 4 of 4"
        in cli("advise", "alley", *ROLLED, "--round", 4, "--why").out
    )
    answer = cli(
        "advise", "alley", *ROLLED, "--round", 4, "--rule", "effects=simple", "--against", "best", "--json"
    ).json
    assert (answer["weighs"], answer["exact"], answer["round"]) == ("fight", True, 4)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (("--round", 0), "--round"),
        (("--round", 5), "encounter.rounds"),
        (("--round", 2, "--boosts", 3), "--boosts"),
        (("--round", 2, "--pursuits", 1), "encounter.pursuits"),
        (("--boosts", 1, "--contest"), "whole fight"),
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
