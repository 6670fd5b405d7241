"""Look evidence up in the index: for a few contexts, or for every n-gram of a text. No smoothing happens here."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from lm.arrays import MISSING, Ints, edges_of, narrowed, ranges, sum_between
from lm.effort import announce
from lm.memo import remembered
from lm.ngram.evidence import Evidence
from lm.ngram.index.counts import Counts
from lm.ngram.index.levels import EMPTY_CONTEXT, Level
from lm.ngram.index.searching import find
from lm.parallel import CHUNK, in_threads, shares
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
        starts, lengths = level.followers(contexts)
        rows, grams = np.arange(len(contexts)).repeat(lengths), ranges(starts, lengths)
        counts = self.counts.counts_at(order, self.adjusts(order))[grams]
        column_of = np.full(self.counts.boundary + 1, len(tokens))  # one spare column takes the tokens not asked about
        column_of[tokens] = np.arange(len(tokens))
        table = np.zeros((len(contexts), len(tokens) + 1), dtype=np.int32)
        table[rows, column_of[level.tokens(grams)]] = counts
        return table[:, :-1], *(each.astype(np.int32) for each in _summarise(counts, lengths))


@dataclass(frozen=True)
class Matched:
    """The training counts of one level of a text, kept compactly: what a context's n-grams share is held once."""

    order: int
    asked: Level
    count: Ints  # for each n-gram
    summaries: Sequence[Ints]  # C, T, and how many followers have c = 1 and c = 2, for each context
    count_of_counts: tuple[int, ...]

    def at(self, grams: Ints | slice) -> Evidence:
        contexts = self.asked.contexts(grams).astype(np.intp, copy=False)
        total, followers, once, twice = (each.take(contexts).astype(np.int32, copy=False) for each in self.summaries)
        count = self.count[grams].astype(np.int32)
        return Evidence(self.order, count, total, followers, once, twice, self.count_of_counts)


class Match:
    """Every distinct n-gram of a text, found in the training counts. Models of all orders can share one match."""

    def __init__(self, training: Counts, asked: Counts) -> None:
        self.training, self.asked = training, asked

    def by_order(self, lookup: Lookup) -> list[Matched]:
        self.asked.level(lookup.order)
        return [self._matched(order, lookup) for order in range(1, lookup.order + 1)]

    def _matched(self, order: int, lookup: Lookup) -> Matched:
        count, summaries = self._counts(order, lookup.adjusts(order))
        return Matched(order, self.asked.level(order), count, summaries, lookup.count_of_counts(order))

    @remembered
    def _found(self, order: int) -> Ints:
        """Each asked n-gram's index in the training counts, or MISSING."""
        if order == 0:
            return np.array([EMPTY_CONTEXT])
        asked = self.asked.level(order)
        return find(self.training.level(order), self._found(order - 1)[asked.contexts()], asked.tokens())

    @remembered
    def _counts(self, order: int, adjusted: bool) -> tuple[Ints, list[Ints]]:
        level, counts = self.training.level(order), self.training.counts_at(order, adjusted)
        announce(len(self.asked.level(order)) * 20)
        context_count = len(self.asked.level(order - 1)) if order > 1 else 1
        stretches = shares(context_count, CHUNK)
        if self.asked is self.training:
            count, pieces = counts, in_threads(partial(_summarise_stretch, level, counts), stretches)
        else:
            grams, contexts = self._found(order), self._found(order - 1)
            count = counts.take(grams) * (grams != MISSING) if len(counts) else np.zeros(len(grams), dtype=np.int8)
            pieces = in_threads(partial(_summarise_some, level, counts), (contexts[each] for each in stretches))
        return count, [np.concatenate(column) for column in zip(*pieces, strict=True)]


def _summarise_stretch(level: Level, counts: Ints, contexts: slice) -> list[Ints]:
    """The followers of consecutive contexts are consecutive, so they need no search."""
    grams = slice(level.place(contexts.start), level.place(contexts.stop))
    lengths = np.bincount(level.contexts(grams) - contexts.start, minlength=contexts.stop - contexts.start)
    return _summarise(counts[grams], lengths)


def _summarise_some(level: Level, counts: Ints, contexts: Ints) -> list[Ints]:
    starts, lengths = level.followers(contexts)
    return _summarise(counts.take(ranges(starts, lengths)), lengths)


def _summarise(counts: Ints, lengths: Ints) -> list[Ints]:
    """For rows of follower counts end to end: each one's sum, and how many are above 0, equal to 1 and equal to 2."""
    edges = edges_of(lengths)
    return [narrowed(sum_between(values, edges)) for values in (counts, counts > 0, counts == 1, counts == 2)]
