from itertools import product
from random import Random

import numpy as np
import pytest
from support import DATA, scenario, without_its_story

from grapplewise.agents.advisor.advisor import Advisor
from grapplewise.agents.advisor.decide import decide
from grapplewise.agents.advisor.decision import Question
from grapplewise.agents.advisor.learning import Reader, stated_reads
from grapplewise.agents.card import CardPolicy, card_policy, make_card
from grapplewise.agents.cards import rivals
from grapplewise.agents.cards.bids import Bid, Lead
from grapplewise.agents.cards.habits import Topic
from grapplewise.agents.cards.maker import CardMaker
from grapplewise.agents.cards.policy import Bidder
from grapplewise.agents.cards.rolls import many_rolls, some_rolls
from grapplewise.agents.cards.spending import fight_conditions, fit_spending
from grapplewise.agents.cards.tactics import ALWAYS, Action, Condition, Fact, Habits, Rule, Tactics
from grapplewise.agents.registry import load_agent, make_policy
from grapplewise.files import change_scenario, load_scenario
from grapplewise.rules import PASS, BadInput, Move, Side, bhakashal
from grapplewise.rules.bhakashal.bidding import PAY, Bidding, Stage
from grapplewise.rules.bhakashal.fight.actions import GIVE_UP
from grapplewise.rules.bhakashal.fight.state import Timed
from grapplewise.rules.game import play_out
from grapplewise.solver.bidding.contest import SolvedContest
from grapplewise.solver.bidding.matchup import matchup
from grapplewise.solver.bidding.opponents import fixed_opponent
from grapplewise.solver.bidding.turn import Turn
from grapplewise.solver.budget import Work
from grapplewise.solver.outlook import Outlook
from grapplewise.solver.play.bout import Bout
from grapplewise.solver.reads import TYPICAL, Read
from grapplewise.solver.search import Search

STORED = DATA / "formats" / "card-1.json"
SIMPLE = {"encounter": {"rounds": 2}, "house_rules": {"effects": "simple"}}


def duel(**tables):
    return scenario({"hp": 4, "level": 8, "str": 1}, [{"hp": 6, "level": 8}], **tables)


def pair(**tables):
    return scenario({"hp": 4, "level": 8, "str": 1}, [{"hp": 4, "level": 4}] * 2, **tables)


def small_pair(**tables):
    return scenario({"hp": 4, "level": 5}, [{"hp": 3, "level": 2}] * 2, **tables)


def find_lines(found, side):
    return make_card(found, side).lines


def solved(found, held=False):
    return SolvedContest(bhakashal.Contest(found.setup, held=held, opens=None if held else 0.5), found.motives)


def worth(contest, side, outlook):
    return outlook.value(side, contest.game.motives[side], Outlook.at(contest.game, contest.game.start()))


def test_a_card_wins_back_most_of_the_best_play_against_typical():
    maker = CardMaker(load_scenario(DATA / "fights" / "ogre.toml"), Side.GRAPPLERS)
    rules = maker.contest_rules()
    assert 1 < len(rules) <= 5
    assert maker.judge.cost(rules, TYPICAL).recovered >= 0.8


def test_a_contests_card_is_safer_than_always_outbidding():
    maker = CardMaker(pair(motives={"target": "ruthless", "grapplers": "ruthless"}), Side.GRAPPLERS)
    usual, bet = (maker.judge.worst_case(rules).hp for rules in (maker.contest_rules(), [Rule(Action.TAKE, 0, 6)]))
    assert usual >= max(0, bet)


@pytest.mark.parametrize(("side", "held", "rules"), [("grapplers", False, {}), ("target", True, {"bidding": "single"})])
def test_figures_are_those_of_plain_search(side, held, rules):
    side, found = Side(side), duel(house_rules=rules)
    maker, contest = CardMaker(found, side, held), solved(found, held)
    game, card = contest.game, maker.contest_rules()
    players = {side: Bidder(game, side, card)}, {side: fixed_opponent("never").policy(game)}
    assert card

    def value(fixed):
        return worth(contest, side, Search(game, found.motives, fixed).outlook(game.start()))

    for name in ("exact", "all-in", "random"):
        other = {side.other: contest if name == "exact" else fixed_opponent(name).policy(game)}
        cost = maker.judge.cost(card, maker.opponent(name)[1])
        short = [value(other) - value(other | player) for player in players]
        assert [cost.given_away, cost.gap] == pytest.approx(short, abs=1e-9)
    assert maker.judge.worst_case(card) == (pytest.approx(value(players[0]) - value(players[1]), abs=1e-9), None)


