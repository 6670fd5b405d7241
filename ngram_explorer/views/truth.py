"""The Truth lab: a known population, the model fitted to a sample of it, and draws from that model."""

from dataclasses import replace

import numpy as np
import pandas as pd

from lm.arrays import Ints
from lm.experiments.monte_carlo import two_standard_errors
from lm.experiments.truth import Population, Trial
from lm.scoring import perplexity
from ngram_explorer.figures.bars import Series, bars
from ngram_explorer.figures.curves import curves, log_axis
from ngram_explorer.figures.scatter import estimates
from ngram_explorer.figures.style import DRAW, MODEL, NEUTRAL
from ngram_explorer.labels import log_text, log_unit, number, quantity, sentences
from ngram_explorer.results.experiment import Experiment
from ngram_explorer.results.models import NgramSpec
from ngram_explorer.state.groups import Truth
from ngram_explorer.state.methods import ALPHA
from ngram_explorer.state.settings import Settings
from ngram_explorer.state.sliders import DRAWS, TEMPERATURE, TRAINING_SIZE, Slider
from ngram_explorer.storage.cache import shared
from ngram_explorer.views import populations
from ngram_explorer.views.content import LOSS_SWITCH, Content, Line, Readout, Span
from ngram_explorer.views.controls import Control, Segments, TextBox
from ngram_explorer.views.losses import as_table
from ngram_explorer.views.passages import new_sample
from ngram_explorer.views.view import Cell, Panel, View

_ALL = {"alpha", "training_size", "temperature", "draws"}
_SIZES = [int(size) for size in TRAINING_SIZE.stops]
_SCATTER_WORK = 200_000  # observations, over all repeated training sets


def _alpha(settings: Settings) -> float:
    return NgramSpec.of(settings, None, "add-alpha").value


def _alpha_slider(experiment: Experiment) -> Slider:
    return replace(ALPHA, value=_alpha(experiment.settings))


def _caption(experiment: Experiment) -> list[str]:
    settings, truth = experiment.settings, experiment.settings.truth
    sample = f"counts {truth.observed}" if _has_own_counts(truth) else f"training size {truth.training_size}"
    draw = [
        f"temperature {settings.draw.temperature:g}",
        f"draws {settings.repeats.draws}",
        f"seed {settings.draw.seed}",
    ]
    return [_typed(truth)[1], sample, f"alpha {_alpha(settings):g}", *draw]


def _typed(truth: Truth) -> tuple[bool, str]:
    """Whether the population is a chain, and its description."""
    return (True, truth.chain) if truth.population == "chain" else (False, truth.truth)


@shared
def _population(is_chain: bool, typed: str) -> Population:
    return populations.chain(typed) if is_chain else populations.categorical(typed)


@shared
def _growing_sample(is_chain: bool, typed: str, seed: int) -> list[Ints]:
    return _population(is_chain, typed).observe(_SIZES, seed)


def _has_own_counts(truth: Truth) -> bool:
    return bool(truth.observed) and truth.population != "chain"


def _outcomes(population: Population) -> list[str]:
    names = population.names
    return [f"{before} → {after}" for before in names for after in names] if len(population.rows) > 1 else names


def _trial(experiment: Experiment) -> Trial:
    settings, truth = experiment.settings, experiment.settings.truth
    population = _population(*_typed(truth))
    if _has_own_counts(truth):
        counts = populations.counts(truth.observed, len(population.names))
    else:
        (counts,) = population.observe([truth.training_size], settings.draw.seed)
    return Trial(population, counts, _alpha(settings), settings.draw.temperature, settings.draw.seed)


def _drawn(experiment: Experiment) -> Ints:
    return experiment.once(_trial).draw([experiment.settings.repeats.draws])[0]


def three_distributions(experiment: Experiment) -> Content:
    trial, drawn = experiment.once(_trial), experiment.once(_drawn)
    labels, (shares, errors) = _outcomes(trial.population), (each.ravel() for each in trial.frequencies(drawn))
    series = [
        Series("population", trial.population.rows.ravel(), NEUTRAL),
        Series("fitted", trial.fitted.ravel(), MODEL),
        Series("drawn", shares, DRAW, *two_standard_errors(shares, errors)),
    ]
    stopped_early = drawn.sum() < experiment.settings.repeats.draws
    return Content(
        "Three distributions",
        sentences(
            f"The training counts are {', '.join(map(number, trial.counts.ravel().tolist()))}.",
            f"The draws stopped after {drawn.sum():,}, at a row with no counts." if stopped_early else "",
        ),
        [
            Readout("Population", "", NEUTRAL),
            Readout("Fitted model", "", MODEL),
            Readout("Draws ± 2 standard errors", "", DRAW),
        ],
        bars(labels, series, "Probability", 1, decimals=3 if len(labels) <= 4 else None),
        actions=[new_sample(experiment)],
        data=lambda: as_table("outcome", labels, [Series("training count", trial.counts.ravel(), ""), *series]),
    )


