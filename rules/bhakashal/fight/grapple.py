"""Initiative, the contest, and what its winner does next."""

from collections.abc import Callable, Sequence
from typing import Final

from ...dice import D6
from ...game import PASS, Move, Result, Side
from .. import initiative
from ..bidding import NO_ROLL, Bidding, Stage, after_bid, bids, resolve
from ..setup import Setup
from ..weapons import read_dice
from . import sheet
from .conditions import Ends, able, find, give, stuck, use_all
from .flight import FLEE, flee
from .melee import first_by_reach, open_melee
from .rounds import USE, recover, recoveries, timed_actions
from .state import State, Step, Task, Timed, Why
from .steps import Choice, GangChoice, Throw, aimed, release, rule_for, settle, strike

OVERBEAR: Final = Move("overbear")
_OVER = Stage.OVER  # Python 3.11 is slow to look up an enum's member
OPENERS: Final = tuple(Side)  # by the outcome of a tie


def open_contest(state: State, first: Side) -> State:
    """Initiative is settled. A target who has won it finishes his timed action before they reach him."""
    state = use_all(state, Ends.INITIATIVE)._replace(first=first)
    if first is Side.TARGET and Timed.BEGUN in state.timed:
        return state.interrupt(Task(Step.HEALING), Task(Step.CONTEST))
    return state.go(Step.CONTEST)


def settled(setup: Setup, state: State, first: Side) -> State:
    """One whole side has the initiative."""
    if state.melee:
        return open_melee(setup, state, dict.fromkeys(setup.gang, first is Side.GRAPPLERS))
    return open_contest(state, first)


@rule_for(Step.INITIATIVE)
class Initiative(Throw):
    def skip(self, setup: Setup, state: State) -> State | None:
        rolling, scores = sheet.attackers(state) if state.melee else sheet.rollers(setup, state), state.now.scores
        if not rolling or state.first:
            return settled(setup, state, state.first if rolling and state.first else Side.TARGET)
        if state.melee and len(first_by_reach(setup, state)) == len(rolling):
            return open_melee(setup, state, {})
        ordinary = state.melee or Timed.BEGUN in state.timed
        if len(scores) < 2 or (ordinary and len(scores) <= len(rolling)):
            return None
        best, least = min(scores[1:]), (1, 1)
        if ordinary and not setup.house_rules.hp_lowers_delay:  # HP lowers the die, and never the delay
            added = [modifier for _, modifier in sheet.initiative_dice(setup, state)]
            theirs = added[min(scores.index(best, 1), len(added) - 1)]
            least = initiative.score(1, added[0]), initiative.score(1, theirs)
        race = initiative.start_race(scores[0], best, state.hp[: state.first_ally], setup.house_rules, least)
        return state.doing(Task(Step.RACE, race=race, scores=scores if state.melee else ()))

    def chances(self, setup: Setup, state: State) -> Sequence[tuple[int, float]]:
        return D6

    def after(self, setup: Setup, state: State, roll: int) -> State:
        scores = state.now.scores
        _, modifier = sheet.initiative_dice(setup, state)[len(scores)]
        return state.rolled((*scores, initiative.score(roll, modifier)))


def race_of(state: State) -> initiative.Race:
    assert state.now.race is not None
    return state.now.race


@rule_for(Step.RACE)
class Race(Choice):
    def skip(self, setup: Setup, state: State) -> State | None:
        race = race_of(state)
        if race.turn is not None:
            return super().skip(setup, state)
        if state.melee:
            target, best = race.scores
            rolled = list(state.now.scores[1:])
            rolled[rolled.index(min(rolled))] = best
            scores = zip(sheet.attackers(state), rolled, strict=False)
            return open_melee(setup, state, {who: max(score, best) < target for who, score in scores})
        # Only a lower roll gets in ahead of a timed action.
        first = race.leader or (Side.TARGET if Timed.BEGUN in state.timed else None)
        return open_contest(state, first) if first else state.go(Step.TIE)

    def mover(self, state: State) -> Side:
        turn = race_of(state).turn
        assert turn is not None
        return turn

    def moves(self, setup: Setup, state: State) -> Sequence[Move]:
        return initiative.race_moves(race_of(state), setup.house_rules)

    def after(self, setup: Setup, state: State, move: Move) -> State:
        race = initiative.after_race_move(race_of(state), move)
        if move.by is not None and setup.house_rules.hp_cap is None:
            race = race._replace(spent=(0,) * len(race.hp))
        return state.with_race(race)


@rule_for(Step.TIE)
class Tie(Throw):
    def chances(self, setup: Setup, state: State) -> Sequence[tuple[int, float]]:
        wins = initiative.target_first(*sheet.initiative_modifiers(setup, state))
        return [(roll, p) for roll, p in enumerate((wins, 1 - wins)) if p]

    def after(self, setup: Setup, state: State, roll: int) -> State:
        return open_contest(state, OPENERS[roll])


@rule_for(Step.HEALING)
class Healing(Throw):
    """A timed action takes effect. Only one that heals needs a roll."""

    def skip(self, setup: Setup, state: State) -> State | None:
        action = sheet.begun(setup, state)
        return None if action and action.heals else self._done(setup, state)

    def chances(self, setup: Setup, state: State) -> Sequence[tuple[int, float]]:
        return read_dice(healing(setup, state)).chances

    def after(self, setup: Setup, state: State, roll: int) -> State:
        healed = max(0, roll + read_dice(healing(setup, state)).plus)
        return self._done(setup, state.with_hp(0, min(setup.target.max_hp, state.hp[0] + healed)))

    def _done(self, setup: Setup, state: State) -> State:
        index = state.timed.index(Timed.BEGUN)
        state = state.with_timed(index, Timed.DONE)
        return state.over(Why.SPELL) if setup.encounter.timed_actions[index].wins else state.resume()


