"""A question for the solver: a setup, and what each side wants."""

from dataclasses import dataclass, field, replace
from typing import Any, Generic, NamedTuple, TypeVar, cast

from ..rules import Side, bhakashal
from ..rules.systems import Setup, need_bidding
from .motives import Motives
from .reads import Reads
from .stories import STORIES, SizedMotive

SetupT = TypeVar("SetupT", bound=Setup, covariant=True)


class Written(NamedTuple):
    """What a scenario's file said, so that stakes can follow a change of fighters. None takes the story's motive."""

    target: SizedMotive | None
    grapplers: SizedMotive | None
    melee: bool = False  # whether it gave the key
    format: bool = True  # whether it gave a format or a story, either of which shows that it knows of stories

    def motive(self, side: Side) -> SizedMotive | None:
        return self.target if side is Side.TARGET else self.grapplers


@dataclass(frozen=True)
class Scenario(Generic[SetupT]):
    """`motives` are in HP, with any share worked out. `story` is the one named, or the default if it is used."""

    setup: SetupT
    motives: Motives = field(default_factory=Motives)
    title: str = ""
    story: str | None = None
    written: Written | None = field(default=None, compare=False, repr=False)
    reads: Reads = field(default_factory=Reads)  # what is believed of each side's habits

    @property
    def system(self) -> str:
        return self.setup.SYSTEM

    def max_hp(self, side: Side) -> int:
        """What a share is a share of. Allies are not counted."""
        setup: Any = self.setup
        fighters = [setup.target] if side is Side.TARGET else setup.grapplers
        return sum(getattr(fighter, "max_hp", fighter.hp) for fighter in fighters)

    def source(self, side: Side) -> SizedMotive:
        """The side's own motive as it was written, or else the story's."""
        if self.written is None:
            return SizedMotive(self.motives[side])
        return self.written.motive(side) or STORIES[str(self.story)].motive(side)

    def as_written(self, side: Side) -> bool:
        """Whether the side's motive is still the one that its source gives."""
        return self.source(side).sized(self.max_hp(side)) == self.motives[side]

    def from_story(self, side: Side) -> bool:
        return self.written is not None and self.written.motive(side) is None and self.as_written(side)

    def with_setup(self, setup: Any) -> "AnyScenario":
        """Another fight for the same reasons: stakes that are shares follow the new fighters."""
        changed: AnyScenario = replace(self, setup=setup)
        sized = (
            self.source(side).sized(changed.max_hp(side)) if self.as_written(side) else self.motives[side]
            for side in Side
        )
        return replace(changed, motives=Motives(*sized))

    def one_contest(self) -> "Scenario[SetupT]":
        """A Bhakashal scenario with only those who roll in its first contest, and the same motives."""
        rolling = cast(bhakashal.Setup, self.setup).among()
        if rolling is cast(object, self.setup):
            return self
        written = self.written and self.written._replace(format=not self._once_meant_otherwise)
        return replace(self, setup=cast(SetupT, rolling), written=written)

    @property
    def _once_meant_otherwise(self) -> bool:
        """Whether this may be a file of the first release, which could read it."""
        return bool(self.written and not self.written.format and not getattr(self.setup, "beyond_format_1", ()))

    def notes(self, whole_fight: bool = True) -> list[str]:
        """What was assumed in reading it, as sentences that every answer shows."""
        notes, old = list(self.setup.notes), Motives()
        # Leaving and blows play no part in one contest.
        new = [
            self.motives[side] if whole_fight else replace(self.motives[side], retreats=True, hurt=1) for side in Side
        ]
        changed = any(self.from_story(side) and motive != old[side] for side, motive in zip(Side, new, strict=True))
        if changed and self._once_meant_otherwise:
            notes.append(
                f"With no story or motive named, the story is {self.story}, which is not what the first release "
                "assumed. `format = 1` in the file restores that."
            )
        return notes


AnyScenario = Scenario[Any]
BhakashalScenario = Scenario[bhakashal.Setup]


def bhakashal_only(scenario: AnyScenario, command: str) -> BhakashalScenario:
    """The scenario, if its system has the bidding that `command` is about."""
    need_bidding(scenario.setup, command)
    return cast(BhakashalScenario, scenario)
