"""Scatter plots: repeated estimates around the truth, and a map of tokens."""

from collections.abc import Sequence

import numpy as np

from lm.arrays import Floats
from ngram_explorer.figures.style import DRAW, MODEL, NEUTRAL, Figure, category_axis, figure, literal, tint, title

_MAP_PIXELS = (330, 250)  # the least room that a map is usually given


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


def token_map(labels: Sequence[str], points: Floats, chosen: Sequence[bool], near: Sequence[bool]) -> Figure:
    """A label that would cover an earlier or a marked one shrinks to a dot, which names itself under the pointer."""
    low, high = np.floor(10 * points.min(axis=0) - 0.1) / 10, np.ceil(10 * points.max(axis=0) + 0.1) / 10
    pixels, widths = (points - low) / (high - low) * _MAP_PIXELS, np.array([9 * len(each[:12]) + 4 for each in labels])
    written: list[int] = []
    for at in sorted(range(len(labels)), key=lambda at: (not chosen[at], not near[at])):
        across, down = abs(pixels[written] - pixels[at]).T
        if not ((across < (widths[written] + widths[at]) / 2) & (down < 17)).any():
            written.append(at)
    colours = [DRAW if it else MODEL if by else NEUTRAL for it, by in zip(chosen, near, strict=True)]
    strengths = [0.5 if colour != NEUTRAL or at not in written else 0 for at, colour in enumerate(colours)]
    trace = {
        "type": "scatter",
        "mode": "text+markers",
        "x": points[:, 0].round(3).tolist(),
        "y": points[:, 1].round(3).tolist(),
        "text": [literal(label, 12) if at in written else "" for at, label in enumerate(labels)],
        "hovertext": list(map(literal, labels)),
        "hoverinfo": "text",
        "textfont": {"size": 18},
        "marker": {
            "color": list(map(tint, colours, strengths)),
            "size": [28 if at in written else 7 for at in range(len(labels))],
            "line": {"width": 0},
        },
        "cliponaxis": False,
    }
    xaxis, yaxis = ({"visible": False, "range": list(ends)} for ends in zip(low.tolist(), high.tolist(), strict=True))
    return figure([trace], (12, 22, 12, 22), xaxis=xaxis, yaxis=yaxis, hovermode="closest")
