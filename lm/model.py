"""What every language model offers.

A model fills in one method, `row`: the next token's probabilities after a context. Sampling, scoring and the rest
follow from it, so this is a whole model:

>>> class Uniform(Model):
...     def row(self, context):
...         return np.full(self.vocab.size, 1 / self.vocab.size)
>>> uniform = Uniform(Text.for_training(["abc"]).vocab, context_length=0)
>>> uniform.vocabulary, round(uniform.score(["cab"]).perplexity)
(['a', 'b', 'c', '<eos>', '<unk>'], 5)
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import partial

import numpy as np

from lm.arrays import Floats, Ints, largest
from lm.decoding import Decoding, land
from lm.errors import InputError, require_number
from lm.memo import Recent
from lm.sampling import Sample, Sampler, Writer
from lm.scoring import Score, surprisal
from lm.seeds import Seed, uniforms
from lm.text.encoded import Text
from lm.text.vocabulary import Context, Vocabulary


class Model(ABC):
    sums_to_one = True  # False: rows hold scores, which can be drawn from but give no loss

    def __init__(self, vocab: Vocabulary, context_length: int) -> None:
        self.vocab, self.context_length = vocab, context_length
        self.rows_kept = max(4, 2**21 // (vocab.size + 50))  # about 16 MB of them
        self._cumulative_rows: Recent[Floats] = Recent(self.rows_kept)

    # In token ids. A model must give `row`, and may replace the others with quicker ways to the same numbers.

    @abstractmethod
    def row(self, context: Context) -> Floats:
        """P(every token | context), in vocabulary order."""

    def rows(self, contexts: Sequence[Context], tokens: Sequence[int] | Ints) -> Floats:
        """P(token | context), with contexts in rows and tokens in columns."""
        return np.array([self.row(context)[np.asarray(tokens, dtype=np.int64)] for context in contexts])

    def token_losses(self, text: Text) -> Floats:
        """-ln P of every event of a text, in reading order."""
        probabilities = [
            self._probability_of(int(text.ids[position]), text.context_at(position, self.context_length))
            for position in text.event_positions.tolist()
        ]
        return surprisal(np.array(probabilities))

    def quick_loss(self, text: Text) -> float | None:
        """The mean of `token_losses`, if the model can tell it without listing them."""
        return None

    def row_key(self, context: Context) -> Hashable:
        """Contexts with equal keys have equal rows, which the sampler then prepares only once."""
        return context

    def sampler(self, decoding: Decoding) -> Sampler:
        """Lay each context's row end to end, so that a uniform draw lands on a token."""

        def for_context(context: Context) -> Callable[[float], int] | None:
            key = (self.row_key(context), decoding.temperature, decoding.top_k, decoding.top_p)
            cumulative = self._cumulative_rows.get(key, lambda: decoding.apply(self.row(context)).cumsum())
            return partial(land, cumulative) if cumulative[-1] else None

        return for_context

    def context(self, history: Sequence[int]) -> Context:
        """The part of a history that the model can see."""
        return tuple(history[max(0, len(history) - self.context_length) :])

    def _probability_of(self, token: int, context: Context) -> float:
        return float(self.row(context)[token]) if token < self.vocab.size else 0.0

    # In text. `after` is always the document so far.

    @property
    def vocabulary(self) -> list[str]:
        """The tokens that can be predicted."""
        return self.vocab.tokens

    def context_after(self, after: str) -> Context:
        return self.context(self.vocab.history(after))

    def probability(self, token: str, after: str = "") -> float:
        return self._probability_of(self.vocab.id_of(token), self.context_after(after))

    def distribution(self, after: str = "") -> Floats:
        """Every token's probability, in vocabulary order."""
        return self.row(self.context_after(after))

    def top(self, after: str = "", n: int = 5) -> list[tuple[str, float]]:
        """The likeliest tokens with their probabilities, likeliest first."""
        require_number("n", n, 0, np.inf, whole=True)
        row = self.distribution(after)
        return [(self.vocab[token], float(row[token])) for token in largest(row, n).tolist()]

    def encode(self, documents: Iterable[str] | Text) -> Text:
        if not isinstance(documents, Text):
            return Text(documents, self.vocab)
        if documents.vocab is not self.vocab:
            raise InputError("That text was encoded with another vocabulary. Pass its documents instead.")
        return documents

    def score(self, documents: Iterable[str] | Text) -> Score:
        text = self.encode(documents)
        text.require_events()
        return Score(text, self.context_length, lambda: self.token_losses(text), self.quick_loss(text))

    def generate(
        self,
        seed: Seed = None,
        temperature: float = 1.0,
        max_tokens: int = 100,
        prompt: str = "",
        *,
        top_k: int | None = None,
        top_p: float = 1.0,
        picks: Mapping[int, int] | None = None,
    ) -> Sample:
        """Continue the prompt. `picks` maps a step to the id of a token that overrules the draw there."""
        require_number("max_tokens", max_tokens, 0, np.inf, whole=True)
        return self.writer(seed, Decoding(temperature, top_k, top_p), prompt, picks or {}).write(max_tokens)

    def writer(self, seed: Seed, decoding: Decoding, prompt: str, picks: Mapping[int, int]) -> Writer:
        for token in picks.values():
            require_number("A picked token's id", token, 0, self.vocab.size - 1, whole=True)
        return Writer(self.sampler(decoding), self.context_length, self.vocab, uniforms(seed), prompt, picks)
