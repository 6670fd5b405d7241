"""Judging a model in three steps: beside simpler ones, then chosen on validation, then tested once."""

import math
from dataclasses import replace

import pandas as pd

from lm.scoring import perplexity
from lm.text.splitting import count_repeats
from ngram_explorer.figures.style import HELD_OUT
from ngram_explorer.labels import loss_text, loss_unit, number, percent, sentences
from ngram_explorer.results.data import Data, Part
from ngram_explorer.results.experiment import Experiment
from ngram_explorer.results.models import NgramSpec
from ngram_explorer.results.scores import contenders
from ngram_explorer.results.splits import Rule
from ngram_explorer.storage.cache import per_data
from ngram_explorer.views import captions
from ngram_explorer.views.content import Action, Content, Readout, Span, plain
from ngram_explorer.views.controls import Control, More
from ngram_explorer.views.losses import baselines
from ngram_explorer.views.notes import fallback_note, impossible_event, interval_text, resampling_note
from ngram_explorer.views.tuning import DEPTH, grid
from ngram_explorer.views.view import THE_MODEL, THE_WRITING, Cell, Panel, View


def scores(experiment: Experiment) -> Content:
    data, part = experiment.data, experiment.data.held_out
    rows = [
        (
            f"{each.name} (current)" if each.is_current else each.name,
            experiment.in_units(each.loss("training")),
            experiment.in_units(each.loss(part)),
            interval_text(experiment.settings, each.interval(part)),
            each.perplexity(part),
            percent(data.held_out_text.unknown_rate),
        )
        for each in contenders(experiment.fitted, [1, 2])
    ]
    table = pd.DataFrame(rows, columns=["Model", "Training", "Held-out", "95% interval", "Perplexity", "Unknown"])
    grouped, actions = experiment.settings.split.group_duplicates, []
    if data.plan.rule is Rule.RANDOM and not data.is_stream and (grouped or repeats(data, part)):
        label = "Let duplicates part" if grouped else "Keep duplicates together"
        actions = [Action(label, {"group_duplicates": not grouped})]
    note = sentences(
        resampling_note(experiment.fitted.interval(part)),
        repeats_note(data, part) if repeats(data, part) else "",
        fallback_note(experiment.fitted),
    )
    if experiment.settings.display.loss_in == "perplexity":
        table = table.drop(columns="Perplexity")
    return Content(f"The numbers, in {loss_unit(experiment.settings)}", note, table=table, actions=actions)


@per_data
def repeats(data: Data, part: Part) -> int:
    return count_repeats(data.parts[part].documents, data.training.documents)


def repeats_note(data: Data, part: Part) -> str:
    documents = len(data.parts[part].documents)
    return f"Held-out documents that also occur in training: {repeats(data, part):,} of {documents:,}."


def with_held_out(experiment: Experiment, panel: Panel) -> Panel:
    """For a panel that has nothing to show without it: one message, instead of one in each cell."""
    if not experiment.data.can_evaluate:
        raise experiment.data.nothing_held_out()
    return panel


def test_score(experiment: Experiment) -> Content:
    data, fitted, settings, looks = experiment.data, experiment.fitted, experiment.settings, experiment.looks
    title = "3 · Test once" if isinstance(fitted.spec, NgramSpec) else "2 · Test once"
    if "test" not in data.parts:
        return Content(title, lines=plain("There is no test part. Set one aside under Split on the Corpus page."))
    if data.plan.rule is Rule.LESSON:
        note = (
            "The lesson has no validation part. "
            "Its test sentences are the held-out text on every page, so they are not hidden."
        )
    else:
        note = sentences(
            f"Settings looked at on the test part: {looks.count}.",
            "The more you try, the more the best of them flatters the model." if looks.count > 1 else "",
            "Choose on validation first, then look once.",
        )
    if data.plan.rule is not Rule.LESSON and not looks.includes_current:
        look = Action("Show the test score", {} if fitted.model.sums_to_one else None, looks_at_test=True)
        return Content(title, lines=[[Span(note, "small")]], actions=[look])
    loss, interval = fitted.loss("test"), fitted.interval("test")
    readouts = [
        Readout("Test loss", loss_text(loss, settings), HELD_OUT),
        Readout("95% interval", interval_text(settings, interval)),
        Readout("Perplexity", number(perplexity(loss), 4)),
        Readout("Unknown tokens", percent(data.parts["test"].unknown_rate)),
    ]
    remark = impossible_event(fitted, "test") if math.isinf(loss) else resampling_note(interval)
    return Content(
        title,
        sentences(f"For {fitted.spec.describe()}." if isinstance(fitted.spec, NgramSpec) else "", remark, note),
        readouts,
    )


def _first_step(experiment: Experiment) -> Content:
    return replace(baselines(experiment), title="1 · Beside simpler models")


def _panel(experiment: Experiment) -> Panel:
    data = experiment.data
    if not data.can_evaluate and "test" in data.parts:
        return Panel("test", {"test": Cell(test_score, THE_MODEL)}, height=170)
    cells = {"baselines": Cell(_first_step, THE_MODEL, THE_WRITING), "scores": Cell(scores, THE_MODEL, THE_WRITING)}
    sliders, test = experiment.fitted.spec.sliders, Cell(test_score, THE_MODEL)
    if not isinstance(experiment.fitted.spec, NgramSpec):
        layout = "baselines scores / baselines test"
        return with_held_out(experiment, Panel(layout, cells | {"test": test}, (), "1fr 1fr", "minmax(0, 1fr) 112px"))
    if data.plan.rule is Rule.LESSON:
        layout, rows = "baselines sliders / baselines scores / baselines test", "auto minmax(0, 5fr) minmax(0, 4fr)"
        return with_held_out(experiment, Panel(layout, cells | {"test": test}, sliders, "1fr 1fr", rows))
    layout = "baselines sliders / baselines grid / scores grid / scores test"
    cells |= {"grid": Cell(grid, THE_MODEL, THE_WRITING), "test": test}
    return with_held_out(experiment, Panel(layout, cells, sliders, "1fr 1fr", "auto minmax(0, 1fr) 76px 104px"))


def _controls(experiment: Experiment) -> list[Control]:
    return [More([DEPTH])] if experiment.settings.learning.family == "counts" else []


SCORES = View("scores", "Scores", _panel, _controls, owns=("sweep", "learning"), caption=captions.model_caption)
