"""What the table can enter with one tap: whole turns, and the real dice behind an outcome."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...files.log.acts import spelt
from ...files.replay import Moment
from ...files.tables import Table
from ...reports.story import aloud
from ...reports.throws import THROWS, Throws
from ...rules import PASS, BadInput, Move, Result, Side
from ...rules.bhakashal.bidding import resolve
from ...rules.bhakashal.fight import Step
from ...rules.game import WIN
from ...rules.systems import system_of
from ...solver.bidding.leads import cheapest_lead
from ...solver.bidding.turn import Turn

_MOST_HP = 10  # more is entered in a sheet
_LABELS = {
    "strike": "Strike {at}",
    "throw": "Throw at {at}",
    "haul": "Haul {at}",
    "boost": "Boost",
    "flee": "Flee",
    "give_up": "Give up",
    "melee": "Attack",
}


class _Offer(NamedTuple):
    """`kind` is "hp" for a key among a row of amounts. `gains` says if the turn takes the "lead" or makes a "tie"."""

    moves: Sequence[Move]
    label: str
    kind: str = "move"
    gains: str = ""


def offers_json(moment: Moment) -> list[Table]:
    """Not acting comes first. A target who has the last word and leads is offered what follows, after the `pass`."""
    passes = False
    if moment.side is None:
        return []
    if moment.bidding and moment.side is Side.TARGET and (later := moment.after(PASS)).step == Step.ESCAPE:
        moment, passes = later, True
    offers = _bids(moment) if moment.bidding else _payments(moment) if moment.by_points else _moves(moment)
    return [
        offer._asdict() | {"moves": [*map(spelt, offer.moves)], "words": aloud(moment, offer.moves), "pass": passes}
        for offer in offers
    ]


def _moves(moment: Moment) -> Iterator[_Offer]:
    names, own = [row.name for row in moment.rows], [(move.verb, move.at) for move in moment.moves]
    alone = len({move.by for move in moment.moves} - {None}) <= 1
    for move in moment.moves:
        label = moment.words.deed(moment.state, move)
        if not system_of(moment.setup).bidding:
            label = label[:1].upper() + label[1:]
        elif alone and move.verb in _LABELS and own.count((move.verb, move.at)) == 1:
            label = _LABELS[move.verb].format(at=names[move.at or 0])
        yield _Offer((move,), label)


def _can_pay(moment: Moment, move: Move, most: int) -> int:
    """How often this point can be spent in one turn."""
    later, count = moment, 0
    while count < most and move in later.moves and moment.same_turn(later):
        later, count = later.after(move), count + 1
    return count


def _payments(moment: Moment) -> Iterator[_Offer]:
    """HP on a roll: what reaches each better result, or for initiative, each amount."""
    yield _Offer((PASS,), "No HP")
    payer = max(moment.moves[1:], key=lambda move: moment.hp[move.by or 0], default=None)
    if payer is None:
        return
    prompt = moment.fight.prompt(moment.state)
    prices = {need - prompt.total: f": {what.removeprefix('a ')}" for need, what in prompt.needs}
    prices = prices or dict.fromkeys(range(1, _MOST_HP), "")
    most = _can_pay(moment, payer, max(prices))
    yield from (_Offer((payer,) * hp, f"{hp} HP{gain}") for hp, gain in prices.items() if 0 < hp <= most)


def _bids(moment: Moment) -> Iterator[_Offer]:
    bidding, rules = moment.bidding, moment.setup.house_rules
    assert bidding is not None

    def result(turn: Turn) -> Result:
        return resolve(turn.scores(bidding.scores), bidding.held, rules).result

    def gains(turn: Turn) -> str:
        return "lead" if result(turn) is WIN[bidding.turn] else "tie" * (result(turn) is not result(Turn.of(bidding)))

    yield _Offer((PASS,), "Spend nothing")
    payers = [move for move in moment.moves if move.verb == "pay"]
    payer = max(payers, key=lambda move: bidding.scores[move.by or 0], default=None)
    amounts = [[payer] * hp for hp in range(1, _can_pay(moment, payer, _MOST_HP) + 1)] if payer else []
    lead = cheapest_lead(bidding, tuple(map(rules.may_pay, bidding.hp, bidding.spent)), rules)
    if lead and lead.points and lead.moves not in amounts:
        yield _Offer(lead.moves, aloud(moment, lead.moves).removesuffix("."), gains="lead")
    gained = [gains(Turn.of(bidding)), *(gains(Turn.of(bidding, moves)) for moves in amounts)]
    for hp, moves in enumerate(amounts, start=1):  # only the cheapest way to each result is marked
        yield _Offer(moves, str(hp), "hp", gained[hp] * (gained[hp] != gained[hp - 1]))


def throws_of(moment: Moment) -> Throws | None:
    """The real dice to ask for, in a system whose game knows only their outcome. It is None if none are wanted."""
    throws = THROWS.get(moment.setup.SYSTEM)
    return throws(moment.words, moment.state) if throws and moment.rolls else None


def thrown(moment: Moment, sums: Sequence[int]) -> int:
    """The game's own number for what the real dice showed."""
    if (throws := throws_of(moment)) is None:
        raise BadInput(f"no throws are wanted here. {moment.prompt}")
    if len(sums) != len(throws.each):
        raise BadInput(f"there are {len(throws.each)} throws, not {len(sums)}")
    missed, counted = False, []
    for throw, total in zip(throws.each, sums, strict=True):
        if not missed and not throw.least <= total <= throw.most:
            raise BadInput(f"{throw.title} ({throw.dice}) must be from {throw.least} to {throw.most}, not {total}")
        counted.append(0 if missed else total)
        missed = throw.hits_on is not None and total < throw.hits_on
    return throws.outcome(counted)
