"""The real dice behind a roll that a swarm's or a mecha's game knows only by its outcome."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from ..rules import PASS, mecha, swarm
from ..rules.mecha.moves import RESTRAINTS
from ..rules.mecha.position import Position
from ..rules.mecha.rolls import Opposed
from ..rules.mecha.words import MechaWords
from ..rules.swarm import rolls
from ..rules.swarm.fight import Pile, Step
from ..rules.swarm.words import SwarmWords


class Throw(NamedTuple):
    """Dice whose sum is given. If it is under `hits_on`, the throw that follows is not made, and counts as 0."""

    title: str
    dice: str
    least: int
    most: int
    hits_on: int | None = None


class Throws(NamedTuple):
    """The real dice behind one roll of a game. `outcome` gives the game's own number for a sum of each throw."""

    each: list[Throw]
    outcome: Callable[[Sequence[int]], int]


def _handful(title: str, dice: Sequence[rolls.Dice]) -> Throw:
    words = " + ".join(f"{count}d{sides}" if sides > 1 else str(count) for count, sides in dice)
    return Throw(title, words or "0", sum(count for count, _ in dice), sum(count * sides for count, sides in dice))


def _attack(title: str, bonus: int, ac: int) -> Throw:
    return Throw(title, f"d20{bonus:+} against AC {ac}", 1, 20, 21 - round(20 * rolls.hit_chance(bonus, ac)))


def swarm_throws(words: SwarmWords, state: Pile) -> Throws:
    """A blow and its damage, or the combined attack, its size dice and the struggle."""
    game, setup = words.game, words.setup
    if state.step is Step.PILE:
        bonus, added, taken = game.pile_dice(state)
        attack = [] if bonus is None else [_attack("The swarm attacks", bonus, setup.target.ac)]
        attack += [_handful("The swarm's size dice", added)] * len(attack)
        struggle = [_handful(f"{setup.target.name} struggles", taken)] * bool(taken)

        def total(sums: Sequence[int]) -> int:
            return state.total + (sums[1] if attack else 0) - (sums[-1] if struggle else 0)

        return Throws(attack + struggle, lambda sums: words.outcome(state, [total(sums)]))
    kind = state.aimed[0][0]
    victim = game.ranks.name(kind)
    throws = [_handful(f"Damage to {victim}", [(1, 6)])]
    if state.step is Step.BLOW:
        title = f"{words.chooser(state)} attacks {victim}"
        throws.insert(0, _attack(title, game.blow_bonus(state), setup.grapplers[kind].ac))
    return Throws(throws, lambda sums: words.outcome(state, sums[-1:]))


def mecha_throws(words: MechaWords, state: Position) -> Throws:
    """One die, or a pair for each contest with the holder's first."""
    test, title = words.game.test(state), words.dice(state).partition(": d")[0]
    if isinstance(test, Opposed):
        pair = ((title, test.holder), (f"{words.setup.target.name} resists", test.target))
        throws = [Throw(whose, f"d{test.die}{bonus:+}", 1, test.die) for whose, bonus in pair]
        throws *= max(1, len(RESTRAINTS.get(state.rolling or PASS, ())))
    else:
        throws = [Throw(title, f"d{test.die}{test.bonus:+} to reach {test.needed}", 1, test.die)]
    return Throws(throws, lambda sums: words.outcome(state, sums))


# By system: from its words and a state that waits for a roll. In any other system, a roll is the dice themselves.
THROWS: Mapping[str, Callable[[Any, Any], Throws]] = {
    swarm.Setup.SYSTEM: swarm_throws,
    mecha.Setup.SYSTEM: mecha_throws,
}
