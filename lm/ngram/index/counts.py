"""The n-gram counts of a text, at every order that has been asked for."""

import threading

import numpy as np

from lm.arrays import MISSING, Floats, Ints, narrowed
from lm.effort import announce
from lm.memo import remembered
from lm.ngram.index.counting import count_levels, first_openers
from lm.ngram.index.levels import EMPTY_CONTEXT, Level
from lm.ngram.index.searching import find
from lm.ngram.index.sizes import distinct_grams

MAX_ORDER = 10


class Counts:
    """The n-grams of a sequence of ids in which `boundary`, the highest id, opens each document.

    Orders are counted when first asked for and then kept. One object can be shared between threads.
    """

    def __init__(self, ids: Ints, boundary: int, markers: bool) -> None:
        self.ids, self.boundary, self.markers = ids, boundary, markers
        self._levels: list[Level] = []
        self._lock = threading.Lock()

    def level(self, order: int) -> Level:
        """The n-grams of one order. Ask for the highest order first: it brings the lower ones along."""
        if order > len(self._levels):
            with self._lock:
                if order > len(self._levels):
                    announce(lambda: self.bytes_to_reach(order, len(self._levels)))
                    self._levels += count_levels(self.ids, self.boundary, self.markers, order)[len(self._levels) :]
        return self._levels[order - 1]

    def bytes_to_reach(self, order: int, counted: int) -> float:
        """About how much memory it takes to go on from the orders `counted`, and to score this text by any method."""
        grams = self._estimated_sizes(order)
        return float(2 * order * len(self.ids) + 14 * grams.sum() + 22 * grams[counted:].sum())

    @remembered
    def _estimated_sizes(self, order: int) -> Floats:
        return distinct_grams(self.ids, self.boundary, order)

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
    def longest_at_each_position(self, order: int) -> Ints:
        """The longest n-gram, up to this order, that ends there: its place in all the levels laid end to end."""
        places, offset = np.zeros(len(self.ids), dtype=np.int32), 0
        contexts = np.full(len(self.ids), EMPTY_CONTEXT, dtype=np.int32)
        for level in map(self.level, range(1, order + 1)):
            grams = find(level, contexts, self.ids)
            np.add(grams, offset, out=places, where=grams != MISSING)
            contexts, offset = np.roll(grams, 1), offset + len(level)
        return places

    @remembered
    def suffixes(self, order: int) -> Ints:
        """For each n-gram, the index one level down of the same n-gram without its oldest token."""
        level = self.level(order)
        if level.suffixes is not None:
            return level.suffixes
        if order == 1:
            return np.full(len(level), EMPTY_CONTEXT, dtype=np.int32)
        shorter = self.suffixes(order - 1)
        announce(len(level) * 25)
        return find(self.level(order - 1), shorter[level.contexts()], level.tokens())

    @remembered
    def adjusted(self, order: int) -> Ints:
        """Kneser-Ney's counts: how many distinct tokens precede each n-gram, or its raw count if it has <bos>."""
        suffixes, counts, openers = self.suffixes(order + 1), self.level(order).counts, self.openers(order)
        preceders = np.zeros(len(counts), dtype=counts.dtype)  # no more than there are occurrences
        np.add.at(preceders, suffixes, counts.dtype.type(1))
        preceders[openers] = counts[openers]
        return narrowed(preceders)

    def counts_at(self, order: int, adjusted: bool) -> Ints:
        return self.adjusted(order) if adjusted else self.level(order).counts

    @remembered
    def count_of_counts(self, order: int, adjusted: bool) -> tuple[int, ...]:
        """How many n-grams have a count of 1, 2, 3 and 4."""
        return tuple(int(np.count_nonzero(self.counts_at(order, adjusted) == count)) for count in (1, 2, 3, 4))

    def openers(self, order: int) -> slice:
        """The n-grams that start with <bos>."""
        stop = len(self.level(order))
        return slice(first_openers(self._levels[:order], self.boundary)[-1], stop)

    def token_ids(self, order: int, grams: Ints) -> Ints:
        """The token ids of some n-grams, one n-gram a row."""
        tokens = np.empty((len(grams), order), dtype=np.int64)
        for position in reversed(range(order)):
            level = self.level(position + 1)
            tokens[:, position], grams = level.tokens(grams), level.contexts(grams)
        return tokens
