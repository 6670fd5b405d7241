"""The app's own Streamlit components, made from the scripts in this folder."""

import functools
from pathlib import Path
from typing import Any

import streamlit as st

from ngram_explorer import streamlit_patches


def _read(*names: str) -> str:
    return "\n".join(Path(__file__).with_name(name).read_text(encoding="utf-8") for name in names)


@functools.cache
def post() -> Any:
    return st.components.v2.component("post", js=streamlit_patches.SCRIPT + _read("post.js"))


@functools.cache
def uploader() -> Any:
    html = '<label class="drop-zone"><b></b><small></small><input type="file" multiple></label>'
    return st.components.v2.component("uploader", html=html, js=_read("uploader.js"), isolate_styles=False)


@functools.cache
def panel() -> Any:
    script = _read(
        "draw.js", "labels.js", "saving.js", "inside.js", "in_place.js", "slider.js", "frames.js", "panel.js"
    )
    # Plotly puts its styles in the document's head, so the panel cannot live in a shadow root.
    return st.components.v2.component("live_panel", js=script, css=_read("panel.css"), isolate_styles=False)
