"""Generation, one token at a time: the row, the draw, and why this token came out."""

import contextlib

import numpy as np
import pandas as pd

from lm.arrays import Floats, Ints, largest
from lm.decoding import cumulative_edges, entropy
from lm.ngram.explaining import SmoothedRow
from lm.ngram.transitions import frequent_followers
from ngram_explorer.figures.bars import Series, bars, cumulative_bar, steady_top
from ngram_explorer.figures.style import DRAW as DRAW_COLOUR
from ngram_explorer.figures.style import MODEL, TRAINING
from ngram_explorer.labels import STOP_REASONS, context_label, log_unit, loss_text, number, token_labels, visible
from ngram_explorer.layout import controls
from ngram_explorer.layout.controls import Tools
from ngram_explorer.live.content import Action, Content, Reading, Span
from ngram_explorer.live.frames import Cell
from ngram_explorer.live.panel import panel
from ngram_explorer.live.sliders import TEMPERATURE, TOP_K, TOP_P
from ngram_explorer.results.experiment import Lab
from ngram_explorer.state.methods import DRAW, smoothing_slider
from ngram_explorer.state.settings import limits
from ngram_explorer.views.passages import draw
from ngram_explorer.views.playground import new_sample
from ngram_explorer.views.selection import parsed, spelled
from ngram_explorer.views.table import value_name
from ngram_explorer.visit import Desk

_STRETCHES = 30  # tokens drawn separately on the cumulative bar


def read_picks(lab: Lab) -> dict[int, int]:
    picks = {}
    for pick in lab.settings.picks.split():
        step, _, spelling = pick.partition(":")
        with contextlib.suppress(ValueError):
            (token,) = parsed(lab.vocabulary, spelling)
            if token < lab.vocabulary.size:
                picks[int(step)] = token
    return picks


def write_picks(lab: Lab, picks: dict[int, int]) -> str:
    return " ".join(f"{step}:{spelled(lab.vocabulary, [token])}" for step, token in picks.items())


class Decision:
    """The sample so far, and the one decision in it that is being looked at."""

    def __init__(self, lab: Lab) -> None:
        settings = lab.settings
        self.picks = read_picks(lab)
        self.sample = draw(lab, 0, lab.affordable(max(settings.step, settings.reached) + 1), self.picks)
        at_dead_end = self.sample.stop_reason == "dead end"
        self.step = min(settings.step, len(self.sample.ids) - (not at_dead_end))
        self.context = lab.model.context((*self.sample.history, *self.sample.ids[: self.step]))
        self.row = SmoothedRow.of_context(lab.model, self.context)
        self.drawn_from = lab.decoding.apply(self.row.after)
        self.token = self.sample.ids[self.step] if self.step < len(self.sample.ids) else None
        self.shown = frequent_followers(lab.model, [self.context], 10 if settings.unit == "char" else 8)
        self.earlier_picks = {step: token for step, token in self.picks.items() if step < self.step}


def decision(lab: Lab) -> Decision:
    return lab.once(Decision)


def text_so_far(lab: Lab) -> Content:
    now, settings = decision(lab), lab.settings
    spans = [Span(settings.prompt, "given large")] if settings.prompt else []
    for step, token in enumerate(now.sample.tokens):
        style = "chip large" + " focus" * (step == now.step) + " picked" * (step in now.picks)
        spans.append(Span(visible(token), style, "Why this token?", {"step": step, "reached": len(now.sample.ids) - 1}))
    if now.sample.stop_reason != "length cap":
        spans.append(Span(STOP_REASONS[now.sample.stop_reason], "tag"))
    last = len(now.sample.ids) - 1
    can_go_on = now.sample.stop_reason == "length cap" and last + 1 < lab.affordable(int(limits("step")[1]) + 1)
    ahead = min(last + 20, int(limits("step")[1]))
    kept_picks = write_picks(lab, {step: token for step, token in now.picks.items() if step < last})
    undo = {"step": max(0, last - (last not in now.picks)), "reached": 0, "picks": kept_picks}
    actions = [
        Action("Step", {"step": last + 1} if can_go_on else None),
        Action("20 steps", {"step": ahead} if can_go_on else None),
        Action("Undo", undo if last > 0 or now.picks else None),
        Action("New sample", {**(new_sample(lab).changes or {}), "step": 0, "reached": 0}),
    ]
    return Content("The text so far: click a token to see why it was chosen", lines=[spans], actions=actions)


