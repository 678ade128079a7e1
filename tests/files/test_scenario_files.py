import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import DATA

from grapplewise.files import change_scenario, load_scenario, save_scenario
from grapplewise.files.scenario import built_in_scenarios, scenario_table
from grapplewise.files.tables import Typed
from grapplewise.rules import BadInput
from grapplewise.solver import Motive
from grapplewise.solver.reads import TYPICAL

SAMPLE = DATA / "formats" / "scenario-1.toml"
SAMPLE_2 = DATA / "formats" / "scenario-2.toml"
SAMPLE_3 = DATA / "formats" / "scenario-3.toml"
TEXT = SAMPLE.read_text(encoding="utf-8")


def loaded(tmp_path, content):
    path = tmp_path / "fight.toml"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return load_scenario(path)


def test_format_1_opens_whole():
    found = load_scenario(SAMPLE)
    setup = found.setup
    assert [fighter.name for fighter in setup.fighters] == ["Zoë", "Guard 1", "Guard 2"]
    assert (found.title, setup.hp, setup.target.max_hp, setup.bonuses(setup.hp)) == (
        "Toll bridge",
        (9, 5, 5),
        12,
        (13, 8, 8),
    )
    assert (setup.house_rules.bidding, setup.house_rules.hp_cap) == ("single", 3)
    assert (setup.encounter.rounds, setup.encounter.pursuits) == (3, 1)
    assert (found.motives.target.preset, found.motives.grapplers) == ("desperate", Motive(2.5, 0.5, 2, 0, "half"))


def test_format_2_opens_whole():
    found = load_scenario(SAMPLE_2)
    setup, (ogre, snake) = found.setup, found.setup.grapplers[-2:]
    assert ([len(setup.grapplers), len(setup.allies)], setup.allies[0].class_name) == ([7, 1], "Mercenary")
    assert (ogre.name, ogre.hp, ogre.str_mod, snake.str_mod, snake.hold_damage) == ("Ogre", 30, 5, 4, "2d4")
    assert (found.story, setup.encounter.melee, setup.encounter.secure) == ("death", True, 2)
    assert (setup.encounter.timed_actions[0].wins, setup.house_rules.ability_scores) == (True, "classic")
    assert found.motives.target == Motive(40, wound=2)
    assert found.motives.grapplers == Motive(20, floor="half", retreats=False, hurt=0.5)
    assert found.notes == ["Snake: STR +4 is assumed from the size, large.", "Korr: Fighter is read as Mercenary."]


def test_format_3_opens_whole():
    found = load_scenario(SAMPLE_3)
    encounter, rules = found.setup.encounter, found.setup.house_rules
    assert (found.story, found.motives.target.stake, found.setup.target.pronouns.his) == ("prey", 60, "her")
    assert (encounter.start, encounter.rounds, encounter.secure, encounter.pursuits) == ("surprised", 10, None, 0)
    assert (rules.group_bonus, rules.numbing_blow) == ("others", "actions")
    assert (rules.size_matters, rules.usual_speed) == (False, None)


@pytest.mark.parametrize(
    ("old", "new", "note"),
    [
        ("str = 2", "str = 10", "Zoë: str = 10 looks like a score"),
        ("dex = -1", "dex = 9", "Zoë: dex = 9 looks like a score"),
        ("ac = 8", "ac = 15", "Zoë: ac = 15 looks like an ascending AC"),
    ],
)
def test_likely_slips_are_answered_with_a_note(cli, tmp_path, old, new, note):
    assert [each[: len(note)] for each in loaded(tmp_path, TEXT.replace(old, new)).notes] == [note]
    assert note in " ".join(cli("odds", tmp_path / "fight.toml").out.split())


@pytest.mark.parametrize(
    ("changes", "fighters"),
    [
        ({"grapplers.count": 1}, [("Guard", 5)]),
        ({"grapplers.count": 4}, [(f"Guard {number}", 5) for number in (1, 2, 3, 4)]),
        ({"grapplers.count": 3, "grapplers.3.hp": 2}, [("Guard 1", 5), ("Guard 2", 5), ("Guard 3", 2)]),
    ],
)
def test_a_count_can_be_set(changes, fighters):
    assert [(each.name, each.hp) for each in change_scenario(SAMPLE, changes).setup.grapplers] == fighters


@pytest.mark.parametrize(
    ("place", "names"),
    [
        ("grapplers.count", "Cultist 1, Cultist 2, Ogre, Snake"),
        ("grapplers.4.count", "Cultist 1, Cultist 2, Ogre, Snake"),
        ("grapplers.6.count", "Cultist 1, Cultist 2, Cultist 3, Cultist 4, Cultist 5, Ogre 1, Ogre 2, Snake"),
    ],
)
def test_a_count_is_that_of_one_group(place, names):
    assert ", ".join(each.name for each in change_scenario(SAMPLE_2, {place: 2}).setup.grapplers) == names


def test_reads_are_read_and_changed():
    reads = load_scenario(SAMPLE_2).reads
    assert (reads.target.habits, reads.grapplers) == ({"cheapest-lead:0": 2, "all-in": 1}, TYPICAL)
    reads = change_scenario(SAMPLE_2, {"reads.target": "Never", "reads.grapplers.all-in": Typed("9")}).reads
    assert (reads.target.habits, reads.grapplers.habits) == ({"never": 1}, TYPICAL.habits | {"all-in": 9})


@pytest.mark.parametrize(
    ("read", "message"),
    [("typicle", "Did you mean 'typical'"), ({"random": 1}, "unknown habit"), ({"never": 0}, "above 0"), (3, "text")],
)
def test_bad_reads(read, message):
    with pytest.raises(BadInput, match=f"reads: target: .*{message}"):
        change_scenario("alley", {"reads.target": read})


