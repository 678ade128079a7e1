"""What every environment promises."""

import pickle
import re
import subprocess
import sys
import warnings
from collections import Counter
from copy import deepcopy
from random import Random
from statistics import fmean, stdev
from types import SimpleNamespace

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, seed_test
from stable_baselines3.common.env_checker import check_env as sb3_check_env
from support import DATA, ROOT, bidding, scenario

from grapplewise.agents.arena.matches import play_match
from grapplewise.agents.registry import make_policy
from grapplewise.envs import TASKS, Bout, bid_aec, encounter_aec, get_task, task_aec
from grapplewise.files import change_scenario
from grapplewise.rules import PASS, BadInput, Move, Side
from grapplewise.rules.bhakashal.bidding import PAY
from grapplewise.solver.play.policies import Remembering

IDS = sorted(name for name in gymnasium.registry if name.startswith("grapplewise/"))
SINGLE = [(name, {}) for name in IDS] + [
    ("grapplewise/Bid-v0", {"side": "grapplers", "opponent": "all-in", "held": True}),
    ("grapplewise/Encounter-v0", {"side": "either", "rules": "full", "scenario": "byam"}),
]
PAIRED = {
    "bid": bid_aec,
    "encounter": encounter_aec,
    "full": lambda: encounter_aec(rules="full"),
    "general": lambda: encounter_aec(DATA / "fights" / "rescue.toml", general=True),
    "swarm": lambda: encounter_aec("swarm"),
    "mecha": lambda: encounter_aec("mecha"),
    **{name: lambda name=name: task_aec(name) for name in TASKS},
}
MOTIVES = {
    "target": {"stake": 7, "standoff": 0.25, "wound": 2, "spite": 0.5},
    "grapplers": {"stake": 4, "standoff": 0.4, "wound": 1, "spite": 0.25},
}
UNEVEN = scenario({"level": 12, "hp": 7}, [{"level": 9, "hp": 5}, {"level": 8}], motives=MOTIVES)


def any_legal(mask, rng):
    return rng.choice(np.flatnonzero(mask).tolist())


def episode(env, choose, seed=None):
    """Every step as (observation, reward, info)."""
    observation, info = env.reset(seed=seed)
    steps, over = [(observation.tolist(), 0.0, info)], False
    while not over:
        observation, reward, over, truncated, info = env.step(choose(info["action_mask"]))
        assert not truncated
        steps.append((observation.tolist(), reward, info))
    return steps


def model_value(side, result, hp):
    """The formula for a side's value, written out again for UNEVEN."""
    motive, setup = MOTIVES[side], UNEVEN.setup
    costs = [
        fighter.hp - left + motive["wound"] * (2 * left < fighter.max_hp)
        for fighter, left in zip(setup.fighters, hp, strict=True)
    ]
    own, other = (costs[0], sum(costs[1:])) if side == "target" else (sum(costs[1:]), costs[0])
    share = motive["standoff"] if result == "standoff" else (result == "escaped") == (side == "target")
    return motive["stake"] * share - own + motive["spite"] * other


def test_every_system_and_task_is_registered():
    assert {
        f"grapplewise/{name}" for name in ("Bid-v0", "Encounter-v0", "AnyFight-v0", "Swarm-v0", "Mecha-v0", *TASKS)
    } == set(IDS)


@pytest.mark.parametrize(("name", "arguments"), SINGLE)
def test_the_checkers_pass_without_a_warning(name, arguments, capsys):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        warnings.filterwarnings("ignore", ".*alley-full-v0 is out of date")  # said of any id that has a later version
        check_env(gymnasium.make(name, **arguments))
        sb3_check_env(gymnasium.make(name, **arguments))


@pytest.mark.filterwarnings("ignore::UserWarning")  # PettingZoo warns of dict observations in all but its own games
@pytest.mark.parametrize("name", PAIRED)
def test_pettingzoos_checkers_pass(name):
    api_test(PAIRED[name](), num_cycles=60)
    seed_test(PAIRED[name], num_cycles=30)
    env = PAIRED[name]()
    env.reset(seed=0)
    assert env.state_space.contains(env.state())
    assert np.array_equal(env.state(), env.observe(env.agent_selection)["observation"])


