"""When frames queue up, processes on the other cores take some. One visitor alone never starts one.

A process counts a text again for itself, so it is given only short texts that several visitors share.
"""

import threading
import time
from collections.abc import Hashable
from dataclasses import replace
from functools import partial

from cachetools import TTLCache

from lm.parallel import CORES
from lm.reading.limits import MEGABYTE
from ngram_explorer.live import frames
from ngram_explorer.live.frame_process import IDLE_SECONDS, MEGABYTES, Answer, FrameProcess, Order
from ngram_explorer.state import links
from ngram_explorer.state.settings import DATA_GROUPS, names_in
from ngram_explorer.storage import corpora
from ngram_explorer.storage.budget import BUDGET
from ngram_explorer.storage.rooms import ROOM_PREFIX
from ngram_explorer.storage.sources import Source
from ngram_explorer.views.catalogue import VIEWS

# These read nothing but their settings and their text: no visitor, room, training run or transformer.
IMPERSONAL = frozenset(
    {"playground", "table", "several", "monte-carlo", "learning", "orders", "cost", "row", "ladder", "truth"}
)
CROWD = 3  # visitors on one text
_LONGEST_TEXT = 5 * MEGABYTE
_SECONDS_BETWEEN_STARTS = 5
_OF_THE_TEXT_OR_FAMILY = frozenset(names_in(*DATA_GROUPS, "learning"))


class OtherCores:
    def __init__(self, most: int) -> None:
        self._most, self._lock, self._started = most, threading.Lock(), float("-inf")
        self.processes: list[FrameProcess] = []
        self._crowds: TTLCache[Hashable, set[str]] = TTLCache(1000, 120)
        self._trials: TTLCache[Hashable, Answer] = TTLCache(1000, IDLE_SECONDS)

    def are_wanted(self, view: str, waiting: int) -> bool:
        """Quick enough to ask of every request. `waiting` is the length of the server's own queue."""
        return view in IMPERSONAL and self._most > 0 and (waiting > 0 or any(each.pending for each in self.processes))

    def offer(self, order: Order, visitor: str, waiting: int) -> Answer | None:
        """None if no process takes it. A process first draws each model on trial, while nobody waits for it."""
        settings = links.from_query(order.query).only(VIEWS[order.view].owns)
        key = settings.texts.corpus
        if settings.texts.held_out or settings.learning.family != "counts" or key.startswith(ROOM_PREFIX):
            return None
        if not all(_OF_THE_TEXT_OR_FAMILY.isdisjoint(moved) for moved in frames.parsed(order.query)):
            return None
        if (source := corpora.source(key)).size > _LONGEST_TEXT:
            return None
        data, answer = (source.cache_key, *(getattr(settings, group) for group in DATA_GROUPS)), Answer()
        with self._lock:
            self._crowds[data] = crowd = self._crowds.get(data, set())
            if len(crowd) < CROWD:
                crowd.add(visitor)
            if len(crowd) < CROWD or not (process := self._least_busy(waiting)):
                return None
            trial = self._trials.setdefault((process, data, settings.model, order.view), answer)
        if trial is answer:
            try:
                order = order._replace(upload=_loaded(source)) if corpora.is_private(key) else order
            finally:
                process.ask(order, answer)
        elif trial.done() and trial.result():
            process.ask(order, answer)
            return answer
        return None

    def _least_busy(self, waiting: int) -> FrameProcess | None:
        self.processes = [each for each in self.processes if each.is_alive]
        able = [each for each in self.processes if not each.is_stuck and len(each.pending) <= waiting + 1]
        may_start = len(self.processes) < self._most and time.monotonic() - self._started > _SECONDS_BETWEEN_STARTS
        if waiting and may_start and not able:
            self.processes, self._started = [*self.processes, FrameProcess()], time.monotonic()
            return self.processes[-1]
        return min(able, key=lambda each: len(each.pending), default=None)


def _loaded(source: Source) -> Source:
    return replace(source, files=tuple(replace(file, load=partial(bytes, file.load())) for file in source.files))


# At most three, and a third of the budget.
OTHER_CORES = OtherCores(min(3, CORES - 1, int(BUDGET.size / 3 / MEGABYTE / MEGABYTES)))
