"""The top of a page: what to notice, the formulas, the link, and the controls that choose a model."""

import html
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any
from urllib.parse import urlsplit

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from ngram_explorer.arrivals import Role
from ngram_explorer.labels import quantity
from ngram_explorer.layout import formulas as explanations
from ngram_explorer.layout import widgets
from ngram_explorer.layout.uploading import keeping_note, upload_popover
from ngram_explorer.live.session import query_string
from ngram_explorer.state.methods import METHODS
from ngram_explorer.state.settings import Settings
from ngram_explorer.state.units import UNITS
from ngram_explorer.storage.corpora import AUTHOR_NAMES, is_private
from ngram_explorer.views.compare import COMPARE
from ngram_explorer.views.controls import Segments, Select, WholeNumber
from ngram_explorer.views.tuning import tuning_changes
from ngram_explorer.visit import Visit

UNIT = Segments("unit", "Unit", {key: unit.title for key, unit in UNITS.items()})
_LEARNED = {"table": "Learned table", "network": "Neural network", "mixture": "Network + counts"}


def open_page(
    notice: str,
    attempt: str,
    formulas: str,
    attempts: Mapping[str, str] | None = None,
    learned: tuple[str, str] | None = None,
    by_view: Mapping[str, tuple[str, str, str]] | None = None,
) -> Visit:
    """`attempt` is for the page's first view, and `attempts` for its others.

    `learned` is the notice and the attempt for a model that has no counts. `by_view` replaces the formulas too.
    """
    visit = widgets.current_session().visit
    view = visit.view.name if visit.view else ""
    if by_view and view in by_view:
        notice, attempt, formulas = by_view[view]
    elif learned and visit.settings.learning.family != "counts":
        notice, attempt = learned
    elif attempts:
        attempt = attempts.get(view, attempt)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="page-head"):
        sentences = f"{html.escape(notice)} <span><b>Try:</b> {html.escape(attempt)}</span>"
        st.html(f'<div class="introduction"><h1>{html.escape(visit.page)}</h1><p>{sentences}</p></div>')
        formula_box = st.popover("Formulas", key="formulas", on_change="rerun")
        if formula_box.open:
            formula_box.markdown(explanations.TERMS + formulas)
        link_control(visit.settings, "This link opens this view with these settings.", visit.texts_in_use())
    return visit


def link_control(settings: Settings, description: str, texts: list[str]) -> None:
    """Pressing it copies the link: see live/post.js."""
    widgets.current_session().link = settings
    box = st.popover("Copy link", key="link", on_change="rerun")
    if not box.open:
        return
    address, notes = st.context.url or "", [description]
    if any(map(is_private, texts)):
        notes += ["**Anyone you give it to can read your uploaded text, and nobody else can.**", keeping_note()]
    if urlsplit(address).hostname in ("localhost", "127.0.0.1"):
        notes.append("It works on this computer only. To serve a class, start the app with `--classroom`.")
    with box, st.container(width=480):
        st.html(f'<pre class="address"><code>{html.escape(address + query_string(settings))}</code></pre>')
        st.markdown(" ".join(notes))


def corpus_select(visit: Visit, width: int | None = 236, **more: Any) -> None:
    widgets.draw(
        visit, Select("corpus", "Corpus", visit.visitor.corpus_titles([visit.settings.texts.corpus]), width), **more
    )


def model_controls(visit: Visit, *, order: bool = True, method: bool = True) -> None:
    """Space-separated tokens are chosen on the Corpus page."""
    settings = visit.settings
    units = {key: title for key, title in UNIT.options.items() if key != "whitespace" or key == settings.tokens.unit}
    widgets.draw(visit, replace(UNIT, options=units))
    if order and settings.learning.family == "counts":
        memory = quantity(settings.model.order - 1, UNITS[settings.tokens.unit].noun)
        widgets.draw(visit, WholeNumber("order", f"Order: it sees {memory}", 164))
    if method:
        _method_select(visit)


def _method_select(visit: Visit) -> None:
    """One menu for the smoothing methods and, where the view needs no counts, the learned models."""
    settings, takes_learned = visit.settings, visit.view is not None and "learning" in visit.view.owns
    titles = {key: method.title for key, method in METHODS.items()} | (_LEARNED if takes_learned else {})
    value = settings.model.method if settings.learning.family == "counts" else settings.learning.family

    def change(new: str) -> None:
        visit.change({"family": new} if new in _LEARNED else {"family": "counts", "method": new})

    choose = partial(st.selectbox, "Method", list(titles), format_func=titles.__getitem__, width=180)
    widgets.bind("method", value, change, choose, index=list(titles).index(value))


def pin_button(visit: Visit) -> None:
    if not visit.has_pin:
        widgets.button("Pin", visit.pin, help="Keep these settings as A, to compare with whatever you change next.")
    elif visit.view is not COMPARE and st.button("Compare with A"):
        visit.choose_view("Evaluate", COMPARE.name)
        st.switch_page("pages/evaluate.py")


def model_bar(
    visit: Visit, *, order: bool = True, method: bool = True, tune: bool = False, pin: bool = True
) -> DeltaGenerator:
    """A corpus that is gone or unreadable raises here, so that the page shows one message and not one in each cell."""
    bar = widgets.row("bar-model")
    with bar:
        corpus_select(visit)
        upload_popover("Choose your own text, or drop it here", Role.CORPUS)
        model_controls(visit, order=order, method=method)
        if tune and visit.settings.learning.family == "counts":
            tune_button(visit)
        if pin:
            pin_button(visit)
    _ = visit.experiment.data
    return bar


def tune_button(visit: Visit) -> None:
    spec = visit.experiment.fitted.ngram_spec
    if spec.tuned:
        widgets.button("Undo tuning", lambda: visit.change({"tuned": False}))
    elif spec.sliders and spec.method.kind.sums_to_one:
        widgets.button("Tune on validation", lambda: visit.change(tuning_changes(visit.experiment)))


def export_button(visit: Visit, label: str, name: str, **more: Any) -> None:
    session = widgets.current_session()
    widgets.button(label, lambda: session.download(f"export/{name}", name, visit.settings), **more)


def author_controls(visit: Visit) -> None:
    keys = visit.settings.attribution.keys
    titles = visit.visitor.corpus_titles(keys) | AUTHOR_NAMES
    choose = partial(st.multiselect, "Authors", list(titles), format_func=titles.__getitem__)
    widgets.bind("authors", keys, lambda new: visit.change({"authors": "|".join(new)}), choose, default=keys)
    upload_popover("Choose one file for each author", Role.AUTHORS)
