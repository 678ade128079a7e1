import csv
import json
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt
from support import DATA, scenario

from grapplewise.agents.advisor.questions import odds, solve
from grapplewise.agents.jobs import local
from grapplewise.files import change_scenario, load_scenario, save_scenario
from grapplewise.files.sweep import load_results, results_text
from grapplewise.reports.designer.changes import changed, read_changes

SAMPLE = DATA / "formats" / "sweep-1.json"
PAIR = scenario({"level": 9, "hp": 4}, [{"level": 6, "hp": 4}, {"level": 7, "hp": 3}], encounter={"rounds": 2})
ENDINGS = ("csv", "md", "json", "png", "svg", "pdf")


@pytest.fixture
def pair(tmp_path):
    save_scenario(PAIR, tmp_path / "pair.toml")
    return tmp_path / "pair.toml"


@pytest.fixture
def jobs_done(monkeypatch):
    """The requests that were carried out. Setting `stop_after` plays the part of Ctrl-C."""

    class Done(list):
        stop_after = None

    done, perform = Done(), local.perform

    def counting(request):
        if len(done) == done.stop_after:
            raise KeyboardInterrupt
        done.append(request)
        return perform(request)

    monkeypatch.setattr(local, "perform", counting)
    return done


def test_each_cell_is_what_odds_gives(cli, pair):
    found = cli("sweep", pair, "--vary", "level=5..6", "--vary", "bidding", "--held", "--json", "--workers", 2).json
    assert [tuple(cell["changes"].values()) for cell in found["cells"]] == [
        (level, bidding) for level in (5, 6) for bidding in ("open", "single")
    ]
    for cell in found["cells"]:
        places = dict(zip(["grapplers.level", "house_rules.bidding"], cell["changes"].values(), strict=True))
        direct = odds(change_scenario(PAIR, places), held=True)
        assert cell["exact"]
        assert (cell["p"], cell["value"], cell["hp_lost"]) == tuple(
            map(pytest.approx, (direct.p, direct.value, direct.hp_spent))
        )


def test_a_comparison_changes_one_thing_at_a_time(cli, pair):
    flags = ("--vary", "tie", "--with", "hp_cap=0,target.motive=timid", "--fight", "--workers", 0)
    flags, simple = (*flags, "--rule", "effects=simple"), change_scenario(PAIR, {"house_rules.effects": "simple"})
    cells = cli("compare", pair, *flags, "--json").json["cells"]
    assert [cell["changes"] for cell in cells] == [
        {"tie": "standoff"},
        {"tie": "target"},
        {"tie": "grapplers"},
        {"hp_cap": 0, "target.motive": "timid"},
    ]
    assert cells[0]["p"] == pytest.approx(solve(simple).p)
    assert cells[1]["p"] == pytest.approx(solve(change_scenario(simple, {"house_rules.tie": "target"})).p)
    text = cli("compare", pair, *flags).out
    assert f"{100 * (cells[3]['p']['escaped'] - cells[0]['p']['escaped']):+.1f}" in text
    assert all(words in text for words in ("As given (tie=standoff)", "hired", "Stake T", "simple effects", "exact"))


def test_it_says_when_a_switch_changes_nothing(cli, pair):
    text = cli("compare", pair, "--vary", "boost", "--vary", "critical=20", "--workers", 0).out
    assert "No figure changes with boost. Try --fight." in text


def test_swarms_and_mecha_go_through_the_same_commands(cli):
    grabs = cli("compare", "mecha", "--contest", "--vary", "armour=light,heavy", "--json", "--workers", 0).json
    assert [cell["p"]["held"] for cell in grabs["cells"]] == pytest.approx([0.66, 0.475, 0.805])
    for system in ("swarm", "mecha"):
        cells = cli("sweep", system, "--vary", "rounds=1", "--json", "--workers", 0).json["cells"]
        assert cells[0]["p"] == pytest.approx(solve(system, rounds=1).p)


def test_estimates_are_marked_in_every_format(cli, pair, tmp_path):
    outs = [f"--out={tmp_path}/played.{ending}" for ending in ("csv", "md", "svg")]
    ran = cli("compare", pair, "--vary", "effects", "--simulate", 100, "--workers", 0, *outs)
    assert ran.out.count("estimate ±") == 2
    assert "100 fights played by a learned evaluator" in ran.out
    with (tmp_path / "played.csv").open() as file:
        assert [(row["exact"], float(row["margin"]) > 0) for row in csv.DictReader(file)] == [("false", True)] * 2
    assert "ESTIMATE" in (tmp_path / "played.md").read_text(encoding="utf-8")
    assert "effects=simple ~" in (tmp_path / "played.svg").read_text(encoding="utf-8")


