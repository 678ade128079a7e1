import re

import pytest
from support import ROOT, scenario

from grapplewise.agents.advisor.questions import odds, solve
from grapplewise.agents.arena.figures import Figure
from grapplewise.agents.arena.standings import Standing, Standings
from grapplewise.files import change_scenario
from grapplewise.files.tables import keys_of, seldom_keys
from grapplewise.reports.designer import grids
from grapplewise.reports.document import document_markdown
from grapplewise.reports.studies import _claims, claims, house_rules, leaderboard
from grapplewise.reports.studies._publish import publish
from grapplewise.rules import Side, bhakashal

PUBLISHED = ROOT / "reports" / "published"


def test_study_lists_and_builds(cli, tmp_path):
    listed = [line.split()[0] for line in cli("study").out.splitlines()]
    assert {"claims", "house-rules", "leaderboard", "when-to-spend"} <= set(listed)
    index = (PUBLISHED / "README.md").read_text(encoding="utf-8")
    assert all(f"grapplewise study {name}" in index for name in listed)
    assert cli("study", "when-to-spend", "--out", tmp_path / "new").status == 0
    assert (tmp_path / "new" / "when-to-spend.png").read_bytes().startswith(b"\x89PNG")
    assert "Did you mean 'claims'" in cli("study", "clams").err
    assert "can't be used as a folder" in cli("study", "claims", "--out", tmp_path / "new" / "when-to-spend.png").err


@pytest.mark.parametrize(
    ("passing", "words"),
    [(8, "Holds"), (7, "Mostly holds"), (5, "Holds in some cases"), (1, "Seldom holds"), (0, "Fails")],
)
def test_a_verdict_follows_from_its_cases(passing, words):
    cases = [_claims.Case(f"case {number}", number, number < passing, "") for number in (3, 0, 1, 2, 4, 5, 6, 7)]
    text = document_markdown(claims.study([_claims.Claim("Title", "Says.", "Figure", "test", "Detail", str, cases)]))
    assert f"| Title | {words} | {passing} of 8 | Figure | 3 | 0 to 7 |" in text


@pytest.mark.parametrize("claim", [_claims.criticals_are_harder, _claims.training_counts])
def test_the_published_claims_are_todays(claim):
    published = (PUBLISHED / "claims.md").read_text(encoding="utf-8")
    rows = [line for line in document_markdown(claims.study([claim()])).splitlines() if line.startswith("|")]
    assert len(rows) > 8
    assert set(rows) <= set(published.splitlines())


def test_every_switch_is_ranked_by_what_it_moves(tmp_path, monkeypatch):
    run = grids.Plan.run
    monkeypatch.setattr(grids.Plan, "run", lambda plan: run(plan, workers=0))
    duel = scenario(
        {"class": "Myrmidon", "level": 6, "hp": 3},
        [{"class": "Spider", "level": 9, "hp": 2}],
        encounter={"rounds": 1},
        house_rules={"effects": "simple"},
    )
    document = house_rules.study(duel, fights=100)
    _, *rows = document.sections[0].exhibits[0].table
    assert sorted(re.split("[.=]", row[0])[0] for row in rows) == sorted(
        {*keys_of(bhakashal.HouseRules)} - {"ability_scores", *seldom_keys(bhakashal.HouseRules)}
    )
    assert [row[0] for row in rows if "estimate" in row[0]] == ["effects=full (estimate)"]
    shifts = [float(row[1].replace("<0.1", "0.01")) for row in rows]
    assert shifts == sorted(shifts, reverse=True)
    place, value = rows[0][0].split("=")
    top = change_scenario(duel, {f"house_rules.{place}": float(value)})
    for shown, ask in zip(rows[0][1:3], (solve, odds), strict=True):
        assert shown == f"{100 * max(abs(ask(top).p[key] - before) for key, before in ask(duel).p.items()):.1f}"
    publish(tmp_path, "rules", document)
    assert "(rules-1.png)" in (tmp_path / "rules.md").read_text(encoding="utf-8")
    assert (tmp_path / "rules-1.png").exists()


def test_the_leaderboard_ranks_by_exploitability_and_names_failures():
    def standing(exploitability, value):
        return Standing({"exploitability": Figure(exploitability), "value": Figure(value)})

    agents = {
        "bold": standing(0.9, 2.9),
        "exact": standing(0, 3),
        "meek": standing(0.4, 2.6),
        "odd": Standing(error="no"),
    }
    document = leaderboard.study([Standings("duel-bid-v0", dict.fromkeys(Side, 3), agents, (), None, 2, 0)])
    (section,) = document.sections
    assert [row[0] for row in section.exhibits[0].table[1:]] == ["exact", "meek", "bold"]
    assert "are meek (0.400 HP) and bold (0.900 HP)" in document.lead
    assert section.paragraphs == ["odd has no place: no."]
