"""The Truth lab: a known population, the model fitted to a sample of it, and draws from that model."""

import numpy as np
import pandas as pd

from lm.arrays import Ints
from lm.decoding import standard_errors, two_standard_errors
from lm.experiments import truth
from lm.experiments.truth import Population
from ngram_explorer.figures.bars import Series, bars
from ngram_explorer.figures.curves import curves, log_axis
from ngram_explorer.figures.scatter import estimates
from ngram_explorer.figures.style import DRAW, MODEL, NEUTRAL
from ngram_explorer.labels import loss_text, loss_unit, number
from ngram_explorer.layout import controls
from ngram_explorer.layout.controls import Tools
from ngram_explorer.live.content import Content, Line, Reading, Span
from ngram_explorer.live.frames import Cell
from ngram_explorer.live.panel import panel
from ngram_explorer.live.sliders import ALPHA, DRAWS, TEMPERATURE, TRAINING_SIZE
from ngram_explorer.results.experiment import Lab
from ngram_explorer.storage.cache import CACHE
from ngram_explorer.views.playground import new_sample
from ngram_explorer.visit import Desk

_ALL = {"alpha", "training_size", "temperature", "draws"}
_SIZES = [int(size) for size in TRAINING_SIZE.stops]
_DRAW_SEED = 7_654_321  # keeps the draws independent of the training sample
_SCATTER_WORK = 200_000  # observations, over all repeated training sets


class Experiment:
    def __init__(self, lab: Lab) -> None:
        self.settings = settings = lab.settings
        is_chain = settings.population == "chain"
        self.population = population = (
            Population.chain(settings.chain) if is_chain else Population.categorical(settings.truth)
        )
        names = population.names
        self.labels = [f"{before} → {after}" for before in names for after in names] if is_chain else names
        self.is_typed = bool(settings.observed) and not is_chain
        if self.is_typed:
            self.counts = truth.parse_counts(settings.observed, len(names))
        else:
            (self.counts,) = population.observe([settings.training_size], settings.seed)
        self.fitted = truth.fit(self.counts, settings.alpha)
        self.drawn_from = truth.tempered(self.fitted, settings.temperature)

    def draw(self, sizes: list[int]) -> list[Ints]:
        return truth.draw_counts(self.drawn_from, self.population.row_weights, sizes, self.settings.seed + _DRAW_SEED)


def _drawn(lab: Lab) -> Ints:
    return lab.once(Experiment).draw([lab.settings.draws])[0]


def three_distributions(lab: Lab) -> Content:
    now, drawn = lab.once(Experiment), lab.once(_drawn)
    shares = truth.fit(drawn, alpha=0).ravel()
    error = standard_errors(now.drawn_from, np.maximum(drawn.sum(axis=1, keepdims=True), 1)).ravel()
    series = [
        Series("population", now.population.rows.ravel(), NEUTRAL),
        Series("fitted", now.fitted.ravel(), MODEL),
        Series("drawn", shares, DRAW, *two_standard_errors(shares, error)),
    ]
    readings = [
        Reading("Population", "", NEUTRAL),
        Reading("Fitted model", "", MODEL),
        Reading("Draws ± 2 standard errors", "", DRAW),
    ]
    columns = {"outcome": now.labels, "training count": now.counts.ravel()} | {
        each.name: each.values for each in series
    }
    return Content(
        "Three distributions",
        f"The training counts are {', '.join(map(number, now.counts.ravel().tolist()))}."
        + f" The draws stopped after {drawn.sum():,}, at a row with no counts."
        * bool(drawn.sum() < lab.settings.draws),
        readings,
        bars(now.labels, series, "Probability", 1, decimals=3 if len(now.labels) <= 4 else None),
        actions=[new_sample(lab)],
        data=lambda: pd.DataFrame(columns),
    )


def accounts(lab: Lab) -> Content:
    now, settings = lab.once(Experiment), lab.settings
    population, expected = now.population, now.population.expected_loss(now.fitted)

    def entry(value: str, name: str, meaning: str) -> Line:
        return [Span(f"{value}  {name}", "given"), Span(f"\n{meaning}", "remark small")]

    estimation = population.distance(now.fitted, population.rows)
    sampling = truth.sampling_error(lab.once(_drawn), now.drawn_from)
    lines = [
        entry(f"{estimation:.3f}", "estimation error", "From the model to the population. Only more data removes it."),
        entry(
            f"{sampling:.3f}", "sampling error", "From the draws to what they were drawn from. More draws remove it."
        ),
        entry(loss_text(expected.entropy, settings), "entropy", "The loss that even the true model has."),
        entry(f"+ {loss_text(expected.divergence, settings)}", "KL divergence", "The price of the model's mistakes."),
        entry(
            f"= {loss_text(expected.loss, settings)}",
            "expected loss",
            f"On endless new data, in {loss_unit(settings)}. Exact, not simulated.",
        ),
    ]
    return Content("How wrong, and why", lines=lines)


