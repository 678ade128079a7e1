"""The points of a fight at which nothing but HP and a few counts matter, and how they follow one another."""

from enum import IntEnum
from itertools import product
from typing import NamedTuple

from ....rules import Result, Side, bhakashal
from .grid import Gang


class At(IntEnum):
    """The places in a round at which the exact solver keeps a table."""

    FREE = 0  # a round that starts free
    INITIATIVE = 1
    OUTSIDER = 2
    HOLDER = 3
    BOOST = 4
    CONTEST = 5  # before its dice
    ESCAPE = 6


class Point(NamedTuple):
    """A place in a fight at which nothing but HP and a few counts matter.

    `who` is the outsider who chooses, or later in the round a leaver who still rolls.
    """

    round: int
    at: At
    tries: int  # boosts left
    pursuits: int
    holders: Gang = ()
    first: Side | None = None  # who opens, where that is settled and is not the usual side
    who: int = 0
    last: int = 0  # of a hold: the round at whose end it wins the fight, if it is kept


Next = Point | Result


class Course:
    """The order of a fight's points. Those with the same future are one, which saves most of the last rounds' work."""

    def __init__(self, setup: bhakashal.Setup) -> None:
        self.rules = setup.house_rules
        self.rounds, self.secure = setup.encounter.rounds, setup.encounter.secure
        self.grapplers = tuple(range(1, len(setup.fighters)))

    def plain(self, point: Point) -> Point:
        """Without what can no longer matter: a round has at most one boost and one flight."""
        round_, at, tries, pursuits, holders, first, who, last = point
        if at is At.OUTSIDER:
            who = next((each for each in self.grapplers if each >= who and each not in holders), 0)
            at = At.OUTSIDER if who else At.HOLDER
        elif not self.rules.leaver_rolls:
            who = 0
        later = self.rounds - round_
        tries = min(tries, later + (At.OUTSIDER <= at <= At.BOOST))
        first = None if holders and first is Side.GRAPPLERS else first
        return Point(round_, at, tries, min(pursuits, later + 1), holders, first, who, last)

    def on(self, point: Point, at: At, holders: Gang | None = None, who: int = 0) -> Point:
        """A later point of the same round."""
        return self.plain(point._replace(at=at, holders=point.holders if holders is None else holders, who=who))

    def last_round(self, round_: int, held_for: int = 0) -> int:
        """The round at whose end a hold wins the fight, if it has lasted `held_for` rounds before this one."""
        return self.rounds if self.secure is None else min(self.rounds, round_ + self.secure - held_for)

    def next_round(self, point: Point, holders: Gang = (), first: Side | None = None) -> Next:
        """The next round's start, held by `holders` if there are any; or the result, if the fight ends here."""
        last = (point.last or self.last_round(point.round)) if holders else 0
        if point.round == (last or self.rounds):
            return Result.HELD if holders else Result.STANDOFF
        at, first = (At.OUTSIDER, first) if holders else (At.FREE, None)
        kept = first if self.rules.held_initiative == "keep" else None
        return self.plain(Point(point.round + 1, at, point.tries, point.pursuits, holders, kept, last=last))

    def starts_round(self, point: Point) -> bool:
        """Whether it is the first point of its round."""
        return point.at is At.FREE or (point.at <= At.HOLDER and point == self.on(point, At.OUTSIDER))

    def rejoined(self, point: Point) -> Point:
        """After the outsider rejoins the hold."""
        return self.on(point, At.OUTSIDER, tuple(sorted((*point.holders, point.who))), point.who + 1)

    def stayed_out(self, point: Point) -> Point:
        """After the outsider strikes, or if he is down."""
        return self.on(point, At.OUTSIDER, who=point.who + 1)

    def stepped_out(self, point: Point, who: int) -> Point:
        """After the holder `who` steps out to strike."""
        return self.on(point, At.BOOST, tuple(each for each in point.holders if each != who), who)

    def contest(self, point: Point, tried: bool = False) -> Point:
        """The round's contest. Its array has both openers, or both bonuses for a held target."""
        first = point.first if point.holders else None
        return self.plain(point._replace(at=At.CONTEST, tries=point.tries - tried, first=first))

    def rollers(self, contest: Point, standing: Gang) -> Gang:
        """Which of the `standing` grapplers roll in a contest."""
        if contest.holders:
            return tuple(who for who in standing if who in contest.holders or who == contest.who)
        return standing

    def after_contest(self, contest: Point, rollers: Gang, opener: Side) -> list[Next]:
        """Where each result leads."""
        escape = self.plain(Point(contest.round, At.ESCAPE, contest.tries, contest.pursuits))
        return [escape, self.next_round(contest), self.next_round(contest, contest.holders or rollers, opener)]

    def fled(self, point: Point) -> Next:
        """After the target flees: he is caught while a pursuit is left."""
        return self.next_round(point._replace(pursuits=point.pursuits - 1)) if point.pursuits else Result.ESCAPED

    def following(self, point: Point, gangs: list[Gang]) -> list[Next]:
        """All that the point's outlooks are worked out from."""
        match point.at:
            case At.FREE:
                return [self.on(point, At.INITIATIVE)]
            case At.INITIATIVE:
                return [self.contest(point)]
            case At.OUTSIDER:
                return [self.rejoined(point), self.stayed_out(point)]
            case At.HOLDER:
                leavers = point.holders if len(point.holders) > 1 else ()
                return [self.on(point, At.BOOST), *(self.stepped_out(point, who) for who in leavers)]
            case At.BOOST:
                return [self.contest(point), *([self.contest(point, tried=True)] if point.tries else [])]
            case At.CONTEST if point.holders:
                return self.after_contest(point, point.holders, point.first or Side.GRAPPLERS)
            case At.CONTEST:
                sweeps = product({self.rollers(point, gang) for gang in gangs}, Side)
                return [later for rollers, side in sweeps for later in self.after_contest(point, rollers, side)]
            case At.ESCAPE:
                return [self.fled(point), self.next_round(point)]
