"""The scenarios and groups of fighters that the page may name. It never gives a path."""

import hashlib
import json
import os
import re
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

from filelock import FileLock

from ...files.folders import data_folder
from ...files.log import Stale
from ...files.log.lines import parsed
from ...files.roster import Roster, load_roster, parse_roster
from ...files.scenario import brief_table, built_in_scenarios, load_scenario
from ...files.tables import from_table, read_at, to_table
from ...files.text import decode, read_bytes, write_whole
from ...rules import BadInput
from ...rules.bhakashal import HouseRules
from ...rules.errors import at, pick, quote
from ...rules.fields import Limits
from ...solver.scenario import AnyScenario
from .bodies import Kind

PARTY = "Party"
USUAL_RULES = HouseRules()
_CAST = "# For the page: "

_ENDINGS: dict[Kind, tuple[str, ...]] = {"group": (".txt", ".csv", ".tsv", ".md", ".xlsx"), "line-up": (".toml",)}
# What some file system refuses, or reads as something else. After a #, a roster's name picks from it.
_NO_FILE_NAME = re.compile(r'[\\/:*?"<>|#]|^[.~]|\.$|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)', re.I)


@dataclass(frozen=True)
class Cast:
    """What a saved line-up knows beyond its scenario: who plays whom, and who is of the party.

    It is a comment on the file's first line, so the file stays an ordinary scenario.
    """

    players: tuple[tuple[str, str], ...] = ()
    party: tuple[str, ...] = ()


