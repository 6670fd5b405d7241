"""Who wrote it: a verdict on one text, token by token, and how often such verdicts are right."""

from collections.abc import Hashable

import numpy as np
import pandas as pd
import streamlit as st

from lm.decoding import generator
from lm.errors import InputError
from lm.experiments.authors import Authors, Verdict, accuracy, majority_accuracy
from lm.reading import MAX_TEXT_BYTES, ReadOptions
from ngram_explorer.figures.heatmap import number_grid
from ngram_explorer.figures.style import SERIES, tint
from ngram_explorer.labels import log_unit, loss_text, percent, visible
from ngram_explorer.layout import controls
from ngram_explorer.layout.controls import Tools
from ngram_explorer.layout.uploading import upload_popover
from ngram_explorer.live.content import Action, Content, Reading, Span
from ngram_explorer.live.frames import Cell
from ngram_explorer.live.panel import panel
from ngram_explorer.results.experiment import Lab
from ngram_explorer.state.methods import SMOOTHING, smoothing_slider
from ngram_explorer.state.settings import MOST_AUTHORS, next_seed
from ngram_explorer.storage import corpora
from ngram_explorer.storage.cache import CACHE
from ngram_explorer.visit import Desk

_DECISIVE_NATS = 3  # a token with this much evidence gets the full colour


def cast(lab: Lab) -> tuple[Hashable, list[str], Authors]:
    """The authors' cache key, names and models. Each file of an upload is an author."""
    sources = [
        (corpora.source(key), corpora.read_options(lab.settings) if key == lab.settings.corpus else ReadOptions())
        for key in lab.settings.author_keys
    ]

    def prepare() -> tuple[list[str], Authors]:
        named: list[tuple[str, list[str]]] = []
        for source, options in sources:
            readings = corpora.read(source, options).readings
            named += [
                (
                    (name if len(readings) > 1 else source.title) + f" ({each.column})" * bool(each.column),
                    each.documents,
                )
                for name, each in readings.items()
            ]
            if len(named) > MOST_AUTHORS or sum(len(d) for _, documents in named for d in documents) > MAX_TEXT_BYTES:
                raise InputError(f"Choose at most {MOST_AUTHORS} authors, with at most 50 MB of text in all.")
        names = [name.removesuffix(" (model-written)") for name, _ in named]
        return names, Authors([documents for _, documents in named], lab.tokeniser, lab.settings.split_seed)

    key = (
        "authors",
        *((source.version, options) for source, options in sources),
        lab.tokeniser,
        lab.settings.split_seed,
    )
    return key, *CACHE.get(key, prepare)


def judged(lab: Lab) -> tuple[Verdict, str]:
    (_, names, authors), text, origin = lab.once(cast), lab.settings.mystery, ""
    if not text:
        if not authors.held_out.documents:
            raise InputError("Type a text to judge.")
        index = int(generator(lab.settings.seed).integers(len(authors.held_out.documents)))
        text, origin = (
            authors.held_out.documents[index][:400],
            f"This is held-out text from “{names[authors.true_authors[index]]}”. ",
        )
    return authors.judge(text, lab.settings.order, lab.untuned_smoothing), origin


def _colour(author: int) -> str:
    return SERIES[author % len(SERIES)]


def verdict(lab: Lab) -> Content:
    (_, names, _), (result, origin) = lab.once(cast), lab.once(judged)
    first, second = result.leaders
    chips = []
    for token, evidence in zip(result.tokens, result.evidence.tolist(), strict=True):
        author = first if evidence >= 0 else second
        shade = tint(_colour(author), 0.85 * min(1, abs(evidence) / _DECISIVE_NATS) ** 0.7)
        chips.append(
            Span(
                visible(token),
                "chip large" if len(result.tokens) < 120 else "chip",
                f"{loss_text(abs(evidence), lab.settings)} for {names[author]}",
                None,
                shade,
            )
        )
    headline = "The models tie."
    if result.winner is not None:
        headline = (
            f"Likelier from “{names[first]}”, by {loss_text(result.margin, lab.settings, 1)} {log_unit(lab.settings)}."
        )
    return Content(
        "The verdict, token by token",
        f"{origin}Each token has the colour of the author it speaks for. The numbers are the text's log-probabilities.",
        [
            Reading(names[at], loss_text(result.log_probabilities[at], lab.settings, 1), _colour(at))
            for at in (first, second)
        ],
        lines=[[Span(headline, "given large")], chips],
        actions=[Action("Try a held-out text", {"mystery": "", "seed": next_seed(lab.settings.seed)})],
        data=lambda: pd.DataFrame(
            lab.in_units(-result.token_losses.T), columns=names, index=[visible(t) for t in result.tokens]
        ).reset_index(names="token", allow_duplicates=True),
    )


def confusion(lab: Lab) -> Content:
    key, names, authors = lab.once(cast)
    model = lab.settings.order, lab.untuned_smoothing
    table = CACHE.derive(key, (names, authors), (key, model), lambda: authors.confusion(*model))
    columns = [*names, "(tie)"] if table[:, -1].any() else names
    shown = table[:, : len(columns)]
    return Content(
        "Held-out documents",
        f"Each model is trained on about {min(each.token_count for each in authors.training):,} "
        "tokens, as more text would be an "
        "advantage. Settings chosen by watching this accuracy flatter it a little.",
        [
            Reading("Accuracy", percent(accuracy(table))),
            Reading("of", f"{table.sum():,}"),
            Reading("Always naming one author gets", percent(majority_accuracy(table))),
        ],
        number_grid(
            names,
            columns,
            shown.astype(float),
            ("Written by", "Judged to be"),
            form=",.0f",
            span=(0, float(np.max(table.sum(axis=1)))),
        ),
        data=lambda: pd.DataFrame(shown, columns=columns, index=names).reset_index(
            names="written by", allow_duplicates=True
        ),
    )


def author_controls(desk: Desk) -> None:
    titles, keys = desk.corpus_titles(), desk.settings.author_keys
    titles |= {key: "(no longer available)" for key in keys if key not in titles}
    if st.session_state.get("set-authors") != keys:
        st.session_state["set-authors"] = keys
    st.multiselect(
        "Authors",
        list(titles),
        format_func=lambda key: titles[key].removesuffix(" (model-written)"),
        key="set-authors",
        max_selections=MOST_AUTHORS,
        on_change=lambda: desk.change({"authors": "|".join(st.session_state["set-authors"])}),
    )
    upload_popover(desk, "One file for each author", desk.add_authors)


def authors_view(desk: Desk, tools: Tools) -> None:
    with tools:
        controls.text(desk, "mystery", "The text to judge", placeholder="Type or paste a sentence, and press Enter")
    cast(desk.lab())  # a missing author gets one message, not one in each cell
    panel(
        desk,
        "verdict sliders / verdict confusion",
        columns="1fr 1fr",
        sliders=[smoothing_slider(desk.settings.changed({"tuned": False}))],
        verdict=Cell(verdict, SMOOTHING),
        confusion=Cell(confusion, SMOOTHING),
    )
