"""A sample of the contests that come up in a side's fights, each rolled again and again for its bids."""

from collections import defaultdict
from collections.abc import Iterator
from random import Random

import numpy as np

from ...rules import Side
from ...rules.bhakashal.fight import Fight, Position, Step
from ...rules.bhakashal.fight.flight import would_be_caught
from ...rules.bhakashal.fight.state import Timed
from ...solver.fight.solver import FightSolver
from ...solver.progress import Progress
from .bids import Bid, Bids
from .decisions import Decision, Decisions
from .fights import is_last
from .tactics import Fact

_CONTESTS, _TURNS, _MOST_ROLLS = 80, 18, 100  # for each contest, it stops at so many turns or so many rolls
_MANY_HP = 60  # on both sides: past that a bidding is slower to solve, so fewer contests are taken
_LEAST_SHARE = 0.05  # of a fight's contests: what a kind counts for, however rare, since the GM may still meet it


def situation(fight: Fight, state: Position) -> dict[Fact, int]:
    """The facts about a contest that its bidding doesn't show."""
    return {
        Fact.LAST: is_last(fight.facts, state.state),
        Fact.CHASED: would_be_caught(fight.facts, state.state),
        Fact.ROUND: state.round,
        Fact.TIMED: Timed.BEGUN in state.timed,
    }


def fight_bids(decisions: Decisions, bids: Bids, progress: Progress) -> list[Bid]:
    """Each is weighted by how often it comes up in a fight."""
    contests, found, rng = [*_sample(decisions)], list[Bid](), Random(0)
    for place, contest in enumerate(contests):
        progress(place / len(contests))
        # A long bidding war takes turns from the contests after it, which bounds the time.
        turns = min(_TURNS, max(1, _TURNS * (place + 1) - len(found)))
        found += _rolled_again(decisions.solver, contest, turns, bids, rng)
    return found


def _sample(decisions: Decisions) -> Iterator[Decision]:
    """Some of each kind. A kind that the fights never took to the last round is put there too."""
    fight, kinds = decisions.solver.fight, defaultdict[tuple[int, ...], list[Decision]](list)
    for each in decisions.contests:
        known = situation(fight, each.state)
        kinds[each.state.held, known[Fact.LAST], known[Fact.CHASED]].append(each)
    last = fight.setup.encounter.rounds
    for (held, _, chased), alike in [*kinds.items()]:
        if (held, True, chased) not in kinds:
            moved = (Decision(Position(state.state.copied(round=last)), weight * 1e-3) for state, weight in alike)
            kinds[held, True, chased] = [*moved]
    total = sum(weight for _, weight in decisions.contests)
    shares = [max(sum(weight for _, weight in alike), _LEAST_SHARE * total) for alike in kinds.values()]
    hp = min(fight.setup.health(fight.setup.hp, side).hp for side in Side)
    wanted = _CONTESTS * min(1, _MANY_HP / hp) ** 0.5
    for alike, share in zip(kinds.values(), shares, strict=True):
        count = max(2, round(wanted * share**0.5 / sum(each**0.5 for each in shares)))
        # At even steps through the rounds and the target's HP, which gives a truer sample than chance would.
        alike.sort(key=lambda each: (each.state.round, each.state.hp[0]))
        sums = np.cumsum([weight for _, weight in alike])
        for place in sums.searchsorted((np.arange(count) + 0.5) * sums[-1] / count):
            yield Decision(alike[place].state, share / count)


def _rolled_again(solver: FightSolver, contest: Decision, turns: int, bids: Bids, rng: Random) -> list[Bid]:
    """How the fight goes on doesn't depend on the dice, so one set of endings serves every roll."""
    found, endings, rolls, known = list[Bid](), None, 0, situation(solver.fight, contest.state)
    while len(found) < turns and rolls < _MOST_ROLLS:
        rolled, rolls = contest.state, rolls + 1
        while rolled.step is Step.CONTEST:
            rolled = solver.fight.after_roll(rolled, rng.randint(1, 20))
        assert rolled.bidding
        endings = endings or solver.endings(rolled)
        found += bids.after_roll(rolled.bidding, endings, known)
    return [bid._replace(weight=contest.weight / rolls) for bid in found]
