"""Many samples at once: several with their sources, and three temperatures."""

import pandas as pd

import lm
from lm.experiments.copying import Copy, copied_share
from lm.seeds import generator
from ngram_explorer.labels import percent
from ngram_explorer.results.experiment import Experiment
from ngram_explorer.state.sliders import TEMPERATURE, TOP_K, TOP_P
from ngram_explorer.state.units import UNITS
from ngram_explorer.views.content import Content, Line, Readout, Span
from ngram_explorer.views.controls import WholeNumber
from ngram_explorer.views.notes import unknown_note
from ngram_explorer.views.passages import copy_finder, excerpt_line, fill, new_sample, sample_line
from ngram_explorer.views.stepping import PROMPT_CONTROLS
from ngram_explorer.views.view import THE_DRAW, THE_MODEL, Cell, Panel, View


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
        unknown_note(experiment.data.vocab, experiment.settings.draw.prompt),
        lines=[sample_line(experiment, *each) for each in zip(samples, copies, strict=True)],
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
    fixed = {} if temperature is None else {"temperature": temperature}
    each, finder = experiment.using(top_k=0, top_p=1, **fixed), copy_finder(experiment.data)
    return Content(
        f"{name}: T = {each.settings.draw.temperature:g}",
        "Each highlight is copied from the training text.",
        lines=[sample_line(each, sample, finder.copies(sample)) for sample in fill(each, 400, most=9)],
        actions=[] if fixed else [new_sample(experiment)],
    )


SEVERAL = View(
    "several",
    "Several samples",
    lambda experiment: Panel(
        "sliders sliders / samples sources",
        {"samples": Cell(several, THE_DRAW), "sources": Cell(sources, THE_DRAW)},
        [*experiment.fitted.spec.sliders, TEMPERATURE, TOP_K, TOP_P],
        columns="3fr 2fr",
    ),
    lambda experiment: [
        *PROMPT_CONTROLS,
        WholeNumber("samples", "Samples", 110),
        WholeNumber("length", "Length cap", 110),
    ],
    owns=("batch",),
)
TEMPERATURES = View(
    "temperatures",
    "Three temperatures",
    lambda experiment: Panel(
        "sliders sliders sliders / cool yours hot",
        {
            "cool": Cell(lambda experiment: at_temperature(experiment, "Cool", 0.5), THE_MODEL),
            "yours": Cell(lambda experiment: at_temperature(experiment, "Yours", None), THE_DRAW),
            "hot": Cell(lambda experiment: at_temperature(experiment, "Hot", 2), THE_MODEL),
        },
        [*experiment.fitted.spec.sliders, TEMPERATURE],
        columns="1fr 1fr 1fr",
    ),
    lambda experiment: PROMPT_CONTROLS,
)
