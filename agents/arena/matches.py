"""Games on shared dice: game number n has the same luck whoever plays it, from either seat."""

from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import Any

import numpy as np

from ...rules import Move, Policy, Side
from ...rules.game import draw, play_steps
from ...solver.outlook import Outlook, blow_discount_in_step
from ...solver.play.bout import Bout
from ...solver.play.policies import Remembering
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
    blow_discount = np.zeros(len(Side))

    def stream(*kind: object) -> Random:
        if kind not in streams:
            streams[kind] = Random(f"{luck} {kind}")
        return streams[kind]

    def roll(here: Any) -> int:
        chances = game.chances(here)
        # A stream for each kind of roll in each round, so that one extra roll doesn't shift all the later ones.
        shown = draw(chances, stream(getattr(here, "round", 0), str(getattr(here, "step", "")), len(chances)))
        if by_history:
            actions.append([each for each, _ in chances].index(shown))
        return shown

    def choose(side: Side, here: Any) -> Move:
        if side in by_history:
            choices = by_history[side].choices_after(History(here, tuple(actions)))
        else:
            choices = policies[side].choices(here)
        if watch:
            watch(side, here, choices)
        move = draw(choices, stream(side.value))
        for policy in remembering:
            policy.see(here, move)
        if by_history:
            actions.append(bout.actions.numbers[move])
        return move

    for before, move, state in play_steps(game, bout.start, choose, roll):
        if not bout.minds_all:
            blow_discount += blow_discount_in_step(game, bout.motives, before, move, state)
    return Outlook.at(game, state, game.ending(state).result).after_blows(*blow_discount.tolist())
