"""Random numbers that a seed reproduces."""

from collections.abc import Iterator
from itertools import chain
from typing import TypeAlias

import numpy as np

from lm.errors import require_number

Seed: TypeAlias = int | np.random.Generator | None
_STRIDE = 1_000_003


def generator(seed: Seed) -> np.random.Generator:
    if not (seed is None or isinstance(seed, np.random.Generator)):
        require_number("seed", seed, 0, np.inf, whole=True)
    return np.random.default_rng(seed)


def uniforms(seed: Seed) -> Iterator[float]:
    """Endless draws from [0, 1). They are made in batches, unless the caller's own generator is to go on from them."""
    random = generator(seed)
    if random is seed:
        return iter(random.random, None)
    return chain.from_iterable(iter(lambda: random.random(64).tolist(), None))


def numbered_seed(seed: int, number: int) -> int:
    """A seed for each of several samples, so that a change in one leaves the rest alone."""
    return seed + number * _STRIDE
