"""Write a model in the ARPA format, which KenLM and other toolkits read. Tokens are spelled by `lm.spelling`."""

from collections.abc import Iterator
from os import PathLike
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lm.arrays import Floats, Ints, chunks
from lm.errors import InputError
from lm.ngram.model import NgramModel
from lm.spelling import spell
from lm.text.vocabulary import EOS

_LOG_OF_ZERO = -99  # the format's convention


def write_arpa(model: NgramModel, path: str | PathLike[str]) -> None:
    pieces = arpa_pieces(model)
    header = next(pieces)  # an unsuitable model is refused before the file is touched
    try:
        with Path(path).open("wb") as file:
            file.write(header)
            file.writelines(pieces)
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}.") from None


def arpa_pieces(model: NgramModel) -> Iterator[bytes]:
    """The file, a piece at a time. Each line is log10 P, an n-gram, and its log10 back-off weight as a context."""
    if not (isinstance(model, NgramModel) and model.smoothing.interpolates and model.sums_to_one):
        raise InputError(
            "ARPA holds interpolated models only. Use Jelinek-Mercer, Witten-Bell, absolute discounting or Kneser-Ney."
        )
    counts, vocab = model.counted.counts, model.vocab
    names = [spell(vocab[token]) for token in range(vocab.bos + 1)]
    if not vocab.markers:  # readers insist on </s>, even where it has no probability
        names.append(spell(EOS))
    sizes = [len(names), *(len(counts.level(order)) for order in range(2, model.order + 1))]
    if model.order == 1:  # KenLM insists on a bigram section
        sizes.append(0)
    yield ("\\data\\\n" + "".join(f"ngram {order}={size}\n" for order, size in enumerate(sizes, 1))).encode()

    spellings = pa.array(names, pa.large_string())
    estimates = list(model.events(model.training).estimates(model.smoothing))
    for order, estimate in enumerate(estimates, start=1):
        probabilities, weights = estimate.probability, np.ones(len(estimate.probability))
        if order < model.order:
            weights[counts.level(order + 1).contexts()] = estimates[order].reserved / estimates[order].total
        if order == 1:  # every token is listed, seen or not
            probabilities, seen_weights, weights = np.zeros(len(names)), weights, np.ones(len(names))
            probabilities[: vocab.size] = model.row(())
            weights[counts.level(1).tokens()] = seen_weights
        yield f"\n\\{order}-grams:\n".encode()
        for chunk in chunks(len(probabilities), 1 << 17):
            grams = np.arange(chunk.start, chunk.stop)
            tokens = grams[:, None] if order == 1 else counts.token_ids(order, grams)
            yield _lines(spellings, tokens, probabilities[chunk], weights[chunk] if order < len(sizes) else None)
    if model.order == 1:
        yield b"\n\\2-grams:\n"
    yield b"\n\\end\\\n"


def _lines(spellings: pa.Array, tokens: Ints, probabilities: Floats, weights: Floats | None) -> bytes:
    space, tab = (pa.scalar(separator, pa.large_string()) for separator in " \t")
    fields = [_log10(probabilities), pc.binary_join_element_wise(*map(spellings.take, tokens.T), space)]
    if weights is not None:
        fields.append(_log10(weights))
    return "\n".join([*pc.binary_join_element_wise(*fields, tab).to_pylist(), ""]).encode()


def _log10(values: Floats) -> pa.Array:
    logs = np.log10(values, out=np.full(len(values), _LOG_OF_ZERO, dtype=float), where=values > 0)
    return pa.array(logs.astype(np.float32)).cast(pa.large_string())
