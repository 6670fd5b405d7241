"""The one formula behind every probability: heatmaps, samples, scores and worked arithmetic all come from here."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from lm.arrays import Floats
from lm.ngram.evidence import Evidence
from lm.ngram.smoothing import Smoothing


class Estimate(NamedTuple):
    kept: Floats
    reserved: Floats
    total: Floats
    lower: Floats | float
    probability: Floats


def blend(smoothing: Smoothing, seen: Evidence, lower: Floats | float, vocabulary_size: int) -> Estimate:
    kept, reserved, total = smoothing.terms(seen, vocabulary_size)
    # With nothing to divide by, pass to the lower order. Maximum likelihood has none, so it gives 0.
    unseen = total == 0
    reserved, total = reserved + unseen * smoothing.interpolates, total + unseen
    return Estimate(kept, reserved, total, lower, (kept + reserved * lower) / total)


def interpolate(smoothing: Smoothing, by_order: Iterable[Evidence], vocabulary_size: int) -> Iterator[Estimate]:
    """Blend each order with the one below it, from the uniform distribution upwards."""
    below: Floats | None = None
    for seen in by_order:
        lower = below[seen.lower] if below is not None and smoothing.interpolates else 1 / vocabulary_size
        estimate = blend(smoothing, seen, lower, vocabulary_size)
        below = estimate.probability
        yield estimate
