import csv
import json
from random import Random

import numpy as np
import own_agents
import pytest
from scipy import stats
from support import DATA, scenario

from grapplewise.agents.arena import arena, fight_response
from grapplewise.agents.arena.exact import _searched, pair_outlook, records
from grapplewise.agents.arena.figures import figure
from grapplewise.agents.arena.matches import play_match
from grapplewise.agents.registry import load_agent, make_policy
from grapplewise.files import change_scenario
from grapplewise.reports.arena import arena_text
from grapplewise.rules import Side
from grapplewise.solver.play.bout import Bout
from grapplewise.solver.play.policies import NamedAgent, Observing, in_layout
from grapplewise.solver.play.tasks import get_task

HERE = ("--task", "duel-bid-v0", "--workers", 0)


@pytest.fixture(autouse=True)
def nothing_saved(tmp_path, monkeypatch):
    monkeypatch.setenv("GRAPPLEWISE_DATA", str(tmp_path))


def test_the_alleys_published_figure(cli):
    answer = cli("arena", "--task", "alley-bid-v0", "--agents", "never", "--workers", 0, "--json").json
    assert answer["exact"]
    assert answer["agents"]["never"]["exploitability"] == pytest.approx(0.452, abs=5e-4)


@pytest.mark.parametrize("task", ["duel-bid-v0", "pair-bid-v0"])
def test_the_exact_agent_gives_nothing_away(task):
    answer = arena(task, ["exact", "never"], workers=0).to_json()
    exact, never = answer["agents"].values()
    assert (exact["exploitability"], exact["regret"], exact["best_share_passing_wrong"]) == (0, 0, 1)
    assert exact["value_as_target"] == answer["optimum"]["target"]
    assert never["exploitability"] > exact["value"] - never["value"] > 0
    assert never["best_share_passing_wrong"] == 0
    # All that `never` loses, it loses where passing is wrong.
    assert never["regret"] == pytest.approx((1 - never["best_share"]) * never["regret_passing_wrong"])


@pytest.mark.parametrize(
    ("motives", "rules"),
    [({"target": "ruthless", "grapplers": "ruthless"}, {}), ({"grapplers": "desperate"}, {"bidding": "single"})],
)
@pytest.mark.parametrize("name", ["random", "own_agents:even", "cheapest-lead:1"])
def test_the_compiled_records_equal_those_of_plain_search(name, motives, rules):
    bout = Bout.contest(scenario({"hp": 4, "level": 5}, [{"hp": 3, "level": 6}], house_rules=rules, motives=motives))
    policy = make_policy(name, bout)
    for side, record in records(bout, policy, exploit=True).items():
        assert tuple(record) == pytest.approx(tuple(_searched(bout, policy, side, exploit=True)), abs=1e-9)


def test_the_exact_agents_simulated_mean_matches_its_value():
    bout = get_task("pair-bid-v0").bout
    policies = dict.fromkeys(Side, make_policy("exact", bout))
    mean, (low, high) = figure([bout.worth(play_match(bout, policies, str(n)), Side.TARGET) for n in range(3000)])
    assert low < bout.value(Side.TARGET) < high
    assert high - mean < 0.1


def test_sampled_figures_bracket_the_exact_ones():
    names, ask = ["random", "all-in"], {"workers": 0, "sample": True, "games": 400}
    exact, sampled = arena("duel-bid-v0", names, workers=0), arena("duel-bid-v0", names, **ask)
    pairs = [(sampled.pairings[0].figures, exact.pairings[0].figures)]
    pairs += [(sampled.agents[name].figures, exact.agents[name].figures) for name in names]
    for estimates, truths in pairs:
        for key, (mean, (low, high)) in estimates.items():
            assert abs(mean - truths[key].mean) <= high - low + 1e-9, key  # twice the interval, as there are twenty
    assert sampled.to_json()["agents"]["random"]["exploitability"] is None


