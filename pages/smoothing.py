import streamlit as st

from ngram_explorer.layout import formulas
from ngram_explorer.layout.header import export_button, model_bar, open_page
from ngram_explorer.layout.panel import show_open_view

visit = open_page(
    notice="Never seen is not the same as impossible, so every method "
    "moves some probability from the seen to the unseen.",
    attempt="compare Before with After, then change the method and see what the unseen tokens get.",
    formulas=formulas.RECURRENCE,
    attempts={
        "ladder": "set the order to 4 and the method to Kneser-Ney, then follow one probability down the ladder.",
        "good-turing": "read down the last column, which is how much each count overstates.",
        "kneser-ney": "find two tokens with like counts, one from each table, and compare their contexts.",
        "methods": "see which methods gain from a higher order, then tune each on validation.",
    },
)
with model_bar(visit, tune=True), st.popover("Export"):
    smoothing = visit.experiment.fitted.ngram.smoothing
    st.markdown("The model as a file for KenLM and other toolkits. Add-alpha and stupid backoff cannot be exported.")
    is_exportable = smoothing.interpolates and smoothing.sums_to_one
    export_button(visit, "ARPA", "model.arpa", icon=":material/download:", disabled=not is_exportable)
show_open_view(visit)
