"""Policies followed through a contest by the kernels, against plain search."""

import zlib
from itertools import product
from random import Random

import numpy as np
import pytest
from support import as_positions, bidding, scenario

from grapplewise.rules import PASS, BadInput, Move, Side
from grapplewise.rules.bhakashal import Contest
from grapplewise.rules.bhakashal.bidding import BIDS, NO_ROLL, PAY, Stage
from grapplewise.rules.game import draw
from grapplewise.solver import Search
from grapplewise.solver.bidding.batch import BadMove, Rival, checked
from grapplewise.solver.bidding.contest import SolvedContest
from grapplewise.solver.bidding.matchup import matchup, seat_records
from grapplewise.solver.bidding.opponents import fixed_opponent
from grapplewise.solver.bidding.position import SolvedPosition
from grapplewise.solver.bidding.table import Table
from grapplewise.solver.budget import BUDGET, Work
from grapplewise.solver.search import TooLarge

RULES = [
    {},
    {"bidding": "single", "tie": "target"},
    {"hp_cap": 2, "one_critical_each": "held_target", "no_critical_while_held": "release"},
]
MOTIVES = {"target": {"stake": 5, "wound": 1.5}, "grapplers": {"stake": 3.5, "standoff": 0.2, "wound": 1, "spite": 0.5}}


