"""A table that starts flat and is nudged, step by step, into the counted one."""

from dataclasses import replace

import pandas as pd

from lm.neural.table import table_step
from lm.text.vocabulary import Context
from ngram_explorer.labels import context_label, number, token_labels
from ngram_explorer.results.experiment import Experiment
from ngram_explorer.results.models import NgramSpec
from ngram_explorer.views.content import Content, Readout
from ngram_explorer.views.controls import Select
from ngram_explorer.views.film import Film, Moment
from ngram_explorer.views.heatmap import heatmap, window
from ngram_explorer.views.selection import chosen_context, common_followers
from ngram_explorer.views.view import Panel, View

_FILM = Film(is_table=True)
_ALPHA = Select("table_alpha", "Alpha", {each: f"{each:g}" for each in (0.0, 0.001, 0.01, 0.1, 0.5, 1.0)}, 110)


def _in_window(experiment: Experiment) -> Experiment:
    return experiment.using(size=20 if experiment.data.vocab.tokeniser.by_characters else 15)


def _counted(now: Moment) -> Experiment:
    return now.experiment.with_model(NgramSpec(2, value=now.recipe.alpha))


def _row(now: Moment) -> Context:
    return chosen_context(now.experiment)


def learned(now: Moment) -> Content:
    experiment = _in_window(now.experiment)
    shown = window(experiment)
    tables = [each.model.rows(shown.contexts, shown.tokens) for each in (experiment, _counted(now))]
    return replace(
        heatmap(experiment, row=_row(now), most_numbered=0),
        title=f"Learned: step {now.checkpoint.step:,}",
        note=f"Largest gap to a counted cell here: {number(abs(tables[0] - tables[1]).max(), 2)}.",
        hint="",
    )


def counted(now: Moment) -> Content:
    drawn = heatmap(_in_window(_counted(now)), row=_row(now), most_numbered=0)
    return replace(drawn, title=f"Counted, with alpha {now.recipe.alpha:g}", note="A dot marks a pair never seen.")


def arithmetic(now: Moment) -> Content:
    data, context = now.data, _row(now)
    step = table_step(data.training, now.recipe, now.checkpoint.weights, context[-1] if context else data.vocab.bos)
    tokens = common_followers(data, (context,), 3)
    lines = {
        "count c": step.counts,
        "target q": step.targets,
        "logit z": step.logits,
        "p = softmax(z)": step.probabilities,
        "gradient p − q": step.gradient,
        "step size s": step.step_sizes,
        "z − s × (p − q)": step.new_logits,
        "new p": step.new_probabilities,
    }
    rows = [(name, *values[tokens].astype(float)) for name, values in lines.items()]
    return Content(
        f"The next step, after “{context_label(data.vocab, context)}”",
        f"q = (c + α) / ({int(step.counts.sum()):,} + α × {data.vocab.size:,}), and "
        f"s = {now.recipe.learning_rate:g} / max(p, q). Where p is below q, the logit rises.",
        [Readout("Click a row of either table to open it here.")],
        table=pd.DataFrame(rows, columns=["", *token_labels(data.vocab, tokens)]),
    )


LEARNED_TABLE = View(
    "learned-table",
    "A table learns",
    lambda experiment: Panel(
        "sliders sliders status / learned target arithmetic",
        _FILM.cells({"learned": learned, "target": counted, "arithmetic": arithmetic}),
        [_FILM.slider(experiment)],
        columns="34fr 34fr 32fr",
    ),
    lambda experiment: [_ALPHA],
    owns=("learning", "film", "selection"),
    caption=_FILM.caption,
)
