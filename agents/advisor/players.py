"""What the logs say of each player. There is no other store: a player is a name in a log's settings."""

import logging
import os
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache, reduce
from pathlib import Path
from typing import NamedTuple

from ...bouts.replay import History, Journal
from ...files.log import recent_logs
from ...files.log.acts import Moved, Reads, Settings
from ...rules import BadInput, Move, Side
from ...rules.bhakashal.bidding import NO_ROLL
from ...rules.errors import fold, nearest, pick, quote
from ...rules.systems import need_bidding, system_of
from ...solver.reads import READS, TYPICAL, Read
from ...solver.scenario import AnyScenario
from .learning import Reader, Shown, as_counts, learned, scaled, stated_reads, summed

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Player:
    """`contests` are those in which he paid or declined to, oldest first."""

    name: str
    contests: tuple[Shown, ...] = ()
    logs: tuple[Path, ...] = ()

    @property
    def read(self) -> Read:
        return reduce(learned, self.contests, as_counts(TYPICAL))

    @property
    def most_paid(self) -> int:
        return max((shown.paid for shown in self.contests), default=0)

    @property
    def stops(self) -> dict[int, int]:
        """How often he has declined a lead, by the HP in all that it would have cost."""
        return dict(sorted(Counter(shown.declined for shown in self.contests if shown.declined).items()))


def is_name(player: str) -> bool:
    """Whether this names a person, and is not a word such as cautious."""
    return fold(player) not in READS


def first_reads(history: History) -> dict[Side, Read]:
    """What was believed of each side before the fight began."""
    recorded, reads = history.settings.reads, stated_reads(history.first)
    return {side: Read.of(dict(recorded[side])) if recorded[side] else reads[side] for side in Side}


def reader_at(history: History) -> Reader:
    """What is believed now. It is worked out from the entries in force, so an undo takes back what was learned."""
    reader = Reader(first_reads(history))
    for beat in history.beats:
        if isinstance(beat.what, Move):
            reader.see(history.scenario_at(beat.before), beat.before.bidding, beat.what)
    return reader


class _Seen(NamedTuple):
    name: str
    contests: tuple[Shown, ...]


def _contests(history: History) -> Iterator[tuple[str, Shown]]:
    """Each contest that a named player bid in. What the AI did for his side is not his."""
    players, reader, by_ai = dict(history.settings.players), Reader(first_reads(history)), set[Side | None]()
    for beat in history.beats:
        moment = beat.before
        if isinstance(beat.what, Move) and isinstance(beat.act, Moved):
            by_ai |= {moment.side} if moment.bidding and beat.act.by.startswith("ai") else set()
            shown = reader.see(history.scenario_at(moment), moment.bidding, beat.what)
            if shown and moment.bidding:
                rolled = (who for who, score in enumerate(moment.bidding.scores) if score != NO_ROLL)
                sides = {players.get(moment.setup.fighters[who].name): moment.setup.side_of(who) for who in rolled}
                yield from ((name, shown[side]) for name, side in sides.items() if name and side not in by_ai)
                by_ai.clear()


@lru_cache(maxsize=4096)
def _seen_in(path: Path, size: int, changed: int) -> tuple[_Seen, ...]:
    """`size` and `changed` only key the cache."""
    history = Journal(path).history
    names = [name for name in dict.fromkeys(dict(history.settings.players).values()) if is_name(name)]
    contests = [pair for pair in _contests(history) if pair[1].telling] if names else []
    return tuple(_Seen(name, tuple(shown for whose, shown in contests if whose == name)) for name in names)


def known_players(but: Path | None = None) -> list[Player]:
    """Everyone whom a log names, in the order of their names. `but` is a log to leave out."""
    players: dict[str, Player] = {}
    for path in reversed(recent_logs()):
        try:
            status = path.stat()
            if but and but.exists() and path.samefile(but):
                continue
            seen = _seen_in(path, status.st_size, status.st_mtime_ns)
        except (BadInput, OSError) as error:
            _log.warning("Nothing is learned from a log that can't be read: %s", str(error).splitlines()[0])
            continue
        for name, contests in seen:
            known = players.get(fold(name), Player(name))
            players[fold(name)] = Player(name, known.contests + contests, tuple(dict.fromkeys((*known.logs, path))))
    return [players[name] for name in sorted(players)]


def with_reads(scenario: AnyScenario, settings: Settings, log: Path | None = None) -> Settings:
    """`settings`, with the read that each side starts from. `log` is the fight's own, if it has one yet.

    A side with several players gets the mean of their reads. Allies don't bid, so their players don't count.
    """
    if settings.players:
        need_bidding(scenario.setup, "naming a player")
    if not system_of(scenario.setup).bidding:
        return settings
    setup, reads = scenario.setup, stated_reads(scenario)
    names = [fighter.name for fighter in setup.fighters]
    players = {pick(fighter, names, "fighter"): player.strip() for fighter, player in settings.players}
    known = {fold(each.name): each.read for each in known_players(log)} if any(map(is_name, players.values())) else {}
    for side, bidders in ((Side.TARGET, [0]), (Side.GRAPPLERS, setup.gang)):
        people = dict.fromkeys(fold(players[names[who]]) for who in bidders if names[who] in players)
        if each := [known.get(name) or as_counts(READS.get(name, TYPICAL)) for name in people]:
            reads[side] = scaled(total := summed(each), sum(total.weights) / len(each))
    recorded = Reads(*(tuple(reads[side].habits.items()) for side in Side))
    return replace(settings, players=tuple(players.items()), reads=recorded)


def forget(name: str) -> Player:
    """Take a player's name off his fights, by adding an entry to each log. This gives what was known of him."""
    players = {fold(player.name): player for player in known_players()}
    if fold(name) not in players:
        likely = nearest(name, [player.name for player in players.values()])
        raise BadInput(f"no log names a player {quote(name)}." + (f" Did you mean {quote(likely)}?" if likely else ""))
    for path in players[fold(name)].logs:
        journal, played = Journal(path), path.stat()
        history = journal.history
        others = tuple(pair for pair in history.settings.players if fold(pair[1]) != fold(name))
        journal.add(with_reads(history.scenario_at(history.now), replace(history.settings, players=others), path))
        os.utime(path, ns=(played.st_atime_ns, played.st_mtime_ns))  # it is no more recently played than it was
    return players[fold(name)]
