"""The page's own files."""

from pathlib import Path

from fastapi import APIRouter, Response
from fastapi.responses import JSONResponse

from ..compiling import Compiling
from ..guard import Refused

_PAGE = Path(__file__).parent.with_name("page")
# Not from `mimetypes`, which on Windows may call a script plain text.
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


def page_routes(compiling: Compiling) -> APIRouter:
    """The routes that serve the page's files, and say whether compiling is done."""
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

    @router.get("/api/ready")
    async def ready() -> Response:
        return JSONResponse({"ready": compiling.ready, "progress": compiling.share})

    return router
