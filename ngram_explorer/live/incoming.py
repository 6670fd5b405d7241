"""Uploads between their request and the rerun that takes them in. They are held in memory, and not for long."""

import json
import secrets
import threading
from itertools import accumulate

from cachetools import TTLCache
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response

from lm.errors import InputError
from lm.reading import MAX_TEXT_BYTES
from lm.reading.limits import MEGABYTE

_LONGEST_NAME = 200
_waiting: TTLCache[str, bytes] = TTLCache(8 * MAX_TEXT_BYTES, ttl=600, getsizeof=lambda body: len(body) + 4096)
_lock = threading.Lock()


async def receive(request: Request) -> Response:
    if "x-upload" not in request.headers:  # another site's page cannot send this header
        return PlainTextResponse("Upload from the app's own page.", 403)
    chunks, size = [], 0
    try:
        async for chunk in request.stream():
            chunks.append(chunk)
            size += len(chunk)
            if size > MAX_TEXT_BYTES + MEGABYTE:
                return PlainTextResponse("The upload is over the limit.", 413)
    except ClientDisconnect:
        return PlainTextResponse("The upload was cut off.", 400)
    ticket, body = secrets.token_urlsafe(16), await run_in_threadpool(b"".join, chunks)
    with _lock:
        _waiting[ticket] = body
    return PlainTextResponse(ticket)


def take(ticket: str) -> list[tuple[str, bytes]]:
    """The names and contents of an upload's files."""
    with _lock:
        body = _waiting.pop(ticket, b"")
    try:
        start = body.index(b"\n") + 1
        names, sizes = zip(*json.loads(body[:start]), strict=True)
        edges = list(accumulate(sizes, initial=start))
    except (ValueError, TypeError):
        edges = [-1]
    if edges[-1] != len(body):
        raise InputError("The upload did not arrive whole. Try again.")
    return [(file_name(name), body[start:stop]) for name, start, stop in zip(names, edges, edges[1:], strict=False)]


def file_name(sent: object) -> str:
    return str(sent).encode(errors="replace").decode()[-_LONGEST_NAME:]
