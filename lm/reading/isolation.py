"""Calls a function in a process of its own, under limits on time and memory.

A small file can make a format's library run for minutes, fill the memory or crash, and PDFium is not safe across
threads. Run as a program, this file is the other end: it reads a call on standard input and writes the outcome.
"""

import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from types import ModuleType
from typing import TypeVar

Result = TypeVar("Result")

TIME_LIMIT = 60  # seconds
MAX_MEMORY = 2**30
WORKERS = threading.BoundedSemaphore(2)  # a class uploading at once must not start thirty processes


def isolated(function: Callable[..., Result], *arguments: object) -> Result:
    from lm.errors import InputError  # not at the top, where the program would import all of lm

    command, call = [sys.executable, "-P", __file__], pickle.dumps((function, arguments))
    try:
        with WORKERS:
            worker = subprocess.run(command, input=call, capture_output=True, timeout=TIME_LIMIT, check=False)
    except subprocess.TimeoutExpired:
        raise InputError(f"The file takes over {TIME_LIMIT} seconds to read. Save its text as .txt or .csv.") from None
    if worker.returncode == 1:  # Python's own failure, such as a missing package
        raise RuntimeError(f"The reader failed:\n{worker.stderr.decode(errors='replace')}")
    if worker.returncode:
        raise InputError("The file unpacks to more than the memory limit, or is damaged. Save it as .txt or .csv.")
    outcome = pickle.loads(worker.stdout)
    if isinstance(outcome, InputError):
        raise outcome
    return outcome


def _serve() -> None:
    if sys.platform != "win32":
        import resource

        with suppress(ValueError, OSError):  # the limit is lower already, or the system has none
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a crash must not write the document to disk
            resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY, MAX_MEMORY))
    # A bare stand-in for the package, whose __init__ would import NumPy and SciPy for every file.
    sys.modules["lm"] = ModuleType("lm")
    sys.modules["lm"].__path__ = [str(Path(__file__).parent.parent)]
    from lm.errors import InputError

    function, arguments = pickle.load(sys.stdin.buffer)
    try:
        pickle.dump(function(*arguments), sys.stdout.buffer)
    except InputError as refusal:
        pickle.dump(refusal, sys.stdout.buffer)
    except MemoryError:
        sys.exit(2)


if __name__ == "__main__":
    _serve()
