"""Advice on one contest, and its odds."""

import doctest
import json
import pickle
import subprocess
import sys
from functools import partial, update_wrapper

import pytest
from hypothesis import given, settings
from strategies import positions
from support import CASES, DATA, scenario

from grapplewise import agents
from grapplewise.agents import odds
from grapplewise.agents.advisor import questions
from grapplewise.agents.advisor.decide import decide
from grapplewise.agents.advisor.decision import Question
from grapplewise.agents.advisor.reasons import advice_on
from grapplewise.files import change_scenario
from grapplewise.reports.advice import advice_text, because_of_bid, details, instruction
from grapplewise.reports.odds import odds_text
from grapplewise.rules import BadInput, Side
from grapplewise.solver.bidding.opponents import ALL_IN

advise = update_wrapper(partial(agents.advise, contest=True), agents.advise)
GIANTS = scenario({"hp": 120, "level": 10}, [{"hp": 60, "level": 4}] * 4, motives={"grapplers": "determined"})


def assert_answer(found, expected):
    for key, value in expected.items():
        assert found[key] == (value if key in ("result", "bonuses") else pytest.approx(value, abs=1e-9)), key
    assert found["exact"] is True


@pytest.mark.parametrize("case", CASES["advise"])
def test_advise_equals_an_independent_solver(case):
    assert_answer(advise(case["scenario"], **case["ask"]).to_json(), case["answer"])


@pytest.mark.parametrize("case", CASES["odds"])
def test_odds_equal_an_independent_solver(case):
    assert_answer(odds(case["scenario"], **case["ask"]).to_json(), case["answer"])


def test_the_examples_in_the_docstrings():
    tried = doctest.testmod(questions)
    assert tried.attempted > 0
    assert tried.failed == 0


def test_the_advisor_loads_no_learning_library():
    program = "import sys; from grapplewise.agents import *; print(sorted({'torch', 'gymnasium'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout == "[]\n"


def test_odds_average_over_initiative_unless_held():
    first, second = (odds("alley", opens=side).p["held"] for side in ("target", "grapplers"))
    assert odds("alley").p["held"] == pytest.approx(first * 2 / 3 + second / 3)
    assert odds("alley", held=True).p == odds("alley", held=True, opens="grapplers").p


def test_rolls_take_the_jack_and_the_group_from_the_table():
    assert advise("alley", rolls=[19, 19, 18, 5], opens="target").bid.position.bidding.scores == (30, 26, 24, 13)
    hurt = advise("alley", rolls=[19, 19, 18, None], hp=[5, 8, 2, 0], opens="target")
    assert hurt.to_json()["scores"] == [29, 25, 22, None]
    just_paid = advise("alley", rolls=[19, 19, 18, 5], hp=[5, 8, 5, 12], spent=[1, 0, 0, 0], answers="grapplers")
    assert just_paid.bid.position.bidding.scores[0] == 31


def test_spent_counts_against_the_cap():
    capped = change_scenario("alley", {"house_rules.hp_cap": 1})
    ask = {"scores": [24, 1, 1, 1], "answers": "target"}
    assert (advise(capped, **ask).result, advise(capped, **ask, spent=[1, 0, 0, 0]).result) == ("escaped", "standoff")


def test_paying_is_one_plain_instruction():
    advice = advise("alley", scores=[26, 26, 24, 13], hp=[1, 4, 5, 12], answers="grapplers")
    assert instruction(advice) == "Bambel pays 1 HP (5 → 4): two criticals beat one."


def test_conceding_shows_the_cheapest_lead_and_its_answer():
    advice = advise("alley", scores=[29, 26, 24, 13], answers="grapplers")
    assert because_of_bid(advice) == "The lead would cost 1 HP, and Byam could take it back with excess alone."
    assert dict(details(advice))["Runner-up"].startswith(
        "Bambel pays 1 HP (5 → 4): it is 1 HP worse. The answer would be: Byam spends 1 excess on Bambel"
    )


