"""Line charts. Infinite values are drawn in a band of their own above the axis, never dropped or clipped."""

import math
from collections.abc import Sequence

import numpy as np

from ngram_explorer.figures.bars import Series
from ngram_explorer.figures.style import NEUTRAL, TRAINING, Attributes, Figure, figure, finite, literal, tint, title
from ngram_explorer.labels import number, superscript


def curves(
    x: Sequence[float],
    series: Sequence[Series],
    xaxis: Attributes,
    y_title: str,
    *,
    current: tuple[float, Sequence[Series]] | None = None,
    span: tuple[float, float] | None = None,
    dots: bool = False,
    named: Sequence[str] = (),
    x_labels: Sequence[str] | None = None,
) -> Figure:
    """`current` marks one x with a value per series; it does not move the axes. `named` lines carry their name."""
    values = [value for each in series for value in each.values]
    known = [value for value in values if math.isfinite(value)] or [0.0, 1.0]
    low, high = span or (min(known), max(known))
    room = (high - low) or 1.0
    infinity = high + 0.16 * room
    has_infinity = any(map(math.isinf, values))

    traces: list[Attributes] = []
    labels = x_labels or [number(at) for at in x]
    for each in series:
        hover = [
            f"{label}<br>{literal(each.name)} {number(y, 4)}" for label, y in zip(labels, each.values, strict=True)
        ]
        line = {
            "color": each.colour,
            "width": 2 if each.name in named else 6 if each.colour == TRAINING and not dots else 3,
            "dash": each.dash,
        }
        shared = {"type": "scatter", "name": literal(each.name), "x": list(x), "hovertext": hover, "hoverinfo": "text"}
        mode = "lines+markers" if dots else "lines"
        traces.append(shared | {"mode": mode, "y": finite(each.values), "line": line})
        if any(map(math.isinf, each.values)):
            marker = {"symbol": "triangle-up", "size": 12, "color": each.colour}
            heights = [infinity if math.isinf(y) else None for y in each.values]
            traces.append(shared | {"mode": "markers", "y": heights, "marker": marker})
        visible = [(at, y) for at, y in zip(x, each.values, strict=True) if math.isfinite(y)]
        if each.name in named and visible:
            at, y = visible[len(visible) // 8]
            label = {
                "text": [literal(each.name)],
                "textposition": "top right" if each.name == named[0] else "bottom right",
                "hoverinfo": "skip",
            }
            traces.append({"type": "scatter", "mode": "text", "x": [at], "y": [y], **label})

    yaxis: Attributes = {
        "range": [low - 0.06 * room, high + (0.24 if has_infinity else 0.1) * room],
        "title": title(y_title),
    }
    shapes: list[Attributes] = []
    if has_infinity:
        ticks = _round_numbers(low, high)
        yaxis |= {"tickvals": [*ticks, infinity], "ticktext": [*map(number, ticks), "<b>∞</b>"]}
        band = {"y0": high + 0.09 * room, "y1": high + 0.24 * room, "fillcolor": tint(NEUTRAL, 0.14)}
        shapes.append({"type": "rect", "xref": "paper", "x0": 0, "x1": 1, "line": {"width": 0}, **band})
    if current:
        traces += _marks(*current, infinity, yaxis["range"])
    return figure(traces, (4, 10, 44, 54), xaxis=xaxis, yaxis=yaxis, shapes=shapes, hovermode="closest")


def _marks(at: float, series: Sequence[Series], infinity: float, y_range: Sequence[float]) -> list[Attributes]:
    rule = {"mode": "lines", "x": [at, at], "y": list(y_range), "line": {"color": NEUTRAL, "width": 1.5}}
    marker = {"size": [21, 13], "color": [each.colour for each in series], "line": {"color": "white", "width": 2}}
    heights = [infinity if math.isinf(each.values[0]) else each.values[0] for each in series]
    points = {"mode": "markers", "x": [at] * len(series), "y": heights, "marker": marker}
    return [{"type": "scatter", "hoverinfo": "skip", **trace} for trace in (rule, points)]


def _round_numbers(low: float, high: float) -> list[float]:
    rough = ((high - low) or 1.0) / 6
    power = 10 ** math.floor(math.log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
    return [round(index * step, 9) for index in range(math.ceil(low / step), math.floor(high / step) + 1)]


def whole_axis(name: str, first: int, last: int) -> Attributes:
    return {"title": title(name), "dtick": 1, "range": [first - 0.3, last + 0.3], "showgrid": False}


def log_axis(name: str) -> Attributes:
    return {"title": title(name), "type": "log", "dtick": 1, "exponentformat": "SI"}


class StopAxis:
    """An axis for a slider's values. A logarithmic one has an exact 0 standing apart on its left."""

    def __init__(self, name: str, stops: Sequence[float]) -> None:
        self.is_logarithmic = stops[-1] > 1
        self._zero = math.log10(stops[1]) - 0.8
        first, last = self.position(stops[0]), self.position(stops[-1])
        margin = (last - first) * 0.04
        self.axis: Attributes = {"title": title(name), "range": [first - margin, last + margin], "showgrid": False}
        if self.is_logarithmic:
            powers = range(math.ceil(self._zero) + 1, round(last) + 1, 2)
            texts = [f"10{superscript(power)}" if power < -2 else number(10.0**power) for power in powers]
            self.axis |= {
                "tickvals": [first, *powers],
                "ticktext": ["0", *texts],
                "title": title(f"{name} (log scale)"),
            }

    def position(self, value: float) -> float:
        if not self.is_logarithmic:
            return value
        return max(math.log10(value), self._zero + 0.2) if value else self._zero


def _axis_up_to(name: str, highest: int) -> Attributes:
    return log_axis(name) | ({"tickvals": [1, 2, 3, 5, 10, 20, 50]} if highest < 100 else {})


def rank_frequency(ranks: Sequence[int], labels: Sequence[str], counts: Sequence[int], colour: str) -> Figure:
    trace = {
        "type": "scatter",
        "mode": "markers+text",
        "x": list(ranks),
        "y": list(counts),
        "text": [
            literal(label, 12) if rank in (1, 2, 3, 5, 10, 30) else ""
            for rank, label in zip(ranks, labels, strict=True)
        ],
        "textposition": "top right",
        "cliponaxis": False,
        "customdata": [literal(label) for label in labels],
        "hovertemplate": "<b>%{customdata}</b><br>rank %{x:,}<br>count %{y:,}<extra></extra>",
        "marker": {"color": colour, "size": 7},
    }
    return figure(
        [trace], (16, 16, 44, 54), xaxis=_axis_up_to("Rank", max(ranks)), yaxis=_axis_up_to("Count", max(counts))
    )


def powers_of_ten(x: Sequence[int], series: Sequence[Series], xaxis: Attributes, landmarks: dict[str, float]) -> Figure:
    """Counts too large for an ordinary log axis's labels, beside everyday quantities."""
    logs = [each._replace(values=[math.log10(max(value, 1)) for value in each.values]) for each in series]
    top = max(2.0, *(max(each.values) for each in logs))
    drawn = curves(x, logs, xaxis, "Contexts (log scale)", span=(0, top), dots=True)
    for trace, each in zip(drawn["data"], series, strict=True):
        trace["hovertext"] = [f"{each.name} {number(value)}" for value in each.values]
    powers = np.arange(0, top + 1, max(1, round(top / 5))).astype(int).tolist()
    drawn["layout"]["yaxis"] |= {"tickvals": powers, "ticktext": [f"10{superscript(power)}" for power in powers]}
    drawn["layout"]["yaxis"]["showgrid"] = False
    previous = -math.inf
    for name, size in landmarks.items():
        height = math.log10(size)
        if previous + top / 8 < height < top:
            rule = {"x": [x[0], x[-1]], "y": [height] * 2, "line": {"color": NEUTRAL, "width": 1, "dash": "dot"}}
            label = {"text": [name, ""], "textposition": "top right", "textfont": {"size": 13}}
            drawn["data"].append({"type": "scatter", "mode": "lines+text", "hoverinfo": "skip", **rule, **label})
            previous = height
    return drawn
