"""A fight at one point of its log."""

from typing import NamedTuple

from ...files.log.acts import HpRange, Join, Overrule, Remove, SetBonus, SetFirst, SetHp, SetScore, spelt
from ...rules import CHANCE, BadInput, Move, Side
from ...rules.bhakashal.fight import Fight, State, Step, overrules
from ...rules.bhakashal.fight.game import ACTIONS
from ...rules.errors import quote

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
