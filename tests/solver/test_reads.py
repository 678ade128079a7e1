"""The best play against a read, against published values and a plain search over the engine."""

import json
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from strategies import positions, scenarios
from support import DATA, bidding, scenario

from grapplewise.agents.advisor.position import AdvisedPosition
from grapplewise.files import load_scenario
from grapplewise.rules import BadInput, Result, Side
from grapplewise.rules.bhakashal import Contest
from grapplewise.rules.bhakashal.bidding import NO_ROLL, Stage, members
from grapplewise.solver import Outlook, solved_game
from grapplewise.solver.bidding.contest import SolvedContest
from grapplewise.solver.bidding.endings import Endings, ended
from grapplewise.solver.bidding.matchup import matchup
from grapplewise.solver.bidding.odds import read_odds
from grapplewise.solver.bidding.opponents import fixed_opponent, with_habit
from grapplewise.solver.bidding.position import SolvedPosition
from grapplewise.solver.budget import ADVICE_BUDGET, BUDGET, Work
from grapplewise.solver.outlook import preference
from grapplewise.solver.reads import NEVER, NO_LIMIT, TYPICAL, Read
from grapplewise.solver.search import best_of

CASES = json.loads((DATA / "reads.json").read_text())
READS = st.dictionaries(st.sampled_from([NEVER, 0, 1, 2, 3, NO_LIMIT]), st.integers(1, 4), min_size=1).map(
    lambda weights: Read.by_limit(weights.items())
)


def plain_search(game, root, side, read, endings=None):
    """Each of his turns keeps the habits that would have played it."""

    @cache
    def outlook(state, habits):
        if state.stage is Stage.OVER:
            return ended(game, state, endings)
        if state.turn is side:
            options = [outlook(game.after(state, move), habits) for move in game.moves(state)]
            return options[best_of(options, side, game.motives)]
        groups, total = {}, sum(weight for _, weight in habits)
        for habit in habits:
            groups.setdefault(with_habit(habit[0]).turn(game, state), []).append(habit)
        return Outlook.mixed(
            (outlook(turn.after(state, game.rules), tuple(group)), sum(weight for _, weight in group) / total)
            for turn, group in groups.items()
        )

    read = read.given(sum(root.spent[who] for who in members(side.other, len(root.hp))))
    return outlook(root, tuple(zip(read.limits, read.weights, strict=True)))


def ranking(outlook, game, side):
    return preference(outlook, side, game.motives[side], game.motives[side.other])


def worth(outlook, game, root, side):
    return outlook.value(side, game.motives[side], Outlook.at(game, root))


def unpack(case):
    table = dict(case["scenario"])
    ((other, habits),) = table.pop("reads").items()
    return load_scenario(table), Side(other).other, Read.of(habits), case["ask"]


@pytest.mark.parametrize("case", CASES["advise"])
def test_a_position_has_the_independent_solvers_value(case):
    found, side, read, ask = unpack(case)
    game = solved_game(Contest(found.setup), found.motives)
    root = bidding(found.setup, ask["scores"], ask.get("opens"), ask.get("answers"), ask["held"], ask.get("spent"))
    solved = SolvedPosition(game, root, ADVICE_BUDGET, read, responder=side)
    assert worth(solved.outlook(root), game, root, side) == pytest.approx(case["answer"]["value"][side], abs=1e-9)


@pytest.mark.parametrize("case", CASES["odds"])
def test_the_odds_have_the_independent_solvers_value(case):
    found, side, read, ask = unpack(case)
    contest = Contest(found.setup, held=ask["held"], opens=Side(ask["opens"]))
    outlook = read_odds(SolvedContest(contest, found.motives), side, read, BUDGET)
    value = outlook.value(side, found.motives[side], Outlook.at(contest, contest.start()))
    assert value == pytest.approx(case["answer"]["value"][side], abs=1e-9)


@settings(max_examples=400)
@given(positions(most_hp=(12, 6, 4, 3)), READS, st.sampled_from(list(Side)), st.booleans())
def test_it_equals_plain_search(position, read, side, soonest):
    _, game, root = position
    solved = SolvedPosition(game, root, BUDGET, read, responder=side, soonest=soonest)
    compared = slice(1 if soonest else None)
    plain = pytest.approx(ranking(plain_search(game, root, side, read), game, side)[compared], abs=1e-9)
    assert ranking(solved.outlook(root), game, side)[compared] == plain
    if side is root.turn:
        after = solved.turn(root).after(root, game.rules)
        assert ranking(plain_search(game, after, side, read), game, side)[compared] == plain


