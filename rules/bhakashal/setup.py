"""Who fights, for how long, and by which house rules."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Annotated, Any, ClassVar, Literal

from ..errors import BadInput, fold, nearest, pick, quote
from ..fields import Counted, Limits
from ..game import Health, Result, Side
from ..systems import Part
from . import initiative
from .bidding import MOST_ALLIES, MOST_GRAPPLERS, MOST_ROLLING
from .bonus import check_multipliers, grapple_bonus, group_bonus, known_people, with_known_class
from .extras import MOST_EXTRAS, Manoeuvre, TimedAction
from .fighter import Fighter
from .groups import group_of, listed
from .house_rules import HouseRules
from .notes import reading_notes
from .ranks import covered, first_four

# Loaded on use, since advice on one contest must start fast.
_ENGINE: Part[Any] = Part("grapplewise.rules.bhakashal.fight:Fight")


@dataclass(frozen=True)
class Encounter:
    """The circumstances of a fight: how it starts, how long it lasts, and what can end it."""

    rounds: Annotated[int, Limits(1, 100)] = 4
    pursuits: Annotated[int, Limits(0, 20)] = 0
    morale: Annotated[int, Limits(1, 21)] | None = None  # what the grapplers need on a d20 when one of them goes down
    timed_actions: Annotated[tuple[TimedAction, ...], Limits(0, MOST_EXTRAS)] = ()
    criticals: Annotated[tuple[Manoeuvre, ...], Limits(0, MOST_EXTRAS)] = ()
    melee: bool = False  # whether the grapplers may attack and not grapple
    secure: Annotated[int, Limits(0, 100)] | None = None  # further rounds of holding that end the fight
    start: Literal["free", "surprised", "held"] = "free"


@dataclass(frozen=True)
class Setup:
    """All that the Bhakashal rules need to run a fight: the fighters, the house rules and the encounter."""

    target: Fighter
    grapplers: Annotated[tuple[Fighter, ...], Limits(1, MOST_GRAPPLERS), Counted()]
    house_rules: HouseRules = field(default_factory=HouseRules)
    encounter: Encounter = field(default_factory=Encounter)
    allies: Annotated[tuple[Fighter, ...], Limits(0, MOST_ALLIES), Counted()] = ()

    SYSTEM: ClassVar[str] = "bhakashal"
    RESULT_NAMES: ClassVar[Mapping[Result, str]] = {result: result.value for result in Result}

    def __post_init__(self) -> None:
        object.__setattr__(self, "target", self._spelt(self.target))
        object.__setattr__(self, "grapplers", tuple(map(self._spelt, self.grapplers)))
        object.__setattr__(self, "allies", tuple(map(self._spelt, self.allies)))
        if len(self.grapplers) > self.most_grapplers:
            raise BadInput(f"grapplers: with mobs = false there may be at most {self.most_grapplers}")
        names = [fold(fighter.name) for fighter in self.fighters]
        for fighter, name in zip(self.fighters, names, strict=True):
            if names.count(name) > 1:
                raise BadInput(f"two fighters are named {quote(fighter.name)}. Rename one, or use count = 2")
        kinds = {kind for fighter in self.fighters for kind in (fighter.class_name, fighter.people) if kind}
        check_multipliers(self.house_rules, kinds)
        self._check_armour()
        if self.target.second_rank:
            raise BadInput("target: second_rank is for grapplers: he has no line to stand behind")
        if behind := [ally.name for ally in self.allies if ally.second_rank]:
            raise BadInput(f"{behind[0]}: second_rank is for grapplers only")
        for fighter in self.fighters[1:]:
            if fighter.thrown:
                raise BadInput(f"{fighter.name}: thrown is for the target only. Give anyone else a weapon")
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
            spelt = with_known_class(fighter, self.house_rules)
            people = fighter.people and known_people(fighter.people, self.house_rules)
        except BadInput as error:
            raise error.at(fighter.name) from None
        return replace(spelt, people=people)

    @cached_property
    def fighters(self) -> tuple[Fighter, ...]:
        """Each fighter's number is his place here."""
        return (self.target, *self.grapplers, *self.allies)

    @cached_property
    def hp(self) -> tuple[int, ...]:
        """Each fighter's, as the fight starts."""
        return tuple(fighter.hp for fighter in self.fighters)

    @cached_property
    def gang(self) -> range:
        """The grapplers' numbers."""
        return range(1, 1 + len(self.grapplers))

    @cached_property
    def friends(self) -> range:
        """The allies' numbers."""
        return range(self.gang.stop, len(self.fighters))

    def members(self, side: Side) -> Sequence[int]:
        """The numbers of a side's fighters. Allies are on the target's side."""
        return self.gang if side is Side.GRAPPLERS else (0, *self.friends)

    def side_of(self, who: int) -> Side:
        """The side of the fighter with this number."""
        return Side.GRAPPLERS if who in self.gang else Side.TARGET

    @property
    def most_grapplers(self) -> int:
        """How many the house rules allow."""
        return MOST_GRAPPLERS if self.house_rules.mobs else MOST_ROLLING

    @cached_property
    def speeds(self) -> tuple[int | None, ...]:
        """Each fighter's. Where anyone has one, the others have the usual speed."""
        given = tuple(fighter.speed for fighter in self.fighters)
        usual = self.house_rules.usual_speed if any(speed is not None for speed in given) else None
        return tuple(usual if speed is None else speed for speed in given)

    @cached_property
    def extensions(self) -> tuple[str, ...]:
        """What it has beyond one to four grapplers who try to hold a lone target."""
        encounter = self.encounter
        has = {
            f"more than {MOST_ROLLING} grapplers": len(self.grapplers) > MOST_ROLLING,
            "allies": self.allies,
            "melee": encounter.melee,
            "binding (secure)": encounter.secure is not None,
            "spell that wins": any(action.wins for action in encounter.timed_actions),
            "coils (hold_damage)": any(fighter.hold_damage for fighter in self.grapplers),
        }
        return tuple(name for name, there in has.items() if there)

    @cached_property
    def notes(self) -> tuple[str, ...]:
        """What was assumed in reading the fighters, as sentences."""
        return reading_notes(self.fighters, self.house_rules)

    @cached_property
    def second_rank(self) -> int:
        """The group of grapplers who stand in it."""
        return group_of(who for who in self.gang if self.fighters[who].second_rank)

    def first_to_roll(self, standing: Sequence[int]) -> list[int]:
        """Who rolls in a fresh contest: the first four of those standing in the front rank."""
        group = group_of(standing)
        return listed(
            first_four(group & ~(0 if self.house_rules.second_rank_grapples else covered(self.second_rank, group)))
        )

    def among(self, grapplers: Sequence[int] | None = None) -> "Setup":
        """One contest's fighters alone: the target and these grapplers, by default those who roll at the start."""
        chosen = self.first_to_roll(self.gang) if grapplers is None else grapplers
        if len(chosen) == len(self.fighters) - 1:
            return self
        encounter = replace(self.encounter, criticals=())
        return replace(self, grapplers=tuple(self.fighters[who] for who in chosen), allies=(), encounter=encounter)

    def health(self, hp: Sequence[int], side: Side) -> Health:
        """`hp` may stop short of the allies, as a bidding's does."""
        total = wounded = 0
        for who, half in self._halves[side]:
            if who < len(hp):
                total, wounded = total + hp[who], wounded + (hp[who] < half)
        return Health(total, wounded)

    @cached_property
    def _halves(self) -> dict[Side, list[tuple[int, int]]]:
        return {side: [(who, self.fighters[who].half) for who in self.members(side)] for side in Side}

    def bonuses(self, hp: Sequence[int], rolling: int | None = None) -> tuple[int, ...]:
        """The target's bonus and each grappler's, when `rolling` of them roll: by default, all who are standing."""
        group = group_bonus(sum(hp[who] > 0 for who in self.gang) if rolling is None else rolling, self.house_rules)
        return tuple(
            grapple_bonus(self.fighters[who], self.house_rules, hp[who], group if who else 0) for who in (0, *self.gang)
        )

    def initiative_modifier(self, hp: Sequence[int], side: Side) -> int:
        """What a side adds to its d6 at these HP. Allies don't count."""
        own = self.gang if side is Side.GRAPPLERS else (0,)
        return initiative.modifier((self.fighters[who], hp[who]) for who in own if hp[who])

    def target_first(self, hp: Sequence[int]) -> float:
        """The chance that the target wins initiative if nobody spends on it."""
        return initiative.target_first(*(self.initiative_modifier(hp, side) for side in Side))

    def fight(self) -> Any:
        """The whole encounter, as a `Fight`."""
        return _ENGINE.load()(self)
