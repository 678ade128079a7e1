"""The first screens: the party, the library, what is on offer, and a line-up."""

from contextlib import nullcontext

from fastapi import APIRouter, Response
from fastapi.responses import JSONResponse

from ....files.tables import Table
from ..bodies import LibraryChange, LineUp, PartyChange
from ..library import PARTY
from ..library_views import group_json, library_json, party_json, players_json
from ..line_up import ReadLineUp
from ..picks import Stores
from ..setup_views import line_up_json, offers_json


def setup_routes(stores: Stores) -> APIRouter:
    """The routes for the home screen, line-ups, the library and the party."""
    router = APIRouter(prefix="/api")
    library, party, fights = stores

    @router.get("/home")
    def home() -> Response:
        (listed, older), (deleted, older_deleted) = fights.listed(), fights.deleted()
        scenarios = [{"name": name, "title": title} for name, title in library.titles().items()]
        kept = {"scenarios": scenarios, "library": library_json(library), "party": party_json(party)}
        lists = {"fights": listed, "older": older, "deleted": deleted, "older_deleted": older_deleted}
        return JSONResponse(offers_json() | kept | lists)

    @router.get("/offers")
    def offers() -> Response:
        return JSONResponse(offers_json())

    @router.get("/players")
    def players() -> Response:
        return JSONResponse(players_json())

    @router.post("/line-up")
    def line_up(form: LineUp) -> Response:
        read = ReadLineUp(form, stores)
        return JSONResponse(line_up_json(read) | {"error": read.error}, 400 if read.error else 200)

    @router.post("/party")
    def change_party(change: PartyChange) -> Response:
        party.set_hp(change.version, change.hp, change.rest)
        return JSONResponse(party_json(party))

    @router.get("/library/{name}")
    def group(name: str) -> Response:
        return JSONResponse(group_json(library, name))

    @router.post("/library")
    def change_library(change: LibraryChange) -> Response:
        read: Table = {}
        if change.act == "delete":
            library.delete(change.kind, change.name)
        elif change.act == "restore":
            library.restore(change.kind, change.name)
        elif change.act == "rename":
            library.rename(change.kind, change.name, change.to)
        elif change.kind == "group":
            with party.being_edited() if change.name == PARTY else nullcontext():
                library.save_group(change.name, change.text, change.replace, change.version)
            read = group_json(library, change.name)
        else:
            library.save_line_up(change.name, *ReadLineUp(change.line_up, stores).to_save(), change.replace)
        return JSONResponse(library_json(library) | read)

    return router
