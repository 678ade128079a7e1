"""What a player's turns show, and what is made of it."""

import pytest
from support import bidding, scenario

from grapplewise.agents.advisor.learning import Reader, Shown, as_counts, learned, stated_reads, without_broken_floor
from grapplewise.rules import PASS, Move, Side
from grapplewise.rules.bhakashal.bidding import after_bid
from grapplewise.solver.reads import NO_LIMIT, TYPICAL

DUEL = scenario({"hp": 20}, [{"hp": 20}])


def watched(scores, *turns, opens="target"):
    """Each turn is the HP that is paid in it."""
    reader, state, shown = Reader(stated_reads(DUEL)), bidding(DUEL.setup, scores, opens), None
    for hp in turns:
        for move in (*[Move("pay", int(state.turn is Side.GRAPPLERS))] * hp, PASS):
            shown = reader.see(DUEL, state, move)
            state = after_bid(state, move, DUEL.setup.house_rules)
    return reader, state, shown


def test_paying_rules_out_the_lower_limits_within_a_contest():
    reader, state, _ = watched((25, 25), 1, 2, 2)
    assert reader.now(DUEL, state).limits == (4, 8, NO_LIMIT)
    assert reader.reads[Side.TARGET] == as_counts(TYPICAL)


def test_a_contest_shares_one_count_among_the_habits_that_fit():
    reader, _, shown = watched((25, 25), 1, 2, 0)
    assert shown == {Side.TARGET: Shown(1, 3, 1), Side.GRAPPLERS: Shown(2, None, 1)}
    before, after = as_counts(TYPICAL).habits, reader.reads[Side.TARGET].habits
    gained = {habit: after[habit] - before[habit] for habit in after if after[habit] != before[habit]}
    assert gained == pytest.approx({"cheapest-lead:1": 3 / 7, "cheapest-lead:2": 4 / 7})
    assert sum(before.values()) == pytest.approx(3)


def test_a_limit_that_no_habit_has_becomes_one():
    assert learned(as_counts(TYPICAL), Shown(3, 4)).habits["cheapest-lead:3"] == 1
    assert learned(TYPICAL.given(0, 2), Shown(5)).habits["all-in"] == 1


def test_a_lead_out_of_reach_shows_nothing():
    reader, _, shown = watched((2, 25), 0, 0)
    assert not shown[Side.TARGET].paid_or_declined
    assert reader.reads == stated_reads(DUEL)


def test_declining_at_the_opening_counts_until_he_pays_past_it():
    reader, state, _ = watched((23, 23), 0)
    assert reader.now(DUEL, state).limits == (0, 1)
    assert Reader(stated_reads(DUEL)).now(DUEL, state).limits == (0, 1)  # the position alone shows it
    reader, state, _ = watched((23, 23), 0, 2, 3)
    assert reader.now(DUEL, state).limits == (4, 8, NO_LIMIT)


def test_paying_for_a_tie_is_not_declining():
    reader, state, _ = watched((25, 26), 1, 1, 1)
    assert reader.now(DUEL, state).limits == (2, 4, 8, NO_LIMIT)


def test_a_floor_that_he_has_paid_past_is_not_trusted():
    _, state, _ = watched((25, 25), 10, opens="grapplers")
    assert without_broken_floor(DUEL, state, Side.GRAPPLERS) is DUEL
    _, state, _ = watched((25, 25), 11, opens="grapplers")
    assert without_broken_floor(DUEL, state, Side.GRAPPLERS).motives.grapplers.floor == 1
