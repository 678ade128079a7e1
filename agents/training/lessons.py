"""Positions for the solver to teach with, and what each move in them gives away."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from random import Random
from typing import Any, NamedTuple

import numpy as np

from ...rules import BadInput, Move
from ...solver.bidding.endings import contest_endings, contest_endings_work
from ...solver.bidding.table import Table, table_work
from ...solver.budget import Work
from ...solver.outlook import TOLERANCE, Outlook
from ...solver.play.bout import Bout
from ...solver.play.episode import Episode, one_of
from ...solver.play.observation import Observations
from ...solver.solved import SolvedGame
from ..networks.network import Floats
from .varied import varied_contest

_ROLLS = 10  # from each roster that is drawn
_SLIPS = (
    0.0,
    0.15,
    0.3,
    0.5,
)  # the share of random moves in each play of a roll: best play alone would show few positions
_TABLE = Work(0.03, 2e8)  # a roll that needs more is skipped
_PATIENCE = 2000  # rosters in a row with nothing to teach

Look = Callable[[Any], Outlook]


class Lessons(NamedTuple):
    """Decisions to learn from. `regrets` is the HP that each action gives away, and infinite for a masked one."""

    observations: Observations
    regrets: Floats


def make_lessons(bouts: Sequence[Bout], count: int, seed: int, vary: bool, tell: Callable[[int], None]) -> Lessons:
    """Decisions from these bouts, labelled by the solver.

    `count` real decisions. With `vary`, half of the rosters get other motives, house rules and HP.
    """
    rng, size = Random(seed), bouts[0].encoder.size
    lessons = Lessons(
        np.empty((count, size), np.float32), np.full((count, len(bouts[0].actions.moves)), np.inf, np.float32)
    )
    made = idle = 0
    while made < count:
        bout = one_of(bouts, rng)
        if vary and rng.random() < 0.5:
            bout = varied_contest(bout, rng)
        idle += 1
        for state, regrets in _decisions(bout, rng, alone=len(bouts) == 1 and not vary):
            lessons.observations[made] = bout.encoder.encode(state)
            for move, regret in regrets.items():
                lessons.regrets[made, bout.actions.numbers[move]] = regret
            made, idle = made + 1, 0
            if made == count:
                break
        if idle > _PATIENCE:
            raise BadInput("there is nothing to teach: no choice in this game changes its value")
        tell(made)
    return lessons


def _decisions(bout: Bout, rng: Random, alone: bool) -> Iterator[tuple[Any, dict[Move, float]]]:
    solve = (lambda _: bout.solution.outlook) if alone else _tables(bout)
    for _ in range(_ROLLS):
        opening = Episode(bout, rng, {})
        look = solve(opening.state) if opening.mover else None
        if look is None:
            continue
        judged: dict[Any, dict[Move, float]] = {}
        for slips in _SLIPS:
            episode = Episode(bout, rng, {}, opening.state)
            while episode.mover:
                state = episode.state
                if state not in judged:
                    judged[state] = _regrets(episode, look)
                    if any(judged[state].values()):
                        yield state, judged[state]
                best = [move for move, regret in judged[state].items() if not regret]
                episode.play(bout.actions.numbers[one_of(episode.legal if rng.random() < slips else best, rng)])


def _regrets(episode: Episode, look: Look) -> dict[Move, float]:
    bout, side = episode.bout, episode.mover
    assert side is not None
    values = {move: bout.worth(look(bout.game.after(episode.state, move)), side) for move in episode.legal}
    best = max(values.values())
    return {move: best - value if best - value > TOLERANCE else 0.0 for move, value in values.items()}


def _tables(bout: Bout) -> Callable[[Any], Look | None]:
    """Solves one roll at a time, which takes a far smaller table than the whole contest."""
    game, hp = bout.game, bout.start.hp
    assert isinstance(game, SolvedGame)
    budgets = game.budgets(bout.start._replace(spent=(0,) * len(hp)))
    shared = contest_endings_work(budgets)[0].fits(_TABLE)
    endings = contest_endings(game.setup, game.motives, hp, budgets) if shared else None

    def solve(root: Any) -> Look | None:
        return cache(Table(game, root, endings=endings).outlook) if table_work(game, root).fits(_TABLE) else None

    return solve
