"""A contest's positions and turns in the players' words."""

from collections.abc import Mapping

from ..agents.advisor.typed_position import Position
from ..rules import Result, Side, bhakashal
from ..rules.bhakashal.bidding import MOST_ROLLING, NO_ROLL, Bidding, resolve
from ..rules.game import WIN
from ..solver.bidding.turn import Turn
from .columns import columns
from .words import listed, number, result_words


def is_many(setup: bhakashal.Setup, side: Side) -> bool:
    """Whether a side is spoken of in the plural."""
    return side is Side.GRAPPLERS and len(setup.grapplers) > 1


def side_name(setup: bhakashal.Setup, side: Side) -> str:
    """The name of a side's only fighter, or "the grapplers"."""
    return "the grapplers" if is_many(setup, side) else setup.fighters[side is Side.GRAPPLERS].name


def side_does(setup: bhakashal.Setup, side: Side, verb: str, rest: str = "") -> str:
    """A side with a verb that agrees with it, as in "Byam pays" or "the grapplers pay"."""
    return f"{side_name(setup, side)} {verb}{'' if is_many(setup, side) else 's'} {rest}".rstrip()


def losing_text(setup: bhakashal.Setup, side: Side, hp: str) -> str:
    """A clause on the HP that a side loses over a whole fight, in which the allies' HP count too."""
    with_allies = side is Side.TARGET and setup.allies
    return f"{setup.target.name}'s side loses {hp}" if with_allies else side_does(setup, side, "lose", hp)


def worth_text(setup: bhakashal.Setup, what: str, value: Mapping[str, float], exact: bool) -> str:
    """A sentence on what a contest or a fight is worth to each side."""
    worths = listed([f"{number(value[side], exact)} HP to {side_name(setup, side)}" for side in Side])
    return f"Counting the stakes and those HP, the {what} is worth {worths}."


def turn_text(setup: bhakashal.Setup, state: Bidding, turn: Turn) -> str:
    """A turn of the bidding as a clause, as in "Bambel pays 1 HP (5 → 4)"."""
    names = [fighter.name for fighter in setup.fighters]
    paid = [score + hp for score, hp in zip(state.scores, turn.pay, strict=True)]
    after = turn.scores(state.scores)
    parts = [
        f"{names[who]} pays {hp} HP ({state.hp[who]} → {state.hp[who] - hp})" for who, hp in enumerate(turn.pay) if hp
    ]
    lowered = [(who, points) for who, points in enumerate(turn.lower) if points]
    if turn.side is Side.TARGET and lowered:
        aims = listed(
            [f"{points} excess on {names[who]} (score {paid[who]} → {after[who]})" for who, points in lowered]
        )
        parts.append(f"spends {aims}" if parts else f"{names[0]} spends {aims}")
    elif lowered:
        spends = listed([f"{names[who]} spends {points} excess" for who, points in lowered])
        parts.append(f"{spends} on {names[0]} (score {paid[0]} → {after[0]})")
    return listed(parts) or side_does(setup, turn.side, "spend", "nothing")


def result_text(setup: bhakashal.Setup, result: Result, held: bool) -> str:
    """A contest's result as a clause. `held` says whether it began with the target held."""
    return f"{setup.target.name} stays held" if held and result is Result.HELD else result_words(setup, result)


def standing_text(setup: bhakashal.Setup, state: Bidding) -> str:
    """Who leads, and why."""
    result, reason = resolve(state.scores, state.held, setup.house_rules)
    if state.held and max(state.scores) < setup.house_rules.critical:
        return f"{reason}, so {result_text(setup, result, True)}"
    leaders = [side_does(setup, side, "lead") for side in Side if WIN[side] is result]
    return f"{leaders[0] if leaders else 'nobody leads'}: {reason}"


def scores_text(setup: bhakashal.Setup, position: Position) -> list[str]:
    """A line a fighter: die + bonus = score."""
    state, dice, bonuses, ranges = position.bidding, position.dice, position.bonuses, dict(position.ranges)
    rows = []
    for who, (fighter, score) in enumerate(zip(setup.fighters, state.scores, strict=False)):  # allies have no score
        if score == NO_ROLL and len(setup.grapplers) > MOST_ROLLING:
            continue
        total = "no roll" if score == NO_ROLL else str(score)
        if dice and bonuses and score != NO_ROLL:
            bought = f" + {state.spent[who]} paid" if state.spent[who] else ""
            total = f"{dice[who]} {'−' if bonuses[who] < 0 else '+'} {abs(bonuses[who])}{bought} = {score}"
        excess = score - setup.house_rules.critical
        notes = {
            "critical": excess >= 0,
            f"{excess} excess": excess > 0,
            "below half": who not in ranges and state.hp[who] and fighter.jack(state.hp[who]),
        }
        hp = f"{ranges[who][0]} to {ranges[who][-1]} HP" if who in ranges else f"{state.hp[who]}/{fighter.max_hp} HP"
        rows.append((fighter.name, total, hp, ", ".join(note for note, applies in notes.items() if applies)))
    return columns(rows, "<>><", indent=0)