class Whimsical:
    """Plays by a hash of the whole position, so it sees even the scores of those who are out of the bidding."""

    def __init__(self, game, mixes):
        self.game, self.mixes = game, mixes

    def choices(self, state):
        moves, number = self.game.moves(state), zlib.crc32(repr(state).encode())
        first, second = moves[number % len(moves)], moves[number // 97 % len(moves)]
        return [(first, 0.25), (second, 0.75)] if self.mixes else [(first, 1.0)]


def player(name, contest):
    if name in ("whimsical", "mixing"):
        return Whimsical(contest.game, name == "mixing")
    return contest if name == "exact" else fixed_opponent(name).policy(contest.game)


def duel(rules, held=False, motives=MOTIVES):
    found = scenario({"hp": 5, "level": 5}, [{"hp": 4, "level": 6}], house_rules=rules, motives=motives)
    return SolvedContest(Contest(found.setup, held=held, opens=0.3), found.motives)


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize("name", ["never", "random", "cheapest-lead:1", "all-in", "exact", "whimsical", "mixing"])
def test_a_best_response_over_all_rolls_equals_plain_search(name, rules):
    contest = duel(rules, held="hp_cap" in rules)
    for side in Side:
        fixed = {side: player(name, contest)}
        plain = Search(contest.game, contest.game.motives, fixed).outlook(contest.game.start())
        assert matchup(contest, fixed) == pytest.approx(plain, abs=1e-9)


def test_a_pair_against_two_grapplers_equals_plain_search():
    found = scenario({"hp": 3, "level": 5}, [{"hp": 3, "level": 12}, {"hp": 2, "level": 2}], motives=MOTIVES)
    contest = SolvedContest(Contest(found.setup, opens=Side.TARGET), found.motives)
    fixed = {Side.TARGET: contest, Side.GRAPPLERS: player("whimsical", contest)}
    plain = Search(contest.game, found.motives, fixed).outlook(contest.game.start())
    assert matchup(contest, fixed) == pytest.approx(plain, abs=1e-9)


def test_with_nobody_fixed_it_is_the_equilibrium():
    contest = duel({})
    assert matchup(contest, {}) == pytest.approx(contest.odds(), abs=1e-9)


def test_a_contests_parts_add_up():
    contest = duel({})
    policy = player("random", contest)
    parts = [seat_records(contest, policy, part=(part, 3)) for part in range(3)]
    for side, whole in seat_records(contest, policy).items():
        assert np.sum([part[side] for part in parts], axis=0) == pytest.approx(whole)


def test_a_contest_too_large_is_refused():
    found = scenario({"hp": 90}, [{"hp": 90}] * 4, motives={"grapplers": "desperate"})
    contest = SolvedContest(Contest(found.setup), found.motives)
    with pytest.raises(TooLarge, match="every roll"):
        matchup(contest, {Side.TARGET: player("never", contest)})


def positions(count):
    """Contests of one to four grapplers, each with a position from it."""
    rng = Random(5)
    for number in range(count):
        gang = [{"hp": rng.randint(1, 3)} for _ in range(1 + number % 4)]
        found = scenario({"hp": rng.randint(2, 5)}, gang, house_rules=RULES[number % 3], motives=MOTIVES)
        scores = [rng.randint(22, 29), *(rng.choice([NO_ROLL, 9, *range(23, 28)]) for _ in gang)]
        scores[1] = rng.randint(23, 28)
        turn, held = {rng.choice(["opens", "answers"]): rng.choice(list(Side))}, rng.random() < 0.3
        yield (
            SolvedContest(Contest(found.setup, held=held), found.motives),
            bidding(found.setup, scores, **turn, held=held),
        )


@pytest.mark.parametrize("name", ["random", "cheapest-lead:2", "all-in", "exact", "whimsical", "mixing"])
def test_a_response_from_one_position_equals_plain_search(name):
    for contest, root in positions(36):
        game, policy = contest.game, player(name, contest)
        plain_policy = FirstMoves(Table(game, root)) if name == "exact" else policy
        plain = Search(game, game.motives, {root.turn.other: plain_policy})
        response = SolvedPosition(game, root, BUDGET, Rival(name, policy))
        assert response.outlook(root) == pytest.approx(plain.outlook(root), abs=1e-9)
        after = response.turn(root).after(root, game.rules)
        assert plain.outlook(after) == pytest.approx(plain.outlook(root), abs=1e-9)
        if after.stage is not Stage.OVER and name not in ("random", "mixing"):
            answered = response.reply(after).after(after, game.rules)
            assert plain.outlook(answered) == pytest.approx(plain.outlook(root), abs=1e-9)


class FirstMoves:
    def __init__(self, table):
        self.table = table

    def choices(self, state):
        return [(self.table.turn(state).first_move, 1.0)]


def test_a_response_has_the_fewest_points_as_a_tables_does():
    for (contest, root), name in product(positions(24), ["never", "all-in"]):
        opponent = fixed_opponent(name)
        turn = SolvedPosition(contest.game, root, BUDGET, Rival(name, opponent)).turn(root)
        assert turn.points == SolvedPosition(contest.game, root, BUDGET, opponent).turn(root).points


def test_a_response_answers_after_a_move_outside_the_solved_game():
    contest = duel({})
    game, policy = contest.game, player("whimsical", contest)
    root = bidding(game.setup, [10, 23], opens="target")
    foolish = game.after(game.after(root, PAY[0]), PASS)
    plain = Search(game, game.motives, {Side.GRAPPLERS: policy}).outlook(foolish)
    assert SolvedPosition(game, root, BUDGET, Rival("it", policy)).outlook(foolish) == pytest.approx(plain)


def test_a_response_refuses_what_passes_its_budget_or_is_not_steady():
    contest, rng = duel({}), Random(1)
    game, root = contest.game, bidding(contest.game.setup, [27, 27], opens="target")
    with pytest.raises(TooLarge, match="too large for a best response to it: it would have to be asked"):
        SolvedPosition(game, root, Work(1e-4, 1e9), Rival("it", player("mixing", contest)))

    class Drawing:
        def choices(self, state):
            return [(rng.choice(game.moves(state)), 1.0)]

    with pytest.raises(BadInput, match="different ways"):
        SolvedPosition(game, root, BUDGET, Rival("it", Drawing()))


def test_positions_give_back_their_states():
    rng = Random(2)
    for contest, root in positions(12):
        game, states = contest.game, [root]
        while (move := draw(player("random", contest).choices(states[-1]), rng)) != PASS:
            states.append(game.after(states[-1], move))
        assert list(as_positions(game, states).states()) == states


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (2, r"action 2 \(pay\), where the legal ones are \[0, 1\]"),
        (-1, "action -1,"),
        (999, "action 999,"),
        (None, "None is neither"),
        ("pass", "'pass' is neither"),
        (0.5, "0.5 is neither"),
        (Move("pass"), "is neither"),
        ([1 / 14] * 14, "action 2"),
        ([0.5] + [0] * 13, "sum to 1"),
        ([np.nan] * 14, "sum to 1"),
        ([2, -1] + [0] * 12, "0 or more"),
    ],
)
def test_an_answer_that_is_no_legal_move_is_named(answer, cause):
    with pytest.raises(BadMove, match=cause):
        checked([answer], np.arange(len(BIDS))[None] < 2, BIDS)
