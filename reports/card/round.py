"""A round of the fight from start to end: each step's rule as these house rules have it, and what the card does."""

from collections.abc import Iterator
from typing import NamedTuple

from ...agents.cards.habits import Topic
from ...agents.cards.maker import Card
from ...rules import Side, bhakashal
from ...rules.bhakashal.bidding import MOST_ROLLING
from ...rules.bhakashal.fight import Fight, attacks, sheet
from ...rules.bhakashal.fight.facts import MARTIAL
from ...rules.bhakashal.fight.flight import would_be_caught
from ..bidding import side_does, side_name
from ..words import counted, listed, said
from .habits import HabitWords
from .wording import RuleWords


class Step(NamedTuple):
    """`rule` is how the game goes, `orders` are what the card's side does, and `small` says how to read those."""

    label: str
    rule: str
    orders: list[str]
    small: str = ""


class Part(NamedTuple):
    """Steps under one heading."""

    title: str
    steps: list[Step]


def contest_rule(rules: bhakashal.HouseRules, target: str) -> str:
    """Who wins a contest."""
    ties = {"standoff": "A tie changes nothing", "target": f"A tie goes to {target}"}
    each = f", but a held {target} needs only a critical" * (rules.one_critical_each == "held_target")
    none = "any hold is broken" if rules.no_critical_while_held == "release" else "nothing changes"
    return (
        f"A score of {rules.critical} is a critical. More criticals win; with one each, the higher score{each}. "
        f"{ties.get(rules.tie, 'A tie goes to the grapplers')}. With no critical, {none}."
    )


def bidding_rule(rules: bhakashal.HouseRules) -> str:
    """How HP and excess are spent."""
    cap = "" if rules.hp_cap is None else f", up to {rules.hp_cap} HP each on a roll"
    turns = "Sides take turns until an answer spends nothing" if rules.bidding == "open" else "Each side has one turn"
    return (
        f"1 HP adds 1 to the payer’s score{cap}. Each point above {rules.critical} is excess: spend it to lower that "
        f"score and an opponent’s by 1. {turns}. Whoever would win now has the lead."
    )


