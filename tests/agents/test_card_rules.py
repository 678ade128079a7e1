"""A reader who has only a card's sentences makes the same moves as its policy."""

import re
from random import Random

import pytest
from support import scenario

from grapplewise.agents.cards.policy import Bidder
from grapplewise.agents.cards.vocabulary import Vocabulary
from grapplewise.files.card import Action, Condition, Fact, Rule
from grapplewise.reports.card.wording import RuleWords
from grapplewise.rules import PASS, Move, Side, bhakashal
from grapplewise.rules.bhakashal.bidding import NO_ROLL, PAY, Bidding, Stage, members, resolve
from grapplewise.rules.game import WIN
from grapplewise.solver.solved import SolvedGame

THEY = r"(?:Ansa|Brel|the grapplers)"
BOUND = r"(\d+\+|at most \d+|no|a)"
DIFFERENCE = r"(\d+\+ \w+ above|at most \d+ \w+ below|no lower than)"


def within(value, words):
    number = int(next(iter(re.findall(r"\d+", words)), words == "a"))
    if words.endswith(("below", "than")):
        return value >= -number
    return value <= number if words.startswith(("at most", "no")) else value >= number


class Seen:
    """A position in the card's terms."""

    def __init__(self, game, state):
        self.game, self.state, self.miss = game, state, game.rules.critical - 1
        self.we, self.they = (members(side, len(state.hp)) for side in (state.turn, state.turn.other))
        self.spare = game.budgets(state)
        self.leading = resolve(state.scores, state.held, game.rules).result is WIN[state.turn]

    def points(self, side):
        return sum(max(0, self.state.scores[who] - self.miss) for who in side)

    def ceiling(self, side):
        return sum(max(0, self.state.scores[who] + self.spare[who] - self.miss) for who in side)

    def criticals(self, side):
        return [who for who in side if self.state.scores[who] > self.miss]

    def holding(self, side):
        return sum(self.spare[who] for who in self.criticals(side))

    def to_pass(self):
        if not (still_in := [who for who in self.they if self.ceiling([who])]):
            return float("inf")
        best = max(self.state.scores[who] for who in still_in)
        others = self.points(self.they) - max(0, best - self.miss)
        return next(hp for hp in range(999) if others + max(0, best + hp - self.miss) > self.points(self.we))

    def payer(self, new):
        scores = self.state.scores
        able = [who for who in self.we if self.spare[who] and self.ceiling([who])]
        able = [who for who in able if not (new and scores[who] > self.miss)]
        ready = [who for who in able if scores[who] >= self.miss]
        if ready:
            return max(ready, key=self.spare.__getitem__)
        return max(able, key=lambda who: (scores[who], self.spare[who]), default=None)


def dropped(now, start):
    return any(left < one.half <= was for one, was, left in zip(now.game.setup.fighters, start.state.hp, now.state.hp))  # noqa: B905


def bleeds(now):
    return now.to_pass() > min(now.spare[0], now.state.hp[0] - now.game.setup.target.half)


MEANINGS = {
    r"to take the lead": lambda s, _: s.leading,
    r"for (?:one more|a) critical": lambda s, start: len(s.criticals(s.we)) > len(start.criticals(s.we)),
    r"to go (\d+) points? ahead": lambda s, _, n: s.points(s.we) >= s.points(s.they) + int(n),
    r"to draw level on points|you no worse than level on points": lambda s, _: s.points(s.we) >= s.points(s.they),
    rf"for a lead that {THEY} needs? {BOUND} HP to pass": lambda s, _, n: s.leading and within(s.to_pass(), n),
    rf"for a critical that {THEY} needs? {BOUND} HP to pass": lambda s, _, n: s.points(s.we) and within(s.to_pass(), n),
    rf"for a lead that {THEY} lacks? the spare HP to pass": lambda s, _: (
        s.leading and s.ceiling(s.they) <= s.points(s.we)
    ),
    rf"for more points than {THEY} ha\w+ the spare HP to match": lambda s, _: s.ceiling(s.they) < s.points(s.we),
    r"nobody newly below half": lambda s, start: not dropped(s, start),
    rf"you on {BOUND} points?": lambda s, _, n: within(s.points(s.we), n),
    rf"you on {BOUND} criticals?": lambda s, _, n: within(len(s.criticals(s.we)), n),
    rf"you(?:r criticals)? holding {BOUND} spare HP(?: in all)?": lambda s, _, n: within(s.holding(s.we), n),
    rf"your spare HP {DIFFERENCE} \S+ \(count criticals only\)": lambda s, _, n: within(
        s.holding(s.we) - s.holding(s.they), n
    ),
    rf"you {BOUND} points ahead": lambda s, _, n: within(s.points(s.we) - s.points(s.they), n),
    rf"{THEY} needing {BOUND} HP to pass you": lambda s, _, n: within(s.to_pass(), n),
    rf"{THEY} unable to pass you and be at half or more": lambda s, _: bleeds(s),
    rf"your ceiling is {DIFFERENCE} \S+": lambda s, _, n: within(s.ceiling(s.we) - s.ceiling(s.they), n),
    rf"{THEY} ha\w+ {BOUND} criticals?": lambda s, _, n: within(len(s.criticals(s.they)), n),
    rf"{THEY} ha\w+ {BOUND} points?": lambda s, _, n: within(s.points(s.they), n),
    rf"their ceiling is {BOUND} points?": lambda s, _, n: within(s.ceiling(s.they), n),
    rf"{THEY} can’t reach (\d+) on spare HP": lambda s, _, n: all(
        s.state.scores[who] + s.spare[who] < int(n) for who in s.they
    ),
    rf"{THEY} ha\w+ paid {BOUND} HP on this roll": lambda s, _, n: within(sum(s.state.spent[who] for who in s.they), n),
    r"you don’t have the lead": lambda s, _: not s.leading,
    r"(?:you are|Ansa is) (held|free)": lambda s, _, word: s.state.held == (word == "held"),
    rf"you have the last word|{THEY} ha\w+ just had a turn": lambda s, _: s.state.stage is Stage.ANSWERING,
    r"you go first": lambda s, _: s.state.stage is Stage.SPENDING,
}