def test_overpaying_names_the_reply_that_it_shuts_out():
    advice = advise(
        change_scenario("alley", {"motives.grapplers": "determined"}), scores=[30, 26, 25, 24], opens="target"
    )
    assert not [label for label, _ in details(advice) if label.startswith("If")]
    lines = dict(details(advice, what_ifs=True))
    assert (advice.turn.hp, advice.bid.lead.move.hp) == (2, 0)
    assert because_of_bid(advice).startswith("That takes the lead, and the grapplers would have to pay")
    assert any("The answer would be: Bambel pays 1 HP (5 → 4)." in told for _, told in details(advice))
    assert "Byam is held" in lines["If the grapplers fight on regardless"]
    assert lines["If the grapplers are timid or desperate"].startswith("Instead, Byam spends 1 excess on Bambel")


@pytest.mark.parametrize("scores", [[25, 24, 24, 13], [24, 23, 22, 20], [26, 26, 20, 23], [21, 20, 24, 24]])
def test_each_what_if_is_the_advice_for_that_guess(scores):
    ask = {"scores": scores, "opens": "grapplers"}
    advice = advise("alley", hp=[7, 8, 5, 12], **ask)
    guesses = [
        advise(change_scenario("alley", {"motives.target": name}), hp=[7, 8, 5, 12], **ask)
        for name in ("timid", "desperate")
    ]
    guesses += [advise("alley", hp=[hp, 8, 5, 12], **ask) for hp in (8, 6)]
    guesses.append(advise("alley", hp=[7, 8, 5, 12], against="all-in", **ask))
    for what_if, guess in zip([*advice.reasons.what_ifs, advice.reasons.fights_on], guesses, strict=True):
        assert what_if.best.move == guess.turn
        against = ALL_IN if guess.against else None
        weighed = decide(Question(guess.scenario, guess.bid.position.bidding, against, advisors=None))
        assert what_if.holds == (weighed.option(advice.moves).gap == 0)


@settings(max_examples=200)
@given(positions())
def test_every_position_is_explained(position):
    found, _, root = position
    advice = advice_on(decide(Question(found, root, advisors=None)), why=True, what_ifs=True)
    assert "Basis: Exact for this one contest" in advice_text(advice, what_ifs=True)
    costs = [option.gap for option in advice.options[1:]]
    assert costs == sorted(costs)
    for option in advice.options[1:]:
        worth = option.outlook.value(root.turn, found.motives[root.turn], advice.since)
        assert option.gap == pytest.approx(advice.value[root.turn] - worth, abs=1e-9)


def test_a_huge_position_gets_a_labelled_estimate():
    advice = advise(GIANTS, scores=[30, 26, 25, 24, 22], opens="target")
    assert not advice.exact
    assert advice.to_json()["method"] == advice.basis.method != ""
    assert instruction(advice).endswith("(an estimate).")


def test_exact_refuses_and_says_what_would_fit():
    for ask in (
        lambda: advise(GIANTS, scores=[30, 26, 25, 24, 22], opens="target", exact=True),
        lambda: odds(GIANTS, exact=True),
    ):
        with pytest.raises(BadInput, match=r"would take about .*`house_rules.hp_cap=\d+` would fit"):
            ask()


def test_a_side_that_leads_is_not_said_to_have_no_lead_within_reach():
    lines = dict(details(advise("alley", scores=[24, 30, 28, 13], opens="target"), what_ifs=True))
    assert lines["If the grapplers fight on regardless"].startswith("No change, as the grapplers lead already")


def test_advice_is_plain_data():
    advice = agents.advise("alley", scores=[30, 26, 25, 24], opens="target")
    stored = pickle.dumps(advice)
    assert len(stored) < 20_000
    assert advice_text(pickle.loads(stored), what_ifs=True) == advice_text(advice, what_ifs=True)


MOB = scenario({"hp": 9, "level": 5}, [{"hp": 5, "level": 4}] * 7, allies=[{"name": "Friend", "hp": 8}])


