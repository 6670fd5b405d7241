"""A readable part of the transition table, for any model: contexts in rows, next tokens in columns."""

import math
from dataclasses import dataclass

import pandas as pd

from lm.arrays import Ints
from lm.errors import InputError
from lm.ngram.transitions import coverage, frequent_contexts, reconstituted_counts
from lm.scoring import surprisal
from lm.text.vocabulary import Context
from ngram_explorer.figures.heatmap import MOST_NUMBERED, shows_zeros, transition_heatmap
from ngram_explorer.labels import context_label, number, percent, quantity, sentences, token_labels
from ngram_explorer.results.data import Data
from ngram_explorer.results.experiment import Experiment
from ngram_explorer.storage.cache import per_data
from ngram_explorer.views.content import Content
from ngram_explorer.views.notes import alphabet_note, counted_note, unknown_note, value_name
from ngram_explorer.views.selection import chosen_context, chosen_token, common_contexts, common_followers, spelled


@dataclass(frozen=True)
class Window:
    contexts: list[Context]
    tokens: list[int]
    counts: Ints
    totals: Ints  # of the whole rows
    coverage: float


def search_contexts(data: Data, length: int, how_many: int, text: str) -> list[Context]:
    """The contexts within a typed text or, if it is shorter than one context, those that end with it."""
    ids = data.vocab.encode(text)
    if len(ids) < length:
        return frequent_contexts(data.counted, length + 1, how_many, ids)
    windows = (tuple(ids[start : start + length]) for start in range(len(ids) - length + 1))
    return list(dict.fromkeys(windows))[:how_many]


@per_data
def _window(data: Data, length: int, size: int, sort: str, find_rows: str, find_columns: str) -> Window:
    vocab = data.vocab
    rows = search_contexts(data, length, size, find_rows) if find_rows else common_contexts(data, length)[:size]
    if not rows:
        raise InputError(f"No context in the training text ends with “{find_rows}”.")
    typed = [token for token in dict.fromkeys(vocab.encode(find_columns)) if token < vocab.size]
    if find_columns and not typed:
        raise InputError(f"“{find_columns}” is not in the vocabulary.")
    columns = typed[:size] or common_followers(data, tuple(rows), size)
    if sort == "alphabet":
        rows, columns = sorted(rows, key=lambda row: (row[:1] != (vocab.bos,), row)), sorted(columns)
    return Window(
        rows,
        columns,
        data.counted.table(rows, columns),
        data.counted.totals(rows),
        coverage(data.counted, rows, columns),
    )


def window(experiment: Experiment) -> Window:
    table = experiment.settings.table
    length = experiment.model.context_length
    return _window(experiment.data, length, table.size, table.sort, table.find_rows, table.find_columns)


def chosen_cell(experiment: Experiment) -> tuple[Context, int]:
    """The chosen cell or, if a search has left that out, the fullest that the search found."""
    table, context = experiment.settings.table, chosen_context(experiment)
    if not (table.find_rows or table.find_columns):
        return context, chosen_token(experiment, context)
    shown = window(experiment)
    if context not in shown.contexts:
        context = shown.contexts[int(shown.counts.max(axis=1).argmax())]
    token = chosen_token(experiment, context)
    if token not in shown.tokens:
        token = shown.tokens[int(shown.counts[shown.contexts.index(context)].argmax())]
    return context, token


def _extent(data: Data, shown: Window) -> str:
    if shown.coverage == 1 and len(shown.tokens) == data.vocab.size:
        return "This is the whole table."
    contexts, tokens = quantity(len(shown.contexts), "context"), f"{len(shown.tokens)} of {data.vocab.size:,} tokens"
    return f"Shown: {contexts} and {tokens}, with {percent(shown.coverage)} of the counts."


def heatmap(experiment: Experiment, *, row: Context | None = None, most_numbered: int = MOST_NUMBERED) -> Content:
    """With a `row`, that whole row is marked. Otherwise the chosen cell is, and rows carry their totals."""
    data, table, shown = experiment.data, experiment.settings.table, window(experiment)
    vocab, name = data.vocab, value_name(experiment)
    rows, columns = [context_label(vocab, context) for context in shown.contexts], token_labels(vocab, shown.tokens)
    probabilities = experiment.model.rows(shown.contexts, shown.tokens)
    context, token = (row, None) if row is not None else chosen_cell(experiment)
    is_shown = context in shown.contexts and (token is None or token in shown.tokens)
    y = shown.contexts.index(context) if is_shown else None
    x = shown.tokens.index(token) if is_shown and token is not None else None
    floor = -2 * math.ceil(math.log(10 * data.training.event_count) / 2)
    reconstituted = reconstituted_counts(probabilities, shown.totals)
    values = {"log": -surprisal(probabilities) + 0.0, "reconstituted": reconstituted}.get(table.shade, probabilities)
    totals = shown.totals.tolist() if row is None else None
    drawn = transition_heatmap(
        rows,
        columns,
        shown.counts,
        values,
        table.shade,
        floor=floor,
        selected=(y, x),
        name=name,
        totals=totals,
        most_numbered=most_numbered,
    )

    def numbers() -> pd.DataFrame:
        pairs = {"context": [each for each in rows for _ in columns], "next token": columns * len(rows)}
        found = {"count": shown.counts, name: probabilities, "reconstituted count": reconstituted}
        flat = {heading: each.ravel() for heading, each in found.items()}
        return pd.DataFrame(pairs | flat | {"row total": shown.totals.repeat(len(columns))})

    if table.shade == "count":
        title = "Counts: what follows what"
    elif table.shade == "reconstituted":
        title = "Reconstituted counts: what smoothing pretends it saw"
    elif experiment.model.sums_to_one:
        title = "The model: what follows what"
    else:
        title = "Scores, not probabilities: what follows what"
    clicks = {"y": [{"context": spelled(vocab, each)} for each in shown.contexts]}
    if row is None:
        clicks["x"] = [{"token": spelled(vocab, [each])} for each in shown.tokens]
    return Content(
        title,
        sentences(
            unknown_note(vocab, table.find_rows, table.find_columns),
            alphabet_note(experiment),
            counted_note(data),
            _extent(data, shown),
            "" if shows_zeros(shown.counts, values, table.shade, most_numbered) else "A dot marks a pair never seen.",
            f"Below {number(floor)}, and −∞, share the lowest colour." if table.shade == "log" else "",
        ),
        figure=drawn,
        clicks=clicks,
        chosen=(x, y),
        hint="Click a row." if row is not None else "Click a cell.",
        data=numbers,
    )