def test_a_change_to_an_empty_list_is_refused():
    with pytest.raises(BadInput, match="the list is empty"):
        change_scenario("alley", {"allies.hp": 3})


@pytest.mark.parametrize(
    "source", [SAMPLE, SAMPLE_2, SAMPLE_3, *built_in_scenarios(), *sorted(DATA.glob("fights/*.toml"))]
)
def test_saving_and_loading_changes_nothing(tmp_path, source):
    save_scenario(load_scenario(source), tmp_path / "again.toml")
    assert load_scenario(tmp_path / "again.toml") == load_scenario(source)


@pytest.mark.parametrize(
    "content",
    [
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        TEXT.encode("cp1252"),
        TEXT.replace("\n", "\r\n"),
        TEXT.replace(" ", "\N{NO-BREAK SPACE}"),
        TEXT.replace("ë", "e\u0308"),
        re.sub(r"(?m)^\[*\w+", lambda key: key[0].upper(), TEXT),
        TEXT.replace("desperate", "Desperate")
        .replace("half", "HALF")
        .replace("Yalan", "yalan")
        .replace("single", "Single"),
        TEXT.replace("max_hp", "max-hp").replace("level = 3", "level = 3.0"),
    ],
)
def test_as_editors_save_it(tmp_path, content):
    assert loaded(tmp_path, content) == load_scenario(SAMPLE)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("level = 3", "levle = 3", "target: unknown key 'levle'. Did you mean 'level'"),
        ("[motives]", "[motive]", "Did you mean 'motives'"),
        ('class = "Gladiator"', 'class = "Myrmiden"', "Zoë: unknown class 'Myrmiden'. Did you mean 'Myrmidon'"),
        ("Yalan", "Yallan", "Did you mean 'Yalan'"),
        ("Gladiator = 2.5", "Gladiator = 2.5, Spartn = 2", "Did you mean 'Spartan'"),
        ("bidding =", "biding =", "house_rules: unknown key 'biding'. Did you mean 'bidding'"),
        ("count = 2", "count = 13", "grapplers: there are 13, and there must be from 1 to 12"),
        ("stake = 2.5", 'stake = "half%"', "motives: grapplers: stake: needs a number"),
        ("stake = 2.5", 'stake = "-5%"', "stake: -5.0 is outside the range 0 to 1000"),
        ("count = 2", "count = 0", "count: 0 is outside the range"),
        ("hp = 9", "hp = 13", "target: 13 HP is above the maximum of 12"),
        ("hp = 5", "", "grapplers: number 1 \\('Guard'\\): hp is missing"),
        ("hp = 5", "hp = 0", "0 is outside the range 1 to 1000"),
        ("hp = 5", "hp = 5.5", "needs a whole number"),
        ("hp = 5", "hp = true", "needs a whole number, not true"),
        ("hp = 5", "hp = 5\nHP = 6", "hp is given twice"),
        ("str = 2", "str = 16", "str: 16 is outside the range -10 to 10. Give the modifier"),
        ("stake = 2.5", "stake = inf", "stake: inf is outside"),
        ('"half"', '"haf"', "Did you mean 'half'"),
        ('"Zoë"', '"guard 2"', "two fighters are named"),
        ('"Zoë"', '"\\u001b[2J"', "control character"),
        ('"Zoë"', "“Zoë”", "curly quotes"),
        ('"Yalan"', "Yalan", "line 8.*'people = Yalan'. Put text in quotes"),
        ("dex = -1", "dex = −1", "plain hyphen"),
        (TEXT, " ", "the file is empty"),
        ("[target]", "[target", "not valid TOML.*line 5"),
        ("format = 1", "format = 4\nnovelty = 1", "format 4 is from a later Grapplewise"),
        ("format = 1", 'format = "one"', "format must be a whole number"),
        ("bhakashal", "swam", "Did you mean 'swarm'"),
        ("title =", "deep = " + "[" * 5000 + "\ntitle =", "not valid TOML"),
        ("title =", "#" * 1_000_000 + "\ntitle =", "over the limit of 1,000,000 bytes"),
        ("title =", "\0title =", "not a text file"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_files_name_the_place_and_the_cause(tmp_path, old, new, message):
    with pytest.raises(BadInput, match=f"fight.toml: .*{message}"):
        loaded(tmp_path, TEXT.replace(old, new))


JUNK = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=6) | st.dates(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["name", "hp", "count", "x"]), inner),
    max_leaves=4,
)


def places(table, prefix=""):
    for key, value in table.items() if isinstance(table, dict) else enumerate(table, start=1):
        yield f"{prefix}{key}"
        if isinstance(value, dict | list):
            yield from places(value, f"{prefix}{key}.")


@settings(max_examples=200)
@given(st.data(), st.sampled_from(["byam", "swarm", "mecha", SAMPLE, SAMPLE_2, SAMPLE_3]), JUNK)
def test_any_value_anywhere_gives_a_scenario_or_one_line(data, source, junk):
    place = data.draw(st.sampled_from(list(places(scenario_table(load_scenario(source))))))
    try:
        changed = change_scenario(source, {place: junk})
    except BadInput as error:
        assert str(error).isprintable()
    else:
        assert load_scenario(scenario_table(changed)) == changed


def test_a_failed_save_leaves_nothing_behind(tmp_path):
    (tmp_path / "taken").mkdir()
    with pytest.raises(BadInput, match="can't be written"):
        save_scenario(load_scenario("alley"), tmp_path / "taken")
    assert [path.name for path in tmp_path.iterdir()] == ["taken"]