def test_the_seed_fixes_the_dice_and_an_agents_own_draws():
    runs = [arena("duel-bid-v0", ["own_agents:drawn"], games=40, seed=seed, workers=0).agents for seed in (1, 1, 2)]
    assert runs[0] == runs[1] != runs[2]


@pytest.mark.parametrize("name", ["by_torch", "seldom_draws", "draws_in_one_rare_position"])
def test_an_agent_that_draws_is_sampled_alike_in_every_run(name):
    first, again = (arena("duel-bid-v0", [f"own_agents:{name}"], games=30, workers=0) for _ in range(2))
    assert first == again and not first.exact
    assert "so it was sampled" in first.agents[f"own_agents:{name}"].note


@pytest.mark.parametrize("workers", [0, 1])
def test_an_agent_that_hangs_is_stopped(cli, workers):
    asked = "--task", "duel-bid-v0", "--agents", "own_agents:hangs,never", "--time-limit", 0.5, "--workers", workers
    hangs, never = cli("arena", *asked, "--json").json["agents"].values()
    assert hangs["error"] == "it passed the time limit of 0.5 s for one answer" and never["exploitability"] > 0


def test_an_overspender_shows_where_passing_is_right():
    scores = arena("duel-bid-v0", ["all-in", "never"], workers=0).to_json()["agents"]
    assert scores["all-in"]["best_share_passing_wrong"] == scores["never"]["best_share_passing_right"] == 1
    assert scores["all-in"]["best_share_passing_right"] < 0.5 < scores["all-in"]["regret_passing_right"]
    assert scores["never"]["regret_passing_right"] == pytest.approx(0, abs=1e-8)


def test_functions_are_agents_and_may_be_given_names():
    listed = arena("duel-bid-v0", [lambda seen, mask: 0, lambda seen, mask: mask / mask.sum()], rival=own_agents.last)
    named = arena("duel-bid-v0", {"meek": "never", "wild": own_agents.even}, rival="own_agents:last", workers=0)
    assert (list(listed.agents), list(named.agents)) == (["<lambda>", "<lambda> 2"], ["meek", "wild"])
    assert list(listed.agents.values()) == list(named.agents.values())
    assert [each.figures for each in listed.pairings] == [each.figures for each in named.pairings]


def test_an_unmasked_agents_masked_action_is_a_pass(cli):
    cheats, never = (
        cli("arena", *HERE, "--agents", "own_agents:cheats,never", "--unmasked", "--json").json["agents"].values()
    )
    assert cheats == never


def test_any_scenario_is_scored_as_it_is_solved(cli):
    answer = cli(
        "arena", "--scenario", "spartan", "--rule", "hp_cap=2", "--agents", "never,exact", "--workers", 0, "--json"
    ).json
    solved = cli("odds", "spartan", "--rule", "hp_cap=2", "--json").json
    assert answer["exact"] and answer["optimum"] == pytest.approx(solved["value"])
    bout = Bout.contest(change_scenario("spartan", {"house_rules.hp_cap": 2}))
    outlook = pair_outlook(bout, {Side.TARGET: bout.solution, Side.GRAPPLERS: make_policy("never", bout)})
    assert answer["pairings"][0]["value_as_grapplers"] == pytest.approx(bout.worth(outlook, Side.GRAPPLERS))


@pytest.mark.parametrize("game", ["encounter", "general"])
def test_a_fight_with_no_optimum_has_pairings_and_names_its_motives(cli, game):
    asked = "--scenario", DATA / "fights" / "rescue.toml", "--game", game, "--games", 10, "--workers", 0
    text = cli("arena", *asked, "--agents", "scripted,never").out
    assert "Motives:" in text and "Margin" in text and "Exploitability" not in text


