"""Put a live panel on the page. A page has at most one."""

import functools
import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import plotly
import streamlit as st

from ngram_explorer.figures.style import TEMPLATES
from ngram_explorer.live.frames import Cell, Scene
from ngram_explorer.live.sliders import Slider
from ngram_explorer.visit import Desk

_HERE = Path(__file__).parent
_SCRIPTS = ("draw.js", "nudge.js", "slider.js", "frames.js", "panel.js")


@functools.cache
def _component() -> Any:
    script = "\n".join((_HERE / name).read_text(encoding="utf-8") for name in _SCRIPTS)
    styles = (_HERE / "panel.css").read_text(encoding="utf-8")
    # Plotly puts its styles in the document's head, so the panel cannot live in a shadow root.
    return st.components.v2.component("live_panel", js=script, css=styles, isolate_styles=False)


def panel(
    desk: Desk,
    layout: str,
    *,
    columns: str,
    rows: str = "",
    sliders: Sequence[Slider | None] = (),
    height: int | None = None,
    **cells: Cell,
) -> None:
    """Cells and a row of sliders, in a grid.

    `layout` names the cells, and "sliders", as CSS grid areas with " / " between rows. `columns` and `rows` are
    CSS track sizes; by default one row fills what the sliders leave.
    Without a `height`, the panel reaches the bottom of the window.
    """
    lab, shown = desk.lab(), [slider for slider in sliders if slider]
    scene = Scene(desk.settings, cells, [slider.setting for slider in shown])
    contents = {name: cell.content(lab).to_json() for name, cell in cells.items()}
    # The scene before this one stays reachable too, for a drag that is under way.
    st.session_state["scenes"] = [*st.session_state.get("scenes", [])[-1:], scene]
    widget = f"panel-{re.sub(r'[^a-z]+', '-', layout)}"

    def commit() -> None:
        if message := st.session_state.get(widget, {}).get("commit"):
            st.session_state["acknowledged"] = message["id"]
            desk.change(message["changes"])

    rows = rows or "auto " * ("sliders" in layout) + "minmax(0, 1fr)"
    data = {
        "token": scene.token,
        "acknowledged": st.session_state.get("acknowledged"),
        "plotly": plotly.__version__,
        "templates": TEMPLATES,
        "grid": {"areas": layout.split(" / "), "columns": columns, "rows": rows, "height": height},
        "sliders": [slider.to_json(desk.settings) for slider in shown],
        "cells": contents,
    }
    # As bytes, the data is spared Streamlit's search for dataframes and its second serialisation.
    _component()(
        key=widget, data=json.dumps(data, allow_nan=False, separators=(",", ":")).encode(), on_commit_change=commit
    )
