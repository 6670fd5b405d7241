"""Open a probability up: the numbers that the recurrence used for it, and what smoothing did to its row."""

from dataclasses import dataclass

import numpy as np

from lm.arrays import Floats, Ints
from lm.ngram.evidence import Rung
from lm.ngram.model import Model
from lm.ngram.recurrence import blend, climb
from lm.ngram.smoothing import AddAlpha, Smoothing
from lm.ngram.transitions import Context


@dataclass(frozen=True)
class Arithmetic:
    """One order's line of working: probability = (kept + reserved · lower) / total."""

    context: Context
    adjusted: bool  # the counts are Kneser-Ney's numbers of distinct preceding tokens
    count: int
    context_total: int
    followers: int
    kept: float
    reserved: float
    total: float
    lower: float
    probability: float


def ladder(model: Model, context: Context, token: int) -> list[Arithmetic]:
    """The working for P(token | context), from the longest context down. The last line rests on 1/V."""
    chain = list(enumerate(model.evidence.chain(context), start=1))
    used = chain if model.smoothing.interpolates else chain[-1:]
    rungs = [model.rung(order, index, np.array([token])) for order, index in used]
    lines = []
    for rung, step in zip(rungs, climb(model.smoothing, rungs, model.vocabulary_size), strict=True):
        suffix = context[len(context) - rung.order + 1 :]
        adjusted = model.evidence.adjusts(rung.order) and model.training.vocabulary.bos not in suffix
        numbers = (np.asarray(number).item() for number in (rung.count, rung.total, rung.followers, *step))
        lines.append(Arithmetic(suffix, adjusted, *numbers))
    return lines[::-1]


@dataclass(frozen=True)
class SmoothedRow:
    """One row of counts, before and after smoothing."""

    counts: Ints
    after: Floats
    data_weight: float  # the share of the row that comes from its own counts; the rest is borrowed

    @classmethod
    def of_counts(cls, counts: Ints, smoothing: Smoothing) -> "SmoothedRow":
        """A row on its own, as for a categorical distribution, or a table of such rows."""
        size = counts.shape[-1]
        step = blend(smoothing, Rung.of_rows(counts), 1 / size, size)
        return cls(counts, step.probability, float((step.kept / step.total).sum(axis=-1).mean()))

    @classmethod
    def of_context(cls, model: Model, context: Context) -> "SmoothedRow":
        chain = model.evidence.chain(context)
        rung = model.rung(len(chain), chain[-1])
        step = blend(model.smoothing, rung, 0.0, model.vocabulary_size)
        return cls(rung.count[0], model.row(chain), float(step.probability.sum()))

    @property
    def total(self) -> int:
        return int(self.counts.sum())

    @property
    def before(self) -> Floats:
        """The maximum-likelihood estimate, c / C."""
        return SmoothedRow.of_counts(self.counts, AddAlpha(0)).after

    @property
    def unseen_count(self) -> int:
        return int(np.count_nonzero(self.counts == 0))

    @property
    def unseen_mass(self) -> float:
        """What smoothing gave to tokens that never followed this context."""
        return float(self.after[self.counts == 0].sum())

    @property
    def reconstituted(self) -> Floats:
        """The counts that would have given the smoothed row with no smoothing."""
        return self.after * self.total
