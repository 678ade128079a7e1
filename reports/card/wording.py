"""A new card's spending rules as sentences."""

from collections.abc import Sequence

from ...agents.cards.tactics import Action, Condition, Fact, Rule
from ...rules import Side, bhakashal
from ..bidding import is_many, side_name
from ..words import counted, listed, said

# These are known before any counting, so they open the sentence.
_OPENERS = (
    Fact.ROUND,
    Fact.LAST,
    Fact.HELD,
    Fact.TIMED,
    Fact.CHASED,
    Fact.ANSWERING,
    Fact.TARGET_HP,
    Fact.THEIR_CRITICALS,
)


class Voice:
    """Speaks to `side` as "you"."""

    def __init__(self, setup: bhakashal.Setup, side: Side) -> None:
        self.setup, self.side = setup, side
        self.target = setup.target.name
        self.many, self.other_many = is_many(setup, side), is_many(setup, side.other)
        self.other = side_name(setup, side.other)

    def _other(self, one: str, many: str) -> str:
        return f"{self.other} {many if self.other_many else one}"

    def _target(self, own: str, other: str) -> str:
        return f"you {own}" if self.side is Side.TARGET else f"{self.target} {other}"

    def _chased(self, chased: bool) -> str:
        gang = "you have" if self.side is Side.GRAPPLERS else self._other("has", "have")
        return f"{gang} {'a' if chased else 'no'} chase left"


class RuleWords(Voice):
    """Words for a side's spending rules."""

    def rule(self, rule: Rule) -> str:
        """For example: If Byam is held, pay up to 2 HP for the lead, unless Byam has already paid 3 HP on this roll."""
        if rule == Rule(Action.TAKE):
            return "Take the lead whenever excess alone can buy it."
        clauses = {each.fact: self._condition(each) for each in rule.when}
        first = listed([clauses.pop(fact) for fact in _OPENERS if fact in clauses])
        spend = f"pay {'up to ' * (rule.limit > 1)}{rule.limit} HP" if rule.limit else "spend excess, and no HP,"
        price, unless = clauses.pop(Fact.THEIR_PRICE, ""), " or ".join(clauses.values())
        parts = first and f"if {first}", f"{spend} {self._goal(rule)}{price}", unless and f"unless {unless}"
        return said(self.setup, ", ".join(filter(None, parts)))

    def _goal(self, rule: Rule) -> str:
        if rule.action is Action.KEEP:
            return f"for a lead that {self._other('hasn’t', 'haven’t')} the spare HP to take back"
        if rule.by > 1:
            return f"for a lead that would cost {self.other} at least {rule.by} HP to take back"
        return f"for a lead that {self.other} can’t take back for free" if rule.by else "for the lead"

    def _condition(self, condition: Condition) -> str:
        has, number = self._other("has", "have"), condition.number
        onward = " or later" if condition.test == "at_least" else " or earlier" * (number > 1)
        return {
            Fact.LAST: f"it is {'' if number else 'not '}the last round",
            Fact.ROUND: f"it is round {number}{onward}",
            Fact.TIMED: f"{self._target('have', 'has')} begun {'a' if number else 'no'} timed action",
            Fact.TARGET_HP: f"{self._target('are', 'is')} down to {number} HP or less",
            Fact.HELD: f"{self._target('are', 'is')} {'held' if number else 'free'}",
            Fact.CHASED: self._chased(number > 0),
            Fact.ANSWERING: "you answer" if number else "you open",
            Fact.THEIR_CRITICALS: f"{has} {'a' if number else 'no'} critical",
            Fact.THEIR_PRICE: f" when {self.other} would then need {number} or more HP to outbid you",
            Fact.THEIR_PAID: f"{has} already paid {number + 1 if number else 'any'} HP on this roll",
            Fact.OWN_PAID: f"you would then have paid over {number} HP on this roll",
            Fact.WOUNDS: f"it takes {'one of you' if self.many else 'you'} below half",
        }[condition.fact]

    def how(self, rules: Sequence[Rule]) -> str:
        """What the reader must know to follow `rules` exactly, and no more."""
        asked = {each.fact for rule in rules for each in rule.when}
        lines = ["Buy the cheapest lead, excess first. A limit is for one turn. If no line fits, spend nothing."]
        if Fact.THEIR_PRICE in asked:
            miss = self.setup.house_rules.critical - 1
            lines.append(f"To outbid is to have more points above {miss}, adding up all a side’s scores.")
        if any(rule.by or rule.action is Action.KEEP for rule in rules):
            lines.append("Follow each line in turn. Taking it back means leading, and excess is free.")
            if self.many:
                lines.append("To widen a lead, your highest score pays.")
            elif self.other_many:
                lines.append(
                    "To widen a lead, pay; but if a second critical is their cheapest way back, lower that score."
                )
        if Fact.LAST in asked:
            rounds, secure = self.setup.encounter.rounds, self.setup.encounter.secure
            him = "you" if self.side is Side.TARGET else self.target
            binding = f"{counted(secure or 0, 'round')} after the hold was won"
            binding += f", or round {min(rounds, secure or 0)} for the first" * (self.setup.encounter.start == "held")
            binds = "" if secure is None else f", or the one in which a hold would bind {him}: {binding}"
            lines.append(
                "Every round counts as the last." if secure == 0 else f"The last round is round {rounds}{binds}."
            )
        return " ".join(lines)
