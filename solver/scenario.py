"""A question for the solver: a setup, and what each side wants."""

from dataclasses import dataclass, field, replace
from typing import Any, Generic, NamedTuple, TypeVar, cast

from ..rules import Side, bhakashal
from ..rules.systems import Setup, need_bidding
from .motives import Motives
from .reads import Reads
from .stories import STORIES, SizedMotive, default_story

SetupT = TypeVar("SetupT", bound=Setup, covariant=True)


class Said(NamedTuple):
    """What a scenario says of the things that a story can set. The story gives the rest, for whoever is fighting."""

    story: str | None = None
    target: SizedMotive | None = None
    grapplers: SizedMotive | None = None
    encounter: frozenset[str] = frozenset()  # the keys that it names
    built_in: frozenset[str] = frozenset()  # those of the first three that suit only a built-in's own fighters

    def motive(self, side: Side) -> SizedMotive | None:
        """The side's own motive, or None if it is left to the story."""
        return self.target if side is Side.TARGET else self.grapplers


@dataclass(frozen=True)
class Scenario(Generic[SetupT]):
    """A fight's setup, with what each side wants and what is believed of it.

    `motives` are in HP, with any share worked out. `story` is the one named, or the default if it is used.
    """

    setup: SetupT
    motives: Motives = field(default_factory=Motives)
    title: str = ""
    story: str | None = None
    as_read: Said | None = field(default=None, compare=False, repr=False)
    reads: Reads = field(default_factory=Reads)  # what is believed of each side's habits

    @property
    def system(self) -> str:
        """The name of its rule system."""
        return self.setup.SYSTEM

    @property
    def notes(self) -> list[str]:
        """What was assumed in reading it, as sentences that every answer shows."""
        return list(self.setup.notes)

    def max_hp(self, side: Side) -> int:
        """What a share is a share of. Allies are not counted."""
        setup: Any = self.setup
        fighters = [setup.target] if side is Side.TARGET else setup.grapplers
        return sum(getattr(fighter, "max_hp", fighter.hp) for fighter in fighters)

    @property
    def said(self) -> Said:
        """What a file must say to give this scenario: what was read, and whatever has been changed since."""
        read, story = self.as_read or Said(self.story), STORIES.get(self.story or "")

        def own(side: Side) -> SizedMotive | None:
            source = read.motive(side) or (story.motive(side) if story else None)
            unchanged = source and source.sized(self.max_hp(side)) == self.motives[side]
            return read.motive(side) if unchanged else SizedMotive(self.motives[side])

        target, grapplers = map(own, Side)
        usual = story.encounter(self.setup) if story else {}
        changed = {key for key, value in usual.items() if getattr(self.setup.encounter, key) != value}
        named = read.story or (target and grapplers) or self.story != default_story(self.setup)
        return Said(self.story if named else None, target, grapplers, read.encounter | changed, read.built_in)

    def with_fighters(self, setup: Any) -> "AnyScenario":
        """Another fight for the same reasons: stakes that are shares follow the new fighters, and so may the story."""
        said, own = self.said, cast(Any, self.setup)
        if (setup.target, setup.grapplers) != (own.target, own.grapplers):
            said = said._replace(**cast(Any, dict.fromkeys(said.built_in)), built_in=frozenset())
        return replace(scenario_of(setup, said), title=self.title, reads=self.reads)

    def one_contest(self) -> "Scenario[SetupT]":
        """A Bhakashal scenario with only those who roll in its first contest, and the same motives."""
        rolling = cast(bhakashal.Setup, self.setup).among()
        return self if rolling is cast(object, self.setup) else replace(self, setup=cast(SetupT, rolling))


AnyScenario = Scenario[Any]
BhakashalScenario = Scenario[bhakashal.Setup]


def scenario_of(setup: Any, said: Said) -> AnyScenario:
    """The scenario in which a story fills in all that was not said. With both motives and no story, it has none."""
    name = said.story or (None if said.target and said.grapplers else default_story(setup))
    if name:
        unsaid = {key: value for key, value in STORIES[name].encounter(setup).items() if key not in said.encounter}
        setup = replace(setup, encounter=replace(setup.encounter, **unsaid))
    scenario = Scenario(setup, story=name, as_read=said)
    sources = {side: said.motive(side) or STORIES[str(name)].motive(side) for side in Side}
    return replace(scenario, motives=Motives(*(sources[side].sized(scenario.max_hp(side)) for side in Side)))


def bhakashal_only(scenario: AnyScenario, command: str) -> BhakashalScenario:
    """The scenario, if its system has the bidding that `command` is about."""
    need_bidding(scenario.setup, command)
    return cast(BhakashalScenario, scenario)
