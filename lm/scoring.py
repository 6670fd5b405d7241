"""Score a text: the loss is the mean of -ln P(token | context) over all its prediction events."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from lm.arrays import MISSING, Floats, Ints, largest, remembered, run_edges, sum_between
from lm.errors import InputError
from lm.ngram.evidence import Evidence, Match, Rung
from lm.ngram.recurrence import Step, climb
from lm.ngram.smoothing import Smoothing
from lm.text.encoded import Text

Loss = TypeVar("Loss", float, Floats)


def surprisal(probabilities: Floats) -> Floats:
    """-ln p, in nats. Zero is not clipped: its surprisal is infinite."""
    with np.errstate(divide="ignore"):
        return 0.0 - np.log(probabilities)


def in_bits(nats: Loss) -> Loss:
    return nats / math.log(2)


def perplexity(loss: float) -> float:
    with np.errstate(over="ignore"):
        return float(np.exp(loss))


class Events:
    """A text's distinct n-grams, looked up once in the training counts. Any smoothing can then score them."""

    def __init__(self, text: Text, evidence: Evidence, match: Match | None = None) -> None:
        if not text.event_count:
            raise InputError("There is nothing to score: the text has no tokens.")
        self.text, self.evidence, self.order = text, evidence, evidence.order
        self._match = match or Match(evidence.counts, text.counts)
        self.rungs = self._match.ladder(evidence, linked=False)
        self.scored = [self._scored_at(order) for order in range(1, self.order + 1)]

    def climb(self, smoothing: Smoothing, rungs: list[Rung] | None = None) -> Iterator[Step]:
        """The recurrence over every distinct n-gram, order by order."""
        if not smoothing.sums_to_one:
            raise InputError("Stupid backoff gives scores that do not sum to one, so it has no loss or perplexity.")
        if smoothing.adjusts_counts != self.evidence.adjusted:
            raise InputError("Kneser-Ney reads other counts than the other methods. Look the events up with it.")
        rungs = rungs or self._match.ladder(self.evidence, linked=smoothing.interpolates)
        return climb(smoothing, rungs, self.text.vocabulary.size)

    def _scored_at(self, order: int) -> tuple[Ints | slice, Ints]:
        """The n-grams of one order that are events, and how often. Below the top order they open a document."""
        counts = self.text.counts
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
        if smoothing.interpolates:
            by_order = zip(self.climb(smoothing), self.scored, strict=True)
            total = sum(float((surprisal(step.probability[grams]) * times).sum()) for step, (grams, times) in by_order)
        else:
            pairs, times = self._distinct_pairs()
            (step,) = self.climb(smoothing, [pairs])
            total = float((surprisal(step.probability) * times).sum())
        outside_closed_vocabulary = not self.text.vocabulary.unknown and self.text.unknown_count > 0
        return math.inf if outside_closed_vocabulary else total / self.text.event_count

    def curve(self, smoothings: Iterable[Smoothing]) -> Floats:
        return np.array([self.loss(smoothing) for smoothing in smoothings])

    @remembered
    def _distinct_pairs(self) -> tuple[Rung, Floats]:
        """Add-alpha reads only c and C, and few distinct (c, C) pairs occur, however long the text is."""
        scored = zip(self.rungs, self.scored, strict=True)
        pairs = np.concatenate([r.total[grams].astype(np.int64) << 32 | r.count[grams] for r, (grams, _) in scored])
        order = pairs.argsort()
        edges = run_edges(pairs[order])
        times = sum_between(np.concatenate([times for _, times in self.scored]).astype(np.int64)[order], edges)
        total, count = np.divmod(pairs[order[edges[:-1]]], 1 << 32)
        unread = np.zeros(1, dtype=np.int32)
        return Rung(self.order, count.astype(float), total.astype(float), unread, unread, unread), times.astype(float)

    @remembered
    def places(self) -> Ints:
        """For each event in reading order, its place among the n-grams of all orders laid end to end."""
        places, offset = np.zeros(len(self.text.ids), dtype=np.int32), 0
        for rung in self.rungs:
            grams = self.text.grams_ending_here(rung.order)
            np.copyto(places, grams + offset, where=grams != MISSING)
            offset += len(rung.count)
        return places[self.text.event_positions()]

    def token_losses(self, smoothing: Smoothing) -> Floats:
        losses = surprisal(np.concatenate([step.probability for step in self.climb(smoothing)]))[self.places()]
        if not self.text.vocabulary.unknown:
            losses[self.text.ids[self.text.event_positions()] == self.text.vocabulary.unk] = math.inf
        return losses

    def unseen_context_share(self) -> float:
        """The share of events whose whole context never had a follower in training."""
        scored = zip(self.rungs, self.scored, strict=True)
        return sum(float(times[r.total[grams] == 0].sum()) for r, (grams, times) in scored) / self.text.event_count


@dataclass(frozen=True)
class Event:
    """One prediction: `token` came after `context`."""

    context: tuple[str, ...]
    token: str
    loss: float
    position: int  # in the scored text's ids
    known: bool  # False: the token is outside the vocabulary

    @property
    def probability(self) -> float:
        return math.exp(-self.loss)


class Score:
    """How well a model predicted a text."""

    def __init__(self, events: Events, smoothing: Smoothing) -> None:
        self.events, self.smoothing, self.text = events, smoothing, events.text
        self.loss = events.loss(smoothing)  # nats per token
        self.bits = in_bits(self.loss)
        self.perplexity = perplexity(self.loss)
        self.log_probability = -self.loss * self.text.event_count  # of the whole text

    def __repr__(self) -> str:
        return f"Score(loss={self.loss:.6f}, perplexity={self.perplexity:.6f}, events={self.text.event_count})"

    @property
    def unknown_rate(self) -> float:
        return self.text.unknown_rate

    @property
    @remembered
    def token_losses(self) -> Floats:
        """The loss of every event in reading order, <eos> included."""
        return self.events.token_losses(self.smoothing)

    def event(self, index: int) -> Event:
        text, position = self.text, int(self.text.event_positions()[index])
        length = len(text.context_at(position, self.events.order))
        context = tuple(text.token_at(earlier) for earlier in range(position - length, position))
        known = bool(text.ids[position] != text.vocabulary.unk)
        return Event(context, text.token_at(position), float(self.token_losses[index]), position, known)

    def most_surprising(self, how_many: int = 10) -> list[Event]:
        return [self.event(index) for index in largest(self.token_losses, how_many).tolist()]

    @property
    def impossible_count(self) -> int:
        """How many events had probability zero."""
        return int(np.isinf(self.token_losses).sum()) if math.isinf(self.loss) else 0

    @property
    def first_impossible(self) -> Event | None:
        """The first event that made the loss infinite."""
        return self.most_surprising(1)[0] if math.isinf(self.loss) else None
