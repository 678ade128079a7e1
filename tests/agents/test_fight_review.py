"""A review against plain search."""

import pytest
from fight_support import duel, pay, play_at_random, started
from support import DATA, scenario

from grapplewise.agents.advisor.position import AdvisedPosition
from grapplewise.agents.advisor.review import PARTS, review
from grapplewise.app.running import Dice, Join, Play, Remove, Undo
from grapplewise.files import change_scenario, load_scenario
from grapplewise.files.log.acts import HpRange
from grapplewise.reports.review import review_text
from grapplewise.rules import PASS, Move, Side
from grapplewise.rules.bhakashal.fighter import Fighter
from grapplewise.solver.outlook import Outlook
from grapplewise.solver.search import Search
from grapplewise.solver.solved import SolvedGame


def adds_up(found):
    *parts, outcome = (found.account[part] for part in PARTS)
    return all(sum(part[side] for part in parts) == pytest.approx(outcome[side], abs=1e-9) for side in Side)


@pytest.mark.parametrize("motives", [{"target": "ruthless", "grapplers": "ruthless"}, {"grapplers": "desperate"}])
def test_the_exact_ai_on_both_sides_gives_nothing_away(tmp_path, motives):
    decisions = []
    for seed in range(8):
        scenario = duel(rounds=3, grapplers=2, motives=motives)
        found = review(started(scenario, tmp_path / str(seed), ai="both", dice="rolled", seed=seed).path)
        assert found.exact and found.ending
        _, dice, worst = review_text(found).splitlines()[:3]
        luck = found.account["luck"]
        assert "Ansa" not in dice or luck[Side.TARGET] > 0 or luck[Side.GRAPPLERS] < 0
        assert worst == "Nobody made a mistake that mattered."
        for side in Side:  # so all that was not expected is luck
            expected, luck, outcome = (found.account[part][side] for part in ("expected", "luck", "outcome"))
            assert expected + luck == pytest.approx(outcome, abs=1e-9)
        decisions += found.decisions
    assert {decision.given_away for decision in decisions} == {0}
    assert len({decision.moment.state.step for decision in decisions}) >= 4


@pytest.mark.parametrize("point_by_point", [False, True])
def test_a_planted_blunder_is_one_decision_at_its_true_cost(tmp_path, point_by_point):
    scenario = duel(rounds=1)
    fight = started(scenario, tmp_path / "log")
    before = fight.enter(Dice((1, 6, 20, 18)))
    if point_by_point:
        for move in (*pay(0, 3).moves, PASS):
            after = fight.enter(Play((move,), done=False))
    else:
        after = fight.enter(pay(0, 3))
    while not fight.view().ending:
        tip = fight.advice()
        fight.enter(Play(tip.moves) if tip else Dice())

    search, since = (
        Search(SolvedGame(before.fight, scenario.motives), scenario.motives),
        Outlook.at(before.fight, before.state),
    )
    best, played = (
        search.outlook(view.state).value(Side.TARGET, scenario.motives.target, since) for view in (before, after)
    )
    found = review(fight.path)
    (blunder,) = [decision for decision in found.decisions if decision.given_away]
    assert blunder.given_away == pytest.approx(best - played) and best - played > 1
    assert (blunder.side, blunder.played) == (Side.TARGET, (*pay(0, 3).moves, PASS))
    assert blunder.better[0] == search.choices(before.state)[0][0]
    assert found.account["other_sides_decisions"][Side.GRAPPLERS] == pytest.approx(blunder.given_away)
    assert "Ansa pays 3 HP (4 → 1)\n" in review_text(found) and "Better: Ansa" in review_text(found)
    assert review_text(found).splitlines()[2].startswith('The costliest choice, in round 1, was "Ansa pays 3 HP')


@pytest.mark.parametrize(
    ("effects", "guessed", "solves"), [("simple", False, 1), ("full", False, 1), ("full", True, 3)]
)
def test_a_decision_is_solved_again_only_if_it_was_advised_on_a_guess(tmp_path, monkeypatch, effects, guessed, solves):
    found = change_scenario(duel(rounds=1), {"house_rules.effects": effects})
    fight, made = started(found, tmp_path / "log", strength="adaptive"), []
    fight.enter(*[HpRange(1, 2, 3)] * guessed, Dice((1, 6, 20, 18)))
    fight.enter(pay(0, 1))
    solve = AdvisedPosition.__init__
    monkeypatch.setattr(AdvisedPosition, "__init__", lambda *given, **how: made.append(solve(*given, **how)))
    assert [decision.moment.bidding is not None for decision in review(fight.path).decisions].count(True) == 1
    assert len(made) == solves


def test_luck_averages_to_nothing(tmp_path):
    fight, luck = started(duel(rounds=1), tmp_path / "log"), []
    fight.enter(Dice((1, 6)), Dice((19,)))
    his_die = review(fight.path).account["luck"][Side.TARGET]
    for die in range(1, 21):
        fight.enter(Dice((die,)))
        luck.append(review(fight.path).account["luck"][Side.TARGET] - his_die)
        fight.enter(Undo())
    assert sum(luck) == pytest.approx(0, abs=1e-9) and min(luck) < -1


