"""Check a distribution by drawing from it many times."""

from dataclasses import dataclass

import numpy as np

from lm.arrays import Floats, Ints
from lm.decoding import land
from lm.errors import require_number
from lm.seeds import Seed, generator


@dataclass(frozen=True)
class MonteCarlo:
    """How often each token came up in repeated draws from one distribution."""

    target: Floats
    frequencies: Floats
    standard_errors: Floats  # of each frequency on its own, given the target
    draws: int


def monte_carlo(distribution: Floats, draws: int, seed: Seed = 0) -> MonteCarlo:
    require_number("draws", draws, 1, 10**7, whole=True)
    drawn = land(distribution.cumsum(), generator(seed).random(draws))
    frequencies = np.bincount(drawn, minlength=len(distribution)) / draws
    return MonteCarlo(distribution, frequencies, standard_errors(distribution, draws), draws)


def standard_errors(distribution: Floats, draws: Ints | int) -> Floats:
    """Of each token's frequency in so many independent draws."""
    return np.sqrt(distribution * np.maximum(1 - distribution, 0) / draws)


def two_standard_errors(centre: Floats, errors: Floats) -> tuple[Floats, Floats]:
    """The range that holds about 95% of frequencies."""
    return np.maximum(centre - 2 * errors, 0), np.minimum(centre + 2 * errors, 1)
