"""A Bhakashal fight at one point of its log: turns of points, decisions that may be skipped, and the GM's overrules."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from ...rules import PASS, BadInput, Move, Side
from ...rules.bhakashal.bidding import NO_ROLL, Bidding
from ...rules.bhakashal.fight import Position, Roll, Step, overrules, sheet
from ...rules.bhakashal.fight.state import BY_POINTS
from ...rules.systems import words_for
from ...solver.reads import MOST_BELIEVED_HP
from ..log import acts
from .moment import Moment, Row

# Here there is no such thing as not acting, or it would throw away a critical.
_ALWAYS_ASKED = (Step.ESCAPE, Step.EFFECT)
# Dice that are typed here are more likely a slip, or for a blow that was not named, than for a later roll.
_NOT_SKIPPED_BY_DICE = (Step.BIDDING, Step.ALLY, Step.MELEE)


class HpBelief(NamedTuple):
    """The HP that the other side believes a fighter has, as offsets from the truth, so that it follows his losses."""

    name: str
    least: int
    most: int


@dataclass(frozen=True)
class FightMoment(Moment):
    """A `Moment` of a Bhakashal fight. `left` has those who went to another fight after this one had ended."""

    state: Position
    beliefs: tuple[HpBelief, ...] = ()
    left: tuple[int, ...] = ()

    @property
    def step(self) -> Step:
        return self.state.step

    @property
    def rolls(self) -> Sequence[Roll]:
        return () if self.side else self.fight.prompt(self.state).rolls

    @property
    def hp(self) -> tuple[int, ...]:
        return self.state.hp

    @property
    def rows(self) -> list[Row]:
        return [self._row(who) for who in range(len(self.hp))]

    def _row(self, who: int) -> Row:
        side, hp = self.setup.side_of(who), self.believed(who)
        scores = self.state.scores if self.step in (Step.CONTEST, Step.BIDDING) else ()
        score = scores[who] if who < len(scores) and scores[who] != NO_ROLL else None
        name, left, max_hp, jack, place, conditions = self.fight.status(self.state, who)
        place = "gone" if who in self.left else place
        row = Row(who, name, left, max_hp, jack, place, conditions, side, "target", score)
        return row._replace(
            role="grappler" if side is Side.GRAPPLERS else "ally" if who else "target",
            believed=(hp[0], hp[-1]) if hp else None,
        )

    @property
    def board(self) -> list[str]:
        return []

    @property
    def bidding(self) -> Bidding | None:
        return self.state.bidding

    @property
    def by_points(self) -> bool:
        return self.step in BY_POINTS

    @property
    def contest_dice(self) -> int | None:
        begun = self.state.scores or self.state.state.melee
        return None if begun else 1 + sheet.rollers(self.fight.facts, self.state.state).bit_count()

    @property
    def overrules(self) -> tuple[str, ...]:
        return () if self.over else ("hp", "bonus", "score", "first", "remove", "join", "range")

    @property
    def question(self) -> tuple[object, ...]:
        prompt = self.fight.prompt(self.state)
        whose = None if prompt.who is None else self.setup.fighters[prompt.who].name
        # A blow that a mended die has halved still has its damage die.
        roll = [(roll.name.partition(" (")[0], roll.dice) for roll in prompt.rolls[:1]]
        return self.round, self.step, self.side, whose, *roll

    def believed(self, who: int) -> range | None:
        hp, name = self.hp[who], self.setup.fighters[who].name
        ranges = (
            range(max(1, hp + least), max(1, hp + most) + 1) for whose, least, most in self.beliefs if whose == name
        )
        return next(ranges, None) if hp else None

    def idle(self, on_purpose: bool = False) -> Move | None:
        step = self.step
        if self.side is None or step in _ALWAYS_ASKED or (step in _NOT_SKIPPED_BY_DICE and not on_purpose):
            return None
        return self.moves[0] if step is Step.OUTSIDER else PASS

    def leaving(self, who: int, ally: bool) -> acts.Join:
        """A fighter as he would arrive in another fight. Only a target throws, and only grapplers have ranks."""
        fighter = self.setup.fighters[who]
        fighter = replace(fighter, hp=self.hp[who], thrown=(), second_rank=fighter.second_rank and not ally)
        return acts.Join(fighter, ally, tuple(acts.Condition(*each) for each in overrules.lasting(self.state, who)))

    @property
    def _roll_name(self) -> str:
        roll = self.rolls[0]
        whose = "the" if roll.who is None else f"{self.setup.fighters[roll.who].name}'s"
        return f"{whose} {roll.name} ({roll.dice})"

    def _overruled(self, overrule: acts.Overrule) -> Self:
        fight, state = self.fight, self.state
        match overrule:
            case acts.SetHp(who, hp):
                state = overrules.set_hp(fight, state, who, hp)
            case acts.SetBonus(who, roll, change):
                state = overrules.set_bonus(fight, state, who, roll, change)
            case acts.SetScore(who, score):
                state = overrules.set_score(fight, state, who, score)
            case acts.SetFirst(side):
                state = overrules.set_first(fight, state, side)
            case acts.Remove(who, transfer) if transfer and self.over:
                self._standing(who)
                return replace(self, left=(*self.left, who))
            case acts.Remove(who):
                state = overrules.remove_fighter(fight, state, who)
            case acts.Join(fighter, ally, conditions):
                marks = [(each.name, each.left, each.value) for each in conditions]
                fight, state = overrules.add_fighter(fight, state, fighter, ally, marks)
                return replace(self, words=words_for(fight.setup, fight), state=state)
            case acts.HpRange():
                return replace(self, beliefs=self._with_belief(overrule))
        return replace(self, state=state)

    def _name(self, who: int) -> str:
        if not 0 <= who < len(self.hp):
            raise BadInput(f"there is no fighter number {who}")
        return str(self.setup.fighters[who].name)

    def _standing(self, who: int) -> str:
        name = self._name(who)
        if not self.hp[who] or who in self.left:
            raise BadInput(f"{name} is out of the fight")
        return name

    def _with_belief(self, belief: acts.HpRange) -> tuple[HpBelief, ...]:
        name = self._name(belief.who)
        others = tuple(each for each in self.beliefs if each.name != name)
        if belief.low == belief.high == 0:
            return others
        if not 1 <= belief.low <= belief.high <= MOST_BELIEVED_HP:
            raise BadInput(f"a range of HP runs from low to high, within 1 to {MOST_BELIEVED_HP}")
        hp = self.hp[belief.who]
        return (*others, HpBelief(self._standing(belief.who), belief.low - hp, belief.high - hp))
