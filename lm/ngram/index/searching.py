"""Find many n-grams in a level at once."""

from collections.abc import Callable

import numpy as np

from lm.arrays import MISSING, Ints, chunks, sort_together
from lm.ngram.index.levels import Level
from lm.parallel import CHUNK, by_chunks

_MANY = 2000  # n-grams wanted


def find(level: Level, contexts: Ints, tokens: Ints) -> Ints:
    """The index of each (context, token) pair in the level, or MISSING."""
    if not len(level):
        return np.full(len(tokens), MISSING, dtype=np.int32)
    bitmap_cost = len(level) + int(level.keys[-1]) // 64
    is_worth_bitmap = len(tokens) >= max(_MANY, bitmap_cost // 8)
    search = _by_bitmap(level.keys) if is_worth_bitmap else _by_bisection(level.keys)
    return by_chunks(len(tokens), np.int32, lambda chunk: search(level.pack(contexts[chunk], tokens[chunk])))


def _by_bisection(keys: Ints) -> Callable[[Ints], Ints]:
    def bisect(wanted: Ints) -> Ints:
        indices = keys.searchsorted(wanted)
        indices[keys.take(indices, mode="clip") != wanted] = MISSING
        return indices

    def search(wanted: Ints) -> Ints:
        """Many keys are found several times faster in order."""
        if len(wanted) < _MANY:
            return bisect(wanted)
        places, found = np.flatnonzero(wanted >= 0), np.full(len(wanted), MISSING, dtype=np.int32)
        ordered, places = sort_together(wanted[places].astype(np.int64, copy=False), places)
        found[places] = bisect(ordered.astype(keys.dtype, copy=False))
        return found

    return search


def _by_bitmap(keys: Ints) -> Callable[[Ints], Ints]:
    """For a small vocabulary: one bit for every possible key. A key's index is the number of bits set before it."""
    words = np.zeros(int(keys[-1]) // 64 + 2, dtype=np.uint64)  # the last stays empty, for keys out of range
    for chunk in chunks(len(keys), CHUNK):
        np.add.at(words, keys[chunk] >> 6, _bit(keys[chunk]))
    set_before = np.zeros(len(words), dtype=np.int32)
    np.cumsum(np.bitwise_count(words[:-1]), dtype=np.int32, out=set_before[1:])

    def search(wanted: Ints) -> Ints:
        at, bit = np.clip(wanted >> 6, -1, len(words) - 1).astype(np.intp), _bit(wanted)
        word = words.take(at)
        return np.where(word & bit, set_before.take(at) + np.bitwise_count(word & (bit - 1)), MISSING)

    return search


def _bit(keys: Ints) -> Ints:
    return np.uint64(1) << (keys & 63).astype(np.uint64)
