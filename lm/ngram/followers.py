"""The tokens that followed one context, as plain Python values: quicker than NumPy for one token at a time."""

from array import array
from bisect import bisect_left
from collections.abc import Sequence
from typing import Any, NamedTuple

from lm.memo import Recent
from lm.ngram.index.counts import Counts
from lm.text.vocabulary import Context

_FOLLOWER_BYTES, _ROW_BYTES = 8 << 20, 32 << 20  # kept for one text


class Followers(NamedTuple):
    tokens: Sequence[int]  # in vocabulary order
    counts: Sequence[int]
    grams: slice  # where they stand in their level

    def include(self, token: int) -> bool:
        at = bisect_left(self.tokens, token)
        return at < len(self.tokens) and self.tokens[at] == token


class FollowerFinder:
    """Keeps the followers that were asked for lately. Models of every order and method share them."""

    def __init__(self, counts: Counts) -> None:
        self._counts = counts
        self._recent: Recent[Followers] = Recent(_FOLLOWER_BYTES)
        self.prepared: Recent[Any] = Recent(_ROW_BYTES)  # what samplers have made of them

    @property
    def nbytes(self) -> int:
        return self._recent.size + self.prepared.size

    def of(self, context: Context) -> Followers:
        return self._recent.find(context) or self._look_up(context)

    def _look_up(self, context: Context) -> Followers:
        level = self._counts.level(len(context) + 1)
        grams = level.followers_of(self._counts.index(context))
        if not context:  # <bos> opens documents, and follows nothing
            grams = slice(0, self._counts.openers(1).start)
        tokens, counts = array("i", level.tokens(grams).tolist()), array("i", level.counts[grams].tolist())
        return self._recent.keep(context, Followers(tokens, counts, grams), 500 + 8 * len(tokens))
