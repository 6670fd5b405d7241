"""The upload control. Files move to the shelf at once, and the control is emptied."""

from collections.abc import Callable
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from lm.errors import InputError
from ngram_explorer.storage.uploads import Upload
from ngram_explorer.visit import Desk

FORMATS_HELP = "Text, Markdown, CSV, Excel, Word or PDF, up to 50 MB in all. It stays in the server's memory only."


def uploader(desk: Desk, label: str, accept: Callable[[Upload], None], name: str = "corpus") -> None:
    # Any ending is let through, so that the reader can say what is wrong with a file.
    generation = st.session_state.get("uploads taken", 0)
    files = st.file_uploader(label, accept_multiple_files=True, key=f"upload-{name}-{generation}", help=FORMATS_HELP)
    if not files:
        return
    try:
        accept(Upload.of([(file.name, file.getvalue()) for file in files]))
    except InputError as error:
        desk.problem = f"{error} Nothing was changed."
    context: Any = get_script_run_ctx()
    for file in files:  # Streamlit would otherwise keep its own copy for the whole visit
        context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)
    st.session_state["uploads taken"] = generation + 1
    st.rerun()


def upload_popover(desk: Desk, label: str, accept: Callable[[Upload], None]) -> None:
    # A new key after each upload closes it.
    with st.popover("Upload", icon=":material/upload:", key=f"upload-box-{st.session_state.get('uploads taken')}"):
        uploader(desk, label, accept)
