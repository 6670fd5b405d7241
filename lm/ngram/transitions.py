"""A readable part of the transition table: contexts in rows, next tokens in columns."""

from collections.abc import Sequence

import numpy as np

from lm.arrays import MISSING, Floats, Ints, largest
from lm.ngram.model import Model
from lm.ngram.recurrence import climb
from lm.ngram.smoothing import Smoothing
from lm.text.encoded import Text

Context = tuple[int, ...]  # token ids, oldest first


def context_totals(training: Text, length: int, order: int) -> Ints:
    """How many training events have each n-gram of this length as their whole context."""
    counts = training.counts
    followers = counts.level(length + 1)
    totals = np.bincount(followers.contexts(), followers.counts, len(counts.level(length))).astype(np.int64)
    if length < order - 1:  # a context is short only at a document's start
        totals[: counts.openers(length).start] = 0
    return totals


def frequent_contexts(training: Text, order: int, how_many: int, ending: Sequence[int] = ()) -> list[Context]:
    """The contexts that training met most often, optionally only those with a given ending."""
    counts = training.counts
    counts.level(order)
    found: list[tuple[int, Context]] = []
    for length in range(max(1, len(ending)), order):
        totals = context_totals(training, length, order)
        grams = np.flatnonzero(totals)
        prefixes = grams
        for back, token in enumerate(reversed(ending)):
            level = counts.level(length - back)
            matches = level.tokens(prefixes) == token
            grams, prefixes = grams[matches], level.contexts(prefixes[matches])
        grams = grams[largest(totals[grams], how_many)]
        found += zip((-totals[grams]).tolist(), map(tuple, counts.spell(length, grams).tolist()), strict=True)
    return [context for _, context in sorted(found)[:how_many]] or ([] if ending else [()])


def search_contexts(training: Text, order: int, how_many: int, text: str) -> list[Context]:
    """The contexts within a typed text or, if it is shorter than one context, those that end with it."""
    ids, length = training.vocabulary.encode(text), order - 1
    if len(ids) < length:
        return frequent_contexts(training, order, how_many, ids)
    windows = (tuple(ids[start : start + length]) for start in range(len(ids) - length + 1))
    return list(dict.fromkeys(windows))[:how_many]


def frequent_followers(model: Model, contexts: Sequence[Context], how_many: int) -> Ints:
    """The tokens that most often follow these contexts, topped up with the commonest others."""
    frequencies = model.training.frequencies()
    times = frequencies / (frequencies.sum() + 1)  # below 1, so it only breaks ties
    for context in contexts:
        level = model.training.counts.level(len(context) + 1)
        _, grams = level.followers(np.array(model.evidence.chain(context)[-1:]))
        grams = grams[level.counts[grams] > 0]
        times[level.tokens(grams)] += level.counts[grams]
    return largest(times, how_many)


def rare_context(training: Text, order: int, times: int = 12) -> Context:
    """A context seen about so many times, and with several followers if there is one."""
    if order == 1 or not len(training.counts.level(order)):
        return frequent_contexts(training, order, 1)[0]
    totals = context_totals(training, order - 1, order)
    followers = np.bincount(training.counts.level(order).contexts(), minlength=len(totals))
    unsuitable = np.where(totals > 0, np.abs(np.log((totals + 1) / times)) + np.abs(followers - 5) / 4, np.inf)
    return tuple(training.counts.spell(order - 1, np.array([unsuitable.argmin()]))[0].tolist())


def illustrative_tokens(model: Model, context: Context, seen: int, unseen: int) -> Ints:
    """A context's commonest followers, then the commonest tokens that never followed it."""
    counts = model.rung(len(context) + 1, model.evidence.chain(context)[-1]).count[0]
    followers = largest(counts, min(seen, int(np.count_nonzero(counts))))
    others = np.flatnonzero(counts == 0)
    return np.append(followers, others[largest(model.training.frequencies()[others], seen + unseen - len(followers))])


class Transitions:
    """Some rows and columns, looked up once. Any parameters of the model's method can then fill them in."""

    def __init__(self, model: Model, contexts: Sequence[Context], tokens: Sequence[int] | Ints) -> None:
        self.contexts, self.tokens = list(contexts), np.asarray(tokens, dtype=np.int64)
        self.vocabulary = model.training.vocabulary
        chains = np.full((len(contexts), model.order), MISSING)
        for chain, context in zip(chains, contexts, strict=True):
            chain[: len(context) + 1] = model.evidence.chain(context)
        self._rungs = [model.evidence.grid(order, at, self.tokens) for order, at in enumerate(chains.T, start=1)]
        self._top = np.array([len(context) for context in contexts]), np.arange(len(contexts))
        self.counts = np.stack([rung.count for rung in self._rungs])[self._top]
        self.totals = np.stack([rung.total[:, 0] for rung in self._rungs])[self._top]
        self._event_count = model.training.event_count

    def probabilities(self, smoothing: Smoothing) -> Floats:
        return np.stack([step.probability for step in climb(smoothing, self._rungs, self.vocabulary.size)])[self._top]

    def log_probabilities(self, smoothing: Smoothing) -> Floats:
        with np.errstate(divide="ignore"):
            return np.log(self.probabilities(smoothing))

    @property
    def coverage(self) -> float:
        """The share of all training events that fall in these cells."""
        return float(self.counts.sum() / self._event_count)


def tally_so_far(text: Text, steps: int) -> Ints:
    """The bigram table after counting only the first `steps` pairs of a short text. Rows and columns are ids."""
    table = np.zeros((text.vocabulary.bos + 1,) * 2, dtype=np.int64)
    seconds = pair_positions(text)[:steps]
    np.add.at(table, (text.ids[seconds - 1], text.ids[seconds]), 1)
    return table


def pair_positions(text: Text) -> Ints:
    """Where the second token of each bigram stands, in reading order."""
    return np.flatnonzero(text.grams_ending_here(2) != MISSING)
