"""Games on shared dice: game number n has the same luck whoever plays it, from either seat."""

from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import Any

import numpy as np

from ...bouts.bout import Bout
from ...bouts.policies import Remembering
from ...rules import CHANCE, Move, Policy, Side
from ...rules.game import draw
from ...solver.outlook import Outlook, unminded_in_step
from ..histories import ByHistory, History

Watcher = Callable[[Side, Any, Sequence[tuple[Move, float]]], None]


def play_match(bout: Bout, policies: Mapping[Side, Policy[Any]], luck: str, watch: Watcher | None = None) -> Outlook:
    """How one game ends. `luck` fixes its dice and its agents' draws. `watch` is shown each decision."""
    game, state = bout.game, bout.start
    policies = {side: each.new_game() if isinstance(each, Remembering) else each for side, each in policies.items()}
    remembering = [policy for policy in policies.values() if isinstance(policy, Remembering)]
    by_history = {side: policy for side, policy in policies.items() if isinstance(policy, ByHistory)}
    for follower in by_history.values():
        follower.restart()
    actions: list[int] = []  # kept only for those
    streams: dict[object, Random] = {}
    unminded = np.zeros(len(Side))

    def stream(*kind: object) -> Random:
        if kind not in streams:
            streams[kind] = Random(f"{luck} {kind}")
        return streams[kind]

    while (mover := game.mover(state)) is not None:
        before, move = state, None
        if mover is CHANCE:
            chances = game.chances(state)
            # A stream for each kind of roll in each round, so that one extra roll doesn't shift all the later ones.
            kind = getattr(state, "round", 0), str(getattr(state, "step", "")), len(chances)
            state = game.after_roll(state, roll := draw(chances, stream(*kind)))
            if by_history:
                actions.append([each for each, _ in chances].index(roll))
        else:
            if mover in by_history:
                choices = by_history[mover].choices_after(History(state, tuple(actions)))
            else:
                choices = policies[mover].choices(state)
            if watch:
                watch(mover, state, choices)
            move = draw(choices, stream(mover.value))
            for policy in remembering:
                policy.see(state, move)
            if by_history:
                actions.append(bout.actions.numbers[move])
            state = game.after(state, move)
        if not bout.minds_all:
            unminded += unminded_in_step(game, bout.motives, before, move, state)
    return Outlook.at(game, state, game.ending(state).result).after_blows(*unminded.tolist())
