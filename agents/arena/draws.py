"""The random generators that an agent may draw from: to seed them, and to notice when it does."""

import gc
import random
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np

_DEPTH = 5  # from a function: its module's names, one of those objects, its attributes, and one of them
_MOST_LOOKED_AT = 200_000


class _Generator(NamedTuple):
    state: Callable[[], Any]
    restore: Callable[[Any], object]
    seed: Callable[[int], object]


def _generator(found: Any) -> _Generator | None:
    torch = sys.modules.get("torch")  # an agent that hasn't imported it can't draw from it
    kind = type(found)  # not `isinstance`, which a proxy may answer by running code
    if issubclass(kind, random.Random) and not issubclass(kind, random.SystemRandom):
        return _Generator(found.getstate, found.setstate, found.seed)
    if issubclass(kind, np.random.RandomState):
        return _Generator(lambda: found.get_state(legacy=False), found.set_state, found.seed)
    if issubclass(kind, np.random.Generator):
        bits = found.bit_generator

        def restore(state: Any) -> None:
            bits.state = state

        return _Generator(lambda: bits.state, restore, lambda seed: restore(type(bits)(seed).state))
    if torch and issubclass(kind, torch.Generator):
        return _Generator(found.get_state, found.set_state, found.manual_seed)
    return None


def _generators(sources: list[Any]) -> list[_Generator]:
    """The shared ones of Python, NumPy and torch, and any that `sources` hold, in an order that every run repeats."""
    found = [
        _Generator(random.getstate, random.setstate, random.seed),
        _Generator(lambda: np.random.get_state(legacy=False), np.random.set_state, np.random.seed),
    ]
    level, seen = [*sources], set[int]()
    if torch := sys.modules.get("torch"):
        found += filter(None, [_generator(torch.default_generator)])
        seen.add(id(torch.default_generator))
    else:  # its place is kept, since a generator's seed follows from its place
        found.append(_Generator(tuple, id, id))
    for _ in range(_DEPTH + 1):
        new = {id(each): each for each in level[:_MOST_LOOKED_AT] if id(each) not in seen}
        seen |= new.keys()
        found += filter(None, map(_generator, new.values()))
        level = gc.get_referents(*(each for each in new.values() if not issubclass(type(each), ModuleType | type)))
    return found


def _plain(state: Any) -> Any:
    if isinstance(state, dict):
        return {key: _plain(each) for key, each in state.items()}
    return state if isinstance(state, tuple | int | float | str) else state.tolist()


@contextmanager
def seeded(luck: str, sources: list[Any]) -> Iterator[Callable[[], bool]]:
    """Fix what the agents `sources` draw, and put it all back afterwards. It gives a test of whether any has drawn."""
    generators, seeds = _generators(sources), random.Random(luck)
    before = [each.state() for each in generators]
    first = seeds.getrandbits(31)
    for number, each in enumerate(generators):
        each.seed(first + number)
    fresh = [_plain(each.state()) for each in generators]
    try:
        yield lambda: fresh != [_plain(each.state()) for each in generators]
    finally:
        for each, state in zip(generators, before, strict=True):
            each.restore(state)
