"""What a move or a roll did, worked out from the states before and after it."""

from collections.abc import Iterator

from ...game import PASS, Move, Result, Side
from ..bidding import Stage, resolve
from ..setup import Setup
from . import sheet
from .conditions import find
from .flight import FLEE
from .prompts import GRADES, rolls
from .state import TOP_UPS, State, Step, Timed, Why
from .words import ending, mark_words, move_words, name_of, side_name

_INITIATIVE = (Step.INITIATIVE, Step.RACE, Step.TIE)
_SAVES = (Step.SAVE, Step.SAVE_TOP_UP)
_ATTACKS = (Step.ATTACK, Step.ATTACK_TOP_UP)
_HAULS = (Step.HAUL, Step.HAUL_TOP_UP)
_RESULTS = {Result.ESCAPED: "{} wins the contest", Result.HELD: "{} is held", Result.STANDOFF: "A stand-off"}
_TIMED = {Timed.DONE: "{} takes effect", Timed.LOST: "{} is lost", Timed.READY: "{} is interrupted, but not lost"}


def narrate(setup: Setup, before: State, entry: Move | int, after: State) -> list[str]:
    if isinstance(entry, Move):
        said = move_words(setup, before, entry)
    elif before.step is Step.TIE:
        said = "Initiative is rolled again"
    else:
        roll = rolls(setup, before)[0]
        said = f"{name_of(setup, roll.who)}, {roll.name}: {roll.echo(entry)}"
    lines = (
        said,
        *_verdict(setup, before, entry, after),
        *_fighters(setup, before, after),
        *_fight(setup, before, after),
    )
    return [f"{line}." for line in lines]


def _verdict(setup: Setup, before: State, entry: Move | int, after: State) -> Iterator[str]:
    """How the roll or the bidding came out, if this entry settled it."""
    now, step = before.now, before.step
    if step in _INITIATIVE and after.step not in _INITIATIVE and after.first:
        yield f"{side_name(setup, after.first)} {'wins' if after.first is Side.TARGET else 'win'} initiative"
    elif after.step is Step.MELEE and step is not Step.MELEE and not (before.queue or before.then):
        order = ", ".join(name_of(setup, who) for who in (after.now.who, *after.queue))
        yield f"They strike in this order: {order}"
    elif now.bidding and entry == PASS and now.bidding.stage is Stage.ANSWERING:
        result, reason = resolve(now.bidding.scores, now.bidding.held, setup.house_rules)
        yield f"{_RESULTS[result].format(setup.target.name)}: {reason}"
    elif step in _SAVES + _ATTACKS + _HAULS and after.step not in TOP_UPS:
        total, need = now.total + (entry != PASS), now.need
        if isinstance(entry, int):
            roll = rolls(setup, before)[0]
            total, need = roll.total(entry), roll.needs[-1][0]
        if step in _SAVES:
            yield f"{name_of(setup, now.who)} {'makes' if total >= need else 'fails'} the save"
        elif step in _HAULS:
            holder = name_of(setup, before.blow.at)
            yield f"{holder} is hauled off" if total >= need else f"{holder} keeps his grip"
        else:
            yield f"That is {GRADES[sheet.grade(total, need)]}"
    elif step is Step.DAMAGE and isinstance(entry, int):
        yield f"{name_of(setup, before.blow.at)} takes {sheet.damage(setup, before, before.blow, entry)}"
    elif step is Step.MORALE and isinstance(entry, int):
        routed = after.now.why is Why.ROUTED
        yield "The grapplers break and run" if routed else "The grapplers stand firm"
    elif entry == FLEE and after.step is Step.OPPORTUNITY:
        yield "He has turned his back on them"


def _fighters(setup: Setup, before: State, after: State) -> Iterator[str]:
    for who, fighter in enumerate(setup.fighters):
        name, was, hp = fighter.name, before.hp[who], after.hp[who]
        if was and not hp:
            yield f"{name} is down"
        elif hp != was:
            jack = ("", ": below half, so he takes the Jack", ": he loses the Jack")[
                fighter.jack(hp) - fighter.jack(was)
            ]
            yield f"{name} has {hp} HP{jack}"
        if hp and after.holders and who in before.holders and who not in after.holders:
            yield f"{name} is outside the hold"
    for mark in after.marks:
        old = find(before, mark.who, mark.name)
        if mark.name not in ("overborne", "hauled", "freed") and (
            old is None or old.left < mark.left or old.value != mark.value
        ):
            yield f"{name_of(setup, mark.who)}: {mark_words(mark)}"
    for action, earlier, progress in zip(setup.encounter.timed_actions, before.timed, after.timed, strict=False):
        if progress is not earlier and progress in _TIMED:
            yield _TIMED[progress].format(action.name)


def _fight(setup: Setup, before: State, after: State) -> Iterator[str]:
    helping = before.then is not None and before.then.step is Step.ALLIES
    if helping and before.holders and not after.holders and after.hp[0] and after.standing:
        yield f"{setup.target.name} is pulled free"
    if after.pursuits < before.pursuits:
        yield f"The grapplers catch {setup.target.name} up"
    if after.step is Step.OVER:
        yield f"The fight is over: {ending(setup, after).reason}"
    elif after.round != before.round:
        yield f"Round {after.round} begins"
