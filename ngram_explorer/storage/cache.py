"""Results shared by all visitors, bounded by bytes."""

import os
import sys
import threading
import time
import weakref
from collections import OrderedDict
from collections.abc import Callable, Hashable
from itertools import islice
from typing import Any, TypeVar

import numpy as np

Value = TypeVar("Value")
MEGABYTE = 1 << 20
_LEAST_WEIGHT = 128 * 1024  # so that the budget also bounds the number of small entries
_SLOW_SECONDS = 0.002
_SAMPLE = 200  # items weighed in a long container


def weigh(value: object, seen: set[int] | None = None) -> int:
    """About how many bytes a value holds, leaving out objects whose ids are in `seen`."""
    seen = set() if seen is None else seen
    if id(value) in seen:
        return 0
    seen.add(id(value))
    if isinstance(value, np.ndarray):
        return value.nbytes
    size = sys.getsizeof(value)
    if isinstance(value, dict | list | tuple) and value:
        if isinstance(value, dict):
            parts = list(islice(value.values(), _SAMPLE))
        else:
            parts = list(value[:: len(value) // _SAMPLE + 1])
        return size + sum(weigh(part, seen) for part in parts) * len(value) // len(parts)
    return size + (weigh(vars(value), seen) if hasattr(value, "__dict__") else 0)


class Cache:
    """Drops the least recently used entries when over budget. Each value is made once, however many threads ask.

    One entry of over half the budget is kept outside it, so that a huge corpus does not drive out everybody else's.
    """

    def __init__(self, budget: int) -> None:
        self.budget, self.weight = budget, 0
        self._entries: OrderedDict[Hashable, tuple[Any, int]] = OrderedDict()
        self._huge: Hashable = None
        self._lock = threading.Lock()
        self._making: weakref.WeakValueDictionary[Hashable, threading.RLock] = weakref.WeakValueDictionary()

    def get(self, key: Hashable, make: Callable[[], Value], shared: tuple[object, ...] = ()) -> Value:
        """`shared` lists objects that the value may refer to and that are weighed elsewhere."""
        with self._lock:
            if key in self._entries:
                self._entries.move_to_end(key)
                return self._entries[key][0]
            making = self._making.setdefault(key, threading.RLock())
        with making:
            entry = self._entries.get(key)
            if entry is not None:
                return entry[0]
            value = make()
            self.put(key, value, shared)
            return value

    def derive(
        self,
        key: Hashable,
        data: object,
        result_key: Hashable,
        make: Callable[[], Value],
        shared: tuple[object, ...] = (),
    ) -> Value:
        """A result computed from cached data. Results may refer to their data, so it is kept the longer."""
        started = time.perf_counter()
        result = self.get(result_key, make, shared)
        if time.perf_counter() - started > _SLOW_SECONDS:  # slow work may have counted more orders into the data
            self.put(key, data)
        else:
            self.get(key, lambda: data)
        return result

    def put(self, key: Hashable, value: object, shared: tuple[object, ...] = ()) -> None:
        """Store a value, or weigh one again that has grown."""
        weight = max(_LEAST_WEIGHT, weigh(value, set(map(id, shared))))
        with self._lock:
            self.weight += weight - self._entries.pop(key, (None, 0))[1]
            self._entries[key] = value, weight
            if weight > self.budget // 2 and key != self._huge:
                self._drop(self._huge)
                self._huge = key
            while self.weight - self._entries.get(self._huge, (None, 0))[1] > self.budget:
                self._drop(next(each for each in self._entries if each != self._huge))

    def _drop(self, key: Hashable) -> None:
        self.weight -= self._entries.pop(key, (None, 0))[1]


CACHE = Cache(int(os.environ.get("NGRAM_CACHE_MB", "1024")) * MEGABYTE)
