"""A long step says so before it starts, so that a server can refuse it or stop it. On its own, `lm` just goes ahead."""

from collections.abc import Callable
from contextvars import ContextVar

supervisor: ContextVar[Callable[[float], None]] = ContextVar("supervisor", default=lambda size: None)


def announce(size: float = 0) -> None:
    """The next step needs about so many more bytes. The supervisor may raise, so nothing must be left half done."""
    supervisor.get()(size)
