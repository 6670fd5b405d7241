"""Line charts. Infinite values are drawn in a band of their own above the axis, never dropped or clipped."""

import math
import textwrap
from collections.abc import Sequence
from itertools import compress

import numpy as np

from ngram_explorer.figures.bars import Series
from ngram_explorer.figures.style import (
    NEUTRAL,
    TRAINING,
    Attributes,
    Figure,
    figure,
    finite,
    label_room,
    literal,
    tint,
    title,
)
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
    logarithmic: bool = False,
) -> Figure:
    """`current` marks one x with a value per series; it does not move the axes. `named` lines carry their name."""
    exact = series
    if logarithmic:
        series, span = _logs(series), span and (math.log(span[0]), math.log(span[1]))
        current = current and (current[0], _logs(current[1]))
    values = [value for each in series for value in each.values]
    known = [value for value in values if math.isfinite(value)] or [0.0, 1.0]
    low, high = span or (min(known), max(known))
    room = (high - low) or 1.0
    infinity = high + 0.16 * room
    has_infinity = any(map(math.isinf, values))

    traces: list[Attributes] = []
    labels = x_labels or [number(at) for at in x]
    for each, shown in zip(series, exact, strict=True):
        points: dict[str, Sequence[object]] = {
            "x": list(x),
            "customdata": labels,
            "hovertext": ["" if math.isnan(y) else number(y, 4) for y in shown.values],
        }
        template = f"%{{customdata}}<br>{literal(each.name)} %{{hovertext}}<extra></extra>"
        line = {
            "color": each.colour,
            "width": 2 if each.name in named else 6 if each.colour == TRAINING and not dots else 3,
            "dash": each.dash,
        }
        shared = {"type": "scatter", "name": literal(each.name), "hovertemplate": template}
        mode = "lines+markers" if dots else "lines"
        traces.append(shared | points | {"mode": mode, "y": finite(each.values), "line": line})
        if any(is_infinite := list(map(math.isinf, each.values))):
            marker = {"symbol": "triangle-up", "size": 12, "color": each.colour}
            above = {name: list(compress(values, is_infinite)) for name, values in points.items()}
            traces.append(shared | above | {"mode": "markers", "y": [infinity] * sum(is_infinite), "marker": marker})

    yaxis: Attributes = {
        "range": [low - 0.06 * room, high + (0.24 if has_infinity else 0.1) * room],
        "title": title(y_title),
    }
    shapes: list[Attributes] = []
    ticks = _round_powers(low, high) if logarithmic else {tick: tick for tick in _round_numbers(low, high)}
    yaxis |= (
        {"tickvals": list(ticks), "ticktext": list(map(number, ticks.values()))} if logarithmic or has_infinity else {}
    )
    if has_infinity:
        yaxis |= {"tickvals": [*ticks, infinity], "ticktext": [*yaxis["ticktext"], "<b>∞</b>"]}
        band = {"y0": high + 0.09 * room, "y1": high + 0.24 * room, "fillcolor": tint(NEUTRAL, 0.14)}
        shapes.append({"type": "rect", "xref": "paper", "x0": 0, "x1": 1, "line": {"width": 0}, **band})
    if current:
        traces += _marks(*current, infinity, yaxis["range"])
    names = _names_in_the_margin([each for each in series if each.name in named], room)
    margin = (4, max(58, label_room(named, 10)) if names else 10, 40, 54)
    return figure(traces, margin, xaxis=xaxis, yaxis=yaxis, shapes=shapes, annotations=names, hovermode="closest")


def _logs(series: Sequence[Series]) -> list[Series]:
    return [each._replace(values=np.log(each.values).tolist()) for each in series]


