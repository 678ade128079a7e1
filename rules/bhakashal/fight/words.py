"""Moves, fighters and endings in the players' words."""

from typing import Literal, NamedTuple

from ...game import Ending, Move, Side
from ..bidding import RESULTS
from ..setup import Setup
from ..weapons import Weapon
from . import sheet
from .actions import USE
from .conditions import Condition, has, value
from .criticals import KEYS, Effect, effect_of
from .facts import FISTS, Facts
from .position import MOVERS, Position
from .state import Arm, State, Step, Timed, Why, result_of

Place = Literal["free", "held", "holding", "outside", "ally", "down", "gone"]

_ENDINGS = {
    Why.GOT_AWAY: "{target} gets away",
    Why.GAVE_UP: "the grapplers give up",
    Why.ROUTED: "the grapplers' morale breaks",
    Why.GRAPPLERS_DOWN: "no grappler is left standing",
    Why.TARGET_DOWN: "{target} is down",
    Why.STILL_HELD: "{target} is held when the last round ends",
    Why.STILL_FREE: "{target} is free, but still there, when the last round ends",
    Why.SPELL: "{spell} takes effect",
    Why.BOUND: "{target} has been held long enough to be bound",
}
# By step: what passing means. `{side}` is followed by a verb that `{s}` makes agree with it.
_PASSES = {
    Step.GIVE_UP: "The grapplers press on",
    Step.FREE_ATTACK: "{who} waits for them",
    Step.RACE: "{side} spend{s} no more on initiative",
    Step.BIDDING: "{side} spend{s} no more",
    Step.ESCAPE: "{who} does nothing",
    Step.HOLDER: "The holders all keep their grip",
    Step.BOOST: "{who} tries no boost",
    Step.SAVE_TOP_UP: "{who} lets the save fail",
    Step.ATTACK_TOP_UP: "{who} lets the attack stand",
    Step.RECOVER: "{who} carries on",
    Step.EFFECT: "{who} takes no effect",
    Step.EXTRA_ATTACK: "{who} makes no extra attack",
    Step.OVERBEAR: "The grapplers keep {target} upright",
    Step.BREAK_OFF: "{who} stands firm",
    Step.OPPORTUNITY: "{who} lets {target} run",
    Step.PARTING: "{who} lets them go",
    Step.APPROACH: "The grapplers try to grab {target}",
    Step.ALLY: "{who} holds back",
    Step.HAUL_TOP_UP: "{who} lets the haul fail",
    Step.MELEE: "{who} makes no attack",
    Step.OUTSIDER: "{who} stands by",
}
_VERBS = {
    "give_up": "The grapplers give up",
    "flee": "{by} flees",
    "boost": "{by} tries a boost",
    "rejoin": "{by} rejoins the hold",
    "step_out": "{by} tries to step out and strike",
    "overbear": "The grapplers bear {target} to the ground",
    "lower": "{by} spends 1 excess to lower {at}",
    "melee": "The grapplers attack, and don't grapple",
    "haul": "{by} hauls at {at}",
    "roll_effect": "{who} rolls for the effect",
}
_PAYS = {
    Step.RACE: "to lower initiative",
    Step.BIDDING: "for +1",
    Step.SAVE_TOP_UP: "for +1 on the save",
    Step.ATTACK_TOP_UP: "for +1 on the attack",
    Step.HAUL_TOP_UP: "for +1 on the haul",
}


class Status(NamedTuple):
    """What is shown of one fighter: his HP, where he is, and his conditions."""

    name: str
    hp: int
    max_hp: int
    jack: bool
    place: Place
    conditions: tuple[str, ...]

    def __str__(self) -> str:
        notes = [f"{self.hp}/{self.max_hp} HP", self.place, *["Jack"] * self.jack, *self.conditions]
        return f"{self.name}: {', '.join(notes)}"


def signed(number: int) -> str:
    """A number with its plus or minus sign."""
    return f"{number:+}".replace("-", "−")


def name_of(setup: Setup, who: int | None) -> str:
    """A fighter's name, or for None "The grapplers"."""
    return "The grapplers" if who is None else setup.fighters[who].name


def side_name(setup: Setup, side: Side) -> str:
    """The target's name, or "The grapplers", to start a sentence."""
    return name_of(setup, 0 if side is Side.TARGET else None)


def effect_named(setup: Setup, effect: int) -> Effect:
    """The effect that the engine knows by this number."""
    return effect_of(KEYS[effect], setup.encounter.criticals, setup.house_rules)


