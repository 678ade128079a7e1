"""What the evaluator learns from: its own fights."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from typing import Any, NamedTuple, cast

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

from ....files.scenario import load_scenario
from ....files.text import write_whole
from ....rules import Side
from ....rules.bhakashal.fight import Fight, Position, Step
from ....rules.bhakashal.fight.conditions import Condition, give
from ....solver.fight.estimated.fight import EstimatedFight, search_with
from ....solver.fight.estimated.network import Network, load_weights, network_of
from ....solver.fight.estimated.playouts import MOST_SEEN, Lesson, Seen, play_out
from ....solver.fight.match import HP, Forecast
from ....solver.fight.random_fights import random_fight

MOTIVE_NUMBERS = ("stake", "wound", "spite", "hurt")
_FIGHTS, _FOREGONE_FIGHTS = 6, 2  # in a scenario
_FOREGONE = 0.95
_SMALL = 0.3  # the share of scenarios that the exact solver has a place for. Bidding wars decide many of those
_EXPLORES = 0.04
_CONDITIONS = ("numb_arm", "prone", "disoriented", "stunned", "winded", "blinded", "disarmed", "off_balance", "netted")
_SEEN = np.dtype(Seen)


class Examples(NamedTuple):
    """A row a state, in the order of play. Its outlook is its `additions`, plus the next row's unless it is `last`."""

    inputs: NDArray[np.float16]
    health: NDArray[np.float32]  # each side's HP, and then how many of each are below half
    motives: NDArray[np.float32]  # [state, `MOTIVE_NUMBERS`, side]
    additions: NDArray[np.float32]
    last: NDArray[np.bool_]

    @classmethod
    def of(cls, estimate: EstimatedFight, lesson: Lesson) -> "Examples":
        seen = np.frombuffer(cast(Any, lesson.seen), _SEEN, lesson.count)
        motives = [[getattr(estimate.motives[side], name) for side in Side] for name in MOTIVE_NUMBERS]
        return cls(
            seen["inputs"]["at"].astype(np.float16),
            seen["health"]["at"][:, HP + 1 : HP + 5].astype(np.float32),
            np.full((len(seen), *np.shape(motives)), motives, np.float32),
            seen["addition"]["at"].astype(np.float32),
            np.arange(len(seen)) == len(seen) - 1,
        )

    @classmethod
    def joined(cls, parts: Sequence["Examples"]) -> "Examples":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    @classmethod
    def load(cls, path: Path) -> "Examples":
        return cls(**safetensors.numpy.load_file(path))


def random_start(rng: Random, fight: Fight) -> Position:
    """The start of any round, with wounds and holds that play alone would seldom come to."""
    setup, encounter = fight.setup, fight.setup.encounter
    hurt, least = rng.choice((0.2, 0.5, 0.9)), rng.choice((0, 0.45))  # most paying stops near half
    hp = [rng.randint(int(least * left), left) if rng.random() < hurt else left for left in setup.hp]
    hp[0] = max(1, hp[0])
    hp[1] = hp[1] or (0 if any(hp[who] for who in setup.gang) else 1)
    rolling = setup.first_to_roll([who for who in setup.gang if hp[who]])
    holders = [who for who in rolling if rng.random() < 0.85] * (rng.random() < 0.5)
    boosts = rng.randint(0, setup.target.boost_tries) * (rng.random() < 0.4)
    number, pursuits = rng.randint(1, encounter.rounds), rng.randint(0, encounter.pursuits)
    return fight.at_round(number, hp, holders, boosts, pursuits, held_for=rng.randint(1, encounter.secure or 1))


def _with_a_condition(rng: Random, fight: Fight, position: Position) -> Position:
    """Only at the start of a free round, where no condition can have taken a move away."""
    who, condition = rng.choice([0, *position.standing[:4]]), Condition[rng.choice(_CONDITIONS).upper()]
    if position.step is not Step.GIVE_UP or fight.setup.house_rules.effects != "full":
        return position
    return fight.changed(position, lambda facts, state: give(facts.log, state, who, condition))


def self_played(rng: Random, network: Network, lesson: Lesson) -> Iterator[Examples]:
    """Training examples from fights that the evaluator plays against itself, in one random scenario."""
    scenario = load_scenario(random_fight(rng, rng.choice((0.5, 0.5, 1, 3)), solvable=rng.random() < _SMALL))
    fight = scenario.setup.fight()
    estimate = EstimatedFight(fight, scenario.motives, network)
    foregone = max(estimate.outlook_ahead(fight.start()).p.values()) > _FOREGONE
    for number in range(_FOREGONE_FIGHTS if foregone else _FIGHTS):
        start = random_start(rng, fight) if number % 2 else fight.start()
        start = _with_a_condition(rng, fight, start) if rng.random() < 0.1 else start
        play_out(search_with(network), estimate.match, start.state, rng.getrandbits(62), lesson, Forecast())
        yield Examples.of(estimate, lesson)


def write_examples(out: str, weights: str, seed: str, scenarios: int) -> int:
    """A job: the examples from so many scenarios, into one file. It gives the number of fights."""
    rng, network, lesson = Random(seed), network_of(load_weights(Path(weights))), Lesson(_EXPLORES, MOST_SEEN)
    fights = [fight for _ in range(scenarios) for fight in self_played(rng, network, lesson)]
    write_whole(Path(out), safetensors.numpy.save(Examples.joined(fights)._asdict()))
    return len(fights)
