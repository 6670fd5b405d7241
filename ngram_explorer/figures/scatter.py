"""Repeated estimates, scattered around the truth."""

from collections.abc import Sequence

import numpy as np

from lm.arrays import Floats
from ngram_explorer.figures.style import MODEL, NEUTRAL, Figure, category_axis, figure, tint, title


def estimates(labels: Sequence[str], fits: Floats, truth: Floats) -> Figure:
    """`fits` has one row per training set and one column per label."""
    places = np.arange(len(labels))
    spread = np.linspace(-0.25, 0.25, len(fits))[:, None]
    dots = {
        "mode": "markers",
        "x": (places + spread).ravel().round(3).tolist(),
        "y": fits.ravel().round(4).tolist(),
        "marker": {"color": tint(MODEL, 0.55), "size": 7},
    }
    rules = {
        "mode": "lines",
        "x": [x for place in places.tolist() for x in (place - 0.38, place + 0.38, None)],
        "y": [y for value in truth.tolist() for y in (value, value, None)],
        "line": {"color": NEUTRAL, "width": 4},
    }
    traces = [{"type": "scatter", "hoverinfo": "y", **trace} for trace in (dots, rules)]
    yaxis = {"range": [-0.03, 1.03], "title": title("Fitted probability")}
    return figure(
        traces,
        (6, 6, 28 if len(labels) < 10 else 80, 54),
        xaxis=category_axis(labels),
        yaxis=yaxis,
        meta={"x": list(labels)},
    )