def test_a_choice_between_equals_and_a_turn_with_no_choice_are_no_decisions(tmp_path):
    fight = started(duel(rounds=1), tmp_path / "log")
    fight.enter(Dice((1, 6, 2, 2)), Play((PASS,)), Play((PASS,)))
    assert "bidding" not in [decision.moment.state.step for decision in review(fight.path).decisions]


def test_a_spend_past_the_floor_that_pays_off_gives_away_nothing(tmp_path):
    fight = started(duel(rounds=1, motives={"target": {"stake": 12, "floor": 4}}), tmp_path / "log")
    fight.enter(Dice((1, 6, 18, 2)), pay(0), Play((Move("flee", 0),)))
    found = review(fight.path)
    assert found.given_away(Side.TARGET) == 0
    assert found.account["rest"][Side.TARGET] == pytest.approx(12 - 1 - 6)


def test_one_who_joins_and_leaves_is_no_gain_or_loss(tmp_path):
    fight = started(duel(rounds=1), tmp_path / "log")
    fight.enter(Join(Fighter("Corm", 3)), Remove(2))
    assert review(fight.path).account["overrules"] == pytest.approx(dict.fromkeys(Side, 0))


@pytest.mark.parametrize("effects", ["simple", "full"])
def test_the_parts_add_up_whatever_was_played(tmp_path, effects):
    for seed in range(3):
        fight = started(duel(effects), tmp_path / str(seed), seed=seed)
        play_at_random(fight, seed, entries=14)
        found = review(fight.path)
        assert adds_up(found)
        assert all(decision.given_away >= 0 for decision in found.decisions)
        assert effects == "simple" or "ESTIMATE" in review_text(found)


def test_the_built_in_log(cli):
    found = cli("review", "byam", "--json").json
    assert (found["result"], found["exact"]) == ("escaped", False)
    assert {decision["side"] for decision in found["decisions"]} == {"target", "grapplers"}
    assert min(decision["given_away"] for decision in found["decisions"]) == 0
    # In the last round Byam could have left, and a stand-off is worth half of his stake of 6.
    (stayed,) = [decision for decision in found["decisions"] if decision["played"] == ["strike 0 3"]]
    assert (stayed["better_words"], stayed["round"]) == ("Byam flees", 4)
    assert stayed["given_away"] == pytest.approx(3, abs=0.5)  # an estimate


def test_blows_that_a_side_doesnt_mind_stay_discounted_once_they_have_fallen(tmp_path):
    armed = {"class": "Myrmidon", "level": 4, "hp": 4, "weapon": "dagger"}
    motives = {"grapplers": {"stake": 6, "hurt": 0, "retreats": False}}
    tables = {"encounter": {"rounds": 1}, "house_rules": {"effects": "simple"}, "motives": motives}
    fight = started(scenario(armed, [{"hp": 6, "level": 4}], **tables), tmp_path / "log")
    fight.enter(Play((Move("strike", 0, 1),)))
    fight.enter(Dice((10,)))
    fight.enter(Dice((3,)))
    assert fight.enter(Dice((1, 6, 2, 2)), Play((PASS,)), Play((PASS,))).fighters[1].hp == 3
    found = review(fight.path)
    assert found.account["outcome"][Side.GRAPPLERS] == 3  # half the stake, and nothing for the wound
    assert found.account["rest"] == pytest.approx(dict.fromkeys(Side, 0))
    assert adds_up(found)


def test_a_turn_that_is_not_finished_is_graded_as_it_could_still_end(tmp_path):
    fight = started(duel(rounds=1), tmp_path / "log")
    fight.enter(Dice((1, 6, 17, 2)))
    assert fight.advice().moves == (*pay(0, 2).moves, PASS)
    fight.enter(Play(pay(0).moves, done=False))
    last = review(fight.path).decisions[-1]
    assert (last.played, last.against_best_play, last.advised) == (pay(0).moves, 0, True)


@pytest.mark.parametrize("name", ["rescue", "mob"])
def test_a_large_fight_played_as_advised_has_no_mistake(tmp_path, name):
    fight = started(load_scenario(DATA / "fights" / f"{name}.toml"), tmp_path / "log", ai="both", dice="rolled")
    found = review(fight.path)
    assert found.ending and not found.exact and adds_up(found)
    assert found.decisions and all(decision.advised and not decision.better for decision in found.decisions)


@pytest.mark.parametrize("system", ["swarm", "mecha"])
def test_another_system_is_reviewed(tmp_path, cli, system):
    short = change_scenario(system, {"encounter.rounds": 2})
    best, careless = (
        cli(
            "review", started(short, tmp_path / strength, ai="both", dice="rolled", strength=strength).path, "--json"
        ).json
        for strength in ("exact", "random")
    )
    assert best["exact"] and best["result"] in short.setup.RESULT_NAMES.values()
    assert max(best["given_away"].values()) == 0 < max(careless["given_away"].values())
    assert "Better: " in cli("review", tmp_path / "random").out
