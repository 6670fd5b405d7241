"""Give every token an id: the training types in sorted order, then the special tokens."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import compress, repeat

import numpy as np

from lm.arrays import Ints
from lm.errors import InputError, require_number, require_switches, require_text
from lm.text.cutting import Tokens
from lm.text.tokens import Tokeniser

Context = tuple[int, ...]  # token ids, oldest first


class Marker(str):
    """A special token. It prints like text, but a corpus that contains "<eos>" has an ordinary token, not this."""

    __slots__ = ()


BOS, EOS, UNK = Marker("<bos>"), Marker("<eos>"), Marker("<unk>")


class Vocabulary:
    """Ids below `size` can be predicted.

    Above them lie `bos`, which stands between documents with or without markers, and, in a closed
    vocabulary, `unk`, which then only flags a token that has no probability.
    """

    def __init__(self, types: list[str], tokeniser: Tokeniser, markers: bool, unknown: bool) -> None:
        self.types, self.tokeniser, self.markers, self.unknown = types, tokeniser, markers, unknown
        self.eos = len(types) if markers else None
        self.unk = len(types) + markers
        self.bos = self.unk + 1
        self.size = self.unk + unknown
        self._specials = [EOS] * markers + [UNK, BOS]

    @property
    def tokens(self) -> list[str]:
        """A new list of the tokens that can be predicted."""
        return [*self.types, *self._specials[: self.markers + self.unknown]]

    @classmethod
    def learn(cls, tokens: Tokens, tokeniser: Tokeniser, markers: bool, unknown: bool, min_count: int) -> "Vocabulary":
        """The vocabulary of a training text. Types seen fewer than `min_count` times become <unk>."""
        require_number("min_count", min_count, 1, np.inf, whole=True)
        require_switches(markers=markers, unknown=unknown)
        if not len(tokens.codes):
            raise InputError("There is nothing to count: the training text has no tokens.")
        types = tokens.types
        if tokeniser.rules.is_exact:
            if min_count > 1:
                raise InputError("Subwords leave no text unknown, so they take no minimum count. Lower merges instead.")
            unknown = False
        if min_count > 1:
            if not unknown:
                raise InputError("A minimum count turns rare tokens into <unk>, so it needs unknown=True.")
            types = list(compress(types, np.bincount(tokens.codes) >= min_count))
            if not types:
                raise InputError(f"No token occurs {min_count} times. Lower the minimum count.")
        return cls(types, tokeniser, bool(markers), bool(unknown))

    def __getitem__(self, token_id: int) -> str:
        return self.types[token_id] if token_id < len(self.types) else self._specials[token_id - len(self.types)]

    @cached_property
    def _id_by_type(self) -> dict[str, int]:
        return dict(zip(self.types, range(len(self.types)), strict=True))

    def ids(self, types: Sequence[str]) -> Ints:
        """The id of each string, read as ordinary text."""
        id_type = np.min_scalar_type(self.bos)
        if types is self.types:
            return np.arange(len(types), dtype=id_type)
        return np.fromiter(self._looked_up(types), dtype=id_type, count=len(types))

    def _looked_up(self, types: Sequence[str]) -> Iterable[int]:
        if self.tokeniser.rules.is_exact:  # a pretrained model has its types in an order of its own
            return map(self._id_by_type.get, types, repeat(self.unk))
        # For a million words, a dictionary would take more memory than the words do.
        known, places = self.types, zip(map(bisect_left, repeat(self.types), types), types, strict=True)
        return (at if at < len(known) and known[at] == each else self.unk for at, each in places)

    def encode(self, text: str) -> list[int]:
        return self.ids(self.tokeniser.tokens(text)).tolist() if text else []

    def history(self, document_so_far: str) -> list[int]:
        """The ids that precede the next token of a document."""
        require_text("The text so far", document_so_far)
        is_start = isinstance(document_so_far, Marker) and document_so_far == BOS
        return [self.bos] * self.markers + ([] if is_start else self.encode(document_so_far))

    def id_of(self, token: str) -> int:
        """The id of one token. "<eos>" means the marker unless the corpus has an ordinary token spelled so."""
        require_text("A token", token)
        (known,) = self._looked_up([token])
        if token in self._specials and (isinstance(token, Marker) or known == self.unk):
            return len(self.types) + self._specials.index(Marker(token))
        if isinstance(token, Marker):
            raise InputError(f"This model has no {token}, because it was fitted with markers=False.")
        ids = [known] if known != self.unk else self.encode(token)
        if len(ids) != 1:
            raise InputError(f"{token!r} is {len(ids)} tokens when the unit is {self.tokeniser.unit!r}. Give one.")
        return ids[0]
