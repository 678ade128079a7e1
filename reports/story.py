"""A fight as it is played, in the players' words: turns, dice and the GM's overrules."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Literal, NamedTuple

from ..files.log import acts
from ..files.replay import Beat, History, Moment
from ..rules import PASS, Move, Side
from ..rules.bhakashal.fight import Step
from ..rules.bhakashal.fight.words import signed
from ..rules.systems import system_of
from ..solver.bidding.turn import Turn
from .bidding import side_does, turn_text
from .words import listed, said, sentence

_FOR = {Step.SAVE_TOP_UP: "the save", Step.ATTACK_TOP_UP: "the attack", Step.HAUL_TOP_UP: "the haul"}
_BY = {
    "ai": "AI: ",
    "ai-contest": "AI (weighing this contest alone): ",
    "ai-thumb": "AI (by rule of thumb): ",
    "skipped": "Skipped: ",
}
_ROLLS = {"grapple": "grapple rolls", "attack": "attacks", "save": "saves"}
_HOLD = re.compile(r", (grappl|restrain)(ed|ing)$")
_FIGURES = re.compile(r" \((?:score )?-?\d+ → -?\d+\)")


class StoryLine(NamedTuple):
    """A line of the story. A die or a turn can be mended, and `at` is then its place in `History.beats`."""

    text: str
    at: int | None = None
    kind: Literal["die", "turn", "ai", ""] = ""


def turn_words(moment: Moment, moves: Sequence[Move], mid_turn: bool = False) -> str:
    """A whole turn, or the rest of one, as a clause."""
    setup, state = moment.setup, moment.state
    if mid_turn and moment.side and moves[0] == PASS:
        return side_does(setup, moment.side, "spend", "no more")
    if bidding := moment.bidding:
        return turn_text(setup, bidding, Turn.of(bidding, moves))
    paid = Counter(move.by for move in moves if move.by is not None)
    if moment.step is Step.RACE and moment.side and not paid:
        return side_does(setup, moment.side, "spend", "nothing on initiative")
    if not (moment.by_points and paid):
        return moment.words.move(state, moves[0])
    names, hp = [fighter.name for fighter in setup.fighters], state.hp
    pays = listed([f"{names[who]} pays {points} HP ({hp[who]} → {hp[who] - points})" for who, points in paid.items()])
    if race := state.race:
        score = race.scores[any(paid)]
        return f"{pays} to lower initiative from {score} to {score - paid.total()}"
    return f"{pays} to raise {_FOR[state.step]} from {state.state.now.total} to {state.state.now.total + paid.total()}"


def story(history: History, since: int = 0) -> tuple[tuple[StoryLine, ...], ...]:
    """The lines of each entry in force, but for the first `since`.

    Each part of a turn that was entered in parts is mended as the whole turn.
    """
    entries, first = [], sum(map(len, history.played[:since]))
    last = history.played[since - 1][-1] if since else None
    turn = history.turn_start(first - 1) if history.mid_turn(since) else first
    for place, played in enumerate(history.played[since:], start=since):
        lines = tell(played, history.mid_turn(place), first)
        if last and played[0].continues(last) and lines and lines[0].at == first:
            lines = (lines[0]._replace(at=turn), *lines[1:])
        entries.append(lines)
        for beat in played:
            turn = turn if last and beat.continues(last) else first
            last, first = beat, first + 1
    return tuple(entries)


def tell(played: Sequence[Beat], mid_turn: bool = False, first: int = 0) -> tuple[StoryLine, ...]:
    """A line for each turn, die or overrule. `first` is the first beat's place in the fight."""
    lines: list[StoryLine] = []
    for _, group in groupby(played, key=lambda beat: id(beat.act)):
        beats = list(group)
        lines += _act(beats, mid_turn, first)
        mid_turn, first = beats[-1].leaves_turn_open, first + len(beats)
    return tuple(line for line in lines if line.text)


def _act(beats: list[Beat], mid_turn: bool, at: int) -> Iterator[StoryLine]:
    first, act = beats[0], beats[0].act
    if isinstance(act, acts.Rolled):
        yield from (StoryLine(" ".join(_narrated(beat)), place, "die") for place, beat in enumerate(beats, start=at))
    elif not isinstance(act, acts.Moved):
        yield StoryLine(" ".join([f"GM: {overrule_words(first)}.", *_ended(first)]))
    elif act.by == "skipped" and act.step == str(Step.GIVE_UP):  # whatever follows shows that they pressed on
        yield StoryLine(" ".join(_upshot(beats)))
    else:
        moves = [beat.what for beat in beats if isinstance(beat.what, Move)]
        setup, words = first.before.setup, turn_words(first.before, moves, mid_turn)
        turn = _BY.get(act.by, "") + (said(setup, words) if system_of(setup).bidding else sentence(words))
        yield StoryLine(
            " ".join([turn, *_jacks(beats), *_upshot(beats)]), at, "ai" if act.by.startswith("ai") else "turn"
        )


