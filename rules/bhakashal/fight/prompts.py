"""What a fight is waiting for, as data and in the players' words."""

from collections.abc import Sequence
from typing import NamedTuple, cast

from ...errors import BadInput
from ...game import PASS, Mover, Side
from ..bidding import NO_ROLL, resolve
from ..setup import Setup
from ..weapons import read_dice
from . import sheet
from .blows import in_reach
from .criticals import BY_NUMBER, EFFECTS
from .grapple import OPENERS, bidding_of, healing, race_of
from .rounds import coils
from .state import TOP_UPS, Grade, State, Step, Why
from .steps import RULES, Choice, Throw
from .words import ending, name_of, side_name, signed

Needs = tuple[tuple[int, str], ...]


class Roll(NamedTuple):
    """One roll. `needs` gives the totals that matter, lowest first; `faces` names outcomes that are no sum."""

    who: int | None
    name: str
    count: int  # type: ignore[assignment]  # hides tuple.count, which nobody wants of a roll
    sides: int
    bonus: int = 0
    times: int = 1
    needs: Needs = ()
    faces: Needs = ()
    least: int | None = None  # a total is never lower

    @property
    def dice(self) -> str:
        return f"{self.count if self.count > 1 else ''}d{self.sides}"

    def total(self, die: int) -> int:
        total = die * self.times + self.bonus
        return total if self.least is None else max(self.least, total)

    def die(self, total: int) -> int:
        """What the dice showed, if they came to `total` with the bonus."""
        lowest, highest = self.count, self.count * self.sides
        for die in range(lowest, highest + 1):
            if self.total(die) == total:
                return die
        steps = f", in steps of {self.times}" if self.times > 1 else ""
        raise BadInput(f"{self} can't total {total}: it runs from {self.total(lowest)} to {self.total(highest)}{steps}")

    def echo(self, die: int) -> str:
        if self.faces:
            return dict(self.faces)[die]
        if self.times == 1 and not self.bonus:
            return str(die)
        plain = die * self.times + self.bonus
        raised = f", which counts as {self.least}" if plain != self.total(die) else ""
        return f"{self._sum(str(die))} = {str(plain).replace('-', '−')}{raised}"

    def __str__(self) -> str:
        return self._sum(self.dice)

    def _sum(self, dice: str) -> str:
        doubled = f"{dice} × {self.times}" if self.times > 1 else dice
        return f"{doubled} {signed(self.bonus)[0]} {abs(self.bonus)}" if self.bonus else doubled


class Prompt(NamedTuple):
    """`rolls` has the roll to make now, then those that belong with it. `total` and `needs` are a top-up's."""

    step: Step
    mover: Mover
    who: int | None
    text: str
    rolls: tuple[Roll, ...] = ()
    total: int | None = None
    needs: Needs = ()


GRADES = {Grade.MISS: "a miss", Grade.HALF: "half damage", Grade.HIT: "a hit", Grade.CRITICAL: "a critical"}
_SAVE_NEEDS: Needs = ((sheet.SAVE, "a save"),)
_SAVES = {Why.STEP_OUT: "save to step out", Why.ONE_HAND: "save to strike one-handed", Why.BOOST: "save for the boost"}
_QUESTIONS = {
    Step.GIVE_UP: "Do the grapplers go for {target}, or give up?",
    Step.FREE_ATTACK: "The grapplers close in. What does {who} do first?",
    Step.ESCAPE: "{who} has won the contest. Does he flee, or take a free action?",
    Step.OUTSIDER: "{who} is outside the hold. Does he rejoin it, or strike?",
    Step.HOLDER: "Does one of the holders try to strike {target}?",
    Step.BOOST: "Does {who} try to boost his bonus? Tries left: {boosts}.",
    Step.RECOVER: "Does {who} spend this round's action to recover?",
    Step.EFFECT: "{who} has a critical. Which effect does he take?",
    Step.EXTRA_ATTACK: "{who} has an extra attack. Whom does he strike?",
    Step.OVERBEAR: "Do the grapplers hold {target} on his feet, or bear him to the ground?",
    Step.BREAK_OFF: "Does {who} stand his ground, or break off and run?",
    Step.OPPORTUNITY: "{target} turns to run. Does {who} strike at his back?",
    Step.PARTING: "The grapplers run. Does {who} attack them as they go?",
    Step.APPROACH: "Do the grapplers try to grab {target}, or attack?",
    Step.ALLY: "What does {who} do to help {target}?",
    Step.MELEE: "Whom does {who} attack?",
}


