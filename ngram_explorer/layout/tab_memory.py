"""What one tab did last. A tab acts only on its own changes, so that a forgotten tab does not undo another's."""

import streamlit as st

from ngram_explorer.layout.widgets import current_session


def has_changed(name: str, value: object) -> bool:
    """Since this tab last asked. A tab that is only reconnecting, as after a restart, has changed nothing."""
    before, st.session_state[f"last {name}"] = st.session_state.get(f"last {name}"), value
    has_posted_before = bool(st.session_state.get("inbox", {}).get("messages"))
    return bool(before != value) and not (current_session().is_new and has_posted_before)
