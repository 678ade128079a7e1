"""Every route. docs/serve.md lists them."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import ValidationError
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp

from ....rules import BadInput
from ...running import Stale
from ..bodies import NOT_JSON, fault
from ..compiling import Compiling
from ..documents import KINDS
from ..fights import Fights
from ..guard import Guard, Refused
from ..labels import offers_scores, plain
from ..library import Library
from ..party import Party
from ..picks import Stores
from ..work_queue import WorkQueue
from .documents import document_routes
from .fights import fight_routes
from .page import page_routes
from .setup import setup_routes


async def _refusal(request: Request, error: Exception) -> Response:
    match error:
        case Refused():
            refusal = error
        case RequestValidationError() | ValidationError():
            refusal = Refused(400, fault(error.errors()))
        case HTTPException(status_code=400):  # a body that FastAPI could not parse at all
            refusal = Refused(400, NOT_JSON)
        case HTTPException():
            refusal = Refused(error.status_code, error.detail)
        case _:
            status = 409 if isinstance(error, Stale) else 400
            refusal = Refused(status, plain(str(error)), scores=offers_scores(str(error)))
    return refusal.response(request)


def make_app(files: Sequence[Path] = (), token: str | None = None, compile_first: bool = False) -> ASGIApp:
    """The web application. `files` are scenarios and logs to offer beside those in the data folder."""
    scenarios = [path for path in files if path.suffix.casefold() == ".toml"]
    library, fights = Library(scenarios), Fights([path for path in files if path not in scenarios])
    stores = Stores(library, Party(library, fights), fights)
    library.tidy()
    queues, compiling = {kind: WorkQueue() for kind in KINDS}, Compiling()

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        if compile_first:
            compiling.begin()
        yield
        for queue in queues.values():
            queue.close()

    app = FastAPI(openapi_url=None, redirect_slashes=False, lifespan=lifespan)
    app.include_router(page_routes(compiling))
    app.include_router(setup_routes(stores))
    app.include_router(fight_routes(stores))
    app.include_router(document_routes(stores, queues, compiling))
    for kind in (BadInput, Refused, RequestValidationError, ValidationError, HTTPException):
        app.add_exception_handler(kind, _refusal)
    return Guard(app, token)
