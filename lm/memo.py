"""Keep results that are asked for again."""

import functools
import threading
from collections.abc import Callable, Hashable
from typing import Any, Generic, TypeVar, cast
from weakref import WeakValueDictionary

Method = TypeVar("Method", bound=Callable[..., Any])
Value = TypeVar("Value")
_computing: WeakValueDictionary[Hashable, threading.RLock] = WeakValueDictionary()
_lock = threading.Lock()


def remembered(method: Method) -> Method:
    """Keep a method's results on its object. Each is computed once, even if a whole class asks at the same moment.

    For methods with arguments, and for slow ones: on Python 3.11, one `cached_property` locks all objects at once.
    """

    @functools.wraps(method)
    def recall(self: Any, *arguments: Any) -> Any:
        memory = self.__dict__.setdefault("_remembered", {})
        key = (method.__name__, *arguments)
        if key not in memory:
            with _lock:
                computing = _computing.setdefault((id(self), key), threading.RLock())
            with computing:
                if key not in memory:
                    memory[key] = method(self, *arguments)
        return memory[key]

    return cast(Method, recall)


class Recent(Generic[Value]):
    """The most recently used values, as many as fit in some `room`. It takes no lock, to be quick for every token.

    Each use puts a value in the newer of two halves. When that is full, the older half is dropped.
    """

    def __init__(self, room: int) -> None:
        self._half, self._newer_size, self._older_size = room / 2, 0, 0
        self._newer: dict[Hashable, tuple[Value, int]] = {}
        self._older: dict[Hashable, tuple[Value, int]] = {}

    @property
    def size(self) -> int:
        return self._newer_size + self._older_size

    def get(self, key: Hashable, make: Callable[[], Value]) -> Value:
        value = self.find(key)
        return self.keep(key, make()) if value is None else value

    def find(self, key: Hashable) -> Value | None:
        if entry := self._newer.get(key):
            return entry[0]
        return self.keep(key, *entry) if (entry := self._older.get(key)) else None

    def keep(self, key: Hashable, value: Value, size: int = 1) -> Value:
        if size > self._half:
            return value
        if self._newer_size + size > self._half:
            self._older, self._older_size, self._newer, self._newer_size = self._newer, self._newer_size, {}, 0
        self._newer[key] = value, size
        self._newer_size += size
        return value
