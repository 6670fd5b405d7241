"""Count n-grams, sparsely.

Each order has one `Level`: its distinct n-grams as sorted integer keys, with their counts. An n-gram is known by
its index in its level, and its key packs (the index of its context in the level below, its last token). So:

- every level is in dictionary order;
- the followers of a context are contiguous;
- the indices in one level do not depend on how many levels are counted.
"""

import threading
from dataclasses import dataclass

import numpy as np

from lm.arrays import MISSING, Ints, chunks, find_scattered, ranges, remembered, run_edges, sum_between

MAX_ORDER = 10
EMPTY_CONTEXT = 0  # the one context of every unigram
_KEY_BITS = 63


@dataclass(frozen=True)
class Level:
    keys: Ints
    counts: Ints
    token_bits: int

    def __len__(self) -> int:
        return len(self.keys)

    def contexts(self, grams: Ints | slice = slice(None)) -> Ints:
        return self.keys[grams] >> self.token_bits

    def tokens(self, grams: Ints | slice = slice(None)) -> Ints:
        return self.keys[grams] & ((1 << self.token_bits) - 1)

    def pack(self, contexts: Ints, tokens: Ints | int) -> Ints:
        """The keys of (context, token) pairs. A MISSING context gives a negative key, which matches nothing."""
        return contexts.astype(np.int64, copy=False) << self.token_bits | tokens

    def index(self, context: int, token: int) -> int:
        """The index of one n-gram, or MISSING."""
        key = context << self.token_bits | token
        place = int(self.keys.searchsorted(key))
        return place if place < len(self.keys) and self.keys[place] == key else MISSING

    def followers(self, contexts: Ints) -> tuple[Ints, Ints]:
        """Every n-gram that extends one of the contexts: which of them it extends, and its index."""
        first_key = self.pack(contexts, 0)
        starts = self.keys.searchsorted(first_key)
        lengths = self.keys.searchsorted(first_key + (1 << self.token_bits)) - starts
        return np.arange(len(contexts)).repeat(lengths), ranges(starts, lengths)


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

    @remembered
    def suffixes(self, order: int) -> Ints:
        """For each n-gram, the index one level down of the same n-gram without its oldest token."""
        level = self.level(order)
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
    def spectrum(self, order: int, adjusted: bool) -> tuple[int, ...]:
        """How many n-grams have a count of 1, 2, 3 and 4."""
        return tuple(int(np.count_nonzero(self.counts_at(order, adjusted) == count)) for count in (1, 2, 3, 4))

    @remembered
    def openers(self, order: int) -> slice:
        """The n-grams that start with <bos>. It has the highest id, so they come last."""
        level = self.level(order)
        first = self.boundary if order == 1 else int(self.openers(order - 1).start) << self._bits
        return slice(int(level.keys.searchsorted(first)), len(level))

    def spell(self, order: int, grams: Ints) -> Ints:
        """The token ids of some n-grams, one n-gram a row."""
        tokens = np.empty((len(grams), order), dtype=np.int64)
        for position in reversed(range(order)):
            level = self.level(position + 1)
            tokens[:, position], grams = level.tokens(grams), level.contexts(grams)
        return tokens

    def _count(self, order: int) -> list[Level]:
        """Slide a window over the text and tally what it shows. One sort serves as many orders as fit a key."""
        padded = np.append(self.ids, np.full(order, self.boundary, dtype=self.ids.dtype))
        levels: list[Level] = []
        so_far: Ints | None = None  # at each position, the longest n-gram counted yet that starts there
        while True:
            index_bits = len(levels[-1]).bit_length() if levels else 0
            width = min(order - len(levels), (_KEY_BITS - index_bits) // self._bits)
            windows = self._windows(so_far, padded[len(levels) :], width)
            is_last = len(levels) + width == order
            distinct, counts = _tally(windows if is_last else windows.copy())
            new_levels, longest = self._unpack(distinct, counts, width, from_start=not levels)
            levels += new_levels
            if is_last:
                return levels
            so_far = longest[find_scattered(distinct, windows)]

    def _windows(self, so_far: Ints | None, upcoming: Ints, width: int) -> Ints:
        """One key per position: the n-gram so far, followed by the next `width` tokens."""
        windows = np.zeros(len(self.ids), dtype=np.int64) if so_far is None else so_far.astype(np.int64)
        for chunk in chunks(len(windows), 1 << 14):  # small enough to stay in the processor's cache
            keys, tokens = windows[chunk], upcoming[chunk.start : chunk.stop + width].astype(np.int64)
            for offset in range(width):
                keys <<= self._bits
                keys |= tokens[offset : offset + len(keys)]
        return windows

    def _unpack(self, windows: Ints, counts: Ints, width: int, from_start: bool) -> tuple[list[Level], Ints]:
        """The levels held in sorted windows, and each window's index in the last of them.

        Dropping the last token leaves the windows sorted, so shorter n-grams need no new sort.
        A window that runs into the next document is no n-gram, and its index is MISSING.
        """
        tokens, contexts = windows & ((1 << self._bits) - 1), windows >> self._bits
        levels: list[Level] = []
        if width > 1:
            edges = run_edges(contexts)
            levels, indices = self._unpack(contexts[edges[:-1]], sum_between(counts, edges), width - 1, from_start)
            contexts = indices.repeat(np.diff(edges))
        is_token = tokens != self.boundary
        is_gram = is_token & (contexts != MISSING)
        if from_start and width == 1 and self.markers:  # <bos> is a context, but never counts as a follower
            counts, is_gram = counts * is_token, np.ones_like(is_gram)
        keys = (contexts << self._bits | tokens)[is_gram]
        indices = np.full(len(windows), MISSING, dtype=np.int64)
        indices[is_gram] = np.arange(len(keys))
        return [*levels, Level(keys, counts[is_gram].astype(np.int32), self._bits)], indices


def _tally(values: Ints) -> tuple[Ints, Ints]:
    """The distinct values and how often each occurs. Sorts `values` in place."""
    values.sort()
    edges = run_edges(values)
    return values[edges[:-1]], np.diff(edges)
