"""Random numbers that a seed reproduces."""

from typing import TypeAlias

import numpy as np

from lm.errors import require_number

Seed: TypeAlias = int | np.random.Generator | None
_STRIDE = 1_000_003


def generator(seed: Seed) -> np.random.Generator:
    if not (seed is None or isinstance(seed, np.random.Generator)):
        require_number("seed", seed, 0, np.inf, whole=True)
    return np.random.default_rng(seed)


def numbered_seed(seed: int, number: int) -> int:
    """A seed for each of several samples, so that a change in one leaves the rest alone."""
    return seed + number * _STRIDE
