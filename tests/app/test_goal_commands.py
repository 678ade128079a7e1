"""`sweep` with linked axes, a range and a goal."""

import csv
import json
from xml.etree import ElementTree

import pytest
from support import DATA, scenario

from grapplewise.agents.advisor.questions import odds, solve
from grapplewise.files import change_scenario, load_scenario, save_scenario
from grapplewise.files.sweep import load_results, results_text
from grapplewise.reports.designer.changes import changed

SAMPLE = DATA / "formats" / "sweep-2-goal.json"
DUEL = scenario({"level": 6, "hp": 4}, [{"level": 6, "hp": 4}], encounter={"rounds": 1})
RANGE = "target.level=4..8:2; level=4..8:2"


@pytest.fixture
def duel(tmp_path):
    save_scenario(DUEL, tmp_path / "duel.toml")
    return tmp_path / "duel.toml"


def drawn(path):
    return [text.text for text in ElementTree.parse(path).iterfind(".//{*}text")]


def test_linked_names_make_one_axis(cli, duel, tmp_path):
    flags = ("--vary", RANGE, "--vary", "bidding", "--workers", 0)
    found = cli("sweep", duel, *flags, "--json", "--out", tmp_path / "chart.svg").json
    assert [tuple(cell["changes"].values()) for cell in found["cells"]] == [
        (level, level, bidding) for level in (4, 6, 8) for bidding in ("open", "single")
    ]
    assert "ranked" not in found
    assert {"target.level (with grapplers.level)", "bidding=single"} <= set(drawn(tmp_path / "chart.svg"))
    compared = cli("compare", duel, *flags[:2], "--workers", 0, "--json").json
    assert [tuple(cell["changes"].values()) for cell in compared["cells"]] == [(6, 6), (4, 4), (8, 8)]


def test_combinations_are_ranked_by_their_furthest_miss(cli, duel, tmp_path):
    def miss(critical, tie):
        rules = {"house_rules.critical": critical, "house_rules.tie": tie}
        cells = (change_scenario(DUEL, rules | {"target.level": at, "grapplers.level": at}) for at in (4, 6, 8))
        return max(abs(odds(cell).p["escaped"] - 0.4) for cell in cells)

    outs = [f"--out={tmp_path}/goal.{ending}" for ending in ("json", "csv", "md", "svg")]
    flags = ("--vary", "critical=15..25:5", "--vary", "tie", "--across", RANGE, "--goal", "escaped=40%")
    ran = cli("sweep", duel, *flags, "--workers", 0, *outs)
    found = json.loads((tmp_path / "goal.json").read_text())
    misses = [each["miss"] for each in found["ranked"]]
    assert (len(found["cells"]), len(misses), misses) == (27, 9, sorted(misses))
    assert misses == pytest.approx([miss(**each["changes"]) for each in found["ranked"]])
    critical, tie = found["ranked"][0]["changes"].values()
    assert f"1. A critical needs {critical}; " in ran.out
    assert (ran.out.count("█|") + ran.out.count("·|"), "estimate" in ran.out.lower()) == (9, False)
    assert cli("results", tmp_path / "goal.json").out == ran.out
    with (tmp_path / "goal.csv").open() as file:
        first = [
            (row["critical"], row["tie"], float(row["miss"])) for row in csv.DictReader(file) if row["rank"] == "1"
        ]
    assert first == [(str(critical), tie, misses[0])] * 3
    assert f"A critical needs {critical}; " in (tmp_path / "goal.md").read_text(encoding="utf-8")
    assert {"The goal", f"1. critical={critical}, tie={tie}"} <= set(drawn(tmp_path / "goal.svg"))


