import streamlit as st

from ngram_explorer.layout import formulas, widgets
from ngram_explorer.layout.header import export_button, model_bar, open_page
from ngram_explorer.layout.panel import show_open_view
from ngram_explorer.views.controls import WholeNumber

visit = open_page(
    notice="A loss means something only beside the choices that produced it, so the report records every one.",
    attempt="download the report, and run the script at its end to get the same numbers.",
    formulas=formulas.LOSS + formulas.INTERVALS,
)
model_bar(visit, pin=False)
has_no_loss = not visit.experiment.model.sums_to_one
tools = widgets.row()
with tools:
    export_button(visit, "Download the lab report", "lab-report.html", type="primary", disabled=has_no_loss)
    export_button(visit, "Its script and text", "reproduce.zip", disabled=has_no_loss)
    st.space("stretch")
    widgets.draw(visit, WholeNumber("seed", "Seed"))
    export_button(visit, "Download a worksheet", "worksheet.html")
    export_button(visit, "Its answer key", "answer-key.html")
show_open_view(visit, tools)
