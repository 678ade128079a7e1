from random import Random

import numpy as np
import pytest
from support import DATA, scenario

from grapplewise.agents.advisor.fight_advisor import FightAdvisor
from grapplewise.agents.advisor.fight_answer import simply
from grapplewise.agents.card import card_policy, make_card
from grapplewise.agents.cards import rivals
from grapplewise.agents.cards.habits import find_habits
from grapplewise.agents.cards.maker import USUAL, CardMaker
from grapplewise.agents.cards.paths import traced_paths, walked_paths
from grapplewise.agents.cards.policy import Bidder
from grapplewise.agents.cards.rolls import all_rolls, some_rolls
from grapplewise.agents.cards.vocabulary import Vocabulary
from grapplewise.agents.registry import make_policy
from grapplewise.bouts.bout import Bout
from grapplewise.files import load_scenario
from grapplewise.files.card import Action, Rule
from grapplewise.rules import PASS, BadInput, Move, Side, bhakashal
from grapplewise.rules.bhakashal.bidding import PAY, Bidding, Stage
from grapplewise.rules.bhakashal.fight.rounds import BOOST, GIVE_UP
from grapplewise.rules.game import play_out
from grapplewise.solver.bidding.contest import SolvedContest
from grapplewise.solver.bidding.matchup import matchup
from grapplewise.solver.bidding.opponents import ALL_IN, fixed_opponent
from grapplewise.solver.budget import Work
from grapplewise.solver.kernels import card_search
from grapplewise.solver.outlook import Outlook
from grapplewise.solver.search import Search

STORED = DATA / "formats" / "card-1.json"


def duel(**tables):
    return scenario({"hp": 4, "level": 8, "str": 1}, [{"hp": 6, "level": 8}], **tables)


def pair(**tables):
    return scenario({"hp": 4, "level": 8, "str": 1}, [{"hp": 4, "level": 4}] * 2, **tables)


def solved(found, held=False):
    return SolvedContest(bhakashal.Contest(found.setup, held=held, opens=None if held else 0.5), found.motives)


def worth(contest, side, outlook):
    return outlook.value(side, contest.game.motives[side], Outlook.at(contest.game, contest.game.start()))


def test_the_alleys_cards_recover_most_of_the_gap():
    maker = CardMaker(load_scenario("alley"), Side.GRAPPLERS)
    usual = maker.costs(maker.rules())
    assert [round(cost.gap, 3) for cost in usual.values()] == [0.050, 0.071]
    assert all(cost.exact and cost.recovered >= 0.6 for cost in usual.values())
    for opponent in USUAL:
        (tuned,) = maker.costs(maker.rules((opponent,)), (opponent,)).values()
        assert tuned.recovered >= 0.85


@pytest.mark.parametrize(("side", "held", "rules"), [("grapplers", False, {}), ("target", True, {"bidding": "single"})])
def test_costs_are_those_of_plain_search(side, held, rules):
    side, found = Side(side), duel(house_rules=rules)
    maker, contest = CardMaker(found, side, held), solved(found, held)
    game, card, opponents = contest.game, maker.rules(), (*USUAL, fixed_opponent("random"))
    assert card

    def value(fixed):
        return worth(contest, side, Search(game, found.motives, fixed).outlook(game.start()))

    for opponent, cost in zip(opponents, maker.costs(card, opponents).values(), strict=True):
        other = {side.other: opponent.policy(game) if opponent else contest}
        best, never = value(other), value(other | {side: fixed_opponent("never").policy(game)})
        assert cost.given_away == pytest.approx(best - value(other | {side: Bidder(game, side, card)}), abs=1e-9)
        assert cost.gap == pytest.approx(best - never, abs=1e-9)


@pytest.mark.parametrize("side", list(Side))
def test_both_kinds_of_paths_give_a_cards_true_value(side):
    contest = solved(pair())
    words, rolls, game = Vocabulary(contest.game, side), all_rolls(contest), contest.game
    wanted = [(Action.EXCESS, 0, 0)] * (side is Side.TARGET) + [(Action.SAFE, 0, 2), (Action.LEAD, 1, 1)]
    lines = np.array([(words.aims.index((action, by)), limit, 0) for action, by, limit in wanted])
    card = Bidder(game, side, [Rule(*rule) for rule in wanted])
    true = worth(contest, side, matchup(contest, {side: card, side.other: ALL_IN}))
    walked = walked_paths(contest, words, lambda state: ALL_IN.turn(game, state).after(state, game.rules), rolls, 10**9)
    for paths in (traced_paths(contest, words, ALL_IN, rolls), walked):
        assert paths.weights @ card_search.payoffs(paths, lines) == pytest.approx(true)


