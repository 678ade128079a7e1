"""Several fights in one brawl. They share the round, and a fighter can move from one to another.

A move is in two logs, and the one that he leaves has the last word. It is written there first and undone there last,
and whenever the scene is used, each move that is in force there is completed in the other.
"""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from ...agents.registry import NamedAgent
from ...files.log import scenes
from ...files.log.acts import Join, Remove, Settings, Transfer, Undo
from ...files.replay import FightMoment, History, Journal, Moment, Row
from ...rules import BadInput, Side
from ...rules.errors import at, fold
from ...solver.progress import Progress
from ...solver.scenario import AnyScenario
from .fight import RunningFight
from .joining import numbered_on
from .requests import Mend, Request
from .transfers import last_transfers, transfers
from .view import View


class Scene:
    """Make a new one with `start`, or open one by its path. Threads may share it, and several may follow one file.

    Its fights are numbered from 0, and from 1 in all that is said to the table.
    """

    def __init__(self, path: Path, running: Sequence[RunningFight] = (), begin: bool = True) -> None:
        """`running` are those of its fights that are open already. With `begin`, the AI moves where it is to."""
        self.path, self._file = path, scenes.SceneFile(path)
        self.fights: list[RunningFight] = []
        self._running = {fight.path.resolve(): fight for fight in running}
        self._lock = threading.RLock()
        with self._whole():
            if begin:
                self._go_on()

    @classmethod
    def start(cls, title: str, fights: Sequence[RunningFight], begin: bool = True) -> "Scene":
        """The fights may be under way, each in its own round."""
        for place, fight in enumerate(fights):
            _check_free(fight)
            for row in _present(fight.history.now):
                _check_absent(row.name, _now(fights[:place]))
        rounds = [fight.view().round or 1 for fight in fights]
        members = [scenes.Member(fight.path, max(rounds) - round) for fight, round in zip(fights, rounds, strict=True)]
        return cls(scenes.create(title or fights[0].view().title, members), fights, begin)

    @property
    def title(self) -> str:
        return self._file.title

    def refresh(self) -> None:
        """Take up what another process has done."""
        with self._whole():
            pass

    def begin(self, progress: Progress | None = None) -> None:
        """Let the AI move wherever it is to."""
        with self._whole():
            self._go_on(progress)

    def index(self, log: Path) -> int:
        """The number of the fight that has this log."""
        return [fight.path.resolve() for fight in self.fights].index(log.resolve())

    def add(self, scenario: AnyScenario, settings: Settings, agent: NamedAgent | None = None) -> int:
        """A new fight, which begins in the round that the scene is in. Give its number."""
        with self._lock:
            with self._whole():
                scenario, round = apart(scenario, _now(self.fights)), self.round
            fight = RunningFight.new(scenario, None, settings, agent)
            self._running[fight.path.resolve()] = fight
            self._file.add(scenes.Member(fight.path, round - 1))
            with self._whole():
                self._go_on()
            return self.index(fight.path)

    @property
    def round(self) -> int:
        """The earliest round that any fight has yet to finish."""
        rounds = [self._round_of(index) for index in range(len(self.fights))]
        going = (round for round, fight in zip(rounds, self.fights, strict=True) if not fight.history.now.over)
        return min(going, default=max(rounds))

    def _round_of(self, index: int) -> int:
        return self._file.members[index].rounds_before + (self.fights[index].history.now.round or 1)

    def waiting(self, index: int) -> bool:
        """Whether this fight has finished the shared round, and another has not."""
        return not self.fights[index].history.now.over and self._round_of(index) > self.round

    def next_fight(self, index: int) -> int:
        """Where the table is wanted: in this fight, or else in the next that has the round to finish."""
        order = [*range(index, len(self.fights)), *range(index)]
        return next((each for each in order if not (self.fights[each].history.now.over or self.waiting(each))), index)

    def enter(self, index: int, *requests: Request, number: int | None = None, tap: str | None = None) -> View:
        """As `RunningFight.enter`. An undo takes a fighter's move back in both fights."""
        with self._whole():
            fight = self._fight(index)
            if repeated := fight.repeated(number, tap):
                return repeated
            if requests == (Undo(),) and (moved := last_transfers(fight.history.changes)):
                self._take_back(moved[0])
                return fight.view()
            for request in requests:
                if isinstance(request, Undo | Mend) and (gone := self.gone_on(index)):
                    name, later = next(iter(gone.items()))
                    raise BadInput(f"{name} has gone on to fight {later + 1}, so this one can't be changed now")
                if isinstance(request, Join):
                    _check_absent(request.fighter.name, _now(self.fights), but=index)
            view = fight.enter(*requests, number=number, tap=tap)
            self._go_on()
            return view if view.number == fight.history.number else fight.view()

    def movable(self, index: int) -> list[Row]:
        """Who may leave a fight, and has not begun another."""
        gone = self.gone_on(index)
        return [row for row in movable(self._fight(index).history.now) if row.name not in gone]

    def gone_on(self, index: int) -> dict[str, int]:
        """Those who came out of this fight and began another, each with that one's number."""
        fights, here = _now(self.fights), self._fight(index).history.now
        names = {fold(row.name): row.name for row in _present(here) if _is_free(here, row)}
        others = (each for each, now in enumerate(fights) if each > index or not now.over)
        return {names[fold(row.name)]: each for each in others for row in fights[each].rows if fold(row.name) in names}

    def without(self, index: int) -> None:
        """Let one fight go its own way. The others get a new scene's file, unless only one is left."""
        with self._whole():
            made = [transfer for fight in self.fights for transfer in transfers(fight.history.beats)]
            # A move names its fights by their numbers, so no earlier number may go.
            if any(max(transfer.source, transfer.to) >= index for transfer in made):
                raise BadInput("fighters have moved between this scene's fights, so it can be deleted only whole")
            members = [member for place, member in enumerate(self._file.members) if place != index]
        if members[1:]:
            scenes.create(self.title, members)
        self.path.unlink()

    def move(self, index: int, who: int, to: int, ally: bool | None = None) -> None:
        """With his HP, conditions and player. By default he keeps his side: a target or an ally arrives as an ally."""
        with self._whole():
            source, goal = self._fight(index), self._fight(to)
            rows, here = source.history.now.rows, source.history.now
            if not 0 <= who < len(rows):
                raise BadInput(f"there is no fighter number {who}")
            if index == to:
                raise BadInput(f"{rows[who].name} is in that fight already")
            if not isinstance(here, FightMoment):
                raise BadInput(f"nobody can leave a {here.setup.SYSTEM} fight for another")
            if who not in (row.who for row in self.movable(index)):
                stays = rows[who] in _present(here) and rows[who].name not in self.gone_on(index)
                cause = "must get free first" if stays else "is out of the fight"
                raise BadInput(f"{rows[who].name} {cause}")
            ally = rows[who].side is Side.TARGET if ally is None else ally
            with at(f"fight {to + 1}"):
                goal.history.now.after(here.leaving(who, ally))
            source.transfer(Remove(who, Transfer(index, to, source.history.number + 1, ally)))
            self._complete()
            self._go_on()

    def _fight(self, index: int) -> RunningFight:
        if not 0 <= index < len(self.fights):
            raise BadInput(f"the scene has fights 1 to {len(self.fights)}, and no fight {index + 1}")
        return self.fights[index]

    @contextmanager
    def _whole(self) -> Iterator[None]:
        """Hold the scene, with every fight up to date and every fighter in one place."""
        with self._lock:
            self._file.refresh()
            with self._file.locked():
                for member in self._file.members[len(self.fights) :]:
                    self.fights.append(self._running.get(member.log.resolve()) or RunningFight(Journal(member.log)))
                for fight in self.fights:
                    fight.refresh()
                self._share_round()
                self._complete()
                yield

    def _complete(self) -> None:
        for index, source in enumerate(self.fights):
            for transfer, beat in transfers(source.history.beats).items():
                if transfer.source != index or transfer in transfers(self._fight(transfer.to).history.beats):
                    continue
                assert isinstance(beat.before, FightMoment) and isinstance(beat.what, Remove)
                arrival = replace(beat.before.leaving(beat.what.who, transfer.ally), transfer=transfer)
                goal, name = self.fights[transfer.to], arrival.fighter.name
                try:
                    goal.transfer(arrival)
                except BadInput:
                    if _is_last(transfer, source.history):  # he can't arrive, so he has not left
                        source.transfer(Undo())
                    raise
                if player := dict(source.history.settings.players).get(name):
                    goal.name_player([row.name for row in goal.history.now.rows].index(name), player)

    def _take_back(self, transfer: Transfer) -> None:
        for index in (transfer.to, transfer.source):
            if not _is_last(transfer, self.fights[index].history):
                raise BadInput(f"fight {index + 1} has gone on since that move. Undo its later entries, or move back")
        for index in (transfer.to, transfer.source):
            self.fights[index].transfer(Undo())

    def _share_round(self) -> None:
        for fight, member in zip(self.fights, self._file.members, strict=True):
            fight.last_round = self.round - member.rounds_before

    def _go_on(self, progress: Progress | None = None) -> None:
        """Let the AI play in each fight for as long as the shared round allows. After an undo, the table goes on."""
        played = True
        while played:
            self._share_round()
            before = [fight.history.number for fight in self.fights]
            for fight in self.fights:
                fight.begun(progress)
            played = before != [fight.history.number for fight in self.fights]


