"""The compiled loop, observations, masks and rewards of whole fights, beside the plain ones."""

import pickle
from collections import Counter
from copy import deepcopy
from random import Random

import gymnasium
import numpy as np
import pytest
from support import DATA, scenario

from grapplewise.agents.networks.network import Network
from grapplewise.agents.registry import load_agent, make_policy
from grapplewise.envs import Bout, get_task
from grapplewise.envs.batches import make_batch
from grapplewise.envs.batches.batch import OVER
from grapplewise.envs.options import Options
from grapplewise.files.scenario import load_scenario
from grapplewise.rules import BadInput, Side
from grapplewise.rules.bhakashal.fight import Step
from grapplewise.solver.fight.dice import Rng, throw, uniform
from grapplewise.solver.fight.random_fights import random_fight
from grapplewise.solver.play.episode import Episode
from grapplewise.solver.play.fight_episode import FightEpisode
from grapplewise.solver.play.observation import BiddingEncoder, FeatureEncoder
from grapplewise.solver.reads import TYPICAL

FIGHTS = [*sorted((DATA / "fights").glob("*.toml")), "alley", "byam"]
ODD = [load_scenario(random_fight(Random(number))) for number in range(24)]


class Plain(Episode):
    """The plain loop and the agents' own Python, on the compiled loop's random numbers."""

    def __init__(self, bout, seed, agents):
        self.dice, self.agents = Rng(seed), agents
        super().__init__(bout, None, {side: make_policy(name, bout) for side, name in agents.items()})

    def _roll(self, state):
        return throw(state.state, self.dice)

    def _choose(self, side, state):
        if self.agents.get(side) != "random":
            return super()._choose(side, state)
        moves = self.bout.solved.moves(state)
        return moves[int(uniform(self.dice) * len(moves))] if moves[1:] else moves[0]

    def _ask(self, side, state, legal, luck):
        ((move, _),) = self._policies[side].choices(state)
        return move

    def observation(self):
        bidding, encoder = self.state.bidding, self.bout.encoder
        rest = BiddingEncoder(self.bout.solved).pack(bidding) if bidding else bytes(4 * BiddingEncoder.size)
        return np.frombuffer(FeatureEncoder.pack(encoder, self.state) + rest, np.float32)


def some_action(mask, rng):
    """Mostly legal, and seldom the move that ends a fight at once."""
    legal = np.flatnonzero(mask).tolist()
    return rng.randrange(len(mask)) if rng.random() < 0.1 else rng.choice(legal[:1] + legal)


def play_together(batch, plains, rng):
    """Step a batch and a plain episode for each of its places, to the end. It counts the kinds of step."""
    every, met = batch.every, Counter()
    while True:
        (seen, masks), rewards = batch.observe(every), batch.rewards()
        assert [batch.position(place) for place in every.tolist()] == [plain.state for plain in plains]
        assert seen.tobytes() == b"".join(plain.observation().tobytes() for plain in plains)
        assert np.array_equal(masks, [plain.mask() for plain in plains])
        assert np.allclose(rewards, [[plain.reward(side) for side in Side] for plain in plains], rtol=0, atol=1e-9)
        assert batch.movers(every).tolist() == [[*Side].index(each.mover) if each.mover else OVER for each in plains]
        met.update(plain.state.step for plain in plains)
        if not any(plain.mover for plain in plains):
            break
        actions = [some_action(mask, rng) for mask in masks]
        assert batch.play(every, np.array(actions)).tolist() == [*map(Episode.play, plains, actions)]
    assert batch.endings(every).tolist() == [list(plain.ending.values()) for plain in plains]
    return met


def dealt(bouts, count, opponent, seed=0):
    """A batch that has begun, and the same episodes as plain ones."""
    batch, seeds = make_batch(bouts, count, opponent and "either", [opponent]), []
    draw_seeds = batch.dice.seeds
    batch.dice.seeds = lambda which: (seeds.append(draw_seeds(which)), seeds[-1])[1]
    batch.seed(seed)
    batch.begin(batch.every)
    del batch.dice.seeds
    agents = [{[*Side][seat].other: opponent} if opponent else {} for seat in batch.seat_of.tolist()]
    return batch, [Plain(batch.bout(place), own, agents[place]) for place, own in enumerate(seeds[0].tolist())]


def test_self_play_in_any_fight_is_the_plain_loops_bit_for_bit():
    bouts = [Bout.encounter(each, rules="full", general=True) for each in (*FIGHTS, *ODD)]
    bouts += get_task("crowds-full-v1").bouts[:12]
    met = play_together(*dealt(bouts, 80, None), Random(0))
    assert {Step.BIDDING, Step.EFFECT, Step.ALLY, Step.MELEE, Step.SAVE_TOP_UP, Step.HOLDER} <= met.keys()


@pytest.mark.parametrize("rules", ["solved", "full"])
def test_the_small_layout_is_the_plain_loops_bit_for_bit(rules):
    bouts = [Bout.encounter(each, rules=rules) for each in (*FIGHTS, *ODD)]
    assert play_together(*dealt([bout for bout in bouts if not bout.general], 40, None), Random(1))[Step.BIDDING] > 50


@pytest.mark.parametrize("layout", ["general", "every move"])
@pytest.mark.parametrize(
    "opponent",
    ["random", "scripted", "estimate", "never", "cheapest-lead:0", "cheapest-lead:3", "all-in", "ppo", "taught"],
)
def test_an_opponent_plays_in_a_batch_as_its_own_python_does(opponent, layout):
    if layout == "general":
        bouts = [*get_task("crowds-full-v1").bouts[:8], Bout.encounter(ODD[0], rules="full", general=True)]
    else:
        bouts = [Bout.encounter("alley", rules="full"), get_task("alley-full-v1").bout, get_task("alley-full-v0").bout]
    assert play_together(*dealt(bouts, 12, opponent), Random(2))[Step.BIDDING] > 5


