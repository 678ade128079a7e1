from random import Random

import numpy as np
import pytest
from support import as_positions, bidding, scenario

from grapplewise.envs import Bout, get_task
from grapplewise.files.scenario import change_scenario
from grapplewise.rules import Side
from grapplewise.solver import Search
from grapplewise.solver.play.biddings import observe_positions
from grapplewise.solver.play.episode import Episode
from grapplewise.solver.play.observation import BiddingEncoder, by_strength

RULES = [
    {},
    {"bidding": "single", "tie": "target"},
    {"hp_cap": 2, "no_critical_while_held": "release"},
    {"one_critical_each": "held_target", "tie": "grapplers", "critical": 22},
]


def positions(bout, episodes, seed=0):
    rng = Random(seed)
    for _ in range(episodes):
        episode = Episode(bout, rng, {})
        while episode.mover:
            yield episode.state
            episode.play(bout.actions.numbers[rng.choice(episode.legal)])


def small(rules, held):
    grapplers = [{"level": 7, "hp": 4}, {"level": 6, "hp": 3, "max_hp": 5}]
    return Bout.contest(scenario({"level": 10, "hp": 5}, grapplers, house_rules=rules), held=held, opens=0.5)


@pytest.mark.parametrize("held", [False, True])
@pytest.mark.parametrize("rules", RULES)
def test_a_batch_equals_one_at_a_time(rules, held):
    for bout in (small(rules, held), Bout.contest(change_scenario("zero-levels", {"house_rules": rules}), held=held)):
        states, game = list(positions(bout, 80)), bout.game
        for side in Side:
            own = [state for state in states if state.turn is side]
            assert np.array_equal(observe_positions(as_positions(game, own)), [*map(bout.encoder.encode, own)])


@pytest.mark.parametrize("name", ["Bid", "Encounter"])
def test_the_remembered_bids_are_the_engines_less_the_solvers_exclusions(name):
    found = change_scenario("alley", {"house_rules.hp_cap": 3})
    bout, seen = Bout.contest(found) if name == "Bid" else Bout.encounter(found), 0
    for state in positions(bout, 200):
        if bids := bout.game.bidding(state):
            seen += 1
            budgets = bout.game.budgets(bids)
            live = [score + budget >= 25 for score, budget in zip(bids.scores, budgets, strict=True)]
            assert bout.game.moves(state) == [
                move
                for move in bout.engine.moves(state)
                if move.by is None or (live[move.by] and (budgets[move.by] if move.at is None else live[move.at]))
            ]
    assert seen > 200


def test_equal_observations_have_equal_action_values():
    """Even across scenarios, house rules and motives: the observation holds all that the value depends on."""
    values, repeats = {}, 0
    for rules in RULES:
        for changes in ({}, {"motives.target": "timid"}, {"target.max_hp": 9}, {"grapplers.level": 8}):
            bout = Bout.contest(change_scenario(small(rules, False).scenario, changes), opens=0.5)
            search = Search(bout.game, bout.motives)
            for state in positions(bout, 40):
                own = {move: bout.worth(outlook, state.turn, state) for move, outlook in search.options(state)}
                where, known = values.setdefault(bout.encoder.pack(state), ((bout, state), own))
                assert own == pytest.approx(known)
                repeats += where != (bout, state)
    assert repeats > 100


def test_fighters_out_of_the_bidding_look_alike():
    bout = get_task("alley-bid-v0").bout
    one, other, able = (bidding(bout.scenario.setup, (26, 24, low, 25), opens="target") for low in (8, 20, 21))
    assert bout.encoder.pack(one) == bout.encoder.pack(other) != bout.encoder.pack(able)


def test_version_1_of_the_bidding_is_frozen():
    bout = Bout.contest("alley")
    seen = bout.encoder.encode(bidding(bout.scenario.setup, (30, 26, 13, 22), answers="grapplers"))
    head = [0, 1, 0, 1, 0, 0, 8 / 5, 11 / 5, 0, 0, 0, 0, 0, 0.6, 0.5, 0.5, 0, 0.3, 0.5, 0.5, 0]
    head[6], head[7] = (17 - 6 - 4) / 5, (17 - 6) / 5
    byam, myk, loga = [1, 2.2, 3.4, 1, 1, 1, 1.4, 0], [1, 0.8, 1.2, 1, 0.2, 0.2, 0, 0], [1, 1.2, 0.8, 0, -0.6, 0, 0, 0]
    assert seen.tolist() == pytest.approx(head + byam + myk + [0] * 8 + loga + [0] * 8)
    assert (BiddingEncoder.version, bout.actions.version) == ("bidding-v1", "14-moves-746f03fd")


def test_a_fight_shows_the_rounds_left_and_the_motives():
    def seen(changes, number):
        bout = Bout.encounter(change_scenario("alley", changes))
        return bout.encoder.pack(bout.engine.at_round(number))

    changes = [{}, {"encounter.rounds": 5}, {"motives.target.stake": 7}, {"motives.grapplers.floor": 2}]
    assert len({seen(each, number) for each in changes for number in (1, 2)}) == 8


def test_ordering_by_strength_moves_each_action_with_its_grappler():
    fighters = [{"level": 3, "hp": 9}, {"level": 3, "hp": 4}, {"level": 3, "hp": 6}]
    rows = []
    for order in ((0, 1, 2), (2, 0, 1)):
        bout = Bout.contest(scenario({}, [fighters[who] for who in order]))
        state = bidding(bout.scenario.setup, (27, *((24, 30, 5)[who] for who in order)), opens="grapplers")
        ordered, places = by_strength(bout.encoder.encode(state)[None])
        rows.append((ordered.tolist(), sorted(places[0][bout.actions.mask(bout.game.moves(state))].tolist())))
        assert sorted(places[0]) == list(range(14))
    assert rows[0] == rows[1]
    assert rows[0][1] == [0, 2, 3, 10]  # both who can may pay, and the stronger has excess
