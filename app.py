"""N-gram Explorer. Start it with `streamlit run app.py`."""

import streamlit as st

from ui import server, shell


def main() -> None:
    shell.run(
        {
            "": [
                st.Page("pages/playground.py", title="Playground", icon=":material/tune:", default=True),
                st.Page("pages/corpus.py", title="Corpus", icon=":material/upload_file:"),
                st.Page("pages/lessons.py", title="Lessons", icon=":material/school:"),
            ],
            "Look inside": [
                st.Page("pages/counts.py", title="Counts", icon=":material/grid_on:"),
                st.Page("pages/generate.py", title="Generate", icon=":material/casino:"),
                st.Page("pages/evaluate.py", title="Evaluate", icon=":material/show_chart:"),
                st.Page("pages/context.py", title="Context", icon=":material/history:"),
                st.Page("pages/smoothing.py", title="Smoothing", icon=":material/blur_on:"),
            ],
            "Class activities": [
                st.Page("pages/truth_lab.py", title="Truth lab", icon=":material/science:"),
                st.Page("pages/guess.py", title="Guess", icon=":material/quiz:"),
                st.Page("pages/who_wrote_it.py", title="Who wrote it", icon=":material/person_search:"),
                st.Page("pages/report.py", title="Report and worksheet", icon=":material/description:"),
            ],
        }
    )


app = st.App(main, routes=server.routes(), lifespan=server.lifespan)
