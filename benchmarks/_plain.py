"""What the tuned solver is compared with: a memoised search in plain Python, and a scalar sweep on one thread."""

from functools import cache

import numba
import numpy as np

from grapplewise.rules import Side
from grapplewise.rules.bhakashal.bidding import resolve
from grapplewise.rules.dice import D20
from grapplewise.solver import Outlook
from grapplewise.solver.bidding.endings import verdicts
from grapplewise.solver.outlook import preference


def memoised_search(game, root):
    """Open bidding on bare (budget, reach) tuples, with none of the game interface's costs."""
    miss, fighters = game.rules.critical - 1, range(len(root.hp))
    grapplers, start = fighters[1:], game.budgets(root)

    @cache
    def ranked(result, budgets):
        hp = tuple(root.hp[who] - start[who] + budgets[who] for who in fighters)
        outlook = Outlook.at(game, root._replace(hp=hp), result)
        return *(preference(outlook, side, game.motives[side], game.motives[side.other]) for side in Side), outlook

    def less(numbers, *places):
        return tuple(number - (who in places) for who, number in enumerate(numbers))

    @cache
    def best(budgets, reaches, side, answering):
        if answering:
            scores = [miss + reach - budget for reach, budget in zip(reaches, budgets, strict=True)]
            options = [ranked(resolve(scores, root.held, game.rules).result, budgets)]
        else:
            options = [best(budgets, reaches, 1 - side, True)]
        for who in grapplers if side else (0,):
            if budgets[who] and reaches[who]:
                options.append(best(less(budgets, who), reaches, side, False))
            if reaches[who] - budgets[who] > 1:
                for other in (0,) if side else grapplers:
                    if reaches[other]:
                        options.append(best(budgets, less(reaches, who, other), side, False))
        return max(options, key=lambda option: option[side])

    return best(start, game.reaches(root), int(root.turn is Side.GRAPPLERS), bool(root.stage))[-1]


def scalar_odds(solved):
    """The odds of a `SolvedContest` under open bidding with the target opening, a state at a time."""
    game, endings, hp = solved.game, solved.endings, solved.game.setup.hp
    places = np.zeros((), np.int64)
    for who, budget in enumerate(solved.budgets):
        places = np.add.outer(places, endings.offsets[who][hp[who] - budget : hp[who] + 1])
    chances = np.zeros((len(hp), max(solved.tops) + 1))
    for who, (bonus, budget) in enumerate(zip(solved.contest.bonuses, solved.budgets, strict=True)):
        for die, chance in D20:
            chances[who, max(0, die + bonus + budget - game.rules.critical + 1)] += chance
    sizes = np.array(solved.budgets) + 1, np.array(solved.tops) + 1
    weights = _scalar_sweep(*sizes, endings.keys, places.ravel(), verdicts(game.rules, False), chances)
    return Outlook(*weights[: len(endings.ranked)] @ endings.ranked)


@numba.njit(inline="always")
def _swapped(key):
    return np.uint32(key >> 16 | key << 16)


@numba.njit(inline="always")
def _count_up(digits, sizes, first):
    for who in range(len(digits) - 1, first - 1, -1):
        digits[who] += 1
        if digits[who] < sizes[who]:
            return
        digits[who] = 0


@numba.njit
def _scalar_sweep(budget_sizes, reach_sizes, ends, places, verdicts, chances):
    """Two slabs of the target's reach, in index order. Gives the chance of each ending."""
    fighters, blocks, cells = len(budget_sizes), budget_sizes.prod(), reach_sizes[1:].prod()
    reach_steps = np.array([reach_sizes[who + 1 :].prod() for who in range(fighters)])
    budget_steps = np.array([budget_sizes[who + 1 :].prod() * cells for who in range(fighters)])
    slabs = np.zeros((2, 2, blocks * cells), np.uint32)
    budget, reach, weights = np.zeros(fighters, np.int64), np.zeros(fighters, np.int64), np.zeros(1 << 16)
    for own in range(reach_sizes[0]):
        target, grapplers = slabs[own % 2, 0], slabs[own % 2, 1]
        target_before, grapplers_before = slabs[1 - own % 2, 0], slabs[1 - own % 2, 1]
        for block in range(blocks):
            margin = max(0, own - budget[0])
            for here in range(block * cells, (block + 1) * cells):
                target_move = target[here - budget_steps[0]] if own and budget[0] else np.uint32(0)
                grapplers_move, rival, criticals = np.uint32(0), 0, 0
                for who in range(1, fighters):
                    if reach[who]:
                        if margin > 1:
                            target_move = max(target_move, target_before[here - reach_steps[who]])
                        if budget[who]:
                            grapplers_move = max(grapplers_move, grapplers[here - budget_steps[who]])
                        if reach[who] > budget[who]:
                            rival, criticals = reach[who] - budget[who], criticals + 1
                            if own and rival > 1:
                                grapplers_move = max(grapplers_move, grapplers_before[here - reach_steps[who]])
                standing = 3 if criticals > 1 else (rival >= margin) + (rival > margin)
                end = ends[verdicts[min(margin, 1), standing], places[block]]
                target[here] = max(target_move, _swapped(max(_swapped(end), grapplers_move)))
                grapplers[here] = max(grapplers_move, _swapped(max(end, target_move)))
                if block == blocks - 1:
                    chance = chances[0, own]
                    for who in range(1, fighters):
                        chance *= chances[who, reach[who]]
                    weights[target[here] >> 16] += chance
                _count_up(reach, reach_sizes, 1)
            _count_up(budget, budget_sizes, 0)
    return weights
