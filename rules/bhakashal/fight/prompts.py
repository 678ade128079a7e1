"""What a fight is waiting for, as data and in the players' words."""

from collections.abc import Sequence
from typing import NamedTuple

from ...errors import BadInput
from ...game import Mover, Side
from ..bidding import NO_ROLL, resolve
from ..groups import listed
from ..setup import Setup
from . import attacks, sheet
from .blows import in_reach
from .criticals import BY_NUMBER, EFFECTS
from .facts import Facts
from .position import MOVERS, Position
from .state import TOP_UPS, Grade, Player, State, Step, Timed, Why, timed_action
from .words import effect_named, ending, name_of, side_name, signed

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
    """What a fight is waiting for, and from whom.

    `rolls` has the roll to make now, then those that belong with it. `total` and `needs` are a top-up's.
    """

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
    Step.ESCAPE: "{who} has won the contest. Flee, or take a free action?",
    Step.OUTSIDER: "{who} is outside the hold. Rejoin it, or strike?",
    Step.HOLDER: "Does one of the holders try to strike {target}?",
    Step.BOOST: "Does {who} try a boost? Tries left: {boosts}.",
    Step.RECOVER: "Does {who} spend this round's action to recover?",
    Step.EFFECT: "{who} has a critical. Which effect is it?",
    Step.EXTRA_ATTACK: "{who} has an extra attack. On whom?",
    Step.OVERBEAR: "Do the grapplers keep {target} upright, or bear {target} to the ground?",
    Step.BREAK_OFF: "Does {who} stand firm, or break off and run?",
    Step.OPPORTUNITY: "{target} turns to run. Does {who} strike from behind?",
    Step.PARTING: "The grapplers run. Does {who} attack them as they go?",
    Step.APPROACH: "Do the grapplers try to grab {target}, or attack?",
    Step.ALLY: "What does {who} do to help {target}?",
    Step.MELEE: "Whom does {who} attack?",
}


def _attack_needs(critical: int) -> Needs:
    lower = ((attacks.HALF_HIT, GRADES[Grade.HALF]), (attacks.FULL_HIT, GRADES[Grade.HIT]))
    return (*(need for need in lower if need[0] < critical), (critical, GRADES[Grade.CRITICAL]))


def _contest_needs(critical: int) -> Needs:
    return ((critical, GRADES[Grade.CRITICAL]),)


def _blow_roll(setup: Setup, facts: Facts, position: Position) -> Roll:
    state, blow = position.state, position.blow
    victim, effect = name_of(setup, blow.at), effect_named(setup, blow.effect)
    match position.step:
        case Step.STRAY:
            faces = tuple((face, name_of(setup, who)) for face, who in enumerate(listed(in_reach(state)), start=1))
            return Roll(blow.by, "blind swing", 1, len(faces), faces=faces)
        case Step.ATTACK:
            bonus, critical = attacks.aim(facts, state, blow)
            return Roll(blow.by, f"attack on {victim}", 1, 20, bonus, needs=_attack_needs(critical))
        case Step.EFFECT_ROLL:
            faces = tuple((number, EFFECTS[BY_NUMBER[number]].words) for number in listed(state.waiting.faces))
            return Roll(blow.by, "effect", 1, 20, faces=faces)
        case Step.EFFECT_DICE if effect.dice:
            name = f"rounds that {victim} is {effect.lasts}" if effect.lasts else f"extra damage to {victim}"
            bonus = attacks.effect_dice_bonus(facts, state, blow)
            return Roll(blow.by, name, effect.dice.number, effect.dice.sides, bonus)
    harm = attacks.harm(facts, state, blow)
    halved = ("", " (halved)", " (halved twice)")[harm.halvings]
    return Roll(blow.by, f"damage to {victim}{halved}", harm.dice, harm.sides, harm.bonus, harm.times, least=1)


def _initiative_rolls(facts: Facts, state: State) -> list[Roll]:
    whose = (0, *listed(sheet.racers(facts, state))) if sheet.is_ordinary(state) else (0, None)
    dice = range(state.now.rolled, len(whose))
    return [Roll(whose[die], "initiative", 1, 6, sheet.initiative_bonus(facts, state, die), least=1) for die in dice]


