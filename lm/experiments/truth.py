"""A population that is known, so that the fitted model and its draws can be held against the truth.

A categorical distribution is a table with one row. A Markov chain has one row per state.
"""

from bisect import bisect
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from lm.arrays import Floats, Ints
from lm.decoding import land, temper
from lm.errors import InputError
from lm.experiments.monte_carlo import standard_errors
from lm.ngram.explaining import SmoothedRow
from lm.ngram.smoothing import AddAlpha
from lm.scoring import surprisal
from lm.seeds import generator

_DRAW_SEED = 7_654_321  # keeps the draws independent of the training sample


@dataclass(frozen=True)
class ExpectedLoss:
    entropy: float  # the loss that even the true model has
    divergence: float  # KL(population ‖ model): the price of being wrong
    loss: float


class Population:
    def __init__(self, names: list[str], weights: Floats) -> None:
        if not weights.sum(axis=1).all():
            raise InputError("Every row needs at least one number above 0.")
        self.names, self.rows = names, estimate(weights, alpha=0)
        # How much time the population spends in each row in the long run.
        # Pausing half of the time changes nothing in the long run, and lets a cycling chain settle.
        steps = (self.rows + np.eye(len(self.rows))) / 2 if len(self.rows) > 1 else np.ones((1, 1))
        for _ in range(60):
            steps = estimate(steps @ steps, alpha=0)
        if not np.allclose(steps, steps[0], atol=1e-6):
            raise InputError("This chain has separate traps, so one run could never learn it. Let one lead to another.")
        self.row_weights = np.where(steps[0] > 1e-12, steps[0], 0)

    def observe(self, sizes: list[int], seed: int | np.random.Generator) -> list[Ints]:
        return draw_counts(self.rows, self.row_weights, sizes, seed)

    def distance(self, first: Floats, second: Floats) -> float:
        """Total variation: the share of probability that would have to move."""
        return float(self.row_weights @ np.abs(first - second).sum(axis=1) / 2)

    def expected_loss(self, model: Floats) -> ExpectedLoss:
        joint = self.row_weights[:, None] * self.rows
        possible = joint > 0
        truth, fitted = surprisal(self.rows[possible]), surprisal(model[possible])
        return ExpectedLoss(*(float(joint[possible] @ losses) for losses in (truth, fitted - truth, fitted)))

    def estimation_error(self, counts: Ints, alpha: float) -> float:
        """The distance from the population of the model that these counts give."""
        return self.distance(estimate(counts, alpha), self.rows)

    def repeated_fits(self, size: int, alpha: float, times: int, seed: int) -> Floats:
        random = generator(seed)
        return estimate(np.array([self.observe([size], random)[0] for _ in range(times)]), alpha)


class Trial:
    """A model estimated from some counts of a population, and draws from that model."""

    def __init__(self, population: Population, counts: Ints, alpha: float, temperature: float, seed: int) -> None:
        self.population, self.counts, self._seed = population, counts, seed + _DRAW_SEED
        self.fitted = estimate(counts, alpha)
        self.drawn_from = np.array([temper(row, temperature) for row in self.fitted])
        self.estimation_error = population.estimation_error(counts, alpha)

    def draw(self, sizes: list[int]) -> list[Ints]:
        return draw_counts(self.drawn_from, self.population.row_weights, sizes, self._seed)

    def sampling_error(self, drawn: Ints) -> float:
        """The total variation between draws and their source. Each row weighs as often as it was drawn from."""
        visits = drawn.sum(axis=1, keepdims=True)
        return float(np.abs(drawn - visits * self.drawn_from).sum() / 2 / max(1, visits.sum()))

    def frequencies(self, drawn: Ints) -> tuple[Floats, Floats]:
        """Each outcome's share of its row's draws, and the standard error of that share."""
        visits = np.maximum(drawn.sum(axis=1, keepdims=True), 1)
        return estimate(drawn, alpha=0), standard_errors(self.drawn_from, visits)


def estimate(counts: Ints, alpha: float) -> Floats:
    """Add-alpha, row by row."""
    return SmoothedRow.of_counts(counts, AddAlpha(alpha)).after


def draw_counts(rows: Floats, start: Floats, sizes: list[int], seed: int | np.random.Generator) -> list[Ints]:
    """The table of counts after each number of draws, along one run. A row of zeros ends the run."""
    uniforms, (height, width) = generator(seed).random(max(sizes) + 1), rows.shape
    if height == 1:
        cells = land(rows[0].cumsum(), uniforms[1:] if rows.any() else uniforms[:0])
    else:
        # `land` for one draw at a time, without NumPy's overhead. The state `width` means "ended".
        edges = [*(row.cumsum().tolist() for row in rows), [0.0] * width]
        first = int(land(start.cumsum(), uniforms[0]))
        steps = accumulate(uniforms[1:].tolist(), lambda at, u: bisect(edges[at], u * edges[at][-1]), initial=first)
        path = np.fromiter(steps, dtype=np.int64, count=len(uniforms))
        cells = (path[:-1] * width + path[1:])[path[1:] < width]
    return [np.bincount(cells[:size], minlength=rows.size).reshape(rows.shape) for size in sizes]
