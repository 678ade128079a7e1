"""The swarm's dice: the combined attack, the size dice and the Pin Total."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache

from ..dice import D6, D20, dice
from .setup import Ally, Attacker, Defender, HouseRules, LineUp

Chances = tuple[tuple[int, float], ...]
Dice = tuple[int, int]  # how many, and their sides: a fixed amount is that many one-sided dice

SIZE_DICE: dict[str, Dice] = {"tiny": (1, 1), "small": (1, 4), "medium": (1, 6), "large": (2, 6), "huge": (4, 6)}


def grapple_dice(fighter: Attacker | Ally | Defender) -> Dice:
    """The dice that a fighter rolls for grappling damage: by his size, unless his damage is fixed."""
    return SIZE_DICE[fighter.size] if fighter.fixed_damage is None else (fighter.fixed_damage, 1)


def struggle_dice(setup: LineUp) -> list[Dice]:
    """The dice that the defender struggles with. Only he gets dice for his strength."""
    return [grapple_dice(setup.target), (max(0, setup.str_mod), 6)]


def pooled(handfuls: Iterable[Dice]) -> tuple[Dice, ...]:
    """The same dice, with each kind counted once."""
    counts: Counter[int] = Counter()
    for count, sides in handfuls:
        counts[sides] += count
    return tuple((count, sides) for sides, count in sorted(counts.items(), reverse=True) if count)


def attack_bonus(attackers: Sequence[Attacker], rules: HouseRules) -> int:
    """+1 each, and one to-hit bonus for them all, in which the untrained count as 0."""
    bonuses = [attacker.to_hit if attacker.trained else 0 for attacker in attackers]
    shared = {"average": sum(bonuses) // len(bonuses), "highest": max(bonuses), "lowest": min(bonuses)}
    return len(attackers) + shared[rules.to_hit]


def hit_chance(bonus: int, ac: int) -> float:
    """No roll hits or misses by itself."""
    return sum(roll + bonus >= ac for roll, _ in D20) / len(D20)


@lru_cache(maxsize=4096)
def damage(hit: float, hp: int) -> Chances:
    """The HP that a blow of 1d6 takes from someone who has `hp`."""
    return _merged([(0, 1 - hit), *((min(roll, hp), hit * p) for roll, p in D6)])


@lru_cache(maxsize=4096)
def change_in_total(hit: float, added: tuple[Dice, ...], taken: tuple[Dice, ...]) -> Chances:
    """What a round does to the Pin Total: `added` counts on a hit, and `taken` always."""
    gains = _merged([(0, 1 - hit), *((points, hit * p) for points, p in _sum_of(added))])
    losses = _sum_of(taken)
    return _merged((gain - loss, p * q) for gain, p in gains for loss, q in losses)


def totals_after(total: int, changes: Chances, str_score: int) -> Chances:
    """The Pin Total at the round's end. It is reset at 0 or less, and every total that pins is told as the least."""
    return _merged((max(0, min(total + change, str_score + 1)), p) for change, p in changes)


def _sum_of(handfuls: Iterable[Dice]) -> Chances:
    totals: Chances = ((0, 1.0),)
    for count, sides in handfuls:
        totals = _merged((total + more, p * q) for total, p in totals for more, q in dice(count, sides))
    return totals


def _merged(outcomes: Iterable[tuple[int, float]]) -> Chances:
    chances: defaultdict[int, float] = defaultdict(float)
    for outcome, p in outcomes:
        if p:
            chances[outcome] += p
    return tuple(sorted(chances.items()))
