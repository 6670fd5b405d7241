"""Facts about a corpus that explain how its models behave."""

from dataclasses import dataclass

import numpy as np

from lm.arrays import Ints, largest
from lm.ngram.counted import CountedText
from lm.ngram.model import NgramModel
from lm.ngram.smoothing import KneserNey, estimate_discounts
from lm.ngram.transitions import context_totals
from lm.text.encoded import Text


def rank_frequency(training: Text, points: int = 300) -> tuple[Ints, Ints, Ints]:
    """Ranks, token ids and counts, commonest first, thinned to about `points` evenly spread on a log axis."""
    frequencies = training.frequencies[: len(training.vocab.types)]
    ranks = np.arange(1, np.count_nonzero(frequencies) + 1)
    if len(ranks) > points:
        ranks = np.unique(np.geomspace(1, len(ranks), points).round().astype(np.int64))
    tokens = largest(frequencies, len(frequencies))[ranks - 1]
    return ranks, tokens, frequencies[tokens]


def stored_counts(model: NgramModel) -> int:
    """How many distinct n-grams the model keeps, of all its orders."""
    return sum(len(model.counted.counts.level(order)) for order in range(1, model.order + 1))


def possible_contexts(vocabulary_size: int, length: int) -> int:
    """Vⁿ: the rows that a full table would need to remember `length` tokens."""
    return int(vocabulary_size**length)


def contexts_seen(counted: CountedText, length: int) -> int:
    """How many contexts of exactly this length have a follower in training."""
    return int(np.count_nonzero(context_totals(counted, length, length + 1))) if length else 1


@dataclass(frozen=True)
class Versatility:
    gram: tuple[int, ...]
    count: int
    preceders: int  # distinct tokens seen before it
    usual_preceder: int
    usual_count: int
    share_of_counts: float  # what other methods fall back on
    share_of_contexts: float  # what Kneser-Ney falls back on


def versatility(counted: CountedText, length: int = 1) -> list[Versatility]:
    """The frequent n-grams, from those that follow the fewest tokens for their count to those that follow the most."""
    counts = counted.counts
    longer, suffixes, frequencies = counts.level(length + 1), counts.suffixes(length + 1), counts.level(length).counts
    preceders = np.bincount(suffixes, minlength=len(frequencies))
    frequent = largest(frequencies * (preceders > 0), int(np.clip(len(frequencies) // 8, 20, 1000)))
    frequent = frequent[preceders[frequent] > 0]

    by_count = np.argsort(longer.counts, kind="stable")
    usual = np.zeros(len(frequencies), dtype=np.int64)
    usual[suffixes[by_count]] = by_count  # the last one written, the commonest, stays
    usual, total = usual[frequent], int(frequencies.sum())
    columns = (counts.token_ids(length + 1, usual), frequencies[frequent], preceders[frequent], longer.counts[usual])
    found = [
        Versatility(tuple(gram), count, contexts, before, times, count / total, contexts / len(longer))
        for (before, *gram), count, contexts, times in zip(*(column.tolist() for column in columns), strict=True)
    ]
    return sorted(found, key=lambda each: each.preceders / each.count)


def fallback_orders(model: NgramModel) -> list[int]:
    """The orders at which Kneser-Ney had too few counts to estimate its discounts."""
    if not isinstance(model.smoothing, KneserNey) or model.smoothing.discounts is not None:
        return []
    orders = range(1, model.order + 1)
    return [order for order in orders if not estimate_discounts(model.lookup.count_of_counts(order))]
