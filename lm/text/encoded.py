"""Documents as one array of token ids: <bos> tokens <eos> <bos> tokens <eos> ..."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from lm.arrays import Ints, find_scattered, remembered
from lm.errors import require_documents
from lm.ngram.index.counts import Counts
from lm.ngram.index.levels import EMPTY_CONTEXT
from lm.text.tokens import Tokeniser, Tokens
from lm.text.vocabulary import Vocabulary


@dataclass(frozen=True)
class Excerpt:
    """A stretch of a document with some of the tokens on either side."""

    document: int
    before: list[str]
    focus: list[str]
    after: list[str]


class Text:
    """Documents encoded with a vocabulary. Every position but a document's opening one is a prediction event."""

    def __init__(self, documents: Iterable[str], vocabulary: Vocabulary, tokens: Tokens | None = None) -> None:
        self.documents, self.vocabulary = require_documents(documents), vocabulary
        tokens = tokens or vocabulary.tokeniser.cut(self.documents)
        self._extras = 1 + vocabulary.markers  # ids that a document has beside its tokens
        self.edges = np.append(0, np.cumsum(tokens.lengths + self._extras))  # where each document starts, then the end

        id_of_code = vocabulary.ids(tokens.types)
        self.ids = np.empty(self.edges[-1], dtype=id_of_code.dtype)
        is_token = np.ones(len(self.ids), dtype=bool)
        self.ids[self.edges[:-1]], is_token[self.edges[:-1]] = vocabulary.bos, False
        if vocabulary.eos is not None:
            self.ids[self.edges[1:] - 1], is_token[self.edges[1:] - 1] = vocabulary.eos, False
        self.ids[is_token] = tokens.codes if tokens.types is vocabulary.types else id_of_code[tokens.codes]

        self.token_count = len(tokens.codes)
        self.event_count = len(self.ids) - len(self.documents)
        self.counts = Counts(self.ids, vocabulary.bos, vocabulary.markers)

    @classmethod
    def for_training(
        cls, documents: Iterable[str], tokeniser: Tokeniser, markers: bool, unknown: bool, min_count: int
    ) -> "Text":
        """Encode documents with a vocabulary learnt from them."""
        listed = require_documents(documents)
        tokens = tokeniser.cut(listed)
        return cls(listed, Vocabulary.learn(tokens, tokeniser, markers, unknown, min_count), tokens)

    @property
    @remembered
    def unknown_count(self) -> int:
        return int(np.count_nonzero(self.ids == self.vocabulary.unk))

    @property
    def unknown_rate(self) -> float:
        """The share of tokens, markers aside, that are outside the vocabulary."""
        return self.unknown_count / max(self.token_count, 1)

    @remembered
    def frequencies(self) -> Ints:
        """How often each predictable token occurs, in vocabulary order."""
        unigrams = self.counts.level(1)
        counts = np.zeros(self.vocabulary.bos + 1, dtype=np.int64)
        counts[unigrams.tokens()] = unigrams.counts
        return counts[: self.vocabulary.size]

    @remembered
    def event_positions(self) -> Ints:
        return np.flatnonzero(self.ids != self.vocabulary.bos)

    @remembered
    def grams_ending_here(self, order: int) -> Ints:
        """At each position, the index of the n-gram that ends there, or MISSING too near a document's start."""
        level = self.counts.level(order)
        contexts = (
            np.full(len(self.ids), EMPTY_CONTEXT) if order == 1 else np.roll(self.grams_ending_here(order - 1), 1)
        )
        return find_scattered(level.keys, level.pack(contexts, self.ids))

    def document_at(self, position: int) -> int:
        return int(self.edges.searchsorted(position, side="right")) - 1

    def context_at(self, position: int, order: int) -> tuple[int, ...]:
        """The ids that a model of this order sees when it predicts the token at `position`."""
        opening = int(self.edges[self.document_at(position)]) + (not self.vocabulary.markers)
        return tuple(self.ids[max(opening, position - order + 1) : position].tolist())

    def token_at(self, position: int) -> str:
        """The token as it was written, even if it is outside the vocabulary."""
        if self.ids[position] != self.vocabulary.unk:
            return self.vocabulary[int(self.ids[position])]
        tokens = self._tokens()
        return tokens.types[tokens.codes[position - 1 - self._extras * self.document_at(position)]]

    @remembered
    def _tokens(self) -> Tokens:
        return self.vocabulary.tokeniser.cut(self.documents)

    def excerpt(self, start: int, stop: int, margin: int) -> Excerpt:
        document = self.document_at(start)
        first = max(int(self.edges[document]) + 1, start - margin)
        last = min(int(self.edges[document + 1]) - self.vocabulary.markers, stop + margin)
        stretches = (range(first, start), range(start, stop), range(stop, last))
        return Excerpt(document, *([self.token_at(position) for position in stretch] for stretch in stretches))

    def occurrences(self, gram: tuple[int, ...], among: Ints | None = None) -> Ints:
        """The positions at which a sequence of ids starts, optionally only `among` some candidates."""
        starts = np.flatnonzero(self.ids == gram[0]) if among is None else among
        starts = starts[starts <= len(self.ids) - len(gram)]
        for offset, token in enumerate(gram):
            starts = starts[self.ids[starts + offset] == token]
        return starts
