"""The scenarios and groups of fighters that the page may name. It never gives a path."""

import re
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Literal

from ...files.folders import data_folder
from ...files.roster import Roster, load_roster, parse_roster
from ...files.scenario import built_in_scenarios, load_scenario, save_scenario
from ...files.tables import read_at
from ...files.text import decode, read_bytes, write_whole
from ...rules import BadInput
from ...rules.bhakashal import HouseRules
from ...rules.errors import pick, quote
from ...rules.fields import Limits
from ...solver.scenario import AnyScenario

Kind = Literal["group", "line-up"]

PARTY = "Party"
# A group is read again by each fight's own rules. These refuse the least.
ANY_RULES = HouseRules(ability_scores="classic")

_ENDINGS: dict[Kind, tuple[str, ...]] = {"group": (".txt", ".csv", ".tsv", ".md", ".xlsx"), "line-up": (".toml",)}
# What some file system refuses, or reads as something else. After a #, a roster's name picks from it.
_NO_FILE_NAME = re.compile(r'[\\/:*?"<>|#]|^[.~]|\.$|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)', re.I)


class Library:
    """Groups are roster files and line-ups are scenario files, in one folder that people may also edit by hand.

    `files` are further scenarios to offer. What is deleted or replaced moves to a folder within, and can come back.
    """

    def __init__(self, files: Sequence[Path] = ()) -> None:
        self._lock = threading.Lock()
        self._given: dict[str, AnyScenario] = {}
        for path in dict.fromkeys(files):
            if path.stem in self._given:
                raise BadInput(f"{path}: another file is named {path.stem} too. Rename one of them")
            self._given[path.stem] = load_scenario(path)
        self._built_in = {name: load_scenario(name) for name in built_in_scenarios()}

    @staticmethod
    def folder(deleted: bool = False) -> Path:
        return data_folder() / "library" / ("deleted" if deleted else "")

    def saved(self, kind: Kind, deleted: bool = False) -> dict[str, Path]:
        """By name, the party first. A name that two files share keeps its ending for the second."""
        found: dict[str, Path] = {}
        for path in sorted(self.folder(deleted).glob("[!.~]*"), key=lambda path: path.name.casefold()):
            if path.suffix.casefold() in _ENDINGS[kind] and path.is_file():
                name = PARTY if kind == "group" and path.stem.casefold() == PARTY.casefold() else path.stem
                found[path.name if name in found else name] = path
        return dict(sorted(found.items(), key=lambda pair: pair[0] != PARTY))

    def scenario_names(self) -> list[str]:
        return list(dict.fromkeys([*self._given, *self.saved("line-up"), *self._built_in]))

    def scenario(self, name: str) -> AnyScenario:
        name, saved = _among(name, self.scenario_names(), "scenario"), self.saved("line-up")
        return self._given.get(name) or (load_scenario(saved[name]) if name in saved else self._built_in[name])

    def group(self, name: str, rules: HouseRules = ANY_RULES) -> Roster:
        saved = self.saved("group")
        path = saved[name := _among(name, list(saved), "saved group")]
        try:
            return load_roster(path, rules)
        except BadInput as error:
            raise BadInput(str(error).removeprefix(f"{path}: ")).at(name) from None

    def text(self, name: str) -> str | None:
        """A group as it was written, unless it is a workbook."""
        path = self.saved("group")[name]
        return None if path.suffix.casefold() == ".xlsx" else decode(read_bytes(path))

    def save_group(self, name: str, text: str, replace: bool) -> Roster:
        roster = parse_roster(text, ANY_RULES)
        with self._replacing("group", name, replace) as path:
            write_whole(path, text.rstrip() + "\n")
        return roster

    def save_line_up(self, name: str, scenario: AnyScenario, replace: bool) -> None:
        if taken := _same(name, [*self._given, *self._built_in]):
            raise BadInput(f"{quote(taken)} is a scenario already. Choose another name")
        with self._replacing("line-up", name, replace) as path:
            save_scenario(scenario, path)

    def delete(self, kind: Kind, name: str) -> None:
        with self._changing():
            saved = self.saved(kind)
            self._put_away(kind, saved[_among(name, list(saved), f"saved {kind}")])

    def restore(self, kind: Kind, name: str) -> None:
        """What now has that name changes places with it."""
        with self._changing():
            deleted, saved = self.saved(kind, deleted=True), self.saved(kind)
            path = deleted[_among(name, list(deleted), f"deleted {kind}")]
            name = re.sub(r" #\d+$", "", path.stem)
            if present := _same(name, list(saved)):
                self._put_away(kind, saved[present])
            path.rename(self.folder() / f"{name}{path.suffix}")

    @contextmanager
    def _replacing(self, kind: Kind, name: str, replace: bool) -> Iterator[Path]:
        """The path to write. The old file is copied away first, so a failed write leaves it in place."""
        name = read_at("name", Annotated[str, Limits(1, 60)], name)
        if _NO_FILE_NAME.search(name):
            raise BadInput(f"{quote(name)} can't be a file's name. Use letters, digits and spaces")
        with self._changing():
            saved = self.saved(kind)
            old = saved.get(_same(name, list(saved)) or "")
            if old and not replace:
                raise BadInput(f"there is a saved {kind} named {quote(name)} already. Choose another name")
            if old:
                write_whole(self._free_place(kind, old), old.read_bytes())
            path = self.folder() / f"{old.stem if old else name}{_ENDINGS[kind][0]}"
            yield path
            if old and not old.samefile(path):
                old.unlink()

    @contextmanager
    def _changing(self) -> Iterator[None]:
        with self._lock:
            try:
                self.folder(deleted=True).mkdir(parents=True, exist_ok=True)
                yield
            except OSError as error:
                raise BadInput(f"{self.folder()}: can't be changed: {error.strerror}") from None

    def _put_away(self, kind: Kind, path: Path) -> None:
        path.rename(self._free_place(kind, path))

    def _free_place(self, kind: Kind, path: Path) -> Path:
        taken, stem, number = list(self.saved(kind, deleted=True)), path.stem, 1
        while _same(stem, taken):
            stem = f"{path.stem} #{(number := number + 1)}"
        return self.folder(deleted=True) / f"{stem}{path.suffix}"


def _same(name: str, names: Sequence[str]) -> str | None:
    """Not every file system tells capitals from small letters."""
    return next((each for each in names if each.casefold() == name.strip().casefold()), None)


def _among(name: str, names: Sequence[str], what: str) -> str:
    if not names:
        raise BadInput(f"there is no {what}")
    return name if name in names else pick(name, names, what)
