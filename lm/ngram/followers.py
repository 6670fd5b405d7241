"""The tokens that followed one context, as plain Python values: quicker than NumPy for one token at a time."""

from bisect import bisect_left
from typing import Any, NamedTuple

from lm.arrays import MISSING
from lm.memo import Recent
from lm.ngram.index.counts import Counts
from lm.text.vocabulary import Context

_FOLLOWER_BYTES, _ROW_BYTES = 16 << 20, 32 << 20  # kept for one text


class Followers(NamedTuple):
    tokens: tuple[int, ...]  # in vocabulary order
    counts: tuple[int, ...]
    first_gram: int  # where they start in their level

    @property
    def grams(self) -> slice:
        return slice(self.first_gram, self.first_gram + len(self.tokens))

    def gram_of(self, token: int) -> int:
        """The index of the n-gram that ends with this token, or MISSING."""
        at = bisect_left(self.tokens, token)
        return self.first_gram + at if at < len(self.tokens) and self.tokens[at] == token else MISSING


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
        if not context:  # <bos> opens documents, and follows nothing
            grams = slice(0, self._counts.openers(1).start)
        elif len(context) > 1 and (start := self._recent.find(context[:-1])):  # saves a search in every level
            grams = level.followers_of(start.gram_of(context[-1]))
        else:
            grams = level.followers_of(self._counts.index(context))
        tokens, counts = tuple(level.tokens(grams).tolist()), tuple(level.counts.data[grams])
        return self._recent.keep(context, Followers(tokens, counts, grams.start), 400 + 48 * len(tokens))
