"""How HP is best spent: what an HP buys a player on each roll, when to stop bidding, and what half HP costs."""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from matplotlib.figure import FigureBase

from ...agents.cards.fights import Fights, Limits
from ...files.scenario import load_scenario
from ...rules import Side
from ...solver.answer import Basis
from ...solver.stories import STORIES
from ..charts import PALETTE, Chart, ChartLine, draw_lines, legend
from ..document import Document, Exhibit, Section
from ..words import decimals, listed
from ._publish import publish

FIGHTS, LEVELS = 3000, range(1, 11)  # for each way to spend, at each level, under each story
_SMALL = 2  # HP: the limit with which each roll is tried
_ROLLS = {
    "a bid": Limits(_SMALL, _SMALL),
    "a save": Limits(saves=_SMALL),
    "an attack": Limits(criticals=_SMALL),
    "initiative": Limits(initiative=_SMALL),
}
_SHARES = (0, 5, 10, 15, 20, 30, 50, 100)  # limits for one turn, in percent of the hero's HP
_USUAL = 15  # the limit that is kept to while something else is varied
_LINE_UP = (
    "The hero is a Myrmidon with STR +1, DEX +1, AC 6, a sword, and 3 HP and 5 more a level. Three guards with clubs "
    "try to hold him. They are Mercenaries of half his level, with STR +1, AC 7, and 4 HP and 5 more a level. They bid "
    "as a typical player does, within their story’s floor. Apart from spending, both sides are the scripted "
    "fighter, except that the hero does not run under blows outside a melee, and in a deadly fight the guards "
    "grapple half of the time. "
    "Each way to spend plays the same {fights:,} sets of dice at each level under each story."
)


class _Mean(NamedTuple):
    """Over a hero's fights. `value` is in percent of his stake, and `escapes` in percent."""

    value: float
    escapes: float
    paid: float


Case = tuple[str, int]  # a story, and a level
Rows = Mapping[str, Sequence[float]]


def _hp(level: int) -> int:
    return 3 + 5 * level


