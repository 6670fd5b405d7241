"""Facts about a corpus that explain how its models behave."""

from dataclasses import dataclass

import numpy as np

from lm.arrays import Ints, largest
from lm.decoding import generator
from lm.ngram.model import Model
from lm.ngram.smoothing import KneserNey, estimate_discounts
from lm.ngram.transitions import context_totals
from lm.scoring import Events
from lm.text.encoded import Text


def rank_frequency(training: Text, points: int = 300) -> tuple[Ints, Ints, Ints]:
    """Ranks, token ids and counts, commonest first, thinned to about `points` evenly spread on a log axis."""
    frequencies = training.frequencies()[: len(training.vocabulary.types)]
    ranks = np.arange(1, len(frequencies) + 1)
    if len(ranks) > points:
        ranks = np.unique(np.geomspace(1, len(ranks), points).round().astype(np.int64))
    tokens = largest(frequencies, len(frequencies))[ranks - 1]
    return ranks, tokens, frequencies[tokens]


def possible_contexts(vocabulary_size: int, length: int) -> int:
    """Vⁿ: the rows that a full table would need to remember `length` tokens."""
    return int(vocabulary_size**length)


def contexts_seen(training: Text, length: int) -> int:
    """How many contexts of exactly this length have a follower in training."""
    return int(np.count_nonzero(context_totals(training, length, length + 1))) if length else 1


@dataclass(frozen=True)
class Versatility:
    gram: tuple[int, ...]
    count: int
    preceders: int  # distinct tokens seen before it
    usual_preceder: int
    usual_count: int
    share_of_counts: float  # what other methods fall back on
    share_of_contexts: float  # what Kneser-Ney falls back on


def versatility(training: Text, length: int = 1, how_many: int = 6) -> tuple[list[Versatility], list[Versatility]]:
    """Among frequent n-grams, those that follow the fewest tokens for their count, and those that follow the most."""
    counts, vocabulary = training.counts, training.vocabulary
    longer, suffixes, frequencies = counts.level(length + 1), counts.suffixes(length + 1), counts.level(length).counts
    preceders = np.bincount(suffixes, minlength=len(frequencies))
    frequent = largest(frequencies * (preceders > 0), int(np.clip(len(frequencies) // 8, 20, 1000)))
    frequent = frequent[preceders[frequent] > 0]

    by_count = np.argsort(longer.counts, kind="stable")
    usual = np.zeros(len(frequencies), dtype=np.int64)
    usual[suffixes[by_count]] = by_count  # the last one written, the commonest, stays
    usual, total = usual[frequent], int(frequencies.sum())
    columns = (counts.spell(length + 1, usual), frequencies[frequent], preceders[frequent], longer.counts[usual])
    found = [
        Versatility(tuple(gram), count, contexts, before, times, count / total, contexts / len(longer))
        for (before, *gram), count, contexts, times in zip(*(column.tolist() for column in columns), strict=True)
    ]
    found.sort(key=lambda each: each.preceders / each.count)
    half = len(found) // 2

    # Words that merely open sentences also have few preceders. Those tied to other letters make the point better.
    def has_signs(each: Versatility) -> bool:
        return not all(vocabulary[token].isalpha() for token in (each.usual_preceder, *each.gram))

    return sorted(found[:half], key=has_signs)[:how_many], found[half:][::-1][:how_many]


def fallback_orders(model: Model) -> list[int]:
    """The orders at which Kneser-Ney had too few counts to estimate its discounts."""
    if not isinstance(model.smoothing, KneserNey) or model.smoothing.discounts is not None:
        return []
    return [order for order in range(1, model.order + 1) if not estimate_discounts(model.evidence.spectrum(order))]


@dataclass(frozen=True)
class LearningPoint:
    """A model trained on part of the text, with its own and the held-out events looked up."""

    tokens: int
    training: Events
    held_out: Events


def learning_curve(model: Model, held_out: Text, halvings: int = 5, seed: int = 0) -> list[LearningPoint]:
    """Nested parts of the training text, up to half of it. All keep the full vocabulary, so their losses compare."""
    training = model.training
    shuffled = [training.documents[index] for index in generator(seed).permutation(len(training.documents)).tolist()]
    curve: dict[int, LearningPoint] = {}
    for times in range(halvings, 0, -1):
        if len(shuffled) >= 4:
            subset = shuffled[: max(1, len(shuffled) >> times)]
        else:  # streams are shortened instead
            subset = [stream[: max(1, len(stream) >> times)] for stream in shuffled]
        part = Text(subset, training.vocabulary)
        if 0 < part.token_count < training.token_count:
            smaller = Model(part, model.order, model.smoothing)
            curve[part.token_count] = LearningPoint(part.token_count, smaller.events(part), smaller.events(held_out))
    return list(curve.values())
