"""An agent's figures, from exact records or from those of sampled games."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ...rules import Side
from ...solver.answer import tidy

CONFIDENCE = 0.95
Interval = tuple[float, float]


class Figure(NamedTuple):
    """An estimate has a 95% `interval`; an exact figure has none."""

    mean: float
    interval: Interval | None = None


def figure(totals: ArrayLike, counts: ArrayLike = 1.0, least: float = -np.inf, most: float = np.inf) -> Figure | None:
    """A mean as a `Figure`.

    `totals` for each of `counts`: exact from two numbers, or estimated from arrays with an entry for each game.
    """
    totals, counts = np.broadcast_arrays(totals, counts)
    if counts.mean() < 1e-9:
        return None
    mean = totals.mean() / counts.mean()
    if totals.ndim == 0:
        return Figure(tidy(mean))
    from scipy import stats

    # A ratio's error, to first order, is that of its residuals.
    error = np.std(totals - mean * counts, ddof=1) / counts.mean() / np.sqrt(len(totals))
    half = stats.t.ppf((1 + CONFIDENCE) / 2, len(totals) - 1) * error
    return Figure(tidy(mean), (tidy(max(least, mean - half)), tidy(min(most, mean + half))))


class Score(NamedTuple):
    """What was measured of one agent.

    In HP, over both seats. A figure is None where it isn't known, or no such decision came up.
    """

    value: float | None = None  # against best play, in which the decisions below are met
    value_as_target: float | None = None
    value_as_grapplers: float | None = None
    exploitability: float | None = None
    exploitability_at_least: float | None = None  # against a trained response, which may be far from the best
    decisions: float | None = None  # the real ones in a game
    regret: float | None = None  # for each of those
    best_share: float | None = None
    regret_passing_wrong: float | None = None
    best_share_passing_wrong: float | None = None
    regret_passing_right: float | None = None
    best_share_passing_right: float | None = None


def scored(optimum: Mapping[Side, float], records: Mapping[Side, Any], exploited: bool) -> dict[str, Figure]:
    """A `Score`'s figures from each seat's `matchup.Record`, of numbers or of arrays with an entry for each game."""
    value, decisions, best, urgent, urgent_best, urgent_regret, worst = np.mean(list(records.values()), axis=0)
    fair = sum(optimum.values()) / len(Side)
    figures = {
        "value": figure(value, most=fair),
        **{f"value_as_{side}": figure(records[side][0], most=optimum[side]) for side in Side},
        "exploitability": figure(fair - worst) if exploited else None,
        "decisions": figure(decisions, least=0),
        "regret": figure(fair - value, decisions, least=0),
        "best_share": figure(best, decisions, 0, 1),
        "regret_passing_wrong": figure(urgent_regret, urgent, least=0),
        "best_share_passing_wrong": figure(urgent_best, urgent, 0, 1),
        "regret_passing_right": figure(fair - value - urgent_regret, decisions - urgent, least=0),
        "best_share_passing_right": figure(best - urgent_best, decisions - urgent, 0, 1),
    }
    return known(figures)


def known(figures: Mapping[str, Figure | None]) -> dict[str, Figure]:
    """The figures that were measured, without those that are None."""
    return {name: each for name, each in figures.items() if each}