@cache
def _fights(story: str, level: int) -> Fights:
    hero = {"name": "Hero", "class": "Myrmidon", "level": level, "hp": _hp(level), "str": 1, "dex": 1, "ac": 6}
    guards = {"name": "Guard", "count": 3, "class": "Mercenary", "level": level // 2, "hp": 4 + 5 * (level // 2)}
    fighters = {"target": hero | {"weapon": "sword"}, "grapplers": [guards | {"str": 1, "ac": 7, "weapon": "club"}]}
    return Fights(load_scenario({"story": story, **fighters}), Side.TARGET)


@cache
def _mean(case: Case, limits: Limits, count: int, hp: int | None = None) -> _Mean:
    fights = _fights(*case)
    played = fights.by_limits(limits, count, None if hp is None else (hp, *fights.fight.setup.hp[1:]))
    return _Mean(100 * played.values.mean() / fights.stake, 100 * played.wins.mean(), played.paid.mean())


def _bidding(level: int, early: int, last: int) -> Limits:
    return Limits(*(round(share * _hp(level) / 100) for share in (early, last)))


def _cases(story: str | None = None, level: int | None = None) -> list[Case]:
    return [(each, at) for each in STORIES for at in LEVELS if story in (None, each) and level in (None, at)]


def _bought(limits: Limits, cases: Sequence[Case]) -> float:
    """Points of the chance to escape, for each HP paid."""
    pairs = [(_mean(case, limits, FIGHTS), _mean(case, Limits(), FIGHTS)) for case in cases]
    paid = sum(own.paid for own, _ in pairs)
    return sum(own.escapes - never.escapes for own, never in pairs) / paid if paid else 0


def _exhibit(title: str, unit: str, across: str, labels: Sequence[object], rows: Rows, bars: bool = False) -> Exhibit:
    def draw(figure: FigureBase) -> None:
        axes, places = figure.subplots(), range(len(labels))
        if bars:
            width = 0.8 / len(rows)
            for place, ((name, values), colour) in enumerate(zip(rows.items(), PALETTE, strict=False)):
                middles = [each + (place + 0.5) * width - 0.4 for each in places]
                axes.bar_label(axes.bar(middles, values, width, color=colour, label=name), fmt="%.1f", fontsize=8)
        else:
            draw_lines(
                axes, places, [ChartLine(*row, colour) for row, colour in zip(rows.items(), PALETTE, strict=False)]
            )
        axes.set_xticks(places, [*map(str, labels)])
        axes.set(xlabel=across, ylabel=unit)
        axes.axhline(0, color="grey", linewidth=0.8)
        if len(rows) > 1:
            legend(axes)

    table = [[across, *map(str, labels)], *([name, *(decimals(each, 1) for each in row)] for name, row in rows.items())]
    return Exhibit(title, f"{unit}.", Basis(False, "fights played by fixed rules"), table, Chart(draw, 3.1, 5.4))


def _by_roll() -> Section:
    bought = {roll: _bought(limits, _cases()) for roll, limits in _ROLLS.items()}
    best, *others = sorted(bought, key=bought.__getitem__, reverse=True)
    text = (
        f"An HP on {best} adds {bought[best]:.1f} points to your chance of escape. It adds "
        f"{listed([f'{decimals(bought[roll], 1)} on {roll}' for roll in others])}. In each case you pay only when "
        f"{_SMALL} HP or less will take the lead, make the save for a boost, make the blow a critical, or put you "
        "first."
    )
    chart = _exhibit("What one HP buys", "Points of escape", "Spent on", [*bought], {"An HP": [*bought.values()]}, True)
    return Section(f"An HP buys most on {best}, and least on {others[-1]}", [text], [chart])


def _by_level() -> Section:
    rows = {roll: [_bought(limits, _cases(level=level)) for level in LEVELS] for roll, limits in _ROLLS.items()}
    ends = {roll: (rows[roll][0], rows[roll][-1]) for roll in ("a bid", "a save")}
    text = " ".join(
        f"An HP on {roll} adds {first:.1f} points at level {LEVELS[0]}, and {last:.1f} at level {LEVELS[-1]}."
        for roll, (first, last) in ends.items()
    )
    trends = [f"{'more' if last > first else 'less'} on {roll}" for roll, (first, last) in ends.items()]
    title = f"As you rise in level, an HP buys {listed(trends)}"
    return Section(title, [text], [_exhibit("What one HP buys, by level", "Points of escape", "Level", LEVELS, rows)])


def _by_round() -> Section:
    ways = {"Before the last round": Limits(_SMALL, 0), "In the last round": Limits(0, _SMALL)}
    rows = {name: [_bought(limits, _cases(story)) for story in STORIES] for name, limits in ways.items()}
    early, last = (_bought(limits, _cases()) for limits in ways.values())
    text = (
        f"An HP on a bid adds {last:.1f} points in the last round, and {early:.1f} before it. The last round is "
        "the one after which you would be bound, or the fight’s last."
    )
    chart = _exhibit("What one HP buys, by round", "Points of escape", "Story", [*STORIES], rows, True)
    return Section(f"A bid buys {'more' if last > early else 'no more'} in the last round", [text], [chart])


def _gain(story: str, early: int, last: int) -> float:
    return fmean(
        _mean(case, _bidding(case[1], early, last), FIGHTS).value - _mean(case, Limits(), FIGHTS).value
        for case in _cases(story)
    )


def _when_to_stop() -> Section:
    rows = {story: [_gain(story, share, share) for share in _SHARES] for story in STORIES}
    # The lowest limit that gets nearly all of the best one's gain, since the curves are flat at the top.
    stops = {
        story: next(share for share, gain in zip(_SHARES, gains, strict=True) if gain >= 0.95 * max(gains))
        for story, gains in rows.items()
    }
    losses = {story: max(gains) - gains[-1] for story, gains in rows.items()}
    worst = max(losses, key=losses.__getitem__)
    text = (
        "Take the lead back each time, until doing so would cost more than this share of your full HP at once: "
        f"{listed([f'{share}% in {story}' for story, share in stops.items()])}. A higher limit adds at most a "
        f"twentieth to the gain. Having no limit costs most in {worst}: {losses[worst]:.1f}% of the stake."
    )
    chart = _exhibit("What a limit gains", "Gain, in % of the stake", "Limit, in % of full HP", _SHARES, rows)
    low, high = min(stops.values()), max(stops.values())
    return Section(
        f"Stop bidding when a lead costs over {low}% to {high}% of your HP, by what is at stake", [text], [chart]
    )


def _below_half() -> Section:
    def cost(story: str | None, above: int) -> float:
        """Of one HP, to a hero who starts so many above half."""
        return fmean(
            _mean(case, limits, FIGHTS, hp).escapes - _mean(case, limits, FIGHTS, hp - 1).escapes
            for case in _cases(story)
            for limits, hp in [(_bidding(case[1], _USUAL, _USUAL), (_hp(case[1]) + 1) // 2 + above)]
        )

    ways = {"The HP that takes you below half": 0, "The next HP": -1}
    rows = {name: [cost(story, above) for story in STORIES] for name, above in ways.items()}
    crossing, plain = (cost(None, above) for above in ways.values())
    text = (
        f"Starting a fight just below half, and not at half, takes {crossing:.1f} points off your chance of "
        f"escape. The next HP takes {plain:.1f}. Below half, you are at −1 on every roll. "
        f"Here you bid up to {_USUAL}% of your HP."
    )
    chart = _exhibit("What one HP less costs", "Points of escape", "Story", [*STORIES], rows, True)
    return Section(f"Dropping below half costs {crossing:.0f} points of escape", [text], [chart])


def _all_told() -> Section:
    def escapes(story: str | None, share: int) -> float:
        return fmean(_mean(case, _bidding(case[1], share, share), FIGHTS).escapes for case in _cases(story))

    ways = {"Never paying": 0, f"Bidding up to {_USUAL}% of your HP": _USUAL}
    rows = {name: [escapes(story, share) for story in STORIES] for name, share in ways.items()}
    never, bidding = (escapes(None, share) for share in ways.values())
    paid = fmean(_mean(case, _bidding(case[1], _USUAL, _USUAL), FIGHTS).paid for case in _cases())
    text = (
        f"A hero who never pays escapes from {never:.0f}% of these fights. One who pays up to {_USUAL}% of his HP for "
        f"the lead in each contest escapes from {bidding:.0f}%, and pays {paid:.1f} HP a fight."
    )
    chart = _exhibit("How often you escape", "Escapes, in %", "Story", [*STORIES], rows, True)
    return Section(f"One plain habit adds {bidding - never:.0f} points to your chance of escape", [text], [chart])


def study() -> Document:
    """Every title and figure is worked out from the fights."""
    findings = [each() for each in (_by_roll, _by_round, _when_to_stop, _below_half, _by_level, _all_told)]
    numbered = [each._replace(title=f"{number}. {each.title}") for number, each in enumerate(findings, start=1)]
    lead = (
        f"For players, from whole fights under each story at levels {LEVELS[0]} to {LEVELS[-1]}. A point is one "
        f"fight in a hundred. {' '.join(f'{each.title}.' for each in findings)}"
    )
    return Document("How HP is best spent", lead, [*numbered, Section("Method", [_LINE_UP.format(fights=FIGHTS)])])


def build(folder: Path) -> None:
    """Write the study and its charts."""
    publish(folder, "best-spent", study())
