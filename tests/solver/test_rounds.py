"""The round-by-round solver against the plain search and against play in the engine, on both systems."""

from random import Random
from statistics import fmean, stdev

import pytest
from pytest import approx
from systems_support import mecha, swarm

from grapplewise.files import load_scenario
from grapplewise.rules import CHANCE, Side
from grapplewise.rules.game import draw, play_out
from grapplewise.rules.systems import words_for
from grapplewise.solver import Outlook, Search
from grapplewise.solver.rounds.graph import OverBudget
from grapplewise.solver.rounds.search import RoundSearch

KEEN = {"target": "ruthless", "grapplers": {"stake": 40, "wound": 1}}
AT_THE_END = slice(Outlook._fields.index("target_blow_discount"))  # the figures that a last position shows
GUN = {"name": "gun", "damage": 10, "mount": "body"}
SCENARIOS = {
    "built-in swarm": load_scenario("swarm"),
    "built-in mecha": load_scenario("mecha"),
    "allies": swarm(
        {"armed": True, "bab": 1, "attacks": True, "str_score": 6},
        [{"count": 2, "hp": 2}, {"hp": 3, "size": "large"}],
        rounds=3,
        allies=[{"name": "Bo"}],
        motives=KEEN,
    ),
    "reserves": swarm(
        {"armed": True, "bab": 2, "str_score": 4}, [{"count": 4}], 3, house_rules={"normal_attackers": 1}, motives=KEEN
    ),
    "double grapple": mecha({"weapons": [GUN]}, [{"count": 2, "punch": 10}], rounds=3, motives=KEEN),
    "two limbs": mecha({"punch": 10}, [{"gear": {"sets": 2}}, {"weapons": [GUN], "close_distance": 21}], rounds=2),
}


@pytest.fixture(scope="module", params=SCENARIOS)
def search(request):
    scenario = SCENARIOS[request.param]
    return RoundSearch(scenario.setup.fight(), scenario.motives)


def test_it_equals_the_plain_search(search):
    game = search.game
    plain = Search(game, search.motives)
    assert search.outlook(game.start()) == approx(plain.outlook(game.start()), abs=1e-9)
    decisions = [state for state in plain.solved if isinstance(game.mover(state), Side)]
    for state in Random(1).sample(decisions, min(300, len(decisions))):
        assert search.choices(state) == plain.choices(state)


def test_every_solved_figure_matches_play_in_the_engine(search):
    game, rng, games = search.game, Random(2), 1500
    ends = [play_out(game, game.start(), dict.fromkeys(Side, search), rng) for _ in range(games)]
    played = [Outlook.at(game, end, game.ending(end).result)[AT_THE_END] for end in ends]
    for solved, seen in zip(search.outlook(game.start())[AT_THE_END], zip(*played, strict=True), strict=True):
        assert fmean(seen) == approx(solved, abs=4 * stdev(seen) / games**0.5 + 1e-3)


def test_the_course_of_play_arrives_at_the_solved_outlook(search):
    game, course = search.game, list(search.course())
    assert [sum(p for _, p in each.ends) for each in course] == approx([1] * game.rounds)
    ends = ((Outlook.at(game, end, game.ending(end).result), p) for end, p in course[-1].ends)
    assert Outlook.mixed(ends)[AT_THE_END] == approx(search.outlook(game.start())[AT_THE_END], abs=1e-9)


def test_random_play_keeps_to_the_game_interface(search):
    game, rng, seen = search.game, Random(3), {}
    size = len(game.features(game.start()))
    assert len(set(game.actions)) == len(game.actions)
    for _ in range(60):
        state = game.start()
        while True:
            features = tuple(game.features(state))
            assert len(features) == size
            assert all(0 <= number <= 1 for number in features)
            assert game.setup.target.name in game.describe(state)
            mover = game.mover(state)
            if mover is None:
                break
            if mover is CHANCE:
                assert sum(p for _, p in game.chances(state)) == approx(1)
                state = game.after_roll(state, draw(game.chances(state), rng))
            else:
                moves = game.moves(state)
                assert seen.setdefault(features, state) == state
                assert set(moves) <= set(game.actions)
                assert len({words_for(game.setup, game).move(state, move) for move in moves}) == len(moves)
                state = game.after(state, rng.choice(moves))


def test_a_game_over_budget_is_refused_with_the_rounds_that_fit():
    def solve(rounds):
        scenario = mecha({"weapons": [GUN]}, [{"count": 2, "punch": 3}], rounds)
        return RoundSearch(scenario.setup.fight(), scenario.motives, budget=20_000)

    with pytest.raises(OverBudget) as refused:
        solve(9)
    fit = refused.value.rounds_that_fit
    assert len(list(solve(fit).course())) == fit
    with pytest.raises(OverBudget):
        solve(fit + 1)
