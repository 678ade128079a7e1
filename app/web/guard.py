"""What every request passes before it reaches a route."""

import asyncio
import ipaddress
import secrets
import socket

from fastapi import Request, Response
from fastapi.responses import JSONResponse, PlainTextResponse
from starlette.datastructures import MutableHeaders
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MOST_BYTES = 250_000

_BODY_SECONDS = 10
_COOKIE_SECONDS = 365 * 24 * 3600
_HEADERS = {
    "content-security-policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "frame-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "cache-control": "no-store",
    "cross-origin-resource-policy": "same-origin",
    "referrer-policy": "same-origin",  # the link has the token in it
    "x-content-type-options": "nosniff",
}


class Refused(Exception):
    """A request that gets this HTTP status, and the reason in plain words. With `scores`, the classic table helps."""

    def __init__(self, status: int, reason: str, scores: bool = False) -> None:
        super().__init__(reason)
        self.status, self._offers = status, {"scores": True} if scores else {}

    def response(self, request: Request) -> Response:
        """The refusal as JSON for an API route, and as plain text for any other."""
        if request.scope["path"].startswith("/api/"):
            return JSONResponse({"error": str(self)} | self._offers, self.status)
        return PlainTextResponse(str(self), self.status)


class Guard:
    """With a `token`, every request must show it. Without one, only this computer's own browser is served."""

    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self._app, self._token = app, token
        own = socket.gethostname().lower().removesuffix(".local")
        self._names = {"localhost", own, f"{own}.local"} if token else {"localhost"}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        request, headers = Request(scope, receive), dict(_HEADERS)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                for name, value in headers.items():
                    MutableHeaders(scope=message).setdefault(name, value)
            await send(message)

        try:
            self._check_host(request)
            _check_site(request)
            headers |= self._check_token(request)
            unread: list[Message] = [{"type": "http.request", "body": await _body(request)}]
        except Refused as refusal:
            headers["connection"] = "close"  # or the rest of a body would still be read
            await refusal.response(request)(scope, receive, send_with_headers)
            return

        async def receive_again() -> Message:
            return unread.pop() if unread else await receive()

        await self._app(scope, receive_again, send_with_headers)

    def _check_host(self, request: Request) -> None:
        """A site that points its own name at this computer still sends that name."""
        host = request.headers.get("host", "").lower()
        name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
        try:
            known = ipaddress.ip_address(name).is_loopback or self._token is not None
        except ValueError:
            known = name in self._names
        if not known:
            raise Refused(
                403, "This server does not answer to that name. Use the link that `grapplewise serve` printed."
            )

    def _check_token(self, request: Request) -> dict[str, str]:
        """The headers to add: a link's token becomes a cookie, which the page's own requests then carry."""
        if self._token is None:
            return {}
        cookie = f"grapplewise-{(request.scope.get('server') or ('', 0))[1]}"  # browsers don't keep ports apart
        linked = request.query_params.get("token")
        shown = request.cookies.get(cookie, "") if linked is None else linked
        if not secrets.compare_digest(shown.encode(errors="replace"), self._token.encode()):
            raise Refused(403, "The token is missing or wrong. Open the link that `grapplewise serve --lan` printed.")
        kept = f"{cookie}={self._token}; Max-Age={_COOKIE_SECONDS}; Path=/; HttpOnly; SameSite=Strict"
        return {} if linked is None else {"set-cookie": kept}


def _check_site(request: Request) -> None:
    """Another site may link to the page, and no more."""
    headers = request.headers
    own = f"http://{headers.get('host')}"
    linked = request.method == "GET" and request.scope["path"] == "/" and headers.get("sec-fetch-dest") == "document"
    ours = headers.get("origin", own) == own and headers.get("sec-fetch-site", "none") in ("none", "same-origin")
    if not (ours or linked):
        raise Refused(403, "Other sites may not use this server.")
    # No form can send this type, and no other site's script can without asking first.
    if request.method == "POST" and headers.get("content-type", "").partition(";")[0].strip() != "application/json":
        raise Refused(415, "A request must be sent as application/json.")


async def _body(request: Request) -> bytes:
    """Counted as it comes, since its length may be unstated or untrue."""
    body = bytearray()
    try:
        async with asyncio.timeout(_BODY_SECONDS):
            async for part in request.stream():
                body += part
                if len(body) > MOST_BYTES:
                    raise Refused(413, f"That is too much to send: the limit is {MOST_BYTES:,} bytes.")
    except (TimeoutError, ClientDisconnect):
        raise Refused(408, "The request did not arrive whole.") from None
    return bytes(body)
