"""Seeded random fights, and a digest of all that a playthrough shows."""

import hashlib

from grapplewise.files import load_scenario
from grapplewise.rules import CHANCE, Move
from grapplewise.rules.bhakashal.fight import Step
from grapplewise.rules.game import draw
from grapplewise.solver.fight.random_fights import random_fight


def random_scenario(rng, **rules):
    """With far more of the odd keys and house rules than tables have, and more criticals."""
    table = random_fight(rng, odd=rng.choice((4, 8)))
    for fighter in (table["target"], *table["grapplers"]):
        fighter["attack_bonus"] = rng.randint(0, 14)
    return load_scenario(table | {"house_rules": table["house_rules"] | rules})


def random_entry(fight, state, rng):
    """Slow to give up and to spend, and quick to roll high, so that fights get somewhere."""
    if fight.mover(state) is CHANCE:
        return max(draw(fight.chances(state), rng) for _ in range(rng.choice((1, 3))))
    moves = fight.moves(state)
    reluctant = state.step is Step.GIVE_UP or moves[-1].verb in ("pay", "lower")
    return moves[0] if reluctant and rng.random() < 0.8 else rng.choice(moves)


def step(fight, state, entry):
    return fight.after(state, entry) if isinstance(entry, Move) else fight.after_roll(state, entry)


def random_steps(fight, rng):
    """Each position of one fight, with the entry that is made there and the position that it leads to."""
    state = fight.start()
    while fight.mover(state) is not None:
        entry = random_entry(fight, state, rng)
        yield state, entry, (state := step(fight, state, entry))


def replayed(fight, entries):
    """A digest of every mover, legal move, chance and HP, and the result. An entry is a roll, or a move's place."""
    state, shown = fight.start(), []
    for entry in entries:
        if (mover := fight.mover(state)) is not None and isinstance(mover, str):
            moves = fight.moves(state)
            shown.append((str(mover), [*map(tuple, moves)]))
            state = fight.after(state, moves[entry])
        else:
            shown.append([(roll, f"{chance:.9g}") for roll, chance in fight.chances(state)])
            state = fight.after_roll(state, entry)
        shown.append((state.round, state.hp, state.holders))
    assert fight.mover(state) is None
    return hashlib.sha256(repr((shown, str(fight.ending(state).result))).encode()).hexdigest()[:12]
