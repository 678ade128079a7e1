"""Names that are on their way out."""

from .estimated.fight import EstimatedFight

RoughFight = RoughHabits = EstimatedFight
