"""Asking for slow work, and fetching a card or a report."""

from collections.abc import Mapping

from fastapi import APIRouter, Response
from fastapi.responses import HTMLResponse, JSONResponse

from ....agents.jobs import Job
from ....cache import digest
from ....files.scenario import scenario_table
from ....rules import BadInput
from ....rules.errors import pick
from ....rules.systems import system_of
from .. import documents
from ..bodies import Subject
from ..compiling import Compiling
from ..guard import Refused
from ..line_up import ReadLineUp
from ..picks import Stores
from ..work_queue import JobState, WorkQueue

_COMPILED = ("odds", "card", "report")
_PRINTED_POLICY = (
    "default-src 'none'; style-src 'unsafe-inline'; img-src data:; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'self'"
)


def document_routes(stores: Stores, queues: Mapping[str, WorkQueue], compiling: Compiling) -> APIRouter:
    """The routes that make and serve odds, cards, reports and reviews."""
    router = APIRouter()

    @router.post("/api/papers/{kind}")
    def document(kind: str, subject: Subject) -> Response:
        kind = pick(kind, queues, "document")
        job, instant = _job(stores, kind, subject)
        # Another process would only compile the same code again.
        if not compiling.ready and (instant or kind in _COMPILED):
            return JSONResponse(JobState("waiting", progress=compiling.share)._asdict())
        if instant:
            return JSONResponse(JobState("done", job.function(**job.arguments))._asdict())
        key = digest((job.request + job.depends).encode())
        progress = queues[kind].ask(key, job)
        if kind in documents.PRINTED and progress.state == "done":
            progress = progress._replace(result={"url": f"/papers/{kind}/{key}"})
        return JSONResponse(progress._asdict())

    @router.get("/papers/screen")
    def screen() -> Response:
        return HTMLResponse(documents.screen(), headers={"content-security-policy": _PRINTED_POLICY})

    @router.get("/papers/{kind}/{key}")
    def printed(kind: str, key: str) -> Response:
        if kind not in documents.PRINTED or (html := queues[kind].result(key)) is None:
            raise Refused(404, "This is no longer kept. Go back to the page, and open it again.")
        return HTMLResponse(html, headers={"content-security-policy": _PRINTED_POLICY})

    return router


def _job(stores: Stores, kind: str, subject: Subject) -> tuple[Job, bool]:
    """And whether it takes so little time that it needs no other process."""
    if subject.fight is not None:
        running = stores.fights.fight(subject.fight).running
        view = running.view()
        if kind == "review":
            return Job(
                documents.review, {"log": str(running.path)}, depends=f"{view.number} {view.settings.seed}"
            ), False
        scenario = view.scenario
    elif kind == "review":
        raise BadInput("fight is missing")
    else:
        scenario = ReadLineUp(subject.line_up, stores).whole()
    if kind not in documents.documents_of(scenario):
        raise BadInput(f"a {scenario.system} fight has no {kind} here")
    table = scenario_table(scenario)
    if kind == "card":
        return Job(documents.card, {"scenario": table, "side": subject.side}), False
    works = {"fight-odds": documents.fight_odds, "odds": documents.odds, "report": documents.report}
    return Job(works[kind], {"scenario": table}), kind == "fight-odds" and system_of(scenario.setup).bidding
