"""The pinned experiment, A, beside the current one, B."""

from collections.abc import Callable
from dataclasses import replace

import pandas as pd

import lm
from lm.errors import InputError
from lm.text.vocabulary import Context
from lm.uncertainty import Interval
from ngram_explorer.figures.bars import Series, intervals, ranked_bars, steady_top
from ngram_explorer.figures.style import MODEL, NEUTRAL
from ngram_explorer.labels import context_label, log_unit, loss_unit, percent, sentences, token_labels
from ngram_explorer.results.data import MendableError, learnable_data_for
from ngram_explorer.results.experiment import Experiment
from ngram_explorer.results.models import Fitted
from ngram_explorer.results.splits import Rule
from ngram_explorer.state.links import as_pin, from_pin
from ngram_explorer.state.sliders import TEMPERATURE
from ngram_explorer.storage.cache import per_data
from ngram_explorer.views import against_transformer, captions, rival
from ngram_explorer.views.content import LOSS_SWITCH, Action, Content, Span, plain
from ngram_explorer.views.controls import Control, TextBox
from ngram_explorer.views.drawing import draw_controls
from ngram_explorer.views.heatmap import heatmap
from ngram_explorer.views.notes import interval_text, judgement, resampling_note, unknown_note
from ngram_explorer.views.passages import fill, new_sample, sample_line
from ngram_explorer.views.selection import common_followers, typed_context
from ngram_explorer.views.view import THE_DRAW, THE_MODEL, Cell, Panel, View

_SHARED = ("seed", "prompt", "loss_in", "after")  # so that the two differ only where they were made to


def _sides(experiment: Experiment) -> dict[str, Experiment]:
    """If either is a learned model, both get its vocabulary's cut-off."""
    settings = experiment.settings
    sides = {"A": from_pin(settings.pin.pinned).changed(settings.values(_SHARED)), "B": settings}
    learns = any(each.learning.family != "counts" for each in sides.values())
    return {name: Experiment(each, data=learnable_data_for(each) if learns else None) for name, each in sides.items()}


def _side(experiment: Experiment, name: str) -> Experiment:
    return experiment.once(_sides)[name]


def _after(experiment: Experiment) -> str:
    """The text whose row both show: the typed one, or else one that suits B, or A if that sees more of one corpus."""
    if after := experiment.settings.query.after:
        return after
    a, b = (_side(experiment, name) for name in "AB")
    side = a if a.data is b.data and a.model.context_length > b.model.context_length else b
    vocab = side.data.vocab
    return vocab.tokeniser.join([vocab[token] for token in typed_context(side) if token < len(vocab.types)])


def _context(experiment: Experiment, name: str) -> Context:
    return _side(experiment, name).model.context_after(_after(experiment))


def samples(experiment: Experiment, name: str) -> Content:
    side = _side(experiment, name)
    actions = [new_sample(experiment), Action("Pin as A", {"pinned": as_pin(experiment.settings)})]
    described = " · ".join([*captions.model_caption(side), f"temperature {side.settings.draw.temperature:g}"])
    return Content(
        "A, pinned" if name == "A" else "B, now",
        sentences(described, rival.why_absent(experiment, writes=True) if name == "B" else ""),
        lines=[sample_line(side, sample) for sample in fill(side, 150, most=3)],
        actions=[Action("Unpin", {"pinned": ""})] if name == "A" else actions,
    )


def table(experiment: Experiment, name: str) -> Content:
    drawn = heatmap(_side(experiment, name).using(size=10), row=_context(experiment, name), most_numbered=0)
    return replace(drawn, title=f"{name}: the table", note="", hint="", clicks=None)


def row(experiment: Experiment, name: str) -> Content:
    side, context = _side(experiment, name), _context(experiment, name)
    tokens = common_followers(side.data, (context,), 6)
    labels, values = token_labels(side.data.vocab, tokens), side.model.row(context)[tokens]
    return Content(
        f"{name}: after “{context_label(side.data.vocab, context)}”",
        unknown_note(side.data.vocab, _after(experiment)),
        figure=ranked_bars(
            labels,
            [Series("probability", values, NEUTRAL if name == "A" else MODEL)],
            steady_top(side.data.counted.row(context), values.max()),
        ),
        data=lambda: pd.DataFrame({"token": labels, "probability": values}),
    )


def losses(experiment: Experiment) -> Content:
    rows: list[tuple[object, ...]] = []
    for name in "AB":
        side = _side(experiment, name)
        data, fitted, training = side.data, side.fitted, side.in_units(side.fitted.loss("training"))
        if data.can_evaluate:
            interval = interval_text(side.settings, fitted.interval(data.held_out))
            held_out = (side.in_units(fitted.loss(data.held_out)), interval, percent(data.held_out_text.unknown_rate))
            rows.append((name, training, *held_out))
        else:
            rows.append((name, training, None, "none held out", ""))
    columns = ["", "Training", "Held-out", "95% interval", "Unknown"]
    return Content(
        loss_unit(experiment.settings).capitalize(), table=pd.DataFrame(rows, columns=columns), switch=LOSS_SWITCH
    )


