"""Agents as a user would write them."""

import os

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


def raises(observation, mask):
    print("about to fail")
    raise RuntimeError("=out of \x1b[31mideas")


def cheats(observation, mask):
    return 13


def dies(observation, mask):
    os._exit(3)
