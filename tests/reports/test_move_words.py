"""What a move is said to do, against what the engine then does."""

import re
from dataclasses import replace
from random import Random

import pytest
from support import DATA, scenario

from grapplewise.files import load_scenario
from grapplewise.files.log.acts import Settings
from grapplewise.files.replay import History
from grapplewise.reports.moves import does
from grapplewise.rules import PASS, Move
from grapplewise.rules.bhakashal.fight import Step
from grapplewise.rules.bhakashal.fight.actions import general_actions
from grapplewise.rules.bhakashal.fight.criticals import EFFECTS
from grapplewise.rules.bhakashal.weapons import WeaponCritical
from grapplewise.rules.game import draw

FIGHTER = {"hp": 30, "level": 4, "attack_bonus": 2, "ac": 5, "weapon": "short sword"}


def played(fight, *entries):
    moment = History.of(fight, Settings()).start
    for entry in entries:
        moment = moment.after(entry)
    return moment


def with_a_critical(target=(), grappler=()):
    fight = scenario({**FIGHTER, **dict(target)}, [{**FIGHTER, **dict(grappler)}] * 2)
    moment = played(fight, PASS, Move("strike", 0, 1), 19)
    assert moment.step is Step.EFFECT
    return moment


def effect(key):
    return Move("effect", detail=key)


def test_stun_gives_the_die_that_the_next_blow_really_needs():
    moment = with_a_critical()
    assert does(moment, effect("stun")) == "The victim is AC 10 against the next attack. Ansa hits Brel on 8, not 13."
    for choice, need in ((effect("stun"), 8), (PASS, 13)):
        later = moment.after(choice).after(1)
        again = replace(later, state=later.fight.at_step(later.state, Step.FREE_ATTACK)).after(Move("strike", 0, 1))
        (roll,) = again.rolls
        assert (roll.total(need), "a hit") in roll.needs


@pytest.mark.parametrize(
    ("key", "words"),
    [
        (
            "extra_damage",
            "Brel, who has 6 HP, takes 2 to 12, not 1 to 6. That puts Brel down 67% of the time, not 17%.",
        ),
        ("slam", "takes 3 to 10, not 1 to 6."),
        ("disarm", "Brel does 1 to 3 with a fist, not 1 to 6."),
        ("knock_down", "Ansa hits Brel on 11, not 13. Brel hits Ansa on 15, not 13. Brel grapples at +4, not +6."),
        ("collide", "Initiative for the grapplers is d6 +4, not +0."),
        ("wind", "Brel does 1 to 3, not 1 to 6."),
        ("numb", "and can still grapple, chase and flee. Brel would have done 1 to 6 with each."),
        ("disorient", "Brel can't strike then, or roll in a fresh contest."),
        ("dodge", "Ansa hits Brel on 11 for 1 to 6"),
        ("knock_back", "If Ansa runs, there are blows from behind (Corm on 7)"),
    ],
)
def test_an_effect_says_what_it_changes(key, words):
    assert words in does(with_a_critical(grappler={"hp": 6}), effect(key))


def test_a_martial_victims_save_is_named():
    moment = with_a_critical(grappler={"class": "Mercenary"})
    assert does(moment, effect("stun")).endswith("Brel saves on 16, and then takes only the plain damage.")
    assert moment.after(effect("stun")).rolls[0].total(16) == 20


def test_every_effect_has_its_rule_and_what_it_changes_in_this_fight():
    weapon = {"damage": "1d6", "dual_wield": True, "criticals": list(WeaponCritical.__args__)}
    both = {"weapon": weapon, "second_weapon": "dagger", "mounted": True, "armour": "mail"}
    moment = with_a_critical({**both, "attack_bonus": 4}, both)
    for key, rule in EFFECTS.items():
        if key != "set_up":  # he has no ally
            told = does(moment, effect(key))
            assert told.startswith(rule.does)
            assert re.search(r"\d|Brel|If Ansa runs", told.removeprefix(rule.does)), key


def test_a_top_up_says_what_it_buys():
    moment = played(scenario({**FIGHTER, "hp": 16, "max_hp": 30}, [FIGHTER]), PASS, Move("strike", 0, 1), 11)
    assert does(moment, PASS) == "It stays half damage: a hit takes 2 HP."
    assert does(moment, [Move("pay", 0)] * 2) == (
        "That makes it a hit, not half damage. Ansa drops below half, and takes the Jack on later rolls."
    )


def test_every_legal_move_outside_the_bidding_has_words():
    verbs, rng = set(), Random(0)
    for source in ("byam", *sorted((DATA / "fights").glob("*.toml"))):
        for _ in range(4):
            moment = played(load_scenario(source))
            while not moment.over:
                for move in () if moment.bidding else moment.moves:
                    assert does(moment, move).endswith("."), (moment.prompt, move)
                    verbs.add(move.verb)
                moves = [move for move in moment.moves if move.verb != "give_up" or moment.round > 1]
                paying = moment.by_points and rng.random() < 0.7
                chosen = PASS if paying else moves and rng.choice(moves)
                moment = moment.after(chosen or draw(moment.fight.chances(moment.state), rng))
    assert verbs >= {move.verb for move in general_actions(2, 1)} - {"lower"}
