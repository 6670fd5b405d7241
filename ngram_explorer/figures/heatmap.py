"""Tables drawn as heatmaps."""

import math
from collections.abc import Sequence

import numpy as np

from lm.arrays import Floats, Ints
from ngram_explorer.figures.style import (
    DRAW,
    HELD_OUT,
    NEUTRAL,
    Attributes,
    Figure,
    category_axis,
    figure,
    label_room,
    literal,
    title,
)
from ngram_explorer.labels import number, shorten

MOST_NUMBERED = 14  # rows or columns up to which the cells show their numbers
_LONGEST_ROW = 38
# One pale hue, so that numbers can be read on every cell in both themes.
_NUMBERED = {
    "texttemplate": "%{text}",
    "colorscale": [[0, "rgba(30,150,215,0.04)"], [1, "rgba(30,150,215,0.8)"]],
}


def transition_heatmap(
    rows: Sequence[str],
    columns: Sequence[str],
    counts: Ints,
    values: Floats | None,
    shade: str,
    *,
    floor: float = -12,
    most: int | None = None,
    most_numbered: int = MOST_NUMBERED,
    selected: tuple[int | None, int | None] = (None, None),
    name: str = "probability",
    totals: Sequence[int] | None = None,
) -> Figure:
    """`values` are probabilities, or their logs down to `floor`. The colour scale never depends on them."""
    is_numbered = max(counts.shape) <= most_numbered
    ticks: list[tuple[float, str]]
    if shade == "log":
        assert values is not None
        z, ticks = np.maximum(values, floor), [(tick, number(tick)) for tick in range(0, math.floor(floor) - 1, -2)]
        low, high, name = floor, 0.0, f"ln {name}"
    elif shade in ("count", "reconstituted"):
        most, is_raw = most or max(1, int(counts.max())), values is None or shade == "count"
        z, low, high = np.log1p(counts if is_raw or values is None else values), 0.0, math.log1p(most)
        name = name if is_raw else "reconstituted count"
        marked = (10**power for power in range(len(str(most)))) if most > 30 else (1, 2, 5, 10, 20)
        ticks = [(math.log1p(tick), number(tick)) for tick in (0, *marked)]
    else:  # a root keeps small probabilities visible, and zero stays zero
        assert values is not None
        power = 1 / 2 if is_numbered else 1 / 3
        z, low, high = values**power, 0.0, 1.0
        ticks = [(tick**power, number(tick)) for tick in (0, 0.01, 0.1, 0.3, 0.6, 1)]

    hover = "<b>%{y}</b> then <b>%{x}</b><br>count %{customdata:,}"
    trace: Attributes = {
        "type": "heatmap",
        "z": z.round(3).tolist(),
        "zmin": low,
        "zmax": high,
        "customdata": counts.tolist(),
    }
    if values is not None:
        trace["hovertext"] = [[f"{value:.3g}".replace("inf", "∞") for value in row] for row in values.tolist()]
        hover += f"<br>{name} %{{hovertext}}"
    if is_numbered:
        shown = counts if shade == "count" or values is None else values
        trace["text"] = [[_cell_number(value) for value in row] for row in shown.tolist()]
        trace |= _NUMBERED | {"textfont": {"size": 15 if len(columns) <= 10 or values is None else 13}}
    tick_values, tick_texts = zip(*ticks, strict=True)
    trace["colorbar"] = {"tickvals": tick_values, "ticktext": tick_texts, "thickness": 10, "outlinewidth": 0, "xpad": 2}
    trace["hovertemplate"] = hover + "<extra></extra>"

    says_zero = shows_zeros(counts, values, shade, most_numbered)
    shapes = [
        *([] if says_zero else [_never_seen_dots(counts, corner=is_numbered)]),
        *_selection(*selected, len(columns)),
    ]
    down = "Context (row total)" if totals else "Context"
    if totals:
        rows = [
            f"\N{LEFT-TO-RIGHT MARK}{row}\N{LEFT-TO-RIGHT MARK} ({total:,})"
            if not row.isascii()
            else f"{row} ({total:,})"
            for row, total in zip(rows, totals, strict=True)
        ]
    if is_numbered or sum(len(label) > 1 for label in columns) > 2:
        return _table([trace], rows, columns, down, "Next token", shapes, right=58, keep=selected[::-1])
    # Among single characters only the markers are long, so they alone are turned on their side.
    drawn = _table(
        [trace], rows, [label[:1] for label in columns], down, "Next token", shapes, right=58, keep=selected[::-1]
    )
    layout = drawn["layout"]
    upright = {"xref": "x", "yref": "paper", "y": 1, "yanchor": "bottom", "textangle": -90, "showarrow": False}
    layout["annotations"] = []
    for at, label in enumerate(columns):
        if len(label) > 1:
            layout["xaxis"]["ticktext"][at] = f'<span style="opacity:0">{literal(label)}</span>'
            layout["annotations"].append(upright | {"x": at, "text": literal(label), "font": {"size": 12}})
    return drawn


