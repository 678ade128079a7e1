import numpy as np
import pytest

from grapplewise.agents.arena.exact import pair_outlook
from grapplewise.agents.registry import make_policy
from grapplewise.envs import BoutVecEnv, get_task
from grapplewise.rules import BadInput, Side

BOUT = get_task("duel-bid-v0").bout


class Passer:
    def __init__(self, action=0):
        self.action, self.batches = action, []

    def act(self, observations, masks, rng):
        assert observations.shape == (len(masks), BOUT.encoder.size) and (masks.sum(axis=1) > 1).all()
        self.batches.append(len(masks))
        return np.full(len(masks), self.action)


def run(opponent, side="either", seed=0, steps=40, bouts=(BOUT,)):
    """The return of each episode that a random learner finishes, in each environment."""
    env, rng = BoutVecEnv(bouts, 64, side, [opponent]), np.random.default_rng(0)
    env.seed(seed)
    env.reset()
    running, returns = np.zeros(64), [[] for _ in range(64)]
    for _ in range(steps):
        masks = np.stack(env.env_method("action_masks"))
        assert masks.any(axis=1).all()
        _, rewards, dones, infos = env.step((rng.random(masks.shape) * masks).argmax(axis=1))
        running += rewards
        for index, info in enumerate(infos):
            assert not info["illegal_action"] and ("terminal_observation" in info) == dones[index]
            if dones[index]:
                returns[index].append(running[index])
                running[index] = 0
    return returns


@pytest.mark.parametrize("side", Side)
@pytest.mark.parametrize("opponent", ["all-in", "taught"])
def test_its_mean_return_is_the_exact_one(opponent, side):
    returns = np.array([each[:12] for each in run(opponent, side, steps=12 * 8)])
    policies = {side: make_policy("random", BOUT), side.other: make_policy(opponent, BOUT)}
    exact = BOUT.worth(pair_outlook(BOUT, policies), side)
    assert returns.mean() == pytest.approx(exact, abs=3 * returns.std() / returns.size**0.5)


def test_an_opponents_network_is_called_on_batches():
    passer = Passer()
    run(passer)
    assert len(passer.batches) <= 3 * 40 and np.mean(passer.batches) > 10


def test_a_seed_fixes_the_run():
    bouts = get_task("rosters-bid-v0").bouts[:5]
    first, again, other = (run("random", seed=seed, steps=8, bouts=bouts) for seed in (1, 1, 2))
    assert first == again != other


def test_an_opponents_masked_action_is_refused():
    with pytest.raises(BadInput, match="action 13, which is masked"):
        run(Passer(13))