def _names_in_the_margin(series: Sequence[Series], room: float) -> list[Attributes]:
    """Beside the ends of their lines, where no curve can cross them."""
    ends = sorted(((each.values[-1], each.name) for each in series if math.isfinite(each.values[-1])), reverse=True)
    place = {"xref": "paper", "x": 1, "xanchor": "left", "showarrow": False, "font": {"size": 13}}
    heights = [y for y, _ in ends]
    for at in range(1, len(heights)):  # names that would collide are pushed apart
        heights[at] = min(heights[at], heights[at - 1] - room / 10)
    lift = (ends[-1][0] - heights[-1]) / 2 if ends else 0
    return [place | {"y": y + lift, "text": literal(name)} for y, (_, name) in zip(heights, ends, strict=True)]


def _round_powers(low: float, high: float) -> dict[float, float]:
    """Round numbers between two logs, by their own logs."""
    for digits in ((1,), (1, 3), (1, 2, 5), (1, 1.5, 2, 3, 4, 5, 6, 7, 8, 9)):
        found = [d * 10.0**power for power in range(16) for d in digits if low <= math.log(d * 10.0**power) <= high]
        if len(found) >= 3:
            break
    found = found if len(found) >= 3 else _round_numbers(math.exp(low), math.exp(high))
    return {math.log(each): each for each in found[:: len(found) // 7 + 1]}


def _marks(at: float, series: Sequence[Series], infinity: float, y_range: Sequence[float]) -> list[Attributes]:
    rule = {"mode": "lines", "x": [at, at], "y": list(y_range), "line": {"color": NEUTRAL, "width": 1.5}}
    marker = {
        "size": [21, 13][: len(series)],
        "color": [each.colour for each in series],
        "line": {"color": "white", "width": 2},
    }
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
            powers = range(math.ceil(self._zero) + 1, round(last) + 1, 3 if last - first > 8 else 2)
            texts = [f"10{superscript(power)}" if power < -2 else number(10.0**power) for power in powers]
            self.axis |= {
                "tickvals": [first, *powers],
                "ticktext": ["0", *texts],
                "title": title(f"{name} (log scale)"),
            }

    def position(self, value: float) -> float:
        if not self.is_logarithmic:
            return value
        return round(max(math.log10(value), self._zero + 0.2) if value else self._zero, 4)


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


def powers_of_ten(
    x: Sequence[int],
    series: Sequence[Series],
    xaxis: Attributes,
    y_title: str,
    landmarks: dict[str, float] | None = None,
) -> Figure:
    """Counts too large for an ordinary log axis's labels, beside everyday quantities."""
    logs = [each._replace(values=[math.log10(max(value, 1)) for value in each.values]) for each in series]
    top = max(2.0, *(max(each.values) for each in logs))
    drawn = curves(x, logs, xaxis, y_title, span=(0, top), dots=True)
    for trace, each in zip(drawn["data"], series, strict=True):
        trace["hovertext"] = list(map(number, each.values))
        trace["hovertemplate"] = f"{each.name} %{{hovertext}}<extra></extra>"
    powers = np.arange(0, top + 1, max(1, round(top / 5))).astype(int).tolist()
    drawn["layout"]["yaxis"] |= {"tickvals": powers, "ticktext": [f"10{superscript(power)}" for power in powers]}
    drawn["layout"]["yaxis"]["showgrid"] = False
    previous = -math.inf
    for name, size in (landmarks or {}).items():
        height = math.log10(size)
        if previous + top / 8 < height < top:
            rule = {"x": [x[0], x[-1]], "y": [height] * 2, "line": {"color": NEUTRAL, "width": 1, "dash": "dot"}}
            drawn["data"].append({"type": "scatter", "mode": "lines", "hoverinfo": "skip", **rule})
            label = {"xref": "paper", "x": 1, "xanchor": "left", "y": height, "showarrow": False, "font": {"size": 13}}
            drawn["layout"]["annotations"].append(
                label | {"text": "<br>".join(textwrap.wrap(name, 16)), "align": "left"}
            )
            drawn["layout"]["margin"]["r"] = 104
            previous = height
    return drawn
