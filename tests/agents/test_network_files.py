import json
import pickle
import shutil
from dataclasses import replace
from random import Random

import numpy as np
import pytest
import safetensors.numpy
from support import DATA, ROOT, bidding, scenario

from grapplewise.agents.arena.exact import score_exactly
from grapplewise.agents.arena.matches import play_match
from grapplewise.agents.networks.files import load_network, save_network
from grapplewise.agents.networks.network import Network
from grapplewise.agents.networks.shipped import shipped_files, shipped_networks
from grapplewise.agents.registry import make_policy
from grapplewise.agents.training.curve import values_against
from grapplewise.envs import Bout, get_task
from grapplewise.files import change_scenario
from grapplewise.rules import BadInput, Move, Side
from grapplewise.rules.bhakashal.bidding import NO_ROLL, Bidding, Stage
from grapplewise.solver.play.episode import Episode

SAMPLE = DATA / "formats" / "run-1"
SHIPPED = ROOT / "agents" / "networks" / "shipped"
DUEL = get_task("duel-bid-v0").bout


@pytest.fixture
def weights(tmp_path):
    return shutil.copytree(SAMPLE, tmp_path / "run") / "policy.safetensors"


def change_card(weights, **changes):
    card = weights.with_suffix(".json")
    card.write_text(json.dumps(json.loads(card.read_text()) | changes))


def test_format_1_opens_and_is_saved_whole_in_todays(tmp_path):
    network = load_network(SAMPLE)
    assert (network.observation, network.about["plan"]["task"]) == ("bidding-v1", "duel-bid-v0")
    save_network(network, tmp_path / "policy.safetensors")
    assert (tmp_path / "policy.safetensors").read_bytes() == (SAMPLE / "policy.safetensors").read_bytes()
    old, new = (json.loads((folder / "policy.json").read_text()) for folder in (SAMPLE, tmp_path))
    assert new == old | {"format": 3, "activation": "relu", "masked": True}


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"format": 4}, "later Grapplewise"),
        ({"observation": "bidding-v2"}, "trained on observations 'bidding-v2'"),
        ({"actions": "15-moves-0"}, "actions '15-moves-0'"),
        ({"observation": None}, "observation is missing"),
        ({"sorts_grapplers": "yes"}, "true or false"),
        ({"activation": "gelu"}, "unknown activation 'gelu'"),
    ],
)
def test_a_mismatch_is_refused(weights, changes, words):
    change_card(weights, **changes)
    with pytest.raises(BadInput, match=words):
        make_policy(weights, DUEL)


def test_no_key_of_the_json_is_ignored_in_silence(weights, caplog):
    seen = np.random.default_rng(0).normal(size=(5, 61)).astype(np.float32)
    change_card(weights, activation="tanh", activaton="relu")
    network, signal = load_network(weights), seen
    for number, (weight, bias) in enumerate(network.layers):
        signal = (np.tanh(signal) if number else signal) @ weight.T + bias
    assert network.logits(seen) == pytest.approx(signal, abs=1e-6)
    assert "the key 'activaton' is unknown, and changes nothing. Did you mean 'activation'?" in caplog.text


@pytest.mark.parametrize("rules", ["solved", "full"])
@pytest.mark.parametrize("name", [SHIPPED / "ppo.bidding.safetensors", "taught", "cheapest-lead:2"])
def test_an_agent_that_knows_five_seats_bids_in_a_mob_as_among_those_who_roll(name, rules):
    mob = scenario(
        {"hp": 12, "level": 10}, [{"hp": 4 + n, "level": 4} for n in range(7)], allies=[{"name": "Tam", "hp": 5}]
    )
    rollers, rng, paid = (0, 2, 5, 7), Random(0), set()
    fight, contest = Bout.encounter(mob, rules=rules), Bout.contest(replace(mob, setup=mob.setup.among(rollers[1:])))
    policies = make_policy(name, fight), make_policy(name, contest)
    for _ in range(40):
        scores, side = {who: rng.randint(21, 28) for who in rollers}, rng.choice(list(Side))
        wide = Bidding(
            tuple(scores.get(who, NO_ROLL) for who in range(8)), mob.setup.hp[:8], (0,) * 8, side, Stage.SPENDING, False
        )
        ((move, _),) = policies[0].choices(fight.engine.in_bidding(1, wide))
        assert move in fight.game.moves(fight.engine.in_bidding(1, wide))
        ((own, _),) = policies[1].choices(bidding(contest.scenario.setup, scores.values(), opens=side))
        assert move == Move(own.verb, *(None if who is None else rollers[who] for who in own[1:3]))
        paid.add(move.by)
    assert paid & {2, 5, 7}


def test_a_network_refuses_another_system():
    with pytest.raises(BadInput, match=r"ppo: .* this game has 'mecha"):
        make_policy("ppo", Bout.encounter("mecha"))


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return open, (str(self.path), "w")


def test_a_pickle_is_never_loaded(weights, tmp_path):
    weights.write_bytes(pickle.dumps(Trap(tmp_path / "sprung")))
    with pytest.raises(BadInput, match="not a safetensors file"):
        load_network(weights)
    assert not (tmp_path / "sprung").exists()


@pytest.mark.parametrize(
    ("tensors", "words"),
    [
        ({"embedding": np.ones(3)}, "not a Grapplewise network"),
        ({"0.weight": np.ones((14, 61)), "0.bias": np.ones(13)}, "not a Grapplewise network"),
        ({"0.weight": np.ones((14, 60)), "0.bias": np.ones(14)}, "not of the size"),
        ({"0.weight": np.ones((14, 61)), "0.bias": np.full(14, np.nan)}, "not finite"),
    ],
)
def test_wrong_tensors_are_refused(weights, tensors, words):
    weights.write_bytes(safetensors.numpy.save(tensors))
    with pytest.raises(BadInput, match=words):
        make_policy(weights, DUEL)


