"""Where subwords come from: a sentence, cut by the first so many merges."""

from typing import cast

import numpy as np
import pandas as pd

from lm.text.subwords import BYTES, Subwords
from ngram_explorer.figures.bars import Series
from ngram_explorer.figures.curves import curves, log_axis
from ngram_explorer.figures.style import DRAW, MODEL, TRAINING, tint, title
from ngram_explorer.labels import number, quantity, sentences, visible
from ngram_explorer.results.data import Data, data_for, in_effect
from ngram_explorer.results.experiment import Experiment
from ngram_explorer.state.sliders import MERGES
from ngram_explorer.storage.cache import per_data
from ngram_explorer.views import captions
from ngram_explorer.views.content import Action, Content, Line, Passage, Readout, Span
from ngram_explorer.views.events import SENTENCE_BOX
from ngram_explorer.views.notes import counted_note, example_sentence
from ngram_explorer.views.view import Cell, Panel, View

_LISTED = 8


class History:
    """All the merges that the slider can reach, learned once. Fewer merges are the first of these."""

    def __init__(self, data: Data) -> None:
        documents = data.vocab.tokeniser.normalise(data.training.documents)
        self.unit = cast(Subwords, data.vocab.tokeniser.rules)
        self.merges, self.counts = self.unit.merges, self.unit.merge_counts(data.training.frequencies)
        self.lengths = data.training.token_count + np.append(self.counts[::-1].cumsum()[::-1], 0)  # after each
        self.characters = sum(map(len, documents))


@per_data
def _history(data: Data) -> History:
    return History(data)


def _all_merged(experiment: Experiment) -> Data:
    return data_for(experiment.settings.changed({"unit": "subword", "merges": int(MERGES.stops[-1])}))


def _place(experiment: Experiment) -> tuple[Data, History, int]:
    data = _all_merged(experiment)
    history = _history(data)
    return data, history, min(experiment.settings.tokens.merges, len(history.merges))


def fusing(experiment: Experiment) -> Content:
    (data, history, merges), settings = experiment.once(_place), experiment.settings
    (sentence,) = data.vocab.tokeniser.normalise([settings.sentence.sentence or example_sentence(data, 45, 90)])
    tokens, ranks = history.unit.split(sentence, merges), history.unit.ranks
    newest = max((ranks.get(token, 0) for token in tokens), default=0)
    chips = Passage(
        Span(
            visible(token),
            "chip large focus" if ranks.get(token) == newest else "chip large",
            f"Made by merge {ranks[token]:,}" if token in ranks else "A single byte",
            tint=tint(MODEL, 0.25) if ranks.get(token, newest) != newest else "",
        )
        for token in tokens
    )
    has_bytes = any("<0x" in token for token in tokens)
    return Content(
        f"{quantity(len(sentence), 'character')} in {quantity(len(tokens), 'token')}",
        sentences(
            f"Green is this sentence's newest token, from merge {newest:,}." if newest else "Every token is one byte.",
            "A token like <0xE4> is a byte that is only part of a character." if has_bytes else "",
        ),
        lines=[chips],
        actions=[] if settings.tokens.unit == "subword" else [Action("Use these subwords", {"unit": "subword"})],
        data=lambda: pd.DataFrame({"token": tokens}),
    )


def latest(experiment: Experiment) -> Content:
    data, history, merges = experiment.once(_place)

    def line(at: int) -> Line:
        merge, style = history.merges[at], "chip focus" if at == merges - 1 else "chip"
        parts = [Span(visible(merge.left), "chip"), Span(" + "), Span(visible(merge.right), "chip"), Span(" → ")]
        times = Span(f"  {quantity(int(history.counts[at]), 'time')}", "given" if at == merges - 1 else "faint")
        return [Span(f"{at + 1:,}", "tag"), *parts, Span(visible(merge.token), style), times]

    def numbers() -> pd.DataFrame:
        return pd.DataFrame(map(vars, history.merges[:merges])).assign(count=history.counts[:merges])

    ran_out = merges < experiment.settings.tokens.merges
    none_yet = [[Span("None yet. Each merge joins the commonest pair of neighbours.", "remark")]]
    return Content(
        "The latest merges",
        f"After {quantity(merges, 'merge')}, no pair occurs twice." if ran_out else counted_note(data),
        lines=[line(at) for at in range(merges - 1, max(-1, merges - 1 - _LISTED), -1)] or none_yet,
        data=numbers,
    )


def shortening(experiment: Experiment) -> Content:
    _, history, merges = experiment.once(_place)
    stops = sorted({min(int(stop), len(history.merges)) for stop in MERGES.stops})
    length = int(history.lengths[merges])
    marks = [mark for mark in (0, 10, 100, 1000, 10_000) if mark <= stops[-1]]
    places = {"tickvals": [mark + 1 for mark in marks], "ticktext": [f"{mark:,}" for mark in marks]}
    drawn = curves(
        [stop + 1 for stop in stops],
        [Series("tokens", history.lengths[stops].tolist(), TRAINING)],
        log_axis("Merges") | places | {"title": title("Merges (log scale)")},
        "Tokens",
        current=(merges + 1, [Series("tokens", [length], DRAW)]),
        span=(0, int(history.lengths[0])),
        x_labels=[quantity(stop, "merge") for stop in stops],
    )
    readouts = [
        Readout("Vocabulary", f"{BYTES + merges:,}"),
        Readout("Tokens in the text", f"{length:,}", TRAINING),
        Readout("Characters a token", number(history.characters / length)),
    ]
    return Content(
        "The vocabulary grows, and the training text shortens",
        readouts=readouts,
        figure=drawn,
        data=lambda: pd.DataFrame({"merges": stops, "tokens": history.lengths[stops]}),
    )


def _caption(experiment: Experiment) -> list[str]:
    settings = experiment.settings.changed({"unit": "subword"})
    return captions.data_caption(Experiment(settings, data=_all_merged(experiment)), in_effect(settings.tokens))


MERGING = View(
    "merges",
    "Subwords",
    lambda experiment: Panel(
        "sliders sliders / fusing fusing / latest shortening",
        {
            name: Cell(draw, {"merges"})
            for name, draw in (("fusing", fusing), ("latest", latest), ("shortening", shortening))
        },
        [MERGES],
        columns="2fr 3fr",
        rows="auto minmax(120px, 2fr) minmax(0, 3fr)",
    ),
    lambda experiment: [SENTENCE_BOX],
    owns=("sentence",),
    caption=_caption,
)
