"""Moves and dice as they are typed. A line may hold several: `step loga 13 pay 3`."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from ...files.replay import History, Moment
from ...rules import PASS, BadInput, Move, Side
from ...rules.bhakashal import initiative
from ...rules.bhakashal.bidding import NO_ROLL
from ...rules.bhakashal.fight import Step, sheet
from ...rules.bhakashal.fight.criticals import effect_of
from ...rules.bhakashal.fight.state import Player
from ...rules.errors import quote
from ..running import Dice, Play, Total
from ..running.draft import Draft, Unclear
from .words import Words, complete, is_number, plain

_SAID = {
    "pass": ("pass", "no", "wait", "grab"),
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
    "haul": ("haul", "pull"),
    "melee": ("melee",),
    "recover": ("recover",),
    "effect": ("effect",),
}
VERBS: Mapping[str, str] = {word: verb for verb, words in _SAID.items() for word in words}
_FILLERS = ("and", "then", "on", "at", "out", "up", "hp", "points", "point", "the", "off")
_DIE = re.compile(r"=?[+-]?\d{1,9}|\d{1,3}(\+\d{1,3})+")
_MOST_POINTS = 1000


def names_at(moment: Moment) -> list[str]:
    """The names of the fighters at this moment, in order."""
    return [row.name for row in moment.rows]


def detail_name(moment: Moment, move: Move) -> str:
    """What an effect, a timed action or a condition is called."""
    setup = moment.fight.setup
    if move.verb == "use":
        return str(setup.encounter.timed_actions[int(move.detail) - 1].name)
    if move.detail.startswith("own_"):
        return effect_of(move.detail, setup.encounter.criticals, setup.house_rules).words
    return "roll" if move.verb == "roll_effect" else move.detail.replace("_", " ")


def typed(moment: Moment, move: Move) -> str:
    """One way to type a legal move."""
    names = names_at(moment)
    if move.verb in ("effect", "roll_effect"):
        return f"effect {detail_name(moment, move)}"
    if moment.step is Step.APPROACH:
        return "grab" if move == PASS else "melee"
    # The target is named only where a grappler could as well strike an ally.
    named = move.at or (move.at == 0 and any(each.at for each in moment.moves if each.verb == move.verb))
    verb, other = _SAID[move.verb][0], names[move.at or 0] if named else ""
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
    sides = {[*(row.side for row in moment.rows), *Side][number] for number in found}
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
        """All the dice and turns in the line, in order."""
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
        try:
            for each in self.requests:
                draft.add(each)
        except Unclear as error:
            forms = [typed(error.moment, move) for move in error.moment.moves if move.verb == error.move.verb]
            raise BadInput(f"{error} Type {forms[0]} or pass before the die, or skip on a line of its own") from None
        self.moment = draft.moment

    def _dice(self) -> Dice:
        dice: list[int | Total] = []
        while _DIE.fullmatch(self.words.next):
            word = self.words.take("a die")
            dice += [Total(int(word[1:]))] if word[0] == "=" else map(int, word.lstrip("+").split("+"))
        if not self.requests and len(dice) == 1 and self.moment.by_points:
            step = self.moment.state.step
            onward = "pass" if step is Step.BIDDING else f"pass {word} if that is the next die"
            raise BadInput(f"{quote(word)} could mean two things. Type pay {word} to spend HP, or {onward}")
        *_, rolling = self.moment.ahead()
        return self._rolled_again(rolling, dice) if rolling.state.step is Step.TIE else Dice(tuple(dice))

    def _rolled_again(self, tied: Moment, dice: list[int | Total]) -> Dice:
        """The engine asks only who won a tie, so two d6 are turned into that."""
        faces = [die for die in dice if isinstance(die, int) and 1 <= die <= 6]
        if len(dice) == tied.contest_dice and len(faces) < len(dice):
            return Dice(tuple(dice))  # the contest's
        if not len(faces) == len(dice) == 2:
            raise BadInput(f"initiative is tied. Give two d6, or who won: {names_at(tied)[0]} or grapplers")
        sides = Player.TARGET, Player.GRAPPLERS
        modifiers = [sheet.initiative_modifier(tied.fight.facts, tied.state.state, side) for side in sides]
        target, grapplers = map(initiative.score, faces, modifiers)
        if target == grapplers:
            raise BadInput(f"tied again, at {target}. Roll once more")
        return Dice((int(grapplers < target),))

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
        if verb == "strike" and self._means_melee():
            return _Clause("melee", None, None, 1)
        if verb == "pay" and plain(words.next) == "excess":
            verb = VERBS[plain(words.take("excess"))]
            words.skip(*_FILLERS[2:])
        takes_name = verb in ("lower", "strike", "throw", "haul", "step_out", "rejoin") or (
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

    def _means_melee(self) -> bool:
        """Whether "attack" answers the question of grabbing or attacking."""
        return self.moment.step is Step.APPROACH and not self.words.fitting(names_at(self.moment))[0]

    def _object(self, verb: str) -> int:
        """A name that is too short to be clear will do, if only one of those that it fits can be meant."""
        names = names_at(self.moment)
        found, used = self.words.fitting(names)
        way = [moment for moment in self.moment.ahead(on_purpose=True) if moment.side]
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
        open_turn = open_turn and self.moment.by_points
        moment, move = self._find(clause)
        self._by = move.by
        self._add(Play((move,) * clause.times, done=False), joins=open_turn and moment == self.moment)

    def _find(self, clause: _Clause) -> tuple[Moment, Move]:
        """The first decision from here that has such a move, if nobody acts before it."""
        way = [moment for moment in self.moment.ahead(on_purpose=True) if moment.side]
        if clause.verb in ("pay", "lower") and way and way[0].by_points:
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
        side = Side.GRAPPLERS if by is None and at is not None else way[0].side
        side = side if by is None else way[0].setup.side_of(by)
        moment = next((each for each in way if each.side is side and way[0].state.step is each.state.step), way[0])
        state, names = moment.state, names_at(moment)
        moves = [move for move in moment.fight.moves(state) if move.verb == verb]
        if by is None:
            able = {state.who} if side is Side.TARGET else {move.by for move in moves if move.by is not None}
            if self.requests and self._by in able:
                able = {self._by or 0}
            if len(able) != 1:
                example = (
                    f"Name the fighter first, as in: {names[min(able)]} {verb} {clause.times}" if able else "None can"
                )
                raise BadInput(f"which grappler {'pays' if verb == 'pay' else 'spends the excess'}? {example}")
            (by,) = able
        if verb == "lower" and at is None:
            scores = state.bidding.scores if state.bidding else ()
            others = [0] if by else [who for who, score in enumerate(scores) if who and score != NO_ROLL] or [1]
            if len(others) > 1:
                raise BadInput(f"lower whom? As in: lower {names[others[0]]} {clause.times}")
            (at,) = others
        return moment, Move(verb, by, at)


def _decides(who: int, moment: Moment) -> bool:
    """Whether it is this fighter's decision. Any grappler speaks for them all where they decide together."""
    asked = moment.fight.prompt(moment.state).who
    return who == asked if asked is not None else moment.setup.side_of(who) is moment.side


def _fits(clause: _Clause, move: Move, moment: Moment) -> bool:
    verb, by, other, _ = clause
    if move == PASS:
        return verb == "pass" and (by is None or _decides(by, moment))
    actor = moment.state.who if move.by is None else move.by
    return (
        move.verb.removeprefix("roll_") == verb
        and (by in (None, actor) or (move.by is None and verb != "effect" and by in moment.setup.gang))
        and other in (None, move.by, move.at)
    )
