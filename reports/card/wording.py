"""A new card's rules as sentences."""

from collections.abc import Sequence

from ...agents.cards.tactics import Action, Condition, Fact, Rule
from ...rules import Side, bhakashal
from ..bidding import is_many, side_name
from ..words import counted, said


class Voice:
    """Speaks to `side` as "you"."""

    def __init__(self, setup: bhakashal.Setup, side: Side) -> None:
        self.setup, self.side = setup, side
        self.target = setup.target.name
        self.many, self.other_many = is_many(setup, side), is_many(setup, side.other)
        self.other = side_name(setup, side.other)

    def _other(self, one: str, many: str) -> str:
        return f"{self.other} {many if self.other_many else one}"


class RuleWords(Voice):
    def rule(self, rule: Rule) -> str:
        """For example: Pay up to 2 HP to take the lead, unless Byam has already paid 3 HP on this roll."""
        spend = f"pay {'up to ' * (rule.limit > 1)}{rule.limit} HP" if rule.limit else "spend excess, and no HP,"
        clauses = [self._condition(each) for each in rule.when]
        if [clause.split()[0] for clause in clauses] == ["unless", "unless"]:
            clauses = [f"{clauses[0]} or{clauses[1].removeprefix('unless')}"]
        return said(self.setup, ", ".join([f"{spend} {self._goal(rule)}", *clauses]))

    def _goal(self, rule: Rule) -> str:
        if rule.action is Action.KEEP:
            return f"for a lead that {self._other('hasn’t', 'haven’t')} the spare HP to take back"
        if rule.by > 1:
            return f"for a lead that would cost {self.other} at least {rule.by} HP to take back"
        return f"for a lead that {self.other} can’t take back for free" if rule.by else "to take the lead"

    def _condition(self, condition: Condition) -> str:
        has, number = self._other("has", "have"), condition.number
        target_is = "you are" if self.side is Side.TARGET else f"{self.target} is"
        return {
            Fact.LAST: f"{'in' if number else 'before'} the last round",
            Fact.HELD: f"if {target_is} {'held' if number else 'free'}",
            Fact.THEIR_CRITICALS: f"if {has} {'a' if number else 'no'} critical",
            Fact.THEIR_PAID: f"unless {has} already paid {number + 1 if number else 'any'} HP on this roll",
            Fact.WOUNDS: f"unless it takes {'one of you' if self.many else 'you'} below half",
        }[condition.fact]

    def how(self, rules: Sequence[Rule]) -> str:
        """What the reader must know to follow `rules` exactly, and no more."""
        several = len(rules) > 1
        lines = [
            "You lead if you would win as the scores stand.",
            "On each turn, follow every rule that fits, in order, each with its own limit." * several,
            f"If {'none' if several else 'it'} can{'' if several else '’t'} be met in full, spend nothing.",
            "Take the lead as cheaply as you can, with any excess that helps.",
            "If two could for the same HP, the first listed does." * self.many,
        ]
        if any(rule.by or rule.action is Action.KEEP for rule in rules):
            lines.append("Taking it back means leading, and excess is free.")
            if self.many:
                lines.append("To widen a lead, your highest score pays.")
            elif self.other_many:
                lines.append(
                    "To widen a lead, pay; but if a second critical is their cheapest way back, lower that score."
                )
        if any(each.fact is Fact.LAST for rule in rules for each in rule.when):
            rounds, secure = self.setup.encounter.rounds, self.setup.encounter.secure
            him = "you" if self.side is Side.TARGET else self.target
            binding = f"{counted(secure or 0, 'round')} after the hold was won"
            binding += f", or round {min(rounds, secure or 0)} for the first" * (self.setup.encounter.start == "held")
            binds = "" if secure is None else f", or the one in which a hold would bind {him}: {binding}"
            lines.append(
                "Every round counts as the last." if secure == 0 else f"The last round is round {rounds}{binds}."
            )
        return " ".join(filter(None, lines))