def _error_curves(title: str, note: str, axis: str, series: list[Series]) -> Content:
    drawn = curves(_SIZES, series, log_axis(axis), "Distance", span=(0, 0.9), dots=True)
    columns = {axis: _SIZES} | {each.name: list(each.values) for each in series}
    return Content(
        title, note, [Reading(each.name, "", each.colour) for each in series], drawn, data=lambda: pd.DataFrame(columns)
    )


def more_draws(lab: Lab) -> Content:
    now = lab.once(Experiment)
    drawn, population = now.draw(_SIZES), now.population
    series = [
        Series("Draws to model", [truth.sampling_error(counts, now.drawn_from) for counts in drawn], DRAW),
        Series(
            "Draws to population", [population.distance(truth.fit(c, alpha=0), population.rows) for c in drawn], NEUTRAL
        ),
    ]
    note = "The draws close in on the model that made them, so their distance from the population levels off."
    note += " The model here is reshaped by the temperature." * (lab.settings.temperature != 1)
    return _error_curves(f"More draws, from a model of {now.counts.sum():,} observations", note, "Draws", series)


def more_data(lab: Lab) -> Content:
    population, settings = lab.once(Experiment).population, lab.settings
    observed = CACHE.get(
        ("observed", population.rows.tobytes(), settings.seed), lambda: population.observe(_SIZES, settings.seed)
    )
    errors = [population.distance(truth.fit(counts, settings.alpha), population.rows) for counts in observed]
    note = (
        "Only new observations bring the model closer to the population. "
        "This is one run, so it need not improve at every step."
    )
    return _error_curves("More training data", note, "Training size", [Series("Model to population", errors, MODEL)])


def repeated_fits(lab: Lab) -> Content:
    now, settings = lab.once(Experiment), lab.settings
    times = int(np.clip(_SCATTER_WORK // settings.training_size, 10, 200 // len(now.population.rows)))
    fits = now.population.repeated_fits(settings.training_size, settings.alpha, times, settings.seed).reshape(times, -1)
    return Content(
        f"{times} training sets of {settings.training_size:,} observations each",
        "More data narrows the scatter. "
        "So does a larger alpha, but by pulling every fit towards uniform and away from the truth.",
        [Reading("Population", "", NEUTRAL), Reading("One fit", "", MODEL)],
        estimates(now.labels, fits, now.population.rows.ravel()),
        actions=[new_sample(lab, "New training sets")],
        data=lambda: pd.DataFrame(fits, columns=now.labels),
    )


def _editor(desk: Desk, tools: Tools, *, counts: bool = True) -> bool:
    """Draw the population's controls. True if the training counts are typed in."""
    with tools:
        controls.segments(desk, "population", "Population", {"categorical": "Categories", "chain": "Markov chain"})
        if desk.settings.population == "chain":
            controls.text(desk, "chain", "Each state, then its weights for moving to each state")
            return False
        controls.text(desk, "truth", "Each category and its true weight")
        if counts:
            controls.text(desk, "observed", "Your own counts", placeholder="optional", width=130)
    return counts and bool(desk.settings.observed)


def distributions_view(desk: Desk, tools: Tools) -> None:
    sliders = [None if _editor(desk, tools) else TRAINING_SIZE, ALPHA, TEMPERATURE, DRAWS]
    panel(
        desk,
        ("sliders sliders / distributions accounts"),
        columns="13fr 7fr",
        sliders=sliders,
        distributions=Cell(three_distributions, _ALL),
        accounts=Cell(accounts, _ALL),
    )


def errors_view(desk: Desk, tools: Tools) -> None:
    sliders = [None if _editor(desk, tools) else TRAINING_SIZE, ALPHA, TEMPERATURE]
    panel(
        desk,
        "sliders sliders / draws observations",
        columns="1fr 1fr",
        sliders=sliders,
        draws=Cell(more_draws, _ALL),
        observations=Cell(more_data, {"alpha"}),
    )


def scatter_view(desk: Desk, tools: Tools) -> None:
    _editor(desk, tools, counts=False)
    panel(desk, "sliders / fits", columns="1fr", sliders=[TRAINING_SIZE, ALPHA], fits=Cell(repeated_fits, _ALL))
