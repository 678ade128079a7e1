"""Playing a whole fight by a card's lines, outside the bidding."""

from collections.abc import Sequence
from typing import cast

from ...rules import PASS, Move, Side
from ...rules.bhakashal.bidding import PAY
from ...rules.bhakashal.fight import Fight, Position, Step, attacks, sheet
from ...rules.bhakashal.fight.actions import BOOST, CHOICES, EXTRA_DAMAGE, FLEE, GIVE_UP, MELEE, OVERBEAR, USE
from ...rules.bhakashal.fight.conditions import able
from ...rules.bhakashal.fight.criticals import KEYS
from ...rules.bhakashal.fight.flight import safe_from, would_be_caught
from ...rules.bhakashal.fight.state import BY_POINTS, Timed, Why
from ...rules.bhakashal.initiative import Race
from ...rules.game import SIDES
from ...solver.solved import SolvedGame
from .tactics import Habit, Habits


def watched(fight: Fight, state: Position) -> tuple[int, int, int, bool]:
    """What `Habit.fits` looks at."""
    hp = state.hp
    gang = sum(hp[1 : state.state.first_ally])
    return state.round, gang if state.step is Step.GIVE_UP else hp[0], gang, would_be_caught(fight.facts, state.state)


class Follower:
    """Nobody pays below `floors`, which by default are the game's."""

    def __init__(self, game: SolvedGame[Position], habits: Habits, floors: Sequence[int] = ()) -> None:
        self.game, self.setup, self.habits, self.floors = game, game.setup, habits, floors or game.floors
        self._fight = cast(Fight, game.engine)

    def _now(self, habit: Habit | None, state: Position) -> bool:
        return habit is not None and habit.fits(*watched(self._fight, state))

    def _is_under(self, state: Position, key: str) -> bool:
        """Whether the victim of the blow still has what this effect would give him."""
        effect = self._fight.facts.effects[KEYS.index(key)]
        return bool(state.state.conditions[state.state.now.blow.at] & effect.victim)

    def turn(self, state: Position) -> tuple[Move, ...]:
        """One move, or every point that it pays on a roll."""
        move, game = self.move(state), self.game
        if move == PASS or state.step not in BY_POINTS:
            return (move,)
        later = game.after(state, move)
        goes_on = later.step is state.step and game.mover(later) is game.mover(state)
        return (move, *self.turn(later)) if goes_on else (move,)

    def move(self, state: Position) -> Move:
        """The first legal one of those that the card asks for. With none, it doesn't act."""
        moves = self.game.moves(state)
        return next((move for move in self._wanted(state, moves) if move and move in moves), moves[0])

    def _wanted(self, state: Position, moves: Sequence[Move]) -> Sequence[Move | None]:
        habits, now = self.habits, state.state.now
        match state.step:
            case Step.GIVE_UP:
                return [GIVE_UP] * self._now(habits.give_up, state)
            case Step.APPROACH:
                return [MELEE] * self._now(habits.melee, state)
            case Step.BOOST:
                return [BOOST] * self._now(habits.boost, state)
            case Step.BREAK_OFF:
                unopposed = habits.slips_away and all(
                    safe_from(state.state, 0, who) or not able(state.state, who) for who in state.standing
                )
                return [FLEE] * (unopposed or self._now(habits.break_off, state))
            case Step.OVERBEAR:
                return [OVERBEAR] * sheet.mounted(self._fight.facts, state.state, 0)
            case Step.RECOVER:
                return moves[1:] if habits.recovers else ()
            case Step.RACE:
                return [self._for_initiative(state, moves)]
            case Step.SAVE_TOP_UP | Step.HAUL_TOP_UP | Step.ATTACK_TOP_UP:
                return [PAY[now.who]] * self._tops_up(state)
            case Step.HOLDER:
                return [self._stepping_out(state, moves)]
            case Step.EFFECT:
                first = habits.effects_at_back * state.blow.fleeing + habits.effects_in_hold * state.held
                keys = (
                    key
                    for key in (*first, *habits.effects)
                    if not (habits.fresh_effects and self._is_under(state, key))
                )
                return [*(CHOICES[key] for key in keys), EXTRA_DAMAGE]
            case Step.OUTSIDER if not habits.stay_out:
                return [Move("rejoin", now.who), self._blow(state, moves)]
            case Step.ALLY if 0 < len(state.holders) <= habits.haul_holders:
                return [Move("haul", now.who, max(state.holders, key=state.hp.__getitem__))]
            case Step.FREE_ATTACK | Step.ESCAPE:
                action = USE[habits.action.who] if habits.action and self._now(habits.action, state) else None
                return [None if self._now(habits.stay, state) else FLEE, action, self._blow(state, moves)]
        return [self._blow(state, moves)]

    def _blow(self, state: Position, moves: Sequence[Move]) -> Move | None:
        victim, hp = self.habits.victim, state.hp

        def order(move: Move) -> tuple[bool, int, bool]:
            at = move.at or 0
            first = at == victim or (victim == "holder" and at in state.holders)
            return not first, -hp[at] if victim == "healthiest" else hp[at], move.verb != "throw"

        return min((move for move in moves if move.verb in ("strike", "throw")), key=order, default=None)

    def _spare(self, state: Position, who: int, spent: int) -> int:
        return self.game.rules.may_pay(state.hp[who], spent, self.floors[who])

    def _for_initiative(self, state: Position, moves: Sequence[Move]) -> Move | None:
        race, timed = cast(Race, state.race), Timed.BEGUN in state.timed
        place = SIDES.index(cast(Side, race.turn))
        wins_ties = not place and (timed or state.state.melee)
        price = race.scores[place] - race.scores[1 - place] + (not wins_ties)
        spares = {who: self._spare(state, who, race.spent[who]) for who in (move.by or 0 for move in moves[1:])}
        most = self.habits.action_initiative if timed else self.habits.initiative
        if not 0 < price <= min(most, sum(spares.values()), race.scores[place] - race.least[place]):
            return None
        return PAY[max(spares, key=spares.__getitem__)]

    def _tops_up(self, state: Position) -> bool:
        habits, now = self.habits, state.state.now
        limits = {now.need: habits.grapplers_saves if now.who in self.setup.gang else habits.target_saves}
        if state.step is Step.ATTACK_TOP_UP:
            limits = {attacks.HALF_HIT: habits.hits, attacks.FULL_HIT: habits.hits, now.need: habits.criticals}
        elif state.step is Step.HAUL_TOP_UP:
            limits = {now.need: habits.hauls}
        elif now.why == Why.RESIST and habits.resists is not None:
            limits = {now.need: habits.resists}
        spare = self._spare(state, now.who, now.spent[now.who])
        if state.step is Step.ATTACK_TOP_UP:
            spare = min(spare, state.hp[now.who] - habits.keeps)
        return any(0 < goal - now.total <= min(most, spare) for goal, most in limits.items())

    def _stepping_out(self, state: Position, moves: Sequence[Move]) -> Move | None:
        habit = self.habits.step_out
        if not (habit and self._now(habit, state) and len(state.holders) >= habit.least_holders):
            return None
        verb = "strike" if habit.one_handed else "step_out"
        tries = [move for move in moves if move.verb == verb and habit.who in (0, move.by)]
        return min(tries, key=lambda move: state.hp[move.by or 0], default=None)
