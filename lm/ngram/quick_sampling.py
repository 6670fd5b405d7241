"""Draw from a counted row without writing it out: the same tokens as `Model.sampler`, at the cost of its followers.

A token that never followed the context has a fixed share of its probability in a base row: the uniform one, or that of
the shorter context. A temperature raises every probability to one power, which keeps that so. The tempered row is thus
the tempered base, scaled, with a gain at each follower, and its running sum is the base's plus the gains so far.
"""

from bisect import bisect_right
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from functools import cache, lru_cache, partial
from itertools import accumulate
from typing import Any, NamedTuple, TypeVar

import numpy as np

from lm.arrays import Floats, Ints
from lm.decoding import Decoding, land
from lm.ngram.counted import CountedText
from lm.ngram.evidence import Evidence
from lm.ngram.index.lookup import Lookup
from lm.ngram.recurrence import blend
from lm.ngram.smoothing import (
    AbsoluteDiscount,
    AddAlpha,
    JelinekMercer,
    KneserNey,
    Smoothing,
    StupidBackoff,
    WittenBell,
)
from lm.sampling import Sampler
from lm.text.vocabulary import Context

_TEMPERATURES = (0.05, 100)  # within these, no power of a count or of a row's peak leaves the range of a float
_INTERPOLATING = (JelinekMercer, WittenBell, AbsoluteDiscount, KneserNey, StupidBackoff)  # none keeps any of a 0 count
_FEW = 24  # followers, whose gains are as quick to add up as to find again
_MOST_CANCELLING = 1e4  # so that a row's edges are right to about twelve digits
_ROWS_AT_HAND = 1024


def quick_sampler(counted: CountedText, lookup: Lookup, smoothing: Smoothing, decoding: Decoding) -> Sampler | None:
    """None where only whole rows will do."""
    if decoding.cuts or not _TEMPERATURES[0] <= decoding.temperature <= _TEMPERATURES[1]:
        return None
    power = 1 / float(decoding.temperature)
    if type(smoothing) is AddAlpha:
        return lru_cache(_ROWS_AT_HAND)(_add_alpha_sampler(counted, float(smoothing.alpha), power))
    if type(smoothing) in _INTERPOLATING:
        return lru_cache(_ROWS_AT_HAND)(_InterpolatedRows(counted, lookup, smoothing, power).sampler)
    return None


def _add_alpha_sampler(counted: CountedText, alpha: float, power: float) -> Sampler:
    """In any row, a token with count c weighs (c + alpha)^power."""
    size, base, followers_of, kept = counted.vocab.size, alpha**power, counted.followers.of, counted.followers.prepared

    def gain(count: Any) -> Any:
        return (count + alpha) ** power - base

    known_gain = cache(gain)

    def many_gains(context: Context) -> Sequence[float]:
        counts = counted.counts.level(len(context) + 1).counts[followers_of(context).grams]
        gains = np.zeros(len(counts) + 1)
        np.add.accumulate(gain(counts), out=gains[1:])
        return kept.keep((context, alpha, power), gains.data, 500 + gains.nbytes)

    def row(context: Context) -> Callable[[float], int] | None:
        tokens, counts, _ = followers_of(context)
        gains: Sequence[float]  # entry i: of the first i followers together
        if not tokens:
            return (lambda uniform: int(uniform * size)) if alpha else None
        if len(tokens) <= _FEW:
            gains = [0.0, *accumulate(map(known_gain, counts))]
        else:
            gains = kept.find((context, alpha, power)) or many_gains(context)

        def token_at(uniform: float) -> int:
            target = uniform * (base * size + gains[-1])
            low, high = 0, len(tokens)
            while low < high:  # find the first follower whose stretch ends after the target
                at = (low + high) // 2
                if base * (tokens[at] + 1) + gains[at + 1] > target:
                    high = at
                else:
                    low = at + 1
            last = tokens[low] if low < len(tokens) else size - 1
            past_gains = target - gains[low]
            return last if past_gains >= base * last else int(past_gains / base)

        return token_at

    return row


class _Blended(NamedTuple):
    """A row's followers, and their probabilities. Any other token has `share` of its probability in the base."""

    tokens: Ints
    probabilities: Floats
    places: Ints  # of these tokens among the followers of the shorter context, which include them all
    share: float


class _Tempered(NamedTuple):
    tokens: Ints
    weights: Floats
    ends: Floats  # of each follower's stretch
    gains: Floats  # up to and including each follower
    total: float
    largest_sum: float  # on the way to that total
    scale: float = 0.0  # of the base


