"""The compiled kernels against the plain search over the real rules."""

from dataclasses import replace
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from strategies import every_turn, positions, scenarios
from support import bidding, scenario

from grapplewise.files import change_scenario, load_scenario
from grapplewise.rules import PASS, Side
from grapplewise.rules.bhakashal import Contest
from grapplewise.rules.game import play_out
from grapplewise.solver import Outlook, Search, solved_game
from grapplewise.solver.bidding import endings, sweep
from grapplewise.solver.bidding.contest import SolvedContest
from grapplewise.solver.bidding.opponents import fixed_opponent
from grapplewise.solver.bidding.position import SolvedPosition
from grapplewise.solver.bidding.table import Table
from grapplewise.solver.budget import BUDGET
from grapplewise.solver.outlook import preference


def ranked(outlook, motives):
    """All that the ranking of endings makes unique."""
    return pytest.approx(preference(outlook, Side.TARGET, motives.target, motives.grapplers), abs=1e-9)


def same(first, second, motives):
    return ranked(first, motives).expected == ranked(second, motives)


@settings(max_examples=400)
@given(positions())
def test_table_equals_plain_search_in_every_position_that_follows(position):
    found, game, root = position
    search, table = Search(game, found.motives), Table(game, root)
    search.outlook(root)
    for state in [root, *list(search.solved)[:: 1 + len(search.solved) // 20]]:
        assert same(table.outlook(state), search.solved[state], found.motives)


@settings(max_examples=300)
@given(positions(), st.sampled_from(["never", "cheapest-lead:0", "cheapest-lead:2", "all-in", "random"]))
def test_best_response_equals_plain_search(position, name):
    found, game, root = position
    opponent = fixed_opponent(name)
    search = Search(game, found.motives, {root.turn.other: opponent.policy(game)})
    table = SolvedPosition(game, root, BUDGET, opponent)
    assert same(table.outlook(root), search.outlook(root), found.motives)
    assert same(search.outlook(table.turn(root).after(root, game.rules)), search.outlook(root), found.motives)


@settings(max_examples=300)
@given(positions())
def test_advised_turns_are_legal_and_reach_the_promised_ending(position):
    found, game, root = position
    table, state = Table(game, root), root
    while game.mover(state) is not None:
        for move in [*table.turn(state).moves, PASS]:
            assert move in game.moves(state)
            assert move in game.engine.moves(state)
            state = game.engine.after(state, move)
    assert same(Outlook.at(game, state, game.engine.ending(state).result), table.outlook(root), found.motives)


@settings(max_examples=200)
@given(positions())
def test_no_shorter_turn_ends_alike(position):
    found, game, root = position
    search = Search(game, found.motives)
    best = search.outlook(root)
    turns = every_turn(game, root).items()
    alike = [moves for end, moves in turns if same(search.outlook(game.after(end, PASS)), best, found.motives)]
    assert Table(game, root).turn(root).points == min(map(len, alike))


@settings(max_examples=25)
@given(scenarios(most_hp=(5, 2)), st.booleans(), st.sampled_from([None, *Side]))
def test_sweep_equals_plain_search_over_the_dice(found, held, opens):
    solved = SolvedContest(Contest(found.setup, held=held, opens=opens), found.motives)
    assert same(solved.odds(), Search(solved.game, found.motives).outlook(solved.game.start()), found.motives)


@settings(max_examples=40)
@given(scenarios(), st.booleans(), st.sampled_from(list(Side)))
def test_sweep_equals_the_tables_roll_by_roll(found, held, opens):
    contest = Contest(found.setup, held=held, opens=opens)
    solved = SolvedContest(contest, found.motives)
    rolls = {(): 1.0}
    for bonus, budget in zip(contest.bonuses, solved.budgets, strict=True):
        out = contest.rules.critical - 1 - budget  # every lower score is as far out of the bidding
        scores, ways = np.unique(np.maximum(np.arange(1, 21) + bonus, out), return_counts=True)
        rolls = {(*old, int(new)): p * n / 20 for old, p in rolls.items() for new, n in zip(scores, ways, strict=True)}
    mean = Outlook.mixed((solved.outlook(bidding(found.setup, each, opens, held=held)), p) for each, p in rolls.items())
    assert same(solved.odds(), mean, found.motives)


@settings(max_examples=40)
@given(scenarios(most_hp=(5, 5)), st.lists(st.integers(0, 1), min_size=2, max_size=4), st.booleans())
def test_merging_twins_changes_nothing(found, picks, held):
    kinds = found.setup.grapplers
    gang = tuple(replace(kinds[pick % len(kinds)], name=f"Twin {number}") for number, pick in enumerate(picks))
    solved = SolvedContest(Contest(replace(found.setup, grapplers=gang), held=held), found.motives)
    merged = solved._sweep()
    apart = sweep.Sweep([entrant._replace(kind=None) for entrant in merged.entrants], merged.rules)
    assert merged.states <= apart.states
    for opener in Side:
        outlooks = [Outlook(*each.solve(solved.endings, held, [opener])[opener].ravel()) for each in (merged, apart)]
        assert same(*outlooks, found.motives)


@pytest.mark.parametrize("threads", [2, 3])
def test_threads_change_nothing(monkeypatch, threads):
    alley = load_scenario("alley")
    monkeypatch.setattr(sweep, "cores", lambda: 1)
    alone = SolvedContest(Contest(alley.setup), alley.motives).odds()
    monkeypatch.setattr(sweep, "cores", lambda: threads)
    assert SolvedContest(Contest(alley.setup), alley.motives).odds() == alone


def test_long_keys_change_nothing(monkeypatch):
    alley = load_scenario("alley")
    root = bidding(alley.setup, [30, 26, 25, 24], "target")

    def answers():
        solved = SolvedContest(Contest(alley.setup), alley.motives)
        return solved.endings.half, solved.odds(), solved.outlook(root), solved.table(root).turn(root)

    short = answers()
    monkeypatch.setattr(endings, "_SHORT_KEYS", 0)
    assert (short[0], answers()) == (16, (32, *short[1:]))


@pytest.mark.parametrize("rule", ["open", "single"])
def test_the_exact_policy_ends_every_game_as_promised(rule):
    alley = change_scenario("alley", {"house_rules.bidding": rule})
    solved, rng = SolvedContest(Contest(alley.setup), alley.motives), Random(1)
    for _ in range(200):
        scores = [rng.randint(12, 20) + bonus for bonus in solved.contest.bonuses]
        root = bidding(alley.setup, scores, rng.choice(list(Side)))
        end = play_out(solved.game, root, dict.fromkeys(Side, solved), rng)
        assert same(Outlook.at(solved.game, end, solved.game.ending(end).result), solved.outlook(root), alley.motives)


def dollar_auction(stake, budget):
    motive = {"stake": stake, "standoff": 0}
    found = scenario({"hp": budget + 1}, [{"hp": budget + 1}], motives={"target": motive, "grapplers": motive})
    return found, solved_game(Contest(found.setup), found.motives)


@pytest.mark.parametrize("opener", list(Side))
def test_oneill_1986(opener):
    for stake, budget in [*((stake, budget) for stake in range(2, 9) for budget in range(1, 19)), (20, 50)]:
        found, game = dollar_auction(stake, budget)
        root = bidding(found.setup, [24, 24], opener)
        outlook, since = Table(game, root).outlook(root), Outlook.at(game, root)
        assert outlook.wins(opener) == 1
        assert (outlook.hp_lost(opener, since), outlook.hp_lost(opener.other, since)) == (
            (budget - 1) % (stake - 1) + 1,
            0,
        )
    assert outlook.hp_lost(opener, since) == 12


def test_oneill_1986_by_plain_search():
    found, game = dollar_auction(stake=5, budget=11)
    root = bidding(found.setup, [24, 24], "target")
    assert Search(game, found.motives).outlook(root).hp_lost(Side.TARGET, Outlook.at(game, root)) == 3
