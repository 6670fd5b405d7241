"""The transition table as a heatmap or a graph, and one cell of it opened up."""

from dataclasses import replace

import numpy as np

import lm
from lm.ngram.explaining import Arithmetic, explain
from ngram_explorer.figures.graph import FAINTEST, transition_graph
from ngram_explorer.labels import context_label, number, percent, quantity, sentences, token_labels
from ngram_explorer.results.data import Data
from ngram_explorer.results.experiment import Experiment
from ngram_explorer.storage.cache import per_data
from ngram_explorer.views import captions
from ngram_explorer.views.content import Content, Line, Span
from ngram_explorer.views.controls import Control, More, Select, TextBox, WholeNumber
from ngram_explorer.views.heatmap import chosen_cell, heatmap
from ngram_explorer.views.notes import count_all, counted_note, fallback_note
from ngram_explorer.views.passages import excerpt_line
from ngram_explorer.views.selection import common_followers
from ngram_explorer.views.view import THE_MODEL, THE_WRITING, Cell, Panel, View

_MOST_NODES = 14
_PLACES_SHOWN = 12


def _add_alpha_working(alpha: float, size: int, top: Arithmetic) -> list[Line]:
    if not top.context_total and not alpha:
        return [[Span("There is nothing to divide by, so no token can follow.")]]
    written = number(alpha, 6)
    working = f"({top.count:,} + {written}) / ({top.context_total:,} + {written} × {size:,}) = "
    return [[Span("(c + α) / (C + α × V)", "faint")], [Span(working), Span(number(top.probability, 4), "given")]]


def arithmetic(experiment: Experiment) -> Content:
    model, (context, token) = experiment.fitted.ngram, chosen_cell(experiment)
    vocab, by_order = model.vocab, explain(model, context, token)
    (label,), top = token_labels(vocab, [token]), by_order[0]
    lines: list[Line] = [[Span(f"The count is {top.count:,}, out of {top.context_total:,} for this context.")]]
    if isinstance(model.smoothing, lm.AddAlpha):
        lines += _add_alpha_working(model.smoothing.alpha, vocab.size, top)
    else:
        lines.append([Span("(kept + reserved × shorter context) / total", "faint")])
        for each in by_order:
            kept, reserved, lower, total = (number(x, 4) for x in (each.kept, each.reserved, each.lower, each.total))
            working, result = f"({kept} + {reserved} × {lower}) / {total} = ", number(each.probability, 4)
            lines.append([Span(context_label(vocab, each.context), "tag"), Span(working), Span(result, "given")])
    symbol, note = "P", fallback_note(experiment.fitted)
    if not model.sums_to_one:
        symbol, note = "S", f"These are scores: the row sums to {number(model.row(context).sum(), 4)}."
    title = f"{symbol}({label} | {context_label(vocab, context)}) = {number(top.probability, 4)}"
    return Content(title, note, lines=lines)


@per_data
def _places(data: Data, gram: tuple[int, ...]) -> tuple[int, list[Line]]:
    starts = data.training.occurrences(gram)
    spread = starts[:: max(1, len(starts) // _PLACES_SHOWN)][:_PLACES_SHOWN].tolist()
    return len(starts), [excerpt_line(data, start, start + len(gram)) for start in spread]


def places(experiment: Experiment) -> Content:
    data, (context, token) = experiment.data, chosen_cell(experiment)
    total, lines = _places(data, (*context, token))
    return Content(
        f"{quantity(total, 'place')} in the counted text",
        f"These are {len(lines)} of them, spread through the text." if total > len(lines) else "",
        lines=lines or [[Span(sentences("Never seen.", counted_note(data)), "remark")]],
        actions=count_all(data),
    )


def graph(experiment: Experiment) -> Content:
    data, vocab = experiment.data, experiment.data.vocab
    tokens = sorted(common_followers(data, (), _MOST_NODES - vocab.markers))
    nodes = [*tokens, vocab.bos] if vocab.markers else tokens
    contexts = [(node,) for node in nodes]
    leads_on = np.array([[node != vocab.eos] for node in nodes])
    probabilities = experiment.fitted.at_order(2).model.rows(contexts, tokens) * leads_on
    drawn = transition_graph(token_labels(vocab, nodes), probabilities, data.counted.table(contexts, tokens) > 0)
    note = sentences(
        f"These are the {len(tokens)} commonest of {vocab.size:,} tokens." if len(tokens) < vocab.size else "",
        f"Thicker is likelier. Grey steps were never seen, and steps under {percent(FAINTEST)} are left out.",
    )
    return Content("The bigram model as a graph", note, figure=drawn)


def _bigram_table(experiment: Experiment) -> Content:
    drawn = heatmap(experiment.using(order=2, size=_MOST_NODES))
    return replace(drawn, actions=count_all(experiment.data))


_SHOW: list[Control] = [
    Select(
        "shade",
        "Show",
        {
            "count": "Counts",
            "probability": "Probabilities",
            "log": "Log-probabilities",
            "reconstituted": "Reconstituted counts",
        },
        200,
    ),
]
_SORT = Select("sort", "Arrange by", {"frequency": "Frequency", "alphabet": "Alphabet"}, 130)
_FIND: list[Control] = [TextBox("find_rows", "Find contexts", 200), TextBox("find_columns", "Find next tokens", 200)]

TABLE = View(
    "table",
    "Table",
    lambda experiment: Panel(
        "heatmap sliders / heatmap arithmetic / heatmap places",
        {
            "heatmap": Cell(heatmap, THE_MODEL, THE_WRITING),
            "arithmetic": Cell(arithmetic, THE_MODEL, THE_WRITING),
            "places": Cell(places, ignores=THE_WRITING),
        },
        experiment.fitted.spec.sliders,
        columns="3fr 2fr",
        rows="auto minmax(0, 2fr) minmax(0, 3fr)",
    ),
    lambda experiment: [*_SHOW, *_FIND, More([_SORT, WholeNumber("size", "Rows and columns")])],
    owns=("table", "selection"),
    caption=captions.model_caption,
)
GRAPH = View(
    "graph",
    "Graph",
    lambda experiment: Panel(
        "graph sliders / graph heatmap",
        {"graph": Cell(graph, THE_MODEL, THE_WRITING), "heatmap": Cell(_bigram_table, THE_MODEL, THE_WRITING)},
        experiment.fitted.spec.sliders,
        columns="1fr 1fr",
    ),
    lambda experiment: [*_SHOW, *_FIND, More([_SORT])],
    owns=("table", "selection"),
    caption=lambda experiment: captions.model_caption(experiment.using(order=2)),
)
