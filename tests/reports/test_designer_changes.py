import pytest

from grapplewise.files import change_scenario, load_scenario
from grapplewise.files.sweep import Goal
from grapplewise.reports.designer.changes import changed, full_name, read_axis, read_changes, read_goal
from grapplewise.rules import BadInput
from grapplewise.solver.motives import MOTIVES

ALLEY = load_scenario("alley")


@pytest.mark.parametrize(
    ("system", "typed", "name"),
    [
        ("alley", "level", "grapplers.level"),
        ("alley", "HP", "grapplers.hp"),
        ("alley", "target.class", "target.class"),
        ("alley", "Loga.str", "grapplers.3.str"),
        ("alley", "byam.hp", "target.hp"),
        ("alley", "group-size", "group"),
        ("alley", "motive", "grapplers.motive"),
        ("alley", "motives.target", "target.motive"),
        ("alley", "motives.target.stake", "target.stake"),
        ("alley", "house_rules.tie", "tie"),
        ("alley", "encounter.rounds", "rounds"),
        ("alley", "house_rules.multipliers.Spider", "multipliers.Spider"),
        ("swarm", "size", "grapplers.size"),
        ("swarm", "str_score", "target.str_score"),
        ("mecha", "gear.sets", "grapplers.gear.sets"),
        ("mecha", "die", "die"),
    ],
)
def test_short_names_say_whose_key_they_are(system, typed, name):
    assert full_name(load_scenario(system), typed) == name


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("level=1..3", [1, 2, 3]),
        ("hp=4..13:4", [4, 8, 12]),
        ("hp=3..1", [3, 2, 1]),
        ("str=−1..1, 4", [-1, 0, 1, 4]),
        ("standoff=0..0.3:0.1", [0, 0.1, 0.2, 0.3]),
        ("hp_cap=none,2", ["none", 2]),
        ("tie", ["standoff", "target", "grapplers"]),
        ("leaver_rolls", ["false", "true"]),
        ("target.motive", list(MOTIVES)),
    ],
)
def test_values(text, values):
    axis = read_axis(ALLEY, text)
    assert ([step[axis.names[0]] for step in axis.steps()], axis.size) == (values, len(values))


def test_linked_names_move_together_and_one_may_repeat_a_value():
    axis = read_axis(ALLEY, " target.level = 1..3;level=1,1,2 ; tie; ")
    assert axis.names == ("target.level", "grapplers.level", "tie")
    assert [tuple(step.values()) for step in axis.steps()] == [
        (1, 1, "standoff"),
        (2, 1, "target"),
        (3, 2, "grapplers"),
    ]


@pytest.mark.parametrize("text", ["held=60%", " Held = 60 % ", "held=0.6", "held=.60"])
def test_a_goal_is_a_percentage_or_a_share(text):
    assert read_goal(text, ["escaped", "held"]) == Goal("held", 0.6)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("levle=1", "Did you mean 'level'"),
        ("level", "give its values"),
        ("level=1-5", "Write 1..5"),
        ("level=1..5:0", "step"),
        ("level=1,,2", "empty"),
        ("level=1..3,2", "twice"),
        ("class=Spider,spider", "twice"),
        ("name=\x1b[31m", "control character"),
        ("nobody.hp=1", "unknown name"),
        ("target.=1", "NAME=VALUE"),
        ("level=1..3; hp=4,8", "grapplers.level has 3, grapplers.hp has 2"),
        ("level=1,1; hp=4,4", "grapplers.level=1, grapplers.hp=4 is given twice"),
        ("level=1..3, hp=4..6", "put ; between them"),
        ("level=1;; hp=4", "a name is missing"),
    ],
)
def test_bad_axes_name_the_cause(text, cause):
    with pytest.raises(BadInput, match=cause):
        read_axis(ALLEY, text).steps()


def test_changes_land_where_set_would_put_them():
    changes = read_changes(ALLEY, "target.stake=9,target.motive=timid,Myk.level=5,level=1,tie=target,rounds=2")
    places = {
        "motives.target": {"preset": "timid", "stake": 9},
        "grapplers.level": 1,
        "grapplers.1.level": 5,
        "house_rules.tie": "target",
        "encounter.rounds": 2,
    }
    assert changed(ALLEY, changes) == change_scenario(ALLEY, places)


def test_a_group_is_cut_or_copied_in_order():
    def gang(changes):
        return [(each.name, each.hp) for each in changed(ALLEY, changes).setup.grapplers]

    assert gang({"group": 2}) == [("Myk", 8), ("Bambel", 5)]
    assert gang({"grapplers.4.hp": 3, "group": 4}) == [("Myk", 8), ("Bambel", 5), ("Loga", 12), ("Myk (2)", 3)]
    with pytest.raises(BadInput, match=r"group=13.*from 1 to 12"):
        gang({"group": 13})


def test_hp_moves_the_maximum_of_the_unhurt_only():
    def health(scenario, changes):
        return [(each.hp, each.max_hp) for each in changed(scenario, changes).setup.fighters]

    hurt = change_scenario(ALLEY, {"grapplers.3.hp": 4})
    assert health(hurt, {"grapplers.hp": 9, "grapplers.2.hp": 2}) == [(12, 12), (9, 9), (2, 2), (9, 12)]
    assert health(ALLEY, {"target.hp": 5, "target.max_hp": 12})[0] == (5, 12)
