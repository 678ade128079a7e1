"""When to spend: the best answer in a few common positions, by the gap to the lead and the HP left."""

from typing import Literal, NamedTuple

from ...agents.advisor.position import AdvisedPosition
from ...rules import PASS, Side, bhakashal
from ...rules.bhakashal.bidding import NO_ROLL, Bidding, Stage, resolve, side_of
from ...rules.game import WIN
from ...solver.budget import BUDGET, Work
from ...solver.outlook import Outlook
from ...solver.reads import TYPICAL, Read
from ...solver.scenario import BhakashalScenario
from ...solver.solved import SolvedGame

_EFFORT = Work(0.02, BUDGET.memory)  # for one position of the several hundred
_LEAST_GAPS, _MOST_GAPS, _MOST_TOTALS = 6, 12, 14

Kind = Literal["alone", "outbid", "second"]


def put(numbers: tuple[int, ...], place: int, number: int) -> tuple[int, ...]:
    """The numbers, with one of them changed."""
    return (*numbers[:place], number, *numbers[place + 1 :])


class Situation(NamedTuple):
    """`scores` are those at which `who` would just lead. Whoever has no roll is out of the bidding."""

    kind: Kind
    who: int
    whose_hp: int  # the fighter whose HP is varied
    scores: tuple[int, ...]

    @property
    def side(self) -> Side:
        """The side that is to answer."""
        return side_of(self.who)

    def bidding(self, setup: bhakashal.Setup, gap: int, hp: int) -> Bidding:
        """The position in which `who` is `gap` short of the lead, and the varied fighter has `hp`."""
        scores = put(self.scores, self.who, self.scores[self.who] - gap)
        left = put(setup.hp, self.whose_hp, hp)
        if self.kind == "second":  # or else the first would simply outbid him
            left = tuple(own if who in (0, self.who) else 1 for who, own in enumerate(left))
        return Bidding(scores, left, (0,) * len(scores), self.side, Stage.ANSWERING, False)


class Spend(NamedTuple):
    """The side's best answer."""

    pays: int
    gain: float  # over conceding, in HP
    affordable: bool  # whether his floor and the cap let him close the gap
    exact: bool


class SpendingMap(NamedTuple):
    """The best answer in one situation, at each gap and each total of HP."""

    situation: Situation
    gaps: list[int]
    totals: list[int]
    cells: list[list[Spend]]  # [HP total][gap]
    against: Read | None  # None is best play

    @property
    def exact(self) -> bool:
        """Whether every cell is."""
        return all(cell.exact for row in self.cells for cell in row)


def spread(top: int, most: int) -> list[int]:
    """1 to `top`, or as many as `most` of those at even steps."""
    return sorted({1 + (top - 1) * step // (most - 1) for step in range(most)})


def situations(setup: bhakashal.Setup) -> list[Situation]:
    """For each side: nobody has a critical; the other side has one; and, for a gang, a second would win.

    What the grapplers should do often turns on the target's HP more than on their own, so they get both.
    """
    critical, bonuses = setup.house_rules.critical, setup.bonuses(setup.hp)
    best, *others = sorted(range(1, len(bonuses)), key=lambda who: (-bonuses[who], -setup.hp[who]))

    def leading(kind: Kind, who: int, rivals: dict[int, int]) -> Situation:
        scores = tuple(rivals.get(each, NO_ROLL) for each in range(len(bonuses)))
        level = put(scores, who, critical)
        wins = resolve(level, False, setup.house_rules).result is WIN[side_of(who)]
        return Situation(kind, who, who, level if wins else put(scores, who, critical + 1))

    return [
        leading("alone", 0, {}),
        leading("outbid", 0, {best: critical}),
        leading("alone", best, {}),
        leading("outbid", best, {0: critical}),
        leading("outbid", best, {0: critical})._replace(whose_hp=0),
        *(leading("second", who, {0: critical + 1, best: critical})._replace(whose_hp=0) for who in others[:1]),
    ]


def spend(scenario: BhakashalScenario, situation: Situation, gap: int, hp: int, against: Read | None = None) -> Spend:
    """The best answer at one gap and one total of HP."""
    game, side = SolvedGame(bhakashal.Contest(scenario.setup), scenario.motives), situation.side
    root = situation.bidding(scenario.setup, gap, hp)
    affordable = game.budgets(root)[situation.who] >= gap
    if not any(reach and side_of(who) is side for who, reach in enumerate(game.reaches(root))):
        return Spend(0, 0.0, affordable, True)
    solved, since = AdvisedPosition(game, root, _EFFORT, against, soonest=bool(against)), Outlook.at(game, root)
    best, conceded = (
        solved.outlook(state).value(side, scenario.motives[side], since) for state in (root, game.after(root, PASS))
    )
    return Spend(solved.turn(root).hp, max(0.0, best - conceded), affordable, solved.exact)


def _gaps(scenario: BhakashalScenario, situation: Situation) -> list[int]:
    """Out to where nobody would pay, past the stake or past his HP, if there is room."""
    widest = min(int(scenario.motives[situation.side].stake) + 1, scenario.setup.fighters[situation.who].max_hp)
    return list(range(1, 1 + min(max(_LEAST_GAPS, widest), _MOST_GAPS)))


def spending_map(scenario: BhakashalScenario, situation: Situation, against: Read | None = None) -> SpendingMap:
    """Against a read, or by default against best play."""
    gaps = _gaps(scenario, situation)
    totals = spread(scenario.setup.fighters[situation.whose_hp].max_hp, _MOST_TOTALS)
    cells = [[spend(scenario, situation, gap, hp, against) for gap in gaps] for hp in totals]
    return SpendingMap(situation, gaps, totals, cells, against)


def spending_maps(scenario: BhakashalScenario) -> list[SpendingMap]:
    """Against best play, and where the other side can answer, also against `typical`."""
    return [
        spending_map(scenario, situation, against)
        for situation in situations(scenario.setup)
        for against in ((None,) if situation.kind == "alone" else (None, TYPICAL))
    ]


def widest_gap(scenario: BhakashalScenario, situation: Situation) -> tuple[int, bool]:
    """The widest gap at which he pays on his starting HP, or 0; and whether that is exact."""
    hp, exact = scenario.setup.hp[situation.who], True
    for gap in range(min(hp - 1, int(scenario.motives[situation.side].stake) + 1), 0, -1):
        found = spend(scenario, situation, gap, hp)
        exact &= found.exact
        if found.pays:
            return gap, exact
    return 0, exact