@pytest.mark.parametrize(("name", "arguments"), SINGLE)
def test_the_mask_is_the_legal_moves_and_never_empty(name, arguments):
    env, rng = gymnasium.make(name, **arguments), Random(1)

    def choose(mask):
        game = env.bout.game
        legal = game.moves(env.position) if game.mover(env.position) else game.actions[:1]
        assert game.mover(env.position) in (env.side, None)
        assert {game.actions[number] for number in np.flatnonzero(mask)} == set(legal) != set()
        assert np.array_equal(mask, env.action_masks())
        return any_legal(mask, rng)

    for seed in range(25):
        steps = episode(env, choose, seed)
        assert steps[-1][2]["action_mask"].any()
        assert not any(info["illegal_action"] for _, _, info in steps)
        assert all(env.observation_space.contains(np.float32(seen)) for seen, _, _ in steps)


@pytest.mark.parametrize(("name", "arguments"), SINGLE)
def test_equal_seeds_give_equal_runs(name, arguments):
    def run(seed):
        env, rng = gymnasium.make(name, **arguments), Random(0)
        episodes = [episode(env, lambda mask: any_legal(mask, rng), None if later else seed) for later in range(6)]
        return [[step[:2] for step in steps] for steps in episodes]

    assert run(3) == run(3) != run(4)


@pytest.mark.parametrize("side", ["target", "grapplers"])
@pytest.mark.parametrize(
    ("name", "arguments"), [("Bid-v0", {}), ("Encounter-v0", {}), ("Encounter-v0", {"rules": "full"})]
)
def test_rewards_sum_to_the_value_from_both_seats(name, arguments, side):
    env, rng = gymnasium.make(f"grapplewise/{name}", scenario=UNEVEN, side=side, **arguments), Random(2)
    results = Counter()
    for seed in range(150):
        steps = episode(env, lambda _: rng.randrange(env.action_space.n) if seed % 2 else any_legal(_, rng), seed)  # noqa: B023
        result = steps[-1][2]["result"]
        results[result] += 1
        assert sum(reward for _, reward, _ in steps) == pytest.approx(model_value(side, result, env.position.hp))
    assert results["escaped"] and results["held"]


def test_two_learners_each_get_their_value():
    env, rng = encounter_aec(UNEVEN), Random(3)
    for seed in range(60):
        env.reset(seed=seed)
        totals = Counter()
        for agent in env.agent_iter():
            seen, reward, over, _, info = env.last()
            totals[agent] += reward
            if not over:
                legal = {env.bout.game.actions[number] for number in np.flatnonzero(seen["action_mask"])}
                assert legal == set(env.bout.game.moves(env.position))
            env.step(None if over else any_legal(seen["action_mask"], rng))
        assert totals == pytest.approx({side: model_value(side, info["result"], env.position.hp) for side in MOTIVES})


@pytest.mark.parametrize(("side", "value"), [("target", 7), ("grapplers", 0)])
def test_an_episode_with_no_choice_is_one_step(side, value):
    settled = scenario({"level": 4, "situational": 20, "hp": 1}, [{"hp": 1}], motives=MOTIVES)
    steps = episode(gymnasium.make("grapplewise/Bid-v0", scenario=settled, side=side), lambda _: 0, seed=0)
    assert [(reward, np.flatnonzero(info["action_mask"]).tolist()) for _, reward, info in steps] == [
        (0, [0]),
        (value, [0]),
    ]
    assert steps[-1][2]["result"] == "escaped"


def test_a_masked_action_is_flagged_and_played_as_a_pass():
    env = gymnasium.make("grapplewise/Bid-v0")
    masked, passed = (episode(env, lambda _, action=action: action, seed=5) for action in (13, 0))
    assert [step[:2] for step in masked] == [step[:2] for step in passed]
    assert masked[1][2]["illegal_action"] and not passed[1][2]["illegal_action"]
    paired = bid_aec()
    paired.reset(seed=5)
    agent = paired.agent_selection
    paired.step(13)
    assert paired.infos[agent]["illegal_action"]


