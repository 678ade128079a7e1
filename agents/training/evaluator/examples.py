"""What the evaluator learns from: its own fights, and positions that the exact solver has valued."""

import gc
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

from ....files.text import write_whole
from ....rules import CHANCE, Side
from ....rules.bhakashal.fight import State, Step
from ....rules.game import draw
from ....solver.budget import Work
from ....solver.fight.estimated.fight import EstimatedFight
from ....solver.fight.estimated.network import Weights, load_weights
from ....solver.fight.estimated.playouts import play
from ....solver.fight.exact.solved import SolvedFight
from ....solver.fight.scripted import Scripted
from .fights import random_fight, random_start, with_a_condition

MOTIVE_NUMBERS = ("stake", "wound", "spite", "hurt")
_EXPLORES = 0.06
_TEACHABLE = Work(0.2, 5e8)
_TAUGHT_ROUNDS = 24


class Examples(NamedTuple):
    """A row a state, in the order of play. Its outlook is its `additions`, plus the next row's unless it is `last`."""

    inputs: NDArray[np.float16]
    health: NDArray[np.float32]
    motives: NDArray[np.float32]  # [state, `MOTIVE_NUMBERS`, side]
    additions: NDArray[np.float32]
    last: NDArray[np.bool_]

    @classmethod
    def of(cls, estimate: EstimatedFight, states: Sequence[State], additions: Any, last: Any) -> "Examples":
        motives = [[getattr(estimate.motives[side], name) for side in Side] for name in MOTIVE_NUMBERS]
        return cls(
            estimate.evaluator.inputs.of(states).astype(np.float16),
            estimate.evaluator.health(states).astype(np.float32),
            np.tile(np.array(motives, np.float32), (len(states), 1, 1)),
            np.asarray(additions, np.float32),
            np.asarray(last, np.bool_),
        )

    @classmethod
    def joined(cls, parts: Sequence["Examples"]) -> "Examples":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    @classmethod
    def load(cls, path: Path) -> "Examples":
        return cls(**safetensors.numpy.load_file(path))


def self_played(rng: Random, weights: Weights) -> Iterator[Examples]:
    scenario = random_fight(rng)
    fight = scenario.setup.fight()
    estimate = EstimatedFight(fight, scenario.motives, weights)
    start = random_start(rng, fight) if rng.random() < 0.35 else fight.start()
    start = with_a_condition(rng, fight, start) if rng.random() < 0.15 else start
    states, additions, ending = play(estimate, start, lambda _: rng.random(), rng, _EXPLORES)
    if states:
        additions[-1] += ending
        yield Examples.of(estimate, states, additions[1:], np.arange(len(states)) == len(states) - 1)


def solvable_fight(rng: Random, most: Work = _TEACHABLE) -> SolvedFight:
    while True:
        scenario = random_fight(rng, solvable=True)
        if (solved := SolvedFight(scenario.setup.fight(), scenario.motives)).work().fits(most):
            return solved


def taught(rng: Random, weights: Weights) -> Iterator[Examples]:
    solved = solvable_fight(rng)
    game, estimate = solved.game, EstimatedFight(solved.fight, solved.motives, weights)
    scripted, states = Scripted(game), dict[State, None]()
    for attempt in range(_TAUGHT_ROUNDS):
        state = random_start(rng, solved.fight) if attempt else game.start()
        first_round = state.round
        while (mover := game.mover(state)) is not None and state.round == first_round:
            # The free attack is no table's, and takes a search.
            if estimate.knows(state) and not state.now.scores and (state.step is not Step.FREE_ATTACK or attempt < 2):
                states[state] = None
            if mover is CHANCE:
                state = game.after_roll(state, draw(game.chances(state), rng))
            else:
                plain = state.step in (Step.BIDDING, Step.RACE, Step.GIVE_UP) or rng.random() < 0.7
                state = game.after(state, scripted.choices(state)[0][0] if plain else rng.choice(game.moves(state)))
    if listed := list(states):
        yield Examples.of(estimate, listed, solved.searched(listed), [True] * len(listed))


def write_examples(out: str, weights: str, seed: str, played: int, solved: int) -> int:
    """A job: so many scenarios of each kind, into one file. It gives the number of examples."""
    rng, network = Random(seed), load_weights(Path(weights))
    gc.freeze()  # searches make many tuples, and each collection would go through all of torch
    sources = [self_played] * played + [taught] * solved
    examples = Examples.joined([part for source in sources for part in source(rng, network)])
    write_whole(Path(out), safetensors.numpy.save(examples._asdict()))
    return len(examples.last)
