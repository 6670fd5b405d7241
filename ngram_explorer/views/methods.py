"""The methods side by side, and the idea that sets Kneser-Ney apart."""

from collections.abc import Sequence

import pandas as pd

from lm.ngram.diagnostics import Versatility, versatility
from ngram_explorer.figures.bars import Series
from ngram_explorer.figures.curves import curves, whole_axis
from ngram_explorer.figures.style import DASHES, SERIES
from ngram_explorer.labels import context_label, percent
from ngram_explorer.layout import controls
from ngram_explorer.layout.controls import Tools
from ngram_explorer.live.content import Content, Reading, plain
from ngram_explorer.live.frames import Cell
from ngram_explorer.live.panel import panel
from ngram_explorer.results.experiment import Lab
from ngram_explorer.state.methods import METHODS, SCORED_METHODS, SMOOTHING, smoothing_slider
from ngram_explorer.views.losses import loss_axis
from ngram_explorer.views.notes import conventions, fallback_note
from ngram_explorer.views.tuning import depth_control
from ngram_explorer.visit import Desk


def _versatility_table(lab: Lab, found: Sequence[Versatility]) -> pd.DataFrame:
    rows = []
    for each in found:
        token, usual = (context_label(lab.vocabulary, ids) for ids in (each.gram, [each.usual_preceder]))
        rows.append(
            (
                token,
                each.count,
                each.preceders,
                f"{usual} ({percent(each.usual_count / each.count)})",
                each.share_of_counts,
                each.share_of_contexts,
            )
        )
    return pd.DataFrame(
        rows,
        columns=["Text", "Count", "Contexts", "Most often after", "Share by count", "Share by contexts"],
    )


def kneser_ney_view(desk: Desk, tools: Tools) -> None:
    def side(lab: Lab, which: int, title: str, remark: str) -> Content:
        length = 3 if lab.settings.unit == "char" else 1  # a single letter follows nearly every other
        found = lab.cached("versatility", lambda: versatility(lab.training, length, 8))[which]
        return Content(title, lines=plain(remark), table=_versatility_table(lab, found))

    narrow = (
        "These are frequent only after a few particular tokens. After a new context they are a poor "
        "guess, so Kneser-Ney falls back on their share of contexts, not of the count."
    )
    broad = (
        "These turn up after almost anything, so they are a good guess after a context that the model has never met. "
        "The contrast is clearest when the unit is words."
    )
    panel(
        desk,
        "narrow broad",
        columns="1fr 1fr",
        narrow=Cell(lambda lab: side(lab, 0, "Few contexts for their count", narrow)),
        broad=Cell(lambda lab: side(lab, 1, "Many contexts for their count", broad)),
    )


def losses_by_method(lab: Lab) -> dict[str, list[float]]:
    settings = lab.settings
    lab.count_up_to(settings.depth)

    def loss(method: str, order: int) -> float:
        each = lab.using(method=method, order=order)
        return each.loss(lab.held_out, each.best_parameters() if settings.tune_all else None)

    orders = range(1, settings.depth + 1)
    return {METHODS[key].title: [lab.in_units(loss(key, order)) for order in orders] for key in SCORED_METHODS}


def method_curves(lab: Lab) -> Content:
    losses, depth = lab.once(losses_by_method), lab.settings.depth
    series = [
        Series(name, values, colour, dash=dash)
        for (name, values), colour, dash in zip(losses.items(), SERIES, DASHES, strict=False)
    ]
    # Witten-Bell has no slider, so an axis set by it holds still.
    steady = [loss for loss in losses["Witten-Bell"] if loss < float("inf")] or [0.0, 1.0]
    everything = [loss for values in losses.values() for loss in values if loss < float("inf")]
    span = (min([0.9 * min(steady), *everything]), max([1.1 * max(steady), *everything]))
    drawn = curves(range(1, depth + 1), series, whole_axis("Order", 1, depth), loss_axis(lab), span=span, dots=True)
    flattered = " Each is tuned on this same text, which flatters it a little." * lab.settings.tune_all
    return Content(
        "Held-out loss, on the same events",
        conventions(lab) + flattered,
        [Reading(s.name, "", s.colour) for s in series],
        drawn,
    )


def method_numbers(lab: Lab) -> Content:
    settings = lab.settings
    parameters = ", ".join(
        f"{m.slider.setting} {m.value(settings):g}" for m in map(METHODS.__getitem__, SCORED_METHODS) if m.slider
    )
    note = f"With {parameters}. " * (not settings.tune_all) + fallback_note(
        lab.using(method="kneser-ney", order=settings.depth, tuned=False)
    )
    return Content(
        "The numbers", note, table=pd.DataFrame({"Order": range(1, settings.depth + 1)} | lab.once(losses_by_method))
    )


def methods_view(desk: Desk, tools: Tools) -> None:
    with tools:
        depth_control(desk)
        controls.toggle(desk, "tune_all", "Tune each on validation")
    panel(
        desk,
        "methods sliders / methods numbers",
        columns="11fr 9fr",
        sliders=[None if desk.settings.tune_all else smoothing_slider(desk.settings)],
        methods=Cell(method_curves, SMOOTHING),
        numbers=Cell(method_numbers, SMOOTHING),
    )
