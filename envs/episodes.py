"""Which kind of episode a single environment plays."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from random import Random
from typing import Any

from ..rules import Side
from ..solver.play.bout import Bout
from ..solver.play.episode import AnyEpisode, Episode


def new_episode(bout: Bout, rng: Random, policies: Mapping[Side, Any], rolls: Sequence[int]) -> AnyEpisode:
    """The quickest kind that plays this bout. In a whole Bhakashal fight, a policy may be a `CompiledPolicy`."""
    if bout.is_fight:
        return _fight_episode()(bout, rng.getrandbits(63), policies, rolls)
    return Episode(bout, rng, policies, None, rolls)


@cache
def _fight_episode() -> Callable[..., AnyEpisode]:
    from ..solver.play.fight_episode import FightEpisode  # here, since one contest needs no Numba

    return FightEpisode
