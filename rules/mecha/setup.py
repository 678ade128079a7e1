"""The machines, how long they fight, and by which house rules."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated, ClassVar, Literal

from ..errors import BadInput, fold, quote
from ..fields import Counted, Limits, Modifier, Name, Seldom
from ..game import Result

LIMBS = ("right_arm", "left_arm", "right_leg", "left_leg")
MOST_MACHINES = len(LIMBS)  # against the target: one for each limb
MOST_GRAPPLING = 2
MOST_WEAPONS = 3

Armour = Literal["light", "medium", "heavy"]
Reach = Literal["melee", "ranged"]
Mount = Literal["right_hand", "left_hand", "body", "right_arm", "left_arm", "right_leg", "left_leg"]
_MOST_HP = 1_000_000  # some mecha games count in thousands


@dataclass(frozen=True)
class Weapon:
    """A machine's weapon: its numbers, and where it is mounted."""

    name: Name
    damage: Annotated[int, Limits(1, _MOST_HP)]
    accuracy: Modifier = 0
    reach: Reach = "ranged"
    mount: Mount = "right_hand"  # held in a hand, mounted on the body, or integrated into a limb
    ground_only: bool = False  # it can't be aimed at a machine in the air

    @cached_property
    def hand_held(self) -> bool:
        return self.mount.endswith("hand")

    @cached_property
    def limb(self) -> int | None:
        """The limb that holds or houses it."""
        return None if self.mount == "body" else LIMBS.index(self.mount.replace("hand", "arm"))


@dataclass(frozen=True)
class Gear:
    """Equipment that is made for restraining. Each set takes one limb."""

    sets: Annotated[int, Limits(1, 2)] = 1
    accuracy: Modifier = 0
    reach: Reach = "ranged"


@dataclass(frozen=True)
class Machine:
    """One mecha's numbers and weapons."""

    name: Name
    hp: Annotated[int, Limits(1, _MOST_HP)]
    melee: Modifier = 0
    ranged: Modifier = 0
    armour: Armour = "medium"
    extra_arm_pairs: Annotated[int, Limits(0, 50)] = 0
    evasion: Annotated[int, Limits(0, 200)] = 10
    evasion_bonus: Annotated[int, Limits(0, 200)] = 0
    flies: bool = False
    punch: Annotated[int, Limits(0, _MOST_HP)] = 0  # the damage of a punch or a kick
    weapons: Annotated[tuple[Weapon, ...], Limits(0, MOST_WEAPONS)] = ()

    def skill(self, reach: Reach) -> int:
        return self.melee if reach == "melee" else self.ranged


@dataclass(frozen=True)
class Grappler(Machine):
    """A machine that attacks the target, with its gear and how it starts."""

    gear: Gear | None = None
    close_distance: Annotated[int, Limits(1, 200)] | None = None  # the roll that it needs; left out, it starts close
    grappling: bool = False  # at the start


@dataclass(frozen=True)
class HouseRules:
    """The table's choices where the mecha rules are unclear."""

    die: Annotated[int, Limits(2, 100)] = 20
    armour_modifier: Literal["both", "once"] = "both"
    limbs_to_hold: Annotated[int, Limits(1, len(LIMBS))] = 1  # how many restrained limbs count as holding the target
    kicks: Annotated[bool, Seldom()] = True  # whether a target with no free arm kicks, or must punch


@dataclass(frozen=True)
class Encounter:
    """How long a mecha fight lasts."""

    rounds: Annotated[int, Limits(1, 100)] = 4


@dataclass(frozen=True)
class LineUp:
    """All of a `Setup` but its game, which is built on this."""

    target: Machine
    grapplers: Annotated[tuple[Grappler, ...], Limits(1, MOST_MACHINES), Counted()]
    house_rules: HouseRules = field(default_factory=HouseRules)
    encounter: Encounter = field(default_factory=Encounter)

    notes: ClassVar[tuple[str, ...]] = ()
    SYSTEM: ClassVar[str] = "mecha"
    RESULT_NAMES: ClassVar[Mapping[Result, str]] = {
        Result.ESCAPED: "victorious",
        Result.STANDOFF: "free",
        Result.HELD: "held",
    }

    def __post_init__(self) -> None:
        names = [fold(machine.name) for machine in self.machines]
        for machine, name in zip(self.machines, names, strict=True):
            if names.count(name) > 1:
                raise BadInput(f"two machines are named {quote(machine.name)}. Rename one, or use count = 2")
        if (grappling := sum(machine.grappling for machine in self.grapplers)) > MOST_GRAPPLING:
            raise BadInput(f"{grappling} machines have grappling = true, and at most {MOST_GRAPPLING} can grapple")

    @cached_property
    def machines(self) -> tuple[Machine, ...]:
        return (self.target, *self.grapplers)
