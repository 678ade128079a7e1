"""Random numbers and dice for compiled code."""

from ...rules.bhakashal.fight.state import State, Step
from ...rules.bhakashal.groups import nth, size
from ...rules.compiled import Long, Record, compiled, linked, record, wrapped
from ...rules.compiled.records import HASH_FACTOR

_BITS = 52


@record
class Rng(Record):
    """A stream of random numbers: a counter, scrambled. Any seed will do."""

    counter: Long


@compiled
def scrambled(number: int) -> int:
    """A 64-bit number with its bits mixed, so that neighbours give unrelated results."""
    number = wrapped((number ^ number >> 31 & 0x1FFFFFFFF) * -0x40A7B892E31B1A47)
    number = wrapped((number ^ number >> 27 & 0x1FFFFFFFFF) * -0x6B2FB644ECCEEE15)
    return number ^ number >> 31 & 0x1FFFFFFFF


@compiled
def uniform(rng: Rng) -> float:
    """A random number from 0 up to 1."""
    rng.counter = wrapped(rng.counter + HASH_FACTOR)
    return (scrambled(rng.counter) & (1 << _BITS) - 1) / (1 << _BITS)


@compiled
def below(rng: Rng, count: int) -> int:
    """A random whole number from 0 to `count` − 1."""
    return int(uniform(rng) * count)


@linked
def throw(state: State, rng: Rng) -> int:
    """Roll the dice that a fight is waiting for."""
    waiting = state.waiting
    if state.now.step == Step.TIE:
        return int(below(rng, waiting.sides) >= waiting.target_ways)
    if waiting.faces:
        return nth(waiting.faces, below(rng, size(waiting.faces)))
    total = 0
    for _ in range(waiting.count):
        total += 1 + below(rng, waiting.sides)
    return total
