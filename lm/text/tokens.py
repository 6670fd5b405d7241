"""Cut text into tokens.

>>> Tokeniser("word", lowercase=True).tokens("Don't stop, Zoë!")
["don't", 'stop', ',', 'zoë', '!']
"""

import string
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import regex

from lm.arrays import Ints, ranges, sum_between
from lm.errors import InputError, require_switches, require_text

UNITS = ("char", "word", "whitespace")
SIMPLE_ALPHABET = string.ascii_letters + string.digits + " \n,.!?'-"  # 70 symbols

# A word keeps its combining marks (part of \w here) and inner apostrophes; any other visible sign stands alone.
_WORD_OR_SIGN = regex.compile(r"\w+(?:['’]\w+)*|\X")
_CLOSING_SIGNS = frozenset(".,;:!?)]}”’…")


@dataclass(frozen=True)
class Tokens:
    """Tokenised documents, end to end: token i is `types[codes[i]]`."""

    types: list[str]  # distinct and sorted
    codes: Ints
    lengths: Ints  # tokens in each document


@dataclass(frozen=True)
class Tokeniser:
    unit: str = "char"
    lowercase: bool = False
    alphabet: str | None = None  # if given, every other character is dropped

    def __post_init__(self) -> None:
        if self.unit not in UNITS:
            raise InputError(f"unit must be one of {', '.join(map(repr, UNITS))}, not {self.unit!r}.")
        require_switches(lowercase=self.lowercase)
        if self.alphabet is not None:
            require_text("alphabet", self.alphabet)
            if not self.alphabet:
                raise InputError("The alphabet is empty. Use None to keep every character.")

    def normalise(self, documents: Sequence[str]) -> list[str]:
        if self.lowercase:
            documents = [document.lower() for document in documents]
        normal = [unicodedata.normalize("NFC", document) for document in documents]
        if self.alphabet is None:
            return normal
        kept = regex.escape(unicodedata.normalize("NFC", self.alphabet)) + ("" if self.unit == "char" else r"\s")
        others = regex.compile(f"[^{kept}]+")
        return [others.sub("", document) for document in normal]

    def cut(self, documents: Sequence[str]) -> Tokens:
        normal = self.normalise(documents)
        try:
            return _characters(normal) if self.unit == "char" else _words(normal, self.unit == "word")
        except UnicodeEncodeError as error:
            raise InputError("The text holds half of a surrogate pair, which is not a character.") from error

    def tokens(self, text: str) -> list[str]:
        cut = self.cut([text])
        return [cut.types[code] for code in cut.codes.tolist()]

    def gap_before(self, token: str) -> str:
        """What separates a token from the one before it in running text."""
        return "" if self.unit == "char" or (self.unit == "word" and token in _CLOSING_SIGNS) else " "

    def join(self, tokens: Sequence[str]) -> str:
        return "".join(self.gap_before(token) + token if index else token for index, token in enumerate(tokens))


def _characters(documents: list[str]) -> Tokens:
    points = np.frombuffer("".join(documents).encode("utf-32-le"), dtype=np.uint32)
    occurs = np.zeros(int(points.max(initial=0)) + 1, dtype=bool)
    occurs[points] = True
    alphabet = np.flatnonzero(occurs)
    code_of = np.zeros(len(occurs), dtype=np.min_scalar_type(len(alphabet)))
    code_of[alphabet] = np.arange(len(alphabet))
    lengths = np.fromiter(map(len, documents), dtype=np.int64, count=len(documents))
    return Tokens(list(map(chr, alphabet.tolist())), code_of[points], lengths)


def _words(documents: list[str], split_signs: bool) -> Tokens:
    """Split at whitespace, then cut each distinct piece once, however often it occurs."""
    types, codes, edges = _pieces(documents)
    if split_signs or pc.any(pc.equal(pc.binary_length(types), 0)).as_py():  # outer whitespace leaves empty pieces
        cut = _WORD_OR_SIGN.findall if split_signs else str.split
        parts = pa.array(map(cut, types.to_pylist()), pa.list_(pa.large_string()))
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
