"""Facts about a corpus that explain how its models behave."""

from dataclasses import dataclass

import numpy as np

from lm.arrays import Ints, largest
from lm.decoding import generator
from lm.model import Model
from lm.scoring import Events
from lm.smoothing import KneserNey, estimate_discounts
from lm.text import Text
from lm.transitions import context_totals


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
    token: int
    count: int
    preceders: int  # distinct tokens seen before it
    usual_preceder: int
    usual_count: int
    share_of_tokens: float  # what other methods fall back on
    share_of_pairs: float  # of the distinct pairs, those that end in it: what Kneser-Ney falls back on


def versatility(training: Text, how_many: int = 6) -> tuple[list[Versatility], list[Versatility]]:
    """Among frequent tokens, those that follow the fewest contexts for their count, and those that follow the most."""
    bigrams, frequencies = training.counts.level(2), training.frequencies()[: len(training.vocabulary.types)]
    seconds = bigrams.tokens()
    preceders = np.bincount(seconds, minlength=len(frequencies))[: len(frequencies)]
    frequent = largest(frequencies, min(1000, max(4, len(frequencies) * 2 // 3)))
    frequent = frequent[preceders[frequent] > 0]

    def describe(token: int) -> Versatility:
        grams = np.flatnonzero(seconds == token)
        usual = grams[bigrams.counts[grams].argmax(axis=0, keepdims=True)]
        before = int(training.counts.spell(2, usual)[0, 0])
        count, contexts = int(frequencies[token]), int(preceders[token])
        shares = count / training.event_count, contexts / len(bigrams)
        return Versatility(token, count, contexts, before, int(bigrams.counts[usual[0]]), *shares)

    # Preceders grow roughly as the square root of the count, so this compares tokens of unlike frequency.
    ranked = frequent[np.argsort(preceders[frequent] / np.sqrt(frequencies[frequent]), kind="stable")].tolist()
    how_many = min(how_many, len(ranked) // 2)
    return [describe(token) for token in ranked[:how_many]], [describe(token) for token in ranked[::-1][:how_many]]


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
