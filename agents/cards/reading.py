"""What each action would do in a position, and the facts that a rule may ask about. A card's meaning is set here."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...files.card import Action, Fact
from ...rules import Side, bhakashal
from ...rules.bhakashal.bidding import BIDS, PAY, Bidding, Stage
from ...rules.game import WIN, Move
from ...solver.bidding.batch import Positions
from ...solver.bidding.endings import RESULTS, Ints, verdicts
from ...solver.kernels.compiled import compiled, inlined

Rows = NDArray[Any]
Aim = tuple[Action, int]  # an action, and the number that it asks for

ACTIONS, FACTS = tuple(Action), tuple(Fact)
_WIN, _CRITICAL, _LEAD, _PRICE, _SAFE, _BEYOND, _EXCESS = range(len(ACTIONS))
_PAY = BIDS.index(PAY[0])  # add a fighter's number to each of these three for a place in `BIDS`
_AT_GRAPPLER = BIDS.index(Move("lower", 0, 1)) - 1
_AT_TARGET = BIDS.index(Move("lower", 1, 0)) - 1
_NO_PRICE = 30_000  # none of them can reach a critical


class Reading(NamedTuple):
    """By position and aim. A move is a place in `BIDS`, and 0 if the goal is reached already or can't be."""

    moves: Rows
    paid: Rows  # by the side on this roll, once the action is done
    facts: Rows  # in the order of `Fact`


class Reader:
    """Reads positions for `side`. HP above `floors` are spare, and no action takes what it has paid past `limit`."""

    def __init__(
        self, setup: bhakashal.Setup, floors: Sequence[int], side: Side, aims: Sequence[Aim], limit: int
    ) -> None:
        self.rules, self.side, self.aims, self.limit = setup.house_rules, side, list(aims), limit
        self._floors = np.array(floors)
        self._halves = np.array([fighter.half for fighter in setup.fighters], np.int64)
        self._aims = np.array([(ACTIONS.index(action), by) for action, by in aims], np.int64).reshape(-1, 2)

    def read_positions(self, positions: Positions) -> Reading:
        return self.read(positions.scores, positions.hp, positions.spent, positions.answering, positions.held)

    def read_states(self, states: Sequence[Bidding]) -> Reading:
        """`states` are from one contest."""
        rows = np.array([(state.scores, state.hp, state.spent) for state in states], np.int64)
        scores, hp, spent = rows.reshape(len(states), 3, len(self._floors)).swapaxes(0, 1)
        answering = np.array([state.stage is Stage.ANSWERING for state in states], bool)
        return self.read(scores, hp, spent, answering, any(state.held for state in states[:1]))

    def read(self, scores: Rows, hp: Rows, spent: Rows, answering: Rows, held: bool) -> Reading:
        rules, shape = self.rules, (len(scores), len(self.aims))
        spare = hp - self._floors if rules.hp_cap is None else np.minimum(hp - self._floors, rules.hp_cap - spent)
        columns = scores - rules.critical + 1, np.maximum(spare, 0), hp - self._halves, spent
        wins = verdicts(rules, held) == RESULTS.index(WIN[self.side])
        reading = Reading(np.zeros(shape, np.int8), np.zeros(shape, np.int16), np.zeros((*shape, len(FACTS)), np.int16))
        fighters = np.ascontiguousarray(np.stack(columns, axis=1), np.int64)
        _read(fighters, int(self.side is Side.GRAPPLERS), self._aims, self.limit, wins, *reading)
        reading.facts[:, :, FACTS.index(Fact.HELD)] = held
        reading.facts[:, :, FACTS.index(Fact.ANSWERING)] = answering[:, None]
        return reading


# A position is a row of each of these, by fighter. A margin of 1 is a critical, and one of 0 the highest miss.
_MARGIN, _SPARE, _ABOVE_HALF, _SPENT = range(4)


@inlined
def _tally(now: Ints, side: int) -> tuple[int, int, int, int, int]:
    """A side's points, the most that it could have, its criticals, their spare HP, and what it has paid."""
    points = most = criticals = spare = paid = 0
    for who in range(side, now.shape[1] if side else 1):
        margin = now[_MARGIN, who]
        points, most = points + max(0, margin), most + max(0, margin + now[_SPARE, who])
        criticals, spare = criticals + (margin > 0), spare + now[_SPARE, who] * (margin > 0)
        paid += now[_SPENT, who]
    return points, most, criticals, spare, paid


@inlined
def _winning(now: Ints, wins: Rows) -> bool:
    his = max(0, now[_MARGIN, 0])
    theirs, _, criticals, _, _ = _tally(now, 1)
    return bool(wins[int(his > 0), 3 if criticals > 1 else (theirs >= his) + (theirs > his)])


