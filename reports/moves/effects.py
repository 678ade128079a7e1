"""What each of a critical's effects does: the rule's own line, then what it changes in this fight."""

from collections import Counter
from collections.abc import Iterator

from ...rules import PASS, Move
from ...rules.bhakashal import Setup
from ...rules.bhakashal.fight import Blow, Fight, Position, Step, attacks, effects
from ...rules.bhakashal.fight.actions import FLEE, ROLL_FOR_EFFECT
from ...rules.bhakashal.fight.conditions import Condition, Ends, give
from ...rules.bhakashal.fight.criticals import KEYS, Follows
from ...rules.bhakashal.fight.state import Arm, State
from ...rules.bhakashal.fight.words import effect_named, name_of, weapon_words
from ...rules.dice import dice
from ..words import counted, listed, percent
from .rolls import blow_text, changes, damage_span, on, save_text, span, to_hit


def effect_clauses(fight: Fight, position: Position, move: Move) -> Iterator[str]:
    """Clauses on what a choice of critical effect would do."""
    later = fight.after(position, move)
    if move == PASS:
        yield f"the blow does {damage_span(fight, position.state, position.blow)}, and nothing more"
    elif move == ROLL_FOR_EFFECT:
        yield f"it is one of the {len(fight.chances(later))} combat effects that can apply, each as likely"
    else:
        blow = position.blow.copied(effect=KEYS.index(move.detail))
        yield effect_named(fight.setup, blow.effect).does
        yield from _damage(fight, position.state, blow)
        yield from _aftermath(fight, position, blow)
        if later.step is Step.SAVE:
            yield f"{save_text(fight, later.state)}, and then takes only the plain damage"


def _effect_dice(fight: Fight, state: State, blow: Blow) -> list[tuple[int, float]]:
    own = effect_named(fight.setup, blow.effect).dice
    if own is None:
        return [(0, 1.0)]
    return [(max(0, roll + attacks.effect_dice_bonus(fight.facts, state, blow)), p) for roll, p in own.chances]


def _dealt(fight: Fight, state: State, blow: Blow) -> dict[int, float]:
    more = [(0, 1.0)] if effect_named(fight.setup, blow.effect).lasts else _effect_dice(fight, state, blow)
    harm, chances = attacks.harm(fight.facts, state, blow), Counter[int]()
    for roll, p in dice(harm.dice, harm.sides):
        for extra, q in more:
            chances[attacks.dealt(harm, roll) + extra] += p * q  # type: ignore[assignment]
    return dict(chances)


def _damage(fight: Fight, state: State, blow: Blow) -> Iterator[str]:
    was, now = (_dealt(fight, state, each) for each in (blow.copied(effect=0), blow))
    if was == now:
        return
    victim, hp = fight.setup.fighters[blow.at], state.hp[blow.at]
    yield f"{victim.name}, who has {hp} HP, takes {span(min(now), max(now))}, not {span(min(was), max(was))}"
    old, new = (sum(p for dealt, p in chances.items() if dealt >= hp) for chances in (was, now))
    if percent(old, False) != percent(new, False):
        yield f"that puts {victim.pronouns.him} down {percent(new, False)} of the time, not {percent(old, False)}"


