"""Moves and dice as they are typed. A line may hold several: `step loga 13 pay 3`."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from ...bouts.replay import BY_POINTS, History, Moment
from ...rules import PASS, BadInput, Move, Side
from ...rules.bhakashal import initiative
from ...rules.bhakashal.bidding import NO_ROLL
from ...rules.bhakashal.fight import Step, sheet
from ...rules.errors import quote
from ..running import Dice, Play, Total
from ..running.draft import Draft
from ..running.requests import ahead
from .words import Words, complete, is_number, plain

_SAID = {
    "pass": ("pass", "no", "wait"),
    "pay": ("pay", "spend"),
    "lower": ("lower", "excess"),
    "strike": ("strike", "attack", "hit", "punch"),
    "throw": ("throw",),
    "flee": ("flee", "run"),
    "boost": ("boost",),
    "step_out": ("step",),
    "rejoin": ("rejoin",),
    "give_up": ("give",),
    "overbear": ("overbear",),
    "use": ("use", "drink", "cast"),
    "recover": ("recover",),
    "effect": ("effect",),
}
VERBS: Mapping[str, str] = {word: verb for verb, words in _SAID.items() for word in words}
_FILLERS = ("and", "then", "on", "at", "out", "up", "hp", "points", "point", "the")
_DIE = re.compile(r"=?[+-]?\d{1,9}|\d{1,3}(\+\d{1,3})+")
_MOST_POINTS = 1000


def names_at(moment: Moment) -> list[str]:
    return [fighter.name for fighter in moment.fight.setup.fighters]


def detail_name(moment: Moment, move: Move) -> str:
    """What an effect, a timed action or a condition is called."""
    setup = moment.fight.setup
    if move.verb == "use":
        return setup.encounter.timed_actions[int(move.detail) - 1].name
    if move.detail.startswith("own_"):
        return sheet.effect(setup, moment.state.blow._replace(effect=move.detail)).words
    return "roll" if move.verb == "roll_effect" else move.detail.replace("_", " ")


def typed(moment: Moment, move: Move) -> str:
    """One way to type a legal move."""
    names = names_at(moment)
    if move.verb in ("effect", "roll_effect"):
        return f"effect {detail_name(moment, move)}"
    verb, other = _SAID[move.verb][0], names[move.at] if move.at else ""
    if move.verb in ("pay", "lower"):
        return " ".join(filter(None, (names[move.by] if move.by else "", verb, other, "N")))
    whom = names[move.by] if move.by and moment.state.step is Step.HOLDER else other
    return " ".join(
        filter(None, ("give up" if verb == "give" else verb, whom, move.detail and detail_name(moment, move)))
    )


def side_named(words: Words, moment: Moment) -> Side:
    """A side, by its own name or a fighter's."""
    names = names_at(moment)
    words.skip("the")
    found, used = words.fitting([*names, *Side])
    sides = {Side.TARGET if number in (0, len(names)) else Side.GRAPPLERS for number in found}
    if len(sides) != 1:
        words.name([names[0], *Side], "side")
        raise BadInput(f"which side? Use {names[0]} or grapplers")
    del words.left[:used]
    return sides.pop()


class _Clause(NamedTuple):
    verb: str
    by: int | None
    other: int | None  # the fighter named after the verb
    times: int


