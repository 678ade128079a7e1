"""Builders for swarm and mecha tests."""

from grapplewise.files import load_scenario
from grapplewise.rules import CHANCE
from grapplewise.rules.systems import words_for


def swarm(target=(), grapplers=((),), rounds=1, **tables):
    return load_scenario(
        {
            "system": "swarm",
            "target": {"name": "Ansa", "hp": 10, **dict(target)},
            "grapplers": [{"name": f"Kind{number}", "hp": 4, **dict(keys)} for number, keys in enumerate(grapplers)],
            "encounter": {"rounds": rounds, **tables.pop("encounter", {})},
            **tables,
            "motives": {"target": "determined", "grapplers": "hired", **tables.get("motives", {})},
        }
    )


def mecha(target=(), grapplers=((),), rounds=6, **tables):
    return load_scenario(
        {
            "system": "mecha",
            "target": {"name": "Kite", "hp": 20, **dict(target)},
            "grapplers": [
                {"name": name, "hp": 20, **dict(keys)}
                for name, keys in zip(["Ox", "Ram", "Boar", "Elk"], grapplers, strict=False)
            ],
            "encounter": {"rounds": rounds},
            **tables,
            "motives": {"target": "determined", "grapplers": "hired", **tables.get("motives", {})},
        }
    )


class Walk:
    """A game played by hand: a number is a roll, and text is a move in its own words."""

    def __init__(self, scenario, *steps):
        self.game = scenario.setup.fight()
        self.state = self.game.start()
        self.then(*steps)

    def then(self, *steps):
        for step in steps:
            if isinstance(step, int):
                assert step in self.chances
                self.state = self.game.after_roll(self.state, step)
            else:
                self.state = self.game.after(self.state, self.moves[step])
        return self

    @property
    def moves(self):
        assert self.game.mover(self.state) not in (CHANCE, None)
        return {
            words_for(self.game.setup, self.game).deed(self.state, move): move for move in self.game.moves(self.state)
        }

    @property
    def chances(self):
        assert self.game.mover(self.state) is CHANCE
        return dict(self.game.chances(self.state))

    @property
    def success(self):
        return self.chances.get(1, 0)

    @property
    def ending(self):
        assert self.game.mover(self.state) is None
        return self.game.ending(self.state)
