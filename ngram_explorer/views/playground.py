"""The whole idea on one screen: the text that the model writes, the table that it is, and its loss."""

from dataclasses import replace
from itertools import chain, compress, cycle

import pandas as pd

import lm
from lm.arrays import largest
from lm.decoding import temper
from lm.ngram.explaining import only_by_smoothing
from lm.text.vocabulary import Context
from ngram_explorer.labels import context_label, number, percent, quantity, shorten, token_labels, visible
from ngram_explorer.results.experiment import Experiment
from ngram_explorer.results.models import Fitted, NgramSpec
from ngram_explorer.state.settings import DEFAULTS, longest
from ngram_explorer.state.sliders import TEMPERATURE
from ngram_explorer.storage.cache import per_data
from ngram_explorer.views.content import Box, Content, Line, Passage, Readout, Span
from ngram_explorer.views.heatmap import heatmap
from ngram_explorer.views.losses import loss_curve
from ngram_explorer.views.next_token import tempered_bars
from ngram_explorer.views.notes import cut_off_note, unknown_note
from ngram_explorer.views.passages import ending, fill, new_sample, sample_stretches
from ngram_explorer.views.selection import chosen_context, clicked_context, common_followers
from ngram_explorer.views.view import THE_DRAW, THE_MODEL, THE_SAMPLE, THE_SEED, THE_WRITING, Cell, Panel, View

_KEYS = 5
_GLIMPSED = 3


def _open_context(experiment: Experiment) -> Context:
    """The row that was clicked, or else the one that the prompt leads to."""
    prompt = experiment.settings.draw.prompt
    if prompt and clicked_context(experiment) is None:
        return experiment.model.context_after(prompt)
    return chosen_context(experiment)


def next_token_bars(experiment: Experiment) -> Content:
    data, context = experiment.data, _open_context(experiment)
    tokens, row = common_followers(data, (context,), 6), experiment.model.row(context)
    before, after = row[tokens], temper(row, experiment.settings.draw.temperature)[tokens]
    labels = token_labels(data.vocab, tokens)
    model = "Model" if experiment.model.sums_to_one else f"Scores (sum {number(row.sum())})"
    others = f"others {percent(max(0, 1 - after.sum()))}" if len(tokens) < len(row) and row.any() else ""
    title = f"What comes after “{context_label(data.vocab, context)}”" if context else "What comes next"
    return tempered_bars(title, labels, before, after, data.counted.row(context), legend=model, more=[Readout(others)])


@per_data
def _keys(fitted: Fitted, prompt: str) -> Line:
    """The likeliest next tokens, to tap."""
    vocab = fitted.data.vocab
    row = fitted.model.distribution(prompt)[: len(vocab.types)]
    keys = Passage()
    for token in (vocab[each] for each in largest(row, _KEYS).tolist() if row[each] > 0):
        longer = prompt + vocab.tokeniser.join([token], after=prompt)
        is_typable = "\n" not in token and longer.endswith(token)  # as part of a character is not
        if len(longer) <= longest("prompt") and is_typable:
            keys.append(Span(visible(token), "chip key", "Add this to the start", {"prompt": longer}))
    return keys


def _marked_line(experiment: Experiment, sample: lm.Sample, is_counted: bool) -> Line:
    data, length = experiment.data, sample.length
    is_new = only_by_smoothing(data.counted, experiment.model.context_length, sample) if is_counted else []
    cuts = [edge for at in compress(range(length), is_new) for edge in (at, at + 1)]
    texts = [experiment.settings.draw.prompt, *sample_stretches(data.vocab.tokeniser, sample, cuts)]
    if any(is_new[length:]):
        texts += ["", " ", visible(lm.EOS)]
    styles = chain(["given"], cycle(["", "smoothed"]))
    written = [Span(text, style) for text, style in zip(texts, styles, strict=False) if text]
    return Passage([*(written or [Span("(empty)", "faint")]), *ending(sample)])


def generated_text(experiment: Experiment) -> Content:
    uncut = DEFAULTS.values(["top_k", "top_p"])  # they have no control here
    plain = experiment.using(**uncut) if experiment.decoding.cuts else experiment
    samples, prompt = (
        fill(plain, 480 - min(300, 3 * len(plain.settings.draw.prompt)), most=8),
        plain.settings.draw.prompt,
    )
    is_counted = isinstance(plain.fitted.spec, NgramSpec)
    return Content(
        "What it writes",
        unknown_note(plain.data.vocab, prompt)
        or cut_off_note(plain.data)
        or "The best-looking text and the lowest loss are different goals.",
        [Readout("Only smoothing made this possible", "", "smoothed")] if is_counted else [],
        lines=[_marked_line(plain, sample, is_counted) for sample in samples],
        tips={"smoothed": "This never followed its context in training."},
        actions=[new_sample(experiment)],
        box=Box("prompt", prompt, "Start it off…", _keys(plain.fitted, prompt)),
        data=lambda: pd.DataFrame({"text": [sample.text for sample in samples]}),
    )


def glimpse(experiment: Experiment) -> Content:
    data = experiment.data
    opening = " ".join(" ".join(each[:200].split()) for each in data.training.documents[: _GLIMPSED * 8])
    extent = quantity(data.training.token_count, "token")
    return Content(f"What it has read: {extent}", lines=[Passage([Span(shorten(opening, 150), "small faint clipped")])])


def rows_heatmap(experiment: Experiment) -> Content:
    """A small vocabulary whole, or as much of a large one as reads on a projector."""
    vocab = experiment.data.vocab
    size = 30 if vocab.size <= 30 else 24 if vocab.tokeniser.by_characters else 16
    return heatmap(experiment.using(size=size), row=_open_context(experiment))


def _loss(experiment: Experiment) -> Content:
    drawn = loss_curve(experiment)
    if not drawn.figure:
        return drawn
    meaning = "Loss is its surprise per token. Held-out is text that it has not read."
    return replace(drawn, title="Loss: lower is better", note=drawn.warning or meaning)


PLAYGROUND = View(
    "playground",
    "Playground",
    lambda experiment: Panel(
        "sliders sliders sliders / text heatmap loss / text heatmap bars / glimpse heatmap bars",
        {
            "text": Cell(generated_text, THE_DRAW),
            "glimpse": Cell(glimpse, ignores=THE_WRITING | THE_MODEL),
            "heatmap": Cell(rows_heatmap, THE_MODEL, THE_SAMPLE),
            "loss": Cell(_loss, THE_MODEL, THE_WRITING),
            "bars": Cell(next_token_bars, THE_DRAW, THE_SEED),
        },
        [TEMPERATURE, *experiment.fitted.spec.sliders],
        columns="43fr 29fr 28fr",
        rows="auto minmax(0, 74fr) minmax(0, 26fr) 64px",
    ),
    owns=("selection", "learning"),
)