TINY_FIGHTS = [
    scenario(
        {"hp": 2, "level": 8},
        [{"hp": 2, "level": 9}],
        encounter={"rounds": 2},
        motives=dict.fromkeys(map(str, Side), "ruthless"),
    ),
    scenario(
        {"hp": 3, "level": 7},
        [{"hp": 2, "level": 9}],
        encounter={"rounds": 1},
        house_rules={"bidding": "single"},
        motives={"target": {"hurt": 0.5}, "grapplers": {"stake": 9, "retreats": False}},
    ),
]


@pytest.mark.parametrize(
    ("number", "name"), [(0, "all-in"), (1, "random"), (1, "taught"), (1, "ppo"), (1, "scripted"), (1, "card")]
)
def test_a_fights_best_response_equals_plain_search(number, name):
    bout, agent = Bout.encounter(TINY_FIGHTS[number]), load_agent(name)
    for side in Side:
        plain = bout.worth(pair_outlook(bout, {side: agent.policy(bout)}), side)
        assert fight_response.exploited(bout, agent, side) == pytest.approx(plain, abs=1e-9)


@pytest.mark.parametrize("general", [False, True])
def test_a_fights_best_response_shows_a_network_the_environments_observations(general):
    def act(observations, masks, _=None):
        return (masks * (2 + np.sin(1000 * np.float64(observations) @ weights))).argmax(axis=1)

    act.batched, bout = True, Bout.encounter(TINY_FIGHTS[1])
    layout = Bout.encounter(TINY_FIGHTS[1], general=general)
    weights = np.random.default_rng(0).normal(size=(layout.encoder.size, len(layout.actions.moves)))
    agent = NamedAgent("general", lambda bout: Observing(act, in_layout(bout, True))) if general else load_agent(act)
    for side in Side:
        plain = bout.worth(pair_outlook(bout, {side: agent.policy(bout)}), side)
        assert fight_response.exploited(bout, agent, side) == pytest.approx(plain, abs=1e-9)


def test_a_small_fight_has_exact_exploitability_and_training_gives_a_bound_below_it():
    asked = {"scenario": TINY_FIGHTS[0], "game": "encounter", "games": 200, "workers": 0}
    exact = arena(agents=["never"], **asked).to_json()["agents"]["never"]
    assert "exploitability" not in exact["intervals"] and exact["exploitability"] > 3 - exact["value"] > 0
    trained = arena(agents=["never"], sample=True, train_response=4000, **asked)
    bound = trained.agents["never"].figures["exploitability_at_least"]
    assert bound.mean > 0 and bound.interval[0] < exact["exploitability"]
    assert "a lower bound" in arena_text(trained) and trained.to_json()["agents"]["never"]["exploitability"] is None


def test_an_interval_is_students():
    rng = Random(0)
    games = [rng.gauss(0, 2) for _ in range(12)]
    assert figure(games).interval == pytest.approx(stats.t.interval(0.95, 11, np.mean(games), stats.sem(games)))


def test_twins_on_shared_dice_differ_by_nothing_under_the_full_rules():
    found = arena("alley-full-v1", ["never", "own_agents:first"], rival="random", games=30, workers=0)
    twin = found.pairings[1].figures
    assert found.optimum is None
    assert twin["behind_as_target"] == twin["behind_as_grapplers"] == (0, (0, 0))
    assert twin["value_as_target"].interval[0] < twin["value_as_target"].mean


def test_ratings_are_the_least_squares_fit_of_the_margins():
    names = ["never", "random", "all-in", "exact"]
    found = arena("duel-bid-v0", names, workers=0)
    rows = [[(name == each.agent) - (name == each.rival) for name in names] for each in found.pairings]
    fitted = np.linalg.lstsq(np.array(rows), [each.figures["margin"].mean for each in found.pairings])[0]
    assert [found.agents[name].figures["rating"].mean for name in names] == pytest.approx(fitted)


def test_another_system_is_scored_exactly_by_the_generic_code():
    found = arena("swarm-encounter-v0", ["never"], workers=0)
    never = found.to_json()["agents"]["never"]
    assert found.exact
    assert never["exploitability"] >= np.mean(list(found.optimum.values())) - never["value"] - 1e-9 > 0


