import streamlit as st

from lm.ngram.arpa import arpa_pieces
from ngram_explorer.layout import controls, formulas
from ngram_explorer.layout.header import model_bar, open_page
from ngram_explorer.views.methods import kneser_ney_view, methods_view
from ngram_explorer.views.smoothing import ladder_view, row_view
from ngram_explorer.views.tuning import tune_button

desk = open_page(
    "Smoothing",
    notice="Never seen is not the same as impossible, so every method "
    "moves some probability from the seen to the unseen.",
    attempt="set the order to 4 and the method to Kneser-Ney, then follow one probability down the ladder.",
    formulas=formulas.RECURRENCE,
)
with model_bar(desk):
    tune_button(desk)
    lab = desk.lab()
    st.download_button(
        "ARPA",
        lambda: b"".join(arpa_pieces(lab.model)),
        "model.arpa",
        icon=":material/download:",
        on_click="ignore",
        disabled=desk.settings.method in ("add-alpha", "backoff"),
        help="The model as a file for KenLM and other toolkits. Add-alpha and stupid backoff cannot be exported.",
    )
controls.tabs(
    desk,
    {
        "row": ("One row", row_view),
        "ladder": ("The ladder", ladder_view),
        "kneser-ney": ("Why Kneser-Ney", kneser_ney_view),
        "methods": ("All methods", methods_view),
    },
)
