"""The position that a GM types in, checked."""

import re
from collections.abc import Sequence
from numbers import Integral
from typing import Any, NamedTuple, TypeVar

from ...rules import BadInput, Side, bhakashal
from ...rules.bhakashal.bidding import MOST_ROLLING, NO_ROLL, Bidding, Stage
from ...rules.errors import fold, pick, quote
from ...solver.reads import MOST_BELIEVED_HP, TYPICAL, Read
from ...solver.scenario import AnyScenario

Numbers = Sequence[int | None]
HitPoints = Sequence[int | range | str | None]  # a range may be written as 20-28
MOST_SCORE = 5000
RANGE = re.compile(r"([0-9]{1,9})(?:[-–—]|\.\.)([0-9]{1,9})")
T = TypeVar("T")


class Position(NamedTuple):
    """The bidding that a GM has typed in.

    `dice` and `bonuses` are known only if the dice were given. `ranges` are HP that are only guessed, by fighter.
    """

    bidding: Bidding
    dice: tuple[int | None, ...] | None = None
    bonuses: tuple[int, ...] | None = None
    allies_hp: tuple[int, ...] = ()
    ranges: tuple[tuple[int, range], ...] = ()


def read_side(name: str, place: str) -> Side:
    """The side that `name` stands for. An error names `place`."""
    try:
        return Side(pick(str(name), [side.value for side in Side], "side"))
    except BadInput as error:
        raise error.at(place) from None


def read_named(name: str, scenario: AnyScenario, side: Side) -> Read:
    """What is believed of `side`: `typical`, one habit, or for `read` the scenario's own, if it has one."""
    return (scenario.reads[side] or TYPICAL) if fold(str(name)) == "read" else Read.of(str(name))


def read_position(
    setup: bhakashal.Setup,
    *,
    rolls: Numbers | None = None,
    scores: Numbers | None = None,
    opens: str | None = None,
    answers: str | None = None,
    start: str = "free",
    hp: HitPoints | None = None,
    spent: Numbers | None = None,
) -> Position:
    """The position that a GM's numbers describe, checked. None in `rolls` or `scores` is one who doesn't roll.

    A list is for everyone, with or without the allies, or else for the target and those who would roll by the rules.
    The round's `start` is as an encounter's. Unless it is free, the grapplers open by default.
    """
    if rolls is None and scores is None:
        raise BadInput(
            "the dice are missing. Give the d20s with `rolls`, the target's first, or the totals with `scores`"
        )
    if rolls is not None and scores is not None:
        raise BadInput("give the dice with `rolls` or the totals with `scores`, and not both")
    if start != "free" and opens is None and answers is None:
        opens = Side.GRAPPLERS.value
    if opens is None and answers is None:
        raise BadInput(
            "say whose turn it is. Give `opens=target` or `opens=grapplers` for the side that won initiative, "
            "or `answers=SIDE` if the other side has had a turn"
        )
    if opens is not None and answers is not None:
        raise BadInput("say whose turn it is with `opens=SIDE` or `answers=SIDE`, and not both")
    turn = read_side(opens, "`opens`") if opens is not None else read_side(str(answers), "`answers`")
    everyone, ranges = _hit_points(setup, setup.hp if hp is None else hp, turn)
    left = everyone[: setup.gang.stop]
    rolling = _rolling(setup, left)
    paid = (0,) * len(left) if spent is None else _paid(setup, rolling, spent)[: len(left)]

    flag, given = ("`scores`", scores) if rolls is None else ("`rolls`", rolls)
    limits = (-MOST_SCORE, MOST_SCORE, "a score") if rolls is None else (1, 20, "a d20")
    typed = _by_fighter(setup, rolling, flag, given or (), *limits)
    _check_rolling(setup, flag, typed, everyone)
    typed = typed[: len(left)]
    bonuses, added = None, (0,) * len(left)
    if rolls is not None:
        # The Jack starts with the next roll, so HP that was paid on this one still counts.
        rolled_with = [now + gone for now, gone in zip(left, paid, strict=True)]
        _check_jack(setup, [(who, hp) for who, hp in ranges.items() if who < len(left) and typed[who]], paid)
        bonuses = setup.bonuses(rolled_with, sum(die is not None for die in typed[1:]))
        added = tuple(bonus + bought for bonus, bought in zip(bonuses, paid, strict=True))
    totals = tuple(NO_ROLL if number is None else number + more for number, more in zip(typed, added, strict=True))
    stage = Stage.ANSWERING if opens is None else Stage.SPENDING
    bidding = Bidding(totals, left, paid, turn, stage, start == "held")
    return Position(bidding, typed if bonuses else None, bonuses, everyone[len(left) :], tuple(ranges.items()))


def _rolling(setup: bhakashal.Setup, hp: Sequence[int]) -> list[int]:
    """Whom a short list is for. Where all the grapplers have room there is none, so a missed number is noticed."""
    if len(setup.first_to_roll(setup.gang)) == len(setup.gang):
        return [0, *setup.gang]
    standing = [who for who in setup.gang if hp[who]]
    return [0, *setup.first_to_roll(standing)]


