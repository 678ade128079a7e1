"""One turn of bidding weighed: the best turn, the alternatives, and how far it rests on guesses."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from ...rules import Side, bhakashal
from ...rules.bhakashal.bidding import NO_ROLL, Bidding, Stage, members
from ...solver.bidding.batch import Rival
from ...solver.bidding.endings import Endings
from ...solver.bidding.estimate import METHOD
from ...solver.bidding.leads import cheapest_lead, sure_win
from ...solver.bidding.opponents import ALL_IN, Opponent
from ...solver.bidding.position import SolvedPosition
from ...solver.bidding.turn import Turn
from ...solver.budget import BUDGET, Work
from ...solver.kernels.compiled import Stopwatch
from ...solver.motives import MOTIVES
from ...solver.outlook import TOLERANCE, Outlook
from ...solver.scenario import BhakashalScenario
from ...solver.solved import SolvedGame
from .answers import assumptions, by_side, chances, turn_json, values
from .typed_position import Position

if TYPE_CHECKING:
    from ...solver.bidding.response import Response

_RUNNERS_UP = 3
_WHAT_IF_BUDGET = BUDGET.part(0.08)
_OTHER_MOTIVES = ("timid", "desperate")


class Option(NamedTuple):
    """A turn, the reply that it would get, how the game would end, and the HP that it gives away against the best."""

    turn: Turn
    reply: Turn | None
    outlook: Outlook
    gives_away: float


class WhatIf(NamedTuple):
    """The advised turn and the best one, were the other side different in one way."""

    change: str  # a motive's name, "all-in", or "hp"
    advised: Option
    best: Option
    exact: bool
    fighter: int | None = None  # for "hp": whose, and by how much
    hp: int = 0

    @property
    def holds(self) -> bool:
        return self.advised.gives_away == 0


class Weighing:
    """A solved position, seen by the side that is to move."""

    def __init__(
        self,
        scenario: BhakashalScenario,
        root: Bidding,
        budget: Work,
        against: Opponent | Rival | None = None,
        endings: Endings | None = None,
    ) -> None:
        self.game = SolvedGame(bhakashal.Contest(scenario.setup), scenario.motives)
        self.root = root
        self.since = Outlook.at(self.game, root)
        self.solved: SolvedPosition | Response
        if isinstance(against, Rival):
            from ...solver.bidding import response

            self.solved = response.Response(self.game, root, budget, against, endings=endings)
        else:
            self.solved = SolvedPosition(self.game, root, budget, against, endings=endings)
        self._best_outlook = self.solved.outlook(root)
        turn = self.solved.turn(root)
        self.best = Option(turn, self._reply(turn), self._best_outlook, 0.0)

    def _reply(self, turn: Turn) -> Turn | None:
        after, solved = turn.after(self.root, self.game.rules), self.solved
        if after.stage is Stage.OVER:
            return None
        if not isinstance(solved, SolvedPosition):
            return solved.reply(after)
        return None if solved.against and solved.against.kind == "random" else solved.turn(after)

    def _worth(self, outlook: Outlook) -> float:
        return outlook.value(self.root.turn, self.game.motives[self.root.turn], self.since)

    def option(self, turn: Turn) -> Option:
        """Any turn that the rules allow, weighed."""
        if turn == self.best.turn:
            return self.best
        outlook = self.solved.outlook(turn.after(self.root, self.game.rules))
        gap = self._worth(self._best_outlook) - self._worth(outlook)
        return Option(turn, self._reply(turn), outlook, gap if gap > TOLERANCE else 0.0)


@dataclass(frozen=True)
class Advice:
    """What `advise` found. All but the best turn is worked out when it is first asked for."""

    scenario: BhakashalScenario
    position: Position
    seconds: float
    weighing: Weighing
    round: int | None = None  # of the fight that it weighs, where that was asked for
    fight_method: str | None = None  # how the rest of the fight was estimated, if it was

    @property
    def side(self) -> Side:
        """Who is advised."""
        return self.position.bidding.turn

    @property
    def best(self) -> Option:
        return self.weighing.best

    @property
    def turn(self) -> Turn:
        return self.best.turn

    @property
    def exact(self) -> bool:
        return self.method is None

    @property
    def method(self) -> str | None:
        """How an estimate was made."""
        return self.fight_method or (None if self.weighing.solved.exact else METHOD)

    @property
    def weighs(self) -> str:
        """One `contest`, or the whole `fight`."""
        return "contest" if self.weighing.solved.endings is None else "fight"

    @property
    def against(self) -> str | None:
        return self.weighing.solved.against.name if self.weighing.solved.against else None

    @property
    def result(self) -> str:
        """The result under best play to the end; the likeliest, where dice or a random opponent are still to come."""
        return self.best.outlook.likeliest.value

    @property
    def p(self) -> dict[str, float]:
        return chances(self.best.outlook)

    @property
    def value(self) -> dict[str, float]:
        return values(self.best.outlook, self.scenario.motives, self.weighing.since)

    @property
    def hp_spent(self) -> dict[str, float]:
        return by_side(lambda side: self.best.outlook.hp_lost(side, self.weighing.since))

    @cached_property
    def cheapest_lead(self) -> Option | None:
        root, game = self.weighing.root, self.weighing.game
        turn = cheapest_lead(root, game.budgets(root), game.rules)
        return None if turn is None else self.weighing.option(turn)

    @cached_property
    def sure_win(self) -> Turn | None:
        """The cheapest turn that wins this contest whatever the other side spends."""
        root, game = self.weighing.root, self.weighing.game
        return sure_win(root, game.budgets(root), game.rules)

    @cached_property
    def runners_up(self) -> list[Option]:
        weighing, root = self.weighing, self.weighing.root
        plain = [Turn.of(root), *([self.cheapest_lead.turn] if self.cheapest_lead else [])]
        # An estimate would judge each of the rest by a different shorter war, and their order would be noise.
        firsts = weighing.game.moves(root)[1:] if weighing.solved.exact else ()
        others = [weighing.solved.turn_starting(root, move) for move in firsts]
        kept = [self.best]
        for option in sorted(map(weighing.option, dict.fromkeys(plain + others)), key=_best_first):
            if option.turn != self.turn and (option.turn in plain or not any(_pads(option, other) for other in kept)):
                kept.append(option)
        return kept[1 : 1 + _RUNNERS_UP]

    @cached_property
    def fights_on(self) -> WhatIf | None:
        """Against a side that always retakes the lead, down to its floor."""
        if self.weighing.solved.against == ALL_IN:
            return None
        return self._what_if("all-in", self.scenario, self.weighing.root, ALL_IN, self.weighing.solved.endings)

    @cached_property
    def what_ifs(self) -> list[WhatIf]:
        """Were the other side's motive or HP not as given. None for a fight, as each would solve it again."""
        return list(self._what_ifs()) if self.weighs == "contest" else []

    def _what_ifs(self) -> Iterator[WhatIf]:
        scenario, root, against = self.scenario, self.weighing.root, self.weighing.solved.against
        if isinstance(against, Rival):  # it was made for this scenario, and has its own way to play
            return
        for name in _OTHER_MOTIVES:
            if scenario.motives[self.side.other] != MOTIVES[name]:
                motives = scenario.motives.changed(self.side.other, MOTIVES[name])
                yield self._what_if(name, replace(scenario, motives=motives), root, against)
        reaches = self.weighing.game.reaches(root)
        who = max(members(self.side.other, len(root.hp)), key=lambda who: (reaches[who], root.scores[who]))
        for change in (1, -1):
            hp = tuple(left + change * (each == who) for each, left in enumerate(root.hp))
            if hp[who]:
                yield self._what_if("hp", scenario, root._replace(hp=hp), against)._replace(fighter=who, hp=change)

    def _what_if(
        self,
        change: str,
        scenario: BhakashalScenario,
        root: Bidding,
        against: Opponent | None,
        endings: Endings | None = None,
    ) -> WhatIf:
        other = Weighing(scenario, root, _WHAT_IF_BUDGET, against, endings)
        return WhatIf(change, other.option(self.turn), other.best, other.solved.exact)

    def to_json(self) -> dict[str, Any]:
        bidding, dice, bonuses = self.position
        return {
            "result": self.result,
            "value": self.value,
            "hp_spent": self.hp_spent,
            "exact": self.exact,
            "method": self.method,
            "seconds": self.seconds,
            "p": self.p,
            "side": self.side.value,
            "weighs": self.weighs,
            "round": self.round,
            "against": self.against,
            "rolls": dice,
            "bonuses": bonuses,
            "scores": [score if score != NO_ROLL else None for score in bidding.scores],
            "turn": turn_json(self.turn),
            "reply": turn_json(self.best.reply),
            "sure_win": turn_json(self.sure_win),
            "runners_up": [self._option_json(option) for option in self.runners_up],
            "fights_on": self.fights_on and self._what_if_json(self.fights_on),
            "what_ifs": [self._what_if_json(what_if) for what_if in self.what_ifs],
            **assumptions(self.scenario),
        }

    def _option_json(self, option: Option) -> dict[str, Any]:
        turns = {"turn": turn_json(option.turn), "reply": turn_json(option.reply)}
        return {**turns, "result": option.outlook.likeliest.value, "gives_away": option.gives_away}

    def _what_if_json(self, what_if: WhatIf) -> dict[str, Any]:
        whose = {"fighter": what_if.fighter, "hp": what_if.hp} if what_if.hp else {}
        instead = None if what_if.holds else turn_json(what_if.best.turn)
        verdict = {"holds": what_if.holds, "instead": instead, "exact": what_if.exact}
        return {"change": what_if.change, **whose, **verdict, **self._option_json(what_if.advised)}


def _best_first(option: Option) -> tuple[float, int]:
    return option.gives_away, option.turn.points


def _pads(option: Option, other: Option) -> bool:
    """Whether `option` is only `other` with points added that change no result."""
    pairs = zip(option.turn.pay + option.turn.lower, other.turn.pay + other.turn.lower, strict=True)
    return option.outlook.likeliest is other.outlook.likeliest and all(more >= less for more, less in pairs)


def weigh(
    scenario: BhakashalScenario,
    position: Position | Bidding,
    against: Opponent | Rival | None = None,
    endings: Endings | None = None,
    budget: Work = BUDGET,
) -> Advice:
    """Advice for the side to move. It weighs this contest alone, or with a fight's `endings` the rounds to come."""
    position = position if isinstance(position, Position) else Position(position)
    stopwatch = Stopwatch()
    weighing = Weighing(scenario, position.bidding, budget, against, endings)
    return Advice(scenario, position, stopwatch.seconds, weighing)
