from random import Random

import pyspiel
import pytest
from open_spiel.python import policy as spiel_policy
from open_spiel.python.algorithms.exploitability import nash_conv
from support import DATA, scenario

from grapplewise.agents.arena.exact import score_exactly
from grapplewise.agents.registry import make_policy
from grapplewise.bouts.episode import Episode
from grapplewise.envs import Bout, get_task
from grapplewise.envs.open_spiel import SpielGame
from grapplewise.rules import BadInput, Side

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


def test_nash_conv_is_twice_our_exploitability():
    ruthless = {"target": "ruthless", "grapplers": "ruthless"}
    bout = Bout.contest(scenario({"hp": 2, "level": 6}, [{"hp": 3, "level": 5}], motives=ruthless), opens=0.5)
    game = SpielGame(bout=bout)
    ours = score_exactly([bout], "random", exploit=True).exploitability
    assert nash_conv(game, spiel_policy.UniformRandomPolicy(game)) == pytest.approx(2 * ours) and ours > 0.05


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