@pytest.mark.parametrize("side", list(Side))
@pytest.mark.parametrize(
    ("held", "rules"), [(False, {}), (True, {"one_critical_each": "held_target"}), (False, {"bidding": "single"})]
)
def test_playing_each_roll_gives_a_cards_true_gain(side, held, rules):
    contest = solved(small_pair(house_rules=rules, motives={"grapplers": "ruthless"}), held)
    card = [
        Rule(Action.TAKE, 0, 1),
        Rule(Action.TAKE, 0, 2, (Condition(Fact.THEIR_PRICE, "at_least", 2),)),
        Rule(Action.TAKE, 2, 3, (Condition(Fact.THEIR_PAID, "at_most", 0), Condition(Fact.WOUNDS, "at_most", 0))),
        Rule(Action.KEEP, 0, 4, (Condition(Fact.HELD, "at_least", 1),)),
    ]
    habits = {"never": 1, "cheapest-lead:1": 2, "all-in": 1}

    def value(player):
        outlooks = [matchup(contest, {side: player, side.other: fixed_opponent(name)}) for name in habits]
        return np.average([worth(contest, side, each) for each in outlooks], weights=list(habits.values()))

    true = value(Bidder(contest.game, side, card)) - value(fixed_opponent("never"))
    judge, rolls = rivals.Judge(contest, side), many_rolls(contest)
    assert true != 0
    assert judge.gain(card, Read.of(habits)) == (pytest.approx(true, abs=1e-9), None)
    played, never = (judge.by_roll(each, Read.of(habits), rolls) @ rolls.weights for each in (card, ()))
    assert played - never == pytest.approx(true, abs=1e-9)


def test_a_card_from_an_agent_finds_its_rule():
    maker = CardMaker(pair(motives={"grapplers": "desperate"}), Side.GRAPPLERS)
    rules, likeness = maker.copied(load_agent("all-in"))
    assert [(rule.action, rule.by, rule.when) for rule in rules] == [(Action.TAKE, 0, ())]
    assert (likeness.agrees, likeness.agrees_when_paying) == pytest.approx((1, 1))
    assert likeness.agent_gain.hp == pytest.approx(
        maker.judge.gain(rules, TYPICAL).hp, abs=likeness.agent_gain.margin + 1e-9
    )
    assert maker.copied(load_agent("random"))[1].agrees < 0.9


def test_a_card_from_an_agent_stops_at_the_same_total():
    _, likeness = CardMaker(duel(motives={"grapplers": "desperate"}), Side.GRAPPLERS).copied(
        load_agent("cheapest-lead:2")
    )
    assert (likeness.agrees, likeness.agrees_when_paying) == pytest.approx((1, 1))


def test_a_sample_of_rolls_is_unbiased():
    contest = solved(pair())
    samples = [some_rolls(contest, Side.GRAPPLERS, 2, 100, seed) for seed in range(200)]
    whole = many_rolls(contest)
    assert {len(sample.weights) for sample in samples} == {100}
    means = np.mean([sample.weights @ sample.reaches for sample in samples], axis=0)
    assert means == pytest.approx(whole.weights @ whole.reaches, rel=0.05)


def test_an_estimate_is_near_the_exact_cost(monkeypatch):
    found = pair()
    maker = CardMaker(found, Side.TARGET)
    rules, exact = maker.contest_rules(), maker.judge
    figures = [exact.cost(rules, against) for against in (None, TYPICAL)], exact.worst_case(rules)
    monkeypatch.setattr(rivals, "_EXACT", Work(0, 0))
    monkeypatch.setattr(rivals, "_EXACT_FOR_A_READ", Work(0, 0))
    monkeypatch.setattr(rivals, "_SAMPLES", 100)
    monkeypatch.setattr(rivals, "_EXPLOITED", 10_000)
    judge = CardMaker(found, Side.TARGET).judge
    for against, true in zip((None, TYPICAL), figures[0], strict=True):
        cost = judge.cost(rules, against)
        assert (true.exact, cost.exact) == (True, False)
        assert abs(cost.given_away - true.given_away) <= cost.margin + 0.005 < 0.1
    assert judge.worst_case(rules).hp == pytest.approx(figures[1].hp, abs=0.02)
    assert not judge.worst_case(rules).exact


def test_a_bidding_war_of_a_thousand_turns_is_played_to_its_end():
    judge = CardMaker(scenario({"hp": 1000}, [{"hp": 1000}], motives={"grapplers": "desperate"}), Side.GRAPPLERS).judge
    root, all_in = (
        Bidding((25, 25), (1000, 1000), (0, 0), Side.GRAPPLERS, Stage.SPENDING, False),
        fixed_opponent("all-in"),
    )
    assert judge.against_read(root, lambda state, _: all_in.turn(judge.game, state), all_in.read) < -900
    assert len(judge.sample(1000).weights) < 50


