"""The learned table: a logit for every bigram, moved downhill until its softmax is the counted table.

A row's loss is -Σ q ln p, where the target share q is (count + α) / (total + αV). It is least at p = q, which is
add-alpha, and its gradient in the logits is p - q.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from lm.arrays import Floats, Ints, chunks
from lm.errors import InputError, require_number
from lm.neural.examples import Examples, as_rows
from lm.neural.recipe import Recipe
from lm.neural.softmax import softmax
from lm.neural.weights import Weights
from lm.text.encoded import Text

_LEAST_SHARE = 1e-12  # keeps the step size finite where a probability is on its way to zero


def bigram_counts(examples: Examples) -> Ints:
    size = examples.vocabulary_size
    counts = np.zeros((size + 1) * size, dtype=np.int64)
    for chunk in chunks(len(examples.ids) - 1, 1 << 20):
        before, after = examples.ids[chunk], examples.ids[1:][chunk]
        np.add.at(counts, (as_rows(before, size, examples.bos) * size + after)[after < size], 1)
    if not examples.markers:
        counts[-size:] = examples.frequencies  # a document opens with no context, so with the unigram
    return counts.reshape(size + 1, size)


def target_shares(counts: Ints, alpha: float) -> Floats:
    """Add-alpha's probabilities. A row with no counts has nothing to learn from, and stays flat."""
    padded = counts + float(alpha)
    padded[counts.sum(axis=-1) == 0] = 1
    padded /= padded.sum(axis=-1, keepdims=True)
    return padded.astype(np.float32)


def descend(logits: Floats, targets: Floats, learning_rate: float) -> tuple[Floats, Floats, Floats, Floats]:
    """One step: the probabilities, the gradient, the step sizes and the new logits."""
    probabilities = softmax(logits)
    gradient = probabilities - targets
    # A rare token has a tiny gradient. Dividing by its share lets it learn as quickly as a common one.
    step_sizes = float(learning_rate) / np.maximum(probabilities, targets).clip(_LEAST_SHARE)
    return probabilities, gradient, step_sizes, logits - step_sizes * gradient


def steps(examples: Examples, recipe: Recipe) -> Iterator[Weights]:
    """The flat table, then the table after each step."""
    size = examples.vocabulary_size
    logits = np.zeros((size + 1, size), dtype=np.float32)
    yield {"logits": logits}
    targets = target_shares(bigram_counts(examples), recipe.alpha)
    for _ in range(recipe.steps):
        for rows in chunks(size + 1, max(1, 2**16 // size)):  # a few at a time stay in the processor's cache
            *_, logits[rows] = descend(logits[rows], targets[rows], recipe.learning_rate)
        yield {"logits": logits}


@dataclass(frozen=True, eq=False)
class TableStep:
    """One row's step, in vocabulary order: new logit = logit - step size × gradient."""

    counts: Ints
    targets: Floats  # (count + α) / (total + αV)
    logits: Floats
    probabilities: Floats
    gradient: Floats  # probability - target
    step_sizes: Floats  # the learning rate over the larger of probability and target
    new_logits: Floats
    new_probabilities: Floats


def table_step(training: Text, recipe: Recipe, weights: Weights, after: int) -> TableStep:
    """The step that training takes from these weights, in the row of the token whose id is `after`."""
    if not (recipe.is_table and "logits" in weights):
        raise InputError("Only the table's steps can be opened. Use a recipe with hidden=0.")
    vocab, ids = training.vocab, training.ids
    if after != vocab.bos:
        require_number("A token's id", after, 0, vocab.size - 1, whole=True)
    row = min(after, vocab.size)
    counts = np.bincount(ids[1:][ids[:-1] == after], minlength=vocab.size)
    counts = training.frequencies if row == vocab.size and not vocab.markers else counts[: vocab.size]
    targets, logits = target_shares(counts[None], recipe.alpha)[0], weights["logits"][row]
    probabilities, gradient, step_sizes, new_logits = descend(logits, targets, recipe.learning_rate)
    return TableStep(counts, targets, logits, probabilities, gradient, step_sizes, new_logits, softmax(new_logits))
