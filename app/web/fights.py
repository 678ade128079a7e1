"""The fights that the page may name, and the scenes that they are in. It never gives a path."""

import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ...files.log import SUFFIX, delete_log, deleted_logs, restore_log
from ...files.log.acts import Remove
from ...files.log.places import SCENE_SUFFIX, fights_folder, saved_scenes
from ...files.log.scenes import SceneFile, scene_of
from ...files.replay import History, Journal
from ...files.tables import Table
from ...rules import BadInput
from ...solver.scenario import AnyScenario
from ..running import Request, RunningFight, Scene, Settings, View, saved_logs
from ..running.scene import apart
from .guard import Refused

LISTED_AT_ONCE = 20
_MOST_OPEN = 16


class OpenFight(NamedTuple):
    """A running fight that the server has loaded, with its scene if it is in one."""

    name: str
    running: RunningFight
    scene: Scene | None = None

    @property
    def place(self) -> int:
        return self.scene.index(self.running.path) if self.scene else 0

    def enter(self, *requests: Request, number: int, tap: str | None) -> View:
        """Make an entry, through the fight's scene if it has one."""
        if self.scene:
            return self.scene.enter(self.place, *requests, number=number, tap=tap)
        return self.running.enter(*requests, number=number, tap=tap)


class _Summary(NamedTuple):
    stamp: tuple[int, int]  # the file's time and size
    listed: Table
    hp: Mapping[str, int] = {}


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

    def _log(self, name: str) -> Path:
        path = self._given.get(name) or fights_folder() / f"{name}{SUFFIX}"
        with suppress(OSError, ValueError):
            if path.stem == name and path.is_file():  # a name with a folder in it is not its path's stem
                return path
        raise Refused(404, "There is no such fight on this computer.")

    def listed(self, skip: int = 0) -> tuple[list[Table], int]:
        """Some fights, the one last played first, and how many are older. Only these are replayed.

        A log that can't be read is listed with the cause.
        """
        given = [path for path in self._given.values() if path.exists()]
        logs = [*given, *(path for path in saved_logs() if path.stem not in self._given)]
        scenes: dict[Path, int] = {}
        for path in saved_scenes():
            with suppress(BadInput):
                members = SceneFile(path).members
                scenes |= {member.log.resolve(): len(members) for member in members}
        found, older = self._some(logs, skip)
        return [each | {"scene": scenes.get(path.resolve(), 0)} for path, each in found.items()], older

    def deleted(self, skip: int = 0) -> tuple[list[Table], int]:
        """As `listed`."""
        found, older = self._some(deleted_logs(), skip)
        return list(found.values()), older

    def _some(self, logs: Sequence[Path], skip: int) -> tuple[dict[Path, Table], int]:
        shown = logs[skip : skip + LISTED_AT_ONCE]
        return {path: self._summary(path).listed for path in shown}, max(0, len(logs) - skip - len(shown))

    def hp(self, name: str) -> Mapping[str, int]:
        """As `last_hp`, and nothing if the fight is gone or can't be read."""
        with suppress(Refused):
            return self._summary(self._log(name)).hp
        return {}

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
                listed |= {"title": view.title, "standing": view.progress, "open": not view.ending}
                found = _Summary(stamp, listed, last_hp(view.history))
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

    def again(self, name: str, scenario: AnyScenario) -> OpenFight:
        """A new fight with that one's settings."""
        return self._started(self.fight(name).running.again(scenario).begun())

    def _started(self, running: RunningFight) -> OpenFight:
        self._keep(running)
        return OpenFight(running.path.stem, running)

    def fight(self, name: str) -> OpenFight:
        """The fight of this name, opened with its scene if it is not open yet."""
        log = self._log(name)
        scene = scene_of(log)
        with self._lock:
            kept = self._open.get(scene or log)
        # Opened outside the lock, since the AI may have a move to make.
        found = self._keep(kept or (Scene(scene) if scene else RunningFight.resume(log)))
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

    def delete(self, name: str, whole_scene: bool) -> str:
        """A fight, or the whole scene that it is in. Gives the name to restore it by."""
        log = self._log(name)
        scene = scene_of(log)
        if scene and not whole_scene:
            found = Scene(scene, begin=False)
            found.without(found.index(log))
        with self._lock:
            # A fight that was kept before it joined the scene still waits for the scene's round.
            self._open.clear()
            return delete_log(scene if scene and whole_scene else log).stem

    def restore(self, name: str) -> None:
        """Bring back a deleted fight or scene."""
        if (path := next((each for each in deleted_logs() if each.stem == name), None)) is None:
            raise Refused(404, "There is no such deleted fight on this computer.")
        restore_log(path)


def last_hp(history: History) -> dict[str, int]:
    """Everyone's HP, by name. One who has left has what he left with."""
    left = {
        beat.before.rows[beat.what.who].name: beat.before.hp[beat.what.who]
        for beat in history.beats
        if isinstance(beat.what, Remove)
    }
    return {row.name: left.get(row.name, row.hp) if row.place == "gone" else row.hp for row in history.now.rows}
