"""Saves and attacks, the HP that tops them up, and damage."""

from collections.abc import Sequence

from ...dice import dice
from ...game import PASS, Move
from ..bidding import PAY
from ..setup import Setup
from . import effects, sheet
from .conditions import Ends, ending_with, find, give, set_up_by, use
from .state import IN_HAND, Blow, Grade, State, Step, Task, Timed, Why
from .steps import Choice, Throw, counted, hurt, rule_for, strike


class TopUp(Choice):
    """HP goes on a roll a point at a time, and is asked for only while it could better the result."""

    def goals(self, now: Task) -> tuple[int, ...]:
        return (now.need,)

    def stand(self, setup: Setup, state: State) -> State:
        raise NotImplementedError

    def moves(self, setup: Setup, state: State) -> Sequence[Move]:
        now = state.now
        if now.total < now.need:
            reach = now.total + setup.house_rules.may_pay(state.hp[now.who], now.spent)
            for goal in self.goals(now):
                if now.total < goal <= reach:
                    return (PASS, PAY[now.who])
        return (PASS,)

    def after(self, setup: Setup, state: State, move: Move) -> State:
        if move == PASS:
            return self.stand(setup, state)
        now = state.now
        paid = now._replace(total=now.total + 1, spent=now.spent + (setup.house_rules.hp_cap is not None))
        return state.with_hp(now.who, state.hp[now.who] - 1).doing(paid)


@rule_for(Step.SAVE)
class Save(Throw):
    def after(self, setup: Setup, state: State, roll: int) -> State:
        total = roll + sheet.pending_save_bonus(setup, state)
        return state.doing(state.now._replace(step=Step.SAVE_TOP_UP, total=total, need=sheet.SAVE))


@rule_for(Step.SAVE_TOP_UP)
class SaveTopUp(TopUp):
    def stand(self, setup: Setup, state: State) -> State:
        now = state.now
        made = now.total >= now.need
        if now.why is Why.RESIST:
            blow = state.blow._replace(effect="") if made else state.blow
            return state.doing(Task(Step.DAMAGE, blow.by, blow=blow))
        if not made:
            return state.resume()
        if now.why is Why.BOOST:
            return state._replace(boosted=True).resume()
        if now.why is Why.STEP_OUT and len(state.holders) > 1:
            holders = tuple(who for who in state.holders if who != now.who)
            state = state._replace(holders=holders, leaver=now.who if setup.house_rules.leaver_rolls else None)
        return state.doing(strike(Blow(now.who, 0)))


def in_reach(state: State) -> list[int]:
    """Whom a blinded attacker may hit: anyone else who is standing."""
    return [who for who, hp in enumerate(state.hp) if hp and who != state.blow.by]


@rule_for(Step.STRAY)
class Stray(Throw):
    def skip(self, setup: Setup, state: State) -> State | None:
        if find(state, state.blow.by, "blinded") and len(in_reach(state)) > 1:
            return None
        return state.doing(state.now._replace(step=Step.ATTACK))

    def chances(self, setup: Setup, state: State) -> Sequence[tuple[int, float]]:
        return dice(1, len(in_reach(state)))

    def after(self, setup: Setup, state: State, roll: int) -> State:
        blow = state.blow
        at = in_reach(state)[roll - 1]
        if (at == 0) != (blow.at == 0):  # his own side is not where he was aiming
            blow = blow._replace(fleeing=False, behind=False)
        return state.doing(Task(Step.ATTACK, blow.by, blow=blow._replace(at=at)))


@rule_for(Step.ATTACK)
class Attack(Throw):
    def after(self, setup: Setup, state: State, roll: int) -> State:
        blow = state.blow
        bonus, critical = sheet.aim(setup, state, blow)
        state = counted(state, blow)
        if state.marks:
            blow = blow._replace(winded=bool(find(state, blow.by, "winded")))
            state = _wear(state, blow)
        if sheet.full(setup):
            if roll == 1 and blow.arm == IN_HAND and sheet.weapon(setup, state, blow.by):
                state = give(state, blow.by, "weapon_damaged")
            elif roll == 20:
                state = give(state, blow.at, "armour_damaged")
        return state.doing(Task(Step.ATTACK_TOP_UP, blow.by, total=roll + bonus, need=critical, blow=blow))


def _wear(state: State, blow: Blow) -> State:
    """Use up the conditions that this attack has drawn on."""
    used = ending_with(state, blow.by, Ends.ATTACKING) + ending_with(state, blow.at, Ends.ATTACKED)
    if set_up_by(state, blow.at) != blow.by:
        used += ending_with(state, blow.at, Ends.ALLY_ATTACKS)
    return use(state, *used)


@rule_for(Step.ATTACK_TOP_UP)
class AttackTopUp(TopUp):
    def goals(self, now: Task) -> tuple[int, ...]:
        return (sheet.HALF_HIT, sheet.FULL_HIT, now.need)

    def stand(self, setup: Setup, state: State) -> State:
        if (grade := sheet.grade(state.now.total, state.now.need)) is Grade.MISS:
            return state.resume()
        blow = state.blow._replace(grade=grade)
        if not sheet.full(setup):
            blow = blow._replace(effect=effects.EXTRA_DAMAGE.detail if blow.grade is Grade.CRITICAL else "")
        elif blow.grade is Grade.CRITICAL:
            return state.doing(Task(Step.EFFECT, blow.by, blow=blow))
        elif blow.grade is Grade.HIT and effects.disarms(setup, state, blow):
            return effects.chosen(setup, state, blow._replace(effect="disarm"))
        return state.doing(Task(Step.DAMAGE, blow.by, blow=blow))


@rule_for(Step.DAMAGE)
class Damage(Throw):
    def chances(self, setup: Setup, state: State) -> Sequence[tuple[int, float]]:
        return sheet.damage_dice(setup, state, state.blow).chances

    def after(self, setup: Setup, state: State, roll: int) -> State:
        blow = state.blow
        state = hurt(state, blow.at, sheet.damage(setup, state, blow, roll))
        if state.melee and not blow.at and (action := sheet.begun(setup, state)) and action.spell:
            state = give(state.with_timed(state.timed.index(Timed.BEGUN), Timed.LOST), 0, "busy")
        if state.hp[blow.at] and sheet.effect(setup, blow).dice:
            return state.doing(Task(Step.EFFECT_DICE, blow.by, blow=blow))
        return effects.land(setup, state, blow)
