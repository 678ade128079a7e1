"""The advisor that knows only the game interface."""

from random import Random

import pytest
from pytest import approx
from systems_support import mecha

from grapplewise.agents import solve
from grapplewise.agents.advisor import game_valuers
from grapplewise.agents.advisor.advisor import Advisor
from grapplewise.files import change_scenario, load_scenario
from grapplewise.reports.mecha import solve_text
from grapplewise.rules import CHANCE, Side
from grapplewise.rules.game import draw
from grapplewise.solver import Outlook, Search
from grapplewise.solver.playouts import follow
from grapplewise.solver.rounds import graph
from grapplewise.solver.search import TooLarge

GUNS = {"weapons": [{"name": "gun", "damage": 4, "mount": "body"}], "punch": 3}
DUEL = change_scenario(mecha({"hp": 8, **GUNS}, [{"hp": 8, **GUNS}], rounds=3), {"story": "arrest"})


@pytest.fixture
def short(monkeypatch):
    for name, size in {"NEAR_THE_END": 100, "PRACTICE": 20_000, "PLAYED_OUT": 15_000, "FOR_A_DECISION": 500}.items():
        monkeypatch.setattr(game_valuers, name, size)
    monkeypatch.setattr(graph, "BUDGET", 2000)


def wild_states(game, games):
    rng = Random(1)
    for _ in range(games):
        state = game.start()
        while (mover := game.mover(state)) is not None:
            yield state
            rolls = mover is CHANCE
            state = (
                game.after_roll(state, draw(game.chances(state), rng))
                if rolls
                else game.after(state, rng.choice(game.moves(state)))
            )
        yield state


@pytest.mark.parametrize("scenario", [DUEL, change_scenario("swarm", {"story": "death", "encounter.rounds": 2})])
def test_every_state_of_a_small_game_gets_the_plain_searchs_answers(scenario):
    advisor = Advisor(scenario)
    search = Search(advisor.game, scenario.motives)
    for state in wild_states(advisor.game, 8):
        assert advisor.method(state).exact
        assert advisor.outlook(state) == approx(search.outlook(state))
        if isinstance(advisor.game.mover(state), Side):
            assert advisor.choices(state) == search.choices(state)
            for move, outlook in search.options(state):
                assert advisor.after_turn(state, [move]) == approx(outlook)


def test_following_best_play_gives_its_outlook_with_the_blows_that_are_not_minded():
    game = DUEL.setup.fight()
    search = Search(game, DUEL.motives)
    assert search.outlook(game.start()).grapplers_blow_discount > 1
    assert follow(game, search, DUEL.motives, by_round=True).outlook == approx(search.outlook(game.start()))


def test_an_estimate_is_the_same_whatever_was_asked_before(short):
    first, second = Advisor(DUEL, estimate=True), Advisor(DUEL, estimate=True)
    states = [state for state in wild_states(first.game, 1) if first.game.mover(state)]
    assert [*map(first.outlook, states)] == [*map(second.outlook, reversed(states))][::-1]
    assert not any(first.method(state).exact for state in states)


def test_practice_comes_near_best_play_and_random_play_does_not(short):
    scenario = change_scenario(DUEL, {"motives.target": "ruthless", "motives.grapplers": "ruthless"})
    advisor = Advisor(scenario, estimate=True)
    game, since = advisor.game, Outlook.at(advisor.game, advisor.game.start())

    class Aimless:
        def choices(self, state):
            return [(move, 1 / len(game.moves(state))) for move in game.moves(state)]

    def gets(fixed):
        outlook = Search(game, scenario.motives, fixed).outlook(game.start())
        return outlook.value(Side.GRAPPLERS, scenario.motives.grapplers, since)

    practised, aimless = (
        gets({}) - gets({Side.GRAPPLERS: policy}) for policy in (advisor.valuers.estimate.practised(), Aimless())
    )
    assert 0 <= practised < aimless / 4


def test_a_large_game_is_exact_near_its_end(short):
    advisor = Advisor(load_scenario("mecha"))
    *_, last_roll, _ = wild_states(advisor.game, 1)
    assert (advisor.method().exact, advisor.method(last_roll).exact) == (False, True)


def test_a_60_hp_mecha_against_three_of_40_gets_a_labelled_estimate(short):
    scenario = mecha({"hp": 60, **GUNS}, [{"hp": 40, "count": 3, "gear": {}, **GUNS}], rounds=5)
    answer = solve(scenario)
    assert (answer.exact, sum(answer.p.values())) == (False, approx(1))
    assert answer.p == approx(answer.by_round[-1].p)
    assert answer.p["held"] > 0.8  # three tries in the last round alone give 85%
    assert f"as an estimate, Kite is held {answer.p['held']:.0%}" in solve_text(answer).replace(">99%", "100%")
    with pytest.raises(TooLarge, match="leave out `exact`"):
        solve(scenario, exact=True)
