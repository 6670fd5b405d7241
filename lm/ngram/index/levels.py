"""The n-grams of one order, held sparsely as sorted integer keys with their counts.

An n-gram is known by its index in its level, and its key packs (the index of its context in the level below, its
last token). So:

- every level is in dictionary order;
- the followers of a context are contiguous;
- the indices in one level do not depend on how many levels are counted.

Keys have 32 bits where every possible key fits, and counts are `narrowed`.
"""

from bisect import bisect_left
from dataclasses import dataclass

import numpy as np

from lm.arrays import MISSING, Ints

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
        return contexts.astype(self.keys.dtype, copy=False) << self.token_bits | np.asarray(tokens, self.keys.dtype)

    def head(self, length: int) -> "Level":
        suffixes = None if self.suffixes is None else self.suffixes[:length]
        return Level(self.keys[:length], self.counts[:length], self.token_bits, suffixes)

    def place(self, context: int, token: int = 0) -> int:
        """How many n-grams come before this one, whether or not it occurs."""
        # For one key, NumPy is slower, and has threads queue for the interpreter again.
        return bisect_left(self.keys.data, context << self.token_bits | token)

    def index(self, context: int, token: int) -> int:
        """The index of one n-gram, or MISSING."""
        place, keys = self.place(context, token), self.keys.data
        return place if place < len(keys) and keys[place] == context << self.token_bits | token else MISSING

    def followers_of(self, context: int) -> slice:
        """The n-grams that extend one context."""
        return slice(self.place(context), self.place(context + 1))

    def followers(self, contexts: Ints) -> tuple[Ints, Ints]:
        """Where the n-grams that extend each context start, and how many they are."""
        starts, stops = np.zeros((2, len(contexts)), dtype=np.int64)
        seen = np.flatnonzero(contexts != MISSING)
        first_keys = self.pack(contexts[seen], 0)
        starts[seen], stops[seen] = (self.keys.searchsorted(first_keys + (at << self.token_bits)) for at in (0, 1))
        return starts, stops - starts


def key_type(context_count: int, token_bits: int) -> type[np.signedinteger]:
    return np.int32 if context_count << token_bits < 2**31 else np.int64
