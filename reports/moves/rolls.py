"""The dice that a fighter needs, and how two states of a fight differ in them. Every number is the engine's."""

from collections.abc import Iterator

from ...rules import Side
from ...rules.bhakashal import Setup
from ...rules.bhakashal.fight import Blow, Grade, State, sheet
from ...rules.bhakashal.fight.conditions import stuck
from ...rules.bhakashal.fight.words import name_of, signed
from ..words import listed


def on(die: int) -> str:
    """The least that a d20 must show."""
    return "any roll" if die <= 1 else str(die)


def to_hit(setup: Setup, state: State, blow: Blow) -> int:
    return max(1, sheet.FULL_HIT - sheet.aim(setup, state, blow).bonus)


def span(least: int, most: int) -> str:
    return f"{least} to {most}" if least < most else str(least)


def damage_span(setup: Setup, state: State, blow: Blow) -> str:
    """Of a full hit."""
    hit = blow._replace(grade=Grade.HIT)
    dealt = [sheet.damage(setup, state, hit, roll) for roll, _ in sheet.damage_dice(setup, state, hit).chances]
    return span(min(dealt), max(dealt))


def blow_text(setup: Setup, state: State, blow: Blow) -> str:
    """For example: Tam hits Guard on 12 for 1 to 6 (half damage on 7, a critical on 17)."""
    bonus, critical = sheet.aim(setup, state, blow)
    others = [f"half damage on {on(sheet.HALF_HIT - bonus)}"] * (sheet.FULL_HIT - bonus > 1)
    others.append(f"a critical on {on(critical - bonus)}" if critical - bonus <= 20 else "no critical without HP")
    hits = f"{name_of(setup, blow.by)} hits {name_of(setup, blow.at)} on {on(to_hit(setup, state, blow))}"
    return f"{hits} for {damage_span(setup, state, blow)} ({', '.join(others)})"


def save_text(setup: Setup, saving: State) -> str:
    """For a state that waits on a save."""
    return f"{name_of(setup, saving.now.who)} saves on {on(sheet.SAVE - sheet.pending_save_bonus(setup, saving))}"


def to_critical(setup: Setup, state: State, who: int) -> int:
    return max(1, setup.house_rules.critical - sheet.grapple_bonus(setup, state, who))


def contest_text(setup: Setup, state: State) -> str:
    """What each needs in the coming contest. Grapplers who need the same are named together."""
    alike: dict[int, list[str]] = {}
    for who in sheet.rollers(setup, state):
        alike.setdefault(to_critical(setup, state, who), []).append(name_of(setup, who))
    if not alike:
        return "no grappler can roll in this round's contest"
    gang = "; ".join(f"{listed(names)} on {on(die)}" for die, names in alike.items())
    return f"in the contest {setup.target.name} has a critical on {on(to_critical(setup, state, 0))}; {gang}"


def changes(setup: Setup, before: State, after: State, who: int, foe: int) -> Iterator[str]:
    """How `who` fares in `after`, and not in `before`, against `foe`."""
    name = name_of(setup, who)
    for blow in (Blow(foe, who), Blow(who, foe)):
        was, now = (to_hit(setup, state, blow) for state in (before, after))
        if was != now:
            yield f"{name_of(setup, blow.by)} hits {name_of(setup, blow.at)} on {on(now)}, not {on(was)}"
        old, new = (damage_span(setup, state, blow) for state in (before, after))
        if old != new:
            weapon = sheet.struck_with(setup, after, blow).name
            yield f"{name_of(setup, blow.by)} does {new} with the {weapon}, not {old}"
    was, now = (sheet.grapple_bonus(setup, state, who) for state in (before, after))
    if was != now:
        yield f"{name} grapples at {signed(now)}, not {signed(was)}"
    side = setup.side_of(who)
    was, now = (sheet.initiative_modifier(setup, state, side) for state in (before, after))
    if was != now:
        whose = name if side is Side.TARGET or len(before.standing) == 1 else "the grapplers"
        yield f"initiative for {whose} is d6 {signed(now)}, not {signed(was)}"
    if stuck(before, who) != stuck(after, who) and who not in setup.friends:
        can = "can't" if stuck(after, who) else "can again"
        yield f"{name} {can} {'flee' if side is Side.TARGET else 'give chase'}"
