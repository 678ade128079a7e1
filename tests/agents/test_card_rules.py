"""A reader who has only a card's sentences makes the same moves as its policy."""

import re
from random import Random

import pytest
from support import scenario

from grapplewise.agents.cards.policy import Bidder
from grapplewise.agents.cards.tactics import Action, Condition, Fact, Rule
from grapplewise.files.migrations import current_card
from grapplewise.files.tables import from_table
from grapplewise.reports.card.wording import RuleWords
from grapplewise.rules import PASS, Move, Side, bhakashal
from grapplewise.rules.bhakashal.bidding import NO_ROLL, PAY, Bidding, Stage, members
from grapplewise.rules.game import WIN
from grapplewise.solver.bidding.leads import cheapest_lead
from grapplewise.solver.solved import SolvedGame

CONDITIONS = [
    *(
        Condition(fact, *test)
        for fact in (Fact.HELD, Fact.THEIR_CRITICALS)
        for test in (("at_least", 1), ("at_most", 0))
    ),
    *(Condition(Fact.THEIR_PAID, "at_most", hp) for hp in (0, 1, 2)),
    *(Condition(Fact.THEIR_PRICE, "at_least", hp) for hp in (1, 2, 3)),
    *(Condition(Fact.OWN_PAID, "at_most", hp) for hp in (2, 4)),
    Condition(Fact.TARGET_HP, "at_most", 4),
]
NO_WOUND = Condition(Fact.WOUNDS, "at_most", 0)


def paid(state, side):
    return sum(state.spent[who] for who in members(side, len(state.hp)))


def reaches_goal(sentence, game, state):
    side = state.turn
    if game.ending(state).result is not WIN[side]:
        return False
    reply = cheapest_lead(state._replace(turn=side.other), game.budgets(state), game.rules)
    least = re.search(r"at least (\d+) HP", sentence)
    least = int(least[1]) if least else 999 if "the spare HP" in sentence else int("for free" in sentence)
    return reply is None or reply.hp >= least


def to_outbid(game, state, side):
    """The HP that give a side more points above a miss than the other has, by trying each who could pay."""
    margins = [score - game.rules.critical + 1 for score in state.scores]

    def points(whose, payer=None, hp=0):
        return sum(max(0, margins[who] + hp * (who == payer)) for who in members(whose, len(margins)))

    payers = [who for who in members(side, len(margins)) if game.reaches(state)[who]]
    return min((hp for who in payers for hp in range(40) if points(side, who, hp) > points(side.other)), default=99)


def as_read(sentence, game, state):
    """The position once the sentence has been followed."""
    side, critical = state.turn, state.scores[0] >= game.rules.critical
    already = re.search(r"already paid (any|\d+) HP", sentence)
    barred = [
        re.search("(is|are) held", sentence) and not state.held,
        re.search("(is|are) free", sentence) and state.held,
        "has a critical" in sentence and not critical,
        "has no critical" in sentence and critical,
        already and paid(state, side.other) >= int(already[1].replace("any", "1")),
        (low := re.search(r"down to (\d+) HP or less", sentence)) and state.hp[0] > int(low[1]),
        reaches_goal(sentence, game, state),
    ]
    limit, end = re.search(r"[Pp]ay (?:up to )?(\d+) HP", sentence), state
    while not reaches_goal(sentence, game, end):
        if (move := next_point(game, end)) is None:
            return state
        end = game.after(end, move)
    need = re.search(r"would then need (?:(\d+) or more )?HP", sentence)
    barred.append(need and to_outbid(game, end, side.other) < int(need[1] or 1))
    total = re.search(r"would then have paid over (\d+) HP", sentence)
    barred.append(total and paid(end, side) > int(total[1]))
    return state if any(barred) or paid(end, side) - paid(state, side) > (int(limit[1]) if limit else 0) else end


def next_point(game, state):
    """As the lines under the rules say: the cheapest lead, and then widen it."""
    side, budgets, legal = state.turn, game.budgets(state), game.moves(state)
    if game.ending(state).result is not WIN[side]:
        lead = cheapest_lead(state, budgets, game.rules)
        return lead and lead.first_move
    highest = sorted(range(1, len(budgets)), key=lambda who: -state.scores[who])
    if side is Side.GRAPPLERS:
        any_critical_frees = state.held and game.rules.one_critical_each == "held_target"
        wanted = [Move("lower", highest[0], 0)] * any_critical_frees + [PAY[who] for who in highest]
    else:
        back = cheapest_lead(state._replace(turn=side.other), budgets, game.rules).scores(state.scores)
        criticals = [who for who in highest if back[who] >= game.rules.critical]
        wanted = [Move("lower", 0, criticals[-1])] * (len(criticals) > 1) + [PAY[0]]
    return next((move for move in wanted if move in legal), None)


def turn_of(bidder, game, state):
    while (move := bidder.choices(state)[0][0]) != PASS:
        assert move in game.moves(state)
        state = game.after(state, move)
    return state


def position(rng, setup, side):
    spent = [rng.choice([0, 0, 0, 1, 2]) for _ in setup.hp]
    hp = [rng.randint(1, most - own) for most, own in zip(setup.hp, spent, strict=True)]
    scores = [setup.house_rules.critical + rng.randint(-4, 3) for _ in hp]
    if len(hp) > 2 and rng.random() < 0.2:
        scores[-1], spent[-1] = NO_ROLL, 0
    return Bidding(tuple(scores), tuple(hp), tuple(spent), side, rng.choice(list(Stage)[:2]), rng.random() < 0.3)


