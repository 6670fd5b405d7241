"""Choosing settings on the validation part: loss against order, the grid, and the Tune button."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import streamlit as st

import lm
from lm.ngram.tuning import best_cell
from ngram_explorer.figures.bars import Series
from ngram_explorer.figures.curves import curves, whole_axis
from ngram_explorer.figures.heatmap import number_grid
from ngram_explorer.figures.style import HELD_OUT, TRAINING
from ngram_explorer.labels import loss_text
from ngram_explorer.layout import controls
from ngram_explorer.layout.controls import Tools
from ngram_explorer.live.content import Action, Content, Reading
from ngram_explorer.live.frames import Cell
from ngram_explorer.live.panel import panel
from ngram_explorer.results.experiment import Lab
from ngram_explorer.state.methods import METHODS, SMOOTHING, is_tuned, smoothing_slider
from ngram_explorer.views.losses import loss_axis, loss_curve
from ngram_explorer.views.notes import conventions
from ngram_explorer.visit import Desk

_GRID_VALUES = {
    "alpha": (0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3),
    "weight": (0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9),
    "discount": (0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1),
    "strength": (0, 0.1, 0.3, 1, 3, 10, 30, 100),
}


def loss_span(lab: Lab, losses: Sequence[float]) -> tuple[float, float]:
    """From 0 to a little above the uniform loss, so that it holds still. Only a still larger loss stretches it."""
    finite = [loss for loss in losses if np.isfinite(loss)]
    return 0, max(1.05 * lab.in_units(np.log(lab.vocabulary.size)), np.ceil(max(finite, default=0)), 0.1)


def loss_by_order(lab: Lab, depth: int, *, with_unsmoothed: bool = False) -> Content:
    lab.count_up_to(depth)
    orders = range(1, depth + 1)
    series = [
        Series(name, [lab.in_units(lab.using(order=order).loss(part)) for order in orders], colour)
        for name, part, colour in (("training", lab.training, TRAINING), ("held-out", lab.held_out, HELD_OUT))
    ]
    readings = [Reading("Training", "", TRAINING), Reading("Held-out", "", HELD_OUT)]
    if with_unsmoothed:
        raw = [lab.in_units(lab.using(order=order, method="add-alpha", alpha=0).loss(lab.training)) for order in orders]
        series.append(Series("training, unsmoothed", raw, TRAINING, dash="dot"))
        readings.append(Reading("Dotted: training, unsmoothed"))
    span = loss_span(lab, list(series[1].values))
    drawn = curves(orders, series, whole_axis("Order", 1, depth), loss_axis(lab), span=span, dots=True)
    columns = {"order": list(orders)} | {each.name: list(each.values) for each in series}
    return Content("Loss against order", conventions(lab), readings, drawn, data=lambda: pd.DataFrame(columns))


def grid(lab: Lab) -> Content:
    method, depth, validation = METHODS[lab.settings.method], lab.settings.depth, lab.validation
    name = method.slider.setting if method.slider else ""
    values, orders = _GRID_VALUES.get(name, (0,)), range(1, depth + 1)

    def compute() -> list[list[float]]:
        lab.count_up_to(depth)
        by_order = [
            lab.dataset.events(validation, order, method.make()).curve(map(method.at, values)) for order in orders
        ]
        return np.transpose(by_order).tolist()

    losses = np.array(lab.cached(("grid", method.title, depth), compute))
    by_row = [{name: value, "tuned": False} if name else {} for value in values]
    rows, best = [f"{value:g}" if name else "–" for value in values], best_cell(losses)
    drawn = number_grid(
        rows,
        list(map(str, orders)),
        lab.in_units(losses),
        (name.capitalize(), "Order"),
        form=".3f" if depth < 7 else ".2f",
        best=best,
    )
    note, actions = "Every cell is infinite.", []
    if best:
        choice = f"order {best[1] + 1}" + f", {name} {rows[best[0]]}" * bool(name)
        note = (
            f"The best is {choice}, at {loss_text(losses[best], lab.settings)}. "
            "Being chosen here flatters it a little: the test part gives the fair score."
        )
        actions = [Action("Adopt the best", {"order": best[1] + 1, **by_row[best[0]]})]
    return Content(
        "Validation loss",
        note,
        figure=drawn,
        actions=actions,
        clicks={"x": [{"order": order} for order in orders], "y": by_row},
        data=lambda: pd.DataFrame(lab.in_units(losses), columns=[f"order {n}" for n in orders]).assign(
            **{name or "parameter": values}
        ),
    )


def tune_button(desk: Desk) -> None:
    settings = desk.settings
    slider = METHODS[settings.method].slider
    if is_tuned(settings):
        st.button("Undo tuning", on_click=desk.change, args=[{"tuned": False}])
    elif slider and settings.method != "backoff" and st.button("Tune on validation"):
        try:
            best = desk.lab().best_parameters()
            desk.change(
                {"tuned": True} if settings.method == "kneser-ney" else {slider.setting: getattr(best, slider.setting)}
            )
        except lm.InputError as error:
            desk.problem = str(error)
        st.rerun()


def depth_control(desk: Desk) -> None:
    controls.whole_number(desk, "depth", "Up to order")


def tuning_view(desk: Desk, tools: Tools) -> None:
    with tools:
        depth_control(desk)
    panel(
        desk,
        "sliders sliders grid / curve orders grid",
        columns="30fr 30fr 40fr",
        sliders=[smoothing_slider(desk.settings)],
        curve=Cell(loss_curve, SMOOTHING),
        orders=Cell(lambda lab: loss_by_order(lab, lab.settings.depth), SMOOTHING),
        grid=Cell(grid),
    )
