"""Bar charts."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from lm.arrays import Floats, Ints
from ngram_explorer.figures.style import (
    DRAW,
    HELD_OUT,
    NEUTRAL,
    Attributes,
    Figure,
    category_axis,
    figure,
    finite,
    label_room,
    literal,
    tint,
    title,
)
from ngram_explorer.labels import number, shorten

_GROUP_WIDTH = 0.8  # Plotly's default
_TOPS = [digits * 10.0**power for power in range(-6, 0) for digits in (1, 1.5, 2, 3, 4, 5, 6, 8)]


class Series(NamedTuple):
    name: str
    values: Sequence[float] | Floats
    colour: str
    low: Sequence[float] | Floats | None = None  # the ends of error bars
    high: Sequence[float] | Floats | None = None
    dash: str = "solid"


def _whiskers(series: Series, offset: float) -> list[Attributes]:
    """Drawn apart from the bars, since a skewed interval need not contain its estimate."""
    if series.low is None or series.high is None:
        return []
    ends = list(zip(finite(series.low), finite(series.high), strict=True))
    x = [value for at in range(len(ends)) for value in (at + offset, at + offset, None)]
    y = [value for low, high in ends for value in (low, high, None)]
    style = {"line": {"color": NEUTRAL, "width": 2}, "marker": {"symbol": "line-ew-open", "size": 8}}
    return [{"type": "scatter", "mode": "lines+markers", "x": x, "y": y, "hoverinfo": "skip", **style}]


def steady_top(counts: Ints, tallest: float) -> float:
    """A probability axis just above a row's largest share of its counts. Only a taller bar moves it during a drag."""
    wanted = max(1.15 * float(counts.max() / max(1, counts.sum())), tallest)
    return next((top for top in _TOPS if top >= wanted > 0), max(1.0, tallest)) * 1.02


def ranked_bars(labels: Sequence[str], series: Sequence[Series], top: float) -> Figure:
    """Probabilities as bars that lie down, so that words can be read."""
    traces: list[Attributes] = [
        {
            "type": "bar",
            "orientation": "h",
            "name": literal(each.name),
            "x": finite(each.values),
            "marker": {"color": each.colour},
            "hovertext": [number(value, 4) for value in each.values],
            "hovertemplate": f"<b>%{{y}}</b><br>{literal(each.name)} %{{hovertext}}<extra></extra>",
        }
        for each in series
    ]
    labels = [shorten(label, 14) for label in labels]
    yaxis = category_axis(labels, range=[len(labels) - 0.5, -0.5])
    xaxis = {"range": [0, top], "nticks": 4, "exponentformat": "power"}
    meta = {"y": labels, "untitled": True}
    return figure(traces, (2, 14, 20, 12 + label_room(labels, 14)), xaxis=xaxis, yaxis=yaxis, meta=meta, bargap=0.18)


def ranking(entries: Sequence[tuple[str, str, float, float | None, float | None]]) -> Figure:
    """Bars that lie down, each with a name, colour, value and the ends of its interval. An infinite one is hatched."""
    names, colours, values, lows, highs = zip(*entries, strict=True)
    ends = [high or value for value, high in zip(values, highs, strict=True)]
    longest = max(filter(math.isfinite, ends), default=1)
    marker = {"color": colours, "pattern": {"shape": ["/" if math.isinf(value) else "" for value in values]}}
    whiskers = {
        "x": [end for low, high in zip(lows, highs, strict=True) for end in (low, high, None)],
        "y": [height for at in range(len(names)) for height in (at, at, None)],
        "line": {"color": HELD_OUT, "width": 2},
        "marker": {"symbol": "line-ns-open", "size": 10},
    }
    numbers = {
        "x": finite(min(end, longest) for end in ends),
        "y": list(range(len(names))),
        "text": ["∞" if math.isinf(value) else f"{value:.2f}" for value in values],
        "textposition": "middle right",
        "textfont": {"size": 17},
        "marker": {"opacity": 0},  # only to keep the number clear of the whisker
        "cliponaxis": False,
    }
    traces: list[Attributes] = [
        {"type": "bar", "orientation": "h", "x": finite(min(value, longest) for value in values), "marker": marker},
        {"type": "scatter", "mode": "lines+markers", **whiskers},
        {"type": "scatter", "mode": "markers+text", **numbers},
    ]
    edge = 0.5 + max(0, 4 - len(names)) / 2  # so that one or two bars are not fat
    yaxis = category_axis(names, 24, range=[len(names) - 1 + edge, -edge])
    axes = {"xaxis": {"range": [0, 1.02 * longest]}, "yaxis": yaxis}
    return figure(traces, (2, 44, 22, label_room(names, 24)), hovermode=False, bargap=0.25, **axes)


