"""The Corpus page's controls: where the text comes from, and how it is read, tokenised and split."""

from typing import Any

import streamlit as st

from ngram_explorer.arrivals import Role
from ngram_explorer.layout import widgets
from ngram_explorer.layout.file_choices import choices_for_text
from ngram_explorer.layout.header import UNIT, corpus_select
from ngram_explorer.layout.uploading import own_texts, paste_box, uploader
from ngram_explorer.results.data import held_out_choices
from ngram_explorer.results.splits import SMALL_TEXT
from ngram_explorer.state.settings import HELD
from ngram_explorer.state.units import ALPHABETS
from ngram_explorer.views.controls import Control, Select, Toggle, WholeNumber
from ngram_explorer.visit import Visit

_HOLD_OUT = {"auto": "Automatic", "some": "Hold some out", "none": "Count all of it"}


def _source(visit: Visit) -> None:
    corpus_select(visit, width=None)
    uploader("Upload one or several files, or drop them here", Role.CORPUS)
    paste_box("Or paste", Role.CORPUS, "pasted.txt")
    own_texts(visit)
    st.caption(
        "For a real book, download [Alice's Adventures in Wonderland](https://www.gutenberg.org/ebooks/11) as plain "
        "text, then upload it or drop it into `data/`."
    )


def _reading(visit: Visit) -> None:
    choices_for_text(visit, visit.settings.texts.corpus, visit.settings.reading)


def _tokens(visit: Visit) -> None:
    symbols = "The 70 symbols are A to Z, a to z, 0 to 9, space, newline and `, . ! ? ' -`"
    controls: list[Control] = [
        Select("alphabet", "Keep", {key: alphabet.title for key, alphabet in ALPHABETS.items()}, help=symbols),
        Toggle("lowercase", "Lowercase"),
        Toggle("markers", "Mark each document's start and end"),
    ]
    if visit.settings.tokens.unit == "subword":
        controls.append(WholeNumber("merges", "Merges", 260, "Watch them happen under Counts, Subwords."))
    else:
        controls.append(
            Toggle("unknown", "Give unseen tokens to ⟨unk⟩", "Off: an unseen token makes the loss infinite.")
        )
        controls.append(WholeNumber("min_count", "Rarer than this count becomes ⟨unk⟩", 260))
    widgets.draw_all(visit, [UNIT, *controls])


def _split(visit: Visit) -> None:
    settings = visit.settings
    if held_out := settings.texts.held_out:
        st.text(f"Held-out text: {visit.visitor.corpus_titles([held_out])[held_out]}")
        choices_for_text(visit, held_out, held_out_choices(settings), HELD)
        widgets.button("Split the corpus instead", lambda: visit.change({"held_out": ""}))
        return
    is_fixed = settings.texts.corpus == "lesson"
    automatic = f"Automatic counts all of a text of up to {SMALL_TEXT:,} characters, and splits a longer one."
    widgets.draw(visit, Select("hold_out", "Held-out text", _HOLD_OUT, help=automatic), disabled=is_fixed)
    is_unused = is_fixed or settings.split.hold_out == "none"
    with widgets.row():
        for name, label in (("validation_percent", "Validation %"), ("test_percent", "Test %"), ("split_seed", "Seed")):
            widgets.draw(visit, WholeNumber(name, label, 105), disabled=is_unused)
    widgets.draw(visit, Toggle("group_duplicates", "Keep duplicates together"), disabled=is_unused)
    uploader("Or upload a separate held-out text", Role.HELD_OUT)
    paste_box("Or paste a held-out text", Role.HELD_OUT, "held-out.txt")


def sections(visit: Visit) -> None:
    drawn = {"Text": _source, "Reading": _reading, "Tokens": _tokens, "Split": _split}

    def tabs(**given: Any) -> str:
        for tab, section in zip(st.tabs(list(drawn), default=title, **given), drawn.values(), strict=True):
            with tab:
                section(visit)
        return st.session_state[given["key"]]

    title = visit.settings.corpus_page.section.capitalize()
    widgets.bind("section", title, lambda new: visit.change({"section": new.lower()}), tabs)
