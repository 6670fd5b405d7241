"""Count n-grams by sorting: equal n-grams end up side by side, and the length of each run is its count.

`ids` holds documents end to end, each opened by `boundary`, the highest id. No n-gram runs across a boundary.
With markers the boundary is <bos>, which may start an n-gram but never counts as a follower.
"""

import numpy as np

from lm.arrays import MISSING, Ints, chunks, run_edges, sort_together, sum_between
from lm.ngram.index.levels import EMPTY_CONTEXT, Level


def count_in_one_sort(ids: Ints, boundary: int, markers: bool, order: int) -> list[Level]:
    """For when `order` tokens fit one key: slide a window over the text, and tally what it shows."""
    bits, padded = boundary.bit_length(), _padded(ids, boundary, order)
    windows = np.zeros(len(ids), dtype=np.int64)
    for chunk in chunks(len(ids), 1 << 14):  # small enough to stay in the processor's cache
        keys, tokens = windows[chunk], padded[chunk.start : chunk.stop + order].astype(np.int64)
        for offset in range(order):
            keys <<= bits
            keys |= tokens[offset : offset + len(keys)]
    windows.sort()
    edges = run_edges(windows)
    windows = windows[edges[:-1]]
    return _unpack(windows, np.diff(edges), order, boundary, markers)[0]


def _unpack(windows: Ints, counts: Ints, width: int, boundary: int, markers: bool) -> tuple[list[Level], Ints]:
    """The levels held in sorted windows, and each window's index in the last of them, or MISSING.

    Dropping the last token leaves the windows sorted, so shorter n-grams need no new sort.
    """
    bits = boundary.bit_length()
    tokens, contexts = windows & ((1 << bits) - 1), windows >> bits
    levels: list[Level] = []
    if width > 1:
        edges = run_edges(contexts)
        levels, indices = _unpack(contexts[edges[:-1]], sum_between(counts, edges), width - 1, boundary, markers)
        contexts = indices.repeat(np.diff(edges))
    is_gram = (tokens != boundary) & (contexts != MISSING)
    if width == 1 and markers:
        counts, is_gram = counts * is_gram, np.ones_like(is_gram)
    keys = (contexts << bits | tokens)[is_gram]
    indices = np.full(len(windows), MISSING, dtype=np.int64)
    indices[is_gram] = np.arange(len(keys))
    return [*levels, Level(keys, counts[is_gram].astype(np.int32), bits)], indices


def count_order_by_order(ids: Ints, boundary: int, markers: bool, order: int) -> list[Level]:
    """For any vocabulary and order: extend the n-gram at each position by one token, and sort again."""
    bits, padded = boundary.bit_length(), _padded(ids, boundary, order)
    positions = np.arange(len(ids), dtype=np.int32)
    grams = np.full(len(ids), EMPTY_CONTEXT, dtype=np.int32)  # the n-gram that starts at each of `positions`
    gram_at = np.full(len(padded), EMPTY_CONTEXT, dtype=np.int32)  # the same, in the order of the text
    levels = []
    for length in range(1, order + 1):
        keys = grams.astype(np.int64)
        keys <<= bits
        keys |= (tokens := padded[length - 1 :].take(positions))
        if length > 1 or not markers:
            inside = tokens != boundary
            keys, positions = keys[inside], positions[inside]
        keys, positions = sort_together(keys, positions)
        edges = run_edges(keys)
        keys, counts = keys[edges[:-1]], np.diff(edges)
        suffixes = gram_at[1:].take(positions[edges[:-1]])  # one position on, and one token shorter
        if length < order:
            grams = np.arange(len(keys), dtype=np.int32).repeat(counts)
            gram_at[positions] = grams
        if length == 1:
            counts[keys == boundary] = 0
        levels.append(Level(keys, counts.astype(np.int32), bits, suffixes))
    return levels


def _padded(ids: Ints, boundary: int, order: int) -> Ints:
    return np.append(ids, np.full(order, boundary, dtype=ids.dtype))
