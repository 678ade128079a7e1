"""Who fights, for how long, and by which house rules."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Annotated, ClassVar

from ..errors import BadInput, fold, nearest, pick, quote
from ..fields import Counted, Limits
from ..game import Health, Result, Side
from . import initiative
from .bidding import MOST_GRAPPLERS, members
from .bonus import check_multipliers, grapple_bonus, group_bonus, known_class, known_people
from .extras import MOST_EXTRAS, Manoeuvre, TimedAction
from .fighter import Fighter
from .house_rules import HouseRules

if TYPE_CHECKING:
    from .fight import Fight


@dataclass(frozen=True)
class Encounter:
    rounds: Annotated[int, Limits(1, 100)] = 4
    pursuits: Annotated[int, Limits(0, 20)] = 0
    morale: Annotated[int, Limits(1, 21)] | None = None  # what the grapplers need on a d20 when one of them goes down
    timed_actions: Annotated[tuple[TimedAction, ...], Limits(0, MOST_EXTRAS)] = ()
    criticals: Annotated[tuple[Manoeuvre, ...], Limits(0, MOST_EXTRAS)] = ()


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
        self._check_armour()
        if self.target.second_rank:
            raise BadInput("target: second_rank is for grapplers: he has no line to stand behind")
        for fighter in self.grapplers:
            if fighter.thrown:
                raise BadInput(f"{fighter.name}: thrown is for the target only. Give a grappler a weapon")
        for manoeuvre in self.encounter.criticals:
            try:
                if manoeuvre.by:
                    pick(manoeuvre.by, (fighter.name for fighter in self.fighters), "fighter")
            except BadInput as error:
                raise error.at(f"encounter: criticals: {manoeuvre.name}: by") from None

    def _check_armour(self) -> None:
        """Refuse an armour that no weapon's table has but one nearly has, since the slip would change nothing."""
        listed = set()
        for fighter in self.fighters:
            weapons = filter(None, (fighter.weapon, fighter.second_weapon, *fighter.thrown))
            for table in (fighter.fists_against, *(weapon.against for weapon in weapons)):
                listed |= {fold(armour) for armour, _ in table}
        for fighter in self.fighters:
            worn = fighter.armour
            if worn and fold(worn) not in listed and (likely := nearest(worn, sorted(listed), 0.8)):
                raise BadInput(f"{fighter.name}: armour: no weapon lists {quote(worn)}. Did you mean {quote(likely)}?")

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

    def fight(self) -> "Fight":
        """The whole encounter."""
        from .fight import Fight  # here, since advice on one contest must start fast

        return Fight(self)
