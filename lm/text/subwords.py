"""Byte-pair tokens: start from the 256 bytes, and merge the commonest pair of neighbours again and again.

>>> unit = Subwords().learn(["low lower lowest"], merges=3)
>>> unit.split("slow low é")
['s', 'low', ' low', ' ', '<0xC3>', '<0xA9>']
"""

import codecs
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np
import pyarrow as pa
import regex
from tokenizers import Tokenizer, models, pre_tokenizers, trainers

from lm.arrays import Flags, Ints, chunks, edges_of
from lm.effort import announce
from lm.text.arrow import strings, utf8
from lm.text.cutting import Pieces, Tokens, cut_by_pieces, cut_each, replaced
from lm.text.splitting import in_passages
from lm.text.units import Unit

BYTES = 256
USUAL_MERGES, MOST_MERGES = 1000, 50_000

# No merge crosses the edge of a word, a number, or a run of signs or of whitespace. A space goes with what follows.
_STRETCHES = regex.compile(r" ?[\p{L}\p{M}]{1,32}| ?\p{N}{1,32}| ?[^\s\p{L}\p{M}\p{N}]{1,32}|\s{1,32}(?!\S)|\s")
_MAY_END_WHITESPACE = np.isin(range(BYTES), [chr(at).encode()[-1] for at in range(0x3001) if chr(at).isspace()])
_PASSAGE = 5000  # characters; pairs are counted within passages
_MOST_STRETCHES = 1000  # in one string, as the library needs a hundred times its size
_LOOSE_BYTE = re.compile(r"<0x([0-9A-F]{2})>")
_UNDECODED = {0xDC00 + byte: f"<0x{byte:02X}>" for byte in range(128, BYTES)}

# The library writes each byte as a printable character: itself if it is one, and otherwise a stand-in, such as Ġ.
_PRINTABLE = [*range(33, 127), *range(161, 173), *range(174, BYTES)]
_STOOD_FOR = dict(enumerate(sorted(set(range(BYTES)).difference(_PRINTABLE)), start=BYTES))
_STAND_INS = {byte: stand_in for stand_in, byte in _STOOD_FOR.items()}


def readable(library_token: str) -> str:
    """As text. A byte that is only part of a character is written like <0xC3>."""
    return library_token.translate(_STOOD_FOR).encode("latin-1").decode(errors="surrogateescape").translate(_UNDECODED)


def as_bytes(token: str) -> bytes:
    parts = _LOOSE_BYTE.split(token)
    return b"".join(bytes.fromhex(part) if at % 2 else part.encode() for at, part in enumerate(parts))


class ByteTokens(Unit):
    """Tokens that are runs of bytes. Any text can be cut into them, and they join to give it back exactly."""

    keeps_spaces = is_exact = True
    shortest_copy = 10

    def gaps(self, tokens: Sequence[str]) -> list[str]:
        return [""] * len(tokens)

    def written(self, tokens: Sequence[str]) -> Sequence[str]:
        """A character comes with its last byte. Bytes that make no character are written as U+FFFD."""
        decoder = codecs.getincrementaldecoder("utf-8")("replace")
        texts = [decoder.decode(as_bytes(token), at == len(tokens)) for at, token in enumerate(tokens, start=1)]
        return [token if token == text else text for token, text in zip(tokens, texts, strict=True)]  # keeps a Marker


@dataclass(frozen=True)
class Merge:
    left: str
    right: str
    token: str