@inlined
def _price(now: Ints, side: int, points: int) -> int:
    """The HP that a side needs to have more than `points`, counted from its best score that can reach a critical."""
    short = _NO_PRICE
    for who in range(side, now.shape[1] if side else 1):
        if now[_MARGIN, who] + now[_SPARE, who] > 0:
            short = min(short, max(0, -now[_MARGIN, who]))
    return short if short == _NO_PRICE else max(0, short + points + 1 - _tally(now, side)[0])


@inlined
def _payer(now: Ints, side: int, new_critical: bool) -> int:
    """Whoever gains a point soonest, then has most to spare, then comes first. It is -1 if nobody can."""
    payer, best = -1, (0, 0)
    for who in range(side, now.shape[1] if side else 1):
        margin, spare = now[_MARGIN, who], now[_SPARE, who]
        able = spare > 0 and margin + spare > 0 and not (new_critical and margin > 0)
        if able and (payer < 0 or (min(margin, 0), spare) > best):
            payer, best = who, (min(margin, 0), spare)
    return payer


@inlined
def _reached(now: Ints, side: int, action: int, by: int, criticals_before: int, wins: Rows) -> bool:
    points, _, criticals, _, _ = _tally(now, side)
    theirs, their_most, _, _, _ = _tally(now, 1 - side)
    if action == _CRITICAL:
        return criticals > criticals_before
    if action == _LEAD:
        return points - theirs >= by
    if action == _PRICE:
        return (_winning(now, wins) if side else points > 0) and _price(now, 1 - side, points) >= by
    if action == _BEYOND:
        return points > their_most
    return _winning(now, wins) and (action == _WIN or points >= their_most)


@inlined
def _pay_toward(now: Ints, side: int, action: int, by: int, limit: int, wins: Rows) -> int:
    """Pay in `now` until the goal is reached, and give the first move."""
    _, _, criticals, _, paid = _tally(now, side)
    first = 0
    while not _reached(now, side, action, by, criticals, wins):
        who = _payer(now, side, action == _CRITICAL)
        if who < 0 or paid >= limit:
            return 0
        first, paid = first or _PAY + who, paid + 1
        for row in range(len(now)):
            now[row, who] += 1 if row in (_MARGIN, _SPENT) else -1
    return first


@inlined
def _excess(now: Ints, side: int) -> int:
    """The grapplers spend from their highest score, and the target aims at the lowest critical."""
    chosen = 0
    for who in range(1, now.shape[1]):
        margin, rival = now[_MARGIN, who], now[_MARGIN, chosen]
        if margin > side and (not chosen or (margin > rival if side else margin < rival)):
            chosen = who
    if side:
        return _AT_TARGET + chosen if chosen and now[_MARGIN, 0] + now[_SPARE, 0] > 0 else 0
    return _AT_GRAPPLER + chosen if chosen and now[_MARGIN, 0] > 1 else 0


@inlined
def _note(before: Ints, after: Ints, side: int, wins: Rows, facts: Rows) -> None:
    points, most, criticals, spare, _ = _tally(after, side)
    theirs, their_most, their_criticals, their_spare, their_paid = _tally(after, 1 - side)
    wounds = 0
    for who in range(before.shape[1]):
        wounds += after[_ABOVE_HALF, who] < 0 <= before[_ABOVE_HALF, who]
    price = _price(after, 1 - side, points)
    bleeds = price > min(after[_SPARE, 0], after[_ABOVE_HALF, 0])
    own = wounds, points, criticals, spare, spare - their_spare, points - theirs, price, int(bleeds)
    others = most - their_most, their_criticals, theirs, their_most, their_paid, int(_winning(before, wins))
    for place, fact in enumerate(own + others):  # in the order of `Fact`
        facts[place] = fact


@compiled
def _read(positions: Ints, side: int, aims: Ints, limit: int, wins: Rows, moves: Rows, paid: Rows, facts: Rows) -> None:
    after: Rows = np.empty(positions.shape[1:], np.int64)
    for row in range(len(positions)):
        before = positions[row]
        for aim in range(len(aims)):
            for line in range(len(after)):
                for who in range(after.shape[1]):
                    after[line, who] = before[line, who]
            if aims[aim, 0] == _EXCESS:
                moves[row, aim] = _excess(before, side)
            else:
                moves[row, aim] = _pay_toward(after, side, aims[aim, 0], aims[aim, 1], limit, wins)
                paid[row, aim] = _tally(after, side)[4]
            if moves[row, aim]:
                _note(before, after, side, wins, facts[row, aim])
