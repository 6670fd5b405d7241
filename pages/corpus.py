import streamlit as st

from ngram_explorer.layout import corpus_controls, formulas
from ngram_explorer.layout.header import open_page
from ngram_explorer.views.corpus import corpus_view

desk = open_page(
    "Corpus",
    notice="A model knows nothing but its training text, and sees that only as tokens.",
    attempt="under Tokens, switch from characters to words, and watch the vocabulary and the unknown-token rate grow.",
    formulas=formulas.SPLIT,
)
choices, result = st.columns([29, 71], gap="medium")
sections = {
    "Text": corpus_controls.source,
    "Reading": corpus_controls.reading,
    "Tokens": corpus_controls.tokens,
    "Split": corpus_controls.split,
}
for tab, section in zip(choices.tabs(list(sections)), sections.values(), strict=True):
    with tab:
        section(desk)
with result:
    corpus_view(desk, choices)
