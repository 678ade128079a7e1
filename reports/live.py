"""Advice in a running fight, in words: the instruction, what it rests on, and why."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from typing import Any

from ..agents.advisor.advice import Advice, Moves
from ..agents.advisor.learning import chance_to_pay
from ..agents.advisor.live import Situation
from ..agents.advisor.live.ranges import Guess
from ..bouts.replay import Moment
from ..files.log.acts import spelt
from ..rules import Side
from ..rules.bhakashal.bidding import resolve
from ..rules.game import WIN
from ..solver.answer import Option
from ..solver.bidding.turn import Turn
from .advice import details
from .bidding import is_many, result_text, side_does, side_name
from .moves import does, what_it_does
from .players import chances_text, times
from .story import turn_words
from .words import Line, assumed, basis_text, gap_text, hp_text, listed, number, percent, sentence

_RUNNERS_UP = 3
_LIKELY, _UNLIKELY = 0.6, 0.4


def _situation(advice: Advice) -> Situation:
    situation: Situation = advice.live
    return situation


def said_at(moment: Moment, clause: str) -> str:
    """As a sentence, but a name that starts it stays as it was typed."""
    named = clause.startswith(tuple(row.name for row in moment.rows if row.name != "the grapplers"))
    return clause[:1] + sentence(clause)[1:] if named else sentence(clause)


def _said(advice: Advice, clause: str) -> str:
    return said_at(_situation(advice).moment, clause)


def _turn(advice: Advice, moves: Moves) -> str:
    situation = _situation(advice)
    return _said(advice, turn_words(situation.moment, moves, situation.mid_turn)).removesuffix(".")


def instruction(advice: Advice) -> str:
    """What to do, with no full stop."""
    return _turn(advice, advice.moves)


def outcome(advice: Advice) -> str:
    """Where a bid leaves the contest. It is empty for any other turn."""
    setup, bidding = advice.scenario.setup, _situation(advice).moment.bidding
    if bidding is None:
        return ""
    result, reason = resolve(Turn.of(bidding, advice.moves).scores(bidding.scores), bidding.held, setup.house_rules)
    return f"{reason}." if result is WIN[advice.side] else f"{result_text(setup, result, bidding.held)} ({reason})."


def line(advice: Advice) -> str:
    """The one line that a GM needs."""
    return f"{instruction(advice)}: {then}" if (then := outcome(advice)) else f"{instruction(advice)}."


def basis_line(advice: Advice) -> str:
    situation = _situation(advice)
    if situation.agent:
        return f"What the agent {situation.agent} would do. {situation.caution}".rstrip()
    return f"{'Exact' if advice.exact else 'An estimate'} for {_weighed(advice)}."


def _weighed(advice: Advice) -> str:
    situation = _situation(advice)
    against = f", against a read of {situation.moment.words.side(advice.side.other)}" if situation.reading else ""
    return f"the whole fight{against}"


def read_line(advice: Advice) -> str | None:
    """What the advised bid makes of the other side's habits, where it has a lead to take or leave."""
    situation = _situation(advice)
    reading, bidding, setup, other = (
        situation.reading,
        situation.moment.bidding,
        advice.scenario.setup,
        advice.side.other,
    )
    if not (reading and bidding and reading.can_lead and advice.moves == situation.best):
        return None
    spends, name = Turn.of(bidding, advice.moves).points > 0, side_name(setup, other)
    chance = 0.0 if reading.price is None else chance_to_pay(reading.read, reading.price)
    has = "have" if is_many(setup, other) else "has"
    if not spends:
        stop = (
            "Stop"
            if any(bidding.spent[who] for who in setup.members(advice.side) if who < len(bidding.spent))
            else "Don't bid"
        )
        if chance <= _UNLIKELY:
            return f"{stop}: the lead costs more than it is likely to win."
        guess = "probably won't" if chance >= _LIKELY else "may not"
        if leads := reading.shown.leads:
            return f"{stop}: {name} {has} outbid {side_name(setup, advice.side)} {times(leads)}, and {guess} quit."
        return f"{stop}: {name} {guess} let a lead stand."
    if reading.price is None:
        return None
    if reading.shown.declined and not chance:
        return _said(advice, f"{name} {has} declined to pay {reading.shown.declined} HP, so should stop now")
    guess = "will probably" if chance >= _LIKELY else "may" if chance > _UNLIKELY else "probably won't"
    if not reading.price:
        return _said(advice, f"{name} can answer with excess alone")
    return _said(advice, f"to answer, {side_does(setup, other, 'need')} {reading.price} HP in all, and {guess} pay it")


