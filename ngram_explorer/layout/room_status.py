"""A room's live counts in the teacher's tab. The same component reruns the page when what it shows has changed."""

import functools
from pathlib import Path
from typing import Any

import streamlit as st

from ngram_explorer.rooms import status
from ngram_explorer.storage.rooms import Room


@functools.cache
def _component() -> Any:
    script = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
    return st.components.v2.component("room_status", js=script, isolate_styles=False)


def show(room: Room, follows_corpus: bool) -> None:
    """Call this before drawing anything of the room, so that a change made meanwhile is noticed."""
    drawn = {name: stamp for name, stamp in status.stamps(room).items() if follows_corpus or name != "corpus"}
    _component()(key="room-status", data={"drawn": drawn, "counts": status.counts(room)}, width="content")
