"""A whole language model on one page: count, smooth, sample and score. Read this first.

The rest of `lm` gives the same numbers, faster and with more choices, and is tested against this file.

>>> documents = [mark(line.split()) for line in ["I am Sam", "Sam I am", "I do not like ham"]]
>>> model = Model(count(documents, order=2), vocabulary_of(documents), order=2, alpha=0)
>>> model.counts["I",]
Counter({'am': 2, 'do': 1})
>>> round(probability(model, "am", ("I",)), 3), round(loss(model, documents), 3)
(0.667, 0.471)
"""

import math
import random
from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

BOS, EOS, UNK = "<bos>", "<eos>", "<unk>"  # a document's start, its end, and any token that training never saw
Context = tuple[str, ...]


class Model(NamedTuple):
    counts: dict[Context, Counter[str]]
    vocabulary: list[str]
    order: int  # the model remembers order - 1 tokens
    alpha: float


def mark(tokens: list[str]) -> list[str]:
    return [BOS, *tokens, EOS]


def vocabulary_of(documents: list[list[str]]) -> list[str]:
    """Every token that the model can predict."""
    return [*sorted({token for document in documents for token in document} - {BOS, EOS}), EOS, UNK]


def context_of(history: list[str], order: int) -> Context:
    """The last order - 1 tokens: all that the model remembers."""
    return tuple(history[max(0, len(history) - order + 1) :])


def events(document: list[str], order: int) -> Iterator[tuple[Context, str]]:
    """Each token that is to be predicted, with its context."""
    for at, token in enumerate(document):
        if token != BOS:
            yield context_of(document[:at], order), token


def count(documents: list[list[str]], order: int) -> dict[Context, Counter[str]]:
    """Training is a tally of what followed each context, and each shorter one."""
    counts: dict[Context, Counter[str]] = {}
    for document in documents:
        for context, token in events(document, order):
            for start in range(len(context) + 1):
                counts.setdefault(context[start:], Counter())[token] += 1
    return counts


def probability(model: Model, token: str, context: Context) -> float:
    """Add-alpha: pretend that every token followed the context alpha more times."""
    row = model.counts.get(context, Counter())
    total = row.total() + model.alpha * len(model.vocabulary)
    if total == 0 or token not in model.vocabulary:
        return 0.0
    return (row[token] + model.alpha) / total


def draw(weights: dict[str, float], uniform: float) -> str:
    """Lay the weights end to end, and take the token that lies `uniform` of the way along."""
    point = uniform * sum(weights.values())
    for token, weight in weights.items():
        point -= weight
        if point < 0:
            return token
    return max(weights, key=weights.__getitem__)  # only rounding leads here


def generate(model: Model, temperature: float = 1, uniform: Callable[[], float] = random.random) -> list[str]:
    """Look up one row, draw one token, and start again, for at most 100 tokens."""
    history = [BOS]
    while history[-1] != EOS and len(history) <= 100:
        context = context_of(history, model.order)
        weights = {token: probability(model, token, context) ** (1 / temperature) for token in model.vocabulary}
        history.append(draw(weights, uniform()))
    return history[1:]


def loss(model: Model, documents: list[list[str]]) -> float:
    """The mean surprisal, -ln P, of each token after its real context. Perplexity is e to this power."""
    surprisals = []
    for document in documents:
        known = [token if token == BOS or token in model.vocabulary else UNK for token in document]
        for context, token in events(known, model.order):
            p = probability(model, token, context)
            surprisals.append(-math.log(p) if p > 0 else math.inf)
    return sum(surprisals) / len(surprisals)
