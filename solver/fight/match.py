"""A fight and its motives as compiled code takes them: the solved game's moves, and what an outlook is worth."""

import hashlib
from typing import Annotated, Final

import numpy as np

from ...rules import Side
from ...rules.bhakashal.fight import Fight, sheet
from ...rules.bhakashal.fight.engine import advance
from ...rules.bhakashal.fight.facts import Facts
from ...rules.bhakashal.fight.moves import Verb, act_of
from ...rules.bhakashal.fight.state import MOST_MOVES, SEATS, Player, State, Step, result_of, side_of
from ...rules.compiled import Byte, Flag, Int, Long, Real, Record, Short, clear, compiled, linked, new, record
from ..motives import Motives
from ..outlook import ANY_MARK, Outlook
from ..solved import floors

COLUMNS: Final = len(Outlook._fields)
# Add a `Player` for the place of that side's number in an outlook.
HP, WOUNDED, BLOW_DISCOUNT = (
    Outlook._fields.index(f"target_{name}") - Player.TARGET for name in ("hp", "wounded", "blow_discount")
)


@record
class Forecast(Record):
    """An `Outlook`, as compiled code holds it."""

    at: Annotated[list[Real], COLUMNS]

    @property
    def outlook(self) -> Outlook:
        """The same numbers, for Python."""
        return Outlook._make(self.at)


@record
class Wants(Record):
    """A `Motive`, as compiled code reads it. `worth` times an outlook is its value."""

    stake: Real
    standoff: Real
    wound: Real
    spite: Real
    hurt: Real
    retreats: Flag
    worth: Annotated[list[Real], COLUMNS]


@record
class Match(Record):
    """A fight and both sides' motives, as compiled code reads them."""

    facts: Facts
    wants: Annotated[list[Wants], 1 + len(Side)]  # by `Player`
    floors: Annotated[list[Short], SEATS]
    twins: Annotated[list[Byte], SEATS]  # for each grappler, the first who differs from him only in name and HP
    key: Long  # the same for matches that are the same


@record
class Moves(Record):
    """A list of moves, by their codes."""

    count: Byte
    at: Annotated[list[Int], MOST_MOVES]


def match_of(fight: Fight, motives: Motives) -> Match:
    """The record that compiled code plays this fight by, with these motives."""
    unit, wants = Outlook(*np.eye(COLUMNS)), [Wants()]
    for side, own in ((side, motives[side]) for side in Side):
        worth = tuple(unit.value(side, own, ANY_MARK))  # type: ignore[arg-type, var-annotated]
        wants.append(Wants(own.stake, own.standoff, own.wound, own.spite, own.hurt, own.retreats, worth))
    fighters = [bytes(fighter) for fighter in fight.facts.fighters[1 : fight.setup.gang.stop]]
    twins = (0, *(1 + fighters.index(fighter) for fighter in fighters))
    match = Match(fight.facts, tuple(wants), floors(fight.setup, motives), twins)
    match.key = int.from_bytes(hashlib.blake2b(match, digest_size=8).digest(), signed=True)
    return match


@compiled
def spare_hp(match: Match, state: State, who: int) -> int:
    """The HP that a fighter's motive lets him put on the roll that is under way."""
    return sheet.budget(match.facts, state, who, match.floors[who])


@compiled
def margin(match: Match, state: State, who: int) -> int:
    """A fighter's score in the bidding, less the highest miss."""
    return state.now.scores[who] - match.facts.rules.critical + 1


@compiled
def in_the_bidding(match: Match, state: State, who: int) -> bool:
    """Whether a fighter could have a critical."""
    return margin(match, state, who) + spare_hp(match, state, who) > 0


@compiled
def is_allowed(match: Match, state: State, code: int) -> bool:
    """Whether a legal move is one of the solved game's."""
    move, bidding = act_of(code), state.now.step == Step.BIDDING
    if move.verb == Verb.PAY:
        return state.hp[move.by] > match.floors[move.by] and (not bidding or in_the_bidding(match, state, move.by))
    if move.verb == Verb.LOWER:
        return in_the_bidding(match, state, move.at)
    return move.verb not in (Verb.FLEE, Verb.GIVE_UP) or match.wants[state.waiting.mover].retreats


@linked
def list_moves(match: Match, state: State, moves: Moves) -> None:
    """Fill in `moves` with the legal moves that the solved game allows."""
    moves.count = 0
    for place in range(state.waiting.count):
        if is_allowed(match, state, state.waiting.moves[place]):
            moves.at[moves.count] = state.waiting.moves[place]
            moves.count += 1


@compiled
def worth(match: Match, side: int, forecast: Forecast) -> float:
    """An outlook's value to a side, plus an amount that is the same for all outlooks."""
    total = 0.0
    for column in range(COLUMNS):
        total += match.wants[side].worth[column] * forecast.at[column]
    return total


@compiled
def add(total: Forecast, part: Forecast, weight: float) -> None:
    """Add `part`, times `weight`, to `total`."""
    for column in range(COLUMNS):
        total.at[column] += weight * part.at[column]


@linked
def as_it_is(match: Match, state: State, forecast: Forecast) -> None:
    """Fill in an outlook with each side's health now, and the result if the fight is over."""
    clear(forecast)
    for who in range(state.fighters):
        forecast.at[HP + side_of(state, who)] += state.hp[who]
        forecast.at[WOUNDED + side_of(state, who)] += sheet.jack(match.facts, state, who)
    if state.now.step == Step.OVER:
        forecast.at[result_of(state)] = 1


@compiled
def count_blows(match: Match, before: Forecast, state: State, payer: int, blows: Forecast) -> None:
    """Add each side's blow discount on its losses since `before`. All are to blows, but 1 HP of `payer`'s."""
    after = new(Forecast)
    as_it_is(match, state, after)
    for side in (Player.TARGET, Player.GRAPPLERS):
        lost, wants = before.at[HP + side] - after.at[HP + side] - (side == payer), match.wants[side]
        if lost > 0:
            wounds = after.at[WOUNDED + side] - before.at[WOUNDED + side]
            blows.at[BLOW_DISCOUNT + side] += (1 - wants.hurt) * (lost + wants.wound * wounds)


@linked
def take_step(match: Match, state: State, entry: int, blows: Forecast) -> None:
    """`advance`, and add each side's blow discount on the way to `blows`."""
    if match.wants[Player.TARGET].hurt == match.wants[Player.GRAPPLERS].hurt == 1:
        advance(match.facts, state, entry)
        return
    before, mover = new(Forecast), state.waiting.mover
    as_it_is(match, state, before)
    advance(match.facts, state, entry)
    count_blows(match, before, state, mover if act_of(entry).verb == Verb.PAY else Player.NOBODY, blows)
