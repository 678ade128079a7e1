"""The first screen: what is on offer, a line-up, and the library."""

from fastapi import APIRouter, Response
from fastapi.responses import JSONResponse

from ....files.tables import Table
from ..bodies import LibraryChange, LineUp
from ..fights import Fights
from ..library import Library
from ..line_up import ReadLineUp
from ..setup_views import library_json, line_up_json, offers_json, roster_json, scenarios_json


def setup_routes(library: Library, fights: Fights) -> APIRouter:
    router = APIRouter(prefix="/api")

    @router.get("/home")
    def home() -> Response:
        kept = {"scenarios": scenarios_json(library), "library": library_json(library)}
        return JSONResponse(offers_json() | kept | {"fights": fights.listed(), "deleted": fights.deleted()})

    @router.get("/offers")
    def offers() -> Response:
        return JSONResponse(offers_json())

    @router.post("/line-up")
    def line_up(form: LineUp) -> Response:
        read = ReadLineUp(form, library, fights.left())
        return JSONResponse(line_up_json(read) | {"error": read.error}, 400 if read.error else 200)

    @router.post("/library")
    def change_library(change: LibraryChange) -> Response:
        read: Table = {}
        if change.act == "delete":
            library.delete(change.kind, change.name)
        elif change.act == "restore":
            library.restore(change.kind, change.name)
        elif change.kind == "group":
            read = roster_json(library.save_group(change.name, change.text, change.replace))
        else:  # for another evening, so without tonight's wounds
            scenario = ReadLineUp(change.line_up, library, {}).whole()
            library.save_line_up(change.name, scenario, change.replace)
        return JSONResponse(library_json(library) | read)

    return router