def test_a_fight_is_sampled_against_best_play():
    answer = arena("duel-encounter-v0", ["random"], exploitability=False, games=12, workers=0).to_json()
    low, high = answer["agents"]["random"]["intervals"]["value"]
    assert not answer["exact"]
    assert low < high < np.mean(list(answer["optimum"].values()))


def test_failing_agents_are_named_and_the_other_results_kept(cli, tmp_path, monkeypatch):
    (tmp_path / "half_written.py").write_text("def act(:\n")
    (tmp_path / "in_this_folder.py").write_text("def act(observation, mask):\n    return 0\n")
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path / "elsewhere")  # so that the path is put back afterwards
    causes = {
        "own_agents:raises": "raised RuntimeError: =out of  [31mideas",
        "own_agents:cheats": "illegal move: action 13",
        "own_agents:dies": "its process died, with exit status 3",
        "half_written:act": "raised SyntaxError",
    }
    names = ",".join(["never", *causes, "in_this_folder:act"])
    ran = cli("arena", "--task", "duel-bid-v0", "--agents", names, "--workers", 1, "--json", "--csv", "out.csv")
    agents = ran.json["agents"]
    for name, cause in causes.items():
        assert agents[name]["error"].startswith(cause)
        assert agents[name]["exploitability"] is None
    assert agents["never"] == agents["in_this_folder:act"]
    assert agents["never"]["exploitability"] > 0
    with (tmp_path / "out.csv").open() as file:
        rows = {row["agent"]: row for row in csv.DictReader(file)}
    assert float(rows["never"]["exploitability"]) == agents["never"]["exploitability"]
    assert rows["own_agents:cheats"]["error"] == agents["own_agents:cheats"]["error"]


def test_the_table_says_what_is_exact_and_what_is_sampled(cli):
    exact = cli("arena", *HERE, "--agents", "never,exact").out
    assert "All figures are exact" in exact
    assert "±" not in exact
    mixed = cli("arena", *HERE, "--agents", "never,own_agents:drawn,own_agents:cheats", "--games", 50).out
    assert "95% intervals, from 50 games" in mixed
    assert "own_agents:drawn: it answers one position in different ways" in mixed
    assert "FAILED own_agents:cheats: illegal move" in mixed


def test_with_no_agent_left_the_status_is_1(cli):
    ran = cli("arena", *HERE, "--agents", "own_agents:raises", "--json")
    assert ran.status == 1
    assert json.loads(ran.out)["agents"]["own_agents:raises"]["error"]


def test_a_second_run_goes_on_from_the_saved_jobs(cli, monkeypatch):
    first = cli("arena", *HERE, "--agents", "never,all-in", "--json").json
    monkeypatch.setattr("grapplewise.agents.jobs.local.perform", None)
    assert cli("arena", *HERE, "--agents", "never,all-in", "--json").json == first


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--task alley-bid", "Did you mean 'alley-bid-v0'"),
        ("--agents never,nevr", "Did you mean 'never'"),
        ("--agents never,Never", "listed twice"),
        ("--agents ,", "at least one name"),
        ("--games 1", "--games must be from 2"),
        ("--task duel-bid-v0 --scenario alley", "not both"),
        ("--game full", "a task is frozen"),
        ("--scenario alley --game ful", "Did you mean 'full'"),
        ("--scenario swarm --game contest", "only the bhakashal system"),
        ("--time-limit 0", "--time-limit must be"),
        ("--csv no/such/folder.csv", "--csv"),
        ("--cluster somewhere", "tcp://HOST:PORT"),
        ("--task alley-full-v1 --agents never", "no known optimum"),
    ],
)
def test_bad_input_is_refused(cli, arguments, cause):
    ran = cli("arena", *arguments.split())
    assert (ran.status, ran.out) == (2, "")
    assert cause in ran.err