def _attack_needs(critical: int) -> Needs:
    lower = ((sheet.HALF_HIT, GRADES[Grade.HALF]), (sheet.FULL_HIT, GRADES[Grade.HIT]))
    return (*(need for need in lower if need[0] < critical), (critical, GRADES[Grade.CRITICAL]))


def _contest_needs(critical: int) -> Needs:
    return ((critical, GRADES[Grade.CRITICAL]),)


def _blow_roll(setup: Setup, state: State) -> Roll:
    blow = state.blow
    victim, effect = name_of(setup, blow.at), sheet.effect(setup, blow)
    match state.step:
        case Step.STRAY:
            faces = tuple((face, name_of(setup, who)) for face, who in enumerate(in_reach(state), start=1))
            return Roll(blow.by, "blind swing", 1, len(faces), faces=faces)
        case Step.ATTACK:
            bonus, critical = sheet.aim(setup, state, blow)
            return Roll(blow.by, f"attack on {victim}", 1, 20, bonus, needs=_attack_needs(critical))
        case Step.EFFECT_ROLL:
            numbers = cast(Throw, RULES[state.step]).chances(setup, state)
            return Roll(blow.by, "effect", 1, 20, faces=tuple((n, EFFECTS[BY_NUMBER[n]].words) for n, _ in numbers))
        case Step.EFFECT_DICE if effect.dice:
            name = f"rounds that {victim} is {effect.lasts}" if effect.lasts else f"extra damage to {victim}"
            bonus = sheet.effect_dice_bonus(setup, state, blow)
            return Roll(blow.by, name, effect.dice.number, effect.dice.sides, bonus)
    number, sides, _ = sheet.damage_dice(setup, state, blow)
    halved = ("", " (halved)", " (halved twice)")[(blow.grade is Grade.HALF) + blow.winded]
    bonus = sheet.damage_bonus(setup, state, blow)
    return Roll(blow.by, f"damage to {victim}{halved}", number, sides, bonus, effect.times, least=1)


def rolls(setup: Setup, state: State) -> Sequence[Roll]:
    now = state.now
    match now.step:
        case Step.INITIATIVE:
            dice = sheet.initiative_dice(setup, state)[len(now.scores) :]
            return [Roll(who, "initiative", 1, 6, bonus, least=1) for who, bonus in dice]
        case Step.TIE:
            outcomes = cast(Throw, RULES[now.step]).chances(setup, state)
            faces = tuple((roll, side_name(setup, OPENERS[roll])) for roll, _ in outcomes)
            return [Roll(None, "initiative again", 1, 6, faces=faces)]
        case Step.CONTEST:
            needs = _contest_needs(setup.house_rules.critical)
            waiting = [who for who in (0, *sheet.rollers(setup, state)) if who >= len(now.scores)]
            return [Roll(who, "grapple", 1, 20, sheet.grapple_bonus(setup, state, who), needs=needs) for who in waiting]
        case Step.SAVE:
            name = _SAVES.get(now.why) or f"save against {sheet.effect(setup, state.blow).words}"
            return [Roll(now.who, name, 1, 20, sheet.pending_save_bonus(setup, state), needs=_SAVE_NEEDS)]
        case Step.HAUL:
            name, needs = f"haul at {name_of(setup, state.blow.at)}", _contest_needs(setup.house_rules.critical)
            return [Roll(now.who, name, 1, 20, sheet.grapple_bonus(setup, state, now.who), needs=needs)]
        case Step.COILS:
            return [Roll(now.who, f"crushing damage to {setup.target.name}", *coils(setup, state), least=0)]
        case Step.MORALE:
            return [Roll(None, "morale", 1, 20, needs=((setup.encounter.morale or 0, "steady nerves"),))]
        case Step.HEALING:
            return [Roll(0, "healing", *read_dice(healing(setup, state)))]
    return [_blow_roll(setup, state)]


