"""The designer's commands serve every one of the real fights. The work is cut short: only that they run is tested."""

import pytest
from support import DATA

from grapplewise.files import load_scenario
from grapplewise.reports.designer import findings, spending

FIGHTS = sorted((DATA / "fights").glob("*.toml"))
# Between them: a mob, allies, binding, melee and coils.
WIDEST = [path for path in FIGHTS if path.stem in ("mob", "snake")]


@pytest.fixture(autouse=True)
def little_work(monkeypatch):
    monkeypatch.setattr("grapplewise.solver.fight.estimated.fight._MOST_FIGHTS", 2)
    for module, name, size in ((findings, "FIGHTS", 3), (findings, "_STAKES", (1,)), (spending, "_MOST_TOTALS", 2)):
        monkeypatch.setattr(module, name, size)


@pytest.mark.parametrize("fight", FIGHTS, ids=lambda path: path.stem)
def test_stories_can_be_swept_and_nobody_gives_up(cli, fight):
    cells = cli("sweep", fight, "--vary", "story=brawl,death", "--simulate", 2, "--json", "--workers", 0).json["cells"]
    assert [(cell["error"], cell["gives_up"], cell["exact"]) for cell in cells] == [(None, False, False)] * 2


@pytest.mark.parametrize("fight", WIDEST, ids=lambda path: path.stem)
def test_a_report_names_everyone_and_marks_its_estimates(cli, fight):
    status, out, _ = cli("report", fight)
    text = " ".join(out.split())
    assert status == 0
    assert all(fighter.name in text for fighter in load_scenario(fight).setup.fighters)
    assert all(words in text for words in ("we estimate that", "Story: ", "Not in the first contest"))
