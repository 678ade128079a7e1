"""Everything on a card, as plain text that each format lays out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from ...agents.cards.maker import BEST_PLAY, Card
from ...agents.cards.rivals import Gain
from ...rules import Side, bhakashal
from ...rules.bhakashal.bidding import MOST_ROLLING
from ...rules.bhakashal.bonus import grapple_bonus, group_bonus
from ...rules.bhakashal.fighter import Fighter
from ...rules.dice import D20
from ...solver.solved import floors
from ..bidding import side_name
from ..words import assumed, counted, gives_up_text, listed, percent, read_text, said
from .habits import NEVER, HabitWords
from .wording import RuleWords

NO_RULES = "Bidding hardly matters in this fight: spend nothing."
_LITTLE = 0.05  # HP a contest
_OPPONENTS = {BEST_PLAY: "best play", "all-in": "all-in (never backs down)", "never": "never (spends nothing)"}
_SIZES = ("Alone", "Two", "Three", "Four")
Lines = Sequence[tuple[str, str]]


class Grid(NamedTuple):
    """A table. `jack` marks the rows for a fighter below half."""

    header: list[str]
    rows: list[list[str]]
    jack: list[bool]


class CardLine(NamedTuple):
    label: str
    words: str
    worth: str


@dataclass(frozen=True)
class Face:
    title: str
    subtitle: str
    warning: str
    grids: list[Grid]  # the card's own side first
    key: str
    rules: list[str]
    how: str
    fight: str
    habits: list[CardLine]  # the one that is worth most comes first
    worth_is: str
    worth: Lines
    assumes: Lines


def face(card: Card) -> Face:
    setup, tactics, rolling = card.scenario.setup, card.tactics, card.scenario.one_contest()
    words, whose = RuleWords(rolling.setup, tactics.side), side_name(setup, tactics.side)
    made = (
        f"made from {card.likeness.agent}"
        if card.likeness
        else card.against and f"tuned against {opponent_text(card.against)}"
    )
    lines = card.lines
    judge = "the exact solver" if lines.exact else "a learned evaluator"
    return Face(
        title=card.scenario.title or f"{setup.target.name} against {listed([each.name for each in setup.grapplers])}",
        subtitle=", ".join(filter(None, [f"Card for {whose}", made])),
        warning=gives_up_text("this card", flag=False) if lines.gives_up else "",
        grids=[_grid(card, side) for side in (tactics.side, tactics.side.other)],
        key=_key(setup),
        rules=[words.rule(rule) for rule in tactics.rules],
        how=_how(card, words),
        fight=f"Take every free blow. A figure is an estimate, from {judge}: the HP that its line gains over not doing "
        f"it or choosing blindly, added up over a fight of up to {counted(setup.encounter.rounds, 'round')}.",
        habits=_fight_lines(card),
        worth_is=_worth_is(card),
        worth=list(_worth(card)),
        assumes=assumed(card.scenario),
    )


def _fight_lines(card: Card) -> list[CardLine]:
    words = HabitWords(card.scenario.setup, card.tactics.side, card.tactics.habits)
    texts = {topic: words.line(topic) for topic in card.lines.worths}
    found = [(card.lines.worths[topic], str(topic), text) for topic, text in texts.items()]
    if card.tactics.rules:
        found.append((card.fight_gain, "Contests", "Follow the spending rules."))
    ranked = sorted(found, key=lambda each: -each[0])
    lines = [CardLine(label, text, f"+{worth:.1f}" * (worth >= _LITTLE)) for worth, label, text in ranked if text]
    never = [NEVER[topic] for topic, text in texts.items() if not text]
    return [*lines, CardLine("Never", said(card.scenario.setup, listed(never, "or")), "")] if never else lines


def _how(card: Card, words: RuleWords) -> str:
    matters = card.gain.hp + card.short_of_best.given_away >= _LITTLE
    if not card.tactics.rules:
        return "Spend nothing." if matters else NO_RULES
    return "Bidding hardly matters in this fight. " * (not matters) + words.how(card.tactics.rules)


def opponent_text(name: str) -> str:
    return _OPPONENTS.get(name, name)


def _key(setup: bhakashal.Setup) -> str:
    rules = setup.house_rules
    cap = "" if rules.hp_cap is None else f", or more than {rules.hp_cap} HP a roll"
    by = ", by how many roll" * (len(setup.grapplers) > 1)
    dice = f"Bonus/lowest die for a critical ({rules.critical}){by}."
    return f"{dice} Jack is below half HP. Nobody pays below the floor{cap}."


def _worth_is(card: Card) -> str:
    setup = card.scenario.setup
    contest = f"{setup.target.name} {'held' if card.held else 'free and either side opening'}"
    among = "" if card.scenario.one_contest() is card.scenario else ", among those who roll first"
    return (
        f"These compare the rules with never spending against the same opponent, in a last round with {contest}{among}."
    )


def _worth(card: Card) -> Iterator[tuple[str, str]]:
    short, likeness = card.short_of_best, card.likeness
    best = Gain(card.gain.hp + short.given_away, short.margin if card.gain.exact else short.margin or card.gain.margin)
    opponent = f"a {card.against} player" if card.against in ("cautious", "stubborn") else read_text(card.read)
    yield (
        "The rules gain",
        f"{gain_text(card.gain)} against {opponent}. The most that any play gains is {gain_text(best)}.",
    )
    size = gain_text(card.worst_case._replace(hp=abs(card.worst_case.hp)))
    worst = f"it does {size} {'better' if card.worst_case.hp >= 0 else 'worse'} than never spending"
    if card.tactics.rules:
        yield "Worst case", f"Against a perfect opponent who knows this card, {worst}."
    if likeness:
        agrees, paying = (share is not None and percent(share, False) for share in likeness[1:3])
        when = f", and {paying} of those in which the agent pays" if paying else ""
        yield (
            "The agent",
            f"It gains {gain_text(likeness.agent_gain)}. The card pays the same in about {agrees} of turns{when}.",
        )


def gain_text(gain: Gain) -> str:
    return f"{'an estimated ' * (not gain.exact)}{round(gain.hp, 2) + 0.0:.2f} HP".replace("-", "−")


def _grid(card: Card, side: Side) -> Grid:
    setup = card.scenario.setup
    if side is Side.TARGET:
        columns = {"Plain": (0, False)} | ({"Boosted": (0, True)} if setup.target.boost_tries > 0 else {})
    else:
        sizes = range(min(len(setup.grapplers), MOST_ROLLING), 0, -1)
        columns = {_SIZES[size - 1]: (group_bonus(size, setup.house_rules), False) for size in sizes}
    alike: dict[tuple[Fighter, int], list[str]] = {}
    for who, (fighter, floor) in enumerate(zip(setup.fighters, floors(setup, card.scenario.motives), strict=True)):
        if who in (setup.gang if side is Side.GRAPPLERS else [0]):
            alike.setdefault((replace(fighter, name="alike"), floor), []).append(fighter.name)
    grid = Grid([side.value.capitalize(), "HP", "Half", "Floor", *columns], [], [])
    for (fighter, floor), names in alike.items():
        own, wounded = ([_cell(setup, fighter, hp, *way) for way in columns.values()] for hp in (fighter.half, 0))
        grid.rows.append([_names(names), str(fighter.hp), str(fighter.half), str(floor), *own])
        grid.jack.append(False)
        if fighter.half > 1:
            grid.rows.append(["Jack", f"≤{fighter.half - 1}", "", "", *wounded])
            grid.jack.append(True)
    return grid


def _names(names: list[str]) -> str:
    stem = names[0].removesuffix(" 1")
    numbered = len(names) > 1 and names == [f"{stem} {number}" for number in range(1, len(names) + 1)]
    return f"{stem} 1–{len(names)}" if numbered else ", ".join(names)


def _cell(setup: bhakashal.Setup, fighter: Fighter, hp: int, group: int, boosted: bool) -> str:
    bonus = grapple_bonus(fighter, setup.house_rules, hp, group, boosted)
    die = setup.house_rules.critical - bonus
    return f"{bonus:+}/{'any' if die <= D20[0][0] else '–' if die > D20[-1][0] else die}"
