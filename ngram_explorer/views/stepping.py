"""Generation, one token at a time: the row, the draw, and why this token came out."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TypeAlias

import numpy as np
import pandas as pd

import lm
from lm.arrays import Floats, Ints, largest
from lm.decoding import cumulative_edges, entropy
from lm.errors import InputError
from lm.sampling import DEAD_END, LENGTH_CAP
from ngram_explorer.figures.bars import Series, bars, cumulative_bar, steady_top
from ngram_explorer.figures.style import DRAW, MODEL, TRAINING
from ngram_explorer.labels import (
    STOP_REASONS,
    context_label,
    log_text,
    log_unit,
    number,
    quantity,
    sentences,
    token_labels,
    visible,
)
from ngram_explorer.results.experiment import Experiment
from ngram_explorer.state.settings import next_seed
from ngram_explorer.views import captions, rival
from ngram_explorer.views.content import Action, Content, Passage, Readout, Span
from ngram_explorer.views.decision import LAST_STEP, Decision, of_the_model, of_the_transformer
from ngram_explorer.views.drawing import draw_controls, draw_sliders
from ngram_explorer.views.notes import counted_note, unknown_note, value_name
from ngram_explorer.views.view import ONLY_THE_DRAW, THE_DRAW, Cell, Panel, View, until

Side: TypeAlias = Callable[[Experiment], Decision]
_STRETCHES = 30  # tokens drawn separately on the cumulative bar


def _decisions(experiment: Experiment) -> list[Decision]:
    """The transformer's too, if it is there and has begun."""
    ours = experiment.once(of_the_model)
    try:
        return [ours, experiment.once(of_the_transformer)] if rival.is_beside(experiment, writes=True) else [ours]
    except InputError:
        return [ours]


def _last_step(experiment: Experiment) -> int:
    return max(each.last for each in experiment.once(_decisions))


def _actions(experiment: Experiment) -> list[Action]:
    decisions, last = experiment.once(_decisions), _last_step(experiment)
    can_go_on = any(each.can_go_on for each in decisions)
    undo: dict[str, object] = {"step": max(0, last - all(last not in each.picks for each in decisions)), "reached": 0}
    for each in decisions:
        undo |= each.keeping_picks(last, {})
    return [
        Action("Step", {"step": last + 1} if can_go_on else None),
        Action("20 steps", {"step": min(last + 20, LAST_STEP)} if can_go_on else None),
        Action("Undo", undo if last > 0 or any(each.picks for each in decisions) else None),
        Action("New sample", {"seed": next_seed(experiment.settings.draw.seed), "step": 0, "reached": 0}),
    ]


def _chips(experiment: Experiment, now: Decision) -> Passage:
    sample, prompt, reached = now.sample, experiment.settings.draw.prompt, _last_step(experiment)
    spans = Passage([Span(prompt, "given large")] if prompt else [])
    for step, token in enumerate(sample.tokens):
        styles = {"chip": True, "large": True, "focus": step == now.step, "picked": step in now.picks}
        style = " ".join(name for name, applies in styles.items() if applies)
        spans.append(Span(visible(token), style, "Why this token?", {"step": step, "reached": reached}))
    if sample.stop_reason != LENGTH_CAP:
        was_picked = now.last in now.picks and sample.stop_reason != DEAD_END
        spans.append(Span("you picked ⟨eos⟩" if was_picked else STOP_REASONS[sample.stop_reason], "tag"))
    return spans


def text_so_far(experiment: Experiment) -> Content:
    is_beside = rival.is_beside(experiment, writes=True)
    unknown = unknown_note(experiment.data.vocab, experiment.settings.draw.prompt)
    return Content(
        "Your model" if is_beside else "The text so far: click a token to see why it was chosen",
        sentences(unknown, rival.why_absent(experiment, writes=True)),
        lines=[_chips(experiment, experiment.once(of_the_model))],
        actions=_actions(experiment),
    )


def transformer_text(experiment: Experiment) -> Content:
    now = experiment.once(of_the_transformer)
    return until(now.waiting, Content(rival.title(), rival.UNFILTERED, lines=[_chips(experiment, now)]))


def _stage(now: Decision, title: str, series: list[Series], readout: Readout, top: float, note: str = "") -> Content:
    chosen = None if now.token is None else now.shown.index(now.token)
    shown = [each._replace(values=np.asarray(each.values)[now.shown]) for each in series]
    drawn = bars(token_labels(now.vocab, now.shown), shown, series[0].name.capitalize(), top, marked=chosen)
    if np.asarray(series[0].values).dtype.kind == "i" and top < 5:
        drawn["layout"]["yaxis"]["dtick"] = 1
    drawn["layout"]["hovermode"] = "x"  # a click anywhere in a token's column picks it, however short its bar
    columns = {each.name: each.values for each in series}
    return Content(
        title,
        note,
        [readout],
        drawn,
        clicks=None if now.token is None else {"x": now.overrules()},
        chosen=(chosen, None),
        data=lambda: pd.DataFrame({"token": token_labels(now.vocab, range(len(now.row))), **columns}),
    )


def _entropy(experiment: Experiment, distribution: Floats) -> Readout:
    settings = experiment.settings
    return Readout(f"Entropy ({log_unit(settings)})", log_text(entropy(distribution), settings))


def _counts(experiment: Experiment) -> Ints:
    return experiment.data.counted.row(experiment.once(of_the_model).context)


