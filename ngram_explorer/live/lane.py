"""Quick work, one piece at a time and in order of arrival. Python threads side by side only slow each other down."""

import asyncio
import math
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from queue import SimpleQueue
from typing import Any, TypeVar

Value = TypeVar("Value")


class Lane:
    """Work that outlasts `seconds` keeps its thread, and a new thread takes over the queue."""

    def __init__(self, seconds: float = 0.15) -> None:
        self._seconds = seconds
        self._queue: SimpleQueue[tuple[Callable[[], Any], Future[Any]]] = SimpleQueue()
        self._thread: threading.Thread | None = None
        self._began = -math.inf  # the work in hand

    @property
    def waiting(self) -> int:
        return self._queue.qsize()

    async def run(self, work: Callable[[], Value]) -> Value:
        outcome: Future[Value] = Future()
        self._queue.put((work, outcome))
        awaited = asyncio.wrap_future(outcome)
        while not awaited.done():
            if self.waiting and time.monotonic() - self._began > self._seconds:
                self._thread, self._began = threading.Thread(target=self._serve, daemon=True), math.inf
                self._thread.start()
            await asyncio.wait([awaited], timeout=self._seconds / 2)
        return awaited.result()

    def _serve(self) -> None:
        while self._thread is threading.current_thread():
            self._began = math.inf
            work, outcome = self._queue.get()
            self._began = time.monotonic()
            try:
                outcome.set_result(work())
            except Exception as error:
                outcome.set_exception(error)
