"""The study of reads, on fights small enough to check by other means."""

from collections import Counter

import pytest
from support import bidding, scenario

from grapplewise.agents import make_policy, odds
from grapplewise.envs import Bout
from grapplewise.reports.document import document_markdown
from grapplewise.reports.studies import reads
from grapplewise.reports.studies._bidders import Contests, answers_by_contest
from grapplewise.rules import Side

SMALL = reads.duel((3, 6), (3, 6), "determined")


def test_its_figures_are_those_of_odds_and_its_verdict_follows_from_them():
    played = reads.seats("small", SMALL, rolls=None)
    grapplers = played[1]
    gained = grapplers.gain("best play", "exact")
    contests = Contests(Bout.contest(SMALL))
    never = sum(
        p * contests.value(root, Side.GRAPPLERS, contests.habit("never"), contests.best_play(root))
        for root, p in contests.rolls()
    )
    assert never + gained == pytest.approx(odds(SMALL).value["grapplers"])
    assert grapplers.gain("typical", "adaptive") >= max(1e-3, grapplers.gain("typical", "exact"))

    rest = [reads.Learning("duel", 0, 1, 2.5, 0, 3)], {("adaptive", Side.TARGET): Counter({0: 9, 5: 1})}, reads.Sizes()
    text = document_markdown(reads.written(played, *rest))
    assert all(words in text for words in ("neither of them in any of the 2 seats", "| 75% |", "| 1 (10.0%) | 5 |"))
    grapplers.gains["typical"]["adaptive"] *= -1
    assert "behind in small as the grapplers" in reads.written(played, *rest).lead


@pytest.mark.parametrize(("name", "paid"), [("jump bids", [4, 0]), ("matches for a tie", [1, 1]), ("digs in", [2, 2])])
def test_each_outsider_bids_as_it_is_described(name, paid):
    fight = scenario({"hp": 20}, [{"hp": 20}])
    bidder = Contests(Bout.contest(fight)).outsiders()[name]
    turns = (bidder(bidding(fight.setup, (25, 26), answers="target", spent=(spent, 0))) for spent in (0, 5))
    assert [turn.hp for turn in turns] == paid


def test_answers_are_counted_by_contest():
    even = {"hp": 9, "level": 24}  # both always have a critical
    bout = Bout.encounter(scenario(even, [even], encounter={"rounds": 1}, motives={"grapplers": "desperate"}))
    never, stubborn = (
        answers_by_contest(bout, Side.TARGET, make_policy(name, bout), 30) for name in ("never", "all-in")
    )
    assert never == {0: 30}
    assert stubborn.total() == 30 and 3 <= max(stubborn) <= 8
