"""Correcting an earlier die or turn, and replaying what came after it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import reduce
from itertools import pairwise
from typing import NamedTuple

from ...files.log.acts import Join, Mended, Moved, Overrule, Rolled, SetFirst, SetHp, SetScore
from ...files.replay import Beat, History, Moment
from ...rules import PASS, BadInput, Move
from .draft import Draft, Interrupted, Think
from .requests import Dice, Mend


class _Part(NamedTuple):
    """One die, whole turn or overrule. `first` is its first beat's place in `History.replaceable`."""

    first: int
    beats: tuple[Beat, ...]

    @property
    def by(self) -> str:
        act = self.beats[0].act
        return act.by if isinstance(act, Moved | Rolled) else "table"

    @property
    def moves(self) -> tuple[Move, ...]:
        return tuple(beat.what for beat in self.beats if isinstance(beat.what, Move))

    @property
    def is_overrule(self) -> bool:
        return isinstance(self.beats[0].what, Overrule)

    @property
    def lasts(self) -> bool:
        """Whether this is an overrule that outlasts the roll at which it was made."""
        return self.is_overrule and not isinstance(self.beats[0].what, SetScore | SetFirst)


def _parts(beats: Sequence[Beat], first: int = 0) -> list[_Part]:
    parts: list[_Part] = []
    for place, beat in enumerate(beats, start=first):
        if parts and beat.continues(parts[-1].beats[-1]):
            parts[-1] = parts[-1]._replace(beats=(*parts[-1].beats, beat))
        else:
            parts.append(_Part(place, (beat,)))
    return parts


def _is_legal(moment: Moment, moves: Sequence[Move]) -> bool:
    with suppress(BadInput):
        reduce(Moment.after, moves, moment)
        return True
    return False


def _same_bidding(turn: _Part, later: _Part) -> bool:
    first, second = turn.beats[0].before, later.beats[0].before
    return bool(turn.moves) and first.by_points and (first.round, first.step) == (second.round, second.step)


class _Replay:
    """Each old part is made again where the fight asks the same question as it answered, or else is left out."""

    def __init__(self, history: History, kept: int, think: Think | None, last_round: int | None) -> None:
        self.kept, self.draft = kept, Draft(history._replace(played=history.played[:kept]), think, last_round)
        self.left_out: list[_Part] = []
        self._firsts = {id(entry[0]) for entry in history.played[kept:]}
        self._cuts = [0]  # where the new entries begin, among the draft's acts

    def again(self, part: _Part) -> None:
        draft, beat = self.draft, part.beats[0]
        if id(beat) in self._firsts:
            self._cuts.append(len(draft.acts))
        if isinstance(beat.act, Moved):
            points = [move for move in part.moves if move != PASS]
            if not _is_legal(draft.moment, points):  # the HP may now be what buys the excess
                points.sort(key=lambda move: move.verb != "pay")
            draft.play(tuple(points) or part.moves, not part.beats[-1].leaves_turn_open, beat.act.by)
        elif isinstance(beat.act, Rolled) and isinstance(beat.what, int):
            draft.do(replace(beat.act, dice=(beat.what,)))
        else:
            draft.do(beat.act)

    def run(self, todo: list[_Part], strict: bool) -> None:
        """If it is `strict`, it stops where the table's own move is no longer legal, for the table to make another."""
        # The AI thinks again where nobody has yet answered its move.
        answered = max((part.first for part in todo if part.by == "table"), default=-1)
        while todo:
            place, goal = next(self.fitting(todo), (None, self.draft.moment))
            if place is None:
                if self.draft.go_on():
                    continue
                break
            # An overrule waits for no question, but keeps its turn.
            place = next((early for early in range(place) if todo[early].is_overrule), place)
            part = todo[place]
            try:
                self.draft.skip_to(goal if part.beats[0].before.question == goal.question else self.draft.moment)
            except Interrupted:
                continue
            # If the other side now opens, the turns of one bidding come in another order.
            passed = todo[:place]
            waiting = passed if all(_same_bidding(each, part) for each in passed) else []
            self.left_out += passed[len(waiting) :]
            todo[: place + 1] = waiting
            if not self._made(part, afresh=part.first > answered):
                self.left_out.append(part)
                if strict and part.by == "table" and not part.is_overrule:
                    break
        self.left_out += [part for part in todo if not (part.lasts and self._brought_forward(part))]
        self.left_out.sort(key=lambda part: part.first)
        while self.draft.go_on():
            pass

    def _brought_forward(self, overrule: _Part) -> bool:
        """Make it now, though what led up to it is left out. A change of HP stays the same change."""
        beat, hp = overrule.beats[0], self.draft.moment.hp
        act = beat.act
        if isinstance(act, SetHp) and act.hp and act.who < len(hp):
            most = self.draft.moment.rows[act.who].max_hp
            act = replace(act, hp=max(1, min(most, hp[act.who] + act.hp - beat.before.hp[act.who])))
        with suppress(BadInput):
            self.draft.do(act)
            return True
        return False

    def fitting(self, todo: list[_Part]) -> Iterator[tuple[int, Moment]]:
        way = {moment.question: moment for moment in reversed([*self.draft.moment.ahead()])}
        for place, part in enumerate(todo):
            if goal := way.get(part.beats[0].before.question):
                yield place, goal

    def _made(self, part: _Part, afresh: bool) -> bool:
        if afresh and part.moves and self.draft.ais_turn:
            self.draft.go_on()
            return part.moves == tuple(beat.what for beat in self.draft.history.played[-1])
        with suppress(BadInput):
            self.again(part)
            return True
        return False

    def entry(self, still_out: int = 0) -> Mended:
        """The first `still_out` of the replaceable beats stay left out."""
        acts = self.draft.acts
        entries = (tuple(acts[start:end]) for start, end in pairwise([*self._cuts, len(acts)]) if start < end)
        parts = (part for part in self.left_out if part.by != "skipped")
        left_out = (*range(still_out), *(part.first + count for part in parts for count in range(len(part.beats))))
        return Mended(self.kept, tuple(entries), left_out)


