"""The host's transformer as a model. Whatever it has not answered yet raises NotYetError, and is worked on."""

import functools
import threading
from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

import numpy as np

import lm
from lm.arrays import Floats
from lm.errors import InputError
from lm.experiments.ruler import Ruler
from lm.memo import Recent
from lm.neural.card import Card
from lm.sampling import Writer
from lm.seeds import numbered_seed
from lm.text.vocabulary import Context
from ngram_explorer.results.inference import NotYetError, Queue
from ngram_explorer.storage.pretrained import installed
from ngram_explorer.storage.visitors import Visitor

HOW_TO_ADD = "To see a real transformer here, whoever runs the app can add one: python run.py transformer"
MOST_TOKENS = 400  # in a prompt or a sentence, so that no one request holds up the queue
_LIBRARY_BYTES = 400 * 2**20
_BYTES_AT_ONCE = 600  # of documents that are scored in one request


class _Queued:
    """A `Network` in another process."""

    def __init__(self, queue: Queue) -> None:
        self._queue = queue

    def row(self, sequence: Context) -> Floats:
        return self._queue.ask("row", sequence)

    def losses(self, sequences: tuple[Context, ...], ends: tuple[int, ...]) -> list[Floats]:
        return self._queue.ask("losses", sequences, ends)


class Writing(NamedTuple):
    sample: lm.Sample  # so far
    waiting: NotYetError | None  # None: that is all


class Transformer:
    def __init__(self, card: Card) -> None:
        self.model = lm.Pretrained(card, _Queued(Queue(card.folder, size=4 * card.parameter_count + _LIBRARY_BYTES)))
        self.title = card.name.replace("\\", "/").rstrip("/").rpartition("/")[2]
        self._writers: Recent[tuple[Writer, threading.Lock]] = Recent(1024)

    def require_short(self, text: str) -> None:
        if (tokens := len(self.model.vocab.encode(text))) > MOST_TOKENS:
            raise InputError(f"The transformer takes up to {MOST_TOKENS} tokens, and that is {tokens:,}. Shorten it.")

    def write(self, seed: int, decoding: lm.Decoding, prompt: str, tokens: int, picks: Mapping[int, int]) -> Writing:
        """As far as the answers go. Each call goes on from the last, so streaming never draws a token twice."""
        self.require_short(prompt)
        key = (seed, decoding, prompt, tuple(picks.items()))
        writer, in_use = self._writers.get(
            key, lambda: (self.model.writer(numbered_seed(seed, 0), decoding, prompt, picks), threading.Lock())
        )
        with in_use:
            try:
                return Writing(writer.write(tokens), None)
            except NotYetError as waiting:
                return Writing(writer.write(len(writer.draws)), waiting)

    def bits(self, ruler: Ruler) -> Floats:
        """Of each document. They are asked for a few at a time, so that others get their turns in between."""
        model = self.model.for_documents(ruler.documents)
        sizes = np.cumsum([len(each.encode()) + 1 for each in ruler.documents]) // _BYTES_AT_ONCE
        batches = [[ruler.documents[at] for at in np.flatnonzero(sizes == size)] for size in np.unique(sizes)]
        bits: list[Floats] = []
        for at, batch in enumerate(batches):
            try:
                bits.append(ruler.bits(model, model.encode(batch)))
            except NotYetError:
                for following in batches[at + 1 : at + 2]:  # so that it has the next to go on with
                    with suppress(NotYetError):
                        model.score(following)
                raise NotYetError(f"Scoring: {at / len(batches):.0%} done.", 0.5) from None
        return np.concatenate(bits)


_transformer_for = functools.lru_cache(maxsize=1)(Transformer)
_OPENING = threading.Lock()


def transformer() -> Transformer:
    if not (found := installed()):
        raise InputError(HOW_TO_ADD)
    with _OPENING:
        return _transformer_for(found.card)


def may_prompt(visitor: Visitor) -> bool:
    found = installed()
    return found is not None and (found.is_open or bool(visitor.recall("host", "")))
