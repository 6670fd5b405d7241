"""Two models' probabilities, averaged with a weight that is fitted on validation text."""

import copy
from collections.abc import Hashable, Iterable, Sequence

import numpy as np

from lm.arrays import Floats, Ints
from lm.errors import InputError, require_number
from lm.model import Model
from lm.text.encoded import Text
from lm.text.vocabulary import Context, Vocabulary


class Mixture(Model):
    """P = (1 - weight) × first + weight × second. Each model sees as much of the context as it can."""

    def __init__(self, first: Model, second: Model, weight: float) -> None:
        _require_mixable(first, second)
        require_number("weight", weight, 0, 1)
        super().__init__(first.vocab, max(first.context_length, second.context_length))
        self.first, self.second, self.weight = first, second, float(weight)

    def __repr__(self) -> str:
        return f"Mixture({self.first!r}, {self.second!r}, weight={self.weight:.3f})"

    def row(self, context: Context) -> Floats:
        first, second = (model.row(model.context(context)) for model in (self.first, self.second))
        return (1 - self.weight) * first + self.weight * second

    def rows(self, contexts: Sequence[Context], tokens: Sequence[int] | Ints) -> Floats:
        first, second = (model.rows(list(map(model.context, contexts)), tokens) for model in (self.first, self.second))
        return (1 - self.weight) * first + self.weight * second

    def row_key(self, context: Context) -> Hashable:
        return tuple(model.row_key(model.context(context)) for model in (self.first, self.second))

    def token_losses(self, text: Text) -> Floats:
        first, second = (model.token_losses(in_vocabulary(text, model.vocab)) for model in (self.first, self.second))
        with np.errstate(divide="ignore"):
            return 0.0 - np.logaddexp(np.log(1 - self.weight) - first, np.log(self.weight) - second)


def mix(first: Model, second: Model, validation: Iterable[str] | Text) -> Mixture:
    """The mixture with the lowest loss on `validation`. Never pass it the test text."""
    _require_mixable(first, second)
    text = validation if isinstance(validation, Text) else first.encode(validation)
    text.require_events()
    losses = (model.token_losses(in_vocabulary(text, model.vocab)) for model in (first, second))
    return Mixture(first, second, _best_weight(*losses))


def _best_weight(first_losses: Floats, second_losses: Floats) -> float:
    """The loss is convex in the weight, so halve the interval in which its slope changes sign."""
    least = np.minimum(first_losses, second_losses)
    possible = np.isfinite(least)  # no weight helps an event that both models rule out
    if not possible.any():
        raise InputError("Both models give every token of the validation text probability zero.")
    first, second = (np.exp(least[possible] - losses[possible]) for losses in (first_losses, second_losses))
    low, high = 0.0, 1.0
    for _ in range(24):
        weight = (low + high) / 2
        slope = ((first - second) / ((1 - weight) * first + weight * second)).sum()
        low, high = (weight, high) if slope < 0 else (low, weight)
    return (low + high) / 2


def in_vocabulary(text: Text, vocab: Vocabulary) -> Text:
    """The same ids under an equal vocabulary, such as that of another model of the same documents."""
    if text.vocab is vocab:
        return text
    if not _are_equal(text.vocab, vocab):
        raise InputError("That text was encoded with another vocabulary. Pass its documents instead.")
    relabelled = copy.copy(text)
    relabelled.vocab = vocab
    return relabelled


def _are_equal(one: Vocabulary, other: Vocabulary) -> bool:
    return one is other or all(
        getattr(one, part) == getattr(other, part) for part in ("markers", "unknown", "tokeniser", "types")
    )


def _require_mixable(first: Model, second: Model) -> None:
    if not (isinstance(first, Model) and isinstance(second, Model)):
        raise InputError("Only two models can be mixed, such as those from lm.fit and lm.learn.")
    if not (first.sums_to_one and second.sums_to_one):
        raise InputError("A model that gives scores instead of probabilities, like stupid backoff, cannot be mixed.")
    if not _are_equal(first.vocab, second.vocab):
        raise InputError("The models' vocabularies differ. Use the same documents and token arguments for both.")