def healing(setup: Setup, state: State) -> str:
    action = sheet.begun(setup, state)
    assert action is not None and action.heals is not None
    return action.heals


@rule_for(Step.CONTEST)
class Contest(Throw):
    """A d20 each, in file order."""

    def skip(self, setup: Setup, state: State) -> State | None:
        scores, bonuses = state.now.scores, sheet.contest_bonuses(setup, state)
        who, fighters = len(scores), len(bonuses)
        if not who and bonuses.count(None) == fighters - 1:
            return _after_contest(setup, state, (), Result.STANDOFF)
        if who < fighters:
            return state.rolled((*scores, NO_ROLL)) if bonuses[who] is None else None
        return _open_bidding(setup, state, scores)

    def after(self, setup: Setup, state: State, roll: int) -> State:
        scores = state.now.scores
        return state.rolled((*scores, roll + (sheet.contest_bonuses(setup, state)[len(scores)] or 0)))


def all_rolled(setup: Setup, state: State, roll: Callable[[], int]) -> State:
    """The rest of a contest's d20s at once."""
    scores = state.now.scores
    bonuses = sheet.contest_bonuses(setup, state)[len(scores) :]
    rest = [NO_ROLL if bonus is None else roll() + bonus for bonus in bonuses]
    return _open_bidding(setup, state, (*scores, *rest))


def _open_bidding(setup: Setup, state: State, scores: tuple[int, ...]) -> State:
    first = state.first or Side.GRAPPLERS
    bidding = Bidding(scores, state.hp[: len(scores)], (0,) * len(scores), first, Stage.SPENDING, state.held)
    kept = first if setup.house_rules.held_initiative == "keep" else None
    return state.with_bidding(bidding)._replace(first=kept, boosted=False, leaver=None, met=setup.encounter.melee)


def bidding_of(state: State) -> Bidding:
    assert state.now.bidding is not None
    return state.now.bidding


@rule_for(Step.BIDDING)
class Bid(Choice):
    """Never skipped, even with nothing to spend: the table wants to see the scores."""

    def skip(self, setup: Setup, state: State) -> State | None:
        bidding = state.now.bidding
        if bidding is None or bidding.stage is not _OVER:
            return None
        return _after_contest(setup, state, bidding.scores, resolve(bidding.scores, bidding.held, setup.house_rules)[0])

    def mover(self, state: State) -> Side:
        return state.now.bidding.turn  # type: ignore[union-attr]

    def moves(self, setup: Setup, state: State) -> Sequence[Move]:
        return bids(bidding_of(state), setup.house_rules)

    def after(self, setup: Setup, state: State, move: Move) -> State:
        return state.with_bidding(after_bid(bidding_of(state), move, setup.house_rules))


def after_result(setup: Setup, state: State, result: Result) -> State:
    """Where the bidding in `state` leads if it ends with `result`, at the HP that `state` has."""
    return settle(setup, _after_contest(setup, state, bidding_of(state).scores, result))


def _after_contest(setup: Setup, state: State, scores: tuple[int, ...], result: Result) -> State:
    if result is Result.HELD and state.holders:
        return state.go(Step.END_OF_ROUND)
    holders = tuple(who for who, score in enumerate(scores) if who and score != NO_ROLL)
    action = sheet.begun(setup, state)
    if result is Result.HELD and holders:
        if action:
            state = state.with_timed(state.timed.index(Timed.BEGUN), Timed.LOST if action.spell else Timed.READY)
        return state._replace(holders=holders).go(Step.OVERBEAR)
    then = Task(Step.ESCAPE if result is Result.ESCAPED else Step.BREAK_OFF)
    return release(state).interrupt(Task(Step.HEALING), then) if action else release(state).doing(then)


@rule_for(Step.OVERBEAR)
class Overbear(GangChoice):
    """It brings a rider off his mount. The text gives it no other effect, so it is recorded."""

    def moves(self, setup: Setup, state: State) -> Sequence[Move]:
        return (PASS, OVERBEAR) if sheet.full(setup) else (PASS,)

    def after(self, setup: Setup, state: State, move: Move) -> State:
        if move != PASS and setup.house_rules.overbearing_dismounts and sheet.mounted(setup, state, 0):
            state = give(state, 0, "dismounted")
        return (state if move == PASS else give(state, 0, "overborne")).go(Step.END_OF_ROUND)


@rule_for(Step.ESCAPE)
class Escape(Choice):
    """The target has won: he flees, or takes one free action."""

    def moves(self, setup: Setup, state: State) -> Sequence[Move]:
        blows = [Move("strike", 0, at) for at in state.standing] if able(state, 0) else []
        moves = (PASS if stuck(state, 0) else FLEE, *blows, *recoveries(state, 0))
        any_action = setup.house_rules.free_action == "any"
        if any_action and blows:
            moves = (*moves, *timed_actions(setup, state))
        # One who never retreats must have something else to do.
        idle = bool(find(state, 0, "numb_arm")) if blows else any_action
        return (*moves, PASS) if idle and FLEE in moves else moves

    def after(self, setup: Setup, state: State, move: Move) -> State:
        if move == FLEE:
            return flee(setup, state)
        if move.verb == "strike":
            return state.interrupt(strike(aimed(move)), Task(Step.BREAK_OFF))
        if move in USE:
            return state.with_timed(USE.index(move), Timed.BEGUN).interrupt(Task(Step.HEALING), Task(Step.BREAK_OFF))
        return (state if move == PASS else recover(state, 0, move.detail)).go(Step.END_OF_ROUND)
