"""Training the evaluator."""

from random import Random

import numpy as np
import torch

from grapplewise.agents.training.evaluator import learning
from grapplewise.agents.training.evaluator.examples import Examples
from grapplewise.agents.training.evaluator.run import Schedule, train_evaluator
from grapplewise.files import load_scenario
from grapplewise.solver.fight.estimated.limits import unfamiliar
from grapplewise.solver.fight.estimated.network import load_weights
from grapplewise.solver.fight.random_fights import random_fight


def test_a_tiny_run_learns_and_goes_on_from_where_it_stopped(tmp_path, monkeypatch):
    monkeypatch.setattr(learning, "_BATCH", 256)
    schedule = Schedule(stages=1, scenarios=1500)
    train_evaluator(tmp_path, schedule, workers=0)
    made = {path: path.stat().st_mtime_ns for path in tmp_path.glob("*-*")}
    train_evaluator(tmp_path, schedule._replace(stages=2, scenarios=400), workers=0)
    assert made == {path: path.stat().st_mtime_ns for path in made}
    assert (tmp_path / "stage-2.safetensors").exists()
    unseen = Examples.joined([*map(Examples.load, tmp_path.glob("examples-2-*"))])
    before, after = (learning.error(load_weights(tmp_path / f"stage-{stage}.safetensors"), unseen) for stage in (0, 1))
    assert after < 0.9 * before


def test_each_state_is_taught_the_rest_of_its_own_fight_and_no_other():
    outlooks, additions = torch.tensor([[10.0], [20], [30], [40]]), torch.tensor([[1.0], [2], [3], [4]])
    returns = learning._returns(outlooks, additions, torch.tensor([False, False, True, True]))
    second = 2 + 0.75 * 3 + 0.25 * 30
    assert np.allclose(returns[:, 0], [1 + 0.75 * second + 0.25 * 20, second, 3, 4])


def test_training_covers_what_is_called_familiar_and_little_else():
    rng = Random(0)
    fights = [load_scenario(random_fight(rng)) for _ in range(300)]
    assert sum(bool(unfamiliar(fight.setup, fight.motives)) for fight in fights) < 10
    assert {part for fight in fights for part in fight.setup.extensions} == {
        "more than 4 grapplers",
        "allies",
        "melee",
        "binding (secure)",
        "spell that wins",
        "coils (hold_damage)",
    }
