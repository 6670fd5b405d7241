"""Cut many documents into tokens quickly: by array operations, and by cutting each distinct piece only once."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import accumulate, chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lm.arrays import Flags, Ints, chunks, edges_of, ranges, sum_between
from lm.effort import announce
from lm.parallel import CHUNK, by_chunks, in_threads, shares
from lm.text.arrow import numbers, strings, utf8
from lm.text.words import sure_edges, words_and_signs

BATCH = 1 << 15  # documents
_SHORT = 2000  # bytes; fewer are quicker to cut one by one


@dataclass(frozen=True)
class Tokens:
    """Tokenised documents, end to end: token i is `types[codes[i]]`."""

    types: list[str]  # distinct and sorted
    codes: Ints
    lengths: Ints  # tokens in each document


@dataclass(frozen=True)
class Pieces:
    """Documents as pieces that are yet to be cut, end to end: piece i is `distinct[codes[i]]`."""

    distinct: pa.Array
    codes: Ints
    edges: Ints  # where each document starts, then the end

    @classmethod
    def of(cls, pieces: pa.Array, edges: Ints) -> "Pieces":
        encoded = pieces.dictionary_encode()
        return cls(encoded.dictionary, numbers(encoded.indices), edges)


def cut_into_characters(documents: list[str]) -> Tokens:
    text = "".join(documents)

    def points(chunk: slice) -> Ints:
        return np.frombuffer(text[chunk].encode("utf-32-le"), dtype=np.uint32)

    found = in_threads(lambda chunk: np.flatnonzero(np.bincount(points(chunk)) > 0), shares(len(text), 2 * CHUNK))
    alphabet = np.unique(np.concatenate(list(found)))
    code_of = np.zeros(alphabet.max(initial=0) + 1, dtype=np.min_scalar_type(len(alphabet)))
    code_of[alphabet] = np.arange(len(alphabet))
    codes = by_chunks(len(text), code_of.dtype, lambda chunk: code_of.take(points(chunk)))
    lengths = np.fromiter(map(len, documents), dtype=np.int64, count=len(documents))
    return Tokens(list(map(chr, alphabet.tolist())), codes, lengths)


def cut_at_whitespace(documents: list[str]) -> Tokens:
    if _are_short(documents):
        return _listed([each.split() for each in documents])
    return cut_by_pieces(documents, b" ", _gap_ends, lambda pieces: _with_sorted_types(_between_whitespace(pieces)))


def cut_into_words(documents: list[str]) -> Tokens:
    if _are_short(documents):
        return _listed([[word for piece in each.split() for word in words_and_signs(piece)] for each in documents])
    return cut_by_pieces(
        documents,
        b" ",
        lambda text: _gap_ends(text) | sure_edges(text),
        lambda pieces: cut_each(_between_whitespace(pieces), words_and_signs),
    )


def _are_short(documents: list[str]) -> bool:
    """Encoding also refuses half of a surrogate pair, as it does for long ones."""
    return all(size < _SHORT for size in accumulate(len(each[:_SHORT].encode()) + 1 for each in documents))


def _listed(documents: list[list[str]]) -> Tokens:
    tokens = list(chain.from_iterable(documents))
    code_of = {token: code for code, token in enumerate(sorted(set(tokens)))}
    codes = np.array([code_of[token] for token in tokens], dtype=np.int32)
    return Tokens(list(code_of), codes, np.array(list(map(len, documents)), dtype=np.int64))


def cut_by_pieces(
    documents: list[str], end: bytes, edges_within: Callable[[Ints], Flags], cut_distinct: Callable[[pa.Array], Tokens]
) -> Tokens:
    """Break batches of documents into pieces that no token crosses, and cut only each batch's distinct pieces.

    `end` is added to each document's UTF-8, and `edges_within` flags the neighbouring bytes to break between.
    """
    parts = shares(len(documents), BATCH)
    batches = list(in_threads(lambda part: _pieces(documents[part], end, edges_within), parts))
    announce(150 * sum(len(each.distinct) for each in batches))
    tokens = replaced(batches, cut_distinct(pa.concat_arrays([each.distinct for each in batches])))
    if len(tokens.codes) > 1 << 19:  # Arrow would hold on to memory that counting needs
        del batches
        pa.default_memory_pool().release_unused()
    return tokens


def cut_each(pieces: Pieces, cut_piece: Callable[[str], list[str]]) -> Tokens:
    """Documents cut by calling `cut_piece` on each distinct piece."""
    announce(max(400 * len(pieces.distinct), 60 * pieces.distinct.nbytes))
    parts: list[str] = []
    edges = [0]
    for piece in pieces.distinct.to_pylist():
        parts += cut_piece(piece)
        edges.append(len(parts))
    return replaced([pieces], _with_sorted_types(Pieces.of(strings(*utf8(parts)), np.array(edges))))


def replaced(batches: list[Pieces], cut: Tokens) -> Tokens:
    """Each piece replaced by its tokens. The documents of `cut` are all the batches' distinct pieces."""
    starts = cut.lengths.cumsum() - cut.lengths

    def replace(batch: Pieces, first: int) -> tuple[Ints, Ints]:
        own = slice(first, first + len(batch.distinct))
        if (cut.lengths[own] == 1).all():
            return cut.codes[starts[own]].take(batch.codes), np.diff(batch.edges)
        sizes = cut.lengths[own].take(batch.codes)
        return cut.codes.take(ranges(starts[own].take(batch.codes), sizes)), sum_between(sizes, batch.edges)

    firsts = accumulate((len(each.distinct) for each in batches), initial=0)
    codes, lengths = zip(*in_threads(lambda each: replace(*each), zip(batches, firsts, strict=False)), strict=True)
    return Tokens(cut.types, np.concatenate(codes), np.concatenate(lengths, dtype=np.int64))


def _with_sorted_types(pieces: Pieces) -> Tokens:
    order = pc.sort_indices(pieces.distinct)
    rank = np.empty(len(order), dtype=np.int32)
    rank[numbers(order)] = np.arange(len(order))
    return Tokens(pieces.distinct.take(order).to_pylist(), rank.take(pieces.codes), np.diff(pieces.edges))


def _pieces(documents: list[str], end: bytes, edges_within: Callable[[Ints], Flags]) -> Pieces:
    text, document_edges = utf8(documents, end)
    is_edge = np.empty(len(text) + 1, dtype=bool)
    for chunk in chunks(len(text) - 1, 4 * CHUNK):
        is_edge[1:][chunk] = edges_within(np.frombuffer(text, np.uint8)[chunk.start : chunk.stop + 1])
    is_edge[document_edges] = True
    edges = np.flatnonzero(is_edge)
    return Pieces.of(strings(text, edges), edges.searchsorted(document_edges))


def _gap_ends(text: Ints) -> Flags:
    """Leaving the spaces and line ends on the words saves copying the text."""
    is_gap = (text == ord(" ")) | (text == ord("\n"))
    return is_gap[:-1] > is_gap[1:]


def _between_whitespace(texts: pa.Array) -> Pieces:
    """What `str.split` makes of each text."""
    # Arrow looks one character past a string that ends in whitespace, so the last one needs something after it.
    parts = pc.utf8_split_whitespace(pa.concat_arrays([texts, strings(*utf8("."))])[:-1])
    pieces = parts.flatten()
    is_filled = pc.binary_length(pieces).cast(pa.bool_())  # outer whitespace leaves empty pieces
    return Pieces.of(pieces.filter(is_filled), edges_of(numbers(is_filled.cast(pa.int8())))[numbers(parts.offsets)])
