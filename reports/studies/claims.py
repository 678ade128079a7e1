"""A verdict on each claim that the Bhakashal grappling rules make for themselves."""

from pathlib import Path

from ...solver.answer import Basis
from ...solver.motives import Motives
from ...solver.progress import notices
from ..document import Document, Exhibit, Section
from ..words import motive_text
from ._claims import CLAIMS, Claim
from ._publish import publish

_VERDICTS = ((1, "Holds"), (0.75, "Mostly holds"), (0.25, "Holds in some cases"), (1e-9, "Seldom holds"), (0, "Fails"))
_EXACT = Basis(True, "every case is solved over every roll")


def build(folder: Path) -> None:
    """Test every claim, and write the study to `folder`."""
    progress, claims = notices("Testing the claims"), []
    for done, claim in enumerate(CLAIMS):
        progress(done / len(CLAIMS))
        claims.append(claim())
    publish(folder, "claims", study(claims))


def verdict(claim: Claim) -> str:
    """From the share of its cases that pass its test."""
    share = sum(case.passes for case in claim.cases) / len(claim.cases)
    return next(words for least, words in _VERDICTS if share >= least)


def study(claims: list[Claim]) -> Document:
    """The verdicts, and then each claim's cases."""
    table = [["Claim", "Verdict", "Cases that pass", "Figure", "First case", "Range"], *map(_summary, claims)]
    lead = (
        f"The Bhakashal grappling rules close with an analysis of themselves. Of its {len(claims)} claims, as we word "
        f"and test them, {sum(verdict(claim) == 'Holds' for claim in claims)} hold in every case tried."
    )
    method = [
        "Each claim has one figure, a test of it, and a list of cases. The tests and the cases are ours. The verdict "
        "follows from the share of cases that pass: all (holds), three quarters (mostly), a quarter (in some cases), "
        "fewer (seldom) or none (fails). An effect counts if it is worth half a face of the d20, or 2.5 points.",
        "Unless a case says otherwise, it is one contest by the default rules, with initiative rolled and both sides "
        f"playing their best. The target is {motive_text(Motives().target)}, and the grapplers are "
        f"{motive_text(Motives().grapplers)}. Byam is the target of the built-in alley.",
    ]
    verdicts = Section("Verdicts", method, [Exhibit("Every claim", "", _EXACT, table)])
    return Document("Do the rules do what they say?", lead, [verdicts, *map(_section, claims)])


def _summary(claim: Claim) -> list[str]:
    figures = [case.figure for case in claim.cases]
    passing = f"{sum(case.passes for case in claim.cases)} of {len(figures)}"
    span = f"{claim.shown(min(figures))} to {claim.shown(max(figures))}"
    return [claim.title, verdict(claim), passing, claim.figure, claim.shown(figures[0]), span]


def _section(claim: Claim) -> Section:
    table = [["Case", claim.figure, "Passes", claim.detail]]
    table += [
        [case.name, claim.shown(case.figure), "yes" if case.passes else "no", case.detail] for case in claim.cases
    ]
    return Section(claim.title, [claim.says], [Exhibit(verdict(claim), f"Test: {claim.test}.", _EXACT, table)])
