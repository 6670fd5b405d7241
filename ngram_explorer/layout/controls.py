"""Streamlit widgets that show one of a desk's settings and change it."""

from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from ngram_explorer.state.settings import FIELDS, limits
from ngram_explorer.visit import Desk

Tools: TypeAlias = DeltaGenerator  # a row in which a view may put its own controls
View: TypeAlias = Callable[[Desk, Tools], None]


def row() -> Tools:
    return st.container(horizontal=True, vertical_alignment="bottom")


def forget_widgets() -> None:
    """On a new page the browser has new widgets, which must be told their values again."""
    for key in [key for key in st.session_state if str(key).startswith("set-")]:
        del st.session_state[key]


def _bound(desk: Desk, name: str, shown: object = None) -> dict[str, Any]:
    key = f"set-{name}"
    value = getattr(desk.settings, name) if shown is None else shown
    if st.session_state.get(key) != value:
        st.session_state[key] = value
    return {"key": key, "on_change": lambda: desk.change({name: st.session_state[key]})}


def select(desk: Desk, name: str, label: str, options: Mapping[Any, str], **more: Any) -> None:
    value = getattr(desk.settings, name)
    bound = _bound(desk, name, value if value in options else next(iter(options)))
    st.selectbox(label, list(options), format_func=options.__getitem__, **bound, **more)


def segments(desk: Desk, name: str, label: str, options: Mapping[Any, str], **more: Any) -> Any:
    """Labels are Markdown here, so the options must be the app's own words."""
    value = getattr(desk.settings, name)
    shown = value if value in options else next(iter(options))
    bound = _bound(desk, name, shown)
    st.segmented_control(label, list(options), format_func=options.__getitem__, required=True, **bound, **more)
    return shown


def whole_number(desk: Desk, name: str, label: str, width: int = 130, **more: Any) -> None:
    low, high = limits(name)
    st.number_input(label, int(low), int(high), width=width, **_bound(desk, name), **more)


def text(desk: Desk, name: str, label: str, **more: Any) -> None:
    st.text_input(label, max_chars=FIELDS[name].metadata["longest"], autocomplete="off", **_bound(desk, name), **more)


def toggle(desk: Desk, name: str, label: str, **more: Any) -> None:
    st.toggle(label, **_bound(desk, name), **more)


def tabs(desk: Desk, views: Mapping[str, tuple[str, View]]) -> None:
    """Show one of several views. Only the chosen one is computed."""
    tools = row()
    with tools:
        titles = {key: title for key, (title, _) in views.items()}
        chosen = segments(desk, "view", "View", titles, label_visibility="collapsed")
    views[chosen][1](desk, tools)