def test_a_side_with_nothing_to_gain_pays_nothing():
    card = make_card(duel(motives={"grapplers": "timid"}, encounter={"rounds": 1}))
    assert card.tactics.rules == (Rule(Action.TAKE),)
    assert [(cost.given_away, cost.recovered) for cost in card.figures.costs.values()] == [(0, None)] * 2


@pytest.mark.parametrize(("stake", "gives_up"), [(0.1, True), (20, False)])
def test_giving_up_follows_the_whole_fight(stake, gives_up):
    armed = {"hp": 4, "level": 8, "weapon": "dagger"}
    found = scenario(armed, [{"hp": 14, "level": 8}], motives={"grapplers": {"stake": stake}}, **SIMPLE)
    lines, advisor = find_lines(found, Side.GRAPPLERS), Advisor(found)
    assert (lines.exact, lines.gives_up) == (True, gives_up)
    assert (advisor.turn(advisor.fight.start()) == [GIVE_UP]) == gives_up
    assert bool(lines.habits.give_up and lines.habits.give_up.fits(1, 14, 14, False)) == gives_up


def test_boosts_and_saves_follow_the_whole_fight():
    strong, held = {"hp": 8, "level": 8, "str": 2}, SIMPLE | {"encounter": {"rounds": 2, "start": "held"}}
    cheap, dear = (
        find_lines(scenario(strong, [{"level": 9}], motives={"target": {"stake": stake}}, **held), Side.TARGET)
        for stake in (2, 60)
    )
    assert cheap.habits.boost.fits(2, 8, 9, False)
    assert cheap.habits.target_saves == 0 < dear.habits.target_saves
    assert 0 < cheap.worths[Topic.BOOSTS] < dear.worths[Topic.BOOSTS]


def test_a_casters_card_leads_with_her_spell_and_buys_the_initiative_for_it():
    lines = find_lines(without_its_story("spell"), Side.TARGET)
    assert max(lines.worths, key=lines.worths.get) is Topic.ACTION
    assert lines.habits.initiative == 0 < lines.habits.action_initiative
    assert not {Topic.STEPPING_OUT, Topic.GIVING_UP, Topic.HAULING} & set(lines.worths)


def bid(hp, value, follows=False, **facts):
    known = dict.fromkeys(Fact, 0) | {Fact(name): number for name, number in facts.items()}
    lead = Lead(Turn(Side.GRAPPLERS, (0, hp), (0, 0)), known, value)
    return Bid(0.01, {0: lead}, max(0, value), value > 0, follows)


def fitted(bids):
    return fit_spending(bids, 10, fight_conditions(duel().setup, Side.GRAPPLERS))


def test_the_fit_counts_the_turns_of_a_bidding_war_that_a_rule_would_come_to():
    def war(values):
        return [bid(1, value, paid > 0, their_paid=paid, target_hp=50) for paid, value in enumerate(values)]

    stop = Rule(Action.TAKE, 0, 1, (Condition(Fact.THEIR_PAID, "at_most", 2),))
    assert fitted(war([1, 1, 1, *[-0.2] * 12])).rules == (Rule(Action.TAKE), stop)
    # The last turn is worth paying in, but a card that has passed never comes to it.
    assert fitted(war([-1, -1, 5])) == ((Rule(Action.TAKE),), 1, 0)


def test_a_rule_can_wait_for_the_targets_hp_the_round_or_his_spell():
    found = without_its_story("spell")
    game = Bout.for_npcs(found).bidding_game

    def pays(condition, number=2, hp=14, begun=False):
        tactics = Tactics(Side.GRAPPLERS, 1, 1, (Rule(Action.TAKE, 0, 3, (condition,)),), Habits())
        bidding = Bidding((5, 24, 5), (hp, 14, 14), (0, 0, 0), Side.GRAPPLERS, Stage.ANSWERING, False)
        state = game.engine.in_bidding(number, bidding)
        if begun:
            state = game.engine.changed(state, lambda _, inner: inner.timed.__setitem__(0, Timed.BEGUN))
        return CardPolicy(found, game, tactics).choices(state)[0][0] != PASS

    assert [pays(Condition(Fact.TARGET_HP, "at_most", 8), hp=hp) for hp in (8, 9)] == [True, False]
    assert [pays(Condition(Fact.ROUND, "at_least", 3), number) for number in (2, 3)] == [False, True]
    assert [pays(Condition(Fact.TIMED, "at_least", 1), begun=each) for each in (False, True)] == [False, True]


def test_the_fit_finds_the_rules_that_the_advisor_follows():
    found = fitted(
        [
            bid(hp, 1 if hp <= (6 if last else 2) and (last or paid <= 1) else -1, last=last, their_paid=paid)
            for hp, last, paid in product(range(1, 9), (0, 1), range(4))
        ]
    )
    assert found.rules == (
        Rule(Action.TAKE),
        Rule(Action.TAKE, 0, 2, (Condition(Fact.THEIR_PAID, "at_most", 1),)),
        Rule(Action.TAKE, 0, 6, (Condition(Fact.LAST, "at_least", 1),)),
    )
    assert (found.agrees, found.given_away) == pytest.approx((1, 0))


