import csv
import json
import shutil
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import safetensors.numpy
import torch
from support import DATA

from grapplewise.agents.arena.exact import pair_outlook, score_exactly
from grapplewise.agents.arena.matches import play_match
from grapplewise.agents.networks.files import load_network
from grapplewise.agents.registry import make_policy
from grapplewise.agents.training import run as runs
from grapplewise.agents.training.experience import two_sided_returns
from grapplewise.agents.training.lessons import make_lessons
from grapplewise.agents.training.plan import Plan
from grapplewise.agents.training.ppo import Ppo
from grapplewise.envs import get_task
from grapplewise.rules import Side

SAMPLE = DATA / "formats" / "run-1"
DUEL = get_task("duel-bid-v0")
TINY = ("--task", "duel-bid-v0", "--width", 8, "--steps", 1024, "--checkpoints", 2)


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")  # the command sets it, and this puts it back


@pytest.fixture
def no_chart(monkeypatch):
    monkeypatch.setattr("grapplewise.reports.training.write_curve_chart", lambda *_: None)


def weights(folder):
    return Path(folder, "policy.safetensors").read_bytes()


def test_a_self_play_curve_has_the_value_against_a_fixed_rival(cli):
    ran = cli("train", "--task", "alley-full-v1", "--width", 8, "--steps", 256, "--checkpoints", 1, "--json")
    (row,), bout = ran.json["curve"], get_task("alley-full-v1").bout
    ours, rival = make_policy("run", bout), make_policy("scripted", bout)
    games = [(side, {side: ours, side.other: rival}, str(number)) for side in Side for number in range(150)]
    values = [bout.worth(play_match(bout, policies, luck), side) for side, policies, luck in games]
    assert row["against_scripted"] == pytest.approx(np.mean(values), abs=3.5 * np.std(values) / len(values) ** 0.5)
    assert "against scripted" in ran.err and "against_scripted" in Path("run/curve.csv").read_text()


def test_ppo_learns_to_beat_an_opponent(cli):
    against = ("--opponent", "never", "--side", "target")
    answer = cli(
        "train", "--task", "duel-bid-v0", *against, "--width", 64, "--steps", 12_000, "--checkpoints", 2, "--json"
    ).json

    def value(name):
        policies = {Side.GRAPPLERS: make_policy("never", DUEL.bout)}
        policies |= {Side.TARGET: make_policy(name, DUEL.bout)} if name else {}
        return DUEL.bout.worth(pair_outlook(DUEL.bout, policies), Side.TARGET)

    untrained, best = max(value("never"), value("random")), value(None)
    assert value("run") > untrained + 0.7 * (best - untrained)
    assert answer["curve"][-1]["regret"] == score_exactly(DUEL.bouts, "run").regret
    with Path("run/curve.csv").open() as file:
        assert [float(row["regret"]) for row in csv.DictReader(file)] == [row["regret"] for row in answer["curve"]]
    assert Path("run/curve.png").read_bytes().startswith(b"\x89PNG")


def test_the_solver_teaches_a_network(cli, no_chart):
    taught = ("--method", "taught", "--width", 64, "--steps", 150_000, "--checkpoints", 1)
    regret = cli("train", "--task", "duel-bid-v0", *taught, "--json").json["curve"][-1]["regret"]
    assert regret < score_exactly(DUEL.bouts, "never").regret / 5


@pytest.mark.parametrize("vary", [False, True])
def test_a_lesson_is_a_real_decision_with_a_best_move(vary):
    lessons = make_lessons(get_task("rosters-bid-v0").training[:20], 800, 0, vary, lambda _: None)
    legal = np.isfinite(lessons.regrets)
    assert (lessons.regrets.min(axis=1) == 0).all() and (np.where(legal, lessons.regrets, 0).max(axis=1) > 0).all()
    target_spite = lessons.observations[:, 16]
    assert (target_spite == 0).any() == vary


def test_numpy_runs_the_policy_that_torch_trained():
    plan = Plan("duel-bid-v0", steps=512, width=8)
    learner = Ppo(plan, DUEL.training)
    learner.learn(0, 512, 0, lambda _: None)
    assert learner.model.gamma == 1
    observations, masks = learner.env.reset(), learner.env.action_masks()
    theirs = learner.model.policy.get_distribution(torch.tensor(observations), masks).distribution.probs
    ours = np.exp(replace(learner.network(), sorts_grapplers=False).logits(observations, masks))
    assert ours / ours.sum(axis=1, keepdims=True) == pytest.approx(theirs.detach().numpy(), abs=1e-6)


def test_the_learner_sees_a_contest_as_its_network_will():
    plan = Plan("alley-bid-v0", opponent="never", side="grapplers", steps=100_000, width=8)
    learner = Ppo(plan, get_task("alley-bid-v0").training)
    learner.model.policy.action_net.bias.data += torch.arange(14)  # the weakest who can act does
    env, seen = learner.env, learner.env.reset()
    own = learner.model.predict(seen, action_masks=env.action_masks(), deterministic=True)[0]
    played = learner.network().act(*env.batch.observe(env.batch.every))
    assert np.array_equal(env._numbers[env.batch.every, own], played) and (own != played).any()