class Subwords(ByteTokens):
    def __init__(self, pairs: Sequence[tuple[str, str]] = ()) -> None:
        """`pairs` are the merges in order, as the library writes them."""
        self._pairs = pairs
        spellings = {*pre_tokenizers.ByteLevel.alphabet(), *map("".join, pairs)}
        ordered = sorted((readable(each), each) for each in spellings)
        self.types = [token for token, _ in ordered]
        self._byte_counts = np.array([len(each) for _, each in ordered])
        self._library = _tokenizer(models.BPE({each: at for at, (_, each) in enumerate(ordered)}, list(pairs)))

    def learn(self, documents: list[str], merges: int | None = None) -> "Subwords":
        """It stops early if no pair occurs twice."""
        trainer = trainers.BpeTrainer(
            vocab_size=BYTES + (USUAL_MERGES if merges is None else merges),
            min_frequency=2,
            initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
            show_progress=False,
        )
        learner = _tokenizer(models.BPE())
        stretches = _stretches(in_passages(documents, _PASSAGE, may_end=r"(?<=\S)(?= )"))
        announce(lambda: 90 * sum(map(len, stretches.types)))
        learner.train_from_iterator(_listed_for_learning(stretches), trainer)
        return Subwords([(left, right) for left, right in json.loads(learner.to_str())["model"]["merges"]])

    @cached_property
    def merges(self) -> list[Merge]:
        return [Merge(readable(left), readable(right), readable(left + right)) for left, right in self._pairs]

    def cut(self, documents: list[str]) -> Tokens:
        """Each distinct stretch is cut once, however often it occurs."""
        stretches = _stretches(documents)
        written = list(map(_for_library, stretches.types))
        batches = ["".join(written[batch]) for batch in chunks(len(written), _MOST_STRETCHES)]
        codes = np.fromiter(
            chain.from_iterable(each.ids for each in self._library.encode_batch_fast(batches)), np.uint16
        )
        stretch_ends = np.cumsum([len(each) - 1 for each in written], dtype=np.int64)
        lengths = np.diff(self._byte_counts[codes].cumsum().searchsorted(stretch_ends, "right"), prepend=0)
        pieces = Pieces(strings(*utf8(stretches.types)), stretches.codes, edges_of(stretches.lengths))
        return replaced([pieces], Tokens(self.types, codes, lengths))

    @cached_property
    def ranks(self) -> dict[str, int]:
        """Which merge made each token, counted from 1."""
        return {merge.token: rank for rank, merge in enumerate(self.merges, start=1)}

    def split(self, text: str, merges: int = MOST_MERGES) -> list[str]:
        """The text's tokens as they were after so many merges: every later one is undone."""

        def parts(token: str) -> list[str]:
            if (rank := self.ranks.get(token, 0)) <= merges:
                return [token]
            return parts(self.merges[rank - 1].left) + parts(self.merges[rank - 1].right)

        return [part for code in self.cut([text]).codes.tolist() for part in parts(self.types[code])]

    def merge_counts(self, frequencies: Ints) -> Ints:
        """How often each merge applied in a text: as often as its token is left there, or went into a later merge."""
        made = dict(zip(self.types, frequencies.tolist(), strict=False))
        for merge in reversed(self.merges):
            made[merge.left] += made[merge.token]
            made[merge.right] += made[merge.token]
        return np.array([made[merge.token] for merge in self.merges], dtype=np.int64)


def _tokenizer(model: models.BPE) -> Tokenizer:
    """It reads stretches as `_for_library` writes them."""
    tokenizer = Tokenizer(model)
    tokenizer.pre_tokenizer = pre_tokenizers.CharDelimiterSplit(" ")
    return tokenizer


def _for_library(stretch: str) -> str:
    """A character for each byte, and then a space."""
    return stretch.encode().decode("latin-1").translate(_STAND_INS) + " "


def _stretches(documents: list[str]) -> Tokens:
    """The documents with whole stretches as their tokens."""

    def word_ends(text: Ints) -> Flags:
        """A stretch starts at every space that follows something visible."""
        return (text[1:] == ord(" ")) & ~_MAY_END_WHITESPACE.take(text[:-1])

    def cut_distinct(pieces: pa.Array) -> Tokens:
        return cut_each(Pieces.of(pieces, np.arange(len(pieces) + 1)), _STRETCHES.findall)

    return cut_by_pieces(documents, b"", word_ends, cut_distinct)


def _listed_for_learning(stretches: Tokens) -> Iterator[str]:
    """Each stretch as often as it occurs, since the library takes no counts."""
    for stretch, count in zip(stretches.types, np.bincount(stretches.codes).tolist(), strict=True):
        written = _for_library(stretch)
        for start in range(0, count, _MOST_STRETCHES):
            yield written * min(count - start, _MOST_STRETCHES)
