"""A fight in progress, apart from any terminal or page."""

from ...files.log import Stale, saved_logs
from ...files.log.acts import HpRange, Join, Redo, Remove, SetBonus, SetFirst, SetHp, SetScore, Settings, Undo
from .fight import RunningFight, strengths
from .requests import Dice, Play, Request, Skip, Total
from .view import Choice, Row, Tip, View

__all__ = [
    "Choice",
    "Dice",
    "HpRange",
    "Join",
    "Play",
    "Redo",
    "Remove",
    "Request",
    "Row",
    "RunningFight",
    "SetBonus",
    "SetFirst",
    "SetHp",
    "SetScore",
    "Settings",
    "Skip",
    "Stale",
    "Tip",
    "Total",
    "Undo",
    "View",
    "saved_logs",
    "strengths",
]
