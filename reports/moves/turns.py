"""What each kind of move in a Bhakashal fight does."""

from collections.abc import Iterator
from functools import reduce

from ...rules import PASS, Move, Side
from ...rules.bhakashal import Setup, initiative
from ...rules.bhakashal.fight import Blow, Fight, State, Step, sheet
from ...rules.bhakashal.fight.conditions import CONDITIONS, find, remove
from ...rules.bhakashal.fight.rounds import USE
from ...rules.bhakashal.fight.state import TOP_UPS, Timed
from ...rules.bhakashal.fight.words import name_of, signed
from ..bidding import side_does
from ..words import counted
from .effects import effect_clauses, flight_text
from .rolls import blow_text, changes, contest_text, on, save_text, to_critical

_BEFORE_A_CONTEST = (Step.GIVE_UP, Step.FREE_ATTACK, Step.HOLDER, Step.BOOST, Step.APPROACH)
_STAYING = (Step.ESCAPE, Step.BREAK_OFF)


def turn_clauses(fight: Fight, state: State, moves: tuple[Move, ...]) -> Iterator[str]:
    if state.step is Step.EFFECT:
        yield from effect_clauses(fight, state, moves[0])
    elif state.step is Step.RACE or state.step in TOP_UPS:
        paid = [move for move in moves if move != PASS]
        yield from (_race if state.step is Step.RACE else _top_up)(fight, state, paid)
        yield from _jacks(fight.setup, state, paid)
    elif not state.now.bidding:
        yield from _not_acting(fight, state) if moves[0] == PASS else _acting(fight, state, moves[0])


def _race(fight: Fight, state: State, paid: list[Move]) -> Iterator[str]:
    assert state.now.race is not None
    setup, race = fight.setup, reduce(initiative.after_race_move, paid, state.now.race)
    standing = side_does(setup, race.leader, "lead") if race.leader else "it is a tie"
    yield f"low wins, so {standing}, {min(race.scores)} to {max(race.scores)}"
    if action := sheet.begun(setup, state):
        yield f"{action.name} takes effect first unless a grappler is lower"
    else:
        yield "the winner strikes first" if state.melee else "the winner opens the bidding"


def _top_up(fight: Fight, state: State, paid: list[Move]) -> Iterator[str]:
    needs, total = fight.prompt(state).needs, state.now.total
    worst = "a miss" if state.step is Step.ATTACK_TOP_UP else "a failure"
    was, now = (next((what for need, what in needs[::-1] if total + hp >= need), worst) for hp in (0, len(paid)))
    if was != now:
        yield f"that makes it {now}, not {was}"
    else:
        need, better = next(pair for pair in needs if pair[0] > total + len(paid))
        yield f"it stays {was}: {better} takes {need - total} HP"
    blow = state.now.blow
    if state.step is Step.SAVE_TOP_UP and blow:
        effect = sheet.effect(fight.setup, blow)
        yield f"a save avoids {effect.words}. {effect.does}"


def _jacks(setup: Setup, state: State, paid: list[Move]) -> Iterator[str]:
    for who, (fighter, hp) in enumerate(zip(setup.fighters, state.hp, strict=True)):
        if fighter.jack(hp - sum(move.by == who for move in paid)) > fighter.jack(hp):
            yield f"{fighter.name} drops below half, and takes the Jack on later rolls"


def _not_acting(fight: Fight, state: State) -> Iterator[str]:
    setup, step, name = fight.setup, state.step, name_of(fight.setup, state.now.who)
    if step is Step.BOOST:
        yield f"{setup.target.name} keeps {_tries(sheet.boost_tries(setup) - state.boosts)}"
    if step in _BEFORE_A_CONTEST and not state.melee:
        yield contest_text(setup, state)
    elif step in _STAYING:
        left = setup.encounter.rounds - state.round
        stays = f"stays in the fight, with {counted(left, 'round')} to come" if left else "is still there at the end"
        yield f"{setup.target.name} {stays}"
    elif step is Step.RECOVER:
        kept = (CONDITIONS[move.detail].words for move in fight.moves(state)[1:])
        yield f"{name} keeps the action, and the trouble: {'; '.join(kept)}"
    elif step is Step.OVERBEAR:
        yield "it changes no roll"
    else:
        yield "no die is rolled, and nothing changes"


