"""A box that is saved as it is typed in. Streamlit's own boxes lose what was typed if the page is reloaded."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

import streamlit as st

from ngram_explorer.layout.widgets import current_session
from ngram_explorer.lessons.homework import too_long
from ngram_explorer.storage.digests import digest


@functools.cache
def _component() -> Any:
    script = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
    return st.components.v2.component("answer_box", js=script, isolate_styles=False)


def answer_box(name: object, label: str, saved: str, save: Callable[[str], None], longest: int, rows: int = 1) -> None:
    """`name` tells it from the visitor's other boxes."""
    visit = current_session().visit
    key = f"answer-{digest([visit.visitor.id, name])}"

    def on_change() -> None:
        with visit.noting_problems():
            if typed := st.session_state[key].get("typed"):
                save(str(typed["text"]))

    data = {"key": key, "label": label, "saved": saved, "rows": rows, "longest": longest, "tooLong": too_long(longest)}
    _component()(key=key, data=data, on_typed_change=on_change)
