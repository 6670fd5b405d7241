"""Random numbers that a seed reproduces."""

from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from itertools import chain, count
from typing import TypeAlias

import numpy as np

from lm.errors import require_number

Seed: TypeAlias = int | np.random.Generator | None
_STRIDE, _BATCH = 1_000_003, 256


def generator(seed: Seed) -> np.random.Generator:
    if not (seed is None or isinstance(seed, np.random.Generator)):
        require_number("seed", seed, 0, np.inf, whole=True)
    return np.random.default_rng(seed)


def uniforms(seed: Seed) -> Iterator[float]:
    """Endless draws from [0, 1). They are made in batches, unless the caller's own generator is to go on from them."""
    if isinstance(seed, np.random.Generator):
        return iter(seed.random, None)
    if seed is None:
        return uniforms(generator(None))
    require_number("seed", seed, 0, np.inf, whole=True)
    return chain.from_iterable(map(partial(_batch, seed), count()))


@lru_cache(4096, typed=True)  # every frame of a drag starts from the same seeds
def _batch(seed: int, number: int) -> Sequence[float]:
    random = generator(seed)
    random.bit_generator.advance(number * _BATCH)  # type: ignore[attr-defined]
    return random.random(_BATCH).data


def numbered_seed(seed: int, number: int) -> int:
    """A seed for each of several samples, so that a change in one leaves the rest alone."""
    return seed + number * _STRIDE
