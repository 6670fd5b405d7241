"""A process that trains one run. `Worker` is the server's end, and this module run as a program is the other.

The server writes a task and then one request for each checkpoint. The process ends as soon as its input closes,
which happens however the server ends.
"""

import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, NamedTuple, cast

import psutil

from lm.neural.examples import Examples
from lm.neural.recipe import Recipe
from lm.neural.training import Checkpoint, train
from lm.neural.weights import DivergenceError

_THREAD_SETTINGS = ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
_PROGRAM = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"


class Task(NamedTuple):
    training: Examples
    held_out: Examples | None
    recipe: Recipe
    checkpoint_count: int


class WorkerDiedError(Exception):
    """The process ended without an answer."""


class Worker:
    """One thread talks to it and closes it. Any thread may kill it."""

    def __init__(self) -> None:
        search_path = [str(Path(folder).resolve()) for folder in sys.path]
        self.process = subprocess.Popen(
            [sys.executable, "-c", _PROGRAM, *search_path, str(Path(__file__).resolve().parents[2])],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | dict.fromkeys(_THREAD_SETTINGS, "1"),
        )
        self._requests, self._answers = cast(IO[bytes], self.process.stdin), cast(IO[bytes], self.process.stdout)

    def begin(self, task: Task) -> None:
        self._send(task)

    def next_checkpoint(self) -> Checkpoint:
        self._send(None)
        try:
            answer: Checkpoint | DivergenceError = pickle.load(self._answers)
        except (EOFError, OSError, pickle.UnpicklingError):
            raise WorkerDiedError from None
        if isinstance(answer, DivergenceError):
            raise answer
        for array in answer.weights.values():
            array.flags.writeable = False
        return answer

    def _send(self, message: Task | None) -> None:
        try:
            pickle.dump(message, self._requests, pickle.HIGHEST_PROTOCOL)
            self._requests.flush()
        except OSError:
            raise WorkerDiedError from None

    def kill(self) -> None:
        self.process.kill()

    def close(self) -> None:
        self.kill()
        self.process.wait()
        for pipe in (self._requests, self._answers):
            with suppress(OSError):
                pipe.close()


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server
    with suppress(psutil.Error):
        psutil.Process().nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 10))  # Windows has names for them
    messages: queue.SimpleQueue[Any] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=[messages], daemon=True).start()
    try:
        run = train(*messages.get())
        while True:
            messages.get()
            try:
                answer: Checkpoint | DivergenceError = next(run)
            except DivergenceError as error:
                answer = error
            pickle.dump(answer, sys.stdout.buffer, pickle.HIGHEST_PROTOCOL)
            sys.stdout.buffer.flush()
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
