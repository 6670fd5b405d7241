"""What a longer memory buys and what it costs, from order 1 to 10."""

from dataclasses import replace

import regex

import lm
from lm.ngram.diagnostics import contexts_seen, possible_contexts
from lm.ngram.index.counts import MAX_ORDER
from lm.sampling import LENGTH_CAP
from ngram_explorer.figures.bars import Series
from ngram_explorer.figures.curves import curves, powers_of_ten, whole_axis
from ngram_explorer.figures.style import DRAW, HELD_OUT, MODEL, TRAINING
from ngram_explorer.results.data import Data, count_up_to
from ngram_explorer.results.experiment import Experiment
from ngram_explorer.results.models import Fitted
from ngram_explorer.state.settings import DEFAULTS, Changes
from ngram_explorer.state.sliders import TEMPERATURE
from ngram_explorer.storage.cache import per_data
from ngram_explorer.views import captions
from ngram_explorer.views.content import Content, Line, Passage, Readout, Span
from ngram_explorer.views.controls import Toggle
from ngram_explorer.views.losses import as_table, loss_by_order
from ngram_explorer.views.notes import counted_note
from ngram_explorer.views.passages import copy_finder, new_sample, numbered_sample, sample_line, tokens_for
from ngram_explorer.views.view import THE_MODEL, THE_SEED, THE_WRITING, Cell, Panel, View

ORDERS = range(1, MAX_ORDER + 1)
LANDMARKS = {
    "seconds in a day": 86_400,
    "people on Earth": 8e9,
    "cells in your body": 3e13,
    "seconds since the Big Bang": 4.4e17,
    "stars in the visible universe": 1e23,
    "atoms in your body": 7e27,
    "water molecules in the oceans": 4.6e46,
}
_NO_CONTROL = frozenset({"prompt", "top_k", "top_p"})
_LINE = 110  # characters
_SENTENCE_END, _TRIMMED = regex.compile(r"\p{Sentence_Terminal}$"), "trimmed"
_RAW = Toggle("raw_samples", "Sample from raw counts", "Smoothed samples wander off into unseen contexts.")


def _sampler(experiment: Experiment) -> Experiment:
    """The experiment that writes here: with no prompt or cut-offs, which have no control on this page."""
    count_up_to(experiment.data, MAX_ORDER)
    raw: Changes = {"method": "add-alpha", "alpha": 0} if experiment.settings.orders.raw_samples else {}
    return experiment.using(order=1, **DEFAULTS.values(_NO_CONTROL), **raw)


def _to_a_full_stop(sample: lm.Sample) -> lm.Sample:
    """A stream has no ends of its own, so its sample is taken back to its last sentence's end, if it has one."""
    stop = max((at + 1 for at, token in enumerate(sample.tokens) if _SENTENCE_END.search(token)), default=0)
    if 2 * stop < len(sample.ids):
        return sample
    return replace(sample, tokens=sample.tokens[:stop], ids=sample.ids[:stop], gaps=(), stop_reason=_TRIMMED)


def _whole_sentences(experiment: Experiment) -> list[lm.Sample]:
    """The first sample, run to its end if that comes soon enough; and more, if there is room on the line."""
    data = experiment.data
    if not data.vocab.markers:
        return [_to_a_full_stop(numbered_sample(experiment, 0, tokens_for(data, _LINE)))]
    chosen = [numbered_sample(experiment, 0, tokens_for(data, 2 * _LINE))]
    while len(chosen) < 3 and (room := _LINE - sum(len(each.text) + 5 for each in chosen)) > _LINE // 2:
        sample = numbered_sample(experiment, len(chosen), tokens_for(data, room))
        if sample.stop_reason == LENGTH_CAP and room < _LINE * 0.8:
            break
        chosen.append(sample)
    return chosen


def _lines(sampler: Experiment) -> list[Line]:
    lines: list[Line] = []
    finder = copy_finder(sampler.data)
    for order in ORDERS:
        each, spans = sampler.using(order=order), Passage([Span(f"order {order}", "tag")])
        for at, sample in enumerate(_whole_sentences(each)):
            spans += [Span("  ·  " if at else "", "faint"), *sample_line(each, sample, finder.copies(sample))]
        lines.append(spans)
    return lines


