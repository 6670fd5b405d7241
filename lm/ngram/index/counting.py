"""Count n-grams by sorting: equal n-grams end up side by side, and the length of each run is its count.

`ids` holds documents end to end, each opened by `boundary`, the highest id. No n-gram runs across a boundary.
With markers the boundary is <bos>, which may start an n-gram but never counts as a follower.

The n-grams are counted in volumes, like a dictionary's: each has a range of first tokens. A volume numbers its own
n-grams from 0, and the volumes' levels end to end are the text's.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

import numpy as np

from lm.arrays import KEY_BITS, MISSING, Ints, chunks, narrowed, run_edges, sort_together
from lm.ngram.index.levels import EMPTY_CONTEXT, Level, key_type
from lm.parallel import CHUNK, in_threads, shares

_MOST_VOLUMES = 24  # each takes a pass over the text
_SMALL_TOKEN_BITS = 10
_SAMPLE = 4000  # tokens


def count_levels(ids: Ints, boundary: int, markers: bool, order: int) -> list[Level]:
    """The levels from 1 to `order`."""
    bits, padded = boundary.bit_length(), np.append(ids, np.full(order, boundary, dtype=ids.dtype))
    if order * bits <= KEY_BITS or bits <= _SMALL_TOKEN_BITS:
        volumes = _first_tokens(ids, boundary + markers, per_volume=1 << 21)
        parts = in_threads(lambda first: _count_by_windows(padded, _places_of(ids, first), boundary, order), volumes)
        sizes, levels = [0] * len(parts), []
        for _ in range(order):
            pieces = [part.pop(0) for part in parts]
            levels.append(_joined(pieces, sizes))
            sizes = list(map(len, pieces))
    else:
        volumes = _first_tokens(ids, boundary + markers, per_volume=1 << 17)
        growing = in_threads(lambda first: _Volume(padded, _places_of(ids, first), boundary), volumes)
        levels = _count_order_by_order(growing, len(padded), order)
    levels[0].counts[levels[0].keys == boundary] = 0
    return levels


def _first_tokens(ids: Ints, stop: int, per_volume: int) -> list[range]:
    """The ids below `stop`, in ranges that occur about equally often."""
    sample = np.sort(ids[:: len(ids) // _SAMPLE + 1])
    parts = np.array_split(sample, min(shares(len(ids), CHUNK // 2, per_volume), _MOST_VOLUMES))
    return [range(*edges) for edges in pairwise(sorted({0, *(int(part[0]) for part in parts[1:]), stop}))]


def _places_of(ids: Ints, tokens: range) -> Ints:
    def within(chunk: slice) -> Ints:
        is_wanted = (ids[chunk] >= tokens.start) & (ids[chunk] <= tokens.stop - 1)
        return np.add(np.flatnonzero(is_wanted), chunk.start, dtype=np.int32)

    return np.concatenate([np.empty(0, dtype=np.int32), *map(within, chunks(len(ids), 16 * CHUNK))])


def _joined(pieces: Sequence[Level], sizes_below: Sequence[int]) -> Level:
    """One level from its piece in each volume, given how many n-grams each volume has in the level below."""
    bits, offsets = pieces[0].token_bits, list(accumulate(sizes_below, initial=0))
    keys = np.empty(sum(map(len, pieces)), dtype=key_type(offsets[-1] + 1, bits))
    for piece, offset, stop in zip(pieces, offsets, accumulate(map(len, pieces)), strict=False):
        np.add(piece.keys, offset << bits, out=keys[stop - len(piece) : stop], dtype=keys.dtype)
    return Level(keys, np.concatenate([piece.counts for piece in pieces]), bits)


def _count_by_windows(padded: Ints, positions: Ints, boundary: int, order: int) -> list[Level]:
    """For when several tokens fit one key: extend the n-gram at each position by as many, and tally the result."""
    bits, levels = boundary.bit_length(), list[Level]()
    keys = np.full(len(positions), EMPTY_CONTEXT, dtype=np.int64)
    while True:
        room, width = KEY_BITS - int(keys.max(initial=0)).bit_length(), order - len(levels)
        if is_last := width * bits <= room:
            _append_tokens(keys, padded[len(levels) :], positions, width, bits)
            keys.sort()
        else:  # the positions are needed again, so they ride in the keys
            width = max(1, (room - len(padded).bit_length()) // bits)
            _append_tokens(keys, padded[len(levels) :], positions, width, bits)
            keys, positions = sort_together(keys, positions)
        edges = run_edges(keys)
        keys = keys[edges[:-1]]
        grams = _unpack(keys, edges, width, boundary, levels)
        if is_last:
            return levels
        keys = grams.repeat(np.diff(edges))
        positions, keys = positions[keys != MISSING], keys[keys != MISSING]


def _append_tokens(keys: Ints, ids: Ints, positions: Ints, width: int, bits: int) -> None:
    for chunk in chunks(len(keys), CHUNK):
        part, places = keys[chunk], positions[chunk].astype(np.intp)
        for offset in range(width):
            part <<= bits
            part |= ids[offset:].take(places)


def _unpack(windows: Ints, edges: Ints, width: int, boundary: int, levels: list[Level]) -> Ints:
    """Add the levels held in sorted windows. Gives each window's index in the last of them, or MISSING.

    Window i occurs from `edges[i]` to `edges[i + 1]`. Dropping the last token leaves the windows sorted, so shorter
    n-grams need no new sort.
    """
    bits = boundary.bit_length()
    tokens, contexts = windows & ((1 << bits) - 1), windows >> bits
    if width > 1:
        runs = run_edges(contexts)
        contexts = _unpack(contexts[runs[:-1]], edges[runs], width - 1, boundary, levels).repeat(np.diff(runs))
    grams = np.flatnonzero((tokens != boundary) & (contexts != MISSING)) if levels else np.arange(len(windows))
    keys = (contexts << bits | tokens)[grams]
    levels.append(Level(narrowed(keys), narrowed(np.diff(edges)[grams]), bits))
    indices = np.full(len(windows), MISSING, dtype=np.int64)
    indices[grams] = np.arange(len(grams))
    return indices


class _Volume:
    """The positions at which a volume's longest n-grams so far start, in the order of those n-grams."""

    def __init__(self, padded: Ints, positions: Ints, boundary: int) -> None:
        self._padded, self._positions, self._boundary = padded, positions, boundary
        self._length, self._counts = 0, np.array([len(positions)])

    def extend(self, gram_at: Ints, first_index: int) -> tuple[Level, Ints]:
        """Enter the n-grams in `gram_at`. Gives those that are one token longer, and a position of each."""
        bits, positions = self._boundary.bit_length(), self._positions.astype(np.intp)
        keys = np.arange(len(self._counts)).repeat(self._counts)
        tokens = self._padded[self._length :].take(positions)
        if self._length:
            gram_at[positions] = np.add(keys, first_index, dtype=np.int32)
            inside = np.flatnonzero(tokens != self._boundary)
            keys, tokens, self._positions = keys[inside], tokens[inside], self._positions[inside]
        keys <<= bits
        keys |= tokens
        keys, self._positions = sort_together(keys, self._positions)
        edges = run_edges(keys)
        self._length, self._counts = self._length + 1, narrowed(np.diff(edges))
        return Level(keys[edges[:-1]], self._counts, bits), self._positions[edges[:-1]]


def _count_order_by_order(volumes: list[_Volume], length: int, order: int) -> list[Level]:
    """For any vocabulary: extend the n-gram at each position by one token, and sort again."""
    gram_at = np.full(length, EMPTY_CONTEXT, dtype=np.int32)  # in the level below
    sizes, levels = [0] * len(volumes), []
    for _ in range(order):
        firsts = zip(volumes, accumulate(sizes, initial=0), strict=False)
        pieces, places = zip(*in_threads(lambda each: each[0].extend(gram_at, each[1]), firsts), strict=True)
        # A suffix starts one position on, and is one token shorter.
        suffixes = np.concatenate(in_threads(gram_at[1:].take, places))
        levels.append(replace(_joined(pieces, sizes), suffixes=suffixes))
        sizes = list(map(len, pieces))
        del pieces, places
    return levels
