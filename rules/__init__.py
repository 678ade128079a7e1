"""The games: immutable states, moves, chance and house rules, all behind one interface."""

from .errors import BadInput
from .game import CHANCE, PASS, Ending, Game, Health, Move, Policy, Result, Side

__all__ = ["CHANCE", "PASS", "BadInput", "Ending", "Game", "Health", "Move", "Policy", "Result", "Side"]