class Round:
    """The steps of a round, as one card shows them."""

    def __init__(self, card: Card) -> None:
        self.card, self.setup, self.side = card, card.scenario.setup, card.tactics.side
        self.rules, self.encounter = self.setup.house_rules, self.setup.encounter
        self.target, self.gang = self.setup.target.name, side_name(self.setup, Side.GRAPPLERS)
        self.full, self.several = self.rules.effects == "full", len(self.setup.grapplers) > 1
        self._habits = HabitWords(self.setup, self.side, card.tactics.habits)

    def parts(self) -> list[Part]:
        """In the order in which they come up."""
        return [
            Part(f"If {self.target} is free", [*self._free()]),
            Part(f"If {self.target} is held", [*self._held()]),
            Part("Then the contest", [*self._contest()]),
            Part("After it", [*self._after()]),
            Part("Whenever a blow is struck", [*self._blows()]),
        ]

    def _step(self, label: str, rule: str, whose: Side | None = None, *topics: Topic) -> Step:
        """With `whose`, only that side has a choice here."""
        orders = [self._habits.order(topic) for topic in topics if whose in (None, self.side)]
        return Step(label, rule and said(self.setup, rule), orders)

    def _gang(self, verb: str, rest: str = "") -> str:
        return side_does(self.setup, Side.GRAPPLERS, verb, rest)

    def _free(self) -> Iterator[Step]:
        setup, target = self.setup, self.target
        if self.side is Side.GRAPPLERS and self.card.scenario.motives.grapplers.retreats:
            yield self._step("Giving up", "", None, Topic.GIVING_UP)
        if setup.allies:
            yield self._step("Allies", f"each ally of {target} strikes a grappler")
        if self.encounter.melee:
            rule = f"{self.gang} may attack and not grapple. Then all strike once, lowest d6 first, with no contest"
            yield self._step("Weapons", rule, Side.GRAPPLERS, Topic.MELEE)
        if setup.target.weapon:
            yield self._step("Free attack", f"{target} strikes{' one grappler' * self.several} before each attempt")
        if actions := self.encounter.timed_actions * self.full:
            named = listed([f"{each.name} (delay {each.delay})" for each in actions], "or")
            rule = (
                f"{target} may begin {named} and not strike. Each then rolls a d6 for initiative, {target} adding the "
                f"delay and a grappler 1. It works unless {target} is beaten to it and held"
            )
            yield self._step("Timed action", rule, Side.TARGET, Topic.ACTION)
        rule = f"each side rolls d6 less {'its worst ' * self.several}DEX. The lower opens the bidding; reroll a tie"
        paid = [Topic.INITIATIVE] * self.rules.hp_on_initiative
        yield self._step("Initiative", rule + ". 1 HP lowers the roll by 1" * bool(paid), None, *paid)

    def _held(self) -> Iterator[Step]:
        setup, target = self.setup, self.target
        if setup.allies:
            rule = f"each ally of {target} strikes, or hauls a holder off with d20 + Grapple of {self.rules.critical}"
            yield self._step("Allies", rule, Side.TARGET, Topic.HAULING)
        if self.several:
            rule = f"a grappler outside the hold joins it ({MOST_ROLLING} at most), or strikes"
            yield self._step("Outsiders", rule, Side.GRAPPLERS, Topic.OUTSIDERS)
        small = any(each.weapon and each.weapon.small for each in setup.grapplers)
        leaves = f"step out and strike, {'still rolling in' if self.rules.leaver_rolls else 'missing'} this contest"
        if ways := [leaves] * self.several + ["strike with a small weapon and keep hold"] * small:
            rule = f"{'one holder' if self.several else self.gang} may try a save to {'; or to '.join(ways)}"
            yield self._step("Striking", rule, Side.GRAPPLERS, Topic.STEPPING_OUT)
        if tries := setup.target.boost_tries:
            rule = f"{target} may try a save to roll Boosted in this contest ({tries} a day)"
            yield self._step("Boost", rule, Side.TARGET, Topic.BOOSTS)
        keeps = self.rules.held_initiative == "keep"
        yield self._step("Initiative", "whoever had it keeps it" if keeps else self._gang("open", "the bidding"))

    def _contest(self) -> Iterator[Step]:
        setup, rules, words = self.setup, self.card.tactics.rules, RuleWords(self.setup, self.side)
        who = f"{self.target} and the holders, or the first {MOST_ROLLING} grapplers if nobody holds,"
        who = who if len(setup.grapplers) > MOST_ROLLING else "all"
        yield self._step("Roll", f"{who} roll d20 + Grapple. {contest_rule(self.rules, self.target)}")
        floor = self.card.scenario.motives[self.side].floor
        kept = {"half": "HP that would take you below Half", 1: "your last HP"}.get(floor, f"below {floor} HP")
        orders = [*map(words.rule, rules), f"On any roll, never pay {kept}."] if rules else ["Spend nothing."]
        yield Step("Bid", bidding_rule(self.rules), orders, words.how(rules) * bool(rules))

    def _after(self) -> Iterator[Step]:
        target, encounter = self.target, self.encounter
        fight = Fight(self.setup)
        pursuits = encounter.pursuits * would_be_caught(fight.facts, fight.start().state)
        chases = f"{self.gang} {'have' if self.several else 'has'} {counted(pursuits, 'chase')}"
        caught = f". But {chases}: using one catches {target} up, and a new round begins" * bool(pursuits)
        yield self._step(
            f"If {target} wins", f"{target} strikes once, or runs and gets away{caught}", Side.TARGET, Topic.RUNNING
        )
        if self.full or encounter.melee:
            backs = f", under blows at +{attacks.AT_FLEEING + attacks.FROM_BEHIND}" * self.full
            yield self._step("If still free", f"{target} may run{backs}", Side.TARGET, Topic.BREAKING_OFF)
        coils = [f"{each.name} does {each.hold_damage}" for each in self.setup.grapplers if each.hold_damage]
        binds = f"A hold that lasts {counted(encounter.secure or 0, 'more round')} binds {target}"
        parts = [
            "All who rolled have hold" * self.several,
            f"{listed(coils)} damage each round" * bool(coils),
            "" if encounter.secure is None else binds if encounter.secure else f"{target} is bound at once",
            f"Round {encounter.rounds} ends the fight: {target} loses if held, and else it is a draw",
        ]
        yield self._step("If held", ". ".join(filter(None, parts)))

    def _blows(self) -> Iterator[Step]:
        setup, natural = self.setup, self.rules.attack_critical == "natural"
        critical = f"{attacks.CRITICAL_HIT}{', counting only the die, AC and attack bonus,' * natural} is a critical"
        rule = (
            f"roll d20 + Attack + the victim’s AC, and +{attacks.AT_HELD} at a held {self.target}. "
            f"{attacks.HALF_HIT} does half damage, {attacks.FULL_HIT} full, and {critical}"
        )
        foes = len(setup.members(self.side.other))
        yield self._step("Attack", rule, None, *[Topic.VICTIM] * (foes > 1), Topic.BLOWS)
        if not self.full:
            yield self._step("Critical", "the damage dice are doubled")
            return
        martial = [each.name for each in setup.fighters if each.class_name in MARTIAL]
        larger = self.rules.size_matters and len({each.size_rank for each in setup.fighters}) > 1
        savers = [*[short_names(martial)] * bool(martial), *["anyone larger than the attacker"] * larger]
        saves = f". {said(setup, listed(savers))[:-1]} may avoid it with d20 + Resist of {sheet.SAVE}" * bool(savers)
        seen = [topic for topic in (Topic.SAVES, Topic.RECOVERING) if topic in self.card.lines.worths]
        yield self._step("Critical", f"it adds an effect{saves}", None, Topic.EFFECTS, *seen)
        if self.several and (morale := self.encounter.morale):
            yield self._step("Morale", f"when a grappler goes down, the rest run unless a d20 shows {morale} or more")


def short_names(names: list[str]) -> str:
    """For example: Sergeant, Guard 1–3."""
    runs: list[list[str]] = []
    for name in names:
        if runs and runs[-1][0].endswith(" 1") and name == f"{runs[-1][0][:-2]} {len(runs[-1]) + 1}":
            runs[-1].append(name)
        else:
            runs.append([name])
    return ", ".join(f"{run[0]}–{len(run)}" if run[1:] else run[0] for run in runs)
