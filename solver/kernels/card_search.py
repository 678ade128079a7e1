"""Kernels that follow a card's rules along `Paths`. A rule is a row: its aim, its limit, its set of conditions."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .arrays import Floats, Ints, Rows
from .compiled import compiled, inlined


class Paths(NamedTuple):
    """Rows are the side's decisions. A link is a row, or if negative, `~link` is an ending."""

    roots: Ints  # links
    weights: Floats
    links: Ints  # [row, aim], and in the last column for stopping
    paid: Rows  # [row, aim]; -1 where the aim is not open
    truths: Rows  # [row, aim]
    payoffs: Floats  # by ending


@inlined
def _aim(paths: Paths, rules: Ints, row: int) -> int:
    """The aim of the first rule that fits, or the column for stopping."""
    for rule in range(len(rules)):
        aim, wanted = rules[rule, 0], np.uint64(rules[rule, 2])
        if 0 <= paths.paid[row, aim] <= rules[rule, 1] and paths.truths[row, aim] & wanted == wanted:
            return int(aim)
    return int(paths.paid.shape[1])


@inlined
def _follow(paths: Paths, rules: Ints, link: int) -> float:
    while link >= 0:
        link = paths.links[link, _aim(paths, rules, link)]
    return float(paths.payoffs[~link])


@compiled
def payoffs(paths: Paths, rules: Ints) -> Floats:
    """What each roll comes to."""
    found = np.empty(len(paths.roots))
    for root in range(len(found)):
        found[root] = _follow(paths, rules, paths.roots[root])
    return found


@compiled
def gains(paths: Paths, rules: Ints, rows: Ints, gained: Floats) -> int:
    """List the rows that the rules come to, and what each aim would gain there, by weight, if it were carried out.

    Gives how many there are. It lists no more than fit.
    """
    count = 0
    for root in range(len(paths.roots)):
        row = paths.roots[root]
        usual = _follow(paths, rules, row)
        while row >= 0 and count < len(rows):
            for aim in range(gained.shape[1]):
                link = row
                while link >= 0 and paths.paid[link, aim] == paths.paid[row, aim] >= 0:
                    link = paths.links[link, aim]
                gained[count, aim] = paths.weights[root] * (_follow(paths, rules, link) - usual) if link != row else 0
            rows[count], count = row, count + 1
            row = paths.links[row, _aim(paths, rules, row)]
    return count


@compiled
def add_up(paths: Paths, rows: Ints, gained: Floats, sums: Floats) -> None:
    """Add each gain to `sums[aim, HP paid]`, for every pair of conditions that hold. The first condition is none."""
    holding = np.ones(sums.shape[2])
    for aim in range(gained.shape[1]):
        for place in range(len(rows)):
            gain, row = gained[place, aim], rows[place]
            if gain == 0:
                continue
            for bit in range(len(holding) - 1):
                holding[bit + 1] = paths.truths[row, aim] >> np.uint64(bit) & np.uint64(1)
            for one in range(len(holding)):
                if holding[one]:
                    _add(sums[aim, paths.paid[row, aim], one], gain, holding)


@inlined
def _add(sums: Floats, gain: float, holding: Floats) -> None:
    for other in range(len(holding)):
        sums[other] += gain * holding[other]


@compiled
def best_payoffs(paths: Paths) -> Floats:
    """What each roll comes to if the best aim is taken every time."""
    values, changed = np.full(len(paths.links), -np.inf), True
    while changed:
        changed = False
        for row in range(len(values)):
            for link in paths.links[row]:
                value = values[link] if link >= 0 else paths.payoffs[~link]
                if value > values[row]:
                    values[row], changed = value, True
    found = np.empty(len(paths.roots))
    for root, link in enumerate(paths.roots):
        found[root] = values[link] if link >= 0 else paths.payoffs[~link]
    return found


@compiled
def kinds(paths: Paths) -> NDArray[np.uint64]:
    """A hash for each roll, equal for rolls that come to the same under every list of rules."""
    endings = np.empty(len(paths.payoffs), np.uint64)
    for ending, payoff in enumerate(paths.payoffs):
        endings[ending] = _mixed(np.uint64(1), np.int64(round(payoff * 1e9)))
    hashes, changed = np.zeros(len(paths.links), np.uint64), True
    while changed:
        changed = False
        for row in range(len(hashes)):
            found = np.uint64(0)
            for aim, link in enumerate(paths.links[row]):
                found = _mixed(found, hashes[link] if link >= 0 else endings[~link])
                if aim < paths.paid.shape[1]:
                    found = _mixed(_mixed(found, paths.paid[row, aim]), paths.truths[row, aim])
            changed, hashes[row] = changed or found != hashes[row], found
    return np.array([hashes[link] if link >= 0 else endings[~link] for link in paths.roots])


@inlined
def _mixed(so_far: Any, number: Any) -> Any:
    mixed = (so_far + np.uint64(number) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    return mixed ^ mixed >> np.uint64(29)
