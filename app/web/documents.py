"""The answers that may take seconds: odds, card, report and review. Each can be a job for a worker process."""

from pathlib import Path

from ...files.tables import Table
from ...reports.words import assumed, basis_text, labelled, number, percent, result_words
from ...rules import Result, Side
from ...rules.systems import system_of
from ...solver.answer import Answer
from ...solver.scenario import AnyScenario
from .progress_file import progress_writer

KINDS = ("fight-odds", "odds", "card", "report", "review")
PRINTED = ("card", "report")  # those that are a page of HTML


def documents_of(scenario: AnyScenario) -> tuple[str, ...]:
    """The kinds of document that the page can make for this scenario's system."""
    return KINDS if system_of(scenario.setup).bidding else ("fight-odds", "review")


def fight_odds(scenario: Table, progress_file: str = "") -> Table:
    """The whole fight's odds and costs, as JSON for the page."""
    from ...agents.advisor.questions import outlook

    found = outlook(scenario)
    setup = found.scenario.setup
    lost = (number(found.hp_lost[side], found.exact) for side in Side)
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
        "costs": "On average {}'s side loses {} HP, and the other side {}.".format(setup.target.name, *lost),
        "notes": _notes(found, "the whole fight"),
    }


def odds(scenario: Table, progress_file: str) -> Table:
    """One contest's odds, as JSON for the page."""
    from ...agents.advisor.questions import odds
    from ...reports.bidding import result_text, side_name
    from ...reports.words import said

    found = odds(scenario, what_ifs=True)
    setup, stubborn = found.scenario.setup, found.wont_quit
    return {
        "exact": found.exact,
        "wont_quit": f"If {side_name(setup, found.side.other)} won't quit",
        "results": [
            {
                "result": result,
                "words": said(setup, result_text(setup, result, held=False)).rstrip("."),
                "p": found.p[result],
                "best_play": percent(found.p[result], found.exact),
                "no_spend": percent(found.p_no_spend[result]),
                "wont_quit": percent(stubborn.p[result], stubborn.exact),
            }
            for result in Result
        ],
        "notes": _notes(found, "this one contest", whole_fight=False),
    }


def _notes(answer: Answer, of: str, whole_fight: bool = True) -> list[str]:
    return labelled([*assumed(answer.scenario, whole_fight), ("Basis", basis_text(answer.basis, of))])


def _dark(html: str) -> str:
    """Dark on any screen, as the page is, and still light on paper."""
    return html.replace("@media screen and (prefers-color-scheme: dark)", "@media screen", 1)


def card(scenario: Table, side: str, progress_file: str) -> str:
    """A side's tactics card, as HTML."""
    from ...agents.card import make_card
    from ...reports.card import card_html

    return _dark(card_html(make_card(scenario, side=side, progress=progress_writer(progress_file))))


def screen() -> str:
    """The published one, under the usual house rules."""
    return _dark((Path(__file__).parents[2] / "reports" / "published" / "screen.html").read_text(encoding="utf-8"))


def report(scenario: Table, progress_file: str) -> str:
    """The designer's report on a scenario, as HTML."""
    from ...reports.document import document_html
    from ...reports.report import report

    return _dark(document_html(report(scenario, progress_writer(progress_file))))


def review(log: str, progress_file: str) -> Table:
    """The review of a fight's log, as JSON for the page."""
    from ...agents.advisor.review import review
    from ...reports.review import account_rows, decision_rows, headline, other_causes

    found = review(Path(log), progress=progress_writer(progress_file))
    return {
        "headline": headline(found),
        "decisions": [row._asdict() for row in decision_rows(found)],
        "account": account_rows(found),
        "notes": [*other_causes(found), *labelled(assumed(found.scenario))],
    }
