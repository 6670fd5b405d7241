"""Reruns and frames go one at a time, reruns first. Python threads side by side only slow each other down."""

import asyncio
import itertools
import math
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from queue import PriorityQueue
from typing import Any, TypeVar

Value = TypeVar("Value")
_RERUNS_HEAD_START = 2  # seconds; on a server that is swamped with reruns, frames still get a turn after so long


class Lane:
    """Work that outlasts `seconds` goes on beside the lane, so that it holds nobody up."""

    def __init__(self, seconds: float = 0.08) -> None:
        self._seconds, self._tickets = seconds, itertools.count()
        self._queue: PriorityQueue[tuple[float, int, Callable[[], Any], Future[Any]]] = PriorityQueue()
        self._thread: threading.Thread | None = None
        self._began = -math.inf  # the work in hand

    @property
    def waiting(self) -> int:
        return self._queue.qsize()

    @property
    def _patience(self) -> float:
        """Each who waits looks now and then whether the lane is stuck. The more they are, the less often each."""
        return self._seconds * (1 + self.waiting / 2)

    async def run(self, work: Callable[[], Value]) -> Value:
        """For a request, which holds no thread while it waits."""
        outcome = asyncio.wrap_future(self._add(work))
        while not (await asyncio.wait([outcome], timeout=self._patience))[0]:
            self._keep_moving()
        return outcome.result()

    @contextmanager
    def turn(self) -> Iterator[None]:
        """For a rerun, which has a thread of its own."""
        began, ended = threading.Event(), threading.Event()

        def stand_aside() -> None:
            began.set()
            ended.wait(self._seconds)

        self._add(stand_aside, _RERUNS_HEAD_START)
        while not began.wait(self._patience):
            self._keep_moving()
        try:
            yield
        finally:
            ended.set()

    def _add(self, work: Callable[[], Value], head_start: float = 0) -> Future[Value]:
        outcome: Future[Value] = Future()
        self._queue.put((time.monotonic() - head_start, next(self._tickets), work, outcome))
        self._keep_moving()
        return outcome

    def _keep_moving(self) -> None:
        """Slow work keeps its thread, and a new one takes over the queue."""
        if self.waiting and time.monotonic() - self._began > self._seconds:
            self._began = math.inf
            self._thread = thread = threading.Thread(target=self._serve, name="lane", daemon=True)
            thread.start()

    def _serve(self) -> None:
        while self._thread is threading.current_thread():
            self._began = math.inf
            *_, work, outcome = self._queue.get()
            self._began = time.monotonic()
            try:
                outcome.set_result(work())
            except BaseException as error:
                outcome.set_exception(error)
            del work, outcome


LANE = Lane()
