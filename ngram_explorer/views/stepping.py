"""Generation, one token at a time: the row, the draw, and why this token came out."""

import numpy as np
import pandas as pd

import lm
from lm.arrays import Floats, Ints, largest
from lm.decoding import cumulative_edges, entropy
from lm.sampling import DEAD_END, LENGTH_CAP
from ngram_explorer.figures.bars import Series, bars, cumulative_bar, steady_top
from ngram_explorer.figures.style import DRAW, MODEL, TRAINING
from ngram_explorer.labels import (
    STOP_REASONS,
    context_label,
    log_text,
    log_unit,
    number,
    token_labels,
    visible,
)
from ngram_explorer.results.experiment import Experiment
from ngram_explorer.state.settings import limits, next_seed
from ngram_explorer.views import picks
from ngram_explorer.views.content import Action, Content, Passage, Readout, Span
from ngram_explorer.views.drawing import draw_controls, draw_sliders
from ngram_explorer.views.notes import counted_note, unknown_note, value_name
from ngram_explorer.views.selection import common_followers
from ngram_explorer.views.view import THE_DRAW, Cell, Panel, View

_STRETCHES = 30  # tokens drawn separately on the cumulative bar
_LAST_STEP = int(limits("step")[1])


class Decision:
    """The sample so far, and the one decision in it that is being looked at."""

    def __init__(self, experiment: Experiment) -> None:
        data, state, model = experiment.data, experiment.settings.stepping, experiment.model
        self.sample, self.picks = picks.sample_with_picks(
            experiment, experiment.affordable(max(state.step, state.reached) + 1)
        )
        ids = self.sample.ids
        self.step = min(state.step, len(ids) - (self.sample.stop_reason != DEAD_END))
        self.context = model.context((*self.sample.history, *ids[: self.step]))
        self.counts, self.row = data.counted.row(self.context), model.row(self.context)
        self.drawn_from = experiment.decoding.apply(self.row)
        self.token = ids[self.step] if self.step < len(ids) else None
        self.shown = common_followers(data, (self.context,), 10 if data.vocab.tokeniser.rules.keeps_spaces else 8)
        if not isinstance(model, lm.NgramModel):  # its favourites need not be what was counted
            self.shown = largest(self.row, len(self.shown)).tolist()
        if self.token is not None and self.token not in self.shown:
            self.shown = [*self.shown[:-1], self.token]

    def picks_before(self, step: int) -> dict[int, int]:
        return {at: token for at, token in self.picks.items() if at < step}


def text_so_far(experiment: Experiment) -> Content:
    now, vocab, draw = experiment.once(Decision), experiment.data.vocab, experiment.settings.draw
    sample, last = now.sample, len(now.sample.ids) - 1
    spans = [Span(draw.prompt, "given large")] if draw.prompt else []
    for step, token in enumerate(sample.tokens):
        styles = {"chip": True, "large": True, "focus": step == now.step, "picked": step in now.picks}
        style = " ".join(name for name, applies in styles.items() if applies)
        spans.append(Span(visible(token), style, "Why this token?", {"step": step, "reached": last}))
    if sample.stop_reason != LENGTH_CAP:
        was_picked = last in now.picks and sample.stop_reason != DEAD_END
        spans.append(Span("you picked ⟨eos⟩" if was_picked else STOP_REASONS[sample.stop_reason], "tag"))
    can_go_on = sample.stop_reason == LENGTH_CAP and last + 1 < experiment.affordable(_LAST_STEP + 1)
    earlier = picks.write(vocab, sample, now.picks_before(last))
    undo = {"step": max(0, last - (last not in now.picks)), "reached": 0, "picks": earlier}
    actions = [
        Action("Step", {"step": last + 1} if can_go_on else None),
        Action("20 steps", {"step": min(last + 20, _LAST_STEP)} if can_go_on else None),
        Action("Undo", undo if last > 0 or now.picks else None),
        Action("New sample", {"seed": next_seed(draw.seed), "step": 0, "reached": 0}),
    ]
    title = "The text so far: click a token to see why it was chosen"
    return Content(title, unknown_note(vocab, draw.prompt), lines=[Passage(spans)], actions=actions)


