import pandas as pd
import streamlit as st

from lm.errors import InputError
from ngram_explorer.exports.report import checklist, report, script_and_text
from ngram_explorer.exports.worksheet import worksheet
from ngram_explorer.layout import controls, formulas
from ngram_explorer.layout.header import model_bar, open_page
from ngram_explorer.live.content import Content
from ngram_explorer.live.frames import Cell
from ngram_explorer.live.panel import panel

desk = open_page(
    "Report",
    notice="A loss means something only beside the choices that produced it, so the report records every one.",
    attempt="download the report, and run the script at its end to get the same numbers.",
    formulas=formulas.LOSS + formulas.INTERVALS,
)
model_bar(desk)
lab = desk.lab()
if not lab.smoothing.sums_to_one:
    raise InputError("Stupid backoff has no loss to report. Choose another smoothing method.")
with_test = desk.has_seen_test()

with controls.row():
    st.download_button(
        "Download the lab report", lambda: report(lab, with_test), "lab-report.html", on_click="ignore", type="primary"
    )
    st.download_button(
        "Its script and text", lambda: script_and_text(lab, with_test), "reproduce.zip", on_click="ignore"
    )
    st.space("stretch")
    controls.whole_number(desk, "seed", "Seed")
    st.download_button(
        "Download a worksheet with its answer key", lambda: worksheet(lab), "worksheet.html", on_click="ignore"
    )

contents = "It also holds the losses with their intervals, three charts, and samples with their stop reasons."
if lab.dataset.test and not (with_test or lab.has_fixed_split):
    contents += " The test score is left out until you ask for it on the Evaluate page."
rows = pd.DataFrame(checklist(lab), columns=["Choice", "What was done"])
panel(
    desk,
    "checklist",
    columns="1fr",
    height=340,
    checklist=Cell(lambda _: Content("What the report will say", contents, table=rows)),
)
