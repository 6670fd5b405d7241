"""N-grams are counted in volumes, like a dictionary's: each has a range of first tokens.

A volume numbers its own n-grams from 0, and the volumes' levels end to end are the text's.
"""

from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise

import numpy as np

from lm.arrays import Ints, chunks
from lm.ngram.index.levels import Level, key_type
from lm.parallel import CHUNK, shares

_MOST_VOLUMES = 32  # each takes a pass over the text
_SAMPLE = 4000  # tokens


def first_tokens(ids: Ints, boundary: int, per_volume: int) -> list[range]:
    """All ids, in ranges that occur about equally often."""
    sample = np.sort(ids[:: len(ids) // _SAMPLE + 1])
    parts = np.array_split(sample, min(len(shares(len(ids), per_volume)), _MOST_VOLUMES))
    return [range(*edges) for edges in pairwise(sorted({0, *(int(part[0]) for part in parts[1:]), boundary + 1}))]


def places_of(ids: Ints, tokens: range) -> Ints:
    def within(chunk: slice) -> Ints:
        is_wanted = (ids[chunk] >= tokens.start) & (ids[chunk] <= tokens.stop - 1)
        return np.add(np.flatnonzero(is_wanted), chunk.start, dtype=np.int32)

    return np.concatenate([np.empty(0, dtype=np.int32), *map(within, chunks(len(ids), 16 * CHUNK))])


def joined(pieces: Iterable[Level], sizes_below: Sequence[int], room: int, bits: int) -> tuple[Level, list[int]]:
    """One level of at most `room` n-grams from its piece in each volume, and the size of each piece."""
    keys = np.empty(room, dtype=key_type(sum(sizes_below) + 1, bits))
    counts, start = [], 0
    for piece, first_context in zip(pieces, accumulate(sizes_below, initial=0), strict=False):
        np.add(piece.keys, first_context << bits, out=keys[start : start + len(piece)], dtype=keys.dtype)
        counts.append(piece.counts)
        start += len(piece)
    keys.resize(start, refcheck=False)
    return Level(keys, np.concatenate(counts), bits), list(map(len, counts))


def tokens_at(ids: Ints, positions: Ints) -> Ints:
    """Past its end the text starts again, so a boundary closes the last document too."""
    return ids.take(positions, mode="wrap")
