"""Starting a fight, running it, and putting it away."""

from contextlib import suppress
from typing import Annotated

from anyio import CapacityLimiter, to_thread
from fastapi import APIRouter, Query, Response
from fastapi.responses import JSONResponse

from ....files.tables import Table
from ....reports.advice import advice_json, because
from ....reports.story import aloud
from ....rules import BadInput
from ...running import View
from ..bodies import Deletion, Entry, Joiner, NewFight
from ..entries import make_entry, read_settings
from ..fights import OpenFight
from ..library_views import roster_json
from ..line_up import ReadLineUp
from ..picks import Stores, joiners
from ..views import view_json

_MOST_ADVISING = 12  # of the 40 threads that serve requests, so that entries always find one


def fight_routes(stores: Stores) -> APIRouter:
    """The routes that list, start, play, advise on and delete fights."""
    router, advising = APIRouter(prefix="/api/fights"), CapacityLimiter(_MOST_ADVISING)
    _, party, fights = stores

    def shown(fight: OpenFight, view: View | None = None, status: int = 200) -> Response:
        view = view or fight.running.view()
        return JSONResponse(view_json(fight, view) | {"party": party.follow(fight)}, status)

    @router.get("")
    def listed(skip: Annotated[int, Query(ge=0)] = 0, deleted: bool = False) -> Response:
        found, older = fights.deleted(skip) if deleted else fights.listed(skip)
        return JSONResponse({"fights": found, "older": older})

    @router.post("")
    def start(new: NewFight) -> Response:
        read = ReadLineUp(new.line_up, stores)
        settings = read_settings({"players": read.players} | new.settings)
        fight = fights.start(read.whole(), settings, new.beside)
        party.enter(fight, read.in_party)
        return shown(fight, status=201)

    @router.get("/{name}")
    def view(name: str, at: int | None = None) -> Response:
        fight = fights.fight(name)
        return shown(fight, fight.running.view(at=at))

    @router.post("/{name}")
    def enter(name: str, entry: Entry) -> Response:
        fight = fights.fight(name)
        return shown(fight, make_entry(stores, fight, entry))

    @router.get("/{name}/advice")
    async def advice(name: str, why: bool = False, at: int | None = None) -> Response:
        def advise() -> Table | None:
            running = fights.fight(name).running
            history = running.history
            history, found = (history, running.advice(history, why)) if at is None else running.explained(at)
            if found is None:
                return None
            explained = why or at is not None
            told = advice_json(found, explained)
            told |= {"number": history.number, "aloud": aloud(history.now, found.moves)}
            if explained:
                learned = running.learned(history, found)
                told |= {"because": learned or because(found), "learned": bool(learned)}
            return told

        return JSONResponse(await to_thread.run_sync(advise, limiter=advising))

    @router.post("/{name}/joiner")
    def joiner(name: str, asked: Joiner) -> Response:
        return JSONResponse(roster_json(*joiners(stores, fights.fight(name).running.view(), asked)))

    @router.post("/{name}/again")
    def again(name: str) -> Response:
        scenario, _ = fights.fight(name).running.history.rerun()
        members = party.members_in(name)
        fight = fights.again(name, party.brought_into(scenario, members))
        party.enter(fight, members)
        return shown(fight, status=201)

    @router.post("/{name}/delete")
    def delete(name: str, asked: Deletion) -> Response:
        with suppress(BadInput):  # a damaged party is shown on the first screen
            party.catch_up()  # a deleted fight's wounds stay
        return JSONResponse({"id": fights.delete(name, asked.scene)})

    @router.post("/{name}/restore")
    def restore(name: str) -> Response:
        fights.restore(name)
        return JSONResponse({})

    return router
