"""Many samples at once: alone, with the sources of what they copy, or at three temperatures."""

import pandas as pd

import lm
from lm.experiments.copying import Copy, copied_share
from lm.seeds import generator
from ngram_explorer.labels import percent, sentences
from ngram_explorer.results.experiment import Experiment
from ngram_explorer.state.units import UNITS
from ngram_explorer.views.content import Content, Line, Readout, Span
from ngram_explorer.views.controls import Control, Select, WholeNumber
from ngram_explorer.views.drawing import draw_controls, draw_sliders
from ngram_explorer.views.notes import unknown_note
from ngram_explorer.views.passages import copy_finder, excerpt_line, fill, new_sample, sample_line
from ngram_explorer.views.view import THE_DRAW, Cell, Panel, View

_BESIDE = {"nothing": "Samples alone", "temperatures": "Three temperatures", "sources": "What they copy"}


def _batch(experiment: Experiment) -> tuple[list[lm.Sample], list[list[Copy]]]:
    """Samples from one stream of random numbers, as a script with one generator would draw them; and their copies."""
    draw, how_many = experiment.settings.draw, experiment.settings.batch.samples
    random, length = generator(draw.seed), experiment.affordable(draw.length, how_many)
    samples = [experiment.generate(random, length) for _ in range(how_many)]
    return samples, list(map(copy_finder(experiment.data).copies, samples))


def several(experiment: Experiment) -> Content:
    samples, copies = experiment.once(_batch)
    columns = {"text": [sample.text for sample in samples], "stop reason": [sample.stop_reason for sample in samples]}
    return Content(
        "Samples",
        sentences(
            unknown_note(experiment.data.vocab, experiment.settings.draw.prompt),
            "Each highlight is copied from the training text." if any(copies) else "",
        ),
        lines=[sample_line(experiment, *each, says_why=True) for each in zip(samples, copies, strict=True)],
        actions=[new_sample(experiment, "New samples")],
        data=lambda: pd.DataFrame(columns),
    )


def sources(experiment: Experiment) -> Content:
    data, (samples, copies) = experiment.data, experiment.once(_batch)
    first = [copy for found in copies for copy in found][:20]
    lines: list[Line] = [excerpt_line(data, c.source, c.source + c.stop - c.start, 18) for c in first]
    shortest = f"{copy_finder(data).shortest} {UNITS[data.vocab.tokeniser.unit].plural}"
    return Content(
        "Copied from the training text",
        f"Each highlight is a whole training document, or at least {shortest} in a row from one.",
        [Readout("Share of these samples", percent(copied_share(samples, copies)))],
        lines=lines or [[Span("Nothing. Copying starts at higher orders, when there is little smoothing.", "remark")]],
    )


def at_temperature(experiment: Experiment, name: str, temperature: float | None) -> Content:
    each = experiment if temperature is None else experiment.using(temperature=temperature)
    finder = copy_finder(experiment.data)
    return Content(
        f"{name}: T = {each.settings.draw.temperature:g}",
        "Each highlight is copied from the training text.",
        lines=[sample_line(each, sample, finder.copies(sample)) for sample in fill(each, 400, most=9)],
        actions=[new_sample(experiment)] if temperature is None else [],
    )


def _panel(experiment: Experiment) -> Panel:
    beside, sliders = experiment.settings.batch.beside, draw_sliders(experiment)
    if beside == "temperatures":
        cells = {
            "cool": Cell(lambda each: at_temperature(each, "Cool", 0.5), THE_DRAW - {"temperature"}),
            "yours": Cell(lambda each: at_temperature(each, "Yours", None), THE_DRAW),
            "hot": Cell(lambda each: at_temperature(each, "Hot", 2), THE_DRAW - {"temperature"}),
        }
        return Panel("cool yours hot / sliders sliders sliders", cells, sliders, "1fr 1fr 1fr", "minmax(0, 1fr) auto")
    if beside == "sources":
        cells = {"samples": Cell(several, THE_DRAW), "sources": Cell(sources, THE_DRAW)}
        return Panel("samples sources / sliders sliders", cells, sliders, "3fr 2fr", "minmax(0, 1fr) auto")
    return Panel("samples / sliders", {"samples": Cell(several, THE_DRAW)}, sliders, rows="minmax(0, 1fr) auto")


def _controls(experiment: Experiment) -> list[Control]:
    sizes = [WholeNumber("samples", "Samples"), WholeNumber("length", "Length cap")]
    has_sizes = experiment.settings.batch.beside != "temperatures"
    return [Select("beside", "Show", _BESIDE, 200), *draw_controls(experiment, *(sizes if has_sizes else []))]


SEVERAL = View("several", "Several samples", _panel, _controls, owns=("batch", "learning"))
