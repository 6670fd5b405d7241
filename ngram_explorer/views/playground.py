"""The whole idea on one screen: the model and its loss on the left, the draw on the right."""

import pandas as pd

from lm.decoding import temper
from ngram_explorer.figures.bars import Series, bars, steady_top
from ngram_explorer.figures.style import DRAW, MODEL
from ngram_explorer.labels import context_label, number, percent, token_labels
from ngram_explorer.results.experiment import Experiment
from ngram_explorer.state.settings import DEFAULTS
from ngram_explorer.state.sliders import TEMPERATURE
from ngram_explorer.views.content import Content, Readout
from ngram_explorer.views.heatmap import heatmap
from ngram_explorer.views.losses import loss_curve
from ngram_explorer.views.notes import value_name
from ngram_explorer.views.passages import fill, new_sample, sample_line
from ngram_explorer.views.selection import chosen_context, common_followers
from ngram_explorer.views.view import THE_DRAW, THE_MODEL, Cell, Panel, View


def next_token_bars(experiment: Experiment) -> Content:
    data, context = experiment.data, chosen_context(experiment)
    tokens = common_followers(data, (context,), 12 if data.vocab.tokeniser.rules.keeps_spaces else 9)
    row = experiment.model.row(context)
    before, after = row[tokens], temper(row, experiment.settings.draw.temperature)[tokens]
    labels = token_labels(data.vocab, tokens)
    series = [Series("model", before, MODEL), Series("after temperature", after, DRAW)]
    rest = f"others {percent(max(0, 1 - after.sum()))}" if len(tokens) < len(row) and row.any() else ""
    model = "Model" if experiment.model.sums_to_one else f"Scores (sum {number(row.sum())})"
    return Content(
        f"What comes after “{context_label(data.vocab, context)}”" if context else "What comes next",
        readouts=[Readout(model, "", MODEL), Readout("After temperature", "", DRAW), Readout(rest)],
        figure=bars(labels, series, value_name(experiment).capitalize(), steady_top(data.counted.row(context))),
        data=lambda: pd.DataFrame({"token": labels, "model": before, "after temperature": after}),
    )


def generated_text(experiment: Experiment) -> Content:
    plain = experiment.using(**DEFAULTS.values(["prompt", "top_k", "top_p"]))  # they have no control here
    lines = [sample_line(plain, sample) for sample in fill(plain, 230, most=5)]
    return Content("Generated text", lines=lines, actions=[new_sample(experiment)])


def rows_heatmap(experiment: Experiment) -> Content:
    """A small vocabulary whole, or as much of a large one as reads on a projector."""
    return heatmap(experiment.using(size=30 if experiment.data.vocab.size <= 30 else 24), whole_row=True)


PLAYGROUND = View(
    "playground",
    "Playground",
    lambda experiment: Panel(
        "sliders sliders sliders / heatmap loss bars / heatmap loss text",
        {
            "heatmap": Cell(rows_heatmap, THE_MODEL),
            "loss": Cell(loss_curve, THE_MODEL),
            "bars": Cell(next_token_bars, THE_DRAW),
            "text": Cell(generated_text, THE_DRAW),
        },
        [*experiment.fitted.spec.sliders, TEMPERATURE],
        columns="39fr 28fr 33fr",
        rows="auto minmax(0, 1fr) minmax(0, 1fr)",
    ),
    owns=("selection",),
)