@pytest.mark.parametrize("side", Side)
def test_best_play_earns_the_tasks_value(side):
    env = gymnasium.make("grapplewise/duel-bid-v0", side=side, opponent="exact")
    env.reset(seed=0)

    def best(mask):
        values = env.bout.action_values(env.position) if mask.sum() > 1 else {PASS: 0}
        return env.bout.actions.numbers[max(values, key=values.get)]

    totals = [sum(reward for _, reward, _ in episode(env, best)) for _ in range(1500)]
    assert fmean(totals) == pytest.approx(get_task("duel-bid-v0").value(side), abs=3 * stdev(totals) / 1500**0.5)


def test_any_kind_of_agent_is_an_opponent():
    def outcomes(opponent):
        env = gymnasium.make("grapplewise/Bid-v0", opponent=opponent)
        return [[step[:2] for step in episode(env, lambda _: 0, seed)] for seed in range(30)]

    policy = SimpleNamespace(choices=lambda state: [(PASS, 1.0)])
    agent = SimpleNamespace(policy=lambda bout: policy)
    assert outcomes("never") == outcomes(policy) == outcomes(agent) == outcomes(lambda seen, mask: 0)
    assert outcomes("never") != outcomes("all-in")


def test_an_opponents_illegal_move_is_refused():
    cheat = SimpleNamespace(choices=lambda state: [(Move("pay", 4), 1.0)])
    able = scenario({}, [{"level": 24}])
    with pytest.raises(BadInput, match="not legal"):
        gymnasium.make("grapplewise/Bid-v0", scenario=able, opponent=cheat, opens="grapplers").reset()


def test_only_the_full_rules_let_a_side_spend_below_its_floor():
    def lowest(rules):
        floored = scenario({"level": 30, "hp": 8}, [{"level": 30}], motives={"target": {"floor": 7}})
        env = gymnasium.make("grapplewise/Encounter-v0", scenario=floored, opponent="never", rules=rules)
        pay = env.bout.actions.numbers[PAY[0]]
        episode(env, lambda _: pay, seed=0)
        return env.position.hp[0], env.bout.scenario.setup.house_rules.effects

    assert (lowest("solved"), lowest("full")) == ((7, "simple"), (1, "full"))


@pytest.mark.parametrize("copy", [deepcopy, lambda env: pickle.loads(pickle.dumps(env))], ids=["deepcopy", "pickle"])
@pytest.mark.parametrize(
    ("name", "opponent"),
    [
        ("Bid-v0", "ppo"),
        ("duel-bid-v0", "exact"),
        ("duel-encounter-v0", "exact"),
        ("crowds-full-v1", "scripted"),
        ("Swarm-v0", "random"),
        ("Mecha-v0", "random"),
    ],
)
def test_a_copy_plays_on_like_its_original_even_once_it_is_solved(name, opponent, copy):
    def rest(env):
        steps = [env.step(np.flatnonzero(env.action_masks())[-1])]
        while not steps[-1][2]:
            steps.append(env.step(np.flatnonzero(env.action_masks())[-1]))
        return [(seen.tolist(), reward) for seen, reward, *_ in steps], env.reset()[0].tolist()

    env = gymnasium.make(f"grapplewise/{name}", opponent=opponent)
    env.reset(seed=0)
    if opponent == "exact":
        assert env.bout.value(Side.TARGET) > 0
        paired = task_aec(name)
        paired.reset(seed=0)
        assert copy(paired).position == paired.position
    assert rest(copy(env)) == rest(env)


class Counting(Remembering):
    """It acts at every other choice of its game."""

    def __init__(self, game):
        self.game, self.seen = game, 0

    def choices(self, state):
        return [(self.game.moves(state)[-(self.seen % 2)], 1.0)]

    def see(self, state, move):
        self.seen += 1

    def new_game(self):
        return Counting(self.game)


