"""Training and held-out loss against a smoothing parameter, and beside the baselines."""

import math
from collections.abc import Sequence

import pandas as pd

from lm.text.dataset import uniform_loss
from lm.text.encoded import Text
from ngram_explorer.figures.bars import Series, bars
from ngram_explorer.figures.curves import StopAxis, curves
from ngram_explorer.figures.style import HELD_OUT, NEUTRAL, TRAINING
from ngram_explorer.labels import loss_text, loss_unit
from ngram_explorer.live.content import Content, Reading
from ngram_explorer.results.experiment import TOO_LITTLE, Lab
from ngram_explorer.state.methods import METHODS, smoothing_slider
from ngram_explorer.views.notes import score_note

_ORDER_NAMES = {1: "Unigram", 2: "Bigram", 3: "Trigram"}


def loss_axis(lab: Lab) -> str:
    return f"Loss ({loss_unit(lab.settings)})"


def in_units(lab: Lab, losses: Sequence[float]) -> list[float]:
    return list(map(lab.in_units, losses))


def current_readings(lab: Lab) -> list[Reading]:
    readings = [Reading("Training", loss_text(lab.loss(lab.training), lab.settings), TRAINING)]
    if lab.can_evaluate:
        readings.append(Reading("Held-out", loss_text(lab.loss(lab.held_out), lab.settings), HELD_OUT))
    return readings


def loss_curve(lab: Lab) -> Content:
    slider, method, order = smoothing_slider(lab.settings), METHODS[lab.settings.method], lab.settings.order
    readings = current_readings(lab)
    if not lab.can_evaluate:
        return Content("Loss", TOO_LITTLE, readings)
    if slider is None:
        return baselines(lab)
    # An add-alpha point is nearly free. Other methods pass over every n-gram for each, so they get fewer.
    stops = slider.stops
    if lab.smoothing.interpolates:
        stops = tuple(sorted({*stops[::5], stops[1], *stops[-2:]}))

    def curve(part: Text, order: int) -> list[float]:
        events = lab.dataset.events(part, order, lab.smoothing)
        return events.curve(map(method.at, stops)).tolist()

    def compute() -> list[list[float]]:
        uniform = [uniform_loss(lab.held_out)] * len(stops)
        return [uniform, curve(lab.held_out, 1), curve(lab.training, order), curve(lab.held_out, order)]

    uniform, unigram, training, held_out = (
        in_units(lab, c) for c in lab.cached(("curve", order, method.title), compute)
    )
    series = [
        Series("uniform", uniform, NEUTRAL, dash="dot"),
        Series("unigram", unigram, NEUTRAL, dash="dash"),
        Series("training", training, TRAINING),
        Series("held-out", held_out, HELD_OUT),
    ]
    axis = StopAxis(slider.label, slider.stops)
    marks = [
        Series("", in_units(lab, [lab.loss(part)]), colour)
        for part, colour in ((lab.training, TRAINING), (lab.held_out, HELD_OUT))
    ]
    drawn = curves(
        [axis.position(stop) for stop in stops],
        series,
        axis.axis,
        loss_axis(lab),
        current=(axis.position(method.value(lab.settings)), marks),
        named=("uniform", "unigram"),
        x_labels=[f"{slider.setting} {stop:g}" for stop in stops],
    )
    columns = {slider.setting: list(stops)} | {each.name: list(each.values) for each in series}
    return Content("Loss: lower is better", score_note(lab), readings, drawn, data=lambda: pd.DataFrame(columns))


def baseline_models(lab: Lab) -> dict[str, Lab]:
    order = lab.settings.order
    return {
        _ORDER_NAMES.get(n, f"Order {n}") + " (current)" * (n == order): lab.using(order=n)
        for n in sorted({1, 2, order})
    }


def baselines(lab: Lab) -> Content:
    models = baseline_models(lab)
    series = [
        Series(name, in_units(lab, [uniform_loss(part), *(each.loss(part) for each in models.values())]), colour)
        for name, part, colour in (("training", lab.training, TRAINING), ("held-out", lab.held_out, HELD_OUT))
    ]
    labels = ["Uniform", *(name.removesuffix(" (current)") for name in models)]
    # The axis must not follow the slider. Only a loss far above the uniform one moves it.
    tallest = max(value for each in series for value in each.values if math.isfinite(value))
    top = max(1.25 * series[0].values[0], math.ceil(tallest), 0.1)
    drawn = bars(labels, series, loss_axis(lab), top, decimals=2)
    columns = {"model": labels} | {each.name: list(each.values) for each in series}
    return Content(
        "Loss: lower is better", score_note(lab), current_readings(lab), drawn, data=lambda: pd.DataFrame(columns)
    )
