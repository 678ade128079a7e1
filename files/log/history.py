"""A log replayed on the engine, with every move and die checked."""

from collections.abc import Iterator
from typing import NamedTuple

from ...rules import CHANCE, PASS, BadInput, Move, Side
from ...rules.bhakashal.fight import Fight, State, Step, overrules
from ...rules.bhakashal.fight.game import ACTIONS
from ...rules.errors import quote
from ...solver.scenario import BhakashalScenario, Scenario
from .acts import (
    Act,
    Entry,
    HpRange,
    Join,
    Moved,
    Overrule,
    Redo,
    Remove,
    Rolled,
    SetBonus,
    SetFirst,
    SetHp,
    SetScore,
    Settings,
    Undo,
    spelt,
)

MOVES = {spelt(move): move for move in ACTIONS}
# Where a turn is any number of single points.
BY_POINTS = (Step.BIDDING, Step.RACE, Step.SAVE_TOP_UP, Step.ATTACK_TOP_UP)
_MOST_HP = 1000


class Doubt(NamedTuple):
    """How far from a fighter's true HP the other side's belief runs. So what he loses, they see him lose."""

    who: int
    least: int
    most: int


class Moment(NamedTuple):
    fight: Fight
    state: State
    doubts: tuple[Doubt, ...] = ()

    @property
    def side(self) -> Side | None:
        """Who is to decide."""
        mover = self.fight.mover(self.state)
        return mover if isinstance(mover, Side) else None

    def believed(self, who: int) -> range | None:
        """The HP that the other side thinks he may have."""
        hp = self.state.hp[who]
        ranges = (
            range(max(1, hp + least), max(1, hp + most) + 1) for whose, least, most in self.doubts if whose == who
        )
        return next(ranges, None) if hp else None

    def same_turn(self, later: "Moment") -> bool:
        """Whether a turn of points that is open here is still open then."""
        step = self.state.step
        return step in BY_POINTS and later.state.step is step and later.side is self.side

    def after(self, what: Move | int | Overrule) -> "Moment":
        """The fight after a move, a die or an overrule, or `BadInput` if that is not possible now."""
        fight, state, _ = self
        if not isinstance(what, Move | int):
            return _overruled(self, what)
        if fight.mover(state) is None:
            raise BadInput("the fight is over")
        if isinstance(what, Move):
            if self.side is None or what not in fight.moves(state):
                raise BadInput(f"{quote(spelt(what))} is not a legal move here. {fight.prompt(state).text}")
            return self._replace(state=fight.after(state, what))
        if fight.mover(state) is not CHANCE:
            raise BadInput(f"no dice are wanted here. {fight.prompt(state).text}")
        if what not in (faces := dict(fight.chances(state))):
            roll = fight.prompt(state).rolls[0]
            shows = f"one of {', '.join(map(str, faces))}" if roll.faces else f"from {min(faces)} to {max(faces)}"
            whose = "the" if roll.who is None else f"{fight.setup.fighters[roll.who].name}'s"
            raise BadInput(f"{whose} {roll.name} ({roll.dice}) must be {shows}, not {quote(what)}")
        return self._replace(state=fight.after_roll(state, what))


def _overruled(moment: Moment, overrule: Overrule) -> Moment:
    fight, state, doubts = moment
    match overrule:
        case SetHp(who, hp):
            state = overrules.set_hp(fight, state, who, hp)
        case SetBonus(who, roll, change):
            state = overrules.set_bonus(fight, state, who, roll, change)
        case SetScore(who, score):
            state = overrules.set_score(fight, state, who, score)
        case SetFirst(side):
            state = overrules.set_first(fight, state, side)
        case Remove(who):
            state = overrules.remove_fighter(fight, state, who)
        case Join(fighter):
            fight, state = overrules.add_fighter(fight, state, fighter)
            doubts = tuple(doubt for doubt in doubts if fight.setup.fighters[doubt.who].name != fighter.name)
        case HpRange():
            doubts = _doubts(moment, overrule)
    return Moment(fight, state, doubts)


def _doubts(moment: Moment, belief: HpRange) -> tuple[Doubt, ...]:
    hp, who = moment.state.hp, belief.who
    if not 0 <= who < len(hp):
        raise BadInput(f"there is no fighter number {who}")
    others = tuple(doubt for doubt in moment.doubts if doubt.who != who)
    if belief.low == belief.high == 0:
        return others
    if not hp[who]:
        raise BadInput(f"{moment.fight.setup.fighters[who].name} is out of the fight")
    if not 1 <= belief.low <= belief.high <= _MOST_HP:
        raise BadInput(f"a range of HP runs from low to high, within 1 to {_MOST_HP}")
    return (*others, Doubt(who, belief.low - hp[who], belief.high - hp[who]))


class Beat(NamedTuple):
    """One point, move, die or overrule, and the act that it is part of."""

    before: Moment
    what: Move | int | Overrule
    after: Moment
    act: Act

    @property
    def leaves_turn_open(self) -> bool:
        return isinstance(self.what, Move) and self.what != PASS and self.before.same_turn(self.after)


def beats(moment: Moment, act: Act) -> Iterator[Beat]:
    parts: list[Move | int | Overrule]
    if isinstance(act, Moved):
        if unknown := [move for move in act.moves if move not in MOVES]:
            raise BadInput(f"unknown move {quote(unknown[0])}")
        parts = [MOVES[move] for move in act.moves]
    else:
        parts = list(act.dice) if isinstance(act, Rolled) else [act]
    for part in parts:
        if isinstance(act, Moved | Rolled) and act.step is not moment.state.step:
            raise BadInput(f"this is for the step {act.step}, and the fight is at {moment.state.step}")
        beat = Beat(moment, part, moment.after(part), act)
        moment = beat.after
        yield beat


Played = tuple[Beat, ...]


class History(NamedTuple):
    """`number` counts the log's entries, undos too. `played` has those in force, and `undone` those to redo."""

    first: BhakashalScenario
    settings: Settings
    start: Moment
    number: int = 0
    played: tuple[Played, ...] = ()
    undone: tuple[Played, ...] = ()
    last: Entry = ()

    @classmethod
    def of(cls, scenario: BhakashalScenario, settings: Settings) -> "History":
        fight = scenario.setup.fight()
        return cls(scenario, settings, Moment(fight, fight.start()))

    @property
    def now(self) -> Moment:
        return self.played[-1][-1].after if self.played else self.start

    def mid_turn(self, entries: int) -> bool:
        """Whether the first so many entries in force end part-way through a turn of points."""
        return entries > 0 and self.played[entries - 1][-1].leaves_turn_open

    def scenario_at(self, moment: Moment) -> BhakashalScenario:
        """With those who had joined by then."""
        return Scenario(moment.fight.setup, self.first.motives, self.first.title)

    def then(self, entry: Entry) -> "History":
        later = self._replace(number=self.number + 1, last=entry)
        if isinstance(entry, Settings):
            return later._replace(settings=entry)
        if isinstance(entry, Undo):
            if not self.played:
                raise BadInput("there is nothing to undo")
            return later._replace(played=self.played[:-1], undone=(*self.undone, self.played[-1]))
        if isinstance(entry, Redo):
            if not self.undone:
                raise BadInput("there is nothing to redo")
            return later._replace(played=(*self.played, self.undone[-1]), undone=self.undone[:-1])
        played: list[Beat] = []
        for act in entry:
            played += beats(played[-1].after if played else self.now, act)
        return later._replace(played=(*self.played, tuple(played)), undone=())