def test_an_opponent_that_remembers_starts_afresh_and_a_copy_keeps_its_memory():
    env = gymnasium.make("grapplewise/duel-encounter-v0", opponent=Counting(get_task("duel-encounter-v0").bout.game))
    for seed in range(20):
        first, again = ([step[:2] for step in episode(env, lambda _: 0, seed)] for _ in range(2))
        env.reset(seed=seed)
        copied = deepcopy(env)
        assert first == again
        assert [copied.step(0)[0].tolist() for _ in first[1:]] == [seen for seen, _ in first[1:]]


def test_options_set_the_rolls_the_opener_the_side_and_the_bout():
    env, paired = gymnasium.make("grapplewise/alley-bid-v0", side="either"), task_aec("alley-bid-v0")
    options = {"rolls": [19, 19, 18, 5], "opens": "grapplers"}
    for seed in range(5):
        env.reset(seed=seed, options=options | {"side": "grapplers"})
        paired.reset(seed=seed, options=options)
        assert env.position == paired.position == bidding(env.bout.scenario.setup, (30, 26, 24, 13), opens="grapplers")
    rosters = gymnasium.make("grapplewise/rosters-full-v1", split="held-out")
    rosters.reset(options={"bout": 7})
    assert rosters.bout is get_task("rosters-full-v1").bouts[7]
    fight = gymnasium.make("grapplewise/duel-encounter-v0", opponent="never")
    assert len({(fight.reset(seed=seed, options={"rolls": [6, 5]}), fight.position)[1] for seed in range(9)}) == 1
    for each in (env, paired):
        with pytest.warns(UserWarning, match="ignores the options 'rols'"):
            each.reset(options={"rols": [1]})


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"rolls": [19]}, "each of 4 fighters"),
        ({"rolls": [21, 1, 1, 1]}, "from 1 to 20"),
        ({"rolls": "19,19,18,5"}, "a list of whole numbers"),
        ({"opens": "target"}, "goes with `rolls`"),
        ({"side": "grapplers"}, "plays the target"),
        ({"bout": 1}, "from 0 to 0"),
    ],
)
def test_a_bad_option_is_named(options, words):
    with pytest.raises(BadInput, match=words):
        gymnasium.make("grapplewise/alley-bid-v0").reset(options=options)


@pytest.mark.parametrize("name", ["alley", "rosters"])
def test_a_choice_tasks_episodes_always_hold_a_choice(name):
    def dummies(task):
        env = gymnasium.make(f"grapplewise/{task}", side="either")
        return sum(env.reset(seed=seed)[1]["action_mask"].sum() == 1 for seed in range(100))

    assert dummies(f"{name}-bid-v0") > 5 and dummies(f"{name}-choice-v1") == 0


def test_rewards_and_matches_honour_hurt():
    motives = {side: {"stake": 5, "spite": 0.5, "hurt": 0.25} for side in MOTIVES}
    armed = scenario({"level": 9, "weapon": "dagger"}, [{"level": 9, "weapon": "dagger"}], motives=motives)
    env, rng, blows, paid = encounter_aec(armed), Random(0), Counter(), Counter()

    def count_pays(side, _, choices):
        paid[side] += choices[0][0].verb == "pay"

    def values(result, hp, paid):
        lost = dict(zip(MOTIVES, (6 - left for left in hp), strict=True))
        blows.update({side: lost[side] - paid[side] for side in lost})
        shares = {"target": {"escaped": 1, "standoff": 0.5, "held": 0}[result]}
        shares["grapplers"] = 1 - shares["target"]
        return {
            side: 5 * shares[side] - paid[side] - 0.25 * (lost[side] - paid[side]) + 0.5 * lost[side.other]
            for side in Side
        }

    scripted = dict.fromkeys(Side, make_policy("scripted", env.bout))
    for seed in range(30):
        env.reset(seed=seed)
        totals = Counter()
        paid.clear()
        for agent in env.agent_iter():
            seen, reward, over, _, info = env.last()
            action = None if over else any_legal(seen["action_mask"], rng)
            totals[agent] += reward
            paid[agent] += not over and env.bout.actions.moves[action].verb == "pay"
            env.step(action)
        assert totals == pytest.approx(values(info["result"], env.position.hp, paid))
        paid.clear()
        end = play_match(env.bout, scripted, str(seed), count_pays)
        expected = values(end.likeliest, (end.target_hp, end.grapplers_hp), paid)
        assert {side: env.bout.worth(end, side) for side in Side} == pytest.approx(expected)
    assert blows["target"] and blows["grapplers"]


