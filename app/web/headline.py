"""What the AI has just done, for the GM to read aloud."""

from itertools import groupby
from typing import NamedTuple

from ...files.log.acts import Moved
from ...files.replay import Beat, History
from ...files.tables import Table
from ...reports.story import aloud
from ...reports.words import said
from ...rules import PASS, Move, Result
from ...rules.bhakashal.bidding import resolve

_MOST_TURNS = 3
_RESULTS = {Result.ESCAPED: "{} wins the contest", Result.HELD: "{} is held", Result.STANDOFF: "it is a stand-off"}


class _Turn(NamedTuple):
    at: int
    entry: int
    beats: list[Beat]

    @property
    def moves(self) -> list[Move]:
        return [beat.what for beat in self.beats if isinstance(beat.what, Move)]

    @property
    def matters(self) -> bool:
        return self.moves != [PASS] or self.beats[0].before.bidding is not None


def headline_json(history: History) -> Table | None:
    """The AI's last moves, which stay up while their dice are entered. `at` is the line whose reason goes with them."""
    turns = _since_the_table_chose(history)
    mattering = [turn for turn in turns if turn.matters]
    shown = [turn for turn in mattering if turn.entry == mattering[-1].entry][-_MOST_TURNS:] or turns[-1:]
    return {"at": shown[-1].at, "words": " ".join(map(_words, shown))} if shown else None


def _since_the_table_chose(history: History) -> list[_Turn]:
    turns: list[_Turn] = []
    at, last = 0, len(history.played) - 1
    for entry, played in enumerate(history.played):
        for _, group in groupby(played, key=lambda beat: id(beat.act)):
            beats = list(group)
            by = beats[0].act.by if isinstance(beats[0].act, Moved) else ""
            if by == "table":
                turns = []
            elif by.startswith("ai") and (entry == last or beats[0].before.round == history.now.round):
                turns.append(_Turn(at, entry, beats))
            at += len(beats)
    return turns


def _words(turn: _Turn) -> str:
    moment, last = turn.beats[0].before, turn.beats[-1]
    words = aloud(moment, turn.moves)
    if (bidding := last.before.bidding) and not last.after.bidding:
        result = resolve(bidding.scores, bidding.held, moment.setup.house_rules).result
        words += f" {said(moment.setup, _RESULTS[result].format(moment.setup.target.name))}"
    return words
