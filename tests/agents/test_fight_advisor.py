"""`solve`, `advise --round` and the advisor for whole fights."""

import logging
import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from random import Random

import pytest
from support import scenario

from grapplewise.agents.advisor import fight_advisor, fight_answer
from grapplewise.agents.advisor.fight_advisor import Cancelled, FightAdvisor
from grapplewise.agents.advisor.questions import advise, odds, solve
from grapplewise.files.scenario import change_scenario, load_scenario
from grapplewise.rules import CHANCE, BadInput, Side
from grapplewise.rules.bhakashal.fight import EXTRA_DAMAGE, Blow, Grade, Step, overrules
from grapplewise.rules.bhakashal.fight.state import Task
from grapplewise.rules.game import draw
from grapplewise.solver import Outlook, Search, solved_game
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
    assert "Exact for the whole fight with simple effects" in text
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
    with pytest.raises(TooLarge, match="leave out --exact"):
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
    assert advice.best.outlook == pytest.approx(plain, abs=1e-9)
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


def test_solving_reports_progress_can_be_cancelled_and_is_shared():
    case, cancel, shares = pair({"ac": 3}), threading.Event(), []
    advisor = FightAdvisor(case)
    with pytest.raises(Cancelled):
        advisor.prepare(lambda share: share > 0.5 and cancel.set(), cancel)
    assert not advisor.ready
    advisor.prepare(shares.append)
    assert (shares[0], shares[-1], shares) == (0, 1, sorted(shares))
    assert FightAdvisor(change_scenario(case, {"house_rules.effects": "full"})).solver.solution is (
        advisor.solver.solution
    )
    assert FightAdvisor(case).ready


def test_long_work_is_noted_in_the_log(caplog, monkeypatch):
    clock = count()
    monkeypatch.setattr(fight_advisor, "monotonic", lambda: next(clock))
    with caplog.at_level(logging.INFO, "grapplewise"):
        solve(pair({"ac": 2}))
    assert sum("Solving the whole fight" in message for message in caplog.messages) > 3


def test_threads_that_share_an_advisor_get_the_same_answers():
    advisor = FightAdvisor(pair({"ac": 1}))
    states = [advisor.fight.at_round(number, holders=holders) for number in (1, 2, 3) for holders in ([], [1], [1, 2])]
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(advisor.options, states))
    assert together == [*map(FightAdvisor(advisor.scenario).options, states)]


def test_healing_past_the_solved_hp_solves_again(monkeypatch):
    monkeypatch.setattr(fight_advisor, "_SPARE_SECONDS", 0)
    hurt, hale = FightAdvisor(pair({"hp": 2, "max_hp": 12})), FightAdvisor(pair({"hp": 12}))
    healed = overrules.set_hp(hurt.fight, hurt.fight.start(), 0, 9)
    assert not hurt.solver.covers(healed.hp)
    assert hurt.method(healed).exact
    assert hurt.outlook(healed) == pytest.approx(hale.outlook(healed), abs=1e-9)


def test_only_the_plain_simple_game_is_called_exact():
    simple, full = FightAdvisor(pair()), FightAdvisor(pair(rules={}))
    assert simple.method().exact
    assert "estimate" in full.method().how
    assert not simple.method(overrules.set_bonus(simple.fight, simple.fight.start(), 1, "attack", 2)).exact
    with pytest.raises(BadInput, match="bhakashal"):
        FightAdvisor(load_scenario("swarm"))


def test_a_critical_effect_is_worth_what_it_does_to_the_next_contest():
    advisor = FightAdvisor(pair({"hp": 14}, rules={}))
    held = advisor.fight.at_round(3, holders=[1])
    state = held.interrupt(Task(Step.EFFECT, 2, blow=Blow(2, 0, grade=Grade.CRITICAL)), Task(Step.HOLDER))
    since, motive = Outlook.at(advisor.fight, state), advisor.scenario.motives.grapplers
    worth = {move.detail: each.value(Side.GRAPPLERS, motive, since) for move, each in advisor.options(state)}
    assert min(worth["knock_down"], worth[EXTRA_DAMAGE.detail]) > worth["wind"]
    assert advisor.outlook(state).value(Side.GRAPPLERS, motive, since) == pytest.approx(max(worth.values()))


@pytest.mark.parametrize("too_large", [False, True])
def test_every_state_of_a_wild_full_fight_gets_legal_advice(too_large, request):
    if too_large:
        request.getfixturevalue("nothing_fits")
    potion = {"name": "potion", "heals": "1d4"}
    case = pair({"hp": 5, "max_hp": 7, "weapon": "dagger"}, rules={}, morale=12, timed_actions=[potion])
    advisor, rng, seen = FightAdvisor(case), Random(3), set()
    engine = advisor.fight
    for _ in range(12):
        state = engine.start()
        while (mover := engine.mover(state)) is not None:
            seen.add(state.step)
            assert sum(advisor.outlook(state).p.values()) == pytest.approx(1)
            if mover is CHANCE:
                state = engine.after_roll(state, draw(engine.chances(state), rng))
                continue
            advised = advisor.turn(state)
            wild = [rng.choice([move for move in engine.moves(state) if move.verb != "give_up"])]
            for move in wild if rng.random() < 0.5 or state.step is Step.GIVE_UP else advised:
                assert move in engine.moves(state)
                state = engine.after(state, move)
    assert {Step.EFFECT, Step.BREAK_OFF, Step.HOLDER, Step.RACE} <= seen