def samples(experiment: Experiment) -> Content:
    return Content(
        "The same seed at each order",
        "Each highlight is copied from one place in the training text.",
        lines=_lines(_sampler(experiment)),
        actions=[new_sample(experiment)],
    )


@per_data
def _contexts_seen(data: Data) -> list[int]:
    count_up_to(data, MAX_ORDER)
    return [contexts_seen(data.counted, order - 1) for order in ORDERS]


def table_size(experiment: Experiment) -> Content:
    data = experiment.data
    possible = [float(possible_contexts(data.vocab.size, order - 1)) for order in ORDERS]
    series = [Series("possible", possible, MODEL), Series("seen", _contexts_seen(data), TRAINING)]
    return Content(
        "The table explodes",
        counted_note(data),
        [Readout("Possible", "", MODEL), Readout("Seen in training", "", TRAINING)],
        powers_of_ten(ORDERS, series, whole_axis("Order", 1, MAX_ORDER), "Contexts (log scale)", LANDMARKS),
        data=lambda: as_table("order", ORDERS, series),
    )


@per_data
def _copied_shares(fitted: Fitted, temperature: float, tokens: int) -> list[float]:
    finder = copy_finder(fitted.data)
    return [finder.copied_share_of_output(fitted.at_order(order).model, temperature, tokens) for order in ORDERS]


@per_data
def _unseen_shares(data: Data) -> list[float]:
    return [data.counted.events(data.held_out_text, order).unseen_context_share() for order in ORDERS]


def shares(experiment: Experiment) -> Content:
    data = experiment.data
    tokens = experiment.affordable(600 if data.vocab.tokeniser.by_characters else 200, MAX_ORDER)
    copied = _copied_shares(_sampler(experiment).fitted, experiment.settings.draw.temperature, tokens)
    series, readouts = [Series("output copied", copied, DRAW)], [Readout("Output copied", "", DRAW)]
    if data.can_evaluate:
        series.append(Series("held-out contexts never seen", _unseen_shares(data), HELD_OUT))
        readouts.append(Readout("Held-out contexts unseen", "", HELD_OUT))
    drawn = curves(ORDERS, series, whole_axis("Order", 1, MAX_ORDER), "Share", span=(0, 1), dots=True)
    drawn["layout"]["yaxis"]["tickformat"] = ".0%"
    note = f"Copying is measured on about {tokens} generated tokens at each order, so it is rough."
    return Content("It remembers, or is lost", note, readouts, drawn, data=lambda: as_table("order", ORDERS, series))


def _losses(experiment: Experiment) -> Content:
    return loss_by_order(experiment, MAX_ORDER)


def _samples_caption(experiment: Experiment) -> list[str]:
    sampler = _sampler(experiment)
    smoothing = sampler.fitted.ngram_spec.describe_smoothing()
    return [*captions.data_caption(experiment), smoothing, *captions.draw_caption(sampler.settings)]


BUYS = View(
    "orders",
    "What it buys",
    lambda experiment: Panel(
        "orders sliders / orders shares",
        {"orders": Cell(samples, {"temperature"}), "shares": Cell(shares, ignores=_NO_CONTROL | THE_SEED)},
        [TEMPERATURE],
        columns="2fr 1fr",
    ),
    lambda experiment: [_RAW],
    owns=("orders",),
    caption=_samples_caption,
)
COSTS = View(
    "cost",
    "What it costs",
    lambda experiment: Panel(
        "size sliders / size losses",
        {
            "size": Cell(table_size, ignores=THE_WRITING | THE_MODEL),
            "losses": Cell(_losses, THE_MODEL, THE_WRITING),
        },
        experiment.fitted.spec.sliders,
        columns="1fr 1fr",
    ),
    caption=lambda each: [*captions.data_caption(each), each.fitted.ngram_spec.describe_smoothing()],
)
