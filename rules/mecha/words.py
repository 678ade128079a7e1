"""The machines' moves and rolls in the players' words."""

from collections.abc import Sequence

from ..errors import BadInput
from ..game import PASS, Move
from ..words import Words
from . import attacks, describe
from .describe import LIMB_NAMES
from .fight import Fight, next_contest
from .moves import ATTACKS, CLOSE, GRAPPLE, RESTRAINTS, weapon_of
from .position import Position, Step
from .rolls import Opposed


class MechaWords(Words[Position]):
    """A mecha fight's moves, rolls and events in the players' words."""

    game: Fight

    def round(self, state: Position) -> int:
        return min(state.round + 1, self.game.rounds)

    def chooser(self, state: Position) -> str:
        return describe.actor(self.setup, state)

    def deed(self, state: Position, move: Move) -> str:
        if move == PASS:
            if state.step is Step.SHOOT_FIRST:
                return "resist before any attack"
            holding = state.actor and (state.unit(state.actor).grappling or state.actor in state.limbs)
            return "hold on" if holding else "wait"
        if move in RESTRAINTS:
            return "restrain the " + " and the ".join(LIMB_NAMES[limb] for limb in RESTRAINTS[move])
        if move not in ATTACKS:
            return move.verb
        attack = ATTACKS[move]
        weapon, victim = weapon_of(self.setup, state.actor, attack), self.setup.machines[attack.at].name
        if attack.limb is not None:
            text = f"sunder the {LIMB_NAMES[attack.limb]} with {weapon.name if weapon else 'a punch'}"
        elif weapon is None:
            text = f"{'kick' if attacks.kicks(self.setup, state, state.actor) else 'punch'} {victim}"
        else:
            text = f"{'strike' if weapon.reach == 'melee' else 'shoot'} {victim} with {weapon.name}"
        if state.step is Step.SHOOT_FIRST:
            return f"{text}, then resist"
        return f"{text}, into the grapple" if state.holders and not attacks.in_grapple(state, state.actor) else text

    def dice(self, state: Position) -> str:
        test, (name, _, _, aim) = self.game.test(state), self._tried(state)
        if isinstance(test, Opposed):
            needs = f"d{test.die}{test.holder:+} must beat {self.setup.target.name}'s d{test.die}{test.target:+}"
        else:
            needs = f"d{test.die}{test.bonus:+} must reach {test.needed}"
        if len(limbs := self._limbs(state)) > 1:
            return f"{name} rolls to {aim}: {needs}, for each. Give the four dice, the {limbs[0]}'s pair first."
        return (
            f"{name} rolls to {aim}: {needs}. Give the {'dice' if isinstance(test, Opposed) else 'die'}, or yes or no."
        )

    def outcome(self, state: Position, dice: Sequence[int]) -> int:
        """From the faces. In an opposed roll the holder's comes first."""
        test = self.game.test(state)
        wanted = 2 * max(1, len(self._limbs(state))) if isinstance(test, Opposed) else 1
        if len(dice) != wanted or not all(1 <= face <= test.die for face in dice):
            raise BadInput(
                f"give what {wanted}d{test.die} showed, a number for each die, without the bonuses. {self.dice(state)}"
            )
        if not isinstance(test, Opposed):
            return int(test.succeeds(*dice))
        return sum(test.succeeds(*dice[2 * bit : 2 * bit + 2]) << bit for bit in range(wanted // 2))

    def roll(self, state: Position, roll: int) -> str:
        name, success, failure, _ = self._tried(state)
        if roll and (limbs := self._limbs(state)):
            success = "restrains the " + " and the ".join(limb for bit, limb in enumerate(limbs) if roll >> bit & 1)
        return f"{name} {success if roll else failure}"

    def _limbs(self, state: Position) -> list[str]:
        return [LIMB_NAMES[limb] for limb in RESTRAINTS.get(state.rolling or PASS, ())]

    def _tried(self, state: Position) -> tuple[str, str, str, str]:
        """Who rolls, what success and failure are, and what it is trying to do."""
        move, target = state.rolling, self.setup.target.name
        if move is None:
            by, limb = next_contest(state)
            hold = f"its hold on {target if limb is None else f'the {LIMB_NAMES[limb]}'}"
            return self.setup.machines[by].name, f"keeps {hold}", f"loses {hold}", f"keep {hold}"
        outcomes = {CLOSE: ("closes in", "fails to close"), GRAPPLE: (f"grapples {target}", "fails to grapple")}
        success, failure = outcomes.get(move, ("hits", "misses"))
        return self.setup.machines[state.actor].name, success, failure, self.deed(state, move)
