"""The few array operations that the rest is built from. Nothing here knows about language."""

from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Ints: TypeAlias = NDArray[Any]
Floats: TypeAlias = NDArray[Any]
Flags: TypeAlias = NDArray[np.bool_]

KEY_BITS = 63  # what a signed 64-bit key can hold
MISSING = -1  # what a search returns for a key that is not there


def chunks(length: int, size: int) -> Iterator[slice]:
    """Consecutive slices covering `length` items. Working in chunks keeps temporary arrays small."""
    return (slice(start, min(start + size, length)) for start in range(0, length, size))


def int_type(highest: int) -> np.dtype[Any]:
    """The smallest signed type that holds the numbers up to `highest`."""
    return np.min_scalar_type(-highest - 1)


def narrowed(counts: Ints) -> Ints:
    """Counts in the smallest type that holds them, for keeping. Widen them again before any arithmetic."""
    return counts.astype(int_type(int(counts.max(initial=0))), copy=False)


def run_edges(ordered: Ints) -> Ints:
    """Where each run of equal values starts, then the end: [5, 5, 7] gives [0, 2, 3]."""
    changes = np.ones(len(ordered) + 1, dtype=bool)
    np.not_equal(ordered[1:], ordered[:-1], out=changes[1:-1])
    return np.flatnonzero(changes)


def edges_of(lengths: Ints) -> Ints:
    """Where each of some runs starts, then the end: [2, 1] gives [0, 2, 3]."""
    edges = np.zeros(len(lengths) + 1, dtype=np.int64)
    lengths.cumsum(out=edges[1:])
    return edges


def sum_between(values: Ints, edges: Ints) -> Ints:
    """The sum of `values` from each edge to the next."""
    running = edges_of(values).take(edges)
    return running[1:] - running[:-1]


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """Several ranges end to end: starts [10, 20] with lengths [2, 1] give [10, 11, 20]."""
    ends = lengths.cumsum()
    indices = (starts - ends + lengths).repeat(lengths)
    indices += np.arange(len(indices))
    return indices


def sort_together(keys: Ints, passengers: Ints) -> tuple[Ints, Ints]:
    """Sort the keys, taking a whole number along with each. May reuse the memory of `keys`."""
    bits = int(passengers.max(initial=0)).bit_length()
    if int(keys.max(initial=0)).bit_length() + bits > KEY_BITS:
        order = keys.argsort(kind="stable")
        return keys[order], passengers[order]
    keys <<= bits  # a plain sort of both in one number is much quicker than argsort
    keys |= passengers
    keys.sort()
    passengers = np.bitwise_and(keys, (1 << bits) - 1, out=np.empty_like(passengers), casting="unsafe")
    keys >>= bits
    return keys, passengers


def tally(keys: Ints, times: Ints) -> tuple[Ints, Ints]:
    """The distinct keys in order, and the sum of each one's `times`. May reuse the memory of `keys`."""
    keys, times = sort_together(keys, times)
    edges = run_edges(keys)
    return keys[edges[:-1]], sum_between(times, edges)


def largest(values: Floats, how_many: int) -> Ints:
    """Indices of the largest values, largest first. Ties go to the lower index."""
    if how_many <= 0:
        return np.empty(0, dtype=np.int64)
    candidates = np.arange(len(values))
    if how_many < len(values):
        threshold = np.partition(values, -how_many)[-how_many]
        above = np.flatnonzero(values > threshold)
        candidates = np.append(above, np.flatnonzero(values == threshold)[: how_many - len(above)])
    return candidates[np.argsort(-values[candidates], kind="stable")]
