"""Draw from a counted row without writing it out: the same tokens as `Model.sampler`, at the cost of its followers.

A token that never followed the context has a fixed share of its probability in a base row: the uniform one, or that of
the shorter context. A temperature raises every probability to one power, which keeps that so. The tempered row is thus
the tempered base, scaled, with a gain at each follower, and its running sum is the base's plus the gains so far.
"""

from array import array
from bisect import bisect_right
from collections.abc import Callable, Hashable, Sequence
from functools import cache
from itertools import accumulate
from typing import NamedTuple, TypeVar

import numpy as np

from lm.arrays import Floats, Ints
from lm.decoding import Decoding
from lm.ngram.counted import CountedText
from lm.ngram.evidence import Evidence
from lm.ngram.index.lookup import Lookup
from lm.ngram.recurrence import blend
from lm.ngram.smoothing import AbsoluteDiscount, AddAlpha, JelinekMercer, KneserNey, Smoothing, WittenBell
from lm.sampling import Sampler
from lm.text.vocabulary import Context

_TEMPERATURES = (0.05, 100)  # within these, no power of a count or of a row's peak leaves the range of a float
_INTERPOLATING = (JelinekMercer, WittenBell, AbsoluteDiscount, KneserNey)  # these keep nothing of a count of 0
_FEW = 8  # followers, whose gains are as quick to add up as to find again


def quick_sampler(counted: CountedText, lookup: Lookup, smoothing: Smoothing, decoding: Decoding) -> Sampler | None:
    """None where only the whole row will do."""
    if decoding.cuts or not _TEMPERATURES[0] <= decoding.temperature <= _TEMPERATURES[1]:
        return None
    if type(smoothing) is AddAlpha:
        return _add_alpha_sampler(counted, float(smoothing.alpha), 1 / float(decoding.temperature))
    if type(smoothing) in _INTERPOLATING:
        return _InterpolatedRows(counted, lookup, smoothing, 1 / float(decoding.temperature)).sampler
    return None


def _add_alpha_sampler(counted: CountedText, alpha: float, power: float) -> Sampler:
    """In any row, a token with count c weighs (c + alpha)^power."""
    size, base, followers_of, kept = counted.vocab.size, alpha**power, counted.followers.of, counted.followers.prepared
    gain: Callable[[int], float] = cache(lambda count: (count + alpha) ** power - base)

    def row(context: Context) -> Callable[[float], int] | None:
        tokens, counts, _ = followers_of(context)
        gains: Sequence[float]  # entry i: of the first i followers together
        if not tokens:
            return (lambda uniform: int(uniform * size)) if alpha else None
        if len(tokens) <= _FEW:
            gains = [0.0, *accumulate(map(gain, counts))]
        else:
            key, nbytes = (context, alpha, power), 300 + 8 * len(counts)
            gains = kept.find(key) or kept.keep(key, array("d", [0.0, *accumulate(map(gain, counts))]), nbytes)

        def land(uniform: float) -> int:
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

        return land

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
    scale: float = 0.0
    base: "_Tempered | None" = None

    def land(self, uniform: float) -> int:
        row, target = self, uniform * self.total
        while True:
            at = bisect_right(row.ends.data, target)
            is_follower = at < len(row.ends) and target >= row.ends.item(at) - row.weights.item(at)
            if is_follower or not (row.base and row.scale):
                return int(row.tokens.item(min(at, len(row.ends) - 1)))
            row, target = row.base, (target - (row.gains.item(at - 1) if at else 0)) / row.scale


_Row = TypeVar("_Row", _Blended, _Tempered)


class _InterpolatedRows:
    """Each row rests on that of the next shorter context, down to the unigram row, which lists every token."""

    def __init__(self, counted: CountedText, lookup: Lookup, smoothing: Smoothing, power: float) -> None:
        self._followers, self._kept, self._size = counted.followers, counted.followers.prepared, counted.vocab.size
        self._lookup, self._smoothing, self._power = lookup, smoothing, power
        self._model = self._kept.get((lookup.order, smoothing), object)  # stands for both, and is quicker to hash

    def sampler(self, context: Context) -> Callable[[float], int]:
        while not self._followers.of(context).tokens:
            context = context[1:]
        return self._tempered(context).land

    def _tempered(self, context: Context) -> _Tempered:
        key = (context, self._model, self._power)
        return self._kept.find(key) or self._keep(key, self._temper(context))

    def _blended(self, context: Context) -> _Blended:
        key = (context, self._model)
        return self._kept.find(key) or self._keep(key, self._blend(context))

    def _keep(self, key: Hashable, row: _Row) -> _Row:
        return self._kept.keep(key, row, 700 + 24 * len(row.tokens))

    def _temper(self, context: Context) -> _Tempered:
        tokens, probabilities, places, share = self._blended(context)
        weights = probabilities**self._power
        if not context:
            ends = weights.cumsum()
            return _Tempered(tokens, weights, ends, ends, ends.item(-1))
        base, scale = self._tempered(context[1:]), share**self._power
        gains = np.add.accumulate(weights - scale * base.weights[places])
        ends = scale * base.ends[places] + gains
        return _Tempered(tokens, weights, ends, gains, scale * base.total + gains.item(-1), scale, base)

    def _blend(self, context: Context) -> _Blended:
        lookup, order, size = self._lookup, len(context) + 1, self._size
        if not context:
            everything = np.arange(size)
            unigram = blend(self._smoothing, lookup.row(context, size), 1 / size, size)
            return _Blended(everything, unigram.probability, everything, 0.0)
        followers, base = self._followers.of(context), self._blended(context[1:])
        tokens = np.asarray(followers.tokens)
        places = base.tokens.searchsorted(tokens)
        counts = lookup.counts.counts_at(order, lookup.adjusts(order))[followers.grams].astype(np.int64)
        listed = counts.tolist()
        summary = (sum(listed), len(listed) - listed.count(0), listed.count(1), listed.count(2))
        seen = Evidence(order, counts, *summary, lookup.count_of_counts(order))  # type: ignore[arg-type]
        estimate = blend(self._smoothing, seen, base.probabilities[places], size)
        return _Blended(tokens, estimate.probability, places, float(estimate.reserved / estimate.total))
