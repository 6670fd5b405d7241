"""Work on a long array a piece at a time, so that temporaries stay small and two cores can share the pieces."""

import math
import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import numpy as np
from numpy.typing import DTypeLike, NDArray

Piece = TypeVar("Piece")
Result = TypeVar("Result")

CHUNK = 1 << 16  # items; a few arrays of this length fit the processor's cache
_CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
_THREADS = min(2, _CORES)  # each further one would hold its own temporaries


def in_threads(work: Callable[[Piece], Result], pieces: Iterable[Piece]) -> Iterator[Result]:
    """`map`, for work that NumPy or Arrow does outside the interpreter's lock."""
    listed = list(pieces)
    if min(len(listed), _THREADS) < 2:
        yield from map(work, listed)
    else:
        with ThreadPoolExecutor(_THREADS) as pool:
            yield from pool.map(work, listed)


def shares(length: int, least: int, most: int) -> list[slice]:
    """Equal parts of at most `most` items, as many for each thread. Under `least` items, or none, make one part."""
    parts = 1 if length < least else _THREADS * math.ceil(length / most / _THREADS)
    return [slice(length * part // parts, length * (part + 1) // parts) for part in range(parts)]


def by_chunks(length: int, dtype: DTypeLike, values_at: Callable[[slice], NDArray[Any]]) -> NDArray[Any]:
    """The array that `values_at(slice(0, length))` would give."""
    values = np.empty(length, dtype)

    def fill(chunk: slice) -> None:
        values[chunk] = values_at(chunk)

    list(in_threads(fill, shares(length, CHUNK // 2, CHUNK)))
    return values
