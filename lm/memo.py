"""Keep results that are asked for again. Threads that race compute equal values, so none waits for another."""

import functools
import threading
from collections.abc import Callable, Hashable
from typing import Any, Generic, TypeVar, cast

from cachetools import LRUCache

Method = TypeVar("Method", bound=Callable[..., Any])
Value = TypeVar("Value")


def remembered(method: Method) -> Method:
    """Keep a method's results on its object.

    For methods with arguments, and for slow ones: on Python 3.11, one `cached_property` locks all objects at once.
    """

    @functools.wraps(method)
    def recall(self: Any, *arguments: Any) -> Any:
        memory = self.__dict__.setdefault("_remembered", {})
        key = (method.__name__, *arguments)
        if key not in memory:
            memory[key] = method(self, *arguments)
        return memory[key]

    return cast(Method, recall)


class Recent(Generic[Value]):
    """The most recently used values."""

    def __init__(self, how_many: int) -> None:
        self._values: LRUCache[Hashable, Value] = LRUCache(how_many)
        self._lock = threading.Lock()

    def get(self, key: Hashable, make: Callable[[], Value]) -> Value:
        try:
            with self._lock:
                return self._values[key]
        except KeyError:
            pass
        value = make()
        with self._lock:
            self._values[key] = value
        return value
