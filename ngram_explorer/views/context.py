"""What a longer memory buys and what it costs, from order 1 to 10."""

import pandas as pd

import lm
from lm.ngram.diagnostics import contexts_seen, possible_contexts
from lm.ngram.index.counts import MAX_ORDER
from ngram_explorer.figures.bars import Series
from ngram_explorer.figures.curves import curves, powers_of_ten, whole_axis
from ngram_explorer.figures.style import DRAW as DRAW_COLOUR
from ngram_explorer.figures.style import HELD_OUT, MODEL, TRAINING
from ngram_explorer.layout import controls
from ngram_explorer.layout.controls import Tools
from ngram_explorer.live.content import Content, Line, Reading, Span
from ngram_explorer.live.frames import Cell
from ngram_explorer.live.panel import panel
from ngram_explorer.live.sliders import TEMPERATURE
from ngram_explorer.results.experiment import Lab
from ngram_explorer.state.methods import SMOOTHING, smoothing_slider
from ngram_explorer.views.passages import draw, fill, sample_line
from ngram_explorer.views.playground import new_sample
from ngram_explorer.views.tuning import loss_by_order
from ngram_explorer.visit import Desk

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
_SHARE_SAMPLES = 100  # at most, per order, for the copied share


def sampler(lab: Lab, order: int) -> Lab:
    raw = {"method": "add-alpha", "alpha": 0} if lab.settings.raw_samples else {}
    return lab.using(order=order, prompt="", top_k=0, top_p=1, **raw)


def _sampling_key(lab: Lab) -> tuple[object, ...]:
    return lab.settings.temperature, sampler(lab, MAX_ORDER).smoothing


def samples(lab: Lab) -> Content:
    def write() -> list[Line]:
        lines: list[Line] = []
        for order in ORDERS:
            each = sampler(lab, order)
            drawn = fill(each, 56 if lab.settings.unit == "char" else 78, most=3)
            lines.append(
                [
                    Span(f"order {order}", "tag"),
                    *(s for one in drawn for s in sample_line(each, one, lab.copy_finder.copies(one))),
                ]
            )
        return lines

    lines = lab.cached(("context samples", lab.settings.seed, _sampling_key(lab)), write)
    return Content("The same seed at each order; highlighted text is copied", lines=lines, actions=[new_sample(lab)])


def table_size(lab: Lab) -> Content:
    seen = lab.cached("contexts seen", lambda: [contexts_seen(lab.training, order - 1) for order in ORDERS])
    possible = [float(possible_contexts(lab.vocabulary.size, order - 1)) for order in ORDERS]
    series = [Series("possible", possible, MODEL), Series("seen", seen, TRAINING)]
    return Content(
        "The table explodes",
        readings=[Reading("Possible", "", MODEL), Reading("Seen in training", "", TRAINING)],
        figure=powers_of_ten(ORDERS, series, whole_axis("Order", 1, MAX_ORDER), LANDMARKS),
        data=lambda: pd.DataFrame({"order": ORDERS, "possible": possible, "seen": seen}),
    )


def _share_tokens(lab: Lab) -> int:
    return lab.affordable(600 if lab.settings.unit == "char" else 200, MAX_ORDER)


def _copied_share(lab: Lab) -> float:
    drawn: list[lm.Sample] = []
    room = _share_tokens(lab)
    while room > 0 and len(drawn) < _SHARE_SAMPLES:
        drawn.append(draw(lab, len(drawn), _share_tokens(lab) // 2))
        room -= len(drawn[-1].ids)
    return lab.copy_finder.copied_share(drawn)


def shares(lab: Lab) -> Content:
    copied = lab.cached(
        ("copied", _sampling_key(lab)), lambda: [_copied_share(sampler(lab, order).using(seed=0)) for order in ORDERS]
    )
    series, readings = [Series("output copied", copied, DRAW_COLOUR)], [Reading("Output copied", "", DRAW_COLOUR)]
    if lab.can_evaluate:
        events = (lab.dataset.events(lab.held_out, order, lm.AddAlpha()) for order in ORDERS)
        unseen = lab.cached("unseen contexts", lambda: [each.unseen_context_share() for each in events])
        series.append(Series("held-out contexts never seen", unseen, HELD_OUT))
        readings.append(Reading("Held-out contexts unseen", "", HELD_OUT))
    drawn = curves(ORDERS, series, whole_axis("Order", 1, MAX_ORDER), "Share", span=(0, 1), dots=True)
    drawn["layout"]["yaxis"]["tickformat"] = ".0%"
    columns = {"order": list(ORDERS)} | {each.name: list(each.values) for each in series}
    return Content(
        "It remembers, or is lost",
        f"Copying is measured on about {_share_tokens(lab)} generated tokens at each order, so it is rough.",
        readings=readings,
        figure=drawn,
        data=lambda: pd.DataFrame(columns),
    )


def _raw_toggle(desk: Desk, tools: Tools) -> None:
    with tools:
        controls.toggle(
            desk, "raw_samples", "Sample from raw counts", help="Smoothed samples wander off into unseen contexts."
        )
    desk.lab().count_up_to(MAX_ORDER)


def samples_view(desk: Desk, tools: Tools) -> None:
    _raw_toggle(desk, tools)
    panel(
        desk,
        "orders sliders / orders shares",
        columns="2fr 1fr",
        sliders=[TEMPERATURE],
        orders=Cell(samples, {"temperature"}),
        shares=Cell(shares),
    )


def cost_view(desk: Desk, tools: Tools) -> None:
    _raw_toggle(desk, tools)
    panel(
        desk,
        "size shares sliders / size shares losses",
        columns="1fr 1fr 1.1fr",
        sliders=[smoothing_slider(desk.settings)],
        size=Cell(table_size),
        shares=Cell(shares),
        losses=Cell(lambda lab: loss_by_order(lab, MAX_ORDER, with_unsmoothed=True), SMOOTHING),
    )
