"""The fights that the page may name, and the scenes that they are in. It never gives a path."""

import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ...bouts.replay import Journal, Row
from ...files.log import delete_log, deleted_logs, restore_log
from ...files.log.places import SCENE_SUFFIX, saved_scenes
from ...files.log.scenes import SceneFile, scene_of
from ...files.tables import Table
from ...rules import BadInput
from ...solver.scenario import AnyScenario
from ..running import Request, RunningFight, Scene, Settings, View, saved_logs
from ..running.scene import apart
from .guard import Refused

_MOST_OPEN = 16


class Left(NamedTuple):
    """How a fighter came out of the fight with this title."""

    hp: int
    title: str


class OpenFight(NamedTuple):
    name: str
    running: RunningFight
    scene: Scene | None = None

    @property
    def place(self) -> int:
        return self.scene.index(self.running.path) if self.scene else 0

    def enter(self, *requests: Request, number: int, tap: str | None) -> View:
        if self.scene:
            return self.scene.enter(self.place, *requests, number=number, tap=tap)
        return self.running.enter(*requests, number=number, tap=tap)


class _Summary(NamedTuple):
    stamp: tuple[int, int]  # the file's time and size
    listed: Table
    fighters: Sequence[Row] = ()


class Fights:
    """`files` are logs to offer beside those in the data folder."""

    def __init__(self, files: Sequence[Path] = ()) -> None:
        self._given: dict[str, Path] = {}
        self._open: dict[Path, RunningFight | Scene] = {}  # by a lone fight's log, or a scene's file
        self._summaries: dict[Path, _Summary] = {}
        self._lock = threading.Lock()
        for path in dict.fromkeys(files):
            if path.stem in self._given:
                raise BadInput(f"{path}: another file is named {path.stem} too. Rename one of them")
            self._given[path.stem] = Journal(path).path.resolve()

    def _logs(self) -> dict[str, Path]:
        given = {name: path for name, path in self._given.items() if path.exists()}
        return given | {path.stem: path for path in saved_logs() if path.stem not in given}

    def _log(self, name: str) -> Path:
        if (path := self._logs().get(name)) is None:
            raise Refused(404, "There is no such fight on this computer.")
        return path

    def listed(self) -> list[Table]:
        """Every fight, the one last played first. A log that can't be read is listed with the cause."""
        in_scenes = set()
        for path in saved_scenes():
            with suppress(BadInput):
                in_scenes |= {member.log.resolve() for member in SceneFile(path).members}
        return [self._summary(path).listed | {"scene": path.resolve() in in_scenes} for path in self._logs().values()]

    def deleted(self) -> list[Table]:
        return [self._summary(path).listed for path in deleted_logs()]

    def left(self) -> dict[tuple[str, int], Left]:
        """By name and maximum HP: how each fighter stands in the last fight that he began, and did not move on from."""
        found = {}
        # A name starts with the minute in which its fight began, which a later mend or renaming doesn't change.
        oldest_first = saved_logs()[::-1]
        for path in sorted(oldest_first, key=lambda path: path.stem[: len("2000-01-01-1200")]):
            summary = self._summary(path)
            for row in summary.fighters:
                if row.place != "gone":
                    found[row.name, row.max_hp] = Left(row.hp, summary.listed["title"])
        return found

    def _summary(self, path: Path) -> _Summary:
        """A log is replayed again only when it has changed."""
        listed: Table = {"id": path.stem, "title": path.stem}
        stamp = (0, 0)
        try:
            stat = path.stat()
            stamp, listed["played"] = (stat.st_mtime_ns, stat.st_size), stat.st_mtime
            if path in self._summaries and self._summaries[path].stamp == stamp:
                return self._summaries[path]
            if path.suffix == SCENE_SUFFIX:
                found = _Summary(stamp, listed | {"title": SceneFile(path).title, "standing": "a whole scene"})
            else:
                view = View(Journal(path).history)
                listed |= {"title": view.title, "standing": standing(view), "open": not view.ending}
                found = _Summary(stamp, listed, view.fighters)
        except (BadInput, OSError) as error:
            found = _Summary(stamp, listed | {"standing": str(error).removeprefix(f"{path}: ")})
        self._summaries[path] = found
        return found

    def start(self, scenario: AnyScenario, settings: Settings, beside: str | None = None) -> OpenFight:
        """A new fight, in the scene of the one that it is `beside`."""
        if beside is None:
            return self._started(RunningFight.start(scenario, settings=settings))
        other = self.fight(beside)
        if (scene := other.scene) is None:
            apart(scenario, [other.running.history.now])  # refused before there is a scene of one
            scene = Scene.start("", [other.running])
            self._keep(scene)
        added = scene.add(scenario, settings)
        return OpenFight(scene.fights[added].path.stem, scene.fights[added], scene)

    def again(self, name: str) -> OpenFight:
        return self._started(self.fight(name).running.again().begun())

    def _started(self, running: RunningFight) -> OpenFight:
        self._keep(running)
        return OpenFight(running.path.stem, running)

    def fight(self, name: str) -> OpenFight:
        log = self._log(name)
        scene = scene_of(log)
        with self._lock:
            kept = self._open.get(scene or log)
        # Opened outside the lock, since the AI may have a move to make.
        found = self._keep(kept or (Scene.open(scene) if scene else RunningFight.resume(log)))
        if isinstance(found, RunningFight):
            return OpenFight(name, found)
        found.refresh()
        return OpenFight(name, found.fights[found.index(log)], found)

    def _keep(self, opened: RunningFight | Scene) -> RunningFight | Scene:
        """What was asked about longest ago makes room. Its file opens it again."""
        with self._lock:
            self._open[opened.path] = kept = self._open.pop(opened.path, opened)
            if len(self._open) > _MOST_OPEN:
                del self._open[next(iter(self._open))]
            return kept

    def delete(self, name: str) -> str:
        """A fight, or the whole scene that it is in. Gives the name to restore it by."""
        log = self._log(name)
        path = scene_of(log) or log
        with self._lock:
            self._open.pop(path, None)
            self._open.pop(log, None)
            return delete_log(path).stem

    def restore(self, name: str) -> None:
        if (path := next((each for each in deleted_logs() if each.stem == name), None)) is None:
            raise Refused(404, "There is no such deleted fight on this computer.")
        restore_log(path)


def standing(view: View) -> str:
    return view.ending.reason if view.ending else f"round {view.round} of {view.rounds}" if view.round else "under way"
