"""The spread of a class's estimates of one number."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

_MOST_BINS = 10


class Bin(NamedTuple):
    """From `low` up to but not including `high`. If they are equal, it holds that one value."""

    low: float
    high: float
    size: int

    def holds(self, value: float) -> bool:
        return self.low <= value < self.high or value == self.high in (self.low, math.inf)


def median(estimates: Sequence[float]) -> float:
    return float(np.median(estimates))


def spread(estimates: Sequence[float]) -> list[Bin]:
    """A bin for each value if there are few. Otherwise even bins, with outliers in an open bin at either end.

    >>> spread([2, 0.5, 2])
    [Bin(low=0.5, high=0.5, size=1), Bin(low=2, high=2, size=2)]
    >>> [(each.low, each.size) for each in spread([*range(30), 10**9])]
    [(0, 5), (5, 5), (10, 5), (15, 5), (20, 5), (25, 5), (30, 1)]
    """
    counts = Counter(estimates)
    if len(counts) <= _MOST_BINS:
        return [Bin(value, value, counts[value]) for value in sorted(counts)]
    finite = sorted(filter(math.isfinite, counts))
    outliers = math.ceil(len(finite) / 20)
    edges = [-math.inf, *_round_edges(finite[outliers], finite[-1 - outliers]), math.inf]
    bins = [Bin(low, high, sum(map(Bin(low, high, 0).holds, estimates))) for low, high in pairwise(edges)]
    return [each for each in bins if each.size or math.isfinite(each.high - each.low)]


def _round_edges(least: float, greatest: float) -> list[float]:
    """Multiples of 1, 2 or 5 times a power of ten, which enclose both numbers."""
    narrowest = (greatest - least) / (_MOST_BINS - 2)
    exponent = math.floor(math.log10(narrowest))
    width = next(width for digit in (1, 2, 5, 10) if (width := digit * 10**exponent) >= narrowest)
    return [round(at * width, -exponent) for at in range(math.floor(least / width), math.floor(greatest / width) + 2)]
