"""What one tab did last. A tab acts only on its own changes, so that two tabs do not keep undoing each other's."""

import streamlit as st


def has_changed(name: str, value: object) -> bool:
    """Since this tab last asked."""
    before, st.session_state[f"last {name}"] = st.session_state.get(f"last {name}"), value
    return bool(before != value)