def _now(fights: Sequence[RunningFight]) -> list[Moment]:
    return [fight.history.now for fight in fights]


def _is_last(transfer: Transfer, history: History) -> bool:
    return transfer in last_transfers(history.changes)


def movable(moment: Moment) -> list[Row]:
    """Who can go to another fight: anyone standing, but the target only once the fight is over and he is not held."""
    return [row for row in _present(moment) if row.role != "target" or _is_free(moment, row)]


def _is_free(moment: Moment, row: Row) -> bool:
    """Whether this fight is done with him."""
    return moment.over and row.place != "held"


def _present(moment: Moment) -> list[Row]:
    """The standing fighters. In another system's fight a row may be a whole side, which goes nowhere."""
    return [row for row in moment.rows if row.hp and row.place != "gone"] if isinstance(moment, FightMoment) else []


def _check_free(fight: RunningFight) -> None:
    if scenes.scene_of(fight.path):
        raise BadInput(f"{fight.view().title} is in a scene already")


def _check_absent(name: str, fights: Sequence[Moment], but: int | None = None) -> None:
    for index, fight in enumerate(fights):
        if index != but and fold(name) in (fold(row.name) for row in _present(fight) if not _is_free(fight, row)):
            raise BadInput(f"{name} is in fight {index + 1} already. Send {name} from there, or use another name")


def apart(scenario: AnyScenario, fights: Sequence[Moment]) -> AnyScenario:
    """A new fight whose numbered grapplers go on from those of `fights`: Guard 1 and 2 become Guard 3 and 4.

    Any other name that is in both is one fighter in two places, and is refused unless his first fight is over.
    """
    start = History.of(scenario, Settings()).start
    if not isinstance(start, FightMoment):
        return scenario
    setup = scenario.setup
    grapplers = numbered_on(setup.grapplers, (row.name for fight in fights for row in fight.rows))
    renamed = {old.name: new.name for old, new in zip(setup.grapplers, grapplers, strict=True)}
    criticals = tuple(replace(own, by=renamed.get(own.by, own.by)) for own in setup.encounter.criticals)
    setup = replace(setup, grapplers=tuple(grapplers), encounter=replace(setup.encounter, criticals=criticals))
    for fighter in setup.fighters:
        _check_absent(fighter.name, fights)
    return replace(scenario, setup=setup)
