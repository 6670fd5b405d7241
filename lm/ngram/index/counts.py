"""The n-gram counts of a text, at every order that has been asked for."""

import threading

import numpy as np

from lm.arrays import KEY_BITS, MISSING, Ints, find_scattered
from lm.memo import remembered
from lm.ngram.index.counting import count_in_one_sort, count_order_by_order
from lm.ngram.index.levels import EMPTY_CONTEXT, Level

MAX_ORDER = 10


class Counts:
    """The n-grams of a sequence of ids in which `boundary`, the highest id, opens each document.

    Orders are counted when first asked for and then kept. One object can be shared between threads.
    """

    def __init__(self, ids: Ints, boundary: int, markers: bool) -> None:
        self.ids, self.boundary, self.markers = ids, boundary, markers
        self._bits = boundary.bit_length()
        self._levels: list[Level] = []
        self._lock = threading.Lock()

    def level(self, order: int) -> Level:
        """The n-grams of one order. Ask for the highest order first: it brings the lower ones along."""
        if order > len(self._levels):
            with self._lock:
                if order > len(self._levels):
                    self._levels += self._count(order)[len(self._levels) :]
        return self._levels[order - 1]

    def index(self, gram: tuple[int, ...]) -> int:
        """One n-gram's index in its level, or MISSING."""
        if len(gram) > len(self._levels):
            self.level(len(gram))
        index = EMPTY_CONTEXT
        for level, token in zip(self._levels, gram, strict=False):
            if (index := level.index(index, token)) == MISSING:
                break
        return index

    @remembered
    def ending_at_each_position(self, order: int) -> Ints:
        """The index of the n-gram that ends there, or MISSING too near a document's start."""
        level = self.level(order)
        if order == 1:
            contexts = np.full(len(self.ids), EMPTY_CONTEXT)
        else:
            contexts = np.roll(self.ending_at_each_position(order - 1), 1)
        return find_scattered(level.keys, level.pack(contexts, self.ids))

    @remembered
    def suffixes(self, order: int) -> Ints:
        """For each n-gram, the index one level down of the same n-gram without its oldest token."""
        level = self.level(order)
        if level.suffixes is not None:
            return level.suffixes
        if order == 1:
            return np.full(len(level), EMPTY_CONTEXT, dtype=np.int32)
        below = self.level(order - 1)
        return find_scattered(below.keys, below.pack(self.suffixes(order - 1)[level.contexts()], level.tokens()))

    @remembered
    def adjusted(self, order: int) -> Ints:
        """Kneser-Ney's counts: how many distinct tokens precede each n-gram, or its raw count if it has <bos>."""
        preceders = np.bincount(self.suffixes(order + 1), minlength=len(self.level(order))).astype(np.int32)
        openers = self.openers(order)
        preceders[openers] = self.level(order).counts[openers]
        return preceders

    def counts_at(self, order: int, adjusted: bool) -> Ints:
        return self.adjusted(order) if adjusted else self.level(order).counts

    @remembered
    def count_of_counts(self, order: int, adjusted: bool) -> tuple[int, ...]:
        """How many n-grams have a count of 1, 2, 3 and 4."""
        return tuple(int(np.count_nonzero(self.counts_at(order, adjusted) == count)) for count in (1, 2, 3, 4))

    @remembered
    def openers(self, order: int) -> slice:
        """The n-grams that start with <bos>. It has the highest id, so they come last."""
        level = self.level(order)
        first = self.boundary if order == 1 else int(self.openers(order - 1).start) << self._bits
        return slice(int(level.keys.searchsorted(first)), len(level))

    def token_ids(self, order: int, grams: Ints) -> Ints:
        """The token ids of some n-grams, one n-gram a row."""
        tokens = np.empty((len(grams), order), dtype=np.int64)
        for position in reversed(range(order)):
            level = self.level(position + 1)
            tokens[:, position], grams = level.tokens(grams), level.contexts(grams)
        return tokens

    def _count(self, order: int) -> list[Level]:
        if order * self._bits <= KEY_BITS:
            return count_in_one_sort(self.ids, self.boundary, self.markers, order)
        return count_order_by_order(self.ids, self.boundary, self.markers, order)
