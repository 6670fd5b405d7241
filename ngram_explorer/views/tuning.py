"""Choosing settings on the validation part: the grid, and what the Tune button does."""

import numpy as np
import pandas as pd

from lm.arrays import Floats
from lm.ngram.tuning import best_cell
from ngram_explorer.figures.heatmap import number_grid
from ngram_explorer.labels import loss_text, sentences
from ngram_explorer.results.data import Data, count_up_to
from ngram_explorer.results.experiment import Experiment
from ngram_explorer.results.models import NgramSpec, tuned_smoothing
from ngram_explorer.state.methods import METHODS
from ngram_explorer.state.settings import Changes, limits
from ngram_explorer.storage.cache import per_data
from ngram_explorer.views.content import Action, Content
from ngram_explorer.views.controls import WholeNumber

DEPTH = WholeNumber("depth", "Up to order")


def tuning_changes(experiment: Experiment) -> Changes:
    spec = experiment.fitted.ngram_spec
    best = tuned_smoothing(experiment.data, spec.order, spec.method_key)
    if spec.method.tunes_beyond_slider:
        return {"tuned": True}
    return {slider.setting: getattr(best, slider.setting) for slider in spec.sliders}


@per_data
def _grid_losses(data: Data, method_key: str, values: tuple[float, ...], depth: int) -> Floats:
    method, validation = METHODS[method_key], data.validation
    count_up_to(data, depth)
    looked_up = (data.counted.events(validation, order, method.kind.adjusts_counts) for order in range(1, depth + 1))
    return np.transpose([events.curve(map(method.at, values)) for events in looked_up])


def grid(experiment: Experiment) -> Content:
    settings, spec, depth = experiment.settings, experiment.fitted.ngram_spec, experiment.settings.sweep.depth
    parameter, orders = spec.method.parameter, range(1, depth + 1)
    name, values = (parameter.slider.setting, parameter.grid or (parameter.default,)) if parameter else ("", (0.0,))
    losses = _grid_losses(experiment.data, spec.method_key, values, depth)
    by_row: list[Changes] = [{name: value, "tuned": False} if name else {} for value in values]
    best, shown = best_cell(losses), np.vectorize(experiment.in_units)(losses)
    drawn = number_grid(
        [f"{value:g}" if name else "–" for value in values],
        list(map(str, orders)),
        shown,
        (name.capitalize(), "Order"),
        form=".1f" if shown.min() > 30 else ".3f" if depth < 7 else ".2f",
        best=best,
    )
    note, adopt = "Every cell is infinite.", None
    if best:
        winner = NgramSpec(best[1] + 1, spec.method_key, values[best[0]])
        lowest, current = float(losses[best]), experiment.fitted.loss("validation")
        if current < lowest:
            note = (
                f"No cell beats the current settings, at {loss_text(current, settings)}. "
                f"The best here is {loss_text(lowest, settings)}."
            )
        else:
            note = f"The best here is {winner.describe()}, at {loss_text(lowest, settings)}."
            adopt = {"order": winner.order, **by_row[best[0]]} if current > lowest else None
        is_at_edge = winner.order == depth < limits("depth")[1]
        note = sentences(
            note,
            "That is the highest order tried: raise “Up to order”." if is_at_edge else "",
        )
    table = pd.DataFrame(shown, columns=[f"order {n}" for n in orders])
    return Content(
        "2 · Choose on validation",
        note,
        figure=drawn,
        actions=[Action("Adopt the best", adopt)],
        clicks={"x": [{"order": order} for order in orders], "y": by_row},
        chosen=(min(spec.order, depth) - 1, values.index(spec.value) if spec.value in values else None),
        data=lambda: table.assign(**{name or "parameter": values}),
    )
