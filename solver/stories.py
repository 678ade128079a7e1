"""Stories: what is at stake in a GM's words, and the motives and the fight that follow. The numbers are ours."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Final, NamedTuple, cast

from ..rules import Side, bhakashal
from ..rules.systems import Setup, system_of
from .motives import Motive


class SizedMotive(NamedTuple):
    """A motive whose stake may be a `share` of the side's maximum HP. Its own stake is then the least."""

    motive: Motive
    share: float = 0

    def sized(self, max_hp: int) -> Motive:
        """The motive for a side whose maximum HP add up to `max_hp`."""
        return replace(self.motive, stake=max(self.motive.stake, self.share * max_hp)) if self.share else self.motive


class Story(NamedTuple):
    """What is at stake in a fight, with the motives and the encounter that follow from it.

    `if_held` is what a hold costs the target, with `{name}` for him. In a `deadly` story, 0 HP is death.
    """

    if_held: str
    target: SizedMotive
    grapplers: SizedMotive
    rounds: int
    secure: int | None
    pursuits: int
    morale: int | None
    melee: bool = False
    deadly: bool = False

    def motive(self, side: Side) -> SizedMotive:
        """What the story has this side want."""
        return self.target if side is Side.TARGET else self.grapplers

    def encounter(self, setup: Setup) -> dict[str, Any]:
        """The keys of `[encounter]` that it sets. In a swarm or mecha fight there are none."""
        keys = ("rounds", "secure", "pursuits", "morale", "melee") if system_of(setup).bidding else ()
        found = {key: getattr(self, key) for key in keys}
        if found.get("melee") and all(each.hold_damage for each in setup.grapplers):
            found["melee"] = False  # a beast that kills by crushing always grabs
        return found


def _target(share: float, **keys: Any) -> SizedMotive:
    return SizedMotive(replace(Motive(stake=0, wound=2), **keys), share)


def _grapplers(share: float, **keys: Any) -> SizedMotive:
    """They have accepted the blows. If they minded them and could not leave, they would do best to lose quickly."""
    return SizedMotive(replace(Motive(stake=0, wound=2, floor="half", retreats=False, hurt=0), **keys), share)


STORIES: Final[Mapping[str, Story]] = {
    "brawl": Story(
        "{name} loses face", _target(0.25, floor="half"), _grapplers(0.2), rounds=4, secure=1, pursuits=0, morale=11
    ),
    "arrest": Story(
        "{name} is taken prisoner",
        _target(0.5, stake=6),
        _grapplers(0.3, stake=3),
        rounds=6,
        secure=2,
        pursuits=1,
        morale=11,
    ),
    "subdue": Story("{name} is taken alive", _target(1), _grapplers(0.4), rounds=8, secure=2, pursuits=2, morale=None),
    "prey": Story(
        "{name} is eaten or carried off",
        _target(2),
        _grapplers(0.5),
        rounds=10,
        secure=3,
        pursuits=2,
        morale=None,
        deadly=True,
    ),
    "death": Story(
        "{name} dies",
        _target(2),
        _grapplers(0.5, spite=0.5, floor=1),
        rounds=10,
        secure=None,
        pursuits=1,
        morale=6,
        melee=True,
        deadly=True,
    ),
}


def default_story(setup: Setup) -> str:
    """For a scenario that names none: a monster hunts, a monster is subdued, and anyone else is arrested."""
    if system_of(setup).bidding:
        fight = cast(bhakashal.Setup, setup)
        if any(fighter.monster for fighter in fight.grapplers):
            return "prey"
        if fight.target.monster:
            return "subdue"
    return "arrest"
