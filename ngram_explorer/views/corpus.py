"""What a corpus became: its tokens, its parts and its vocabulary."""

import numpy as np
import pandas as pd

from lm.ngram.diagnostics import rank_frequency
from lm.reading import Reading
from lm.text.encoded import Text
from ngram_explorer.figures import curves
from ngram_explorer.figures.style import TRAINING
from ngram_explorer.labels import percent, quantity, sentences, token_labels, visible
from ngram_explorer.results.corpus import Corpus
from ngram_explorer.results.data import Data
from ngram_explorer.results.experiment import Experiment
from ngram_explorer.results.splits import Rule
from ngram_explorer.storage.cache import per_data
from ngram_explorer.views import captions
from ngram_explorer.views.content import Content, Line, Passage, Readout, Span
from ngram_explorer.views.notes import alphabet_note, count_all, counted_note
from ngram_explorer.views.view import THE_MODEL, THE_WRITING, Cell, Panel, View, remedies

_PREVIEW_TOKENS, _PREVIEW_DOCUMENTS = 400, 20


def _token_lines(text: Text) -> list[Line]:
    vocab, lines = text.vocab, []
    for start, stop in zip(text.edges[:_PREVIEW_DOCUMENTS].tolist(), text.edges[1:].tolist(), strict=False):
        chips = Passage()
        for position in range(start + (not vocab.markers), min(stop, _PREVIEW_TOKENS)):
            token = int(text.ids[position])
            style = "chip compact" if token < len(vocab.types) else "chip compact faint"
            tip = "Unknown: it is read as ⟨unk⟩" if token == vocab.unk else f"Token number {token}"
            chips.append(Span(visible(text.token_at(position)), style, tip))
        lines.append(chips)
    return [line for line in lines if line]


def preview(experiment: Experiment) -> Content:
    lines = _token_lines(experiment.data.training)
    return Content("The training text, as tokens", hint="Point at a token to see its number.", lines=lines)


def held_out_preview(experiment: Experiment) -> Content:
    lines = _token_lines(experiment.data.held_out_text)
    return Content("Your held-out text, as tokens", "Grey tokens are unknown, or markers.", lines=lines)


def reading_summary(reading: Reading) -> str:
    """What a file was taken to be, and all that was assumed or left out."""
    extent = f"{quantity(len(reading.documents), 'document')}, one a {reading.by}."
    return sentences(
        "One stream." if reading.by == "file" else extent,
        f"The column is “{reading.column}”." if len(reading.columns) > 1 else "",
        f"Encoding {reading.encoding}." if reading.encoding else "",
        *reading.notes,
    )


def _file_lines(corpus: Corpus, tags: list[Span]) -> list[Line]:
    lines: list[Line] = []
    for name, reading in zip(corpus.names, corpus.readings, strict=True):
        questions = [Span(f" {question.text}", "given small") for question in reading.questions]
        lines.append([*tags, Span(f"{name} ", "given small"), Span(reading_summary(reading), "small"), *questions])
    return lines


def how_it_was_read(experiment: Experiment) -> Content:
    data, warnings = experiment.data, [alphabet_note(experiment, least=0)]
    is_unspaced = any(each.suggested_unit == "char" for each in data.corpus.readings)
    if is_unspaced and not data.vocab.tokeniser.rules.keeps_spaces:
        warnings.append("This text has few spaces, so characters will suit it better than words.")
    lines = [[Span(warning, "given small")] for warning in warnings if warning] + _file_lines(data.corpus, [])
    if data.companion and data.plan.rule is Rule.SUPPLIED:
        lines += _file_lines(data.companion, [Span("held-out", "tag")])
    return Content("How it was read", lines=lines)


def parts(experiment: Experiment) -> Content:
    data = experiment.data
    rows = [
        (name.capitalize(), len(part.documents), part.token_count, percent(part.unknown_rate))
        for name, part in data.parts.items()
    ]
    note, actions = "", count_all(data)
    if data.plan.rule is Rule.LESSON:
        note = "The lesson's split is fixed, and has no validation part."
    elif data.plan.rule is Rule.SUPPLIED:
        note = "All of the corpus is training text. Your held-out text is the validation part."
    elif not data.can_evaluate:
        actions = remedies(data.nothing_held_out())
        note = counted_note(data) if actions else "There is too little text to hold any out."
    table = pd.DataFrame(rows, columns=["Part", "Documents", "Tokens", "Unknown"])
    return Content("The parts", note, table=table, actions=actions)


@per_data
def _ranks(data: Data) -> tuple[list[int], list[str], list[int]]:
    ranks, tokens, counts = rank_frequency(data.training)
    return ranks.tolist(), token_labels(data.vocab, tokens), counts.tolist()


def vocabulary(experiment: Experiment) -> Content:
    data, vocab = experiment.data, experiment.data.vocab

    def numbers() -> pd.DataFrame:
        table = pd.DataFrame({"token": token_labels(vocab, range(vocab.size)), "count": data.training.frequencies})
        return table.sort_values("count", ascending=False, kind="stable")

    distinct = np.count_nonzero(data.training.frequencies[: len(vocab.types)])
    readouts = [Readout("V =", f"{vocab.size:,}"), Readout("distinct in training", f"{distinct:,}")]
    drawn = curves.rank_frequency(*_ranks(data), TRAINING)
    return Content("Vocabulary, by rank and frequency", counted_note(data), readouts, drawn, data=numbers)


def _panel(experiment: Experiment) -> Panel:
    cells = {
        "reading": Cell(how_it_was_read),
        "preview": Cell(preview, ignores=THE_WRITING | THE_MODEL),
        "parts": Cell(parts, ignores=THE_WRITING | THE_MODEL),
    }
    layout, rows = "reading parts / preview vocabulary", "178px minmax(0, 1fr)"
    if experiment.data.plan.rule is Rule.SUPPLIED:
        cells["held"] = Cell(held_out_preview, ignores=THE_WRITING | THE_MODEL)
        layout, rows = f"{layout} / held vocabulary", f"{rows} minmax(0, 1fr)"
    return Panel(
        layout, cells | {"vocabulary": Cell(vocabulary, ignores=THE_WRITING | THE_MODEL)}, columns="1fr 1fr", rows=rows
    )


CORPUS = View("corpus", "Corpus", _panel, owns=("corpus_page",), caption=captions.data_caption)
