"""Open a probability up: the numbers that the recurrence used for it, and what smoothing did to its row."""

from dataclasses import dataclass

import numpy as np

from lm.arrays import MISSING, Floats, Ints
from lm.ngram.counted import CountedText
from lm.ngram.evidence import Evidence
from lm.ngram.followers import Followers
from lm.ngram.model import NgramModel
from lm.ngram.recurrence import blend, interpolate
from lm.ngram.smoothing import AddAlpha, Smoothing
from lm.sampling import Sample
from lm.text.vocabulary import Context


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


def explain(model: NgramModel, context: Context, token: int) -> list[Arithmetic]:
    """The working for P(token | context), from the longest context down. The last line rests on 1/V."""
    by_order = model.lookup.table([context], [token])[: len(context) + 1]
    used = by_order if model.smoothing.interpolates else by_order[-1:]
    lines = []
    for seen, estimate in zip(used, interpolate(model.smoothing, used, model.vocab.size), strict=True):
        suffix = context[len(context) - seen.order + 1 :]
        adjusted = model.lookup.adjusts(seen.order) and model.vocab.bos not in suffix
        numbers = (np.asarray(number).item() for number in (seen.count, seen.total, seen.followers, *estimate))
        lines.append(Arithmetic(suffix, adjusted, *numbers))
    return lines[::-1]


@dataclass(frozen=True)
class Component:
    """One term of P = λ₀ / V + λ₁ P₁ + λ₂ P₂ + …, where Pₙ is order n's own estimate."""

    order: int  # 0: the uniform distribution
    weight: float
    probability: float


def components(by_order: list[Arithmetic]) -> list[Component]:
    """The recurrence of `explain`, multiplied out. The weights add up to 1, and the lowest order comes first."""
    found, left = [], 1.0
    for each in by_order:
        own = each.total - each.reserved
        found.append(Component(len(each.context) + 1, left * own / each.total, each.kept / own if own > 1e-12 else 0.0))
        left *= each.reserved / each.total
    return [Component(0, left, by_order[-1].lower), *found[::-1]]


def only_by_smoothing(counted: CountedText, context_length: int, sample: Sample) -> list[bool]:
    """For each token of a sample: did it never follow its context in training?"""
    ids, start = (*sample.history, *sample.ids), len(sample.history)
    contexts = (ids[at - context_length if at > context_length else 0 : at] for at in range(start, len(ids)))
    return [gram == MISSING for gram in map(Followers.gram_of, map(counted.followers.of, contexts), sample.ids)]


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
        estimate = blend(smoothing, Evidence.of_rows(counts), 1 / size, size)
        return cls(counts, estimate.probability, float((estimate.kept / estimate.total).sum(axis=-1).mean()))

    @classmethod
    def of_context(cls, model: NgramModel, context: Context) -> "SmoothedRow":
        seen = model.lookup.row(context, model.vocab.size)
        own_share = blend(model.smoothing, seen, 0.0, model.vocab.size).probability
        return cls(seen.count, model.row(context), float(own_share.sum()))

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