def _in_order(setup: bhakashal.Setup, rolling: Sequence[int], flag: str, given: Sequence[T]) -> list[T | None]:
    """One for each fighter."""
    names = [fighter.name for fighter in setup.fighters]
    orders = [range(len(names)), range(setup.gang.stop), rolling]
    if (order := next((order for order in orders if len(order) == len(given)), None)) is None:
        some = ", ".join(names[who] for who in rolling)
        rest = f"; or for all {len(names)}, with - for one who doesn't roll" if len(rolling) < len(names) else ""
        raise BadInput(f"{flag}: {len(given)} given for {len(rolling)} fighters. Give one each for {some}{rest}")
    return [*map(dict(zip(order, given, strict=True)).get, range(len(names)))]


def _by_fighter(
    setup: bhakashal.Setup, rolling: Sequence[int], flag: str, given: Sequence[Any], least: int, most: int, what: str
) -> tuple[int | None, ...]:
    names, numbers = [fighter.name for fighter in setup.fighters], _in_order(setup, rolling, flag, given)
    for name, number in zip(names, numbers, strict=True):
        if number is None:
            continue
        if not isinstance(number, Integral) or isinstance(number, bool):
            raise BadInput(f"{flag}: {name}: {quote(number)} is not a whole number")
        if not least <= int(number) <= most:
            hint = ". For totals with the bonuses added, use `scores`" * (flag == "`rolls`" and int(number) > most)
            raise BadInput(f"{flag}: {name}: {quote(number)} is not possible: {what} is from {least} to {most}{hint}")
    return tuple(None if number is None else int(number) for number in numbers)


def _hit_points(setup: bhakashal.Setup, hp: HitPoints, side: Side) -> tuple[tuple[int, ...], dict[int, range]]:
    """Everyone's HP, and the ranges. One who has a range is put at its least, for want of a number."""
    given = [*map(_as_range, _in_order(setup, _rolling(setup, setup.hp), "`hp`", hp))]
    ranges = {who: each for who, each in enumerate(given) if isinstance(each, range)}
    for who, each in ranges.items():
        fighter = setup.fighters[who]
        if not each or each.step != 1 or each[0] < 1 or each[-1] > MOST_BELIEVED_HP:
            raise BadInput(f"`hp`: {fighter.name}: a range runs from low to high, within 1 to {MOST_BELIEVED_HP}")
        if setup.side_of(who) is side:
            raise BadInput(f"`hp`: {fighter.name} is on the side that is advised, which knows its HP. Give one number")
        given[who] = min(each[0], fighter.max_hp)
    typed = _by_fighter(setup, (), "`hp`", given, 0, MOST_SCORE, "HP")
    left = tuple(usual if number is None else number for number, usual in zip(typed, setup.hp, strict=True))
    for fighter, number in zip(setup.fighters, left, strict=True):
        try:
            fighter.check_hp(number)
        except BadInput as error:
            raise error.at(f"`hp`: {fighter.name}") from None
    return left, ranges


def _as_range(hp: int | range | str | None) -> int | range | str | None:
    """A range of one number is that number."""
    if isinstance(hp, str) and (ends := RANGE.fullmatch(hp.strip())):
        hp = range(int(ends[1]), int(ends[2]) + 1)
    return hp[0] if isinstance(hp, range) and len(hp) == 1 else hp


def _check_jack(setup: bhakashal.Setup, ranges: Sequence[tuple[int, range]], paid: Sequence[int]) -> None:
    for who, hp in ranges:
        fighter = setup.fighters[who]
        if fighter.jack(hp[0] + paid[who]) != fighter.jack(hp[-1] + paid[who]):
            raise BadInput(
                f"`hp`: {fighter.name}'s bonus falls below {fighter.half} HP, so the die and this range leave the "
                "score in doubt. Give the totals with `scores`"
            )


def _paid(setup: bhakashal.Setup, rolling: Sequence[int], spent: Numbers) -> tuple[int, ...]:
    cap = setup.house_rules.hp_cap
    most, what = (MOST_SCORE, "HP paid") if cap is None else (cap, "under hp_cap, HP paid")
    return tuple(number or 0 for number in _by_fighter(setup, rolling, "`spent`", spent, 0, most, what))


def _check_rolling(setup: bhakashal.Setup, flag: str, typed: Numbers, hp: Sequence[int]) -> None:
    if not hp[0]:
        raise BadInput(f"`hp`: {setup.target.name} has 0 HP and is down, so there is no contest")
    if allies := [setup.fighters[who].name for who in setup.friends if typed[who] is not None]:
        raise BadInput(f"{flag}: {allies[0]} is an ally, and doesn't roll in a contest. Put - in that place")
    if (count := sum(number is not None for number in typed[1:])) > MOST_ROLLING:
        raise BadInput(f"{flag}: {count} grapplers roll, and at most {MOST_ROLLING} can. Put - for the others")
    if typed[0] is None or all(number is None for number in typed[1:]):
        raise BadInput(f"{flag}: a contest needs a roll from {setup.target.name} and from at least one grappler")
    for fighter, number, left in zip(setup.fighters, typed, hp, strict=True):
        if number is not None and not left:
            raise BadInput(f"{flag}: {fighter.name} has 0 HP and is down. Put - for a fighter who doesn't roll")
