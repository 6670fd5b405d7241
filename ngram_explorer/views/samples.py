"""Many draws at once: several samples, three temperatures, and a Monte Carlo check of one row."""

import pandas as pd

import lm
from lm.decoding import generator, monte_carlo, two_standard_errors
from lm.ngram.explaining import SmoothedRow
from lm.ngram.transitions import frequent_followers
from ngram_explorer.figures.bars import Series, bars, steady_top
from ngram_explorer.figures.style import DRAW as DRAW_COLOUR
from ngram_explorer.figures.style import NEUTRAL
from ngram_explorer.labels import context_label, percent, token_labels
from ngram_explorer.layout import controls
from ngram_explorer.layout.controls import Tools
from ngram_explorer.live.content import Content, Line, Reading, Span
from ngram_explorer.live.frames import Cell
from ngram_explorer.live.panel import panel
from ngram_explorer.live.sliders import DRAWS, TEMPERATURE, TOP_K, TOP_P
from ngram_explorer.results.experiment import Lab
from ngram_explorer.state.methods import DRAW, SMOOTHING, smoothing_slider
from ngram_explorer.views.passages import excerpt_line, fill, sample_line
from ngram_explorer.views.playground import new_sample
from ngram_explorer.views.selection import typed_context
from ngram_explorer.views.stepping import prompt_controls
from ngram_explorer.visit import Desk


def batch(lab: Lab) -> list[lm.Sample]:
    """Samples from one stream of random numbers, as a script with one generator would draw them."""
    settings, random = lab.settings, generator(lab.settings.seed)
    length = lab.affordable(settings.length, settings.samples)
    return [lab.generate(random, length) for _ in range(settings.samples)]


def several(lab: Lab) -> Content:
    samples = lab.once(batch)
    lines = [sample_line(lab, sample, lab.copy_finder.copies(sample)) for sample in samples]
    columns = {"text": [sample.text for sample in samples], "stop reason": [sample.stop_reason for sample in samples]}
    return Content("Samples", lines=lines, actions=[new_sample(lab, "New samples")], data=lambda: pd.DataFrame(columns))


def sources(lab: Lab) -> Content:
    finder, samples = lab.copy_finder, lab.once(batch)
    copies = [copy for sample in samples for copy in finder.copies(sample)]
    lines: list[Line] = [excerpt_line(lab.training, c.source, c.source + c.stop - c.start, 15) for c in copies[:20]]
    nothing = [[Span("Nothing. Copying starts at higher orders, when there is little smoothing.", "remark")]]
    return Content(
        "Copied from the training text",
        f"Highlighted: a whole training document, or at least {finder.shortest} tokens in a row from one.",
        [Reading("Share of these samples", percent(finder.copied_share(samples)))],
        lines=lines or nothing,
    )


def several_view(desk: Desk, tools: Tools) -> None:
    with tools:
        prompt_controls(desk)
        controls.whole_number(desk, "samples", "Samples", 110)
        controls.whole_number(desk, "length", "Length cap", 110)
    panel(
        desk,
        "sliders sliders / samples sources",
        columns="3fr 2fr",
        sliders=[smoothing_slider(desk.settings), TEMPERATURE, TOP_K, TOP_P],
        samples=Cell(several, DRAW),
        sources=Cell(sources, DRAW),
    )


def at_temperature(lab: Lab, name: str, temperature: float) -> Content:
    lab = lab.using(temperature=temperature, top_k=0, top_p=1)
    lines = [sample_line(lab, sample, lab.copy_finder.copies(sample)) for sample in fill(lab, 400, most=9)]
    return Content(
        f"{name}: T = {temperature:g}",
        "Yellow: copied from the training text.",
        lines=lines,
        actions=[new_sample(lab)] * (name == "Yours"),
    )


def temperatures_view(desk: Desk, tools: Tools) -> None:
    with tools:
        prompt_controls(desk)
    panel(
        desk,
        "sliders sliders sliders / cool yours hot",
        columns="1fr 1fr 1fr",
        sliders=[smoothing_slider(desk.settings), TEMPERATURE],
        cool=Cell(lambda lab: at_temperature(lab, "Cool", 0.5), SMOOTHING),
        hot=Cell(lambda lab: at_temperature(lab, "Hot", 2), SMOOTHING),
        yours=Cell(lambda lab: at_temperature(lab, "Yours", lab.settings.temperature), DRAW),
    )


def frequencies(lab: Lab) -> tuple[str, pd.DataFrame, float]:
    """The context's label, the numbers, and the top of their axis."""
    context, model = typed_context(lab), lab.model
    smoothed = SmoothedRow.of_context(model, context)
    row = lab.decoding.apply(smoothed.after)
    if not row.any():
        raise lm.InputError("Nothing ever followed this context, so there is nothing to draw.")
    check, tokens = monte_carlo(row, lab.settings.draws, lab.settings.seed), frequent_followers(model, [context], 10)
    columns = {
        "Token": token_labels(lab.vocabulary, tokens),
        "Probability": row[tokens],
        "Frequency": check.frequencies[tokens],
        "Standard error": check.standard_errors[tokens],
    }
    return context_label(lab.vocabulary, context), pd.DataFrame(columns), steady_top(smoothed.counts)


def frequency_bars(lab: Lab) -> Content:
    context, table, top = lab.once(frequencies)
    target, drawn, error = (table[column].to_numpy() for column in table.columns[1:])
    series = [
        Series("probability", target, DRAW_COLOUR, *two_standard_errors(target, error)),
        Series("frequency", drawn, NEUTRAL),
    ]
    return Content(
        f"{lab.settings.draws:,} draws after “{context}”",
        "About 19 frequencies in 20 fall within their whisker. "
        "This checks the sampler, not whether the model is right.",
        [Reading("Probability ± 2 standard errors", "", DRAW_COLOUR), Reading("Frequency", "", NEUTRAL)],
        bars(table["Token"].tolist(), series, "Probability", top),
        actions=[new_sample(lab, "Draw again")],
    )


def monte_carlo_view(desk: Desk, tools: Tools) -> None:
    with tools:
        controls.text(desk, "find_rows", "After this text", width=220)
    panel(
        desk,
        "sliders sliders / frequencies numbers",
        columns="3fr 2fr",
        sliders=[smoothing_slider(desk.settings), TEMPERATURE, TOP_K, TOP_P, DRAWS],
        frequencies=Cell(frequency_bars, DRAW | {"draws"}),
        numbers=Cell(lambda lab: Content("The numbers", table=lab.once(frequencies)[1]), DRAW | {"draws"}),
    )
