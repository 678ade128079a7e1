"""How each kind of figure was got."""

from collections.abc import Iterable

from ...agents.advisor.contest_odds import Odds
from ...solver.bidding.estimate import METHOD
from ...solver.bidding.odds import SAMPLES
from ..designer.fights import Played
from ..designer.findings import FightOdds
from ..document import Basis


def of_contests(contests: Iterable[Odds]) -> Basis:
    if margins := [each.margin for each in contests if each.margin is not None]:
        within = f"The sampling alone leaves each chance within {max(margins) * 100:.1f} points (95%)"
        return Basis(False, f"one contest, from {SAMPLES} sampled rolls. {within}")
    return Basis(True, "one contest, over every roll")


def of_positions(exact: bool) -> Basis:
    return Basis(exact, "each position solved, with the contest weighed alone" if exact else METHOD)


def of_fight(fight: FightOdds) -> Basis:
    if fight.exact:
        return Basis(True, "the whole fight, with simple effects")
    return Basis(
        False, "a rough guide. The fight is too large to solve, so it is judged from a few sampled rolls, with no blows"
    )


def of_played(played: Played) -> Basis:
    how = "by best play" if played.solved else "by looking one step ahead"
    within = f"The sampling alone leaves each share within {100 * played.margin:.1f} points (95%)"
    return Basis(False, f"{played.fights:,} fights played {how}. {within}")
