"""Training the evaluator."""

from random import Random

import numpy as np
import torch

from grapplewise.agents.training.evaluator import learning
from grapplewise.agents.training.evaluator.run import Schedule, stage_examples, train_evaluator
from grapplewise.files import load_scenario
from grapplewise.solver.fight.estimated.limits import unfamiliar
from grapplewise.solver.fight.estimated.network import load_weights
from grapplewise.solver.fight.random_fights import random_fight


def test_a_tiny_run_learns_and_goes_on_from_where_it_stopped(tmp_path, monkeypatch):
    monkeypatch.setattr(learning, "_BATCH", 64)
    schedule = Schedule(stages=1, played=480, solved=2)
    train_evaluator(tmp_path, schedule, workers=0)
    made = {path: path.stat().st_mtime_ns for path in tmp_path.glob("*-*")}
    trained = load_weights(train_evaluator(tmp_path, schedule._replace(stages=2, played=16), workers=0))
    assert made == {path: path.stat().st_mtime_ns for path in made}
    assert (tmp_path / "stage-2.safetensors").exists()
    # A run this small is within luck of its start on new fights, so it is judged on its own.
    seen = stage_examples(tmp_path, 2)
    assert learning.error(trained, seen) < 0.8 * learning.error(load_weights(tmp_path / "stage-0.safetensors"), seen)


def test_each_state_is_taught_the_rest_of_its_own_fight_and_no_other():
    outlooks, additions = torch.tensor([[10.0], [20], [30], [40]]), torch.tensor([[1.0], [2], [3], [4]])
    returns = learning._returns(outlooks, additions, torch.tensor([False, False, True, True]))
    second = 2 + 0.7 * 3 + 0.3 * 30
    assert np.allclose(returns[:, 0], [1 + 0.7 * second + 0.3 * 20, second, 3, 4])


def test_training_covers_what_is_called_familiar_and_little_else():
    rng = Random(0)
    fights = [load_scenario(random_fight(rng)) for _ in range(300)]
    assert sum(bool(unfamiliar(fight.setup, fight.motives)) for fight in fights) < 10
    assert {part for fight in fights for part in fight.setup.extensions} == {
        "mob of more than 4 grapplers",
        "allies",
        "melee",
        "binding (secure)",
        "spell that wins",
        "coils (hold_damage)",
    }
