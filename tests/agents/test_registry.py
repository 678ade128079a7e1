"""Agents by name, and each place that takes one."""

import subprocess
import sys
from random import Random

import gymnasium
import numpy as np
import pytest
from support import scenario

import grapplewise.envs  # noqa: F401
from grapplewise.agents.advisor.questions import advise
from grapplewise.agents.arena.exact import score_exactly
from grapplewise.agents.networks.files import save_network
from grapplewise.agents.networks.network import Network
from grapplewise.agents.registry import load_agent, make_policy
from grapplewise.agents.user_agents import AgentFailed
from grapplewise.rules import BadInput, Move, Side
from grapplewise.rules.game import play_out
from grapplewise.solver import Search
from grapplewise.solver.play.bout import Bout
from grapplewise.solver.play.tasks import get_task

DUEL = get_task("duel-bid-v0").bout


@pytest.fixture
def network(tmp_path):
    rng = np.random.default_rng(0)
    layers = ((rng.normal(size=(14, DUEL.encoder.size)).astype(np.float32), np.zeros(14, np.float32)),)
    save_network(Network(layers, DUEL.encoder.version, DUEL.actions.version), tmp_path / "net.safetensors")
    return str(tmp_path / "net.safetensors")


def test_names_are_spelt_one_way():
    typed = [" Never", "ALL_IN", "cheapest lead:02", "Exact", "Card", "MCTS", "mcts: 020"]
    assert [load_agent(name).name for name in typed] == [
        "never",
        "all-in",
        "cheapest-lead:2",
        "exact",
        "card",
        "mcts:100",
        "mcts:20",
    ]


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("exakt", "Did you mean 'exact'"),
        ("", "Use one of: never"),
        ("x" * 5000, "unknown agent"),
        ("cheapest-lead", "needs a limit"),
        ("mcts:many", "needs a number of simulations"),
        ("model.zip", "export_policy"),
        ("nowhere.safetensors", "nowhere.safetensors: can't be read"),
        ("nowhere.json", "nowhere.json: can't be read"),
        ("no_such_module:act", "there is no module 'no_such_module'"),
        ("own_agents:absent", "own_agents has no 'absent'"),
        ("own_agents.py:first", "as in my_agent:act"),
        ("own_agents:NUMBER", "neither a function"),
        ("own_agents:Passer", "is a class"),
    ],
    ids=lambda text: text[:30],
)
def test_a_bad_name_is_refused_with_its_cause(name, cause):
    with pytest.raises(BadInput, match=cause):
        load_agent(name)


@pytest.mark.parametrize(
    ("own", "built_in"), [("first", "never"), ("even", "random"), ("all_first", "never"), ("passer", "never")]
)
def test_a_users_agent_scores_exactly_as_its_built_in_twin(own, built_in):
    own_score, known = (score_exactly([DUEL], name, exploit=True) for name in (f"own_agents:{own}", built_in))
    assert tuple(own_score) == pytest.approx(tuple(known))


def test_a_network_in_batches_plays_as_it_does_one_position_at_a_time(network):
    policy = make_policy(network, DUEL)
    plain = [Search(DUEL.game, DUEL.motives, {side: policy}).outlook(DUEL.start) for side in Side]
    lost = [DUEL.value(side) - DUEL.worth(outlook, side) for side, outlook in zip(Side, plain, strict=True)]
    assert score_exactly([DUEL], network, exploit=True).exploitability == pytest.approx(np.mean(lost))


def test_a_policys_file_is_part_of_its_fingerprint(network):
    before = load_agent(network).fingerprint
    layers = ((np.ones((14, DUEL.encoder.size), np.float32), np.zeros(14, np.float32)),)
    save_network(Network(layers, DUEL.encoder.version, DUEL.actions.version), load_agent(network).files[0])
    assert load_agent(network).fingerprint != before


@pytest.mark.parametrize("name", ["all-in", "exact", "own_agents:last", "own_agents:even", "own_agents:passer", None])
def test_any_agent_is_an_opponent_plays_the_full_rules_and_is_advised_against(name, network):
    name = name or network
    env = gymnasium.make("grapplewise/Bid-v0", scenario=DUEL.scenario, opponent=name)
    env.reset(seed=1)
    assert any(env.step(0)[2] for _ in range(30))

    small = scenario({"hp": 3, "level": 9}, [{"hp": 3, "level": 9}], encounter={"rounds": 1})
    full = Bout.encounter(small, rules="full")
    policies = dict.fromkeys(Side, make_policy(name, full))
    assert full.game.ending(play_out(full.game, full.start, policies, Random(3))).reason

    advice = advise(DUEL.scenario, scores=[26, 27], opens="target", against=name, contest=True)
    root = advice.bid.position.bidding
    plain = Search(DUEL.game, DUEL.motives, {Side.GRAPPLERS: make_policy(name, DUEL)}).outlook(root)
    assert advice.exact
    assert advice.to_json()["value"]["target"] == pytest.approx(DUEL.worth(plain, Side.TARGET, root))


def test_advice_against_an_agent_refuses_a_position_too_large(cli):
    ran = cli("advise", "alley", "--set", "grapplers.max_hp=60", "--hp", "12,60,60,60", "--scores", "30,26,25,24",
              "--opens", "target", "--against", "own_agents:first")  # fmt: skip
    assert ran.status == 2
    assert "too large for a best response to own_agents:first" in ran.err


def test_an_agents_own_policy_has_its_moves_checked():
    class Cheat:
        def policy(self, bout):
            return self

        def choices(self, state):
            return [(Move("pay", 4), 1.0)]

    with pytest.raises(AgentFailed, match="Cheat: illegal move"):
        play_out(DUEL.game, DUEL.start, dict.fromkeys(Side, make_policy(Cheat(), DUEL)), Random(0))


def test_the_arena_loads_neither_gymnasium_nor_torch_nor_dask():
    script = "import sys, grapplewise.agents.arena; print({'gymnasium', 'torch', 'distributed'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
