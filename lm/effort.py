"""A long step says so before it starts, so that a server can refuse it or stop it. On its own, `lm` just goes ahead.

The sizes are rounded up from peaks measured on books, Chinese, very short lines and text in which no word repeats.
"""

from collections.abc import Callable
from contextvars import ContextVar

supervisor: ContextVar[Callable[[float], None] | None] = ContextVar("supervisor", default=None)


def announce(size: float | Callable[[], float] = 0) -> None:
    """The next step needs about so many more bytes. The supervisor may raise, so nothing must be left half done."""
    if allow := supervisor.get():
        allow(size() if callable(size) else size)
