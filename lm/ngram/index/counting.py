"""Count n-grams by sorting: equal n-grams end up side by side, and the length of each run is its count.

`ids` holds documents end to end, each opened by `boundary`, the highest id. No n-gram runs across a boundary.
With markers the boundary is <bos>, which may start an n-gram but never counts as a follower.

The n-grams are counted in volumes, like a dictionary's: each has a range of first tokens. A volume numbers its own
n-grams from 0, and the volumes' levels end to end are the text's.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

import numpy as np

from lm.arrays import KEY_BITS, MISSING, Ints, chunks, narrowed, run_edges, sort_together
from lm.ngram.index.levels import EMPTY_CONTEXT, Level, key_type
from lm.parallel import CHUNK, in_threads, shares

_MOST_VOLUMES = 32  # each takes a pass over the text
_SMALL_TOKEN_BITS = 10
_SAMPLE = 4000  # tokens


def count_levels(ids: Ints, boundary: int, markers: bool, order: int) -> list[Level]:
    """The levels from 1 to `order`."""
    bits = boundary.bit_length()
    if order * bits <= KEY_BITS or bits <= _SMALL_TOKEN_BITS:
        levels = _count_by_windows(ids, _first_tokens(ids, boundary + markers, per_volume=1 << 20), boundary, order)
    else:
        levels = _count_order_by_order(ids, _first_tokens(ids, boundary + markers, per_volume=1 << 17), boundary, order)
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


def _joined(pieces: Iterable[Level], sizes_below: Sequence[int], room: int, bits: int) -> tuple[Level, list[int]]:
    """One level of at most `room` n-grams from its piece in each volume, and the size of each piece."""
    keys = np.empty(room, dtype=key_type(sum(sizes_below) + 1, bits))  # room that stays unused takes no memory
    counts, start = [], 0
    for piece, first_context in zip(pieces, accumulate(sizes_below, initial=0), strict=False):
        np.add(piece.keys, first_context << bits, out=keys[start : start + len(piece)], dtype=keys.dtype)
        counts.append(piece.counts)
        start += len(piece)
    return Level(keys[:start], np.concatenate(counts), bits), list(map(len, counts))


def _count_by_windows(ids: Ints, volumes: list[range], boundary: int, order: int) -> list[Level]:
    """For when several tokens fit one key."""
    parts = list(in_threads(lambda first: _levels_from(ids, _places_of(ids, first), boundary, order), volumes))
    sizes, levels = [0] * len(parts), []
    for _ in range(order):
        pieces = [part.pop(0) for part in parts]
        level, sizes = _joined(pieces, sizes, sum(map(len, pieces)), boundary.bit_length())
        levels.append(level)
    return levels


def _levels_from(ids: Ints, positions: Ints, boundary: int, order: int) -> list[Level]:
    """Extend the n-gram at each position by as many tokens as fit, and tally the result."""
    bits, levels = boundary.bit_length(), list[Level]()
    keys = np.full(len(positions), EMPTY_CONTEXT, dtype=np.int64)
    while True:
        room, width = KEY_BITS - int(keys.max(initial=0)).bit_length(), order - len(levels)
        if is_last := width * bits <= room:
            _append_tokens(keys, ids, positions, range(len(levels), order), bits)
            keys.sort()
        else:  # the positions are needed again, so they ride in the keys
            width = max(1, (room - len(ids).bit_length()) // bits)
            _append_tokens(keys, ids, positions, range(len(levels), len(levels) + width), bits)
            keys, positions = sort_together(keys, positions)
        edges = run_edges(keys)
        keys = keys[edges[:-1]]
        grams = _unpack(keys, edges, width, boundary, levels)
        if is_last:
            return levels
        keys = grams.repeat(np.diff(edges))
        positions, keys = positions[keys != MISSING], keys[keys != MISSING]


def _append_tokens(keys: Ints, ids: Ints, positions: Ints, offsets: range, bits: int) -> None:
    for chunk in chunks(len(keys), CHUNK):
        part, places = keys[chunk], positions[chunk].astype(np.intp)
        for offset in offsets:
            part <<= bits
            part |= _tokens_at(ids, places + offset)


def _tokens_at(ids: Ints, positions: Ints) -> Ints:
    """Past its end the text starts again, so a boundary closes the last document too."""
    return ids.take(positions, mode="wrap")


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

    def __init__(self, ids: Ints, first_tokens: range, boundary: int) -> None:
        self._ids, self._boundary, self.positions = ids, boundary, _places_of(ids, first_tokens)
        self._length, self._counts = 0, np.array([len(self.positions)])

    def extend(self, gram_at: Ints, first_index: int) -> Level:
        """Enter the n-grams in `gram_at`, and count those that are one token longer."""
        bits, positions = self._boundary.bit_length(), self.positions.astype(np.intp)
        keys = np.arange(len(self._counts)).repeat(self._counts)
        tokens = _tokens_at(self._ids, positions + self._length)
        if self._length:
            gram_at[positions] = np.add(keys, first_index, dtype=np.int32)
            inside = np.flatnonzero(tokens != self._boundary)
            keys, tokens, positions = keys[inside], tokens[inside], positions[inside]
        keys <<= bits
        keys |= tokens
        self.positions = self.positions[: len(keys)]
        keys, self.positions[:] = sort_together(keys, positions)
        edges = run_edges(keys)
        self._length, self._counts = self._length + 1, narrowed(np.diff(edges))
        return Level(keys[edges[:-1]], self._counts, bits)

    def suffixes(self, gram_at: Ints, out: Ints) -> None:
        """An n-gram's suffix starts one position on, and is one token shorter."""
        gram_at[1:].take(self.positions.take(self._counts.cumsum() - 1), out=out, mode="clip")


def _count_order_by_order(ids: Ints, first_tokens: list[range], boundary: int, order: int) -> list[Level]:
    """For any vocabulary: extend the n-gram at each position by one token, and sort again."""
    volumes = [_Volume(ids, each, boundary) for each in first_tokens]
    gram_at = np.full(len(ids) + 1, EMPTY_CONTEXT, dtype=np.int32)  # in the level below
    sizes, levels = [0] * len(volumes), []
    for _ in range(order):
        room = sum(len(each.positions) for each in volumes)
        firsts = zip(volumes, accumulate(sizes, initial=0), strict=False)
        pieces = in_threads(lambda each: each[0].extend(gram_at, each[1]), firsts)
        level, sizes = _joined(pieces, sizes, room, boundary.bit_length())
        suffixes = np.empty(len(level), dtype=np.int32)
        shares_of_level = zip(volumes, np.split(suffixes, np.cumsum(sizes[:-1], dtype=int)), strict=True)
        list(in_threads(lambda each: each[0].suffixes(gram_at, each[1]), shares_of_level))
        levels.append(replace(level, suffixes=suffixes))
    return levels
