"""Backward induction over any game: the plain solver that every fast one is tested against."""

from collections.abc import Callable, Mapping, Sequence
from typing import Generic

from ..rules import CHANCE, BadInput, Game, Move, Policy, Side
from ..rules.game import State
from .motives import Motives
from .outlook import ANY_MARK, TOLERANCE, Outlook, better, blow_discount_in_step, preference

Branch = tuple[State, float, Move | None]  # where it leads, its probability, and the move unless it is a roll


class TooLarge(BadInput):
    """An exact answer would pass the budget. The message says what to shrink."""


class Search(Generic[State]):
    """The subgame-perfect equilibrium of `game`, solved as it is asked about. It is also a `Policy`.

    A side in `fixed` follows that policy and the other responds best; with both fixed, it evaluates the pair exactly.
    A `valuer` gives the outlook of each state at which the search is to stop, and None for the others.
    """

    def __init__(
        self,
        game: Game[State],
        motives: Motives,
        fixed: Mapping[Side, Policy[State]] | None = None,
        most_states: int = 5_000_000,
        valuer: Callable[[State], Outlook | None] | None = None,
    ) -> None:
        self.game = game
        self.motives = motives
        self.fixed = fixed or {}
        self.most_states, self.valuer = most_states, valuer
        self.solved: dict[State, Outlook] = {}
        self._minds_all = motives.target.hurt == motives.grapplers.hurt == 1

    def outlook(self, state: State) -> Outlook:
        """How the game ends from here."""
        solved = self.solved
        # A stack of our own, since a long bidding war is deeper than Python's.
        stack: list[tuple[State, list[Branch[State]] | None]] = [(state, None)]
        while stack:
            here, branches = stack.pop()
            if branches is not None:
                solved[here] = self._back_up(here, branches)
            elif here in solved:
                continue
            elif self.valuer and (known := self.valuer(here)):
                solved[here] = known
            else:
                if len(solved) + len(stack) > self.most_states:
                    raise TooLarge(f"this game has more than {self.most_states:,} positions: too many to search")
                branches = self._branches(here)
                stack.append((here, branches))
                stack.extend((later, None) for later, _, _ in branches if later not in solved)
        return solved[state]

    def options(self, state: State) -> list[tuple[Move, Outlook]]:
        """Each legal move, and how the game ends after it."""
        return [
            (move, self._seen_from(state, move, later, self.outlook(later)))
            for move in self.game.moves(state)
            for later in [self.game.after(state, move)]
        ]

    def choices(self, state: State) -> Sequence[tuple[Move, float]]:
        """The best move."""
        side = self.game.mover(state)
        if not isinstance(side, Side):
            raise ValueError("no side is to move")
        moves, outlooks = zip(*self.options(state), strict=True)
        return [(moves[best_of(outlooks, side, self.motives)], 1.0)]

    def _branches(self, state: State) -> list[Branch[State]]:
        game = self.game
        mover = game.mover(state)
        if mover is None:
            return []
        if mover is CHANCE:
            return [(game.after_roll(state, roll), p, None) for roll, p in game.chances(state)]
        if mover in self.fixed:
            return [(game.after(state, move), p, move) for move, p in self.fixed[mover].choices(state)]
        return [(game.after(state, move), 1.0, move) for move in game.moves(state)]

    def _seen_from(self, state: State, move: Move | None, later: State, outlook: Outlook) -> Outlook:
        if self._minds_all:
            return outlook
        return outlook.after_blows(*blow_discount_in_step(self.game, self.motives, state, move, later))

    def _back_up(self, state: State, branches: list[Branch[State]]) -> Outlook:
        mover = self.game.mover(state)
        if mover is None:
            return Outlook.at(self.game, state, self.game.ending(state).result)
        outlooks = [self._seen_from(state, move, later, self.solved[later]) for later, _, move in branches]
        if len(outlooks) == 1:
            return outlooks[0]
        if mover is CHANCE or mover in self.fixed:
            return Outlook.mixed(zip(outlooks, (p for _, p, _ in branches), strict=True))
        return outlooks[best_of(outlooks, mover, self.motives)]


def best_of(outlooks: Sequence[Outlook], side: Side, motives: Motives) -> int:
    """The place of the outlook that `side` ranks highest; the first, among equals."""
    own, other = motives[side], motives[side.other]
    best, best_value = 0, outlooks[0].value(side, own, ANY_MARK)
    for place, outlook in enumerate(outlooks):
        if outlook == outlooks[best]:
            continue
        value = outlook.value(side, own, ANY_MARK)
        # The value comes first in a preference, and nearly always settles it.
        if value > best_value + TOLERANCE or (
            value >= best_value - TOLERANCE
            and better(preference(outlook, side, own, other), preference(outlooks[best], side, own, other))
        ):
            best, best_value = place, value
    return best
