"""The ways to cut text into tokens. A new one is a class, and a line of UNITS in tokens.py."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lm.arrays import Ints, chunks, ranges, sum_between
from lm.memo import remembered
from lm.text.spacing import Spacing, sample_passages
from lm.text.words import ZERO_WIDTH_SPACE, words_and_signs


@dataclass(frozen=True)
class Tokens:
    """Tokenised documents, end to end: token i is `types[codes[i]]`."""

    types: list[str]  # distinct and sorted
    codes: Ints
    lengths: Ints  # tokens in each document


class Unit(ABC):
    keeps_spaces: ClassVar[bool] = False  # True: whitespace is in the tokens, not between them
    is_exact: ClassVar[bool] = False  # True: it has tokens for any text, and takes text as it is, uncleaned
    word_break: ClassVar[str] = ""  # what the zero-width space between two Thai or Khmer words becomes
    shortest_copy: ClassVar[int]  # any model repeats short stretches, so fewer tokens than this are not copying

    def learn(self, documents: list[str], merges: int | None = None) -> "Unit":
        """This unit, with whatever it takes from the training part."""
        return self

    @abstractmethod
    def cut(self, documents: list[str]) -> Tokens: ...

    @abstractmethod
    def gaps(self, tokens: Sequence[str]) -> list[str]:
        """What separates each token from the one before it in running text."""

    def gaps_after(self, text: str, tokens: Sequence[str]) -> list[str]:
        """The gaps of tokens that continue a text."""
        return self.gaps([text, *tokens])[1:]

    def written(self, tokens: Sequence[str]) -> Sequence[str]:
        """What each token adds to running text."""
        return tokens

    def counts_towards_copy(self, token: str) -> bool:
        return True


class Characters(Unit):
    keeps_spaces = True
    shortest_copy = 20

    def cut(self, documents: list[str]) -> Tokens:
        points = np.frombuffer("".join(documents).encode("utf-32-le"), dtype=np.uint32)
        occurs = np.zeros(int(points.max(initial=0)) + 1, dtype=bool)
        for chunk in chunks(len(points), 1 << 16):
            occurs[points[chunk].astype(np.intp)] = True
        alphabet = np.flatnonzero(occurs)
        code_of = np.zeros(len(occurs), dtype=np.min_scalar_type(len(alphabet)))
        code_of[alphabet] = np.arange(len(alphabet))
        lengths = np.fromiter(map(len, documents), dtype=np.int64, count=len(documents))
        codes = np.empty(len(points), dtype=code_of.dtype)
        for chunk in chunks(len(points), 1 << 16):
            code_of.take(points[chunk], out=codes[chunk], mode="clip")
        return Tokens(list(map(chr, alphabet.tolist())), codes, lengths)

    def gaps(self, tokens: Sequence[str]) -> list[str]:
        return [""] * len(tokens)


class Words(Unit):
    """Words and punctuation marks."""

    word_break = ZERO_WIDTH_SPACE
    shortest_copy = 6

    def __init__(self, passages: Sequence[str] = ()) -> None:
        self._passages = passages

    def learn(self, documents: list[str], merges: int | None = None) -> "Words":
        return Words(sample_passages(documents))

    @remembered
    def _spacing(self) -> Spacing:
        """Learned when text is first written, as counting and scoring have no use for it."""
        return Spacing.learn(self._passages)

    def cut(self, documents: list[str]) -> Tokens:
        return _cut_at_whitespace(documents, words_and_signs)

    def gaps(self, tokens: Sequence[str]) -> list[str]:
        return self._spacing().gaps(tokens)

    def gaps_after(self, text: str, tokens: Sequence[str]) -> list[str]:
        return self._spacing().gaps(tokens, text)

    def counts_towards_copy(self, token: str) -> bool:
        return any(map(str.isalnum, token))


class SpaceSeparated(Unit):
    word_break = " "
    shortest_copy = 5

    def cut(self, documents: list[str]) -> Tokens:
        return _cut_at_whitespace(documents, None)

    def gaps(self, tokens: Sequence[str]) -> list[str]:
        return [" " if at else "" for at in range(len(tokens))]


def _cut_at_whitespace(documents: list[str], cut_piece: Callable[[str], list[str]] | None) -> Tokens:
    """Split at whitespace, then cut each distinct piece once, however often it occurs."""
    types, codes, edges = _pieces(documents)
    if cut_piece or pc.any(pc.equal(pc.binary_length(types), 0)).as_py():  # outer whitespace leaves empty pieces
        parts = pa.array(map(cut_piece or str.split, types.to_pylist()), pa.list_(pa.large_string()))
        starts, spellings = parts.offsets.to_numpy(), parts.flatten().dictionary_encode()
        types, rank = _sorted(spellings.dictionary)
        sizes = np.diff(starts).take(codes)
        codes = rank.take(spellings.indices.to_numpy()).take(ranges(starts.take(codes), sizes))
        tokens = Tokens(types, codes, sum_between(sizes, edges))
    else:
        types, rank = _sorted(types)
        tokens = Tokens(types, rank.take(codes), np.diff(edges))
    if len(codes) > 1 << 21:  # Arrow would hold on to hundreds of megabytes that counting needs
        pa.default_memory_pool().release_unused()
    return tokens


def _sorted(types: pa.Array) -> tuple[list[str], Ints]:
    """The strings in order, and the place that each one takes."""
    order = pc.sort_indices(types)
    rank = np.empty(len(types), dtype=np.int32)
    rank[order.to_numpy()] = np.arange(len(types))
    return types.take(order).to_pylist(), rank


def _pieces(documents: list[str]) -> tuple[pa.Array, Ints, Ints]:
    """The distinct pieces between whitespace, the index of each piece among them, and where documents start."""
    # Arrow looks one character past a string that ends in whitespace, so the last one needs something after it.
    pieces = pc.utf8_split_whitespace(pa.array([*documents, "."], pa.large_string())[:-1])
    encoded = pieces.flatten().dictionary_encode()
    return encoded.dictionary, encoded.indices.to_numpy(), pieces.offsets.to_numpy()
