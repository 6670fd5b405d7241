"""Work on a long array a piece at a time, so that temporaries stay small and two cores can share the pieces."""

import math
import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import numpy as np
from numpy.typing import DTypeLike, NDArray

from lm.effort import announce

Piece = TypeVar("Piece")
Result = TypeVar("Result")

CHUNK = 1 << 16  # items; a few arrays of this length fit the processor's cache
CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_threads(work: Callable[[Piece], Result], pieces: Iterable[Piece]) -> Iterator[Result]:
    """`map`, with every other piece done in a second thread. NumPy and Arrow let both run at once."""
    listed = list(pieces)

    def own(piece: Piece) -> Result:
        announce()  # between pieces, work that nobody waits for can be stopped
        return work(piece)

    if len(listed) < 2 or CORES < 2:
        yield from map(own, listed)
        return
    other_thread = ThreadPoolExecutor(1)
    try:
        theirs = other_thread.map(work, listed[1::2])
        yield from (next(theirs) if at % 2 else own(piece) for at, piece in enumerate(listed))
    finally:
        other_thread.shutdown(cancel_futures=True)


def shares(length: int, most: int) -> list[slice]:
    """Equal parts of at most `most` items: one if that will do, and otherwise an even number."""
    parts = 1 if length <= most else 2 * math.ceil(length / most / 2)
    return [slice(length * part // parts, length * (part + 1) // parts) for part in range(parts)]


def by_chunks(length: int, dtype: DTypeLike, values_at: Callable[[slice], NDArray[Any]]) -> NDArray[Any]:
    """The array that `values_at(slice(0, length))` would give."""
    if length <= CHUNK:
        return values_at(slice(0, length)).astype(dtype, copy=False)
    values = np.empty(length, dtype)

    def fill(chunk: slice) -> None:
        values[chunk] = values_at(chunk)

    list(in_threads(fill, shares(length, CHUNK)))
    return values
