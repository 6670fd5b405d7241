"""The whole idea on one screen: the model and its loss on the left, the draw on the right."""

import pandas as pd

from lm.decoding import temper
from lm.ngram.explaining import SmoothedRow
from lm.ngram.transitions import frequent_followers
from ngram_explorer.figures.bars import Series, bars, steady_top
from ngram_explorer.figures.style import DRAW as DRAW_COLOUR
from ngram_explorer.figures.style import MODEL
from ngram_explorer.labels import context_label, number, percent, token_labels
from ngram_explorer.layout.controls import Tools
from ngram_explorer.live.content import Action, Content, Reading
from ngram_explorer.live.frames import Cell
from ngram_explorer.live.panel import panel
from ngram_explorer.live.sliders import TEMPERATURE
from ngram_explorer.results.experiment import Lab
from ngram_explorer.state.methods import DRAW, SMOOTHING, smoothing_slider
from ngram_explorer.state.settings import Settings, next_seed
from ngram_explorer.views.losses import loss_curve
from ngram_explorer.views.passages import fill, sample_line
from ngram_explorer.views.selection import chosen_context
from ngram_explorer.views.table import heatmap, value_name
from ngram_explorer.visit import Desk

# Other pages' searches and cut-offs have no control here, so they do not apply here.
_PLAIN = {name: getattr(Settings, name) for name in ("find_rows", "find_columns", "shade", "prompt", "top_k", "top_p")}


def next_token_bars(lab: Lab) -> Content:
    context, model = chosen_context(lab), lab.model
    how_many = 12 if lab.settings.unit == "char" else 9
    tokens = lab.cached(("followers", context, how_many), lambda: frequent_followers(model, [context], how_many))
    smoothed = SmoothedRow.of_context(model, context)
    row = smoothed.after
    before, after = row[tokens], temper(row, lab.settings.temperature)[tokens]
    labels = token_labels(lab.vocabulary, tokens)
    series = [Series("model", before, MODEL), Series("after temperature", after, DRAW_COLOUR)]
    rest = f"others {percent(max(0, 1 - after.sum()))}" if len(tokens) < len(row) and row.any() else ""
    readings = [Reading("Model", "", MODEL), Reading("After temperature", "", DRAW_COLOUR), Reading(rest)]
    if not lab.smoothing.sums_to_one:
        readings[0] = Reading(f"Scores (sum {number(row.sum())})", "", MODEL)
    return Content(
        f"What comes after “{context_label(lab.vocabulary, context)}”" if context else "What comes next",
        readings=readings,
        figure=bars(labels, series, value_name(lab).capitalize(), steady_top(smoothed.counts)),
        data=lambda: pd.DataFrame({"token": labels, "model": before, "after temperature": after}),
    )


def new_sample(lab: Lab, label: str = "New sample") -> Action:
    return Action(label, {"seed": next_seed(lab.settings.seed), "picks": ""})


def generated_text(lab: Lab) -> Content:
    lines = [sample_line(lab, sample) for sample in fill(lab, 230, most=5)]
    return Content("Generated text", lines=lines, actions=[new_sample(lab)])


def _rows_shown(lab: Lab) -> int:
    """A small vocabulary whole, or as much of a large one as reads on a projector."""
    return 30 if lab.vocabulary.size <= 30 else 24


def playground_view(desk: Desk, tools: Tools) -> None:
    panel(
        desk,
        "sliders sliders sliders / heatmap loss bars / heatmap loss text",
        columns="39fr 28fr 33fr",
        rows="auto minmax(0, 1fr) minmax(0, 1fr)",
        sliders=[smoothing_slider(desk.settings), TEMPERATURE],
        heatmap=Cell(lambda lab: heatmap(lab.using(**_PLAIN, size=_rows_shown(lab)), whole_row=True), SMOOTHING),
        loss=Cell(loss_curve, SMOOTHING),
        bars=Cell(next_token_bars, DRAW),
        text=Cell(lambda lab: generated_text(lab.using(**_PLAIN)), DRAW),
    )