def shows_zeros(counts: Ints, values: Floats | None, shade: str, most_numbered: int = MOST_NUMBERED) -> bool:
    """Whether the cells of pairs never seen already say 0, and so need no dot."""
    if max(counts.shape) > most_numbered:
        return False
    return shade == "count" or values is None or (shade != "log" and not values[counts == 0].any())


def _cell_number(value: float) -> str:
    if 0 < value < 0.995:
        return f"{value:.2f}"[1:] if value >= 0.005 else "≈0"
    return number(value, 2 if value < 10 else 3)


def _never_seen_dots(counts: Ints, corner: bool) -> Attributes:
    """One path for all the dots: hundreds of separate markers would slow a drag down."""
    shift, radius = 0.36 * corner, min(0.09, len(counts) / 330)
    across = [f"M{x + shift:g}," for x in range(counts.shape[1])]
    down = [f"{y - shift - radius:.2f}V{y - shift + radius:.2f}" for y in range(len(counts))]
    dots = [across[x] + down[y] for y, x in np.argwhere(counts == 0).tolist()]
    return {"type": "path", "path": "".join(dots) or "M0,0", "line": {"color": NEUTRAL, "width": 2.5}}


def _selection(row: int | None, column: int | None, width: int, colour: str = DRAW) -> list[Attributes]:
    if row is None:
        return []
    left, right = (-0.5, width - 0.5) if column is None else (column - 0.5, column + 0.5)
    return [
        {
            "type": "rect",
            "x0": left,
            "x1": right,
            "y0": row - 0.5,
            "y1": row + 0.5,
            "line": {"color": colour, "width": 3},
        }
    ]


def _table(
    data: list[Attributes],
    rows: Sequence[str],
    columns: Sequence[str],
    down: str,
    across: str,
    shapes: list[Attributes],
    right: int,
    keep: tuple[int | None, int | None] = (None, None),
) -> Figure:
    """The margins and fonts here serve the report. On a page, the browser fits the labels named in `meta`."""
    rows = [row if len(row) <= _LONGEST_ROW else f"…{row[1 - _LONGEST_ROW :]}" for row in rows]  # the end matters most
    columns = [shorten(column, 24 if len(columns) <= 4 else 12) for column in columns]
    widest = max(map(len, columns))
    is_flat = widest * len(columns) <= 66 or widest == 1
    font = {"size": 14 if max(len(rows), len(columns)) <= 30 else 10}
    xaxis = category_axis(columns, 24, side="top", tickangle=0 if is_flat else -90, tickfont=font, title=title(across))
    yaxis = category_axis(rows, _LONGEST_ROW, range=[len(rows) - 0.5, -0.5], tickfont=font, title=title(down))
    margin = (46 if is_flat else 38 + label_room(columns, 12), right, 4, 34 + label_room(rows, _LONGEST_ROW))
    return figure(data, margin, xaxis=xaxis, yaxis=yaxis, shapes=shapes, meta={"x": columns, "y": rows, "keep": keep})


def _in_grid(value: float, form: str) -> str:
    return f"{value:{form}}" if value < 1000 else number(value)


def number_grid(
    rows: Sequence[str],
    columns: Sequence[str],
    values: Floats,
    axes: tuple[str, str],
    *,
    form: str = ".3f",
    best: tuple[int, int] | None = None,
    span: tuple[float, float] | None = None,
) -> Figure:
    """Numbers in shaded cells. With a `best` cell, lower values get the stronger shade."""
    known = values[np.isfinite(values)]
    low, high = span or ((float(known.min()), float(np.median(known)) + 1e-9) if known.size else (0.0, 1.0))
    trace = {
        "type": "heatmap",
        "z": np.clip(values, low, high).tolist(),
        "zmin": low,
        "zmax": high,
        "text": [[_in_grid(value, form) for value in row] for row in values.tolist()],
        **_NUMBERED,
        "textfont": {"size": 16 if len(columns) > 3 else 24},
        "hovertemplate": f"{axes[0]} %{{y}}<br>{axes[1]} %{{x}}<br>%{{text}}<extra></extra>",
        "reversescale": span is None,
        "showscale": False,
    }
    return _table([trace], rows, columns, *axes, _selection(*best, 0, HELD_OUT) if best else [], right=4)
