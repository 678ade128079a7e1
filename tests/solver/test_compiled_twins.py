"""Compiled code beside the Python that it follows."""

import json
from collections import Counter
from random import Random

import numpy as np
import pytest
import torch
from support import DATA, scenario

from grapplewise.agents.training.evaluator.learning import forward
from grapplewise.files import load_scenario
from grapplewise.rules import CHANCE, PASS, Move, Side
from grapplewise.rules.bhakashal.fight import Step
from grapplewise.rules.bhakashal.fight.moves import move_of
from grapplewise.rules.compiled import load
from grapplewise.rules.game import draw
from grapplewise.solver import Outlook
from grapplewise.solver.fight.dice import Rng, throw
from grapplewise.solver.fight.estimated import network
from grapplewise.solver.fight.estimated.inputs import SIZE, Inputs
from grapplewise.solver.fight.estimated.rolls import chance_of
from grapplewise.solver.fight.exact.solved import SolvedFight
from grapplewise.solver.fight.match import Moves, list_moves, match_of
from grapplewise.solver.fight.random_fights import random_fight
from grapplewise.solver.solved import SolvedGame

SOLVED = json.loads((DATA / "solved-fights.json").read_text())


def positions(count, seed):
    """Of random fights in which any legal move is made, the solved game's or not."""
    load()
    rng = Random(seed)
    for _ in range(count):
        case = load_scenario(random_fight(rng, odd=4))
        fight = case.setup.fight()
        game, match, here = SolvedGame(fight, case.motives), match_of(fight, case.motives), fight.start()
        while (mover := fight.mover(here)) is not None:
            yield game, match, here
            if mover is CHANCE:
                here = fight.after_roll(here, draw(fight.chances(here), rng))
            else:
                here = fight.after(here, PASS if here.step is Step.GIVE_UP else rng.choice(fight.moves(here)))


def test_the_solved_games_moves():
    removed, moves = set(), Moves()
    for game, match, here in positions(200, 0):
        if game.mover(here) is not CHANCE:
            list_moves(match, here.state, moves)
            assert [*map(move_of, moves.at[: moves.count])] == game.moves(here)
            removed |= {move.verb for move in game.engine.moves(here) if move not in game.moves(here)}
    assert removed == {"pay", "lower", "flee", "give_up"}


def test_the_dice_and_their_chances():
    kinds = {}
    for game, _, here in positions(200, 1):
        if game.mover(here) is CHANCE:
            kinds.setdefault(tuple(game.chances(here)), here)
    assert {Step.TIE, Step.EFFECT_ROLL, Step.DAMAGE} <= {here.step for here in kinds.values()}
    rng, count = Rng(), 3000
    for chances, here in kinds.items():
        assert [chance_of(here.state, roll) for roll, _ in chances] == pytest.approx([p for _, p in chances], abs=1e-12)
        thrown = Counter(throw(here.state, rng) for _ in range(count))
        assert set(thrown) <= set(dict(chances))
        assert all(abs(thrown[roll] - count * p) < 1 + 4.5 * (count * p * (1 - p)) ** 0.5 for roll, p in chances)


def test_the_chances_of_the_most_dice():
    fight = scenario({"level": 9, "weapon": {"damage": "20d100"}}, house_rules={"effects": "simple"}).setup.fight()
    here = fight.after_roll(fight.after(fight.at_step(fight.start(), Step.FREE_ATTACK), Move("strike", 0, 1)), 19)
    rolls, chances = zip(*fight.chances(here), strict=True)
    assert len(rolls) == 1981
    assert [chance_of(here.state, roll) for roll in rolls] == pytest.approx(chances, rel=1e-6)


def test_the_networks_outputs():
    load()
    weights, rng, outputs = network.load_weights(network.SHIPPED), np.random.default_rng(0), network.Row()
    for share in (0, 0.1, 0.5, 1):
        numbers, inputs = np.float32(rng.normal(size=SIZE) * (rng.random(SIZE) < share)), Inputs()
        inputs.at[:SIZE] = numbers.tolist()
        network.network_outputs(network.shipped_network(), inputs, outputs)
        clipped = torch.from_numpy(numbers.clip(weights["least"], weights["most"]))
        (expected,) = forward({name: torch.tensor(array) for name, array in weights.items()}, clipped[None]).numpy()
        assert outputs.at[: network.OUTPUTS] == pytest.approx(expected, rel=1e-4, abs=1e-4)


@pytest.mark.parametrize("case", SOLVED, ids=map(str, range(len(SOLVED))))
def test_a_fight_that_was_solved_before_has_the_same_exact_answer(case):
    found, answer = load_scenario(case["scenario"]), case["answer"]
    fight = found.setup.fight()
    outlook, since = SolvedFight(fight, found.motives).outlook(fight.start()), Outlook.at(fight, fight.start())
    assert outlook.p == pytest.approx(answer["p"], abs=1e-9)
    for side in Side:
        assert outlook.value(side, found.motives[side], since) == pytest.approx(answer["value"][side], abs=1e-9)
        assert outlook.hp_lost(side, since) == pytest.approx(answer["hp_lost"][side], abs=1e-9)