def rolls(setup: Setup, facts: Facts, position: Position) -> Sequence[Roll]:
    """The roll that is wanted now, then those that belong with it."""
    state, now, waiting = position.state, position.state.now, position.state.waiting
    needs = _contest_needs(setup.house_rules.critical)
    match position.step:
        case Step.INITIATIVE:
            return _initiative_rolls(facts, state)
        case Step.TIE:
            ways = waiting.target_ways, waiting.sides - waiting.target_ways
            faces = tuple((roll, side_name(setup, side)) for roll, side in enumerate(Side) if ways[roll])
            return [Roll(None, "initiative again", 1, 6, faces=faces)]
        case Step.CONTEST:
            rolling = [who for who in (0, *listed(sheet.rollers(facts, state))) if who >= now.rolled]
            return [Roll(who, "grapple", 1, 20, sheet.contest_bonus(facts, state, who), needs=needs) for who in rolling]
        case Step.SAVE:
            name = _SAVES.get(Why(now.why)) or f"save against {effect_named(setup, now.blow.effect).words}"
            return [Roll(now.who, name, 1, 20, sheet.pending_save_bonus(facts, state), needs=_SAVE_NEEDS)]
        case Step.HAUL:
            name = f"haul at {name_of(setup, now.blow.at)}"
            return [Roll(now.who, name, 1, 20, sheet.contest_bonus(facts, state, now.who), needs=needs)]
        case Step.COILS:
            name, plus = f"crushing damage to {setup.target.name}", facts.fighters[now.who].coils.plus
            return [Roll(now.who, name, waiting.count, waiting.sides, plus, least=0)]
        case Step.MORALE:
            return [Roll(None, "morale", 1, 20, needs=((facts.morale, "steady nerves"),))]
        case Step.HEALING:
            plus = facts.timed[timed_action(state, Timed.BEGUN)].heals.plus
            return [Roll(0, "healing", waiting.count, waiting.sides, plus)]
    return [_blow_roll(setup, facts, position)]


def _listed(needs: Needs) -> str:
    return ", ".join(f"{total} for {what}" for total, what in needs)


def _roll_text(setup: Setup, facts: Facts, position: Position, roll: Roll) -> str:
    if position.step is Step.TIE:
        sides = Player.TARGET, Player.GRAPPLERS
        target, grapplers = (signed(sheet.initiative_modifier(facts, position.state, side)) for side in sides)
        dice = f"{setup.target.name} d6 {target}, grapplers d6 {grapplers}"
        return f"Initiative is tied. Roll again, with no HP, until one side is lower: {dice}. Who wins?"
    text = f"{name_of(setup, roll.who)}: {roll.name}, {roll}"
    if position.step is Step.STRAY:
        return f"{text} ({', '.join(f'{face} {name}' for face, name in roll.faces)})."
    if position.step is Step.EFFECT_ROLL:
        return f"{text}. Roll again on {', '.join(str(n) for n in range(1, 21) if n not in dict(roll.faces))}."
    return f"{text} ({_listed(roll.needs)})." if roll.needs else f"{text}."


def _bid_text(setup: Setup, position: Position, side: Side) -> str:
    turn = f"{side_name(setup, side)} may spend"
    if race := position.race:
        return f"Initiative: {setup.target.name} {race.scores[0]}, grapplers {race.scores[1]}; low wins. {turn} HP."
    scores = [f"{name_of(setup, who)} {score}" for who, score in enumerate(position.scores) if score != NO_ROLL]
    result, reason = resolve(position.scores, position.held, setup.house_rules)
    return f"{', '.join(scores)}. As it stands: {result} ({reason}). {turn}."


def prompt(setup: Setup, facts: Facts, position: Position) -> Prompt:
    """What the fight is waiting for, in words: a question, a roll, or its result."""
    state, now, step = position.state, position.state.now, position.step
    if step is Step.OVER:
        result, reason = ending(setup, position)
        return Prompt(step, None, None, f"Result: {result} ({reason}).")
    mover, name = MOVERS[state.waiting.mover], name_of(setup, now.who)
    if not isinstance(mover, Side):
        waiting = tuple(rolls(setup, facts, position))
        return Prompt(step, mover, waiting[0].who, _roll_text(setup, facts, position, waiting[0]), waiting)
    who = now.who or (0 if mover is Side.TARGET else None)
    if step in (Step.RACE, Step.BIDDING):
        return Prompt(step, mover, who, _bid_text(setup, position, mover))
    if step in TOP_UPS:
        kind, needs = {
            Step.SAVE_TOP_UP: ("save", _SAVE_NEEDS),
            Step.ATTACK_TOP_UP: ("attack", _attack_needs(now.need)),
            Step.HAUL_TOP_UP: ("haul", _contest_needs(now.need)),
        }[step]
        short = _listed(tuple(need for need in needs if need[0] > now.total))
        text = (
            f"{name}'s {kind} is {now.total}, and it takes {short}. Does {setup.fighters[now.who].pronouns.he} pay HP?"
        )
        return Prompt(step, mover, who, text, total=now.total, needs=needs)
    question = _QUESTIONS[step]
    if step is Step.OUTSIDER and not state.waiting.moves[0]:
        question = "{who} has no hold on {target}. Strike, or stand by?"
    elif step is Step.FREE_ATTACK and state.melee:
        question = "The grapplers attack. Does {who} begin something in place of a blow?"
    boosts = facts.boost_tries - state.boosts
    return Prompt(step, mover, who, question.format(who=name, target=setup.target.name, boosts=boosts))
