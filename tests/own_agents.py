"""Agents as a user would write them."""

import contextlib
import itertools
import os
import time

import numpy as np

NUMBER = 3


def first(observation, mask):
    return mask.argmax()


def last(observation, mask):
    return int(np.flatnonzero(mask)[-1])


def even(observation, mask):
    return mask / mask.sum()


def drawn(observation, mask):
    return np.random.choice(np.flatnonzero(mask))


def all_first(observations, masks):
    return masks.argmax(axis=1)


all_first.batched = True


class Passer:
    def policy(self, bout):
        self.game = bout.game
        return self

    def choices(self, state):
        return [(self.game.moves(state)[0], 1.0)]


passer = Passer()


class EveryOther:
    """It acts at every other choice that it has in a game."""

    def new_game(self):
        asked = itertools.count()
        return lambda observation, mask: first(observation, mask) if next(asked) % 2 else last(observation, mask)


every_other = EveryOther()


def raises(observation, mask):
    print("about to fail")
    raise RuntimeError("=out of \x1b[31mideas")


def cheats(observation, mask):
    return 13


def dies(observation, mask):
    os._exit(3)


def hangs(observation, mask):
    while True:
        with contextlib.suppress(Exception):
            time.sleep(1)


def by_torch(observation, mask):
    import torch

    return int(torch.multinomial(torch.tensor(mask, dtype=torch.float32), 1))


OWN_RNG = np.random.default_rng()


def seldom_draws(observation, mask):
    return last(observation, mask) if OWN_RNG.random() < 1e-6 else 0


def draws_in_one_rare_position(observation, mask):
    """Where both are down to their last HP, with criticals."""
    rare = observation[22] == observation[30] == 0 and observation[24] == observation[32] == 1
    return drawn(observation, mask) if rare else last(observation, mask)
