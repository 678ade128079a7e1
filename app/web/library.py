"""The scenarios and fights that the page may name. It never gives a path."""

import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from ...bouts.replay import Journal
from ...files.scenario import built_in_scenarios, load_scenario
from ...files.tables import Table
from ...rules import BadInput
from ...solver.scenario import BhakashalScenario, bhakashal_only
from ..running import RunningFight, Settings, View, saved_logs
from .guard import Refused

_MOST_OPEN = 16
_MOST_LISTED = 12


class Library:
    """`files` are scenarios and logs to offer beside the built-in scenarios and the logs in the data folder."""

    def __init__(self, files: Sequence[Path] = ()) -> None:
        self.scenarios: dict[str, BhakashalScenario] = {}
        self._given: dict[str, Path] = {}
        self._open: dict[str, RunningFight] = {}
        self._lock = threading.Lock()
        for path in dict.fromkeys(files):
            self._offer(path)
        for name in built_in_scenarios():
            if name not in self.scenarios and (scenario := load_scenario(name)).system == "bhakashal":
                self.scenarios[name] = scenario

    def _offer(self, path: Path) -> None:
        is_scenario = path.suffix.casefold() == ".toml"
        if path.stem in (self.scenarios if is_scenario else self._given):
            raise BadInput(f"{path}: another file is named {path.stem} too. Rename one of them")
        if is_scenario:
            self.scenarios[path.stem] = bhakashal_only(load_scenario(path), "serve")
        else:
            self._given[path.stem] = Journal(path).path.resolve()

    def _logs(self) -> dict[str, Path]:
        return self._given | {path.stem: path for path in saved_logs() if path.stem not in self._given}

    def recent(self) -> list[Table]:
        """A log that can't be read is listed with the cause."""
        found: list[Table] = []
        for name, path in list(self._logs().items())[: len(self._given) + _MOST_LISTED]:
            try:
                view = View(Journal(path).history)
            except BadInput as error:
                found.append({"id": name, "title": name, "standing": str(error).removeprefix(f"{path}: ")})
                continue
            standing = view.ending.reason if view.ending else f"round {view.round} of {view.rounds}"
            listed = {"id": name, "title": view.scenario.title or name, "standing": standing, "open": not view.ending}
            with suppress(OSError):
                found.append(listed | {"played": path.stat().st_mtime})
        return found

    def start(self, scenario: BhakashalScenario, settings: Settings) -> str:
        """The new fight's name."""
        fight = RunningFight.start(scenario, settings=settings)
        with self._lock:
            self._keep(fight.path.stem, fight)
        return fight.path.stem

    def fight(self, name: str) -> RunningFight:
        with self._lock:
            if name in self._open:
                return self._keep(name, self._open[name])
        if (path := self._logs().get(name)) is None:
            raise Refused(404, "There is no such fight on this computer.")
        resumed = RunningFight.resume(path)  # outside the lock, since the AI may have a move to make
        with self._lock:
            if name in self._open:
                resumed.close()
            return self._keep(name, self._open.get(name, resumed))

    def _keep(self, name: str, fight: RunningFight) -> RunningFight:
        """The fight that was asked about longest ago makes room. Its log opens it again."""
        self._open.pop(name, None)
        self._open[name] = fight
        if len(self._open) > _MOST_OPEN:
            self._open.pop(next(iter(self._open))).close()
        return fight

    def close(self) -> None:
        with self._lock:
            while self._open:
                self._open.popitem()[1].close()
