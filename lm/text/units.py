"""The ways to cut text into tokens. A new one is a class here and a line in UNITS."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import regex

from lm.arrays import Ints, ranges, sum_between

# A word keeps its combining marks (part of \w here) and inner apostrophes; any other visible sign stands alone.
_WORD_OR_SIGN = regex.compile(r"\w+(?:['’]\w+)*|\X")
_CLOSING_SIGNS = frozenset(".,;:!?)]}”’…")


@dataclass(frozen=True)
class Tokens:
    """Tokenised documents, end to end: token i is `types[codes[i]]`."""

    types: list[str]  # distinct and sorted
    codes: Ints
    lengths: Ints  # tokens in each document


class Unit(ABC):
    keeps_spaces: ClassVar[bool] = False  # True: whitespace is in the tokens, not between them
    shortest_copy: ClassVar[int]  # any model repeats short stretches, so fewer tokens than this are not copying

    def learn(self, documents: list[str]) -> "Unit":
        """This unit, with whatever it takes from the training part."""
        return self

    @abstractmethod
    def cut(self, documents: list[str]) -> Tokens: ...

    @abstractmethod
    def gaps(self, tokens: Sequence[str]) -> list[str]:
        """What separates each token from the one before it in running text."""

    def counts_towards_copy(self, token: str) -> bool:
        return True


class Characters(Unit):
    keeps_spaces = True
    shortest_copy = 20

    def cut(self, documents: list[str]) -> Tokens:
        points = np.frombuffer("".join(documents).encode("utf-32-le"), dtype=np.uint32)
        occurs = np.zeros(int(points.max(initial=0)) + 1, dtype=bool)
        occurs[points] = True
        alphabet = np.flatnonzero(occurs)
        code_of = np.zeros(len(occurs), dtype=np.min_scalar_type(len(alphabet)))
        code_of[alphabet] = np.arange(len(alphabet))
        lengths = np.fromiter(map(len, documents), dtype=np.int64, count=len(documents))
        return Tokens(list(map(chr, alphabet.tolist())), code_of[points], lengths)

    def gaps(self, tokens: Sequence[str]) -> list[str]:
        return [""] * len(tokens)


class Words(Unit):
    """Words and punctuation marks."""

    shortest_copy = 6

    def cut(self, documents: list[str]) -> Tokens:
        return _cut_at_whitespace(documents, _WORD_OR_SIGN.findall)

    def gaps(self, tokens: Sequence[str]) -> list[str]:
        return ["" if not at or token in _CLOSING_SIGNS else " " for at, token in enumerate(tokens)]

    def counts_towards_copy(self, token: str) -> bool:
        return any(map(str.isalnum, token))


class SpaceSeparated(Unit):
    shortest_copy = 5

    def cut(self, documents: list[str]) -> Tokens:
        return _cut_at_whitespace(documents, None)

    def gaps(self, tokens: Sequence[str]) -> list[str]:
        return [" " if at else "" for at in range(len(tokens))]


UNITS: dict[str, Unit] = {"char": Characters(), "word": Words(), "whitespace": SpaceSeparated()}


def _cut_at_whitespace(documents: list[str], cut_piece: Callable[[str], list[str]] | None) -> Tokens:
    """Split at whitespace, then cut each distinct piece once, however often it occurs."""
    types, codes, edges = _pieces(documents)
    if cut_piece or pc.any(pc.equal(pc.binary_length(types), 0)).as_py():  # outer whitespace leaves empty pieces
        parts = pa.array(map(cut_piece or str.split, types.to_pylist()), pa.list_(pa.large_string()))
        starts, spellings = parts.offsets.to_numpy(), parts.flatten().dictionary_encode()
        sizes = np.diff(starts)[codes]
        types, codes = spellings.dictionary, spellings.indices.to_numpy()[ranges(starts[codes], sizes)]
        lengths = sum_between(sizes, edges)
    else:
        lengths = np.diff(edges)
    order = pc.sort_indices(types)
    rank = np.empty(len(types), dtype=np.int32)
    rank[order.to_numpy()] = np.arange(len(types))
    tokens = Tokens(types.take(order).to_pylist(), rank[codes], lengths)
    if len(codes) > 1 << 21:  # Arrow would hold on to hundreds of megabytes that counting needs
        pa.default_memory_pool().release_unused()
    return tokens


def _pieces(documents: list[str]) -> tuple[pa.Array, Ints, Ints]:
    """The distinct pieces between whitespace, the index of each piece among them, and where documents start."""
    pieces = pc.utf8_split_whitespace(pa.array(documents, pa.large_string()))
    encoded = pieces.flatten().dictionary_encode()
    return encoded.dictionary, encoded.indices.to_numpy(), pieces.offsets.to_numpy()
