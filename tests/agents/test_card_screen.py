"""The compiled fights by plain limits, the screen that is fitted on them, and the study of how HP is best spent."""

import re

import numpy as np
import pytest
from support import DATA, ROOT, scenario

from grapplewise.agents.cards import screen
from grapplewise.agents.cards.fights import Fights, Limits
from grapplewise.agents.cards.screen import KINDS, Cell, Screen, fit_limits
from grapplewise.files import load_scenario
from grapplewise.reports.card.screen import cell_lines, screen_html, screen_markdown, screen_text
from grapplewise.reports.studies import best_spent
from grapplewise.rules import PASS, Side, bhakashal
from grapplewise.rules.bhakashal.bidding import members
from grapplewise.solver.bidding.leads import cheapest_lead
from grapplewise.solver.solved import SolvedGame
from grapplewise.solver.stories import STORIES

WATCH = load_scenario(DATA / "fights" / "watch.toml")


@pytest.mark.parametrize("side", list(Side))
def test_limits_play_as_their_words_say(side):
    fights = Fights(WATCH, side)
    game, lows = SolvedGame(fights.fight, WATCH.motives), set()

    def as_worded(state):
        if not (bidding := state.bidding):
            return [PASS]
        lead = cheapest_lead(bidding, game.budgets(bidding), game.rules)
        last = state.round == 6 or state.state.held_for == 2
        other_paid = sum(bidding.spent[1:]) if side is Side.TARGET else bidding.spent[0]
        low = sum(game.budgets(bidding)[who] for who in members(side.other, 4)) <= 14
        pays = lead.hp <= (5 if last or low else 2) and (low or other_paid <= 3)
        lows.add(low)
        return [*lead.moves, PASS] if pays else [PASS]

    compiled, plain = fights.by_limits(Limits(2, 5, 3, 14), 150), fights.by_advice(as_worded, 150)
    assert compiled.paid.sum() > 30
    assert lows == {True, False}
    assert np.array(compiled) == pytest.approx(np.array(plain))


@pytest.mark.parametrize("roll", ["lead", "initiative", "saves", "criticals"])
def test_each_limit_pays_on_its_own_roll(roll):
    fights = Fights(WATCH, Side.TARGET)
    never, small, large = (fights.by_limits(Limits(**{roll: hp}), 1200).paid.mean() for hp in (0, 1, 3))
    assert 0 == never < small < large


def test_the_fit_pays_more_for_a_higher_stake():
    def fitted(stake):
        found = scenario({"hp": 3, "level": 9}, [{"hp": 30, "level": 9}], motives={"grapplers": {"stake": stake}})
        return fit_limits([Fights(found, Side.GRAPPLERS)])

    assert fitted(0.5) == Limits(until=8)
    assert fitted(40).last_lead >= 4


def test_no_line_up_is_both_fitted_and_measured():
    for kind in KINDS.values():
        assert kind.measured
        assert not [
            each for each in kind.measured for gang, hero, _ in kind.fitted if each.gang == gang or each.hero == hero
        ]


def test_the_screen_has_a_rule_in_every_cell_and_its_figures():
    cells = {(kind, story): Cell(Limits(2, 4), 0.03, 0.04, 1e-5, 0.01) for kind in KINDS for story in STORIES}
    cells["Guards", "prey"] = Cell(Limits(), 0.03, 0.04, 1e-5, -0.02)
    made = Screen(bhakashal.HouseRules(tie="grapplers"), cells)
    for text in (" ".join(layout(made).split()) for layout in (screen_text, screen_markdown, screen_html)):
        assert text.count("4 in the last round") == 24
        assert "keep 75%" in text
        assert "(guards, prey) they do 2.0% of the stake worse" in text
        assert "A tie goes to the grapplers" in text
    assert cell_lines(Limits(1, 1, criticals=2))[-1] == "2 for a critical blow"
    assert cell_lines(Limits(1, 3, low=5))[1] == "3 in the last round, or if the hero can spare 5 or less"
    assert cell_lines(Limits(2, 2, low=0))[1] == "don’t stop if the hero can spare nothing"


def test_the_command_makes_a_screen_under_house_rules(cli, tmp_path, monkeypatch):
    run_jobs = screen.run_jobs
    monkeypatch.setattr(screen, "run_jobs", lambda jobs, workers, title: run_jobs(jobs, workers=0, title=title))
    for name, count in {"FITTED_FIGHTS": 3, "MEASURED_FIGHTS": 20, "ADVISED_FIGHTS": 1}.items():
        monkeypatch.setattr(screen, name, count)
    rules = ["--rule", "hp_cap=0", "--rule", "mobs=false"]
    answer = cli("card", "--screen", *rules, "--out", tmp_path / "screen.html", "--json").json
    assert len(answer["cells"]) == 25
    assert {cell["limits"]["last_lead"] for cell in answer["cells"]} == {0}  # nobody may pay
    assert answer["kept"] is None
    assert "up to 0 HP each on a roll" in (tmp_path / "screen.html").read_text(encoding="utf-8")


def test_each_finding_has_a_figure_and_a_chart(tmp_path, monkeypatch):
    monkeypatch.setattr(best_spent, "FIGHTS", 100)
    monkeypatch.setattr(best_spent, "LEVELS", range(4, 6))
    *findings, _ = best_spent.study().sections
    assert len(findings) == 6
    assert all(re.search(r"\d", each.paragraphs[0]) and each.exhibits[0].chart for each in findings)
    assert findings[0].title.endswith("most on a bid, and least on initiative")
    assert findings[0].title[3:] in (ROOT / "reports/published/best-spent.md").read_text(encoding="utf-8")
