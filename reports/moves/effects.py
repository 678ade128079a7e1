"""What each of a critical's effects does: the rule's own line, then what it changes in this fight."""

from collections import Counter
from collections.abc import Iterator

from ...rules import PASS, Move
from ...rules.bhakashal import Setup
from ...rules.bhakashal.fight import Blow, Fight, State, Step, effects, sheet
from ...rules.bhakashal.fight.conditions import Ends, ending_with, find, give
from ...rules.bhakashal.fight.criticals import Follows
from ...rules.bhakashal.fight.words import name_of
from ..words import counted, listed, percent
from .rolls import blow_text, changes, damage_span, on, save_text, span, to_hit


def effect_clauses(fight: Fight, state: State, move: Move) -> Iterator[str]:
    setup, plain = fight.setup, state.blow
    later = fight.after(state, move)
    if move == PASS:
        yield f"the blow does {damage_span(setup, state, plain)}, and nothing more"
    elif move == effects.ROLL_FOR_EFFECT:
        yield f"it is one of the {len(fight.chances(later))} combat effects that can apply, each as likely"
    else:
        blow = plain._replace(effect=move.detail)
        yield sheet.effect(setup, blow).does
        yield from _damage(setup, state, blow)
        yield from _aftermath(fight, state, blow)
        if later.step is Step.SAVE:
            yield f"{save_text(setup, later)}, and then takes only the plain damage"


def _effect_dice(setup: Setup, state: State, blow: Blow) -> list[tuple[int, float]]:
    dice = sheet.effect(setup, blow).dice
    if dice is None:
        return [(0, 1.0)]
    return [(max(0, roll + sheet.effect_dice_bonus(setup, state, blow)), p) for roll, p in dice.chances]


def _dealt(setup: Setup, state: State, blow: Blow) -> dict[int, float]:
    more = [(0, 1.0)] if sheet.effect(setup, blow).lasts else _effect_dice(setup, state, blow)
    chances: Counter[int] = Counter()
    for roll, p in sheet.damage_dice(setup, state, blow).chances:
        for extra, q in more:
            chances[sheet.damage(setup, state, blow, roll) + extra] += p * q  # type: ignore[assignment]
    return dict(chances)


def _damage(setup: Setup, state: State, blow: Blow) -> Iterator[str]:
    was, now = (_dealt(setup, state, each) for each in (blow._replace(effect=""), blow))
    if was == now:
        return
    victim, hp = name_of(setup, blow.at), state.hp[blow.at]
    yield f"{victim}, who has {hp} HP, takes {span(min(now), max(now))}, not {span(min(was), max(was))}"
    old, new = (sum(p for dealt, p in chances.items() if dealt >= hp) for chances in (was, now))
    if percent(old, False) != percent(new, False):
        yield f"that puts {setup.fighters[blow.at].pronouns.him} down {percent(new, False)} of the time, not {percent(old, False)}"


def _aftermath(fight: Fight, state: State, blow: Blow) -> Iterator[str]:
    """The effect as it lands on a victim who is still standing."""
    setup, effect, victim = fight.setup, sheet.effect(fight.setup, blow), name_of(fight.setup, blow.at)
    marked = state
    if effect.lasts:
        rounds = [total for total, _ in _effect_dice(setup, state, blow)]
        if not max(rounds):
            yield f"{victim} has the DEX to be out of it at once"
            return
        yield f"it lasts {span(min(rounds), max(rounds))} round{'s' * (max(rounds) > 1)}"
        marked = give(state, blow.at, effect.lasts)
    later = effects.land(setup, marked, blow)
    yield from changes(setup, state, later, blow.at, blow.by)
    yield from _conditions(setup, state, later, blow)
    if later.step is Step.EXTRA_ATTACK:
        yield blow_text(setup, later, later.blow._replace(at=blow.at))
    elif effect.follows is Follows.SECOND_WEAPON:
        yield f"that is {damage_span(setup, later, later.blow)} more"
    elif effect.follows and later.step is Step.STRAY:
        yield blow_text(setup, later, later.blow)
    elif effect.follows is Follows.BREAK_OFF and not blow.by:
        yield f"if {setup.target.name} runs, {flight_text(fight, later.go(Step.BREAK_OFF))}"


def _conditions(setup: Setup, before: State, after: State, blow: Blow) -> Iterator[str]:
    at, victim = blow.at, name_of(setup, blow.at)
    new = {mark.name: mark for mark in after.marks if mark.who == at and mark != find(before, at, mark.name)}
    if any(mark.name in new for mark in ending_with(after, at, Ends.LOST_ACTION)):
        yield f"{victim} {_action_lost(setup, before, at)}"
    if "numb_arm" in new:
        yield f"{victim} would have done {damage_span(setup, before, Blow(at, blow.by))} with each"
    if "set_up" in new:
        friends = (who for who in setup.members(setup.side_of(blow.by)) if who != blow.by and before.hp[who])
        follow = min((Blow(who, at) for who in friends), key=lambda each: to_hit(setup, after, each))
        was, now = (on(to_hit(setup, state, follow)) for state in (before, after))
        yield f"{name_of(setup, follow.by)} hits {victim} on {now}, not {was}"
    if "winded" in new:
        full, half = (damage_span(setup, after, Blow(at, blow.by, winded=winded)) for winded in (False, True))
        yield f"{victim} does {half}, not {full}"
    if "blinded" in new:
        yield f"each falls on one of the {counted(sum(map(bool, after.hp)) - 1, 'other fighter')}"
    if "impaled" in new:
        yield f"{victim} loses {new['impaled'].value} HP a round"
    actions = zip(setup.encounter.timed_actions, before.timed, after.timed, strict=False)
    yield from (f"{victim} loses {action.name}" for action, was, now in actions if was is not now)
    if "fewer_thrown" in new:
        yield f"{victim} loses a {sheet.thrown(setup, before, at)[0].name}"


def _action_lost(setup: Setup, state: State, who: int) -> str:
    if who in setup.friends:
        return "can neither strike nor haul then"
    if not who:
        return "can't boost or strike then, but still rolls in a contest"
    if who in state.holders:
        return "can't strike then, but keeps a grip"
    return "can't strike then, or roll in a fresh contest"


def flight_text(fight: Fight, state: State) -> str:
    """What comes of the target's running from a state in which he may."""
    setup, blows = fight.setup, dict[int, list[str]]()
    later, he = fight.after(state, Move("flee", 0)), setup.target.pronouns.he
    while later.step is Step.OPPORTUNITY:
        striking = fight.after(later, fight.moves(later)[1])
        blows.setdefault(to_hit(setup, striking, striking.blow), []).append(name_of(setup, later.now.who))
        later = fight.after(later, PASS)
    if later.pursuits < state.pursuits:
        end = f"they catch up, with {counted(later.pursuits, 'pursuit')} left"
    else:
        end = f"{he} gets away, and the fight is over" if later.step is Step.OVER else f"{he} can't get away yet"
    hits = "; ".join(f"{listed(names)} on {on(die)}" for die, names in blows.items())
    return f"there are blows from behind ({hits}), and then {end}" if blows else f"nobody strikes: {end}"
