import pickle
from copy import copy, deepcopy
from random import Random

import gymnasium
import numpy as np
import pyspiel
import pytest
from open_spiel.python import policy as spiel_policy
from open_spiel.python.algorithms import cfr, mcts
from open_spiel.python.algorithms.exploitability import nash_conv
from support import DATA, scenario

from grapplewise.agents.arena import arena
from grapplewise.agents.registry import make_policy
from grapplewise.envs import Bout, get_task
from grapplewise.envs.open_spiel import SpielGame
from grapplewise.rules import BadInput, Side
from grapplewise.solver.play.episode import Episode

GAMES = [
    {},
    {"task": "rosters-bid-v0", "bout": 3},
    {"task": "duel-encounter-v0"},
    {"task": "crowds-full-v1", "bout": 1},
    {"scenario": "swarm"},
    {"scenario": "mecha"},
    {"scenario": str(DATA / "fights" / "rescue.toml"), "game": "general"},
]


@pytest.mark.parametrize("parameters", GAMES, ids=str)
def test_open_spiels_checker_passes(parameters):
    game = pyspiel.load_game("grapplewise", parameters)
    pyspiel.random_sim_test(game, num_sims=2, serialize=True, verbose=False)
    assert (game.get_type().utility == pyspiel.GameType.Utility.CONSTANT_SUM) == game.bout.motives.constant_sum


@pytest.mark.parametrize("parameters", GAMES[2:], ids=str)
def test_returns_are_the_environments(parameters):
    game, rng = pyspiel.load_game("grapplewise", parameters), Random(0)
    for _ in range(5):
        state, rolls, actions = game.new_initial_state(), [], []
        while not state.is_terminal():
            action = rng.choice(state.legal_actions())
            if state.is_chance_node():
                rolls.append(game.bout.game.chances(state.position)[action][0])
            elif len(state.legal_actions()) > 1:
                actions.append(action)
            state = state.child(action)
        episode = Episode(game.bout, rng, {}, rolls=rolls)
        assert not any(map(episode.play, actions))
        assert state.returns() == pytest.approx([episode.reward(side) for side in Side])


TINY = "tiny-bid-v0"


def scores(task, agents, **arguments):
    return arena(task, agents, workers=0, **arguments).to_json()


def test_nash_conv_is_twice_our_exploitability():
    game = pyspiel.load_game("grapplewise", {"task": TINY})
    solver, uniform = cfr.CFRSolver(game), spiel_policy.UniformRandomPolicy(game)
    for _ in range(3):
        solver.evaluate_and_update_policy()
    learnt = solver.average_policy()
    found = scores(TINY, {"cfr": learnt, "uniform": uniform, "random": "random"})
    by_cfr, by_uniform, by_random = found["agents"].values()
    assert found["exact"] and 0 < by_cfr["exploitability"] < by_random["exploitability"]
    assert nash_conv(game, learnt) == pytest.approx(2 * by_cfr["exploitability"])
    assert nash_conv(game, uniform) == pytest.approx(2 * by_random["exploitability"])
    assert by_uniform.pop("intervals") == by_random.pop("intervals") and by_uniform == pytest.approx(by_random)
    assert "another game" in scores("duel-bid-v0", {"cfr": learnt})["agents"]["cfr"]["error"]


def test_a_policy_is_sampled_in_a_large_game_and_plays_only_in_the_arena():
    uniform = spiel_policy.UniformRandomPolicy(pyspiel.load_game("grapplewise", {"task": "duel-bid-v0"}))
    found = scores("duel-bid-v0", {"uniform": uniform}, games=50)["agents"]["uniform"]
    ours = scores("duel-bid-v0", ["random"], games=50, sample=True)["agents"]["random"]
    assert "history" in found["note"] and found["value"] == pytest.approx(ours["value"])
    with pytest.raises(BadInput, match="only in the arena"):
        gymnasium.make("grapplewise/duel-bid-v0", opponent=uniform).reset(
            options={"rolls": [15, 15], "opens": "grapplers"}
        )


class Passer(pyspiel.Bot):
    """It checks that what it has been told is the whole history."""

    def restart(self):
        self.told = []

    def inform_action(self, state, player, action):
        assert (state.history(), state.current_player()) == (self.told, player)
        self.told.append(action)

    def step(self, state):
        assert state.history() == self.told
        self.told.append(state.legal_actions()[0])
        return self.told[-1]


def test_the_arena_scores_bots():
    game, rng = pyspiel.load_game("grapplewise", {"task": TINY}), np.random.RandomState(0)
    agents = {
        "passer": Passer(),
        "never": "never",
        "mcts": mcts.MCTSBot(game, 6, 20, mcts.RandomRolloutEvaluator(1, rng), solve=False, random_state=rng),
        "pair": [pyspiel.make_uniform_random_bot(player, 0) for player in (0, 1)],
    }
    passer, never, search, pair = scores(TINY, agents, games=60, sample=True, rival="exact")["agents"].values()
    assert "a bot" in passer["note"] and passer["value"] == never["value"] < search["value"] > pair["value"]
    assert "Give a pair" in scores(TINY, {"lone": agents["pair"][0]})["agents"]["lone"]["error"]


@pytest.mark.parametrize("duplicate", [copy, deepcopy, lambda game: pickle.loads(pickle.dumps(game))])
def test_a_copy_of_a_game_or_a_state_plays_on(duplicate):
    own = SpielGame(bout=Bout.contest(scenario({"hp": 2, "level": 6}, [{"hp": 3, "level": 5}])))
    for game in (pyspiel.load_game("grapplewise", {"scenario": "swarm"}), own):
        twin = duplicate(game)
        assert str(twin) == str(game) and twin.bout.start == game.bout.start
        state = twin.new_initial_state()
        while not state.is_terminal():
            assert duplicate(state).observation_tensor(0) == state.observation_tensor(0)
            state = duplicate(state).child(state.legal_actions()[-1])


def test_an_action_out_of_range_is_refused_at_every_kind_of_node():
    state = pyspiel.load_game("grapplewise", {"task": TINY}).new_initial_state()
    while True:
        before = state.history()
        for action in (-2, -14, 20, 10_000):
            with pytest.raises(BadInput, match=f"action {action} is not legal"):
                state.apply_action(action)
        assert state.history() == before
        if state.is_terminal():
            break
        state.apply_action(state.legal_actions()[-1])


def test_its_mcts_buys_a_win_and_answers_alike_each_time():
    bout = get_task("duel-bid-v0").bout
    state = Episode(bout, Random(0), {}, rolls=(12, 1, 0)).state
    first, again = (make_policy("mcts:50", bout).choices(state) for _ in range(2))
    assert first == again == bout.solution.choices(state) and first[0][0].verb == "pay"


def test_bad_parameters_are_named():
    with pytest.raises(BadInput, match="not both"):
        SpielGame({"task": "duel-bid-v0", "scenario": "alley"})
    with pytest.raises(BadInput, match="from 0 to 0"):
        SpielGame({"bout": 2})