def test_every_fight_shares_one_general_space_that_shows_its_fighters():
    fights = [*sorted((DATA / "fights").glob("*.toml")), "alley", "byam"]
    env, rng = gymnasium.make("grapplewise/AnyFight-v0", scenario=fights, side="either"), Random(0)
    assert len({(bout.encoder.version, bout.actions.version) for bout in env.bouts}) == 1
    for number in range(len(fights)):
        (seen, info), over = env.reset(seed=number, options={"bout": number}), False
        while not over:
            assert env.observation_space.contains(seen)
            seen, _, over, _, info = env.step(any_legal(info["action_mask"], rng))
            assert not info["illegal_action"]
    changes = [{}, {"target.level": 4}, {"grapplers.ac": 3}, {"target.weapon": "sword"}, {"motives.target.hurt": 0}]
    bouts = [Bout.encounter(change_scenario("alley", each), general=True) for each in changes]
    assert len({bout.encoder.pack(bout.start) for bout in bouts}) == len(changes)


def test_a_picture_has_one_size_and_follows_the_position():
    env = gymnasium.make("grapplewise/crowds-full-v1", render_mode="rgb_array")
    pictures = [(env.reset(seed=seed), env.render())[1] for seed in range(3)]
    assert {(picture.shape, picture.dtype.name) for picture in pictures} == {((384, 512, 3), "uint8")}
    assert len({picture.tobytes() for picture in pictures}) == 3


def test_rendering_is_text(capsys):
    env = gymnasium.make("grapplewise/Bid-v0", render_mode="ansi")
    env.reset(seed=0)
    assert "Byam" in env.render() and not capsys.readouterr().out
    encounter_aec("mecha", render_mode="human").reset(seed=0)
    assert "Kestrel" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("name", "arguments", "words"),
    [
        ("Bid-v0", {"side": "grapler"}, "Did you mean 'grapplers'"),
        ("Bid-v0", {"opponent": "nevr"}, "Did you mean 'never'"),
        ("Bid-v0", {"opponent": 3}, "an opponent is"),
        ("Bid-v0", {"opens": 2}, "from 0 to 1"),
        ("Bid-v0", {"scenario": "swarm"}, "only the bhakashal system"),
        ("Encounter-v0", {"rules": "all"}, "unknown rules"),
        ("rosters-bid-v0", {"split": "test"}, "unknown split"),
    ],
)
def test_a_bad_argument_is_named(name, arguments, words):
    with pytest.raises(BadInput, match=words):
        gymnasium.make(f"grapplewise/{name}", **arguments)


def test_steps_out_of_order_or_range_are_refused():
    env = gymnasium.make("grapplewise/Bid-v0")
    with pytest.raises(ResetNeeded):
        env.step(0)
    env.reset(seed=0)
    for action in (14, -1, 1.5, None):
        with pytest.raises(BadInput, match="from 0 to 13"):
            env.step(action)
    episode(env, lambda _: 0)
    with pytest.raises(ResetNeeded):
        env.step(0)


def test_a_network_plays_without_gymnasium():
    code = """
import random, sys
from grapplewise.solver.play.tasks import get_task
from grapplewise.agents.registry import make_policy
from grapplewise.rules.game import Side, play_out
bout = get_task("alley-bid-v0").bout
policies = {Side.TARGET: make_policy("ppo", bout), Side.GRAPPLERS: make_policy("taught", bout)}
for seed in range(9):
    play_out(bout.game, bout.start, policies, random.Random(seed))
assert not {"gymnasium", "torch", "numba"} & set(sys.modules)
"""
    ran = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr


def test_the_manuals_examples_run(capsys):
    page = (ROOT / "docs" / "environments.md").read_text(encoding="utf-8")
    examples, shown = (re.findall(rf"```{kind}\n(.*?)```", page, re.DOTALL) for kind in ("python", "text"))
    for example in examples:
        exec(example, {})
    assert len(examples) == 4 and [capsys.readouterr().out] == shown