def test_a_mob_is_advised_on_for_those_who_roll():
    alone = advise(
        scenario({"hp": 9, "level": 5}, [{"hp": 5, "level": 4}] * 4), rolls=[18, 17, 16, 3, 2], opens="target"
    )
    lists = [18, 17, 16, 3, 2], [18, None, 17, None, 16, 3, None, 2], [18, None, None, None, 17, 16, 3, 2, None]
    for rolls in lists:
        advice = advise(MOB, rolls=rolls, opens="target")
        assert (advice.result, advice.value, advice.hp_spent) == (alone.result, alone.value, alone.hp_spent)
        assert len(advice.turn.pay) == 8
        assert "no roll" not in advice_text(advice, why=True)
    assert odds(MOB).p == odds(alone.scenario).p


def test_a_short_list_is_for_those_who_are_standing():
    scores = advise(MOB, scores=[20, 21, 22, 23, 24], hp=[9, 0, 5, 0, 5, 5, 5, 5], opens="target").to_json()["scores"]
    assert scores == [20, None, 21, None, 22, 23, 24, None]


@pytest.mark.parametrize(
    ("rolls", "cause"),
    [([9] * 8, "7 grapplers roll, and at most 4"), ([9, 9, *[None] * 6, 9], "Friend is an ally"), ([9] * 6, "all 9")],
)
def test_a_list_that_does_not_fit_a_mob_is_refused(rolls, cause):
    with pytest.raises(BadInput, match=cause):
        advise(MOB, rolls=rolls, opens="target")


READS = json.loads((DATA / "reads.json").read_text())


@pytest.mark.parametrize(("ask", "case"), [(ask, case) for ask in (advise, odds) for case in READS[ask.__name__][::3]])
def test_play_against_a_read_equals_an_independent_solver(ask, case):
    answer = ask(case["scenario"], **case["ask"]).to_json()
    for key, expected in case["answer"].items():
        assert {part: answer[key][part] for part in expected} == pytest.approx(expected, abs=1e-9)
    assert (answer["exact"], answer["read"]) == (True, case["scenario"]["reads"][Side(answer["side"]).other])


DUEL = scenario({"hp": 12, "level": 11}, [{"hp": 12, "level": 11}], motives={"grapplers": "determined"})


def test_the_typical_line_is_the_advice_against_the_typical_read():
    ask = {"scores": [24, 24], "opens": "grapplers"}
    best, against = advise(DUEL, **ask), advise(DUEL, **ask, against="read")
    assert best.turn != against.turn == best.reasons.typical.best.move == advise(DUEL, **ask, against="typical").turn
    assert dict(details(best))["Against a typical player"].startswith(instruction(against).partition(":")[0])
    assert "against a typical player (our guess" in advice_text(against)


def test_odds_advise_the_side_that_has_the_read():
    def against_read(side=None, **reads):
        return odds(change_scenario(DUEL, {"reads": reads}), against="read", side=side)

    assert against_read().side == against_read(target="never", grapplers="never").side == Side.GRAPPLERS
    assert (against_read(grapplers="all-in").side, against_read("target").read.habits["all-in"]) == (Side.TARGET, 3)
    stubborn = odds(DUEL, what_ifs=True).wont_quit
    assert stubborn.p == against_read(target="all-in").p == odds(DUEL, against="all-in").p != odds(DUEL).p


def test_an_answer_names_its_story_and_what_was_assumed():
    mob = advise(change_scenario(DATA / "fights" / "mob.toml", {"target.str": 9}), scores=[9] * 5, opens="target")
    assert advice_text(mob).endswith(f"Note: {mob.to_json()['notes'][0]}")
    assert "Assumes: the story is arrest" in advice_text(mob)
    assert "looks like a score" in mob.notes[0]
    for text in (advice_text(mob, why=True), odds_text(odds(mob.scenario))):
        assert f"Story: arrest (if held, {mob.scenario.setup.target.name} is taken prisoner)" in text
