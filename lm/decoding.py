"""Turn a row of the model into the distribution that is drawn from. Nothing here changes the model.

>>> Decoding(temperature=0.5).apply(np.array([0.6, 0.3, 0.1])).round(3)
array([0.783, 0.196, 0.022])
"""

import sys
from bisect import bisect_right
from dataclasses import dataclass
from typing import Any

import numpy as np

from lm.arrays import Floats
from lm.errors import require_number

_ROUNDING = 1e-12  # so that 0.6 + 0.3 reaches a top-p of 0.9


@dataclass(frozen=True)
class Decoding:
    """Temperature, then top-k, then top-p. Wherever tokens tie, the one earlier in the vocabulary wins."""

    temperature: float = 1.0  # 0 is greedy
    top_k: int | None = None
    top_p: float = 1.0

    def __post_init__(self) -> None:
        require_number("temperature", self.temperature, 0, np.inf)
        require_number("top_p", self.top_p, 0, 1)
        if self.top_k is not None:
            require_number("top_k", self.top_k, 1, np.inf, whole=True)

    @property
    def cuts(self) -> bool:
        return self.top_k is not None or self.top_p < 1

    def apply(self, row: Floats) -> Floats:
        """The distribution to draw from. A row of zeros stays zeros."""
        tempered = temper(row, self.temperature)
        if not (self.cuts and tempered.any()):
            return tempered
        descending = np.sort(tempered)[::-1][: self.top_k]
        if self.top_p < 1:
            mass = descending.cumsum()
            descending = descending[: mass.searchsorted((self.top_p - _ROUNDING) * mass[-1]) + 1]
        keep = tempered > descending[-1]
        keep[np.flatnonzero(tempered == descending[-1])[: len(descending) - keep.sum()]] = True
        return tempered * keep / descending.sum()


def temper(row: Floats, temperature: float) -> Floats:
    """p^(1/T), normalised. Zero stays zero."""
    peak = row.max()
    if peak == 0:
        return row
    if temperature == 0:
        return (np.arange(len(row)) == row.argmax()).astype(float)
    if temperature != 1:
        with np.errstate(divide="ignore", over="ignore"):
            row = np.exp(np.log(row / peak) / min(temperature, sys.float_info.max))
    return row / row.sum()


def land(cumulative: Floats, uniform: Floats | float) -> Any:
    """The token in whose stretch of the cumulative row a uniform draw from [0, 1) falls."""
    if isinstance(uniform, float):  # the same, and quicker for one draw
        return bisect_right(cumulative.data, uniform * float(cumulative[-1]))
    return cumulative.searchsorted(uniform * cumulative[-1], side="right")


def cumulative_edges(distribution: Floats) -> Floats:
    """Token i owns the draws from edge i up to edge i + 1."""
    return np.append(0, distribution.cumsum())


def entropy(distribution: Floats) -> float:
    """In nats."""
    possible = distribution[distribution > 0]
    return float(0.0 - (possible * np.log(possible)).sum())
