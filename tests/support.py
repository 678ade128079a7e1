"""Builders that tests share."""

import json
import tomllib
from pathlib import Path

import numpy as np
import typer

from grapplewise.app import cli
from grapplewise.files import load_scenario
from grapplewise.files.migrations import as_played
from grapplewise.rules import Side
from grapplewise.rules.bhakashal.bidding import BIDS, Bidding, Stage
from grapplewise.rules.bhakashal.fight.state import Grade, Step, afterwards
from grapplewise.rules.bhakashal.fight.steps import strike
from grapplewise.solver.bidding.batch import Positions

DATA = Path(__file__).with_name("data")
ROOT = Path(__file__).parent.parent
CASES = json.loads((DATA / "contests.json").read_text())
GRAPPLERS = ("Brel", "Corm", "Dulo", "Ekka", "Fenn", "Gort", "Hask", "Ibba", "Jori", "Kesh", "Lorn", "Mabb")
SIMPLE = {"effects": "simple"}
ALLIES = ("Wren", "Xan", "Yara", "Zeb")


def scenario(target=(), grapplers=((),), allies=(), **tables):
    """A scenario from only the keys that a test cares about. No story is in force: the sides are as in the alley."""
    return load_scenario(
        {
            "target": {"name": "Ansa", "hp": 6, **dict(target)},
            "grapplers": [
                {"name": name, "hp": 6, **dict(keys)} for name, keys in zip(GRAPPLERS, grapplers, strict=False)
            ],
            "allies": [{"name": name, "hp": 6, **dict(keys)} for name, keys in zip(ALLIES, allies, strict=False)],
            **tables,
            "motives": {"target": "determined", "grapplers": "hired", **tables.get("motives", {})},
        }
    )


def without_its_story(name):
    """A fight of `data/fights`, with the motives, rounds and rulings of release 0.2.0."""
    table = tomllib.loads((DATA / "fights" / f"{name}.toml").read_text())
    leaves, stays = {"wound": 2}, {"wound": 2, "retreats": False, "hurt": 0}
    gang = sum(each["hp"] * each.get("count", 1) for each in table["grapplers"])
    target, grapplers = {
        "arrest": (leaves | {"stake": "50%"}, stays | {"stake": max(3, 0.12 * gang), "floor": "half"}),
        "subdue": (stays | {"stake": "100%"}, stays | {"stake": "25%", "floor": "half"}),
        "death": (leaves | {"stake": "200%"}, stays | {"stake": "50%", "spite": 0.5}),
    }[story := table.get("story", "arrest")]
    encounter = {"melee": story == "death", **table.get("encounter", {})}
    motives = {"target": target, "grapplers": grapplers}
    return load_scenario(as_played(table | {"format": 2, "encounter": encounter, "motives": motives}))


def bidding(setup, scores, opens=None, answers=None, held=False, spent=None):
    stage = Stage.SPENDING if opens else Stage.ANSWERING
    return Bidding(tuple(scores), setup.hp, tuple(spent or [0] * len(scores)), Side(opens or answers), stage, held)


def pair(target=(), rules=SIMPLE, **encounter):
    return scenario(
        {"level": 8, "str": 1, "con": 3, **dict(target)},
        [{"hp": 4, "level": 6, "con": 5, "weapon": "knife"}, {"hp": 5, "level": 5}],
        house_rules=rules,
        motives={"target": "determined", "grapplers": "desperate"},
        encounter={"rounds": 3, "pursuits": 1, **encounter},
    )


def with_a_critical(fight, position, by, at, then, who=0):
    """`by` is to choose the effect of a critical, and the round then goes on at the step `then`."""

    def change(_, state):
        afterwards(state, then, who)
        strike(state, by, at)
        state.now.step, state.now.blow.grade = Step.EFFECT, Grade.CRITICAL

    return fight.changed(position, change)


def commands():
    return typer.main.get_command(cli._app([])).commands


def flags_by_command():
    return {
        name: [flag for each in command.params for flag in each.opts if flag[0] == "-"]
        for name, command in commands().items()
    }


def as_positions(game, states):
    """States from one contest, with one side to move, as a batch policy is asked about them."""
    budgets, reaches = (np.array([*map(each, states)], np.int32) for each in (game.budgets, game.reaches))
    mask = np.array([[move in legal for move in BIDS] for legal in map(game.moves, states)])
    answering = np.array([state.stage is Stage.ANSWERING for state in states])
    short = game.rules.critical - 1 + reaches - budgets - np.array([state.scores for state in states], np.int32)
    return Positions(game, states[0], states[0].turn, answering, budgets, reaches, mask, short)