def _listed(needs: Needs) -> str:
    return ", ".join(f"{total} for {what}" for total, what in needs)


def _roll_text(setup: Setup, state: State, roll: Roll) -> str:
    if state.step is Step.TIE:
        his, theirs = map(signed, sheet.initiative_modifiers(setup, state))
        again = f"Roll again, with no HP, until one side is lower: {setup.target.name} d6 {his}, grapplers d6 {theirs}"
        return f"Initiative is tied. {again}. Who wins?"
    text = f"{name_of(setup, roll.who)}: {roll.name}, {roll}"
    if state.step is Step.STRAY:
        return f"{text} ({', '.join(f'{face} {name}' for face, name in roll.faces)})."
    if state.step is Step.EFFECT_ROLL:
        return f"{text}. Roll again on {', '.join(str(n) for n in range(1, 21) if n not in dict(roll.faces))}."
    return f"{text} ({_listed(roll.needs)})." if roll.needs else f"{text}."


def _bid_text(setup: Setup, state: State, side: Side) -> str:
    turn = f"{side_name(setup, side)} may spend"
    if state.step is Step.RACE:
        his, theirs = race_of(state).scores
        return f"Initiative: {setup.target.name} {his}, grapplers {theirs}; low wins. {turn} HP."
    bidding = bidding_of(state)
    scores = [f"{name_of(setup, who)} {score}" for who, score in enumerate(bidding.scores) if score != NO_ROLL]
    result, reason = resolve(bidding.scores, bidding.held, setup.house_rules)
    return f"{', '.join(scores)}. As it stands: {result} ({reason}). {turn}."


def prompt(setup: Setup, state: State) -> Prompt:
    now, step = state.now, state.step
    if step is Step.OVER:
        result, reason = ending(setup, state)
        return Prompt(step, None, None, f"Result: {result} ({reason}).")
    mover, name = RULES[step].mover(state), name_of(setup, now.who)
    if not isinstance(mover, Side):
        waiting = tuple(rolls(setup, state))
        return Prompt(step, mover, waiting[0].who, _roll_text(setup, state, waiting[0]), waiting)
    who = now.who or (0 if mover is Side.TARGET else None)
    if step in (Step.RACE, Step.BIDDING):
        return Prompt(step, mover, who, _bid_text(setup, state, mover))
    if step in TOP_UPS:
        kind, needs = {
            Step.SAVE_TOP_UP: ("save", _SAVE_NEEDS),
            Step.ATTACK_TOP_UP: ("attack", _attack_needs(now.need)),
            Step.HAUL_TOP_UP: ("haul", _contest_needs(now.need)),
        }[step]
        short = _listed(tuple(need for need in needs if need[0] > now.total))
        text = f"{name}'s {kind} is {now.total}, and he needs {short}. Does he pay HP?"
        return Prompt(step, mover, who, text, total=now.total, needs=needs)
    boosts = sheet.boost_tries(setup) - state.boosts
    question = _QUESTIONS[step]
    if step is Step.OUTSIDER and PASS in cast(Choice, RULES[step]).legal(setup, state):
        question = "{who} has no hold on {target}. Does he strike?"
    elif step is Step.FREE_ATTACK and state.melee:
        question = "The grapplers attack. Does {who} begin something in place of his blow?"
    return Prompt(step, mover, who, question.format(who=name, target=setup.target.name, boosts=boosts))
