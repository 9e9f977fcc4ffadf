"""The web application: who may use it, and how it refuses."""

import hmac
import ipaddress
import logging
import socket
import sys
from collections.abc import Sequence

import uvicorn
from starlette.applications import Starlette
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from ..errors import InputError
from .refusal import Refusal

_MOST_CONNECTIONS = 1000
_log = logging.getLogger(__name__)


def is_loopback(host: str) -> bool:
    """Whether a name or an address is this machine's own, whatever the DNS says."""
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def application(routes: Sequence[Route], key: str) -> ASGIApp:
    """With a `key`, each request must have it. Without one, it must come from a local program."""
    handlers = dict.fromkeys([Refusal, HTTPException, InputError, ClientDisconnect], _refuse)
    inner = Starlette(routes=routes, exception_handlers=handlers)

    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return
        if reason := _reason_to_forbid(Headers(scope=scope), key):
            await JSONResponse({"message": reason}, 403)(scope, receive, send)
            return
        try:
            await inner(scope, receive, send)
        except Exception as error:  # it has been answered, and its message may hold a user's text
            _log.error("a request failed with %s", type(error).__name__)

    return app


def listen(host: str, port: int) -> socket.socket:
    """The socket is opened before the model, so that a port in use is told at once."""
    try:
        family, _, _, _, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        listener = socket.create_server(address, family=family)
    except OSError as error:
        raise InputError(f"cannot listen on {host}, port {port}: {error.strerror}") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def serve(app: ASGIApp, listener: socket.socket) -> None:
    """Until it is interrupted. It keeps no log of requests."""
    host, port = listener.getsockname()[:2]
    print(f"listening on http://{f'[{host}]' if ':' in host else host}:{port}", file=sys.stderr)
    config = uvicorn.Config(
        app,
        log_config=None,
        log_level="error",
        access_log=False,
        lifespan="off",
        limit_concurrency=_MOST_CONNECTIONS,
    )
    uvicorn.Server(config).run([listener])


def _reason_to_forbid(headers: Headers, key: str) -> str:
    if key:
        given = headers.get("authorization", "").partition(" ")[2].strip()
        return "" if hmac.compare_digest(given.encode(), key.encode()) else "the key is wrong"
    # A browser names the page that it acts for, or the name that was made to point at this machine.
    host = headers.get("host", "")
    name = host if host.endswith("]") else host.rsplit(":", 1)[0]
    is_from_a_page = "origin" in headers or headers.get("sec-fetch-site", "none") != "none"
    if is_from_a_page or not is_loopback(name):
        return "without a key, only local programs are served"
    return ""


def _refuse(request: Request, error: Exception) -> Response:
    match error:
        case Refusal():
            headers = {"Retry-After": "1"} if error.status == 429 else None
            return JSONResponse({"message": error.message}, error.status, headers)
        case HTTPException():
            return JSONResponse({"message": error.detail}, error.status_code)
        case InputError():
            return JSONResponse({"message": error.message}, 502)
    return Response(status_code=400)
