"""Training and held-out loss: against a smoothing parameter, against the order, and beside the baselines."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from lm.scoring import uniform_loss
from ngram_explorer.figures.bars import Series, bars
from ngram_explorer.figures.curves import StopAxis, curves, whole_axis
from ngram_explorer.figures.style import HELD_OUT, NEUTRAL, TRAINING, Attributes, Figure
from ngram_explorer.labels import log_unit, loss_text
from ngram_explorer.results.data import Data, Part, count_up_to
from ngram_explorer.results.experiment import Experiment
from ngram_explorer.results.models import Fitted, NgramSpec, events_for
from ngram_explorer.results.scores import contenders
from ngram_explorer.state.methods import METHODS
from ngram_explorer.storage.cache import per_data
from ngram_explorer.views.content import LOSS_SWITCH, Content, Readout, Span
from ngram_explorer.views.notes import conventions, score_warning
from ngram_explorer.views.view import remedies

LEGEND = (Readout("Training", "", TRAINING), Readout("Held-out", "", HELD_OUT))


def _is_perplexity(experiment: Experiment) -> bool:
    return experiment.settings.display.loss_in == "perplexity"


def loss_curves(
    experiment: Experiment, x: Sequence[float], series: Sequence[Series], xaxis: Attributes, **more: Any
) -> Figure:
    """Perplexity goes on a log scale, so that its curves have the same shape as the loss's."""
    return curves(x, series, xaxis, loss_axis(experiment), logarithmic=_is_perplexity(experiment), **more)


def loss_axis(experiment: Experiment) -> str:
    settings = experiment.settings
    return "Perplexity" if _is_perplexity(experiment) else f"Loss ({log_unit(settings)})"


def loss_series(experiment: Experiment, name: str, nats: Iterable[float], colour: str, dash: str = "solid") -> Series:
    return Series(name, list(map(experiment.in_units, nats)), colour, dash=dash)


def both_parts(data: Data) -> list[tuple[str, Part, str]]:
    """The name, part and colour of training and of held-out."""
    return [("training", "training", TRAINING), ("held-out", data.held_out, HELD_OUT)]


def as_table(name: str, x: Iterable[object], series: Sequence[Series]) -> pd.DataFrame:
    return pd.DataFrame({name: list(x)} | {each.name: list(each.values) for each in series})


def loss_span(experiment: Experiment, losses: Iterable[float]) -> tuple[float, float]:
    """From 0 to a little above the uniform loss, so that it holds still. Only a still larger loss stretches it."""
    finite, units = [loss for loss in losses if np.isfinite(loss)], experiment.in_units
    return units(0), max(units(1.05 * uniform_loss(experiment.data.training) or 0.1), np.ceil(max(finite, default=0)))


def current_losses(experiment: Experiment) -> list[Readout]:
    data, fitted, settings = experiment.data, experiment.fitted, experiment.settings
    readouts = [Readout("Training", loss_text(fitted.loss("training"), settings), TRAINING)]
    if data.can_evaluate:
        readouts.append(Readout("Held-out", loss_text(fitted.loss(data.held_out), settings), HELD_OUT))
    return readouts


@per_data
def _curve(data: Data, part: Part, order: int, method_key: str, values: tuple[float, ...]) -> list[float]:
    method = METHODS[method_key]
    return events_for(data, part, order, method).curve(map(method.at, values)).tolist()


def _scored(experiment: Experiment, content: Content) -> Content:
    data, fitted = experiment.data, experiment.fitted
    warning = score_warning(fitted)
    is_infinite = math.isinf(fitted.loss(data.held_out))
    return replace(
        content, note=warning or conventions(data), warning=warning if is_infinite else "", switch=LOSS_SWITCH
    )


def loss_curve(experiment: Experiment) -> Content:
    data, fitted, readouts = experiment.data, experiment.fitted, current_losses(experiment)
    if not data.can_evaluate:
        why = data.nothing_held_out()
        return Content(
            "Loss", readouts=readouts, lines=[[Span(str(why), "remark")]], actions=remedies(why), switch=LOSS_SWITCH
        )
    spec = fitted.spec
    if not (isinstance(spec, NgramSpec) and spec.sliders):
        return baselines(experiment, (1, 2) if isinstance(spec, NgramSpec) else ())
    # An add-alpha point is nearly free. Other methods pass over every n-gram for each, so they get fewer.
    (slider,) = spec.sliders
    stops = slider.stops
    if not spec.method.kind.reads_only_count_and_total:
        stops = tuple(sorted({*stops[::5], stops[1], *stops[-2:]}))

    series = [
        loss_series(experiment, "uniform", [uniform_loss(data.held_out_text)] * len(stops), NEUTRAL, "dot"),
        loss_series(experiment, "unigram", _curve(data, data.held_out, 1, spec.method_key, stops), NEUTRAL, "dash"),
    ]
    marks = []
    for name, part, colour in both_parts(data):
        series.append(loss_series(experiment, name, _curve(data, part, spec.order, spec.method_key, stops), colour))
        marks.append(loss_series(experiment, name, [fitted.loss(part)], colour))
    axis = StopAxis(slider.label, slider.stops)
    drawn = loss_curves(
        experiment,
        [axis.position(stop) for stop in stops],
        series,
        axis.axis,
        current=(axis.position(spec.value), marks),
        named=("uniform", "unigram"),
        x_labels=[f"{slider.setting} {stop:g}" for stop in stops],
    )
    title = f"Loss against {slider.setting}: lower is better"
    return _scored(
        experiment, Content(title, "", readouts, drawn, data=lambda: as_table(slider.setting, stops, series))
    )


def baselines(experiment: Experiment, orders: Sequence[int] = (1, 2)) -> Content:
    models = contenders(experiment.fitted, orders)
    series = [
        loss_series(experiment, name, [each.loss(part) for each in models], colour)
        for name, part, colour in both_parts(experiment.data)
    ]
    labels = [each.name for each in models]
    # The axis must not follow the slider. Only a loss far above the uniform one moves it.
    tallest = max(value for each in series for value in each.values if math.isfinite(value))
    top = max(1.25 * series[0].values[0], math.ceil(tallest), 0.1)
    drawn = bars(labels, series, loss_axis(experiment), top, decimals=0 if top > 200 else 2)
    title, readouts = "Loss beside simpler models", current_losses(experiment)
    return _scored(experiment, Content(title, "", readouts, drawn, data=lambda: as_table("model", labels, series)))


def loss_by_order(experiment: Experiment, depth: int) -> Content:
    data, orders, readouts = experiment.data, range(1, depth + 1), [*LEGEND, Readout("Dotted: training, unsmoothed")]
    count_up_to(data, depth)
    models = [experiment.fitted.at_order(order) for order in orders]
    series = [
        loss_series(experiment, name, [each.loss(part) for each in models], colour)
        for name, part, colour in both_parts(data)
    ]
    raw = [Fitted(data, NgramSpec(order)).loss("training") for order in orders]
    series.append(loss_series(experiment, "training, unsmoothed", raw, TRAINING, "dot"))
    span = loss_span(experiment, series[1].values)
    drawn = loss_curves(experiment, orders, series, whole_axis("Order", 1, depth), span=span, dots=True)
    return Content(
        "Loss against order",
        conventions(data),
        readouts,
        drawn,
        switch=LOSS_SWITCH,
        data=lambda: as_table("order", orders, series),
    )
