"""The n-grams of one order, held sparsely as sorted integer keys with their counts.

An n-gram is known by its index in its level, and its key packs (the index of its context in the level below, its
last token). So:

- every level is in dictionary order;
- the followers of a context are contiguous;
- the indices in one level do not depend on how many levels are counted.
"""

from bisect import bisect_left
from dataclasses import dataclass

import numpy as np

from lm.arrays import MISSING, Ints, ranges

EMPTY_CONTEXT = 0  # the one context of every unigram


@dataclass(frozen=True)
class Level:
    keys: Ints
    counts: Ints
    token_bits: int
    suffixes: Ints | None = None  # see Counts.suffixes; set if counting found them on the way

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
        key, keys = context << self.token_bits | token, self.keys.data
        place = bisect_left(keys, key)  # for one key, NumPy is slower, and has threads queue for the interpreter again
        return place if place < len(keys) and keys[place] == key else MISSING

    def followers_of(self, context: int) -> slice:
        """The n-grams that extend one context."""
        first_key, keys = context << self.token_bits, self.keys.data
        return slice(bisect_left(keys, first_key), bisect_left(keys, first_key + (1 << self.token_bits)))

    def followers(self, contexts: Ints) -> tuple[Ints, Ints]:
        """Every n-gram that extends one of the contexts: which of them it extends, and its index."""
        first_key = self.pack(contexts, 0)
        starts = self.keys.searchsorted(first_key)
        lengths = self.keys.searchsorted(first_key + (1 << self.token_bits)) - starts
        return np.arange(len(contexts)).repeat(lengths), ranges(starts, lengths)
