"""Look up what the training counts say about some (context, token) pairs. No smoothing happens here."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from types import EllipsisType

import numpy as np

from lm.arrays import MISSING, Ints, find, remembered
from lm.ngram.index.counts import Counts
from lm.ngram.index.levels import EMPTY_CONTEXT

Chain = tuple[int, ...]  # a context and its suffixes, shortest first, each as an index in its level or MISSING
START: Chain = (EMPTY_CONTEXT,)


@dataclass(frozen=True)
class Rung:
    """The evidence at one order. The arrays broadcast against each other, one entry per pair."""

    order: int
    count: Ints  # c: how often the token followed the context
    total: Ints  # C: how often anything did
    followers: Ints  # T: how many distinct tokens did
    seen_once: Ints  # how many of those have c = 1
    seen_twice: Ints  # and c = 2
    spectrum: tuple[int, ...] = ()  # t1 to t4: this order's n-grams with c = 1 to 4 (Kneser-Ney only)
    lower: Ints | EllipsisType = ...  # where the rung below holds each pair without its oldest token

    @classmethod
    def of_rows(cls, counts: Ints, order: int = 1) -> "Rung":
        """The evidence in complete rows of counts, with the tokens along the last axis."""
        summands = (counts, counts > 0, counts == 1, counts == 2)
        total, followers, once, twice = (np.sum(values, axis=-1, keepdims=True) for values in summands)
        return cls(order, counts, total, followers, once, twice)


class Evidence:
    """The training counts as a model of one order reads them: raw, or adjusted for Kneser-Ney."""

    def __init__(self, counts: Counts, order: int, adjusted: bool) -> None:
        counts.level(order)
        self.counts, self.order, self.adjusted = counts, order, adjusted

    def adjusts(self, order: int) -> bool:
        return self.adjusted and order < self.order

    def spectrum(self, order: int) -> tuple[int, ...]:
        return self.counts.spectrum(order, self.adjusts(order)) if self.adjusted else ()

    def advance(self, chain: Chain, token: int) -> Chain:
        """The context after one more token."""
        longer = (
            MISSING if context == MISSING else self.counts.level(length).index(context, token)
            for length, context in enumerate(chain[: self.order - 1], start=1)
        )
        return (EMPTY_CONTEXT, *longer)

    def chain(self, history: Sequence[int]) -> Chain:
        chain = START
        for token in history[max(0, len(history) - self.order + 1) :]:
            chain = self.advance(chain, token)
        return chain

    def grid(self, order: int, contexts: Ints, columns: Ints | None = None) -> Rung:
        """Each context (rows) with each token in `columns`, or with every id."""
        level = self.counts.level(order)
        rows, grams = level.followers(contexts)
        counts, tokens = self.counts.counts_at(order, self.adjusts(order))[grams], level.tokens(grams)
        width = self.counts.boundary + 1
        if columns is None:
            table = np.zeros((len(contexts), width), dtype=np.int32)
            table[rows, tokens] = counts
        else:
            column_of = np.full(width, len(columns))  # one spare column takes the tokens not asked about
            column_of[columns] = np.arange(len(columns))
            table = np.zeros((len(contexts), len(columns) + 1), dtype=np.int32)
            table[rows, column_of[tokens]] = counts
            table = table[:, :-1]
        total, followers, once, twice = (summary[:, None] for summary in _summarise(rows, counts, len(contexts)))
        return Rung(order, table, total, followers, once, twice, self.spectrum(order))


class Match:
    """Every distinct n-gram of a text, found in the training counts. Models of all orders can share one match."""

    def __init__(self, training: Counts, asked: Counts) -> None:
        self.training, self.asked = training, asked

    @remembered
    def found(self, order: int) -> Ints:
        """Each asked n-gram's index in the training counts, or MISSING."""
        if order == 0:
            return np.array([EMPTY_CONTEXT])
        ours, theirs = self.training.level(order), self.asked.level(order)
        if ours is theirs:
            return np.arange(len(ours), dtype=np.int32)
        return find(ours.keys, ours.pack(self.found(order - 1)[theirs.contexts()], theirs.tokens()))

    @remembered
    def rung(self, order: int, adjusted: bool) -> Rung:
        contexts, grams = self.found(order - 1), self.found(order)
        counts = self.training.counts_at(order, adjusted)
        count = np.zeros(len(grams), dtype=np.int32)
        count[grams != MISSING] = counts[grams[grams != MISSING]]
        rows, followers = self.training.level(order).followers(contexts)
        context_of = self.asked.level(order).contexts()
        total, distinct, once, twice = (each[context_of] for each in _summarise(rows, counts[followers], len(contexts)))
        return Rung(order, count, total, distinct, once, twice)

    def ladder(self, evidence: Evidence, linked: bool = True) -> list[Rung]:
        """One rung per order. If `linked`, each knows where the rung below holds its n-grams' suffixes."""
        self.asked.level(evidence.order)
        return [
            replace(
                self.rung(order, evidence.adjusts(order)),
                spectrum=evidence.spectrum(order),
                lower=self.asked.suffixes(order) if linked and order > 1 else ...,
            )
            for order in range(1, evidence.order + 1)
        ]


def _summarise(rows: Ints, counts: Ints, row_count: int) -> tuple[Ints, Ints, Ints, Ints]:
    """For each row of follower counts: their sum, and how many are above 0, equal to 1 and equal to 2."""
    total = np.bincount(rows, weights=counts, minlength=row_count).astype(np.int32)
    by_size = np.bincount(np.minimum(counts, 3) * row_count + rows, minlength=4 * row_count)
    _, once, twice, more = by_size.astype(np.int32).reshape(4, row_count)
    return total, once + twice + more, once, twice
