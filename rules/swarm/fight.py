"""A swarm's whole encounter as a game."""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

from ..game import CHANCE, PASS, Ending, Health, Move, Mover, Result, Side
from . import rolls
from .ranks import Hp, Ranks
from .setup import LineUp

HOLD_BACK = Move("hold back")
FORCE = Move("force through")
DIVE = Move("dive in")


class Step(IntEnum):
    """A round's steps, in order. Those that don't apply are skipped."""

    AID = 0  # the defender, if he is free and attacks, and then each ally, chooses what to do
    BLOW = 1  # that attack is rolled: the roll is the HP that it takes, 0 on a miss
    APPROACH = 2  # the swarm holds back or forces through
    BAY = 3  # the defender chooses whom to keep at bay, one by one
    AIM = 4  # or whom to wound, all before any damage is rolled
    WOUND = 5  # the roll is the HP that one of them loses
    PILE = 6  # the combined attack and all the grapple dice: the roll is the Pin Total that they leave


_MOVERS: tuple[Mover, ...] = (Side.TARGET, CHANCE, Side.GRAPPLERS, Side.TARGET, Side.TARGET, CHANCE, CHANCE)


class Pile(NamedTuple):
    """A position. `total` changes only at a round's end, so it also says whether he began this round grappled."""

    round: int
    total: int
    hp: Hp  # as `Ranks` keeps them, less those in `aimed`
    step: Step
    actor: int = 0  # in AID and BLOW: 0 for the defender, then the allies
    diving: tuple[int, ...] = ()  # the allies who dive in, numbered from 1
    at_bay: tuple[int, ...] = ()  # by kind
    aimed: tuple[tuple[int, int], ...] = ()  # the kind and HP of each attacker who is about to be hurt


