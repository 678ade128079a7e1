"""What advice expects of the other side, and what it has learned of its player."""

from ...agents.advisor.advice import Advice, Moves
from ...agents.advisor.learning import chance_to_pay
from ...agents.advisor.players import Player
from ...solver.bidding.turn import Turn
from ...solver.reads import TYPICAL
from ..bidding import is_many, side_does, side_name, turn_text
from ..players import times
from ..words import said
from .clauses import sentences

_LIKELY, _UNLIKELY = 0.6, 0.4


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
        return sentences(advice, f"{name} {has} declined to pay {bid.shown.declined} HP, so should stop now")
    guess = "will probably" if chance >= _LIKELY else "may" if chance > _UNLIKELY else "probably won't"
    if not bid.price:
        return sentences(advice, f"{name} can answer with excess alone")
    return sentences(advice, f"to answer, {side_does(setup, other, 'need')} {bid.price} HP in all, and {guess} pay it")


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


def learned_reason(advice: Advice, usual: Moves, name: str, player: Player | None) -> str:
    """Why a bid differs from the `usual` one against a typical player. `name` is the other side's, or its player's."""
    bid, setup = advice.bidding, advice.scenario.setup
    assert bid.read_now
    price, typical = bid.price or 1, TYPICAL.given(bid.shown.paid, bid.shown.declined)
    seen = player if player and player.contests else None
    if chance_to_pay(bid.read_now, price) < chance_to_pay(typical, price):
        fact = "stops sooner than most"
        if seen and seen.stops:
            hp, count = max(seen.stops.items(), key=lambda stop: stop[1])
            fact = f"has declined to pay {hp} HP {times(count)}"
    elif seen:
        fact = f"has paid up to {seen.most_paid} HP for a lead" if seen.stops else "has never given up a lead"
    else:
        fact = "pays more than most"
    points, usually = (Turn.of(bid.position.bidding, moves).points for moves in (advice.moves, usual))
    many = is_many(setup, advice.side)
    own, ending = ("they", "") if many else (side_name(setup, advice.side), "s")
    if not points:
        then = f"{own} {'do' if many else 'does'}n't chase it"
    elif not usually:
        then = f"{own} bid{ending} after all"
    else:
        then = f"{own} spend{ending} {'more' if points > usually else 'less' if points < usually else 'otherwise'}"
    return said(setup, f"{name} {fact}, so {then}")
