"""The controls and sliders that the Generate views share. Top-k and top-p wait behind a switch."""

from ngram_explorer.results.experiment import Experiment
from ngram_explorer.state.sliders import TEMPERATURE, TOP_K, TOP_P, Slider
from ngram_explorer.views.controls import Control, More, TextBox, Toggle, WholeNumber

PROMPT = TextBox("prompt", "Prompt", 260)


def draw_controls(experiment: Experiment, *others: Control, first: TextBox = PROMPT) -> list[Control]:
    return [first, Toggle("cuts", "Top-k and top-p"), More([WholeNumber("seed", "Seed"), *others])]


def draw_sliders(experiment: Experiment) -> list[Slider]:
    return [*experiment.fitted.spec.sliders, TEMPERATURE, *([TOP_K, TOP_P] if experiment.settings.draw.cuts else [])]