def accounts(experiment: Experiment) -> Content:
    trial, settings = experiment.once(_trial), experiment.settings
    expected, sampling = trial.population.expected_loss(trial.fitted), trial.sampling_error(experiment.once(_drawn))

    def entry(value: str, name: str, meaning: str) -> Line:
        return [Span(f"{value}  {name}", "given"), Span(f"\n{meaning}", "remark small")]

    lines = [
        entry(
            f"{trial.estimation_error:.3f}",
            "estimation error",
            "From the model to the population. Only more data removes it.",
        ),
        entry(
            f"{sampling:.3f}", "sampling error", "From the draws to what they were drawn from. More draws remove it."
        ),
        entry(log_text(expected.entropy, settings), "entropy", "The loss that even the true model has."),
        entry(f"+ {log_text(expected.divergence, settings)}", "KL divergence", "The price of the model's mistakes."),
        entry(
            f"= {log_text(expected.loss, settings)}",
            "expected loss",
            f"On endless new data, in {log_unit(settings)}: a perplexity of {number(perplexity(expected.loss), 4)}.",
        ),
    ]
    return Content("How wrong, and why", lines=lines, switch=LOSS_SWITCH)


def _error_curves(title: str, note: str, axis: str, series: list[Series]) -> Content:
    drawn = curves(_SIZES, series, log_axis(axis), "Distance", span=(0, 0.9), dots=True)
    readouts = [Readout(each.name, "", each.colour) for each in series]
    return Content(title, note, readouts, drawn, data=lambda: as_table(axis, _SIZES, series))


def more_draws(experiment: Experiment) -> Content:
    trial = experiment.once(_trial)
    drawn = trial.draw(_SIZES)
    series = [
        Series("Draws to model", list(map(trial.sampling_error, drawn)), DRAW),
        Series("Draws to population", [trial.population.estimation_error(each, alpha=0) for each in drawn], NEUTRAL),
    ]
    note = sentences(
        "The draws close in on the model that made them, so their distance from the population levels off.",
        "The model here is reshaped by the temperature." if experiment.settings.draw.temperature != 1 else "",
    )
    title = f"More draws, from a model of {quantity(int(trial.counts.sum()), 'observation')}"
    return _error_curves(title, note, "Draws", series)


def more_data(experiment: Experiment) -> Content:
    settings, typed = experiment.settings, _typed(experiment.settings.truth)
    population = _population(*typed)
    errors = [
        population.estimation_error(each, _alpha(settings)) for each in _growing_sample(*typed, settings.draw.seed)
    ]
    note = (
        "Only new observations bring the model closer to the population. "
        "This is one run, so it need not improve at every step."
    )
    return _error_curves("More training data", note, "Training size", [Series("Model to population", errors, MODEL)])


def repeated_fits(experiment: Experiment) -> Content:
    settings, size = experiment.settings, experiment.settings.truth.training_size
    population = _population(*_typed(settings.truth))
    times = int(np.clip(_SCATTER_WORK // size, 10, 200 // len(population.rows)))
    fits = population.repeated_fits(size, _alpha(settings), times, settings.draw.seed).reshape(times, -1)
    return Content(
        f"{times} training sets of {quantity(size, 'observation')} each",
        "More data narrows the scatter. "
        "So does a larger alpha, but by pulling every fit towards uniform and away from the truth.",
        [Readout("Population", "", NEUTRAL), Readout("One fit", "", MODEL)],
        estimates(_outcomes(population), fits, population.rows.ravel()),
        actions=[new_sample(experiment, "New training sets")],
        data=lambda: pd.DataFrame(fits, columns=_outcomes(population)),
    )


def _population_controls(experiment: Experiment) -> list[Control]:
    kind = Segments("population", "Population", {"categorical": "Categories", "chain": "Markov chain"})
    if experiment.settings.truth.population == "chain":
        return [kind, TextBox("chain", "Each state, then its weights for moving to each state")]
    return [kind, TextBox("truth", "Each category and its true weight")]


def _trial_controls(experiment: Experiment) -> list[Control]:
    counts = [TextBox("observed", "Your own counts", 130, "optional")]
    return [*_population_controls(experiment), *([] if experiment.settings.truth.population == "chain" else counts)]


def _trial_sliders(experiment: Experiment) -> list[Slider]:
    experiment.once(_trial)  # a mistyped population gets one message, not one in each cell
    return [
        *([] if _has_own_counts(experiment.settings.truth) else [TRAINING_SIZE]),
        _alpha_slider(experiment),
        TEMPERATURE,
    ]


DISTRIBUTIONS = View(
    "truth",
    "Three distributions",
    lambda experiment: Panel(
        "sliders sliders / distributions accounts",
        {"distributions": Cell(three_distributions, _ALL), "accounts": Cell(accounts, _ALL)},
        [*_trial_sliders(experiment), DRAWS],
        columns="13fr 7fr",
    ),
    _trial_controls,
    owns=("truth", "repeats"),
    caption=_caption,
)
ERRORS = View(
    "truth-errors",
    "Two errors",
    lambda experiment: Panel(
        "sliders sliders / draws observations",
        {"draws": Cell(more_draws, _ALL), "observations": Cell(more_data, {"alpha"})},
        _trial_sliders(experiment),
        columns="1fr 1fr",
    ),
    _trial_controls,
    owns=("truth",),
    caption=_caption,
)
SCATTER = View(
    "truth-scatter",
    "Repeated fits",
    lambda experiment: Panel(
        "sliders / fits", {"fits": Cell(repeated_fits, _ALL)}, [TRAINING_SIZE, _alpha_slider(experiment)]
    ),
    _population_controls,
    owns=("truth",),
    caption=_caption,
)