def _stage(
    experiment: Experiment, title: str, series: Series, readout: Readout, top: float, note: str = "", hint: str = ""
) -> Content:
    now, vocab = experiment.once(Decision), experiment.data.vocab
    values: Floats | Ints = np.asarray(series.values)
    overrules = [
        {
            "picks": picks.write(vocab, now.sample, now.picks_before(now.step) | {now.step: token}),
            "step": now.step,
            "reached": 0,
        }
        for token in now.shown
    ]
    chosen = None if now.token is None else now.shown.index(now.token)
    shown = [series._replace(values=values[now.shown])]
    drawn = bars(token_labels(vocab, now.shown), shown, series.name.capitalize(), top, marked=chosen)
    if values.dtype.kind == "i" and top < 5:
        drawn["layout"]["yaxis"]["dtick"] = 1
    drawn["layout"]["hovermode"] = "x"  # a click anywhere in a token's column picks it, however short its bar
    return Content(
        title,
        note,
        [readout],
        drawn,
        clicks=None if now.token is None else {"x": overrules},
        chosen=(chosen, None),
        hint=hint,
        data=lambda: pd.DataFrame({"token": token_labels(vocab, range(len(values))), series.name: values}),
    )


def _entropy(experiment: Experiment, distribution: Floats) -> Readout:
    settings = experiment.settings
    return Readout(f"Entropy ({log_unit(settings)})", log_text(entropy(distribution), settings))


def counted(experiment: Experiment) -> Content:
    now = experiment.once(Decision)
    title = f"1 · Counts after “{context_label(experiment.data.vocab, now.context)}”"
    series, total = Series("count", now.counts, TRAINING), Readout("Total", f"{now.counts.sum():,}")
    is_counted = isinstance(experiment.model, lm.NgramModel)
    note = counted_note(experiment.data) if is_counted else "For comparison: a learned model looks up no counts."
    return _stage(experiment, title, series, total, max(1, int(now.counts.max())), note)


def smoothed(experiment: Experiment) -> Content:
    now = experiment.once(Decision)
    readout = Readout("Scores, which sum to", number(now.row.sum()))
    if experiment.model.sums_to_one:
        readout = _entropy(experiment, now.row)
    series = Series(value_name(experiment), now.row, MODEL)
    return _stage(
        experiment,
        "2 · Smoothed" if isinstance(experiment.model, lm.NgramModel) else "2 · The model's answer",
        series,
        readout,
        steady_top(now.counts, now.row.max()),
        "Entropy is how open the choice is.",
    )


def tempered(experiment: Experiment) -> Content:
    now = experiment.once(Decision)
    series, readout = Series("probability", now.drawn_from, DRAW), _entropy(experiment, now.drawn_from)
    return _stage(
        experiment,
        "3 · After temperature",
        series,
        readout,
        steady_top(now.counts, now.drawn_from.max()),
        hint="Click a bar to overrule the draw.",
    )


def landing(experiment: Experiment) -> Content:
    now, vocab = experiment.once(Decision), experiment.data.vocab
    if now.token is None:
        return Content(
            "4 · No draw", lines=[[Span("Nothing ever followed this context, so generation stops.", "remark")]]
        )
    edges, uniform = cumulative_edges(now.drawn_from), now.sample.draws[now.step]
    separate = np.append(largest(now.drawn_from, _STRETCHES), now.token)
    starts = np.unique(np.concatenate([[0, len(now.drawn_from)], separate, separate + 1]))
    names = [
        visible(vocab[start]) if stop - start == 1 else f"{np.count_nonzero(now.drawn_from[start:stop]):,} rarer"
        for start, stop in zip(starts.tolist(), starts[1:].tolist(), strict=False)
    ]
    label, (low, high) = visible(vocab[now.token]), edges[now.token : now.token + 2]
    title = f"4 · The draw {uniform:.4f} falls between {low:.4f} and {high:.4f}, which is “{label}”"
    if now.step in now.picks:
        probability = number(now.drawn_from[now.token])
        title = f"4 · The draw was {uniform:.4f}, but you picked “{label}”, which had probability {probability}."
    return Content(title, figure=cumulative_bar(edges[starts], names, uniform, int(starts.searchsorted(now.token))))


STEPPING = View(
    "stepping",
    "One token at a time",
    lambda experiment: Panel(
        "text text text / counted smoothed tempered / landing landing sliders",
        {
            "text": Cell(text_so_far, THE_DRAW),
            "counted": Cell(counted, THE_DRAW),
            "smoothed": Cell(smoothed, THE_DRAW),
            "tempered": Cell(tempered, THE_DRAW),
            "landing": Cell(landing, THE_DRAW),
        },
        draw_sliders(experiment),
        columns="1fr 1fr 1fr",
        rows="minmax(88px, 22fr) minmax(140px, 54fr) minmax(100px, 24fr)",
    ),
    draw_controls,
    owns=("stepping", "learning"),
)
