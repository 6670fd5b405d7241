"""Fit a smoothing method's parameters to validation text. Never pass it the test text."""

import math
from collections.abc import Callable, Iterable

import numpy as np

from lm.arrays import Floats
from lm.errors import InputError
from lm.ngram.model import Model
from lm.ngram.smoothing import AbsoluteDiscount, AddAlpha, JelinekMercer, KneserNey, Smoothing
from lm.scoring import Events
from lm.text.encoded import Text

ALPHA_RANGE = (1e-5, 1000.0)
_KNESER_NEY_STEPS = 40
_LOWEST, _HIGHEST = np.array([0.01, 0.01, 0.01, 0]), np.array([1, 2, 3, 1e4])  # D1, D2, D3, strength


def tune(model: Model, validation: Iterable[str] | Text) -> Model:
    """The same model with the parameters that give the lowest loss on `validation`."""
    return model.using(smoothing=best_parameters(model.events(validation), model.smoothing))


def best_parameters(events: Events, smoothing: Smoothing) -> Smoothing:
    if not events.text.vocabulary.unknown and events.text.unknown_count:
        raise InputError("The validation text has tokens outside the closed vocabulary, so every loss is infinite.")
    match smoothing:
        case AddAlpha():
            low, high = np.log10(ALPHA_RANGE)
            return _search(events, lambda exponent: AddAlpha(_rounded(10**exponent)), low, high)
        case JelinekMercer():
            return _search(events, lambda weight: JelinekMercer(_rounded(weight)), 0, 0.999)
        case AbsoluteDiscount():
            return _search(events, lambda discount: AbsoluteDiscount(_rounded(discount)), 0.001, 1)
        case KneserNey():
            return _descend(events, smoothing)
    events.loss(smoothing)  # refuses a method that has no loss
    return smoothing


def _rounded(value: float) -> float:
    return float(f"{value:.3g}")


def _search(events: Events, method: Callable[[float], Smoothing], low: float, high: float) -> Smoothing:
    """Try a grid of values, then finer grids around the best."""
    for points in (15, 9, 9, 9):
        values = np.linspace(low, high, points)
        best = int(events.curve(map(method, values)).argmin())
        low, high = values[max(best - 1, 0)], values[min(best + 1, points - 1)]
    return method(values[best])


def _descend(events: Events, start: KneserNey) -> KneserNey:
    """Resilient descent: each parameter steps against its gradient, further while the sign holds."""
    by_order = [start.parameters(rung.order, rung.spectrum) for rung in events.rungs]
    values = np.clip([[*discounts, strength] for discounts, strength in by_order], _LOWEST, _HIGHEST)
    steps, last_signs = np.full(values.shape, 0.05), np.zeros(values.shape)
    best, best_loss = start, events.loss(start)
    for _ in range(_KNESER_NEY_STEPS):
        candidate = KneserNey(tuple(map(tuple, values[:, :3].tolist())), tuple(values[:, 3].tolist()))
        loss, gradient = loss_and_gradient(events, candidate)
        if loss < best_loss:
            best, best_loss = candidate, loss
        signs = np.sign(gradient)
        steps = np.minimum(steps * np.choose((signs * last_signs + 1).astype(int), [0.5, 1, 1.3]), _HIGHEST / 4)
        last_signs = signs * (signs * last_signs >= 0)  # after overshooting, wait a step
        values = np.clip(values - last_signs * steps, _LOWEST, _HIGHEST)
    return best


def loss_and_gradient(events: Events, smoothing: KneserNey) -> tuple[float, Floats]:
    """The loss, and its slope in each order's D1, D2, D3 and strength, by the chain rule down the orders."""
    steps = list(events.climb(smoothing))
    gradient, log_likelihood = np.zeros((events.order, 4)), 0.0
    slope: Floats = np.zeros(len(steps[-1].probability))  # of the summed loss, in each n-gram's probability
    for index in reversed(range(events.order)):
        rung, step, (grams, times) = events.rungs[index], steps[index], events.scored[index]
        log_likelihood += (times * np.log(step.probability[grams])).sum()
        slope[grams] -= times / step.probability[grams]
        per_total = slope / step.total
        borrowed = per_total * step.lower
        seen_more = rung.followers - rung.seen_once - rung.seen_twice
        gradient[index, :3] = [(borrowed * types).sum() for types in (rung.seen_once, rung.seen_twice, seen_more)]
        gradient[index, :3] -= np.bincount(np.minimum(rung.count, 3), per_total, 4)[1:]
        gradient[index, 3] = (per_total * (step.lower - step.probability))[rung.total > 0].sum()
        if index:
            suffixes = events.text.counts.suffixes(rung.order)
            slope = np.bincount(suffixes, per_total * step.reserved, len(steps[index - 1].probability))
            slope = slope.astype(float)  # an empty order gives whole-number zeros
    return -log_likelihood / events.text.event_count, gradient / events.text.event_count


def best_cell(losses: Floats) -> tuple[int, int] | None:
    """The row and column of the lowest finite loss in a grid."""
    row, column = np.unravel_index(losses.argmin(), losses.shape)
    return (int(row), int(column)) if math.isfinite(losses[row, column]) else None
