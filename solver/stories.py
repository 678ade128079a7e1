"""Stories: what is at stake in a GM's words, and the motives that follow. The numbers are ours."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Final, NamedTuple

from ..rules import Side
from .motives import Motive


class SizedMotive(NamedTuple):
    """A motive whose stake may be a `share` of the side's maximum HP. Its own stake is then the least."""

    motive: Motive
    share: float = 0

    def sized(self, max_hp: int) -> Motive:
        return replace(self.motive, stake=max(self.motive.stake, self.share * max_hp)) if self.share else self.motive


class Story(NamedTuple):
    if_held: str
    target: SizedMotive
    grapplers: SizedMotive
    melee: bool = False

    def motive(self, side: Side) -> SizedMotive:
        return self.target if side is Side.TARGET else self.grapplers


_LEAVES = Motive(stake=0, wound=2)
# One who never retreats has accepted the blows. If he minded them, he would do best to lose quickly.
_STAYS = replace(_LEAVES, retreats=False, hurt=0)
_HIRED = replace(_STAYS, floor="half")

DEFAULT_STORY: Final = "arrest"
STORIES: Final[Mapping[str, Story]] = {
    "brawl": Story("he loses face", SizedMotive(replace(_LEAVES, floor="half"), 0.25), SizedMotive(_HIRED, 0.12)),
    "arrest": Story(
        "he loses his freedom", SizedMotive(replace(_LEAVES, stake=6), 0.5), SizedMotive(replace(_HIRED, stake=3), 0.12)
    ),
    "subdue": Story("he is taken alive", SizedMotive(_STAYS, 1), SizedMotive(_HIRED, 0.25)),
    "death": Story("he dies", SizedMotive(_LEAVES, 2), SizedMotive(replace(_STAYS, spite=0.5), 0.5), melee=True),
}
