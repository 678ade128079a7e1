import re
from collections import Counter
from dataclasses import replace
from html.parser import HTMLParser

import pytest
from markdown_it import MarkdownIt
from support import scenario

from grapplewise.agents.advisor import fight_valuers as fight_module
from grapplewise.agents.advisor.advisor import Advisor
from grapplewise.agents.advisor.questions import odds, solve
from grapplewise.files import change_scenario, save_scenario
from grapplewise.reports.designer import findings as findings_module
from grapplewise.reports.designer.fights import boost_worths, by_opener
from grapplewise.reports.designer.spending import situations, spending_map, spread
from grapplewise.reports.document import document_html, document_markdown, document_text
from grapplewise.reports.report import report
from grapplewise.rules import PASS, Side, bhakashal
from grapplewise.rules.bhakashal.fight import Step
from grapplewise.rules.game import WIN
from grapplewise.solver.budget import Work
from grapplewise.solver.outlook import Outlook
from grapplewise.solver.search import Search
from grapplewise.solver.solved import SolvedGame

NAMES = ["<b>Ann</b>", "[red]", r"=1+1 $\frac$"]
SIMPLE = {"effects": "simple"}  # so that the fight is solved exactly
PAIR = scenario(
    {"name": NAMES[0], "level": 9, "hp": 5, "str": 2},
    [{"name": NAMES[1], "level": 8, "hp": 4}, {"name": NAMES[2], "level": 7, "hp": 3}],
    encounter={"rounds": 3},
    motives={"grapplers": "desperate"},
    house_rules=SIMPLE,
)
DUEL = scenario({"level": 9, "hp": 2}, [{"level": 9, "hp": 2}], encounter={"rounds": 1}, house_rules=SIMPLE)


@pytest.fixture(scope="module")
def found():
    return findings_module.findings(PAIR)


@pytest.fixture(scope="module")
def document(found):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("grapplewise.reports.report.findings", lambda *_: found)
        return report(PAIR)


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.words = Counter(), [], []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags[tag] += 1
        self.attributes += attributes

    def handle_data(self, data):
        self.words.append(data)


@pytest.fixture(scope="module")
def page(document):
    return Page(document_html(document))


def exhibits(document):
    return {each.title: each for section in document.sections for each in section.exhibits}


def test_the_maps_agree_with_plain_search(found):
    game = SolvedGame(bhakashal.Contest(PAIR.setup), PAIR.motives)
    search, paying = Search(game, PAIR.motives), 0
    for situation, gaps, totals, cells, _ in (each for each in found.maps if not each.against):
        side = situation.side
        for hp, row in zip(totals, cells, strict=True):
            for gap, cell in zip(gaps, row, strict=True):
                root = situation.bidding(PAIR.setup, gap, hp)
                best, conceded = (
                    search.outlook(state).value(side, PAIR.motives[side], Outlook.at(game, root))
                    for state in (root, game.after(root, PASS))
                )
                assert cell.gain == pytest.approx(best - conceded)
                paying += bool(cell.pays)
    assert paying > 20


def test_each_map_of_a_bidding_war_has_one_against_typical_beside_it(document):
    (section,) = [each for each in document.sections if each.title == "When to spend"]
    pairs = list(zip(section.exhibits[::2], section.exhibits[1::2], strict=True))
    assert len(pairs) == 4
    for best, typical in pairs:
        assert best.title.replace("best play", "a typical player") == typical.title != best.title
    assert any(best.table != typical.table for best, typical in pairs)


@pytest.mark.parametrize("tie", ["standoff", "target", "grapplers"])
def test_a_gap_is_the_distance_to_the_lead(tie):
    setup = change_scenario(PAIR, {"house_rules.tie": tie, "house_rules.critical": 22}).setup
    for situation in situations(setup):
        results = [bhakashal.Contest(setup).ending(situation.bidding(setup, gap, 3)).result for gap in (0, 1)]
        assert [result is WIN[situation.side] for result in results] == [True, False]


def test_a_lone_critical_is_bought_up_to_half_the_stake():
    lone = scenario({"hp": 9}, motives={"target": {"stake": 7}})
    assert [cell.pays for cell in spending_map(lone, situations(lone.setup)[0]).cells[-1]] == [1, 2, 3, 0, 0, 0, 0, 0]


def test_many_hp_are_shown_at_even_steps():
    assert spread(3, 14) == [1, 2, 3]
    assert spread(1000, 4) == [1, 334, 667, 1000]


def test_played_fights_agree_with_the_exact_answer(found):
    played = found.played
    for side, counts in played.hp_lost.items():
        assert played.mean(counts) == pytest.approx(found.fight.hp_lost[side], abs=0.15)
    assert played.results["held"] / played.fights == pytest.approx(found.fight.p["held"], abs=played.basis.margin)
    assert set(played.rounds_held) == {0, 1, 2, 3}
    assert played.rounds_held[0] / played.fights < 1 - found.fight.p["held"]


