"""A move in words that a GM can read aloud, and its reason in one sentence."""

import re
from collections.abc import Sequence

from ..agents.advisor.advice import Advice, Moves
from ..agents.advisor.learning import chance_to_pay
from ..agents.advisor.players import Player
from ..bouts.replay import Moment
from ..rules import PASS, Move, Result, Side
from ..rules.bhakashal.fight import Step
from ..rules.game import WIN
from ..rules.systems import system_of
from ..solver.bidding.turn import Turn
from ..solver.reads import TYPICAL
from .advice import because_of_bid
from .bidding import is_many, said, side_does, side_name
from .live import said_at
from .players import times
from .story import turn_words
from .words import result_words

_HOLD = re.compile(r", (grappl|restrain)(ed|ing)$")
_FIGURES = re.compile(r" \((?:score )?-?\d+ → -?\d+\)")


def aloud(moment: Moment, moves: Sequence[Move]) -> str:
    """A turn as a sentence to read aloud, as in "Myk pays 2 HP." The figures are left to the fighters' rows."""
    if not system_of(moment.setup).bidding:  # its moves are worded as commands
        chooser = _HOLD.sub("", moment.words.chooser(moment.state))
        return said_at(moment, f"{chooser} will {moment.words.deed(moment.state, moves[0])}")
    if moment.step == Step.GIVE_UP and moves[0] == PASS:
        return said_at(moment, side_does(moment.setup, Side.GRAPPLERS, "close", f"in on {moment.setup.target.name}"))
    return said_at(moment, _FIGURES.sub("", turn_words(moment, moves)))


def because(advice: Advice) -> str:
    """Why the first option is played, with no figures but HP."""
    assert advice.live
    moment = advice.live.moment
    if advice.live.agent:
        return f"It is what the agent {advice.live.agent} does."
    if advice.moves != advice.best and advice.options[0].gap:
        return f"Better: {aloud(moment, advice.best)}"
    return because_of_bid(advice) if advice.bid else said_at(moment, _by_the_outlook(advice, moment))


def _by_the_outlook(advice: Advice, moment: Moment) -> str:
    """What the move gains most over not acting, or else over the next best."""
    side, setup, words = advice.side, advice.scenario.setup, moment.words
    motive, (first, *others) = advice.scenario.motives[side], advice.options
    if not others and moment.step == Step.GIVE_UP:
        return "giving up is no part of this story"
    if not others:
        return f"{words.side(side)} can't spare the HP" if moment.by_points else "there is nothing else to do"
    worse = [option for option in others if option.gap > first.gap]
    if not worse:
        return "nothing else does better"
    other = min(worse, key=lambda option: (option.move != (PASS,), option.gap))
    now, otherwise = first.outlook, other.outlook

    def saved(whom: Side) -> float:
        return otherwise.hp_lost(whom, advice.since) - now.hp_lost(whom, advice.since)

    def likelier(result: Result) -> float:
        return motive.stake * (now.p[result] - otherwise.p[result])

    chance = likelier(WIN[side]) + motive.standoff * likelier(Result.STANDOFF)
    result = WIN[side] if likelier(WIN[side]) > 0 else Result.STANDOFF
    gains = {
        f"that makes it likelier that {result_words(setup, result)}": chance,
        f"that costs {words.side(side)} fewer HP in the end": saved(side),
        f"that hurts {words.side(side.other)} more": -motive.spite * saved(side.other),
    }
    return max(gains, key=gains.__getitem__)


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
