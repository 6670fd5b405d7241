"""The network of Bengio et al. (2003): look up each token's embedding, join them, and apply one hidden layer."""

import math
from collections.abc import Iterator

import numpy as np

from lm.arrays import Floats, Ints
from lm.neural.adamw import AdamW
from lm.neural.examples import Examples
from lm.neural.recipe import Recipe, shapes
from lm.neural.softmax import softmax
from lm.neural.weights import DivergenceError, Weights


def forward(weights: Weights, contexts: Ints) -> tuple[Floats, Floats, Floats]:
    """The inputs, the hidden units and the logits, with a row for each context."""
    inputs = weights["embeddings"].take(contexts, axis=0).reshape(len(contexts), len(weights["hidden"]))
    hidden = inputs @ weights["hidden"]
    hidden += weights["hidden_bias"]
    hidden *= hidden > 0  # ReLU
    logits = hidden @ weights["output"]
    logits += weights["output_bias"]
    return inputs, hidden, logits


def backward(weights: Weights, contexts: Ints, tokens: Ints) -> tuple[float, Weights]:
    """The mean loss and its gradient: the chain rule, from the last line of `forward` to the first."""
    inputs, hidden, logits = forward(weights, contexts)
    events = np.arange(len(tokens))
    d_logits = softmax(logits)
    loss = -float(np.log(d_logits[events, tokens]).mean())

    d_logits[events, tokens] -= 1  # probability minus target, as in the table
    d_logits /= len(tokens)
    d_hidden = d_logits @ weights["output"].T
    d_hidden *= hidden > 0
    d_inputs = d_hidden @ weights["hidden"].T
    d_embeddings = np.zeros_like(weights["embeddings"])  # each collects from every place where its token stood
    cells = np.arange(d_embeddings.size).reshape(d_embeddings.shape).take(contexts, axis=0)
    np.add.at(d_embeddings.ravel(), cells.ravel(), d_inputs.ravel())
    return loss, {
        "output_bias": d_logits.sum(axis=0),
        "output": hidden.T @ d_logits,
        "hidden_bias": d_hidden.sum(axis=0),
        "hidden": inputs.T @ d_hidden,
        "embeddings": d_embeddings,
    }


def initial_weights(recipe: Recipe, frequencies: Ints, random: np.random.Generator) -> Weights:
    """Random embeddings and hidden weights, under an output layer that ignores them and predicts the unigram."""
    weights = {name: np.zeros(shape, dtype=np.float32) for name, shape in shapes(recipe, len(frequencies)).items()}
    weights["embeddings"][:] = random.normal(0, 0.3, weights["embeddings"].shape)
    weights["hidden"][:] = random.normal(0, len(weights["hidden"]) ** -0.5, weights["hidden"].shape)
    weights["output_bias"][:] = np.log((frequencies + 1) / (frequencies + 1).sum())
    return weights


def steps(examples: Examples, recipe: Recipe) -> Iterator[Weights]:
    """The initial weights, then the weights after each step. The learning rate falls in a line to zero."""
    random = np.random.default_rng(recipe.seed)
    weights = initial_weights(recipe, examples.frequencies, random)
    yield weights
    optimiser, batches = AdamW(weights, recipe.weight_decay), examples.batches(recipe.batch, recipe.context, random)
    recent_loss = 0.0
    for step in range(recipe.steps):
        with np.errstate(all="ignore"):  # overflow shows in the loss
            loss, gradients = backward(weights, *next(batches))
            optimiser.step(gradients, float(recipe.learning_rate) * (1 - step / recipe.steps))
        recent_loss += (loss - recent_loss) * min(1, recipe.batch / 256)
        if has_diverged(recent_loss, examples.vocabulary_size):
            raise DivergenceError.at(step + 1)
        yield weights


def has_diverged(loss: float, vocabulary_size: int) -> bool:
    """Whether a training loss is far worse than that of knowing nothing, or is no number at all."""
    return not loss < 3 * math.log(vocabulary_size) + 1
