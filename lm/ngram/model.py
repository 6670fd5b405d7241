"""A language model: training counts, an order and a smoothing method.

>>> model = fit(["a b", "a c", "b"], unit="whitespace", smoothing=AddAlpha(0))
>>> model.probability("b", after="a")
0.5
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from lm.arrays import MISSING, Floats, Ints, remembered
from lm.decoding import Decoding, generator
from lm.errors import InputError, require_number
from lm.ngram.evidence import START, Chain, Evidence, Rung
from lm.ngram.index.counts import MAX_ORDER
from lm.ngram.recurrence import climb
from lm.ngram.smoothing import AddAlpha, Smoothing
from lm.sampling import Sample, sample
from lm.scoring import Events, Score
from lm.text.encoded import Text
from lm.text.tokens import Tokeniser

DEFAULT_SMOOTHING = AddAlpha(0.5)
_KEPT_NUMBERS, _ROW_OVERHEAD = 1 << 21, 50  # about 16 MB of rows for the sampler


class Model:
    """Making one costs nothing: the counts belong to the training text, and all its models share them."""

    def __init__(self, training: Text, order: int = 2, smoothing: Smoothing = DEFAULT_SMOOTHING) -> None:
        require_number("order", order, 1, MAX_ORDER, whole=True)
        if not isinstance(smoothing, Smoothing):
            raise InputError(
                f"smoothing must be a method such as lm.AddAlpha(0.5) or lm.KneserNey(), not {smoothing!r}."
            )
        self.training, self.order, self.smoothing = training, int(order), smoothing
        self.vocabulary_size = training.vocabulary.size
        self.evidence = Evidence(training.counts, self.order, smoothing.adjusts_counts)
        self._cumulative_rows: dict[tuple[Chain, Decoding], Floats] = {}

    def __repr__(self) -> str:
        return f"Model(order={self.order}, smoothing={self.smoothing}, V={self.vocabulary_size})"

    @property
    def vocabulary(self) -> list[str]:
        """The tokens that can be predicted."""
        return self.training.vocabulary.tokens

    def using(self, *, order: int | None = None, smoothing: Smoothing | None = None) -> "Model":
        """The same counts under another order or method."""
        return Model(self.training, self.order if order is None else order, smoothing or self.smoothing)

    def probability(self, token: str, after: str = "") -> float:
        """P(token | the document so far)."""
        token_id, row = self.training.vocabulary.id_of(token), self.distribution(after)
        return float(row[token_id]) if token_id < len(row) else 0.0

    def distribution(self, after: str = "") -> Floats:
        """P(every token | the document so far), in vocabulary order."""
        return self.row(self.evidence.chain(self.training.vocabulary.history(after)))

    def context(self, history: Sequence[int]) -> tuple[int, ...]:
        """The part of a history of ids that the model can see."""
        return tuple(history[max(0, len(history) - self.order + 1) :])

    def row(self, chain: Chain) -> Floats:
        """The next-token distribution of a context that has been looked up."""
        if not self.smoothing.interpolates:
            return self._climb([self.rung(len(chain), chain[-1])])
        seen = list(enumerate(self._deciding_part(chain), start=1))
        return self._climb([self.rung(order, context) for order, context in seen[1:]], self._unigram_row()).copy()

    def cumulative_row(self, chain: Chain, decoding: Decoding) -> Floats:
        """What a draw lands on. Generation meets the same contexts again and again, so recent rows are kept."""
        key = self._deciding_part(chain), decoding
        cumulative = self._cumulative_rows.get(key)
        if cumulative is None:
            if len(self._cumulative_rows) * (self.vocabulary_size + _ROW_OVERHEAD) > _KEPT_NUMBERS:
                self._cumulative_rows.clear()
            cumulative = self._cumulative_rows[key] = decoding.apply(self.row(chain)).cumsum()
        return cumulative

    def _deciding_part(self, chain: Chain) -> Chain:
        """What a row depends on. Contexts that agree in this part have the same row."""
        if MISSING not in chain:
            return chain
        return chain[: chain.index(MISSING)] if self.smoothing.interpolates else (MISSING,)

    def rung(self, order: int, context: int, columns: Ints | None = None) -> Rung:
        """One context's evidence for the tokens in `columns`, or for the whole vocabulary."""
        rung = self.evidence.grid(order, np.array([context]), columns)
        return rung if columns is not None else replace(rung, count=rung.count[:, : self.vocabulary_size])

    @remembered
    def _unigram_row(self) -> Floats:
        return self._climb([self.rung(1, START[0])])

    def _climb(self, rungs: list[Rung], row: Floats | None = None) -> Floats:
        for step in climb(self.smoothing, rungs, self.vocabulary_size, row):
            row = step.probability[0]
        assert row is not None
        return row

    def encode(self, documents: Iterable[str] | Text) -> Text:
        if not isinstance(documents, Text):
            return Text(documents, self.training.vocabulary)
        if documents.vocabulary is not self.training.vocabulary:
            raise InputError("That text was encoded with another vocabulary. Pass its documents instead.")
        return documents

    def events(self, documents: Iterable[str] | Text) -> Events:
        """Look documents up once, to score them under many smoothing parameters."""
        return Events(self.encode(documents), self.evidence)

    def score(self, documents: Iterable[str] | Text) -> Score:
        return Score(self.events(documents), self.smoothing)

    def generate(
        self,
        seed: int | np.random.Generator | None = None,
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
        for token_id in (picks or {}).values():
            require_number("A picked token's id", token_id, 0, self.vocabulary_size - 1, whole=True)
        return sample(self, Decoding(temperature, top_k, top_p), generator(seed), max_tokens, prompt, picks or {})


def fit(
    documents: Iterable[str],
    unit: str = "char",
    order: int = 2,
    smoothing: Smoothing = DEFAULT_SMOOTHING,
    lowercase: bool = False,
    markers: bool = True,
    unknown: bool = True,
    *,
    alphabet: str | None = None,
    min_count: int = 1,
) -> Model:
    """Count the documents and return their model."""
    training = Text.for_training(documents, Tokeniser(unit, lowercase, alphabet), markers, unknown, min_count)
    return Model(training, order, smoothing)