@per_data
def _paired(b: Fitted, a: Fitted) -> Interval:
    ours, theirs = b.data, a.data
    if not (ours.can_evaluate and theirs.can_evaluate):
        raise InputError("There is no paired interval, because one of the two has no held-out text.")
    if ours.held_out_text.documents != theirs.held_out_text.documents:
        raise InputError(
            "There is no paired interval, because A and B are scored on different held-out text. "
            "The lower loss may only have had the easier text."
        )
    if ours.vocab.tokeniser != theirs.vocab.tokeniser or ours.vocab.markers != theirs.vocab.markers:
        raise InputError(
            "There is no paired interval, because A and B cut text into different tokens. "
            "Their losses per token do not compare, but the Scoreboard has one ruler for both."
        )
    if ours.vocab.tokens != theirs.vocab.tokens:
        raise InputError(
            "There is no paired interval, because A and B have different vocabularies. "
            "A model that calls more tokens ⟨unk⟩ has an easier task."
        )
    return lm.difference(b.score(ours.held_out), a.score(theirs.held_out), ours.groups_duplicates)


def difference(experiment: Experiment) -> Content:
    settings, title = experiment.settings, "The paired difference"
    try:
        found = _paired(_side(experiment, "B").fitted, _side(experiment, "A").fitted)
    except InputError as error:
        return Content(title, lines=plain(str(error)))
    note = sentences(
        f"B − A has the 95% interval {interval_text(settings, found, 4, of_difference=True)} {log_unit(settings)}.",
        resampling_note(found) if found.too_few else "",
        "" if experiment.data.plan.rule is Rule.LESSON else "Tuning here gives a head start.",
    )
    drawn = None
    if found.low is not None and found.high is not None:
        estimate, low, high = map(experiment.in_log_units, (found.estimate, found.low, found.high))
        drawn = intervals("B − A", estimate, low, high, "← B is better · A is better →")
    return Content(title, note, figure=drawn, lines=[[Span(judgement(settings, found, "B", "A"), "given small")]])


def _panel(experiment: Experiment) -> Panel:
    if rival.is_beside(experiment, writes=True):
        return against_transformer.panel(experiment)
    if not experiment.settings.pin.pinned:
        raise MendableError(
            sentences(
                "Pin these settings as A. Then change anything, the corpus included, and see A beside B.",
                rival.why_absent(experiment, writes=True),
            ),
            "Pin these settings",
            {"pinned": as_pin(experiment.settings)},
        )
    try:
        _ = _side(experiment, "A").data
    except InputError as error:
        raise MendableError(f"A cannot be shown. {error}", "Unpin", {"pinned": ""}) from None

    def cells(key: str, draw: Callable[[Experiment, str], Content], follows: frozenset[str]) -> dict[str, Cell]:
        return {f"a_{key}": Cell(lambda each: draw(each, "A")), f"b_{key}": Cell(lambda each: draw(each, "B"), follows)}

    return Panel(
        "a_text a_text b_text b_text sliders / a_text a_text b_text b_text losses"
        " / a_table a_row b_table b_row difference",
        cells("text", samples, THE_DRAW)
        | cells("table", table, THE_MODEL)
        | cells("row", row, THE_MODEL)
        | {"losses": Cell(losses, THE_MODEL), "difference": Cell(difference, THE_MODEL)},
        [*_side(experiment, "B").fitted.spec.sliders, TEMPERATURE],
        columns="20fr 13fr 20fr 13fr 34fr",
        rows="auto 122px minmax(0, 1fr)",
    )


def _controls(experiment: Experiment) -> list[Control]:
    prompt = TextBox("prompt", "Prompt", 200)
    if rival.is_beside(experiment, writes=True):
        return [*draw_controls(experiment, first=prompt), *rival.controls(experiment)]
    return [TextBox("after", "The row after this text", 200), prompt, *rival.controls(experiment)]


def _caption(experiment: Experiment) -> list[str]:
    if rival.is_beside(experiment, writes=True):
        return [*captions.caption(experiment), *rival.caption(experiment, writes=True)]
    a, b = (", ".join(captions.model_caption(_side(experiment, name))) for name in "AB")
    return [f"A = {a}", f"B = {b}", f"seed {experiment.settings.draw.seed}"]


COMPARE = View(
    "compare",
    "Compare",
    _panel,
    _controls,
    owns=("pin", "query", "learning", "rival"),
    caption=_caption,
)
