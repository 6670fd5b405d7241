"""Documents as one array of token ids: <bos> tokens <eos> <bos> tokens <eos> ..."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lm.arrays import Ints, chunks, edges_of
from lm.errors import InputError, require_documents
from lm.memo import remembered
from lm.text.cutting import BATCH, Tokens
from lm.text.tokens import Tokeniser
from lm.text.vocabulary import Context, Vocabulary

_CHARACTERS = Tokeniser()
_LONG_DOCUMENT = 5000  # characters; in a longer one, a token is placed by its line rather than its word


@dataclass(frozen=True)
class Excerpt:
    """A stretch of a document with some of the tokens on either side."""

    document: int
    before: list[str]
    focus: list[str]
    after: list[str]


class Text:
    """Documents encoded with a vocabulary. Every position but a document's opening one is a prediction event."""

    def __init__(self, documents: Iterable[str], vocab: Vocabulary, tokens: Tokens | None = None) -> None:
        self.documents, self.vocab = list(documents) if tokens else require_documents(documents), vocab
        tokens = tokens or vocab.tokeniser.cut(self.documents)
        self._extras = 1 + vocab.markers  # ids that a document has beside its tokens
        self.edges = edges_of(tokens.lengths + self._extras)  # where each document starts, then the end

        id_of_code = vocab.ids(tokens.types)
        self.ids = np.empty(self.edges[-1], dtype=id_of_code.dtype)
        for batch in chunks(len(self.documents), BATCH):
            first, stop = (self.edges[at] - at * self._extras for at in (batch.start, batch.stop))
            codes = tokens.codes[first:stop]
            self._fill(
                self.edges[batch.start : batch.stop + 1], codes if tokens.types is vocab.types else id_of_code[codes]
            )

        self.token_count = len(tokens.codes)
        self.event_count = len(self.ids) - len(self.documents)

    def _fill(self, edges: Ints, token_ids: Ints) -> None:
        """Write the documents between some edges: their markers, and their tokens in the places that are left."""
        ids, edges = self.ids[edges[0] : edges[-1]], edges - edges[0]
        is_token = np.ones(len(ids), dtype=bool)
        ids[edges[:-1]], is_token[edges[:-1]] = self.vocab.bos, False
        if self.vocab.eos is not None:
            ids[edges[1:] - 1], is_token[edges[1:] - 1] = self.vocab.eos, False
        ids[is_token] = token_ids

    @classmethod
    def for_training(
        cls,
        documents: Iterable[str],
        tokeniser: Tokeniser = _CHARACTERS,
        markers: bool = True,
        unknown: bool = True,
        min_count: int = 1,
    ) -> "Text":
        """Encode documents with a tokeniser and a vocabulary that are learned from them."""
        listed = require_documents(documents)
        tokeniser, tokens = tokeniser.learn(listed)
        return cls(listed, Vocabulary.learn(tokens, tokeniser, markers, unknown, min_count), tokens)

    def require_events(self) -> None:
        if not self.event_count:
            raise InputError("There is nothing to score: the text has no tokens.")

    @cached_property
    def unknown_count(self) -> int:
        return int(np.count_nonzero(self.ids == self.vocab.unk))

    @property
    def unknown_rate(self) -> float:
        """The share of tokens, markers aside, that are outside the vocabulary."""
        return self.unknown_count / max(self.token_count, 1)

    @property
    def is_outside_closed_vocabulary(self) -> bool:
        """Then no model over this vocabulary can give it a finite loss."""
        return not self.vocab.unknown and self.unknown_count > 0

    @cached_property
    def frequencies(self) -> Ints:
        """How often each predictable token occurs, in vocabulary order."""
        counts = np.zeros(self.vocab.bos + 1, dtype=np.int64)
        for chunk in chunks(len(self.ids), 1 << 20):
            counts += np.bincount(self.ids[chunk], minlength=len(counts))
        return counts[: self.vocab.size]

    @cached_property
    def event_positions(self) -> Ints:
        return np.flatnonzero(self.ids != self.vocab.bos)

    def document_at(self, position: int) -> int:
        return int(self.edges.searchsorted(position, side="right")) - 1

    def offset_at(self, position: int) -> int:
        """About how many characters into its document the token at `position` stands."""
        number = self.document_at(position)
        document = self.documents[number]
        if len(document) > _LONG_DOCUMENT:
            token_ends, starts = self._lines_of(number)
        else:
            token_ends, starts = self._extents(re.findall(r"\S+\s*|\s+|^$", document))
        return int(starts[min(token_ends.searchsorted(position - self.edges[number]), len(token_ends) - 1)])

    @remembered
    def _lines_of(self, document: int) -> tuple[Ints, Ints]:
        return self._extents(self.documents[document].splitlines(keepends=True))

    def _extents(self, pieces: list[str]) -> tuple[Ints, Ints]:
        """How many tokens there are up to the end of each piece, and how many characters before its start."""
        return self.vocab.tokeniser.cut(pieces).lengths.cumsum(), np.cumsum([0, *map(len, pieces)])

    def context_at(self, position: int, length: int) -> Context:
        """The last `length` ids before `position`, or fewer near the start of its document."""
        opening = int(self.edges[self.document_at(position)]) + (not self.vocab.markers)
        return tuple(self.ids[max(opening, position - length) : position].tolist())

    def token_at(self, position: int) -> str:
        """The token as it was written, even if it is outside the vocabulary."""
        if self.ids[position] != self.vocab.unk:
            return self.vocab[int(self.ids[position])]
        tokens = self._tokens()
        return tokens.types[tokens.codes[position - 1 - self._extras * self.document_at(position)]]

    @remembered
    def _tokens(self) -> Tokens:
        return self.vocab.tokeniser.cut(self.documents)

    def excerpt(self, start: int, stop: int, margin: int) -> Excerpt:
        document = self.document_at(start)
        first = max(int(self.edges[document]) + 1, start - margin)
        last = min(int(self.edges[document + 1]) - self.vocab.markers, stop + margin)
        stretches = (range(first, start), range(start, stop), range(stop, last))
        return Excerpt(document, *([self.token_at(position) for position in stretch] for stretch in stretches))

    def occurrences(self, gram: tuple[int, ...], among: Ints | None = None) -> Ints:
        """The positions at which a sequence of ids starts, optionally only `among` some candidates."""
        starts = np.flatnonzero(self.ids == gram[0]) if among is None else among
        starts = starts[starts <= len(self.ids) - len(gram)]
        for offset, token in enumerate(gram):
            starts = starts[self.ids[starts + offset] == token]
        return starts
