"""Look evidence up in the index: for a few contexts, or for every n-gram of a text. No smoothing happens here."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from lm.arrays import MISSING, Ints, find
from lm.memo import remembered
from lm.ngram.evidence import Evidence
from lm.ngram.index.counts import Counts
from lm.ngram.index.levels import EMPTY_CONTEXT
from lm.text.vocabulary import Context


@dataclass(frozen=True)
class Lookup:
    """The training counts as a model of one order reads them: raw, or adjusted for Kneser-Ney."""

    counts: Counts
    order: int
    adjusted: bool = False

    def adjusts(self, order: int) -> bool:
        return self.adjusted and order < self.order

    def count_of_counts(self, order: int) -> tuple[int, ...]:
        return self.counts.count_of_counts(order, self.adjusts(order)) if self.adjusted else ()

    def row(self, context: Context, width: int) -> Evidence:
        """One context with each of the first `width` tokens."""
        order = len(context) + 1
        level = self.counts.level(order)
        grams = level.followers_of(self.counts.index(context))
        counts = self.counts.counts_at(order, self.adjusts(order))[grams]
        row = np.zeros(self.counts.boundary + 1, dtype=np.int32)
        row[level.tokens(grams)] = counts
        _, once, twice, more = np.bincount(np.minimum(counts, 3), minlength=4)
        return Evidence(order, row[:width], counts.sum(), once + twice + more, once, twice, self.count_of_counts(order))

    def table(self, contexts: Sequence[Context], tokens: Sequence[int]) -> list[Evidence]:
        """At each order, the contexts' suffixes (rows) with the tokens (columns). Too short a context is unseen."""
        distinct, columns = np.unique(np.array(tokens, dtype=np.int64), return_inverse=True)
        by_order = []
        for order in range(1, self.order + 1):
            suffixes = [
                self.counts.index(context[len(context) - order + 1 :]) if len(context) >= order - 1 else MISSING
                for context in contexts
            ]
            indices, rows = np.unique(np.array(suffixes, dtype=np.int64), return_inverse=True)
            count, *summaries = (each[rows] for each in self._grid(order, indices, distinct))
            total, followers, once, twice = (summary[:, None] for summary in summaries)
            by_order.append(
                Evidence(order, count[:, columns], total, followers, once, twice, self.count_of_counts(order))
            )
        return by_order

    def _grid(self, order: int, contexts: Ints, tokens: Ints) -> tuple[Ints, ...]:
        level = self.counts.level(order)
        rows, grams = level.followers(contexts)
        counts = self.counts.counts_at(order, self.adjusts(order))[grams]
        column_of = np.full(self.counts.boundary + 1, len(tokens))  # one spare column takes the tokens not asked about
        column_of[tokens] = np.arange(len(tokens))
        table = np.zeros((len(contexts), len(tokens) + 1), dtype=np.int32)
        table[rows, column_of[level.tokens(grams)]] = counts
        return table[:, :-1], *_summarise(rows, counts, len(contexts))


class Match:
    """Every distinct n-gram of a text, found in the training counts. Models of all orders can share one match."""

    def __init__(self, training: Counts, asked: Counts) -> None:
        self.training, self.asked = training, asked

    @remembered
    def _found(self, order: int) -> Ints:
        """Each asked n-gram's index in the training counts, or MISSING."""
        if order == 0:
            return np.array([EMPTY_CONTEXT])
        ours, theirs = self.training.level(order), self.asked.level(order)
        if ours is theirs:
            return np.arange(len(ours), dtype=np.int32)
        return find(ours.keys, ours.pack(self._found(order - 1)[theirs.contexts()], theirs.tokens()))

    @remembered
    def _evidence(self, order: int, adjusted: bool) -> Evidence:
        contexts, grams = self._found(order - 1), self._found(order)
        counts = self.training.counts_at(order, adjusted)
        count = np.zeros(len(grams), dtype=np.int32)
        count[grams != MISSING] = counts[grams[grams != MISSING]]
        rows, followers = self.training.level(order).followers(contexts)
        context_of = self.asked.level(order).contexts()
        total, distinct, once, twice = (each[context_of] for each in _summarise(rows, counts[followers], len(contexts)))
        return Evidence(order, count, total, distinct, once, twice)

    def by_order(self, lookup: Lookup, linked: bool = True) -> list[Evidence]:
        """If `linked`, each order knows where the one below holds its n-grams' suffixes."""
        self.asked.level(lookup.order)
        return [
            replace(
                self._evidence(order, lookup.adjusts(order)),
                count_of_counts=lookup.count_of_counts(order),
                lower=self.asked.suffixes(order) if linked and order > 1 else ...,
            )
            for order in range(1, lookup.order + 1)
        ]


def _summarise(rows: Ints, counts: Ints, row_count: int) -> tuple[Ints, Ints, Ints, Ints]:
    """For each row of follower counts: their sum, and how many are above 0, equal to 1 and equal to 2."""
    total = np.bincount(rows, weights=counts, minlength=row_count).astype(np.int32)
    by_size = np.bincount(np.minimum(counts, 3) * row_count + rows, minlength=4 * row_count)
    _, once, twice, more = by_size.astype(np.int32).reshape(4, row_count)
    return total, once + twice + more, once, twice