def bars(
    labels: Sequence[str],
    series: Sequence[Series],
    y_title: str,
    top: float,
    *,
    decimals: int | None = None,
    marked: int | None = None,
) -> Figure:
    """Grouped bars on an axis that ends at `top`. An infinite one is hatched."""
    traces = []
    for index, each in enumerate(series):
        infinite = [math.isinf(value) for value in each.values]
        trace: Attributes = {
            "type": "bar",
            "name": literal(each.name),
            "y": finite(min(value, top) for value in each.values),
            "marker": {"color": each.colour},
            "hovertext": [number(value, 4) for value in each.values],
            "hovertemplate": f"<b>%{{x}}</b><br>{literal(each.name)} %{{hovertext}}<extra></extra>",
        }
        if any(infinite):
            trace["marker"]["pattern"] = {"shape": ["/" if flag else "" for flag in infinite]}
        if decimals is not None:
            trace["text"] = ["∞" if math.isinf(value) else f"{value:,.{decimals}f}" for value in each.values]
            trace |= {"textposition": "outside", "cliponaxis": False, "textfont": {"size": 16}}
        offset = (index - (len(series) - 1) / 2) * _GROUP_WIDTH / len(series)
        whiskers = _whiskers(each, offset)
        if each.high is not None and decimals is not None:  # the numbers move up to the whiskers' tops
            places = {
                "x": [at + offset for at in range(len(labels))],
                "y": finite(each.high),
                "text": trace.pop("text"),
            }
            style = {"textposition": "top center", "textfont": {"size": 16}, "cliponaxis": False, "hoverinfo": "skip"}
            whiskers.append({"type": "scatter", "mode": "text", **places, **style})
        traces += [trace, *whiskers]
    is_flat = sum(map(len, labels)) <= 36 or decimals is not None
    labels = [shorten(label, 24 if is_flat else 14) for label in labels]
    xaxis = category_axis(labels, 24, tickangle=0 if is_flat else -45)
    margin = (8 if decimals is None else 22, 4, 28 if is_flat else 16 + round(0.72 * label_room(labels, 14)), 52)
    yaxis = {"range": [0, top], "title": title(y_title)}
    return figure(
        traces, margin, xaxis=xaxis, yaxis=yaxis, hovermode="closest", shapes=_band(marked), meta={"x": labels}
    )


def _band(at: int | None) -> list[Attributes]:
    """A tint behind one label and its bars. If it stood on the axis, it would pass for the tallest bar."""
    if at is None:
        return []
    extent = {"x0": at - 0.5, "x1": at + 0.5, "yref": "paper", "y0": -1, "y1": 2}
    return [{"type": "rect", "layer": "below", "fillcolor": tint(DRAW, 0.12), "line": {"width": 0}, **extent}]


def cumulative_bar(edges: Floats, labels: Sequence[str], draw: float, chosen: int | None) -> Figure:
    """The row laid end to end from 0 to 1, with the uniform draw above the stretch that it fell in."""
    widths = (edges[1:] - edges[:-1]).tolist()
    colours = [DRAW if at == chosen else tint(NEUTRAL, 0.5 if at % 2 else 0.25) for at in range(len(labels))]
    stretches = {
        "type": "bar",
        "orientation": "h",
        "y": [0] * len(labels),
        "base": edges[:-1].tolist(),
        "x": widths,
        "text": [
            literal(label, 12) if width > 0.004 + 0.007 * len(label[:12]) else ""
            for label, width in zip(labels, widths, strict=True)
        ],
        "hovertext": [f"{literal(label)}: {number(width)}" for label, width in zip(labels, widths, strict=True)],
        "hoverinfo": "text",
        "textposition": "inside",
        "insidetextanchor": "middle",
        "textangle": 0,
        "insidetextfont": {"size": 16},
        "constraintext": "none",
        "marker": {"color": colours},
    }
    pointer = {
        "type": "scatter",
        "mode": "markers",
        "x": [draw],
        "y": [0.62],
        "cliponaxis": False,
        "marker": {"symbol": "triangle-down", "size": 18, "color": DRAW},
        "hoverinfo": "x",
    }
    needle = {"type": "line", "x0": draw, "x1": draw, "y0": 0.25, "y1": 0.6, "line": {"width": 2, "color": DRAW}}
    yaxis = {"visible": False, "range": [-0.45, 0.8]}
    xaxis = {"range": [0, 1], "dtick": 0.1, "showgrid": False}
    return figure([stretches, pointer], (4, 12, 22, 12), xaxis=xaxis, yaxis=yaxis, barmode="overlay", shapes=[needle])


def intervals(name: str, estimate: float, low: float, high: float, x_title: str) -> Figure:
    """One estimate with its interval, on an axis centred on zero."""
    reach = 10 ** math.ceil(math.log10(max(abs(low), abs(high), 1e-6)))
    reach /= next(divisor for divisor in (5, 2, 1) if reach / divisor >= max(abs(low), abs(high)))
    shared = {"type": "scatter", "name": name, "hoverinfo": "x", "cliponaxis": False}
    bar = {"mode": "lines", "x": [low, high], "y": [0, 0], "line": {"color": HELD_OUT, "width": 6}}
    point = {"mode": "markers", "x": [estimate], "y": [0], "marker": {"color": HELD_OUT, "size": 18}}
    xaxis = {
        "range": [-reach, reach],
        "title": title(x_title),
        "zeroline": True,
        "zerolinecolor": NEUTRAL,
        "zerolinewidth": 2,
    }
    return figure(
        [shared | bar, shared | point], (2, 24, 40, 24), xaxis=xaxis, yaxis={"visible": False, "range": [-1, 1]}
    )
