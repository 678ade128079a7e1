"""A fight as it is played, in the players' words: turns, dice and the GM's overrules."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from ..bouts.replay import BY_POINTS, Beat, Moment
from ..files.log import acts
from ..rules import PASS, Move
from ..rules.bhakashal.fight import Step
from ..rules.bhakashal.fight.words import signed
from ..solver.bidding.turn import Turn
from .bidding import said, side_does, turn_text
from .words import listed

_FOR = {Step.RACE: "initiative", Step.SAVE_TOP_UP: "the save", Step.ATTACK_TOP_UP: "the attack"}
_BY = {"ai": "AI: ", "ai-contest": "AI (weighing this contest alone): ", "ai-thumb": "AI (by rule of thumb): "}
_ROLLS = {"grapple": "grapple rolls", "attack": "attacks", "save": "saves"}


def turn_words(moment: Moment, moves: Sequence[Move], mid_turn: bool = False) -> str:
    """A whole turn, or the rest of one, as a clause."""
    fight, state, _ = moment
    if mid_turn and moment.side and moves[0] == PASS:
        return side_does(fight.setup, moment.side, "spend", "no more")
    if bidding := state.now.bidding:
        return turn_text(fight.setup, bidding, Turn.of(bidding, moves))
    paid = Counter(move.by for move in moves if move.by is not None)
    if state.step is Step.RACE and moment.side and not paid:
        return side_does(fight.setup, moment.side, "spend", "nothing on initiative")
    if state.step not in BY_POINTS or not paid:
        return fight.words(state, moves[0])
    names, hp = [fighter.name for fighter in fight.setup.fighters], state.hp
    pays = listed([f"{names[who]} pays {points} HP ({hp[who]} → {hp[who] - points})" for who, points in paid.items()])
    if race := state.now.race:
        score = race.scores[any(paid)]
        return f"{pays} to lower initiative from {score} to {score - paid.total()}"
    return f"{pays} to raise {_FOR[state.step]} from {state.now.total} to {state.now.total + paid.total()}"


def tell(played: Sequence[Beat], mid_turn: bool = False) -> tuple[str, ...]:
    """What one entry did, a line for each turn, die or overrule. A decision that was skipped has only its upshot."""
    lines: list[str] = []
    for _, group in groupby(played, key=lambda beat: id(beat.act)):
        beats = list(group)
        lines += map(" ".join, _act(beats, mid_turn))
        mid_turn = beats[-1].leaves_turn_open
    return tuple(filter(None, lines))


def _act(beats: list[Beat], mid_turn: bool) -> Iterator[list[str]]:
    first, act = beats[0], beats[0].act
    if isinstance(act, acts.Rolled):
        yield from map(_narrated, beats)
    elif isinstance(act, acts.Moved):
        moves = [beat.what for beat in beats if isinstance(beat.what, Move)]
        turn = said(first.before.fight.setup, turn_words(first.before, moves, mid_turn))
        silent = act.by == "skipped" and moves == [PASS]
        yield [*[_BY.get(act.by, "") + turn] * (not silent), *_jacks(beats), *_upshot(beats)]
    else:
        yield [f"GM: {overrule_words(first)}.", *_ended(first.after)]


def _narrated(beat: Beat) -> list[str]:
    assert isinstance(beat.what, Move | int)
    return beat.before.fight.narrate(beat.before.state, beat.what, beat.after.state)


def _upshot(beats: list[Beat]) -> list[str]:
    """What the turn's last point settled. The turn's own words have given the HP that was paid."""
    last = beats[-1]
    payer = last.what.by if isinstance(last.what, Move) and last.what.verb == "pay" else None
    known = (
        () if payer is None else (f"{last.after.fight.setup.fighters[payer].name} has {last.after.state.hp[payer]} HP",)
    )
    return [line for line in _narrated(last)[1:] if not line.startswith(known)]


def _jacks(beats: list[Beat]) -> list[str]:
    before, after = beats[0].before, beats[-1].after
    payers = {beat.what.by for beat in beats if isinstance(beat.what, Move) and beat.what.verb == "pay"}
    return [
        f"{fighter.name} is below half, so he takes the Jack."
        for who, fighter in enumerate(before.fight.setup.fighters)
        if who in payers and fighter.jack(after.state.hp[who]) > fighter.jack(before.state.hp[who])
    ]


def _ended(moment: Moment) -> list[str]:
    over = moment.state.step is Step.OVER
    return [f"The fight is over: {moment.fight.ending(moment.state).reason}."] if over else []


def overrule_words(beat: Beat) -> str:
    setup = beat.after.fight.setup
    names = [fighter.name for fighter in setup.fighters]
    match beat.what:
        case acts.SetHp(who, hp):
            jack = ", and takes the Jack" if hp and setup.fighters[who].jack(hp) else ""
            return f"{names[who]} has {hp} HP, not {beat.before.state.hp[who]}{jack}"
        case acts.SetBonus(who, roll, change):
            return (
                f"{names[who]} has {signed(change) if change else 'no change'} on {_ROLLS.get(roll, roll)} from now on"
            )
        case acts.SetScore(who, score):
            return f"{names[who]}'s score is {score}"
        case acts.SetFirst(side):
            return side_does(setup, side, "open", "the bidding")
        case acts.Remove(who):
            return f"{names[who]} leaves the fight"
        case acts.Join(fighter):
            return f"{fighter.name} joins the grapplers, with {fighter.hp}/{fighter.max_hp} HP"
        case acts.HpRange(who, low, high):
            believes = f"takes {names[who]} to have {low} to {high} HP" if high else f"knows {names[who]}'s HP"
            return f"the other side {believes}"
    raise TypeError(f"{beat.what} is no overrule")


def settings_words(settings: acts.Settings, target: str) -> str:
    runs = {
        "target": f"runs {target}",
        "grapplers": "runs the grapplers",
        "both": "runs both sides",
        "none": "only advises",
    }
    dice = "Dice are typed, or rolled on request" if settings.dice == "typed" else "Dice are rolled"
    return f"The AI {runs[settings.ai]}, at strength {settings.strength}. {dice} from seed {settings.seed}."
