"""Fights of the kind that tables play, judged as a GM would."""

from random import Random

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


def escapes(source, **changes):
    advisor = Advisor(change_scenario(FIGHTS.get(source, source) if isinstance(source, str) else source, changes))
    return advisor.outlook(advisor.game.start()).escaped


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
    assert review["given_away"] == {"target": 0, "grapplers": 0}


@every_fight
def test_the_grapplers_would_rather_win_the_first_contest_than_lose_it(name):
    advisor = Advisor(change_scenario(FIGHTS[name], {"encounter.melee": False}))
    game, motive, contests = advisor.game, advisor.scenario.motives.grapplers, 0
    for seed in range(8):
        rng, state = Random(seed), game.start()
        while (mover := game.mover(state)) is not None and not state.bidding:
            if mover is CHANCE:
                state = game.after_roll(state, draw(game.chances(state), rng))
            else:
                state = game.after(state, advisor.choices(state)[0][0])
        if state.bidding:
            won, lost = (
                advisor.valuer().after_result(state, result).value(Side.GRAPPLERS, motive, ANY_MARK)
                for result in (Result.HELD, Result.ESCAPED)
            )
            assert won > lost
            contests += 1
    assert contests


def test_speed_a_spell_and_a_rescuer_each_help_the_target():
    assert escapes("runner") > escapes("runner", **{"target.speed": 6}) + 0.1
    assert escapes("spell") > escapes("spell", **{"encounter.timed_actions": []}) + 0.1
    assert escapes("rescue") > escapes("rescue", allies=[]) + 0.05
    assert escapes("snake") > escapes("snake", allies=[])


def test_a_dagger_helps_a_little():
    assert -0.02 < escapes("dagger") - escapes("dagger", **{"target.weapon": None}) < 0.2


def test_the_ogre_usually_beats_the_wizard():
    assert escapes("ogre") < 0.3


@pytest.mark.parametrize("monster", MONSTERS)
def test_a_stock_monster_is_dangerous_in_a_grapple(monster):
    wizard = {"name": "Ilsa", "class": "Spellbinder", "level": 5, "hp": 14, "dex": 1}
    chances = odds(load_scenario({"story": "death", "target": wizard, "grapplers": [monster]})).p
    assert chances["held"] > 0.5
