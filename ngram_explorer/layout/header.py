"""The top of a page: what to notice, the formulas, the link, and the controls that choose a model."""

import html
from urllib.parse import urlencode, urlsplit

import streamlit as st

from ngram_explorer.labels import UNIT_TITLES
from ngram_explorer.layout import controls
from ngram_explorer.layout.controls import Tools
from ngram_explorer.layout.shell import current_desk
from ngram_explorer.layout.uploading import upload_popover
from ngram_explorer.state.methods import METHODS
from ngram_explorer.visit import Desk


def open_page(title: str, notice: str, attempt: str, formulas: str) -> Desk:
    desk = current_desk()
    with st.container(horizontal=True, vertical_alignment="center"):
        sentences = f"{html.escape(notice)}<br><b>Try:</b> {html.escape(attempt)}"
        st.html(f'<div class="introduction"><h1>{html.escape(title)}</h1><p>{sentences}</p></div>')
        formula_box = st.popover("Formulas", key="formulas", on_change="rerun")
        if formula_box.open:
            formula_box.markdown(formulas)
        link_control(desk.settings.to_query(), shares_text=bool(desk.uploads_in_use()))
    return desk


def link_control(query: dict[str, str], *, shares_text: bool = False) -> None:
    box = st.popover("Copy link", key="link", on_change="rerun")
    if not box.open:
        return
    address = st.context.url or ""
    box.code(f"{address}?{urlencode(query)}".rstrip("?"), language=None, wrap_lines=True, width=480)
    notes = ["This link opens this view with these settings."]
    if shares_text:
        notes.append("**Anyone you give it to can read your uploaded text, and nobody else can.**")
        notes.append("The text is kept in the server's memory, so a restart loses it.")
    if urlsplit(address).hostname in ("localhost", "127.0.0.1"):
        notes.append("It works on this computer only. To serve a class, start the app with `--classroom`.")
    box.markdown(" ".join(notes), width=480)


def corpus_select(desk: Desk, width: int = 260) -> None:
    titles = desk.corpus_titles()
    titles.setdefault(desk.settings.corpus, "(no longer available)")
    controls.select(desk, "corpus", "Corpus", titles, width=width)


def model_controls(desk: Desk, *, order: bool = True) -> None:
    controls.segments(desk, "unit", "Unit", UNIT_TITLES)
    if order:
        controls.whole_number(desk, "order", "Order")
    controls.select(desk, "method", "Smoothing", {key: method.title for key, method in METHODS.items()}, width=190)


def model_bar(desk: Desk, *, order: bool = True) -> Tools:
    bar = controls.row()
    with bar:
        corpus_select(desk)
        upload_popover(desk, "Your own text", desk.load)
        model_controls(desk, order=order)
    desk.lab().require_data()
    return bar
