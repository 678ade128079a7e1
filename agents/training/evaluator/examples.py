"""What the evaluator learns from: its own fights, and positions that the exact solver has valued."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from typing import Any, NamedTuple, cast

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

from ....files.scenario import load_scenario
from ....files.text import write_whole
from ....rules import Move, Side
from ....rules.bhakashal.fight import Fight, Position, Step
from ....rules.bhakashal.fight.conditions import Condition, give
from ....rules.game import fair_dice, play_steps
from ....solver.budget import Work
from ....solver.fight.estimated.fight import EstimatedFight, search_with
from ....solver.fight.estimated.lookahead import is_judged
from ....solver.fight.estimated.network import Network, load_weights, network_of
from ....solver.fight.estimated.playouts import MOST_SEEN, Lesson, Seen, play_out, see
from ....solver.fight.exact.solved import SolvedFight
from ....solver.fight.match import HP, Forecast
from ....solver.fight.random_fights import random_fight
from ....solver.fight.scripted import Scripted

MOTIVE_NUMBERS = ("stake", "wound", "spite", "hurt")
FIGHTS_A_SCENARIO = 5
_EXPLORES = 0.04
_TEACHABLE = Work(0.25, 5e8)
_TAUGHT_ROUNDS = 60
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
    def of(cls, estimate: EstimatedFight, lesson: Lesson, last: Any) -> "Examples":
        seen = np.frombuffer(cast(Any, lesson.seen), _SEEN, lesson.count)
        motives = [[getattr(estimate.motives[side], name) for side in Side] for name in MOTIVE_NUMBERS]
        return cls(
            seen["inputs"]["at"].astype(np.float16),
            seen["health"]["at"][:, HP + 1 : HP + 5].astype(np.float32),
            np.full((len(seen), *np.shape(motives)), motives, np.float32),
            seen["addition"]["at"].astype(np.float32),
            np.asarray(last, np.bool_),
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
    hurt = rng.choice((0.1, 0.3, 0.7))
    hp = [rng.randint(0 if who else 1, left) if rng.random() < hurt else left for who, left in enumerate(setup.hp)]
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
    scenario = load_scenario(random_fight(rng, odd=rng.choice((0.5, 0.5, 1, 3))))
    fight = scenario.setup.fight()
    estimate = EstimatedFight(fight, scenario.motives, network)
    for _ in range(FIGHTS_A_SCENARIO):
        start = random_start(rng, fight) if rng.random() < 0.35 else fight.start()
        start = _with_a_condition(rng, fight, start) if rng.random() < 0.1 else start
        play_out(search_with(network), estimate.match, start.state, rng.getrandbits(62), lesson, Forecast())
        yield Examples.of(estimate, lesson, np.arange(lesson.count) == lesson.count - 1)


def solvable_fight(rng: Random, most: Work = _TEACHABLE) -> SolvedFight:
    """A random fight whose exact solution takes no more work than `most`."""
    while True:
        scenario = load_scenario(random_fight(rng, solvable=True))
        if (solved := SolvedFight(scenario.setup.fight(), scenario.motives)).work().fits(most):
            return solved


def taught(rng: Random, network: Network, lesson: Lesson) -> Iterator[Examples]:
    """Training examples from one random small fight, labelled by the exact solver."""
    solved = solvable_fight(rng)
    game, estimate = solved.game, EstimatedFight(solved.fight, solved.motives, network)
    scripted, positions = Scripted(solved.fight, solved.motives), dict[Position, None]()

    def choose(_: Side, here: Position) -> Move:
        plain = here.step in (Step.BIDDING, Step.RACE, Step.GIVE_UP) or rng.random() < 0.7
        return scripted.choices(here)[0][0] if plain else rng.choice(game.moves(here))

    for attempt in range(_TAUGHT_ROUNDS):
        start = random_start(rng, solved.fight) if attempt else game.start()
        for here, _, later in play_steps(game, start, choose, fair_dice(game, rng)):
            # The free attack is no table's, and takes a search.
            if is_judged(estimate.match, here.state) and (here.step is not Step.FREE_ATTACK or attempt < 3):
                positions[here] = None
            if later.round != start.round:
                break
    lesson.count = 0
    for position, seen in zip(positions, lesson.seen, strict=False):
        see(search_with(network), estimate.match, position.state, lesson)
        seen.addition.at[:] = solved.outlook(position)
    yield Examples.of(estimate, lesson, [True] * lesson.count)


def write_examples(out: str, weights: str, seed: str, played: int, solved: int) -> int:
    """A job: so many scenarios of each kind, into one file. It gives the number of examples."""
    rng, network, lesson = Random(seed), network_of(load_weights(Path(weights))), Lesson(_EXPLORES, MOST_SEEN)
    sources = [self_played] * played + [taught] * solved
    examples = Examples.joined([part for source in sources for part in source(rng, network, lesson)])
    write_whole(Path(out), safetensors.numpy.save(examples._asdict()))
    return len(examples.last)
