"""What each kind of move in a Bhakashal fight does."""

from collections.abc import Iterator
from functools import reduce

from ...rules import PASS, Move
from ...rules.bhakashal import Setup, initiative
from ...rules.bhakashal.fight import Blow, Fight, Position, Step, sheet
from ...rules.bhakashal.fight.actions import USE
from ...rules.bhakashal.fight.conditions import Condition, remove, value
from ...rules.bhakashal.fight.state import TOP_UPS, Timed
from ...rules.bhakashal.fight.words import effect_named, name_of, signed
from ...rules.bhakashal.groups import listed, only
from ..bidding import side_does
from ..words import counted
from .effects import effect_clauses, flight_text
from .rolls import blow_text, changes, contest_text, on, save_text, to_critical

_BEFORE_A_CONTEST = (Step.GIVE_UP, Step.FREE_ATTACK, Step.HOLDER, Step.BOOST, Step.APPROACH)
_STAYING = (Step.ESCAPE, Step.BREAK_OFF)


def turn_clauses(fight: Fight, position: Position, moves: tuple[Move, ...]) -> Iterator[str]:
    """Clauses on what a turn of a Bhakashal fight would do. A bid has none."""
    if position.step is Step.EFFECT:
        yield from effect_clauses(fight, position, moves[0])
    elif position.step is Step.RACE or position.step in TOP_UPS:
        paid = [move for move in moves if move != PASS]
        yield from (_race if position.step is Step.RACE else _top_up)(fight, position, paid)
        yield from _jacks(fight.setup, position, paid)
    elif not position.bidding:
        yield from _not_acting(fight, position) if moves[0] == PASS else _acting(fight, position, moves[0])


def _race(fight: Fight, position: Position, paid: list[Move]) -> Iterator[str]:
    assert position.race is not None
    setup, race = fight.setup, reduce(initiative.after_race_move, paid, position.race)
    standing = side_does(setup, race.leader, "lead") if race.leader else "it is a tie"
    yield f"low wins, so {standing}, {min(race.scores)} to {max(race.scores)}"
    if Timed.BEGUN in position.timed:
        action = setup.encounter.timed_actions[position.timed.index(Timed.BEGUN)]
        yield f"{action.name} takes effect first unless a grappler is lower"
    else:
        yield "the winner strikes first" if position.state.melee else "the winner opens the bidding"


def _top_up(fight: Fight, position: Position, paid: list[Move]) -> Iterator[str]:
    needs, total = fight.prompt(position).needs, position.state.now.total
    worst = "a miss" if position.step is Step.ATTACK_TOP_UP else "a failure"
    was, now = (next((what for need, what in needs[::-1] if total + hp >= need), worst) for hp in (0, len(paid)))
    if was != now:
        yield f"that makes it {now}, not {was}"
    else:
        need, better = next(pair for pair in needs if pair[0] > total + len(paid))
        yield f"it stays {was}: {better} takes {need - total} HP"
    if position.step is Step.SAVE_TOP_UP and position.state.now.has_blow:
        effect = effect_named(fight.setup, position.blow.effect)
        yield f"a save avoids {effect.words}. {effect.does}"


def _jacks(setup: Setup, position: Position, paid: list[Move]) -> Iterator[str]:
    for who, (fighter, hp) in enumerate(zip(setup.fighters, position.hp, strict=True)):
        if fighter.jack(hp - sum(move.by == who for move in paid)) > fighter.jack(hp):
            yield f"{fighter.name} drops below half, and takes the Jack on later rolls"


def _not_acting(fight: Fight, position: Position) -> Iterator[str]:
    setup, step, he = fight.setup, position.step, fight.setup.target.pronouns.he
    if step is Step.BOOST:
        yield f"{he} keeps {_tries(fight, position)}"
    if step in _BEFORE_A_CONTEST and not position.state.melee:
        yield contest_text(fight, position.state)
    elif step in _STAYING:
        left = setup.encounter.rounds - position.round
        yield (
            f"{he} stays in the fight, with {counted(left, 'round')} to come"
            if left
            else f"{he} is still there at the end"
        )
    elif step is Step.RECOVER:
        kept = (Condition[move.detail.upper()].about.words for move in fight.moves(position)[1:])
        yield f"{name_of(setup, position.who)} keeps the action, and the trouble: {'; '.join(kept)}"
    elif step is Step.OVERBEAR:
        yield "it changes no roll"
    else:
        yield "no die is rolled, and nothing changes"


