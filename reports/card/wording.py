"""A card's rules as sentences."""

from collections.abc import Iterator, Sequence

from ...files.card import Action, Condition, Fact, Rule
from ...rules import Side, bhakashal
from ..bidding import is_many, said, side_name
from ..words import counted, listed

_AFTERWARDS = tuple(Fact)[: tuple(Fact).index(Fact.EDGE)]


def _bound(condition: Condition, noun: str = "") -> str:
    """For example: 2+ points; at most 1 critical; 3+ for no noun."""
    if condition.test == "at_least":
        return f"{condition.number}+ {noun}s" if noun else f"{condition.number}+"
    if not condition.number:
        return f"no {noun}".strip()
    return f"at most {counted(condition.number, noun) if noun else condition.number}"


def _difference(least: int, unit: str) -> str:
    return f"{least}+ {unit} above" if least > 0 else f"at most {-least} {unit} below" if least else "no lower than"


class Voice:
    """Speaks to `side` as "you"."""

    def __init__(self, setup: bhakashal.Setup, side: Side) -> None:
        self.setup, self.side = setup, side
        self.target, self.critical = setup.target.name, setup.house_rules.critical
        self.many, self.they_many = is_many(setup, side), is_many(setup, side.other)
        self.they = side_name(setup, side.other)
        self.theirs = "theirs" if self.they_many else f"{self.they}’s"

    def _they(self, one: str, many: str) -> str:
        return f"{self.they} {many if self.they_many else one}"


class RuleWords(Voice):
    """It words what the vocabulary has."""

    def rule(self, rule: Rule) -> str:
        """For example: Byam is held: pay up to 2 HP for one more critical, if that leaves nobody newly below half."""
        now = listed([self._now(each) for each in rule.when if each.fact not in _AFTERWARDS])
        then = listed([self._afterwards(each) for each in rule.when if each.fact in _AFTERWARDS])
        if rule.pays:
            action, link = f"pay {'up to ' * (rule.limit > 1)}{rule.limit} HP {self._goal(rule)}", ", if that leaves "
        else:
            action, link = self._excess(), ", if things stand with "
        return said(self.setup, f"{now}{': ' * bool(now)}{action}{link * bool(then)}{then}")

    def _excess(self) -> str:
        if self.side is Side.TARGET:
            return f"spend excess on {'the lowest' if self.they_many else self.theirs} critical"
        return f"spend excess on {self.they}" + " from your highest score" * self.many

    def _goal(self, rule: Rule) -> str:
        gain = "a lead" if self.side is Side.GRAPPLERS else "a critical"
        return {
            Action.WIN: "to take the lead",
            Action.CRITICAL: f"for {'one more' if self.many else 'a'} critical",
            Action.LEAD: f"to go {counted(rule.by, 'point')} ahead" if rule.by else "to draw level on points",
            Action.PRICE: f"for {gain} that {self._they('needs', 'need')} {rule.by}+ HP to pass",
            Action.SAFE: f"for a lead that {self._they('lacks', 'lack')} the spare HP to pass",
            Action.BEYOND: f"for more points than {self._they('has', 'have')} the spare HP to match",
        }[rule.action]

    def _afterwards(self, condition: Condition) -> str:
        bound, number, holders = _bound(condition), condition.number, "your criticals" if self.many else "you"
        return {
            Fact.WOUNDS: "nobody newly below half",
            Fact.OWN_POINTS: f"you on {_bound(condition, 'point')}",
            Fact.OWN_CRITICALS: f"you on {_bound(condition, 'critical')}",
            Fact.OWN_SPARE: f"{holders} holding {bound} spare HP{' in all' * self.many}",
            Fact.SPARE_EDGE: f"your spare HP {_difference(number, 'HP')} {self.theirs} (count criticals only)",
            Fact.LEAD: f"you {bound} points ahead" if number else "you no worse than level on points",
            Fact.THEIR_PRICE: f"{self.they} needing {bound} HP to pass you",
            Fact.THEY_BLEED: f"{self.they} unable to pass you and be at half or more",
        }[condition.fact]

    def _now(self, condition: Condition) -> str:
        has, number, yes = self._they("has", "have"), condition.number, condition.test == "at_least"
        last_word = "you have the last word" if yes else "you go first"
        most = f"{self.they} can’t reach {self.critical + number} on spare HP"
        return {
            Fact.EDGE: f"your ceiling is {_difference(number, 'point' + 's' * (number != -1))} {self.theirs}",
            Fact.THEIR_CRITICALS: f"{has} {'a critical' if yes and number == 1 else _bound(condition, 'critical')}",
            Fact.THEIR_POINTS: f"{has} {_bound(condition, 'point')}",
            Fact.THEIR_MOST: f"their ceiling is {_bound(condition, 'point')}" if self.they_many and number else most,
            Fact.THEIR_PAID: f"{has} paid {_bound(condition)} HP on this roll",
            Fact.WINNING: "you don’t have the lead",
            Fact.HELD: f"{'you are' if self.side is Side.TARGET else f'{self.target} is'} {'held' if yes else 'free'}",
            Fact.ANSWERING: last_word if self.setup.house_rules.bidding == "single" else f"{has} just had a turn",
        }[condition.fact]

    def terms(self, rules: Sequence[Rule]) -> Iterator[tuple[str, str]]:
        """What the reader must know to follow `rules` exactly, and no more."""
        text, miss = " ".join(map(self.rule, rules)), self.critical - 1
        passing, paying = "to pass" in text, any(rule.pays for rule in rules)
        if paying:
            yield "Pay", "spare HP only, the least that does it, and none if it is done already."
            yield "Limits", "count all that you pay on this roll."
        if paying and self.many:
            order = f"of those on {miss}+, whoever has most spare HP; if none can, the highest score"
            new = " For one more critical, skip those who have one." * ("one more critical" in text)
            yield "Who pays:", f"{order}. Ties go to most spare HP, then the first listed.{new}"
        if " lead" in text:
            yield "The lead:", "you win if the scores stand."
        if passing or "point" in text or "ceiling" in text:
            yield "Points", f"are what a side’s scores have over {miss}, added up."
        if passing:
            yield "To pass", "is to have more points" + ", counted as if their best score paid" * self.they_many + "."
        if "ceiling" in text:
            yield "Ceiling:", "a side’s points if it paid all its spare HP."
        if rules:
            yield (
                "Out:",
                f"whoever can’t reach {self.critical} on spare HP. He never pays or passes. Spend no excess on him.",
            )
