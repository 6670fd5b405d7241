"""The transition table as a heatmap or a graph, and one cell of it opened up."""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd

from lm.errors import InputError
from lm.ngram.explaining import SmoothedRow, ladder
from lm.ngram.transitions import Transitions, frequent_followers, search_contexts
from ngram_explorer.figures.graph import FAINTEST, transition_graph
from ngram_explorer.figures.heatmap import transition_heatmap
from ngram_explorer.labels import context_label, number, percent, token_labels
from ngram_explorer.layout import controls
from ngram_explorer.layout.controls import Tools
from ngram_explorer.live.content import Content, Line, Span
from ngram_explorer.live.frames import Cell
from ngram_explorer.live.panel import panel
from ngram_explorer.results.experiment import Lab
from ngram_explorer.state.methods import SMOOTHING, smoothing_slider
from ngram_explorer.views.notes import fallback_note
from ngram_explorer.views.passages import excerpt_line
from ngram_explorer.views.selection import chosen_context, chosen_token, common_contexts, spelled
from ngram_explorer.visit import Desk

_MOST_NODES = 14
_PLACES_SHOWN = 12


def shown_table(lab: Lab) -> Transitions:
    settings, vocabulary = lab.settings, lab.vocabulary
    size = settings.size

    def look_up() -> Transitions:
        rows = common_contexts(lab)[:size]
        if settings.find_rows:
            rows = search_contexts(lab.training, settings.order, size, settings.find_rows)
        if not rows:
            raise InputError(f"No context in the training text ends with “{settings.find_rows}”.")
        typed = [token for token in dict.fromkeys(vocabulary.encode(settings.find_columns)) if token < vocabulary.size]
        if settings.find_columns and not typed:
            raise InputError(f"“{settings.find_columns}” is not in the vocabulary.")
        columns = typed[:size] or frequent_followers(lab.model, rows, size).tolist()
        if settings.sort == "alphabet":
            rows, columns = sorted(rows, key=lambda row: (row[:1] != (vocabulary.bos,), row)), sorted(columns)
        return Transitions(lab.model, rows, columns)

    choice = (size, settings.sort, settings.find_rows, settings.find_columns)
    return lab.cached(("table", settings.order, lab.smoothing.adjusts_counts, choice), look_up)


def value_name(lab: Lab) -> str:
    return "probability" if lab.smoothing.sums_to_one else "score"


def heatmap(lab: Lab, *, whole_row: bool = False) -> Content:
    table, vocabulary, shade = shown_table(lab), lab.vocabulary, lab.settings.shade
    rows = [context_label(vocabulary, context) for context in table.contexts]
    columns, tokens = token_labels(vocabulary, table.tokens), table.tokens.tolist()
    values = table.log_probabilities(lab.smoothing) if shade == "log" else table.probabilities(lab.smoothing)
    context = chosen_context(lab)
    token = None if whole_row else chosen_token(lab, context)
    selected = (
        table.contexts.index(context) if context in table.contexts and (whole_row or token in tokens) else None,
        tokens.index(token) if token in tokens else None,
    )
    floor = -2 * math.ceil(math.log(10 * lab.training.event_count) / 2)
    drawn = transition_heatmap(
        rows, columns, table.counts, values, shade, floor=floor, selected=selected, name=value_name(lab)
    )

    def data() -> pd.DataFrame:
        pairs = {"context": [row for row in rows for _ in columns], "next token": columns * len(rows)}
        numbers = {"count": table.counts.ravel(), value_name(lab): table.probabilities(lab.smoothing).ravel()}
        return pd.DataFrame(pairs | numbers)

    extent = "The whole table."
    if table.coverage < 1 or len(columns) < vocabulary.size:
        extent = (
            f"{len(rows)} contexts and {len(columns)} of {vocabulary.size:,} tokens, "
            f"which cover {percent(table.coverage)} of the training text."
        )
    lowest = f" Below {number(floor)}, and −∞, share the lowest colour." * (shade == "log")
    subject = (
        "Counts" if shade == "count" else "The model" if lab.smoothing.sums_to_one else "Scores, not probabilities"
    )
    return Content(
        f"{subject}: what follows what",
        f"{extent} A dot marks a pair never seen.{lowest} Click a {'row' if whole_row else 'cell'}.",
        figure=drawn,
        clicks={
            "y": [{"context": spelled(vocabulary, row)} for row in table.contexts],
            "x": [{"token": spelled(vocabulary, [column])} for column in tokens],
        },
        data=data,
    )


