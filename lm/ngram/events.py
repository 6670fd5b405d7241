"""Score a text quickly: by its distinct n-grams, each looked up once and weighted by how often it occurs."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from lm.arrays import Floats, Ints, chunks, tally
from lm.effort import announce
from lm.errors import InputError
from lm.memo import remembered
from lm.ngram.evidence import Evidence
from lm.ngram.index.lookup import Lookup, Match, Matched
from lm.ngram.recurrence import Estimate, blend, interpolate
from lm.ngram.smoothing import Smoothing
from lm.parallel import CHUNK, by_chunks, in_threads
from lm.scoring import surprisal
from lm.text.encoded import Text

_MOST_SPREAD = 1 << 19  # events; for a curve over so few, all their evidence is held at once


class LowerOrders(NamedTuple):
    """The recurrence as far as `order`, which is the same in every model of a higher order."""

    smoothing: Smoothing
    order: int = 0
    probabilities: Floats | None = None  # of that order's n-grams
    summed_loss: float = 0.0  # of the events with so short a context


@dataclass
class Shared:
    """What a text's events under all orders and methods have in common."""

    match: Match
    latest: LowerOrders | None = None


class Events:
    """A text's n-grams, found in the training counts. Any smoothing can then score them.

    It keeps no hold on the Text, so that it can be dropped along with it.
    """

    def __init__(self, text: Text, lookup: Lookup, shared: Shared) -> None:
        text.require_events()
        self.vocab, self.count, self.is_impossible = text.vocab, text.event_count, text.is_outside_closed_vocabulary
        self.order, self.grams, self._lookup, self._shared = lookup.order, shared.match.asked, lookup, shared
        self.matched = shared.match.by_order(lookup)
        self.scored = [self._scored_at(order) for order in range(1, self.order + 1)]
        self._gram_count = sum(len(each.count) for each in self.matched)

    def evidence(self) -> list[Evidence]:
        """For every distinct n-gram, order by order. It is several times the size of what is kept."""
        announce(self._gram_count * 100)  # with what is worked out from it
        return [
            replace(each.at(slice(None)), lower=self.grams.suffixes(each.order) if each.order > 1 else ...)
            for each in self.matched
        ]

    def estimates(self, smoothing: Smoothing, by_order: list[Evidence] | None = None) -> Iterator[Estimate]:
        """The recurrence over every distinct n-gram, order by order."""
        self._require_loss(smoothing)
        return interpolate(smoothing, by_order or self.evidence(), self.vocab.size)

    def _require_loss(self, smoothing: Smoothing) -> None:
        if not smoothing.sums_to_one:
            raise InputError("Stupid backoff gives scores that do not sum to one, so it has no loss or perplexity.")
        if smoothing.adjusts_counts != self._lookup.adjusted:
            raise InputError("Kneser-Ney reads other counts than the other methods. Look the events up with it.")

    def _probabilities(self, smoothing: Smoothing, seen: Matched | Evidence, below: Floats | None) -> Floats:
        """One step of the recurrence, a chunk at a time."""
        size = self.vocab.size
        suffixes = self.grams.suffixes(seen.order) if smoothing.interpolates else None
        announce(len(seen.count) * 20)

        def blended(grams: slice) -> Floats:
            lower = 1 / size if below is None or suffixes is None else below.take(suffixes[grams])
            return blend(smoothing, seen.at(grams), lower, size).probability

        return by_chunks(len(seen.count), float, blended)

    def _scored_at(self, order: int) -> tuple[Ints | slice, Ints]:
        """The n-grams of one order that are events, and how often. Below the top order they open a document."""
        counts = self.grams
        times = counts.level(order).counts
        if order == self.order > 1:
            return slice(0, len(times)), times
        if order < self.order and counts.markers:
            openers = counts.openers(order) if order > 1 else slice(0, 0)
            return openers, times[openers]
        if order < self.order:
            preceded = np.bincount(counts.suffixes(order + 1), counts.level(order + 1).counts, len(times))
            times = times - preceded.astype(times.dtype)
        grams = np.flatnonzero(times)
        return grams, times[grams]

    def loss(self, smoothing: Smoothing) -> float:
        return self._loss(smoothing, self.matched)

    def curve(self, smoothings: Iterable[Smoothing]) -> Floats:
        listed = list(smoothings)
        is_worth_spreading = self.count <= _MOST_SPREAD and not all(each.reads_only_count_and_total for each in listed)
        by_order = self.evidence() if is_worth_spreading else self.matched
        return np.array([self._loss(smoothing, by_order) for smoothing in listed])

    def _loss(self, smoothing: Smoothing, by_order: Sequence[Matched | Evidence]) -> float:
        self._require_loss(smoothing)
        if smoothing.reads_only_count_and_total:
            pairs, times = self._distinct_pairs()
            total = _summed_loss(blend(smoothing, pairs, 1 / self.vocab.size, self.vocab.size).probability, times)
        else:
            total = self._loss_by_recurrence(smoothing, by_order)
        return math.inf if self.is_impossible else total / self.count

    def _loss_by_recurrence(self, smoothing: Smoothing, by_order: Sequence[Matched | Evidence]) -> float:
        """Summed over the events. In a loop over rising orders, each goes on from where the last left off."""
        latest = self._shared.latest
        is_built_in = type(smoothing).__module__ == Smoothing.__module__  # another may have been changed in place
        if not is_built_in or latest is None or latest.smoothing != smoothing or latest.order >= self.order:
            latest = LowerOrders(smoothing)
        _, done, below, total = latest
        for matched, (grams, times) in zip(by_order[done:], self.scored[done:], strict=True):
            self._shared.latest = LowerOrders(smoothing, matched.order - 1, below, total)
            below = self._probabilities(smoothing, matched, below)
            total += _summed_loss(below[grams], times)
        return total

    def token_losses(self, smoothing: Smoothing) -> Floats:
        self._require_loss(smoothing)
        ids, by_order = self.grams.ids, list[Floats]()
        announce(len(ids) * 40 + self._gram_count * 20)
        for matched in self.matched:
            by_order.append(self._probabilities(smoothing, matched, by_order[-1] if by_order else None))
        is_event = ids != self.vocab.bos
        losses = surprisal(np.concatenate(by_order)[self.grams.longest_at_each_position(self.order)[is_event]])
        if self.is_impossible:
            losses[ids[is_event] == self.vocab.unk] = math.inf
        return losses

    def _by_total_and(self, other: Callable[[Evidence], Ints]) -> tuple[Ints, Ints, Ints]:
        """The distinct pairs of C and another count, in order, and how many events have each. They are few."""
        bits = max(int(each.summaries[0].max(initial=0)) for each in self.matched).bit_length()

        def tallied(piece: tuple[Matched, Ints | slice, Ints]) -> tuple[Ints, Ints]:
            matched, grams, times = piece
            seen = matched.at(grams)
            return tally(seen.total.astype(np.int64) << bits | other(seen), times)

        pieces = [
            (matched, _part(grams, chunk), times[chunk])
            for matched, (grams, times) in zip(self.matched, self.scored, strict=True)
            for chunk in chunks(len(times), CHUNK)
        ]
        tallies = in_threads(tallied, pieces) if self.count > CHUNK else map(tallied, pieces)
        pairs, times = tally(*map(np.concatenate, zip(*tallies, strict=True)))
        return pairs >> bits, pairs & ((1 << bits) - 1), times

    @remembered
    def _distinct_pairs(self) -> tuple[Evidence, Floats]:
        total, count, times = (each.astype(float) for each in self._by_total_and(lambda seen: seen.count))
        unread = np.zeros(1, dtype=np.int32)
        return Evidence(self.order, count, total, unread, unread, unread), times

    @remembered
    def _distinct_rows(self) -> tuple[Ints, Ints, Ints]:
        return self._by_total_and(lambda seen: seen.followers)

    def unseen_mass(self, alpha: float) -> float:
        """How much add-alpha gives to tokens that never followed the context, on average over the events."""
        total, followers, times = self._distinct_rows()
        size = self.vocab.size
        return float((times.astype(float) * alpha * (size - followers) / (total + alpha * size)).sum() / self.count)

    def unseen_context_share(self) -> float:
        """The share of events whose whole context never had a follower in training."""
        pairs, times = self._distinct_pairs()
        return float(times[pairs.total == 0].sum()) / self.count


def _summed_loss(probabilities: Floats, times: Ints) -> float:
    return float(by_chunks(len(times), float, lambda chunk: surprisal(probabilities[chunk]) * times[chunk]).sum())


def _part(grams: Ints | slice, chunk: slice) -> Ints | slice:
    return slice(grams.start + chunk.start, grams.start + chunk.stop) if isinstance(grams, slice) else grams[chunk]