def test_a_single_episode_is_the_plain_loops():
    rng = Random(3)
    for seed, bout in enumerate(get_task("crowds-full-v1").bouts[:12]):
        side, opponent = rng.choice([*Side]), rng.choice(["random", "scripted", "all-in"])
        episode = FightEpisode(bout, seed, {side: load_agent(opponent).compiled})
        plain = Plain(bout, seed, {side: opponent})
        while plain.mover:
            assert (episode.mover, episode.state) == (plain.mover, plain.state)
            assert episode.observation().tobytes() == plain.observation().tobytes()
            assert np.array_equal(episode.mask(), plain.mask())
            assert episode.play(action := some_action(plain.mask(), rng)) == plain.play(action)
            assert [*map(episode.reward, Side)] == pytest.approx([*map(plain.reward, Side)])
        assert (episode.mover, episode.ending) == (None, plain.ending)


def test_typical_draws_a_habit_for_each_contest_by_its_weight():
    long = scenario({"level": 9, "hp": 60}, [{"level": 9, "hp": 60}], motives={"target": {"retreats": False}})
    bout, limits, changes = Bout.for_npcs(long), Counter(), 0
    for seed in range(1200):
        episode, own = FightEpisode(bout, seed, {Side.GRAPPLERS: load_agent("typical").compiled}), {}
        while episode.mover:
            if bidding := episode.state.bidding:
                limit = episode.now.play.limit[2]
                assert own.setdefault(episode.state.round, limit) == limit >= bidding.spent[1]
            episode.play(0)
        limits.update([*own.values()][:1])
        changes += len(set(own.values())) > 1
    shares = [limits[limit] / limits.total() for limit in TYPICAL.limits]
    assert shares == pytest.approx(np.divide(TYPICAL.weights, sum(TYPICAL.weights)), abs=0.04) and changes > 300


class Watcher:
    """It keeps all that it is shown, and makes the last legal move."""

    def __init__(self, game, games):
        self.game, self.games, self.seen = game, games, []

    def new_game(self):
        self.games.append(fresh := Watcher(self.game, self.games))
        return fresh

    def see(self, state, move):
        self.seen.append((state, move))

    def choices(self, state):
        return [(self.game.moves(state)[-1], 1.0)]


class Recorded(Episode):
    rolls = ()

    def _roll(self, state):
        self.rolls += (super()._roll(state),)
        return self.rolls[-1]


def test_an_opponent_that_remembers_is_shown_every_move_and_the_given_rolls_come_first():
    bout, forced = get_task("alley-full-v1").bout, 0
    for seed in range(8):
        games, actions, rng = [], [], Random(seed)
        plain = Recorded(bout, rng, {Side.GRAPPLERS: make_policy(Watcher(bout.game, games), bout)})
        while plain.mover:
            actions.append(some_action(plain.mask(), rng))
            plain.play(actions[-1])
        shown = games[-1].seen
        batch = make_batch([bout], 2, "target", [Watcher(bout.game, games)])
        batch.begin(batch.every, Options(plain.rolls))
        for action in actions:
            batch.play(batch.every, np.full(2, action))
        assert batch.position(1) == plain.state and games[-1].seen == shown
        forced += sum(len(bout.game.moves(state)) == 1 for state, _ in shown)
    assert forced


def test_a_roll_that_cannot_come_up_is_refused_and_the_batch_can_begin_again():
    env = gymnasium.make_vec("grapplewise/alley-full-v1", 3, opponent="scripted")
    with pytest.raises(BadInput, match="but not 99"):
        env.reset(options={"rolls": [99]})
    fresh = gymnasium.make_vec("grapplewise/alley-full-v1", 3, opponent="scripted")
    assert np.array_equal(env.reset(seed=1)[0], fresh.reset(seed=1)[0])


def test_each_network_is_asked_once_for_all_the_fights(monkeypatch):
    sizes, logits = {}, Network.logits

    def counted(self, observations, masks):
        sizes.setdefault(observations.shape[1], []).append(len(masks))
        return logits(self, observations, masks)

    monkeypatch.setattr(Network, "logits", counted)
    env = gymnasium.make_vec("grapplewise/crowds-full-v1", 200, opponent="ppo", side="either", split="held-out")
    env.reset(seed=0)
    for _ in range(4):
        env.step(env.action_masks().argmax(axis=1))
    assert sizes.keys() == {344} and max(sizes[344]) > 20


@pytest.mark.parametrize("copy", [deepcopy, lambda env: pickle.loads(pickle.dumps(env))], ids=["deepcopy", "pickle"])
@pytest.mark.parametrize("opponent", ["typical", "ppo", "own_agents:every_other"])
def test_a_copy_of_a_batch_plays_on_like_it(opponent, copy):
    env = gymnasium.make_vec("grapplewise/AnyFight-v0", 6, scenario=FIGHTS[:3], opponent=opponent, side="either")
    env.reset(seed=0)
    env.step(np.zeros(6, int))
    twin, rng = copy(env), Random(0)
    for _ in range(15):
        actions = [some_action(mask, rng) for mask in env.action_masks()]
        assert all(map(np.array_equal, twin.step(actions)[:3], env.step(actions)[:3]))
        assert twin.get_attr("position") == env.get_attr("position")
