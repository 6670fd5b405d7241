"""The controls that bring a text in, and the list from which a visitor deletes theirs."""

from functools import partial

import streamlit as st

from lm.reading import FORMAT_NAMES, MAX_TEXT_BYTES
from ngram_explorer.arrivals import Role
from ngram_explorer.labels import megabytes
from ngram_explorer.layout import widgets
from ngram_explorer.live import components
from ngram_explorer.storage.sources import Source
from ngram_explorer.storage.store import store
from ngram_explorer.visit import Visit


def keeping_note() -> str:
    days = store().limits.days
    if store().is_on_disk:
        return f"The server keeps it until you delete it on the Corpus page, or it goes unopened for {days} days."
    return "The server keeps it in memory only, until you delete it on the Corpus page or the server restarts."


def uploader(label: str, role: Role) -> None:
    note = f"Up to {megabytes(MAX_TEXT_BYTES)} in all: {', '.join(FORMAT_NAMES)}. {keeping_note()}"
    components.uploader()(
        key=f"upload-{role}", data={"label": label, "note": note, "role": role, "limit": MAX_TEXT_BYTES}
    )


def upload_popover(label: str, role: Role) -> None:
    key = f"upload-box-{widgets.current_session().uploads_taken}"  # a new key closes it
    box = st.popover("Upload", key=key, on_change="rerun")
    if box.open:
        with box, st.container(width=420):
            uploader(label, role)


def paste_box(label: str, role: Role, file_name: str) -> None:
    def source() -> Source:
        return Source.upload([(file_name, st.session_state[file_name].encode(errors="replace"))], pasted=True)

    session = widgets.current_session()
    with st.form(f"form {file_name}", border=False):
        st.text_area(label, key=file_name, height=90, persist_state="session")
        widgets.button("Use this text", lambda: session.take_in(source, role), f"use {role}", st.form_submit_button)


def own_texts(visit: Visit) -> None:
    texts = visit.visitor.texts()
    if texts:
        st.markdown("**Your texts**")
    titles = visit.visitor.corpus_titles([])
    for key, source in reversed(texts.items()):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.text(f"{titles.get(key, source.title)} ({megabytes(source.size)})", width="stretch")
            with st.popover("Delete", key=f"delete {key}"):
                st.text("Links to this text will stop working.")
                widgets.button("Delete for good", partial(visit.delete_text, key), f"confirm {key}", type="primary")
