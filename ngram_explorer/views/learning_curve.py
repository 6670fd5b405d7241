"""Loss against the amount of training text."""

from collections.abc import Iterable

from lm import NgramModel
from lm.effort import announce
from lm.experiments.learning_curve import smaller_texts
from lm.ngram.counted import CountedText
from ngram_explorer.figures.curves import log_axis
from ngram_explorer.figures.style import HELD_OUT, TRAINING
from ngram_explorer.labels import sentences
from ngram_explorer.results.data import Data
from ngram_explorer.results.experiment import Experiment
from ngram_explorer.results.models import Fitted
from ngram_explorer.storage.cache import per_data
from ngram_explorer.views import captions
from ngram_explorer.views.content import LOSS_SWITCH, Content
from ngram_explorer.views.losses import LEGEND, as_table, loss_curves, loss_series, loss_span
from ngram_explorer.views.notes import conventions
from ngram_explorer.views.view import THE_MODEL, THE_WRITING, Cell, Panel, View

_MOST_KEPT = 80_000_000  # tokens times order; beyond it, the smaller models would crowd the corpus out of the cache


@per_data
def _smaller_counts(data: Data, order: int, adjusted: bool) -> list[CountedText]:
    announce(data.counted.counts.bytes_to_reach(order, counted=0))  # together they are about as long as the whole text
    smaller = [CountedText(text) for text in smaller_texts(data.training)]
    for each in smaller:  # look everything up now, so that the cache weighs it
        for text in (each.text, data.held_out_text):
            each.events(text, order, adjusted)
    return smaller


@per_data
def _points(fitted: Fitted) -> list[tuple[int, float, float]]:
    """Training tokens, training loss and held-out loss."""
    data, whole = fitted.data, fitted.ngram
    smaller: Iterable[CountedText] = (
        map(CountedText, smaller_texts(data.training))
        if data.training.token_count * whole.order > _MOST_KEPT
        else _smaller_counts(data, whole.order, whole.smoothing.adjusts_counts)
    )
    models = (NgramModel(each, whole.order, whole.smoothing) for each in smaller)
    points = [(m.training.token_count, m.score(m.training).loss, m.score(data.held_out_text).loss) for m in models]
    return [*points, (data.training.token_count, fitted.loss("training"), fitted.loss(data.held_out))]


def learning_curve(experiment: Experiment) -> Content:
    sizes, training, held_out = zip(*_points(experiment.fitted), strict=True)
    series = [
        loss_series(experiment, "training", training, TRAINING),
        loss_series(experiment, "held-out", held_out, HELD_OUT),
    ]
    axis = log_axis("Training tokens (log scale)") | {"tickvals": sizes, "tickformat": ","}
    drawn = loss_curves(experiment, sizes, series, axis, span=loss_span(experiment, series[1].values), dots=True)
    note = sentences(
        "Each point has about twice the text of the last.",
        "All use the full vocabulary, so that their losses can be compared.",
        conventions(experiment.data),
    )
    return Content(
        "More training text",
        note,
        LEGEND,
        drawn,
        switch=LOSS_SWITCH,
        data=lambda: as_table("training tokens", sizes, series),
    )


LEARNING_CURVE = View(
    "learning",
    "Learning curve",
    lambda experiment: Panel(
        "learning / sliders",
        {"learning": Cell(learning_curve, THE_MODEL, THE_WRITING)},
        experiment.fitted.spec.sliders,
        rows="minmax(0, 1fr) auto",
    ),
    caption=captions.model_caption,
)
