"""The count-of-counts table: Good-Turing's estimate beside what happens in as much text again."""

import math

import pandas as pd

from lm.ngram.count_of_counts import CountClass, count_classes
from ngram_explorer.figures.bars import Series
from ngram_explorer.figures.curves import curves, whole_axis
from ngram_explorer.figures.style import HELD_OUT, MODEL, NEUTRAL
from ngram_explorer.labels import sentences
from ngram_explorer.results.data import Data
from ngram_explorer.results.experiment import Experiment
from ngram_explorer.storage.cache import per_data
from ngram_explorer.views import captions
from ngram_explorer.views.content import Content, Readout
from ngram_explorer.views.losses import as_table
from ngram_explorer.views.notes import counted_note
from ngram_explorer.views.view import THE_MODEL, THE_WRITING, Cell, Panel, View

_USUAL_DISCOUNT = 0.75


@per_data
def classes_of(data: Data, order: int) -> list[CountClass]:
    return count_classes(data.training, order)


def _classes(experiment: Experiment) -> list[CountClass]:
    return classes_of(experiment.data, experiment.settings.model.order)


def count_of_counts(experiment: Experiment) -> Content:
    rows = [
        (each.count, float(each.members), each.good_turing, each.held_out, each.discount)
        for each in _classes(experiment)
    ]
    columns = ["Count c", "How many, Nc", "Good-Turing c*", "Mean in the other half", "c minus that"]
    note = sentences(
        "The counted text is dealt into two halves. One is counted, and the other is as much held-out text.",
        "Good-Turing foretells it from the first half alone: c* = (c + 1) × N(c + 1) / N(c).",
        counted_note(experiment.data),
    )
    title = f"{experiment.settings.model.order}-grams, by how often one half has them"
    return Content(title, note, table=pd.DataFrame(rows, columns=columns).astype(dict.fromkeys(columns[2:], float)))


def shortfall(experiment: Experiment) -> Content:
    seen = [each for each in _classes(experiment)[1:] if each.members]
    counts = [each.count for each in seen]
    series = [
        Series(f"c − {_USUAL_DISCOUNT}", [count - _USUAL_DISCOUNT for count in counts], NEUTRAL, dash="dash"),
        Series("Good-Turing", [each.good_turing or 0 for each in seen], MODEL),
        Series("Mean in the other half", [each.held_out or 0 for each in seen], HELD_OUT),
    ]
    top = math.ceil(max([9, *(value for each in series for value in each.values)]))
    return Content(
        "Seen c times, so expect a little less",
        "A rare n-gram was partly lucky to be seen. In a long text by words, it comes back about 0.75 fewer times: "
        "that is the discount. Where few n-grams share a count, both figures are rough.",
        [Readout(each.name, "", each.colour) for each in series],
        curves(
            counts, series, whole_axis("Count in one half, c", 1, 9), "Count in the other", span=(0, top), dots=True
        ),
        data=lambda: as_table("count", counts, series),
    )


GOOD_TURING = View(
    "good-turing",
    "Why 0.75",
    lambda experiment: Panel(
        "classes shortfall",
        {
            "classes": Cell(count_of_counts, ignores=THE_WRITING | THE_MODEL),
            "shortfall": Cell(shortfall, ignores=THE_WRITING | THE_MODEL),
        },
        columns="11fr 9fr",
    ),
    caption=captions.data_caption,
)
