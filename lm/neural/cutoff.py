"""A learned model's time and memory grow with its vocabulary, so a large one is cut down."""

import numpy as np

from lm.errors import InputError, require_number
from lm.text.encoded import Text


def least_min_count(training: Text, size: int) -> int:
    """The least `min_count` that leaves at most `size` tokens, <eos> and <unk> included.

    The text's own `min_count` makes no difference. An answer above 1 needs an open vocabulary.
    """
    require_number("size", size, 3, np.inf, whole=True)
    vocab = training.vocab
    counts = training.frequencies[: len(vocab.types)]
    if training.unknown_count:  # some types were dropped already, and must be counted again
        counts = np.bincount(vocab.tokeniser.cut(training.documents).codes)
    if len(counts) + vocab.markers + vocab.unknown <= size:
        return 1
    counts = np.sort(counts)[::-1]
    first_dropped = counts[size - vocab.markers - 1]
    if first_dropped == counts[0]:
        raise InputError(f"No minimum count leaves {size:,} tokens or fewer: too many are equally common.")
    return int(first_dropped) + 1
