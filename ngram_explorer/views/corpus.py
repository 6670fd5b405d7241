"""What a corpus became: its tokens, its parts and its vocabulary."""

import pandas as pd

from lm.ngram.diagnostics import rank_frequency
from ngram_explorer.figures import curves
from ngram_explorer.figures.style import TRAINING
from ngram_explorer.labels import percent, token_labels, visible
from ngram_explorer.layout.controls import Tools
from ngram_explorer.live.content import Content, Line, Reading, Span
from ngram_explorer.live.frames import Cell
from ngram_explorer.live.panel import panel
from ngram_explorer.results.experiment import Lab
from ngram_explorer.visit import Desk

_PREVIEW_TOKENS, _PREVIEW_DOCUMENTS = 400, 20


def preview(lab: Lab) -> Content:
    text = lab.training
    lines: list[Line] = []
    for start, stop in zip(text.edges[:_PREVIEW_DOCUMENTS].tolist(), text.edges[1:].tolist(), strict=False):
        ids = text.ids[start + (not lab.vocabulary.markers) : min(stop, _PREVIEW_TOKENS)].tolist()
        specials = len(lab.vocabulary.types)
        lines.append(
            [
                Span(
                    visible(lab.vocabulary[token]),
                    "chip compact" + " faint" * (token >= specials),
                    f"Token number {token}",
                )
                for token in ids
            ]
        )
    return Content(
        "The training text, as tokens", "Point at a token to see its number.", lines=[line for line in lines if line]
    )


def how_it_was_read(lab: Lab) -> Content:
    lines: list[Line] = []
    for name, reading in lab.corpus.readings.items():
        facts = [
            f"{len(reading.documents):,} documents, one a {reading.by}." if reading.by != "file" else "One stream."
        ]
        facts += [f"Encoding {reading.encoding}."] if reading.encoding else []
        lines.append([Span(name + " ", "given small"), Span(" ".join([*facts, *reading.notes]), "small")])
    if lab.settings.unit != "char" and any(each.suggested_unit == "char" for each in lab.corpus.readings.values()):
        lines.append([Span("This text has few spaces, so characters will suit it better than words.", "given small")])
    return Content("How it was read", lines=lines)


def parts(lab: Lab) -> Content:
    dataset = lab.dataset
    named = {"Training": dataset.training, "Validation": dataset.validation, "Test": dataset.test}
    rows = [
        (name, len(part.documents), part.token_count, percent(part.unknown_rate))
        for name, part in named.items()
        if part
    ]
    note = "" if lab.can_evaluate else "There is too little text to hold any out."
    if lab.has_fixed_split:
        note = "The lesson's split is fixed, and has no validation part."
    elif lab.settings.held_out:
        note = "All of the corpus is training text. Your held-out text is the validation part."
    return Content("The parts", note, table=pd.DataFrame(rows, columns=["Part", "Documents", "Tokens", "Unknown"]))


def vocabulary(lab: Lab) -> Content:
    ranks, tokens, counts = lab.cached("rank-frequency", lambda: rank_frequency(lab.training))
    drawn = curves.rank_frequency(ranks.tolist(), token_labels(lab.vocabulary, tokens), counts.tolist(), TRAINING)

    def data() -> pd.DataFrame:
        labels = token_labels(lab.vocabulary, range(lab.vocabulary.size))
        table = pd.DataFrame({"token": labels, "count": lab.training.frequencies()})
        return table.sort_values("count", ascending=False, kind="stable")

    readings = [
        Reading("V =", f"{lab.vocabulary.size:,}"),
        Reading("distinct in training", f"{len(lab.vocabulary.types):,}"),
    ]
    return Content("Vocabulary, by rank and frequency", readings=readings, figure=drawn, data=data)


def corpus_view(desk: Desk, tools: Tools) -> None:
    desk.lab().require_data()
    panel(
        desk,
        "reading parts / preview vocabulary",
        columns="1fr 1fr",
        rows="178px minmax(0, 1fr)",
        reading=Cell(how_it_was_read),
        preview=Cell(preview),
        parts=Cell(parts),
        vocabulary=Cell(vocabulary),
    )
