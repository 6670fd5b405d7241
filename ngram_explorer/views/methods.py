"""The smoothing methods side by side."""

import math
from dataclasses import replace

from ngram_explorer.figures.bars import Series
from ngram_explorer.figures.curves import whole_axis
from ngram_explorer.figures.style import DASHES, SERIES
from ngram_explorer.labels import loss_unit, sentences
from ngram_explorer.results.data import count_up_to
from ngram_explorer.results.experiment import Experiment
from ngram_explorer.results.models import Fitted, NgramSpec
from ngram_explorer.state.methods import scored_methods
from ngram_explorer.views import captions
from ngram_explorer.views.content import LOSS_SWITCH, Content, Readout
from ngram_explorer.views.controls import Toggle
from ngram_explorer.views.evaluation import with_held_out
from ngram_explorer.views.losses import as_table, loss_curves, loss_series
from ngram_explorer.views.notes import conventions, fallback_note
from ngram_explorer.views.tuning import DEPTH
from ngram_explorer.views.view import THE_MODEL, THE_WRITING, Cell, Panel, View


def _specs(experiment: Experiment) -> list[NgramSpec]:
    """Each method as the settings have it. The caption and the numbers both come from these."""
    settings, current = experiment.settings, experiment.fitted.ngram_spec
    specs = [
        current if key == current.method_key else NgramSpec.of(settings, experiment.data, key)
        for key in scored_methods()
    ]
    return [replace(spec, value=0, tuned=True) for spec in specs] if settings.sweep.tune_all else specs


def _described(experiment: Experiment) -> list[str]:
    return [spec.describe_smoothing() for spec in _specs(experiment) if spec.method.slider]


def _series(experiment: Experiment) -> list[Series]:
    data, depth, series = experiment.data, experiment.settings.sweep.depth, []
    count_up_to(data, depth)
    for at, spec in enumerate(_specs(experiment)):
        losses = [Fitted(data, spec.at_order(order)).loss(data.held_out) for order in range(1, depth + 1)]
        style = SERIES[at % len(SERIES)], DASHES[at % len(DASHES)]
        series.append(loss_series(experiment, spec.method.title, losses, *style))
    return series


def method_curves(experiment: Experiment) -> Content:
    series, sweep = experiment.once(_series), experiment.settings.sweep
    finite = [[loss for loss in each.values if math.isfinite(loss)] for each in series]
    # A method with no slider sets the axis, which then holds still.
    fixed = zip(_specs(experiment), finite, strict=True)
    steady = [loss for spec, losses in fixed if not spec.method.slider for loss in losses] or [1.0, 2.0]
    everything = [loss for losses in finite for loss in losses]
    span = (min([0.9 * min(steady), *everything]), max([1.1 * max(steady), *everything]))
    axis = whole_axis("Order", 1, sweep.depth)
    return Content(
        "Held-out loss, on the same events",
        sentences(
            conventions(experiment.data),
            "Each is tuned on this same text, which flatters it a little." if sweep.tune_all else "",
        ),
        [Readout(each.name, "", each.colour) for each in series],
        loss_curves(experiment, range(1, sweep.depth + 1), series, axis, span=span, dots=True),
        switch=LOSS_SWITCH,
    )


def method_numbers(experiment: Experiment) -> Content:
    depth, specs = experiment.settings.sweep.depth, _specs(experiment)
    note = sentences(
        f"The settings are {'; '.join(_described(experiment))}.",
        *(fallback_note(Fitted(experiment.data, spec.at_order(depth))) for spec in specs),
    )
    return Content(
        f"The numbers, in {loss_unit(experiment.settings)}",
        note,
        table=as_table("Order", range(1, depth + 1), experiment.once(_series)),
    )


METHODS_COMPARED = View(
    "methods",
    "All methods",
    lambda experiment: with_held_out(
        experiment,
        Panel(
            "methods sliders / methods numbers",
            {
                "methods": Cell(method_curves, THE_MODEL, THE_WRITING),
                "numbers": Cell(method_numbers, THE_MODEL, THE_WRITING),
            },
            () if experiment.settings.sweep.tune_all else experiment.fitted.spec.sliders,
            columns="11fr 9fr",
        ),
    ),
    lambda experiment: [DEPTH, Toggle("tune_all", "Tune each on validation")],
    owns=("sweep",),
    caption=lambda experiment: [*captions.data_caption(experiment), *_described(experiment)],
)
