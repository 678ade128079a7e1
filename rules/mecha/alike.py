"""Machines and limbs that nothing tells apart. Keeping them in one order keeps the game small."""

from dataclasses import replace
from itertools import groupby

from .position import Unit
from .setup import LineUp

_PAIRS = ((0, 1), (2, 3))  # the arms, and the legs


class Alike:
    """Which machines and limbs are interchangeable, so that positions that differ only in them are one."""

    def __init__(self, setup: LineUp) -> None:
        unnamed = [replace(machine, name="", grappling=False) for machine in setup.grapplers]
        self._runs = [list(run) for _, run in groupby(range(1, len(unnamed) + 1), lambda number: unnamed[number - 1])]
        armed = {weapon.limb for weapon in setup.target.weapons}
        self.twins = [pair for pair in _PAIRS if armed.isdisjoint(pair)]  # limbs with no weapon on either

    def in_order(self, units: tuple[Unit, ...], limbs: tuple[int, ...]) -> tuple[tuple[Unit, ...], tuple[int, ...]]:
        """Alike machines renumbered with the healthiest first, and of twin limbs the right one restrained first."""
        pairs = {limb: pair[0] for pair in self.twins for limb in pair}

        def condition(number: int) -> tuple[Unit, list[int]]:
            return units[number - 1], sorted(pairs.get(limb, limb) for limb, by in enumerate(limbs) if by == number)

        order = [number for run in self._runs for number in sorted(run, key=condition, reverse=True)]
        holders = [order.index(holder) + 1 if holder > 0 else holder for holder in limbs]
        for right, left in self.twins:
            holders[left], holders[right] = sorted((holders[right], holders[left]))
        return tuple(units[number - 1] for number in order), tuple(holders)
