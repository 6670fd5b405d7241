"""One colour-blind-safe palette (after Okabe and Ito), the two themes, and axes that keep people's text literal."""

import html
import math
from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

from ngram_explorer.labels import shorten

Figure: TypeAlias = dict[str, Any]  # Plotly's {"data": ..., "layout": ...}
Attributes: TypeAlias = dict[str, Any]

TRAINING, HELD_OUT = "#1F7FC4", "#D55E00"
MODEL, DRAW, NEUTRAL = "#8A70D1", "#009E73", "#8A8F98"
SERIES = ("#E69F00", "#56B4E9", "#009E73", "#CC79A7", "#8A70D1", "#8A8F98", "#B8A900", "#A6611A")
DASHES = ("solid", "dash", "dot", "dashdot", "longdash")
_CHARACTER_WIDTH = 7.6  # pixels, at the size of tick labels


def _template(text: str, grid: str, background: str, shades: Sequence[str]) -> Attributes:
    axis = {"gridcolor": grid, "linecolor": grid, "zeroline": False, "fixedrange": True, "title": {"standoff": 6}}
    scale = [[index / (len(shades) - 1), shade] for index, shade in enumerate(shades)]
    layout = {
        "font": {"family": '"Source Sans", "Source Sans Pro", sans-serif', "size": 14, "color": text},
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
        "hoverlabel": {"bgcolor": background, "bordercolor": NEUTRAL, "font": {"size": 16, "color": text}},
        "xaxis": axis,
        "yaxis": axis,
    }
    return {
        "layout": layout,
        "data": {
            "heatmap": [{"colorscale": scale, "textfont": {"color": text}}],
            "bar": [{"insidetextfont": {"color": text}}],
        },
    }


TEMPLATES = {
    "light": _template(
        "#22252e", "#e4e6eb", "#ffffff", ("#fbfaf0", "#cfe9c3", "#62bfc0", "#2a7ab9", "#253a92", "#0b1550")
    ),
    "dark": _template(
        "#f2f3f5", "#30343d", "#0e1117", ("#141824", "#2f3a78", "#26748f", "#2aa884", "#95d64a", "#fdf06a")
    ),
}


def literal(text: str, longest: int = 60) -> str:
    """Text that Plotly shows as it is, rather than as markup, a number or a date."""
    return f"<span>{html.escape(shorten(text, longest), quote=False)}</span>"


def label_room(labels: Iterable[str], longest: int) -> int:
    return round(_CHARACTER_WIDTH * min(longest, max(map(len, labels), default=1)))


def category_axis(labels: Sequence[str], longest: int = 18, **more: Any) -> Attributes:
    """Labels on whole-number positions, so that equal-looking or numeric tokens stay apart and in order."""
    ticks = {"tickvals": list(range(len(labels))), "ticktext": [literal(label, longest) for label in labels]}
    return {
        "type": "linear",
        "showgrid": False,
        "ticks": "",
        "ticklabelstandoff": 3,
        "ticklabeloverflow": "allow",
        "range": [-0.5, len(labels) - 0.5],
        **ticks,
        **more,
    }


def finite(values: Iterable[float]) -> list[float | None]:
    """For JSON, which has no infinity. Whoever calls this must show the infinite values some other way."""
    return [float(f"{value:.6g}") if math.isfinite(value) else None for value in values]


def title(text: str) -> Attributes:
    return {"text": text}


def tint(colour: str, strength: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{strength:.2f})"


def figure(data: Sequence[Attributes], margin: tuple[int, int, int, int], **layout: Any) -> Figure:
    """`margin` is top, right, bottom, left. It is fixed, so that nothing shifts during a drag."""
    fixed = {"margin": dict(zip("trbl", margin, strict=True)), "showlegend": False, "dragmode": False}
    return {"data": list(data), "layout": fixed | layout}
