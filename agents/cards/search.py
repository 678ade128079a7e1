"""The search for a short list of rules.

It adds the rule that gains most, then takes each rule out in turn and looks for a better one, until nothing improves.
Candidates are the rules that would gain most at the positions that the card comes to now. Only following a whole list
through every roll decides among them.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...files.card import MOST_RULES, Action, Rule
from ...solver.bidding.endings import Floats, Ints
from ...solver.kernels import card_search
from ...solver.kernels.card_search import Paths
from .vocabulary import Vocabulary

Line = tuple[int, int, int]  # a rule as `card_search` takes it
Lines = tuple[Line, ...]

# What a rule and a condition must each earn to be worth reading, as a share of all that can be gained.
_RULE_PRICE = 0.006
_CONDITION_PRICE = 0.002
_LEAST_GAP = 1e-3  # in HP: less than this is not worth a rule
_HARSHNESS = 8  # the power of the mean over trials: near enough to the worst, and still smooth
_MINOR = 0.03
_LEANING = 0.4
_TRIED_ON_TOP = 5
_CANDIDATES = 10  # for each leaning
_WORDINGS = 3  # of them with one aim
_STEPS_A_ROLL = 8


class Trial(NamedTuple):
    """One opponent in one kind of contest. A `minor` one only keeps the card from doing harm there."""

    paths: Paths
    minor: bool = False


def find_rules(words: Vocabulary, trials: Sequence[Trial], known: Sequence[Rule] = ()) -> tuple[Rule, ...]:
    """The rules that leave least to gain, with the worst of the trials counting most. It also starts from `known`."""
    start = tuple((words.aims.index((rule.action, rule.by)), rule.limit, words.bits(rule.when)) for rule in known)
    lines = _Search(words, trials).best(start)
    return tuple(Rule(*words.aims[aim], limit, words.among(bits)) for aim, limit, bits in lines)


def _table(lines: Lines) -> Ints:
    return np.array(lines, np.int64).reshape(-1, 3)


def _wordiness(lines: Lines) -> float:
    """Among equals, it favours lower limits and the plainer actions, which come first."""
    prices = (
        _RULE_PRICE + _CONDITION_PRICE * bits.bit_count() + 1e-6 * limit + 1e-7 * aim for aim, limit, bits in lines
    )
    return sum(prices)


def _merged(paths: Paths) -> Paths:
    """Without the rolls that no card can change, and with one for each set that no card could tell apart."""
    open_to = card_search.best_payoffs(paths) > -card_search.best_payoffs(paths._replace(payoffs=-paths.payoffs))
    paths = paths._replace(roots=paths.roots[open_to], weights=paths.weights[open_to])
    _, examples, kinds = np.unique(card_search.kinds(paths), return_index=True, return_inverse=True)
    order = np.argsort(paths.roots[examples])
    return paths._replace(
        roots=paths.roots[examples][order], weights=np.bincount(kinds, paths.weights)[order].astype(float)
    )


class _Search:
    def __init__(self, words: Vocabulary, trials: Sequence[Trial]) -> None:
        self.words, self.trials = words, [_merged(trial.paths) for trial in trials]
        self.tops = np.array([paths.weights @ card_search.best_payoffs(paths) for paths in self.trials])
        self.minor = np.array([trial.minor for trial in trials])
        gaps = self.tops - self._values(())
        self.gaps = np.maximum(np.where(self.minor, np.maximum(gaps, gaps[~self.minor].mean()), gaps), _LEAST_GAP)
        # A rule that gains against one opponent may lose against another, so it is seen from each one's side too.
        even, main = np.where(self.minor, _MINOR, 1), np.flatnonzero(~self.minor)
        self._leanings = [even]
        if len(main) > 1:
            self._leanings += [even * np.where(np.arange(len(even)) == each, 1, _LEANING) for each in main]
        self._allowed = _allowed(words)
        self._shares: dict[Lines, Floats] = {}
        self._likely = cache(self._candidates)

    def _values(self, lines: Lines) -> Floats:
        table = _table(lines)
        return np.array([paths.weights @ card_search.payoffs(paths, table) for paths in self.trials])

    def _missed(self, lines: Lines) -> Floats:
        """For each trial, the share of its gap that is left."""
        if lines not in self._shares:
            self._shares[lines] = (self.tops - self._values(lines)) / self.gaps
        return self._shares[lines]

    def _loss(self, lines: Lines) -> float:
        shares = self._missed(lines)
        worst = np.mean(shares[~self.minor] ** _HARSHNESS) ** (1 / _HARSHNESS)
        return float(worst + _MINOR * shares[self.minor].sum()) + _wordiness(lines)

    def _plain_loss(self, leaning: Floats, lines: Lines) -> float:
        return float(leaning @ self._missed(lines) / leaning.sum()) + _wordiness(lines)

    def best(self, known: Lines) -> Lines:
        # Judged by the worst trial from the outset, it would settle on a poor compromise before the rules that cost
        # nothing against either opponent.
        starts = dict.fromkeys(self._grown(partial(self._plain_loss, leaning)) for leaning in self._leanings)
        return min(map(self._improved, [*starts, known] if known else starts), key=self._loss)

    def _grown(self, loss: Callable[[Lines], float]) -> Lines:
        lines: Lines = ()
        while (best := min([lines, *self._longer(lines, loss)], key=loss)) != lines:
            lines = best
        return lines

    def _improved(self, lines: Lines) -> Lines:
        while (best := self._better(lines)) != lines:
            lines = best
        return lines

    def _better(self, lines: Lines) -> Lines:
        """The best of the small changes, or if none gains, of the exchanges of one rule for another."""
        shorter = [lines[:place] + lines[place + 1 :] for place in range(len(lines))]
        best = min([lines, *shorter, *self._reworded(lines), *self._longer(lines, self._loss)], key=self._loss)
        if best != lines:
            return best
        return min([lines, *(each for fewer in shorter for each in self._longer(fewer, self._loss))], key=self._loss)

    def _reworded(self, lines: Lines) -> Iterator[Lines]:
        """With one rule moved up, its limit changed by 1, or one of its conditions dropped or changed for the next."""
        for place, (aim, limit, bits) in enumerate(lines):
            before, after = lines[:place], lines[place + 1 :]
            yield from ((*before[:at], lines[place], *before[at:], *after) for at in range(place))
            changed = [
                (aim, other, bits) for other in (limit - 1, limit + 1) if limit and 0 < other <= self.words.limit
            ]
            for bit in (bit for bit in range(len(self.words.conditions)) if bits >> bit & 1):
                near = [1 << other for other in (bit - 1, bit + 1) if 0 <= other < len(self.words.conditions)]
                changed += [(aim, limit, bits & ~(1 << bit) | other) for other in (0, *near)]
            yield from ((*before, line, *after) for line in changed if not line[2] & self.words.barred(*line[:2]))

    def _longer(self, lines: Lines, loss: Callable[[Lines], float]) -> list[Lines]:
        """Likely lists with one rule more, at the bottom or the top."""
        if len(lines) == MOST_RULES:
            return []
        longer = sorted(((*lines, line) for line in self._likely(lines)), key=loss)
        return longer + [(each[-1], *lines) for each in longer[:_TRIED_ON_TOP]]

    def _candidates(self, lines: Lines) -> list[Line]:
        sums = np.array([self._gains(paths, lines) / gap for paths, gap in zip(self.trials, self.gaps, strict=True)])
        found = []
        for leaning in self._leanings:
            by_aim = np.tensordot(leaning, sums, 1) * self._allowed
            ranked = sorted((each for aim, own in enumerate(by_aim) for each in _wordings(aim, own)), reverse=True)
            found += [line for _, line in ranked[:_CANDIDATES]]
        return [line for line in dict.fromkeys(found) if line not in lines]

    def _gains(self, paths: Paths, lines: Lines) -> Floats:
        """What every possible rule would gain at once, by [aim, limit, condition, condition], where 0 is none."""
        rows = np.empty(_STEPS_A_ROLL * len(paths.roots), np.int64)
        gained = np.empty((len(rows), len(self.words.aims)))
        count = card_search.gains(paths, _table(lines), rows, gained)
        sums = np.zeros(self._allowed.shape)
        card_search.add_up(paths, rows[:count], gained, sums)
        return sums.cumsum(axis=1)


def _allowed(words: Vocabulary) -> NDArray[np.bool_]:
    """Which rules there are, laid out as `_Search._gains`."""
    width = len(words.conditions) + 1
    allowed = np.zeros((len(words.aims), words.limit + 1, width, width), bool)
    for aim, (action, _) in enumerate(words.aims):
        for limit in [0] if action is Action.EXCESS else range(1, words.limit + 1):
            free = np.append(True, words.barred(aim, limit) >> np.arange(width - 1) & 1 == 0)
            allowed[aim, limit] = np.triu(np.outer(free, free))
    return allowed


def _wordings(aim: int, sums: Floats) -> Iterator[tuple[float, Line]]:
    """The few rules for one aim that gain most. Of those that gain alike, it takes the plainest."""
    left = sums.round(9)
    for _ in range(_WORDINGS):
        limit, one, other = map(int, np.unravel_index(left.argmax(), left.shape))
        if (gain := left[limit, one, other]) < _RULE_PRICE / 2:
            return
        yield gain, (aim, limit, (1 << one | 1 << other) >> 1)
        left[left == gain] = 0
