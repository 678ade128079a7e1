"""Moves and dice as they are typed in a system that has no words of its own for them here."""

from ...files.replay import History, Moment
from ...reports.words import listed
from ...rules import PASS, BadInput, Move
from ...rules.errors import quote
from ..running import Dice, Play
from ..running.draft import Draft
from .words import Words, is_number, parts, plain

_YES_OR_NO = {"no": 0, "n": 0, "yes": 1, "y": 1}


def is_yes_or_no(word: str, moment: Moment) -> bool:
    """Whether this answers a roll that can only fail or succeed."""
    faces = {face for roll in moment.rolls for face, _ in roll.faces}
    return plain(word) in _YES_OR_NO and bool(faces) and faces <= {0, 1}


def read_choices(history: History, words: Words) -> list[Dice | Play]:
    """A move by its number in the list or by enough of its words, and a roll by the numbers that it asks for."""
    draft, requests = Draft(history), list[Dice | Play]()
    while words.left:
        moment = draft.moment
        if moment.over:
            spare = f"the fight would be over before {quote(' '.join(words.left))}"
            raise BadInput(spare if requests else "the fight is over. Type review, undo or quit")
        if moment.side and requests and is_number(words.next):  # a die too many must not choose a move
            raise BadInput(f"{quote(words.next)} is one number too many. Next would be: {moment.prompt}")
        requests.append(Play((_move(moment, words),)) if moment.side else Dice((_roll(moment, words),)))
        draft.add(requests[-1])
    return requests


def _roll(moment: Moment, words: Words) -> int:
    if is_yes_or_no(words.next, moment):
        return _YES_OR_NO[plain(words.take("yes or no"))]
    if words.next.startswith("="):
        return words.number("the outcome")
    dice = []
    while is_number(words.next):
        dice.append(words.number("a die"))
    if not dice:
        raise BadInput(f"a roll is wanted, not {quote(words.next)}. {moment.prompt}")
    return moment.words.outcome(moment.state, dice)


def _move(moment: Moment, words: Words) -> Move:
    moves = moment.moves
    if is_number(words.next):
        if not 1 <= (number := words.number("the move")) <= len(moves):
            raise BadInput(f"the moves are numbered from 1 to {len(moves)}, and there is no {number}")
        return moves[number - 1]
    if plain(words.next) == "pass" and PASS in moves:
        words.take("pass")
        return PASS
    deeds = {move: moment.words.deed(moment.state, move) for move in moves}
    for used in range(len(words.left), 0, -1):
        typed = [*map(plain, words.left[:used])]
        fitting = [move for move, deed in deeds.items() if parts(deed) == typed]
        fitting = fitting or [move for move, deed in deeds.items() if _within(typed, parts(deed))]
        if len(fitting) > 1:
            raise BadInput(
                f"which one? {listed([f'{deeds[move]} ({moves.index(move) + 1})' for move in fitting], 'or')}"
            )
        if fitting:
            del words.left[:used]
            return fitting[0]
    raise BadInput(f"{quote(words.next)} is no move here. Use {listed([*deeds.values()], 'or')}, or its number")


def _within(typed: list[str], deed: list[str]) -> bool:
    """Whether each typed word starts one of the deed's, in order. A number must be whole."""
    rest = iter(deed)
    return all(
        word and any(part == word if word.isdigit() else part.startswith(word) for part in rest) for word in typed
    )
