"""Results shared by all visitors. A result's key is its function and its arguments."""

import functools
import threading
import time
import weakref
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from typing import Any, Protocol, TypeVar, cast

from lm.reading.limits import MEGABYTE
from ngram_explorer.storage import jobs
from ngram_explorer.storage.jobs import Job, Making
from ngram_explorer.storage.weighing import weigh

Value = TypeVar("Value")
Function = TypeVar("Function", bound=Callable[..., Any])
_SLOW_SECONDS = 0.02
_OVERHEAD = 4096  # bytes for an entry and its key


@dataclass
class _Entry:
    value: Any
    weight: int = 0
    source: Hashable = None  # the key of the entry that it was worked out from, and may refer to
    results: set[Hashable] = field(default_factory=set)
    user: str = ""
    used: float = float("-inf")
    used_by_another: float = float("-inf")


class Cache:
    """Each value is made once, however many threads ask. The least recently used go first, with their results.

    What has been used within `seconds_in_use` is not dropped for another visitor, or two would take turns to count.
    The rest is kept while all weighs less than `usual_weight`. The budget has more dropped when it needs the room.
    """

    def __init__(self, usual_weight: int, seconds_in_use: float = 120) -> None:
        self.usual_weight, self.seconds_in_use = usual_weight, seconds_in_use
        self.weight = 0
        self._entries: OrderedDict[Hashable, _Entry] = OrderedDict()
        self._lock = threading.Lock()
        self._making: weakref.WeakValueDictionary[Hashable, Making] = weakref.WeakValueDictionary()

    def get(
        self, key: Hashable, make: Callable[[], Value], source: Hashable = None, shares: Iterable[object] = ()
    ) -> Value:
        """`shares` are the parts of the source that the value may refer to, and is not weighed for."""
        job = jobs.current()
        with self._lock:
            if entry := self._use(key, job):
                return entry.value
            making = self._making.setdefault(key, Making())
        while not making.lock.acquire(timeout=0.2):
            job.reserved, making.awaited = 0, time.monotonic()
            job.stop_if_abandoned()
        job.making.append(making)
        try:
            with self._lock:
                if entry := self._use(key, job):
                    return entry.value
            job.stop_if_abandoned()
            value = make()
            self.put(key, value, source, shares)
            return value
        finally:
            job.making.pop()
            making.lock.release()

    def put(self, key: Hashable, value: object, source: Hashable = None, shares: Iterable[object] = ()) -> None:
        """Store a value, or weigh one again that has grown."""
        weight = _OVERHEAD + weigh(value, set(map(id, shares)))
        with self._lock:
            if key in self._entries and self._entries[key].value is not value:
                self._remove(key)
            if source is not None:
                if source not in self._entries:
                    return
                self._entries[source].results.add(key)
            entry = self._entries.setdefault(key, _Entry(value, source=source))
            self.weight, entry.weight = self.weight + weight - entry.weight, weight
            self._use(key, jobs.current())
            idle_since = time.monotonic() - self.seconds_in_use
            while self.weight > self.usual_weight and (oldest := next(iter(self._entries))) != key:
                if self._entries[oldest].used > idle_since:
                    break
                self._remove(oldest)

    def droppable(self, job: Job) -> int:
        with self._lock:
            return sum(entry.weight for entry in self._entries.values() if self._may_go(entry, job))

    def held_by_others(self, job: Job) -> int:
        with self._lock:
            return sum(each.weight for each in self._entries.values() if self._is_anothers(each, job))

    def drop(self, weight: float, job: Job | None) -> bool:
        """At least so much of what may go for a job's sake or, with no job, of anything. False if nothing went."""
        with self._lock:
            before = self.weight
            for key, entry in list(self._entries.items()):
                if before - self.weight < weight and (job is None or self._may_go(entry, job)):
                    self._remove(key)
            return self.weight < before

    # These need the lock.

    def _use(self, key: Hashable, job: Job) -> _Entry | None:
        if entry := self._entries.get(key):
            self._entries.move_to_end(key)
            if entry.user != job.visitor:
                entry.user, entry.used_by_another = job.visitor, entry.used
            entry.used = time.monotonic()
            if entry.source is not None:
                self._use(entry.source, job)
        return entry

    def _is_anothers(self, entry: _Entry, job: Job) -> bool:
        used = entry.used_by_another if entry.user == job.visitor else entry.used
        return used > time.monotonic() - self.seconds_in_use

    def _may_go(self, entry: _Entry, job: Job) -> bool:
        return entry.used < job.started and not self._is_anothers(entry, job)

    def _remove(self, key: Hashable) -> None:
        if entry := self._entries.pop(key, None):
            self.weight -= entry.weight
            if source := self._entries.get(entry.source):
                source.results.discard(key)
            for result in entry.results:
                self._remove(result)


CACHE = Cache(512 * MEGABYTE)


def key_of(function: Callable[..., Any], arguments: Iterable[object]) -> Hashable:
    """An argument that is large, or is not a value, stands for itself by its `cache_key`."""
    return function, _standing_for(tuple(arguments))


def _standing_for(argument: object) -> Hashable:
    return tuple(map(_standing_for, argument)) if type(argument) is tuple else getattr(argument, "cache_key", argument)


def shared(function: Function) -> Function:
    """Keep the results of a pure function."""

    @functools.wraps(function)
    def look_up(*arguments: object) -> Any:
        return CACHE.get(key_of(function, arguments), lambda: function(*arguments))

    return cast(Function, look_up)


class Growing(Protocol):
    """Cached data that is counted further as results ask for it."""

    recipe: Hashable  # its own key in the cache
    contents: tuple[object, ...]  # what results may refer to without being weighed for it


def per_data(function: Function) -> Function:
    """Share the results of a pure function whose first argument is `Growing`, or has that as its `data`."""

    @functools.wraps(function)
    def look_up(*arguments: Any) -> Any:
        data: Growing = getattr(arguments[0], "data", arguments[0])

        def make() -> Any:
            CACHE.get(data.recipe, lambda: data)
            started = time.thread_time()
            try:
                return function(*arguments)
            finally:
                # Weighing takes longer than most results, and only slow work can have counted more into the data.
                if time.thread_time() - started > _SLOW_SECONDS:
                    CACHE.put(data.recipe, data)

        return CACHE.get(key_of(function, arguments), make, data.recipe, (data, *data.contents))

    return cast(Function, look_up)
