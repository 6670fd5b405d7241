"""A vocabulary and some weights as a language model."""

from collections.abc import Sequence

import numpy as np

from lm.arrays import MISSING, Floats, Ints, chunks
from lm.errors import InputError
from lm.model import Model
from lm.neural.examples import as_rows, contexts_at
from lm.neural.network import forward
from lm.neural.softmax import cross_entropy, softmax
from lm.neural.weights import Weights
from lm.text.encoded import Text
from lm.text.vocabulary import Context, Vocabulary


def logits_after(weights: Weights, contexts: Ints) -> Floats:
    if "logits" in weights:
        return weights["logits"][contexts[:, 0]] * (contexts != MISSING)
    return forward(weights, contexts)[2]


def losses_after(weights: Weights, contexts: Ints, tokens: Ints) -> Floats:
    losses = np.empty(len(tokens))
    for chunk in chunks(len(tokens), _contexts_at_once(weights)):
        losses[chunk] = cross_entropy(logits_after(weights, contexts[chunk]), tokens[chunk])
    return losses


def _contexts_at_once(weights: Weights) -> int:
    """Few enough that no layer takes much memory."""
    widest = max(
        weights["logits"].shape if "logits" in weights else (*weights["hidden"].shape, *weights["output"].shape)
    )
    return max(32, 2**17 // widest)


class LearnedModel(Model):
    """The table or the network, whichever the weights belong to."""

    def __init__(self, vocab: Vocabulary, weights: Weights) -> None:
        self.weights, self.is_table = weights, "logits" in weights
        rows, width = weights["logits" if self.is_table else "embeddings"].shape
        if rows != vocab.size + 1:
            raise InputError("Those weights were learned with another vocabulary.")
        super().__init__(vocab, context_length=1 if self.is_table else len(weights["hidden"]) // width)

    def __repr__(self) -> str:
        return f"LearnedModel(context={self.context_length}, parameters={self.parameter_count}, V={self.vocab.size})"

    @property
    def parameter_count(self) -> int:
        return sum(array.size for array in self.weights.values())

    def row(self, context: Context) -> Floats:
        return self._whole_rows([context])[0]

    def rows(self, contexts: Sequence[Context], tokens: Sequence[int] | Ints) -> Floats:
        columns = np.asarray(tokens, dtype=np.int64)
        known = columns < self.vocab.size
        table = np.zeros((len(contexts), len(columns)))
        for chunk in chunks(len(contexts), _contexts_at_once(self.weights)):
            table[chunk, known] = self._whole_rows(contexts[chunk])[:, columns[known]]
        return table

    def _whole_rows(self, contexts: Sequence[Context]) -> Floats:
        padding = (self.vocab.bos,) * self.context_length
        padded = np.array([self.context((*padding, *context)) for context in contexts])
        return softmax(logits_after(self.weights, as_rows(padded, self.vocab.size, self.vocab.bos)).astype(np.float64))

    def token_losses(self, text: Text) -> Floats:
        losses, done = np.empty(text.event_count), 0
        for chunk in chunks(len(text.ids), 1 << 16):
            positions = chunk.start + np.flatnonzero(text.ids[chunk] != self.vocab.bos)
            losses[done : done + len(positions)] = self.losses_at(text, positions)
            done += len(positions)
        return losses

    def losses_at(self, text: Text, positions: Ints) -> Floats:
        contexts = contexts_at(text.ids, positions, self.context_length, self.vocab.bos)
        return losses_after(self.weights, as_rows(contexts, self.vocab.size, self.vocab.bos), text.ids[positions])
