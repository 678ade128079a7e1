"""What each release stored still opens, and what it answered still holds. These tests only ever gain cases."""

import io
import json
import shutil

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
from support import DATA
from web_support import Server

from grapplewise.envs import get_task
from grapplewise.files import load_scenario, save_scenario
from grapplewise.files.replay import Journal

RANDOM_LOGS = DATA / "random-logs"


def within(expected, found):
    if isinstance(expected, dict):
        return {key: within(entry, found[key]) for key, entry in expected.items()}
    if isinstance(expected, list):
        return [within(*pair) for pair in zip(expected, found, strict=True)]
    return pytest.approx(found, abs=1e-9) if isinstance(found, float) else found


def of_each_release(part, name=str):
    cases = [(release, case) for release, answers in ANSWERS.items() for case in answers[part]]
    return pytest.mark.parametrize(("release", "case"), cases, ids=[f"{one} {name(case)}" for one, case in cases])


@of_each_release("commands", lambda case: case["command"])
def test_a_command_gives_the_answer_that_it_gave(cli, release, case):
    upgrade = ["--contest"] * case["command"].startswith("advise")  # as the changelog says
    answer = cli(*arguments(case["command"], RELEASED / release), *upgrade, "--json").json
    if "agents" in answer:
        (answer,) = answer["agents"].values()
    assert case["answer"] == within(case["answer"], answer)


@of_each_release("logs")
def test_a_log_replays_to_its_end(cli, release, case):
    # Each line records everyone's HP, and a replay that leaves other HP is refused.
    review = cli("review", RELEASED / release / case, "--json").json
    assert {"result": review["result"], "rolls": len(review["rolls"])} == ANSWERS[release]["logs"][case]
    assert not review["cut_off"]


@pytest.mark.parametrize(("log", "ending"), json.loads((RANDOM_LOGS / "endings.json").read_text()).items())
def test_a_log_of_random_play_keeps_the_ruling_that_it_turns_on(log, ending):
    """Each is named for the release that wrote it, and for a house rule without which it doesn't replay."""
    now = Journal(RANDOM_LOGS / log).history.now
    assert {"result": now.fight.ending(now.state).result, "hp": list(now.hp)} == ending


@of_each_release("opens")
def test_a_stored_file_opens(cli, release, case, tmp_path, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO()))
    ran = cli(*arguments(case, shutil.copytree(RELEASED / release, tmp_path / release)))
    assert (ran.status, bool(ran.out)) == (0, True), ran.err


@pytest.mark.parametrize("seed", PUBLIC["playthroughs"])
def test_a_format_1_log_plays_by_the_rules_of_its_release(seed, tmp_path):
    save_scenario(varied_scenario(int(seed)), tmp_path / "saved.toml")
    assert playthroughs(load_scenario(tmp_path / "saved.toml")) == PUBLIC["playthroughs"][seed]


@pytest.mark.parametrize("release", ANSWERS)
def test_a_stored_sweep_opens_whole(cli, release):
    path = RELEASED / release / "sweep.json"
    stored, found = json.loads(path.read_text()), cli("results", path, "--json").json
    for table in (stored, stored["scenario"]):
        del table["format"]
    stored.pop("notes", None)  # they are worded afresh
    assert stored == within(stored, found)


@pytest.mark.parametrize(("command", "keys"), PUBLIC["json"].items(), ids=list(PUBLIC["json"]))
def test_a_command_keeps_its_json_keys(cli, command, keys):
    assert set(keys) - key_paths(cli(*arguments(command), "--json").json) == set()


@pytest.mark.parametrize(("environment", "recorded"), PUBLIC["environments"].items(), ids=list(PUBLIC["environments"]))
def test_an_environment_keeps_its_spaces(environment, recorded):
    assert spaces(environment) == recorded


@pytest.mark.parametrize("rules", ["solved", "full"])
def test_a_released_id_keeps_its_spaces_for_a_scenario_with_no_binding(rules):
    scenario = {"target": {"name": "Ansa", "hp": 9, "weapon": "sword"}, "grapplers": [{"name": "Brel", "hp": 5}]}
    scenario["encounter"] = {"secure": "none"}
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