def test_a_cell_that_fails_stops_no_other(cli, pair, tmp_path):
    flags = ("--exact", "--set", "target.max_hp=900", "--workers", 0, "--out", tmp_path / "chart.svg")
    ran = cli("sweep", pair, "--vary", "hp=3,900", *flags)
    assert ran.status == 0
    assert "FAILED grapplers.hp=900: an exact answer would take" in ran.out
    assert "Failed, and left blank: 1." in (tmp_path / "chart.svg").read_text(encoding="utf-8")
    assert cli("sweep", pair, "--vary", "hp=900", *flags).status == 1


def test_an_interrupted_sweep_of_200_cells_gives_the_same_files(cli, pair, tmp_path, monkeypatch, jobs_done):
    def run(name):
        monkeypatch.setenv("GRAPPLEWISE_DATA", str(tmp_path / name))
        outs = (f"--out={tmp_path}/{name}.{ending}" for ending in ENDINGS)
        return cli(
            "sweep",
            pair,
            "--vary",
            "hp=1..20",
            "--vary",
            "target.level=1..10",
            "--set",
            "house_rules.hp_cap=2",
            "--workers",
            0,
            *outs,
        )

    whole = run("whole")
    jobs_done.clear()
    jobs_done.stop_after = 73
    assert run("resumed").status != 0
    assert not list(tmp_path.glob("resumed.*"))
    jobs_done.stop_after = None
    assert run("resumed").out == whole.out
    assert len(jobs_done) == len(set(jobs_done)) == 200
    for ending in ENDINGS:
        assert (tmp_path / f"resumed.{ending}").read_bytes() == (tmp_path / f"whole.{ending}").read_bytes()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("alley --vary level=1..100 --vary hp=1..999999999", "99,999,999,900 cells (100 × 999,999,999)"),
        ("alley --fight --vary level=1..50 --vary target.level=1..100", "these 5,000 cells would take about"),
        ("alley --vary level=1..20 --vary class=Spider,Spartan,Spidr", "Did you mean 'Spider'"),
        ("alley --vary level=90..101", "grapplers.level=101"),
        ("alley --vary level=1 --vary grapplers.level=2", "twice"),
        ("alley --vary effects --fight --exact", "leave out --exact"),
        ("alley --vary level=1..2;hp=1..3", "the same number of values"),
        ("alley --vary level=1..2 --across hp=4,5;level=1,2", "grapplers.level is given twice"),
        ("alley --vary tie --across levle=1..2", "--across 'levle=1..2'"),
        ("alley --vary tie --goal held=60", "with no % sign"),
        ("alley --vary tie --goal held=-5%", "from 0% to 100%"),
        ("alley --vary tie --goal 60%", "as in held=60%"),
        ("alley --vary tie --goal pinned=60%", "unknown result"),
        ("alley --fight --vary critical=1..100 --across level=1..100 --goal held=60% --hours 0.1", "would take about"),
        ("alley --vary tie --fight --held", "for one contest"),
        ("alley --vary tie --simulate 10 --exact", "can't go with"),
        ("alley --vary tie --estimate --contest", "can't go with"),
        ("alley --vary tie --out table.xlsx", "must end in"),
        ("alley --vary tie --out no/such/folder.csv", "not a folder"),
        ("alley --vary tie --measure held", "is for a chart"),
        ("alley --vary tie --measure pinned --out chart.png", "unknown --measure"),
        ("alley --vary level=1..2 --vary str=1..2 --vary dex=1..5 --vary con=1..5 --out chart.png", "needs 25"),
        ("swarm --vary group=1..2 --contest", "no single contest"),
        ("mecha --vary die=6,20 --opens target", "--opens serves only the bhakashal system"),
        ("alley", "say what to vary"),
    ],
)
def test_refusals_come_before_any_work(cli, arguments, cause, jobs_done, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ran = cli("sweep", *arguments.split(), "--workers", 0)
    assert (ran.status, ran.out, jobs_done) == (2, "", [])
    assert cause in ran.err


def test_names_stay_plain_text(cli, pair, tmp_path):
    names = ["<b>Ann</b>", "[red]", "=1+1", r"$\frac$"]
    outs = [f"--out={tmp_path}/names.{ending}" for ending in ("csv", "md", "svg")]
    ran = cli("sweep", pair, "--vary", f"target.name={','.join(names)}", "--set=title==1+1", "--workers", 0, *outs)
    assert all(name in ran.out for name in names)
    with (tmp_path / "names.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert [row["target.name"] for row in rows] == ["<b>Ann</b>", "[red]", "'=1+1", r"$\frac$"]
    assert rows[0]["assumptions"].startswith("'=1+1")
    page = MarkdownIt().enable("table").render((tmp_path / "names.md").read_text(encoding="utf-8"))
    assert [row[0].text for row in ElementTree.fromstring(f"<p>{page}</p>").iterfind(".//tbody/tr")] == names
    drawn = [text.text for text in ElementTree.parse(tmp_path / "names.svg").iterfind(".//{*}text")]
    assert all(f"target.name={name}" in drawn for name in names)


@pytest.mark.parametrize(
    ("flags", "labels"),
    [
        ("--vary level=6,4,5", ["grapplers.level", "Chance", "Escaped", "Held"]),
        ("--vary tie --measure target_value", ["tie=target", "Target's value (HP)"]),
        ("--vary bidding --vary level=4..5 --vary group=1,2", ["bidding=single", "group=2", "Chance: held"]),
        ("--vary bidding --vary tie --measure escaped", ["bidding", "tie", "single", "Chance: escaped"]),
    ],
)
def test_charts_are_labelled(cli, pair, tmp_path, flags, labels):
    assert cli("sweep", pair, *flags.split(), "--workers", 0, "--out", tmp_path / "chart.svg").status == 0
    drawn = [text.text for text in ElementTree.parse(tmp_path / "chart.svg").iterfind(".//{*}text")]
    assert set(labels) <= set(drawn)
    assert any(text.startswith("All exact. Motives") for text in drawn)


def test_format_1_still_opens(cli, tmp_path):
    results = load_results(SAMPLE)
    assert results.varied == {"group": [1, 2], "bidding": ["open", "single"]}
    assert results.cells[0].figures.p == pytest.approx(odds(results.scenario).p)
    stored = json.loads(SAMPLE.read_text())["cells"]
    assert json.loads(results_text(results))["cells"] == [cell | {"gives_up": False, "left_out": []} for cell in stored]
    ran = cli("results", SAMPLE, "--out", tmp_path / "again.png")
    assert ran.out.count("exact") == 4
    assert (tmp_path / "again.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"format": 1', '"format": 3', "from a later Grapplewise"),
        ('"cells"', '"rows"', "cells is missing"),
        ('"escaped"', '"pinned"', "not all those of the scenario's system"),
        ('"exact": true,\n      "method"', '"exact": 1, "method"', "cell 1"),
        ('"open"', '"\\u001b[31m"', "control character"),
        ('"group": 1', '"level": 1', "the same things"),
        ("{", "", "not the JSON"),
    ],
)
def test_damaged_results_are_refused_untouched(cli, tmp_path, old, new, cause):
    path, text = tmp_path / "stored.json", SAMPLE.read_text().replace(old, new, 1)
    path.write_text(text)
    ran = cli("results", path, "--out", tmp_path / "again.json")
    assert (ran.status, path.read_text(), list(tmp_path.iterdir())) == (2, text, [path])
    assert cause in ran.err


def test_the_story_can_be_varied(cli):
    fight = DATA / "fights" / "ogre.toml"
    found = cli("sweep", fight, "--vary", "story", "--json", "--workers", 0).json
    assert [cell["changes"]["story"] for cell in found["cells"]] == ["brawl", "arrest", "subdue", "prey", "death"]
    for cell in found["cells"]:
        assert cell["value"] == pytest.approx(odds(change_scenario(fight, cell["changes"])).value)
    assert found["story"] == "death"
    assert "Story, unless varied: death (if held, Ilsa dies)." in cli("compare", fight, "--vary", "story").out


def test_an_ally_is_varied_by_name_and_stays_on_full_hp():
    fight = load_scenario(DATA / "fights" / "rescue.toml")
    tam, ilsa = changed(fight, read_changes(fight, "tam.hp=40")).setup.allies
    assert (tam.hp, tam.max_hp, ilsa) == (40, 40, fight.setup.allies[1])


def test_a_comparison_that_is_decided_by_giving_up_says_so_first(cli, pair, tmp_path):
    flags = ("--set", "target.weapon=sword", "--grapplers-motive", "timid", "--fight", "--workers", 0)
    ran = cli("compare", pair, "--with", "story=arrest", *flags, "--out", tmp_path / "stored.json")
    assert all(words in ran.out.splitlines()[1] for words in ("give up before any die", "1 of the 2 rows", "--story"))
    assert [figures.gives_up for figures in load_results(tmp_path / "stored.json").solved] == [True, False]
    assert cli("results", tmp_path / "stored.json").out == ran.out


def test_format_2_still_opens():
    sample = DATA / "formats" / "sweep-2.json"
    stored, results = json.loads(sample.read_text()), load_results(sample)
    assert [(each.gives_up, each.left_out) for each in results.solved] == [(True, ["morale"]), (False, ["morale"])]
    assert all(json.loads(results_text(results))[key] == stored[key] for key in ("format", "question", "cells"))
