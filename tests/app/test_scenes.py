"""Several fights in one brawl: the round is shared, and every fighter is in exactly one place."""

import json
import shutil
from collections import Counter

import pytest
from fight_support import BRAWLER, started
from support import DATA, scenario

from grapplewise.app.running import (
    Dice,
    Join,
    Mend,
    Play,
    Redo,
    RunningFight,
    Scene,
    SetBonus,
    SetHp,
    Settings,
    Skip,
    Undo,
)
from grapplewise.files import load_scenario
from grapplewise.files.log import delete_log, deleted_logs, restore_log, saved_logs, saved_scenes
from grapplewise.files.log.file import LogFile
from grapplewise.files.log.scenes import SceneFile, scene_of
from grapplewise.files.replay import Journal
from grapplewise.rules import BadInput, Move
from grapplewise.rules.bhakashal.fighter import Fighter

NOBODY = Settings(ai="none", strength="never", seed=1)
STANDOFF = (Dice((1, 6, 3, 3, 3)), Skip())


def grabbed(name):
    guards = [{**BRAWLER, "name": "Guard", "count": 2}]
    return scenario({**BRAWLER, "name": name, "hp": 9}, guards, house_rules={"effects": "simple"}, title=name)


@pytest.fixture
def scene(tmp_path, monkeypatch):
    monkeypatch.setenv("GRAPPLEWISE_DATA", str(tmp_path))
    scene = Scene.start("Brawl", [RunningFight.start(grabbed("Korr"), settings=NOBODY)])
    scene.add(grabbed("Mira"), NOBODY)
    return scene


def places(scene):
    rows = [(index, row) for index, fight in enumerate(scene.fights) for row in fight.view().fighters]
    present = [(row.name, index) for index, row in rows if row.place != "gone"]
    assert Counter(name for name, _ in present) == Counter({row.name for _, row in rows})
    return dict(present)


def korr_breaks_free(scene):
    scene.enter(0, SetHp(0, 4), SetBonus(0, "attack", 2))
    scene.enter(0, Dice((1, 6, 20, 3, 3)), Play((Move("flee", 0),)))


def test_the_second_fights_guards_are_numbered_on(scene):
    assert places(scene) == {"Korr": 0, "Guard 1": 0, "Guard 2": 0, "Mira": 1, "Guard 3": 1, "Guard 4": 1}


def test_a_fight_waits_until_the_others_have_finished_the_round(scene):
    scene.enter(0, *STANDOFF)
    assert (scene.round, scene.waiting(0), scene.next_fight(0)) == (1, True, 1)
    with pytest.raises(BadInput, match="the round is shared"):
        scene.enter(0, Dice((1, 6)))
    scene.enter(0, SetHp(0, 5))
    scene.enter(1, *STANDOFF)
    assert (scene.round, scene.waiting(0)) == (2, False)
    late = scene.add(grabbed("Tam"), NOBODY)
    assert (scene.round, scene.waiting(late), scene.fights[late].view().round) == (2, False, 1)


def test_an_ai_that_runs_everyone_plays_every_fight_to_its_end(scene):
    for index in (0, 1):
        scene.enter(index, Settings(ai="both", strength="never", dice="rolled"))
        assert scene.fights[0].view().round <= 2 or index
    assert all(fight.view().ending for fight in scene.fights)


def test_one_who_has_broken_free_comes_to_help_with_his_hp_and_conditions(scene):
    with pytest.raises(BadInput, match="Korr must get free first"):
        scene.move(0, 0, 1)
    korr_breaks_free(scene)
    scene.move(0, 0, 1)
    korr = Scene(scene.path).fights[1].view().fighters[-1]
    assert (korr.name, korr.hp, korr.max_hp, korr.role, korr.conditions) == (
        "Korr",
        4,
        9,
        "ally",
        ("+2 on attack rolls",),
    )
    assert places(scene)["Korr"] == 1
    with pytest.raises(BadInput, match="Korr is out of the fight"):
        scene.move(0, 0, 1)


