"""A Monte Carlo check of one row."""

import pandas as pd

from lm.errors import InputError
from lm.experiments.monte_carlo import monte_carlo, two_standard_errors
from ngram_explorer.figures.bars import Series, bars, steady_top
from ngram_explorer.figures.style import DRAW, NEUTRAL
from ngram_explorer.labels import context_label, quantity, sentences, token_labels
from ngram_explorer.results.experiment import Experiment
from ngram_explorer.state.sliders import DRAWS
from ngram_explorer.views.content import Content, Readout
from ngram_explorer.views.drawing import draw_controls, draw_sliders
from ngram_explorer.views.notes import unknown_note
from ngram_explorer.views.passages import new_sample
from ngram_explorer.views.selection import AFTER_BOX, common_followers, typed_context
from ngram_explorer.views.view import THE_DRAW, Cell, Panel, View


def _numbers(experiment: Experiment) -> pd.DataFrame:
    settings, context = experiment.settings, typed_context(experiment)
    row = experiment.decoding.apply(experiment.model.row(context))
    if not row.any():
        raise InputError("Nothing ever followed this context, so there is nothing to draw.")
    check = monte_carlo(row, settings.repeats.draws, settings.draw.seed)
    tokens = common_followers(experiment.data, (context,), 10)
    columns = {
        "Token": token_labels(experiment.data.vocab, tokens),
        "Probability": row[tokens],
        "Frequency": check.frequencies[tokens],
        "Standard error": check.standard_errors[tokens],
    }
    return pd.DataFrame(columns)


def frequency_bars(experiment: Experiment) -> Content:
    data, context, table = experiment.data, typed_context(experiment), experiment.once(_numbers)
    target, drawn, error = (table[column].to_numpy() for column in table.columns[1:])
    series = [
        Series("probability", target, DRAW, *two_standard_errors(target, error)),
        Series("frequency", drawn, NEUTRAL),
    ]
    return Content(
        f"{quantity(experiment.settings.repeats.draws, 'draw')} after “{context_label(data.vocab, context)}”",
        sentences(
            unknown_note(data.vocab, experiment.settings.query.after),
            "About 19 frequencies in 20 fall within their whisker.",
            "This checks the sampler, not whether the model is right.",
        ),
        [Readout("Probability ± 2 standard errors", "", DRAW), Readout("Frequency", "", NEUTRAL)],
        bars(
            table["Token"].tolist(),
            series,
            "Probability",
            steady_top(data.counted.row(context), max(*drawn, *(target + 2 * error))),
        ),
        actions=[new_sample(experiment, "Draw again")],
    )


_FOLLOWS = THE_DRAW | {"draws"}
MONTE_CARLO = View(
    "monte-carlo",
    "Monte Carlo",
    lambda experiment: Panel(
        "frequencies numbers / sliders sliders",
        {
            "frequencies": Cell(frequency_bars, _FOLLOWS),
            "numbers": Cell(lambda experiment: Content("The numbers", table=experiment.once(_numbers)), _FOLLOWS),
        },
        [*draw_sliders(experiment), DRAWS],
        columns="3fr 2fr",
        rows="minmax(0, 1fr) auto",
    ),
    lambda experiment: draw_controls(experiment, first=AFTER_BOX),
    owns=("selection", "query", "repeats", "learning"),
)
