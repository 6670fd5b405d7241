"""Write a model in the ARPA format, which KenLM and other toolkits read. Tokens are spelled by `lm.spelling`."""

from collections.abc import Iterator
from os import PathLike
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lm.arrays import Floats, Ints, chunks
from lm.errors import InputError
from lm.ngram.model import Model
from lm.spelling import spell
from lm.text.vocabulary import EOS

_LOG_OF_ZERO = -99  # the format's convention


def write_arpa(model: Model, path: str | PathLike[str]) -> None:
    pieces = arpa_pieces(model)
    header = next(pieces)  # an unsuitable model is refused before the file is touched
    try:
        with Path(path).open("wb") as file:
            file.write(header)
            file.writelines(pieces)
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}.") from None


def arpa_pieces(model: Model) -> Iterator[bytes]:
    """The file, a piece at a time. Each line is log10 P, an n-gram, and its log10 back-off weight as a context."""
    if not (model.smoothing.interpolates and model.smoothing.sums_to_one):
        raise InputError(
            "ARPA holds interpolated models only. Use Jelinek-Mercer, Witten-Bell, absolute discounting or Kneser-Ney."
        )
    counts, vocabulary = model.training.counts, model.training.vocabulary
    names = [spell(vocabulary[token]) for token in range(vocabulary.bos + 1)]
    if not vocabulary.markers:  # readers insist on </s>, even where it has no probability
        names.append(spell(EOS))
    sizes = [len(names), *(len(counts.level(order)) for order in range(2, model.order + 1))]
    if model.order == 1:  # KenLM insists on a bigram section
        sizes.append(0)
    yield ("\\data\\\n" + "".join(f"ngram {order}={size}\n" for order, size in enumerate(sizes, 1))).encode()

    spellings = pa.array(names, pa.large_string())
    steps = list(model.events(model.training).climb(model.smoothing))
    for order, step in enumerate(steps, start=1):
        probabilities, weights = step.probability, np.ones(len(step.probability))
        if order < model.order:
            weights[counts.level(order + 1).contexts()] = steps[order].reserved / steps[order].total
        if order == 1:  # every token is listed, seen or not
            probabilities, seen_weights, weights = np.zeros(len(names)), weights, np.ones(len(names))
            probabilities[: vocabulary.size] = model.row(model.evidence.chain([]))
            weights[counts.level(1).tokens()] = seen_weights
        yield f"\n\\{order}-grams:\n".encode()
        for chunk in chunks(len(probabilities), 1 << 17):
            grams = np.arange(chunk.start, chunk.stop)
            tokens = grams[:, None] if order == 1 else counts.spell(order, grams)
            yield _lines(spellings, tokens, probabilities[chunk], weights[chunk] if order < len(sizes) else None)
    yield b"\n\\2-grams:\n" * (model.order == 1) + b"\n\\end\\\n"


def _lines(spellings: pa.Array, tokens: Ints, probabilities: Floats, weights: Floats | None) -> bytes:
    space, tab = (pa.scalar(separator, pa.large_string()) for separator in " \t")
    fields = [_log10(probabilities), pc.binary_join_element_wise(*map(spellings.take, tokens.T), space)]
    if weights is not None:
        fields.append(_log10(weights))
    return "\n".join([*pc.binary_join_element_wise(*fields, tab).to_pylist(), ""]).encode()


def _log10(values: Floats) -> pa.Array:
    logs = np.log10(values, out=np.full(len(values), _LOG_OF_ZERO, dtype=float), where=values > 0)
    return pa.array(logs.astype(np.float32)).cast(pa.large_string())
