"""A fourth system, added as docs/development.md says, gets every command that serves any system."""

import io

import gymnasium
import pytest
from gymnasium.utils.env_checker import check_env
from pytest import approx

import grapplewise.envs  # noqa: F401 (it registers the ids)
from grapplewise.agents import solve
from grapplewise.agents.advisor import game_valuers
from grapplewise.files import change_scenario
from grapplewise.rules import Side
from grapplewise.rules.systems import TABLE, Part, System

SCENARIO = """
system = "tug"
target = { name = "Ansa", hp = 4, strength = 1 }
grapplers = [{ name = "Brel", hp = 5 }]
motives = { target = { stake = 12, spite = 1 }, grapplers = { stake = 12, spite = 1 } }
"""


@pytest.fixture
def tug(monkeypatch, tmp_path):
    monkeypatch.setitem(TABLE, "tug", System(Part("tug:Setup")))
    (tmp_path / "tug.toml").write_text(SCENARIO)
    return tmp_path / "tug.toml"


def test_solve_is_exact_while_it_is_small(cli, tug):
    # One knot wins. A heave costs Ansa 1 HP and is sure to gain it, which is worth more than that.
    answer = cli("solve", tug, "--rounds", 1, "--rule", "knots=1", "--json").json
    assert (answer["exact"], answer["p"]["the winner"], answer["value"]["target"]) == (True, 1, 11)
    heave, pull = answer["opening"][0]["options"]
    assert (heave["move"], pull["move"]) == ("Ansa: heave", "Ansa: pull")
    assert pull["p"] == approx({"the winner": 4 / 6, "in the mud": 2 / 6 * 5 / 6, "level": 2 / 6 / 6})
    text = cli("solve", tug).out
    assert all(words in text for words in ("with best play, Ansa is in the mud", "time is up", "Basis: Exact."))


def test_solve_is_a_labelled_estimate_once_it_is_large(cli, tug, monkeypatch):
    truth = solve(tug, rounds=6)
    for name, size in {"MOST_POSITIONS": 20, "NEAR_THE_END": 20, "PRACTICE": 20_000, "PLAYED_OUT": 20_000}.items():
        monkeypatch.setattr(game_valuers, name, size)
    monkeypatch.setattr(game_valuers, "FOR_A_DECISION", 500)
    answer = cli("solve", tug, "--rounds", 6, "--json").json
    assert (answer["exact"], answer["value"]) == (False, approx(truth.value, abs=0.5))
    assert all(low <= answer["p"][result] <= high for result, (low, high) in answer["interval"].items())
    assert cli("solve", tug, "--rounds", 6, "--exact").status == 2


def test_a_sweep_varies_its_own_keys(cli, tug):
    cells = cli("sweep", tug, "--vary", "target.strength=-2,0", "--json", "--workers", 0).json["cells"]
    assert cells[1]["p"] == approx(solve(change_scenario(tug, {"target.strength": 0})).p)
    assert cells[1]["p"]["in the mud"] < cells[0]["p"]["in the mud"]


def test_what_needs_a_bidding_says_so(cli, tug):
    for command in ("advise", "odds", "card", "report"):
        ran = cli(command, tug)
        assert (ran.status, "tug" in ran.err, "Try solve" in ran.err) == (2, True, True)


def test_it_is_an_environment(tug):
    env = gymnasium.make("grapplewise/Encounter-v0", scenario=tug).unwrapped
    check_env(env, skip_render_check=True)
    assert (env.action_space.n, env.bout.value(Side.TARGET)) == (2, approx(solve(tug).value["target"]))


def test_the_ai_plays_it_and_the_review_finds_no_mistake(cli, tug, tmp_path):
    ran = cli("play", tug, "--ai", "both", "--seed", 3, "--log", tmp_path / "tug.jsonl")
    assert (ran.status, "Result:" in ran.out) == (0, True)
    decisions = cli("review", tmp_path / "tug.jsonl", "--json").json["decisions"]
    assert decisions
    assert {each["given_away"] for each in decisions} == {0}


def test_people_play_it_with_typed_dice_and_undo(cli, tug, tmp_path, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"heave\nundo\npull\n6\n")))
    flags = ("--ai", "none", "--dice", "typed", "--rule", "knots=1", "--set", "encounter.rounds=1")
    assert "Result: the winner" in cli("play", tug, *flags, "--log", tmp_path / "tug.jsonl").out
    (decision,) = cli("review", tmp_path / "tug.jsonl", "--json").json["decisions"]
    pull = solve(change_scenario(tug, {"house_rules.knots": 1}), rounds=1).opening[0].options[1]
    assert (decision["side"], decision["given_away"]) == ("target", approx(pull.gap))
    assert pull.gap > 1


def test_the_arena_scores_it(cli, tug):
    agents = cli("arena", "--scenario", tug, "--agents", "random,exact", "--workers", 0, "--json").json["agents"]
    assert agents["exact"]["exploitability"] == approx(0, abs=1e-9)
    assert agents["random"]["exploitability"] > 0.1
