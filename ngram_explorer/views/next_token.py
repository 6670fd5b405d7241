"""A few of a row's tokens, before and after the temperature."""

from collections.abc import Sequence

import pandas as pd

from lm.arrays import Floats, Ints
from ngram_explorer.figures.bars import Series, ranked_bars, steady_top
from ngram_explorer.figures.style import DRAW, MODEL
from ngram_explorer.views.content import Content, Readout


def tempered_bars(
    title: str,
    labels: Sequence[str],
    before: Floats,
    after: Floats,
    steady: Ints,
    *,
    note: str = "",
    legend: str = "Model",
    more: Sequence[Readout] = (),
) -> Content:
    """The axis follows `steady`: a whole row that holds still during a drag."""
    series = [Series("model", before, MODEL), Series("after temperature", after, DRAW)]
    return Content(
        title,
        note,
        [Readout(legend, "", MODEL), Readout("With temperature", "", DRAW), *more],
        ranked_bars(labels, series, steady_top(steady, max(*before, *after))),
        data=lambda: pd.DataFrame({"token": labels} | {each.name: each.values for each in series}),
    )
