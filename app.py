"""N-gram Explorer. Start it with `streamlit run app.py`."""

from typing import Any

import streamlit as st

from ngram_explorer import server
from ngram_explorer.layout import shell
from ngram_explorer.live.lane import LANE


def pages() -> dict[str, list[Any]]:
    # No page icons: Streamlit would fetch them from the internet for the browser's tab.
    return {
        "": [
            st.Page("pages/playground.py", title="Playground", default=True),
            st.Page("pages/corpus.py", title="Corpus"),
            st.Page("pages/lessons.py", title="Lessons"),
        ],
        "Look inside": [
            st.Page("pages/counts.py", title="Counts"),
            st.Page("pages/generate.py", title="Generate"),
            st.Page("pages/evaluate.py", title="Evaluate"),
            st.Page("pages/context.py", title="Context"),
            st.Page("pages/smoothing.py", title="Smoothing"),
            st.Page("pages/learning.py", title="Learning"),
        ],
        "Class activities": [
            st.Page("pages/room.py", title="Room"),
            st.Page("pages/truth_lab.py", title="Truth lab"),
            st.Page("pages/guess.py", title="Guess"),
            st.Page("pages/who_wrote_it.py", title="Who wrote it"),
            st.Page("pages/report.py", title="Report and worksheet"),
        ],
    }


def main() -> None:
    with LANE.turn():
        shell.run(pages())


server.require_store()
app = st.App(main, routes=server.routes(), middleware=server.middleware(), lifespan=server.lifespan)
