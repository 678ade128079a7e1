"""What a move or a roll did: the events that the step recorded, in words."""

from ...game import Move, Result
from ..bidding import resolve
from ..groups import listed
from ..setup import Setup
from .conditions import Condition, value
from .engine import advance
from .events import Entry, Event
from .facts import Facts
from .moves import code_of
from .position import Position
from .prompts import GRADES, rolls
from .state import Grade, Player, Step, Timed
from .words import condition_words, ending, move_words, name_of

_RESULTS = {Result.ESCAPED: "{} wins the contest", Result.HELD: "{} is held", Result.STANDOFF: "A stand-off"}
_TIMED = {Timed.DONE: "{} takes effect", Timed.LOST: "{} is lost", Timed.READY: "{} is interrupted, but not lost"}
_JACK = ("", ": below half, which means the Jack", ": the Jack is gone")
_TOLD_OTHERWISE = (Condition.OVERBORNE, Condition.HAULED, Condition.FREED)


def narrate(setup: Setup, facts: Facts, before: Position, entry: Move | int) -> list[str]:
    """Sentences that tell a move or a roll, and all that comes of it."""
    if isinstance(entry, Move):
        said = move_words(setup, facts, before, entry)
    elif before.step is Step.TIE:
        said = "Initiative is rolled again"
    else:
        roll = rolls(setup, facts, before)[0]
        said = f"{name_of(setup, roll.who)}, {roll.name}: {roll.echo(entry)}"
    recording, state = facts.copied(), before.state.copied()
    recording.log.recording = True
    advance(recording, state, code_of(entry) if isinstance(entry, Move) else entry)
    after = Position(state)
    events = (_words(setup, before, event, after) for event in recording.log.entries[: recording.log.count])
    return [f"{line}." for line in (said, *events) if line]


def _words(setup: Setup, before: Position, entry: Entry, after: Position) -> str:
    """One event, or nothing if it goes without saying."""
    target, what = setup.target.name, entry.what
    if entry.event == Event.INITIATIVE:
        return f"{target} wins initiative" if entry.who == Player.TARGET else "The grapplers win initiative"
    fighter = setup.fighters[entry.who]
    name = fighter.name
    match Event(entry.event):
        case Event.HP if not entry.more:
            return f"{name} is down"
        case Event.HP if entry.more != what:
            jack = _JACK[fighter.jack(entry.more) - fighter.jack(what)]
            return f"{name} has {entry.more} HP{jack}"
        case Event.CONDITION if what not in _TOLD_OTHERWISE:
            return f"{name}: {condition_words(Condition(what), entry.more, value(after.state, entry.who, what))}"
        case Event.OUTSIDE:
            return f"{name} is outside the hold"
        case Event.TIMED if entry.more in _TIMED:
            return _TIMED[Timed(entry.more)].format(setup.encounter.timed_actions[what].name)
        case Event.MELEE_ORDER:
            order = (name_of(setup, who) for who in (*listed(what), 0, *listed(entry.more)))
            return f"They strike in this order: {', '.join(order)}"
        case Event.CONTEST if before.bidding:
            result, reason = resolve(before.bidding.scores, before.held, setup.house_rules)
            return f"{_RESULTS[result].format(target)}: {reason}"
        case Event.SAVE:
            return f"{name} {'makes' if what else 'fails'} the save"
        case Event.HAUL:
            return f"{name} is hauled off" if what else f"{name} holds on"
        case Event.ATTACK:
            return f"That is {GRADES[Grade(what)]}"
        case Event.DAMAGE:
            return f"{name} takes {what}"
        case Event.MORALE:
            return "The grapplers stand firm" if what else "The grapplers break and run"
        case Event.TURNS_BACK if after.step is Step.OPPORTUNITY:
            return f"They can strike at {fighter.pronouns.his} back"
        case Event.PULLED_FREE if after.standing:
            return f"{target} is pulled free"
        case Event.CAUGHT_UP:
            return f"The grapplers catch {target} up"
        case Event.ROUND:
            return f"Round {what} begins"
        case Event.OVER:
            return f"The fight is over: {ending(setup, after).reason}"
    return ""
