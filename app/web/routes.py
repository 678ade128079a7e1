"""Every route. docs/serve.md lists them."""

import json
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Annotated, Any

from anyio import CapacityLimiter, to_thread
from fastapi import APIRouter, Depends, FastAPI, Request, Response
from fastapi.responses import HTMLResponse, JSONResponse
from starlette.types import ASGIApp

from ...agents.jobs import Job
from ...agents.jobs.job import digest
from ...files.scenario import scenario_table
from ...files.tables import Table, from_table, read_value, spelt_keys
from ...rules import BadInput, Side
from ...rules.errors import pick
from ..running import Settings, Stale, strengths
from . import documents
from .entries import read_entry
from .guard import Guard, Refused
from .library import Library
from .line_up import line_up_json, offers, read_line_up
from .views import tip_json, view_json
from .work_queue import WorkQueue

_PAGE = Path(__file__).with_name("page")
# Not from `mimetypes`, which on Windows may call a script plain text.
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_PRINTED = ("card", "report")
_PRINTED_POLICY = (
    "default-src 'none'; style-src 'unsafe-inline'; img-src data:; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'self'"
)
_ADVICE_SECONDS = 0.1  # for the whole-fight solver. Then quicker advice goes out, and the page asks again
_MOST_ADVISING = 12  # of the 40 threads that serve requests, so that entries always find one


async def _json(request: Request) -> object:
    try:
        return json.loads(await request.body())
    except (ValueError, RecursionError):
        raise BadInput("the request is not valid JSON") from None


Body = Annotated[object, Depends(_json)]


def _page_routes(queues: dict[str, WorkQueue]) -> APIRouter:
    router = APIRouter()
    files = {path.name: (path.read_bytes(), _TYPES[path.suffix]) for path in _PAGE.iterdir() if path.suffix in _TYPES}

    @router.api_route("/", methods=["GET", "HEAD"])
    async def index() -> Response:
        return await page_file("index.html")

    @router.get("/page/{name}")
    async def page_file(name: str) -> Response:
        if name not in files:
            raise Refused(404, "There is no such file.")
        return Response(files[name][0], media_type=files[name][1])

    @router.get("/papers/{kind}/{key}")
    def printed(kind: str, key: str) -> Response:
        if kind not in _PRINTED or (html := queues[kind].result(key)) is None:
            raise Refused(404, "This is no longer kept. Go back to the page, and open it again.")
        return HTMLResponse(html, headers={"content-security-policy": _PRINTED_POLICY})

    return router


def _setup_routes(library: Library, queues: dict[str, WorkQueue]) -> APIRouter:
    router = APIRouter(prefix="/api")

    @router.get("/home")
    def home() -> Response:
        scenarios = [{"name": name, "title": each.title or name} for name, each in library.scenarios.items()]
        return JSONResponse({"scenarios": scenarios, "fights": library.recent(), "strengths": strengths()} | offers())

    @router.post("/line-up")
    def line_up(body: Body) -> Response:
        return JSONResponse(line_up_json(*read_line_up(body, library.scenarios)))

    @router.post("/papers/{kind}")
    def document(kind: str, body: Body) -> Response:
        kind = pick(kind, queues, "document")
        job = _job(library, kind, spelt_keys(body, ("fight", "line_up", "side")))
        key = digest((job.request + job.depends).encode())
        progress = queues[kind].ask(key, job)
        if kind in _PRINTED and progress.state == "done":
            progress = progress._replace(result={"url": f"/papers/{kind}/{key}"})
        return JSONResponse(progress._asdict())

    return router


def _job(library: Library, kind: str, given: Table) -> Job:
    if "fight" in given:
        fight = library.fight(read_value(str, given["fight"]))
        view = fight.view()
        if kind == "review":
            return Job(documents.review, {"log": str(fight.path)}, depends=str(view.number))
        scenario = view.scenario
    elif kind == "review":
        raise BadInput("fight is missing")
    else:
        scenario, _ = read_line_up(given.get("line_up", {}), library.scenarios)
    arguments: dict[str, Any] = {"scenario": scenario_table(scenario)}
    if kind == "card":
        return Job(documents.card, arguments | {"side": read_value(Side, given.get("side", Side.GRAPPLERS))})
    return Job(documents.odds if kind == "odds" else documents.report, arguments)


def _fight_routes(library: Library) -> APIRouter:
    router, advising = APIRouter(prefix="/api/fights"), CapacityLimiter(_MOST_ADVISING)

    @router.post("")
    def start(body: Body) -> Response:
        given = spelt_keys(body, ("line_up", "settings"))
        scenario, _ = read_line_up(given.get("line_up", {}), library.scenarios)
        name = library.start(scenario, from_table(Settings, given.get("settings", {})))
        return JSONResponse(view_json(name, library.fight(name).view()), 201)

    @router.get("/{name}")
    def view(name: str) -> Response:
        return JSONResponse(view_json(name, library.fight(name).view()))

    @router.post("/{name}")
    def enter(name: str, body: Body) -> Response:
        fight = library.fight(name)
        number, requests = read_entry(body, fight.view().scenario.setup.house_rules)
        return JSONResponse(view_json(name, fight.enter(*requests, number=number)))

    @router.get("/{name}/advice")
    async def advice(name: str, why: bool = False) -> Response:
        def advise() -> Table | None:
            tip = library.fight(name).advice(_ADVICE_SECONDS)
            return tip_json(tip, why) if tip else None

        return JSONResponse(await to_thread.run_sync(advise, limiter=advising))

    return router


async def _refusal(request: Request, error: Exception) -> Response:
    if not isinstance(error, Refused):
        error = Refused(409 if isinstance(error, Stale) else 400, str(error))
    return error.response(request)


def make_app(library: Library, token: str | None = None) -> ASGIApp:
    queues = {kind: WorkQueue() for kind in ("odds", "card", "report", "review")}

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        yield
        library.close()
        for queue in queues.values():
            queue.close()

    app = FastAPI(openapi_url=None, redirect_slashes=False, lifespan=lifespan)
    for router in (_page_routes(queues), _setup_routes(library, queues), _fight_routes(library)):
        app.include_router(router)
    for kind in (BadInput, Refused):
        app.add_exception_handler(kind, _refusal)
    return Guard(app, token)