def _tries(count: int) -> str:
    return "1 try" if count == 1 else f"{count} tries"


def _acting(fight: Fight, state: State, move: Move) -> Iterator[str]:
    setup, later, who = fight.setup, fight.after(state, move), move.by or 0
    match move.verb:
        case "strike" | "throw" | "step_out":
            yield from _strike(setup, state, later, move)
        case "flee":
            yield flight_text(fight, state)
        case "give_up":
            parting = ", after an attack at their backs" if later.step is Step.PARTING else ""
            yield f"the fight ends, and {setup.target.name} goes free{parting}"
        case "boost":
            was, now = (signed(sheet.grapple_bonus(setup, state._replace(boosted=up), 0)) for up in (False, True))
            yield f"{save_text(setup, later)}, and then grapples at {now}, not {was}, in this contest"
            yield f"that leaves {setup.target.pronouns.him} {_tries(sheet.boost_tries(setup) - later.boosts)}"
        case "rejoin":
            yield contest_text(setup, state._replace(holders=(*state.holders, who)))
        case "haul":
            last = state.holders == (move.at,)
            then = f"{setup.target.name} is free" if last else f"{name_of(setup, move.at)} is out of this contest"
            yield f"{name_of(setup, who)} pulls {name_of(setup, move.at)} off on {on(to_critical(setup, state, who))}, and then {then}"
        case "use":
            yield from _timed(setup, state, USE.index(move))
        case "recover":
            foe = 0 if who in setup.gang else state.standing[0]
            yield f"it takes {name_of(setup, who)}'s action this round"
            yield from changes(setup, state, remove(state, who, move.detail), who, foe)
            if move.detail == "impaled" and (wound := find(state, who, move.detail)):
                yield f"{setup.fighters[who].pronouns.he} stops losing {wound.value} HP a round"
        case "melee":
            yield "there is no contest this round, and everyone has one attack"
            yield from (blow_text(setup, state, Blow(by, 0)) for by in sheet.attackers(state)[:1])
        case "overbear":
            yield f"{setup.target.name} is dismounted" if sheet.mounted(setup, state, 0) else "it changes no roll"


def _strike(setup: Setup, state: State, later: State, move: Move) -> Iterator[str]:
    if later.step is not Step.SAVE:
        yield f"{blow_text(setup, later, later.blow)}. {name_of(setup, move.at)} has {state.hp[move.at or 0]} HP"
        if later.step is Step.STRAY:
            yield f"{name_of(setup, move.by)} is blinded, so it may fall on anyone"
        return
    who = move.by or 0
    yield f"{save_text(setup, later)}, and then strikes: {blow_text(setup, state, Blow(who, 0))}"
    if move.verb == "step_out":
        rest = tuple(holder for holder in state.holders if holder != who)
        outside = state._replace(holders=rest, leaver=who if setup.house_rules.leaver_rolls else None)
        yield f"with {setup.fighters[who].pronouns.him} outside, {contest_text(setup, outside)}"


def _timed(setup: Setup, state: State, index: int) -> Iterator[str]:
    action, begun = setup.encounter.timed_actions[index], state.with_timed(index, Timed.BEGUN)
    (_, delay), *_ = sheet.initiative_dice(setup, begun)
    lost = "lost" if action.spell else "interrupted"
    yield f"{setup.target.name}'s initiative is d6 {signed(delay)}. If a grappler is lower and then holds {setup.target.pronouns.him}, it is {lost}"
    if action.wins:
        yield f"if it takes effect, the fight is over and {setup.target.pronouns.he} is free"
    if action.heals:
        yield f"it heals {action.heals}, up to {setup.target.max_hp - state.hp[0]} HP"
    foe = next(who for who in setup.members(Side.GRAPPLERS) if state.hp[who])
    yield from changes(setup, state, state.with_timed(index, Timed.DONE), 0, foe)
