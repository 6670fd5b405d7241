"""The counting model: training counts, an order and a smoothing method. `lm.plain` is the same idea, unhurried.

>>> model = fit(["a b", "a c", "b"], unit="whitespace", smoothing=AddAlpha(0))
>>> model.count("b", after="a"), model.probability("b", after="a")
(1, 0.5)
"""

from collections.abc import Hashable, Iterable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from lm.arrays import MISSING, Floats, Ints
from lm.decoding import Decoding
from lm.errors import InputError, require_number, require_texts
from lm.memo import Recent
from lm.model import Model
from lm.ngram.counted import CountedText, at_own_order
from lm.ngram.events import Events
from lm.ngram.index.counts import MAX_ORDER
from lm.ngram.index.lookup import Lookup
from lm.ngram.quick_sampling import quick_sampler
from lm.ngram.recurrence import blend, interpolate
from lm.ngram.smoothing import AddAlpha, Smoothing
from lm.sampling import Sampler
from lm.text.encoded import Text
from lm.text.tokens import Tokeniser
from lm.text.vocabulary import Context

if TYPE_CHECKING:
    import pandas as pd

DEFAULT_SMOOTHING = AddAlpha(0.5)


class NgramModel(Model):
    def __init__(self, counted: CountedText, order: int = 2, smoothing: Smoothing = DEFAULT_SMOOTHING) -> None:
        require_number("order", order, 1, MAX_ORDER, whole=True)
        if not isinstance(smoothing, Smoothing):
            raise InputError(
                f"smoothing must be a method such as lm.AddAlpha(0.5) or lm.KneserNey(), not {smoothing!r}."
            )
        super().__init__(counted.vocab, context_length=int(order) - 1)
        self.counted, self.training, self.order, self.smoothing = counted, counted.text, int(order), smoothing
        self.sums_to_one = smoothing.sums_to_one
        self.lookup = Lookup(counted.counts, self.order, smoothing.adjusts_counts)
        self._lower_rows: Recent[Floats] = Recent(self.rows_kept)
        self._samplers: Recent[Sampler | None] = Recent(4)
        counted.counts.level(self.order)  # count now, all orders in one go

    def __repr__(self) -> str:
        return f"NgramModel(order={self.order}, smoothing={self.smoothing}, V={self.vocab.size})"

    def using(self, *, order: int | None = None, smoothing: Smoothing | None = None) -> "NgramModel":
        """The same counts under another order or method."""
        return NgramModel(self.counted, self.order if order is None else order, smoothing or self.smoothing)

    def row(self, context: Context) -> Floats:
        """The context's own counts, blended with the row of the next shorter context, or else with 1/V."""
        lower: Floats | float = 1 / self.vocab.size
        if self.smoothing.interpolates and (context := self._longest_seen(context)):
            lower = self._lower_rows.get(context[1:], lambda: self.row(context[1:]))
        return blend(self.smoothing, self.lookup.row(context, self.vocab.size), lower, self.vocab.size).probability

    def _longest_seen(self, context: Context) -> Context:
        while self.counted.counts.index(context) == MISSING:
            context = context[1:]
        return context

    # Quicker ways to what `Model` would work out from `row`.

    def row_key(self, context: Context) -> Hashable:
        if self.smoothing.interpolates:
            return self._longest_seen(context)
        return len(context), self.counted.counts.index(context)

    def sampler(self, decoding: Decoding) -> Sampler:
        quick = self._samplers.get(decoding, lambda: quick_sampler(self.counted, self.lookup, self.smoothing, decoding))
        return quick or super().sampler(decoding)

    def rows(self, contexts: Sequence[Context], tokens: Sequence[int] | Ints) -> Floats:
        estimates = interpolate(self.smoothing, self.counted.evidence(self.lookup, contexts, tokens), self.vocab.size)
        return at_own_order([each.probability for each in estimates], contexts)

    def token_losses(self, text: Text) -> Floats:
        return self.events(text).token_losses(self.smoothing)

    def quick_loss(self, text: Text) -> float:
        return self.events(text).loss(self.smoothing)

    # What only a counting model has.

    def events(self, documents: Iterable[str] | Text) -> Events:
        """Look documents up once, to score them under many smoothing parameters."""
        return self.counted.events(self.encode(documents), self.order, self.smoothing.adjusts_counts)

    def count(self, token: str, after: str = "") -> int:
        """How often the token followed the context that the model sees after this text."""
        token_id = self.vocab.id_of(token)
        return int(self.counted.row(self.context_after(after))[token_id]) if token_id < self.vocab.size else 0

    def table(self, contexts: Iterable[str], tokens: Iterable[str], values: str = "count") -> "pd.DataFrame":
        """The `count` or the `probability` of each token (columns) after each text (rows)."""
        import pandas as pd  # slow to import, and needed only here

        if values not in ("count", "probability"):
            raise InputError(f"values must be 'count' or 'probability', not {values!r}.")
        rows, columns = require_texts("contexts", contexts), require_texts("tokens", tokens)
        ids = np.array([self.vocab.id_of(token) for token in columns], dtype=np.int64)
        look_up = self.counted.table if values == "count" else self.rows
        numbers = look_up([self.context_after(row) for row in rows], ids) * (ids < self.vocab.size)
        return pd.DataFrame(numbers, pd.Index(rows, name="after"), pd.Index(columns, name="token"))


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
    merges: int | None = None,
) -> NgramModel:
    """Count the documents and return their model."""
    training = Text.for_training(documents, Tokeniser(unit, lowercase, alphabet, merges), markers, unknown, min_count)
    return NgramModel(CountedText(training), order, smoothing)
