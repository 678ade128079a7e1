"""What release 0.1.0 stored still opens, and what it answered still holds. These tests only ever gain cases."""

import json

import httpx
import pytest
from release_facts import (
    ANSWERS,
    PUBLIC,
    RELEASED,
    arguments,
    key_paths,
    playthroughs,
    route_keys,
    spaces,
    varied_scenario,
)
from web_support import Server

from grapplewise.envs import get_task
from grapplewise.files import load_scenario, save_scenario


def within(expected, found):
    if isinstance(expected, dict):
        return {key: within(entry, found[key]) for key, entry in expected.items()}
    return pytest.approx(found, abs=1e-9) if isinstance(found, float) else found


@pytest.mark.parametrize("case", ANSWERS["commands"], ids=lambda case: case["command"])
def test_a_command_gives_the_answer_that_it_gave(cli, case):
    answer = cli(*arguments(case["command"]), "--json").json
    if "agents" in answer:
        (answer,) = answer["agents"].values()
    assert case["answer"] == within(case["answer"], answer)


@pytest.mark.parametrize("log", ANSWERS["logs"])
def test_a_log_replays_to_its_end(cli, log):
    # Each line records everyone's HP, and a replay that leaves other HP is refused.
    review = cli("review", RELEASED / log, "--json").json
    assert (review["result"], review["cut_off"]) == (PUBLIC["logs"][log], False)


@pytest.mark.parametrize("seed", PUBLIC["playthroughs"])
def test_a_format_1_scenario_plays_by_the_rules_of_its_release(seed, tmp_path):
    save_scenario(varied_scenario(int(seed)), tmp_path / "saved.toml")
    assert playthroughs(load_scenario(tmp_path / "saved.toml")) == PUBLIC["playthroughs"][seed]


def test_a_stored_sweep_opens_whole(cli):
    stored = json.loads((RELEASED / "sweep.json").read_text())
    assert stored == within(stored, cli("results", RELEASED / "sweep.json", "--json").json)


@pytest.mark.parametrize(("command", "keys"), PUBLIC["json"].items(), ids=list(PUBLIC["json"]))
def test_a_command_keeps_its_json_keys(cli, command, keys):
    assert set(keys) - key_paths(cli(*arguments(command), "--json").json) == set()


@pytest.mark.parametrize(("environment", "recorded"), PUBLIC["environments"].items(), ids=list(PUBLIC["environments"]))
def test_an_environment_keeps_its_spaces(environment, recorded):
    assert spaces(environment) == recorded


@pytest.mark.parametrize("rules", ["solved", "full"])
def test_a_released_id_keeps_its_spaces_for_a_scenario_with_no_format(rules):
    scenario = {"target": {"name": "Ansa", "hp": 9, "weapon": "sword"}, "grapplers": [{"name": "Brel", "hp": 5}]}
    assert spaces("Encounter-v0", scenario=scenario, rules=rules) == PUBLIC["environments"]["Encounter-v0"]
    assert spaces("Bid-v0", scenario=scenario) == PUBLIC["environments"]["Bid-v0"]


@pytest.mark.parametrize(("task", "value"), PUBLIC["values"].items(), ids=list(PUBLIC["values"]))
def test_a_task_keeps_its_value(task, value):
    assert get_task(task).value("target") == pytest.approx(value, abs=1e-9)


def test_every_route_keeps_its_keys(tmp_path):
    with Server(tmp_path) as server, httpx.Client(base_url=server.link, timeout=120, trust_env=False) as client:
        found = route_keys(client)
    assert {route: sorted(found[route].intersection(keys)) for route, keys in PUBLIC["routes"].items()} == PUBLIC[
        "routes"
    ]
