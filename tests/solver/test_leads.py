"""The closed forms for a lead and a sure win, against trying every turn."""

import pytest
from hypothesis import given, settings
from strategies import every_turn, positions
from support import bidding, scenario

from grapplewise.rules import PASS, BadInput, Move
from grapplewise.rules.bhakashal import Contest
from grapplewise.rules.bhakashal.bidding import Stage
from grapplewise.rules.game import WIN
from grapplewise.solver import solved_game
from grapplewise.solver.bidding.leads import cheapest_lead, sure_win
from grapplewise.solver.bidding.opponents import fixed_opponent
from grapplewise.solver.bidding.turn import Turn


@settings(max_examples=500)
@given(positions())
def test_cheapest_lead(position):
    _, game, root = position
    leads = [
        Turn.of(root, moves)
        for end, moves in every_turn(game, root).items()
        if game.ending(end).result is WIN[root.turn]
    ]
    cheapest = max(leads, key=lambda turn: (-turn.hp, -turn.points, turn.pay, turn.lower), default=None)
    assert cheapest_lead(root, game.budgets(root), game.rules) == cheapest


@settings(max_examples=300)
@given(positions(most_hp=(6, 4, 3)))
def test_sure_win(position):
    _, game, root = position
    engine, budgets = game.engine, game.budgets(root)

    def sure(end):
        after = engine.after(end, PASS)
        replies = [after] if after.stage is Stage.OVER else every_turn(engine, after)
        return all(engine.ending(reply).result is WIN[root.turn] for reply in replies)

    turns = [(Turn.of(root, moves), end) for end, moves in every_turn(engine, root).items()]
    affordable = [(turn, end) for turn, end in turns if all(map(int.__le__, turn.pay, budgets))]
    cheapest = next(
        (turn for turn, end in sorted(affordable, key=lambda it: (it[0].hp, it[0].points)) if sure(end)), None
    )
    found = sure_win(root, budgets, game.rules)
    assert (found and (found.hp, found.points)) == (cheapest and (cheapest.hp, cheapest.points))
    assert found is None or sure(dict(affordable)[found])


def test_cheapest_lead_counts_the_whole_contest_against_its_limit():
    found = scenario(grapplers=[{"hp": 12}])
    game = solved_game(Contest(found.setup), found.motives)
    behind = bidding(found.setup, [26, 25], answers="grapplers", spent=[0, 1])
    assert fixed_opponent("cheapest-lead:3").policy(game).choices(behind) == [(Move("pay", 1), 1.0)]
    assert fixed_opponent("Cheapest-Lead:2").policy(game).choices(behind) == [(PASS, 1.0)]


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("allin", "Did you mean 'all-in'"),
        ("cheapest-lead", "needs a limit"),
        ("cheapest-lead:-1", "needs a limit"),
        ("never:2", "no number"),
    ],
)
def test_bad_opponent(name, cause):
    with pytest.raises(BadInput, match=cause):
        fixed_opponent(name)
