"""`grapplewise fights`."""

import time
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from ...rules.errors import BadInput, printable
from ..options import Json, print_json

_NAME = "A fight or a scene: its name in the list, or its file."


def command(
    name: Annotated[str | None, typer.Argument(metavar="NAME", help=_NAME, show_default=False)] = None,
    rename: Annotated[str | None, typer.Option(metavar="TITLE", help="Give it another title.")] = None,
    delete: Annotated[bool, typer.Option("--delete", help="Move it to the deleted ones.")] = False,
    restore: Annotated[bool, typer.Option("--restore", help="Bring it back from the deleted ones.")] = False,
    deleted: Annotated[bool, typer.Option("--deleted", help="List the deleted ones.")] = False,
    as_json: Json = False,
) -> None:
    """List your saved fights and scenes, or rename, delete or restore one.

    To go on with one: grapplewise play --resume NAME
    """
    from ...files import log
    from ...files.log.places import SCENE_SUFFIX, newest_first
    from ...files.log.scenes import SceneFile
    from ...files.replay import Journal
    from ..running import Rename

    asked = sum([rename is not None, delete, restore])
    if asked > 1 or (asked and name is None):
        raise BadInput("name one fight, and give one of --rename, --delete and --restore")
    if name is None:
        paths = log.deleted_logs() if deleted else newest_first([*log.recent_logs(), *log.saved_scenes()])
        return _show(paths, as_json, "No fight has been deleted." if deleted else "No fight has been saved yet.")
    path = log.find_deleted(name) if restore or deleted else log.find_log(name, built_in=False, scenes=True)
    if not restore and path.suffix != SCENE_SUFFIX and path.suffix != log.SUFFIX:
        Journal(path)  # only a log may be deleted or added to
    if rename is not None and path.suffix == SCENE_SUFFIX:
        SceneFile(path).rename(rename)
    elif rename is not None:
        Journal(path).add(Rename(rename))
    elif restore:
        path = log.restore_log(path)
    elif delete:
        path = log.delete_log(path)
    _show([path], as_json)
    if delete and not as_json:
        print(f"Deleted. To bring it back: grapplewise fights {printable(path.stem)} --restore")
    return None


def _show(paths: Sequence[Path], as_json: bool, otherwise: str = "") -> None:
    from ...reports.columns import columns
    from ..running.summary import summary

    found = [*map(summary, paths)]
    if as_json:
        print_json({"fights": [{**each._asdict(), "path": str(each.path)} for each in found]})
        return
    rows = [
        (each.name, time.strftime("%Y-%m-%d %H:%M", time.localtime(each.played)), each.title, each.standing)
        for each in found
    ]
    print(
        "\n".join(columns([("Name", "Last played", "Title", "Standing"), *rows], align="<", indent=0))
        if rows
        else otherwise
    )
