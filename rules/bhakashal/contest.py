"""One contest as a game: who opens, a d20 each, then the bidding."""

from collections.abc import Sequence

from ..dice import D20
from ..game import CHANCE, SIDES, Ending, Health, Move, Mover, Side
from .bidding import BIDS, MOST_ROLLING, NO_ROLL, Bidding, Stage, after_bid, bids, resolve
from .setup import Setup

_OVER = Stage.OVER  # Python 3.11 is slow to look up an enum's member, and environments ask at every point


class Contest:
    """One contest from the fighters' HP in `setup`.

    `opens` is a side, or the chance that the target opens. Left out, the grapplers open if they hold him or surprise
    him, and otherwise initiative is rolled with no HP spent on it. A state is a `Bidding`: its `scores` fill up as the
    dice fall, and the last roll (0 for the target, 1 for the grapplers) says who opens.
    """

    actions = BIDS

    def __init__(self, setup: Setup, *, held: bool = False, opens: Side | float | None = None) -> None:
        self.setup = setup = setup.among(setup.gang)
        self.rules = setup.house_rules
        self.held = held
        self.bonuses = setup.bonuses(setup.hp)
        if opens is None:
            opens = Side.GRAPPLERS if held or setup.encounter.start == "surprised" else setup.target_first(setup.hp)
        self.target_opens = float(opens is Side.TARGET) if isinstance(opens, Side) else opens
        self._openers = [(roll, p) for roll, p in enumerate((self.target_opens, 1 - self.target_opens)) if p]

    def start(self) -> Bidding:
        if len(self.setup.grapplers) > MOST_ROLLING:
            raise ValueError(f"at most {MOST_ROLLING} grapplers roll. Choose them with Setup.among")
        return Bidding((), self.setup.hp, (), Side.TARGET, Stage.SPENDING, self.held)

    def mover(self, state: Bidding) -> Mover:
        if not state.spent:
            return CHANCE
        return None if state.stage is _OVER else state.turn

    def chances(self, state: Bidding) -> Sequence[tuple[int, float]]:
        return D20 if len(state.scores) < len(state.hp) else self._openers

    def after_roll(self, state: Bidding, roll: int) -> Bidding:
        scores, hp, spent, turn, stage, held = state
        if len(scores) < len(hp):
            return Bidding((*scores, roll + self.bonuses[len(scores)]), hp, spent, turn, stage, held)
        return Bidding(scores, hp, (0,) * len(hp), SIDES[roll], stage, held)

    def moves(self, state: Bidding) -> Sequence[Move]:
        return bids(state, self.rules)

    def after(self, state: Bidding, move: Move) -> Bidding:
        return after_bid(state, move, self.rules)

    def ending(self, state: Bidding) -> Ending:
        return resolve(state.scores, state.held, self.rules)

    def health(self, state: Bidding, side: Side) -> Health:
        return self.setup.health(state.hp, side)

    def bidding(self, state: Bidding) -> Bidding | None:
        """The bidding, if a side is to move in it."""
        return state if state.spent and state.stage is not _OVER else None

    def features(self, state: Bidding) -> Sequence[float]:
        numbers = [float(state.turn is Side.TARGET), float(state.stage is Stage.ANSWERING), float(state.held)]
        for fighter, score, hp, spent in zip(self.setup.fighters, state.scores, state.hp, state.spent, strict=False):
            margin = 0 if score == NO_ROLL else score - self.rules.critical
            numbers += [float(score != NO_ROLL), margin / 10, hp / 10, fighter.half / 10, spent / 10]
        return numbers + [0.0] * (3 + 5 * (1 + MOST_ROLLING) - len(numbers))

    def describe(self, state: Bidding) -> str:
        lines = [
            f"{fighter.name}: {'no roll' if score == NO_ROLL else score}, {hp}/{fighter.max_hp} HP"
            for fighter, score, hp in zip(self.setup.fighters, state.scores, state.hp, strict=False)
        ]
        if self.mover(state) is CHANCE:
            return "\n".join([*lines, "The dice are being rolled."])
        result, reason = self.ending(state)
        status = "Result" if state.stage is Stage.OVER else f"Turn: {state.turn}. As it stands"
        return "\n".join([*lines, f"{status}: {result} ({reason})."])
