"""Moves, fighters and endings in the players' words."""

from typing import Literal, NamedTuple

from ...game import Ending, Move, Result, Side
from ..setup import Setup
from . import sheet
from .conditions import CONDITIONS, find
from .rounds import USE
from .state import Blow, Mark, State, Step, Timed, Why
from .steps import RULES, aimed

Place = Literal["free", "held", "holding", "outside", "ally", "down", "gone"]

_ENDINGS = {
    Why.GOT_AWAY: (Result.ESCAPED, "{target} gets away"),
    Why.GAVE_UP: (Result.ESCAPED, "the grapplers give up"),
    Why.ROUTED: (Result.ESCAPED, "the grapplers' morale breaks"),
    Why.GRAPPLERS_DOWN: (Result.ESCAPED, "no grappler is left standing"),
    Why.TARGET_DOWN: (Result.HELD, "{target} is down"),
    Why.STILL_HELD: (Result.HELD, "{target} is held when the last round ends"),
    Why.STILL_FREE: (Result.STANDOFF, "{target} is free, but still there, when the last round ends"),
    Why.SPELL: (Result.ESCAPED, "{spell} takes effect"),
    Why.BOUND: (Result.HELD, "{target} has been held long enough to be bound"),
}
# By step: what passing means. `{side}` is followed by a verb that `{s}` makes agree with it.
_PASSES = {
    Step.GIVE_UP: "The grapplers press on",
    Step.FREE_ATTACK: "{who} waits for them",
    Step.RACE: "{side} spend{s} no more on initiative",
    Step.BIDDING: "{side} spend{s} no more",
    Step.ESCAPE: "{who} stays as he is",
    Step.HOLDER: "The holders all keep their grip",
    Step.BOOST: "{who} tries no boost",
    Step.SAVE_TOP_UP: "{who} lets the save fail",
    Step.ATTACK_TOP_UP: "{who} lets the attack stand",
    Step.RECOVER: "{who} carries on as he is",
    Step.EFFECT: "{who} takes no effect",
    Step.EXTRA_ATTACK: "{who} makes no extra attack",
    Step.OVERBEAR: "The grapplers hold {target} on his feet",
    Step.BREAK_OFF: "{who} stands his ground",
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
    "boost": "{by} tries to boost his bonus",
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
    return f"{number:+}".replace("-", "−")


def name_of(setup: Setup, who: int | None) -> str:
    return "The grapplers" if who is None else setup.fighters[who].name


def side_name(setup: Setup, side: Side) -> str:
    return name_of(setup, 0 if side is Side.TARGET else None)


def result_of(state: State) -> Result:
    return _ENDINGS[state.now.why][0]


def ending(setup: Setup, state: State) -> Ending:
    result, reason = _ENDINGS[state.now.why]
    actions = zip(setup.encounter.timed_actions, state.timed, strict=False)
    spell = next((action.name for action, progress in actions if action.wins and progress is Timed.DONE), "")
    return Ending(result, reason.format(target=setup.target.name, spell=spell))


def mark_words(mark: Mark) -> str:
    words = CONDITIONS[mark.name].words
    if mark.name.startswith("gm_"):
        return f"{signed(mark.value)} {words}"
    return f"{words} ×{mark.left}" if mark.left > 1 and mark.name not in ("knocked_back", "vaulted") else words


def bound_in(setup: Setup, state: State) -> int:
    """The round at whose end this hold would end the fight."""
    return state.round + (setup.encounter.secure or 0) - state.held_for


def status(setup: Setup, state: State, who: int) -> Status:
    fighter, hp = setup.fighters[who], state.hp[who]
    place: Place = "free"
    if not hp:
        place = "gone" if find(state, who, "gone") else "down"
    elif who in setup.friends:
        place = "ally"
    elif state.holders:
        place = "held" if not who else "holding" if who in state.holders else "outside"
    conditions = [mark_words(mark) for mark in state.marks if mark.who == who and mark.name != "gone"]
    if not who:
        actions = zip(setup.encounter.timed_actions, state.timed, strict=False)
        conditions += [action.name for action, progress in actions if progress is Timed.DONE]
        conditions += ["boosted"] * state.boosted
        if state.holders and setup.encounter.secure is not None and state.step is not Step.OVER:
            conditions.append(f"bound if still held when round {bound_in(setup, state)} ends")
    return Status(fighter.name, hp, fighter.max_hp, bool(hp and fighter.jack(hp)), place, tuple(conditions))


def _blow_words(setup: Setup, state: State, move: Move) -> str:
    blow: Blow = aimed(move)
    by, at = name_of(setup, blow.by), name_of(setup, blow.at)
    if move.verb == "throw":
        return f"{by} throws his {sheet.thrown(setup, state, 0)[state.now.thrown].name} at {at}"
    weapon = sheet.struck_with(setup, state, blow).name
    if state.step is Step.HOLDER:
        return f"{by} tries to strike one-handed with his {weapon}"
    return f"{by} strikes {at} with his {weapon}"


def move_words(setup: Setup, state: State, move: Move) -> str:
    who, by, target = name_of(setup, state.now.who), name_of(setup, move.by), setup.target.name
    match move.verb:
        case "pass":
            side = Side.TARGET if RULES[state.step].mover(state) is Side.TARGET else Side.GRAPPLERS
            ending = "s" if side is Side.TARGET else ""
            return _PASSES[state.step].format(who=who, target=target, side=side_name(setup, side), s=ending)
        case "pay":
            return f"{by} pays 1 HP {_PAYS[state.step]}"
        case "strike" | "throw":
            return _blow_words(setup, state, move)
        case "use":
            return f"{by} begins: {setup.encounter.timed_actions[USE.index(move)].name}"
        case "recover":
            return f"{by} {CONDITIONS[move.detail].recovery}"
        case "effect":
            return f"{who} chooses {sheet.effect(setup, state.blow._replace(effect=move.detail)).words}"
    return _VERBS[move.verb].format(who=who, by=by, at=name_of(setup, move.at), target=target)
