"""A population that is known, so that the fitted model and its draws can be held against the truth.

A categorical distribution is a table with one row. A Markov chain has one row per state.
"""

import math
from bisect import bisect
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from lm.arrays import Floats, Ints
from lm.decoding import generator, land, temper
from lm.errors import InputError
from lm.ngram.explaining import SmoothedRow
from lm.ngram.smoothing import AddAlpha
from lm.scoring import surprisal

MOST_CATEGORIES, MOST_STATES = 12, 5
_LARGEST_NUMBER = 1e9


@dataclass(frozen=True)
class ExpectedLoss:
    entropy: float  # the loss that even the true model has
    divergence: float  # KL(population ‖ model): the price of being wrong
    loss: float


class Population:
    def __init__(self, names: list[str], weights: Floats) -> None:
        if not weights.sum(axis=1).all():
            raise InputError("Every row needs at least one number above 0.")
        self.names, self.rows = names, fit(weights, alpha=0)
        # How much time the population spends in each row in the long run.
        # Pausing half of the time changes nothing in the long run, and lets a cycling chain settle.
        steps = (self.rows + np.eye(len(self.rows))) / 2 if len(self.rows) > 1 else np.ones((1, 1))
        for _ in range(60):
            steps = fit(steps @ steps, alpha=0)
        if not np.allclose(steps, steps[0], atol=1e-6):
            raise InputError("This chain has separate traps, so one run could never learn it. Let one lead to another.")
        self.row_weights = np.where(steps[0] > 1e-12, steps[0], 0)

    @classmethod
    def categorical(cls, typed: str) -> "Population":
        """From text such as "data 6, models 3, learning 1"."""
        names, weights = _parse(typed, 1, MOST_CATEGORIES, "data 6, models 3")
        return cls(names, weights.T)

    @classmethod
    def chain(cls, typed: str) -> "Population":
        """From text such as "sun 8 2, rain 4 6": each state, then its weights for moving to each state."""
        return cls(*_parse(typed, None, MOST_STATES, "sun 8 2, rain 4 6"))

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

    def repeated_fits(self, size: int, alpha: float, times: int, seed: int) -> Floats:
        random = generator(seed)
        return fit(np.array([self.observe([size], random)[0] for _ in range(times)]), alpha)


def fit(counts: Ints, alpha: float) -> Floats:
    """Add-alpha, row by row."""
    return SmoothedRow.of_counts(counts, AddAlpha(alpha)).after


def sampling_error(drawn: Ints, drawn_from: Floats) -> float:
    """The total variation between counts of draws and their source. Each row weighs as often as it was drawn from."""
    visits = drawn.sum(axis=1, keepdims=True)
    return float(np.abs(drawn - visits * drawn_from).sum() / 2 / max(1, visits.sum()))


def tempered(rows: Floats, temperature: float) -> Floats:
    return np.array([temper(row, temperature) for row in rows])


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


def parse_counts(typed: str, categories: int) -> Ints:
    words = typed.replace(",", " ").split()
    if len(words) != categories or not all(word.isdecimal() and len(word) < 10 for word in words):
        raise InputError(f"Type {categories} whole numbers, one count for each category, or leave the counts empty.")
    return np.array([list(map(int, words))])


def _parse(typed: str, numbers_each: int | None, most: int, example: str) -> tuple[list[str], Floats]:
    entries = [entry.split() for entry in typed.split(",") if entry.strip()]
    if not 2 <= len(entries) <= most:
        raise InputError(f"Give from 2 to {most} names, separated by commas, as in “{example}”.")
    width = numbers_each or len(entries)
    weights = np.full((len(entries), width), math.nan)
    for row, words in zip(weights, entries, strict=True):
        if len(words) > width and all(word.replace(".", "", 1).isdecimal() for word in words[-width:]):
            row[:] = list(map(float, words[-width:]))
        if not (row <= _LARGEST_NUMBER).all():
            needed = "a number" if width == 1 else f"{width} numbers"
            raise InputError(
                f"“{' '.join(words)}” should be a name and {needed} from 0 to a billion, as in “{example}”."
            )
    return [" ".join(words[:-width]) for words in entries], weights