@pytest.mark.parametrize(("constant_sum", "returns"), [(False, [4, 1, 5, 9]), (True, [1.5, -2, 2, -7.5])])
def test_in_self_play_each_side_gets_its_own_return(constant_sum, returns):
    # The target, the grapplers and the target end one episode. The grapplers begin the next, and the target is to move.
    movers, rewards = np.array([[0, 1, 0, 1, 0]]).T, np.array([[[-1, 0]], [[0, 0]], [[5, 1]], [[0, -1]]], float)
    ended, values = np.array([[False, False, True, False]]).T, np.array([[0, 0, 0, 9, 7]], float).T
    slipped = np.zeros_like(ended)
    assert two_sided_returns(movers, rewards, slipped, ended, values, 1, constant_sum).ravel().tolist() == returns
    slipped[2] = True  # the first move is then judged by the value before the slip, and not by the win
    assert two_sided_returns(movers, rewards, slipped, ended, values, 1, constant_sum)[0] == (
        -0.5 if constant_sum else -1
    )


def test_a_short_self_play_learns_not_to_waste_hp_and_records_its_versions(cli, no_chart):
    cli("train", "--task", "duel-bid-v0", "--width", 64, "--steps", 30_000, "--checkpoints", 1)
    assert score_exactly(DUEL.bouts, "run").regret < score_exactly(DUEL.bouts, "random").regret / 3
    assert json.loads(Path("run/policy.json").read_text())["about"]["versions"]["torch"] == torch.__version__


@pytest.mark.parametrize(
    ("options", "long_run"),
    [
        (TINY, False),
        (TINY, True),
        ((*TINY, "--method", "taught"), False),
        ((*TINY, "--method", "taught", "--task", "alley-full-v1"), False),
        (("--task", "alley-full-v1", "--start", "ppo", "--opponent", "estimate", *TINY[4:]), False),
    ],
)
def test_an_interrupted_run_goes_on_to_the_same_weights(cli, no_chart, monkeypatch, options, long_run):
    if long_run:
        monkeypatch.setattr("grapplewise.agents.training.ppo.LONG_RUN", 0)
    for folder, seed in (("whole", 1), ("other", 2)):
        assert cli("train", *options, "--seed", seed, "--out", folder).status == 0
    save = runs.save_checkpoint

    def save_then_stop(*arguments):
        save(*arguments)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(runs, "save_checkpoint", save_then_stop)
        stopped = cli("train", *options, "--seed", 1)
    assert stopped.status == 130 and "--resume --out run" in stopped.err
    assert [row["steps"] for row in cli("train", "--resume", "--json").json["curve"]] == [512, 1024]
    assert weights("run") == weights("whole") != weights("other")


@pytest.mark.parametrize("source", [("--scenario", "alley", "--game", "full"), ("--task", "duel-encounter-v0")])
def test_a_whole_fight_can_be_trained_on(cli, no_chart, monkeypatch, source):
    monkeypatch.setattr("grapplewise.agents.training.curve.GAMES", 5)
    (row,) = cli("train", *source, "--width", 8, "--steps", 256, "--checkpoints", 1, "--json").json["curve"]
    assert ("sampled_regret" in row) == ("--task" in source) and "reward" in row
    assert len(cli("train", *source, "--resume", "--steps", 512, "--json").json["curve"]) == 2


def test_the_advisor_teaches_a_fight_by_the_full_rules_and_ppo_goes_on_from_it(cli, no_chart, monkeypatch):
    monkeypatch.setattr("grapplewise.agents.training.taught.ADVISED_AT_ONCE", 5000)
    fights = ("--task", "alley-full-v1", "--checkpoints", 1)
    taught = cli("train", *fights, "--method", "taught", "--width", 48, "--steps", 75_000, "--out", "pupil", "--json")
    assert taught.json["curve"][-1]["against_scripted"] > 3 + 1  # an even share is 3
    for steps, folder in ((512, "waiting"), (2048, "run")):  # in its first update only the critic learns
        assert (
            cli("train", *fights, "--start", "pupil", "--opponent", "all-in", "--steps", steps, "--out", folder).status
            == 0
        )
    assert weights("waiting") == weights("pupil") != weights("run")
    assert load_network("run").summarises and load_network("run").about["start"]["plan"]["method"] == "taught"


def test_ppo_from_a_start_gets_more_reward_as_it_goes(cli, no_chart):
    against = ("--task", "duel-bid-v0", "--opponent", "never", "--side", "target")
    cli("train", *against, "--width", 64, "--steps", 256, "--checkpoints", 1, "--out", "first")
    curve = cli("train", *against, "--start", "first", "--steps", 16_000, "--checkpoints", 4, "--json").json["curve"]
    assert curve[-1]["reward"] > curve[0]["reward"] + 0.3


