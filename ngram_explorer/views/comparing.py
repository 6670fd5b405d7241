"""Two settings by their paired difference, and the learning curve."""

import pandas as pd

from lm.ngram.diagnostics import learning_curve
from ngram_explorer.figures.bars import Series, intervals
from ngram_explorer.figures.curves import curves, log_axis
from ngram_explorer.figures.style import HELD_OUT, TRAINING
from ngram_explorer.labels import percent
from ngram_explorer.layout import controls
from ngram_explorer.layout.controls import Tools
from ngram_explorer.live.content import Content, Reading, Span, plain
from ngram_explorer.live.frames import Cell
from ngram_explorer.live.panel import panel
from ngram_explorer.results.experiment import Lab
from ngram_explorer.state.methods import METHODS, SCORED_METHODS, SMOOTHING, describe, smoothing_slider
from ngram_explorer.state.settings import Settings
from ngram_explorer.views.losses import loss_axis
from ngram_explorer.views.notes import conventions, interval_text, judgement, resampling_note
from ngram_explorer.views.tuning import loss_span
from ngram_explorer.visit import Desk

_MOST_KEPT = 80_000_000  # tokens times order; beyond it, the smaller models would crowd the corpus out of the cache


def rival(lab: Lab) -> Lab:
    settings = lab.settings
    slider = METHODS[settings.rival_method].slider
    value = (
        {
            slider.setting: getattr(Settings, slider.setting)
            if settings.rival_value < 0
            else min(settings.rival_value, slider.stops[-1])
        }
        if slider
        else {}
    )
    return lab.using(method=settings.rival_method, order=settings.rival_order, tuned=False, **value)


def verdict(lab: Lab) -> Content:
    difference = lab.difference(rival(lab), lab.held_out)
    details = plain(f"A − B has the 95% interval {interval_text(lab, difference, 4)}.", resampling_note(difference))
    details += plain("A setting that was tuned on this text has a slight head start.") * (not lab.has_fixed_split)
    lines = [[Span(judgement(lab, difference, "A", "B"), "given large")], *details]
    drawn = None
    if difference.low is not None and difference.high is not None:
        estimate, low, high = map(lab.in_units, (difference.estimate, difference.low, difference.high))
        drawn = intervals("A − B", estimate, low, high, "← A is better · B is better →")
    return Content("The paired difference", figure=drawn, lines=lines)


def both_scores(lab: Lab) -> Content:
    part = lab.held_out
    rows = [
        (
            f"{name}: {describe(each.settings)}",
            lab.in_units(each.loss(part)),
            interval_text(lab, each.interval(part)),
            percent(part.unknown_rate),
        )
        for name, each in (("A", lab), ("B", rival(lab)))
    ]
    note = (
        "The two intervals can overlap while the difference is clear: "
        "both models face the same easy and hard documents, and pairing cancels that."
    )
    return Content(
        "Each on its own", note, table=pd.DataFrame(rows, columns=["Model", "Held-out", "95% interval", "Unknown"])
    )


def compare_view(desk: Desk, tools: Tools) -> None:
    with tools:
        controls.select(
            desk, "rival_method", "Against model B", {key: METHODS[key].title for key in SCORED_METHODS}, width=190
        )
        controls.whole_number(desk, "rival_order", "B's order", 100)
        if slider := METHODS[desk.settings.rival_method].slider:
            options = {-1.0: "Default"} | {float(stop): f"{stop:g}" for stop in slider.stops}
            controls.select(desk, "rival_value", f"B's {slider.setting}", options, width=115)
    panel(
        desk,
        "sliders difference / both difference",
        columns="1fr 1fr",
        sliders=[smoothing_slider(desk.settings)],
        both=Cell(both_scores, SMOOTHING),
        difference=Cell(verdict, SMOOTHING),
    )


def _learning_losses(lab: Lab) -> tuple[list[int], list[float], list[float]]:
    order, smoothing = lab.settings.order, lab.smoothing
    if lab.training.token_count * order > _MOST_KEPT:
        curve = learning_curve(lab.model, lab.held_out)
    else:
        curve = lab.cached(
            ("smaller models", order, smoothing.adjusts_counts), lambda: learning_curve(lab.model, lab.held_out)
        )
    return (
        [point.tokens for point in curve] + [lab.training.token_count],
        [point.training.loss(smoothing) for point in curve] + [lab.loss(lab.training)],
        [point.held_out.loss(smoothing) for point in curve] + [lab.loss(lab.held_out)],
    )


def learning(lab: Lab) -> Content:
    sizes, training, held_out = lab.cached(("learning", lab.model_key), lambda: _learning_losses(lab))
    series = [
        Series(name, list(map(lab.in_units, losses)), colour)
        for name, losses, colour in (("training", training, TRAINING), ("held-out", held_out, HELD_OUT))
    ]
    drawn = curves(
        sizes,
        series,
        log_axis("Training tokens (log scale)") | {"tickvals": sizes, "tickformat": ","},
        loss_axis(lab),
        span=loss_span(lab, list(series[1].values)),
        dots=True,
    )
    return Content(
        "More training text",
        "Each point has about twice the text of the last. "
        "All use the full vocabulary, so that their losses can be compared. "
        f"{conventions(lab)}",
        [Reading("Training", "", TRAINING), Reading("Held-out", "", HELD_OUT)],
        drawn,
        data=lambda: pd.DataFrame({"training tokens": sizes} | {each.name: list(each.values) for each in series}),
    )


def learning_view(desk: Desk, tools: Tools) -> None:
    sliders = [smoothing_slider(desk.settings)]
    panel(desk, "sliders / learning", columns="1fr", sliders=sliders, learning=Cell(learning, SMOOTHING))