def test_a_card_pays_when_the_advisor_does_in_a_fight_that_is_solved_exactly():
    motives = {"target": "desperate", "grapplers": {"retreats": False}}
    found = scenario({"hp": 9, "level": 9}, [{"hp": 4, "level": 9}], motives=motives, **SIMPLE)
    card, game, advisor = make_card(found, "target"), Bout.for_npcs(found).bidding_game, Advisor(found)
    policy, same, pays = CardPolicy(found, game, card.tactics), [], set()
    for number, held, own, other in product((1, 2), (False, True), range(18, 25), (25, 27)):
        state = game.engine.in_bidding(
            number, Bidding((own, other), (9, 4), (0, 0), Side.TARGET, Stage.ANSWERING, held)
        )
        if number > held:
            advised = PAY[0] in decide(Question(found, state, Reader(stated_reads(found)), lambda _: advisor)).best
            same.append(advised == (policy.choices(state)[0][0] == PAY[0]))
            pays.add(advised)
    assert card.lines.exact
    assert pays == {True, False}
    assert np.mean(same) >= 0.85


def test_with_one_turn_each_an_opener_buys_a_wider_lead():
    rules = SIMPLE["house_rules"] | {"bidding": "single"}
    found = scenario(
        {"hp": 30, "level": 9},
        [{"hp": 9, "level": 9}],
        motives={"target": {"stake": 30}},
        house_rules=rules,
        encounter={"rounds": 1},
    )
    card = make_card(found, "target")
    wider = [rule for rule in card.tactics.rules if rule.by]
    assert wider
    assert all(Condition(Fact.ANSWERING, "at_most", 0) in rule.when for rule in wider)
    assert card.figures.gain.hp > 0


def test_a_rule_for_the_last_chance_waits_until_he_would_get_away():
    found = scenario({"hp": 9}, [{"hp": 4}], encounter={"pursuits": 1})
    rule = Rule(Action.TAKE, 0, 3, (Condition(Fact.CHASED, "at_most", 0),))
    game = Bout.for_npcs(found).bidding_game
    policy = CardPolicy(found, game, Tactics(Side.TARGET, 1, 1, (rule,), Habits()))
    behind = Bidding((24, 5), (9, 4), (0, 0), Side.TARGET, Stage.ANSWERING, False)
    states = [game.engine.in_bidding(2, behind, pursuits=left) for left in (1, 0)]
    assert [policy.choices(state)[0][0] for state in states] == [PASS, PAY[0]]


def test_a_rule_for_the_last_round_waits_for_it():
    found = scenario({"hp": 9}, [{"hp": 4}], encounter={"rounds": 3, "secure": 1})
    rule = Rule(Action.TAKE, 0, 3, (Condition(Fact.LAST, "at_least", 1),))
    game = Bout.for_npcs(found).bidding_game
    policy = CardPolicy(found, game, Tactics(Side.TARGET, 1, 1, (rule,), Habits()))
    behind = Bidding((24, 5), (9, 4), (0, 0), Side.TARGET, Stage.ANSWERING, False)
    states = [
        game.engine.in_bidding(number, behind._replace(held=held))
        for number, held in ((2, False), (2, True), (3, False))
    ]
    assert [policy.choices(state)[0][0] for state in states] == [PASS, PAY[0], PAY[0]]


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


def test_a_card_plays_a_mob_with_an_ally_legally():
    found = scenario(
        {"hp": 9, "level": 8}, [{"hp": 4, "level": 4}] * 6, allies=[{"name": "Korr", "hp": 9}], story="arrest"
    )
    bout = Bout.encounter(change_scenario(found, {"story": "death"}), rules="full")
    cards = (Tactics(side, 1, 1, (Rule(Action.TAKE, 0, 6),), Habits(stay=ALWAYS)) for side in Side)
    policies, made = {card.side: CardPolicy(bout.scenario, bout.bidding_game, card) for card in cards}, set()

    class Checked:
        def choices(self, state):
            ((move, _),) = choices = policies[bout.game.mover(state)].choices(state)
            assert move in bout.game.moves(state)
            made.add(move)
            return choices

    for seed in range(30):
        play_out(bout.game, bout.start, dict.fromkeys(Side, Checked()), Random(seed))
    assert PAY[0] in made
    assert made & set(PAY[5:7])
    assert any(move.by == 7 for move in made)


def test_a_card_refuses_another_system():
    with pytest.raises(BadInput, match="only the bhakashal system"):
        make_policy("card", Bout.encounter("mecha"))
