import icepool
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from strategies import every_turn, positions, scenarios
from support import bidding, scenario

from grapplewise.agents.advisor.position import AdvisedPosition
from grapplewise.files import load_scenario
from grapplewise.rules import PASS, Result, Side
from grapplewise.rules.bhakashal import Contest
from grapplewise.solver import Outlook, Search, solved_game
from grapplewise.solver.bidding.contest import SolvedContest
from grapplewise.solver.bidding.odds import no_spend_odds, read_odds, sampled_odds
from grapplewise.solver.bidding.opponents import fixed_opponent
from grapplewise.solver.bidding.position import SolvedPosition
from grapplewise.solver.bidding.response import response_work
from grapplewise.solver.bidding.table import table_work
from grapplewise.solver.budget import BUDGET, Work
from grapplewise.solver.reads import TYPICAL
from grapplewise.solver.search import TooLarge


@settings(max_examples=30)
@given(scenarios(most_hp=(9, 9)), st.booleans())
def test_no_spend_odds_equal_icepools(found, held):
    contest = Contest(found.setup, held=held)
    rolled = icepool.map(
        lambda *scores: contest.ending(bidding(found.setup, scores, "target", held=held)).result.value,
        *(icepool.d20 + bonus for bonus in contest.bonuses),
    )
    assert no_spend_odds(contest).p == pytest.approx({result: rolled.probability(result.value) for result in Result})


def test_no_spend_odds_of_the_alley_equal_icepools_by_the_printed_rule():
    def result(byam, *kutya):
        criticals = [score for score in kutya if score >= 25]
        gap = (byam >= 25) - len(criticals) or (criticals and byam - criticals[0])
        return "standoff" if not gap else "escaped" if gap > 0 else "held"

    rolled = icepool.map(result, *((icepool.d20 + bonus).clip(24, None) for bonus in (11, 7, 6, 8)))
    odds = no_spend_odds(Contest(load_scenario("alley").setup)).p
    assert odds == pytest.approx({result: rolled.probability(result.value) for result in Result}, abs=1e-12)


@settings(max_examples=60)
@given(positions(most_hp=(5, 4, 2)))
def test_any_turn_that_the_rules_allow_can_be_weighed(position):
    found, game, root = position
    solved, search, since = AdvisedPosition(game, root, BUDGET), Search(game, found.motives), Outlook.at(game, root)
    for end in list(every_turn(game.engine, root))[-4:]:
        after = game.after(end, PASS)
        for side in Side:
            worth = [each.outlook(after).value(side, found.motives[side], since) for each in (solved, search)]
            assert worth[0] == pytest.approx(worth[1], abs=1e-9)


@settings(max_examples=120)
@given(st.data(), positions(most_hp=(400, 400, 400, 400)), st.sampled_from([None, "all-in", "random"]))
def test_an_estimate_is_a_legal_turn_within_the_budget(data, position, name):
    _, game, root = position
    root = root._replace(
        scores=tuple(score + data.draw(st.sampled_from([0, 0, 5, 90])) * (score > 0) for score in root.scores)
    )
    budget, against = Work(0.01, 1e7), name and fixed_opponent(name)
    solved = AdvisedPosition(game, root, budget, against)
    if name != "all-in":  # the search against a habit finds out its work as it goes
        assert solved.exact == (response_work if name else table_work)(game, root).fits(budget)
    if name is None:
        table = solved._solved._solved
        assert getattr(table, "_solved", table).best.nbytes < budget.memory
    assert sum(solved.outlook(root).p.values()) == pytest.approx(1)
    state = root
    for move in solved.turn(root).moves:
        assert move in game.moves(state)
        state = game.after(state, move)


@pytest.mark.parametrize(("hp", "result"), [((300, 100), Result.ESCAPED), ((100, 300), Result.STANDOFF)])
def test_an_estimate_keeps_the_balance_of_power(hp, result):
    """With equal stakes, only the deeper pocket dares to bid."""
    motive = {"stake": 6, "standoff": 0}
    found = scenario({"hp": hp[0]}, [{"hp": hp[1]}], motives={"target": motive, "grapplers": {**motive, "standoff": 1}})
    game, root = solved_game(Contest(found.setup), found.motives), bidding(found.setup, [24, 24], "target")
    estimate, exact = AdvisedPosition(game, root, Work(0.01, 1e8)), AdvisedPosition(game, root, BUDGET)
    assert (estimate.exact, exact.exact) == (False, True)
    assert estimate.outlook(root).likeliest is exact.outlook(root).likeliest is result


def test_sampled_odds_cover_the_exact_ones():
    alley = load_scenario("alley")
    solved = SolvedContest(Contest(alley.setup), alley.motives)
    outlook, margin = sampled_odds(solved.contest, solved.outlook)
    assert margin < 0.04
    assert outlook.p == pytest.approx(solved.odds().p, abs=margin)
    assert outlook.p != pytest.approx(no_spend_odds(solved.contest).p, abs=margin)


def brawlers():
    found = scenario({"hp": 12}, [{"hp": 8}] * 3, motives={"target": "desperate", "grapplers": "desperate"})
    return SolvedContest(Contest(found.setup), found.motives), bidding(found.setup, [29, 26, 25, 24], "grapplers")


@pytest.mark.parametrize("against", [None, TYPICAL, fixed_opponent("random")])
def test_a_solver_refuses_a_position_and_only_the_advisor_estimates_it(against):
    (contest, root), budget = brawlers(), Work(1e-4, 1e8)
    with pytest.raises(TooLarge, match="hp_cap"):
        SolvedPosition(contest.game, root, budget, against)
    with pytest.raises(TooLarge, match=r"hp_cap.*For an estimate, leave out `exact`"):
        AdvisedPosition(contest.game, root, budget, against, exact_only=True)
    assert "too many HP" in AdvisedPosition(contest.game, root, budget, against).method


def test_the_solvers_of_every_roll_refuse_too():
    (contest, _), budget = brawlers(), Work(1e-4, 1e8)
    with pytest.raises(TooLarge, match="hp_cap"):
        contest.odds(budget)
    with pytest.raises(TooLarge, match="hp_cap"):
        read_odds(contest, Side.TARGET, TYPICAL, budget)


def test_it_stops_being_exact_once_a_later_position_has_been_estimated():
    contest, large = brawlers()
    small = large._replace(scores=(29, 26, 5, 5))
    advised = AdvisedPosition(contest.game, small, table_work(contest.game, small))
    before = advised.outlook(small)
    assert advised.exact
    assert sum(advised.outlook(large).p.values()) == pytest.approx(1)
    assert not advised.exact
    assert advised.outlook(small) == before