def test_one_who_is_sent_as_a_round_begins_acts_in_it_and_keeps_the_player(scene):
    scene.fights[0].name_player(0, "Sam")
    scene.enter(1, Settings(ai="grapplers", strength="never"))
    scene.enter(1, Dice((1, 6, 3, 20, 3)), Skip())
    korr_breaks_free(scene)
    before = scene.fights[1].view()
    assert (before.round, before.fighters[0].place, str(before.step) != "ally") == (2, "held", True)
    scene.move(0, 0, 1)
    view = Scene(scene.path).fights[1].view()
    assert (view.round, str(view.step), view.fighters[-1].player, view.left_out) == (2, "ally", "Sam", ())
    assert scene.enter(1, Undo()).state == before.state
    assert places(scene)["Korr"] == 0


def test_one_who_has_escaped_can_be_grabbed_again_and_is_then_only_there(scene):
    korr_breaks_free(scene)
    again = scene.add(grabbed("Korr"), NOBODY)
    assert [row.name for row in scene.movable(0)] == ["Guard 1", "Guard 2"]
    with pytest.raises(BadInput, match=f"Korr has gone on to fight {again + 1}"):
        scene.enter(0, Undo())
    with pytest.raises(BadInput, match="Korr is in fight 3 already"):
        scene.add(grabbed("Korr"), NOBODY)


def test_one_fight_can_leave_a_scene_unless_that_would_renumber_a_move(scene):
    scene.add(grabbed("Tam"), NOBODY)
    scene.move(0, 2, 1)
    with pytest.raises(BadInput, match="deleted only whole"):
        scene.without(1)
    scene.without(2)
    (path,) = saved_scenes()
    assert (Scene(path).title, places(Scene(path))["Guard 2"]) == ("Brawl", 1)
    assert scene_of(scene.fights[2].path) is None


def test_a_grappler_can_go_and_come_back(scene):
    scene.move(0, 2, 1)
    scene.enter(1, SetHp(3, 1))
    scene.move(1, 3, 0)
    assert (places(scene)["Guard 2"], scene.fights[0].view().state.hp) == (0, (9, 4, 1))


@pytest.mark.parametrize("undone_in", [0, 1])
def test_an_undo_takes_a_move_back_in_both_fights(scene, undone_in):
    before = places(scene)
    scene.move(0, 2, 1)
    scene.enter(1 - undone_in, SetHp(1, 2))
    with pytest.raises(BadInput, match="has gone on since that move"):
        scene.enter(undone_in, Undo())
    scene.enter(1 - undone_in, Undo())
    scene.enter(undone_in, Undo())
    assert places(Scene(scene.path)) == before
    with pytest.raises(BadInput, match="Make the move again"):
        scene.enter(undone_in, Redo())


@pytest.mark.parametrize("undoing", [False, True])
@pytest.mark.parametrize("writes", [0, 1])
def test_a_crash_at_any_write_leaves_every_fighter_in_one_place(scene, monkeypatch, writes, undoing):
    if undoing:
        scene.move(0, 2, 1)
    append, left = LogFile.append, iter(range(writes))

    def dying(file, line):
        if next(left, None) is None:
            raise KeyboardInterrupt
        append(file, line)

    with monkeypatch.context() as crash, pytest.raises(KeyboardInterrupt):
        crash.setattr(LogFile, "append", dying)
        scene.enter(0, Undo()) if undoing else scene.move(0, 2, 1)
    assert places(Scene(scene_of(scene.fights[1].path)))["Guard 2"] == (1 if writes or undoing else 0)


def test_nothing_puts_a_fighter_in_two_places(scene):
    with pytest.raises(BadInput, match="Korr is in fight 1 already"):
        scene.add(grabbed("Korr"), NOBODY)
    with pytest.raises(BadInput, match="Korr is in fight 1 already"):
        scene.enter(1, Join(Fighter("Korr", 9), ally=True))
    with pytest.raises(BadInput, match="in a scene already"):
        Scene.start("Again", [scene.fights[0]])
    korr_breaks_free(scene)
    scene.move(0, 0, 1)
    with pytest.raises(BadInput, match="moved a fighter between fights"):
        RunningFight.resume(scene.fights[0].path).enter(Undo())
    die = next(line.at for line in scene.fights[0].view().lines[1] if "Korr, grapple" in line.text)
    with pytest.raises(BadInput, match="would change how Korr moved"):
        scene.enter(0, Mend(die, Dice((2,))))
    scene.enter(0, Mend(die + 1, Dice((4,))))
    assert places(scene)["Korr"] == 1 and len(saved_logs()) == 2


