"""Score a text quickly: by its distinct n-grams, each looked up once and weighted by how often it occurs."""

import math
from collections.abc import Iterable, Iterator

import numpy as np

from lm.arrays import MISSING, Floats, Ints, run_edges, sum_between
from lm.errors import InputError
from lm.memo import remembered
from lm.ngram.evidence import Evidence
from lm.ngram.index.lookup import Lookup, Match
from lm.ngram.recurrence import Estimate, interpolate
from lm.ngram.smoothing import Smoothing
from lm.scoring import surprisal
from lm.text.encoded import Text


class Events:
    """A text's n-grams, found in the training counts. Any smoothing can then score them.

    It keeps no hold on the Text, so that it can be dropped along with it.
    """

    def __init__(self, text: Text, lookup: Lookup, match: Match) -> None:
        text.require_events()
        self.vocab, self.count, self.is_impossible = text.vocab, text.event_count, text.is_outside_closed_vocabulary
        self.order, self.grams, self._lookup, self._match = lookup.order, match.asked, lookup, match
        self.by_order = match.by_order(lookup, linked=False)
        self.scored = [self._scored_at(order) for order in range(1, self.order + 1)]

    def estimates(self, smoothing: Smoothing, by_order: list[Evidence] | None = None) -> Iterator[Estimate]:
        """The recurrence over every distinct n-gram, order by order."""
        if not smoothing.sums_to_one:
            raise InputError("Stupid backoff gives scores that do not sum to one, so it has no loss or perplexity.")
        if smoothing.adjusts_counts != self._lookup.adjusted:
            raise InputError("Kneser-Ney reads other counts than the other methods. Look the events up with it.")
        by_order = by_order or self._match.by_order(self._lookup, linked=smoothing.interpolates)
        return interpolate(smoothing, by_order, self.vocab.size)

    def _scored_at(self, order: int) -> tuple[Ints | slice, Ints]:
        """The n-grams of one order that are events, and how often. Below the top order they open a document."""
        counts = self.grams
        times = counts.level(order).counts
        if order == self.order > 1:
            return slice(None), times
        if order < self.order and counts.markers:
            openers = counts.openers(order) if order > 1 else slice(0)
            return openers, times[openers]
        if order < self.order:
            times = times - np.bincount(counts.suffixes(order + 1), counts.level(order + 1).counts, len(times))
        grams = np.flatnonzero(times)
        return grams, times[grams]

    def loss(self, smoothing: Smoothing) -> float:
        if smoothing.reads_only_count_and_total:
            pairs, times = self._distinct_pairs()
            (estimate,) = self.estimates(smoothing, [pairs])
            total = float((surprisal(estimate.probability) * times).sum())
        else:
            by_order = zip(self.estimates(smoothing), self.scored, strict=True)
            total = sum(float((surprisal(each.probability[grams]) * times).sum()) for each, (grams, times) in by_order)
        return math.inf if self.is_impossible else total / self.count

    def curve(self, smoothings: Iterable[Smoothing]) -> Floats:
        return np.array([self.loss(smoothing) for smoothing in smoothings])

    @remembered
    def _distinct_pairs(self) -> tuple[Evidence, Floats]:
        """Few distinct (c, C) pairs occur, however long the text is."""
        scored = zip(self.by_order, self.scored, strict=True)
        pairs = np.concatenate([e.total[grams].astype(np.int64) << 32 | e.count[grams] for e, (grams, _) in scored])
        order = pairs.argsort()
        edges = run_edges(pairs[order])
        times = sum_between(np.concatenate([times for _, times in self.scored]).astype(np.int64)[order], edges)
        total, count = np.divmod(pairs[order[edges[:-1]]], 1 << 32)
        unread = np.zeros(1, dtype=np.int32)
        distinct = Evidence(self.order, count.astype(float), total.astype(float), unread, unread, unread)
        return distinct, times.astype(float)

    @remembered
    def _places(self) -> Ints:
        """For each event in reading order, its place among the n-grams of all orders laid end to end."""
        ids = self.grams.ids
        places, offset = np.zeros(len(ids), dtype=np.int32), 0
        for seen in self.by_order:
            grams = self.grams.ending_at_each_position(seen.order)
            np.copyto(places, grams + offset, where=grams != MISSING)
            offset += len(seen.count)
        return places[ids != self.vocab.bos]

    def token_losses(self, smoothing: Smoothing) -> Floats:
        losses = surprisal(np.concatenate([each.probability for each in self.estimates(smoothing)]))[self._places()]
        if self.is_impossible:
            ids = self.grams.ids
            losses[ids[ids != self.vocab.bos] == self.vocab.unk] = math.inf
        return losses

    def unseen_mass(self, alpha: float) -> float:
        """How much add-alpha gives to tokens that never followed the context, on average over the events."""
        total, followers, times = self._distinct_rows()
        size = self.vocab.size
        return float((times * alpha * (size - followers) / (total + alpha * size)).sum() / self.count)

    @remembered
    def _distinct_rows(self) -> tuple[Ints, Ints, Floats]:
        scored = list(zip(self.by_order, self.scored, strict=True))
        rows = np.concatenate([e.total[grams].astype(np.int64) << 32 | e.followers[grams] for e, (grams, _) in scored])
        distinct, which = np.unique(rows, return_inverse=True)
        return *np.divmod(distinct, 1 << 32), np.bincount(which, np.concatenate([times for _, times in self.scored]))

    def unseen_context_share(self) -> float:
        """The share of events whose whole context never had a follower in training."""
        scored = zip(self.by_order, self.scored, strict=True)
        return sum(float(times[seen.total[grams] == 0].sum()) for seen, (grams, times) in scored) / self.count
