"""Fit a smoothing method's parameters to validation text. Never pass it the test text."""

import math
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from lm.arrays import Floats
from lm.errors import InputError
from lm.ngram.events import Events
from lm.ngram.evidence import Evidence
from lm.ngram.model import NgramModel
from lm.ngram.smoothing import KneserNey, Search, Smoothing
from lm.text.encoded import Text

_KNESER_NEY_STEPS = 40
_LOWEST, _HIGHEST = np.array([0.01, 0.01, 0.01, 0]), np.array([1, 2, 3, 1e4])  # D1, D2, D3, strength


def tune(model: NgramModel, validation: Iterable[str] | Text) -> NgramModel:
    """The same model with the parameters that give the lowest loss on `validation`."""
    return model.using(smoothing=best_parameters(model.events(validation), model.smoothing))


def best_parameters(events: Events, smoothing: Smoothing) -> Smoothing:
    if events.is_impossible:
        raise InputError("The validation text has tokens outside the closed vocabulary, so every loss is infinite.")
    if isinstance(smoothing, KneserNey):
        return _descend(events, smoothing)
    if smoothing.search:
        return _search(events, smoothing, smoothing.search)
    events.loss(smoothing)  # refuses a method that has no loss
    return smoothing


def _search(events: Events, start: Smoothing, search: Search) -> Smoothing:
    """Try a grid of values, then finer grids around the best."""

    def at(place: float) -> Smoothing:
        value = 10**place if search.logarithmic else place
        return replace(start, **{search.parameter: float(f"{value:.3g}")})  # type: ignore[type-var]

    low, high = np.log10([search.low, search.high]) if search.logarithmic else (search.low, search.high)
    for points in (15, 9, 9, 9):
        places = np.linspace(low, high, points)
        best = int(events.curve(map(at, places)).argmin())
        low, high = places[max(best - 1, 0)], places[min(best + 1, points - 1)]
    return at(places[best])


def _descend(events: Events, start: KneserNey) -> KneserNey:
    """Resilient descent: each parameter steps against its gradient, further while the sign holds."""
    evidence = events.evidence()
    by_order = [start.parameters(seen.order, seen.count_of_counts) for seen in evidence]
    values = np.clip([[*discounts, strength] for discounts, strength in by_order], _LOWEST, _HIGHEST)
    steps, last_signs = np.full(values.shape, 0.05), np.zeros(values.shape)
    best, best_loss = start, events.loss(start)
    for _ in range(_KNESER_NEY_STEPS):
        candidate = KneserNey(tuple(map(tuple, values[:, :3].tolist())), tuple(values[:, 3].tolist()))
        loss, gradient = loss_and_gradient(events, evidence, candidate)
        if loss < best_loss:
            best, best_loss = candidate, loss
        signs = np.sign(gradient)
        steps = np.minimum(steps * np.choose((signs * last_signs + 1).astype(int), [0.5, 1, 1.3]), _HIGHEST / 4)
        last_signs = signs * (signs * last_signs >= 0)  # after overshooting, wait a step
        values = np.clip(values - last_signs * steps, _LOWEST, _HIGHEST)
    return best


def loss_and_gradient(events: Events, evidence: list[Evidence], smoothing: KneserNey) -> tuple[float, Floats]:
    """The loss, and its slope in each order's D1, D2, D3 and strength, by the chain rule down the orders."""
    estimates = list(events.estimates(smoothing, evidence))
    gradient, log_likelihood = np.zeros((events.order, 4)), 0.0
    slope: Floats = np.zeros(len(estimates[-1].probability))  # of the summed loss, in each n-gram's probability
    for index in reversed(range(events.order)):
        seen, estimate, (grams, times) = evidence[index], estimates[index], events.scored[index]
        log_likelihood += (times * np.log(estimate.probability[grams])).sum()
        slope[grams] -= times / estimate.probability[grams]
        per_total = slope / estimate.total
        borrowed = per_total * estimate.lower
        seen_more = seen.followers - seen.seen_once - seen.seen_twice
        gradient[index, :3] = [(borrowed * types).sum() for types in (seen.seen_once, seen.seen_twice, seen_more)]
        gradient[index, :3] -= np.bincount(np.minimum(seen.count, 3), per_total, 4)[1:]
        gradient[index, 3] = (per_total * (estimate.lower - estimate.probability))[seen.total > 0].sum()
        if index:
            suffixes = events.grams.suffixes(seen.order)
            slope = np.bincount(suffixes, per_total * estimate.reserved, len(estimates[index - 1].probability))
            slope = slope.astype(float)  # an empty order gives whole-number zeros
    return -log_likelihood / events.count, gradient / events.count


def best_cell(losses: Floats) -> tuple[int, int] | None:
    """The row and column of the lowest finite loss in a grid."""
    row, column = np.unravel_index(losses.argmin(), losses.shape)
    return (int(row), int(column)) if math.isfinite(losses[row, column]) else None