def test_a_sample_of_rolls_is_unbiased():
    contest = solved(pair())
    samples = [some_rolls(contest, Side.GRAPPLERS, 2, 100, seed) for seed in range(200)]
    whole = all_rolls(contest)
    assert {len(sample.weights) for sample in samples} == {100}
    means = np.mean([sample.weights @ sample.reaches for sample in samples], axis=0)
    assert means == pytest.approx(whole.weights @ whole.reaches, rel=0.05)


def test_an_estimate_is_near_the_exact_cost(monkeypatch):
    found = pair()
    maker = CardMaker(found, Side.TARGET)
    rules = maker.rules()[:2]
    exact = maker.costs(rules)
    monkeypatch.setattr(rivals, "_EXACT", Work(0, 0))
    monkeypatch.setattr(rivals, "_SAMPLES", 100)
    for name, cost in CardMaker(found, Side.TARGET).costs(rules).items():
        assert not cost.exact
        assert 0 < cost.margin < 0.1
        assert abs(cost.given_away - exact[name].given_away) <= cost.margin


def test_a_side_with_nothing_to_gain_gets_no_rules():
    card = make_card(duel(motives={"grapplers": "timid"}, encounter={"rounds": 1}))
    assert card.plan.rules == ()
    assert [(cost.given_away, cost.recovered) for cost in card.costs.values()] == [(0, None)] * 2


@pytest.mark.parametrize(("stake", "gives_up"), [(0.1, True), (20, False)])
def test_giving_up_follows_the_whole_fight(stake, gives_up):
    armed = {"hp": 4, "level": 8, "weapon": "dagger"}
    found = scenario(armed, [{"hp": 14, "level": 8}], motives={"grapplers": {"stake": stake}}, encounter={"rounds": 2})
    habits, exact = find_habits(found)
    advisor = FightAdvisor(simply(found))
    assert exact
    assert (advisor.turn(advisor.fight.start()) == [GIVE_UP]) == gives_up
    assert bool(habits.give_up and habits.give_up.fits(1, 14)) == gives_up


def test_boosts_and_saves_follow_the_whole_fight():
    strong = {"hp": 8, "level": 8, "str": 2}
    cheap, dear = (
        find_habits(scenario(strong, [{"level": 9}], motives={"target": {"stake": stake}}, encounter={"rounds": 2}))[0]
        for stake in (2, 60)
    )
    assert cheap.boost.fits(2, 8)
    assert cheap.target_saves == 0 < dear.target_saves


def test_a_stored_card_keeps_its_own_floor_and_habits():
    bout = Bout.encounter(load_scenario("alley"), rules="full")
    policy, fight = make_policy(str(STORED), bout), bout.engine
    assert policy.choices(fight.start()) == [(PASS, 1.0)]
    assert policy.choices(fight.at_round(2, holders=(1, 2, 3))) == [(Move("step_out", 3), 1.0)]
    assert policy.choices(fight.at_round(3, holders=(1, 2))) == [(Move("strike", 3, 0), 1.0)]

    reckless = Bout.contest(scenario(grapplers=[{"hp": 6}], motives={"grapplers": "ruthless"}))
    for hp, move in ((4, PAY[1]), (3, PASS)):
        state = Bidding((5, 24), (6, hp), (0, 0), Side.GRAPPLERS, Stage.ANSWERING, False)
        assert card_policy(STORED, reckless).choices(state) == [(move, 1.0)]


def test_the_card_agent_plays_whole_fights_legally():
    bout = Bout.encounter(pair(encounter={"rounds": 3}), rules="full")
    policy, made = make_policy("card", bout), set()

    class Checked:
        def choices(self, state):
            ((move, _),) = choices = policy.choices(state)
            assert move in bout.game.moves(state)
            made.add(move)
            return choices

    for seed in range(60):
        play_out(bout.game, bout.start, dict.fromkeys(Side, Checked()), Random(seed))
    assert {BOOST, PAY[0]} <= made


def test_a_card_refuses_another_system():
    with pytest.raises(BadInput, match="only the bhakashal system"):
        make_policy("card", Bout.encounter("mecha"))