class LineReader:
    """Reads each clause against the fight as it would be after those before it."""

    def __init__(self, history: History, words: Words, reserved: Mapping[str, str]) -> None:
        self.history, self.words, self.reserved = history, words, reserved
        self.requests: list[Dice | Play] = []
        self.moment = history.now
        self._by: int | None = None

    def read(self) -> list[Dice | Play]:
        words = self.words
        while words.left:
            if self.moment.state.step is Step.OVER:
                spare = f"the fight would be over before {quote(' '.join(words.left))}"
                raise BadInput(spare if self.requests else "the fight is over. Type review, undo or quit")
            if _DIE.fullmatch(words.next):
                self._add(self._dice())
            elif not (self._tie() or self._bare_effect()):
                self._move(self._clause())
            words.skip("and", "then")
        if isinstance(last := self.requests[-1], Play):
            self.requests[-1] = replace(last, done=True)
        return self.requests

    def _add(self, request: Dice | Play, joins: bool = False) -> None:
        if self.requests and isinstance(last := self.requests[-1], Play):
            if joins and isinstance(request, Play):
                self.requests.pop()
                request = replace(request, moves=last.moves + request.moves)
            else:
                self.requests[-1] = replace(last, done=True)
        self.requests.append(request)
        draft = Draft(self.history)
        for each in self.requests:
            draft.add(each)
        self.moment = draft.moment

    def _dice(self) -> Dice:
        dice: list[int | Total] = []
        while _DIE.fullmatch(self.words.next):
            word = self.words.take("a die")
            dice += [Total(int(word[1:]))] if word[0] == "=" else map(int, word.lstrip("+").split("+"))
        if not self.requests and len(dice) == 1 and self.moment.state.step in BY_POINTS:
            step = self.moment.state.step
            onward = "pass" if step is Step.BIDDING else f"pass {word} if that is the next die"
            raise BadInput(f"{quote(word)} could mean two things. Type pay {word} to spend HP, or {onward}")
        *_, rolling = ahead(self.moment)
        return self._rolled_again(rolling, dice) if rolling.state.step is Step.TIE else Dice(tuple(dice))

    def _rolled_again(self, tied: Moment, dice: list[int | Total]) -> Dice:
        """The engine asks only who won a tie, so two d6 are turned into that."""
        faces = [die for die in dice if isinstance(die, int) and 1 <= die <= 6]
        if len(dice) == 1 + len(tied.state.standing) and len(faces) < len(dice):
            return Dice(tuple(dice))  # the contest's
        if not len(faces) == len(dice) == 2:
            raise BadInput(f"initiative is tied. Give two d6, or who won: {names_at(tied)[0]} or grapplers")
        modifiers = (sheet.initiative_modifier(tied.fight.setup, tied.state, side) for side in Side)
        his, theirs = map(initiative.score, faces, modifiers)
        if his == theirs:
            raise BadInput(f"tied again, at {his}. Roll once more")
        return Dice((int(theirs < his),))

    def _tie(self) -> bool:
        if self.moment.state.step is not Step.TIE or plain(self.words.next) in VERBS:
            return False
        self._add(Dice((list(Side).index(side_named(self.words, self.moment)),)))
        self.words.skip("wins", "win")
        return True

    def _bare_effect(self) -> bool:
        if (
            self.moment.state.step is not Step.EFFECT
            or not self.words.fitting([*self._details(self.moment, "effect")])[0]
        ):
            return False
        self._move(_Clause("effect", None, None, 1))
        return True

    def _verb(self) -> str:
        word = plain(self.words.next)
        return VERBS.get(word) or VERBS.get(word.removesuffix("s")) or VERBS.get(word.removesuffix("es"), "")

    def _clause(self) -> _Clause:
        words, names = self.words, names_at(self.moment)
        words.skip("the", "grapplers", "target")
        by, verbs = None, [word for word in VERBS if plain(words.next) and word.startswith(plain(words.next))]
        if not self._verb() and (found := words.fitting(names)[0]):
            if verbs and plain(words.next) not in (plain(names[who]) for who in found):
                complete(words.next, {**VERBS, **{name: name for name in names}}, "word")
            by = words.name(names)
            if not words.left:
                raise BadInput(f"what does {names[by]} do? Type moves for a list")
        known = VERBS if by is not None else {**self.reserved, **{name: name for name in names}, **VERBS}
        verb, word = self._verb(), words.take("a move")
        verb = verb or complete(word, known, "word")
        if verb not in _SAID:
            raise BadInput(f"{quote(word)} goes at the start of a line of its own")
        return self._objects(verb, by)

    def _objects(self, verb: str, by: int | None) -> _Clause:
        words, other, times = self.words, None, None
        counted = verb in ("pay", "lower")
        words.skip(*_FILLERS[2:])
        if counted and is_number(words.next):
            times = words.number("the number")
            words.skip(*_FILLERS[2:])
        if verb == "pay" and plain(words.next) == "excess":
            verb = VERBS[plain(words.take("excess"))]
            words.skip(*_FILLERS[2:])
        takes_name = verb in ("lower", "strike", "throw", "step_out", "rejoin") or (
            verb == "pay" and by is times is None
        )
        if takes_name and words.left and not (_DIE.fullmatch(words.next) or self._verb() or words.next in _FILLERS):
            other = self._object(verb)
        if counted and times is None:
            words.skip("by")
            times = words.number("the number") if is_number(words.next) else 1
            words.skip("hp")
        if times is not None and not 0 <= times <= _MOST_POINTS:
            raise BadInput(f"the number of points must be from 0 to {_MOST_POINTS}, not {times}")
        return _Clause("pass" if times == 0 else verb, by, other, times or 1)

    def _object(self, verb: str) -> int:
        """A name that is too short to be clear will do, if only one of those that it fits can be meant."""
        names = names_at(self.moment)
        found, used = self.words.fitting(names)
        way = [moment for moment in ahead(self.moment, bidding=True) if moment.side]
        moves = [move for moment in way for move in moment.fight.moves(moment.state) if move.verb == verb]
        meant = {move.by if move.at is None else move.at for move in moves if move.by == moves[0].by or not move.at}
        if len(possible := [who for who in found if who in meant]) != 1:
            return self.words.name(names)
        del self.words.left[:used]
        return possible[0]

    def _details(self, moment: Moment, verb: str) -> dict[str, Move]:
        moves = moment.fight.moves(moment.state)
        return {detail_name(moment, move): move for move in moves if move.verb.removeprefix("roll_") == verb}

    def _move(self, clause: _Clause) -> None:
        last = self.requests[-1] if self.requests else None
        open_turn = isinstance(last, Play) and last.moves[-1].verb in ("pay", "lower")
        open_turn = open_turn and self.moment.state.step in BY_POINTS
        moment, move = self._find(clause)
        self._by = move.by
        self._add(Play((move,) * clause.times, done=False), joins=open_turn and moment == self.moment)

    def _find(self, clause: _Clause) -> tuple[Moment, Move]:
        """The first decision from here that has such a move, if nobody acts before it."""
        way = [moment for moment in ahead(self.moment, bidding=True) if moment.side]
        if clause.verb in ("pay", "lower") and way and way[0].state.step in BY_POINTS:
            return self._point(clause, way)
        for moment in way:
            moves = [move for move in moment.fight.moves(moment.state) if _fits(clause, move, moment)]
            if moves and clause.verb in ("effect", "use", "recover"):
                details = self._details(moment, clause.verb)
                if len(details) > 1 or self.words.fitting([*details])[0]:
                    moves = [[*details.values()][self.words.name([*details], clause.verb.replace("use", "action"))]]
            if len(moves) > 1:
                raise BadInput(f"which one? {' or '.join(typed(moment, move) for move in moves)}")
            if moves:
                return moment, moves[0]
        prompt = self.moment.fight.prompt(self.moment.state).text
        legal = [typed(self.moment, move) for move in self.moment.fight.moves(self.moment.state)] if way else []
        hint = f" Type: {' | '.join(legal)}" if legal else ""
        raise BadInput(
            f"{_SAID[clause.verb][0]} is not possible {'like that' if clause.other else 'now'}. {prompt}{hint}"
        )

    def _point(self, clause: _Clause, way: list[Moment]) -> tuple[Moment, Move]:
        """A point that may well be illegal, so that the running fight can say why."""
        verb, by, at, _ = clause
        if verb == "pay" and at is not None:
            by, at = at, None
        if by is None and at is not None:
            by = 0 if at else None  # only the target lowers a grappler
        side = way[0].side if by is None and at is None else Side.TARGET if by == 0 else Side.GRAPPLERS
        moment = next((each for each in way if each.side is side and way[0].state.step is each.state.step), way[0])
        state, names = moment.state, names_at(moment)
        moves = [move for move in moment.fight.moves(state) if move.verb == verb]
        if by is None:
            able = {0} if side is Side.TARGET else {move.by for move in moves if move.by is not None}
            if self.requests and self._by in able:
                able = {self._by or 0}
            if len(able) != 1:
                example = f"Name him first, as in: {names[min(able)]} {verb} {clause.times}" if able else "None can"
                raise BadInput(f"which grappler {'pays' if verb == 'pay' else 'spends the excess'}? {example}")
            (by,) = able
        if verb == "lower" and at is None:
            scores = state.now.bidding.scores if state.now.bidding else ()
            others = [0] if by else [who for who, score in enumerate(scores) if who and score != NO_ROLL] or [1]
            if len(others) > 1:
                raise BadInput(f"lower whom? As in: lower {names[others[0]]} {clause.times}")
            (at,) = others
        return moment, Move(verb, by, at)


def _fits(clause: _Clause, move: Move, moment: Moment) -> bool:
    verb, by, other, _ = clause
    if move == PASS:
        return verb == "pass" and (by is None or (by == 0) == (moment.side is Side.TARGET))
    actor = moment.state.now.who if move.by is None else move.by
    return (
        move.verb.removeprefix("roll_") == verb
        and (by in (None, actor) or (move.by is None and verb != "effect" and by != 0))
        and other in (None, move.by, move.at)
    )
