"""Deleting a fight or a scene, with a way back: its files only move to a folder of their own."""

import shutil
from itertools import count
from pathlib import Path

from ...rules.errors import BadInput
from .places import SCENE_SUFFIX, SUFFIX, deleted_folder, fights_folder, named, newest_first, recent_logs, saved_scenes
from .scenes import SceneFile, scene_of


def deleted_logs() -> list[Path]:
    """The deleted scenes, and the deleted fights that were in none, the one last played first."""
    scenes = newest_first(deleted_folder().glob(f"*{SCENE_SUFFIX}"))
    within = {log for scene in scenes for log in _logs_beside(scene)}
    return newest_first({*scenes, *deleted_folder().glob(f"*{SUFFIX}")} - within)


def every_log() -> list[Path]:
    """All logs: those that were played, those of every scene wherever they are kept, and the deleted ones."""
    scenes = [*saved_scenes(), *deleted_folder().glob(f"*{SCENE_SUFFIX}")]
    logs = [*recent_logs(), *deleted_folder().glob(f"*{SUFFIX}"), *(log for scene in scenes for log in _logs_of(scene))]
    return [*{log.resolve(): log for log in logs if log.is_file()}.values()]


def find_deleted(name: str) -> Path:
    """The path of the deleted log that has this name."""
    return named(name, deleted_logs(), "It is not among the deleted ones")


def delete_log(path: Path) -> Path:
    """Delete a fight, or a scene with the fights that are kept beside it. Give what `restore_log` takes."""
    if scene := scene_of(path):
        raise BadInput(f"{path.stem} is a fight of the scene {scene.stem}, and is deleted only with that scene")
    return _moved(path, deleted_folder())


def restore_log(path: Path) -> Path:
    """Put one of `deleted_logs` back among the saved fights."""
    return _moved(path, fights_folder())


def _logs_of(path: Path) -> list[Path]:
    try:
        return [member.log for member in SceneFile(path).members] if path.suffix == SCENE_SUFFIX else []
    except BadInput:  # a damaged scene can still be deleted
        return []


def _logs_beside(path: Path) -> list[Path]:
    return [log for log in _logs_of(path) if log.parent == path.parent and log.exists()]


def _moved(path: Path, folder: Path) -> Path:
    """Nothing is ever written over. A fight takes a new name if it must, but a scene knows its fights by theirs."""
    logs, suffix = _logs_beside(path), SCENE_SUFFIX if path.suffix == SCENE_SUFFIX else SUFFIX
    if taken := [log.name for log in logs if (folder / log.name).exists()]:
        raise BadInput(f"{folder} has another {taken[0]} already. Move that away first")
    names = (folder / f"{path.stem}{f'-{number}' * (number > 1)}{suffix}" for number in count(1))
    goal = next(name for name in names if not name.exists())
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for old, new in ((path, goal), *((log, folder / log.name) for log in logs)):
            shutil.move(old, new)
    except OSError as error:
        raise BadInput(f"{path}: can't be moved: {error.strerror}") from None
    return goal
