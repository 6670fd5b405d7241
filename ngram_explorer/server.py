"""What the app adds to Streamlit's server: its routes, the visitor's cookie, and start-up."""

import importlib
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

import streamlit as st
from starlette.datastructures import MutableHeaders
from starlette.middleware import Middleware
from starlette.requests import HTTPConnection
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

import lm
from lm.errors import InputError
from ngram_explorer import opening, streamlit_patches
from ngram_explorer.live import assets, frames
from ngram_explorer.live import routes as live
from ngram_explorer.results import runs
from ngram_explorer.rooms import routes as rooms
from ngram_explorer.rooms import waiting
from ngram_explorer.storage.store import store
from ngram_explorer.storage.visitors import COOKIE, Visitor

_COOKIE_SECONDS = 400 * 86_400  # the longest that browsers allow
_CONNECTIONS = 8192


def base_path() -> str:
    """As "/ngrams", or empty."""
    return f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")


def routes() -> list[Route]:
    return [*rooms.routes(base_path()), *live.routes(base_path())]


def middleware() -> list[Middleware]:
    return [Middleware(assets.CompressedScripts, base_path()), Middleware(_VisitorCookie)]


class _VisitorCookie:
    """Every page that is loaded gives the visitor an id, or renews the one that they have."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or "text/html" not in HTTPConnection(scope).headers.get("accept", ""):
            return await self.app(scope, receive, send)
        carrier, visitor = Response(), Visitor.of(HTTPConnection(scope).cookies)
        path = base_path() or "/"
        carrier.set_cookie(
            COOKIE, visitor.id, _COOKIE_SECONDS, path=path, secure=scope["scheme"] == "https", httponly=True
        )

        async def send_with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).append("set-cookie", carrier.headers["set-cookie"])
            await send(message)

        return await self.app(scope, receive, send_with_cookie)


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    streamlit_patches.send_without_delay()
    _allow_many_connections()
    waiting.let_go_when_stopped()
    sys.setswitchinterval(0.0005)  # a rerun gives up the interpreter a hundred times, and waits this long for it back
    _warm_up()
    frames.collect_garbage_seldom()
    opening.open_browser()
    yield


def require_store() -> None:
    try:
        store()
    except InputError as error:
        raise SystemExit(str(error)) from None


def _allow_many_connections() -> None:
    """Each phone holds one open, and a process may start with room for only 256 open files."""
    if sys.platform != "win32":
        import resource

        allowed, ceiling = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = _CONNECTIONS if ceiling == resource.RLIM_INFINITY else min(ceiling, _CONNECTIONS)
        if 0 <= allowed < wanted:
            with suppress(OSError, ValueError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, ceiling))


def _warm_up() -> None:
    """Load now what a class arriving all at once would otherwise queue for."""
    for module in ("ngram_explorer.layout.panel", "ngram_explorer.layout.header", "scipy.special"):
        importlib.import_module(module)
    lm.fit(["warm up"], unit="word")
    assets.compressed_plotly()
    runs.warm_up()
