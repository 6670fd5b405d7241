"""A process that draws frames, and the server's end of it. It has no store, and a small budget of its own."""

import gzip
import threading
import time
from collections import deque
from collections.abc import Mapping
from concurrent.futures import Future
from contextlib import suppress
from typing import NamedTuple, TypeAlias

from lm.errors import InputError
from ngram_explorer.live import frames
from ngram_explorer.results.process import Process, Receive, Send, WorkerDiedError
from ngram_explorer.state import links
from ngram_explorer.storage import corpora
from ngram_explorer.storage.budget import BUDGET
from ngram_explorer.storage.jobs import Job
from ngram_explorer.storage.sources import Source
from ngram_explorer.storage.visitors import Visitor
from ngram_explorer.views.catalogue import VIEWS

Answer: TypeAlias = Future[bytes | None]  # the compressed reply, or None if the server must draw it after all
MEGABYTES, IDLE_SECONDS = 700, 600
_STUCK_SECONDS = 0.15


class Order(NamedTuple):
    view: str
    query: Mapping[str, str]
    upload: Source | None = None  # sent once


def draw_frames(receive: Receive, send: Send) -> None:
    frames.collect_garbage_seldom()
    while True:
        (view, query, upload), waiting = receive()
        settings, reply = links.from_query(query), ""
        if upload:
            corpora.LENT[settings.texts.corpus] = upload
        with suppress(InputError), BUDGET.supervising(Job()):
            corpora.source(settings.texts.corpus)  # if it is missing here, no cell may say that it is gone
            reply = frames.reply(VIEWS[view], settings, Visitor(""), frames.parsed(query), waiting)
        send(gzip.compress(reply.encode(), 3) if reply else None)


class FrameProcess:
    """It answers in order, and ends when it has been idle for long."""

    def __init__(self) -> None:
        self._process = Process(draw_frames, NGRAM_STORE="memory", NGRAM_MEMORY_MB=str(MEGABYTES))
        self._sending, self._ended = threading.Lock(), threading.Event()
        self._moved = time.monotonic()
        self.pending: deque[Answer] = deque()
        for watch in (self._collect, self._end_when_idle):
            threading.Thread(target=watch, name="frame process", daemon=True).start()

    @property
    def is_alive(self) -> bool:
        return not self._ended.is_set()

    @property
    def is_stuck(self) -> bool:
        """Starting, counting, or at a slow frame."""
        return bool(self.pending) and time.monotonic() - self._moved > _STUCK_SECONDS

    def ask(self, order: Order, answer: Answer) -> None:
        with self._sending, suppress(WorkerDiedError):
            if not self.is_alive:
                answer.set_result(None)
                return
            self._moved = self._moved if self.pending else time.monotonic()
            self.pending.append(answer)
            self._process.send((order, len(self.pending) - 1))

    def end(self) -> None:
        self._process.kill()

    def _collect(self) -> None:
        with suppress(WorkerDiedError):
            while True:
                reply, self._moved = self._process.receive(), time.monotonic()
                self.pending.popleft().set_result(reply)
        with self._sending:
            self._ended.set()
            self._process.close()
        while self.pending:
            self.pending.popleft().set_result(None)

    def _end_when_idle(self) -> None:
        while not self._ended.wait(IDLE_SECONDS / 10):
            if time.monotonic() - self._moved > IDLE_SECONDS:
                self.end()
