"""What the logs say of each player. There is no other store: a player is a name in a log's settings."""

import logging
import threading
from collections import Counter, OrderedDict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial, reduce
from pathlib import Path
from typing import NamedTuple

from ...files.log import recent_logs
from ...files.log.acts import Moved, Reads, Settings
from ...files.log.deleted import every_log
from ...files.log.forgetting import without_player
from ...files.replay import History, Journal
from ...files.replay.history import Played
from ...rules import BadInput, Move, Side
from ...rules.bhakashal import HouseRules
from ...rules.bhakashal.bidding import NO_ROLL
from ...rules.errors import fold, nearest, pick, quote
from ...rules.systems import need_bidding, system_of
from ...solver.reads import READS, TYPICAL, Read
from ...solver.scenario import AnyScenario
from .learning import Reader, Shown, as_counts, learned, scaled, stated_reads, summed

_log = logging.getLogger(__name__)
_ANY_SCORES = HouseRules(ability_scores="classic")  # the rules that refuse the fewest rosters


@dataclass(frozen=True)
class Player:
    """What the logs show of one person. `contests` are those in which he paid or declined to, oldest first."""

    name: str
    contests: tuple[Shown, ...] = ()
    logs: tuple[Path, ...] = ()

    @property
    def read(self) -> Read:
        """`typical`, changed by each of his contests in turn."""
        return reduce(learned, self.contests, as_counts(TYPICAL))

    @property
    def most_paid(self) -> int:
        """The most HP that he has paid in one contest."""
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


class _ReaderAfter(NamedTuple):
    entry: Played  # held, so that no other takes its id
    reads: dict[Side, Read]
    reader: Reader


# The readers after recent entries, so that advice need not go through a long fight from its start.
_readers: OrderedDict[int, _ReaderAfter] = OrderedDict()
_readers_lock = threading.Lock()
_READERS_KEPT = 1000


def reader_at(history: History) -> Reader:
    """What is believed now. It is worked out from the entries in force, so an undo takes back what was learned."""
    reads, played = first_reads(history), history.played
    with _readers_lock:
        kept = ((count, _readers.get(id(played[count - 1]))) for count in range(len(played), 0, -1))
        known = ((count, each.reader) for count, each in kept if each and each.reads == reads)
        since, reader = next(known, (0, Reader(reads)))
    reader = reader.copy()
    for entry in played[since:]:
        for beat in entry:
            if isinstance(beat.what, Move):
                reader.see(history.scenario_at(beat.before), beat.before.bidding, beat.what)
        with _readers_lock:
            _readers[id(entry)] = _ReaderAfter(entry, reads, reader.copy())
            if len(_readers) > _READERS_KEPT:
                _readers.popitem(last=False)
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
    contests = [pair for pair in _contests(history) if pair[1].paid_or_declined] if names else []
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


def forget(name: str, rosters: Sequence[Path] = ()) -> tuple[Player, list[Path]]:
    """Take a player's name, and the reads made of him, out of every log, deleted or not, and out of `rosters`.

    This gives what was known of him, and the rosters that named him. Each file is replaced whole, so an interruption
    loses nothing, and the same call finishes the work.
    """
    from ...files.roster import forgetting  # advice has no use for the roster reader

    if not (fold(name) and is_name(name)):
        raise BadInput(f"{quote(name)} is no player's name")
    players, failed = {fold(player.name): player for player in known_players()}, []

    def changed(paths: Sequence[Path], change: Callable[[Path], bool]) -> Iterator[Path]:
        for path in paths:
            try:
                yield from [path] * change(path)
            except BadInput as error:
                failed.append(str(error))

    logs = tuple(changed(every_log(), lambda path: without_player(path, name, partial(_reads_without, name, path))))
    groups = list(changed(rosters, lambda path: forgetting.without_player(path, name, _ANY_SCORES)))
    if failed:
        raise BadInput("\n".join([f"{quote(name)} is forgotten everywhere but in these files:", *failed]))
    if not (logs or groups):
        likely = nearest(name, [player.name for player in players.values()])
        raise BadInput(f"no log names a player {quote(name)}." + (f" Did you mean {quote(likely)}?" if likely else ""))
    return replace(players.get(fold(name), Player(name.strip())), logs=logs), groups


def _reads_without(name: str, path: Path, settings: Settings) -> Reads:
    """The reads of `settings`, with that of the player's own side made again from its other players."""
    try:
        history = Journal(path).history
    except BadInput:
        return Reads()
    scenario, reads = history.scenario_at(history.now), {side: settings.reads[side] for side in Side}
    fighters = [fighter.name for fighter in scenario.setup.fighters]
    for side in Side:
        pairs = [pair for pair in settings.players if (pair[0] == fighters[0]) == (side is Side.TARGET)]
        others = [pair for pair in pairs if fold(pair[1]) != fold(name)]
        if others != pairs:
            present = tuple(pair for pair in others if pair[0] in fighters)
            reads[side] = with_reads(scenario, replace(settings, players=present), path).reads[side]
    return Reads(*reads.values())