def _tries(fight: Fight, position: Position) -> str:
    count = fight.setup.target.boost_tries - position.state.boosts
    return "1 try" if count == 1 else f"{count} tries"


def _acting(fight: Fight, position: Position, move: Move) -> Iterator[str]:
    setup, state, later, who = fight.setup, position.state, fight.after(position, move), move.by or 0
    match move.verb:
        case "strike" | "throw" | "step_out":
            yield from _strike(fight, position, later, move)
        case "flee":
            yield flight_text(fight, position)
        case "give_up":
            parting = ", after an attack at their backs" if later.step is Step.PARTING else ""
            yield f"the fight ends, and {setup.target.name} goes free{parting}"
        case "boost":
            was, now = (signed(sheet.contest_bonus(fight.facts, state.copied(boosted=up), 0)) for up in (False, True))
            yield f"{save_text(fight, later.state)}, and then grapples at {now}, not {was}, in this contest"
            yield f"that leaves {_tries(fight, later)}"
        case "rejoin":
            yield contest_text(fight, state.copied(holders=state.holders | only(who)))
        case "haul":
            holder = name_of(setup, move.at)
            then = (
                f"{setup.target.name} is free" if position.holders == (move.at,) else f"{holder} is out of this contest"
            )
            yield f"{name_of(setup, who)} pulls {holder} off on {on(to_critical(fight, state, who))}, and then {then}"
        case "use":
            yield from _timed(fight, position, USE.index(move))
        case "recover":
            condition, recovered = Condition[move.detail.upper()], state.copied()
            remove(recovered, who, only(condition))
            yield "it takes this round's action"
            yield from changes(fight, state, recovered, who, 0 if who in setup.gang else position.standing[0])
            if condition is Condition.IMPALED:
                yield f"{setup.fighters[who].pronouns.he} stops losing {value(state, who, condition)} HP a round"
        case "melee":
            yield "there is no contest this round, and everyone has one attack"
            yield from (blow_text(fight, state, Blow(by, 0)) for by in listed(sheet.attackers(state))[:1])
        case "overbear":
            yield (
                f"{setup.target.name} is off the mount"
                if sheet.mounted(fight.facts, state, 0)
                else "it changes no roll"
            )


def _strike(fight: Fight, position: Position, later: Position, move: Move) -> Iterator[str]:
    setup, state, who = fight.setup, position.state, move.by or 0
    if later.step is not Step.SAVE:
        yield f"{blow_text(fight, later.state, later.blow)}. {name_of(setup, move.at)} has {state.hp[move.at or 0]} HP"
        if later.step is Step.STRAY:
            yield f"{setup.fighters[who].pronouns.he} is blinded, so it may fall on anyone"
        return
    yield f"{save_text(fight, later.state)}, and then strikes: {blow_text(fight, state, Blow(who, 0))}"
    if move.verb == "step_out":
        outside = state.copied(holders=state.holders & ~only(who), leaver=who * setup.house_rules.leaver_rolls)
        yield f"with {setup.fighters[who].pronouns.him} outside, {contest_text(fight, outside)}"


def _timed(fight: Fight, position: Position, place: int) -> Iterator[str]:
    target, action, later = fight.setup.target, fight.setup.encounter.timed_actions[place], position.state.copied()
    later.timed[place] = Timed.BEGUN
    delay, lost = signed(sheet.initiative_bonus(fight.facts, later, 0)), "lost" if action.spell else "interrupted"
    he, him, his = target.pronouns
    yield f"{his} initiative is d6 {delay}. If a grappler is lower and then holds {him}, it is {lost}"
    if action.wins:
        yield f"if it takes effect, the fight is over and {he} is free"
    if action.heals:
        yield f"it heals {action.heals}, up to {target.max_hp - position.hp[0]} HP"
    later.timed[place] = Timed.DONE
    yield from changes(fight, position.state, later, 0, position.standing[0])
