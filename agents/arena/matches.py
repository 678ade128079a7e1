"""Games on shared dice: game number n has the same luck whoever plays it, from either seat."""

from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import Any

from ...bouts.bout import Bout
from ...rules import CHANCE, Move, Policy, Side
from ...rules.game import draw
from ...solver.outlook import Outlook

Watcher = Callable[[Side, Any, Sequence[tuple[Move, float]]], None]


def play_match(bout: Bout, policies: Mapping[Side, Policy[Any]], luck: str, watch: Watcher | None = None) -> Outlook:
    """How one game ends. `luck` fixes its dice and its agents' draws. `watch` is shown each decision."""
    game, state = bout.game, bout.start
    streams: dict[object, Random] = {}

    def stream(*kind: object) -> Random:
        if kind not in streams:
            streams[kind] = Random(f"{luck} {kind}")
        return streams[kind]

    while (mover := game.mover(state)) is not None:
        if mover is CHANCE:
            chances = game.chances(state)
            # A stream for each kind of roll in each round, so that one extra roll doesn't shift all the later ones.
            kind = getattr(state, "round", 0), str(getattr(state, "step", "")), len(chances)
            state = game.after_roll(state, draw(chances, stream(*kind)))
        else:
            choices = policies[mover].choices(state)
            if watch:
                watch(mover, state, choices)
            state = game.after(state, draw(choices, stream(mover.value)))
    return Outlook.at(game, state, game.ending(state).result)
