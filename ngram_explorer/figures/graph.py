"""A small transition table as a graph: tokens on a circle, with an arrow for each likely step."""

import cmath
import math
from collections.abc import Sequence

import numpy as np

from lm.arrays import Flags, Floats
from ngram_explorer.figures.style import MODEL, NEUTRAL, Attributes, Figure, figure, literal, tint
from ngram_explorer.labels import number

FAINTEST = 0.04  # less likely steps are not drawn
_NODE_RADIUS = 0.15
_ALONG = np.linspace(0, 1, 13)


def transition_graph(labels: Sequence[str], probabilities: Floats, seen: Flags) -> Figure:
    """Row i, column j is the step from `labels[i]` to `labels[j]`."""
    places = [cmath.rect(1, math.pi / 2 - 2 * math.pi * at / len(labels)) for at in range(len(labels))]
    # Arrows of one width and colour share a trace, which keeps a drag quick.
    traces: dict[tuple[int, bool], Attributes] = {}
    for source, target in np.argwhere(probabilities >= FAINTEST).tolist():
        p, was_seen = probabilities[source, target], bool(seen[source, target])
        width = max(1, round(12 * p))
        line = {"color": MODEL if was_seen else tint(NEUTRAL, 0.45), "width": width}
        blank = {"type": "scatter", "mode": "lines", "x": [], "y": [], "hovertext": [], "hoverinfo": "text"}
        trace = traces.setdefault((width, was_seen), blank | {"line": line})
        points = np.round(_arrow(places[source], places[target]), 3)
        trace["x"] += [*points.real.tolist(), None]
        trace["y"] += [*points.imag.tolist(), None]
        trace["hovertext"] += [f"{literal(labels[source])} → {literal(labels[target])}: {number(p)}"] * (
            len(points) + 1
        )
    nodes = {
        "type": "scatter",
        "mode": "markers+text",
        "x": [place.real for place in places],
        "y": [place.imag for place in places],
        "text": [literal(label, 10) for label in labels],
        "textfont": {"size": 17},
        "hoverinfo": "skip",
        "marker": {"size": 46, "color": tint(MODEL, 0.18)},
    }
    xaxis = {"visible": False, "range": [-1.5, 1.5]}
    yaxis = {"visible": False, "range": [-1.36, 1.36]}
    ordered = [trace for _, trace in sorted(traces.items(), key=lambda item: item[0][::-1])]
    return figure([*ordered, nodes], (0, 0, 0, 0), xaxis=xaxis, yaxis=yaxis, hovermode="closest")


def _arrow(start: complex, end: complex) -> list[complex]:
    """A curve that bends to one side, so that the way back does not cover it, then its head."""
    if start == end:
        curve = start * (1.2 + 0.11 * np.exp(1j * (4.0 + 4.6 * _ALONG)))
    else:
        direction = (end - start) / abs(end - start)
        first, last = start + _NODE_RADIUS * direction, end - _NODE_RADIUS * direction
        bow = 0.25j * (last - first) - 0.6 * (start + end) * min(
            1, abs(end - start) - 0.4
        )  # inwards, clear of other tokens
        curve = first + (last - first) * _ALONG + bow * _ALONG * (1 - _ALONG)
    tip, heading = curve[-1], (curve[-1] - curve[-2]) / abs(curve[-1] - curve[-2])
    return [*curve.tolist(), tip - 0.06 * heading * (1 + 0.5j), tip, tip - 0.06 * heading * (1 - 0.5j)]
