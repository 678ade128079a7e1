"""Advice in a running fight, in words: the instruction, what it rests on, and why."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from ..agents.advisor.advice import Advice, Moves, Situation
from ..agents.advisor.learning import chance_to_pay
from ..bouts.replay import Moment
from ..files.log.acts import spelt
from ..rules import Side
from ..rules.bhakashal.bidding import resolve
from ..rules.game import WIN
from ..solver.answer import Option
from ..solver.bidding.turn import Turn
from . import advice as bids
from .bidding import is_many, result_text, side_does, side_name, turn_text
from .moves import does, what_it_does
from .players import chances_text, times
from .story import turn_words
from .words import LabelledLine, assumed, basis_text, gap_text, hp_text, listed, number, percent, sentence

_RUNNERS_UP = 3
_LIKELY, _UNLIKELY = 0.6, 0.4


def _situation(advice: Advice) -> Situation:
    assert advice.live, "this advice is not from a running fight"
    return advice.live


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
    """One sentence on whether the advice is exact, an estimate or an agent's move."""
    situation = _situation(advice)
    if situation.agent:
        return f"What the agent {situation.agent} would do. {situation.caution}".rstrip()
    return f"{'Exact' if advice.exact else 'An estimate'} for {_weighed(advice)}."


def _weighed(advice: Advice) -> str:
    situation = _situation(advice)
    against = f", against a read of {situation.moment.words.side(advice.side.other)}" if advice.read else ""
    return f"the whole fight{against}"


def read_line(advice: Advice) -> str | None:
    """What the other side is expected to do about the lead, where there is one to take or leave."""
    bid, setup, other = advice.bid, advice.scenario.setup, advice.side.other
    if not (bid and bid.can_lead and advice.moves == advice.best):
        return None
    if bid.by_ai:
        return _ai_answer(advice)
    if not bid.read_now:
        return None
    bidding, spends, name = bid.position.bidding, advice.turn.points > 0, side_name(setup, other)
    chance = 0.0 if bid.price is None else chance_to_pay(bid.read_now, bid.price)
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
        if leads := bid.shown.leads:
            return f"{stop}: {name} {has} outbid {side_name(setup, advice.side)} {times(leads)}, and {guess} quit."
        return f"{stop}: {name} {guess} let a lead stand."
    if bid.price is None:
        return None
    if bid.shown.declined and not chance:
        return _said(advice, f"{name} {has} declined to pay {bid.shown.declined} HP, so should stop now")
    guess = "will probably" if chance >= _LIKELY else "may" if chance > _UNLIKELY else "probably won't"
    if not bid.price:
        return _said(advice, f"{name} can answer with excess alone")
    return _said(advice, f"to answer, {side_does(setup, other, 'need')} {bid.price} HP in all, and {guess} pay it")


def _ai_answer(advice: Advice) -> str | None:
    """The AI's habits need no guessing: this is the turn that it will play."""
    setup, bid = advice.scenario.setup, advice.bidding
    option = bid.option if advice.turn.points else bid.lead
    if not (option and option.reply):
        outbid = (
            f"{side_name(setup, advice.side.other)} outbid {side_name(setup, advice.side)} {times(bid.shown.leads)}"
        )
        return f"Stop: {outbid}." if bid.shown.leads and not advice.turn.points else None
    answer = turn_text(setup, option.move.after(bid.position.bidding, setup.house_rules), option.reply)
    if advice.turn.points:
        return f"The AI will answer: {answer}." if option.reply.points else "The AI will let that stand."
    return f"The AI would answer a lead: {answer}." if option.reply.points else None


def depends_line(advice: Advice) -> str | None:
    """Whether the advice depends on HP that are known only within a range."""
    return bids.depends_line(advice, partial(_turn, advice))


def reasons(advice: Advice) -> list[LabelledLine]:
    """The reason and the runners-up, as labels and sentences. Each turn's cost is given once."""
    if advice.reasons and not _situation(advice).agent:
        # Against a typical player the same turns have other costs, and two figures for one turn would only confuse.
        details = [each for each in bids.details(advice) if each[0] != "Against a typical player"]
        first, *others = [("Why", bids.because_of_bid(advice)), *details]
    else:
        first, *others = _options(advice)
    units = [("Figures", _units(advice))] if any(option.gap for option in advice.options) else []
    basis = ("Basis", basis_text(advice.basis, _weighed(advice)))
    return [first, *_read(advice), *others, *units, *assumed(advice.scenario), basis]


def _read(advice: Advice) -> Iterator[LabelledLine]:
    if (bid := advice.bid) and bid.read_now and not bid.by_ai:
        guess = (
            f"{_situation(advice).moment.words.side(advice.side.other)} {chances_text(bid.read_now, bid.shown.paid)}"
        )
        yield "Read", " ".join(filter(None, [read_line(advice), _said(advice, f"for a lead, {guess}")]))


def _units(advice: Advice) -> str:
    stake, whom = advice.scenario.motives[advice.side].stake, _situation(advice).moment.words.side(advice.side)
    return f"These are worth on average, not wounds: a win counts as {number(stake)} HP to {whom}."


def _options(advice: Advice) -> Iterator[LabelledLine]:
    """Nothing is said of a runner-up that has been said of the first option."""
    situation = _situation(advice)
    first, *others = advice.options
    said, prospect = what_it_does(situation.moment, first.move), _prospect(advice, first)
    agent = [f"It is what {situation.agent} does. {situation.caution}".rstrip()] * bool(situation.agent)
    why = [*agent, *said, *[f"It {gap_text(first.gap, advice.exact)}."] * (first.move != advice.best)]
    yield from [("Why", " ".join(why)), ("After it", prospect)] if why else [("Why", prospect)]
    # Turns that differ only in who pays are one runner-up.
    unlike = {
        (option.gap, len(option.move)) if situation.moment.by_points else option.move: option for option in others[::-1]
    }
    for option in [each for each in others if each in unlike.values() or each.move == advice.best][:_RUNNERS_UP]:
        better = option.move == advice.best
        words = _turn(advice, option.move) + ("." if better else f": it {gap_text(option.gap, advice.exact)}.")
        told = [*what_it_does(situation.moment, option.move), _prospect(advice, option)]
        yield (
            "Advised" if better else "Runner-up",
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
    """Advice as JSON for the page. `line` is `instruction`, and in a contest `outcome`."""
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
