"""Who wrote it: a verdict on one text, token by token, and how often such verdicts are right."""

import numpy as np
import pandas as pd

import lm
from lm.errors import InputError
from lm.experiments.authors import accuracy, majority_accuracy
from lm.seeds import generator
from ngram_explorer.figures.heatmap import number_grid
from ngram_explorer.figures.style import SERIES, tint
from ngram_explorer.labels import log_text, log_unit, percent, sentences, visible
from ngram_explorer.results.authors import Cast, cast_for
from ngram_explorer.results.experiment import Experiment
from ngram_explorer.results.models import NgramSpec
from ngram_explorer.state.settings import next_seed
from ngram_explorer.state.units import ALPHABETS, UNITS
from ngram_explorer.views.content import Action, Content, Passage, Readout, Span
from ngram_explorer.views.controls import TextBox
from ngram_explorer.views.view import THE_MODEL, Cell, Panel, View

_DECISIVE_NATS = 3  # a token with this much evidence gets the full colour


def _cast(experiment: Experiment) -> Cast:
    return cast_for(experiment.settings)


def _spec(experiment: Experiment) -> NgramSpec:
    """Never tuned, as tuning belongs to one corpus."""
    return NgramSpec.of(experiment.settings.changed({"tuned": False}), None)


def _model(experiment: Experiment) -> tuple[int, lm.Smoothing]:
    spec = _spec(experiment)
    return spec.order, spec.method.at(spec.value)


def _text_to_judge(experiment: Experiment) -> tuple[str, str]:
    """The text, and where it is from."""
    cast, settings = experiment.once(_cast), experiment.settings
    documents = cast.authors.held_out.documents
    if settings.attribution.mystery:
        return settings.attribution.mystery, ""
    if not documents:
        raise InputError("Type a text to judge.")
    index = int(generator(settings.draw.seed).integers(len(documents)))
    return documents[index][:400], f"This is held-out text from “{cast.names[cast.authors.true_authors[index]]}”."


def _colour(author: int) -> str:
    return SERIES[author % len(SERIES)]


def verdict(experiment: Experiment) -> Content:
    cast, settings, (text, origin) = experiment.once(_cast), experiment.settings, _text_to_judge(experiment)
    names, result = cast.names, cast.authors.judge(text, *_model(experiment))
    first, second = result.leaders
    chips, style = [], "chip large" if len(result.tokens) < 120 else "chip compact"
    for token, evidence in zip(result.tokens, result.evidence.tolist(), strict=True):
        author = first if evidence >= 0 else second
        shade = tint(_colour(author), 0.85 * min(1, abs(evidence) / _DECISIVE_NATS) ** 0.7)
        chips.append(
            Span(visible(token), style, f"{log_text(abs(evidence), settings)} for {names[author]}", tint=shade)
        )
    headline = "The models tie."
    if result.winner is not None:
        headline = f"Likelier from “{names[first]}”, by {log_text(result.margin, settings, 1)} {log_unit(settings)}."
    alphabet = ALPHABETS[settings.tokens.alphabet]
    return Content(
        "The verdict, token by token",
        sentences(
            origin,
            "Each token has the colour of the author it speaks for. The numbers are the text's log-probabilities.",
            f"“Keep: {alphabet.title}” is set on the Corpus page." if alphabet.characters else "",
        ),
        [Readout(names[at], log_text(result.log_probabilities[at], settings, 1), _colour(at)) for at in result.leaders],
        lines=[[Span(headline, "given large")], Passage(chips)],
        actions=[Action("Try a held-out text", {"mystery": "", "seed": next_seed(settings.draw.seed)})],
        data=lambda: pd.DataFrame(
            experiment.in_log_units(-result.token_losses.T), columns=names, index=[visible(t) for t in result.tokens]
        ).reset_index(names="token", allow_duplicates=True),
    )


def confusion(experiment: Experiment) -> Content:
    cast = experiment.once(_cast)
    names, table = cast.names, cast.confusion(*_model(experiment))
    columns = [*names, "(tie)"] if table[:, -1].any() else names
    shown, axes = table[:, : len(columns)], ("Written by", "Judged to be")
    return Content(
        "Held-out documents",
        f"Each model is trained on {cast.authors.characters_each:,} characters, as more text would be an advantage. "
        "Settings chosen by watching this accuracy flatter it a little.",
        [
            Readout("Accuracy", percent(accuracy(table))),
            Readout("of", f"{table.sum():,}"),
            Readout("Always naming one author gets", percent(majority_accuracy(table))),
        ],
        number_grid(names, columns, shown.astype(float), axes, form=",.0f", span=(0, float(np.max(table.sum(axis=1))))),
        data=lambda: pd.DataFrame(shown, columns=columns, index=names).reset_index(
            names="written by", allow_duplicates=True
        ),
    )


def _panel(experiment: Experiment) -> Panel:
    experiment.once(_cast)  # a missing author gets one message, not one in each cell
    return Panel(
        "verdict sliders / verdict confusion",
        {"verdict": Cell(verdict, THE_MODEL), "confusion": Cell(confusion, THE_MODEL)},
        _spec(experiment).sliders,
        columns="1fr 1fr",
    )


def _caption(experiment: Experiment) -> list[str]:
    unit = UNITS[experiment.settings.tokens.unit].title.lower()
    return [" against ".join(experiment.once(_cast).names), unit, _spec(experiment).describe()]


AUTHORS = View(
    "authors",
    "Who wrote it",
    _panel,
    lambda experiment: [
        TextBox("mystery", "The text to judge", placeholder="Type or paste a passage, and press Enter")
    ],
    owns=("attribution",),
    caption=_caption,
)
