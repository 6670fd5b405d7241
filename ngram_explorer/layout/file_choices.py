"""The choices of how a file is read: on the Corpus page, and in the box that asks about an upload."""

import html
from collections.abc import Collection, Sequence

import streamlit as st

from lm.errors import InputError
from lm.reading import ENCODINGS, Choices, Reading
from ngram_explorer.arrivals import Attempt, FileCheck
from ngram_explorer.labels import shorten
from ngram_explorer.layout import widgets
from ngram_explorer.live.session import Session
from ngram_explorer.results.corpus import SETTING_OF_OPTION, options_for
from ngram_explorer.state.groups import FileChoices
from ngram_explorer.state.settings import DEFAULTS
from ngram_explorer.storage import corpora
from ngram_explorer.storage.budget import BUDGET
from ngram_explorer.storage.jobs import Job
from ngram_explorer.views.controls import Select, Toggle
from ngram_explorer.views.corpus import reading_summary
from ngram_explorer.visit import Holder, Visit

_CUTS = {"line": "Each line", "sentence": "Each sentence", "paragraph": "Each paragraph", "file": "One bare stream"}
_SEPARATORS = {",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Bar"}
_HEADER_ROWS = {0: "No header"} | {row: f"Row {row}" for row in range(1, 31)}
_PREVIEWED = 5


def _controls(found: Sequence[Choices], prefix: str) -> dict[str, Select | Toggle]:
    def select(name: str, label: str, options: dict[object, str], width: int | None = None) -> Select:
        return Select(prefix + name, label, {DEFAULTS[name]: "Automatic"} | options, width)

    return {
        "sheet": select("sheet", "Sheet", {name: name for each in found for name in each.sheets}, 150),
        "separator": select("separator", "Separator", dict(_SEPARATORS.items()), 150),
        "header_row": select("header_row", "Header", dict(_HEADER_ROWS.items()), 150),
        "column": select("column", "Column", {name: name for each in found for name in each.columns}, 310),
        "cut": select("cut", "What is a document?", dict(_CUTS.items()), 190),
        "encoding": select("encoding", "Encoding", {name: name for name in ENCODINGS}, 150),
        "join_lines": Toggle(prefix + "join_lines", "Join hard-wrapped lines"),
        "keep_gutenberg": Toggle(prefix + "keep_gutenberg", "Keep Project Gutenberg's header and licence"),
    }


def _draw(holder: Holder, found: Sequence[Choices], names: Collection[str], prefix: str = "", key: str = "") -> None:
    """The named choices, and any other that is not automatic, so that it can be undone."""
    with widgets.row():
        for name, control in _controls(found, prefix).items():
            if name in names or holder.settings[control.setting] != DEFAULTS[name]:
                widgets.draw(holder, control, key)


def _offered(found: Sequence[Choices]) -> set[str]:
    return {SETTING_OF_OPTION[option] for each in found for option in each.options}


def choices_for_text(visit: Visit, key: str, choices: FileChoices, prefix: str = "") -> None:
    """They stay when the text cannot be read as chosen, so that it can be mended."""
    try:
        found = [Attempt.of(file, options_for(file, choices)).choices for file in corpora.source(key).files]
    except InputError:  # the preview explains
        found = []
    _draw(visit, found, _offered(found), prefix)


def _preview(reading: Reading) -> None:
    first = enumerate(reading.documents[:_PREVIEWED])
    lines = (
        f"<p><small>{html.escape(reading.place(at))}</small> {html.escape(shorten(text, 160))}</p>"
        for at, text in first
    )
    st.html(f'<div class="excerpt">{"".join(lines)}</div><small>{html.escape(reading_summary(reading))}</small>')


def _ask(check: FileCheck, key: str) -> bool:
    """True if the file can be read as chosen."""
    first, attempt = check.first, check.attempt
    questions = dict.fromkeys(q.text for each in (first, attempt) if each.reading for q in each.reading.questions)
    st.html(f"<b>{html.escape(check.file.name)}</b> {html.escape(' '.join(questions))}")
    found = [attempt.choices]
    names = {*first.in_doubt, *attempt.in_doubt} | _offered(found) - {"cut", "join_lines", "keep_gutenberg"}
    _draw(check, found, names, key=key)
    if attempt.reading:
        _preview(attempt.reading)
    else:
        widgets.message(attempt.refusal, is_error=True)
    return bool(attempt.reading)


def ask_about_arrival(session: Session) -> None:
    def cancel() -> None:
        session.arrival = None

    @st.dialog("Is this the right text?", width="medium", on_dismiss=cancel)
    def ask() -> None:
        readable = []
        for at, check in enumerate(session.arrival.doubtful if session.arrival else []):
            try:
                with BUDGET.supervising(Job(session.visit.visitor.id)):
                    readable.append(_ask(check, f"upload-{session.uploads_taken}-{at}-"))
            except InputError as error:  # these choices lead to a refusal that no other is known to mend
                widgets.message(str(error), is_error=True)
                _draw(check, [check.first.choices], (), key=f"upload-{session.uploads_taken}-{at}-")
                readable.append(False)
        with widgets.row():
            if st.button("Use this text", "accept upload", type="primary", disabled=not all(readable)):
                session.pressed.append(session.accept_arrival)
                st.rerun()
            if st.button("Cancel"):
                cancel()
                st.rerun()

    ask()
