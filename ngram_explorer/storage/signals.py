"""Wake the requests that are waiting for news of a room. Any thread may send a signal."""

import asyncio
import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager

_listeners: dict[Hashable, set[Callable[[], object]]] = {}
_lock = threading.Lock()


def send(*topics: Hashable) -> None:
    with _lock:
        to_wake = {wake for topic in topics for wake in _listeners.get(topic, ())}
    for wake in to_wake:
        wake()


@contextmanager
def listening(*topics: Hashable) -> Iterator[asyncio.Event]:
    """The event is set by a signal on any of the topics."""
    event, loop = asyncio.Event(), asyncio.get_running_loop()

    def wake() -> None:
        loop.call_soon_threadsafe(event.set)

    with _lock:
        for topic in topics:
            _listeners.setdefault(topic, set()).add(wake)
    try:
        yield event
    finally:
        with _lock:
            for topic in topics:
                _listeners[topic].discard(wake)
                if not _listeners[topic]:
                    del _listeners[topic]
