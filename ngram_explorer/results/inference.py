"""The queue for the transformer's process. Nobody waits in it: who asks too early is told to ask again.

Each request is one short pass through the network, and they are served in order of arrival, so visitors take turns
token by token. One that is not asked for again is dropped.
"""

import threading
import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any

from cachetools import LRUCache

import lm
from lm.effort import announce
from lm.errors import InputError
from lm.reading.limits import MEGABYTE
from ngram_explorer.results.process import Process, Receive, Send, WorkerDiedError, spare_cores
from ngram_explorer.storage.budget import refused_as
from ngram_explorer.storage.weighing import weigh

_DIED = "The transformer stopped unexpectedly, perhaps for lack of memory. Try again in a moment."
_LOST = "The transformer could not be loaded. Whoever runs the app should add it again."


class NotYetError(InputError):
    """The same request is worth making again, after `pause` seconds."""

    def __init__(self, message: str, pause: float) -> None:
        super().__init__(message)
        self.pause = pause


@dataclass(frozen=True)
class Limits:
    waiting: int = 64
    kept_bytes: int = 128 * MEGABYTE  # of answers
    wanted_seconds: float = 8  # how long a request counts for
    answer_seconds: float = 120  # loading included
    idle_seconds: float = 1800  # then the process ends, and gives its memory back


def answer_requests(receive: Receive, send: Send) -> None:
    try:
        network = lm.pretrained(receive()).network
    except InputError as error:
        print(error)
        send(InputError(_LOST))
        return
    while True:
        method, *arguments = receive()
        send(getattr(network, method)(*arguments))


class Queue:
    def __init__(
        self,
        folder: str,
        limits: Limits = Limits(),
        work: Callable[[Receive, Send], None] = answer_requests,
        size: int = 0,
    ) -> None:
        """`size` is the memory that the process takes."""
        self._folder, self._limits, self._work, self._size = folder, limits, work, size
        self._lock = threading.Condition()
        self._answers: LRUCache[Hashable, Any] = LRUCache(limits.kept_bytes, getsizeof=lambda each: 4096 + weigh(each))
        self._asked: dict[Hashable, float] = {}  # in order of arrival, with when each was last asked for
        self._is_serving = self._is_loaded = False
        self._failure, self._failed_at = "", -float("inf")

    def ask(self, *request: Hashable) -> Any:
        """The name of a method of `lm.neural.card.Network`, and its arguments."""
        if not self._is_serving and request not in self._answers:
            with refused_as("The transformer", "Whoever runs the app can raise NGRAM_MEMORY_MB, or add a smaller one."):
                announce(self._size)
        with self._lock:
            if request in self._answers:
                return self._answers[request]
            if time.monotonic() < self._failed_at + self._limits.wanted_seconds:
                raise InputError(self._failure)
            if request not in self._asked and len(self._asked) >= self._limits.waiting:
                raise NotYetError("The transformer's queue is full. This will go on when there is room.", 3)
            self._asked[request] = time.monotonic()
            if not self._is_serving:
                self._is_serving = True
                threading.Thread(target=self._serve, name="transformer queue", daemon=True).start()
            self._lock.notify_all()
            ahead = len(self._asked) - 1
            if not self._is_loaded:
                raise NotYetError("Loading the transformer, which takes a few seconds…", 0.5)
            raise NotYetError("The transformer is working…", min(3, 0.02 + 0.06 * ahead))

    def _next(self) -> Hashable | None:
        """None once nobody has asked for a long time."""
        with self._lock:
            while self._lock.wait_for(lambda: self._asked, self._limits.idle_seconds):
                request, when = next(iter(self._asked.items()))
                if time.monotonic() < when + self._limits.wanted_seconds:
                    return request
                del self._asked[request]
            return None

    def _serve(self) -> None:
        failure, process = "", None
        try:
            process = Process(self._work, min(4, spare_cores()), HF_HUB_OFFLINE="1", TOKENIZERS_PARALLELISM="false")
            process.send(self._folder)
            while request := self._next():
                answer = self._answer(process, request)
                with self._lock:
                    self._answers[request], self._is_loaded = answer, True
                    del self._asked[request]
        except InputError as error:
            failure = str(error)
        except (WorkerDiedError, OSError):
            failure = _DIED
        finally:
            if process:
                process.close()
            with self._lock:
                self._is_serving = self._is_loaded = False
                self._asked.clear()
                if failure:
                    self._failure, self._failed_at = failure, time.monotonic()

    def _answer(self, process: Process, request: Hashable) -> Any:
        alarm = threading.Timer(self._limits.answer_seconds, process.kill)
        alarm.daemon = True
        alarm.start()
        try:
            process.send(request)
            return process.receive()
        finally:
            alarm.cancel()