def _stage(lab: Lab, title: str, values: Floats | Ints, name: str, colour: str, reading: Reading) -> Content:
    now = decision(lab)
    labels = token_labels(lab.vocabulary, now.shown)
    picks = [
        {"picks": write_picks(lab, now.earlier_picks | {now.step: token}), "step": now.step, "reached": 0}
        for token in now.shown.tolist()
    ]
    top = max(1, int(values.max())) if name == "count" else steady_top(now.row.counts)
    drawn = bars(labels, [Series(name, values[now.shown], colour)], name.capitalize(), top)
    drawn["layout"]["hovermode"] = "x"  # a click anywhere in a token's column picks it, however short its bar

    def data() -> pd.DataFrame:
        return pd.DataFrame({"token": token_labels(lab.vocabulary, range(len(values))), name: values})

    return Content(
        title, readings=[reading], figure=drawn, clicks={"x": picks} if now.token is not None else None, data=data
    )


def _entropy(lab: Lab, distribution: Floats) -> Reading:
    return Reading(f"Entropy ({log_unit(lab.settings)})", loss_text(entropy(distribution), lab.settings))


def counted(lab: Lab) -> Content:
    now = decision(lab)
    title = f"1 · Counts after “{context_label(lab.vocabulary, now.context)}”"
    return _stage(
        lab,
        title,
        now.row.counts,
        "count",
        TRAINING,
        Reading("Total", f"{now.row.total:,}"),
    )


def smoothed(lab: Lab) -> Content:
    row = decision(lab).row.after
    reading = _entropy(lab, row) if lab.smoothing.sums_to_one else Reading("Scores, which sum to", number(row.sum()))
    return _stage(lab, "2 · Smoothed", row, value_name(lab), MODEL, reading)


def tempered(lab: Lab) -> Content:
    row = decision(lab).drawn_from
    return _stage(lab, "3 · Tempered and cut", row, "probability", DRAW_COLOUR, _entropy(lab, row))


def landing(lab: Lab) -> Content:
    now = decision(lab)
    if now.token is None:
        return Content(
            "4 · No draw", lines=[[Span("Nothing ever followed this context, so generation stops.", "remark")]]
        )
    edges, uniform = cumulative_edges(now.drawn_from), now.sample.draws[now.step]
    separate = np.append(largest(now.drawn_from, _STRETCHES), now.token)
    starts = np.unique(np.concatenate([[0, len(now.drawn_from)], separate, separate + 1]))
    names = [
        visible(lab.vocabulary[start])
        if stop - start == 1
        else f"{np.count_nonzero(now.drawn_from[start:stop]):,} rarer"
        for start, stop in zip(starts.tolist(), starts[1:].tolist(), strict=False)
    ]
    label, (low, high) = visible(lab.vocabulary[now.token]), edges[now.token : now.token + 2]
    title = (
        f"4 · The draw {uniform:.4f} falls between {low:.4f} and {high:.4f}, which is “{label}”. "
        "Click a bar above to overrule it."
    )
    if now.step in now.picks:
        title = (
            f"4 · The draw was {uniform:.4f}, but you picked “{label}”, which "
            f"had probability {number(now.drawn_from[now.token])}."
        )
    return Content(title, figure=cumulative_bar(edges[starts], names, uniform, int(starts.searchsorted(now.token))))


def prompt_controls(desk: Desk) -> None:
    controls.text(desk, "prompt", "Prompt", width=220)
    controls.whole_number(desk, "seed", "Seed", 110)


def stepping_view(desk: Desk, tools: Tools) -> None:
    with tools:
        prompt_controls(desk)
    panel(
        desk,
        "sliders sliders sliders / text text text / counted smoothed tempered / landing landing landing",
        columns="1fr 1fr 1fr",
        rows="auto minmax(84px, 20fr) minmax(160px, 55fr) minmax(104px, 25fr)",
        sliders=[smoothing_slider(desk.settings), TEMPERATURE, TOP_K, TOP_P],
        text=Cell(text_so_far, DRAW),
        counted=Cell(counted, DRAW),
        smoothed=Cell(smoothed, DRAW),
        tempered=Cell(tempered, DRAW),
        landing=Cell(landing, DRAW),
    )
