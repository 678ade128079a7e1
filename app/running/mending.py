"""Correcting an earlier die or turn, and replaying what came after it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from ...bouts.replay import Beat, History, Moment
from ...files.log.acts import Mended, Moved, Overrule, Rolled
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


def _parts(beats: Sequence[Beat], first: int = 0) -> list[_Part]:
    parts: list[_Part] = []
    for place, beat in enumerate(beats, start=first):
        if parts and beat.continues(parts[-1].beats[-1]):
            parts[-1] = parts[-1]._replace(beats=(*parts[-1].beats, beat))
        else:
            parts.append(_Part(place, (beat,)))
    return parts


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
            points = tuple(move for move in part.moves if move != PASS)
            draft.play(points or part.moves, not part.beats[-1].leaves_turn_open, beat.act.by)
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
            self.left_out += todo[:place]
            del todo[: place + 1]
            if not self._made(part, afresh=part.first > answered):
                self.left_out.append(part)
                if strict and part.by == "table" and not part.is_overrule:
                    break
        self.left_out += todo
        while self.draft.go_on():
            pass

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