def test_a_fight_that_cannot_take_him_leaves_him_where_he_is(scene):
    swarm = scene.add(load_scenario("swarm"), NOBODY)
    scene.enter(1, Play((Move("give_up"),)))
    for to, cause in ((1, "fight 2: the fight is over"), (swarm, "swarm fight has no overrules"), (7, "no fight 8")):
        with pytest.raises(BadInput, match=cause):
            scene.move(0, 1, to)
    assert scene.fights[0].view().number == 0


def test_a_scene_is_renamed_deleted_and_restored_whole(scene):
    scene.move(0, 2, 1)
    SceneFile(scene.path).rename("The Drowned Rat")
    with pytest.raises(BadInput, match="deleted only with that scene"):
        delete_log(scene.fights[0].path)
    before, gone = places(scene), delete_log(scene.path)
    assert (saved_logs(), saved_scenes(), deleted_logs()) == ([], [], [gone])
    back = Scene(restore_log(gone))
    assert (back.title, places(back), deleted_logs()) == ("The Drowned Rat", before, [])


def test_a_fight_that_is_kept_elsewhere_can_be_in_a_scene(scene, tmp_path):
    fight = started(grabbed("Tam"), tmp_path / "two  spaces é.log")
    assert scene_of(fight.path) is None
    path = Scene.start("", [fight]).path
    assert (scene_of(fight.path), Scene(path).title) == (path, "Tam")


@pytest.fixture
def sample(tmp_path):
    return shutil.copytree(DATA / "formats" / "scene-1", tmp_path / "scene") / "brawl.scene"


def test_the_sample_of_format_1_opens(sample):
    scene = Scene(sample)
    assert (scene.title, scene.round) == ("The Drowned Rat", 1)
    assert places(scene) == {"Guard 1": 0, "Guard 2": 0, "Mira": 1, "Guard 3": 1, "Guard 4": 1, "Korr": 1}
    assert Journal(sample.with_name("mira.jsonl")).history.now.hp == (9, 4, 4, 4)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"format": 1', '"format": 2', "from a later Grapplewise"),
        ("grapplewise scene", "stage play", "not a scene"),
        ("mira.jsonl", "lost.jsonl", "lost.jsonl: can't be read"),
        ('{"fights"', '{"fights" "', "line 2: it is damaged"),
    ],
)
def test_a_damaged_scene_names_the_cause(sample, old, new, cause):
    sample.write_text(sample.read_text().replace(old, new))
    with pytest.raises(BadInput, match=cause):
        Scene(sample)


@pytest.mark.parametrize(
    ("log", "cause"),
    [
        ("korr.jsonl", "fights 1 and 3 are both 'korr.jsonl'"),
        ("./korr.jsonl", "List each fight once"),
        ("link.jsonl", "List each fight once"),
        ("brawl.scene", "the scene's own file"),
        ("file:///a%00b", "can't be opened as a log"),
        ("file://[", "no file's address"),
    ],
)
def test_a_scene_that_lists_a_wrong_file_is_refused(log, cause, cli, tmp_path):
    scene = shutil.copytree(DATA / "formats" / "scene-1", tmp_path / "scene") / "brawl.scene"
    (scene.parent / "link.jsonl").hardlink_to(scene.parent / "korr.jsonl")
    scene.write_text(scene.read_text() + json.dumps({"fights": [{"log": log}]}) + "\n")
    before = {path: path.read_bytes() for path in scene.parent.iterdir()}
    ran = cli("play", "--resume", scene)
    assert ran.status == 2
    assert cause in ran.err
    assert before == {path: path.read_bytes() for path in scene.parent.iterdir()}
