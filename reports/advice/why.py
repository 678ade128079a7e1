"""Why the advised turn is played, in one sentence."""

from ...agents.advisor.advice import Advice
from ...files.replay import Moment
from ...rules import PASS, Result, Side
from ...rules.bhakashal.bidding import resolve
from ...rules.bhakashal.fight import Step
from ...rules.game import WIN
from ...solver.outlook import Outlook
from ..bidding import is_many, side_name
from ..story import aloud
from ..words import hp_text, result_words, said
from .clauses import bidding_of, sentences

_NOTICEABLE = 0.5  # HP
_LIKELY = 0.75


def because(advice: Advice) -> str:
    """Why the first option is played, with no figures but HP."""
    assert advice.live
    moment = advice.live.moment
    if advice.live.agent:
        return f"It is what the agent {advice.live.agent} does."
    if advice.moves != advice.best and advice.options[0].gap:
        return f"Better: {aloud(moment, advice.best)}"
    return because_of_bid(advice) if advice.bid else said(moment.setup, _by_the_outlook(advice, moment))


def because_of_bid(advice: Advice) -> str:
    """Why the bid is made, in one sentence. It says what the other side could do, and never guesses what it will."""
    setup, bid, state, side = advice.scenario.setup, advice.bidding, bidding_of(advice), advice.side
    own, other, turn = side_name(setup, side), side_name(setup, side.other), advice.turn
    before, after = (
        resolve(it, state.held, setup.house_rules).result for it in (state.scores, turn.scores(state.scores))
    )
    answer = None if bid.price is None else bid.price - bid.shown.paid
    worth = f"{'about ' * (not advice.exact)}{hp_text(round(bid.worth) if bid.worth >= 1 else bid.worth, advice.exact)}"
    if turn.points and after is WIN[side]:
        lead = "that keeps the lead" if before is after else "that takes the lead"
        if turn.hp and bid.lead and turn.hp == bid.lead.move.hp and bid.worth >= turn.hp + _NOTICEABLE:
            clause = f"{lead} for {turn.hp} HP, and this contest is worth {worth} to {own}"
        elif answer is None:
            clause = f"{lead}, and {other} can't spare the HP to answer"
        else:
            clause = f"{lead}, and {other} would have to pay {answer} HP to answer" if answer else lead
    elif turn.points and before is not after:
        clause = f"that takes the win from {other}"
    elif turn.points and bid.against is None:
        clause = f"that brings the lead nearer, so a bidding war would cost {other} more"
    elif turn.points:
        clause = "it does better in the end than spending nothing"
    elif after is WIN[side]:
        clause = f"{own} {'are' if is_many(setup, side) else 'is'} winning as it stands"
    elif not bid.lead:
        clause = _out_of_reach(advice)
    else:
        cost = f"the lead would cost {f'{bid.lead.move.hp} HP' if bid.lead.move.hp else 'only excess'}"
        if bid.worth < _NOTICEABLE:
            clause = f"{cost}, and {_little_to_gain(advice, bid.lead.outlook)}"
        elif round(bid.worth) <= bid.lead.move.hp:
            clause = f"{cost}, and this contest is worth only {worth} to {own}"
        elif answer is not None:
            clause = f"{cost}, and {other} could take it back {f'for {answer} HP' if answer else 'with excess alone'}"
        else:
            clause = f"{cost}, which is more than it would win"
    return sentences(advice, clause)


def _little_to_gain(advice: Advice, with_the_lead: Outlook) -> str:
    """Why a contest is worth next to nothing."""
    name, result = advice.scenario.setup.target.name, advice.outlook.likeliest
    foregone = min(advice.outlook.p[result], with_the_lead.p[result]) >= _LIKELY
    if advice.bidding.contest or not foregone or result is Result.STANDOFF:
        return f"winning this contest would gain {side_name(advice.scenario.setup, advice.side)} little"
    return f"{name} will probably {'get away' if result is Result.ESCAPED else 'be held'} in the end either way"


def _out_of_reach(advice: Advice) -> str:
    setup, floor = advice.scenario.setup, advice.scenario.motives[advice.side].floor
    own, cap = side_name(setup, advice.side), setup.house_rules.hp_cap
    if floor == 1 and cap is None:
        return f"{own} {'have' if is_many(setup, advice.side) else 'has'} too few HP to take the lead"
    capped = "" if cap is None else f" or past the cap of {cap} HP"
    return f"{own} can't take the lead without going below {'half' if floor == 'half' else floor} HP{capped}"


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