def _aftermath(fight: Fight, position: Position, blow: Blow) -> Iterator[str]:
    """The effect as it lands on a victim who is still standing."""
    effect, victim = effect_named(fight.setup, blow.effect), name_of(fight.setup, blow.at)
    later = position.state.copied()
    later.now.blow = blow
    if effect.lasts:
        rounds = [total for total, _ in _effect_dice(fight, position.state, blow)]
        if not max(rounds):
            yield f"with that DEX, {victim} is out of it at once"
            return
        yield f"it lasts {span(min(rounds), max(rounds))} round{'s' * (max(rounds) > 1)}"
        give(fight.facts.log, later, blow.at, Condition[effect.lasts.upper()])
    effects.land(fight.facts, later)
    landed = Position(later)
    yield from changes(fight, position.state, later, blow.at, blow.by)
    yield from _conditions(fight, position, landed, blow)
    if landed.step is Step.EXTRA_ATTACK:
        yield blow_text(fight, later, landed.blow.copied(at=blow.at))
    elif effect.follows is Follows.SECOND_WEAPON:
        yield f"that is {damage_span(fight, later, landed.blow)} more"
    elif effect.follows and landed.step is Step.STRAY:
        yield blow_text(fight, later, landed.blow)
    elif effect.follows is Follows.BREAK_OFF and not blow.by:
        running = fight.at_step(landed, Step.BREAK_OFF)
        if running.step is Step.BREAK_OFF:
            yield f"if {fight.setup.target.name} runs, {flight_text(fight, running)}"


def _conditions(fight: Fight, before: Position, after: Position, blow: Blow) -> Iterator[str]:
    setup, at, victim = fight.setup, blow.at, name_of(fight.setup, blow.at)
    new = {mark.name: mark for mark in after.marks if mark.who == at and mark not in before.marks}
    if any(Condition[name.upper()].about.ends is Ends.LOST_ACTION for name in new):
        yield f"{victim} {_action_lost(setup, before, at)}"
    if "numb_arm" in new:
        yield f"{victim} would have done {damage_span(fight, before.state, Blow(at, blow.by))} with each"
    if "set_up" in new:
        friends = (who for who in setup.members(setup.side_of(blow.by)) if who != blow.by and before.hp[who])
        follow = min((Blow(who, at) for who in friends), key=lambda each: to_hit(fight, after.state, each))
        was, now = (on(to_hit(fight, each.state, follow)) for each in (before, after))
        yield f"{name_of(setup, follow.by)} hits {setup.fighters[at].pronouns.him} on {now}, not {was}"
    if "winded" in new:
        full, half = (damage_span(fight, after.state, Blow(at, blow.by, winded=winded)) for winded in (False, True))
        yield f"{victim} does {half}, not {full}"
    if "blinded" in new:
        yield f"each falls on one of the {counted(sum(map(bool, after.hp)) - 1, 'other fighter')}"
    if "impaled" in new:
        yield f"{victim} loses {new['impaled'].value} HP a round"
    actions = zip(setup.encounter.timed_actions, before.timed, after.timed, strict=False)
    yield from (f"{victim} loses {action.name}" for action, was, now in actions if was is not now)
    if "fewer_thrown" in new:
        yield f"{victim} loses {weapon_words(setup, fight.facts, before.state, at, Arm.THROWN)}"


def _action_lost(setup: Setup, position: Position, who: int) -> str:
    if who in setup.friends:
        return "can neither strike nor haul then"
    if not who:
        return "can't boost or strike then, but still rolls in a contest"
    if who in position.holders:
        return "can't strike then, but holds on"
    return "can't strike then, or roll in a fresh contest"


def flight_text(fight: Fight, position: Position) -> str:
    """What comes of the target's running from a position in which he may."""
    he, blows = fight.setup.target.pronouns.he, dict[int, list[str]]()
    later = fight.after(position, FLEE)
    while later.step is Step.OPPORTUNITY:
        striking = fight.after(later, fight.moves(later)[1])
        blows.setdefault(to_hit(fight, striking.state, striking.blow), []).append(name_of(fight.setup, later.who))
        later = fight.after(later, PASS)
    if later.state.pursuits < position.state.pursuits:
        end = f"they catch up, with {counted(later.state.pursuits, 'pursuit')} left"
    else:
        end = f"{he} gets away, and the fight is over" if later.step is Step.OVER else f"{he} can't get away yet"
    hits = "; ".join(f"{listed(names)} on {on(die)}" for die, names in blows.items())
    return f"there are blows from behind ({hits}), and then {end}" if blows else f"nobody strikes: {end}"
