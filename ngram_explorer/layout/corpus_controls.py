"""The Corpus page's controls: where the text comes from, how it is read, tokenised and split."""

import contextlib
from collections.abc import Callable

import streamlit as st

from lm.errors import InputError
from lm.reading import ENCODINGS
from ngram_explorer.labels import UNIT_TITLES
from ngram_explorer.layout import controls
from ngram_explorer.layout.header import corpus_select
from ngram_explorer.layout.uploading import uploader
from ngram_explorer.storage import corpora
from ngram_explorer.storage.uploads import Upload
from ngram_explorer.visit import Desk

_CUTS = {
    "auto": "Automatic",
    "line": "Each line",
    "sentence": "Each sentence",
    "paragraph": "Each paragraph",
    "file": "One bare stream",
}
_ALPHABETS = {"all": "Every character", "simple": "70 simple symbols", "letters": "A to Z and space"}
_SEPARATORS = {"auto": "Automatic", ",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Bar"}


def _paste_box(desk: Desk, label: str, accept: Callable[[Upload], None], file_name: str) -> None:
    def use() -> None:
        try:
            accept(Upload.of([(file_name, st.session_state[file_name].encode(errors="replace"))], pasted=True))
        except InputError as error:
            desk.problem = f"{error} Nothing was changed."

    with st.form(f"form {file_name}", border=False):
        st.text_area(label, key=file_name, height=90, persist_state="session")
        st.form_submit_button("Use this text", on_click=use)


def source(desk: Desk) -> None:
    corpus_select(desk, width=1000)
    uploader(desk, "Or upload one or several files", desk.load)
    _paste_box(desk, "Or paste", desk.load, "pasted.txt")
    st.caption(
        "For a real book, download [Alice's Adventures in Wonderland](https://www.gutenberg.org/ebooks/11) as plain "
        "text, then upload it or drop it into `data/`."
    )


def reading(desk: Desk) -> None:
    controls.select(desk, "cut", "What is a document?", _CUTS)
    controls.select(desk, "encoding", "Encoding", {"auto": "Automatic"} | {name: name for name in ENCODINGS})
    controls.toggle(desk, "join_lines", "Join hard-wrapped lines")
    controls.toggle(desk, "keep_gutenberg", "Keep Project Gutenberg's header and licence")
    tables = []
    with contextlib.suppress(InputError):  # the preview explains; these controls must stay, to mend it
        tables = [each for each in desk.lab().corpus.readings.values() if each.by == "row"]
    settings = desk.settings
    if not (tables or settings.column or settings.sheet or settings.separator != "auto" or settings.header_row >= 0):
        return
    with controls.row():
        for name, found in (
            ("column", [c for t in tables for c in t.columns]),
            ("sheet", [s for t in tables for s in t.sheets]),
        ):
            options = {"": "Automatic"} | {each: each for each in [*found, getattr(settings, name)] if each}
            controls.select(desk, name, name.capitalize(), options, width=150)
        controls.select(desk, "separator", "Separator", _SEPARATORS, width=150)
        rows = {-1: "Automatic", 0: "No header"} | {
            row: f"Row {row}" for row in (*range(1, 31), max(1, settings.header_row))
        }
        controls.select(desk, "header_row", "Header", rows, width=150)


def tokens(desk: Desk) -> None:
    controls.segments(desk, "unit", "Unit", UNIT_TITLES)
    controls.select(
        desk,
        "alphabet",
        "Keep",
        _ALPHABETS,
        help="The 70 symbols are A to Z, a to z, 0 to 9, space, newline and `, . ! ? ' -`",
    )
    controls.toggle(desk, "lowercase", "Lowercase")
    controls.toggle(desk, "markers", "Mark each document's start and end")
    controls.toggle(
        desk, "unknown", "Give unseen tokens to ⟨unk⟩", help="Off: an unseen token makes the loss infinite."
    )
    controls.whole_number(desk, "min_count", "Rarer than this count becomes ⟨unk⟩", width=260)


def split(desk: Desk) -> None:
    if desk.settings.held_out:
        with contextlib.suppress(InputError):
            st.text(f"Held-out text: {corpora.source(desk.settings.held_out).title}")
        st.button("Split the corpus instead", on_click=desk.change, args=[{"held_out": ""}])
        return
    is_fixed = desk.lab().has_fixed_split
    with controls.row():
        controls.whole_number(desk, "validation_percent", "Validation %", 105, disabled=is_fixed)
        controls.whole_number(desk, "test_percent", "Test %", 105, disabled=is_fixed)
        controls.whole_number(desk, "split_seed", "Seed", 105, disabled=is_fixed)
    controls.toggle(desk, "group_duplicates", "Keep duplicates together", disabled=is_fixed)
    uploader(desk, "Or upload a separate held-out text", desk.hold_out, "held-out")
    _paste_box(desk, "Or paste a held-out text", desk.hold_out, "held-out.txt")
