"""How far a loss could move with another held-out sample.

Tokens in a document depend on each other, so intervals resample whole documents, never tokens. A bare stream,
or a single document, is resampled in contiguous blocks.
"""

import functools
import math
from dataclasses import dataclass

import numpy as np

from lm.arrays import Floats, Ints
from lm.errors import InputError
from lm.scoring import Score
from lm.text import Text

RESAMPLES = 1000
ENOUGH_UNITS = 30  # with fewer, the interval is itself unreliable
_MOST_UNITS = 1000  # more documents are pooled into this many groups of neighbours
_SHORTEST_BLOCK, _MOST_BLOCKS = 100, 50


@dataclass(frozen=True)
class Interval:
    """An estimate with its 95% bootstrap percentile interval. The bounds are None where none can be given."""

    estimate: float
    low: float | None
    high: float | None
    units: int  # how many documents or blocks the text has
    unit: str  # "documents" or "blocks"

    @property
    def too_few(self) -> bool:
        return self.units < ENOUGH_UNITS

    @property
    def could_be_zero(self) -> bool:
        return self.low is None or self.high is None or self.low <= 0 <= self.high


def loss_interval(score: Score) -> Interval:
    return _bootstrap(score.text, score.token_losses, score.loss)


def difference(first: Score, second: Score) -> Interval:
    """The first loss minus the second. Both are resampled together, so what they share cancels."""
    ours, theirs = first.text.vocabulary, second.text.vocabulary
    if ours is not theirs and (ours.tokens, ours.tokeniser) != (theirs.tokens, theirs.tokeniser):
        raise InputError("Losses under different tokenisers or vocabularies cannot be compared.")
    if first.text is not second.text and not np.array_equal(first.text.ids, second.text.ids):
        raise InputError("A paired comparison needs both models to score the same documents.")
    if math.isinf(first.loss) and math.isinf(second.loss):
        raise InputError("Both losses are infinite, so they have no difference.")
    return _bootstrap(first.text, first.token_losses - second.token_losses, first.loss - second.loss)


def resampling_units(text: Text) -> tuple[Ints, str]:
    """Where each independent unit starts among the events, then the end; and what the units are."""
    edges = np.unique(text.edges - np.arange(len(text.edges)))
    documents = len(edges) - 1
    blocks = min(_MOST_BLOCKS, text.event_count // _SHORTEST_BLOCK)
    is_stream = documents == 1 or (not text.vocabulary.markers and documents < ENOUGH_UNITS)
    if is_stream and blocks > documents:
        return np.linspace(0, text.event_count, blocks + 1).astype(np.int64), "blocks"
    return edges, "documents"


def _bootstrap(text: Text, values: Floats, estimate: float) -> Interval:
    edges, unit = resampling_units(text)
    units = len(edges) - 1
    if units < 2 or not math.isfinite(estimate):
        return Interval(estimate, None, None, units, unit)
    edges = edges[np.linspace(0, units, min(units, _MOST_UNITS) + 1).astype(np.int64)]
    sums_and_sizes = np.stack([np.add.reduceat(values, edges[:-1]), np.diff(edges)])
    sums, sizes = np.einsum("ru,ku->kr", _times_drawn(len(edges) - 1), sums_and_sizes)
    low, high = np.quantile(sums / sizes, [0.025, 0.975])
    return Interval(estimate, float(low), float(high), units, unit)


@functools.lru_cache(maxsize=4)
def _times_drawn(units: int) -> Floats:
    """How often each unit is drawn in each resample. The seed is fixed, so an interval is reproducible."""
    return np.random.default_rng(0).multinomial(units, np.full(units, 1 / units), size=RESAMPLES).astype(float)
