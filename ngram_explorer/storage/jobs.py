"""The work for one rerun, frame or download: whom it is for, and whether anybody still waits for it."""

import threading
import time
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass, field

_GRACE_SECONDS = 1.0  # for a reload, or the next rerun, to ask for the same result


class Abandoned(BaseException):
    """Nobody waits for this work any more. It is no failure, so nothing that handles errors should see it."""


class Making:
    """A result that one job makes while others may wait."""

    def __init__(self) -> None:
        self.lock = threading.RLock()
        self.awaited = float("-inf")  # when another job last said that it waits


@dataclass(eq=False)
class Job:
    visitor: str = ""
    asker_has_left: Callable[[], bool] = lambda: False
    started: float = field(default_factory=time.monotonic)
    making: list[Making] = field(default_factory=list)
    reserved: float = 0  # bytes that it has been promised
    heard: float = 0  # when it last announced anything
    _left: float | None = None

    def stop_if_abandoned(self) -> None:
        if self.asker_has_left():
            now = time.monotonic()
            self._left = self._left or now
            if now - max([self._left, *(each.awaited for each in self.making)]) > _GRACE_SECONDS:
                raise Abandoned


CURRENT: ContextVar[Job | None] = ContextVar("job", default=None)


def current() -> Job:
    return CURRENT.get() or Job()
