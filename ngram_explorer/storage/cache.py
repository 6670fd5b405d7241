"""Results shared by all visitors, bounded by bytes. A result's key is its function and its arguments."""

import functools
import os
import sys
import threading
import weakref
from collections.abc import Callable, Hashable, Iterable
from itertools import islice
from operator import itemgetter
from typing import Any, TypeVar, cast

import numpy as np
from cachetools import LRUCache

from lm.reading.limits import MEGABYTE

Value = TypeVar("Value")
Function = TypeVar("Function", bound=Callable[..., Any])
_LEAST_WEIGHT = 128 * 1024  # so that the budget also bounds the number of small entries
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
        self.budget = budget
        self._usual: LRUCache[Hashable, tuple[Any, int]] = LRUCache(budget, getsizeof=itemgetter(1))
        self._huge: dict[Hashable, tuple[Any, int]] = {}
        self._lock = threading.Lock()
        self._making: weakref.WeakValueDictionary[Hashable, threading.RLock] = weakref.WeakValueDictionary()

    @property
    def weight(self) -> int:
        return int(self._usual.currsize) + sum(weight for _, weight in self._huge.values())

    def get(self, key: Hashable, make: Callable[[], Value], weighed_elsewhere: Iterable[object] = ()) -> Value:
        with self._lock:
            if entry := self._usual.get(key) or self._huge.get(key):
                return entry[0]
            making = self._making.setdefault(key, threading.RLock())
        with making:
            with self._lock:
                entry = self._usual.get(key) or self._huge.get(key)
            if entry:
                return entry[0]
            value = make()
            self.put(key, value, weighed_elsewhere)
            return value

    def put(self, key: Hashable, value: object, weighed_elsewhere: Iterable[object] = ()) -> None:
        """Store a value, or weigh one again that has grown."""
        weight = max(_LEAST_WEIGHT, weigh(value, set(map(id, weighed_elsewhere))))
        with self._lock:
            self._usual.pop(key, None)
            self._huge.pop(key, None)
            if weight > self.budget // 2:
                self._huge = {key: (value, weight)}
            else:
                self._usual[key] = value, weight


CACHE = Cache(int(os.environ.get("NGRAM_CACHE_MB", "1024")) * MEGABYTE)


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