def weapon_named(setup: Setup, facts: Facts, state: State, who: int, arm: int = Arm.IN_HAND) -> Weapon:
    """The `Weapon` that a fighter would strike with."""
    if arm >= Arm.THROWN:
        return setup.target.thrown[value(state, who, Condition.FEWER_THROWN) + arm - Arm.THROWN]
    if arm == Arm.IN_HAND and sheet.first_weapon(facts, state, who).present:
        return setup.fighters[sheet.owner(state, who)].weapon or FISTS
    armed = arm == Arm.SECOND_WEAPON or (arm == Arm.IN_HAND and sheet.weapon(facts, state, who).present)
    return (armed and setup.fighters[who].second_weapon) or FISTS


def ending(setup: Setup, position: Position) -> Ending:
    """The result of a fight that is over, and its reason in words."""
    actions = zip(setup.encounter.timed_actions, position.timed, strict=False)
    spell = next((action.name for action, progress in actions if action.wins and progress is Timed.DONE), "")
    reason = _ENDINGS[Why(position.state.now.why)].format(target=setup.target.name, spell=spell)
    return Ending(RESULTS[result_of(position.state)], reason)


def condition_words(condition: Condition, left: int, worth: int) -> str:
    """A condition in words, with its uses `left`, or its amount if it is the GM's."""
    words = condition.about.words
    if condition.name.startswith("GM_"):
        return f"{signed(worth)} {words}"
    return f"{words} ×{left}" if left > 1 and condition not in (Condition.KNOCKED_BACK, Condition.VAULTED) else words


def bound_in(setup: Setup, position: Position) -> int:
    """The round at whose end this hold would end the fight."""
    return position.round + (setup.encounter.secure or 0) - position.state.held_for


def status(setup: Setup, position: Position, who: int) -> Status:
    """How one fighter stands in this position."""
    fighter, hp = setup.fighters[who], position.hp[who]
    place: Place = "free"
    if not hp:
        place = "gone" if has(position.state, who, Condition.GONE) else "down"
    elif who in setup.friends:
        place = "ally"
    elif position.held:
        place = "held" if not who else "holding" if who in position.holders else "outside"
    marks = (mark for mark in position.marks if mark.who == who and mark.name != "gone")
    conditions = [condition_words(Condition[name.upper()], left, worth) for _, name, left, worth in marks]
    if not who:
        actions = zip(setup.encounter.timed_actions, position.timed, strict=False)
        conditions += [action.name for action, progress in actions if progress is Timed.DONE]
        conditions += ["boosted"] * position.state.boosted
        if position.held and setup.encounter.secure is not None and position.step is not Step.OVER:
            conditions.append(f"bound if still held when round {bound_in(setup, position)} ends")
    return Status(fighter.name, hp, fighter.max_hp, bool(hp and fighter.jack(hp)), place, tuple(conditions))


def own(setup: Setup, who: int) -> str:
    """The word before a thing of his, just after his name: his pronoun's, or else "the"."""
    fighter = setup.fighters[who]
    return fighter.pronouns.his if fighter.pronoun or fighter.monster else "the"


def weapon_words(setup: Setup, facts: Facts, state: State, who: int, arm: int = Arm.IN_HAND) -> str:
    """What a fighter would strike with, as in "her dagger"."""
    weapon, whose = weapon_named(setup, facts, state, who, arm), own(setup, who)
    return "a fist" if weapon is FISTS and whose == "the" else f"{whose} {weapon.name}"


def _blow_words(setup: Setup, facts: Facts, position: Position, move: Move) -> str:
    who, thrown = move.by or 0, move.verb == "throw"
    by, at = name_of(setup, who), name_of(setup, move.at)
    arm = Arm.THROWN + position.state.now.thrown if thrown else Arm.IN_HAND
    weapon = weapon_words(setup, facts, position.state, who, arm)
    if thrown:
        return f"{by} throws {weapon} at {at}"
    if position.step is Step.HOLDER:
        return f"{by} tries to strike one-handed with {weapon}"
    return f"{by} strikes {at} with {weapon}"


def move_words(setup: Setup, facts: Facts, position: Position, move: Move) -> str:
    """A move as a clause that says who does what."""
    who, by, target = name_of(setup, position.who), name_of(setup, move.by), setup.target.name
    match move.verb:
        case "pass":
            side = Side.TARGET if MOVERS[position.state.waiting.mover] is Side.TARGET else Side.GRAPPLERS
            ending = "s" if side is Side.TARGET else ""
            return _PASSES[position.step].format(who=who, target=target, side=side_name(setup, side), s=ending)
        case "pay":
            return f"{by} pays 1 HP {_PAYS[position.step]}"
        case "strike" | "throw":
            return _blow_words(setup, facts, position, move)
        case "use":
            return f"{by} begins: {setup.encounter.timed_actions[USE.index(move)].name}"
        case "recover":
            return f"{by} {Condition[move.detail.upper()].about.recovery.format(his=own(setup, move.by or 0))}"
        case "effect":
            return f"{who} chooses {effect_named(setup, KEYS.index(move.detail)).words}"
    return _VERBS[move.verb].format(who=who, by=by, at=name_of(setup, move.at), target=target)
