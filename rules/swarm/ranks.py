"""The attackers as a crowd. Those who are alike are told apart only by their HP, which keeps the game small."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from .setup import LineUp

Hp = tuple[int, ...]


class Ranks:
    """A kind is a run of alike attackers in the file, and goes by the place of its first.

    HP are kept in rising order within a kind, so its dead come first, then its wounded.
    """

    def __init__(self, setup: LineUp) -> None:
        self.attackers = setup.grapplers
        self.room = setup.house_rules.most_grappling
        self.kinds: list[int] = []  # by place
        self.ends: dict[int, int] = {}  # by kind
        for _, alike in groupby(replace(attacker, name="") for attacker in self.attackers):
            kind = len(self.kinds)
            self.kinds += [kind for _ in alike]
            self.ends[kind] = len(self.kinds)

    def front(self, hp: Hp, aside: int = 0) -> list[int]:
        """The places of those who have room to grapple, when `aside` more of them are not in `hp`. The rest wait."""
        return [place for place, left in enumerate(hp) if left][: self.room - aside]

    def distinct(self, hp: Hp, places: Sequence[int]) -> list[int]:
        """One of `places` for each kind and HP."""
        kinds = self.kinds
        return [place for place in places if place == kinds[place] or hp[place] != hp[place - 1]]

    def without(self, hp: Hp, place: int) -> Hp:
        kind = self.kinds[place]
        return (*hp[:kind], 0, *hp[kind:place], *hp[place + 1 :])

    def rejoined(self, hp: Hp, kind: int, left: int) -> Hp:
        """With one who was taken out put back, on `left` HP."""
        end = self.ends[kind]
        return (*hp[:kind], *sorted((left, *hp[kind + 1 : end])), *hp[end:])

    def name(self, kind: int) -> str:
        """Goblin, for Goblin 1 to Goblin 8."""
        names = [attacker.name for attacker in self.attackers[kind : self.ends[kind]]]
        stems = {re.sub(r" \d+$", "", name) for name in names}
        return stems.pop() if len(stems) == 1 < len(names) else "/".join(dict.fromkeys(names))
