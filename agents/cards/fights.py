"""Whole fights in compiled code, in which each side spends HP by plain limits and is otherwise the scripted fighter.

Numba notices a change to this file by itself, so all the compiled code of the cards must stay in it.
"""

from collections.abc import Callable, Sequence
from typing import Annotated, Final, NamedTuple

import numpy as np

from ...rules import Move, Side
from ...rules.bhakashal.fight import Fight, Position
from ...rules.bhakashal.fight.facts import NONE, Facts
from ...rules.bhakashal.fight.moves import Verb, act_of, code_for, code_of
from ...rules.bhakashal.fight.position import player_of
from ...rules.bhakashal.fight.state import BY_POINTS, State, Step, Why, side_of
from ...rules.compiled import Long, Real, Record, clear, compiled, copy, linked, load, new, record
from ...solver.fight.estimated.options import behind_in_race
from ...solver.fight.match import Forecast, Match, Moves, add, as_it_is, list_moves, match_of, spare_hp, take_step
from ...solver.fight.plans import PASS, Plan, hp_paid, plan_lead
from ...solver.fight.play import Play, draw_for, play_on, take, typical_limit
from ...solver.fight.scripted import lead_move, scripted_move
from ...solver.kernels.arrays import Floats
from ...solver.outlook import Outlook
from ...solver.reads import NEVER, NO_LIMIT
from ...solver.scenario import BhakashalScenario

_BATCH: Final = 1000


class Limits(NamedTuple):
    """The most HP that a side pays in one turn. It always takes a lead that costs only excess."""

    lead: int = 0  # in a contest before the last round
    last_lead: int = 0
    until: int = NO_LIMIT  # it pays no more on a roll once the other side has paid more than this
    low: int = NEVER  # if the other side has at most so many HP to spare, `last_lead` applies and `until` doesn't
    initiative: int = 0  # to go first
    saves: int = 0  # to make a save for a boost, or to strike from a hold
    criticals: int = 0  # to raise an attack to one


@record
class _Spender(Record):
    """`Limits`. A side that is `typical` draws its limit for the lead in each contest, and tops up as scripted."""

    lead: Long
    last_lead: Long
    until: Long
    low: Long
    initiative: Long
    saves: Long
    criticals: Long
    typical: Long


@record
class _Ending(Record):
    outlook: Forecast
    paid: Real  # by the side that is watched


@record
class _Game(Record):
    """One fight, in which the play loop asks for both sides' moves."""

    play: Play
    side: Long
    spenders: Annotated[list[_Spender], 1 + len(Side)]  # by `Player`
    ending: _Ending


@record
class _Endings(Record):
    at: Annotated[list[_Ending], _BATCH]


@compiled
def is_last(fight: Facts, state: State) -> bool:
    """Whether the fight would end if the target were held after this round."""
    return state.round >= fight.rounds or (fight.secure != NONE and state.held_for >= fight.secure)


@compiled
def _habit(play: Play) -> int:
    """The mover's limit in this contest."""
    draw_for(play, play.state.waiting.mover)
    return typical_limit(play.rng)


@compiled
def _bid(match: Match, state: State, own: _Spender) -> int:
    plan, paid, spare = new(Plan), 0, 0
    if not plan_lead(match, state, plan) or not plan.count:
        return PASS
    for who in range(state.now.rolled):
        if side_of(state, who) != state.now.turn:
            paid, spare = paid + state.now.spent[who], spare + spare_hp(match, state, who)
    most = own.last_lead if spare <= own.low or is_last(match.facts, state) else own.lead
    stopped = paid > own.until and spare > own.low
    return plan.move[0] if hp_paid(plan) <= (0 if stopped else most) else PASS


@compiled
def _move(match: Match, game: _Game) -> int:
    state, now = game.play.state, game.play.state.now
    own = game.spenders[state.waiting.mover]
    if now.step == Step.BIDDING:
        return lead_move(match, state, float(_habit(game.play))) if own.typical else _bid(match, state, own)
    # The scripted fighter runs under blows until he is below half, and in a deadly fight never grapples.
    if (now.step == Step.BREAK_OFF and not state.melee) or (now.step == Step.APPROACH and game.play.seed & 1 == 1):
        return PASS
    if own.typical or now.step not in BY_POINTS:
        return scripted_move(match, state)
    if now.step == Step.RACE:
        moves, price = new(Moves), behind_in_race(state) + 1
        list_moves(match, state, moves)
        payer = moves.at[moves.count - 1]
        most = min(own.initiative, now.race[now.turn] - now.least[now.turn], spare_hp(match, state, act_of(payer).by))
        return payer if 0 < price <= most else PASS
    most = own.criticals if now.step == Step.ATTACK_TOP_UP else own.saves * (now.why != Why.RESIST)
    return (
        code_for(Verb.PAY, now.who, 0) if now.need - now.total <= min(most, spare_hp(match, state, now.who)) else PASS
    )