class Library:
    """Groups are roster files and line-ups are scenario files, in one folder that people may also edit by hand.

    `files` are further scenarios to offer. What is deleted or replaced moves to a folder within, and can come back.
    """

    def __init__(self, files: Sequence[Path] = ()) -> None:
        self._lock = threading.RLock()
        self._file_lock = FileLock(self.folder() / ".lock")
        self._given: dict[str, AnyScenario] = {}
        for path in dict.fromkeys(files):
            if path.stem in self._given:
                raise BadInput(f"{path}: another file is named {path.stem} too. Rename one of them")
            self._given[path.stem] = load_scenario(path)
        self._built_in = {name: load_scenario(name) for name in built_in_scenarios()}

    def tidy(self) -> None:
        """Remove what a killed server left half written. Every write is made under the lock, so none is under way."""
        if any(self.folder().rglob(".*.part")):
            with suppress(BadInput), self.changing():
                for path in self.folder().rglob(".*.part"):
                    path.unlink()

    @staticmethod
    def folder(deleted: bool = False) -> Path:
        """Where the saved files are kept, or the deleted ones."""
        return data_folder() / "library" / ("deleted" if deleted else "")

    def saved(self, kind: Kind, deleted: bool = False) -> dict[str, Path]:
        """By name, the party first. A name that two files share keeps its ending for the second."""
        found: dict[str, Path] = {}
        folder = self.folder(deleted)
        _, _, files = next(os.walk(folder), (folder, [], []))
        for file in sorted(files, key=str.casefold):
            if file.casefold().endswith(_ENDINGS[kind]) and not file.startswith((".", "~")):
                stem = file.rpartition(".")[0]
                name = PARTY if kind == "group" and stem.casefold() == PARTY.casefold() else stem
                found[file if name in found else name] = folder / file
        return dict(sorted(found.items(), key=lambda pair: pair[0] != PARTY))

    def titles(self) -> dict[str, str]:
        """Every scenario, by its name. A saved line-up is not read: it goes by the name that it was saved under."""
        given, built_in = (
            {name: each.title or name for name, each in its.items()} for its in (self._given, self._built_in)
        )
        first = {name: name for name in self.saved("line-up")} | given
        return given | first | {name: title for name, title in built_in.items() if name not in first}

    def scenario(self, name: str) -> tuple[AnyScenario, Cast]:
        """A scenario that was given or is built in has an empty cast."""
        name, saved = _among(name, list(self.titles()), "scenario"), self.saved("line-up")
        if name in self._given or name not in saved:
            return self._given.get(name) or self._built_in[name], Cast()
        scenario, first = load_scenario(saved[name]), decode(read_bytes(saved[name])).partition("\n")[0]
        if not first.startswith(_CAST):
            return scenario, Cast()
        with at(f"{name}: line 1"):
            return scenario, from_table(Cast, parsed(first.removeprefix(_CAST)))

    def group(self, name: str, rules: HouseRules = USUAL_RULES) -> Roster:
        """One with ability scores is read by the classic table in every fight, as it was shown when it was saved."""
        path = self._path("group", name)
        try:
            with suppress(BadInput):
                return load_roster(path, rules)
            return load_roster(path, with_scores(rules))
        except BadInput as error:
            raise BadInput(str(error).removeprefix(f"{path}: ")).at(name) from None

    def text(self, name: str) -> tuple[str | None, str]:
        """A group as it was written, unless it is a workbook, and the version of that."""
        path = self._path("group", name)
        if path.suffix.casefold() == ".xlsx":
            return None, ""
        data = read_bytes(path)
        return decode(data), version_of(data)

    def save_group(self, name: str, text: str, replace: bool, version: str | None = None) -> None:
        """`Stale` if the group is there, and is not at the `version` given."""
        try:
            parse_roster(text, USUAL_RULES)
        except BadInput:
            parse_roster(text, with_scores(USUAL_RULES))
        _check_name(name)
        with self.changing():
            present = _same(name, list(self.saved("group")))
            if present and replace and version not in (None, self.text(present)[1]):
                raise Stale(f"{present} was changed elsewhere while you were editing, so this was not saved")
            self._write("group", name, text.rstrip() + "\n", replace)

    def save_line_up(self, name: str, scenario: AnyScenario, cast: Cast, replace: bool) -> None:
        """Save the scenario under this name, with its cast in a comment on the first line."""
        import tomli_w

        self._check_line_up_name(name)
        comment = f"{_CAST}{json.dumps(to_table(cast))}\n" * (cast != Cast())
        with self.changing():
            self._write("line-up", name, comment + tomli_w.dumps(brief_table(scenario)), replace)

    def rename(self, kind: Kind, name: str, to: str) -> None:
        """Give a saved group or line-up a name that no other has."""
        to = self._check_line_up_name(to) if kind == "line-up" else _check_name(to)
        with self.changing():
            path, saved = self._path(kind, name), self.saved(kind)
            if (taken := _same(to, list(saved))) and saved[taken] != path:
                raise BadInput(f"there is a saved {kind} named {quote(to)} already. Choose another name")
            path.rename(path.with_stem(to))

    def delete(self, kind: Kind, name: str) -> None:
        """Move a saved group or line-up to the deleted ones."""
        with self.changing():
            self._put_away(kind, self._path(kind, name))

    def restore(self, kind: Kind, name: str) -> None:
        """What now has that name changes places with it."""
        with self.changing():
            deleted, saved = self.saved(kind, deleted=True), self.saved(kind)
            path = deleted[_among(name, list(deleted), f"deleted {kind}")]
            name = re.sub(r" #\d+$", "", path.stem)
            if present := _same(name, list(saved)):
                self._put_away(kind, saved[present])
            path.rename(self.folder() / f"{name}{path.suffix}")

    @contextmanager
    def changing(self) -> Iterator[None]:
        """Keep other threads and other servers from changing the folder."""
        with self._lock:
            try:
                self.folder(deleted=True).mkdir(parents=True, exist_ok=True)
                with self._file_lock:
                    yield
            except OSError as error:
                raise BadInput(f"{self.folder()}: can't be changed: {error.strerror}") from None

    def _path(self, kind: Kind, name: str) -> Path:
        saved = self.saved(kind)
        return saved[_among(name, list(saved), f"saved {kind}")]

    def _check_line_up_name(self, name: str) -> str:
        if taken := _same(name, [*self._given, *self._built_in]):
            raise BadInput(f"{quote(taken)} is a scenario already. Choose another name")
        return _check_name(name)

    def _write(self, kind: Kind, name: str, text: str, replace: bool) -> None:
        """The old file is copied away first, so a failed write leaves it in place."""
        name, saved = _check_name(name), self.saved(kind)
        old = saved.get(_same(name, list(saved)) or "")
        if old and not replace:
            raise BadInput(f"there is a saved {kind} named {quote(name)} already. Choose another name")
        if old:
            write_whole(self._free_place(kind, old), old.read_bytes())
        write_whole(path := self.folder() / f"{old.stem if old else name}{_ENDINGS[kind][0]}", text)
        if old and not old.samefile(path):
            old.unlink()

    def _put_away(self, kind: Kind, path: Path) -> None:
        path.rename(self._free_place(kind, path))

    def _free_place(self, kind: Kind, path: Path) -> Path:
        taken, stem, number = {name.casefold() for name in self.saved(kind, deleted=True)}, path.stem, 1
        while stem.casefold() in taken:
            stem = f"{path.stem} #{(number := number + 1)}"
        return self.folder(deleted=True) / f"{stem}{path.suffix}"


def with_scores(rules: HouseRules) -> HouseRules:
    """The same rules, with ability scores read by the classic table."""
    return replace(rules, ability_scores="classic")


def version_of(data: bytes) -> str:
    """It changes whenever the data do."""
    return hashlib.sha256(data).hexdigest()[:16]


def _check_name(name: str) -> str:
    name = str(read_at("name", Annotated[str, Limits(1, 60)], name))
    if _NO_FILE_NAME.search(name):
        raise BadInput(f"{quote(name)} can't be a file's name. Use letters, digits and spaces")
    return name


def _same(name: str, names: Sequence[str]) -> str | None:
    """Not every file system tells capitals from small letters."""
    return next((each for each in names if each.casefold() == name.strip().casefold()), None)


def _among(name: str, names: Sequence[str], what: str) -> str:
    if not names:
        raise BadInput(f"there is no {what}")
    return name if name in names else pick(name, names, what)
