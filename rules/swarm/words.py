"""A swarm's moves and rolls in the players' words."""

from collections.abc import Iterable, Sequence

from ..dice import D6
from ..game import PASS, Move
from ..words import Words
from . import rolls
from .fight import Fight, Pile, Step


def _handful(dice: Iterable[rolls.Dice]) -> str:
    return " + ".join(f"{count}d{sides}" if sides > 1 else str(count) for count, sides in dice)


class SwarmWords(Words[Pile]):
    """A swarm fight's moves, rolls and events in the players' words."""

    game: Fight

    def round(self, state: Pile) -> int:
        return min(state.round + 1, self.game.rounds)

    def chooser(self, state: Pile) -> str:
        if state.step is Step.APPROACH:
            return "The swarm"
        return str((self.setup.allies[state.actor - 1] if state.actor else self.setup.target).name)

    def deed(self, state: Pile, move: Move) -> str:
        if move.at is None:
            return "do nothing" if move == PASS else move.verb
        name = self.game.ranks.name(self.game.ranks.kinds[move.at - 1])
        return f"keep {name} at bay" if state.step is Step.BAY else f"{move.verb} {name} ({state.hp[move.at - 1]} HP)"

    def dice(self, state: Pile) -> str:
        if state.step is Step.PILE:
            return self._pile(state)
        kind, left = state.aimed[0]
        name = self.game.ranks.name(kind)
        lost = f"How much damage to {name}, who has {left} HP"
        if state.step is Step.WOUND:
            return f"{self.chooser(state)} wounds {name}: 1d6. {lost}?"
        roll = f"d20{self.game.blow_bonus(state):+} against AC {self.setup.grapplers[kind].ac}"
        return f"{self.chooser(state)} attacks {name}: {roll}, for 1d6. {lost} (0 on a miss)?"

    def _pile(self, state: Pile) -> str:
        defender, (bonus, added, taken) = self.setup.target, self.game.pile_dice(state)
        said = [f"The Pin Total is {state.total}."]
        if bonus is not None:
            said.append(
                f"The swarm attacks: d20{bonus:+} against AC {defender.ac}, and a hit adds {_handful(added) or 0}."
            )
        if taken:
            said.append(f"Then take off {_handful(taken)}.")
        return " ".join([*said, "What is it now?"])

    def outcome(self, state: Pile, dice: Sequence[int]) -> int:
        """Every total that pins is one outcome, and so is all damage that kills."""
        if state.step is Step.PILE:
            return super().outcome(state, [max(0, min(total, self.setup.target.str_score + 1)) for total in dice])
        return super().outcome(state, [min(hp, state.aimed[0][1]) if hp <= len(D6) else hp for hp in dice])

    def roll(self, state: Pile, roll: int) -> str:
        if state.step is Step.PILE:
            name = self.setup.target.name
            if roll > self.setup.target.str_score:
                return f"The Pin Total passes {roll - 1}, and {name} is pinned"
            return f"The Pin Total is {roll}, and {name} is {'grappled' if roll else 'free'}"
        kind, left = state.aimed[0]
        name = self.game.ranks.name(kind)
        if not roll:
            return f"{self.chooser(state)} misses {name}"
        return f"{name} loses {roll} HP{' and dies' if roll == left else ''}"