@compiled
def _could_pay(match: Match, state: State) -> bool:
    """Whether the mover has HP to put on this roll, and in a bidding a use for them."""
    moves, plan = new(Moves), new(Plan)
    list_moves(match, state, moves)
    if state.now.step not in BY_POINTS or moves.count == 1:
        return False
    if state.now.step != Step.BIDDING or not (match.facts.rules.open_bidding or state.now.answering):
        return True
    return plan_lead(match, state, plan) and hp_paid(plan) > 0


@linked
def _answer(match: Match, game: _Game, stops: bool) -> bool:
    """Make each move that the play loop asks for, and say whether the fight is over.

    If it `stops`, it does so where the watched side could pay.
    """
    play, state = game.play, game.play.state
    play_on(match, play, 0)
    while state.now.step != Step.OVER:
        watched = state.waiting.mover == game.side
        if stops and watched and _could_pay(match, state):
            return False
        move = _move(match, game)
        game.ending.paid += watched and act_of(move).verb == Verb.PAY
        take(match, play, move)
        play_on(match, play, 0)
    as_it_is(match, state, game.ending.outlook)
    add(game.ending.outlook, play.blows, 1)
    return True


@linked
def _play_many(match: Match, first: _Game, count: int, endings: _Endings) -> None:
    game = new(_Game)
    clear(endings)
    for number in range(count):
        copy(game, first)
        game.play.seed += number
        _answer(match, game, False)
        copy(endings.at[number], game.ending)


class Played(NamedTuple):
    """By fight: its value to a side in HP, whether that side won, and the HP that it paid."""

    values: Floats
    wins: Floats
    paid: Floats


class Fights:
    """`side` against a player whose bidding is `typical`. A fight's luck follows from its scenario and number."""

    def __init__(self, scenario: BhakashalScenario, side: Side) -> None:
        load()
        self.scenario, self.side, self.fight = scenario, side, Fight(scenario.setup)
        self.stake, self._match = scenario.motives[side].stake, match_of(self.fight, scenario.motives)
        self._first = self._match.key >> 8

    def _game(self, limits: Limits, number: int, start: Position) -> _Game:
        spenders = [_Spender(*limits) if each is self.side else _Spender(typical=1) for each in (None, *Side)]
        play = Play(state=start.state, shares_luck=True, seed=self._first + number)
        return _Game(play, player_of(self.side), tuple(spenders))

    def _played(self, rows: Floats, start: Position) -> Played:
        outlooks, motive = Outlook(*rows.T[:-1]), self.scenario.motives[self.side]
        values = outlooks.value(self.side, motive, Outlook.at(self.fight, start))
        return Played(np.asarray(values), np.asarray(outlooks.wins(self.side)), rows[:, -1])

    def by_limits(self, limits: Limits, count: int, hp: Sequence[int] | None = None) -> Played:
        """So many fights, from the fighters' own HP or from these."""
        endings, parts, start = _Endings(), [], self.fight.start(hp)
        for done in range(0, count, _BATCH):
            _play_many(self._match, self._game(limits, done, start), size := min(_BATCH, count - done), endings)
            parts.append(np.frombuffer(bytes(endings)).reshape(_BATCH, -1)[:size])
        return self._played(np.concatenate(parts), start)

    def by_advice(self, turn: Callable[[Position], Sequence[Move]], count: int) -> Played:
        """The same fights, with the side's whole `turn` asked for wherever it could pay."""
        rows, start = [], self.fight.start()
        for number in range(count):
            game = self._game(Limits(), number, start)
            while not _answer(self._match, game, True):
                for move in turn(Position(game.play.state.copied())):
                    game.ending.paid += move.verb == "pay"
                    take_step(self._match, game.play.state, code_of(move), game.play.blows)
            rows.append(np.frombuffer(bytes(game.ending)))
        return self._played(np.array(rows), start)