def test_a_checkpoint_of_format_2_goes_on_from_its_start(cli, no_chart):
    shutil.copytree(SAMPLE, "run-1")
    before = weights(shutil.copytree(SAMPLE.with_name("run-2"), "run"))
    assert cli("train", "--resume", "--steps", 2048, "--json").json["plan"]["start"] == "run-1"
    assert weights("run") != before


def test_a_checkpoint_of_format_1_goes_on(cli, no_chart):
    shutil.copytree(SAMPLE, "run")
    assert cli("train", "--resume", "--steps", 1024, "--json").json["steps"] == 1024
    assert weights("run") != weights(SAMPLE)


@pytest.mark.parametrize(
    ("changes", "arguments", "words"),
    [
        ({}, ("--task", "duel-bid-v0"), "already holds a run"),
        ({}, ("--resume", "--seed", 5), "has the seed 0"),
        ({}, ("--resume", "--steps", 5), "has the steps 512"),
        ({"format": 3}, ("--resume",), "later Grapplewise"),
        ({"observation": "bidding-v0"}, ("--resume",), "has observations 'bidding-v0'"),
        ({"curve": [{}]}, ("--resume",), "damaged"),
    ],
)
def test_a_run_that_cant_go_on_is_left_untouched(cli, changes, arguments, words):
    checkpoint = shutil.copytree(SAMPLE, Path("run")) / "checkpoint.safetensors"
    tensors = safetensors.numpy.load_file(checkpoint)
    text = json.dumps(json.loads(tensors["run.json"].tobytes()) | changes).encode()
    safetensors.numpy.save_file(tensors | {"run.json": np.frombuffer(text, np.uint8)}, checkpoint)
    before = {path: path.read_bytes() for path in Path("run").iterdir()}
    ran = cli("train", *arguments)
    assert ran.status == 2 and words in ran.err
    assert {path: path.read_bytes() for path in Path("run").iterdir()} == before


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("--task", "ally-bid-v0"), "Did you mean 'alley-bid-v0'"),
        (("--task", "duel-bid-v0", "--scenario", "alley"), "not both"),
        (("--rule", "bidding=single"), "frozen"),
        (("--opponent", "nevr"), "Did you mean 'never'"),
        (("--side", "target"), "self-play learns both sides"),
        (("--steps", 0), "steps must be"),
        (("--vary", "--task", "duel-encounter-v0"), "in the general layout"),
        (("--vary", "--task", "duel-encounter-v0", "--method", "taught"), "only a single contest"),
        (("--start", "ppo", "--width", 8), "leave out the method and the width"),
        (("--start", "ppo", "--method", "taught"), "leave out the method and the width"),
        (("--start", ""), "a network's name or path"),
        (("--start", "nowhere"), "a run's folder"),
        (("--start", SAMPLE, "--task", "alley-full-v1"), "another game's observations"),
        (("--start", "ppo", "--task", "mecha-encounter-v0"), "this game has 'mecha"),
        (("--start", DATA / "formats" / "policy-3.safetensors", "--task", "duel-bid-v0"), "no scaling"),
        (("--resume",), "can't be read"),
        (("--method", "evaluator", "--task", "duel-bid-v0"), "leave out --task"),
        (("--method", "evaluator", "--resume"), "holds no run"),
        (("--stages", 2), "go with --method evaluator"),
    ],
)
def test_bad_input_is_named_and_makes_nothing(cli, arguments, words):
    ran = cli("train", *arguments)
    assert ran.status == 2 and words in ran.err
    assert not list(Path().iterdir())


def test_the_evaluators_flags_reach_its_run(cli, monkeypatch):
    def run(folder, schedule, workers):
        return folder / f"{schedule.stages} {schedule.seed} {workers}"

    monkeypatch.setattr("grapplewise.agents.training.evaluator.run.train_evaluator", run)
    answer = cli("train", "--method", "evaluator", "--stages", 2, "--seed", 5, "--workers", 1, "--json").json
    assert Path(answer["weights"]) == Path("run", "2 5 1")


def test_without_the_extra_it_says_how_to_get_it(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "sb3_contrib", None)
    ran = cli("train")
    assert ran.status == 2 and "pip install '.[rl]'" in ran.err


def test_force_replaces_a_run_but_not_for_a_plan_that_is_refused(cli, no_chart):
    shutil.copytree(SAMPLE, "run")
    assert cli("train", "--task", "no-such-task", "--force").status == 2
    assert "give only one" in cli("train", "--resume", "--force").err
    assert weights("run") == weights(SAMPLE)
    assert cli("train", *TINY, "--force").status == 0
    assert weights("run") != weights(SAMPLE)


def test_the_evaluators_files_are_replaced_only_by_force(cli, monkeypatch):
    monkeypatch.setattr("grapplewise.agents.training.evaluator.run.train_evaluator", lambda folder, *_: folder)
    Path("run").mkdir()
    for name in ("evaluator", "examples-1-0", "mine"):
        Path(f"run/{name}.safetensors").write_text("old")
    assert "already holds a run" in cli("train", "--method", "evaluator").err
    assert cli("train", "--method", "evaluator", "--force").status == 0
    assert [path.stem for path in Path("run").iterdir()] == ["mine"]
