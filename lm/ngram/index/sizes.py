"""How many distinct n-grams a text has, estimated from a little of it, without counting it."""

import numpy as np

from lm.arrays import Floats, Ints
from lm.ngram.index.counting import count_levels

_BLOCKS, _BLOCK = 256, 400  # scattered stretches of the text, and the tokens in each


def distinct_grams(ids: Ints, boundary: int, order: int) -> Floats:
    """At each order. By Heaps' law they grow as a power of the length. The power falls slowly, so this errs high."""
    if len(ids) <= _BLOCKS * _BLOCK:
        return np.minimum(len(ids), float(boundary + 1) ** np.arange(1, order + 1))
    starts = np.linspace(0, len(ids) - _BLOCK, _BLOCKS, dtype=np.int64)
    blocks = ids[starts[:, None] + np.arange(_BLOCK)]
    blocks[:, 0] = boundary
    half, whole = (
        np.array([len(level) + 1 for level in count_levels(sample.ravel(), boundary, True, order)])
        for sample in (blocks[::2], blocks)
    )
    return np.minimum(len(ids), whole * (len(ids) / blocks.size) ** np.log2(whole / half))
