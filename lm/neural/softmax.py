"""From logits to probabilities, a row at a time."""

import numpy as np

from lm.arrays import Floats, Ints


def softmax(logits: Floats) -> Floats:
    exponentials = logits - logits.max(axis=-1, keepdims=True)  # the same probabilities, and no overflow
    np.exp(exponentials, out=exponentials)
    exponentials /= exponentials.sum(axis=-1, keepdims=True)
    return exponentials


def cross_entropy(logits: Floats, tokens: Ints) -> Floats:
    """-ln P of one token in each row. A token outside the vocabulary has an infinite loss."""
    shifted = logits - logits.max(axis=1, keepdims=True)
    known = tokens < logits.shape[1]
    chosen = shifted[np.arange(len(tokens)), tokens * known]
    return np.where(known, np.log(np.exp(shifted, out=shifted).sum(axis=1), dtype=np.float64) - chosen, np.inf)
