import streamlit as st

from ngram_explorer.layout import corpus_controls, formulas
from ngram_explorer.layout.header import open_page
from ngram_explorer.layout.panel import show_open_view

visit = open_page(
    notice="A model knows nothing but its training text, and sees that only as tokens.",
    attempt="under Tokens, switch between words and characters, and watch the vocabulary and the unknown tokens.",
    formulas=formulas.SPLIT,
)
choices, result = st.columns([29, 71], gap="medium")
with choices:
    corpus_controls.sections(visit)
with result:
    show_open_view(visit, choices)
