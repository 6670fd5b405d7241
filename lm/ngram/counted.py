"""A training text with its n-gram counts. Models of every order and method share one, so a slider never recounts."""

from collections.abc import Sequence
from weakref import WeakKeyDictionary

import numpy as np

from lm.arrays import Ints
from lm.memo import Recent
from lm.ngram.events import Events, Shared
from lm.ngram.evidence import Evidence
from lm.ngram.followers import FollowerFinder
from lm.ngram.index.counts import Counts
from lm.ngram.index.lookup import Lookup, Match
from lm.text.encoded import Text
from lm.text.vocabulary import Context


class CountedText:
    """Each order is counted when it is first needed."""

    def __init__(self, text: Text) -> None:
        self.text, self.vocab, self.counts = text, text.vocab, _counts_of(text)
        self._matches: WeakKeyDictionary[Text, tuple[Shared, dict[Lookup, Events]]] = WeakKeyDictionary()
        self._tables: Recent[list[Evidence]] = Recent(32)
        self.followers = FollowerFinder(self.counts)

    def row(self, context: Context) -> Ints:
        """How often each token followed the context."""
        return Lookup(self.counts, len(context) + 1).row(context, self.vocab.size).count

    def table(self, contexts: Sequence[Context], tokens: Sequence[int] | Ints) -> Ints:
        """How often each token (columns) followed each context (rows)."""
        lookup = Lookup(self.counts, max(map(len, contexts), default=0) + 1)
        return at_own_order([seen.count for seen in self.evidence(lookup, contexts, tokens)], contexts)

    def totals(self, contexts: Sequence[Context]) -> Ints:
        """How often anything followed each context."""
        return np.array([self.row(context).sum() for context in contexts])

    def evidence(self, lookup: Lookup, contexts: Sequence[Context], tokens: Sequence[int] | Ints) -> list[Evidence]:
        rows, columns = tuple(contexts), tuple(map(int, tokens))
        return self._tables.get((lookup, rows, columns), lambda: lookup.table(rows, columns))

    def events(self, text: Text, order: int, adjusted: bool = False) -> Events:
        """A text's events. They are looked up once, and kept for as long as the text is."""
        self.counts.level(order)
        (shared, known), lookup = self._match(text), Lookup(self.counts, order, adjusted)
        if lookup not in known:
            known[lookup] = Events(text, lookup, shared)
        return known[lookup]

    def count_up_to(self, order: int, also: Sequence[Text] = ()) -> None:
        """Count all orders in one go, here and in texts to be scored, ahead of a loop that would go one by one."""
        for text in (self.text, *also):
            self._match(text)[0].match.asked.level(order)

    def _match(self, text: Text) -> tuple[Shared, dict[Lookup, Events]]:
        asked = self.counts if text is self.text else _counts_of(text)
        return self._matches.setdefault(text, (Shared(Match(self.counts, asked)), {}))


def at_own_order(tables: Sequence[Ints], contexts: Sequence[Context]) -> Ints:
    """From one table for each order, take each context's row at the order that its length allows."""
    return np.stack(tables)[np.array([len(context) for context in contexts], dtype=np.int64), np.arange(len(contexts))]


def _counts_of(text: Text) -> Counts:
    return Counts(text.ids, text.vocab.bos, text.vocab.markers)
