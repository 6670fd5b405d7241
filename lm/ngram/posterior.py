"""Add-alpha read as Bayes: under a Dirichlet(alpha, ..., alpha) prior, the smoothed row is the posterior mean."""

import numpy as np

from lm.arrays import Floats, Ints
from lm.errors import require_number


def dirichlet_intervals(counts: Ints, total: int, size: int, alpha: float) -> tuple[Floats, Floats]:
    """Central 95% intervals for some tokens of a row. Each token's marginal is Beta(c + α, C + αV − c − α)."""
    from scipy.special import betaincinv  # slow to import, and needed only here

    require_number("alpha", alpha, np.nextafter(0, 1), np.inf)
    if size == 1:
        return np.ones(len(counts)), np.ones(len(counts))
    own, others = counts + alpha, total - counts + alpha * (size - 1)
    bounds = betaincinv(own, others, [[0.025], [0.975]])
    low, high = np.where(bounds < 1e-300, 0.0, bounds)  # smaller ones have underflowed
    return low, high