def is_so(clauses, now, start):
    for clause in re.split(r" and (?!be at)", clauses) if clauses else ():
        ((meaning, found),) = [
            (meaning, found) for words, meaning in MEANINGS.items() if (found := re.fullmatch(words, clause, re.I))
        ]
        if not meaning(now, start, *found.groups()):
            return False
    return True


def excess(now):
    scores = now.state.scores
    if now.state.turn is Side.TARGET:
        lowest = min(now.criticals(now.they), key=scores.__getitem__, default=None)
        return Move("lower", 0, lowest) if lowest and scores[0] > now.miss + 1 else None
    highest = max(now.we, key=scores.__getitem__)
    return Move("lower", highest, 0) if scores[highest] > now.miss + 1 and now.ceiling([0]) else None


def whole_action(sentence, game, state):
    """Every point that the sentence asks for, or none if it doesn't fit."""
    action = r"(?:pay (?:up to )?(\d+) HP (.*?)|spend excess .*?)"
    parts = rf"(?:(.*): )?{action}(?:, if (?:that leaves|things stand with) (.*))?\."
    before, limit, goal, after = re.fullmatch(parts, sentence, re.I).groups()
    start = now = Seen(game, state)
    moves = [] if goal else [move for move in [excess(start)] if move]
    while goal and not is_so(goal, now, start):
        payer = now.payer(new=goal.endswith("critical"))
        if payer is None or sum(now.state.spent[who] for who in now.we) >= int(limit):
            return []
        moves.append(PAY[payer])
        now = Seen(game, game.after(now.state, PAY[payer]))
    return moves if is_so(before, start, start) and is_so(after, now, start) else []


def position(rng, setup, side):
    spent = [rng.choice([0, 0, 0, 1, 2]) for _ in setup.hp]
    hp = [rng.randint(1, most - paid) for most, paid in zip(setup.hp, spent, strict=True)]
    scores = [setup.house_rules.critical + rng.randint(-4, 3) for _ in hp]
    if len(hp) > 2 and rng.random() < 0.2:
        scores[-1] = NO_ROLL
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
    found = scenario({"hp": 10}, [{"hp": 10}] * grapplers, house_rules=rules, motives={"grapplers": "determined"})
    game, rng = SolvedGame(bhakashal.Contest(found.setup), found.motives), Random(0)
    vocabulary, words, acted = Vocabulary(game, side), RuleWords(found.setup, side), set()
    for number in range(6 * len(vocabulary.conditions)):
        aim = number % len(vocabulary.aims) if number % 2 else rng.randrange(len(vocabulary.aims))
        action, by = vocabulary.aims[aim]
        limit = 0 if action is Action.EXCESS else rng.randint(1, vocabulary.limit)
        bits = 1 << number // 6 | (number % 3 == 0) << rng.randrange(len(vocabulary.conditions))
        rule = Rule(action, by, limit, vocabulary.among(bits & ~vocabulary.barred(aim, limit)))
        sentence, bidder = words.rule(rule), Bidder(game, side, [rule])
        for _ in range(4):
            state = position(rng, found.setup, side)
            moves = whole_action(sentence, game, state)
            acted |= {action} if moves else set()
            # Point by point, the policy carries the whole action out.
            for move in moves or [PASS]:
                assert bidder.choices(state) == [(move, 1.0)], (sentence, state)
                assert move in game.moves(state)
                state = game.after(state, move)
    assert acted == {action for action, _ in vocabulary.aims}


def test_the_first_rule_that_fits_is_taken():
    found = scenario({"hp": 10}, [{"hp": 10}, {"hp": 10}])
    game = SolvedGame(bhakashal.Contest(found.setup), found.motives)
    second, ahead = Rule(Action.CRITICAL, limit=2), Rule(Action.LEAD, 1, 2)
    held = Rule(Action.LEAD, 1, 2, (Condition(Fact.HELD, "at_least", 1),))
    state = Bidding((26, 25, 23), found.setup.hp, (0, 0, 0), Side.GRAPPLERS, Stage.ANSWERING, False)
    moves = [
        Bidder(game, Side.GRAPPLERS, rules).choices(state)[0][0]
        for rules in ([second, ahead], [ahead, second], [held, second], [held])
    ]
    assert moves == [PAY[2], PAY[1], PAY[2], PASS]
