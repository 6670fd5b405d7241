"""The model's loss beside the baselines, with intervals; and the test score, which counts its looks."""

import math

import pandas as pd

from lm.errors import InputError
from lm.scoring import perplexity
from lm.text.splitting import count_repeats
from ngram_explorer.figures.style import HELD_OUT
from ngram_explorer.labels import loss_text, loss_unit, number, percent, sentences
from ngram_explorer.results.data import Data, Part, per_data
from ngram_explorer.results.experiment import Experiment
from ngram_explorer.results.scores import contenders
from ngram_explorer.results.splits import Rule
from ngram_explorer.views.content import Action, Content, Readout, plain
from ngram_explorer.views.losses import baselines
from ngram_explorer.views.notes import fallback_note, impossible_event, interval_text, resampling_note
from ngram_explorer.views.view import THE_MODEL, Cell, Panel, View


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
    return Content(f"Scores, in {loss_unit(experiment.settings)}", table=table)


@per_data
def repeats(data: Data, part: Part) -> int:
    return count_repeats(data.parts[part].documents, data.training.documents)


def repeats_note(data: Data, part: Part) -> str:
    documents = len(data.parts[part].documents)
    return f"Held-out documents that also occur in training: {repeats(data, part):,} of {documents:,}."


def cautions(experiment: Experiment) -> Content:
    data, grouped = experiment.data, experiment.settings.split.group_duplicates
    remarks = [resampling_note(experiment.fitted.interval(data.held_out)), repeats_note(data, data.held_out)]
    if data.plan.rule is Rule.LESSON:
        remarks.append("The lesson has no validation part, so these are its two-way figures: training and test.")
    actions = []
    if data.plan.rule is Rule.RANDOM and not data.is_stream and (grouped or repeats(data, data.held_out)):
        label = "Let duplicates part" if grouped else "Keep duplicates together"
        actions = [Action(label, {"group_duplicates": not grouped})]
    return Content("How far to trust them", fallback_note(experiment.fitted), lines=plain(*remarks), actions=actions)


def with_held_out(experiment: Experiment, panel: Panel) -> Panel:
    """For a panel that has nothing to show without it: one message, instead of one in each cell."""
    if not experiment.data.can_evaluate:
        raise experiment.data.nothing_held_out()
    return panel


def test_score(experiment: Experiment) -> Content:
    data, fitted, settings, looks = experiment.data, experiment.fitted, experiment.settings, experiment.looks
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
    title = f"Test score for {fitted.spec.describe()}"
    if data.plan.rule is not Rule.LESSON and not looks.includes_current:
        look = Action("Show the test score", {} if fitted.model.sums_to_one else None, looks_at_test=True)
        return Content(title, lines=plain(note), actions=[look])
    loss, interval = fitted.loss("test"), fitted.interval("test")
    readouts = [
        Readout("Test loss", f"{loss_text(loss, settings)} {loss_unit(settings)}", HELD_OUT),
        Readout("95% interval", interval_text(settings, interval)),
        Readout("Perplexity", number(perplexity(loss), 4)),
        Readout("Unknown tokens", percent(data.parts["test"].unknown_rate)),
    ]
    remark = impossible_event(fitted, "test") if math.isinf(loss) else resampling_note(interval)
    return Content(title, readouts=readouts, lines=plain(remark, note))


def _test_panel(experiment: Experiment) -> Panel:
    if "test" in experiment.data.parts:
        return Panel("test", {"test": Cell(test_score)}, height=170)
    if not experiment.data.can_evaluate:
        raise experiment.data.nothing_held_out()
    raise InputError("There is no test part. Set one aside under Split on the Corpus page.")


BASELINES = View(
    "baselines",
    "Baselines",
    lambda experiment: with_held_out(
        experiment,
        Panel(
            "baselines sliders / baselines scores / baselines cautions",
            {"baselines": Cell(baselines, THE_MODEL), "scores": Cell(scores, THE_MODEL), "cautions": Cell(cautions)},
            experiment.fitted.spec.sliders,
            columns="1fr 1fr",
            rows="auto minmax(0, 5fr) minmax(0, 4fr)",
        ),
    ),
)
TEST = View("test", "Test", _test_panel)
