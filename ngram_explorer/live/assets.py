"""The scripts that a first visit downloads. Each is compressed once, where Streamlit would send its own as they are."""

import asyncio
import functools
import gzip
import hashlib
import json
import re
from pathlib import Path

from plotly.offline import get_plotlyjs
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ngram_explorer import streamlit_patches

_HEADERS = {"Content-Encoding": "gzip", "Cache-Control": "max-age=31536000, immutable", "Vary": "Accept-Encoding"}
_PANEL_SCRIPTS = ("draw.js", "labels.js", "saving.js", "inside.js", "in_place.js", "slider.js", "frames.js", "panel.js")


def read(*names: str) -> str:
    return "\n".join(Path(__file__).with_name(name).read_text(encoding="utf-8") for name in names)


@functools.cache
def _compressed_panel() -> bytes:
    styles = f'document.body.append(element("style", "", {json.dumps(read("panel.css"))}));'
    return gzip.compress(f"{read(*_PANEL_SCRIPTS)}\n{styles}".encode(), mtime=0)


def panel_address() -> str:
    return f"live/panel.js?{hashlib.sha256(_compressed_panel()).hexdigest()[:12]}"


def panel(request: Request) -> Response:
    return Response(_compressed_panel(), media_type="text/javascript", headers=_HEADERS)


@functools.cache
def compressed_plotly() -> bytes:
    return gzip.compress(get_plotlyjs().encode(), compresslevel=7)


def plotly(request: Request) -> Response:
    return Response(compressed_plotly(), media_type="text/javascript", headers=_HEADERS)


class CompressedScripts:
    """Middleware. The names of Streamlit's scripts and styles hold a hash of their contents, so none changes."""

    def __init__(self, app: ASGIApp, base: str) -> None:
        self.app, self._names = app, re.compile(rf"{re.escape(base)}/static/(js|css)/[\w.-]+\.\1")
        self._compressed: dict[str, tuple[bytes, str]] = {}
        self._compressing = asyncio.Lock()  # a class arrives all at once

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_script = scope.get("method") == "GET" and self._names.fullmatch(scope["path"])
        if is_script and "gzip" in Headers(scope=scope).get("accept-encoding", ""):
            if scope["path"] not in self._compressed:
                async with self._compressing:
                    if scope["path"] not in self._compressed:
                        await self._compress(scope, receive)
            if found := self._compressed.get(scope["path"]):
                return await Response(found[0], 200, _HEADERS, found[1])(scope, receive, send)
        return await self.app(scope, receive, send)

    async def _compress(self, scope: Scope, receive: Receive) -> None:
        messages: list[Message] = []

        async def keep(message: Message) -> None:
            messages.append(message)

        await self.app({**scope, "headers": []}, receive, keep)
        kind = Headers(scope=messages[0]).get("content-type", "")
        if messages[0]["status"] == 200 and "html" not in kind:  # a name that does not exist gets the app's page
            body = b"".join(message.get("body", b"") for message in messages)
            body = streamlit_patches.sparing_the_icon_font(body) if "css" in kind else body
            self._compressed[scope["path"]] = await run_in_threadpool(gzip.compress, body, 7), kind