@settings(max_examples=150)
@given(positions(), READS, st.sampled_from(list(Side)), st.integers(0, 99))
def test_it_equals_plain_search_whatever_the_endings_are_worth(position, read, side, seed):
    found, game, root = position
    sizes = [hp + 1 for hp in root.hp]
    outlooks = np.random.default_rng(seed).random((len(Result), np.prod(sizes), len(Outlook._fields)))
    offsets = [np.arange(size) * int(np.prod(sizes[who + 1 :])) for who, size in enumerate(sizes)]
    endings = Endings(outlooks, offsets, found.motives)
    solved = SolvedPosition(game, root, BUDGET, read, responder=side, endings=endings)
    assert solved.outlook(root) == pytest.approx(plain_search(game, root, side, read, endings), abs=1e-9)


@settings(max_examples=25)
@given(
    scenarios(most_hp=(8, 5, 3)), st.sampled_from(["never", "cheapest-lead:1", "all-in"]), st.sampled_from(list(Side))
)
def test_a_read_of_one_habit_equals_the_best_response_to_it(found, name, side):
    solved = SolvedContest(Contest(found.setup), found.motives)
    outlook = read_odds(solved, side, Read.of(name), BUDGET)
    followed = matchup(solved, {side.other: fixed_opponent(name)})
    assert ranking(outlook, solved.game, side) == pytest.approx(ranking(followed, solved.game, side), abs=1e-9)


def duel(hp, target, grapplers):
    found = scenario({"hp": hp[0]}, [{"hp": hp[1]}], motives={"target": target, "grapplers": grapplers})
    return found.setup, solved_game(Contest(found.setup), found.motives)


def test_the_work_follows_the_stakes_and_not_the_hp():
    setup, game = duel((1000, 1000), "desperate", "desperate")
    assert AdvisedPosition(game, bidding(setup, [26, 27], "target"), Work(0.01, 1e6), TYPICAL).exact


def test_soonest_pays_at_once_what_it_would_pay_bit_by_bit():
    setup, game = duel((20, 5), "desperate", "desperate")
    root, stubborn = bidding(setup, [24, 24], "target"), Read.of("all-in")
    slow, brisk = (SolvedPosition(game, root, BUDGET, stubborn, soonest=soonest) for soonest in (False, True))
    assert worth(slow.outlook(root), game, root, Side.TARGET) == worth(brisk.outlook(root), game, root, Side.TARGET)
    assert slow.turn(root).hp < brisk.turn(root).hp == 4


def test_an_estimate_is_labelled_and_is_what_its_plan_really_gets():
    found = scenario({"hp": 12}, [{"hp": 8}] * 3, motives={"target": "desperate", "grapplers": "desperate"})
    game, root = solved_game(Contest(found.setup), found.motives), bidding(found.setup, [29, 26, 25, 24], "grapplers")
    rough, exact = (AdvisedPosition(game, root, budget, TYPICAL) for budget in (Work(1e-4, 1e8), BUDGET))
    assert (rough.exact, exact.exact) == (False, True)
    assert "likeliest bids" in rough.method
    values = [worth(each.outlook(root), game, root, root.turn) for each in (rough, exact)]
    assert 0 < values[0] <= values[1] + 1e-9


@pytest.mark.parametrize("against", [None, TYPICAL])
def test_grapplers_who_do_not_roll_change_nothing(against):
    def solve(scores):
        found = scenario({"hp": 2}, [{"hp": 6}] * len(scores[1:]), motives={"grapplers": "determined"})
        game, root = solved_game(Contest(found.setup), found.motives), bidding(found.setup, scores, "grapplers")
        solved = SolvedPosition(game, root, BUDGET, against)
        paid = [hp for hp, score in zip(solved.turn(root).pay, scores, strict=True) if score != NO_ROLL]
        return worth(solved.outlook(root), game, root, root.turn), paid

    value, paid = solve([24, 24, 23])
    assert any(paid)
    assert solve([24, *[NO_ROLL] * 6, 24, *[NO_ROLL] * 4, 23]) == (pytest.approx(value), paid)


def test_what_he_has_paid_or_declined_rules_out_habits():
    assert TYPICAL.given(3).limits == (4, 8, NO_LIMIT)
    assert TYPICAL.given(1, declined=4).limits == (1, 2)
    assert (TYPICAL.given(3, declined=4).limits, Read.of("never").given(1).limits) == ((3,), (NO_LIMIT,))


@pytest.mark.parametrize(
    ("habits", "cause"),
    [
        ("typcal", "Did you mean 'typical'"),
        ({"random": 1}, "habit"),
        ({"all-in": -1}, "0 or more"),
        ({"all-in": float("nan")}, "0 or more"),
        ({"all-in": 0}, "above 0"),
    ],
)
def test_a_bad_read_is_named(habits, cause):
    with pytest.raises(BadInput, match=cause):
        Read.of(habits)
