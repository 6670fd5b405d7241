"""One row, before and after smoothing."""

import numpy as np
import pandas as pd

import lm
from lm.arrays import largest
from lm.ngram.explaining import SmoothedRow
from lm.ngram.posterior import dirichlet_intervals
from lm.ngram.transitions import context_like
from lm.text.vocabulary import Context
from ngram_explorer.figures.bars import Series, bars, steady_top
from ngram_explorer.figures.style import MODEL, TRAINING
from ngram_explorer.labels import context_label, number, percent, quantity, sentences, token_labels
from ngram_explorer.results.data import Data
from ngram_explorer.results.experiment import Experiment
from ngram_explorer.storage.cache import per_data
from ngram_explorer.views import captions
from ngram_explorer.views.content import Content, Readout
from ngram_explorer.views.controls import Control, Toggle
from ngram_explorer.views.notes import counted_note, unknown_note, value_name
from ngram_explorer.views.selection import AFTER_BOX, typed_context
from ngram_explorer.views.view import THE_MODEL, THE_WRITING, Cell, Panel, View

_SEEN, _UNSEEN = 8, 3  # tokens shown


@per_data
def _rare_context(data: Data, order: int) -> Context:
    return context_like(data.counted, order, times=12, followers=5)


@per_data
def _illustrative_tokens(data: Data, context: Context) -> list[int]:
    """A context's commonest followers, then the commonest tokens that never followed it."""
    counts = data.counted.row(context)
    followers, others = largest(counts, min(_SEEN, int(np.count_nonzero(counts)))), np.flatnonzero(counts == 0)
    never = others[largest(data.training.frequencies[others], _SEEN + _UNSEEN - len(followers))]
    return [*followers.tolist(), *never.tolist()]


class OpenedRow:
    """The typed or chosen context's row, or else a rare one's, where smoothing has work to do."""

    def __init__(self, experiment: Experiment) -> None:
        data, settings, model = experiment.data, experiment.settings, experiment.fitted.ngram
        is_chosen = settings.query.after or settings.selection.context
        self.context = typed_context(experiment) if is_chosen else _rare_context(data, model.order)
        self.row = row = SmoothedRow.of_context(model, self.context)
        self.tokens = _illustrative_tokens(data, self.context)
        self.labels = token_labels(data.vocab, self.tokens)
        self.posterior = None
        if isinstance(model.smoothing, lm.AddAlpha) and model.smoothing.alpha and settings.details.posterior:
            counts = row.counts[self.tokens]
            self.posterior = dirichlet_intervals(counts, row.total, len(row.counts), model.smoothing.alpha)


def _how_it_was_mixed(smoothing: lm.Smoothing, opened: OpenedRow) -> str:
    own = opened.row.data_weight
    if not smoothing.sums_to_one:
        return "They are not probabilities."
    if smoothing.interpolates:
        kept, borrowed = percent(own), percent(1 - own)
        return f"{kept} of the row is its own discounted counts, and {borrowed} comes from the shorter context."
    if not opened.row.after.any():
        return "Nothing ever followed this context, and maximum likelihood has no answer."
    return sentences(
        f"After = {own:.3f} × before + {1 - own:.3f} × uniform: the weights are C / (C + αV) and αV / (C + αV).",
        "Whiskers are 95% Dirichlet posterior intervals." if opened.posterior else "",
    )


def before_and_after(experiment: Experiment) -> Content:
    opened, vocab, smoothing = experiment.once(OpenedRow), experiment.data.vocab, experiment.fitted.ngram.smoothing
    row, (low, high) = opened.row, opened.posterior or (None, None)
    series = [
        Series("before", row.before[opened.tokens], TRAINING),
        Series("after", row.after[opened.tokens], MODEL, low, high),
    ]
    moved = Readout(f"Given to {quantity(row.unseen_count, 'unseen token')}", percent(row.unseen_mass))
    if not smoothing.sums_to_one:
        moved = Readout("The scores sum to", number(row.after.sum(), 4))
    return Content(
        f"The row for “{context_label(vocab, opened.context)}”, seen {quantity(row.total, 'time')}",
        sentences(unknown_note(vocab, experiment.settings.query.after), _how_it_was_mixed(smoothing, opened)),
        [Readout("Before", "", TRAINING), Readout("After", "", MODEL), moved],
        bars(
            opened.labels,
            series,
            value_name(experiment).capitalize(),
            steady_top(row.counts, max(row.after[opened.tokens] if high is None else high)),
        ),
    )


def row_numbers(experiment: Experiment) -> Content:
    opened = experiment.once(OpenedRow)
    row, tokens = opened.row, opened.tokens
    columns = {
        "Token": opened.labels,
        "Count": row.counts[tokens],
        "Before": row.before[tokens],
        "After": row.after[tokens],
        "Reconstituted count": row.reconstituted[tokens],
    }
    if opened.posterior:
        columns["Posterior 2.5%"], columns["97.5%"] = opened.posterior
    note = "A reconstituted count is the smoothed probability times the row's total: what smoothing pretends it saw."
    return Content("The numbers", sentences(note, counted_note(experiment.data)), table=pd.DataFrame(columns))


def _controls(experiment: Experiment) -> list[Control]:
    posterior = Toggle("posterior", "Posterior intervals", "Add-alpha read as Bayes, with a Dirichlet prior.")
    return [AFTER_BOX, posterior] if experiment.settings.model.method == "add-alpha" else [AFTER_BOX]


ROW = View(
    "row",
    "One row",
    lambda experiment: Panel(
        "row sliders / row numbers",
        {"row": Cell(before_and_after, THE_MODEL, THE_WRITING), "numbers": Cell(row_numbers, THE_MODEL, THE_WRITING)},
        experiment.fitted.spec.sliders,
        columns="1fr 1fr",
    ),
    _controls,
    owns=("selection", "query", "details"),
    caption=captions.model_caption,
)