_Row = TypeVar("_Row", _Blended, _Tempered)


class _InterpolatedRows:
    """Each row rests on that of the next shorter context, down to the unigram row, which lists every token."""

    def __init__(self, counted: CountedText, lookup: Lookup, smoothing: Smoothing, power: float) -> None:
        self._followers, self._kept, self._size = counted.followers, counted.followers.prepared, counted.vocab.size
        self._lookup, self._smoothing, self._power = lookup, smoothing, power
        self._model = self._kept.get((lookup.order, smoothing), object)  # stands for both, and is quicker to hash
        self._unigram: dict[Hashable, Any] = {}  # a huge vocabulary's rows do not stay among those that are kept

    def sampler(self, context: Context) -> Callable[[float], int]:
        while not self._followers.of(context).tokens:
            context = context[1:]
        row = self._tempered(context)
        if row.largest_sum > _MOST_CANCELLING * row.total:  # under backoff, a follower can lose what the base gave it
            return lambda uniform: land((self._whole(context) ** self._power).cumsum(), uniform)
        return partial(self._land, context, row)

    def _land(self, context: Context, row: _Tempered, uniform: float) -> int:
        """On one of the row's followers or, between them, further down in its base."""
        target = uniform * row.total
        while True:
            at = bisect_right(row.ends.data, target)
            is_follower = at < len(row.ends) and target >= row.ends.item(at) - row.weights.item(at)
            if is_follower or not row.scale:
                return int(row.tokens.item(min(at, len(row.ends) - 1)))
            target = (target - (row.gains.item(at - 1) if at else 0)) / row.scale
            row = self._tempered(context := context[1:])

    def _whole(self, context: Context) -> Floats:
        row = self._blended(context)
        whole = row.share * self._whole(context[1:]) if context else np.zeros(self._size)
        whole[row.tokens] = row.probabilities
        return whole

    def _tempered(self, context: Context) -> _Tempered:
        key = (context, self._model, self._power)
        return self._kept.find(key) or self._make(key, context, self._temper)

    def _blended(self, context: Context) -> _Blended:
        key = (context, self._model)
        return self._kept.find(key) or self._make(key, context, self._blend)

    def _make(self, key: Hashable, context: Context, make: Callable[[Context], _Row]) -> _Row:
        if key in self._unigram:
            return self._unigram[key]
        row = make(context)
        if not context:
            self._unigram[key] = row
        return self._kept.keep(key, row, 700 + 24 * len(row.tokens))

    def _temper(self, context: Context) -> _Tempered:
        tokens, probabilities, places, share = self._blended(context)
        weights = probabilities**self._power
        if not context:
            ends = weights.cumsum()
            return _Tempered(tokens, weights, ends, ends, ends.item(-1), ends.item(-1))
        base, scale = self._tempered(context[1:]), share**self._power
        gains = np.add.accumulate(weights - scale * base.weights[places])
        ends = scale * base.ends[places] + gains
        total = scale * base.total + gains.item(-1)
        return _Tempered(tokens, weights, ends, gains, total, max(total, scale * base.largest_sum), scale)

    def _blend(self, context: Context) -> _Blended:
        lookup, order, size = self._lookup, len(context) + 1, self._size
        if not context:
            everything = np.arange(size)
            unigram = blend(self._smoothing, lookup.row(context, size), 1 / size, size)
            return _Blended(everything, unigram.probability, everything, 0.0)
        grams, base = self._followers.of(context).grams, self._blended(context[1:])
        tokens = lookup.counts.level(order).tokens(grams)
        places = base.tokens.searchsorted(tokens)
        counts = lookup.counts.counts_at(order, lookup.adjusts(order))[grams].astype(np.int64)
        listed = counts.tolist()
        summary = (sum(listed), len(listed) - listed.count(0), listed.count(1), listed.count(2))
        seen = Evidence(order, counts, *summary, lookup.count_of_counts(order))  # type: ignore[arg-type]
        estimate = blend(self._smoothing, seen, base.probabilities[places], size)
        others = estimate
        if isinstance(estimate.reserved, np.ndarray):  # backoff reserves only for a count of 0
            others = blend(self._smoothing, replace(seen, count=np.array(0)), 1.0, size)
        return _Blended(tokens, estimate.probability, places, float(others.reserved / others.total))