def arithmetic(lab: Lab) -> Content:
    vocabulary, context = lab.vocabulary, chosen_context(lab)
    token = chosen_token(lab, context)
    (label,), steps = token_labels(vocabulary, [token]), ladder(lab.model, context, token)
    top, symbol = steps[0], "P" if lab.smoothing.sums_to_one else "S"
    given = context_label(vocabulary, context)
    lines: list[Line] = [[Span(f"The count is {top.count:,}, out of {top.context_total:,} for this context.")]]
    if lab.settings.method == "add-alpha":
        alpha = number(lab.settings.alpha, 6)
        working = f"({top.count:,} + {alpha}) / ({top.context_total:,} + {alpha} × {vocabulary.size:,})"
        if not top.context_total and not lab.settings.alpha:
            working = "nothing to divide, so no token can follow: P"
        lines += [
            [Span("(c + α) / (C + α × V)", "faint")],
            [Span(f"{working} = "), Span(number(top.probability, 4), "given")],
        ]
    else:
        lines.append([Span("(kept + reserved × shorter context) / total", "faint")])
        for step in steps:
            working = (
                f"({number(step.kept, 4)} + {number(step.reserved, 4)} × "
                f"{number(step.lower, 4)}) / {number(step.total, 4)}"
            )
            result = Span(number(step.probability, 4), "given")
            lines.append([Span(context_label(vocabulary, step.context), "tag"), Span(f"{working} = "), result])
    note = fallback_note(lab)
    if not lab.smoothing.sums_to_one:
        note = f"These are scores: the row sums to {number(SmoothedRow.of_context(lab.model, context).after.sum(), 4)}."
    return Content(f"{symbol}({label} | {given}) = {number(top.probability, 4)}", note, lines=lines)


def places(lab: Lab) -> Content:
    context = chosen_context(lab)
    gram = (*context, chosen_token(lab, context))

    def search() -> tuple[int, Sequence[int]]:
        starts = lab.training.occurrences(gram)
        return len(starts), starts[:: max(1, len(starts) // _PLACES_SHOWN)][:_PLACES_SHOWN].tolist()

    total, starts = lab.cached(("places", gram), search)
    lines = [excerpt_line(lab.training, start, start + len(gram)) for start in starts]
    note = f"{len(starts)} of them, spread through the text." if total > len(starts) else ""
    return Content(
        f"{total:,} {'place' if total == 1 else 'places'} in the training text",
        note,
        lines=lines or [[Span("Never seen.", "remark")]],
    )


def graph(lab: Lab) -> Content:
    vocabulary, bigram = lab.vocabulary, lab.using(order=2)

    def look_up() -> Transitions:
        tokens = sorted(frequent_followers(bigram.model, [], _MOST_NODES - vocabulary.markers).tolist())
        return Transitions(bigram.model, [(token,) for token in tokens + [vocabulary.bos] * vocabulary.markers], tokens)

    table = lab.cached(("graph", lab.smoothing.adjusts_counts), look_up)
    nodes = [context[0] for context in table.contexts]
    leads_on = np.array([[node != vocabulary.eos] for node in nodes])
    drawn = transition_graph(
        token_labels(vocabulary, nodes), table.probabilities(bigram.smoothing) * leads_on, table.counts > 0
    )
    extent = f"The {len(table.tokens)} commonest of {vocabulary.size:,} tokens. " * (
        len(table.tokens) < vocabulary.size
    )
    note = f"{extent}Thicker is likelier. Grey steps were never seen, and steps under {percent(FAINTEST)} are left out."
    return Content("The bigram model as a graph", note, figure=drawn)


def table_view(desk: Desk, tools: Tools) -> None:
    with tools:
        controls.select(
            desk,
            "shade",
            "Show",
            {"count": "Counts", "probability": "Probabilities", "log": "Log-probabilities"},
            width=170,
        )
        controls.select(desk, "sort", "Arrange by", {"frequency": "Frequency", "alphabet": "Alphabet"}, width=130)
        controls.whole_number(desk, "size", "Rows and columns")
        controls.text(desk, "find_rows", "Find contexts", width=200)
        controls.text(desk, "find_columns", "Find next tokens", width=200)
    panel(
        desk,
        "heatmap sliders / heatmap arithmetic / heatmap places",
        columns="3fr 2fr",
        rows="auto minmax(0, 2fr) minmax(0, 3fr)",
        sliders=[smoothing_slider(desk.settings)],
        heatmap=Cell(heatmap, SMOOTHING),
        arithmetic=Cell(arithmetic, SMOOTHING),
        places=Cell(places),
    )


def graph_view(desk: Desk, tools: Tools) -> None:
    panel(
        desk,
        "graph sliders / graph heatmap",
        columns="1fr 1fr",
        sliders=[smoothing_slider(desk.settings)],
        graph=Cell(graph, SMOOTHING),
        heatmap=Cell(lambda lab: heatmap(lab.using(order=2, size=_MOST_NODES)), SMOOTHING),
    )
