"""Fights of the kind that tables play, judged as a GM would. The figures are from fights that are played out."""

import json
from functools import cache
from random import Random
from statistics import fmean

import pytest
from support import DATA

from grapplewise.agents import odds
from grapplewise.agents.advisor.advisor import Advisor
from grapplewise.files import change_scenario, load_scenario
from grapplewise.rules import CHANCE, Result, Side
from grapplewise.rules.bhakashal.templates import MONSTERS
from grapplewise.rules.game import draw
from grapplewise.solver.outlook import ANY_MARK

FIGHTS = {path.stem: path for path in sorted((DATA / "fights").glob("*.toml"))}
every_fight = pytest.mark.parametrize("name", FIGHTS)


def played(advisor, state, fights=200):
    return advisor.valuers.estimate.played_out(state, fights=fights)[0].outlook


@cache
def escapes(name, *changes):
    advisor = Advisor(change_scenario(FIGHTS[name], dict(changes)))
    return played(advisor, advisor.game.start()).escaped


@every_fight
def test_it_runs_through_every_command_and_dice_are_rolled(name, cli, tmp_path, monkeypatch):
    monkeypatch.setattr("grapplewise.solver.fight.estimated.fight._MOST_FIGHTS", 100)
    assert sum(cli("odds", FIGHTS[name], "--json").json["p"].values()) == pytest.approx(1)
    solved = cli("solve", FIGHTS[name], "--json").json
    assert (solved["gives_up"], solved["exact"], solved["left_out"]) == (False, False, [])
    assert solved["choices"] and solved["hp_worth"]
    assert cli("play", FIGHTS[name], "--ai", "both", "--seed", 1, "--log", tmp_path / "log").status == 0
    review = cli("review", tmp_path / "log", "--json").json
    assert review["result"] and review["rolls"]


@cache
def quoted_miss(name):
    advisor = Advisor(load_scenario(FIGHTS[name]))
    return abs(advisor.outlook(advisor.game.start()).escaped - escapes(name))


def test_the_chances_that_advice_quotes_are_near_those_of_played_fights_on_average():
    assert fmean(map(quoted_miss, FIGHTS)) < 0.03


@every_fight
def test_no_quoted_chance_is_far_from_that_of_played_fights(name):
    assert quoted_miss(name) < 0.08


def test_the_grapplers_do_better_for_winning_the_first_contest_than_for_losing_it():
    gains = []
    for path in FIGHTS.values():
        advisor = Advisor(change_scenario(path, {"encounter.melee": False}))
        motive = advisor.scenario.motives.grapplers
        state = next(state for seed in range(8) if (state := first_bidding(advisor, Random(seed))).bidding)
        won, lost = (
            played(advisor, advisor.fight.after_result(state, result), 100).value(Side.GRAPPLERS, motive, ANY_MARK)
            for result in (Result.HELD, Result.ESCAPED)
        )
        gains.append((won - lost) / motive.stake)
    assert fmean(gains) > 0.1
    assert min(gains) > -0.03  # in a foregone fight, all that is left is the dice


def first_bidding(advisor, rng):
    game, state = advisor.game, advisor.game.start()
    while (mover := game.mover(state)) is not None and not state.bidding:
        if mover is CHANCE:
            state = game.after_roll(state, draw(game.chances(state), rng))
        else:
            state = game.after(state, advisor.choices(state)[0][0])
    return state


def test_speed_a_spell_and_a_rescuer_each_help_the_target():
    assert escapes("runner") > escapes("runner", ("target.speed", 6)) + 0.1
    assert escapes("spell") > escapes("spell", ("encounter.timed_actions", ())) + 0.1
    assert escapes("rescue") > escapes("rescue", ("allies", ())) + 0.05
    assert escapes("snake") > escapes("snake", ("allies", ()))


def test_a_dagger_helps_a_little():
    assert -0.02 < escapes("dagger") - escapes("dagger", ("target.weapon", None)) < 0.2


@pytest.mark.parametrize(
    ("name", "believed"), json.loads((DATA / "fights" / "expected.json").read_text())["escaped"].items()
)
def test_he_escapes_about_as_often_as_a_gm_would_believe(name, believed):
    assert believed[0] <= escapes(name) <= believed[1]


def test_the_ogre_usually_beats_the_wizard():
    assert escapes("ogre") < 0.3


@pytest.mark.parametrize("monster", MONSTERS)
def test_a_stock_monster_is_dangerous_in_a_grapple(monster):
    wizard = {"name": "Ilsa", "class": "Spellbinder", "level": 5, "hp": 14, "dex": 1}
    chances = odds(load_scenario({"story": "death", "target": wizard, "grapplers": [monster]})).p
    assert chances["held"] > 0.5
