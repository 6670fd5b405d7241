"""The join page, which does not load Streamlit, and the requests that phones and the teacher's tab make."""

import asyncio
import base64
import hashlib
import json
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, JSONResponse, PlainTextResponse, RedirectResponse, Response
from starlette.routing import Route

from lm.errors import InputError
from ngram_explorer.rooms import screen
from ngram_explorer.rooms.limits import LARGEST_MESSAGE, LONGEST_TEXT, TooOftenError
from ngram_explorer.rooms.phones import UNREADABLE, Phone
from ngram_explorer.rooms.screen import Message
from ngram_explorer.rooms.status import status
from ngram_explorer.rooms.waiting import PRIVATE, news
from ngram_explorer.storage.budget import BUDGET
from ngram_explorer.storage.jobs import Job
from ngram_explorer.storage.rooms import EVERYONE, TEACHER, Role
from ngram_explorer.storage.visitors import COOKIE, Visitor

_HTML, _STYLES, _SCRIPT = (
    (Path(__file__).parent / "page" / f"join.{ending}").read_text(encoding="utf-8") for ending in ("html", "css", "js")
)
_PAGE = _HTML.replace("/* styles */", _STYLES).replace("/* script */", _SCRIPT)
_POLICY = (  # the page can run its own script and nothing else, whatever a pupil types
    "default-src 'none'; connect-src 'self'; img-src data:; style-src 'unsafe-inline'; frame-ancestors 'self'; "
    f"script-src 'sha256-{base64.b64encode(hashlib.sha256(_SCRIPT.encode()).digest()).decode()}'"
)
_SCREENS = ThreadPoolExecutor(1)  # a whole class asks at once, and must not hold up the votes or the projector
Endpoint = Callable[[Request], Awaitable[Response]]


def _refusing(respond: Endpoint) -> Endpoint:
    async def answer(request: Request) -> Response:
        try:
            return await respond(request)
        except InputError as error:
            return PlainTextResponse(str(error), 429 if isinstance(error, TooOftenError) else 400, PRIVATE)
        except ClientDisconnect:
            return Response(status_code=400)

    return answer


def _phone(request: Request) -> Phone:
    query = request.query_params
    return Phone(Visitor.of(request.cookies).id, query.get("code", ""), "desk" in query)


async def _page(request: Request) -> Response:
    return HTMLResponse(_PAGE, headers={"Cache-Control": "no-cache", "Content-Security-Policy": _POLICY})


async def _screen(request: Request) -> Response:
    phone = _phone(request)
    place = await asyncio.get_running_loop().run_in_executor(_SCREENS, phone.place)
    concerns = [] if not place else [TEACHER] if place[1] is Role.TEACHER else [EVERYONE, phone.id]
    topics = [(phone.code, each) for each in concerns]
    look = BUDGET.supervising(Job(phone.id))(lambda: screen.to_json(phone.screen()))
    return await news(look, request.query_params.get("seen", ""), topics, _SCREENS)


async def _message(request: Request) -> Message:
    if request.headers.get("content-type") != "application/json":  # another site's page cannot send this
        raise InputError(UNREADABLE)
    body = b""
    async for chunk in request.stream():
        body += chunk
        if len(body) > LARGEST_MESSAGE:
            raise InputError(f"That is far over the limit of {LONGEST_TEXT} characters. Shorten it.")
    try:
        return dict(json.loads(body))
    except (ValueError, TypeError, RecursionError):
        raise InputError(UNREADABLE) from None


async def _send(request: Request) -> Response:
    phone, message = _phone(request), await _message(request)
    if request.cookies.get(COOKIE) != phone.id:
        raise InputError("This page needs a cookie, to give each phone one vote. Allow cookies, and reload it.")
    if message.get("do") == "enter":
        room = await run_in_threadpool(phone.enter, message, request.client.host if request.client else "")
        return JSONResponse({"code": room.code}, headers=PRIVATE)
    await run_in_threadpool(BUDGET.supervising(Job(phone.id))(phone.send), message)
    return JSONResponse({}, headers=PRIVATE)


async def _status(request: Request) -> Response:
    visitor = Visitor.of(request.cookies)
    room = await run_in_threadpool(lambda: visitor.room)
    topics = [(room.code, TEACHER)] if room else []
    return await news(lambda: status(visitor.id), request.query_params.get("seen", ""), topics)


def routes(base: str) -> list[Route]:
    def to_the_page(request: Request) -> Response:
        return RedirectResponse(f"{base}/join?{request.url.query}".rstrip("?"))

    return [
        Route(f"{base}/join", _page),
        Route(f"{base}/join/screen", _refusing(_screen)),
        Route(f"{base}/join/send", _refusing(_send), methods=["POST"]),
        *(Route(f"{base}/{mistyped}", to_the_page) for mistyped in ("join/", "Join", "JOIN")),
        Route(f"{base}/live/room/status", _refusing(_status)),
    ]
