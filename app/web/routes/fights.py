"""Starting a fight, running it, and putting it away."""

from anyio import CapacityLimiter, to_thread
from fastapi import APIRouter, Response
from fastapi.responses import JSONResponse

from ....files.roster import parse_roster
from ....files.roster.sides import roster_rules
from ....files.tables import Table
from ....reports.live import advice_json
from ..bodies import Entry, Joiner, NewFight
from ..entries import make_entry, read_settings
from ..fights import Fights, OpenFight
from ..library import Library
from ..line_up import ReadLineUp
from ..setup_views import roster_json
from ..views import view_json

_MOST_ADVISING = 12  # of the 40 threads that serve requests, so that entries always find one


def _started(fight: OpenFight) -> Response:
    return JSONResponse(view_json(fight, fight.running.view()), 201)


def fight_routes(library: Library, fights: Fights) -> APIRouter:
    router, advising = APIRouter(prefix="/api/fights"), CapacityLimiter(_MOST_ADVISING)

    @router.post("")
    def start(new: NewFight) -> Response:
        read = ReadLineUp(new.line_up, library, fights.left())
        settings = read_settings({"players": read.players} | new.settings)
        return _started(fights.start(read.whole(), settings, new.beside))

    @router.get("/{name}")
    def view(name: str, at: int | None = None) -> Response:
        fight = fights.fight(name)
        return JSONResponse(view_json(fight, fight.running.view(at=at)))

    @router.post("/{name}")
    def enter(name: str, entry: Entry) -> Response:
        fight = fights.fight(name)
        return JSONResponse(view_json(fight, make_entry(fights, fight, entry)))

    @router.get("/{name}/advice")
    async def advice(name: str, why: bool = False, at: int | None = None) -> Response:
        def advise() -> Table | None:
            running = fights.fight(name).running
            if at is not None:
                return {"why": running.why(at)}
            history = running.history
            found = running.advice(history, why)
            return advice_json(found, why) | {"number": history.number} if found else None

        return JSONResponse(await to_thread.run_sync(advise, limiter=advising))

    @router.post("/{name}/joiner")
    def joiner(name: str, asked: Joiner) -> Response:
        rules = roster_rules(fights.fight(name).running.view().scenario)
        return JSONResponse(roster_json(parse_roster(asked.line, rules), rules))

    @router.post("/{name}/again")
    def again(name: str) -> Response:
        return _started(fights.again(name))

    @router.post("/{name}/delete")
    def delete(name: str) -> Response:
        return JSONResponse({"id": fights.delete(name)})

    @router.post("/{name}/restore")
    def restore(name: str) -> Response:
        fights.restore(name)
        return JSONResponse({})

    return router
