"""What surrounds every page: navigation, the visitor's desk, the address bar and plain error messages."""

import html
from pathlib import Path
from typing import Any

import streamlit as st

from lm.errors import InputError
from ngram_explorer.layout import controls
from ngram_explorer.state.settings import from_query
from ngram_explorer.storage.uploads import GoneError
from ngram_explorer.visit import Desk

_STYLES, _SCRIPT = (Path(__file__).with_suffix(ending).read_text(encoding="utf-8") for ending in (".css", ".js"))


def current_desk() -> Desk:
    """The address is read once, when a visit starts. From then on it follows the desk."""
    if "desk" not in st.session_state:
        st.session_state.desk = Desk(from_query(st.query_params.to_dict()))
    return st.session_state.desk


def run(pages: dict[str, list[Any]]) -> None:
    page = st.navigation(pages, position="top")
    st.set_page_config(page_title=f"{page.title} · N-gram Explorer", page_icon="🎲", layout="wide")
    st.html(f"<style>{_STYLES}</style>")
    st.container(key="script").html(f"<script>{_SCRIPT}</script>", unsafe_allow_javascript=True)
    if st.session_state.get("page") != page.title:
        st.session_state.page = page.title
        controls.forget_widgets()
    desk = current_desk()
    desk.protect_uploads()
    query = desk.settings.to_query()
    if query != st.query_params.to_dict():
        st.query_params.from_dict(query)
    refusal = st.container()  # always there, so that a message does not rebuild what is below it
    if desk.problem:
        with refusal:
            message(desk.problem, is_error=True)
    with st.spinner("Counting…", show_time=True):
        try:
            page.run()
        except GoneError as error:
            message(str(error), is_error=True)
            st.button("Use the built-in stories instead", on_click=desk.start_again)
        except InputError as error:
            message(str(error), is_error=True)
    desk.problem = ""


def message(text: str, *, is_error: bool = False) -> None:
    """Streamlit's own messages are Markdown, which would interpret people's text."""
    st.html(f'<p class="message" role="{"alert" if is_error else "status"}">{html.escape(text)}</p>')
