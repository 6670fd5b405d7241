"""The network against PyTorch, and its mixture against tuned Kneser-Ney. Times are CPU time on one thread."""

import math
import os
import time
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from threadpoolctl import threadpool_limits

import lm
from lm.neural import network
from lm.neural.adamw import BETAS
from lm.neural.cutoff import least_min_count
from lm.neural.examples import Examples
from lm.text.encoded import Text

Result = TypeVar("Result")

SHORT: dict[str, Any] = {"context": 6, "hidden": 192, "steps": 1500}
# EurekaLabsAI/mlp as published, which has tanh units and a cosine schedule. The slight decay is our assumption.
PUBLISHED = lm.Recipe(
    context=3, embedding=48, hidden=512, learning_rate=7e-4, weight_decay=1e-4, steps=50_000, batch=128
)
BOOK_VOCABULARY = 2000


def run(texts: dict[str, Path]) -> None:
    folder = Path(os.environ["NGRAM_TEST_CORPORA"]) / "names-split"
    training, validation, test = ((folder / f"{part}.txt").read_text().split() for part in ("train", "val", "test"))
    names = lm.Split(training, validation, test)
    with threadpool_limits(1):
        compare_mixture("names, char", names, "char", order=7)
        for book in ("frankenstein", "war-and-peace"):  # no default was chosen on these
            parts = lm.split(lm.read_documents(texts[book]))
            min_count = least_min_count(Text.for_training(parts.training, lm.Tokeniser("word")), BOOK_VOCABULARY)
            compare_mixture(f"{book}, words seen {min_count} times", parts, "word", order=4, min_count=min_count)
        try:
            import torch
        except ImportError:
            print("PyTorch is not installed, so the comparisons with it are left out.")
            return
        torch.set_num_threads(1)
        compare_steps(names)
        compare_short_run(names)


def timed(work: Callable[[], Result]) -> tuple[Result, float]:
    started = time.process_time()
    return work(), time.process_time() - started


def compare_mixture(title: str, parts: lm.Split, unit: str, order: int, min_count: int = 1) -> None:
    counted = lm.tune(lm.fit(parts.training, unit, order, lm.KneserNey(), min_count=min_count), parts.validation)
    learned, seconds = timed(lambda: lm.learn(parts.training, unit, min_count=min_count))
    mixed = lm.mix(counted, learned, parts.validation)
    print(f"{title}: the default run takes {seconds:.1f} s, and gets a weight of {mixed.weight:.2f}")
    for name, model in {"network": learned, f"tuned Kneser-Ney {order}": counted, "mixture": mixed}.items():
        print(f"  {name}: validation {model.score(parts.validation).loss:.3f}, test {model.score(parts.test).loss:.3f}")
    change = lm.difference(mixed.score(parts.test), counted.score(parts.test))
    gain, least, most = (1 - math.exp(nats or 0) for nats in (change.estimate, change.high, change.low))
    print(f"  the mixture lowers test perplexity by {gain:.1%} ({least:.1%} to {most:.1%})", flush=True)


def torch_network(recipe: lm.Recipe, size: int, activation: Any) -> Any:
    from torch import manual_seed, nn

    manual_seed(recipe.seed)
    hidden = nn.Linear(recipe.context * recipe.embedding, recipe.hidden)
    layers = [nn.Embedding(size + 1, recipe.embedding), nn.Flatten(), hidden, activation]
    return nn.Sequential(*layers, nn.Linear(recipe.hidden, size))


def torch_steps(model: Any, optimiser: Any, batches: Iterator[Any], rates: list[float]) -> Iterator[None]:
    import torch

    for rate, (contexts, tokens) in zip(rates, batches, strict=False):
        optimiser.param_groups[0]["lr"] = rate
        optimiser.zero_grad()
        logits = model(torch.from_numpy(contexts))
        torch.nn.functional.cross_entropy(logits, torch.from_numpy(tokens).long()).backward()
        optimiser.step()
        yield


def compare_steps(names: lm.Split) -> None:
    """The default network and the same batches, in alternating rounds of 200 steps."""
    import torch

    text = Text.for_training(names.training)
    recipe, examples = lm.Recipe.for_text(text), Examples.of(text)
    runs: dict[str, Iterator[object]] = {"ours": network.steps(examples, recipe)}
    for name, fused in {"PyTorch": False, "PyTorch with fused AdamW": True}.items():
        model = torch_network(recipe, text.vocab.size, torch.nn.ReLU())
        optimiser = torch.optim.AdamW(model.parameters(), betas=BETAS, weight_decay=recipe.weight_decay, fused=fused)
        batches = examples.batches(recipe.batch, recipe.context, np.random.default_rng(0))
        runs[name] = torch_steps(model, optimiser, batches, [recipe.learning_rate] * recipe.steps)

    def milliseconds(steps: Iterator[object]) -> float:
        return timed(lambda: list(islice(steps, 200)))[1] * 1000 / 200

    medians = np.median([list(map(milliseconds, runs.values())) for _ in range(9)], axis=0)
    print("a step: " + ", ".join(f"{name} {each:.2f} ms" for name, each in zip(runs, medians, strict=True)), flush=True)


def compare_short_run(names: lm.Split) -> None:
    import torch

    # One stream, in which a line break ends a name, so the events are the same as ours.
    training = Text.for_training(["\n".join(names.training) + "\n"], markers=False, unknown=False)
    validation = Text(["\n".join(names.validation) + "\n"], training.vocab)
    model = torch_network(PUBLISHED, training.vocab.size, torch.nn.Tanh())
    optimiser = torch.optim.AdamW(model.parameters(), weight_decay=PUBLISHED.weight_decay)
    batches = Examples.of(training).batches(PUBLISHED.batch, PUBLISHED.context, np.random.default_rng(0))
    rates = PUBLISHED.learning_rate * (1 + np.cos(np.pi * np.arange(PUBLISHED.steps) / PUBLISHED.steps)) / 2
    _, theirs = timed(lambda: list(torch_steps(model, optimiser, batches, rates.tolist())))
    contexts, tokens = map(torch.from_numpy, Examples.of(validation).at(validation.event_positions, PUBLISHED.context))
    loss = torch.nn.functional.cross_entropy(model(contexts), tokens.long()).item()
    print(f"the published recipe: validation {loss:.3f} in {theirs:.1f} s")

    def short_run(seed: int) -> None:
        learned, ours = timed(lambda: lm.learn(names.training, seed=seed, **SHORT))
        loss = learned.score(names.validation).loss
        print(f"the short run, seed {seed}: validation {loss:.3f} in {ours:.2f} s, {theirs / ours:.0f}x quicker")

    for seed in range(3):
        short_run(seed)
