"""Count one order after another, for tokens so wide that a key holds only one beside its context and position."""

from dataclasses import replace
from itertools import accumulate

import numpy as np

from lm.arrays import Ints, narrowed, run_edges, sort_together
from lm.ngram.index.levels import EMPTY_CONTEXT, Level
from lm.ngram.index.volumes import first_tokens, joined, places_of, tokens_at
from lm.parallel import in_threads


def count_order_by_order(ids: Ints, boundary: int, order: int) -> list[Level]:
    """Extend the n-gram at each position by one token, and sort again."""
    volumes = [_Volume(ids, each, boundary) for each in first_tokens(ids, boundary, per_volume=1 << 17)]
    gram_at = np.full(len(ids) + 1, EMPTY_CONTEXT, dtype=np.int32)  # in the level below
    sizes, levels = [0] * len(volumes), []
    for _ in range(order):
        room = sum(len(each.positions) for each in volumes)
        firsts = zip(volumes, accumulate(sizes, initial=0), strict=False)
        pieces = in_threads(lambda each: each[0].extend(gram_at, each[1]), firsts)
        level, sizes = joined(pieces, sizes, room, boundary.bit_length())
        suffixes = np.empty(len(level), dtype=np.int32)
        shares_of_level = zip(volumes, np.split(suffixes, np.cumsum(sizes[:-1], dtype=int)), strict=True)
        list(in_threads(lambda each: each[0].suffixes(gram_at, each[1]), shares_of_level))
        levels.append(replace(level, suffixes=suffixes))
    return levels


class _Volume:
    """The positions at which a volume's longest n-grams so far start, in the order of those n-grams."""

    def __init__(self, ids: Ints, first: range, boundary: int) -> None:
        self._ids, self._boundary, self.positions = ids, boundary, places_of(ids, first)
        self._length, self._counts = 0, np.array([len(self.positions)])

    def extend(self, gram_at: Ints, first_index: int) -> Level:
        """Enter the n-grams in `gram_at`, and count those that are one token longer."""
        bits, positions = self._boundary.bit_length(), self.positions.astype(np.intp)
        keys = np.arange(len(self._counts)).repeat(self._counts)
        tokens = tokens_at(self._ids, positions + self._length)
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
