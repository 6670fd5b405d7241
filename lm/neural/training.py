"""Run a recipe on a text, stopping now and then to copy the weights and measure the losses."""

import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from threadpoolctl import threadpool_limits

from lm.errors import InputError, require_number
from lm.mixture import in_vocabulary
from lm.model import Model
from lm.neural import network, table
from lm.neural.examples import Examples, sampled_events
from lm.neural.model import LearnedModel, losses_after
from lm.neural.recipe import Recipe, training_bytes, what_to_lower
from lm.neural.weights import DivergenceError, Weights, frozen_copy
from lm.text.encoded import Text
from lm.text.tokens import Tokeniser

CHECKPOINTS = 48
_MAX_BYTES = 4 * 2**30


@dataclass(frozen=True, eq=False)
class Checkpoint:
    """The state after `step` steps. The losses are over each text's `sampled_events`, with no penalty added."""

    step: int
    weights: Weights
    training_loss: float
    held_out_loss: float | None
    seconds: float  # of processor time, spent on training so far


def checkpoint_steps(steps: int, count: int = CHECKPOINTS) -> list[int]:
    """Up to `count` steps from 0 to the last, closer together early on, when the model changes most."""
    require_number("count", count, 2, np.inf, whole=True)
    count = min(count, steps + 1)
    return [number + round((steps + 1 - count) * (number / (count - 1)) ** 2.5) for number in range(count)]


def checkpoints(
    training: Text, held_out: Text | None, recipe: Recipe, count: int = CHECKPOINTS
) -> Iterator[Checkpoint]:
    """Train, only as far as checkpoints are asked for. The held-out text is measured, and never learned from."""
    held_out_examples = None if held_out is None else Examples.of(in_vocabulary(held_out, training.vocab))
    return train(Examples.of(training), held_out_examples, recipe, count)


def train(training: Examples, held_out: Examples | None, recipe: Recipe, count: int) -> Iterator[Checkpoint]:
    if (needed := training_bytes(recipe, training.vocabulary_size)) > _MAX_BYTES:
        raise InputError(f"Training would take about {needed / 2**30:,.0f} GB of memory. {what_to_lower(recipe)}")
    stops = set(checkpoint_steps(recipe.steps, count))
    samples = [text.at(text.sample, recipe.context) for text in (training, held_out) if text]
    seconds, resumed = 0.0, time.process_time()
    for step, weights in enumerate((table.steps if recipe.is_table else network.steps)(training, recipe)):
        if step in stops:
            seconds += time.process_time() - resumed
            with np.errstate(all="ignore"):
                losses = [float(losses_after(weights, *sample).mean()) for sample in samples]
            if network.has_diverged(losses[0], training.vocabulary_size):
                raise DivergenceError.at(step)
            yield Checkpoint(step, frozen_copy(weights), losses[0], losses[1] if held_out else None, seconds)
            resumed = time.process_time()


def sampled_loss(model: Model, text: Text) -> float:
    """Any model's loss on the events that checkpoints are measured on."""
    text = in_vocabulary(text, model.vocab)
    text.require_events()
    positions = sampled_events(text)
    if isinstance(model, LearnedModel):
        return float(model.losses_at(text, positions).mean())
    return float(model.token_losses(text)[positions - text.edges.searchsorted(positions, side="right")].mean())


def learn(
    documents: Iterable[str],
    unit: str = "char",
    *,
    context: int | None = None,
    embedding: int | None = None,
    hidden: int | None = None,
    learning_rate: float | None = None,
    weight_decay: float | None = None,
    steps: int | None = None,
    batch: int | None = None,
    alpha: float | None = None,
    seed: int = 0,
    lowercase: bool = False,
    markers: bool = True,
    unknown: bool = True,
    alphabet: str | None = None,
    min_count: int = 1,
    merges: int | None = None,
) -> LearnedModel:
    """Train a network on the documents, or with `hidden=0` a table. What is left out is chosen to suit the text."""
    training = Text.for_training(documents, Tokeniser(unit, lowercase, alphabet, merges), markers, unknown, min_count)
    recipe = Recipe.for_text(
        training,
        context=context,
        embedding=embedding,
        hidden=hidden,
        learning_rate=learning_rate,
        weight_decay=weight_decay,
        steps=steps,
        batch=batch,
        alpha=alpha,
        seed=seed,
    )
    with threadpool_limits(1, "blas"):  # on matrices this small, threads mostly wait for each other
        _, last = checkpoints(training, None, recipe, count=2)
    return LearnedModel(training.vocab, last.weights)
