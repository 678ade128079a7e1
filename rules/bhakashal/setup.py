"""Who fights, for how long, and by which house rules."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Annotated, Any, ClassVar

from ..errors import BadInput, fold, quote
from ..fields import Counted, Limits
from ..game import Game, Health, Result, Side
from . import initiative
from .bidding import MOST_GRAPPLERS, members
from .bonus import check_multipliers, grapple_bonus, group_bonus, known_class, known_people
from .fighter import Fighter
from .house_rules import HouseRules


@dataclass(frozen=True)
class Encounter:
    rounds: Annotated[int, Limits(1, 100)] = 4
    pursuits: Annotated[int, Limits(0, 20)] = 0


@dataclass(frozen=True)
class Setup:
    target: Fighter
    grapplers: Annotated[tuple[Fighter, ...], Limits(1, MOST_GRAPPLERS), Counted()]
    house_rules: HouseRules = field(default_factory=HouseRules)
    encounter: Encounter = field(default_factory=Encounter)

    SYSTEM: ClassVar[str] = "bhakashal"
    RESULT_NAMES: ClassVar[Mapping[Result, str]] = {result: result.value for result in Result}

    def __post_init__(self) -> None:
        object.__setattr__(self, "target", self._spelt(self.target))
        object.__setattr__(self, "grapplers", tuple(map(self._spelt, self.grapplers)))
        names = [fold(fighter.name) for fighter in self.fighters]
        for fighter, name in zip(self.fighters, names, strict=True):
            if names.count(name) > 1:
                raise BadInput(f"two fighters are named {quote(fighter.name)}. Rename one, or use count = 2")
        kinds = {kind for fighter in self.fighters for kind in (fighter.class_name, fighter.people) if kind}
        check_multipliers(self.house_rules, kinds)

    def _spelt(self, fighter: Fighter) -> Fighter:
        try:
            class_name = fighter.class_name and known_class(fighter.class_name, self.house_rules)
            people = fighter.people and known_people(fighter.people, self.house_rules)
        except BadInput as error:
            raise error.at(fighter.name) from None
        return replace(fighter, class_name=class_name, people=people)

    @cached_property
    def fighters(self) -> tuple[Fighter, ...]:
        return (self.target, *self.grapplers)

    @cached_property
    def hp(self) -> tuple[int, ...]:
        return tuple(fighter.hp for fighter in self.fighters)

    def health(self, hp: Sequence[int], side: Side) -> Health:
        own = members(side, len(hp))
        return Health(sum(hp[who] for who in own), sum(self.fighters[who].jack(hp[who]) for who in own))

    def bonuses(self, hp: Sequence[int], rolling: int | None = None) -> tuple[int, ...]:
        """Each fighter's bonus when `rolling` grapplers roll: by default, all who are standing."""
        group = group_bonus(sum(left > 0 for left in hp[1:]) if rolling is None else rolling)
        return tuple(
            grapple_bonus(fighter, self.house_rules, hp[who], group if who else 0)
            for who, fighter in enumerate(self.fighters)
        )

    def initiative_modifier(self, hp: Sequence[int], side: Side) -> int:
        return initiative.modifier((self.fighters[who], hp[who]) for who in members(side, len(hp)) if hp[who])

    def target_first(self, hp: Sequence[int]) -> float:
        """The chance that the target wins initiative if nobody spends on it."""
        return initiative.target_first(*(self.initiative_modifier(hp, side) for side in Side))

    def fight(self) -> Game[Any]:
        raise NotImplementedError
