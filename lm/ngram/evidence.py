"""What the training counts say about some (context, token) pairs: all that a smoothing method may read."""

from dataclasses import dataclass
from types import EllipsisType

import numpy as np

from lm.arrays import Ints


@dataclass(frozen=True)
class Evidence:
    """The evidence at one order. The arrays broadcast against each other, one entry per pair."""

    order: int
    count: Ints  # c: how often the token followed the context
    total: Ints  # C: how often anything did
    followers: Ints  # T: how many distinct tokens did
    seen_once: Ints  # how many of those have c = 1
    seen_twice: Ints  # and c = 2
    count_of_counts: tuple[int, ...] = ()  # how many of this order's n-grams have c = 1 to 4 (Kneser-Ney only)
    lower: Ints | EllipsisType = ...  # where the order below holds each pair without its oldest token

    def at(self, pairs: slice) -> "Evidence":
        """Part of the evidence, where every array has an entry for each pair."""
        arrays = (self.count, self.total, self.followers, self.seen_once, self.seen_twice)
        count, total, followers, once, twice = (each[pairs] for each in arrays)
        return Evidence(self.order, count, total, followers, once, twice, self.count_of_counts)

    @classmethod
    def of_rows(cls, counts: Ints, order: int = 1) -> "Evidence":
        """The evidence in complete rows of counts, with the tokens along the last axis."""
        summands = (counts, counts > 0, counts == 1, counts == 2)
        total, followers, once, twice = (np.sum(values, axis=-1, keepdims=True) for values in summands)
        return cls(order, counts, total, followers, once, twice)
