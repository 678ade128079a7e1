"""What a card's lines say, and that following them makes those moves."""

from dataclasses import replace

import pytest
from support import scenario

from grapplewise.agents.cards.following import Follower
from grapplewise.agents.cards.habits import Topic
from grapplewise.agents.cards.tactics import ALWAYS, Habit, Habits
from grapplewise.reports.card.habits import NEVER, HabitWords
from grapplewise.rules import PASS, BadInput, Move, Side
from grapplewise.rules.bhakashal.bidding import PAY
from grapplewise.rules.bhakashal.fight import Step
from grapplewise.rules.bhakashal.fight.actions import EXTRA_DAMAGE
from grapplewise.rules.bhakashal.fight.conditions import Condition, give
from grapplewise.rules.bhakashal.fight.state import go
from grapplewise.solver.play.bout import Bout

FOUND = scenario(
    {"hp": 12, "str": 1, "weapon": "sword"},
    [{"hp": 9}, {"hp": 5}, {"hp": 7}],
    allies=[{"hp": 8}],
    encounter={"timed_actions": [{"name": "Sleep", "delay": 2, "spell": True, "wins": True}]},
    motives={"grapplers": "determined"},
)
GAME = Bout.for_npcs(FOUND).bidding_game


def at(state, step, who=0):
    return GAME.engine.changed(state, lambda _, inner: go(inner, step, who))


ALLY, FREE = at(GAME.start(), Step.ALLY, 4), at(GAME.start(), Step.FREE_ATTACK)
HELD = GAME.engine.at_round(2, holders=(1, 2, 3))
TARGET, GANG = Side


def rolled(state, *dice):
    for die in dice:
        state = GAME.after_roll(state, die)
    return state


RACE = rolled(GAME.after(FREE, PASS), 4, 3)
BLOW = GAME.after(FREE, Move("strike", 0, 1))
CASES = [
    (
        TARGET,
        Topic.INITIATIVE,
        {"initiative": 2},
        RACE,
        [PAY[0]] * 2 + [PASS],
        "Pay up to 2 HP if that puts you first.",
    ),
    (TARGET, Topic.INITIATIVE, {"initiative": 1}, RACE, [PASS], "Pay 1 HP if that puts you first."),
    (TARGET, Topic.VICTIM, {}, FREE, [Move("strike", 0, 2)], "Strike whoever has the fewest HP."),
    (TARGET, Topic.VICTIM, {"victim": "healthiest"}, ALLY, [Move("strike", 4, 1)], "Strike whoever has the most HP."),
    (TARGET, Topic.VICTIM, {"victim": 3}, FREE, [Move("strike", 0, 3)], "if you can, and else whoever"),
    (TARGET, Topic.BLOWS, {"criticals": 2}, rolled(BLOW, 12), [PAY[0]] * 2, "2 HP to raise an attack to a critical."),
    (TARGET, Topic.BLOWS, {"criticals": 2}, rolled(BLOW, 8), [PASS], "2 HP to raise an attack to a critical."),
    (TARGET, Topic.BLOWS, {"hits": 1}, rolled(BLOW, 8), [PAY[0], PASS], "to 15 (a half hit) or 20 (a hit)."),
    (
        TARGET,
        Topic.EFFECTS,
        {"effects": ("disarm",)},
        rolled(BLOW, 19),
        [EXTRA_DAMAGE],
        "If it can’t apply, choose Extra Damage (the damage dice are doubled).",
    ),
    (TARGET, Topic.BLOWS, {"criticals": 2, "keeps": 11}, rolled(BLOW, 12), [PASS], "Never go below 11 HP for that."),
    (
        TARGET,
        Topic.RUNNING,
        {"stay": replace(ALWAYS, most_gang_hp=21, chased=False)},
        at(FREE, Step.ESCAPE),
        [Move("strike", 0, 2)],
        "if the grapplers have at most 21 HP in all and the grapplers have no chase left.",
    ),
    (
        TARGET,
        Topic.RUNNING,
        {"stay": replace(ALWAYS, most_gang_hp=20)},
        at(FREE, Step.ESCAPE),
        [Move("flee", 0)],
        "at most 20 HP in all.",
    ),
    (TARGET, Topic.ACTION, {"action": ALWAYS}, FREE, [Move("use", 0, detail="1")], "Begin Sleep"),
    (TARGET, Topic.HAULING, {"haul_holders": 3}, HELD, [Move("haul", 4, 1)], "If at most 3 grapplers hold you"),
    (TARGET, Topic.HAULING, {"haul_holders": 2}, HELD, [Move("strike", 4, 2)], "and otherwise strikes"),
    (TARGET, Topic.RUNNING, {}, at(FREE, Step.ESCAPE), [Move("flee", 0)], "Run."),
    (
        TARGET,
        Topic.RUNNING,
        {"stay": Habit(0, 2, 0, 10_000)},
        at(FREE, Step.ESCAPE),
        [Move("strike", 0, 2)],
        "but strike instead up to round 2.",
    ),
    (
        GANG,
        Topic.STEPPING_OUT,
        {"step_out": replace(ALWAYS, least_holders=3)},
        at(HELD, Step.HOLDER),
        [Move("step_out", 2)],
        "The holder with the fewest HP tries to step out and strike if 3 or more are holding.",
    ),
    (
        GANG,
        Topic.GIVING_UP,
        {"give_up": Habit(0, 10_000, 0, 21)},
        GAME.start(),
        [Move("give_up")],
        "Give up if you have at most 21 HP in all.",
    ),
]


@pytest.mark.parametrize(("side", "topic", "changes", "state", "turn", "words"), CASES)
def test_a_line_is_followed_as_it_is_worded(side, topic, changes, state, turn, words):
    assert list(Follower(GAME, Habits(**changes)).turn(state)) == turn
    assert words in HabitWords(FOUND.setup, side, Habits(**changes)).order(topic)


def test_every_topic_has_an_order_even_if_nothing_is_done():
    words = HabitWords(FOUND.setup, TARGET, Habits(stay=ALWAYS))
    assert {topic for topic in Topic if words.order(topic) == NEVER.get(topic)} == set(NEVER)


def test_an_effect_that_is_still_in_force_is_passed_over():
    again = GAME.engine.changed(rolled(BLOW, 19), lambda facts, state: give(facts.log, state, 1, Condition.DISORIENTED))
    habits = [Habits(effects=("disorient",), fresh_effects=fresh) for fresh in (False, True)]
    assert [Follower(GAME, each).move(again).detail for each in habits] == ["disorient", "extra_damage"]
    assert "or is still in force" in HabitWords(FOUND.setup, TARGET, habits[1]).order(Topic.EFFECTS)


def test_he_slips_away_only_when_nobody_could_strike_his_back():
    def dazed(*gang):
        def change(facts, state):
            for who in gang:
                give(facts.log, state, who, Condition.DISORIENTED)

        return GAME.engine.changed(at(FREE, Step.BREAK_OFF), change)

    follower = Follower(GAME, Habits(slips_away=True))
    assert [follower.move(state).verb for state in (dazed(1, 2), dazed(1, 2, 3))] == ["pass", "flee"]


def test_an_edited_card_with_an_unknown_effect_is_refused():
    with pytest.raises(BadInput, match="Did you mean 'disarm'"):
        Habits(effects=("disram",))


def test_a_lone_holder_is_named_as_the_one_who_strikes():
    words = HabitWords(scenario().setup, GANG, Habits(step_out=replace(ALWAYS, one_handed=True)))
    assert words.order(Topic.STEPPING_OUT).startswith("Brel tries to strike one-handed.")