def test_the_openers_average_to_the_fight_when_nobody_may_buy_initiative():
    changes = {"house_rules.effects": "simple", "house_rules.hp_on_initiative": False, "encounter.rounds": 1}
    asked = change_scenario(PAIR, changes)
    advisor, first = Advisor(asked, wait=True), PAIR.setup.target_first(PAIR.setup.hp)
    his, theirs = by_opener(advisor).values()
    assert his.escaped > theirs.escaped
    rolling = advisor.outlook(advisor.fight.at_step(advisor.fight.start(), Step.INITIATIVE))
    assert Outlook.mixed([(his, first), (theirs, 1 - first)]) == pytest.approx(rolling)
    assert boost_worths(advisor) == []


def test_each_boost_is_weighed(found):
    assert len(found.boosts) == 2
    assert found.boosts[0] > found.boosts[1] > 0


def test_the_stake_is_changed_for_one_side(found):
    tried = {each.stake: each for each in found.stakes[Side.GRAPPLERS]}
    assert tried[2].odds.p == odds(change_scenario(PAIR, {"motives.grapplers.stake": 2})).p
    assert [max(tried[stake].gaps.values()) for stake in (1, 20)] == [0, 3]


def test_it_opens_with_who_wins_what_it_costs_and_when_to_pay(found, document):
    (wins, cost, pay), fight = document.lead.split(". "), solve(PAIR)
    assert f"gets away about {round(10 * fight.p['escaped'])} times in 10" in wins
    assert f"is caught about {round(10 * fight.p['held'])} times in 10" in wins
    assert f"{NAMES[0]} loses about {round(fight.hp_lost['target'])} HP" in cost
    widest = max(cell.pays for cell in found.maps[0].cells[-1])
    assert f"{NAMES[0]} should pay up to {widest} HP for one" in pay
    assert not any(word in document.lead for word in ("estimate", "%"))
    assert [title for title, each in exhibits(document).items() if not each.basis.exact] == ["Rounds held", "HP lost"]


def test_the_page_needs_nothing_else(page, document):
    assert page.tags["svg"] == sum(bool(each.chart) for each in exhibits(document).values()) > 15
    assert page.words.count("Exact") + page.words.count("An ESTIMATE") == page.tags["figure"]
    assert not {"script", "link", "img", "iframe"} & set(page.tags)
    ids = [value for name, value in page.attributes if name == "id"]
    assert len(ids) == len(set(ids))
    links = [value for name, value in page.attributes if name.endswith(("href", "src"))]
    links += re.findall(r"url\((.*?)\)", " ".join(value for _, value in page.attributes))
    assert {link for link in links if not link.startswith("data:")} <= {f"#{each}" for each in ids}


def test_names_stay_plain_text(page, document):
    assert "b" not in page.tags
    assert {f"{NAMES[0]}'s HP", NAMES[1], NAMES[2]} <= set(page.words)  # an axis, and a legend
    markdown = Page(MarkdownIt().enable("table").render(document_markdown(document)))
    assert "b" not in markdown.tags
    for text in ("".join(markdown.words), document_text(document)):
        assert all(name in text for name in NAMES)


def test_what_is_too_large_is_marked_figure_by_figure(monkeypatch):
    monkeypatch.setattr(fight_module, "fight_budget", lambda *_: Work(0, 0))
    monkeypatch.setattr("grapplewise.solver.fight.estimated.fight._MOST_FIGHTS", 20)
    monkeypatch.setattr("grapplewise.reports.designer.fights._MOST_TURNS", 1500)
    document = report(replace(change_scenario(DUEL, {"encounter.rounds": 2, "target.str": 2}), title="Rough"))
    exact = {title: each.basis.exact for title, each in exhibits(document).items()}
    assert not any(exact[title] for title in ("The whole fight", "To Ansa", "Each boost"))
    assert all(exact[title] for title in ("One contest", "Ansa: outbidding a critical, against best play"))
    assert "If both sides play well, we estimate that Ansa" in document.lead
    assert 10 < int(exhibits(document)["Rounds held"].basis.method.split()[0]) < 300


def test_a_report_that_is_decided_by_giving_up_says_so_first(monkeypatch):
    monkeypatch.setattr(findings_module, "_STAKES", (1,))
    lead = report(change_scenario(DUEL, {"target.weapon": "sword", "motives.grapplers": "timid"})).lead
    assert lead.startswith("The grapplers give up before any die")
    assert "choose a story" in lead and "--" not in lead


def test_the_ending_picks_the_format(cli, tmp_path):
    save_scenario(DUEL, duel := tmp_path / "duel.toml")
    assert cli("report", duel, "--out", tmp_path / "duel.MD").status == 0
    assert (tmp_path / "duel.MD").read_text(encoding="utf-8").startswith("# Ansa against Brel\n")
    assert "Ansa gets no boost" in cli("report", duel).out
    for source, name, cause in ((duel, "duel.docx", "must end in"), ("swarm", "swarm.html", "only the bhakashal")):
        ran = cli("report", source, "--out", tmp_path / name)
        assert (ran.status, cause in ran.err, (tmp_path / name).exists()) == (2, True, False)
