"""Two settings by their paired difference."""

import pandas as pd

from ngram_explorer.figures.bars import intervals
from ngram_explorer.labels import percent
from ngram_explorer.results.experiment import Experiment
from ngram_explorer.results.models import Fitted, NgramSpec
from ngram_explorer.results.splits import Rule
from ngram_explorer.state.methods import METHODS, scored_methods
from ngram_explorer.views.content import Content, Span, plain
from ngram_explorer.views.controls import Control, Select, WholeNumber
from ngram_explorer.views.notes import interval_text, judgement, resampling_note
from ngram_explorer.views.scores import with_held_out
from ngram_explorer.views.view import THE_MODEL, Cell, Panel, View


def rival(experiment: Experiment) -> Fitted:
    chosen = experiment.settings.rival
    value, parameter = 0.0, METHODS[chosen.rival_method].parameter
    if parameter:
        value = parameter.default if chosen.rival_value < 0 else min(chosen.rival_value, parameter.slider.stops[-1])
    return Fitted(experiment.data, NgramSpec(chosen.rival_order, chosen.rival_method, value))


def verdict(experiment: Experiment) -> Content:
    data, settings = experiment.data, experiment.settings
    difference = experiment.fitted.difference(rival(experiment), data.held_out)
    details = [f"A − B has the 95% interval {interval_text(settings, difference, 4)}.", resampling_note(difference)]
    if data.plan.rule is not Rule.LESSON:
        details.append("A setting that was tuned on this text has a slight head start.")
    lines = [[Span(judgement(settings, difference, "A", "B"), "given large")], *plain(*details)]
    drawn = None
    if difference.low is not None and difference.high is not None:
        estimate, low, high = map(experiment.in_units, (difference.estimate, difference.low, difference.high))
        drawn = intervals("A − B", estimate, low, high, "← A is better · B is better →")
    return Content("The paired difference", figure=drawn, lines=lines)


def both_scores(experiment: Experiment) -> Content:
    data = experiment.data
    rows = [
        (
            f"{name}: {each.spec.describe()}",
            experiment.in_units(each.loss(data.held_out)),
            interval_text(experiment.settings, each.interval(data.held_out)),
            percent(data.held_out_text.unknown_rate),
        )
        for name, each in (("A", experiment.fitted), ("B", rival(experiment)))
    ]
    note = (
        "The two intervals can overlap while the difference is clear: "
        "both models face the same easy and hard documents, and pairing cancels that."
    )
    table = pd.DataFrame(rows, columns=["Model", "Held-out", "95% interval", "Unknown"])
    return Content("Each on its own", note, table=table)


def _controls(experiment: Experiment) -> list[Control]:
    controls: list[Control] = [
        Select("rival_method", "Against model B", {key: each.title for key, each in scored_methods().items()}, 190),
        WholeNumber("rival_order", "B's order", 100),
    ]
    if slider := METHODS[experiment.settings.rival.rival_method].slider:
        options = {-1.0: "Default"} | {float(stop): f"{stop:g}" for stop in slider.stops}
        controls.append(Select("rival_value", f"B's {slider.setting}", options, 115))
    return controls


COMPARE = View(
    "compare",
    "Compare two",
    lambda experiment: with_held_out(
        experiment,
        Panel(
            "sliders difference / both difference",
            {"both": Cell(both_scores, THE_MODEL), "difference": Cell(verdict, THE_MODEL)},
            experiment.fitted.spec.sliders,
            columns="1fr 1fr",
        ),
    ),
    _controls,
    owns=("rival",),
)