@pytest.mark.parametrize("side", list(Side))
@pytest.mark.parametrize(
    ("grapplers", "rules"),
    [
        (3, {}),
        (1, {"tie": "target", "hp_cap": 4}),
        (2, {"bidding": "single", "one_critical_each": "held_target", "critical": 22}),
    ],
)
def test_the_words_say_what_the_policy_does(side, grapplers, rules):
    found = scenario({"hp": 7}, [{"hp": 6}] * grapplers, house_rules=rules, motives={"grapplers": "determined"})
    game, rng = SolvedGame(bhakashal.Contest(found.setup), found.motives), Random(0)
    conditions = [
        each for each in CONDITIONS if each.fact is not Fact.THEIR_CRITICALS or (side == "grapplers" and not rules)
    ]
    acted = set()
    for _ in range(150):
        action = rng.choice([Action.TAKE, Action.TAKE, Action.KEEP])
        when = tuple(rng.sample(conditions, rng.random() < 0.5))
        rule = Rule(action, rng.randrange(4) * (action is Action.TAKE), rng.randrange(7), when)
        sentence, state = RuleWords(found.setup, side).rule(rule), position(rng, found.setup, side)
        end = turn_of(Bidder(game, side, [rule]), game, state)
        assert end == as_read(sentence, game, state), (sentence, state)
        acted |= {action} if end != state else set()
    assert acted == {Action.TAKE, Action.KEEP}


def test_a_rule_can_stop_short_of_a_wound():
    found = scenario({"hp": 10}, [{"hp": 6}], motives={"grapplers": "determined"})
    game, rule = SolvedGame(bhakashal.Contest(found.setup), found.motives), Rule(Action.TAKE, 0, 5, (NO_WOUND,))
    assert RuleWords(found.setup, Side.GRAPPLERS).rule(rule) == (
        "Pay up to 5 HP for the lead, unless it takes you below half."
    )
    for score, left in ((23, 3), (22, 6)):
        state = Bidding((25, score), found.setup.hp, (0, 0), Side.GRAPPLERS, Stage.ANSWERING, False)
        assert turn_of(Bidder(game, Side.GRAPPLERS, [rule]), game, state).hp[1] == left


@pytest.mark.parametrize(
    ("side", "old", "paid", "scores"),
    [
        ("grapplers", {"action": "win", "limit": 2}, 0, (26, 27, 24)),
        ("grapplers", {"action": "critical", "limit": 2}, 0, (26, 27, 24)),
        ("grapplers", {"action": "Win", "limit": 2}, 1, (26, 25, 24)),  # the limit counts all that was paid
        ("grapplers", {"action": "lead", "by": 2, "limit": 3}, 0, (26, 28, 24)),
        ("grapplers", {"action": "price", "by": 2, "limit": 3}, 0, (26, 27, 24)),
        ("grapplers", {"action": "safe", "limit": 3}, 0, (26, 28, 24)),
        ("grapplers", {"action": "beyond", "limit": 2}, 0, (26, 25, 24)),
    ],
)
def test_the_first_formats_actions_are_read_as_todays(side, old, paid, scores):
    found = scenario({"hp": 3}, [{"hp": 9}, {"hp": 1}], motives={"grapplers": "determined"})
    game = SolvedGame(bhakashal.Contest(found.setup), found.motives)
    state = Bidding((26, 25, 24), found.setup.hp, (0, paid, 0), Side(side), Stage.SPENDING, False)
    (rule,) = current_card({"rules": [old]})["rules"]
    assert turn_of(Bidder(game, Side(side), [from_table(Rule, rule)]), game, state).scores == scores


def test_the_first_formats_excess_is_spent_for_a_lead():
    found = scenario({"hp": 3}, [{"hp": 9}, {"hp": 9}])
    game, (rule,) = (
        SolvedGame(bhakashal.Contest(found.setup), found.motives),
        current_card({"rules": [{"action": "excess"}]})["rules"],
    )
    state = Bidding((28, 25, 25), found.setup.hp, (0, 0, 0), Side.TARGET, Stage.SPENDING, False)
    end = turn_of(Bidder(game, Side.TARGET, [from_table(Rule, rule)]), game, state)
    assert (game.ending(end).result, end.hp) == (WIN[Side.TARGET], state.hp)


def test_a_rule_is_passed_over_unless_its_conditions_hold():
    found = scenario({"hp": 10}, [{"hp": 10}])
    game = SolvedGame(bhakashal.Contest(found.setup), found.motives)
    plain, held = Rule(Action.TAKE, 0, 2), Rule(Action.TAKE, 4, 5, (Condition(Fact.HELD, "at_least", 1),))
    free = Bidding((26, 25), found.setup.hp, (0, 0), Side.GRAPPLERS, Stage.ANSWERING, False)
    cases = [([held], free), ([held, plain], free), ([held, plain], free._replace(held=True))]
    assert [turn_of(Bidder(game, Side.GRAPPLERS, rules), game, state).scores[1] for rules, state in cases] == [
        25,
        27,
        29,
    ]


@pytest.mark.parametrize(
    ("encounter", "words"),
    [
        ({}, "The last round is round 4."),
        ({"secure": 0}, "Every round counts as the last."),
        ({"secure": 2}, "is round 4, or the one in which a hold would bind Ansa: 2 rounds after the hold was won."),
        ({"secure": 2, "start": "held"}, "2 rounds after the hold was won, or round 2 for the first."),
    ],
)
def test_a_card_says_which_round_is_the_last(encounter, words):
    rule = Rule(Action.TAKE, 0, 3, (Condition(Fact.LAST, "at_least", 1),))
    assert RuleWords(scenario(encounter=encounter).setup, Side.GRAPPLERS).how([rule]).endswith(words)
