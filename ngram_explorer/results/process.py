"""A process for work that must not hold up the server. The two exchange pickles over its input and output.

It ends as soon as its input closes, which happens however the server ends.
"""

import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, TypeAlias, cast

import psutil

from lm.parallel import CORES

Receive: TypeAlias = Callable[[], Any]
Send: TypeAlias = Callable[[object], None]
_THREAD_SETTINGS = ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


class WorkerDiedError(Exception):
    """The process ended without an answer."""


def spare_cores() -> int:
    """Those that the server leaves, and at least one."""
    return max(1, CORES - 1)


class Process:
    """The server's end. One thread talks to it and closes it. Any thread may kill it."""

    def __init__(self, work: Callable[[Receive, Send], None], threads: int = 1, **environment: str) -> None:
        imports = f"from {__name__} import serve; from {work.__module__} import {work.__name__} as work"
        program = f"import sys; sys.path[:] = sys.argv[1:]; {imports}; serve(work)"
        search_path = [str(Path(folder).resolve()) for folder in sys.path]
        self.process = subprocess.Popen(
            [sys.executable, "-c", program, *search_path, str(Path(__file__).resolve().parents[2])],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | dict.fromkeys(_THREAD_SETTINGS, str(threads)) | environment,
        )
        self._requests, self._answers = cast(IO[bytes], self.process.stdin), cast(IO[bytes], self.process.stdout)

    def send(self, message: object) -> None:
        try:
            _write(message, self._requests)
        except OSError:
            raise WorkerDiedError from None

    def receive(self) -> Any:
        """An answer that is an exception is raised."""
        try:
            answer = pickle.load(self._answers)
        except (EOFError, OSError, pickle.UnpicklingError):
            raise WorkerDiedError from None
        if isinstance(answer, Exception):
            raise answer
        return answer

    def kill(self) -> None:
        self.process.kill()

    def close(self) -> None:
        self.kill()
        self.process.wait()
        for pipe in (self._requests, self._answers):
            with suppress(OSError):
                pipe.close()


def _write(message: object, pipe: IO[bytes]) -> None:
    pickle.dump(message, pipe, pickle.HIGHEST_PROTOCOL)
    pipe.flush()


def serve(work: Callable[[Receive, Send], None]) -> None:
    """The other end."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server
    with suppress(psutil.Error):
        psutil.Process().nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 10))  # Windows has names for them
    answers, sys.stdout = sys.stdout.buffer, sys.stderr  # so that nothing printed is taken for an answer
    messages: queue.SimpleQueue[Any] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=[messages], daemon=True).start()
    try:
        work(messages.get, lambda answer: _write(answer, answers))
    except BrokenPipeError:
        pass
    except Exception:
        sys.excepthook(*sys.exc_info())
    finally:
        os._exit(1)  # an orderly exit would wait for the listener's hold on the input


def _listen(messages: queue.SimpleQueue[Any]) -> None:
    try:
        while True:
            messages.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)
