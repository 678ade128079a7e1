"""An arena's JSON says what was played and by whom, and agents with memory are scored with it."""

import hashlib
import json
from importlib.metadata import version
from pathlib import Path

import own_agents
import pytest
from support import DATA

from grapplewise.agents.arena import arena
from grapplewise.rules import Move
from grapplewise.solver.play.bout import Bout
from grapplewise.solver.play.tasks import get_task

NETWORK = DATA / "formats" / "policy-2.safetensors"


def sha256(path):
    return hashlib.sha256(Path(path).read_bytes()).hexdigest()


@pytest.mark.parametrize(
    "flags",
    [
        ["--task", "duel-bid-v0", "--agents", f"Never,own_agents:last,{NETWORK}", "--unmasked"],
        ["--scenario", "swarm", "--agents", "random", "--rival", "never", "--sample", "--games", 20, "--seed", 4],
    ],
)
def test_a_result_is_run_again_from_its_json(cli, flags):
    first = cli("arena", *flags, "--workers", 0, "--json").json
    assert json.loads(json.dumps(arena(**first["arguments"], workers=0, fresh=True).to_json())) == first
    assert first["version"] == version("grapplewise") and first["libraries"]["numpy"] == version("numpy")


def test_a_tasks_contents_are_enough_to_make_it():
    (contents,) = arena("pair-bid-v0", ["never"], workers=0).to_json()["contents"]
    made = Bout.contest(contents["scenario"], held=contents["held"], opens=contents["target_opens"])
    assert contents["game"] == "contest" and made.optimum == get_task("pair-bid-v0").bout.optimum


def test_each_agents_source_is_recorded():
    agents = {"a": "never", "b": NETWORK, "c": "own_agents:last", "d": own_agents.first}
    found = arena("tiny-bid-v0", agents, rival="all-in", workers=0).to_json()
    sources, code = found["sources"], {"own_agents.py": sha256(own_agents.__file__)}
    assert found["arguments"]["agents"] == {"a": "never", "b": str(NETWORK), "c": "own_agents:last", "d": None}
    assert (
        sources["a"] == {"kind": "built-in", "name": "never", "files": {}} and sources["all-in"]["kind"] == "built-in"
    )
    assert sources["b"]["files"] == {path.name: sha256(path) for path in (NETWORK, NETWORK.with_suffix(".json"))}
    assert sources["c"] == {"kind": "module", "name": "own_agents:last", "type": "own_agents.last", "files": code}
    assert sources["d"] == {"kind": "object", "name": None, "type": "own_agents.first", "files": code}


class Counting:
    """`EveryOther`, as a policy that sees states."""

    def __init__(self, game=None):
        self.game, self.choices_made = game, dict.fromkeys(("target", "grapplers"), 0)

    def new_game(self):
        return type(self)(self.game)

    def policy(self, bout):
        return type(self)(bout.game)

    def see(self, state, move):
        self.choices_made[self.game.mover(state)] += len(self.game.moves(state)) > 1

    def choices(self, state):
        return [(self.game.moves(state)[self.choices_made[self.game.mover(state)] % 2 - 1], 1.0)]


def test_an_agent_with_memory_starts_each_game_afresh():
    agents = {"function": own_agents.every_other, "policy": Counting(), "no memory": own_agents.last}
    found = arena("duel-bid-v0", agents, games=60, sample=True, rival="exact", workers=0).to_json()["agents"]
    assert found["function"]["value"] == found["policy"]["value"] != found["no memory"]["value"]
    assert found["function"]["note"] == found["policy"]["note"] == "it has memory, so it was sampled"


class Cheating(Counting):
    def choices(self, state):
        return [(Move("fly"), 1.0)]


class Resetting:
    def reset(self):
        self.asked = 0

    def __call__(self, observation, mask):
        self.asked = getattr(self, "asked", 0) + 1
        return own_agents.last(observation, mask) if self.asked % 7 else 0


class Shared(Resetting):
    def new_game(self):
        self.reset()
        return self


class OnlySees(own_agents.Passer):
    def see(self, state, move):
        pass


@pytest.mark.parametrize(
    ("agent", "words"),
    [(Cheating(), "illegal move"), (Resetting(), "new_game"), (Shared(), "a new function"), (OnlySees(), "new_game")],
)
def test_memory_that_would_be_scored_wrongly_is_refused(agent, words):
    assert words in arena("duel-bid-v0", {"mine": agent}, games=10, workers=0).agents["mine"].error
