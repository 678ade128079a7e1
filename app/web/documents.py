"""The answers that may take seconds: odds, card, report and review. Each is worked out in a worker process."""

from pathlib import Path

from ...files.tables import Table
from ...rules import Result, Side
from ...rules.systems import system_of
from ...solver.answer import Basis
from ...solver.scenario import AnyScenario
from .progress_file import progress_writer

KINDS = ("fight-odds", "odds", "card", "report", "review")
PRINTED = ("card", "report")  # those that are a page of HTML


def documents_of(scenario: AnyScenario) -> tuple[str, ...]:
    return KINDS if system_of(scenario.setup).bidding else ("fight-odds", "review")


def fight_odds(scenario: Table, progress_file: str) -> Table:
    from ...agents.advisor.questions import outlook
    from ...reports.words import assumed, basis_text, labelled, percent, result_words

    found = outlook(scenario)
    setup = found.scenario.setup
    lost = (f"{found.hp_lost[side]:.1f}" for side in Side)
    return {
        "exact": found.exact,
        "results": [
            {
                "result": result,
                "name": name.capitalize().replace("Standoff", "Stand-off"),
                "words": result_words(setup, result),
                "p": found.p[name],
                "percent": percent(found.p[name], found.exact),
            }
            for result, name in setup.RESULT_NAMES.items()
        ],
        "costs": "On average his side loses {} HP, and theirs {}.".format(*lost),
        "notes": [*labelled(assumed(found.scenario)), basis_text(Basis(found.exact), "the whole fight")],
    }


def odds(scenario: Table, progress_file: str) -> Table:
    from ...agents.advisor.questions import odds
    from ...reports.bidding import result_text, said
    from ...reports.odds import odds_text
    from ...reports.words import percent

    found = odds(scenario)
    setup = found.scenario.setup
    return {
        "exact": found.exact,
        "results": [
            {
                "result": result,
                "words": said(setup, result_text(setup, result, held=False)).rstrip("."),
                "p": found.p[result],
                "best_play": percent(found.p[result]),
                "no_spend": percent(found.p_no_spend[result]),
            }
            for result in Result
        ],
        # Under the table: what each side pays, the motives and the basis.
        "notes": odds_text(found).rpartition("\n\n")[2].splitlines(),
    }


def card(scenario: Table, side: str, progress_file: str) -> str:
    from ...agents.card import make_card
    from ...files.scenario import load_scenario
    from ...reports.card import card_html

    return card_html(make_card(load_scenario(scenario), side=Side(side)))


def report(scenario: Table, progress_file: str) -> str:
    from ...files.scenario import load_scenario
    from ...reports.report import report_html

    return report_html(load_scenario(scenario))


def review(log: str, progress_file: str) -> Table:
    from ...agents.advisor.review import review
    from ...reports.review import account_rows, decision_rows, headline
    from ...reports.words import house_rules_text, motives_text

    found = review(Path(log), progress=progress_writer(progress_file))
    changed = house_rules_text(found.scenario.setup.house_rules)
    return {
        "headline": headline(found),
        "decisions": [row._asdict() for row in decision_rows(found)],
        "account": account_rows(found),
        "notes": [f"Motives: {motives_text(found.scenario.motives)}.", *[f"House rules: {changed}."] * bool(changed)],
    }