@pytest.mark.parametrize("flags", [("--vary", "critical=20,25"), ("--across", RANGE)])
def test_a_goal_needs_only_one_kind_of_axis_and_says_when_it_is_out_of_reach(cli, duel, tmp_path, flags):
    ran = cli("sweep", duel, *flags, "--goal", "held=100%", "--workers", 0, "--out", tmp_path / "goal.svg")
    assert ran.out.splitlines()[2].startswith("No combination comes close")
    assert "No combination comes close" in " ".join(drawn(tmp_path / "goal.svg"))


def test_whole_fights_go_to_the_contenders_which_end_as_solve_has_them(cli, duel):
    flags = ("--vary", "critical=20..23,60,70", "--across", "level=6,7", "--goal", "held=25%", "--fight", "--estimate")
    found = cli("sweep", duel, *flags, "--json", "--workers", 0).json
    first, *_, last = ([found["cells"][place] for place in each["cells"]] for each in found["ranked"])
    for cell in first:
        assert cell["p"] == pytest.approx(solve(changed(DUEL, cell["changes"]), estimate=True).p, abs=1e-8)
    assert all(cell["method"].startswith("100 fights") for cell in last)


def test_every_cell_has_the_same_dice(cli, duel):
    cells = cli("sweep", duel, "--vary", "target.name=Ann,Bo", "--simulate", 20, "--json", "--workers", 0).json["cells"]
    assert cells[0]["margin"] > 0
    assert cells[0]["p"] == cells[1]["p"]


def test_each_row_has_what_it_assumed(cli, tmp_path):
    outs = [f"--out={tmp_path}/rows.{ending}" for ending in ("json", "csv", "svg")]
    flags = ("--set", "house_rules.hp_cap=1", "--workers", 0)
    ran = cli("sweep", "mercenaries", "--vary", "target.hp=8,20,30", *flags, *outs)
    header, *rows = (line.split() for line in ran.out.splitlines()[2:6])
    assert header[-4:] == ["Stake", "T", "Stake", "G"]
    assert [row[-2:] for row in rows] == [["6", "6.3"], ["10", "6.3"], ["15", "6.3"]]
    assert "target (a win is worth the row's stake" in ran.out
    assert "grapplers (a win is worth 6.3 HP" in ran.out
    assert cli("results", tmp_path / "rows.json").out == ran.out
    with (tmp_path / "rows.csv").open() as file:
        assert [float(row["target_stake"]) for row in csv.DictReader(file)] == [6, 10, 15]
    assert "Stake for the target: 6 to 15 HP." in " ".join(drawn(tmp_path / "rows.svg"))
    assert "Stake T" not in cli("sweep", "mercenaries", "--vary", "tie=target", *flags).out
    brawl = cli("sweep", "mercenaries", "--vary", "story=brawl", "--simulate", 2, *flags).out.splitlines()[3]
    assert brawl.endswith("target.floor=half, rounds=4, pursuits=0, secure=1")


def test_a_stored_goal_opens_whole():
    stored, results = json.loads(SAMPLE.read_text()), load_results(SAMPLE)
    again = json.loads(results_text(results))
    assert all(again[key] == stored[key] for key in ("format", "linked", "across", "goal", "ranked", "cells"))
    assert results.scenario.title == load_scenario("mercenaries").title


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        ({"across": ["rounds"]}, "must name what the cells change"),
        ({"linked": [["tie"], ["tie"]]}, "linked twice"),
        ({"linked": [[]]}, "must name"),
        ({"goal": {"result": "pinned", "chance": 0.5}}, "not for a result"),
        ({"goal": {"result": "held", "chance": 60}}, "chance"),
        ({"goal": 3}, "goal"),
        ({"kind": "compare"}, "only a sweep"),
        ({"cells": [{"changes": {}, "assumed": {"target.stake": "high"}}]}, "a number for each side's stake"),
    ],
)
def test_a_damaged_goal_is_refused(cli, tmp_path, damage, cause):
    (path := tmp_path / "stored.json").write_text(json.dumps(json.loads(SAMPLE.read_text()) | damage))
    ran = cli("results", path)
    assert (ran.status, cause in ran.err) == (2, True)
