"""Put a view on the page: its controls as widgets, and its sliders and cells as a live panel. A page has one."""

import re
from collections.abc import Collection

import plotly
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from ngram_explorer.figures.style import TEMPLATES
from ngram_explorer.layout import widgets
from ngram_explorer.layout.widgets import current_session
from ngram_explorer.live import components
from ngram_explorer.live.host import is_at_this_computer
from ngram_explorer.live.session import query_string
from ngram_explorer.results.experiment import Experiment
from ngram_explorer.state.settings import FIELDS, Settings, limits
from ngram_explorer.state.sliders import Slider
from ngram_explorer.storage.pretrained import installed
from ngram_explorer.views.captions import file_name
from ngram_explorer.views.catalogue import PAGES
from ngram_explorer.views.controls import Segments, only
from ngram_explorer.views.view import View, as_json
from ngram_explorer.visit import Holder, Visit


def show_open_view(visit: Visit, tools: DeltaGenerator | None = None) -> None:
    """With the page's tabs, if it has several views. Only the chosen one is computed."""
    assert visit.view is not None
    tools, views = tools or widgets.row("bar-tools"), PAGES[visit.page]
    if len(views) > 1:
        with tools:
            tabs = Segments("view", "View", {view.name: view.title for view in views})
            widgets.draw(visit, tabs, label_visibility="collapsed")
    show(visit, visit.view, tools)


def show(holder: Holder, view: View, tools: DeltaGenerator, shown: Collection[str] | None = None) -> None:
    """`tools` is the row that takes the view's controls. `shown` limits them, and the sliders, to some settings."""
    session = current_session()
    session.showing = holder, view
    if installed() and is_at_this_computer(st.context.ip_address, st.context.headers, st.get_option("server.port")):
        session.visit.visitor.remember("host", "", True)  # frames know a visitor only by their cookie
    settings = holder.settings.only(view.owns)
    experiment = Experiment(settings, session.visit.visitor)
    controls = view.controls(experiment)
    with tools:
        widgets.draw_all(holder, controls if shown is None else only(controls, shown))
    panel, caption = view.panel(experiment), view.caption(experiment)
    sliders = [slider for slider in panel.sliders if shown is None or slider.setting in shown]
    sliders_row = "auto " if "sliders" in panel.layout else ""
    data = {
        "view": view.name,
        "query": query_string(settings),
        "handled": session.handled,
        "plotly": plotly.__version__,
        "templates": TEMPLATES,
        "grid": {
            "areas": panel.layout.split(" / "),
            "columns": panel.columns,
            "rows": panel.rows or f"{sliders_row}minmax(0, 1fr)",
            "height": panel.height,
        },
        "sliders": [_slider_json(slider, settings) for slider in sliders],
        "inside": {name: settings[name] for name in ("loss_in", "prompt") if shown is None or name in shown},
        "caption": " · ".join(caption),
        "names": {name: file_name(name, caption) for name in panel.cells},
    }
    # As bytes, the data is spared Streamlit's search for dataframes and its second serialisation.
    sent = f'{{"cells":{view.frame_json(experiment)},{as_json(data)[1:]}'.encode()
    components.panel()(key=re.sub(r"[^a-z]+", "-", f"panel {view.name} {panel.layout}"), data=sent)


def _slider_json(slider: Slider, settings: Settings) -> dict[str, object]:
    name = slider.setting
    return vars(slider) | {
        "value": settings[name] if slider.value is None else slider.value,
        "limits": limits(name),
        "whole": FIELDS[name].field.type is int,
    }
