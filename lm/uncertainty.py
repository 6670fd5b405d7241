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
from lm.text.encoded import Text
from lm.text.splitting import duplicate_groups

RESAMPLES = 1000
ENOUGH_UNITS = 30  # with fewer, the interval is itself unreliable
_MOST_UNITS = 1000  # more documents are pooled into this many groups of neighbours
_SHORTEST_BLOCK, _MOST_BLOCKS = 100, 50
_LEAST_CUTS = 8  # a text that is already in short pieces is not cut further


@dataclass(frozen=True)
class Interval:
    """An estimate with its 95% bootstrap percentile interval. The bounds are None where none can be given."""

    estimate: float
    low: float | None
    high: float | None
    units: int  # how many documents or blocks the text has
    unit: str  # such as "documents" or "blocks"

    @property
    def too_few(self) -> bool:
        return self.units < ENOUGH_UNITS

    @property
    def could_be_zero(self) -> bool:
        return self.low is None or self.high is None or self.low <= 0 <= self.high


def loss_interval(score: Score, group_duplicates: bool = False) -> Interval:
    """If the split kept duplicates together, say so: they must then be resampled together too."""
    return _bootstrap(score.text, score.token_losses, score.loss, group_duplicates)


def difference(first: Score, second: Score, group_duplicates: bool = False) -> Interval:
    """The first loss minus the second. Both are resampled together, so what they share cancels."""
    ours, theirs = first.text.vocab, second.text.vocab
    if ours is not theirs and (ours.tokens, ours.tokeniser) != (theirs.tokens, theirs.tokeniser):
        raise InputError("Losses under different tokenisers or vocabularies cannot be compared.")
    if first.text is not second.text and not np.array_equal(first.text.ids, second.text.ids):
        raise InputError("A paired comparison needs both models to score the same documents.")
    if math.isinf(first.loss) and math.isinf(second.loss):
        raise InputError("Both losses are infinite, so they have no difference.")
    return _bootstrap(first.text, first.token_losses - second.token_losses, first.loss - second.loss, group_duplicates)


def _units(text: Text, group_duplicates: bool) -> tuple[Ints, str]:
    """The independent unit that each event belongs to, numbered from 0, and what the units are."""
    sizes, is_bare = np.diff(text.edges) - 1, not text.vocab.markers
    blocks = min(_MOST_BLOCKS, text.event_count // _SHORTEST_BLOCK)
    if (len(sizes) == 1 or is_bare) and blocks >= _LEAST_CUTS * len(sizes):
        return np.arange(text.event_count) * blocks // text.event_count, "blocks"
    groups = duplicate_groups(text.documents) if group_duplicates else np.arange(len(sizes))
    numbers = np.unique(groups[sizes > 0], return_inverse=True)[1]
    documents = "distinct documents" if group_duplicates else "documents"
    return numbers.repeat(sizes[sizes > 0]), "blocks" if is_bare else documents


def _bootstrap(text: Text, values: Floats, estimate: float, group_duplicates: bool) -> Interval:
    return ratio_interval(estimate, values, None, *_units(text, group_duplicates))


def ratio_interval(estimate: float, values: Floats, sizes: Ints | None, unit_of: Ints, unit: str) -> Interval:
    """For the sum of the values over the sum of their sizes, or over their number."""
    units = int(unit_of.max()) + 1
    if units < 2 or not math.isfinite(estimate):
        return Interval(estimate, None, None, units, unit)
    pools = unit_of * min(units, _MOST_UNITS) // units
    sums_and_sizes = np.stack([np.bincount(pools, values), np.bincount(pools, sizes)])
    sums, totals = np.einsum("ru,ku->kr", _times_drawn(min(units, _MOST_UNITS)), sums_and_sizes)
    low, high = np.quantile(sums / totals, [0.025, 0.975])
    return Interval(estimate, float(low), float(high), units, unit)


@functools.lru_cache(maxsize=4)
def _times_drawn(units: int) -> Floats:
    """How often each unit is drawn in each resample. The seed is fixed, so an interval is reproducible."""
    return np.random.default_rng(0).multinomial(units, np.full(units, 1 / units), size=RESAMPLES).astype(float)
