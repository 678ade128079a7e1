"""One piece of advice, and what it rests on."""

from dataclasses import dataclass
from enum import StrEnum, auto
from typing import NamedTuple

from ....bouts.replay import Moment
from ....solver.outlook import Outlook
from ....solver.scenario import BhakashalScenario
from .doubt import Hedge
from .judges import ContestJudge, FightJudge
from .turns import Moves, plain_turns


class Basis(StrEnum):
    FIGHT = auto()
    CONTEST = auto()
    THUMB = auto()
    AGENT = auto()


class Rival(NamedTuple):
    moves: Moves
    outlook: Outlook
    gives_away: float


@dataclass(frozen=True)
class Counsel:
    """`note` is how an estimate was made, the rule of thumb, or the agent's name.

    `solving` means that better advice is on its way, and `unsolved` says why none is.
    """

    scenario: BhakashalScenario
    moment: Moment
    moves: Moves
    basis: Basis
    note: str | None = None
    judge: ContestJudge | FightJudge | None = None
    hedge: Hedge | None = None
    solving: bool = False
    unsolved: str | None = None

    def rivals(self) -> list[Rival]:
        """Outside the bidding, over the whole fight: the advised turn, then the others, best first."""
        judge = self.judge
        assert isinstance(judge, FightJudge)
        turns = dict.fromkeys([self.moves, *plain_turns(self.moment, judge.advisor.game.moves)])
        advised, *others = (Rival(moves, judge.outlook(moves), judge.gives_away(moves)) for moves in turns)
        return [advised, *sorted(others, key=lambda rival: rival.gives_away)]
