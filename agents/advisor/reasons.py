"""From a weighed decision to advice: the turn, the alternatives, and how far it rests on guesses."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache, partial

from ...rules import PASS, Side, bhakashal
from ...rules.bhakashal.bidding import Bidding, members, paid_by, resolve
from ...rules.game import WIN
from ...solver.answer import Option, tidy
from ...solver.bidding.leads import cheapest_lead, sure_win
from ...solver.bidding.opponents import ALL_IN, Opponent
from ...solver.bidding.turn import Turn
from ...solver.motives import MOTIVES
from ...solver.reads import TYPICAL, Read
from ...solver.solved import SolvedGame
from .advice import Advice, Bid, Moves, Reasons, WhatIf
from .advisor import Advisor
from .decide import assumed_scenario, decide
from .decision import Decision, Question
from .learning import Reader, price_of_lead
from .ranges import OnAverage
from .typed_position import Position

_RUNNERS_UP = 3
_WHAT_IF_SHARE = 0.2  # of the budget
_OTHER_MOTIVES = ("timid", "desperate")

Replies = Callable[[Turn], Turn | None]
Weigh = Callable[[Turn], Option[Turn]]


def advice_on(
    decision: Decision,
    chosen: Moves | None = None,
    others: Iterable[Moves] = (),
    *,
    ai_replies: Replies | None = None,
    why: bool = False,
    what_ifs: bool = False,
) -> Advice:
    """The `Advice` for a decision, as plain data.

    `chosen` comes first, and is by default the best turn. `others` are turns to compare with it, outside a bidding.

    `ai_replies` gives the AI's answer to a bid, where the AI may have the other side. `why` adds a bid's runners-up
    and reasons, and each of the `what_ifs` solves the position again.
    """
    question, bid, reasons = decision.question, None, None
    chosen = chosen or decision.best
    if bidding := question.bidding:
        within_ranges, turn = isinstance(decision, OnAverage), Turn.of(bidding, chosen)
        replies = None if within_ranges else ai_replies  # a reply would tell what the ranges hide
        option = cache(partial(_option, decision, replies=replies))
        bid = _bid(decision, turn, option, option if why else partial(_option, decision, replies=lambda _: None))
        bid = bid._replace(option=decision.quoted(bid.option), by_ai=ai_replies is not None)
        reasons = _reasons(decision, bid, option, what_ifs and not within_ranges) if why else None
        others = [(*each.move.moves, PASS) for each in reasons.runners_up] if reasons else ()
    options = [decision.quoted(decision.option(each)) for each in dict.fromkeys([chosen, decision.best, *others])]
    options.sort(key=lambda each: (each.move != chosen, each.move != decision.best, each.gap))
    found = question.scenario, options[0].outlook, decision.since, decision.basis, 0, decision.side, tuple(options)
    ranges = decision.dependence if isinstance(decision, OnAverage) else None
    return Advice(*found, decision.best, bid=bid, reasons=reasons if chosen == decision.best else None, ranges=ranges)


def _option(decision: Decision, turn: Turn, replies: Replies | None = None) -> Option[Turn]:
    weighed = decision.option((*turn.moves, PASS))
    return Option(turn, weighed.outlook, weighed.value, weighed.gap, reply=(replies or decision.reply)(turn))


def _contest(question: Question) -> SolvedGame[Bidding]:
    return SolvedGame(bhakashal.Contest(question.scenario.setup), question.scenario.motives)


def _bid(decision: Decision, turn: Turn, with_reply: Weigh, weigh: Weigh) -> Bid:
    """Only one reply is always needed: to `turn`, or if that spends nothing, to the cheapest lead."""
    question, other = decision.question, decision.side.other
    scenario, bidding, against, game = (
        assumed_scenario(question),
        question.bidding,
        question.against,
        _contest(question),
    )
    assert bidding
    lead = cheapest_lead(bidding, game.budgets(bidding), game.rules)
    answered = turn if turn.points or not lead else lead
    price = price_of_lead(scenario, answered.after(bidding, game.rules))

    def option(each: Turn) -> Option[Turn]:
        return with_reply(each) if each == answered else weigh(each)

    results = WIN[decision.side], resolve(bidding.scores, bidding.held, game.rules).result
    won, as_it_stands = (decision.value(decision.ending(result)) for result in results)
    bid = Bid(Position(bidding), option(turn), lead and option(lead), price, tidy(won - as_it_stands))
    bid = bid._replace(contest=question.advisors is None, shown=bid.shown._replace(paid=paid_by(bidding, other)))
    if isinstance(against, Reader):
        now = against.now(scenario, bidding)
        shown = against.shown[other]._replace(paid=bid.shown.paid)
        return bid._replace(against=now.name, read=against.reads[other], read_now=now, shown=shown)
    return bid._replace(against=against.name if against else None, read=against if isinstance(against, Read) else None)


def _reasons(decision: Decision, bid: Bid, option: Weigh, what_ifs: bool) -> Reasons:
    question, bidding, game = decision.question, bid.position.bidding, _contest(decision.question)
    best, plain = option(Turn.of(bidding, decision.best)), [Turn.of(bidding), *([bid.lead.move] if bid.lead else [])]
    turns = dict.fromkeys([*plain, *filter(None, map(decision.turn_starting, game.moves(bidding)[1:]))])
    kept = [best]
    for each in sorted(map(option, turns), key=lambda each: (each.gap, each.move.points)):
        if each.move != best.move and (each.move in plain or not any(_pads(each, other) for other in kept)):
            kept.append(each)
    reasons = Reasons(kept[1 : 1 + _RUNNERS_UP], sure_win(bidding, game.budgets(bidding), game.rules))
    question = question._replace(budget=question.budget.part(_WHAT_IF_SHARE), exact=False)
    if question.against is None and not isinstance(decision, OnAverage):
        reasons = reasons._replace(typical=_what_if(best.move, "typical", question._replace(against=TYPICAL)))
    if what_ifs and isinstance(question.against, Reader):
        typical = question._replace(against=Reader(dict.fromkeys(Side, TYPICAL)))
        reasons = reasons._replace(typical=_what_if(best.move, "typical", typical))
    if what_ifs:
        stubborn = question._replace(against=ALL_IN)
        fights_on = None if question.against == ALL_IN else _what_if(best.move, "all-in", stubborn)
        fights_on = fights_on and fights_on._replace(advised=decision.quoted(fights_on.advised))
        reasons = reasons._replace(fights_on=fights_on, what_ifs=[*_guesses(question, bidding, best.move)])
    return reasons


def _pads(option: Option[Turn], other: Option[Turn]) -> bool:
    """Whether `option` is only `other` with points added that change no result."""
    pairs = zip(option.move.pay + option.move.lower, other.move.pay + other.move.lower, strict=True)
    return option.outlook.likeliest is other.outlook.likeliest and all(more >= less for more, less in pairs)


def _guesses(question: Question, bidding: Bidding, advised: Turn) -> Iterator[WhatIf]:
    scenario, other = question.scenario, bidding.turn.other
    if not isinstance(question.against, Reader | Read | Opponent | None):  # an agent has its own way to play
        return
    question = question._replace(advisors=question.advisors and Advisor)  # a guess is not worth a wait for tables
    for name in _OTHER_MOTIVES:
        if scenario.motives[other] != (motive := MOTIVES[name]):
            changed = replace(scenario, motives=scenario.motives.changed(other, motive))
            yield _what_if(advised, name, question._replace(scenario=changed))
    reaches = _contest(question).reaches(bidding)
    who = max(members(other, len(bidding.hp)), key=lambda who: (reaches[who], bidding.scores[who]))
    for change in (1, -1):
        hp = tuple(left + change * (each == who) for each, left in enumerate(bidding.hp))
        if hp[who] and (question.advisors is None or hp[who] <= scenario.setup.fighters[who].max_hp):
            yield _what_if(advised, "hp", question.at(bidding._replace(hp=hp)))._replace(fighter=who, hp=change)


def _what_if(advised: Turn, change: str, question: Question) -> WhatIf:
    assert question.bidding
    decision = decide(question)
    best = Turn.of(question.bidding, decision.best)
    return WhatIf(change, _option(decision, advised), _option(decision, best), decision.basis.exact)
