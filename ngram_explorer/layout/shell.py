"""What surrounds every page: navigation, the browser's messages, the address bar and plain error messages."""

from pathlib import Path
from typing import Any

import streamlit as st

from lm.errors import InputError
from ngram_explorer import streamlit_patches
from ngram_explorer.layout import room_badge, widgets
from ngram_explorer.layout.file_choices import ask_about_arrival
from ngram_explorer.layout.training import show_progress
from ngram_explorer.layout.widgets import current_session, message
from ngram_explorer.live import components
from ngram_explorer.results.data import MendableError
from ngram_explorer.results.learned import StillTrainingError
from ngram_explorer.state import links
from ngram_explorer.storage import corpora
from ngram_explorer.storage.budget import BUDGET
from ngram_explorer.storage.jobs import Abandoned, Job
from ngram_explorer.storage.sources import GoneError

_STYLES = Path(__file__).with_suffix(".css").read_text(encoding="utf-8") + streamlit_patches.STYLES
_LOGO = (
    '<svg xmlns="http://www.w3.org/2000/svg" width="156" height="24"><title>N-gram Explorer</title>'
    '<text y="18" font-family="Arial, sans-serif" font-size="19" font-weight="bold" fill="#1F7FC4" textLength="154">'
    "N-gram Explorer</text></svg>"
)


def run(pages: dict[str, list[Any]]) -> None:
    page = st.navigation(pages, position="top")
    st.set_page_config(page_title=f"{page.title} · N-gram Explorer", page_icon="🎲", layout="wide")
    st.html(f"<style>{_STYLES}</style>")
    st.logo(_LOGO, size="medium")
    session = current_session()
    visit, post = session.visit, st.container(key="post")
    with post:
        posted = components.post()(key="inbox", on_messages_change=lambda: None).get("messages")
    refusal = st.container(key="refusal")  # always there, so that a message does not rebuild what is below it
    badge = st.container(key="room-badge", horizontal=True, vertical_alignment="center", gap="xsmall", width="content")
    with st.spinner("Counting…", show_time=True):
        with visit.noting_problems(), BUDGET.supervising(Job(visit.visitor.id)):  # never given up, or it would be lost
            session.catch_up(posted)
        if visit.page != page.title:
            widgets.forget()
        visit.open(page.title, st.query_params.to_dict())
        query = links.to_query(visit.settings)
        if query != st.query_params.to_dict():
            st.query_params.from_dict(query)
        problem, session.link = visit.problem, None
        if problem:
            with refusal:
                message(problem, is_error=True)
        with badge:
            room_badge.draw(visit)
        try:
            with BUDGET.supervising(Job(visit.visitor.id, streamlit_patches.watch_for_stop())):
                page.run()
        except Abandoned:
            st.stop()
        except StillTrainingError as still:
            show_progress(still.fitted)
        except InputError as error:
            message(str(error), is_error=True)
            _offer_remedy(error)
        with badge:
            room_badge.follow_view(session, page.url_path)
        if session.arrival:
            ask_about_arrival(session)
    with post:
        components.post()(key="receipt", data=session.receipt())
    session.is_new = False
    if visit.problem == problem:
        visit.problem = ""


def _offer_remedy(error: InputError) -> None:
    session = current_session()
    visit = session.visit
    if isinstance(error, GoneError) and not all(map(corpora.exists, visit.texts_in_use())):
        has_corpus = corpora.exists(visit.settings.texts.corpus)
        label = "Go on without it" if has_corpus else "Use the built-in stories instead"
        widgets.button(label, visit.let_go_of_missing_texts)
    elif isinstance(error, MendableError):
        holder = session.showing[0] if session.showing and visit.view is None else visit
        widgets.button(error.label, lambda: holder.change(error.changes), type="primary")
