"""A decision by a side that knows the other's HP only within ranges."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property, partial
from itertools import product

from ...rules import Result
from ...solver.answer import Basis
from ...solver.outlook import Outlook
from .advice import Guess, Moves, Ranges
from .advisor import Advisor
from .decide import decide
from .decision import Decision, Question

_MOST_GUESSES = 16


def decide_within(question: Question, ranges: Mapping[int, range]) -> Decision:
    """The decision when some fighters' HP are known only within ranges.

    `ranges` are by fighter. What the question's position says of their HP is not looked at.
    """
    return OnAverage(question, ranges) if ranges else decide(question)


class OnAverage(Decision):
    """The decision at every mix of HP in the ranges; of too many, at some that are evenly spread."""

    def __init__(self, question: Question, ranges: Mapping[int, range]) -> None:
        self._ranges, self._mixes = ranges, _mixes(list(ranges.values()))
        question = question._replace(budget=question.budget.part(min(1, 2 / len(self._mixes))))
        # The most HP come first, since tables that are solved for them serve for less.
        guesses = [_with_hp(question, dict(zip(ranges, mix, strict=True))) for mix in reversed(self._mixes)]
        self._each = [*map(decide, guesses)][::-1]
        middle = self._each[len(self._each) // 2]
        self.question, self.side = middle.question, middle.side
        self.since = _mean([each.since for each in self._each])

    @property
    def basis(self) -> Basis:
        return Basis.weakest(each.basis for each in self._each)

    @cached_property
    def best(self) -> Moves:
        """Of the turns that are best at some guess. Among equals it is the shortest."""
        turns = dict.fromkeys(each.best for each in self._each)
        return max(turns, key=lambda moves: (round(self.value(self.outlook(moves)), 9), -len(moves)))

    def outlook(self, moves: Moves) -> Outlook:
        return _mean([each.outlook(moves) for each in self._each])

    def ending(self, result: Result) -> Outlook:
        return _mean([each.ending(result) for each in self._each])

    @property
    def dependence(self) -> Ranges:
        """Where in the ranges another turn would be better."""
        pairs = zip(self._mixes, self._each, strict=True)
        guesses = tuple(Guess(mix, each.best if each.option(self.best).gap else None) for mix, each in pairs)
        tried = zip(zip(*self._mixes, strict=True), self._ranges.values(), strict=True)
        return Ranges(tuple(self._ranges), guesses, all(set(hp) == set(whole) for hp, whole in tried))


def _mean(outlooks: Sequence[Outlook]) -> Outlook:
    return Outlook.mixed((outlook, 1 / len(outlooks)) for outlook in outlooks)


def _mixes(ranges: Sequence[range]) -> list[tuple[int, ...]]:
    most = max(2, int(_MOST_GUESSES ** (1 / len(ranges)) + 1e-9))
    spread = [sorted({hp[round(place * (len(hp) - 1) / (most - 1))] for place in range(most)}) for hp in ranges]
    mixes = list(product(*spread))
    # Past four ranges even their ends make too many. The step is odd so that the last fighter's HP still varies.
    return mixes[:: (len(mixes) - 1) // _MOST_GUESSES + 1 | 1] if len(mixes) > _MOST_GUESSES else mixes


def _with_hp(question: Question, guess: Mapping[int, int]) -> Question:
    """A guess above a fighter's maximum raises it, since the side that guesses doesn't know that either."""
    scenario, advisors = question.scenario, question.advisors
    setup = scenario.setup
    if over := {who: hp for who, hp in guess.items() if hp > setup.fighters[who].max_hp}:
        all_ = tuple(replace(each, max_hp=over.get(who, each.max_hp)) for who, each in enumerate(setup.fighters))
        larger = replace(setup, target=all_[0], grapplers=all_[1 : setup.gang.stop], allies=all_[setup.gang.stop :])
        # Tables for a fighter who is only imagined aren't worth a wait, unless nothing else will do.
        imagined = cache(partial(Advisor, exact=question.exact, estimate=not question.exact))
        scenario, advisors = replace(scenario, setup=larger), advisors and imagined
    state = question.state
    if advisors is None:
        state = state._replace(hp=tuple(guess.get(who, hp) for who, hp in enumerate(state.hp)))
    else:
        from ...rules.bhakashal.fight.overrules import set_hp

        fight = advisors(scenario).bhakashal.fight
        for who, hp in guess.items():
            state = set_hp(fight, state, who, hp)
    return question._replace(scenario=scenario, state=state, advisors=advisors)