def depends_line(advice: Advice) -> str | None:
    """Whether the advice depends on HP that are known only within a range."""
    situation = _situation(advice)
    if (ranges := situation.ranges) is None or advice.moves != situation.best:
        return None
    whose = listed([f"{advice.scenario.setup.fighters[who].name}'s" for who in ranges.fighters])
    tried = "" if ranges.whole else f" (tried at {len(ranges.guesses)} values)"
    instead = [
        f"At {_hp_words(list(alike))}: {_turn(advice, better)}."
        for better, alike in groupby(ranges.guesses, key=lambda guess: guess.better)
        if better
    ]
    if not instead:
        return f"It does not depend on {whose} HP, at {_hp_words(list(ranges.guesses))}{tried}."
    return f"It depends on {whose} HP, and is the best on average{tried}. {' '.join(instead)}"


def _hp_words(guesses: list[Guess]) -> str:
    each = zip(*(guess.hp for guess in guesses), strict=True)
    return listed([f"{min(hp)} to {max(hp)}" if min(hp) < max(hp) else str(hp[0]) for hp in each])


def reasons(advice: Advice) -> list[Line]:
    """The reason and the runners-up, as labels and sentences. Each turn's cost is given once."""
    situation, scenario = _situation(advice), advice.scenario
    lines = [("Read", _read_words(advice))] if situation.reading else []
    rest = [*assumed(scenario), ("Basis", basis_text(advice.basis, _weighed(advice)))]
    if advice.reasons:
        # Against a typical player the same turns have other costs, and two figures for one turn would only confuse.
        own = replace(advice, reasons=advice.reasons._replace(typical=None))
        told = [each for each in details(own) if each[0] not in dict(rest)]
        if told[0][0] != "Why":
            told.insert(0, ("Why", "It is the cheapest way to lead, and nothing dearer does better."))
    else:
        told = list(_options(advice))
    units = [("Figures", _units(advice))] if any(option.gap for option in advice.options) else []
    return [told[0], *lines, *told[1:], *units, *rest]


def _read_words(advice: Advice) -> str:
    situation = _situation(advice)
    assert situation.reading is not None
    read, shown, *_ = situation.reading
    guess = f"{situation.moment.words.side(advice.side.other)} {chances_text(read, shown.paid)}"
    return " ".join(filter(None, [read_line(advice), _said(advice, f"for a lead, {guess}")]))


def _units(advice: Advice) -> str:
    stake, whom = advice.scenario.motives[advice.side].stake, _situation(advice).moment.words.side(advice.side)
    return f"These are worth on average, not wounds: a win counts as {number(stake)} HP to {whom}."


def _options(advice: Advice) -> Iterator[Line]:
    """Nothing is said of a runner-up that has been said of the first option."""
    situation = _situation(advice)
    first, *others = advice.options
    said, prospect = what_it_does(situation.moment, first.move), _prospect(advice, first)
    agent = [f"It is what {situation.agent} does. {situation.caution}".rstrip()] * bool(situation.agent)
    why = [*agent, *said, *[f"It {gap_text(first.gap, advice.exact)}."] * (first.move != situation.best)]
    yield from [("Why", " ".join(why)), ("After it", prospect)] if why else [("Why", prospect)]
    # Turns that differ only in who pays are one runner-up.
    unlike = {
        (option.gap, len(option.move)) if situation.moment.by_points else option.move: option for option in others[::-1]
    }
    for option in [each for each in others if each in unlike.values() or each.move == situation.best][:_RUNNERS_UP]:
        better = option.move == situation.best
        words = _turn(advice, option.move) + ("." if better else f": it {gap_text(option.gap, advice.exact)}.")
        told = [*what_it_does(situation.moment, option.move), _prospect(advice, option)]
        yield (
            "Best play" if better else "Runner-up",
            " ".join([words, *(new for new in told if new not in (*said, prospect))]),
        )
    if not others:
        yield "Runner-up", "None: the motive allows no other move."


def _prospect(advice: Advice, option: Option[Moves]) -> str:
    words, outlook = _situation(advice).moment.words, option.outlook
    odds = [f"{result} {percent(p, advice.exact)}" for result, p in advice.chances(outlook).items() if p]
    lost = {side: max(0, outlook.hp_lost(side, advice.since)) for side in Side}
    costs = [f"{words.side(side)} {hp_text(hp, advice.exact)}" for side, hp in lost.items() if hp > 1e-9]
    return f"The fight's result: {', '.join(odds)}." + f" Lost on average: {listed(costs)}." * bool(costs)


def advice_json(advice: Advice, why: bool = False) -> dict[str, Any]:
    """`line` is `instruction`, and in a contest `outcome`."""
    return {
        "side": advice.side.value,
        "moves": [*map(spelt, advice.moves)],
        "line": line(advice),
        "instruction": instruction(advice),
        "outcome": outcome(advice),
        "does": does(_situation(advice).moment, advice.moves),
        "basis": basis_line(advice),
        "exact": advice.exact,
        "read": read_line(advice),
        "depends": depends_line(advice),
        "why": reasons(advice) if why else None,
    }
