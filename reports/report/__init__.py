"""One scenario written up for its designer."""

from ...files.scenario import ScenarioSource, load_scenario
from ...solver.progress import Progress, notices
from ...solver.scenario import bhakashal_only
from ..designer.findings import findings
from ..document import Document
from . import course, odds, opening, spending, stakes, worth


def report(scenario: ScenarioSource, progress: Progress | None = None) -> Document:
    """Work out a Bhakashal scenario's figures, and write them up."""
    found = findings(bhakashal_only(load_scenario(scenario), "report"), progress or notices("Writing the report"))
    sections = [
        odds.section(found),
        spending.section(found),
        worth.hp_section(found),
        worth.edges_section(found),
        course.section(found),
        stakes.section(found),
        odds.assumptions(),
    ]
    return Document(found.scenario.title or odds.line_up(found.scenario.setup), opening.lead(found), sections)
