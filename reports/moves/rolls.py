"""The dice that a fighter needs, and how two states of a fight differ in them. Every number is the engine's."""

from collections.abc import Iterator

from ...rules.bhakashal.fight import Blow, Fight, Grade, attacks, sheet
from ...rules.bhakashal.fight.conditions import stuck
from ...rules.bhakashal.fight.state import TARGET, State, side_of
from ...rules.bhakashal.fight.words import name_of, signed, weapon_words
from ...rules.bhakashal.groups import listed as members
from ..words import listed


def on(die: int) -> str:
    """The least that a d20 must show."""
    return "any roll" if die <= 1 else str(die)


def to_hit(fight: Fight, state: State, blow: Blow) -> int:
    """The lowest d20 with which this blow is a full hit."""
    return max(1, attacks.FULL_HIT - attacks.aim(fight.facts, state, blow).bonus)


def span(least: int, most: int) -> str:
    """A range in words, as in "2 to 7", or the one number if its ends are equal."""
    return f"{least} to {most}" if least < most else str(least)


def damage_span(fight: Fight, state: State, blow: Blow) -> str:
    """Of a full hit."""
    harm = attacks.harm(fight.facts, state, blow.copied(grade=Grade.HIT))
    return span(attacks.dealt(harm, harm.dice), attacks.dealt(harm, harm.dice * harm.sides))


def blow_text(fight: Fight, state: State, blow: Blow) -> str:
    """What a blow needs and does, as in: Tam hits Guard on 12 for 1 to 6 (half damage on 7, a critical on 17)."""
    setup, (bonus, critical) = fight.setup, attacks.aim(fight.facts, state, blow)
    others = [f"half damage on {on(attacks.HALF_HIT - bonus)}"] * (attacks.FULL_HIT - bonus > 1)
    others.append(f"a critical on {on(critical - bonus)}" if critical - bonus <= 20 else "no critical without HP")
    hits = f"{name_of(setup, blow.by)} hits {name_of(setup, blow.at)} on {on(to_hit(fight, state, blow))}"
    return f"{hits} for {damage_span(fight, state, blow)} ({', '.join(others)})"


def save_text(fight: Fight, saving: State) -> str:
    """Who saves and on what roll, for a state that waits on a save."""
    need = sheet.SAVE - sheet.pending_save_bonus(fight.facts, saving)
    return f"{name_of(fight.setup, saving.now.who)} saves on {on(need)}"


def to_critical(fight: Fight, state: State, who: int) -> int:
    """The lowest d20 that gives a fighter a critical in the contest."""
    return max(1, fight.setup.house_rules.critical - sheet.contest_bonus(fight.facts, state, who))


def contest_text(fight: Fight, state: State) -> str:
    """What each needs in the coming contest. Grapplers who need the same are named together."""
    alike: dict[int, list[str]] = {}
    for who in members(sheet.rollers(fight.facts, state)):
        alike.setdefault(to_critical(fight, state, who), []).append(name_of(fight.setup, who))
    if not alike:
        return "no grappler can roll in this round's contest"
    gang = "; ".join(f"{listed(names)} on {on(die)}" for die, names in alike.items())
    return f"in the contest {fight.setup.target.name} has a critical on {on(to_critical(fight, state, 0))}; {gang}"


def changes(fight: Fight, before: State, after: State, who: int, foe: int) -> Iterator[str]:
    """How `who` fares in `after`, and not in `before`, against `foe`."""
    setup, facts, name = fight.setup, fight.facts, name_of(fight.setup, who)
    for blow in (Blow(foe, who), Blow(who, foe)):
        was, now = (to_hit(fight, state, blow) for state in (before, after))
        if was != now:
            yield f"{name_of(setup, blow.by)} hits {name_of(setup, blow.at)} on {on(now)}, not {on(was)}"
        old, new = (damage_span(fight, state, blow) for state in (before, after))
        if old != new:
            yield f"{name_of(setup, blow.by)} does {new} with {weapon_words(setup, facts, after, blow.by)}, not {old}"
    was, now = (sheet.contest_bonus(facts, state, who) for state in (before, after))
    if was != now:
        yield f"{name} grapples at {signed(now)}, not {signed(was)}"
    was, now = (sheet.initiative_modifier(facts, state, side_of(state, who)) for state in (before, after))
    if was != now:
        whose = "the grapplers" if who in setup.gang and before.standing.bit_count() > 1 else name
        yield f"initiative for {whose} is d6 {signed(now)}, not {signed(was)}"
    if stuck(before, who) != stuck(after, who) and who not in setup.friends:
        can = "can't" if stuck(after, who) else "can again"
        yield f"{name} {can} {'flee' if who == TARGET else 'give chase'}"
