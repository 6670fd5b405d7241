"""The one formula behind every probability: heatmaps, samples, scores and worked arithmetic all come from here."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from lm.arrays import Floats
from lm.ngram.evidence import Rung
from lm.ngram.smoothing import Smoothing


class Step(NamedTuple):
    kept: Floats
    reserved: Floats
    total: Floats
    lower: Floats | float
    probability: Floats


def blend(smoothing: Smoothing, rung: Rung, lower: Floats | float, vocabulary_size: int) -> Step:
    kept, reserved, total = smoothing.terms(rung, vocabulary_size)
    # With nothing to divide by, pass to the lower order. Maximum likelihood has none, so it gives 0.
    unseen = total == 0
    reserved, total = reserved + unseen * smoothing.interpolates, total + unseen
    return Step(kept, reserved, total, lower, (kept + reserved * lower) / total)


def climb(
    smoothing: Smoothing, rungs: Iterable[Rung], vocabulary_size: int, below: Floats | None = None
) -> Iterator[Step]:
    """Blend each rung with the one below it, from the uniform distribution (or a known rung) upwards."""
    for rung in rungs:
        lower = below[rung.lower] if below is not None and smoothing.interpolates else 1 / vocabulary_size
        step = blend(smoothing, rung, lower, vocabulary_size)
        below = step.probability
        yield step
