"""Hold a request until there is news for it. The browser names what it has seen, so a restart loses nothing."""

import asyncio
import signal
import threading
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import Executor
from contextlib import suppress
from types import FrameType

from starlette.responses import JSONResponse, Response

from ngram_explorer.storage import signals
from ngram_explorer.storage.digests import digest

PRIVATE = {"Cache-Control": "no-store"}
_LONGEST_WAIT = 20  # seconds; proxies cut a request that is silent for much longer
_STOPPING = threading.Event()


async def news(
    look: Callable[[], object], seen: str, topics: Sequence[Hashable], queue: Executor | None = None
) -> Response:
    """What `look` gives, once that is not what was seen. With no news in time, the reply is empty."""
    with signals.listening(_STOPPING, *topics) as signalled, suppress(TimeoutError):
        async with asyncio.timeout(_LONGEST_WAIT):
            while not _STOPPING.is_set():
                signalled.clear()
                found = await asyncio.get_running_loop().run_in_executor(queue, look)
                if (stamp := digest(found)) != seen:
                    return JSONResponse({"seen": stamp, "news": found}, headers=PRIVATE)
                await signalled.wait()
    return Response(status_code=503 if _STOPPING.is_set() else 204, headers=PRIVATE)


def let_go_when_stopped() -> None:
    """The server waits for open requests before it stops, so Ctrl+C must end these. Call this from the lifespan."""
    if threading.current_thread() is not threading.main_thread():
        return
    loop = asyncio.get_running_loop()
    servers_own = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}

    def stop(number: int, frame: FrameType | None) -> None:
        _STOPPING.set()
        loop.call_soon_threadsafe(signals.send, _STOPPING)
        if callable(handler := servers_own[signal.Signals(number)]):
            handler(number, frame)

    for number in servers_own:
        signal.signal(number, stop)