def _narrated(beat: Beat) -> list[str]:
    assert isinstance(beat.what, Move | int)
    return beat.before.words.narrate(beat.before.state, beat.what, beat.after.state)


def _payer(beat: Beat) -> int | None:
    return beat.what.by if beat.before.by_points and isinstance(beat.what, Move) and beat.what.verb == "pay" else None


def _upshot(beats: list[Beat]) -> list[str]:
    """What the turn's last point settled. The turn's own words have given the HP that was paid."""
    last, payer = beats[-1], _payer(beats[-1])
    known = () if payer is None else (f"{last.after.setup.fighters[payer].name} has {last.after.hp[payer]} HP",)
    return [line for line in _narrated(last)[1:] if not line.startswith(known)]


def _jacks(beats: list[Beat]) -> list[str]:
    before, after = beats[0].before, beats[-1].after
    payers = {who: before.setup.fighters[who] for who in map(_payer, beats) if who is not None}
    return [
        f"{fighter.name} is below half, and takes the Jack."
        for who, fighter in sorted(payers.items())
        if fighter.jack(after.hp[who]) > fighter.jack(before.hp[who])
    ]


def _ended(beat: Beat) -> list[str]:
    after = beat.after
    return [f"The fight is over: {after.fight.ending(after.state).reason}."] if after.over > beat.before.over else []


def overrule_words(beat: Beat) -> str:
    """What the GM's overrule changed, as a clause."""
    setup = beat.after.setup
    names = [fighter.name for fighter in setup.fighters]
    match beat.what:
        case acts.SetHp(who, hp):
            jack = ", and takes the Jack" if hp and setup.fighters[who].jack(hp) else ""
            return f"{names[who]} has {hp} HP, not {beat.before.hp[who]}{jack}"
        case acts.SetBonus(who, roll, change):
            return (
                f"{names[who]} has {signed(change) if change else 'no change'} on {_ROLLS.get(roll, roll)} from now on"
            )
        case acts.SetScore(who, score):
            return f"{names[who]}'s score is {score}"
        case acts.SetFirst(side):
            return side_does(setup, side, "open", "the bidding")
        case acts.Remove(who, transfer):
            return f"{names[who]} leaves {f'for fight {transfer.to + 1}' if transfer else 'the fight'}"
        case acts.Join(fighter, ally, _, transfer):
            conditions = next(row.conditions for row in beat.after.rows if row.name == fighter.name)
            whence = f" from fight {transfer.source + 1}" if transfer else ""
            joins = f"comes{whence} to help {names[0]}" if ally else f"joins the grapplers{whence}"
            return ", ".join([f"{fighter.name} {joins}", f"with {fighter.hp}/{fighter.max_hp} HP", *conditions])
        case acts.HpRange(who, low, high):
            believes = f"takes {names[who]} to have {low} to {high} HP" if high else f"knows {names[who]}'s HP"
            return f"the other side {believes}"
    raise TypeError(f"{beat.what} is no overrule")


def settings_words(settings: acts.Settings, target: str) -> str:
    """Sentences on whom the AI runs, how dice are rolled, and who the players are."""
    runs = {
        "target": f"runs {target}",
        "grapplers": "runs the grapplers",
        "both": "runs both sides",
        "none": "only advises",
    }
    dice = "Dice are typed, or rolled on request" if settings.dice == "typed" else "Dice are rolled"
    players = listed([f"{fighter} ({player})" for fighter, player in settings.players])
    words = f"The AI {runs[settings.ai]}, at strength {settings.strength}. {dice} from seed {settings.seed}."
    return f"{words} Players: {players}." if players else words


def aloud(moment: Moment, moves: Sequence[Move]) -> str:
    """A turn as a sentence to read aloud, as in "Myk pays 2 HP." The figures are left to the fighters' rows."""
    if not system_of(moment.setup).bidding:  # its moves are worded as commands
        chooser = _HOLD.sub("", moment.words.chooser(moment.state))
        return said(moment.setup, f"{chooser} will {moment.words.deed(moment.state, moves[0])}")
    if moment.step == Step.GIVE_UP and moves[0] == PASS:
        return said(moment.setup, side_does(moment.setup, Side.GRAPPLERS, "close", f"in on {moment.setup.target.name}"))
    return said(moment.setup, _FIGURES.sub("", turn_words(moment, moves)))
