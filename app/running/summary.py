"""A saved fight or scene, in a line."""

from pathlib import Path
from typing import NamedTuple

from ...files.log.places import SCENE_SUFFIX
from ...files.log.scenes import SceneFile
from ...files.replay import Journal
from ...reports.words import counted
from ...rules import BadInput
from .view import View


class Summary(NamedTuple):
    """A saved fight or scene, as a list shows it.

    `open` says that there is more to play. `played` is when it was last added to, in seconds from 1970.
    """

    name: str
    path: Path
    title: str
    standing: str
    open: bool
    played: float


def summary(path: Path) -> Summary:
    """One that can't be read has the cause as its standing."""
    played = path.stat().st_mtime
    try:
        if path.suffix == SCENE_SUFFIX:
            scene = SceneFile(path)
            going = sum(not Journal(member.log).history.now.over for member in scene.members)
            standing = (
                f"a scene of {counted(len(scene.members), 'fight')}, {f'{going} unfinished' if going else 'all over'}"
            )
            played = max(played, *(member.log.stat().st_mtime for member in scene.members))
            return Summary(path.stem, path, scene.title, standing, bool(going), played)
        view = View(Journal(path).history)
    except BadInput as error:
        return Summary(path.stem, path, path.stem, str(error).removeprefix(f"{path}: ").splitlines()[0], False, played)
    return Summary(path.stem, path, view.title, view.progress, not view.ending, played)
