"""Counting, one pair at a time."""

import lm
from lm.errors import InputError
from lm.ngram.transitions import pair_positions, tally_so_far
from lm.text.encoded import Text
from ngram_explorer.figures.heatmap import transition_heatmap
from ngram_explorer.labels import token_labels
from ngram_explorer.layout import controls
from ngram_explorer.layout.controls import Tools
from ngram_explorer.live.content import Content, Line, Span
from ngram_explorer.live.frames import Cell
from ngram_explorer.live.panel import panel
from ngram_explorer.live.sliders import Slider
from ngram_explorer.results.experiment import Lab
from ngram_explorer.visit import Desk

_EXAMPLES = ("the cat saw the dog and the cat saw the bird", "the cat sat on the mat")


def short_text(lab: Lab) -> Text:
    """The typed text, or else the lesson's sentences or an example."""
    tokeniser = lab.tokeniser
    example = [_EXAMPLES[tokeniser.unit == "char"]]
    documents = (
        [lab.settings.walk]
        if lab.settings.walk
        else lab.training.documents
        if lab.has_fixed_split and tokeniser.unit != "char"
        else example
    )
    text = lm.fit(
        documents, tokeniser.unit, lowercase=tokeniser.lowercase, markers=lab.settings.markers, unknown=False
    ).training
    if not len(pair_positions(text)):
        raise InputError("Type at least two tokens, to make a pair.")
    return text


def walk_view(desk: Desk, tools: Tools) -> None:
    with tools:
        controls.text(
            desk,
            "walk",
            "Your own short text",
            placeholder="Type a few words to count instead of the example",
            width=420,
        )
    text = short_text(desk.lab())
    vocabulary, seconds = text.vocabulary, pair_positions(text).tolist()
    rows = [vocabulary.bos] * vocabulary.markers + list(range(len(vocabulary.types)))
    most = int(tally_so_far(text, len(seconds)).max())

    def latest(lab: Lab) -> tuple[int, int | None]:
        steps = min(lab.settings.walked, len(seconds))
        return steps, seconds[steps - 1] if steps else None

    def reading(lab: Lab) -> Content:
        steps, second = latest(lab)
        lines: list[Line] = []
        for start, stop in zip(text.edges.tolist(), text.edges[1:].tolist(), strict=False):
            shown = range(start + (not vocabulary.markers), stop)
            styles = ("focus" if second in (at, at + 1) else "faint" * (at > (second or 0)) for at in shown)
            labels = token_labels(vocabulary, text.ids[shown.start : stop])
            lines.append([Span(label, f"chip large {style}") for label, style in zip(labels, styles, strict=True)])
        if second is not None:
            first_label, second_label = token_labels(vocabulary, text.ids[second - 1 : second + 1])
            count = tally_so_far(text, steps)[text.ids[second - 1], text.ids[second]]
            lines.insert(
                0, [Span(f"“{second_label}” follows “{first_label}”: add one to that cell, making {count}.", "given")]
            )
        note = "That was the last pair. The table is the finished model." * (steps == len(seconds))
        return Content(f"Pair {steps} of {len(seconds)}", note, lines=lines)

    def table(lab: Lab) -> Content:
        steps, second = latest(lab)
        counts = tally_so_far(text, steps)[rows, : vocabulary.size]
        selected = (None, None) if second is None else (rows.index(text.ids[second - 1]), int(text.ids[second]))
        labels = token_labels(vocabulary, rows), token_labels(vocabulary, range(vocabulary.size))
        return Content(
            "The bigram counts so far",
            figure=transition_heatmap(
                *labels, counts, None, "count", most=max(most, 3), most_numbered=24, selected=selected
            ),
        )

    panel(
        desk,
        "sliders tally / text tally",
        columns="2fr 3fr",
        sliders=[Slider("walked", "Pairs counted", tuple(range(len(seconds) + 1)), playable=True)],
        text=Cell(reading, {"walked"}),
        tally=Cell(table, {"walked"}),
    )