def counted(experiment: Experiment) -> Content:
    now, counts = experiment.once(of_the_model), experiment.once(_counts)
    title = f"1 · Counts after “{context_label(now.vocab, now.context)}”"
    series, total = Series("count", counts, TRAINING), Readout("Total", f"{counts.sum():,}")
    is_counted = isinstance(experiment.model, lm.NgramModel)
    note = counted_note(experiment.data) if is_counted else "For comparison: a learned model looks up no counts."
    return _stage(now, title, [series], total, max(1, int(counts.max())), note)


def smoothed(experiment: Experiment) -> Content:
    now = experiment.once(of_the_model)
    readout = Readout("Scores, which sum to", number(now.row.sum()))
    if experiment.model.sums_to_one:
        readout = _entropy(experiment, now.row)
    return _stage(
        now,
        "2 · Smoothed" if isinstance(experiment.model, lm.NgramModel) else "2 · The model's answer",
        [Series(value_name(experiment), now.row, MODEL)],
        readout,
        steady_top(experiment.once(_counts), now.row.max()),
        "Entropy is how open the choice is.",
    )


def tempered(experiment: Experiment) -> Content:
    now = experiment.once(of_the_model)
    series, readout = Series("probability", now.drawn_from, DRAW), _entropy(experiment, now.drawn_from)
    top = steady_top(experiment.once(_counts), now.drawn_from.max())
    drawn = _stage(now, "3 · After temperature", [series], readout, top)
    return replace(drawn, hint="Click a bar to overrule the draw.")


def both_stages(side: Side, experiment: Experiment) -> Content:
    now = experiment.once(side)
    name = "probability" if side is of_the_transformer else value_name(experiment)
    series = [Series(name, now.row, MODEL), Series("after temperature", now.drawn_from, DRAW)]
    seen = quantity(sum(token != now.vocab.bos for token in now.context), "token")
    title = f"It looks back at {seen}, and chooses among {len(now.row):,}"
    top = steady_top(now.row, max(now.row.max(), now.drawn_from.max()))
    drawn = _stage(now, title, series, _entropy(experiment, now.drawn_from), top, _outcome(now))
    legend = [Readout("Model", "", MODEL), Readout("With temperature", "", DRAW)]
    return replace(drawn, readouts=[*legend, *drawn.readouts], hint="Click a bar to overrule it.")


def _outcome(now: Decision) -> str:
    if now.token is None:
        return "Nothing ever followed this context, so generation stops."
    label, uniform = visible(now.vocab[now.token]), now.sample.draws[now.step]
    if now.step in now.picks:
        probability = number(now.drawn_from[now.token])
        return f"The draw was {uniform:.4f}, but you picked “{label}”, which had probability {probability}."
    low, high = cumulative_edges(now.drawn_from)[now.token : now.token + 2]
    digits = next((each for each in range(4, 15) if round(low, each) < round(high, each)), 15)  # to tell them apart
    return f"The draw {uniform:.{digits}f} falls between {low:.{digits}f} and {high:.{digits}f}, which is “{label}”."


def landing(experiment: Experiment) -> Content:
    now, vocab = experiment.once(of_the_model), experiment.data.vocab
    if now.token is None:
        return Content("4 · No draw", lines=[[Span(_outcome(now), "remark")]])
    edges, uniform = cumulative_edges(now.drawn_from), now.sample.draws[now.step]
    separate = np.append(largest(now.drawn_from, _STRETCHES), now.token)
    starts = np.unique(np.concatenate([[0, len(now.drawn_from)], separate, separate + 1]))
    names = [
        visible(vocab[start]) if stop - start == 1 else f"{np.count_nonzero(now.drawn_from[start:stop]):,} rarer"
        for start, stop in zip(starts.tolist(), starts[1:].tolist(), strict=False)
    ]
    drawn = cumulative_bar(edges[starts], names, uniform, int(starts.searchsorted(now.token)))
    return Content(f"4 · {_outcome(now)}", figure=drawn)


def _panel(experiment: Experiment) -> Panel:
    sliders, cells = draw_sliders(experiment), {"text": Cell(text_so_far, THE_DRAW)}
    if not rival.is_beside(experiment, writes=True):
        stages = {"counted": counted, "smoothed": smoothed, "tempered": tempered, "landing": landing}
        return Panel(
            "text text text / counted smoothed tempered / landing landing sliders",
            cells | {name: Cell(draw, THE_DRAW) for name, draw in stages.items()},
            sliders,
            columns="1fr 1fr 1fr",
            rows="minmax(88px, 22fr) minmax(140px, 54fr) minmax(100px, 24fr)",
        )
    cells |= {
        "its_text": Cell(transformer_text, ONLY_THE_DRAW),
        "its_bars": Cell(partial(both_stages, of_the_transformer), ONLY_THE_DRAW),
        "bars": Cell(partial(both_stages, of_the_model), THE_DRAW),
    }
    layout = "text its_text / bars its_bars / sliders sliders"
    return Panel(layout, cells, sliders, "1fr 1fr", "minmax(110px, 42fr) minmax(150px, 58fr) auto")


STEPPING = View(
    "stepping",
    "One token at a time",
    _panel,
    lambda experiment: [*draw_controls(experiment), *rival.controls(experiment)],
    owns=("stepping", "learning", "rival"),
    caption=lambda experiment: [*captions.caption(experiment), *rival.caption(experiment, writes=True)],
)
