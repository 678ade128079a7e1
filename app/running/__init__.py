"""A fight in progress, apart from any terminal or page."""

from ...files.log import Stale, saved_logs, saved_scenes
from ...files.log.acts import HpRange, Join, Redo, Remove, Rename, SetBonus, SetFirst, SetHp, SetScore, Settings, Undo
from ...files.replay import Row
from .fight import RunningFight, strengths
from .joining import joining
from .requests import Dice, Mend, Play, Replay, Request, Skip, Total
from .scene import Scene
from .view import Choice, View

__all__ = [
    "Choice",
    "Dice",
    "HpRange",
    "Join",
    "Mend",
    "Play",
    "Redo",
    "Remove",
    "Rename",
    "Replay",
    "Request",
    "Row",
    "RunningFight",
    "Scene",
    "SetBonus",
    "SetFirst",
    "SetHp",
    "SetScore",
    "Settings",
    "Skip",
    "Stale",
    "Total",
    "Undo",
    "View",
    "joining",
    "saved_logs",
    "saved_scenes",
    "strengths",
]
