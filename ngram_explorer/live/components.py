"""The app's own Streamlit components, made from the scripts in this folder."""

import functools
from typing import Any

import streamlit as st

from ngram_explorer import streamlit_patches
from ngram_explorer.live import assets


@functools.cache
def post() -> Any:
    return st.components.v2.component("post", js=streamlit_patches.SCRIPT + assets.read("post.js"))


@functools.cache
def uploader() -> Any:
    html = '<label class="drop-zone"><b></b><small></small><input type="file" multiple></label>'
    return st.components.v2.component("uploader", html=html, js=assets.read("uploader.js"), isolate_styles=False)


@functools.cache
def panel() -> Any:
    script = assets.read("panel_loader.js").replace("PANEL_ADDRESS", assets.panel_address())
    # Plotly puts its styles in the document's head, so the panel cannot live in a shadow root.
    return st.components.v2.component("live_panel", js=script, isolate_styles=False)
