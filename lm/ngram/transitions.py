"""The transition table's commonest rows and columns, and how it fills up one pair at a time."""

from collections.abc import Sequence

import numpy as np

from lm.arrays import Floats, Ints, largest
from lm.effort import announce
from lm.ngram.counted import CountedText
from lm.text.encoded import Text
from lm.text.vocabulary import Context


def context_totals(counted: CountedText, length: int, order: int) -> Ints:
    """How many training events have each n-gram of this length as their whole context."""
    counts = counted.counts
    followers = counts.level(length + 1)
    announce(30 * len(followers))
    totals = np.bincount(followers.contexts(), followers.counts, len(counts.level(length))).astype(np.int64)
    if length < order - 1:  # a context is short only at a document's start
        totals[: counts.openers(length).start] = 0
    return totals


def frequent_contexts(counted: CountedText, order: int, how_many: int, ending: Sequence[int] = ()) -> list[Context]:
    """The contexts that training met most often, optionally only those with a given ending."""
    counts = counted.counts
    counts.level(order)
    found: list[tuple[int, Context]] = []
    for length in range(max(1, len(ending)), order):
        totals = context_totals(counted, length, order)
        grams = np.flatnonzero(totals)
        prefixes = grams
        for back, token in enumerate(reversed(ending)):
            level = counts.level(length - back)
            matches = level.tokens(prefixes) == token
            grams, prefixes = grams[matches], level.contexts(prefixes[matches])
        grams = grams[largest(totals[grams], how_many)]
        found += zip((-totals[grams]).tolist(), map(tuple, counts.token_ids(length, grams).tolist()), strict=True)
    return [context for _, context in sorted(found)[:how_many]] or ([] if ending else [()])


def frequent_followers(counted: CountedText, contexts: Sequence[Context], how_many: int) -> Ints:
    """The tokens that most often follow these contexts, topped up with the commonest others."""
    frequencies = counted.text.frequencies
    tie_break = frequencies / (frequencies.sum() + 1)
    return largest(sum(map(counted.row, contexts), start=tie_break), how_many)


def context_like(counted: CountedText, order: int, times: int, followers: int) -> Context:
    """The context that is nearest to having been seen so many times, with so many distinct followers."""
    level = counted.counts.level(order)
    if order == 1 or not len(level):
        return frequent_contexts(counted, order, 1)[0]
    totals = context_totals(counted, order - 1, order)
    distinct = np.bincount(level.contexts(), minlength=len(totals))
    distance = np.where(totals > 0, np.abs(np.log((totals + 1) / times)) + np.abs(distinct - followers) / 4, np.inf)
    return tuple(counted.counts.token_ids(order - 1, np.array([distance.argmin()]))[0].tolist())


def reconstituted_counts(probabilities: Floats, totals: Ints) -> Floats:
    """The counts that would have given a smoothed table's rows with no smoothing."""
    return probabilities * totals[:, None]


def coverage(counted: CountedText, contexts: Sequence[Context], tokens: Sequence[int] | Ints) -> float:
    """The share of all training events that fall in these cells."""
    return float(counted.table(contexts, tokens).sum() / counted.text.event_count)


def pair_positions(text: Text) -> Ints:
    """Where the second token of each bigram stands, in reading order."""
    seconds = text.event_positions
    return seconds if text.vocab.markers else seconds[text.ids[seconds - 1] != text.vocab.bos]


def tally_so_far(text: Text, pairs: int) -> Ints:
    """The bigram table after counting only the first `pairs` of a short text. Rows and columns are ids."""
    table = np.zeros((text.vocab.bos + 1,) * 2, dtype=np.int64)
    seconds = pair_positions(text)[:pairs]
    np.add.at(table, (text.ids[seconds - 1], text.ids[seconds]), 1)
    return table