def mended(history: History, mend: Mend, think: Think | None, last_round: int | None) -> Mended:
    """The log entry that corrects an earlier die or turn, and replays what followed it."""
    beats, at = history.beats, history.turn_start(mend.at)
    kept, place = history.find(at)
    earlier = len(history.left_out)
    replay = _Replay(history, kept, think, last_round)
    for part in _parts(beats[at - place : at], earlier):
        replay.again(part)
    wrong, *later = _parts(beats[at:], earlier + place)
    if wrong.is_overrule:
        raise BadInput("an overrule is not mended. Give another, or undo it")
    if isinstance(mend.to, Dice) == bool(wrong.moves):
        raise BadInput(f"that line is {'a turn' if wrong.moves else 'a die'}. {wrong.beats[0].before.prompt}")
    if isinstance(mend.to, Dice):
        replay.draft.add(mend.to)
    else:
        replay.draft.play(mend.to.moves, done=True)
    if not mend.then and [beat.what for beat in replay.draft.history.played[-1]] == [b.what for b in wrong.beats]:
        raise BadInput("that is so already")
    try:
        for request in mend.then:
            replay.draft.add(request)
    except Interrupted:
        raise BadInput("the AI would act before the rest of that. Mend the one die or move first") from None
    replay.run(later, strict=True)
    return replay.entry(earlier)


def replayed(history: History, think: Think | None, last_round: int | None) -> Mended | None:
    """What a mend left out, put back as far as it fits now. None if nothing does."""
    replay, todo = _Replay(history, len(history.played), think, last_round), _parts(history.left_out)
    if not any(replay.fitting(todo)):
        return None
    replay.run(list(todo), strict=False)
    return replay.entry() if len(replay.left_out) < len(todo) else None


def in_time_to_act(history: History, join: Join, think: Think | None, last_round: int | None) -> Mended | None:
    """An arrival just before this round began, since a round gives actions only to those who were there at its start.

    None once the table has played in the round, or if arriving earlier would change the round before.
    """
    parts, now = _parts(history.beats), history.now
    begun = [part for part in parts if part.beats[0].before.round == now.round]
    if len(begun) == len(parts) or any(part.by == "table" and not part.is_overrule for part in begun):
        return None
    last = parts[-len(begun) - 1]
    kept, place = history.find(last.first)
    replay, ended = _Replay(history, kept, think, last_round), last.beats[-1].after
    with suppress(BadInput):
        for part in _parts(history.beats[last.first - place : last.first]):
            replay.again(part)
        replay.draft.do(join)
        replay.again(last)
        rows = [{row.name: (row.hp, row.place) for row in each.rows} for each in (ended, replay.draft.moment)]
        if replay.draft.moment.round == now.round and rows[0].items() - rows[1].items() <= {
            (join.fighter.name, (0, "gone"))
        }:
            for part in begun:
                if part.is_overrule:
                    replay.again(part)
            replay.run([], strict=True)
            return replay.entry(len(history.left_out))
    return None