class Fight:
    """The swarm against the defender and his allies, until he is pinned, they are dead or the last round ends."""

    def __init__(self, setup: LineUp) -> None:
        self.setup = setup
        self.rounds = setup.encounter.rounds
        self.ranks = Ranks(setup)
        self.defender = setup.target
        numbers = range(1, len(setup.grapplers) + 1)
        self._bay, self._wound, self._attack = (
            [Move(verb, at=number) for number in numbers] for verb in ("keep at bay", "wound", "attack")
        )
        self.actions = (PASS, HOLD_BACK, FORCE, DIVE, *self._bay, *self._wound, *self._attack)
        self._openings = [self._next_step(grappled, actor=0) for grappled in (False, True)]
        self._totals: dict[tuple[object, ...], rolls.Chances] = {}

    def start(self) -> Pile:
        total = self.setup.encounter.pin_total
        return Pile(0, total, tuple(attacker.hp for attacker in self.setup.grapplers), *self._openings[total > 0])

    def rewound(self, state: Pile) -> Pile:
        return Pile(0, *state[1:])

    def mover(self, state: Pile) -> Mover:
        if state.round >= self.rounds or state.total > self.defender.str_score or not (any(state.hp) or state.aimed):
            return None
        return _MOVERS[state.step]

    def moves(self, state: Pile) -> Sequence[Move]:
        ranks, hp = self.ranks, state.hp
        if state.step is Step.AIM:
            return [self._wound[place] for place in ranks.distinct(hp, ranks.front(hp, len(state.aimed)))]
        if state.step is Step.APPROACH:
            return HOLD_BACK, FORCE
        if state.step is Step.BAY:
            return [self._bay[kind] for kind in dict.fromkeys(self._piling_on(state))]
        attacks = [self._attack[place] for place in ranks.distinct(hp, ranks.front(hp))]
        return [PASS, DIVE, *attacks] if state.actor and self._struggles(state) else [PASS, *attacks]

    def after(self, state: Pile, move: Move) -> Pile:
        if move.at is None:
            if state.step is Step.APPROACH:
                return self._choosing(state._replace(step=Step.AIM if move == FORCE else Step.BAY))
            return self._aided(state._replace(diving=(*state.diving, state.actor)) if move == DIVE else state)
        place = move.at - 1
        if state.step is Step.BAY:
            return self._choosing(state._replace(at_bay=tuple(sorted((*state.at_bay, place)))))
        round, total, hp, step, actor, diving, _, aimed = state
        aimed = tuple(sorted((*aimed, (self.ranks.kinds[place], hp[place]))))
        hp = self.ranks.without(hp, place)
        if step is Step.AID:
            return Pile(round, total, hp, Step.BLOW, actor, diving, (), aimed)
        return self._choosing(Pile(round, total, hp, step, actor, diving, (), aimed))

    def chances(self, state: Pile) -> Sequence[tuple[int, float]]:
        if state.step is Step.PILE:
            question = (state.total, state.diving, *self._piling_on(state))
            if question not in self._totals:
                self._totals[question] = rolls.totals_after(state.total, self._changes(state), self.defender.str_score)
            return self._totals[question]
        kind, left = state.aimed[0]
        if state.step is Step.WOUND:
            return rolls.damage(1, left)
        return rolls.damage(rolls.hit_chance(self.blow_bonus(state), self.setup.grapplers[kind].ac), left)

    def blow_bonus(self, state: Pile) -> int:
        return self.setup.allies[state.actor - 1].to_hit if state.actor else self.defender.bab + self.setup.str_mod

    def after_roll(self, state: Pile, roll: int) -> Pile:
        round, total, hp, step, actor, diving, _, aimed = state
        if not aimed:
            step, actor = self._openings[roll > 0]
            return Pile(round + 1, roll, hp, step, actor)
        (kind, left), aimed = aimed[0], aimed[1:]
        hp = self.ranks.rejoined(hp, kind, left - roll)
        if step is Step.BLOW:
            return self._aided(Pile(round, total, hp, step, actor, diving))
        return Pile(round, total, hp, step if aimed else Step.PILE, actor, diving, (), aimed)

    def ending(self, state: Pile) -> Ending:
        if not any(state.hp):
            return Ending(Result.ESCAPED, "every attacker is dead")
        if state.total > self.defender.str_score:
            return Ending(Result.HELD, "the Pin Total is above his STR score")
        if state.total:
            return Ending(Result.STANDOFF, "he is grappled when the last round ends")
        return Ending(Result.ESCAPED, "he is free when the last round ends")

    def health(self, state: Pile, side: Side) -> Health:
        if side is Side.TARGET:
            return Health(self.defender.hp, 0)  # a grapple takes no HP
        hp = self.everyone(state)
        return Health(sum(hp), sum([2 * left < each.hp for left, each in zip(hp, self.setup.grapplers, strict=True)]))

    def everyone(self, state: Pile) -> Hp:
        """Every attacker's HP, with those who are about to be hurt."""
        hp = state.hp
        for kind, left in state.aimed:
            hp = self.ranks.rejoined(hp, kind, left)
        return hp

    def features(self, state: Pile) -> Sequence[float]:
        numbers = [(self.rounds - state.round) / self.rounds, state.total / (self.defender.str_score + 1)]
        numbers += [float(state.step is step) for step in Step]
        for ally in range(1, len(self.setup.allies) + 1):
            numbers += [float(state.actor == ally), float(ally in state.diving)]
        for place, (left, attacker) in enumerate(zip(state.hp, self.setup.grapplers, strict=True)):
            kind = self.ranks.kinds[place]
            aimed = [hp for whose, hp in state.aimed if whose == kind][place - kind :] or [0]
            numbers += [left / attacker.hp, aimed[0] / attacker.hp, float(state.at_bay.count(kind) > place - kind)]
        return numbers

    def describe(self, state: Pile) -> str:
        name, hp = self.defender.name, self.everyone(state)
        lines = [f"{name}: Pin Total {state.total} against STR {self.defender.str_score}"]
        for kind, end in self.ranks.ends.items():
            living = ", ".join(str(left) for left in hp[kind:end] if left)
            at_bay = f"; {state.at_bay.count(kind)} at bay" if kind in state.at_bay else ""
            aimed = ", ".join(str(left) for whose, left in state.aimed if whose == kind)
            aimed = aimed and f"; aimed at: {aimed}"
            lines.append(f"{self.ranks.name(kind)}: {f'{living} HP' if living else 'dead'}{at_bay}{aimed}")
        lines += [f"{self.setup.allies[ally - 1].name} dives in" for ally in state.diving]
        if self.mover(state) is None:
            result, reason = self.ending(state)
            return "\n".join([*lines, f"Result: {self.setup.RESULT_NAMES[result]} ({reason})."])
        return "\n".join([f"Round {state.round + 1} of {self.rounds}", *lines])

    def _next_step(self, grappled: bool, actor: int) -> tuple[Step, int]:
        """The step that comes once all before `actor` have acted, and its actor."""
        if actor == 0 and (grappled or not self.defender.attacks):
            actor = 1
        if actor <= len(self.setup.allies):
            return Step.AID, actor
        return Step.APPROACH if self.defender.fends_off and not grappled else Step.PILE, 0

    def _aided(self, state: Pile) -> Pile:
        step, actor = self._next_step(state.total > 0, state.actor + 1)
        return Pile(state.round, state.total, state.hp, step, actor, state.diving)

    def _choosing(self, state: Pile) -> Pile:
        """Go on with the defender's picks, making for him those that leave no choice."""
        chosen = len(state.at_bay or state.aimed)
        if chosen < self.defender.fends_off and (moves := self.moves(state)):
            return state if len(moves) > 1 else self.after(state, moves[0])
        return state._replace(step=Step.WOUND if state.aimed else Step.PILE)

    def _piling_on(self, state: Pile) -> list[int]:
        """The kind of each attacker who takes part in the combined attack."""
        kinds = [self.ranks.kinds[place] for place in self.ranks.front(state.hp)]
        for kind in state.at_bay:
            kinds.remove(kind)
        return kinds

    def _struggles(self, state: Pile) -> bool:
        return state.total > 0 or self.setup.house_rules.struggle == "first_round"

    def pile_dice(self, state: Pile) -> tuple[int | None, tuple[rolls.Dice, ...], tuple[rolls.Dice, ...]]:
        """The swarm's attack bonus (None if nobody attacks), the dice that a hit adds, and those that come off."""
        setup = self.setup
        attackers = [setup.grapplers[kind] for kind in self._piling_on(state)]
        bonus = rolls.attack_bonus(attackers, setup.house_rules) if attackers else None
        taken = [rolls.grapple_dice(setup.allies[ally - 1]) for ally in state.diving]
        if self._struggles(state):
            taken += rolls.struggle_dice(setup)
        return bonus, rolls.pooled(map(rolls.grapple_dice, attackers)), rolls.pooled(taken)

    def _changes(self, state: Pile) -> rolls.Chances:
        bonus, added, taken = self.pile_dice(state)
        return rolls.change_in_total(0 if bonus is None else rolls.hit_chance(bonus, self.defender.ac), added, taken)