def test_a_cut_or_lone_file_is_named(weights):
    weights.write_bytes(weights.read_bytes()[:-9])
    with pytest.raises(BadInput, match=r"policy\.safetensors: .* damaged"):
        load_network(weights)
    weights.with_suffix(".json").unlink()
    with pytest.raises(BadInput, match=r"policy\.json: can't be read"):
        load_network(weights)
    with pytest.raises(BadInput, match=r"model\.zip: a network is a \.safetensors file.*export_policy\(model"):
        load_network(weights.with_name("model.zip"))


def test_a_network_never_picks_a_masked_action():
    network = load_network(SAMPLE)
    *hidden, (weight, bias) = network.layers
    keen = replace(network, layers=(*hidden, (weight, bias + np.float32(1e6) * np.arange(14, dtype=np.float32))))
    rng, policy = Random(0), keen.policy(DUEL)
    for episode in (Episode(DUEL, rng, {}) for _ in range(30)):
        if episode.mover:
            assert policy.choices(episode.state) == [(episode.legal[-1], 1.0)]


@pytest.mark.parametrize("name", ["ppo", "taught"])
@pytest.mark.parametrize("rules", ["solved", "full"])
def test_shipped_networks_play_a_whole_fight_legally(name, rules):
    motives = {"motives.target": "determined", "motives.grapplers": {"preset": "hired", "retreats": False}}
    bout, verbs = Bout.encounter(change_scenario("byam", motives | {"encounter.secure": "none"}), rules=rules), set()

    def watch(_, state, choices):
        assert choices[0][0] in bout.game.moves(state)
        verbs.add(choices[0][0].verb)

    for game in range(40):
        play_match(bout, dict.fromkeys(Side, make_policy(name, bout)), str(game), watch)
    assert "pay" in verbs and ("strike" in verbs) == (name == "ppo")


def test_shipped_networks_are_small_and_say_how_they_were_made():
    assert shipped_networks() == ["ppo", "taught"]
    files = list(SHIPPED.glob("*.*"))
    assert sum(path.stat().st_size for path in files) < 3_000_000
    manual = " ".join((ROOT / "docs" / "training.md").read_text().split())
    for path in (path for path in files if path.suffix == ".safetensors"):
        about = load_network(path).about
        for plan in (about["plan"], about.get("start", about)["plan"]):
            assert f"--task {plan['task']}" in manual and f"--steps {plan['steps']}" in manual


def test_the_taught_network_gives_away_a_tenth_of_what_fixed_opponents_do():
    bouts = [bout for bout in get_task("rosters-bid-v0").bouts if len(bout.start.hp) == 2]
    fixed = min(score_exactly(bouts, name).regret for name in ("never", "cheapest-lead:2", "all-in"))
    assert score_exactly(bouts, "taught").regret <= fixed / 10


def test_the_shipped_ppo_beats_a_fixed_opponent_under_the_full_rules():
    bout = get_task("alley-full-v1").bout
    ppo, rival = make_policy("ppo", bout), make_policy("cheapest-lead:2", bout)
    for seat in Side:
        games = [
            [bout.worth(play_match(bout, {seat: own, seat.other: rival}, str(game)), seat) for own in (ppo, rival)]
            for game in range(200)
        ]
        leads = np.subtract(*np.transpose(games))
        assert leads.mean() > 2 * leads.std() / len(leads) ** 0.5


@pytest.mark.parametrize("task", ["rosters-full-v1", "crowds-full-v1"])
@pytest.mark.parametrize(("rival", "least"), [("estimate", -5), ("scripted", 15)])
def test_the_shipped_ppo_keeps_up_with_estimate_and_is_far_ahead_of_scripted(task, rival, least):
    bouts, network = get_task(task).bouts, shipped_files("ppo")["fight"]
    values = [values_against(bouts, network, side, rival, 300) for side in Side]
    assert np.mean(values) - np.mean([bout.motives.target.stake for bout in bouts]) / 2 > least


def any_network(bout):
    weight = np.random.default_rng(0).normal(size=(len(bout.actions.moves), bout.encoder.size)).astype(np.float32)
    return Network(((weight, np.zeros(len(weight), np.float32)),), bout.encoder.version, bout.actions.version)


def test_a_policy_of_the_general_layout_plays_a_fight_of_the_small_one():
    small = get_task("alley-full-v1").bout
    general = Bout.encounter(small.scenario, rules="full", general=True)
    network, moves = any_network(general), []

    def watch(_, state, choices):
        assert choices == network.policy(general).choices(state)
        moves.append(choices[0][0])

    for game in range(5):
        play_match(small, dict.fromkeys(Side, network.policy(small)), str(game), watch)
    assert not small.general and len(set(moves)) > 2
    with pytest.raises(BadInput, match="this game has 'bhakashal-general"):
        any_network(small).policy(get_task("crowds-full-v1").bouts[0])


def test_a_policy_of_the_small_layout_plays_a_fight_with_binding_as_if_it_had_none():
    bound, plain = (
        Bout.encounter(change_scenario("alley", {"encounter.secure": n}), rules="full") for n in (2, "none")
    )
    network, moves = any_network(plain), []

    def watch(_, state, choices):
        assert choices == network.policy(plain).choices(state)
        moves.append(choices[0][0])

    for game in range(5):
        play_match(bound, dict.fromkeys(Side, network.policy(bound)), str(game), watch)
    assert bound.general and len(set(moves)) > 2
